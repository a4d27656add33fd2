//! The typed code of a function or an initialiser.
//!
//! An expression is a *place* if it is a variable, [`ExprKind::This`], [`ExprKind::Contents`],
//! [`ExprKind::Element`] or [`ExprKind::Reference`], or a field, index or swizzle of a place. Wherever a
//! value is wanted, a place is read. Operands are evaluated from left to right, but an assignment's
//! value comes first.

use frontend::arena::{Arena, List, Pool};
use frontend::{Span, Symbol, define_id};
use smallvec::{SmallVec, smallvec};
use stdlib::{Op, Slot};

use crate::{FunctionId, GlobalId, Type, Variable};

define_id! { pub LocalId; pub ExprId }

/// The code of one function or initialiser. Its ids and lists mean nothing in another.
#[derive(Clone, Debug, Default)]
pub struct Body {
    /// A function's statements.
    pub root: Block,
    /// A function's parameters, and then its variables.
    pub locals: Arena<LocalId, Variable>,
    pub exprs: Arena<ExprId, Expr>,
    pub expr_lists: Pool<ExprId>,
    pub arguments: Pool<Argument>,
    pub statements: Pool<Statement>,
    pub branches: Pool<Branch>,
    pub cases: Pool<Case>,
    /// The names of types, constants, fields and functions. A variable's expression names its own definition.
    pub uses: Vec<NameUse>,
}

/// A name in the source, and the name in the declaration that it was found to mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NameUse {
    pub name: Span,
    pub definition: Span,
}

/// A run of statements, which is also the scope of the locals that they declare.
#[derive(Clone, Copy, Debug)]
pub struct Block {
    pub statements: List<Statement>,
    pub span: Span,
}

impl Block {
    pub const EMPTY: Block = Block { statements: List::EMPTY, span: Span::NONE };

    pub fn is_empty(self) -> bool {
        self.statements.is_empty()
    }
}

impl Default for Block {
    fn default() -> Block {
        Block::EMPTY
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum StatementKind {
    Evaluate(ExprId),
    Declare(LocalId, Option<ExprId>),
    /// A nested `{ }`, or a `for` loop together with its variables.
    Block(Block),
    /// Runs the first branch whose condition holds. A chain of `else if`s is one of these, however long.
    If {
        branches: List<Branch>,
        otherwise: Block,
    },
    /// A `for`, `while` or `do` loop; `tests_first` is false for `do`. `continue` goes to `step`, or to the test.
    Loop {
        condition: Option<ExprId>,
        step: Option<ExprId>,
        body: Block,
        tests_first: bool,
        hint: Hint,
    },
    /// A `switch` on an integer. A case that does not end in a jump runs on into the next.
    Switch {
        selector: ExprId,
        cases: List<Case>,
        hint: Hint,
    },
    Break,
    Continue,
    Return(Option<ExprId>),
}

/// An `if` or `else if`, with the statements that it guards.
#[derive(Clone, Copy, Debug)]
pub struct Branch {
    pub condition: ExprId,
    pub then: Block,
    pub hint: Hint,
    /// The source from the branch's `if` to the end of the chain.
    pub span: Span,
}

/// One label of a `switch`. Of `case 1: case 2: …`, the first has an empty body.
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
    /// `[unroll]`, with the most iterations if they were given.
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
    /// An expression that has been reported, with those of its parts that could be checked.
    Mistake(List<ExprId>),
    String(Symbol),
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
    /// A call of a user's function. `this` is a place, or a value that needs a temporary.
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
    /// Stores a value, which has the place's type, and yields it.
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
    /// A long run of operators, `a + b + …`, cut into links so that no walk recurses deeply. They are
    /// evaluated in order, and the last gives the value.
    Chain(List<ExprId>),
    /// In a link of a `Chain`, the value of the link before. No other chain is evaluated in between.
    Previous,
    /// Valid HLSL that cannot be compiled yet: an error only if the entry point reaches it.
    Unsupported(Symbol),
}

#[derive(Clone, Copy, Debug)]
pub struct Argument {
    pub value: ExprId,
    /// The argument's role: [`Slot::Operand`] for a user's function, and [`Slot::Result`] for an intrinsic's `out`
    /// argument.
    pub slot: Slot,
    /// The parameter's type. An `in` value has it already. An `out` or `inout` argument is a place
    /// that may have another, and is then converted as by [`ExprKind::Convert`], each way. If it is
    /// itself a conversion, it is a copy that nothing is written back from.
    pub ty: Type,
}

impl Body {
    /// The expressions that `id` is made of.
    pub fn operands(&self, id: ExprId) -> SmallVec<[ExprId; 4]> {
        use ExprKind::*;
        let values = |arguments| self.arguments[arguments].iter().map(|argument: &Argument| argument.value);
        match self.exprs[id].kind {
            String(_) | Constant(_) | Local(_) | Global(_) | This | Previous | Unsupported(_) => smallvec![],
            Field(only, _)
            | BitField { storage: only, .. }
            | Swizzle(only, _)
            | Contents(only)
            | Convert(only)
            | Reference(only) => smallvec![only],
            Index(first, second)
            | Element { resource: first, index: second }
            | Assign { place: first, value: second }
            | Modify { place: first, operand: second, .. }
            | Comma(first, second) => smallvec![first, second],
            Conditional { condition, then, otherwise } => smallvec![condition, then, otherwise],
            Mistake(list) | Compose(list) | Operation(_, list) | Chain(list) => self.expr_lists[list].into(),
            Intrinsic(_, arguments) => values(arguments).collect(),
            Call { this, arguments, .. } => this.into_iter().chain(values(arguments)).collect(),
        }
    }

    /// The blocks that are directly part of `statement`.
    pub fn blocks(&self, statement: &Statement) -> SmallVec<[Block; 2]> {
        use StatementKind::*;
        match statement.kind {
            Evaluate(_) | Declare(..) | Break | Continue | Return(_) => smallvec![],
            Block(block) | Loop { body: block, .. } => smallvec![block],
            If { branches, otherwise } => {
                self.branches[branches].iter().map(|branch| branch.then).chain([otherwise]).collect()
            }
            Switch { cases, .. } => self.cases[cases].iter().map(|case| case.body).collect(),
        }
    }

    /// Whether `block` has a statement that `suits`, at any depth.
    pub fn any_statement(&self, block: Block, suits: &dyn Fn(&Statement) -> bool) -> bool {
        self.statements[block.statements].iter().any(|statement| {
            suits(statement)
                || self.blocks(statement).into_iter().any(|inner| self.any_statement(inner, suits))
        })
    }

    /// The function and the span of each call.
    pub fn calls(&self) -> impl Iterator<Item = (FunctionId, Span)> {
        self.exprs.values().filter_map(|expr| match expr.kind {
            ExprKind::Call { function, .. } => Some((function, expr.span)),
            _ => None,
        })
    }

    /// Empties the body, and keeps its memory for the next one.
    pub(crate) fn clear(&mut self) {
        let Body { root, locals, exprs, expr_lists, arguments, statements, branches, cases, uses } = self;
        *root = Block::EMPTY;
        locals.truncate(0);
        exprs.truncate(0);
        expr_lists.truncate(0);
        arguments.truncate(0);
        statements.truncate(0);
        branches.truncate(0);
        cases.truncate(0);
        uses.clear();
    }
}
