//! Halves and doubles to and from words, which SPIR-V does a pair at a time.

use codegen::ir::{Type, Value};
use rspirv::spirv::{GlslStd450Op as G, Op as S, Word};
use stdlib::{Op, Scalar};

use super::Emitter;
use super::types::{numeric, with_scalar};
use super::writer::Ids;

const FLOAT2: Type = Type::vector(Scalar::Float, 2);
const UINT2: Type = Type::vector(Scalar::Uint, 2);

impl Emitter<'_> {
    pub(super) fn pack(&mut self, op: Op, ty: Type, operands: &[Value]) -> Word {
        let (id, from) = (self.id(operands[0]), self.ty(operands[0]));
        match op {
            Op::F16ToF32 => self.each_component(ty, operands[0], Scalar::Uint, |this, word| {
                let float2 = this.type_id(FLOAT2);
                let pair = this.w.glsl(G::UnpackHalf2x16, float2, &[word]);
                this.extract(pair, FLOAT2, 0)
            }),
            Op::F32ToF16 => self.each_component(ty, operands[0], Scalar::Float, |this, float| {
                let (pair, uint) = (this.resize(float, Type::FLOAT, 2), this.type_id(Type::UINT));
                this.w.glsl(G::PackHalf2x16, uint, &[pair])
            }),
            Op::MakeDouble => {
                let high = self.id(operands[1]);
                let words = self.components(id, from).into_iter().zip(self.components(high, from));
                let pair_type = Type::vector(numeric(from).scalar, 2);
                let join = |(low, high)| {
                    let pair = self.construct(pair_type, &[low, high]);
                    self.bitcast(pair, pair_type, Type::scalar(Scalar::Double))
                };
                let doubles: Ids = words.map(join).collect();
                self.construct(ty, &doubles)
            }
            _ => {
                let doubles = self.components(id, from);
                let pairs: Ids =
                    doubles.iter().map(|&double| self.op(S::Bitcast, UINT2, &[double])).collect();
                let halves = [0, 1].map(|half| {
                    let words: Ids = pairs.iter().map(|&pair| self.extract(pair, UINT2, half)).collect();
                    self.construct(self.part_type(ty, half), &words)
                });
                self.construct(ty, &halves)
            }
        }
    }

    /// Builds a `ty` from what `map` makes of each component of `value`, taken as a `scalar`.
    fn each_component(
        &mut self,
        ty: Type,
        value: Value,
        scalar: Scalar,
        map: fn(&mut Self, Word) -> Word,
    ) -> Word {
        let id = self.id_as(value, scalar);
        let components = self.components(id, with_scalar(ty, scalar));
        let results: Ids = components.into_iter().map(|component| map(self, component)).collect();
        self.construct(ty, &results)
    }
}
