//! Memory that is reached by its device address, through a buffer pointer.

use codegen::ir::interface::{Layout, LayoutId, Member};
use codegen::ir::{Function, Opcode, Value};
use rspirv::spirv::{Capability, Decoration, Op, StorageClass};
use stdlib::Scalar;

use super::Emitter;
use super::memory::Chain;
use super::ordering::Sharing;
use super::types::{ADDRESS, SPLIT_ADDRESS, Stored};

/// Whether `function` does more with an address than move it, follow it or hand it to inline SPIR-V.
fn computes_with_addresses(function: &Function) -> bool {
    use stdlib::Op::{Dereference, Inline, Load, Store};
    let is_address = |value: &Value| function.insts.get(*value).is_some_and(|inst| inst.ty == ADDRESS);
    function.any(|value| match function[value].opcode {
        Opcode::Op(Load | Store | Dereference | Inline) => false,
        Opcode::Op(_) => is_address(&value) || function.operands(value).iter().any(is_address),
        _ => false,
    })
}

impl Emitter<'_> {
    /// Whether the module can hold each address as a [`SPLIT_ADDRESS`]: it has no use for 64-bit integers.
    pub(super) fn can_split_addresses(&self) -> bool {
        let mut varyings = self.interface.entry_points.values().flat_map(|entry| entry.varyings.values());
        !self.module.types.has_wide_numbers
            && !varyings.any(|varying| varying.numeric.scalar == Scalar::Uint64)
            && !self.module.roots().into_iter().any(|id| computes_with_addresses(&self.module.functions[id]))
    }

    pub(super) fn splits_addresses(&mut self) -> bool {
        !self.module.types.has_wide_numbers && self.type_id(ADDRESS) == self.type_id(SPLIT_ADDRESS)
    }

    fn layout_of(&self, pointer: Value) -> LayoutId {
        let layout = self.module.types.pointer(self.ty(pointer)).and_then(|pointer| pointer.layout);
        layout.expect("a pointer into a buffer has a layout")
    }

    /// The chain for a `dereference`. Its pointee is the only member of a block, since only a member can say how
    /// a matrix lies.
    pub(super) fn dereference(&mut self, pointer: Value) -> Chain {
        let (layout, operands) = (self.layout_of(pointer), self.function.operands(pointer));
        let block = self.buffers.addressed.get(&layout).cloned().unwrap_or_else(|| {
            let block = self.laid_out_struct("type.BufferPointer", &[Member::unnamed(layout)], false);
            if let Stored::Struct { id, .. } = block {
                self.w.mark(id, Decoration::Block);
            }
            self.buffers.addressed.insert(layout, block.clone());
            block
        });
        let (class, ty) = (StorageClass::PhysicalStorageBuffer, self.pointee(pointer));
        let Stored::Struct { id, members } = block else { return Chain::new(0, class, ty, Stored::Absent) };
        if self.has_16_bits(layout) {
            self.w.require(Capability::StorageBuffer16BitAccess);
        }
        let (pointer_type, address) = (self.w.pointer(class, id), self.id(operands[0]));
        let conversion = if self.splits_addresses() { Op::Bitcast } else { Op::ConvertUToPtr };
        let base = self.w.shared(conversion, pointer_type, &[address], &[]);
        let given = self.function.constant(operands[1]).unwrap_or(1) as u32;
        let mut chain = Chain::new(base, class, ty, members[0].1.clone());
        chain.indices.push(self.uint(0));
        Chain { alignment: Some(given.max(self.widest_scalar(layout))), sharing: Sharing::Ordered, ..chain }
    }

    /// The alignment of the part that `access` names, in a whole that has the alignment `whole`.
    pub(super) fn part_alignment(&self, access: Value, whole: u32) -> u32 {
        let operands = self.function.operands(access);
        // An offset at a run-time index is a multiple of the one at index 1.
        let index = self.function.constant(operands[1]).unwrap_or(1) as u32;
        let offset = self.interface.layouts[self.layout_of(operands[0])].part(index).map_or(0, |part| part.1);
        let alignment: u32 = 1 << (whole | offset).trailing_zeros();
        alignment.max(self.widest_scalar(self.layout_of(access)))
    }

    /// The size in bytes of the widest scalar in `layout`, which Vulkan demands as the least alignment.
    fn widest_scalar(&self, layout: LayoutId) -> u32 {
        match &self.interface.layouts[layout] {
            Layout::Scalar(scalar) => scalar.bytes(),
            Layout::Struct { size, .. } if self.module.types.foreign_layouts.contains_key(&layout) => {
                size.next_power_of_two().min(u64::BITS / u8::BITS)
            }
            Layout::Struct { members, .. } => {
                members.iter().map(|member| self.widest_scalar(member.layout)).max().unwrap_or(1)
            }
            other => other.repeated().map_or(1, |(part, _)| self.widest_scalar(part)),
        }
    }
}
