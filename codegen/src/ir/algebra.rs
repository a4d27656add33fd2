//! Identities of single operations.
//!
//! Those on floats may change the rounding, the sign of a zero, or what becomes of an infinity or a NaN
//! in arithmetic. They wait for [`Foldings::FLOAT_ALGEBRA`], and leave what is `precise` alone. None changes
//! how a comparison treats a NaN.

use stdlib::{Op, Scalar};

use super::{Builder, Flags, Foldings, Opcode, Type, Value, constant};

/// The comparison of integers that is true when `op` is false.
fn opposite(op: Op) -> Option<Op> {
    const PAIRS: [(Op, Op); 3] =
        [(Op::Equal, Op::NotEqual), (Op::Less, Op::GreaterEqual), (Op::Greater, Op::LessEqual)];
    PAIRS.iter().find_map(|&(a, b)| (op == a).then_some(b).or((op == b).then_some(a)))
}

/// Whether converting from one type to the other keeps every value.
fn is_widening(from: Scalar, to: Scalar) -> bool {
    from == Scalar::Bool
        || to != Scalar::Bool
            && (from.is_float(), from.is_signed()) == (to.is_float(), to.is_signed())
            && from.bits() <= to.bits()
}

/// `constant + variable`, or `constant - variable`.
struct Offset {
    variable: Value,
    is_negated: bool,
    constant: Value,
}

impl Builder {
    pub(super) fn simplify(&mut self, op: Op, ty: Type, operands: &[Value]) -> Option<Value> {
        let scalar = self.scalar_of(*operands.first()?)?;
        let is_exact = !self.folds(Foldings::FLOAT_ALGEBRA) || self.flags.contains(Flags::PRECISE);
        match *operands {
            [a] if matches!(op, Op::Convert | Op::Bitcast) => self.simplify_cast(op, ty, a),
            [a, b] if self.ty(a) != self.ty(b) => None,
            [a, b] if op.is_commutative() && self.rank(a) > self.rank(b) => Some(self.op(op, ty, &[b, a])),
            _ if scalar.is_float() && is_exact => None,
            [a] => self.simplify_unary(op, ty, a),
            [a, b] if scalar.is_float() => self.simplify_float(op, ty, a, b),
            [a, b] => self.simplify_integer(op, ty, scalar, a, b),
            [a, b, c] => self.simplify_ternary(op, ty, a, b, c),
            _ => None,
        }
    }

    fn scalar_of(&self, value: Value) -> Option<Scalar> {
        Some(self.ty(value).numeric()?.scalar)
    }

    /// A key by which the operands of a commutative operation are sorted, so that `a + b` and `b + a` become one
    /// value.
    fn rank(&self, value: Value) -> (bool, Value) {
        (self.function.is_constant(value), value)
    }

    /// The operands of `value`, if it is an `op` that may be rearranged.
    fn loose<const N: usize>(&self, value: Value, op: Op) -> Option<[Value; N]> {
        let operands = self.matches(value, Opcode::Op(op))?;
        let is_exact =
            self.function[value].flags.contains(Flags::PRECISE) && self.scalar_of(value)?.is_float();
        (!is_exact && !self.would_narrow(value)).then_some(operands)
    }

    /// Whether what is being emitted has minimum precision and `inner` has not. It must not take over the operands
    /// of `inner`, which may need all their bits.
    fn would_narrow(&self, inner: Value) -> bool {
        self.flags.contains(Flags::RELAXED) && !self.function[inner].flags.contains(Flags::RELAXED)
    }

    /// `x` and `c`, if `value` is `op x, c` for a constant `c` of its own type.
    fn with_constant(&self, value: Value, op: Op) -> Option<[Value; 2]> {
        self.loose(value, op).filter(|&[_, c]| self.function.is_constant(c) && self.ty(c) == self.ty(value))
    }

    fn real(&self, value: Value) -> Option<f64> {
        self.function
            .uniform(value)
            .filter(|_| self.scalar_of(value).is_some_and(Scalar::is_float))
            .map(f64::from_bits)
    }

    fn simplify_cast(&mut self, op: Op, ty: Type, a: Value) -> Option<Value> {
        if self.ty(a) == ty {
            return Some(a);
        }
        let Opcode::Op(inner @ (Op::Convert | Op::Bitcast)) = self.function[a].opcode else { return None };
        let [source] = self.matches(a, Opcode::Op(inner)).filter(|_| !self.would_narrow(a))?;
        let (from, middle, to) = (self.scalar_of(source)?, self.scalar_of(a)?, ty.numeric()?.scalar);
        let keeps_bits = |op, from: Scalar, to: Scalar| {
            op == Op::Bitcast || from.is_integer() && to.is_integer() && from.bits() == to.bits()
        };
        if keeps_bits(inner, from, middle) && keeps_bits(op, middle, to) {
            return Some(self.op(Op::Bitcast, ty, &[source]));
        }
        (op == Op::Convert && inner == Op::Convert && is_widening(from, middle))
            .then(|| self.convert(ty, source))
    }

    fn simplify_unary(&mut self, op: Op, ty: Type, a: Value) -> Option<Value> {
        let Opcode::Op(inner) = self.function[a].opcode else { return None };
        match (op, inner) {
            (Op::Neg, Op::Neg) | (Op::Not, Op::Not) => self.loose(a, inner).map(|[x]| x),
            (Op::Abs | Op::Saturate | Op::NonUniform, _) if op == inner => Some(a),
            (Op::Floor | Op::Ceil | Op::Trunc | Op::Round, Op::Floor | Op::Ceil | Op::Trunc | Op::Round) => {
                Some(a)
            }
            (Op::Abs, Op::Saturate) => Some(a),
            (Op::Abs, Op::Neg) if self.scalar_of(a)?.is_float() => {
                self.loose(a, inner).map(|[x]| self.op(op, ty, &[x]))
            }
            (Op::Not, _) => {
                let [x, y] = self.loose(a, inner)?;
                let minds_nan = self.scalar_of(x)?.is_float() && !matches!(inner, Op::Equal | Op::NotEqual);
                opposite(inner).filter(|_| !minds_nan).map(|op| self.op(op, ty, &[x, y]))
            }
            _ => None,
        }
    }

    /// Rewrites `(x op c1) op c2` as `x op (c1 op c2)`.
    fn gather_constants(&mut self, op: Op, ty: Type, a: Value, b: Value) -> Option<Value> {
        let [x, first] = self.with_constant(a, op)?;
        let both = self.evaluate(op, ty, &[first, b])?;
        self.is_ordinary(both).then(|| self.op(op, ty, &[x, both]))
    }

    /// `a op b` as an [`Offset`], if it is a sum or difference with one constant operand.
    fn offset(&mut self, op: Op, a: Value, b: Value) -> Option<Offset> {
        match (op, self.function.is_constant(a), self.function.is_constant(b)) {
            (Op::Add, false, true) => Some(Offset { variable: a, is_negated: false, constant: b }),
            (Op::Sub, true, false) => Some(Offset { variable: b, is_negated: true, constant: a }),
            (Op::Sub, false, true) => Some(Offset {
                variable: a,
                is_negated: false,
                constant: self.evaluate(Op::Neg, self.ty(b), &[b])?,
            }),
            _ => None,
        }
    }

    /// Adds up the constants of two sums or differences in a row.
    fn gather_terms(&mut self, op: Op, ty: Type, a: Value, b: Value) -> Option<Value> {
        let variable = if self.function.is_constant(a) { b } else { a };
        let Opcode::Op(inner_op @ (Op::Add | Op::Sub)) = self.function[variable].opcode else { return None };
        let [x, y] = self.loose(variable, inner_op)?;
        let (inner, outer) = (self.offset(inner_op, x, y)?, self.offset(op, a, b)?);
        let combine = if outer.is_negated { Op::Sub } else { Op::Add };
        let constant = self.evaluate(combine, ty, &[outer.constant, inner.constant])?;
        let op = if inner.is_negated == outer.is_negated { Op::Add } else { Op::Sub };
        // Adding a large number and taking it away again is a way to round.
        let cancels = self.real(constant) == Some(0.0)
            && self.real(inner.constant).is_some_and(|real| real.abs() <= 2.0);
        (cancels || self.is_ordinary(constant)).then(|| self.op(op, ty, &[constant, inner.variable]))
    }

    /// Whether no float in a constant has overflowed, or come near enough to zero to be flushed.
    fn is_ordinary(&self, value: Value) -> bool {
        match (self.function.parts(value), self.real(value)) {
            (Some(parts), _) => parts.iter().all(|&part| self.is_ordinary(part)),
            (_, Some(real)) => {
                let is_half = self.scalar_of(value) == Some(Scalar::Float16);
                real.is_finite() && real.abs() >= if is_half { 6.2e-5 } else { f32::MIN_POSITIVE.into() }
            }
            _ => true,
        }
    }

    fn simplify_float(&mut self, op: Op, ty: Type, a: Value, b: Value) -> Option<Value> {
        match (op, self.real(b)) {
            (Op::Add | Op::Sub, Some(0.0)) | (Op::Mul | Op::Div | Op::Pow, Some(1.0)) => Some(a),
            (Op::Mul, Some(0.0)) => Some(b),
            (Op::Mul | Op::Div, Some(-1.0)) => Some(self.op(Op::Neg, ty, &[a])),
            (Op::Sub, _) if self.real(a) == Some(0.0) => Some(self.op(Op::Neg, ty, &[b])),
            (Op::Min | Op::Max, _) if a == b => Some(a),
            (Op::Div, _) if self.function.is_constant(b) => {
                let one = self.constant(ty, 1f64.to_bits());
                let inverse = self.evaluate(Op::Div, ty, &[one, b])?;
                self.is_ordinary(inverse).then(|| self.op(Op::Mul, ty, &[a, inverse]))
            }
            (Op::Mul, _) => self
                .gather_constants(op, ty, a, b)
                .or_else(|| self.absorb_negation(op, ty, a, b))
                .or_else(|| self.gather_scales(ty, a, b))
                .or_else(|| self.gather_scales(ty, b, a)),
            (Op::Add | Op::Sub, _) => {
                self.gather_terms(op, ty, a, b).or_else(|| self.absorb_negation(op, ty, a, b))
            }
            _ => None,
        }
    }

    /// The scalar in every component of the vector `value`.
    fn splatted(&self, value: Value) -> Option<Value> {
        let (first, rest) = self.function.parts(value)?.split_first()?;
        (rest.iter().all(|part| part == first) && self.types.part_count(self.ty(*first)).is_none())
            .then_some(*first)
    }

    /// Rewrites `(vector * s) * t` as `vector * (s * t)`, unless `s * t` could overflow 16 bits.
    fn gather_scales(&mut self, ty: Type, scaled: Value, scale: Value) -> Option<Value> {
        let t = self
            .splatted(scale)
            .filter(|&t| self.ty(t) == Type::FLOAT && !self.flags.contains(Flags::RELAXED))?;
        let [x, y] = self.loose(scaled, Op::Mul)?;
        let (vector, s) = self.splatted(y).map(|s| (x, s)).or_else(|| self.splatted(x).map(|s| (y, s)))?;
        let product = self.op(Op::Mul, Type::FLOAT, &[s, t]);
        let scale = self.is_ordinary(product).then(|| self.splat(ty, product))?;
        Some(self.op(Op::Mul, ty, &[vector, scale]))
    }

    fn absorb_negation(&mut self, op: Op, ty: Type, a: Value, b: Value) -> Option<Value> {
        let (op, operands) = match (op, self.loose(a, Op::Neg), self.loose(b, Op::Neg)) {
            (Op::Add, _, Some([y])) => (Op::Sub, [a, y]),
            (Op::Add, Some([x]), _) => (Op::Sub, [b, x]),
            (Op::Sub, _, Some([y])) => (Op::Add, [a, y]),
            (Op::Mul, Some([x]), Some([y])) => (Op::Mul, [x, y]),
            (Op::Mul, Some([x]), _) => (Op::Mul, [x, self.evaluate(Op::Neg, ty, &[b])?]),
            _ => return None,
        };
        Some(self.op(op, ty, &operands))
    }

    fn simplify_integer(&mut self, op: Op, ty: Type, scalar: Scalar, a: Value, b: Value) -> Option<Value> {
        use Op::*;
        if a == b {
            return match op {
                And | Or | Min | Max => Some(a),
                Sub | Xor | NotEqual | Less | Greater => Some(self.constant(ty, 0)),
                Equal | LessEqual | GreaterEqual => Some(self.constant(ty, 1)),
                _ => None,
            };
        }
        let ones = constant::integer(scalar, u64::MAX);
        let is_unsigned = !scalar.is_signed();
        match (op, self.function.uniform(b)) {
            (Add | Sub | Or | Xor | Shl | Shr, Some(0)) | (Mul | Div, Some(1)) => Some(a),
            (Mul | And, Some(0)) => Some(b),
            (Rem, Some(1)) => Some(self.constant(ty, 0)),
            // What Direct3D's hardware gives. Its validator rejects the instruction.
            (Div | Rem, Some(0)) => self.folds(Foldings::FAULTS).then(|| self.constant(ty, ones)),
            (And, Some(bits)) if bits == ones => Some(a),
            (Or, Some(bits)) if bits == ones => Some(b),
            (Xor, Some(bits)) if bits == ones => Some(self.op(Not, ty, &[a])),
            (Max, Some(0)) if is_unsigned => Some(a),
            (Less | GreaterEqual, Some(0)) if is_unsigned => Some(self.constant(ty, (op != Less).into())),
            (Div, Some(bits)) if is_unsigned && bits.is_power_of_two() => {
                Some(self.with(Shr, a, bits.ilog2().into()))
            }
            (Rem, Some(bits)) if is_unsigned && bits.is_power_of_two() => Some(self.with(And, a, bits - 1)),
            (Equal | NotEqual, Some(bits)) => self.simplify_test(op == Equal, ty, a, bits),
            (Shl | Shr, Some(count)) => {
                let [x, first] = self.with_constant(a, op)?;
                let total = self.function.uniform(first)?.checked_add(count)?;
                (total < scalar.bits().into()).then(|| self.with(op, x, total))
            }
            (Add | Sub, _) => self.gather_terms(op, ty, a, b),
            (Mul | And | Or | Xor | Min | Max, _) => self.gather_constants(op, ty, a, b),
            _ => None,
        }
    }

    /// Emits `op a, bits`, with `bits` as a constant.
    fn with(&mut self, op: Op, a: Value, bits: u64) -> Value {
        let b = self.constant(self.ty(a), bits);
        self.op(op, self.ty(a), &[a, b])
    }

    /// Simplifies the comparison of a `bool`, or of an integer that was one, with the constant `bits`.
    fn simplify_test(&mut self, is_equal: bool, ty: Type, a: Value, bits: u64) -> Option<Value> {
        let flag = self.loose(a, Op::Convert).map_or(a, |[source]| source);
        let flag = [a, flag].into_iter().find(|&flag| self.ty(flag) == ty && bits <= 1)?;
        Some(if is_equal == (bits == 1) { flag } else { self.op(Op::Not, ty, &[flag]) })
    }

    fn simplify_ternary(&mut self, op: Op, ty: Type, a: Value, b: Value, c: Value) -> Option<Value> {
        let number =
            |value| self.real(value).or_else(|| self.function.uniform(value).map(|bits| bits as f64));
        match (op, number(a), number(b), number(c)) {
            (Op::Mad, Some(0.0 | 1.0), ..) | (Op::Mad, _, Some(0.0 | 1.0), _) | (Op::Mad, .., Some(0.0)) => {
                let product = self.op(Op::Mul, ty, &[a, b]);
                Some(self.op(Op::Add, ty, &[product, c]))
            }
            (Op::Lerp, .., Some(0.0)) => Some(a),
            (Op::Lerp, .., Some(1.0)) => Some(b),
            _ => None,
        }
    }

    pub(super) fn simplify_select(
        &mut self,
        ty: Type,
        condition: Value,
        a: Value,
        b: Value,
    ) -> Option<Value> {
        if let Some([opposite]) = self.loose(condition, Op::Not) {
            return Some(self.select(opposite, b, a));
        }
        if let Some([_, chosen, _]) = self.loose(a, Op::Select).filter(|inner: &[_; 3]| inner[0] == condition)
        {
            return Some(self.select(condition, chosen, b));
        }
        if let Some([_, _, chosen]) = self.loose(b, Op::Select).filter(|inner: &[_; 3]| inner[0] == condition)
        {
            return Some(self.select(condition, a, chosen));
        }
        if ty != self.ty(condition) {
            return None;
        }
        match (self.function.uniform(a), self.function.uniform(b)) {
            (Some(1), _) => Some(self.op(Op::Or, ty, &[condition, b])),
            (_, Some(0)) => Some(self.op(Op::And, ty, &[condition, a])),
            (Some(0), Some(1)) => Some(self.op(Op::Not, ty, &[condition])),
            _ => None,
        }
    }
}
