//! Which of the operations that have a formula each target does itself.

use config::Target;
use stdlib::{Form, Op, Scalar};

use super::term::Term;

/// Whether the target has `op` for these operands, although there may be a formula for it.
pub(super) fn has(target: Target, op: Op, operands: &[Term]) -> bool {
    use Op::*;
    let Some(first) = operands.first().and_then(|operand| operand.ty.numeric()) else { return true };
    let (scalar, is_vector) = (first.scalar, matches!(first.form, Form::Vector(_)));
    let is_matrix = matches!(first.form, Form::Matrix(..));
    match (op, target) {
        (Abs, _) => scalar.is_float() || scalar.is_signed(),
        (SplitDouble, Target::Dxil | Target::Amdgpu(_)) => first.form == Form::Scalar,
        (SplitDouble | WaveMatch, _) => !is_matrix,
        // A square is right for negative numbers too, and authors rely on that.
        (Pow, _) if operands[1].is(2.0) => false,

        (Tan | Asin | Acos | Atan | Sinh | Cosh | Tanh, _) => !matches!(target, Target::Amdgpu(_)),
        (CountBits | FirstBitHigh | FirstBitLow | ReverseBits, Target::Amdgpu(_)) => true,
        (_, Target::Amdgpu(_)) => false,

        (Clamp | Fwidth, Target::Spirv) => true,
        (Sign, Target::Spirv) => scalar.is_float() || scalar.is_signed(),
        (All | Any, Target::Spirv) => is_vector && scalar == Scalar::Bool,
        (Dot, Target::Spirv) => is_vector && scalar.is_float(),
        (CountBits | FirstBitHigh | FirstBitLow | ReverseBits, Target::Spirv) => scalar.bits() == 32,
        (
            Atan2 | Degrees | Exp | Fmod | Lerp | Log | Mad | Pow | Radians | Smoothstep | Step | Cross
            | Determinant | Distance | FaceForward | Length | MatrixProduct | Normalize | Reflect | Refract
            | Transpose,
            Target::Spirv,
        ) => scalar.is_float(),
        (_, Target::Spirv) => false,

        (Dot, _) => is_vector && scalar.is_float() && scalar.bits() < 64,
        (IsFinite | IsNormal, _) => scalar.bits() < 64,
        (Mad | Saturate | CountBits | FirstBitHigh | FirstBitLow | ReverseBits, _) => true,
        (Msad4 | Dot2Add | Dot4AddPacked | Unpack | Pack | PackClampSigned | PackClampUnsigned, _) => true,
        _ => false,
    }
}

/// Whether the target applies the componentwise `op` to a whole matrix.
pub(super) fn has_whole(target: Target, op: Op, operands: &[Term]) -> bool {
    (target, op) == (Target::Spirv, Op::Mul)
        && operands[0].scalar().is_float()
        && operands.iter().any(|operand| operand.splatted().is_some())
}
