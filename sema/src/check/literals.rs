//! Literals, and the types that they settle in.
//!
//! A literal has no width until something converts it, so `1.0 / 3` is computed in 64 bits and
//! `c ? 1 : 2` takes the type that is asked of it.

use frontend::Span;
use frontend::ast::{FloatSuffix, IntSuffix, Literal};
use smallvec::SmallVec;
use stdlib::{Numeric, Op, Scalar};

use super::{Checker, Exprs};
use crate::{Expr, ExprId, ExprKind, Type, constant};

/// Whether a literal that `op` gives is the result of an operator. Otherwise it is that of an intrinsic.
fn is_operator(op: Op) -> bool {
    use Op::*;
    matches!(op, Add | Sub | Mul | Div | Rem | Neg | Not | And | Or | Xor | Shl | Shr)
}

impl Checker<'_> {
    pub(super) fn literal(&mut self, literal: Literal, span: Span) -> ExprId {
        // From HLSL 202x literals have C's types.
        let is_typed = self.options.version > 2021;
        let (scalar, bits) = match literal {
            Literal::String(text) => return self.add(ExprKind::String(text), Type::STRING, span),
            Literal::Bool(value) => (Scalar::Bool, value.into()),
            Literal::Char(value) => (Scalar::Uint, value.into()),
            Literal::Int { value, suffix, is_decimal } => {
                let (is_int, is_uint) = (i32::try_from(value).is_ok(), u32::try_from(value).is_ok());
                let scalar = match suffix {
                    IntSuffix::None if !is_typed => Scalar::LiteralInt,
                    // Before then `long` is `int`, for a value that fits 32 bits.
                    IntSuffix::Long if !is_typed && is_decimal && is_int => Scalar::Int,
                    IntSuffix::Long if !is_typed && !is_decimal && is_uint => Scalar::Uint,
                    IntSuffix::UnsignedLong if !is_typed && is_uint => Scalar::Uint,
                    IntSuffix::LongLong if !is_typed => Scalar::Int64,
                    IntSuffix::None if is_int => Scalar::Int,
                    IntSuffix::None if is_uint && !is_decimal => Scalar::Uint,
                    IntSuffix::Unsigned if is_uint => Scalar::Uint,
                    IntSuffix::None | IntSuffix::Long | IntSuffix::LongLong
                        if is_decimal || i64::try_from(value).is_ok() =>
                    {
                        Scalar::Int64
                    }
                    _ => Scalar::Uint64,
                };
                (scalar, constant::integer(scalar, value))
            }
            Literal::Float { value, suffix } => {
                let scalar = match suffix {
                    FloatSuffix::None if !is_typed => Scalar::LiteralFloat,
                    FloatSuffix::Half if self.options.native_16_bit => Scalar::Float16,
                    FloatSuffix::Half if is_typed => Scalar::Half,
                    FloatSuffix::None | FloatSuffix::Float | FloatSuffix::Half => Scalar::Float,
                    FloatSuffix::Double => Scalar::Double,
                };
                (scalar, constant::float(scalar, value))
            }
        };
        self.constant(scalar, bits, span)
    }

    /// The type that a value has when nothing asks for another.
    pub(super) fn concrete(&self, ty: Type) -> Type {
        match ty.numeric() {
            Some(Numeric { scalar, form }) if scalar.is_literal() => Type::of(scalar.concrete(), form),
            _ => ty,
        }
    }

    /// Gives a literal the type that it has when nothing asks for another.
    pub(super) fn make_concrete(&mut self, value: ExprId) -> ExprId {
        match self.ty(value).numeric() {
            Some(numeric) if numeric.scalar.is_literal() => {
                self.settle(value, self.natural_scalar(&[value], numeric.scalar))
            }
            _ => value,
        }
    }

    /// As [`Checker::make_concrete`], for a value that goes into an `aggregate`, whose doubles take all its digits.
    pub(super) fn make_concrete_in(&mut self, value: ExprId, aggregate: Type) -> ExprId {
        let is_of = |ty: Type, scalar| ty.numeric().is_some_and(|numeric| numeric.scalar == scalar);
        let has_doubles = || !self.leaves_agree(aggregate, aggregate, |leaf, _| !is_of(leaf, Scalar::Double));
        match is_of(self.ty(value), Scalar::LiteralFloat) && has_doubles() {
            true => self.settle(value, Scalar::Double),
            false => self.make_concrete(value),
        }
    }

    /// `int` or `float`, unless the values are made of integers that need more.
    pub(super) fn natural_scalar(&self, values: &[ExprId], scalar: Scalar) -> Scalar {
        if scalar != Scalar::LiteralInt {
            return scalar.concrete();
        }
        // Operators work with a sign, whatever literals they are given. So a constant counts only if it is
        // no operator's operand.
        let (mut least, mut most) = (0, 0);
        let mut waiting: SmallVec<[_; 8]> = values.iter().map(|&value| (value, true)).collect();
        while let Some((value, counts)) = waiting.pop() {
            match self.body.exprs[value].kind {
                _ if self.ty(value).numeric().is_none_or(|numeric| numeric.scalar != scalar) => {}
                ExprKind::Constant(bits) if counts => {
                    (least, most) = (least.min(bits as i64), most.max(bits as i64))
                }
                ExprKind::Swizzle(inner, _)
                | ExprKind::Index(inner, _)
                | ExprKind::Comma(_, inner)
                | ExprKind::Convert(inner) => waiting.push((inner, counts)),
                ExprKind::Conditional { then, otherwise, .. } => {
                    waiting.extend([(then, counts), (otherwise, counts)])
                }
                ExprKind::Operation(op, operands) => {
                    let counts = if op == Op::Select { counts } else { !is_operator(op) };
                    waiting.extend(self.body.expr_lists[operands].iter().map(|&operand| (operand, counts)));
                }
                _ => {}
            }
        }
        match (least, most) {
            (..-0x8000_0000, _) | (_, 0x1_0000_0000..) => Scalar::Int64,
            (0, 0x8000_0000..) => Scalar::Uint,
            // A mix such as `0x80000000` and `-1` is about bits, and is not worth a 64-bit type.
            _ => Scalar::Int,
        }
    }

    /// Rebuilds an expression of a literal type so that it has the scalar `to`.
    pub(super) fn settle(&mut self, value: ExprId, to: Scalar) -> ExprId {
        let Expr { kind, ty, span } = self.body.exprs[value];
        let Some(Numeric { scalar: from, form }) = ty.numeric().filter(|numeric| numeric.scalar.is_literal())
        else {
            return value;
        };
        // Arithmetic keeps to the literal's own kind.
        let computed = match to {
            _ if to.is_float() && from.is_float() => to,
            Scalar::Int64 | Scalar::Uint64 if from.is_float() => Scalar::Double,
            Scalar::Int64 | Scalar::Uint64 => Scalar::Int64,
            _ => from.concrete(),
        };
        let (kind, scalar) = match kind {
            ExprKind::Constant(bits) => (ExprKind::Constant(constant::convert(from, to, bits)), to),
            ExprKind::Swizzle(base, lanes) => (ExprKind::Swizzle(self.settle(base, to), lanes), to),
            ExprKind::Index(base, index) => (ExprKind::Index(self.settle(base, to), index), to),
            ExprKind::Comma(first, last) => (ExprKind::Comma(first, self.settle(last, to)), to),
            ExprKind::Conditional { condition, then, otherwise } => (
                ExprKind::Conditional {
                    condition,
                    then: self.settle(then, to),
                    otherwise: self.settle(otherwise, to),
                },
                to,
            ),
            ExprKind::Convert(operand) => (ExprKind::Convert(self.settle(operand, to)), to),
            ExprKind::Operation(op, operands) => {
                let scalar = match computed {
                    _ if op == Op::Select => to,
                    Scalar::Int if to == Scalar::Double && !is_operator(op) => Scalar::Int64,
                    Scalar::Int => self.natural_scalar(&[value], from),
                    _ => computed,
                };
                let operands = Exprs::from_slice(&self.body.expr_lists[operands]);
                let operands: Exprs =
                    operands.into_iter().map(|operand| self.settle(operand, scalar)).collect();
                (ExprKind::Operation(op, self.body.expr_lists.add(operands)), scalar)
            }
            _ => (kind, from.concrete()),
        };
        let settled = self.add(kind, Type::of(scalar, form), span);
        self.cast(settled, Type::of(to, form))
    }
}
