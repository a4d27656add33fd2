//! Declarations, in every scope.

use chumsky::prelude::*;
use smallvec::{SmallVec, smallvec};

use super::error::Expected;
use super::input::{
    Parsed, Steps, Stream, angled_commas, commas, items, name, nested, optional, optional_name,
};
use super::input::{name_of, parenthesised, scoped, token, within};
use super::rules::{Decls, Preamble, inner};
use super::scope::{SyntaxScopeId, WordKind};
use super::types::{self, PathSite};
use super::{ParseState, annotation, effect, expression};
use crate::Symbol;
use crate::arena::List;
use crate::ast::{
    Attribute, BaseType, Buffer, DeclId, DeclKind, Function, Modifiers, Name, Path, TemplateArgument,
};
use crate::ast::{StmtId, Struct, TemplateParameter, TemplateParameterKind, Type, TypeId, Variable};
use crate::token::Kind;

/// How many of the scopes in a qualified function's name are searched for the names of types.
const MAX_QUALIFIERS: usize = 8;

/// The declarations that start before the token at `end`. Returns the position after them.
pub fn translation_unit(input: &mut Stream, end: usize) -> Parsed<usize> {
    let mut decls = Vec::new();
    loop {
        items(input, end, custom(declaration), |more| decls.extend(more))?;
        if input.position() >= end || input.kind() == Kind::End {
            input.state().ast.root.append(&mut decls);
            return Ok(input.position());
        }
        let brace = input.bump().span;
        input.state().error(brace, "this `}` closes nothing");
    }
}

/// `{ declarations }`
pub fn members(input: &mut Stream) -> Parsed<List<DeclId>> {
    let mut decls = SmallVec::<[DeclId; 16]>::new();
    input.expect(Kind::OpenBrace)?;
    items(input, usize::MAX, custom(declaration), |more| more.iter().for_each(|&decl| decls.push(decl)))?;
    input.expect(Kind::CloseBrace)?;
    Ok(input.state().ast.decl_lists.add(decls))
}

fn declaration(input: &mut Stream) -> Parsed<Decls> {
    let attributes = annotation::attributes(input)?;
    after_attributes(input, attributes)
}

pub fn after_attributes(input: &mut Stream, attributes: Vec<Attribute>) -> Parsed<Decls> {
    if effect::skip_declaration(input)? {
        return Ok(Decls::new());
    }
    after_preamble(input, Preamble { attributes, ..Preamble::default() })
}

fn after_preamble(input: &mut Stream, mut preamble: Preamble) -> Parsed<Decls> {
    nested(input, |input| {
        let start = input.position();
        let kind = match (input.kind(), input.kind_ahead(1)) {
            (Kind::Semicolon, _) => return input.expect(Kind::Semicolon).map(|_| Decls::new()),
            (Kind::Template, Kind::Less) => return template(input, preamble),
            (Kind::Template, _) | (Kind::Modifier, Kind::Template) => return instantiation(input, preamble),
            (Kind::Namespace, _) | (Kind::Modifier, Kind::Namespace) => return nested(input, namespace),
            (Kind::Cbuffer | Kind::Tbuffer, _) => buffer(input)?,
            (_, Kind::Cbuffer | Kind::Tbuffer) if input.ahead(0).modifier() == Modifiers::SHARED => {
                input.bump();
                buffer(input)?
            }
            (Kind::Using, _) => using(input, &mut preamble)?,
            (Kind::StaticAssert, _) => static_assert(input)?,
            (Kind::Operator, _) => conversion(input)?,
            _ => return declarators(input, preamble),
        };
        Ok(smallvec![finish(input, kind, &preamble.attributes, start)])
    })
}

#[inline(always)]
fn finish(input: &mut Stream, kind: DeclKind, attributes: &[Attribute], start: usize) -> DeclId {
    let span = input.since(start);
    let state = input.state();
    let attributes = state.ast.attributes.add(attributes.iter().copied());
    state.decl(kind, attributes, span)
}

/// Specifiers, and then a function, or any number of variables or type names.
fn declarators(input: &mut Stream, mut preamble: Preamble) -> Parsed<Decls> {
    let start = input.position();
    let ty = types::specifiers(input, &mut preamble)?;
    let mut decls = std::mem::take(&mut preamble.definitions);
    if !decls.is_empty() && input.kind() == Kind::Semicolon {
        // An anonymous struct is a member with no name, whose members the struct around it sees.
        if let BaseType::Defined(decl) = ty.base
            && matches!(input.state().ast[decl].kind, DeclKind::Struct(Struct { name: None, .. }))
            && !preamble.is_typedef
        {
            let name = optional_name(input);
            let member = variable(input, ty, None, name, &mut preamble.attributes)?;
            decls.push(finish(input, DeclKind::Variable(member), &[], start));
        }
        return input.expect(Kind::Semicolon).map(|_| decls);
    }
    loop {
        let kind = match input.kind() {
            Kind::Colon => unnamed_bit_field(input, ty)?,
            _ => declarator(input, ty, &mut preamble)?,
        };
        let has_body = matches!(kind, DeclKind::Function(Function { body: Some(_), .. }));
        let is_last = has_body || !input.eat(Kind::Comma);
        decls.push(finish(input, kind, &preamble.attributes, start));
        if is_last {
            return if has_body { Ok(decls) } else { input.expect(Kind::Semicolon).map(|_| decls) };
        }
    }
}

/// A name with what follows it: a function, a variable or a type name.
#[inline(always)]
fn declarator(input: &mut Stream, ty: Type, preamble: &mut Preamble) -> Parsed<DeclKind> {
    let path = types::path(input, PathSite::Declarator)?;
    let name = input.state().ast.last(path).name;
    if preamble.is_typedef {
        let ty = types::with_dimensions(input, ty)?;
        return Ok(input.state().alias(name, ty, None));
    }
    input.state().declare_value(path, preamble.template_of);
    if input.kind() == Kind::OpenParen {
        return function(input, ty, path).map(DeclKind::Function);
    }
    let path = Some(path).filter(|&path| input.state().ast.simple_name(path).is_none());
    variable(input, ty, path, name, &mut preamble.attributes).map(DeclKind::Variable)
}

/// `: width`, where a declarator should be. With no name it has no semantic, so any name is a constant's.
fn unnamed_bit_field(input: &mut Stream, ty: Type) -> Parsed<DeclKind> {
    let (name, ty) = (optional_name(input), types::with_dimensions(input, ty)?);
    let bit_width = input.after(Kind::Colon, expression::single)?;
    Ok(DeclKind::Variable(Variable {
        ty,
        path: None,
        name,
        annotations: List::EMPTY,
        bit_width,
        initializer: None,
    }))
}

/// Parses the rest of a variable's declarator, from after its name.
#[inline(always)]
fn variable(
    input: &mut Stream,
    ty: Type,
    path: Option<Path>,
    name: Name,
    attributes: &mut Vec<Attribute>,
) -> Parsed<Variable> {
    let ty = types::with_dimensions(input, ty)?;
    attributes.extend(annotation::attributes(input)?);
    let annotations = annotation::annotations(input)?;
    let bit_width = input.after(Kind::Colon, expression::single)?;
    effect::skip_annotations(input)?;
    effect::skip_state(input)?;
    let initializer = input.after(Kind::Assign, expression::single)?;
    Ok(Variable { ty, path, name, annotations, bit_width, initializer })
}

/// `T x = value` in a condition.
pub fn condition_variable(input: &mut Stream) -> Parsed<Variable> {
    let variable = single_variable(input, &mut Preamble::default())?;
    if variable.name.symbol == Symbol::EMPTY {
        return input.fail(Expected::Token(Kind::Name));
    }
    if variable.initializer.is_some() { Ok(variable) } else { input.fail(Expected::Token(Kind::Assign)) }
}

/// A variable with specifiers of its own, and perhaps no name.
fn single_variable(input: &mut Stream, preamble: &mut Preamble) -> Parsed<Variable> {
    let ty = types::specifiers(input, preamble)?;
    let name = optional_name(input);
    let state = input.state();
    if !preamble.definitions.is_empty() {
        state.error(ty.span, "a type cannot be defined here");
    }
    state.declare(name, WordKind::Value, None);
    variable(input, ty, None, name, &mut preamble.attributes)
}

fn parameter(input: &mut Stream) -> Parsed<DeclId> {
    let mut preamble = Preamble { attributes: annotation::attributes(input)?, ..Preamble::default() };
    let start = input.position();
    let variable = single_variable(input, &mut preamble)?;
    Ok(finish(input, DeclKind::Variable(variable), &preamble.attributes, start))
}

/// Parses the rest of a function, from after its name.
fn function(input: &mut Stream, result: Type, name: Path) -> Parsed<Function> {
    scoped(input, |input| {
        let state = input.state();
        // Defined out of line, it still sees the names of its struct or namespace, and of those around it.
        for outer in std::iter::successors(name.qualifier(), |path| path.qualifier()).take(MAX_QUALIFIERS) {
            let members = state.resolve(outer).members();
            state.scopes.import(state.scopes.current, members);
        }
        let is_void = input.kind_ahead(2) == Kind::CloseParen && input.ahead(1).symbol == Symbol::VOID;
        let parameters = match is_void {
            true => input.parse(parenthesised(custom(self::name)).map(|_| Vec::new()))?,
            false => input.parse(parenthesised(commas(custom(parameter))))?,
        };
        let parameters = input.state().ast.decl_lists.add(parameters);
        let is_const = input.ahead(0).modifier() == Modifiers::CONST && input.eat(Kind::Modifier);
        let result = types::with_dimensions(input, result)?;
        let annotations = annotation::annotations(input)?;
        effect::skip_annotations(input)?;
        let body = (input.kind() == Kind::OpenBrace).then(|| body(input, name)).transpose()?;
        Ok(Function { result, name, parameters, is_const, annotations, body })
    })
}

/// A function's body, which stays tokens if it may.
fn body(input: &mut Stream, function: Path) -> Parsed<StmtId> {
    let start = input.position();
    if !(input.state().may_defer && skip_braces(input)) {
        // The error that is bound to come after an unclosed body is best found by parsing the rest in order.
        input.state().may_defer = false;
        return input.parse(inner(|rules| rules.block));
    }
    let end = input.position();
    let span = input.since(start);
    let state = input.state();
    Ok(state.defer(state.ast.last(function).name, start..end, span))
}

/// Skips from a `{` through its `}`. If there is none, it returns false and has skipped nothing.
fn skip_braces(input: &mut Stream) -> bool {
    let (start, mut depth) = (input.save(), 0);
    while let Some(token) = input.next_ref() {
        match token.kind {
            Kind::OpenBrace => depth += 1,
            Kind::CloseBrace if depth == 1 => return true,
            Kind::CloseBrace => depth -= 1,
            _ => {}
        }
    }
    input.rewind(start);
    false
}

/// `operator T() { .. }`
fn conversion(input: &mut Stream) -> Parsed<DeclKind> {
    let keyword = name_of(input.bump());
    let result = types::specifiers(input, &mut Preamble::default())?;
    let name = input.state().simple_path(keyword);
    let function = function(input, result, name)?;
    if function.body.is_none() {
        input.expect(Kind::Semicolon)?;
    }
    Ok(DeclKind::Function(function))
}

fn buffer(input: &mut Stream) -> Parsed<DeclKind> {
    let is_tbuffer = input.bump().kind == Kind::Tbuffer;
    let head =
        custom(name).then(custom(annotation::annotations)).then_ignore(custom(effect::skip_annotations));
    let ((name, annotations), members) = input.parse(head.then(custom(members)))?;
    Ok(DeclKind::Buffer(Buffer { is_tbuffer, name, annotations, members }))
}

fn namespace(input: &mut Stream) -> Parsed<Decls> {
    let start = input.position();
    let is_inline = input.ahead(0).modifier() == Modifiers::INLINE && input.eat(Kind::Modifier);
    input.expect(Kind::Namespace)?;
    if input.kind() == Kind::OpenBrace {
        let kind = DeclKind::Namespace { name: None, members: members(input)? };
        return Ok(smallvec![finish(input, kind, &[], start)]);
    }
    let (name, scope, decl) = named_namespace(input)?;
    let mut decls = smallvec![decl];
    if is_inline {
        let state = input.state();
        state.scopes.import(state.scopes.current, Some(scope));
        let kind = DeclKind::UsingNamespace(state.simple_path(name));
        decls.push(finish(input, kind, &[], start));
    }
    Ok(decls)
}

/// `a { .. }` or `a::b { .. }`
fn named_namespace(input: &mut Stream) -> Parsed<(Name, SyntaxScopeId, DeclId)> {
    let start = input.position();
    let name = name(input)?;
    let ParseState { scopes, symbols, .. } = input.state();
    let scope = scopes
        .declared(scopes.current, name.symbol)
        .and_then(WordKind::members)
        .unwrap_or_else(|| scopes.add());
    scopes.declare(scopes.current, name.symbol, WordKind::Namespace(scope), symbols);
    let members = within(input, scope, |input| {
        match input.after(Kind::Scope, |input| nested(input, named_namespace))? {
            Some((.., decl)) => Ok(input.state().ast.decl_lists.add([decl])),
            None => members(input),
        }
    })?;
    Ok((name, scope, finish(input, DeclKind::Namespace { name: Some(name), members }, &[], start)))
}

fn using(input: &mut Stream, preamble: &mut Preamble) -> Parsed<DeclKind> {
    input.bump();
    let kind = if matches!(input.kind_ahead(1), Kind::Assign | Kind::OpenBracket) {
        let head = custom(name).then(custom(annotation::attributes));
        let ((name, attributes), ty) =
            input.parse(head.then_ignore(token(Kind::Assign)).then(custom(types::type_name)))?;
        preamble.attributes.extend(attributes);
        input.state().alias(name, ty, preamble.template_of)
    } else if input.eat(Kind::Namespace) {
        let path = types::path(input, PathSite::Type)?;
        let meaning = input.state().resolve(path);
        let scopes = &mut input.state().scopes;
        scopes.import(scopes.current, meaning.members());
        DeclKind::UsingNamespace(path)
    } else {
        let says_type = input.eat(Kind::Typename);
        let path = types::path(input, PathSite::Type)?;
        let state = input.state();
        let meaning = state.resolve(path);
        state.declare(
            state.ast.last(path).name,
            if says_type { WordKind::Type(meaning.members()) } else { meaning },
            None,
        );
        DeclKind::Using(path)
    };
    input.expect(Kind::Semicolon).map(|_| kind)
}

fn static_assert(input: &mut Stream) -> Parsed<DeclKind> {
    let arguments = custom(expression::single).then(optional(Kind::Comma, custom(expression::string)));
    let assertion = parenthesised(arguments).delimited_by(token(Kind::StaticAssert), token(Kind::Semicolon));
    input.parse(assertion.map(|(condition, message)| DeclKind::StaticAssert { condition, message }))
}

fn template(input: &mut Stream, mut preamble: Preamble) -> Parsed<Decls> {
    let start = input.position();
    preamble.template_of.get_or_insert(input.state().scopes.current);
    // A template's tree is needed for each instance, so it is made at once.
    let may_defer = std::mem::take(&mut input.state().may_defer);
    let parsed = scoped(input, |input| {
        let parameters =
            input.parse(token(Kind::Template).ignore_then(angled_commas(custom(template_parameter))))?;
        preamble.attributes.extend(annotation::attributes(input)?);
        Ok((parameters, after_preamble(input, preamble)?))
    });
    input.state().may_defer = may_defer;
    let (parameters, decls) = parsed?;
    let span = input.since(start);
    let state = input.state();
    let [decl] = decls[..] else {
        state.error(span, "a template must declare exactly one thing");
        return Ok(Decls::new());
    };
    let parameters = state.ast.template_parameters.add(parameters);
    Ok(smallvec![state.decl(DeclKind::Template { parameters, decl }, List::EMPTY, span)])
}

/// `template struct S<int>;` or `extern template int f<int>(int);`
fn instantiation(input: &mut Stream, preamble: Preamble) -> Parsed<Decls> {
    let start = input.position();
    input.eat(Kind::Modifier);
    input.bump();
    let decls = declarators(input, preamble)?;
    Ok(decls.into_iter().map(|decl| finish(input, DeclKind::Instantiation(decl), &[], start)).collect())
}

fn template_parameter(input: &mut Stream) -> Parsed<TemplateParameter> {
    // `typename T::type n` is a value.
    let is_type = matches!(input.kind(), Kind::Typename | Kind::Class)
        && !(input.kind_ahead(1) == Kind::Name && matches!(input.kind_ahead(2), Kind::Scope | Kind::Less))
        && input.kind_ahead(1) != Kind::Scope;
    let kind = match input.kind() {
        _ if is_type => input.parse(any().to(TemplateParameterKind::Type))?,
        Kind::Template => {
            let own = angled_commas(custom(|input| nested(input, template_parameter)));
            let keyword = token(Kind::Typename).or(token(Kind::Class));
            scoped(input, |input| input.check(group((token(Kind::Template), own, keyword))))?;
            TemplateParameterKind::Template
        }
        _ => TemplateParameterKind::Value(types::type_name(input)?),
    };
    let (name, is_value) = (optional_name(input), matches!(kind, TemplateParameterKind::Value(_)));
    let default = input.after(Kind::Assign, |input| match is_value {
        true => expression::in_angle_brackets(input).map(TemplateArgument::Value),
        false => types::type_name(input).map(TemplateArgument::Type),
    })?;
    input.state().declare(name, if is_value { WordKind::Value } else { WordKind::Type(None) }, None);
    Ok(TemplateParameter { name, kind, default })
}

impl ParseState<'_> {
    /// Declares `name` in `owner`, or else in the current scope.
    fn declare(&mut self, name: Name, meaning: WordKind, owner: Option<SyntaxScopeId>) {
        self.scopes.declare(owner.unwrap_or(self.scopes.current), name.symbol, meaning, self.symbols);
    }

    /// Declares a variable or function, unless `path` is qualified and so names one that is declared already.
    fn declare_value(&mut self, path: Path, template_of: Option<SyntaxScopeId>) {
        if let Some(name) = self.ast.simple_name(path) {
            self.declare(
                name,
                if template_of.is_some() { WordKind::Template } else { WordKind::Value },
                template_of,
            );
        }
    }

    fn alias(&mut self, name: Name, ty: TypeId, template_of: Option<SyntaxScopeId>) -> DeclKind {
        let meaning = self.type_meaning(self.ast[ty].base);
        self.declare(name, meaning, template_of);
        DeclKind::Alias { name, ty }
    }
}
