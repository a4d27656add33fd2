//! A pixel shader's inputs, read elsewhere than where they were interpolated: `EvaluateAttribute…` and
//! `GetAttributeAtVertex`.
//!
//! Their operand in the IR is a value, but SPIR-V wants the input's pointer. So the value is computed
//! again from its loads.

use codegen::ir::{Opcode, Value};
use rspirv::spirv::{Capability, GlslStd450Op as Glsl, Word};
use stdlib::{Form, Op, Scalar};

use super::Emitter;
use super::memory::Chain;
use super::types::with_scalar;
use super::writer::Ids;

/// How far up a snapped offset's four bits are shifted, to extend their sign.
const SNAPPED_SHIFT: u64 = 28;

impl Emitter<'_> {
    /// Computes `value` again, with each input in it read as `op` says.
    pub(super) fn evaluate(&mut self, op: Op, value: Value, argument: Option<Value>) -> Word {
        let (ty, operands) = (self.ty(value), self.function.operands(value));
        match self.function[value].opcode {
            Opcode::Construct => {
                let parts: Ids = operands.iter().map(|&part| self.evaluate(op, part, argument)).collect();
                self.construct(ty, &parts)
            }
            Opcode::Extract => {
                let whole = self.evaluate(op, operands[0], argument);
                self.extract_at(whole, self.ty(operands[0]), operands[1])
            }
            Opcode::Op(Op::Convert) => {
                let id = self.evaluate(op, operands[0], argument);
                self.convert(id, self.ty(operands[0]), ty)
            }
            Opcode::Op(Op::Load) => {
                let mut chain = self.chain(operands[0]);
                if let (Op::AttributeAtVertex, Some(vertex)) = (op, argument) {
                    chain.indices[0] = self.index(vertex);
                    return self.load(&chain);
                }
                self.interpolate(op, &chain, argument)
            }
            _ => self.id(value),
        }
    }

    fn interpolate(&mut self, op: Op, chain: &Chain, argument: Option<Value>) -> Word {
        let Some(numeric) = chain.ty.numeric().filter(|numeric| !matches!(numeric.form, Form::Matrix(..)))
        else {
            return self.build(chain.ty, |this, index| {
                let part = this.part(chain, index);
                this.interpolate(op, &part, argument)
            });
        };
        if numeric.scalar != Scalar::Float {
            // It is flat, and so the same everywhere.
            return self.load(chain);
        }
        self.w.require(Capability::InterpolationFunction);
        let ty = self.type_id(chain.ty);
        let pointer = self.pointer(chain, ty);
        match (op, argument) {
            (Op::EvaluateSnapped, Some(offset)) => {
                // The offset is in sixteenths of a pixel, of which the low four bits count.
                let int2 = with_scalar(self.ty(offset), Scalar::Int);
                let (offset, float2) = (self.id_as(offset, Scalar::Int), with_scalar(int2, Scalar::Float));
                let high_bits = self.apply_constant(Op::Shl, int2, offset, SNAPPED_SHIFT);
                let (offset, scale) =
                    (self.convert(high_bits, int2, float2), self.float(float2, 0.5f64.powi(32)));
                let offset = self.apply(Op::Mul, float2, &[offset, scale]);
                self.w.glsl(Glsl::InterpolateAtOffset, ty, &[pointer, offset])
            }
            (_, Some(sample)) => {
                let sample = self.index(sample);
                self.w.glsl(Glsl::InterpolateAtSample, ty, &[pointer, sample])
            }
            (_, None) => self.w.glsl(Glsl::InterpolateAtCentroid, ty, &[pointer]),
        }
    }
}
