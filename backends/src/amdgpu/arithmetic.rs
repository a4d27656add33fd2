//! The mathematics that is neither a plain instruction nor expanded by a pass.

use codegen::ir;
use smallvec::smallvec;
use stdlib::{Op, Scalar};

use super::Translator;
use crate::llvm::{BinaryOp, CastOp, Predicate, Scalars, Type, Value, by_kind};

/// The LLVM intrinsic that computes `op` on this scalar type from the same operands, if there is one.
fn intrinsic_for(op: Op, scalar: Scalar) -> Option<&'static str> {
    Some(match op {
        Op::Abs if scalar.is_float() => "fabs",
        Op::Min => by_kind(scalar, ["minnum", "smin", "umin"]),
        Op::Max => by_kind(scalar, ["maxnum", "smax", "umax"]),
        Op::Sqrt => "amdgcn.sqrt",
        Op::Rsqrt => "amdgcn.rsq",
        Op::Exp2 => "amdgcn.exp2",
        Op::Log2 => "amdgcn.log",
        Op::Frac => "amdgcn.fract",
        Op::Sin => "sin",
        Op::Cos => "cos",
        Op::Floor => "floor",
        Op::Ceil => "ceil",
        Op::Trunc => "trunc",
        Op::Round => "roundeven",
        Op::Fma => "fma",
        Op::ReverseBits => "bitreverse",
        _ => return None,
    })
}

impl Translator<'_> {
    pub(super) fn arithmetic(&mut self, value: ir::Value, op: Op) -> Option<Scalars> {
        let function = self.code.function;
        let first = *function.operands(value).first().filter(|_| op.slots().is_empty())?;
        let operands: Scalars =
            function.operands(value).iter().flat_map(|&operand| self.code.get_all(operand)).collect();
        let (scalar, x, no) = (self.code.scalar_of(first), operands[0], self.code.b.i1(false));
        if let Some(name) = intrinsic_for(op, scalar) {
            return Some(smallvec![self.like(name, &operands)]);
        }
        Some(smallvec![match op {
            Op::Abs => self.like("abs", &[x, no]),
            Op::IsNan | Op::IsInf => {
                let classes = self.code.b.i32(if op == Op::IsNan { 0x003 } else { 0x204 });
                self.intrinsic("is.fpclass", Type::I1, &[x, classes])
            }
            Op::CountBits => {
                let count = self.like("ctpop", &[x]);
                self.code.convert(count, scalar.unsigned(), Scalar::Uint)
            }
            Op::FirstBitLow | Op::FirstBitHigh => self.first_bit(op, x, scalar),
            Op::F16ToF32 => {
                let bits = self.code.convert(x, Scalar::Uint, Scalar::Uint16);
                let half = self.code.bitcast(bits, Type::F16);
                self.code.convert(half, Scalar::Float16, Scalar::Float)
            }
            Op::F32ToF16 => {
                // Direct3D rounds towards zero here.
                let (zero, pair) = (self.code.b.f32(0.0), self.vector_type(Type::F16, 2));
                let halves = self.intrinsic("amdgcn.cvt.pkrtz", pair, &[x, zero]);
                self.code.bitcast(halves, Type::I32)
            }
            Op::MakeDouble => {
                let words = self.join(&operands);
                self.code.bitcast(words, Type::F64)
            }
            Op::SplitDouble => {
                let pair = self.vector_type(Type::I32, 2);
                let words = self.code.b.cast(CastOp::Bitcast, x, pair);
                return Some(self.code.b.components(words));
            }
            _ => return None,
        }])
    }

    /// Emits `firstbitlow` or `firstbithigh`, which give all ones if there is no such bit. In a negative number the
    /// highest zero counts.
    fn first_bit(&mut self, op: Op, mut x: Value, scalar: Scalar) -> Value {
        let top = u64::from(scalar.bits() - 1);
        if op == Op::FirstBitHigh && scalar.is_signed() {
            let sign = self.code.with_constant(BinaryOp::AShr, x, top);
            x = self.code.b.binary(BinaryOp::Xor, x, sign);
        }
        let yes = self.code.b.i1(true);
        let zeros = self.like(if op == Op::FirstBitHigh { "ctlz" } else { "cttz" }, &[x, yes]);
        let mut position = self.code.convert(zeros, scalar.unsigned(), Scalar::Uint);
        if op == Op::FirstBitHigh {
            position = self.code.with_constant(BinaryOp::Xor, position, top);
        }
        let (zero, none) = (self.code.constant(scalar, 0), self.code.b.i32(u32::MAX));
        let is_zero = self.code.b.compare(Predicate::Eq, x, zero);
        self.code.b.select(is_zero, none, position)
    }
}
