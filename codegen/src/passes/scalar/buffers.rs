//! Turns places in constant and structured buffers into addresses.
//!
//! A constant buffer is read by rows of sixteen bytes. A structured buffer is read and written by element
//! and byte offset, as [`BufferAddress`] does it.

use sema::interface::HandleType;
use stdlib::Op;

use super::{compose, multiply_add};
use crate::ir::{BufferAddress, Builder, StoredScalar, Type, Value, Values};

/// The bytes in a row of a constant buffer.
const ROW: u32 = 16;

/// A part of a constant or structured buffer.
#[derive(Clone, Copy)]
pub struct BufferPart {
    /// Where the part lies. In a constant buffer its `base` counts rows, not bytes.
    pub address: BufferAddress,
    is_structured: bool,
}

impl BufferPart {
    /// The whole contents of a buffer.
    pub fn all(b: &mut Builder, handle: Value) -> BufferPart {
        let buffer = b.types.handle(b.ty(handle)).expect("contents are a handle's");
        let layout = buffer.contents.expect("it has contents");
        let address = BufferAddress { handle, element: None, base: b.uint(0), offset: 0, layout };
        BufferPart { address, is_structured: buffer.kind.is_structured() }
    }

    /// Whether parts that lie `stride` bytes apart can be addressed at run time.
    pub fn can_step(buffer: HandleType, stride: u32) -> bool {
        buffer.kind.is_structured() || stride.is_multiple_of(ROW)
    }

    /// The member, element, row or component `index` of this part.
    pub fn step(mut self, b: &mut Builder, index: Value) -> BufferPart {
        let (address, number) = (&mut self.address, b.function().constant(index));
        let (layout, offset) =
            b.layouts[address.layout].part(number.unwrap_or(1) as u32).expect("it has parts");
        address.layout = layout;
        match number {
            _ if self.is_structured && address.element.is_none() => {
                address.element = Some(b.convert(Type::UINT, index))
            }
            Some(_) => address.offset = address.offset.wrapping_add(offset),
            None => {
                let stride = if self.is_structured { offset } else { offset / ROW };
                address.base = multiply_add(b, index, stride, address.base);
            }
        }
        self
    }

    /// Loads a scalar, vector or matrix. `status` gets that of the last access to a structured buffer.
    pub fn load(self, b: &mut Builder, ty: Type, status: Option<&mut Value>) -> Value {
        let mut scalars =
            if self.is_structured { self.address.load(b, ty, status) } else { self.load_rows(b, ty) };
        let wanted = ty.numeric().expect("it is numeric").scalar;
        scalars.iter_mut().for_each(|leaf| *leaf = b.convert(b.ty(*leaf).with_scalar(wanted), *leaf));
        compose(b, ty, &mut scalars.into_iter())
    }

    fn load_rows(self, b: &mut Builder, ty: Type) -> Values {
        let stored = self.address.scalars(b, ty);
        let mut scalars = Values::from_elem(Value::ABSENT, stored.len());
        stored.into_iter().for_each(|stored| scalars[stored.position] = self.load_from_row(b, stored));
        scalars
    }

    /// Loads one scalar from its row of a constant buffer. Signed and unsigned integers of one row share a load.
    fn load_from_row(self, b: &mut Builder, StoredScalar { offset, scalar, .. }: StoredScalar) -> Value {
        let rows = b.uint(offset / ROW);
        let index = b.op(Op::Add, Type::UINT, &[self.address.base, rows]);
        let ty = Type::vector(scalar.unsigned(), (ROW / scalar.bytes()) as u8);
        let row = b.op(Op::LoadRow, ty, &[self.address.handle, index]);
        let component = b.extract_at(row, offset % ROW / scalar.bytes());
        b.convert(Type::scalar(scalar), component)
    }
}
