//! The expression of an `#if`: 64-bit integer arithmetic, signed unless an operand is not.

use super::{MAX_NESTING, Preprocessor};
use crate::ast::{BinaryOp, IntSuffix, Literal};
use crate::operator::{Infix, Precedence, infix};
use crate::token::{Kind, Token};
use crate::{Diagnostic, Span, Symbol, Symbols, literal};

impl Preprocessor<'_, '_> {
    /// Whether the condition on `line` holds. One that is in error does not.
    pub(super) fn evaluate(&mut self, line: &[Token], directive: Span) -> bool {
        let tokens = self.in_isolation(line, Self::next_in_condition);
        let end = line.last().map_or(directive, |last| last.span);
        let mut evaluator = Evaluator { tokens: &tokens, symbols: self.symbols, end, depth: 0 };
        let value =
            evaluator.above(Precedence::Lowest).and_then(|value| evaluator.expect(Kind::End).map(|()| value));
        match value {
            Ok(Integer { divided_by_zero: Some(span), .. }) => {
                self.error(span, "division by zero in a condition")
            }
            Ok(value) => return value.bits != 0,
            Err(error) => self.report(error),
        }
        false
    }

    /// The next expanded token, with `defined X` turned into a number.
    fn next_in_condition(&mut self) -> Token {
        let token = self.next_expanded();
        if token.kind != Kind::Name || self.text(token) != "defined" {
            return token;
        }
        let has_parentheses = self.next_if(Kind::OpenParen).is_some();
        let name =
            self.next_if(Kind::Name).filter(|_| !has_parentheses || self.next_if(Kind::CloseParen).is_some());
        if name.is_none() {
            self.error(token.span, "expected `defined NAME` or `defined(NAME)`");
        }
        let is_defined = name.is_some_and(|name| self.test_macro(name.symbol).is_some());
        Token::new(Kind::Number, self.symbols.intern(if is_defined { "1" } else { "0" }), token.span)
    }
}

#[derive(Clone, Copy)]
struct Integer {
    bits: u64,
    is_unsigned: bool,
    /// Where a division by zero was made. It travels with the value, since it is no error in an operand that `&&`, `||` or `?:` passes over.
    divided_by_zero: Option<Span>,
}

impl Integer {
    fn signed(bits: impl Into<u64>) -> Self {
        Self { bits: bits.into(), is_unsigned: false, divided_by_zero: None }
    }
}

struct Evaluator<'a> {
    tokens: &'a [Token],
    symbols: &'a Symbols,
    end: Span,
    depth: usize,
}

type Evaluated = Result<Integer, Diagnostic>;

impl Evaluator<'_> {
    fn peek(&self) -> Token {
        self.tokens.first().copied().unwrap_or(Token::new(Kind::End, Symbol::EMPTY, self.end))
    }

    fn next(&mut self) -> Token {
        let token = self.peek();
        self.tokens = self.tokens.get(1..).unwrap_or_default();
        token
    }

    fn expect(&mut self, kind: Kind) -> Result<(), Diagnostic> {
        let token = self.next();
        let message = match kind {
            _ if token.kind == kind => return Ok(()),
            Kind::End => format!("unexpected `{}` in a condition", token.text(self.symbols)),
            _ => format!("expected `{}` in a condition", kind.spelling()),
        };
        Err(Diagnostic::error(token.span, message))
    }

    /// Evaluates an expression whose operators all bind tighter than `floor`.
    fn above(&mut self, floor: Precedence) -> Evaluated {
        self.depth += 1;
        if self.depth > MAX_NESTING {
            return Err(Diagnostic::error(
                self.peek().span,
                format!("this nests more than {MAX_NESTING} deep"),
            ));
        }
        let mut left = self.operand()?;
        while let Some((operator, precedence)) = infix(self.peek().kind).filter(|&(_, found)| found > floor) {
            let span = self.next().span;
            left = match operator {
                Infix::Binary(op) => apply(op, left, self.above(precedence)?, span),
                Infix::Comma => self.above(precedence)?,
                Infix::Conditional => self.choose(left)?,
                Infix::Assign(_) => return Err(Diagnostic::error(span, "a condition cannot assign")),
            };
        }
        self.depth -= 1;
        Ok(left)
    }

    fn choose(&mut self, condition: Integer) -> Evaluated {
        let then = self.above(Precedence::Lowest)?;
        self.expect(Kind::Colon)?;
        let otherwise = self.above(Precedence::Comma)?;
        let chosen = if condition.bits != 0 { then } else { otherwise };
        Ok(Integer {
            bits: chosen.bits,
            is_unsigned: then.is_unsigned || otherwise.is_unsigned,
            divided_by_zero: condition.divided_by_zero.or(chosen.divided_by_zero),
        })
    }

    fn operand(&mut self) -> Evaluated {
        let token = self.next();
        let text = token.text(self.symbols);
        let error = |message| Diagnostic::error(token.span, message);
        match token.kind {
            Kind::Name => Ok(Integer::signed(text == "true")),
            Kind::Char => literal::character(text).map(Integer::signed).map_err(error),
            Kind::Number => match literal::number(text).map_err(error)? {
                Literal::Int { value, suffix, .. } => {
                    let has_u = matches!(
                        suffix,
                        IntSuffix::Unsigned | IntSuffix::UnsignedLong | IntSuffix::UnsignedLongLong
                    );
                    Ok(Integer {
                        is_unsigned: has_u || i64::try_from(value).is_err(),
                        ..Integer::signed(value)
                    })
                }
                _ => Err(error("a condition cannot use floating-point numbers".into())),
            },
            Kind::OpenParen => {
                let value = self.above(Precedence::Lowest)?;
                self.expect(Kind::CloseParen).map(|()| value)
            }
            Kind::Plus | Kind::Minus | Kind::Tilde | Kind::Not => {
                let value = self.above(Precedence::Product)?;
                Ok(match token.kind {
                    Kind::Minus => Integer { bits: value.bits.wrapping_neg(), ..value },
                    Kind::Tilde => Integer { bits: !value.bits, ..value },
                    Kind::Not => Integer { bits: (value.bits == 0).into(), is_unsigned: false, ..value },
                    _ => value,
                })
            }
            _ => Err(error("expected a value in a condition".into())),
        }
    }
}

fn apply(op: BinaryOp, left: Integer, right: Integer, span: Span) -> Integer {
    let is_shift = matches!(op, BinaryOp::ShiftLeft | BinaryOp::ShiftRight);
    let is_unsigned = left.is_unsigned || (right.is_unsigned && !is_shift);
    // 128 bits hold either kind of operand exactly.
    let widen = |bits: u64| if is_unsigned { i128::from(bits) } else { i128::from(bits as i64) };
    let (a, b) = (widen(left.bits), widen(right.bits));
    let divided_by_zero = left.divided_by_zero.or(right.divided_by_zero);
    let number = |value: i128| Integer { bits: value as u64, is_unsigned, divided_by_zero };
    let truth = |holds: bool| Integer { divided_by_zero, ..Integer::signed(holds) };
    match op {
        BinaryOp::Add => number(a + b),
        BinaryOp::Subtract => number(a - b),
        BinaryOp::Multiply => number(a.wrapping_mul(b)),
        BinaryOp::Divide | BinaryOp::Remainder if b == 0 => Integer { divided_by_zero: Some(span), ..left },
        BinaryOp::Divide => number(a / b),
        BinaryOp::Remainder => number(a % b),
        BinaryOp::ShiftLeft => number(a << right.bits.min(64)),
        BinaryOp::ShiftRight => number(a >> right.bits.min(64)),
        BinaryOp::BitAnd => number(a & b),
        BinaryOp::BitOr => number(a | b),
        BinaryOp::BitXor => number(a ^ b),
        BinaryOp::Less => truth(a < b),
        BinaryOp::Greater => truth(a > b),
        BinaryOp::LessEqual => truth(a <= b),
        BinaryOp::GreaterEqual => truth(a >= b),
        BinaryOp::Equal => truth(a == b),
        BinaryOp::NotEqual => truth(a != b),
        BinaryOp::And if a == 0 => Integer { divided_by_zero: left.divided_by_zero, ..truth(false) },
        BinaryOp::Or if a != 0 => Integer { divided_by_zero: left.divided_by_zero, ..truth(true) },
        BinaryOp::And | BinaryOp::Or => truth(b != 0),
    }
}
