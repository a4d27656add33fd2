//! Names, paths and types.

use stdlib::MatrixOrder;

use super::{DeclId, ExprId, TypeId};
use crate::arena::List;
use crate::{Span, Symbol};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Name {
    pub symbol: Symbol,
    pub span: Span,
}

/// `a`, `::a` or `a<T>::b::c<4>`. It has at least one segment.
///
/// An operator's name is one symbol with no spaces: `operator+`, `operator<<=`, `operator[]`,
/// `operator()`. A conversion is named `operator`, and converts to its result type.
#[derive(Clone, Copy, Debug)]
pub struct Path {
    pub is_global: bool,
    pub segments: List<Segment>,
}

impl Path {
    /// All but the last segment, if that leaves any.
    #[inline]
    pub fn qualifier(self) -> Option<Path> {
        let outer = self.segments.len() - 1;
        (outer > 0).then(|| Path { segments: self.segments.slice(0..outer), ..self })
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Segment {
    pub name: Name,
    /// The template arguments, if there are angle brackets. `name<>` has an empty list.
    pub arguments: Option<List<TemplateArgument>>,
}

/// A type or a value between angle brackets. A dependent name without `typename`, such as `T::x`, is a value.
#[derive(Clone, Copy, Debug)]
pub enum TemplateArgument {
    Type(TypeId),
    Value(ExprId),
}

/// A type with every modifier written around it and the dimensions of its declarator. In
/// `static const float a[2], b;` each variable has its own, and both are `STATIC | CONST`.
#[derive(Clone, Copy, Debug)]
pub struct Type {
    pub modifiers: Modifiers,
    pub base: BaseType,
    /// The lengths of the array, outermost first. `None` is `[]`.
    pub dimensions: List<Option<ExprId>>,
    /// The `#pragma pack_matrix` in force, if any.
    pub pack_matrix: Option<MatrixOrder>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum BaseType {
    /// A type by its name. `unsigned` alone is `int` with [`Modifiers::UNSIGNED`]. A leading `struct`, `enum` or
    /// `typename` is dropped.
    Named(Path),
    /// The struct or enum that `struct { .. } a;` defines. That declaration comes earlier in the same list.
    Defined(DeclId),
    /// `decltype(expression)`
    Of(ExprId),
}

bitflags::bitflags! {
    /// Each flag is the keyword of the same name in lower case. `inout` is `IN | OUT`.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Modifiers: u64 {
        const CONST = 1 << 0;
        const VOLATILE = 1 << 1;
        const UNSIGNED = 1 << 2;
        const SIGNED = 1 << 3;
        const ROW_MAJOR = 1 << 4;
        const COLUMN_MAJOR = 1 << 5;
        const UNORM = 1 << 6;
        const SNORM = 1 << 7;
        const GLOBALLYCOHERENT = 1 << 8;
        const REORDERCOHERENT = 1 << 9;
        const PRECISE = 1 << 10;

        const STATIC = 1 << 11;
        const EXTERN = 1 << 12;
        const UNIFORM = 1 << 13;
        const SHARED = 1 << 14;
        const GROUPSHARED = 1 << 15;
        const INLINE = 1 << 16;
        const EXPORT = 1 << 17;

        const IN = 1 << 18;
        const OUT = 1 << 19;

        const LINEAR = 1 << 20;
        const NOINTERPOLATION = 1 << 21;
        const NOPERSPECTIVE = 1 << 22;
        const CENTER = 1 << 23;
        const CENTROID = 1 << 24;
        const SAMPLE = 1 << 25;

        const POINT = 1 << 26;
        const LINE = 1 << 27;
        const TRIANGLE = 1 << 28;
        const LINEADJ = 1 << 29;
        const TRIANGLEADJ = 1 << 30;

        const VERTICES = 1 << 31;
        const INDICES = 1 << 32;
        const PRIMITIVES = 1 << 33;
        const PAYLOAD = 1 << 34;

        /// No keyword: `decltype` of an element or a swizzle gives a reference, which only templates can tell.
        const REFERENCE = 1 << 35;
    }
}
