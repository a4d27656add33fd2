//! The targets, and what each can do.

use stdlib::Op;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    Dxil,
    Spirv,
    Amdgpu(Chip),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Chip {
    Gfx1030,
    Gfx1201,
}

impl Chip {
    /// The chip's name, as `-mcpu` spells it.
    pub fn name(self) -> &'static str {
        match self {
            Chip::Gfx1030 => "gfx1030",
            Chip::Gfx1201 => "gfx1201",
        }
    }
}

/// Whose rules give buffers their layouts, resources their bindings, and varyings their places.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Api {
    Direct3d,
    Vulkan,
}

/// What a target can do. The phases before the back ends ask this, and not which target it is.
#[derive(Debug)]
pub struct Capabilities {
    /// The target's name in messages.
    pub name: &'static str,
    pub api: Api,
    /// Whether something newer than the shader model of `-T` is an error.
    pub enforces_shader_model: bool,
    /// Whether the back end takes whole vectors, matrices and structs, and pointers into buffers.
    pub has_composites: bool,
    /// Whether the output says where each branch and loop ends, and so where lanes that parted meet again.
    pub has_merge_points: bool,
    /// Whether a vector of more than four components is one value. Otherwise it is an array.
    pub has_long_vectors: bool,
    /// Whether minimum precision has 16-bit types. Otherwise it has 32-bit ones, marked as relaxed.
    pub has_minimum_precision: bool,
    /// Whether a loop can be left for the driver to unroll.
    pub has_unroll_hint: bool,
    /// Whether varyings are matched by their semantics. Otherwise they get numbered locations.
    pub has_signatures: bool,
    /// Whether a library may call functions that another defines.
    pub has_imports: bool,
    /// Whether a mesh shader may store one corner of a primitive alone.
    pub has_single_corners: bool,
    /// Whether `[unroll(n)]` is also the most times that a loop runs.
    pub obeys_unroll_count: bool,
    /// Whether the mantissa that `frexp` gives has the sign of its operand.
    pub frexp_keeps_sign: bool,
    /// The operations that the target cannot express. Using one is an error.
    pub lacks: &'static [Op],
}

const DXIL: Capabilities = Capabilities {
    name: "DXIL",
    api: Api::Direct3d,
    enforces_shader_model: true,
    has_composites: false,
    has_merge_points: false,
    has_long_vectors: true,
    has_minimum_precision: true,
    has_unroll_hint: false,
    has_signatures: true,
    obeys_unroll_count: true,
    frexp_keeps_sign: false,
    has_imports: true,
    has_single_corners: false,
    lacks: &[
        Op::LoadSubpass,
        Op::Printf,
        Op::Dereference,
        Op::Inline,
        Op::InlineVariable,
        Op::ExecutionMode,
        Op::ExecutionModeId,
        Op::ReadClock,
    ],
};

const SPIRV: Capabilities = Capabilities {
    name: "SPIR-V",
    api: Api::Vulkan,
    enforces_shader_model: false,
    has_composites: true,
    has_merge_points: true,
    has_long_vectors: false,
    has_minimum_precision: false,
    has_unroll_hint: true,
    has_signatures: false,
    obeys_unroll_count: false,
    frexp_keeps_sign: true,
    has_imports: false,
    has_single_corners: true,
    lacks: &[
        Op::GatherRaw,
        Op::TargetSampleCount,
        Op::TargetSamplePosition,
        Op::Feedback,
        Op::FeedbackLevel,
        Op::FeedbackGrad,
        Op::Reorder,
    ],
};

const AMDGPU: Capabilities = Capabilities {
    name: "AMDGPU",
    has_long_vectors: false,
    has_minimum_precision: false,
    has_signatures: false,
    obeys_unroll_count: false,
    frexp_keeps_sign: true,
    ..DXIL
};

impl Target {
    pub const fn capabilities(self) -> &'static Capabilities {
        match self {
            Target::Dxil => &DXIL,
            Target::Spirv => &SPIRV,
            Target::Amdgpu(_) => &AMDGPU,
        }
    }

    pub const fn is_vulkan(self) -> bool {
        matches!(self.capabilities().api, Api::Vulkan)
    }
}
