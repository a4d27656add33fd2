//! The types of random programs. A value of any type is a flat list of numbers, with matrices row by row.

use std::fmt;
use std::rc::Rc;

use super::machine::{Outcome, Stop};

/// Floats are multiples of one part in this...
pub const FLOAT_STEPS: f64 = 16.0;
/// ...and no larger than this. That leaves eight bits spare, so no rearrangement of a sum can round.
const LARGEST_FLOAT: f64 = 4096.0;
/// The like for 16 bits, which leaves three.
const LARGEST_HALF: f64 = 16.0;
/// 64-bit integers are no larger than this, so that an `f64` holds them.
const LARGEST_LONG: i64 = 1 << 52;

/// Those of one width are in the order in which operators promote them.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Scalar {
    Bool,
    Int16,
    Uint16,
    Half,
    Int,
    Uint,
    Float,
    Int64,
    Uint64,
    Double,
}

use Scalar::*;

impl Scalar {
    pub const ALL: [Self; 10] = [Bool, Int16, Uint16, Half, Int, Uint, Float, Int64, Uint64, Double];

    pub fn name(self) -> &'static str {
        ["bool", "int16_t", "uint16_t", "half", "int", "uint", "float", "int64_t", "uint64_t", "double"]
            [self as usize]
    }

    pub fn bytes(self) -> usize {
        match self {
            Int16 | Uint16 | Half => 2,
            Bool | Int | Uint | Float => 4,
            Int64 | Uint64 | Double => 8,
        }
    }

    pub fn is_float(self) -> bool {
        matches!(self, Half | Float | Double)
    }

    pub fn is_unsigned(self) -> bool {
        matches!(self, Uint16 | Uint | Uint64)
    }

    /// The value of this type that has the low bits of `integer`.
    pub fn wrap(self, integer: i64) -> Outcome<f64> {
        Ok(match self {
            Bool => (integer != 0).into(),
            Int16 => (integer as i16).into(),
            Uint16 => (integer as u16).into(),
            Int => (integer as i32).into(),
            Uint => (integer as u32).into(),
            Int64 if (-LARGEST_LONG..LARGEST_LONG).contains(&integer) => integer as f64,
            Uint64 if (0..LARGEST_LONG).contains(&integer) => integer as f64,
            Int64 | Uint64 => return Err(Stop::Undefined(None)),
            Half | Float | Double => return self.fit(integer as f64),
        })
    }

    /// The value of this type that stands for the mathematical result `number`.
    pub fn fit(self, number: f64) -> Outcome<f64> {
        let largest = if self == Half { LARGEST_HALF } else { LARGEST_FLOAT };
        match self {
            Half | Float | Double if number.abs() <= largest && (number * FLOAT_STEPS).fract() == 0.0 => {
                Ok(number)
            }
            Half | Float | Double => Err(Stop::Undefined(None)),
            Bool => Ok((number != 0.0).into()),
            _ => self.wrap(number as i64),
        }
    }

    pub fn convert(self, from: Self, number: f64) -> Outcome<f64> {
        let is_out_of_range = from.is_float() && self.is_unsigned() && number < 0.0;
        if is_out_of_range { Err(Stop::Undefined(None)) } else { self.fit(number) }
    }

    /// An `int` gets a cast because compilers differ on the width in which they fold bare literals.
    pub fn literal(self, number: f64) -> String {
        match self {
            Bool => (number != 0.0).to_string(),
            Uint => format!("{number}u"),
            Float if number.is_sign_negative() => format!("({number:?}f)"),
            Float => format!("{number:?}f"),
            Half | Double => format!("{}({number:?})", self.name()),
            _ => format!("{}({number})", self.name()),
        }
    }
}

/// A scalar, a vector (which has one row) or a matrix.
#[derive(Clone, Copy, PartialEq)]
pub struct Numeric {
    pub scalar: Scalar,
    pub rows: usize,
    pub columns: usize,
}

impl Numeric {
    pub const BOOL: Self = Self::vector(Scalar::Bool, 1);
    pub const INT: Self = Self::vector(Scalar::Int, 1);
    pub const UINT: Self = Self::vector(Scalar::Uint, 1);

    pub const fn vector(scalar: Scalar, columns: usize) -> Self {
        Self { scalar, rows: 1, columns }
    }

    pub fn of(self, scalar: Scalar) -> Self {
        Self { scalar, ..self }
    }

    pub fn size(self) -> usize {
        self.rows * self.columns
    }

    pub fn is_matrix(self) -> bool {
        self.rows > 1
    }

    pub fn transposed(self) -> Self {
        Self { rows: self.columns, columns: self.rows, ..self }
    }

    /// The offsets of the elements, column by column.
    pub fn by_columns(self) -> Vec<usize> {
        (0..self.size()).map(|at| at % self.rows * self.columns + at / self.rows).collect()
    }
}

impl fmt::Display for Numeric {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match (self.scalar.name(), self.rows, self.columns) {
            (name, 1, 1) => write!(formatter, "{name}"),
            (name, 1, columns) => write!(formatter, "{name}{columns}"),
            (name, rows, columns) => write!(formatter, "{name}{rows}x{columns}"),
        }
    }
}

#[derive(Clone, PartialEq)]
pub enum Type {
    Numeric(Numeric),
    Array(Rc<Type>, usize),
    /// A name, and the members, which are called `m0`, `m1` and so on.
    Struct(Rc<str>, Rc<[Type]>),
}

impl From<Numeric> for Type {
    fn from(numeric: Numeric) -> Self {
        Self::Numeric(numeric)
    }
}

impl Type {
    /// The elements of an array, or the members of a struct.
    pub fn parts(&self) -> Vec<Type> {
        match self {
            Self::Numeric(_) => Vec::new(),
            Self::Array(element, length) => vec![Type::clone(element); *length],
            Self::Struct(_, members) => members.to_vec(),
        }
    }

    /// The scalars, vectors and matrices that a value is made of, in order.
    pub fn leaves(&self) -> Vec<Numeric> {
        match self {
            Self::Numeric(numeric) => vec![*numeric],
            _ => self.parts().iter().flat_map(Type::leaves).collect(),
        }
    }

    /// The type of each number in a value.
    pub fn scalars(&self) -> Vec<Scalar> {
        self.leaves().into_iter().flat_map(|leaf| vec![leaf.scalar; leaf.size()]).collect()
    }

    pub fn size(&self) -> usize {
        match self {
            Self::Numeric(numeric) => numeric.size(),
            Self::Array(element, length) => element.size() * length,
            Self::Struct(_, members) => members.iter().map(Type::size).sum(),
        }
    }

    /// Whether members, indices and swizzles lead from this type to `part`.
    pub fn contains(&self, part: &Type) -> bool {
        match (self, part) {
            _ if self == part => true,
            (Self::Numeric(whole), Self::Numeric(part)) => {
                whole.scalar == part.scalar && !part.is_matrix() && part.columns <= whole.size()
            }
            (Self::Numeric(_), _) => false,
            (Self::Array(element, _), _) => element.contains(part),
            (Self::Struct(_, members), _) => members.iter().any(|member| member.contains(part)),
        }
    }

    /// Declares `name`. With an empty name, this spells the type.
    pub fn declare(&self, name: &str) -> String {
        match self {
            Self::Numeric(numeric) => format!("{numeric} {name}").trim_end().into(),
            Self::Array(element, length) => element.declare(&format!("{name}[{length}]")),
            Self::Struct(own_name, _) => format!("{own_name} {name}").trim_end().into(),
        }
    }
}
