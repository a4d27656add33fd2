//! The `-fvk-` and `-fspv-` flags, which only SPIR-V reads.

use stdlib::Class;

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
