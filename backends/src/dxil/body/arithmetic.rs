//! The arithmetic that takes more than one call, and values as the 32-bit words that store them.

use codegen::ir;
use smallvec::smallvec;
use stdlib::Scalar;

use super::Body;
use crate::dxil::op::DxOp;
use crate::llvm::{BinaryOp, Predicate, Scalars, Type, Value, scalar_type};

impl Body<'_> {
    fn operands<const N: usize>(&mut self, value: ir::Value) -> [Scalars; N] {
        std::array::from_fn(|index| self.code.get_all(self.code.function.operands(value)[index]))
    }

    pub(super) fn integer_abs(&mut self, value: ir::Value) {
        let (scalar, [operand]) = (self.code.scalar_of(value), self.operands(value));
        let zero = self.code.constant_like(operand[0], scalar, 0);
        let negated = self.code.b.binary(BinaryOp::Sub, zero, operand[0]);
        let result = self.call(DxOp::IMax, scalar_type(scalar), &[operand[0], negated]);
        self.code.define(value, &[result]);
    }

    /// Classifies a `half` as a `float`, since DXIL can classify nothing else. For `isnormal`, the least normal
    /// `half` is first scaled to the least normal `float`.
    pub(super) fn classify_half(&mut self, value: ir::Value, op: DxOp) {
        let [operand] = self.operands(value);
        let mut widened = self.code.convert(operand[0], Scalar::Float16, Scalar::Float);
        if op == DxOp::IsNormal {
            let scale = f32::MIN_POSITIVE * 16384.0;
            widened = self.code.with_constant(BinaryOp::Mul, widened, scale.to_bits().into());
        }
        let result = self.call(op, Type::F32, &[widened]);
        self.code.define(value, &[result]);
    }

    /// Emits `firstbithigh`. DXIL counts from the top bit and HLSL from the bottom. Both give -1 if there is no such
    /// bit.
    pub(super) fn first_bit_high(&mut self, value: ir::Value) {
        let (scalar, [operand]) =
            (self.code.scalar_of(self.code.function.operands(value)[0]), self.operands(value));
        let op = if scalar.is_signed() { DxOp::FirstbitSHi } else { DxOp::FirstbitHi };
        let from_top = self.call(op, scalar_type(scalar), &operand);
        let [top, none] = [scalar.bits() - 1, u32::MAX]
            .map(|bits| self.code.constant_like(from_top, Scalar::Uint, bits.into()));
        let b = &mut self.code.b;
        let from_bottom = b.binary(BinaryOp::Sub, top, from_top);
        let is_none = b.compare(Predicate::Eq, from_top, none);
        let result = b.select(is_none, none, from_bottom);
        let result = self.code.convert(result, Scalar::Int, self.code.scalar_of(value));
        self.code.define(value, &[result]);
    }

    /// Emits `msad4`, whose component `i` compares the reference with the four bytes from byte `i` of the source.
    pub(super) fn msad4(&mut self, value: ir::Value) {
        let [reference, source, mut sums] = self.operands(value);
        for (sum, shift) in sums.iter_mut().zip((0..32).step_by(8)) {
            let mut window = source[0];
            if shift > 0 {
                let low = self.code.with_constant(BinaryOp::LShr, window, shift.into());
                let (width, offset) = (self.code.b.i32(shift), self.code.b.i32(32 - shift));
                window = self.call(DxOp::Bfi, Type::I32, &[width, offset, source[1], low]);
            }
            *sum = self.call(DxOp::Msad, Type::I32, &[reference[0], window, *sum]);
        }
        self.code.define(value, &sums);
    }

    /// Converts 32-bit words from memory into the scalars that they hold.
    pub(super) fn decode(&mut self, scalar: Scalar, words: &[Value]) -> Scalars {
        let mut scalars = Scalars::new();
        for words in words.chunks(scalar.bits().div_ceil(32) as usize) {
            match (scalar, scalar.bits()) {
                (Scalar::Bool, _) => scalars.push(self.code.convert(words[0], Scalar::Uint, scalar)),
                (Scalar::Double, _) => scalars.push(self.call(DxOp::MakeDouble, Type::F64, words)),
                (_, 64) => {
                    let [low, high] =
                        [0, 1].map(|index| self.code.convert(words[index], Scalar::Uint, scalar));
                    let high = self.code.with_constant(BinaryOp::Shl, high, 32);
                    scalars.push(self.code.b.binary(BinaryOp::Or, low, high));
                }
                (_, 16) => {
                    for half in [words[0], self.code.with_constant(BinaryOp::LShr, words[0], 16)] {
                        let half = self.code.convert(half, Scalar::Uint, Scalar::Uint16);
                        scalars.push(self.code.bitcast(half, scalar_type(scalar)));
                    }
                }
                _ => scalars.push(self.code.bitcast(words[0], scalar_type(scalar))),
            }
        }
        scalars
    }

    /// Converts a `bool` or a 64-bit scalar into the 32-bit words that hold it in memory.
    pub(super) fn encode(&mut self, scalar: Scalar, value: Value) -> Scalars {
        match scalar {
            Scalar::Bool => smallvec![self.code.convert(value, scalar, Scalar::Uint)],
            Scalar::Double => {
                let words = self.call(DxOp::SplitDouble, Type::F64, &[value]);
                self.fields(words, 2)
            }
            _ => {
                let high = self.code.with_constant(BinaryOp::LShr, value, 32);
                [value, high].into_iter().map(|word| self.code.convert(word, scalar, Scalar::Uint)).collect()
            }
        }
    }
}
