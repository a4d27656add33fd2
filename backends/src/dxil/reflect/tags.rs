//! The numbers by which type annotations describe a field, for their writer and their reader.

use codegen::ir::Norm;
use stdlib::{MatrixOrder, Scalar};

/// The tag that starts the list of structs in `dx.typeAnnotations`.
pub const STRUCTS: u32 = 0;

pub const MATRIX: u32 = 2;
/// A field's offset in a constant buffer. For a bit-field it is the lowest bit.
pub const OFFSET: u32 = 3;
pub const NAME: u32 = 6;
pub const COMPONENT: u32 = 7;
pub const IS_USED: u32 = 9;
pub const BIT_FIELDS: u32 = 11;
pub const BIT_WIDTH: u32 = 12;
pub const VECTOR_WIDTH: u32 = 13;

pub const ORDERS: [(u32, MatrixOrder); 2] = [(1, MatrixOrder::RowMajor), (2, MatrixOrder::ColumnMajor)];

/// DXIL's `ComponentType`, with its meaning without and with native 16-bit types.
const COMPONENTS: &[(u32, Scalar, Scalar, Option<Norm>)] = {
    use Scalar::*;
    &[
        (1, Bool, Bool, None),
        (2, Min16Int, Int16, None),
        (3, Min16Uint, Uint16, None),
        (4, Int, Int, None),
        (5, Uint, Uint, None),
        (6, Int64, Int64, None),
        (7, Uint64, Uint64, None),
        (8, Min16Float, Float16, None),
        (9, Float, Float, None),
        (10, Double, Double, None),
        (11, Min16Float, Float16, Some(Norm::Signed)),
        (12, Min16Float, Float16, Some(Norm::Unsigned)),
        (13, Float, Float, Some(Norm::Signed)),
        (14, Float, Float, Some(Norm::Unsigned)),
        (15, Double, Double, Some(Norm::Signed)),
        (16, Double, Double, Some(Norm::Unsigned)),
        // Four packed bytes, signed and unsigned.
        (17, Uint, Uint, None),
        (18, Uint, Uint, None),
    ]
};

pub fn component_code(scalar: Scalar) -> u32 {
    let scalar = if scalar == Scalar::Half { Scalar::Float } else { scalar };
    let row = COMPONENTS.iter().find(|&&(_, plain, native, _)| scalar == plain || scalar == native);
    row.expect("a buffer holds no literal").0
}

pub fn component(code: u32, has_native_16_bit: bool) -> Option<(Scalar, Option<Norm>)> {
    let &(_, plain, native, norm) = COMPONENTS.iter().find(|row| row.0 == code)?;
    Some((if has_native_16_bit { native } else { plain }, norm))
}
