//! Values with Rust's operators, so that a formula reads like one.
//!
//! As in HLSL, a scalar beside a wider operand serves every component, and a number takes the type of
//! the other operand.

use std::ops;

use smallvec::SmallVec;
use stdlib::{Form, Op, Scalar};

use super::Expander;
use crate::ir::{Function, Type, Value, constant};

#[derive(Clone, Copy)]
pub(super) struct Term<'a> {
    pub value: Value,
    pub ty: Type,
    pub expander: &'a Expander<'a>,
}

pub(super) type Terms<'a> = SmallVec<[Term<'a>; 4]>;

/// A term or a number.
pub(super) trait IntoTerm<'a> {
    fn beside(self, other: Term<'a>) -> Term<'a>;
}

impl<'a> IntoTerm<'a> for Term<'a> {
    fn beside(self, other: Term<'a>) -> Term<'a> {
        match self.form() {
            Form::Scalar => self.expander.build(|b| b.splat(other.retyped(self.scalar()), self.value)),
            _ => self,
        }
    }
}

impl<'a> IntoTerm<'a> for f64 {
    fn beside(self, other: Term<'a>) -> Term<'a> {
        other.constant(constant::convert(Scalar::Double, other.scalar(), self.to_bits()))
    }
}

impl<'a> IntoTerm<'a> for i64 {
    fn beside(self, other: Term<'a>) -> Term<'a> {
        other.constant(constant::convert(Scalar::Int64, other.scalar(), self as u64))
    }
}

impl<'a> Term<'a> {
    pub fn scalar(self) -> Scalar {
        self.ty.numeric().map_or(Scalar::Bool, |numeric| numeric.scalar)
    }

    pub fn form(self) -> Form {
        self.ty.numeric().map_or(Form::Scalar, |numeric| numeric.form)
    }

    /// The type of this form with another scalar.
    pub fn retyped(self, scalar: Scalar) -> Type {
        Type::of(scalar, self.form())
    }

    fn constant(self, bits: u64) -> Term<'a> {
        self.expander.build(|b| b.constant(self.ty, bits))
    }

    /// Converts `operand` to this term's type.
    pub fn like(self, operand: impl IntoTerm<'a>) -> Term<'a> {
        operand.beside(self)
    }

    /// The scalar that every component is known to be.
    pub fn splatted(self) -> Option<Value> {
        splatted(self.expander.builder.borrow().function(), self.value)
    }

    /// The float that every component is, if that is a constant.
    pub fn real(self) -> Option<f64> {
        self.expander.builder.borrow().function().uniform(self.value).map(f64::from_bits)
    }

    pub fn at(self, index: u32) -> Term<'a> {
        self.expander.build(|b| b.extract_at(self.value, index))
    }

    /// The rows or components. A scalar is its own.
    pub fn parts(self) -> Terms<'a> {
        match self.form() {
            Form::Scalar => Terms::from_elem(self, 1),
            Form::Vector(count) => (0..count.into()).map(|i| self.at(i)).collect(),
            Form::Matrix(rows, _) => (0..rows.into()).map(|i| self.at(i)).collect(),
        }
    }

    /// The vector of these scalars, or the matrix of these rows.
    pub fn join(parts: impl IntoIterator<Item = Term<'a>>) -> Term<'a> {
        let parts: Terms = parts.into_iter().collect();
        let form = match parts[0].form() {
            Form::Scalar => Form::Vector(parts.len() as u16),
            row => Form::Matrix(parts.len() as u8, row.count()),
        };
        match parts[..] {
            [only] => only,
            _ => parts[0].expander.construct(Type::of(parts[0].scalar(), form), parts),
        }
    }

    /// Combines the parts from left to right.
    pub fn reduce(self, op: Op) -> Term<'a> {
        let parts = self.parts();
        parts[1..].iter().fold(parts[0], |total, &part| total.with(op, part))
    }

    /// Applies the unary `op` to this term, for a result of the same type.
    pub fn apply(self, op: Op) -> Term<'a> {
        self.expander.op(op, self.ty, &[self])
    }

    /// Applies the unary `op` to this term, for a result of the same form with `scalar` components.
    pub fn apply_as(self, op: Op, scalar: Scalar) -> Term<'a> {
        self.expander.op(op, self.retyped(scalar), &[self])
    }

    pub fn to(self, scalar: Scalar) -> Term<'a> {
        if self.scalar() == scalar { self } else { self.apply_as(Op::Convert, scalar) }
    }

    pub fn with(self, op: Op, other: impl IntoTerm<'a>) -> Term<'a> {
        let other = other.beside(self);
        self.expander.op(op, other.ty, &[self.beside(other), other])
    }

    pub fn compare(self, op: Op, other: impl IntoTerm<'a>) -> Term<'a> {
        self.expander.op(op, self.retyped(Scalar::Bool), &[self, other.beside(self)])
    }

    pub fn select(self, if_true: Term<'a>, if_false: impl IntoTerm<'a>) -> Term<'a> {
        self.expander.op(Op::Select, if_true.ty, &[self, if_true, if_false.beside(if_true)])
    }

    pub fn clamp(self, low: impl IntoTerm<'a>, high: impl IntoTerm<'a>) -> Term<'a> {
        self.expander.op(Op::Clamp, self.ty, &[self, low.beside(self), high.beside(self)])
    }

    /// `self * factor + addend`
    pub fn mad(self, factor: Term<'a>, addend: Term<'a>) -> Term<'a> {
        self.expander.op(Op::Mad, addend.ty, &[self.beside(addend), factor.beside(addend), addend])
    }

    pub fn dot(self, other: Term<'a>) -> Term<'a> {
        self.expander.op(Op::Dot, Type::scalar(self.scalar()), &[self, other])
    }
}

fn splatted(function: &Function, value: Value) -> Option<Value> {
    match function.parts(value) {
        Some(parts) if parts.iter().all(|&part| part == parts[0]) => splatted(function, parts[0]),
        _ => function[value].ty.numeric().filter(|numeric| numeric.form == Form::Scalar).map(|_| value),
    }
}

macro_rules! operators {
    ($($name:ident $method:ident $op:ident,)*) => {$(
        impl<'a, Other: IntoTerm<'a>> ops::$name<Other> for Term<'a> {
            type Output = Term<'a>;

            fn $method(self, other: Other) -> Term<'a> {
                self.with(Op::$op, other)
            }
        }
    )*};
}

operators! {
    Add add Add,
    Sub sub Sub,
    Mul mul Mul,
    Div div Div,
    BitAnd bitand And,
    BitOr bitor Or,
    Shl shl Shl,
    Shr shr Shr,
}

impl<'a> ops::Neg for Term<'a> {
    type Output = Term<'a>;

    fn neg(self) -> Term<'a> {
        self.apply(Op::Neg)
    }
}
