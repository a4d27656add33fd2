//! The entry point: its execution modes, what runs around its body, and what only some stages can do.

use codegen::ir::interface::{Domain, Partitioning, Primitive, TessellatorOutput};
use codegen::ir::{FunctionId, Hint, Type, Value};
use config::Environment;
use rspirv::spirv::{BuiltIn, Capability, ExecutionMode as Mode, MemorySemantics, Op as S, Scope, Word};
use stdlib::{Op, Scalar, Slot, Stage, SystemValue, Topology};

use super::writer::{MAIN, references};
use super::{Emitter, Fallible};

const AMD_TESTS: Option<&str> = Some("SPV_AMD_shader_early_and_late_fragment_tests");

/// The attributes that are an execution mode, with the extension that no capability implies.
const ATTRIBUTES: &[(&str, Mode, Option<&str>)] = &[
    ("vk::post_depth_coverage", Mode::PostDepthCoverage, None),
    ("vk::depth_unchanged", Mode::DepthUnchanged, None),
    ("vk::early_and_late_tests", Mode::EarlyAndLateFragmentTestsAMD, AMD_TESTS),
    ("vk::stencil_ref_unchanged_front", Mode::StencilRefUnchangedFrontAMD, AMD_TESTS),
    ("vk::stencil_ref_greater_equal_front", Mode::StencilRefGreaterFrontAMD, AMD_TESTS),
    ("vk::stencil_ref_less_equal_front", Mode::StencilRefLessFrontAMD, AMD_TESTS),
    ("vk::stencil_ref_unchanged_back", Mode::StencilRefUnchangedBackAMD, AMD_TESTS),
    ("vk::stencil_ref_greater_equal_back", Mode::StencilRefGreaterBackAMD, AMD_TESTS),
    ("vk::stencil_ref_less_equal_back", Mode::StencilRefLessBackAMD, AMD_TESTS),
];

/// The modes that come with a pixel shader's outputs.
const OUTPUT_MODES: &[(SystemValue, &[Mode])] = &[
    (SystemValue::Depth, &[Mode::DepthReplacing]),
    (SystemValue::DepthGreaterEqual, &[Mode::DepthReplacing, Mode::DepthGreater]),
    (SystemValue::DepthLessEqual, &[Mode::DepthReplacing, Mode::DepthLess]),
    (SystemValue::StencilRef, &[Mode::StencilRefReplacingEXT]),
];

/// Sets of modes that contradict each other.
const EXCLUSIVE_MODES: [[Mode; 3]; 3] = [
    [Mode::DepthUnchanged, Mode::DepthGreater, Mode::DepthLess],
    [Mode::StencilRefUnchangedFrontAMD, Mode::StencilRefGreaterFrontAMD, Mode::StencilRefLessFrontAMD],
    [Mode::StencilRefUnchangedBackAMD, Mode::StencilRefGreaterBackAMD, Mode::StencilRefLessBackAMD],
];

impl Emitter<'_> {
    pub(super) fn entry_point(&mut self) {
        self.w.name(MAIN, &self.entry.name);
        self.execution_modes();
        self.declare_varyings();
        if self.options.vulkan.preserve_bindings || self.options.vulkan.preserve_interface {
            for resource in self.interface.resources.ids() {
                self.w.span = self.interface.resources[resource].span;
                self.preserve(resource).unwrap_or_else(|error| self.report(error));
            }
        }
        self.w.span = self.entry.span;
        let first_block = self.w.fresh();
        self.start(first_block);

        // The interlock must be taken and released once by every invocation, so it spans the whole shader.
        let is_ordered = self.entry.stage == Stage::Pixel && self.interlock();
        if is_ordered {
            self.w.effect(S::BeginInvocationInterlockEXT, Vec::new());
        }
        self.body(self.code.main, !is_ordered && self.code.patch_constants.is_none());
        if self.flow.is_reachable() {
            if let Some(function) = self.code.patch_constants {
                self.patch_constants(function);
            }
            if is_ordered {
                self.w.effect(S::EndInvocationInterlockEXT, Vec::new());
            }
            self.terminate(S::Return);
        }
    }

    /// The first control point's invocation runs the patch constant function, once all have written their outputs.
    fn patch_constants(&mut self, function: FunctionId) {
        self.control_barrier(Scope::Invocation, MemorySemantics::empty());
        let (invocation, zero) = (self.load_builtin(BuiltIn::InvocationId, Type::UINT), self.uint(0));
        let is_first = self.op(S::IEqual, Type::BOOL, &[invocation, zero]);
        let (merge, then) = (self.selection_merge(Hint::None), self.w.fresh());
        self.branch_if(is_first, [then, merge]);
        self.start(then);
        self.body(function, false);
        if self.flow.is_reachable() {
            self.branch(merge);
        }
        self.start(merge);
    }

    fn has_varying(&self, value: SystemValue) -> bool {
        self.entry.varyings.values().any(|varying| varying.system_value == Some(value))
    }

    /// Declares the interlock that rasterizer-ordered views need, and tells whether there are any.
    fn interlock(&mut self) -> bool {
        let mut is_ordered = false;
        self.function.walk(self.function.body(), &mut |value| {
            let handle = self
                .function
                .slot(value, Slot::Handle)
                .and_then(|handle| self.module.types.handle(self.ty(handle)));
            is_ordered |= handle.is_some_and(|handle| handle.kind.rasterizer_ordered);
        });
        if !is_ordered {
            return false;
        }
        let mode = if self.has_varying(SystemValue::SampleIndex) {
            Mode::SampleInterlockOrderedEXT
        } else if self.has_varying(SystemValue::ShadingRate) {
            Mode::ShadingRateInterlockOrderedEXT
        } else {
            Mode::PixelInterlockOrderedEXT
        };
        self.w.mode(mode, &[]);
        true
    }

    fn execution_modes(&mut self) {
        let execution = &self.entry.execution;
        match self.entry.stage {
            Stage::Compute | Stage::Mesh | Stage::Amplification => {
                self.w.mode(Mode::LocalSize, &execution.threads)
            }
            Stage::Pixel => self.pixel_modes(),
            Stage::Geometry => self.geometry_modes(),
            Stage::Hull | Stage::Domain => self.tessellation_modes(),
            _ => {}
        }
        let float_controls = [
            (Mode::DenormPreserve, self.options.denormals == Some("preserve")),
            (Mode::DenormFlushToZero, self.options.denormals == Some("ftz")),
            (Mode::SignedZeroInfNanPreserve, self.options.ieee_strict),
        ];
        float_controls.iter().filter(|row| row.1).for_each(|row| self.w.mode(row.0, &[32]));
        if self.options.vulkan.maximal_reconvergence {
            self.w.extensions.insert("SPV_KHR_maximal_reconvergence");
            self.w.mode(Mode::MaximallyReconvergesKHR, &[]);
        }
    }

    fn pixel_modes(&mut self) {
        let execution = &self.entry.execution;
        self.w.mode(Mode::OriginUpperLeft, &[]);
        if execution.early_depth_stencil {
            self.w.mode(Mode::EarlyFragmentTests, &[]);
        }
        for &(_, mode, extension) in ATTRIBUTES.iter().filter(|row| execution.vulkan_modes.contains(&row.0)) {
            self.w.mode(mode, &[]);
            self.w.extensions.extend(extension);
        }
        for &(value, modes) in OUTPUT_MODES {
            if self.has_varying(value) {
                modes.iter().for_each(|&mode| self.w.mode(mode, &[]));
            }
        }
        for modes in EXCLUSIVE_MODES {
            let mut given = modes.into_iter().filter(|&mode| self.w.has_mode(mode));
            if let (Some(first), Some(second)) = (given.next(), given.next()) {
                self.report(self.error(format!("a pixel shader cannot be both {first:?} and {second:?}")));
            }
        }
    }

    fn geometry_modes(&mut self) {
        let execution = &self.entry.execution;
        let input = match execution.input_primitive {
            Some(Primitive::Point | Primitive::Patch) | None => Mode::InputPoints,
            Some(Primitive::Line) => Mode::InputLines,
            Some(Primitive::Triangle) => Mode::Triangles,
            Some(Primitive::LineAdjacency) => Mode::InputLinesAdjacency,
            Some(Primitive::TriangleAdjacency) => Mode::InputTrianglesAdjacency,
        };
        let output = match execution.streams.first() {
            Some(Topology::Points) | None => Mode::OutputPoints,
            Some(Topology::Lines) => Mode::OutputLineStrip,
            Some(Topology::Triangles) => Mode::OutputTriangleStrip,
        };
        self.w.mode(Mode::OutputVertices, &[execution.max_vertices]);
        self.w.mode(Mode::Invocations, &[execution.instances.max(1)]);
        self.w.mode(input, &[]);
        self.w.mode(output, &[]);
    }

    fn tessellation_modes(&mut self) {
        let execution = &self.entry.execution;
        let domain = execution.domain.map(|domain| match domain {
            Domain::Isoline => Mode::Isolines,
            Domain::Triangle => Mode::Triangles,
            Domain::Quad => Mode::Quads,
        });
        let spacing = execution.partitioning.map(|partitioning| match partitioning {
            Partitioning::Integer => Mode::SpacingEqual,
            Partitioning::FractionalOdd => Mode::SpacingFractionalOdd,
            Partitioning::FractionalEven => Mode::SpacingFractionalEven,
            Partitioning::Pow2 => {
                self.report(self.error("Vulkan has no pow2 partitioning"));
                Mode::SpacingEqual
            }
        });
        let output = execution.tessellator_output.and_then(|output| match output {
            TessellatorOutput::Point => Some(Mode::PointMode),
            TessellatorOutput::Line => None,
            TessellatorOutput::Clockwise => Some(Mode::VertexOrderCw),
            TessellatorOutput::Counterclockwise => Some(Mode::VertexOrderCcw),
        });
        [domain, spacing, output].into_iter().flatten().for_each(|mode| self.w.mode(mode, &[]));
        if self.entry.stage == Stage::Hull {
            self.w.mode(Mode::OutputVertices, &[execution.output_control_points]);
        }
    }

    /// Whether `-fspv-extension` names one that is otherwise not used.
    fn asks_for(&self, extension: &str) -> bool {
        self.options.vulkan.extensions.iter().any(|name| name == extension)
    }

    /// Makes sure that the lanes form quads.
    pub(super) fn require_derivatives(&mut self) -> Fallible<()> {
        const NVIDIA: &str = "SPV_NV_compute_shader_derivatives";
        let mode = match (self.entry.stage, self.entry.execution.threads) {
            (Stage::Pixel, _) => return Ok(()),
            (Stage::Compute, [x, 1, 1]) if x % 4 == 0 => Mode::DerivativeGroupLinearKHR,
            (Stage::Compute, [x, y, _]) if x % 2 == 0 && y % 2 == 0 => Mode::DerivativeGroupQuadsKHR,
            (Stage::Compute, _) => {
                return Err(self.error("derivatives need a thread group that divides into quads"));
            }
            (stage, _) => return Err(self.error(format!("a {} shader has no derivatives", stage.name()))),
        };
        self.w.mode(mode, &[]);
        self.w.extensions.insert(if self.asks_for(NVIDIA) {
            NVIDIA
        } else {
            "SPV_KHR_compute_shader_derivatives"
        });
        Ok(())
    }

    /// The id of the result, or 0 if there is none.
    pub(super) fn stage_operation(&mut self, op: Op, operands: &[Value]) -> Word {
        let can_demote = self.options.vulkan.environment == Environment::Vulkan1_3
            || self.asks_for("SPV_EXT_demote_to_helper_invocation");
        match op {
            Op::IsHelperLane if self.entry.stage != Stage::Pixel => return self.zero(Type::BOOL),
            Op::IsHelperLane => return self.op(S::IsHelperInvocationEXT, Type::BOOL, &[]),
            Op::Discard if can_demote => self.w.effect(S::DemoteToHelperInvocation, Vec::new()),
            Op::Discard => self.terminate(S::Kill),
            _ if self.entry.execution.streams.len() > 1 => {
                self.w.require(Capability::GeometryStreams);
                let stream = references(&[self.id_as(operands[0], Scalar::Uint)]);
                self.w.effect(
                    if op == Op::EmitVertex { S::EmitStreamVertex } else { S::EndStreamPrimitive },
                    stream,
                );
            }
            _ => {
                self.w.effect(if op == Op::EmitVertex { S::EmitVertex } else { S::EndPrimitive }, Vec::new())
            }
        }
        0
    }
}
