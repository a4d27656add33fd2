//! Declarations, with their attributes and annotations.

use super::types::{Name, Path, TemplateArgument};
use super::{DeclId, ExprId, StmtId, TypeId};
use crate::arena::List;
use crate::{Span, Symbol};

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
    /// The declaration's attributes. Those of a template are on the declaration inside it.
    pub attributes: List<Attribute>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum DeclKind {
    /// One variable: `int a, b;` is two declarations.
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
    /// The declared name, which is [`Symbol::EMPTY`] for a parameter or bit-field with no name, and for an anonymous
    /// struct.
    pub name: Name,
    pub annotations: List<Annotation>,
    pub bit_width: Option<ExprId>,
    /// For a parameter, its default argument.
    pub initializer: Option<ExprId>,
}

#[derive(Clone, Copy, Debug)]
pub struct Function {
    /// The result type, which holds the function's own modifiers too: `static`, `inline`, `export`, `precise`.
    pub result: TypeId,
    /// The function's name, which is qualified for a method or a namespace's function that is defined out of line.
    pub name: Path,
    /// The parameters, each a [`DeclKind::Variable`]. `(void)` is an empty list.
    pub parameters: List<DeclId>,
    /// `const` after the parameters.
    pub is_const: bool,
    pub annotations: List<Annotation>,
    /// A [`super::StmtKind::Block`] or [`super::StmtKind::Deferred`], or `None` for a prototype.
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
