//! The syntax tree: what was written, with nothing resolved.
//!
//! Nodes are small and `Copy`, and live in an [`Ast`], which any id or list indexes: `ast[expr].kind`,
//! `for &argument in &ast[arguments]`. Built-in types (`void`, `float4x4`, `vector<T, N>`, `Texture2D`)
//! and `auto` are names like any other. Parentheses leave no node. A tree comes only from a parse without
//! errors. It is no deeper than [`MAX_DEPTH`], so a recursive walk over it is safe, but for the left
//! operands of a run of binary operators and commas, which may be any number.

use std::ops::Index;

pub use stdlib::MatrixOrder;

use crate::arena::{Freezable, List};
use crate::{Span, Symbol, define_id};

/// The deepest that declarations, statements and expressions may nest.
pub const MAX_DEPTH: u32 = 512;
/// How many operators of a run such as `a + b + …` count towards [`MAX_DEPTH`].
pub const MAX_RUN: u32 = 64;

define_id! { pub DeclId; pub StmtId; pub ExprId; pub TypeId; pub LiteralId; pub DeferredId }

/// Declares the stores of [`Ast`], each with the `Index` that reaches into it.
macro_rules! ast {
    (arenas { $($arena:ident: $id:ty => $node:ty,)* } pools { $($pool:ident: $item:ty,)* }) => {
        /// One translation unit.
        #[derive(Clone, Debug, Default)]
        pub struct Ast {
            /// The declarations at file scope, in order.
            pub root: Vec<DeclId>,
            $(pub $arena: Freezable<$id, $node>,)*
            $(pub $pool: Freezable<List<$item>, $item>,)*
        }

        /// The size of each store of an [`Ast`] at one time.
        pub(crate) struct AstSizes {
            $($arena: usize,)*
            $($pool: usize,)*
        }

        impl Ast {
            pub(crate) fn sizes(&self) -> AstSizes {
                AstSizes { $($arena: self.$arena.size(),)* $($pool: self.$pool.size(),)* }
            }

            /// Drops the nodes that have been added since `sizes`, but for literals, which later nodes share.
            pub(crate) fn truncate(&mut self, sizes: AstSizes) {
                let sizes = AstSizes { literals: self.literals.size(), ..sizes };
                $(self.$arena.truncate(sizes.$arena);)*
                $(self.$pool.truncate(sizes.$pool);)*
            }

            /// Lets copies share the nodes so far.
            pub fn freeze(&mut self) {
                $(self.$arena.freeze();)*
                $(self.$pool.freeze();)*
            }
        }

        $(impl Index<$id> for Ast {
            type Output = $node;

            #[inline]
            fn index(&self, id: $id) -> &$node {
                self.$arena.item(id)
            }
        })*

        $(impl Index<List<$item>> for Ast {
            type Output = [$item];

            #[inline]
            fn index(&self, list: List<$item>) -> &[$item] {
                self.$pool.list(list)
            }
        })*
    };
}

ast! {
    arenas {
        decls: DeclId => Decl,
        stmts: StmtId => Stmt,
        exprs: ExprId => Expr,
        types: TypeId => Type,
        literals: LiteralId => Literal,
    }
    pools {
        decl_lists: DeclId,
        stmt_lists: StmtId,
        expr_lists: ExprId,
        type_lists: TypeId,
        dimensions: Option<ExprId>,
        segments: Segment,
        template_arguments: TemplateArgument,
        template_parameters: TemplateParameter,
        attributes: Attribute,
        annotations: Annotation,
        enumerators: Enumerator,
        branches: IfBranch,
    }
}

impl Ast {
    /// The last segment of `path`: `c<T>` of `a::b::c<T>`.
    pub fn last(&self, path: Path) -> Segment {
        self[path.segments][path.segments.len() - 1]
    }

    /// The path that a template argument is, if it is nothing more.
    pub fn path_of(&self, argument: TemplateArgument) -> Option<Path> {
        match argument {
            TemplateArgument::Type(ty) => match self[ty].base {
                BaseType::Named(path) if self[ty].dimensions.is_empty() => Some(path),
                _ => None,
            },
            TemplateArgument::Value(value) => match self[value].kind {
                ExprKind::Path(path) => Some(path),
                _ => None,
            },
        }
    }

    pub fn span_of(&self, argument: TemplateArgument) -> Span {
        match argument {
            TemplateArgument::Type(ty) => self[ty].span,
            TemplateArgument::Value(value) => self[value].span,
        }
    }

    /// The name, if `path` is one bare identifier.
    pub fn simple_name(&self, path: Path) -> Option<Name> {
        match self[path.segments] {
            [Segment { name, arguments: None }] if !path.is_global => Some(name),
            _ => None,
        }
    }
}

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
    /// `name<>` has an empty list.
    pub arguments: Option<List<TemplateArgument>>,
}

/// A dependent name without `typename`, such as `T::x`, is a value.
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
    /// Outermost first; `None` is `[]`.
    pub dimensions: List<Option<ExprId>>,
    /// The `#pragma pack_matrix` in force, if any.
    pub pack_matrix: Option<MatrixOrder>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum BaseType {
    /// `unsigned` alone is `int` with [`Modifiers::UNSIGNED`]. A leading `struct`, `enum` or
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
    }
}

/// `[name(arguments)]` or `[[namespace::name(arguments)]]`. Names keep the letter case they were written in.
#[derive(Clone, Copy, Debug)]
pub struct Attribute {
    pub namespace: Option<Name>,
    pub name: Name,
    pub arguments: List<ExprId>,
    pub span: Span,
}

/// What follows a colon in a declaration.
#[derive(Clone, Copy, Debug)]
pub enum Annotation {
    /// `: TEXCOORD3`, with the index still part of the name.
    Semantic(Name),
    Register(Register),
    /// `: packoffset(c2.y)` is register 2, component 1.
    PackOffset {
        register: u32,
        component: u32,
        span: Span,
    },
    /// `: read(caller, miss)` or `: write(…)`, on a member of a ray's payload. `caller` is the ray generation stage.
    Access {
        is_write: bool,
        stages: stdlib::Stages,
        span: Span,
    },
}

/// `register([profile,] [t3] [, space1])`
#[derive(Clone, Copy, Debug)]
pub struct Register {
    /// `ps` or `ps_5_0`: the annotation applies to that stage alone.
    pub profile: Option<Name>,
    /// The letter in lower case, and the number.
    pub slot: Option<(char, u32)>,
    /// The `2` of `t3[2]`. The checker adds it to the number.
    pub offset: Option<ExprId>,
    pub space: Option<u32>,
    pub span: Span,
}

/// A declaration at file, namespace, struct or block scope. The parser accepts any kind in any scope.
#[derive(Clone, Copy, Debug)]
pub struct Decl {
    pub kind: DeclKind,
    /// Those of a template are on the declaration inside it.
    pub attributes: List<Attribute>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum DeclKind {
    /// One for each declarator.
    Variable(Variable),
    Function(Function),
    Struct(Struct),
    Enum(Enum),
    Buffer(Buffer),
    /// `typedef T name;` or `using name = T;`
    Alias {
        name: Name,
        ty: TypeId,
    },
    /// `namespace a::b { .. }` is two of these. The name is `None` for `namespace { .. }`.
    Namespace {
        name: Option<Name>,
        members: List<DeclId>,
    },
    /// `using a::b;`
    Using(Path),
    /// `using namespace a;`, and what makes the members of an `inline namespace` visible.
    UsingNamespace(Path),
    /// Wraps a function, struct, alias, variable or, for a member template defined out of line, another
    /// template. An explicit specialisation has no parameters. The last segment of a specialisation's
    /// name has arguments, unless it is a function that leaves them to be deduced.
    Template {
        parameters: List<TemplateParameter>,
        decl: DeclId,
    },
    /// `template struct S<int>;`, or the like with a function's prototype.
    Instantiation(DeclId),
    StaticAssert {
        condition: ExprId,
        message: Option<Symbol>,
    },
}

/// A variable, field or parameter.
#[derive(Clone, Copy, Debug)]
pub struct Variable {
    pub ty: TypeId,
    /// The whole name, if it is more than `name`: `S::x`, or `lanes<double>` in a specialisation.
    pub path: Option<Path>,
    /// [`Symbol::EMPTY`] for a parameter or bit-field with no name, and for an anonymous struct.
    pub name: Name,
    pub annotations: List<Annotation>,
    pub bit_width: Option<ExprId>,
    /// For a parameter, its default argument.
    pub initializer: Option<ExprId>,
}

#[derive(Clone, Copy, Debug)]
pub struct Function {
    /// Holds the function's own modifiers too: `static`, `inline`, `export`, `precise`.
    pub result: TypeId,
    /// Qualified for a method or a namespace's function defined out of line.
    pub name: Path,
    /// Each is a [`DeclKind::Variable`]. `(void)` is an empty list.
    pub parameters: List<DeclId>,
    /// `const` after the parameters.
    pub is_const: bool,
    pub annotations: List<Annotation>,
    /// A [`StmtKind::Block`] or [`StmtKind::Deferred`], or `None` for a prototype.
    pub body: Option<StmtId>,
}

#[derive(Clone, Copy, Debug)]
pub struct Struct {
    pub keyword: StructKeyword,
    pub name: Option<Path>,
    pub bases: List<TypeId>,
    /// `None` for `struct S;`
    pub members: Option<List<DeclId>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StructKeyword {
    Struct,
    Class,
    Interface,
}

#[derive(Clone, Copy, Debug)]
pub struct Enum {
    pub name: Option<Name>,
    /// `enum class` or `enum struct`
    pub is_scoped: bool,
    pub underlying: Option<TypeId>,
    /// `None` for `enum class E : int;`
    pub enumerators: Option<List<Enumerator>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Enumerator {
    pub name: Name,
    pub value: Option<ExprId>,
}

/// A `cbuffer` or `tbuffer`. Its members belong to the scope around it.
#[derive(Clone, Copy, Debug)]
pub struct Buffer {
    pub is_tbuffer: bool,
    pub name: Name,
    pub annotations: List<Annotation>,
    pub members: List<DeclId>,
}

#[derive(Clone, Copy, Debug)]
pub struct TemplateParameter {
    /// [`Symbol::EMPTY`] if it has none.
    pub name: Name,
    pub kind: TemplateParameterKind,
    pub default: Option<TemplateArgument>,
}

#[derive(Clone, Copy, Debug)]
pub enum TemplateParameterKind {
    /// `typename T`
    Type,
    /// `int N`
    Value(TypeId),
    /// `template<typename> class F`
    Template,
}

#[derive(Clone, Copy, Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    /// Those of a declaration are on its [`Decl`]s.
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
    /// The body is always a block.
    Switch {
        value: ExprId,
        body: StmtId,
    },
    /// `case value:`, or `default:` for `None`. A label is a statement of its own; what it labels follows it.
    Case(Option<ExprId>),
    /// `init` is an empty, declaration or expression statement.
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
    /// Those between `else` and `if`. The first branch's are on the statement.
    pub attributes: List<Attribute>,
    /// From its `if` to the end of the chain.
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum ExprKind {
    /// Numbers that are spelled alike share one.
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
    /// As in C, a literal in hexadecimal, octal or binary may take an unsigned type without a `u`.
    Int {
        value: u64,
        suffix: IntSuffix,
        is_decimal: bool,
    },
    /// With the suffix `f`, the value is already rounded to 32 bits.
    Float {
        value: f64,
        suffix: FloatSuffix,
    },
    Char(u32),
    /// Adjacent strings are joined and escapes are decoded.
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
