//! Paths, template arguments and types.

use chumsky::prelude::*;
use smallvec::SmallVec;

use super::ParseState;
use super::error::Expected;
use super::input::{Parsed, Steps, Stream, angled_commas, name, name_of, nested, parenthesised, token};
use super::rules::{Preamble, inner};
use super::scope::{Qualifier, WordKind};
use crate::Span;
use crate::arena::List;
use crate::ast::{BaseType, ExprId, MatrixOrder, Modifiers, Name, Path, Segment};
use crate::ast::{TemplateArgument, Type, TypeId};
use crate::operator::infix;
use crate::token::{Flags, Kind};

/// Where a path stands, which decides what a `<` after a name is.
#[derive(Clone, Copy, PartialEq)]
pub enum PathSite {
    /// In a type, where a `<` always opens template arguments.
    Type,
    /// In an expression, where a `<` opens arguments or compares, depending on what the name means.
    Expression,
    /// After a `.`, where we cannot look the name up.
    Member,
    /// In a declarator, where a `<` opens arguments only after a type or template, since an effect's annotation may
    /// follow a name.
    Declarator,
}

#[inline(always)]
pub fn path(input: &mut Stream, position: PathSite) -> Parsed<Path> {
    if input.kind() != Kind::Name || matches!(input.kind_ahead(1), Kind::Scope | Kind::Less) {
        return long_path(input, position);
    }
    let name = name_of(input.bump());
    Ok(input.state().simple_path(name))
}

/// A path that may be more than one name, as few are.
#[cold]
fn long_path(input: &mut Stream, position: PathSite) -> Parsed<Path> {
    let is_global = input.eat(Kind::Scope);
    let mut qualifier = if is_global { Qualifier::GLOBAL } else { Qualifier::None };
    let mut segments = SmallVec::<[Segment; 2]>::new();
    loop {
        let (segment, meaning) = segment(input, qualifier, position)?;
        segments.push(segment);
        if !input.eat(Kind::Scope) {
            return Ok(Path { is_global, segments: input.state().ast.segments.add(segments) });
        }
        qualifier = Qualifier::of(segment.name.symbol, meaning);
    }
}

#[inline]
fn segment(input: &mut Stream, qualifier: Qualifier, position: PathSite) -> Parsed<(Segment, WordKind)> {
    let says_template = input.eat(Kind::Template);
    let is_operator = input.kind() == Kind::Operator;
    let name = if is_operator { operator_name(input)? } else { name(input)? };
    let index = input.position() - 1;
    let next = input.kind();
    let state = input.state();
    let meaning = match position {
        PathSite::Member if next != Kind::Scope => state.guess_member(index),
        _ => state.scopes.look_up(qualifier, name.symbol, state.symbols),
    };
    let has_arguments = next == Kind::Less
        && match position {
            _ if says_template || is_operator => true,
            PathSite::Type => true,
            PathSite::Declarator => meaning != WordKind::Value,
            PathSite::Expression | PathSite::Member => state.takes_arguments(meaning, index),
        };
    let arguments = has_arguments.then(|| template_arguments(input)).transpose()?;
    Ok((Segment { name, arguments }, meaning))
}

fn operator_name(input: &mut Stream) -> Parsed<Name> {
    let start = input.position();
    input.bump();
    let kind = input.kind();
    let spelling = match kind {
        Kind::OpenParen => input.parse(token(kind).then(token(Kind::CloseParen)).to("()"))?,
        Kind::OpenBracket => input.parse(token(kind).then(token(Kind::CloseBracket)).to("[]"))?,
        Kind::ShiftRight => input.parse(token(kind).then(token(Kind::Greater)).to(">>"))?,
        Kind::Not | Kind::Tilde | Kind::Increment | Kind::Decrement => input.bump().kind.spelling(),
        _ if infix(kind).is_some() && kind != Kind::Question => input.bump().kind.spelling(),
        _ => return input.fail(Expected::Operator),
    };
    Ok(Name {
        symbol: input.state().symbols.intern(&format!("operator{spelling}")),
        span: input.since(start),
    })
}

fn template_arguments(input: &mut Stream) -> Parsed<List<TemplateArgument>> {
    let arguments = nested(input, |input| input.parse(angled_commas(custom(template_argument))))?;
    Ok(input.state().ast.template_arguments.add(arguments))
}

pub fn template_argument(input: &mut Stream) -> Parsed<TemplateArgument> {
    let index = input.position();
    if input.state().starts_type(index) {
        type_name(input).map(TemplateArgument::Type)
    } else {
        input.parse(inner(|rules| rules.template_value)).map(TemplateArgument::Value)
    }
}

/// A type with no declarator, as in a cast: `const float[2]`.
pub fn type_name(input: &mut Stream) -> Parsed<TypeId> {
    let ty = specifiers(input, &mut Preamble::default())?;
    with_dimensions(input, ty)
}

/// The part of a declaration before its declarators: modifiers around a base type.
pub fn specifiers(input: &mut Stream, preamble: &mut Preamble) -> Parsed<Type> {
    let (start, flags) = (input.position(), input.ahead(0).flags);
    let mut modifiers = modifiers(input, preamble)?;
    let base = base_type(input, modifiers, preamble)?;
    let span = input.since(start);
    modifiers |= self::modifiers(input, preamble)?;
    let pack_matrix = match flags {
        _ if flags.contains(Flags::ROW_MAJOR) => Some(MatrixOrder::RowMajor),
        _ if flags.contains(Flags::COLUMN_MAJOR) => Some(MatrixOrder::ColumnMajor),
        _ => None,
    };
    Ok(Type { modifiers, base, dimensions: List::EMPTY, pack_matrix, span })
}

#[inline(always)]
pub fn modifiers(input: &mut Stream, preamble: &mut Preamble) -> Parsed<Modifiers> {
    let next = input.ahead(0);
    let is_plain_name = next.kind == Kind::Name && next.modifier().is_empty();
    if is_plain_name { Ok(Modifiers::empty()) } else { modifier_list(input, preamble) }
}

fn modifier_list(input: &mut Stream, preamble: &mut Preamble) -> Parsed<Modifiers> {
    let mut modifiers = Modifiers::empty();
    loop {
        let index = input.position();
        match input.kind() {
            _ if input.state().is_modifier(index) => modifiers |= input.bump().modifier(),
            Kind::Typedef => preamble.is_typedef = input.eat(Kind::Typedef),
            Kind::OpenBracket if input.kind_ahead(1) == Kind::OpenBracket => {
                preamble.attributes.extend(input.parse(inner(|rules| rules.attributes))?);
            }
            _ => return Ok(modifiers),
        }
    }
}

fn base_type(input: &mut Stream, modifiers: Modifiers, preamble: &mut Preamble) -> Parsed<BaseType> {
    let next = input.ahead(0);
    if modifiers.intersects(Modifiers::UNSIGNED | Modifiers::SIGNED) && !names_type(input) {
        let state = input.state();
        let int = Name { symbol: state.symbols.intern("int"), span: next.span };
        return Ok(BaseType::Named(state.simple_path(int)));
    }
    match next.kind {
        Kind::Struct | Kind::Class | Kind::Interface => {
            nested(input, |input| (input.state().rules.structure)(input, preamble))
        }
        Kind::Enum => nested(input, |input| (input.state().rules.enumeration)(input, preamble)),
        Kind::Decltype => input.parse(
            token(Kind::Decltype)
                .ignore_then(parenthesised(inner(|rules| rules.expression)))
                .map(BaseType::Of),
        ),
        Kind::Name | Kind::Scope | Kind::Typename => {
            input.eat(Kind::Typename);
            Ok(BaseType::Named(path(input, PathSite::Type)?))
        }
        _ => input.fail(Expected::Type),
    }
}

/// Whether the next token is the name of a type.
fn names_type(input: &mut Stream) -> bool {
    let next = input.ahead(0);
    let state = input.state();
    next.kind == Kind::Name
        && matches!(state.scopes.look_up(Qualifier::None, next.symbol, state.symbols), WordKind::Type(_))
}

/// Reads any `[n]` that come next, and adds `ty` with those dimensions to the tree.
#[inline]
pub fn with_dimensions(input: &mut Stream, ty: Type) -> Parsed<TypeId> {
    let dimensions = if input.kind() == Kind::OpenBracket { dimensions(input)? } else { List::EMPTY };
    Ok(input.state().ast.types.push(Type { dimensions, ..ty }))
}

#[cold]
fn dimensions(input: &mut Stream) -> Parsed<List<Option<ExprId>>> {
    let mut dimensions = SmallVec::<[Option<ExprId>; 2]>::new();
    while input.kind() == Kind::OpenBracket && input.kind_ahead(1) != Kind::OpenBracket {
        let size = inner(|rules| rules.expression).or_not();
        dimensions.push(input.parse(size.delimited_by(token(Kind::OpenBracket), token(Kind::CloseBracket)))?);
        if dimensions.len() > crate::ast::MAX_DEPTH as usize {
            return input.fail(Expected::LessNesting);
        }
    }
    Ok(input.state().ast.dimensions.add(dimensions))
}

impl ParseState<'_> {
    #[inline(always)]
    pub fn simple_path(&mut self, name: Name) -> Path {
        Path { is_global: false, segments: self.ast.segments.add([Segment { name, arguments: None }]) }
    }

    /// The type that `path` alone names.
    pub fn named_type(&mut self, path: Path, span: Span) -> TypeId {
        let (modifiers, base) = (Modifiers::empty(), BaseType::Named(path));
        self.ast.types.push(Type { modifiers, base, dimensions: List::EMPTY, pack_matrix: None, span })
    }

    /// The meaning that an alias of `base` has.
    pub fn type_meaning(&mut self, base: BaseType) -> WordKind {
        WordKind::Type(match base {
            BaseType::Named(path) => self.resolve(path).members(),
            BaseType::Defined(decl) => self.members.get(&decl).copied(),
            BaseType::Of(_) => None,
        })
    }
}
