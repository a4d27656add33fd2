//! Operators, conversions and mathematical intrinsics. Most are one row of [`row`].

use codegen::ir::{Type, Value};
use rspirv::spirv::{GlslStd450Op as G, Op as S, Word};
use stdlib::{Effect, Form, Op, Scalar};

use super::Emitter;
use super::types::{numeric, width, with_scalar};
use super::writer::Ids;

/// How SPIR-V writes an operation on one kind of scalar.
#[derive(Clone, Copy)]
enum NativeForm {
    Core(S),
    Glsl(G),
    /// A GLSL.std.450 instruction that takes no doubles.
    Short(G),
    Missing,
}

use NativeForm::{Core, Glsl, Missing, Short};

/// The instructions for float, signed, unsigned and `bool` operands.
type Spellings = [NativeForm; 4];

const fn float(instruction: NativeForm) -> Spellings {
    [instruction, Missing, Missing, Missing]
}

const fn integer(instruction: NativeForm) -> Spellings {
    [Missing, instruction, instruction, Missing]
}

const fn core(float: S, signed: S, unsigned: S) -> Spellings {
    [Core(float), Core(signed), Core(unsigned), Missing]
}

const fn glsl(float: G, signed: G, unsigned: G) -> Spellings {
    [Glsl(float), Glsl(signed), Glsl(unsigned), Missing]
}

const fn bitwise(integer: S, logical: S) -> Spellings {
    [Missing, Core(integer), Core(integer), Core(logical)]
}

const fn logical(op: S) -> Spellings {
    [Missing, Missing, Missing, Core(op)]
}

const fn row(op: Op) -> Spellings {
    match op {
        Op::Add => core(S::FAdd, S::IAdd, S::IAdd),
        Op::Sub => core(S::FSub, S::ISub, S::ISub),
        Op::Mul => core(S::FMul, S::IMul, S::IMul),
        Op::Div => core(S::FDiv, S::SDiv, S::UDiv),
        Op::Rem | Op::Fmod => core(S::FRem, S::SRem, S::UMod),
        Op::Neg => core(S::FNegate, S::SNegate, S::SNegate),
        Op::Not => bitwise(S::Not, S::LogicalNot),
        Op::And => bitwise(S::BitwiseAnd, S::LogicalAnd),
        Op::Or => bitwise(S::BitwiseOr, S::LogicalOr),
        Op::Xor => bitwise(S::BitwiseXor, S::LogicalNotEqual),
        Op::Shl => integer(Core(S::ShiftLeftLogical)),
        Op::Shr => [Missing, Core(S::ShiftRightArithmetic), Core(S::ShiftRightLogical), Missing],
        Op::Equal => [Core(S::FOrdEqual), Core(S::IEqual), Core(S::IEqual), Core(S::LogicalEqual)],
        Op::NotEqual => {
            [Core(S::FUnordNotEqual), Core(S::INotEqual), Core(S::INotEqual), Core(S::LogicalNotEqual)]
        }
        Op::Less => core(S::FOrdLessThan, S::SLessThan, S::ULessThan),
        Op::LessEqual => core(S::FOrdLessThanEqual, S::SLessThanEqual, S::ULessThanEqual),
        Op::Greater => core(S::FOrdGreaterThan, S::SGreaterThan, S::UGreaterThan),
        Op::GreaterEqual => core(S::FOrdGreaterThanEqual, S::SGreaterThanEqual, S::UGreaterThanEqual),
        Op::Abs => [Glsl(G::FAbs), Glsl(G::SAbs), Missing, Missing],
        Op::Sign => [Glsl(G::FSign), Glsl(G::SSign), Missing, Missing],
        Op::Clamp => glsl(G::FClamp, G::SClamp, G::UClamp),
        Op::Max => glsl(G::NMax, G::SMax, G::UMax),
        Op::Min => glsl(G::NMin, G::SMin, G::UMin),
        Op::Acos => float(Short(G::Acos)),
        Op::Asin => float(Short(G::Asin)),
        Op::Atan => float(Short(G::Atan)),
        Op::Atan2 => float(Short(G::Atan2)),
        Op::Ceil => float(Glsl(G::Ceil)),
        Op::Cos => float(Short(G::Cos)),
        Op::Cosh => float(Short(G::Cosh)),
        Op::Cross => float(Glsl(G::Cross)),
        Op::Degrees => float(Short(G::Degrees)),
        Op::Determinant => float(Glsl(G::Determinant)),
        Op::Distance => float(Glsl(G::Distance)),
        Op::Dot => float(Core(S::Dot)),
        Op::Exp => float(Short(G::Exp)),
        Op::Exp2 => float(Short(G::Exp2)),
        Op::FaceForward => float(Glsl(G::FaceForward)),
        Op::Floor => float(Glsl(G::Floor)),
        Op::Fma | Op::Mad => float(Glsl(G::Fma)),
        Op::Frac => float(Glsl(G::Fract)),
        Op::IsInf => float(Core(S::IsInf)),
        Op::IsNan => float(Core(S::IsNan)),
        Op::Length => float(Glsl(G::Length)),
        Op::Lerp => float(Glsl(G::FMix)),
        Op::Log => float(Short(G::Log)),
        Op::Log2 => float(Short(G::Log2)),
        Op::Normalize => float(Glsl(G::Normalize)),
        Op::Pow => float(Short(G::Pow)),
        Op::Radians => float(Short(G::Radians)),
        Op::Reflect => float(Glsl(G::Reflect)),
        Op::Refract => float(Glsl(G::Refract)),
        Op::Round => float(Glsl(G::RoundEven)),
        Op::Rsqrt => float(Glsl(G::InverseSqrt)),
        Op::Sin => float(Short(G::Sin)),
        Op::Sinh => float(Short(G::Sinh)),
        Op::Smoothstep => float(Glsl(G::SmoothStep)),
        Op::Sqrt => float(Glsl(G::Sqrt)),
        Op::Step => float(Glsl(G::Step)),
        Op::Tan => float(Short(G::Tan)),
        Op::Tanh => float(Short(G::Tanh)),
        Op::Transpose => float(Core(S::Transpose)),
        Op::Trunc => float(Glsl(G::Trunc)),
        Op::CountBits => integer(Core(S::BitCount)),
        Op::ReverseBits => integer(Core(S::BitReverse)),
        Op::FirstBitLow => integer(Glsl(G::FindILsb)),
        Op::FirstBitHigh => [Missing, Glsl(G::FindSMsb), Glsl(G::FindUMsb), Missing],
        Op::All => logical(S::All),
        Op::Any => logical(S::Any),
        Op::Ddx => float(Core(S::DPdx)),
        Op::Ddy => float(Core(S::DPdy)),
        Op::DdxCoarse => float(Core(S::DPdxCoarse)),
        Op::DdyCoarse => float(Core(S::DPdyCoarse)),
        Op::DdxFine => float(Core(S::DPdxFine)),
        Op::DdyFine => float(Core(S::DPdyFine)),
        Op::Fwidth => float(Core(S::Fwidth)),
        Op::FullyMapped => integer(Core(S::ImageSparseTexelsResident)),
        _ => [Missing; 4],
    }
}

/// Whether SPIR-V has `op` for other types, but not for `scalar`.
pub fn is_missing(op: Op, scalar: Scalar) -> bool {
    let (row, is_missing) = (row(op), |spelling: &NativeForm| matches!(spelling, Missing));
    is_missing(&row[column(scalar)]) && !row.iter().all(is_missing)
}

/// The index for `scalar` in a table of what to do for float, signed, unsigned and `bool` operands.
pub fn column(scalar: Scalar) -> usize {
    match scalar {
        _ if scalar.is_float() => 0,
        _ if scalar.is_signed() => 1,
        Scalar::Bool => 3,
        _ => 2,
    }
}

/// Whether a driver might fuse or reassociate `op` unless it is marked `NoContraction`.
pub fn may_contract(op: Op) -> bool {
    use Op::*;
    matches!(op, Add | Sub | Mul | Div | Rem | Neg | Dot | MatrixProduct | Mad | Fma | Lerp)
}

fn is_matrix(ty: Type) -> bool {
    matches!(numeric(ty).form, Form::Matrix(..))
}

impl Emitter<'_> {
    /// Emits `isfinite` without `OpIsFinite`, which only kernels have.
    pub(super) fn is_finite(&mut self, ty: Type, operand: Value) -> Word {
        let id = self.id(operand);
        let tests = [S::IsInf, S::IsNan].map(|test| self.op(test, ty, &[id]));
        let is_either = self.op(S::LogicalOr, ty, &tests);
        self.op(S::LogicalNot, ty, &[is_either])
    }

    pub(super) fn arithmetic(&mut self, op: Op, ty: Type, operands: &[Value]) -> Word {
        let (ids, from) = (self.ids(operands), self.ty(operands[0]));
        match op {
            Op::Select => {
                let condition = self.splatted(operands[0]).unwrap_or(operands[0]);
                let id = self.id(condition);
                self.select(ty, id, self.ty(condition), [ids[1], ids[2]])
            }
            Op::Convert => self.convert(ids[0], from, ty),
            Op::Bitcast => self.bitcast(ids[0], from, ty),
            Op::MatrixProduct => self.matrix_product(ty, &ids, [from, self.ty(operands[1])]),
            Op::Mul if numeric(ty).scalar.is_float() && width(ty) > 1 => self.multiply(ty, operands, &ids),
            Op::Sign | Op::CountBits | Op::FirstBitLow | Op::FirstBitHigh => {
                let result = self.by_row(op, from, from, &ids);
                self.convert(result, from, ty)
            }
            _ => {
                if op.effect() == Effect::Derivative {
                    self.require_quads();
                }
                self.by_row(op, ty, from, &ids)
            }
        }
    }

    /// Applies `op` to operands of type `from`, for a result of type `ty`.
    fn by_row(&mut self, op: Op, ty: Type, from: Type, ids: &[Word]) -> Word {
        let scalar = numeric(from).scalar;
        let instruction = row(op)[column(scalar)];
        let needs_float =
            op.effect() == Effect::Derivative || matches!(instruction, Short(_)) && scalar.bits() == 64;
        if needs_float && scalar != Scalar::Float {
            let float = with_scalar(ty, Scalar::Float);
            let ids: Ids = ids.iter().map(|&id| self.convert(id, from, float)).collect();
            let result = self.by_row(op, float, float, &ids);
            return self.convert(result, float, ty);
        }
        let ty = self.type_id(ty);
        match instruction {
            Core(op) => self.w.op(op, ty, ids, &[]),
            Glsl(op) | Short(op) => self.w.glsl(op, ty, ids),
            Missing => unreachable!("the rules refuse {op:?} of {scalar:?}"),
        }
    }

    /// Emits an operator whose operands and result have the type `ty`.
    pub(super) fn apply(&mut self, op: Op, ty: Type, ids: &[Word]) -> Word {
        self.by_row(op, ty, ty, ids)
    }

    /// Emits `op` on `id` and a value that has `constant` in every component.
    pub(super) fn apply_constant(&mut self, op: Op, ty: Type, id: Word, constant: u64) -> Word {
        let constant = self.constant(ty, constant);
        self.apply(op, ty, &[id, constant])
    }

    /// The scalar that every component of `value` is.
    fn splatted(&self, value: Value) -> Option<Value> {
        let Some(parts) = self.function.parts(value) else {
            return (width(self.ty(value)) == 1).then_some(value);
        };
        parts.iter().all(|&part| part == parts[0]).then(|| self.splatted(parts[0]))?
    }

    /// Multiplies float vectors, or a float matrix with a splat.
    fn multiply(&mut self, ty: Type, operands: &[Value], ids: &[Word]) -> Word {
        let Some((other, scalar)) =
            [1, 0].into_iter().find_map(|side| Some((1 - side, self.splatted(operands[side])?)))
        else {
            return self.op(S::FMul, ty, ids);
        };
        let scalar = self.id(scalar);
        self.op(
            if is_matrix(ty) { S::MatrixTimesScalar } else { S::VectorTimesScalar },
            ty,
            &[ids[other], scalar],
        )
    }

    /// Emits `mul` with a matrix. Each matrix is held transposed, so the operands change places.
    fn matrix_product(&mut self, ty: Type, ids: &[Word], types: [Type; 2]) -> Word {
        let op = match types.map(is_matrix) {
            [true, true] => S::MatrixTimesMatrix,
            [true, false] => S::VectorTimesMatrix,
            [false, true] => S::MatrixTimesVector,
            [false, false] => S::OuterProduct,
        };
        self.op(op, ty, &[ids[1], ids[0]])
    }

    pub(super) fn select(
        &mut self,
        ty: Type,
        condition: Word,
        condition_type: Type,
        arms: [Word; 2],
    ) -> Word {
        let condition = match ty.numeric().map(|numeric| numeric.form) {
            _ if self.w.version >= 4 => condition,
            Some(Form::Vector(_)) if condition_type == Type::BOOL => {
                self.splat(with_scalar(ty, Scalar::Bool), condition)
            }
            Some(Form::Scalar | Form::Vector(_)) => condition,
            Some(Form::Matrix(..)) | None => {
                return self.build(ty, |this, index| {
                    let arms = arms.map(|arm| this.extract(arm, ty, index));
                    this.select(this.part_type(ty, index), condition, Type::BOOL, arms)
                });
            }
        };
        self.op(S::Select, ty, &[condition, arms[0], arms[1]])
    }

    /// Reinterprets a scalar or vector as another of the same size.
    pub(super) fn bitcast(&mut self, id: Word, from: Type, to: Type) -> Word {
        if from == to { id } else { self.op(S::Bitcast, to, &[id]) }
    }

    /// Converts a scalar or vector by value.
    pub(super) fn convert(&mut self, id: Word, from: Type, to: Type) -> Word {
        let (source, target) = (numeric(from).scalar, numeric(to).scalar);
        let op = match (source.is_float(), target.is_float()) {
            _ if source == target => return id,
            _ if source == Scalar::Bool => {
                let one = if target.is_float() { self.float(to, 1.0) } else { self.constant(to, 1) };
                let zero = self.zero(to);
                return self.op(S::Select, to, &[id, one, zero]);
            }
            (is_float, _) if target == Scalar::Bool => {
                let zero = self.zero(from);
                return self.op(if is_float { S::FUnordNotEqual } else { S::INotEqual }, to, &[id, zero]);
            }
            (true, true) => S::FConvert,
            (true, false) if target.is_signed() => S::ConvertFToS,
            (true, false) => S::ConvertFToU,
            (false, true) if source.is_signed() => S::ConvertSToF,
            (false, true) => S::ConvertUToF,
            (false, false) if source.bits() == target.bits() => S::Bitcast,
            (false, false) if source.is_signed() => S::SConvert,
            (false, false) => {
                // The result of `OpUConvert` must be unsigned.
                let unsigned = with_scalar(to, target.unsigned());
                let resized = self.op(S::UConvert, unsigned, &[id]);
                return self.bitcast(resized, unsigned, to);
            }
        };
        self.op(op, to, &[id])
    }

    /// Resizes and converts a scalar or vector.
    pub(super) fn fit(&mut self, id: Word, from: Type, to: Type) -> Word {
        let resized = self.resize(id, from, width(to));
        self.convert(resized, with_scalar(to, numeric(from).scalar), to)
    }

    /// The id of a scalar or vector, converted to `scalar`.
    pub(super) fn id_as(&mut self, value: Value, scalar: Scalar) -> Word {
        let from = self.ty(value);
        if let Some(bits) = self.function.constant(value) {
            let bits = codegen::ir::constant::convert(numeric(from).scalar, scalar, bits);
            return self.constant(Type::scalar(scalar), bits);
        }
        let id = self.id(value);
        self.convert(id, from, with_scalar(from, scalar))
    }

    /// `index * scale + offset` in 32 bits, folded as far as its operands are constant.
    pub(super) fn scale_and_add(&mut self, index: Word, scale: u32, offset: Word) -> Word {
        let (uint, factor) = (self.type_id(Type::UINT), self.uint(scale));
        let scaled = match self.number(index) {
            Some(index) => self.uint(index.wrapping_mul(scale)),
            None if scale == 1 => index,
            None => self.w.shared(S::IMul, uint, &[index, factor], &[]),
        };
        match (self.number(scaled), self.number(offset)) {
            (Some(a), Some(b)) => self.uint(a.wrapping_add(b)),
            (Some(0), _) => offset,
            (_, Some(0)) => scaled,
            _ => self.w.shared(S::IAdd, uint, &[scaled, offset], &[]),
        }
    }
}
