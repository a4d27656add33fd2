//! Statements, expressions and literals.

use super::declarations::Attribute;
use super::types::Path;
use super::{DeclId, DeferredId, ExprId, LiteralId, StmtId, TypeId};
use crate::arena::List;
use crate::{Span, Symbol};

#[derive(Clone, Copy, Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    /// The statement's attributes. Those of a declaration are on its [`super::Decl`]s.
    pub attributes: List<Attribute>,
    pub span: Span,
}

/// A condition that declares a variable arrives rewritten: `if (int x = f()) ..` is `{ int x = f(); if (x) .. }`.
#[derive(Clone, Copy, Debug)]
pub enum StmtKind {
    Empty,
    Block(List<StmtId>),
    /// A function's body that is still tokens. [`crate::Unit::expand`] makes it a block.
    Deferred(DeferredId),
    Decl(List<DeclId>),
    Expr(ExprId),
    /// An `if` with all its `else if`s.
    If {
        branches: List<IfBranch>,
        otherwise: Option<StmtId>,
    },
    /// A `switch`, whose body is always a block.
    Switch {
        value: ExprId,
        body: StmtId,
    },
    /// `case value:`, or `default:` for `None`. A label is a statement of its own; what it labels follows it.
    Case(Option<ExprId>),
    /// A `for` loop, whose `init` is an empty, declaration or expression statement.
    For {
        init: StmtId,
        condition: Option<ExprId>,
        step: Option<ExprId>,
        body: StmtId,
    },
    While {
        condition: ExprId,
        body: StmtId,
    },
    DoWhile {
        body: StmtId,
        condition: ExprId,
    },
    Break,
    Continue,
    Discard,
    Return(Option<ExprId>),
}

#[derive(Clone, Copy, Debug)]
pub struct IfBranch {
    pub condition: ExprId,
    pub then: StmtId,
    /// The attributes between `else` and `if`. The first branch's are on the statement.
    pub attributes: List<Attribute>,
    /// The source from the branch's `if` to the end of the chain.
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum ExprKind {
    /// A literal. Numbers that are spelled alike share one id.
    Literal(LiteralId),
    Path(Path),
    This,
    Unary(UnaryOp, ExprId),
    Binary(BinaryOp, ExprId, ExprId),
    /// `target = value`, or `target op= value`.
    Assign {
        op: Option<BinaryOp>,
        target: ExprId,
        value: ExprId,
    },
    Conditional {
        condition: ExprId,
        then: ExprId,
        otherwise: ExprId,
    },
    Comma(ExprId, ExprId),
    /// `base.member`. The path is more than a name in `b.Load<T>` and `d.Base::f`.
    Member {
        base: ExprId,
        member: Path,
    },
    Index {
        base: ExprId,
        index: ExprId,
    },
    Call {
        callee: ExprId,
        arguments: List<ExprId>,
    },
    /// `float3(a, b)`: a call whose callee is known to be a type.
    Construct {
        ty: TypeId,
        arguments: List<ExprId>,
    },
    /// `(T)value`
    Cast {
        ty: TypeId,
        value: ExprId,
    },
    /// `{ a, b }`
    InitList(List<ExprId>),
    SizeOfType(TypeId),
    SizeOfValue(ExprId),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Literal {
    Bool(bool),
    /// An integer. As in C, one in hexadecimal, octal or binary may take an unsigned type without a `u`.
    Int {
        value: u64,
        suffix: IntSuffix,
        is_decimal: bool,
    },
    /// A float. With the suffix `f`, the value is already rounded to 32 bits.
    Float {
        value: f64,
        suffix: FloatSuffix,
    },
    Char(u32),
    /// A string, with adjacent strings joined and escapes decoded.
    String(Symbol),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IntSuffix {
    None,
    /// `u`
    Unsigned,
    /// `l`
    Long,
    /// `ul`
    UnsignedLong,
    /// `ll`
    LongLong,
    /// `ull`
    UnsignedLongLong,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloatSuffix {
    None,
    /// `h`
    Half,
    /// `f`
    Float,
    /// `l`
    Double,
}

/// Declares an enum of operators with their spellings.
macro_rules! operators {
    ($name:ident { $($variant:ident $spelling:literal)* }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name {
            $(#[doc = concat!("`", $spelling, "`")] $variant,)*
        }

        impl $name {
            pub fn spelling(self) -> &'static str {
                match self {
                    $(Self::$variant => $spelling,)*
                }
            }
        }
    };
}

operators!(UnaryOp {
    Plus "+"  Negate "-"  Not "!"  Complement "~"
    PreIncrement "++"  PreDecrement "--"  PostIncrement "++"  PostDecrement "--"
});

operators!(BinaryOp {
    Add "+"  Subtract "-"  Multiply "*"  Divide "/"  Remainder "%"
    ShiftLeft "<<"  ShiftRight ">>"  BitAnd "&"  BitOr "|"  BitXor "^"
    Less "<"  Greater ">"  LessEqual "<="  GreaterEqual ">="  Equal "=="  NotEqual "!="
    And "&&"  Or "||"
});
