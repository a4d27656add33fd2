//! Which of the operations that have a formula each target does itself.

use config::Target;
use stdlib::Op::{self, *};
use stdlib::{Form, Numeric, Scalar};

use super::term::Term;

/// Whether the target has `op` for these operands, although there may be a formula for it.
pub(super) fn has(target: Target, op: Op, operands: &[Term]) -> bool {
    let Some(first) = operands.first().and_then(|operand| operand.ty.numeric()) else { return true };
    match (op, target) {
        (Abs, _) => first.scalar.is_float() || first.scalar.is_signed(),
        (WaveMatch, _) => !matches!(first.form, Form::Matrix(..)),
        (_, Target::Dxil) => dxil_has(op, first),
        (_, Target::Spirv) => spirv_has(op, first),
        (_, Target::Amdgpu(_)) => amdgpu_has(op, first),
    }
}

fn dxil_has(op: Op, Numeric { scalar, form }: Numeric) -> bool {
    match op {
        Tan | Asin | Acos | Atan | Sinh | Cosh | Tanh | Mad | Saturate => true,
        CountBits | FirstBitHigh | FirstBitLow | ReverseBits => true,
        Msad4 | Dot2Add | Dot4AddPacked | Unpack | Pack | PackClampSigned | PackClampUnsigned => true,
        Dot => matches!(form, Form::Vector(_)) && scalar.is_float() && scalar.bits() < 64,
        IsFinite | IsNormal => scalar.bits() < 64,
        All | Any => form.is_long() && scalar == Scalar::Bool,
        SplitDouble => form == Form::Scalar,
        _ => false,
    }
}

fn spirv_has(op: Op, Numeric { scalar, form }: Numeric) -> bool {
    match op {
        Tan | Asin | Acos | Atan | Sinh | Cosh | Tanh | Clamp | Fwidth => true,
        CountBits | FirstBitHigh | FirstBitLow | ReverseBits => scalar.bits() == 32,
        Sign => scalar.is_float() || scalar.is_signed(),
        All | Any => matches!(form, Form::Vector(_)) && scalar == Scalar::Bool,
        Dot => matches!(form, Form::Vector(_)) && scalar.is_float(),
        Atan2 | Degrees | Exp | Fmod | Lerp | Log | Mad | Pow | Radians | Smoothstep | Step | Cross
        | Determinant | Distance | FaceForward | Length | MatrixProduct | Normalize | Reflect | Refract
        | Transpose => scalar.is_float(),
        IsFinite | SplitDouble => !matches!(form, Form::Matrix(..)),
        _ => false,
    }
}

fn amdgpu_has(op: Op, first: Numeric) -> bool {
    matches!(
        (op, first.form),
        (CountBits | FirstBitHigh | FirstBitLow | ReverseBits, _) | (SplitDouble, Form::Scalar)
    )
}

/// Whether the target applies the componentwise `op` to a whole matrix.
pub(super) fn has_whole(target: Target, op: Op, operands: &[Term]) -> bool {
    (target, op) == (Target::Spirv, Mul)
        && operands[0].scalar().is_float()
        && operands.iter().any(|operand| operand.splatted().is_some())
}
