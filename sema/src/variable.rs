//! A declared name with all that is written around it.

use frontend::arena::List;
use frontend::ast::{Annotation, MatrixOrder, Modifiers};
use frontend::{Span, Symbol};

use crate::Type;

/// The declaration of a variable, a field, a parameter or a function's result.
#[derive(Clone, Copy, Debug)]
pub struct Variable {
    pub name: Symbol,
    pub ty: Type,
    /// The declared modifiers. A parameter always has `IN`, `OUT` or both.
    pub modifiers: Modifiers,
    /// How a matrix, or an array of them, is stored, after the pragma and the flags.
    pub order: MatrixOrder,
    pub annotations: List<Annotation>,
    pub attributes: List<Attribute>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Attribute {
    /// In lower case, with its namespace: `numthreads`, `vk::binding`. It is a known one, and the
    /// number and kinds of its values have been checked.
    pub name: &'static str,
    pub values: List<AttributeValue>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AttributeValue {
    Int(i64),
    Float(f64),
    Text(Symbol),
    /// The static that a clip plane initialises. Its semantic is that of the distance from the plane.
    Plane(crate::GlobalId),
}
