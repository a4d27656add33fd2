//! Structs and enums, which are declared among the specifiers of another declaration.

use chumsky::prelude::*;

use super::input::{Parsed, Steps, Stream, braced_commas, name, optional, token, within};
use super::rules::Preamble;
use super::scope::{SyntaxScopeId, WordKind};
use super::types::{self, PathSite};
use super::{ParseState, annotation, declaration, expression};
use crate::Span;
use crate::arena::List;
use crate::ast::{BaseType, DeclKind, Enum, Enumerator, Name, Struct, StructKeyword};
use crate::token::Kind;

/// `struct S : Base { .. }`, `struct S;`, or just a mention: `struct S s;`.
pub fn structure(input: &mut Stream, preamble: &mut Preamble) -> Parsed<BaseType> {
    let start = input.position();
    let keyword = match input.bump().kind {
        Kind::Class => StructKeyword::Class,
        Kind::Interface => StructKeyword::Interface,
        _ => StructKeyword::Struct,
    };
    preamble.attributes.extend(annotation::attributes(input)?);
    let is_anonymous = matches!(input.kind(), Kind::OpenBrace | Kind::Colon);
    let named = (!is_anonymous).then(|| types::path(input, PathSite::Type)).transpose()?;
    let is_declaration = matches!(input.kind(), Kind::OpenBrace | Kind::Colon | Kind::Semicolon);
    let state = input.state();
    let scope = match named {
        Some(path)
            if !is_declaration && path.segments.len() == 1 && state.resolve(path) == WordKind::Value =>
        {
            // No such type is in sight, so this may be its first mention.
            let kind =
                DeclKind::Struct(Struct { keyword, name: Some(path), bases: List::EMPTY, members: None });
            let span = state.ast.last(path).name.span;
            return Ok(BaseType::Defined(state.decl(kind, List::EMPTY, span)));
        }
        Some(path) if !is_declaration => return Ok(BaseType::Named(path)),
        Some(path) if path.segments.len() > 1 => {
            let members = state.resolve(path).members();
            state.reopen(members)
        }
        Some(path) => state.declare_type(state.ast.last(path).name, preamble.template_of),
        None => state.scopes.add(),
    };

    let bases = custom(types::type_name).separated_by(token(Kind::Comma)).at_least(1).collect::<Vec<_>>();
    let bases = input.parse(optional(Kind::Colon, bases))?.unwrap_or_default();
    let state = input.state();
    for &base in &bases {
        let members = state.type_meaning(state.ast[base].base).members();
        state.scopes.import(scope, members);
    }
    let bases = state.ast.type_lists.add(bases);
    let is_forward = input.kind() == Kind::Semicolon && bases.is_empty();
    let members = (!is_forward).then(|| within(input, scope, declaration::members)).transpose()?;
    let kind = DeclKind::Struct(Struct { keyword, name: named, bases, members });
    let span = input.since(start);
    Ok(input.state().define(kind, scope, span, preamble))
}

/// `enum class E : uint { .. }`, or just a mention: `enum E e;`.
pub fn enumeration(input: &mut Stream, preamble: &mut Preamble) -> Parsed<BaseType> {
    let start = input.position();
    input.bump();
    let is_scoped = input.eat(Kind::Class) || input.eat(Kind::Struct);
    preamble.attributes.extend(annotation::attributes(input)?);
    let is_named = input.kind() == Kind::Name;
    if is_named && !matches!(input.kind_ahead(1), Kind::OpenBrace | Kind::Colon | Kind::Semicolon) {
        return Ok(BaseType::Named(types::path(input, PathSite::Type)?));
    }
    let name = is_named.then(|| name(input)).transpose()?;
    let state = input.state();
    let scope = match name {
        Some(name) => state.declare_type(name, None),
        None => state.scopes.add(),
    };
    let underlying = input.after(Kind::Colon, types::type_name)?;
    let is_forward = is_named && input.kind() == Kind::Semicolon;
    let enumerators = (!is_forward).then(|| input.parse(braced_commas(custom(enumerator)))).transpose()?;
    let span = input.since(start);
    let state = input.state();
    let owner = if is_scoped { scope } else { state.scopes.current };
    for enumerator in enumerators.iter().flatten() {
        state.scopes.declare(owner, enumerator.name.symbol, WordKind::Value, state.symbols);
    }
    let enumerators = enumerators.map(|enumerators| state.ast.enumerators.add(enumerators));
    Ok(state.define(DeclKind::Enum(Enum { name, is_scoped, underlying, enumerators }), scope, span, preamble))
}

fn enumerator(input: &mut Stream) -> Parsed<Enumerator> {
    let enumerator = custom(name).then(optional(Kind::Assign, custom(expression::single)));
    input.parse(enumerator.map(|(name, value)| Enumerator { name, value }))
}

impl ParseState<'_> {
    /// Declares a type, and returns the scope for its members. That scope also sees those of earlier
    /// declarations of the name, so that one lookup serves a template and all its specialisations.
    fn declare_type(&mut self, name: Name, owner: Option<SyntaxScopeId>) -> SyntaxScopeId {
        let owner = owner.unwrap_or(self.scopes.current);
        let scope = self.scopes.add();
        match self.scopes.declared(owner, name.symbol) {
            Some(WordKind::Type(Some(first))) => self.scopes.import(first, Some(scope)),
            _ => self.scopes.declare(owner, name.symbol, WordKind::Type(Some(scope)), self.symbols),
        }
        scope
    }

    /// The scope for the members of a type that was declared elsewhere, with the scope `first`.
    fn reopen(&mut self, first: Option<SyntaxScopeId>) -> SyntaxScopeId {
        let scope = self.scopes.add();
        if let Some(first) = first {
            self.scopes.import(first, Some(scope));
        }
        scope
    }

    fn define(
        &mut self,
        kind: DeclKind,
        members: SyntaxScopeId,
        span: Span,
        preamble: &mut Preamble,
    ) -> BaseType {
        let attributes = self.ast.attributes.add(preamble.attributes.iter().copied());
        let decl = self.decl(kind, attributes, span);
        preamble.definitions.push(decl);
        self.members.insert(decl, members);
        BaseType::Defined(decl)
    }
}
