//! Loads and stores of whole values at byte addresses, for raw buffers and for structured ones.
//!
//! A value is split into runs of up to four neighbouring scalars of one type, and each run is one access. A long
//! vector is a run of its own. Buffers keep `bool` and the minimum-precision types in 32 bits.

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

/// One scalar or long vector of a value in a buffer.
#[derive(Clone, Copy)]
pub struct StoredScalar {
    /// The scalar's offset in bytes from [`BufferAddress::base`].
    pub offset: u32,
    pub scalar: Scalar,
    /// Its type as the buffer stores it.
    pub ty: Type,
    /// Its number among the value's [`Builder::leaves`], in the order of declaration.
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
        tiny_sort::stable::sort_by_key(&mut scalars, |scalar| scalar.offset);
        scalars
    }

    /// Loads the leaves of the `ty` here, in the order of declaration and in the types that they are stored as.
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
            run.iter().zip(b.leaves(loaded)).for_each(|(stored, scalar)| scalars[stored.position] = scalar);
        }
        scalars
    }

    pub fn store(self, b: &mut Builder, value: Value) {
        let scalars = b.leaves(value);
        for run in runs(&self.scalars(b, b.ty(value))) {
            let stored = |stored: &StoredScalar| b.convert(stored.ty, scalars[stored.position]);
            let stored: Values = run.iter().map(stored).collect();
            let stored = if let [only] = stored[..] { only } else { b.construct(run_type(run), &stored) };
            let [handle, index, address] = self.slots(b, run[0].offset);
            b.op_with_slots(Op::StoreBytes, Type::VOID, &[handle, index, address, (Slot::Value, stored)]);
        }
    }
}

impl Builder {
    /// The scalars, long vectors and handles of `value`, in the order of declaration.
    pub fn leaves(&mut self, value: Value) -> Values {
        let mut leaves = Values::new();
        self.append_leaves(value, &mut leaves);
        leaves
    }

    pub fn append_leaves(&mut self, value: Value, leaves: &mut Values) {
        if self.types.is_leaf(self.ty(value)) {
            return leaves.push(value);
        }
        self.parts(value).into_iter().for_each(|part| self.append_leaves(part, leaves));
    }
}

fn collect_scalars(b: &Builder, ty: Type, layout: LayoutId, offset: u32, scalars: &mut StoredScalars) {
    let layout = &b.layouts[layout];
    let component = layout.repeated().filter(|_| ty.is_long()).map(|(component, _)| &b.layouts[component]);
    if let Layout::Scalar(declared) = *component.unwrap_or(layout) {
        let scalar = if declared == Scalar::Bool { Scalar::Uint } else { declared.concrete() };
        return scalars.push(StoredScalar {
            offset,
            scalar,
            ty: ty.with_scalar(scalar),
            position: scalars.len(),
        });
    }
    for index in 0..b.types.part_count(ty).unwrap_or(0) {
        if let Some((part, start)) = layout.part(index) {
            collect_scalars(b, b.types.part(ty, index), part, offset.wrapping_add(start), scalars);
        }
    }
}

fn runs(scalars: &[StoredScalar]) -> impl Iterator<Item = &[StoredScalar]> {
    let adjoin = |a: &StoredScalar, b: &StoredScalar| {
        a.ty == b.ty && !a.ty.is_long() && a.offset.wrapping_add(a.scalar.bytes()) == b.offset
    };
    scalars.chunk_by(adjoin).flat_map(|run| run.chunks(MAX_RUN))
}

fn run_type(run: &[StoredScalar]) -> Type {
    if let [only] = run { only.ty } else { Type::vector(run[0].scalar, run.len() as u8) }
}
