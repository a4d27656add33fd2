//! The types of a buffer's contents, each with its place in memory. Offsets, strides and sizes are in bytes.

use std::sync::Arc;

use stdlib::{Form, MatrixOrder, Numeric, Scalar};

/// A type as it is laid out in one buffer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TypeInfo {
    /// One number. `bool` and the minimum-precision types take four bytes.
    Scalar(Scalar),
    /// A vector, whose components are adjacent.
    Vector {
        /// The components' type.
        scalar: Scalar,
        /// The number of components.
        width: u8,
    },
    /// A matrix, with rows and columns in HLSL's sense.
    Matrix {
        /// The components' type.
        scalar: Scalar,
        /// The number of rows.
        rows: u8,
        /// The number of columns.
        columns: u8,
        /// Whether its rows or its columns are the vectors that are stored.
        order: MatrixOrder,
        /// The bytes from one stored row or column to the next.
        stride: u32,
    },
    /// An array.
    Array {
        /// The elements' type.
        element: Box<TypeInfo>,
        /// The number of elements. `None` if there is no bound.
        length: Option<u32>,
        /// The bytes from one element to the next.
        stride: u32,
    },
    /// A struct, or the variables of a `cbuffer`.
    Struct(Arc<StructInfo>),
}

/// The members of a struct or a `cbuffer`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StructInfo {
    /// The name of the `cbuffer`, or that of the struct with its namespaces: `Fog::Settings`.
    pub name: String,
    /// The struct's bytes. In Direct3D's constant buffers, this leaves out the padding of the last row.
    pub size: u32,
    /// The members in the order of declaration, after any base.
    pub members: Vec<MemberInfo>,
}

impl StructInfo {
    /// Its name without the namespaces and structs that it is declared in.
    pub fn unqualified_name(&self) -> &str {
        let mut depth = 0;
        let is_separator = |mark| {
            depth += i32::from(mark == '>') - i32::from(mark == '<');
            mark == ':' && depth == 0
        };
        self.name.rfind(is_separator).map_or(&self.name, |at| &self.name[at + 1..])
    }
}

/// A field of a struct, or a variable of a `cbuffer`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MemberInfo {
    /// The member's name. It is empty for the storage of bit-fields, and for a base, except that a container names a
    /// base after its type.
    pub name: String,
    /// The bytes from the start of the struct to the member.
    pub offset: u32,
    /// The member's type.
    pub ty: TypeInfo,
    /// The bit-fields that it stores, from the lowest bit up.
    pub bit_fields: Vec<BitFieldInfo>,
    /// Whether the code reads it. Only the variables of a used `cbuffer` say so, and not for SPIR-V.
    pub is_used: Option<bool>,
}

/// A bit-field.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BitFieldInfo {
    /// The bit-field's name in the source.
    pub name: String,
    /// Its lowest bit in its storage.
    pub offset: u32,
    /// The number of bits.
    pub width: u32,
}

impl TypeInfo {
    /// The HLSL type, if this is a scalar, a vector or a matrix.
    pub fn numeric(&self) -> Option<Numeric> {
        match *self {
            TypeInfo::Scalar(scalar) => Some(Numeric::new(scalar, Form::Scalar)),
            TypeInfo::Vector { scalar, width } => Some(Numeric::new(scalar, Form::Vector(width.into()))),
            TypeInfo::Matrix { scalar, rows, columns, .. } => {
                Some(Numeric::new(scalar, Form::Matrix(rows, columns)))
            }
            TypeInfo::Array { .. } | TypeInfo::Struct(_) => None,
        }
    }

    /// The bytes from its start to the end of its last part. An array with no bound counts one element.
    pub fn size(&self) -> u32 {
        let repeated = |count: u32, stride: u32, last: u32| {
            stride.saturating_mul(count.saturating_sub(1)).saturating_add(last)
        };
        match self {
            TypeInfo::Scalar(scalar) => scalar.bytes(),
            TypeInfo::Vector { scalar, width } => scalar.bytes() * u32::from(*width),
            &TypeInfo::Matrix { scalar, rows, columns, order, stride } => {
                let (count, width) = stored_vectors(rows, columns, order);
                repeated(count, stride, scalar.bytes() * width)
            }
            TypeInfo::Array { element, length, stride } => {
                repeated(length.unwrap_or(1), *stride, element.size())
            }
            TypeInfo::Struct(record) => record.size,
        }
    }
}

/// The number of vectors that a matrix is stored as, and their width.
pub(crate) fn stored_vectors(rows: u8, columns: u8, order: MatrixOrder) -> (u32, u32) {
    match order {
        MatrixOrder::RowMajor => (rows.into(), columns.into()),
        MatrixOrder::ColumnMajor => (columns.into(), rows.into()),
    }
}
