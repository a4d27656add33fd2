//! Loads and stores of whole values at byte addresses, for raw buffers and for structured ones.
//!
//! A value is split into runs of up to four neighbouring scalars of one type, and each run is one access. Buffers
//! keep `bool` and the minimum-precision types in 32 bits.

use sema::interface::{Layout, LayoutId};
use smallvec::SmallVec;
use stdlib::{Op, Scalar, Slot};

use super::{Builder, Space, Type, Value, Values};

/// The most scalars that one access moves.
const MAX_RUN: usize = 4;

/// Where a value lies in a buffer, and how it is laid out there.
#[derive(Clone, Copy)]
pub struct BufferAddress {
    pub handle: Value,
    /// The element of a structured buffer.
    pub element: Option<Value>,
    /// A `uint`: the part of the address that is only known at run time.
    pub base: Value,
    /// The bytes that are added to `base`.
    pub offset: u32,
    pub layout: LayoutId,
}

/// One scalar of a value in a buffer.
#[derive(Clone, Copy)]
pub struct StoredScalar {
    /// The scalar's offset in bytes from [`BufferAddress::base`].
    pub offset: u32,
    pub scalar: Scalar,
    /// Its number among the value's scalars, in the order of declaration.
    pub position: usize,
}

pub type StoredScalars = SmallVec<[StoredScalar; 16]>;

impl BufferAddress {
    /// The operands that name the byte at `offset` from `base`.
    fn slots(self, b: &mut Builder, offset: u32) -> [(Slot, Value); 3] {
        let offset = b.uint(offset);
        let address = b.op(Op::Add, Type::UINT, &[self.base, offset]);
        [
            (Slot::Handle, self.handle),
            (Slot::Index, self.element.unwrap_or(Value::ABSENT)),
            (Slot::Address, address),
        ]
    }

    /// A pointer for atomics on the `ty` here.
    pub fn pointer(self, b: &mut Builder, ty: Type) -> Value {
        let (slots, ty) = (self.slots(b, self.offset), b.types.pointer_to(Space::Storage, ty));
        b.op_with_slots(Op::BytePointer, ty, &slots)
    }

    /// The scalars of the `ty` here, in the order of memory.
    pub fn scalars(self, b: &Builder, ty: Type) -> StoredScalars {
        let mut scalars = StoredScalars::new();
        collect_scalars(b, ty, self.layout, self.offset, &mut scalars);
        scalars.sort_by_key(|scalar| scalar.offset);
        scalars
    }

    /// Loads the scalars of the `ty` here, in the order of declaration and in the types that they are stored as.
    /// `status` gets that of the last access.
    pub fn load(self, b: &mut Builder, ty: Type, mut status: Option<&mut Value>) -> Values {
        let stored = self.scalars(b, ty);
        let mut scalars = Values::from_elem(Value::ABSENT, stored.len());
        for run in runs(&stored) {
            let (slots, ty) = (self.slots(b, run[0].offset), run_type(run));
            let loaded = match status.as_deref_mut() {
                None => b.op_with_slots(Op::LoadBytes, ty, &slots),
                Some(status) => {
                    let pair = b.types.tuple(&[ty, Type::UINT]);
                    let pair = b.op_with_slots(Op::LoadBytes, pair, &slots);
                    let loaded = b.extract_at(pair, 0);
                    *status = b.extract_at(pair, 1);
                    loaded
                }
            };
            run.iter().zip(b.scalars(loaded)).for_each(|(stored, scalar)| scalars[stored.position] = scalar);
        }
        scalars
    }

    pub fn store(self, b: &mut Builder, value: Value) {
        let scalars = b.scalars(value);
        for run in runs(&self.scalars(b, b.ty(value))) {
            let stored =
                |stored: &StoredScalar| b.convert(Type::scalar(stored.scalar), scalars[stored.position]);
            let stored: Values = run.iter().map(stored).collect();
            let stored = if let [only] = stored[..] { only } else { b.construct(run_type(run), &stored) };
            let [handle, index, address] = self.slots(b, run[0].offset);
            b.op_with_slots(Op::StoreBytes, Type::VOID, &[handle, index, address, (Slot::Value, stored)]);
        }
    }
}

fn collect_scalars(b: &Builder, ty: Type, layout: LayoutId, offset: u32, scalars: &mut StoredScalars) {
    let layout = &b.layouts[layout];
    if let Layout::Scalar(declared) = *layout {
        let scalar = if declared == Scalar::Bool { Scalar::Uint } else { declared.concrete() };
        scalars.push(StoredScalar { offset, scalar, position: scalars.len() });
    }
    for index in 0..b.types.part_count(ty).unwrap_or(0) {
        if let Some((part, start)) = layout.part(index) {
            collect_scalars(b, b.types.part(ty, index), part, offset.wrapping_add(start), scalars);
        }
    }
}

fn runs(scalars: &[StoredScalar]) -> impl Iterator<Item = &[StoredScalar]> {
    let adjoin = |a: &StoredScalar, b: &StoredScalar| {
        a.scalar == b.scalar && a.offset.wrapping_add(a.scalar.bytes()) == b.offset
    };
    scalars.chunk_by(adjoin).flat_map(|run| run.chunks(MAX_RUN))
}

fn run_type(run: &[StoredScalar]) -> Type {
    Type::vector(run[0].scalar, run.len() as u8)
}
