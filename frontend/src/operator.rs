//! The binary operators and their precedence, shared by the parser and by `#if`.

use crate::ast::BinaryOp;
use crate::token::Kind;

/// How tightly an operator binds, loosest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precedence {
    /// Below every operator.
    Lowest,
    Comma,
    /// The assignments and `?:`, which alone group to the right.
    Assignment,
    Or,
    And,
    BitOr,
    BitXor,
    BitAnd,
    Equality,
    Order,
    Shift,
    Sum,
    Product,
}

#[derive(Clone, Copy, Debug)]
pub enum Infix {
    Binary(BinaryOp),
    Assign(Option<BinaryOp>),
    Conditional,
    Comma,
}

#[inline]
pub fn infix(kind: Kind) -> Option<(Infix, Precedence)> {
    let binary = |op, precedence| Some((Infix::Binary(op), precedence));
    let assign = |op| Some((Infix::Assign(Some(op)), Precedence::Assignment));
    match kind {
        Kind::Star => binary(BinaryOp::Multiply, Precedence::Product),
        Kind::Slash => binary(BinaryOp::Divide, Precedence::Product),
        Kind::Percent => binary(BinaryOp::Remainder, Precedence::Product),
        Kind::Plus => binary(BinaryOp::Add, Precedence::Sum),
        Kind::Minus => binary(BinaryOp::Subtract, Precedence::Sum),
        Kind::ShiftLeft => binary(BinaryOp::ShiftLeft, Precedence::Shift),
        Kind::ShiftRight => binary(BinaryOp::ShiftRight, Precedence::Shift),
        Kind::Less => binary(BinaryOp::Less, Precedence::Order),
        Kind::Greater => binary(BinaryOp::Greater, Precedence::Order),
        Kind::LessEqual => binary(BinaryOp::LessEqual, Precedence::Order),
        Kind::GreaterEqual => binary(BinaryOp::GreaterEqual, Precedence::Order),
        Kind::Equal => binary(BinaryOp::Equal, Precedence::Equality),
        Kind::NotEqual => binary(BinaryOp::NotEqual, Precedence::Equality),
        Kind::Ampersand => binary(BinaryOp::BitAnd, Precedence::BitAnd),
        Kind::Caret => binary(BinaryOp::BitXor, Precedence::BitXor),
        Kind::Bar => binary(BinaryOp::BitOr, Precedence::BitOr),
        Kind::And => binary(BinaryOp::And, Precedence::And),
        Kind::Or => binary(BinaryOp::Or, Precedence::Or),
        Kind::StarAssign => assign(BinaryOp::Multiply),
        Kind::SlashAssign => assign(BinaryOp::Divide),
        Kind::PercentAssign => assign(BinaryOp::Remainder),
        Kind::PlusAssign => assign(BinaryOp::Add),
        Kind::MinusAssign => assign(BinaryOp::Subtract),
        Kind::ShiftLeftAssign => assign(BinaryOp::ShiftLeft),
        Kind::ShiftRightAssign => assign(BinaryOp::ShiftRight),
        Kind::AmpersandAssign => assign(BinaryOp::BitAnd),
        Kind::CaretAssign => assign(BinaryOp::BitXor),
        Kind::BarAssign => assign(BinaryOp::BitOr),
        Kind::Assign => Some((Infix::Assign(None), Precedence::Assignment)),
        Kind::Question => Some((Infix::Conditional, Precedence::Assignment)),
        Kind::Comma => Some((Infix::Comma, Precedence::Comma)),
        _ => None,
    }
}
