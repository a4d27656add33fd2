//! The handles by which the parts of a program name each other.

use frontend::define_id;
use stdlib::{Form, Numeric, Scalar};

define_id! { pub FunctionId; pub GlobalId; pub NamespaceId; pub RecordId; pub EnumId }

/// What a declaration is a member of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Home {
    #[default]
    File,
    Namespace(NamespaceId),
    /// A struct or an enum.
    Type(Type),
    Function(FunctionId),
}

/// A spelling that is the same as another scalar to everything but overloads and templates. Of two for one
/// scalar, the later is the wider.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Spelling {
    Min10Float,
    Min12Int,
    /// `min16float`. Under `-enable-16bit-types` it is a spelling of the 16-bit type, as are `min16int` and
    /// `min16uint`.
    Min16Float,
    Min16Int,
    Min16Uint,
    Int8Packed,
    Uint8Packed,
}

impl Spelling {
    /// Every spelling with its name in HLSL, in the order of the variants.
    pub(crate) const ALL: [(Spelling, &str); 7] = [
        (Spelling::Min10Float, "min10float"),
        (Spelling::Min12Int, "min12int"),
        (Spelling::Min16Float, "min16float"),
        (Spelling::Min16Int, "min16int"),
        (Spelling::Min16Uint, "min16uint"),
        (Spelling::Int8Packed, "int8_t4_packed"),
        (Spelling::Uint8Packed, "uint8_t4_packed"),
    ];

    pub fn name(self) -> &'static str {
        Spelling::ALL[self as usize].1
    }
}

/// A type. Equal types are equal handles.
///
/// A numeric type or an enum is spelt out in the handle, and any other is a row of [`crate::Types`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Type(u32);

impl Type {
    /// The type of something that has been reported, which silences follow-on errors.
    pub const ERROR: Type = Type::of_row(0);
    pub const VOID: Type = Type::of_row(1);
    pub const STRING: Type = Type::of_row(2);
    pub const BOOL: Type = Type::scalar(Scalar::Bool);
    pub const INT: Type = Type::scalar(Scalar::Int);
    pub const UINT: Type = Type::scalar(Scalar::Uint);
    pub const FLOAT: Type = Type::scalar(Scalar::Float);

    /// The first of the handles for [`Spelling`]s, each of which has one for each numeric type.
    const FIRST_SPELT: u32 = 1 << 30;
    /// The first of the handles for enums, each of which has one for each scalar that it could be based on.
    const FIRST_ENUM: u32 = 1 << 31;
    const SCALARS: u32 = Scalar::ALL.len() as u32;

    pub const fn of(scalar: Scalar, form: Form) -> Type {
        Type(Numeric::new(scalar, form).index())
    }

    pub const fn scalar(scalar: Scalar) -> Type {
        Type::of(scalar, Form::Scalar)
    }

    pub(crate) const fn of_enum(id: EnumId, underlying: Scalar) -> Type {
        Type(Type::FIRST_ENUM + id.index() as u32 * Type::SCALARS + underlying as u32)
    }

    pub(crate) const fn of_row(row: usize) -> Type {
        Type(Numeric::COUNT + row as u32)
    }

    /// The inverse of [`Type::of_row`]. For a type that is no row, it is larger than any.
    pub(crate) const fn row(self) -> usize {
        self.0.wrapping_sub(Numeric::COUNT) as usize
    }

    /// The scalar, vector or matrix that this is. To arithmetic and layouts, an enum is its underlying integer.
    #[inline]
    pub const fn numeric(self) -> Option<Numeric> {
        if self.0 < Type::FIRST_SPELT { Numeric::from_index(self.0) } else { self.underlying() }
    }

    /// As [`Type::numeric`], for a spelt type or an enum. It stands apart to keep the many callers of that small.
    #[cold]
    #[inline(never)]
    const fn underlying(self) -> Option<Numeric> {
        match self.0.checked_sub(Type::FIRST_ENUM) {
            None => Numeric::from_index((self.0 - Type::FIRST_SPELT) % Numeric::COUNT),
            Some(rest) => Some(Numeric::new(Scalar::ALL[(rest % Type::SCALARS) as usize], Form::Scalar)),
        }
    }

    /// The type `numeric`, as `spelling` spells it.
    pub(crate) fn spelt(numeric: Numeric, spelling: Option<Spelling>) -> Type {
        Type(
            spelling.map_or(0, |spelling| Type::FIRST_SPELT + spelling as u32 * Numeric::COUNT)
                + numeric.index(),
        )
    }

    pub fn spelling(self) -> Option<Spelling> {
        let rest = self.0.checked_sub(Type::FIRST_SPELT).filter(|_| self.0 < Type::FIRST_ENUM)?;
        Some(Spelling::ALL[(rest / Numeric::COUNT) as usize].0)
    }

    /// This type without its [`Spelling`].
    pub(crate) fn plain(self) -> Type {
        self.spelling().and(self.numeric()).map_or(self, Type::from)
    }

    pub fn enumeration(self) -> Option<EnumId> {
        self.0.checked_sub(Type::FIRST_ENUM).map(|rest| EnumId::new((rest / Type::SCALARS) as usize))
    }
}

impl From<Numeric> for Type {
    fn from(numeric: Numeric) -> Type {
        Type(numeric.index())
    }
}
