//! Expressions: one precedence climb over operands with their prefixes and postfixes.

use chumsky::prelude::*;
use smallvec::SmallVec;

use super::error::Expected;
use super::input::{Parsed, Steps, Stream, braced_commas, deepen, nested, parenthesised, token};
use super::scope::WordKind;
use super::types::{self, PathSite};
use crate::arena::List;
use crate::ast::{ExprId, ExprKind, Literal, LiteralId, MAX_RUN, UnaryOp};
use crate::operator::{Infix, Precedence, infix};
use crate::token::Kind;
use crate::{Symbol, literal};

/// The meaning of a `>` that stands outside any brackets.
#[derive(Clone, Copy, PartialEq)]
enum Greater {
    Operator,
    ClosesTemplate,
}

/// Any expression, commas included.
pub fn any(input: &mut Stream) -> Parsed<ExprId> {
    climb(input, Precedence::Lowest, Greater::Operator)
}

/// An expression that stops at a comma.
pub fn single(input: &mut Stream) -> Parsed<ExprId> {
    climb(input, Precedence::Comma, Greater::Operator)
}

/// An expression that stops at a comma or a `>`.
pub fn in_angle_brackets(input: &mut Stream) -> Parsed<ExprId> {
    climb(input, Precedence::Comma, Greater::ClosesTemplate)
}

/// `(a, b)`
pub fn arguments(input: &mut Stream) -> Parsed<List<ExprId>> {
    let mut arguments = SmallVec::<[ExprId; 16]>::new();
    input.expect(Kind::OpenParen)?;
    while if arguments.is_empty() { input.kind() != Kind::CloseParen } else { input.eat(Kind::Comma) } {
        arguments.push(single(input)?);
    }
    input.expect(Kind::CloseParen)?;
    Ok(input.state().ast.expr_lists.add(arguments.iter().copied()))
}

/// An expression whose operators all bind tighter than `floor`.
fn climb(input: &mut Stream, floor: Precedence, greater: Greater) -> Parsed<ExprId> {
    nested(input, |input| {
        let start = input.position();
        let (mut left, mut count) = (operand(input)?, 0);
        loop {
            let next = input.kind();
            let Some((operator, precedence)) = infix(next) else { return Ok(left) };
            let closes =
                greater == Greater::ClosesTemplate && matches!(next, Kind::Greater | Kind::ShiftRight);
            if precedence <= floor || closes {
                return Ok(left);
            }
            count += 1;
            if count <= MAX_RUN {
                deepen(input)?;
            }
            input.bump();
            if next == Kind::ShiftRight {
                input.bump();
            }
            let kind = match operator {
                Infix::Binary(op) => ExprKind::Binary(op, left, climb(input, precedence, greater)?),
                Infix::Comma => ExprKind::Comma(left, climb(input, precedence, greater)?),
                Infix::Assign(op) => {
                    ExprKind::Assign { op, target: left, value: climb(input, Precedence::Comma, greater)? }
                }
                Infix::Conditional => {
                    let then = any(input)?;
                    input.expect(Kind::Colon)?;
                    let otherwise = climb(input, Precedence::Comma, greater)?;
                    ExprKind::Conditional { condition: left, then, otherwise }
                }
            };
            left = finish(input, kind, start);
        }
    })
}

#[inline(always)]
fn finish(input: &mut Stream, kind: ExprKind, start: usize) -> ExprId {
    let span = input.since(start);
    input.state().expr(kind, span)
}

/// An expression with no binary operator outside brackets.
fn operand(input: &mut Stream) -> Parsed<ExprId> {
    let start = input.position();
    let base = match input.kind() {
        Kind::Name | Kind::Scope | Kind::Operator => named(input)?,
        Kind::Number | Kind::Char => {
            let value = number(input);
            finish(input, ExprKind::Literal(value), start)
        }
        Kind::OpenParen if !input.state().starts_cast(start) => {
            input.bump();
            let inner = any(input)?;
            input.expect(Kind::CloseParen)?;
            inner
        }
        _ => rare_operand(input).map(|kind| finish(input, kind, start))?,
    };
    postfixes(input, base, start)
}

/// A path, or a call of the type that it names.
#[inline(always)]
fn named(input: &mut Stream) -> Parsed<ExprId> {
    let start = input.position();
    let path = types::path(input, PathSite::Expression)?;
    if input.kind() != Kind::OpenParen || !matches!(input.state().resolve(path), WordKind::Type(_)) {
        return Ok(finish(input, ExprKind::Path(path), start));
    }
    let span = input.since(start);
    let kind = ExprKind::Construct { ty: input.state().named_type(path, span), arguments: arguments(input)? };
    Ok(finish(input, kind, start))
}

#[inline(never)]
fn rare_operand(input: &mut Stream) -> Parsed<ExprKind> {
    Ok(match input.kind() {
        Kind::Plus => prefixed(input, UnaryOp::Plus)?,
        Kind::Minus => prefixed(input, UnaryOp::Negate)?,
        Kind::Not => prefixed(input, UnaryOp::Not)?,
        Kind::Tilde => prefixed(input, UnaryOp::Complement)?,
        Kind::Increment => prefixed(input, UnaryOp::PreIncrement)?,
        Kind::Decrement => prefixed(input, UnaryOp::PreDecrement)?,
        Kind::Sizeof => size_of(input)?,
        Kind::OpenParen => cast(input)?,
        Kind::Typename | Kind::Decltype | Kind::Modifier => {
            ExprKind::Construct { ty: nested(input, types::type_name)?, arguments: arguments(input)? }
        }
        Kind::True | Kind::False => {
            let value = Literal::Bool(input.bump().kind == Kind::True);
            ExprKind::Literal(input.state().ast.literals.push(value))
        }
        Kind::String => {
            let value = Literal::String(string(input)?);
            ExprKind::Literal(input.state().ast.literals.push(value))
        }
        Kind::This => input.parse(token(Kind::This).to(ExprKind::This))?,
        Kind::OpenBrace => {
            let elements = nested(input, |input| input.parse(braced_commas(custom(single))))?;
            ExprKind::InitList(input.state().ast.expr_lists.add(elements))
        }
        _ => return input.fail(Expected::Expression),
    })
}

fn prefixed(input: &mut Stream, op: UnaryOp) -> Parsed<ExprKind> {
    input.bump();
    Ok(ExprKind::Unary(op, nested(input, operand)?))
}

fn cast(input: &mut Stream) -> Parsed<ExprKind> {
    let cast = parenthesised(custom(types::type_name)).then(custom(operand));
    nested(input, |input| input.parse(cast.map(|(ty, value)| ExprKind::Cast { ty, value })))
}

fn size_of(input: &mut Stream) -> Parsed<ExprKind> {
    input.bump();
    let inside = input.position() + 1;
    nested(input, |input| match input.kind() == Kind::OpenParen && input.state().starts_type(inside) {
        true => input.parse(parenthesised(custom(types::type_name))).map(ExprKind::SizeOfType),
        false => operand(input).map(ExprKind::SizeOfValue),
    })
}

#[inline(always)]
fn postfixes(input: &mut Stream, mut base: ExprId, start: usize) -> Parsed<ExprId> {
    loop {
        let kind = match input.kind() {
            Kind::Dot => {
                input.bump();
                ExprKind::Member { base, member: types::path(input, PathSite::Member)? }
            }
            Kind::OpenParen => ExprKind::Call { callee: base, arguments: arguments(input)? },
            Kind::OpenBracket => {
                let index = custom(any).delimited_by(token(Kind::OpenBracket), token(Kind::CloseBracket));
                ExprKind::Index { base, index: input.parse(index)? }
            }
            Kind::Increment | Kind::Decrement => match input.bump().kind {
                Kind::Increment => ExprKind::Unary(UnaryOp::PostIncrement, base),
                _ => ExprKind::Unary(UnaryOp::PostDecrement, base),
            },
            _ => return Ok(base),
        };
        deepen(input)?;
        base = finish(input, kind, start);
    }
}

/// Reads a number or character token.
fn number(input: &mut Stream) -> LiteralId {
    let token = input.bump();
    let state = input.state();
    if let Some(&known) = state.numbers.get(&token.symbol) {
        return known;
    }
    let text = token.text(state.symbols);
    let value = if token.kind == Kind::Char {
        literal::character(text).map(Literal::Char)
    } else {
        literal::number(text)
    };
    match value {
        Ok(value) => *state.numbers.get_or_insert_with(token.symbol, || state.ast.literals.push(value)),
        Err(message) => {
            state.error(token.span, message);
            state.ast.literals.push(Literal::Bool(false))
        }
    }
}

/// One or more strings, joined.
pub fn string(input: &mut Stream) -> Parsed<Symbol> {
    let tokens: Vec<_> = input.parse(token(Kind::String).repeated().at_least(1).collect())?;
    let symbols = &mut *input.state().symbols;
    let text = Vec::from_iter(tokens.iter().map(|token| literal::unquote(token.text(symbols)))).concat();
    Ok(symbols.intern(&text))
}
