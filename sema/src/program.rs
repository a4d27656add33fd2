//! The typed program: every name resolved, every conversion written out, templates instantiated.
//!
//! A program that was analysed without errors holds no [`Type::ERROR`], no value of a literal type
//! that anything uses, and no recursion. Nothing in it depends on the target.
//!
//! An expression is a *place* if it is a variable, [`ExprKind::This`], [`ExprKind::Contents`],
//! [`ExprKind::Element`] or [`ExprKind::Reference`], or a field, index or swizzle of a place. Wherever a
//! value is wanted, a place is read. Operands are evaluated from left to right, but an assignment's
//! value comes first.

use frontend::arena::{Arena, List, Pool};
use frontend::ast::{Annotation, MatrixOrder, Modifiers};
use frontend::{Span, Symbol, Symbols, define_id};
use smallvec::SmallVec;
use stdlib::{Op, Slot};

use crate::{Type, Types};

define_id! { pub FunctionId; pub GlobalId; pub LocalId; pub ExprId; pub EnumId }

#[derive(Clone, Debug, Default)]
pub struct Program {
    pub symbols: Symbols,
    pub types: Types,
    /// In the order of declaration.
    pub globals: Arena<GlobalId, Global>,
    pub functions: Arena<FunctionId, Function>,
    /// The parameters and local variables of all functions.
    pub locals: Arena<LocalId, Variable>,
    pub exprs: Arena<ExprId, Expr>,
    pub expr_lists: Pool<ExprId>,
    pub arguments: Pool<Argument>,
    pub statements: Pool<Statement>,
    pub cases: Pool<Case>,
    pub annotations: Pool<Annotation>,
    pub attributes: Pool<Attribute>,
    pub attribute_values: Pool<AttributeValue>,
}

/// What fields, parameters, results and variables have in common.
#[derive(Clone, Copy, Debug)]
pub struct Variable {
    pub name: Symbol,
    pub ty: Type,
    /// The enum that it, or its elements, were declared as. Only overloading cares.
    pub enumeration: Option<EnumId>,
    /// A parameter has `IN`, `OUT` or both.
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
}

#[derive(Clone, Debug)]
pub struct Global {
    pub variable: Variable,
    pub storage: Storage,
    /// Only `Static` and `Specialization` ones have one. A static without one starts as zero.
    pub initializer: Option<ExprId>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Storage {
    /// `static`, at any scope, `const` or not.
    Static,
    Shared,
    /// Given by the application: a resource, a constant, or an array or struct of either or both.
    /// Its numbers lie in `buffer`, or else in `$Globals` or, with `vk::push_constant`, in a block of their own.
    Uniform {
        buffer: Option<GlobalId>,
    },
    /// A `cbuffer` or `tbuffer` itself, which no expression names. Its type is `void`.
    Buffer {
        is_tbuffer: bool,
    },
    /// `vk::constant_id`. Its initialiser is a constant.
    Specialization,
}

#[derive(Clone, Debug)]
pub struct Function {
    /// The function's name, result type, result semantic, modifiers and attributes.
    pub result: Variable,
    /// The struct that a method belongs to, unless it is static.
    pub this: Option<Type>,
    /// False inside a namespace, struct or template.
    pub is_at_file_scope: bool,
    pub parameters: SmallVec<[LocalId; 4]>,
    /// `None` for a function that is declared but never defined.
    pub body: Option<Block>,
}

pub type Block = List<Statement>;

#[derive(Clone, Copy, Debug)]
pub struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

/// A local lives from its `Declare` to the end of the function, so a nested `{ }` leaves no trace.
#[derive(Clone, Copy, Debug)]
pub enum StatementKind {
    Evaluate(ExprId),
    Declare(LocalId, Option<ExprId>),
    If {
        condition: ExprId,
        then: Block,
        otherwise: Block,
        hint: Hint,
    },
    /// `tests_first` is false for `do`. `continue` goes to `step`, or to the test.
    Loop {
        condition: Option<ExprId>,
        step: Option<ExprId>,
        body: Block,
        tests_first: bool,
        hint: Hint,
    },
    /// A case that does not end in a jump runs on into the next. The selector is an integer.
    Switch {
        selector: ExprId,
        cases: List<Case>,
        hint: Hint,
    },
    Break,
    Continue,
    Return(Option<ExprId>),
}

/// One label. Of `case 1: case 2: …`, the first has an empty body.
#[derive(Clone, Copy, Debug)]
pub struct Case {
    /// `None` for `default`; otherwise a constant of the selector's type.
    pub value: Option<u64>,
    pub body: Block,
}

/// The attribute on a branch or loop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Hint {
    #[default]
    None,
    Branch,
    Flatten,
    Loop,
    /// With the most iterations, if they were given.
    Unroll(Option<u32>),
}

#[derive(Clone, Copy, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: Type,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum ExprKind {
    /// Stands for an expression that has been reported.
    Poison,
    /// A scalar, encoded as [`crate::constant`] says.
    Constant(u64),
    Local(LocalId),
    Global(GlobalId),
    This,
    Field(ExprId, u32),
    /// `width` bits, from bit `offset` up, of the integer field that holds them.
    BitField {
        storage: ExprId,
        offset: u8,
        width: u8,
    },
    /// An array's element, a vector's component or a matrix's row. The index is `int` or `uint`.
    Index(ExprId, ExprId),
    /// Components of a scalar, vector or matrix, which count row by row. As many are used as the
    /// result has.
    Swizzle(ExprId, [u8; 4]),
    /// The struct behind the record of a `ConstantBuffer` or `TextureBuffer`.
    Contents(ExprId),
    /// What `resource[index]` names, where `resource` is a record with a handle: a texel (at the
    /// level or sample of a [`crate::Role::Slice`], otherwise at 0) or a buffer's element. In a raw
    /// buffer it is a value of this expression's type, of any type, at that byte offset.
    Element {
        resource: ExprId,
        index: ExprId,
    },
    /// To this expression's type, which the two types alone explain. One scalar fills every scalar
    /// of the result. A matrix keeps its upper left corner to become a matrix. Otherwise the leading
    /// scalars and handles, in the order of declaration and matrices row by row, are converted one by one.
    Convert(ExprId),
    /// A constructor or initialiser list: the scalars and handles of all operands, in order, are
    /// converted one by one to those of the result, which has as many.
    Compose(List<ExprId>),
    /// An operator or a plain intrinsic. Its operands, in order, have the types that it takes.
    Operation(Op, List<ExprId>),
    /// An intrinsic or method that has slots, `out` arguments or a place to work on. A `Handle` or
    /// `Sampler` argument is a record's handle field; a `Pointer` argument is a place.
    Intrinsic(Op, List<Argument>),
    /// `this` is a place, or a value that needs a temporary.
    Call {
        function: FunctionId,
        this: Option<ExprId>,
        arguments: List<Argument>,
    },
    /// Evaluates only the side that the scalar condition picks. `&&` and `||` come to this too.
    Conditional {
        condition: ExprId,
        then: ExprId,
        otherwise: ExprId,
    },
    /// Yields the value, which has the place's type.
    Assign {
        place: ExprId,
        value: ExprId,
    },
    /// `place op= operand`, computed in the operand's type and converted back.
    Modify {
        place: ExprId,
        op: Op,
        operand: ExprId,
        yields_old: bool,
    },
    /// The place that an `Assign` or `Modify` has changed, or the scalars that a `Convert` of a place takes.
    Reference(ExprId),
    Comma(ExprId, ExprId),
    /// Valid HLSL that cannot be compiled yet: an error only if the entry point reaches it.
    Unsupported(Symbol),
}

#[derive(Clone, Copy, Debug)]
pub struct Argument {
    pub value: ExprId,
    /// [`Slot::Operand`] for a user's function, and [`Slot::Result`] for an intrinsic's `out` argument.
    pub slot: Slot,
    /// The parameter's type. An `in` value has it already. An `out` or `inout` argument is a place
    /// that may have another, and is then converted as by [`ExprKind::Convert`], each way. If it is
    /// itself a conversion, it is a copy that nothing is written back from.
    pub ty: Type,
}

impl Program {
    pub fn attribute(&self, attributes: List<Attribute>, name: &str) -> Option<&Attribute> {
        self.attributes[attributes].iter().find(|attribute| attribute.name == name)
    }

    /// The functions that are defined outside any struct under `name`.
    pub fn functions_named(&self, name: &str) -> impl Iterator<Item = FunctionId> {
        let symbol = self.symbols.find(name);
        let is_named = move |function: &Function| {
            Some(function.result.name) == symbol && function.this.is_none() && function.body.is_some()
        };
        self.functions.iter().filter(move |(_, function)| is_named(function)).map(|(id, _)| id)
    }
}
