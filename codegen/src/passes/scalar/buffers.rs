//! Turns places in constant and structured buffers into addresses.
//!
//! A constant buffer is read by rows of sixteen bytes. A structured buffer is read and written by element
//! and byte offset, up to four neighbouring scalars at once. Both keep `bool` and the minimum-precision
//! types in 32 bits.

use sema::interface::{HandleType, Layout, LayoutId};
use smallvec::SmallVec;
use stdlib::{Op, Scalar, Slot};

use super::{compose, flatten, multiply_add};
use crate::ir::{Builder, Space, Type, Value, Values};

const ROW: u32 = 16;

/// A place in a buffer.
#[derive(Clone, Copy)]
pub struct Bytes {
    handle: Value,
    is_structured: bool,
    /// The element of a structured buffer, once it is chosen.
    element: Option<Value>,
    /// The part of the address that is known only at run time: bytes, or rows in a constant buffer.
    variable: Value,
    offset: u32,
    layout: LayoutId,
}

/// One scalar of a vector or matrix.
#[derive(Clone, Copy)]
struct Cell {
    offset: u32,
    /// As it is stored.
    scalar: Scalar,
    /// Among the value's scalars.
    position: usize,
}

type Cells = SmallVec<[Cell; 16]>;

impl Bytes {
    /// The whole contents of a buffer.
    pub fn all(b: &mut Builder, handle: Value) -> Bytes {
        let buffer = b.types.handle(b.ty(handle)).expect("contents are a handle's");
        let (is_structured, layout) =
            (buffer.kind.is_structured(), buffer.contents.expect("it has contents"));
        Bytes { handle, is_structured, element: None, variable: b.uint(0), offset: 0, layout }
    }

    /// Whether parts that lie `stride` bytes apart can be addressed at run time.
    pub fn can_step(buffer: HandleType, stride: u32) -> bool {
        buffer.kind.is_structured() || stride.is_multiple_of(ROW)
    }

    pub fn step(self, b: &mut Builder, index: Value) -> Bytes {
        let number = b.function().constant(index);
        let (layout, offset) = b.layouts[self.layout].part(number.unwrap_or(1) as u32).expect("it has parts");
        match number {
            _ if self.is_structured && self.element.is_none() => {
                Bytes { element: Some(b.convert(Type::UINT, index)), layout, ..self }
            }
            Some(_) => Bytes { offset: self.offset.wrapping_add(offset), layout, ..self },
            None => {
                let stride = if self.is_structured { offset } else { offset / ROW };
                Bytes { variable: multiply_add(b, index, stride, self.variable), layout, ..self }
            }
        }
    }

    fn plus(self, b: &mut Builder, constant: u32) -> Value {
        let constant = b.uint(constant);
        b.op(Op::Add, Type::UINT, &[self.variable, constant])
    }

    /// The operands that name the byte `offset` of a structured buffer's element.
    fn slots(self, b: &mut Builder, offset: u32) -> [(Slot, Value); 3] {
        let element = self.element.unwrap_or(Value::ABSENT);
        [(Slot::Handle, self.handle), (Slot::Index, element), (Slot::Address, self.plus(b, offset))]
    }

    /// A pointer for atomics.
    pub fn pointer(self, b: &mut Builder, ty: Type) -> Value {
        let (slots, ty) = (self.slots(b, self.offset), b.types.pointer_to(Space::Storage, ty));
        b.op_with_slots(Op::BytePointer, ty, &slots)
    }

    /// The scalars of a numeric value here, in the order of memory.
    fn cells(self, b: &Builder) -> Cells {
        fn collect(b: &Builder, layout: LayoutId, offset: u32, cells: &mut Cells) {
            match b.layouts[layout] {
                Layout::Scalar(declared) => {
                    let scalar = if declared == Scalar::Bool { Scalar::Uint } else { declared.concrete() };
                    cells.push(Cell { offset, scalar, position: cells.len() });
                }
                Layout::Vector { component: part, width: count, stride }
                | Layout::Matrix { row: part, rows: count, stride } => (0..count.into())
                    .for_each(|it: u32| collect(b, part, offset.wrapping_add(it * stride), cells)),
                Layout::Array { .. } | Layout::Struct { .. } => unreachable!("the value is numeric"),
            }
        }
        let mut cells = Cells::new();
        collect(b, self.layout, self.offset, &mut cells);
        cells.sort_by_key(|cell| cell.offset);
        cells
    }

    /// Loads a scalar, vector or matrix. If `status` is given and empty, the first access fills it.
    pub fn load(self, b: &mut Builder, ty: Type, mut status: Option<&mut Option<Value>>) -> Value {
        let (cells, wanted) = (self.cells(b), Type::scalar(ty.numeric().expect("it is numeric").scalar));
        let mut scalars = Values::from_elem(Value::ABSENT, cells.len());
        for run in runs(&cells) {
            let loaded = match self.is_structured {
                true => self.load_run(b, run, status.as_deref_mut().filter(|status| status.is_none())),
                false => run.iter().map(|&cell| self.load_from_row(b, cell)).collect(),
            };
            run.iter()
                .zip(loaded)
                .for_each(|(cell, stored)| scalars[cell.position] = b.convert(wanted, stored));
        }
        compose(b, ty, &mut scalars.into_iter())
    }

    fn load_run(self, b: &mut Builder, run: &[Cell], status: Option<&mut Option<Value>>) -> Values {
        let (slots, ty) = (self.slots(b, run[0].offset), Type::vector(run[0].scalar, run.len() as u8));
        let loaded = match status {
            None => b.op_with_slots(Op::LoadBytes, ty, &slots),
            Some(status) => {
                let pair = b.types.tuple(&[ty, Type::UINT]);
                let pair = b.op_with_slots(Op::LoadBytes, pair, &slots);
                *status = Some(b.extract_at(pair, 1));
                b.extract_at(pair, 0)
            }
        };
        let mut scalars = Values::new();
        flatten(b, loaded, &mut scalars);
        scalars
    }

    /// Signed and unsigned integers of one row share its load.
    fn load_from_row(self, b: &mut Builder, cell: Cell) -> Value {
        let (index, size) = (self.plus(b, cell.offset / ROW), cell.scalar.bytes());
        let row = b.op(
            Op::LoadRow,
            Type::vector(cell.scalar.unsigned(), (ROW / size) as u8),
            &[self.handle, index],
        );
        let component = b.extract_at(row, cell.offset % ROW / size);
        b.convert(Type::scalar(cell.scalar), component)
    }

    /// Stores a scalar, vector or matrix.
    pub fn store(self, b: &mut Builder, value: Value) {
        let mut scalars = Values::new();
        flatten(b, value, &mut scalars);
        for run in runs(&self.cells(b)) {
            let stored = |cell: &Cell| b.convert(Type::scalar(cell.scalar), scalars[cell.position]);
            let stored: Values = run.iter().map(stored).collect();
            let stored = compose(b, Type::vector(run[0].scalar, run.len() as u8), &mut stored.into_iter());
            let [handle, index, address] = self.slots(b, run[0].offset);
            b.op_with_slots(Op::StoreBytes, Type::VOID, &[handle, index, address, (Slot::Value, stored)]);
        }
    }
}

/// Groups of up to four neighbours.
fn runs(cells: &[Cell]) -> impl Iterator<Item = &[Cell]> {
    cells.chunk_by(|a, b| a.offset.wrapping_add(a.scalar.bytes()) == b.offset).flat_map(|run| run.chunks(4))
}
