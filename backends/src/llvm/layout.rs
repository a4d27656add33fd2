//! The sizes and alignments of types in memory.

use super::{Dialect, Module, Type, TypeKind};

/// DXIL's data layout without native 16-bit types, in which every scalar takes at least 32 bits.
pub const PADDED_LAYOUT: &str =
    "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64";
/// DXIL's data layout under `-enable-16bit-types`.
pub const NATIVE_LAYOUT: &str =
    "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64";

/// DXIL's data layout for a compilation with or without native 16-bit types.
pub fn data_layout(native_16_bit: bool) -> &'static str {
    if native_16_bit { NATIVE_LAYOUT } else { PADDED_LAYOUT }
}

/// The bytes of a pointer, and of an `i1` in memory.
const WORD: u32 = 4;

impl Module {
    /// The alignment in bytes that a variable, load or store of this type states.
    pub fn alignment(&self, ty: Type) -> u32 {
        match &self[ty] {
            TypeKind::Int(bits) | TypeKind::Float(bits) if *bits >= 16 => bits / 8,
            TypeKind::Vector(element, length) if self.dialect == Dialect::Amdgpu => {
                self.alignment(*element) * length
            }
            TypeKind::Array(element, _) | TypeKind::Vector(element, _) => self.alignment(*element),
            TypeKind::Struct { fields, .. } => {
                fields.iter().map(|&field| self.alignment(field)).max().unwrap_or(WORD)
            }
            _ => WORD,
        }
    }

    /// The bytes that a value takes under DXIL's data layout, where a vector lies like an array.
    pub fn size(&self, ty: Type) -> u64 {
        self.size_and_alignment(ty).0
    }

    fn size_and_alignment(&self, ty: Type) -> (u64, u64) {
        match &self[ty] {
            TypeKind::Array(element, length) | TypeKind::Vector(element, length) => {
                let (size, alignment) = self.size_and_alignment(*element);
                (size.saturating_mul((*length).into()), alignment)
            }
            TypeKind::Struct { fields, .. } => {
                let (mut end, mut widest) = (0u64, 1);
                for (size, alignment) in fields.iter().map(|&field| self.size_and_alignment(field)) {
                    (end, widest) = (end.next_multiple_of(alignment) + size, widest.max(alignment));
                }
                (end.next_multiple_of(widest), widest)
            }
            _ => {
                let least = if self.data_layout == NATIVE_LAYOUT { 2 } else { WORD };
                let bytes = self.alignment(ty).max(least).into();
                (bytes, bytes)
            }
        }
    }
}
