//! A syntax tree as compact text in which every grouping shows.

use hlslc_frontend::arena::List;
use hlslc_frontend::ast::*;
use hlslc_frontend::{Symbol, Symbols};

pub struct Tree<'a> {
    pub ast: &'a Ast,
    pub symbols: &'a Symbols,
}

pub trait Show {
    fn show(&self, tree: &Tree) -> String;
}

/// The parts that are not empty, with spaces between them.
macro_rules! words {
    ($tree:expr; $($part:expr),*) => {
        [$($part.show($tree)),*].into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
    };
}

/// The same in parentheses.
macro_rules! node {
    ($($arguments:tt)*) => { format!("({})", words!($($arguments)*)) };
}

/// Implements [`Show`] for each type by an expression.
macro_rules! show {
    ($($ty:ty: |$this:pat_param, $tree:pat_param| $text:expr;)*) => {$(
        impl Show for $ty {
            fn show(&self, $tree: &Tree) -> String {
                let $this = self;
                $text
            }
        }
    )*};
}

impl<T: Show> Show for Option<T> {
    fn show(&self, tree: &Tree) -> String {
        self.as_ref().map_or(String::new(), |item| item.show(tree))
    }
}

impl<T: Show> Show for List<T>
where
    Ast: std::ops::Index<List<T>, Output = [T]>,
{
    fn show(&self, tree: &Tree) -> String {
        tree.ast[*self].iter().map(|item| item.show(tree)).collect::<Vec<_>>().join(" ")
    }
}

show! {
    &str: |text, _| text.to_string();
    String: |text, _| text.clone();
    Symbol: |&symbol, tree| tree.symbols.text(symbol).into();
    Name: |name, tree| name.symbol.show(tree);
    Segment: |segment, tree| {
        segment.name.show(tree) + &segment.arguments.map_or(String::new(), |list| format!("<{}>", list.show(tree)))
    };
    Path: |path, tree| {
        let segments: Vec<_> = tree.ast[path.segments].iter().map(|segment| segment.show(tree)).collect();
        "::".repeat(path.is_global.into()) + &segments.join("::")
    };
    TemplateArgument: |argument, tree| match argument {
        TemplateArgument::Type(ty) => format!("type:{}", ty.show(tree)),
        TemplateArgument::Value(value) => value.show(tree),
    };
    TemplateParameter: |parameter, tree| match parameter.kind {
        TemplateParameterKind::Type => node!(tree; parameter.name, parameter.default),
        TemplateParameterKind::Value(ty) => node!(tree; ty, parameter.name, parameter.default),
        TemplateParameterKind::Template => node!(tree; "template", parameter.name, parameter.default),
    };
    IfBranch: |branch, tree| words!(tree; branch.attributes, branch.condition, branch.then);
    Enumerator: |enumerator, tree| node!(tree; enumerator.name, enumerator.value);
    Attribute: |attribute, tree| format!("[{}]", words!(tree; attribute.namespace, attribute.name, attribute.arguments));
    Annotation: |annotation, tree| match *annotation {
        Annotation::Semantic(name) => format!(":{}", name.show(tree)),
        Annotation::Access { is_write, stages, .. } => format!(":{}{}", if is_write { "write" } else { "read" }, stages.iter().count()),
        Annotation::PackOffset { register, component, .. } => format!(":c{register}.{component}"),
        Annotation::Register(Register { profile, slot, offset, space, .. }) => {
            let slot = slot.map(|(letter, number)| format!("{letter}{number}"));
            node!(tree; "register", profile, slot, offset, space.map(|space| format!("space{space}")))
        }
    };
    TypeId: |&id, tree| {
        let ty = tree.ast[id];
        let modifiers: String = ty.modifiers.iter_names().map(|(name, _)| name.to_lowercase() + ".").collect();
        let base = match ty.base {
            BaseType::Named(path) => path.show(tree),
            BaseType::Defined(_) => "defined".into(),
            BaseType::Of(value) => node!(tree; "decltype", value),
        };
        let dimensions: String = tree.ast[ty.dimensions].iter().map(|size| format!("[{}]", size.show(tree))).collect();
        modifiers + &base + &dimensions + &ty.pack_matrix.map_or(String::new(), |order| format!("/{order:?}"))
    };
    Literal: |literal, tree| match *literal {
        Literal::Int { value, suffix: IntSuffix::None, .. } => value.to_string(),
        Literal::Int { value, suffix, .. } => format!("{value}:{suffix:?}"),
        Literal::Float { value, suffix } => format!("{value:?}:{suffix:?}"),
        Literal::String(text) => format!("{:?}", text.show(tree)),
        other => format!("{other:?}"),
    };
    ExprId: |&id, tree| match tree.ast[id].kind {
        ExprKind::Literal(literal) => tree.ast[literal].show(tree),
        ExprKind::Path(path) => path.show(tree),
        ExprKind::This => "this".into(),
        ExprKind::Unary(op, value) => node!(tree; format!("{op:?}"), value),
        ExprKind::Binary(op, left, right) => node!(tree; left, op.spelling(), right),
        ExprKind::Assign { op, target, value } => node!(tree; target, op.map(BinaryOp::spelling), "=", value),
        ExprKind::Conditional { condition, then, otherwise } => node!(tree; condition, "?", then, ":", otherwise),
        ExprKind::Comma(left, right) => node!(tree; left, ",", right),
        ExprKind::Member { base, member } => node!(tree; base, ".", member),
        ExprKind::Index { base, index } => node!(tree; "index", base, index),
        ExprKind::Call { callee, arguments } => node!(tree; "call", callee, arguments),
        ExprKind::Construct { ty, arguments } => node!(tree; "new", ty, arguments),
        ExprKind::Cast { ty, value } => node!(tree; "cast", ty, value),
        ExprKind::InitList(elements) => node!(tree; "list", elements),
        ExprKind::SizeOfType(ty) => node!(tree; "sizeof type", ty),
        ExprKind::SizeOfValue(value) => node!(tree; "sizeof", value),
    };
    StmtId: |&id, tree| words!(tree; tree.ast[id].attributes, match tree.ast[id].kind {
        StmtKind::Block(statements) => format!("{{{}}}", statements.show(tree)),
        StmtKind::Decl(decls) => decls.show(tree),
        StmtKind::Expr(value) => value.show(tree),
        StmtKind::If { branches, otherwise } => node!(tree; "if", branches, otherwise),
        StmtKind::Switch { value, body } => node!(tree; "switch", value, body),
        StmtKind::Case(value) => node!(tree; "case", value),
        StmtKind::For { init, condition, step, body } => node!(tree; "for", init, condition, step, body),
        StmtKind::While { condition, body } => node!(tree; "while", condition, body),
        StmtKind::DoWhile { body, condition } => node!(tree; "do", body, condition),
        StmtKind::Return(value) => node!(tree; "return", value),
        other => format!("{other:?}"),
    });
    DeclId: |&id, tree| words!(tree; tree.ast[id].attributes, match tree.ast[id].kind {
        DeclKind::Variable(Variable { ty, path, name, annotations, bit_width, initializer }) => {
            node!(tree; "var", ty, path, name, annotations, bit_width.map(|_| "bits"), bit_width, initializer)
        }
        DeclKind::Function(Function { result, name, parameters, is_const, annotations, body }) => {
            node!(tree; "fn", result, name, parameters, is_const.then_some("const"), annotations, body)
        }
        DeclKind::Struct(Struct { name, bases, members, .. }) => node!(tree; "struct", name, bases, members),
        DeclKind::Enum(Enum { name, underlying, enumerators, .. }) => node!(tree; "enum", name, underlying, enumerators),
        DeclKind::Buffer(Buffer { name, annotations, members, .. }) => node!(tree; "buffer", name, annotations, members),
        DeclKind::Alias { name, ty } => node!(tree; "alias", name, ty),
        DeclKind::Namespace { name, members } => node!(tree; "namespace", name, members),
        DeclKind::Using(path) => node!(tree; "using", path),
        DeclKind::UsingNamespace(path) => node!(tree; "using namespace", path),
        DeclKind::Template { parameters, decl } => node!(tree; "template", parameters, decl),
        DeclKind::Instantiation(decl) => node!(tree; "instantiate", decl),
        DeclKind::StaticAssert { condition, message } => node!(tree; "assert", condition, message),
    });
}
