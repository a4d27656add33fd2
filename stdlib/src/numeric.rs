//! Scalars, vectors and matrices, and how they are spelt.

use std::fmt;

/// A scalar type, in the order of promotion. The IR has only those that are their own
/// [`Scalar::concrete`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Scalar {
    Bool,
    /// An integer literal without a suffix, which takes its type from its context.
    LiteralInt,
    Min16Int,
    Min16Uint,
    Int16,
    Uint16,
    Int,
    Uint,
    Int64,
    Uint64,
    LiteralFloat,
    Min16Float,
    Float16,
    /// `half` without `-enable-16bit-types`: 32 bits wide, but not `float` when overloading.
    Half,
    Float,
    Double,
}

use Scalar::*;

/// Each spelling, with its meaning without and with `-enable-16bit-types`.
const SPELLINGS: &[(&str, Scalar, Scalar)] = &[
    ("float16_t", Float16, Float16),
    ("float32_t", Float, Float),
    ("float64_t", Double, Double),
    ("float", Float, Float),
    ("uint16_t", Uint16, Uint16),
    ("uint32_t", Uint, Uint),
    ("uint64_t", Uint64, Uint64),
    ("uint8_t4_packed", Uint, Uint),
    ("uint", Uint, Uint),
    ("int16_t", Int16, Int16),
    ("int32_t", Int, Int),
    ("int64_t", Int64, Int64),
    ("int8_t4_packed", Uint, Uint),
    ("int", Int, Int),
    ("bool", Bool, Bool),
    ("half", Half, Float16),
    ("double", Double, Double),
    ("dword", Uint, Uint),
    ("min16float", Min16Float, Float16),
    ("min10float", Min16Float, Float16),
    ("min16int", Min16Int, Int16),
    ("min12int", Min16Int, Int16),
    ("min16uint", Min16Uint, Uint16),
];

impl Scalar {
    pub const ALL: [Scalar; 16] = [
        Bool,
        LiteralInt,
        Min16Int,
        Min16Uint,
        Int16,
        Uint16,
        Int,
        Uint,
        Int64,
        Uint64,
        LiteralFloat,
        Min16Float,
        Float16,
        Half,
        Float,
        Double,
    ];

    pub const fn name(self) -> &'static str {
        match self {
            Bool => "bool",
            LiteralInt => "literal int",
            Min16Int => "min16int",
            Min16Uint => "min16uint",
            Int16 => "int16_t",
            Uint16 => "uint16_t",
            Int => "int",
            Uint => "uint",
            Int64 => "int64_t",
            Uint64 => "uint64_t",
            LiteralFloat => "literal float",
            Min16Float => "min16float",
            Float16 => "float16_t",
            Half => "half",
            Float => "float",
            Double => "double",
        }
    }

    /// The width in memory. A `bool` and the minimum-precision types are stored in 32 bits.
    pub const fn bits(self) -> u32 {
        match self {
            Int16 | Uint16 | Float16 => 16,
            LiteralInt | LiteralFloat | Int64 | Uint64 | Double => 64,
            _ => 32,
        }
    }

    pub const fn bytes(self) -> u32 {
        self.bits() / 8
    }

    pub const fn is_float(self) -> bool {
        self as u8 >= LiteralFloat as u8
    }

    pub const fn is_integer(self) -> bool {
        !self.is_float() && !matches!(self, Bool)
    }

    /// Whether this is a signed integer.
    pub const fn is_signed(self) -> bool {
        matches!(self, LiteralInt | Min16Int | Int16 | Int | Int64)
    }

    pub const fn is_literal(self) -> bool {
        matches!(self, LiteralInt | LiteralFloat)
    }

    pub const fn is_min_precision(self) -> bool {
        matches!(self, Min16Int | Min16Uint | Min16Float)
    }

    /// The plain type that stands for this one when nothing asks for another.
    pub const fn concrete(self) -> Scalar {
        match self {
            LiteralInt | Min16Int => Int,
            Min16Uint => Uint,
            LiteralFloat | Min16Float | Half => Float,
            other => other,
        }
    }

    /// The unsigned type of this integer's width.
    pub const fn unsigned(self) -> Scalar {
        match self {
            Min16Int => Min16Uint,
            Int16 => Uint16,
            LiteralInt | Int => Uint,
            Int64 => Uint64,
            other => other,
        }
    }
}

/// How a numeric type arranges its scalars.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    Scalar,
    /// One of more than [`Form::WIDEST_SHORT`] components is a *long* vector.
    Vector(u16),
    /// Rows, then columns.
    Matrix(u8, u8),
}

impl Form {
    /// The most components of a vector that has swizzles, and that every shader model and target has.
    pub const WIDEST_SHORT: u16 = 4;
    /// The most components of a vector in shader model 6.9.
    pub const WIDEST_LONG: u16 = 1024;

    /// A vector, or a scalar if `width` is 1.
    pub const fn wide(width: u8) -> Form {
        if width == 1 { Form::Scalar } else { Form::Vector(width as u16) }
    }

    pub const fn is_long(self) -> bool {
        matches!(self, Form::Vector(width) if width > Form::WIDEST_SHORT)
    }

    /// The number of scalars, in a long vector too.
    pub const fn length(self) -> u32 {
        if let Form::Vector(width) = self { width as u32 } else { self.count() as u32 }
    }

    /// Rows and columns. A vector is one row, which counts at most `u8::MAX` columns.
    pub const fn size(self) -> (u8, u8) {
        match self {
            Form::Scalar => (1, 1),
            Form::Vector(width @ ..0x100) => (1, width as u8),
            Form::Vector(_) => (1, u8::MAX),
            Form::Matrix(rows, columns) => (rows, columns),
        }
    }

    /// The number of scalars, unless this is a long vector: see [`Form::length`].
    pub const fn count(self) -> u8 {
        self.size().0 * self.size().1
    }
}

/// A scalar, vector or matrix type. It is aligned so that one instruction moves it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(align(8))]
pub struct Numeric {
    pub scalar: Scalar,
    pub form: Form,
}

impl Numeric {
    /// The number of values that [`Numeric::index`] can take.
    pub const COUNT: u32 = Numeric::SHORT_COUNT + Scalar::ALL.len() as u32 * Form::WIDEST_LONG as u32;
    /// How many values of [`Numeric::index`] come before those of the long vectors.
    const SHORT_COUNT: u32 = Scalar::ALL.len() as u32 * 32;

    pub const fn new(scalar: Scalar, form: Form) -> Numeric {
        Numeric { scalar, form }
    }

    /// Decodes a name such as `uint` or `float4x4`.
    pub fn parse(name: &str, native_16_bit: bool) -> Option<Numeric> {
        let (scalar, form) = match *name.as_bytes() {
            [ref scalar @ .., rows @ b'1'..=b'4', b'x', columns @ b'1'..=b'4'] => {
                (scalar, Form::Matrix(rows - b'0', columns - b'0'))
            }
            [ref scalar @ .., width @ b'1'..=b'4'] => (scalar, Form::Vector((width - b'0').into())),
            ref scalar => (scalar, Form::Scalar),
        };
        let &(_, plain, native) = SPELLINGS.iter().find(|row| row.0.as_bytes() == scalar)?;
        Some(Numeric::new(if native_16_bit { native } else { plain }, form))
    }

    /// A dense number, which lets type tables name numeric types without storing them.
    pub const fn index(self) -> u32 {
        let form = match self.form {
            Form::Scalar => 0,
            Form::Vector(width) if self.form.is_long() => {
                return Numeric::SHORT_COUNT
                    + self.scalar as u32 * Form::WIDEST_LONG as u32
                    + (width - 1) as u32;
            }
            Form::Vector(width) => width as u8,
            Form::Matrix(rows, columns) => 16 + (rows - 1) * 4 + (columns - 1),
        };
        self.scalar as u32 * 32 + form as u32
    }

    /// The inverse of [`Numeric::index`].
    #[inline]
    pub const fn from_index(index: u32) -> Option<Numeric> {
        match index {
            ..Numeric::SHORT_COUNT => Some(BY_INDEX[index as usize]),
            Numeric::COUNT.. => None,
            _ => Some(Numeric::long_vector(index - Numeric::SHORT_COUNT)),
        }
    }

    /// The long vector with this number. It stands apart to keep the many callers of [`Numeric::from_index`] small.
    #[cold]
    #[inline(never)]
    const fn long_vector(number: u32) -> Numeric {
        let widest = Form::WIDEST_LONG as u32;
        Numeric::new(Scalar::ALL[(number / widest) as usize], Form::Vector((number % widest) as u16 + 1))
    }
}

static BY_INDEX: [Numeric; Numeric::SHORT_COUNT as usize] = {
    let mut table = [Numeric::new(Bool, Form::Scalar); Numeric::SHORT_COUNT as usize];
    let mut index = 0;
    while index < table.len() {
        let form = match (index % 32) as u8 {
            0 => Form::Scalar,
            width @ 1..16 => Form::Vector(width as u16),
            cell => Form::Matrix((cell - 16) / 4 + 1, cell % 4 + 1),
        };
        table[index] = Numeric::new(Scalar::ALL[index / 32], form);
        index += 1;
    }
    table
};

impl fmt::Display for Numeric {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.form.is_long() {
            return write!(f, "vector<{}, {}>", self.scalar.name(), self.form.length());
        }
        f.write_str(self.scalar.name())?;
        match self.form {
            Form::Scalar => Ok(()),
            Form::Vector(width) => write!(f, "{width}"),
            Form::Matrix(rows, columns) => write!(f, "{rows}x{columns}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_and_indices_round_trip() {
        for name in ["bool", "uint3", "float16_t2x4", "min16float4x1", "int64_t1", "half4x4"] {
            let numeric = Numeric::parse(name, false).unwrap();
            assert_eq!(numeric.to_string(), name);
            assert_eq!(Numeric::from_index(numeric.index()), Some(numeric));
        }
    }

    #[test]
    fn near_misses_are_not_types() {
        for name in ["float5", "float4x", "integer", "uint0", "float16"] {
            assert_eq!(Numeric::parse(name, false), None);
        }
    }
}

/// Whether a matrix's rows or its columns lie together in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MatrixOrder {
    RowMajor,
    ColumnMajor,
}
