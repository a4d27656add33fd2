//! The operations of mesh and amplification shaders, which SPIR-V calls mesh and task shaders.

use codegen::ir::interface::{Layout, Passed};
use codegen::ir::{Type, Value};
use config::{Environment, Options};
use rspirv::spirv::{BuiltIn, Decoration, MemorySemantics, Op as S, Scope, StorageClass};
use stdlib::{Op, Scalar, Slot, Topology};

use super::Emitter;
use super::builtins::BuiltInType;
use super::memory::Chain;
use super::types::Stored;
use super::writer::references;

const EXTENSION: &str = "SPV_EXT_mesh_shader";

/// Whether the two stages are written for NVIDIA's extension. As in DXC, they are if the flags rule out the
/// later one that all vendors have.
pub fn is_nvidia(options: &Options) -> bool {
    let vulkan = &options.vulkan;
    match vulkan.extensions[..] {
        [] => vulkan.environment < Environment::Vulkan1_1Spirv1_4,
        _ => !vulkan.names_extension(EXTENSION) && vulkan.names_extension("SPV_NV_mesh_shader"),
    }
}

impl Emitter<'_> {
    /// The array of each primitive's vertices. NVIDIA's has them one after another.
    pub(super) fn primitive_indices(&mut self) -> Chain {
        let execution = &self.entry().execution;
        let (builtin, corners) = match execution.mesh_topology {
            Some(Topology::Points) => (BuiltIn::PrimitivePointIndicesEXT, 1),
            Some(Topology::Lines) => (BuiltIn::PrimitiveLineIndicesEXT, 2),
            _ => (BuiltIn::PrimitiveTriangleIndicesEXT, 3),
        };
        let (builtin, width, length) = match is_nvidia(self.options) {
            true => (BuiltIn::PrimitiveIndicesNV, 1, execution.max_primitives * u32::from(corners)),
            false => (builtin, corners, execution.max_primitives),
        };
        let real = BuiltInType::Vector(Scalar::Uint, width);
        let (variable, _) = self.builtin_variable(builtin, StorageClass::Output, real, false, Some(length));
        let ty = Type::vector(Scalar::Uint, corners);
        Chain::new(variable, StorageClass::Output, ty, Stored::Plain(ty))
    }

    /// The whole of the `out indices` parameter, which is a `ty`.
    pub(super) fn all_indices(&mut self, ty: Type) -> Chain {
        let corners = self.primitive_indices();
        let stored = match is_nvidia(self.options) {
            true => Stored::Run { scalar: Scalar::Uint, first: self.uint(0) },
            false => self.stored_array(corners.stored.clone(), Some(self.part_count(ty)), None),
        };
        Chain { ty, stored, ..corners }
    }

    pub(super) fn emit_indices(&mut self, emit: Value) {
        let (mut chain, corners) = (self.primitive_indices(), self.id(self.operand(emit, Slot::Value)));
        let primitive = self.index(self.operand(emit, Slot::Index));
        if is_nvidia(self.options) {
            let zero = self.uint(0);
            let first = self.scale_and_add(primitive, self.part_count(chain.ty).max(1), zero);
            chain = Self::settle(Chain { stored: Stored::Run { scalar: Scalar::Uint, first }, ..chain });
        } else {
            chain.indices.push(primitive);
        }
        self.store(&chain, corners);
    }

    pub(super) fn set_mesh_counts(&mut self, operands: &[Value]) {
        let counts = self.ids(operands);
        if is_nvidia(self.options) {
            let primitives = self.builtin_chain(BuiltIn::PrimitiveCountNV, StorageClass::Output, Type::UINT);
            self.store(&primitives, counts[1]);
        } else {
            self.w.effect(S::SetMeshOutputsEXT, references(&counts));
        }
    }

    pub(super) fn dispatch_mesh(&mut self, dispatch: Value) {
        let [x, y, z] =
            [Slot::GroupsX, Slot::GroupsY, Slot::GroupsZ].map(|slot| self.id(self.operand(dispatch, slot)));
        let mut payload = self.chain(self.operand(dispatch, Slot::Payload));
        if payload.class == StorageClass::Workgroup {
            self.control_barrier(Scope::Workgroup, MemorySemantics::WORKGROUP_MEMORY);
        }
        if let Some(passed) = self.entry().dispatched.as_ref().filter(|_| is_nvidia(self.options)) {
            let block = self.task_block(StorageClass::Output, passed, payload.ty);
            self.copy_from_first_thread(&payload, &block);
            let count =
                [y, z].into_iter().fold(x, |count, factor| self.apply(Op::Mul, Type::UINT, &[count, factor]));
            let tasks = self.builtin_chain(BuiltIn::TaskCountNV, StorageClass::Output, Type::UINT);
            return self.store(&tasks, count);
        }
        if payload.class != StorageClass::TaskPayloadWorkgroupEXT {
            let shared = self.plain_variable(StorageClass::TaskPayloadWorkgroupEXT, payload.ty);
            self.copy_from_first_thread(&payload, &shared);
            payload = shared;
        }
        // The instruction waits for the group itself.
        self.terminate_with(S::EmitMeshTasksEXT, &[x, y, z, payload.variable]);
    }

    /// Copies the first thread's payload for the whole group, as Direct3D does where threads have payloads of their
    /// own.
    fn copy_from_first_thread(&mut self, from: &Chain, to: &Chain) {
        self.in_first_invocation(BuiltIn::LocalInvocationIndex, |this| {
            let value = this.load(from);
            this.store(to, value);
        });
    }

    /// The variable in which NVIDIA's extension passes a payload of type `ty`.
    pub(super) fn task_block(&mut self, class: StorageClass, payload: &Passed, ty: Type) -> Chain {
        let stored = match &self.interface.layouts[payload.layout] {
            Layout::Struct { name, members, .. } => self.laid_out_struct(name, members, false),
            _ => Stored::Absent,
        };
        let block = if let Stored::Struct { id, .. } = stored { id } else { self.type_id(Type::UINT) };
        let variable = self.w.variable(class, block, None);
        self.w.mark(variable, Decoration::PerTaskNV);
        Chain::new(variable, class, ty, stored)
    }
}
