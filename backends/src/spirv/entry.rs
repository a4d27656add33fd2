//! An entry point's function: what runs around its body, and what only some stages can do.

use codegen::ir::{EntryCode, EntryPoint, FunctionId, Hint, Type, Value};
use rspirv::spirv::{BuiltIn, Capability, MemorySemantics, Op as S, Scope, Word};
use stdlib::{Op, Scalar, Slot, Stage, Stages};

use super::writer::references;
use super::{Emitter, modes, rays};

const NVIDIA_DERIVATIVES: &str = "SPV_NV_compute_shader_derivatives";

impl<'a> Emitter<'a> {
    pub(super) fn entry_point(&mut self, entry: &'a EntryPoint, code: EntryCode) {
        self.begin_function(&entry.name, code.main, entry.span);
        modes::declared(entry, self.options).iter().for_each(|(mode, numbers)| self.w.mode(*mode, numbers));
        self.declare_varyings();
        if self.options.vulkan.preserves_bindings() {
            self.interface.resources.ids().for_each(|resource| self.preserve(resource));
        }
        if Stages::RAYS.has(entry.stage) {
            self.w.require(rays::capability(self.options));
        }
        if entry.stage == Stage::Mesh {
            let indices = self.primitive_indices().variable;
            self.w.pinned.push(indices);
        }

        // The interlock must be taken and released once by every invocation, so it spans the whole shader.
        let is_ordered = entry.stage == Stage::Pixel && self.uses_ordered_views();
        if is_ordered {
            self.w.mode(modes::interlock(entry), &[]);
            self.w.effect(S::BeginInvocationInterlockEXT, Vec::new());
        }
        self.body(code.main, !is_ordered && code.patch_constants.is_none());
        if self.blocks.is_reachable() {
            if let Some(function) = code.patch_constants {
                self.patch_constants(function);
            }
            if is_ordered {
                self.w.effect(S::EndInvocationInterlockEXT, Vec::new());
            }
            self.terminate(S::Return);
        }
        let void = self.type_id(Type::VOID);
        let (function, interface) = self.w.end_function(void);
        let name = self.options.vulkan.entry_name.as_deref().filter(|_| !self.interface.is_library);
        self.w.entry_point(
            modes::model(entry.stage, self.options),
            function,
            name.unwrap_or(&entry.name),
            &interface,
        );
    }

    /// Runs the patch constant function in the first control point's invocation, once all have written their outputs.
    fn patch_constants(&mut self, function: FunctionId) {
        let outputs =
            if self.w.has_vulkan_model { MemorySemantics::OUTPUT_MEMORY } else { MemorySemantics::empty() };
        self.control_barrier(Scope::Workgroup, outputs);
        self.in_first_invocation(BuiltIn::InvocationId, |this| this.body(function, false));
    }

    /// Emits what `emit` does for only the invocation whose built-in `number` is zero.
    pub(super) fn in_first_invocation(&mut self, number: BuiltIn, emit: impl FnOnce(&mut Self)) {
        let (invocation, zero) = (self.load_builtin(number, Type::UINT), self.uint(0));
        let is_first = self.op(S::IEqual, Type::BOOL, &[invocation, zero]);
        let (merge, then, scope) = (self.selection_merge(Hint::None), self.w.fresh(), self.w.scope());
        self.branch_if(is_first, [then, merge]);
        self.start(then);
        emit(self);
        if self.blocks.is_reachable() {
            self.branch(merge);
        }
        self.w.end_scope(scope);
        self.start(merge);
    }

    fn uses_ordered_views(&self) -> bool {
        let handle = |value| self.module.types.handle(self.ty(self.function.slot(value, Slot::Handle)?));
        self.function.any(|value| handle(value).is_some_and(|handle| handle.kind.rasterizer_ordered))
    }

    /// Arranges the threads of a group in quads, which a pixel shader's are in anyway.
    pub(super) fn require_quads(&mut self) {
        let group = self.entry.filter(|entry| Stages::GROUPS.has(entry.stage));
        if let Some(mode) = group.and_then(|entry| modes::quads(entry.execution.threads)) {
            self.w.mode(mode, &[]);
            let is_nvidia = self.options.vulkan.names_extension(NVIDIA_DERIVATIVES);
            self.w.require_extension(if is_nvidia {
                NVIDIA_DERIVATIVES
            } else {
                "SPV_KHR_compute_shader_derivatives"
            });
        }
    }

    pub(super) fn is_helper_lane(&mut self) -> Word {
        match self.stage() {
            Some(Stage::Pixel) => self.op(S::IsHelperInvocationEXT, Type::BOOL, &[]),
            _ => self.zero(Type::BOOL),
        }
    }

    pub(super) fn discard(&mut self) {
        if self.options.vulkan.can_demote() {
            self.w.effect(S::DemoteToHelperInvocation, Vec::new());
        } else {
            self.terminate(S::Kill);
        }
    }

    /// Emits `Append` or `RestartStrip` on a geometry shader's stream.
    pub(super) fn stream_operation(&mut self, op: Op, stream: Value) {
        let [only, numbered] = match op {
            Op::EmitVertex => [S::EmitVertex, S::EmitStreamVertex],
            _ => [S::EndPrimitive, S::EndStreamPrimitive],
        };
        if self.entry().execution.streams.len() > 1 {
            self.w.require(Capability::GeometryStreams);
            let stream = references(&[self.id_as(stream, Scalar::Uint)]);
            self.w.effect(numbered, stream);
        } else {
            self.w.effect(only, Vec::new());
        }
    }
}
