//! Everything that the flags decide, as plain data below all phases: an internal part of hlslc.

mod debug;
mod library;
mod target;
mod vulkan;

pub use debug::DebugOptions;
pub use library::{Export, LibraryOptions, Linkage};
use stdlib::{MatrixOrder, ShaderModel, Stage};
pub use target::{Api, Capabilities, Chip, Target};
pub use vulkan::{DebugKinds, Descriptor, Environment, RegisterMapping, Shift, VulkanLayout, VulkanOptions};

/// What `-T` asks for, apart from the shader model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Profile {
    /// One entry point, which `-E` names.
    Stage(Stage),
    /// Every function that is marked `[shader]` or is exported.
    Library,
}

impl Profile {
    /// The profile's prefix, such as the `ps` of `-T ps_6_0`.
    pub const fn prefix(self) -> &'static str {
        match self {
            Profile::Stage(stage) => stage.prefix(),
            Profile::Library => "lib",
        }
    }

    /// The number in `__SHADER_TARGET_STAGE` and in a DXIL program's header.
    pub const fn number(self) -> u32 {
        match self {
            Profile::Stage(stage) => stage as u32,
            Profile::Library => 6,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Options {
    pub target: Target,
    /// What `-T` asks for. Only the search for entry points reads this and `entry`; later phases ask each entry point
    /// for its stage.
    pub profile: Profile,
    pub model: ShaderModel,
    pub entry: String,
    /// `-HV`: 2016, 2017, 2018 or 2021. `202x` counts as 2028.
    pub version: u32,
    /// `-enable-16bit-types`
    pub native_16_bit: bool,
    /// `-Zpr` and `-Zpc`
    pub matrix_order: MatrixOrder,
    /// False under `-Od` and `-O0`.
    pub optimise: bool,
    /// `-Gis`: all float arithmetic is `precise`.
    pub ieee_strict: bool,
    /// `-Zi`
    pub debug_info: bool,
    pub debug: DebugOptions,
    /// `-precise-output`: the semantics of outputs that are `precise`, whatever the source says.
    pub precise_outputs: Vec<String>,
    /// `-all-resources-bound`
    pub all_resources_bound: bool,
    /// `-res-may-alias`
    pub resources_may_alias: bool,
    /// `-force-rootsig-ver rootsig_1_0`
    pub root_signature_1_0: bool,
    /// `-Qstrip_rootsignature`
    pub strips_root_signature: bool,
    /// `-Qstrip_reflect`
    pub strips_reflection: bool,
    /// `-pack-optimized`
    pub pack_optimized: bool,
    /// `-denorm`: `any`, `preserve` or `ftz`.
    pub denormals: Option<&'static str>,
    /// `-Gec`: Direct3D 9's `COLOR`, `DEPTH`, `POSITION` and `VPOS` stand for system values.
    pub legacy_semantics: bool,
    /// `-flegacy-resource-reservation`: an unused resource keeps the register that it names.
    pub reserves_unused_registers: bool,
    /// `-auto-binding-space`: the space or set of a resource that names none. Without it that is 0, but a
    /// Direct3D library leaves such a resource for the linker to bind.
    pub default_space: Option<u32>,
    pub library: LibraryOptions,
    pub vulkan: VulkanOptions,
}

/// The options that decide what a program means. The checker sees no others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Dialect {
    pub target: Target,
    pub model: ShaderModel,
    pub version: u32,
    pub native_16_bit: bool,
    pub matrix_order: MatrixOrder,
    pub legacy_semantics: bool,
}

impl Options {
    pub fn dialect(&self) -> Dialect {
        let Options { target, model, version, native_16_bit, matrix_order, legacy_semantics, .. } = *self;
        Dialect { target, model, version, native_16_bit, matrix_order, legacy_semantics }
    }

    /// Whether the output has debug information of a kind that names functions and variables.
    pub fn describes_variables(&self) -> bool {
        self.debug_info
            && (self.target == Target::Dxil
                || self.target.is_vulkan() && self.vulkan.debug_kinds().has_frames)
    }

    /// Whether every statement and the value of every variable stay in the code, for a debugger.
    pub fn keeps_statements(&self) -> bool {
        self.debug_info && !self.optimise && !matches!(self.target, Target::Amdgpu(_))
    }

    pub fn new(target: Target, profile: Profile, model: ShaderModel) -> Options {
        Options {
            target,
            profile,
            model,
            entry: "main".into(),
            version: 2021,
            native_16_bit: false,
            matrix_order: MatrixOrder::ColumnMajor,
            optimise: true,
            ieee_strict: false,
            debug_info: false,
            debug: DebugOptions::default(),
            precise_outputs: Vec::new(),
            all_resources_bound: false,
            resources_may_alias: false,
            root_signature_1_0: false,
            strips_root_signature: false,
            strips_reflection: false,
            pack_optimized: false,
            denormals: None,
            legacy_semantics: false,
            reserves_unused_registers: false,
            default_space: None,
            library: LibraryOptions::default(),
            vulkan: VulkanOptions::default(),
        }
    }
}
