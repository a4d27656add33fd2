//! What a unit declares outside its functions' bodies, as it is written. Unlike the typed program, this has templates
//! that nothing has used, and aliases.

use frontend::ast::{Ast, BaseType, DeclId, DeclKind, Name, TypeId};
use frontend::{Span, Symbol};
use rustc_hash::FxHashSet;

use super::survey::Survey;

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameKind {
    Namespace,
    Struct,
    Enum,
    Enumerator,
    Alias,
    Buffer,
    Variable,
    Field,
    Function,
    Method,
    Macro,
    Keyword,
}

pub struct Declared {
    pub name: String,
    /// What must be written before the name to reach it from file scope, such as `A::S::`.
    pub qualifier: String,
    pub kind: NameKind,
    pub name_span: Span,
    pub span: Span,
    /// The declaration on one line, without its body or its value.
    pub heading: String,
    pub members: Vec<Declared>,
}

/// The declarations at file scope, each with its members.
pub fn all(survey: &Survey) -> Vec<Declared> {
    DeclarationLister { survey, ast: &survey.ast, listed: FxHashSet::default() }.list(
        &survey.ast.root,
        "",
        false,
    )
}

/// The declarations and their members, at any depth.
pub fn flatten(declarations: &[Declared]) -> Vec<&Declared> {
    declarations
        .iter()
        .flat_map(|declared| [declared].into_iter().chain(flatten(&declared.members)))
        .collect()
}

/// The qualifiers that need not be written at a place, given which declarations it is inside.
pub fn open_qualifiers(declarations: &[&Declared], is_inside: impl Fn(Span) -> bool) -> Vec<String> {
    let around = declarations.iter().filter(|declared| is_inside(declared.span));
    let own = around.flat_map(|it| [it.qualifier.clone(), format!("{}{}::", it.qualifier, it.name)]);
    own.chain([String::new()]).collect()
}

struct DeclarationLister<'a> {
    survey: &'a Survey,
    ast: &'a Ast,
    /// The structs that have been listed. Several variables may share one that is defined in their type.
    listed: FxHashSet<DeclId>,
}

impl DeclarationLister<'_> {
    fn list(&mut self, ids: &[DeclId], qualifier: &str, is_in_struct: bool) -> Vec<Declared> {
        let mut found = Vec::new();
        for &id in ids {
            self.add(id, qualifier, is_in_struct, &mut found);
        }
        found
    }

    fn text(&self, symbol: Symbol) -> &str {
        self.survey.program.symbols.text(symbol)
    }

    /// A type as it is written, unless that is a whole definition.
    fn type_text(&mut self, ty: TypeId, qualifier: &str, found: &mut Vec<Declared>) -> String {
        match self.ast[ty].base {
            BaseType::Defined(id) => {
                self.add(id, qualifier, false, found);
                "struct".into()
            }
            _ => self.survey.written(self.ast[ty].span),
        }
    }

    fn add(&mut self, id: DeclId, qualifier: &str, is_in_struct: bool, found: &mut Vec<Declared>) {
        use NameKind::*;
        if !self.listed.insert(id) {
            return;
        }
        let (ast, survey) = (self.ast, self.survey);
        let inside = |name: Option<Name>| match name {
            Some(name) => format!("{qualifier}{}::", survey.program.symbols.text(name.symbol)),
            None => qualifier.to_owned(),
        };
        // The words before the name and after it.
        let (name, kind, [before, after], members) = match ast[id].kind {
            DeclKind::Template { decl, .. } => return self.add(decl, qualifier, is_in_struct, found),
            DeclKind::Variable(it) => {
                let ty = self.type_text(it.ty, qualifier, found);
                (Some(it.name), if is_in_struct { Field } else { Variable }, [ty, String::new()], Vec::new())
            }
            DeclKind::Function(it) => {
                let parameters =
                    Vec::from_iter(ast[it.parameters].iter().map(|&id| survey.written(ast[id].span)));
                let words =
                    [self.type_text(it.result, qualifier, found), format!("({})", parameters.join(", "))];
                (
                    Some(ast.last(it.name).name),
                    if is_in_struct { Method } else { Function },
                    words,
                    Vec::new(),
                )
            }
            DeclKind::Struct(it) => {
                let (name, Some(members)) = (it.name.map(|path| ast.last(path).name), it.members) else {
                    return;
                };
                (
                    name,
                    Struct,
                    ["struct".into(), String::new()],
                    self.list(&ast[members], &inside(name), true),
                )
            }
            DeclKind::Enum(it) => {
                let qualifier = inside(it.name.filter(|_| it.is_scoped));
                let names =
                    it.enumerators.iter().flat_map(|&list| &ast[list]).map(|enumerator| enumerator.name);
                let enumerator = |name: Name| Declared {
                    name: self.text(name.symbol).into(),
                    qualifier: qualifier.clone(),
                    kind: Enumerator,
                    name_span: name.span,
                    span: name.span,
                    heading: self.text(name.symbol).into(),
                    members: Vec::new(),
                };
                (it.name, Enum, ["enum".into(), String::new()], names.map(enumerator).collect())
            }
            DeclKind::Buffer(it) => {
                let keyword = if it.is_tbuffer { "tbuffer" } else { "cbuffer" };
                (
                    Some(it.name),
                    Buffer,
                    [keyword.into(), String::new()],
                    self.list(&ast[it.members], qualifier, false),
                )
            }
            DeclKind::Alias { name, ty } => {
                let meaning = format!(" = {}", self.type_text(ty, qualifier, found));
                (Some(name), Alias, ["using".into(), meaning], Vec::new())
            }
            DeclKind::Namespace { name, members } => (
                name,
                Namespace,
                ["namespace".into(), String::new()],
                self.list(&ast[members], &inside(name), false),
            ),
            _ => return,
        };
        let Some(Name { symbol, span: name_span }) = name.filter(|name| name.symbol != Symbol::EMPTY) else {
            return found.extend(members);
        };
        let name = self.text(symbol).to_owned();
        let heading = format!("{before} {name}{after}");
        found.push(Declared {
            name,
            qualifier: qualifier.into(),
            kind,
            name_span,
            span: ast[id].span,
            heading,
            members,
        });
    }
}
