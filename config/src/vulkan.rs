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
    /// The flag's value, the name for people, and the N of SPIR-V 1.N.
    const fn row(self) -> (&'static str, &'static str, u8) {
        match self {
            Environment::Vulkan1_0 => ("vulkan1.0", "Vulkan 1.0", 0),
            Environment::Vulkan1_1 => ("vulkan1.1", "Vulkan 1.1", 3),
            Environment::Vulkan1_1Spirv1_4 => ("vulkan1.1spirv1.4", "Vulkan 1.1 with SPIR-V 1.4", 4),
            Environment::Vulkan1_2 => ("vulkan1.2", "Vulkan 1.2", 5),
            Environment::Universal1_5 => ("universal1.5", "SPIR-V 1.5 outside Vulkan", 5),
            Environment::Vulkan1_3 => ("vulkan1.3", "Vulkan 1.3", 6),
        }
    }

    /// The environment's name, as `-fspv-target-env` spells it.
    pub const fn flag(self) -> &'static str {
        self.row().0
    }

    /// The environment's name in messages.
    pub const fn title(self) -> &'static str {
        self.row().1
    }

    /// The N of SPIR-V 1.N.
    pub const fn spirv_minor(self) -> u8 {
        self.row().2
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
    /// The register space that is shifted. `None` for `all`.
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

/// What a module's debug information holds, besides the main file's name.
#[derive(Clone, Copy, Debug, Default)]
pub struct DebugKinds {
    /// The text of each source file.
    pub has_text: bool,
    pub has_lines: bool,
    /// `NonSemantic.Shader.DebugInfo.100`, which has lines and call stacks.
    pub has_frames: bool,
}

impl DebugKinds {
    pub const NONE: DebugKinds = DebugKinds { has_text: false, has_lines: false, has_frames: false };
    /// The kinds of debug information that `-Zi` gives by itself.
    pub const USUAL: DebugKinds = DebugKinds { has_text: true, has_lines: true, ..DebugKinds::NONE };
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
    /// `-fspv-use-vulkan-memory-model`
    pub memory_model: bool,
    pub preserve_bindings: bool,
    pub preserve_interface: bool,
    pub reflect: bool,
    pub debug: Option<DebugKinds>,
    pub entry_name: Option<String>,
    /// The extensions that may be used; all if empty.
    pub extensions: Vec<String>,
}

impl VulkanOptions {
    pub fn debug_kinds(&self) -> DebugKinds {
        self.debug.unwrap_or(DebugKinds::USUAL)
    }

    /// Whether `-fspv-extension` names `extension`. Some are used only then.
    pub fn names_extension(&self, extension: &str) -> bool {
        self.extensions.iter().any(|name| name == extension)
    }

    pub fn allows_extension(&self, extension: &str) -> bool {
        let is_among_all = extension.starts_with("SPV_KHR_") && self.names_extension("KHR");
        self.extensions.is_empty() || is_among_all || self.names_extension(extension)
    }

    /// Whether `discard` can turn a pixel into a helper lane. Otherwise it can only end it.
    pub fn can_demote(&self) -> bool {
        self.environment >= Environment::Vulkan1_3
            || self.names_extension("SPV_EXT_demote_to_helper_invocation")
    }

    /// Whether a resource is declared even if the code does not use it.
    pub fn preserves_bindings(&self) -> bool {
        self.preserve_bindings || self.preserve_interface
    }
}
