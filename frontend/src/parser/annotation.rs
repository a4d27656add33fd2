//! What decorates a declaration: attributes before it, and semantics, `register` and `packoffset` after.

use chumsky::prelude::*;
use stdlib::Stages;

use super::input::{Parsed, Steps, Stream, commas, name, name_of, optional, parenthesised, token};
use super::{ParseState, expression};
use crate::arena::List;
use crate::ast::{Annotation, Attribute, Name, Register};
use crate::token::Kind;
use crate::{Span, Symbol};

/// Any number of `[a(..)]` and `[[n::a(..), b]]`.
#[inline(always)]
pub fn attributes(input: &mut Stream) -> Parsed<Vec<Attribute>> {
    if input.kind() == Kind::OpenBracket { attribute_lists(input) } else { Ok(Vec::new()) }
}

#[cold]
fn attribute_lists(input: &mut Stream) -> Parsed<Vec<Attribute>> {
    let mut attributes = Vec::new();
    while input.kind() == Kind::OpenBracket {
        let (open, close) = (token(Kind::OpenBracket), token(Kind::CloseBracket));
        let list = commas(custom(attribute)).delimited_by(open, close);
        let is_double = input.kind_ahead(1) == Kind::OpenBracket;
        attributes.extend(if is_double {
            input.parse(list.delimited_by(open, close))
        } else {
            input.parse(list)
        }?);
    }
    Ok(attributes)
}

fn attribute(input: &mut Stream) -> Parsed<Attribute> {
    let start = input.position();
    let (namespace, name) = match input.parse(custom(word).then(optional(Kind::Scope, custom(word))))? {
        (namespace, Some(name)) => (Some(namespace), name),
        (name, None) => (None, name),
    };
    let arguments = if input.kind() == Kind::OpenParen { expression::arguments(input)? } else { List::EMPTY };
    Ok(Attribute { namespace, name, arguments, span: input.since(start) })
}

/// A name or a keyword.
fn word(input: &mut Stream) -> Parsed<Name> {
    let next = input.ahead(0);
    let is_literal = next.kind.has_text() && next.kind != Kind::Name;
    if next.symbol == Symbol::EMPTY || is_literal { name(input) } else { Ok(name_of(input.bump())) }
}

/// Any number of `: SEMANTIC`, `: register(..)` and `: packoffset(..)`. It stops before a bit-field's width.
#[inline(always)]
pub fn annotations(input: &mut Stream) -> Parsed<List<Annotation>> {
    if input.kind() == Kind::Colon { annotation_list(input) } else { Ok(List::EMPTY) }
}

#[cold]
fn annotation_list(input: &mut Stream) -> Parsed<List<Annotation>> {
    let mut annotations = Vec::new();
    while input.kind() == Kind::Colon {
        let (colon, next, after) = (token(Kind::Colon), input.ahead(1), input.kind_ahead(2));
        let is_access =
            matches!(next.text(input.state().symbols), "read" | "write") && after == Kind::OpenParen;
        let continues_expression = after != Kind::Comma
            && after != Kind::Assign
            && after != Kind::Less
            && (crate::operator::infix(after).is_some() || matches!(after, Kind::Scope | Kind::OpenParen));
        match next.kind {
            Kind::Register => annotations.push(input.parse(colon.ignore_then(custom(register)))?),
            Kind::Packoffset => annotations.push(input.parse(colon.ignore_then(custom(pack_offset)))?),
            Kind::Name if is_access => {
                annotations.push(input.parse(colon.ignore_then(custom(payload_access)))?)
            }
            Kind::Name if !continues_expression => {
                annotations.push(input.parse(colon.ignore_then(custom(name)).map(Annotation::Semantic))?);
            }
            _ => break,
        }
    }
    Ok(input.state().ast.annotations.add(annotations))
}

fn payload_access(input: &mut Stream) -> Parsed<Annotation> {
    let start = input.position();
    let (access, names) = input.parse(custom(name).then(parenthesised(commas(custom(name)))))?;
    let (span, mut stages) = (input.since(start), Stages::empty());
    let state = input.state();
    for name in names {
        match state.symbols.text(name.symbol) {
            "caller" => stages |= Stages::RAY_GENERATION,
            "anyhit" => stages |= Stages::ANY_HIT,
            "closesthit" => stages |= Stages::CLOSEST_HIT,
            "miss" => stages |= Stages::MISS,
            _ => _ = state.invalid(name.span, "expected `caller`, `anyhit`, `closesthit` or `miss`"),
        }
    }
    Ok(Annotation::Access { is_write: state.symbols.text(access.symbol) == "write", stages, span })
}

fn register(input: &mut Stream) -> Parsed<Annotation> {
    let start = input.position();
    let offset = optional(Kind::OpenBracket, custom(expression::any).then_ignore(token(Kind::CloseBracket)));
    let parts = custom(name).then(offset).separated_by(token(Kind::Comma)).at_least(1).collect::<Vec<_>>();
    let parts = input.parse(token(Kind::Register).ignore_then(parenthesised(parts)))?;
    let mut register =
        Register { profile: None, slot: None, offset: None, space: None, span: input.since(start) };
    let state = input.state();
    for (position, &(name, offset)) in parts.iter().enumerate() {
        let text = state.symbols.text(name.symbol);
        let is_profile =
            matches!(text.as_bytes(), [b'v' | b'p' | b'g' | b'h' | b'd' | b'c', b's'] | [_, b's', b'_', ..]);
        if position == 0 && is_profile && parts.len() > 1 {
            register.profile = Some(name);
        } else if let (Some(space), None) = (numbered(text, "space"), register.space) {
            register.space = Some(space);
        } else if let (Some(slot), None, None) = (slot(text), register.slot, register.space) {
            (register.slot, register.offset) = (Some(slot), offset);
        } else {
            state.error(
                name.span,
                format!("`{text}` is not a register such as `t0`, or a space such as `space1`"),
            );
        }
    }
    Ok(Annotation::Register(register))
}

/// The letter and the number of a register. A letter alone is its register 0.
fn slot(text: &str) -> Option<(char, u32)> {
    let letter = text.chars().next().filter(char::is_ascii_alphabetic)?;
    let number = if text.len() == 1 { 0 } else { numbered(text, &text[..1])? };
    Some((letter.to_ascii_lowercase(), number))
}

/// The number that follows `prefix`, which may be in either letter case.
fn numbered(text: &str, prefix: &str) -> Option<u32> {
    let (start, digits) = text.split_at_checked(prefix.len())?;
    digits.parse().ok().filter(|_| start.eq_ignore_ascii_case(prefix))
}

fn pack_offset(input: &mut Stream) -> Parsed<Annotation> {
    let start = input.position();
    let place = custom(name).then(optional(Kind::Dot, custom(name)));
    let (register, component) = input.parse(token(Kind::Packoffset).ignore_then(parenthesised(place)))?;
    let span = input.since(start);
    let state = input.state();
    let register = numbered(state.symbols.text(register.symbol), "c")
        .unwrap_or_else(|| state.invalid(register.span, "expected a constant register such as `c0`"));
    let component = component.map_or(0, |component| match state.symbols.text(component.symbol) {
        "x" | "r" => 0,
        "y" | "g" => 1,
        "z" | "b" => 2,
        "w" | "a" => 3,
        _ => state.invalid(component.span, "expected one component: `x`, `y`, `z` or `w`"),
    });
    Ok(Annotation::PackOffset { register, component, span })
}

impl ParseState<'_> {
    /// Reports a malformed number, and returns one to go on with.
    fn invalid(&mut self, span: Span, message: &str) -> u32 {
        self.error(span, message);
        0
    }
}
