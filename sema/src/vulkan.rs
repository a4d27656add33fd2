//! What the instances of the `vk` namespace's templates stand for. To the rest of the program each is a struct.

use frontend::arena::List;

use crate::{Attribute, Type, Types};

#[derive(Clone, Debug)]
pub enum VulkanType {
    /// A `vk::BufferPointer`. Its one field is the address, and the IR and layouts see only that `uint64_t`.
    BufferPointer {
        pointee: Type,
        /// The pointee's alignment in bytes. `None` leaves it to the pointee's widest scalar.
        alignment: Option<u32>,
    },
    /// A `vk::SpirvType` or `vk::SpirvOpaqueType`. It has no fields, and counts as one scalar.
    Spirv(SpirvType),
    /// A `vk::ext_type`, which is like [`VulkanType::Spirv`] but gets its meaning from a call.
    Numbered(u32),
    /// A `vk::integral_constant` or `vk::Literal`, whose `bits` are encoded as [`crate::constant`] says.
    Constant { ty: Type, bits: u64, is_literal: bool },
}

/// A type that SPIR-V declares with the instruction `opcode`.
#[derive(Clone, Debug)]
pub struct SpirvType {
    pub opcode: u32,
    /// The size and the alignment, unless it is opaque.
    pub room: Option<(u32, u32)>,
    /// The instruction's operands, each a type or a [`VulkanType::Constant`].
    pub operands: Vec<Type>,
    /// The attributes on each alias of the type, which name the capabilities and extensions that it needs.
    pub attributes: Vec<List<Attribute>>,
}

impl Types {
    /// The pointee and the alignment, if `ty` is a `vk::BufferPointer`.
    pub fn buffer_pointer(&self, ty: Type) -> Option<(Type, Option<u32>)> {
        match *self.vulkan.get(&ty)? {
            VulkanType::BufferPointer { pointee, alignment } => Some((pointee, alignment)),
            _ => None,
        }
    }
}
