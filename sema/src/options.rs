//! Everything that the flags decide, for this phase and the later ones.

use frontend::ast::MatrixOrder;
use stdlib::{Class, ShaderModel, Stage};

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
    /// As `-mcpu` spells it.
    pub fn name(self) -> &'static str {
        match self {
            Chip::Gfx1030 => "gfx1030",
            Chip::Gfx1201 => "gfx1201",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Options {
    pub target: Target,
    pub stage: Stage,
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
    /// `-all-resources-bound`
    pub all_resources_bound: bool,
    /// `-force-rootsig-ver rootsig_1_0`
    pub root_signature_1_0: bool,
    /// `-pack-optimized`
    pub pack_optimized: bool,
    /// `-denorm`: `any`, `preserve` or `ftz`.
    pub denormals: Option<&'static str>,
    /// `-Gec`: Direct3D 9's `COLOR`, `DEPTH`, `POSITION` and `VPOS` stand for system values.
    pub legacy_semantics: bool,
    /// `-flegacy-resource-reservation`: an unused resource keeps the register that it names.
    pub reserves_unused_registers: bool,
    /// `-auto-binding-space`: the space or set of a resource that names none.
    pub default_space: u32,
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

    pub fn new(target: Target, stage: Stage, model: ShaderModel) -> Options {
        Options {
            target,
            stage,
            model,
            entry: "main".into(),
            version: 2021,
            native_16_bit: false,
            matrix_order: MatrixOrder::ColumnMajor,
            optimise: true,
            ieee_strict: false,
            debug_info: false,
            all_resources_bound: false,
            root_signature_1_0: false,
            pack_optimized: false,
            denormals: None,
            legacy_semantics: false,
            reserves_unused_registers: false,
            default_space: 0,
            vulkan: VulkanOptions::default(),
        }
    }
}

/// `-fspv-target-env`
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Environment {
    #[default]
    Vulkan1_0,
    Vulkan1_1,
    Vulkan1_1Spirv1_4,
    Vulkan1_2,
    Universal1_5,
    Vulkan1_3,
}

impl Environment {
    /// The N of SPIR-V 1.N.
    pub fn spirv_minor(self) -> u8 {
        [0, 3, 4, 5, 5, 6][self as usize]
    }
}

/// `-fvk-use-…-layout`
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum VulkanLayout {
    #[default]
    Relaxed,
    Dx,
    Gl,
    Scalar,
}

/// `-fvk-t-shift` and its like.
#[derive(Clone, Copy, Debug)]
pub struct Shift {
    pub class: Class,
    pub amount: u32,
    /// `None` for `all`.
    pub space: Option<u32>,
}

/// Where Vulkan finds a descriptor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Descriptor {
    pub set: u32,
    pub binding: u32,
}

/// `-fvk-bind-register`
#[derive(Clone, Copy, Debug)]
pub struct RegisterMapping {
    pub class: Class,
    pub number: u32,
    pub space: u32,
    pub descriptor: Descriptor,
}

/// Each field is the `-fvk-` or `-fspv-` flag of about that name.
#[derive(Clone, Debug, Default)]
pub struct VulkanOptions {
    pub environment: Environment,
    pub layout: VulkanLayout,
    pub shifts: Vec<Shift>,
    pub auto_shift_bindings: bool,
    pub flatten_resource_arrays: bool,
    pub bind_globals: Option<Descriptor>,
    pub bind_registers: Vec<RegisterMapping>,
    pub bind_resource_heap: Option<Descriptor>,
    pub bind_sampler_heap: Option<Descriptor>,
    pub bind_counter_heap: Option<Descriptor>,
    /// `-fvk-stage-io-order=alpha`
    pub alphabetical_locations: bool,
    pub invert_y: bool,
    pub dx_position_w: bool,
    pub nonzero_base_instance: bool,
    pub nonzero_base_vertex: bool,
    pub legacy_buffer_matrix_order: bool,
    pub unknown_image_format: bool,
    pub maximal_reconvergence: bool,
    pub preserve_bindings: bool,
    pub preserve_interface: bool,
    pub reflect: bool,
    pub entry_name: Option<String>,
    /// The extensions that may be used; all if empty.
    pub extensions: Vec<String>,
}
