//! The type templates of the `vk` namespace, and the intrinsics that work on buffer pointers.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum VulkanTemplate {
    /// `<T, alignment>`: the device address of a `T`.
    BufferPointer,
    /// `<opcode, size, alignment, operands…>`: a SPIR-V type that can lie in a buffer.
    SpirvType,
    /// `<opcode, operands…>`
    SpirvOpaqueType,
    /// `<T, value>`: as an operand of a SPIR-V type, the id of that constant.
    IntegralConstant,
    /// `<integral_constant<…>>`: as an operand of a SPIR-V type, the number itself.
    Literal,
    /// `<number>`: the SPIR-V type that a call of the `vk::ext_type_def` function with that number defines.
    NumberedType,
}

pub static VULKAN_TEMPLATES: &[(&str, VulkanTemplate)] = &[
    ("vk::BufferPointer", VulkanTemplate::BufferPointer),
    ("vk::SpirvType", VulkanTemplate::SpirvType),
    ("vk::SpirvOpaqueType", VulkanTemplate::SpirvOpaqueType),
    ("vk::integral_constant", VulkanTemplate::IntegralConstant),
    ("vk::Literal", VulkanTemplate::Literal),
    ("vk::ext_type", VulkanTemplate::NumberedType),
];

impl VulkanTemplate {
    pub fn named(name: &str) -> Option<VulkanTemplate> {
        VULKAN_TEMPLATES.iter().find(|row| row.0 == name).map(|row| row.1)
    }

    pub fn name(self) -> &'static str {
        VULKAN_TEMPLATES[self as usize].0
    }
}

/// What an intrinsic does with a device address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PointerAction {
    Load,
    Store,
    /// Gives a pointer to a base of the pointee.
    StaticCast,
    /// Gives a pointer to any type.
    ReinterpretCast,
}
