//! Arithmetic on constant scalars, for constant expressions and for the IR's folding alike.
//!
//! A constant is 64 bits. A float of any width is the `f64` of its exact value, so a NaN may lose
//! its payload and [`from_memory`] declines it. A signed integer is extended by its sign, an
//! unsigned one by zeros, and `true` is 1. Results are the same on every host.

use half::f16;
use stdlib::{Op, Scalar};

/// The constant of type `scalar` that is nearest to `value`.
pub fn float(scalar: Scalar, value: f64) -> u64 {
    match scalar.bits() {
        16 => f16::from_f64(value).to_f64(),
        32 => f64::from(value as f32),
        _ => value,
    }
    .to_bits()
}

/// The constant of the integer or `bool` type `scalar` that `value` wraps to.
pub fn integer(scalar: Scalar, value: u64) -> u64 {
    let spare = 64 - scalar.bits();
    match scalar {
        Scalar::Bool => value & 1,
        _ if scalar.is_signed() => ((value << spare) as i64 >> spare) as u64,
        _ => value << spare >> spare,
    }
}

/// The bits that stand for a constant in memory and in a target's code.
pub fn to_memory(scalar: Scalar, value: u64) -> u64 {
    match (scalar.is_float(), scalar.bits()) {
        (_, 64) => value,
        (true, 32) => (f64::from_bits(value) as f32).to_bits().into(),
        (true, _) => f16::from_f64(f64::from_bits(value)).to_bits().into(),
        (false, bits) => value & ((1 << bits) - 1),
    }
}

/// The inverse of [`to_memory`], where there is one.
pub fn from_memory(scalar: Scalar, bits: u64) -> Option<u64> {
    let value = match (scalar.is_float(), scalar.bits()) {
        (true, 32) => f64::from(f32::from_bits(bits as u32)).to_bits(),
        (true, 16) => f16::from_bits(bits as u16).to_f64().to_bits(),
        (true, _) => bits,
        (false, _) => integer(scalar, bits),
    };
    (to_memory(scalar, value) == bits).then_some(value)
}

/// Converts by value. A float beyond an integer's range gives the nearest value, as in Direct3D.
pub fn convert(from: Scalar, to: Scalar, value: u64) -> u64 {
    let real = f64::from_bits(value);
    let spare = 64 - to.bits();
    match (from.is_float(), to) {
        (true, Scalar::Bool) => (real != 0.0).into(),
        (false, Scalar::Bool) => (value != 0).into(),
        (true, _) if to.is_float() => float(to, real),
        (true, _) if to.is_signed() => (real as i64).clamp(i64::MIN >> spare, i64::MAX >> spare) as u64,
        (true, _) => (real as u64).min(u64::MAX >> spare),
        (false, _) if !to.is_float() => integer(to, value),
        // Going through `f64` would round twice.
        (false, _) if to.bits() == 32 && from.is_signed() => f64::from(value as i64 as f32).to_bits(),
        (false, _) if to.bits() == 32 => f64::from(value as f32).to_bits(),
        (false, _) if from.is_signed() => float(to, value as i64 as f64),
        (false, _) => float(to, value as f64),
    }
}

/// Applies `op` to operands of type `from`, for a result of type `to`. `None` if that is not known
/// before run time, as for a division by zero.
pub fn evaluate(op: Op, from: Scalar, to: Scalar, operands: &[u64]) -> Option<u64> {
    let operand = |index: usize| operands.get(index).copied().unwrap_or(0);
    let [a, b, c] = [operand(0), operand(1), operand(2)];
    match op {
        Op::Select => Some(if a != 0 { b } else { c }),
        Op::Convert => Some(convert(from, to, a)),
        Op::Bitcast => from_memory(to, to_memory(from, a)),
        Op::NonUniform => Some(a),
        Op::F16ToF32 => from_memory(Scalar::Float16, a & 0xFFFF),
        Op::MakeDouble => Some(a | b << 32),
        _ if from.is_float() => {
            let [a, b, c] = [a, b, c].map(f64::from_bits);
            float_to_integer(op, from, a, b)
                .map(|result| integer(to, result))
                .or_else(|| float_arithmetic(op, from, a, b, c).map(|result| float(to, result)))
        }
        _ => integer_arithmetic(op, from, a, b, c).map(|result| integer(to, result)),
    }
}

fn float_to_integer(op: Op, scalar: Scalar, a: f64, b: f64) -> Option<u64> {
    Some(match op {
        Op::Equal => (a == b).into(),
        Op::NotEqual => (a != b).into(),
        Op::Less => (a < b).into(),
        Op::LessEqual => (a <= b).into(),
        Op::Greater => (a > b).into(),
        Op::GreaterEqual => (a >= b).into(),
        Op::IsNan => a.is_nan().into(),
        Op::IsInf => a.is_infinite().into(),
        Op::IsFinite => a.is_finite().into(),
        Op::Sign => (i64::from(a > 0.0) - i64::from(a < 0.0)) as u64,
        // Targets round differently, so only an exact result is known.
        Op::F32ToF16 if scalar.bits() == 32 && f16::from_f64(a).to_f64() == a => {
            f16::from_f64(a).to_bits().into()
        }
        _ => return None,
    })
}

fn float_arithmetic(op: Op, scalar: Scalar, a: f64, b: f64, c: f64) -> Option<f64> {
    let round = |value: f64| f64::from_bits(float(scalar, value));
    let result = match op {
        Op::Add => a + b,
        Op::Sub => a - b,
        Op::Mul => a * b,
        Op::Div => a / b,
        Op::Rem | Op::Fmod => libm::fmod(a, b),
        Op::Neg => return Some(-a),
        Op::Abs => a.abs(),
        Op::Min => libm::fmin(a, b),
        Op::Max => libm::fmax(a, b),
        Op::Clamp => libm::fmin(libm::fmax(a, b), c),
        Op::Saturate => libm::fmin(libm::fmax(a, 0.0), 1.0),
        Op::Mad => round(a * b) + c,
        Op::Fma => libm::fma(a, b, c),
        Op::Lerp => a + round(c * round(b - a)),
        Op::Step => f64::from(u8::from(a.is_nan() || b.is_nan() || b >= a)),
        Op::Floor => libm::floor(a),
        Op::Ceil => libm::ceil(a),
        Op::Trunc => libm::trunc(a),
        Op::Round => libm::rint(a),
        Op::Frac => a - libm::floor(a),
        Op::Rcp => 1.0 / a,
        Op::Sqrt => libm::sqrt(a),
        Op::Rsqrt => 1.0 / libm::sqrt(a),
        Op::Pow => libm::pow(a, b),
        Op::Ldexp => a * libm::exp2(b),
        Op::Exp => libm::exp(a),
        Op::Exp2 => libm::exp2(a),
        Op::Log => libm::log(a),
        Op::Log2 => libm::log2(a),
        Op::Log10 => libm::log10(a),
        Op::Sin => libm::sin(a),
        Op::Cos => libm::cos(a),
        Op::Tan => libm::tan(a),
        Op::Asin => libm::asin(a),
        Op::Acos => libm::acos(a),
        Op::Atan => libm::atan(a),
        Op::Atan2 => libm::atan2(a, b),
        Op::Sinh => libm::sinh(a),
        Op::Cosh => libm::cosh(a),
        Op::Tanh => libm::tanh(a),
        Op::Degrees => a.to_degrees(),
        Op::Radians => a.to_radians(),
        _ => return None,
    };
    // Hosts differ in the sign of the NaN that they make.
    Some(if result.is_nan() { f64::NAN } else { result })
}

fn integer_arithmetic(op: Op, scalar: Scalar, a: u64, b: u64, c: u64) -> Option<u64> {
    let wide = |value: u64| if scalar.is_signed() { i128::from(value as i64) } else { i128::from(value) };
    let (x, y, z) = (wide(a), wide(b), wide(c));
    let count = b as u32 & (scalar.bits() - 1);
    let bits = to_memory(scalar, a);
    Some(match op {
        Op::Add => a.wrapping_add(b),
        Op::Sub => a.wrapping_sub(b),
        Op::Mul => a.wrapping_mul(b),
        Op::Mad => a.wrapping_mul(b).wrapping_add(c),
        Op::Div => x.checked_div(y)? as u64,
        Op::Rem => x.checked_rem(y)? as u64,
        Op::Neg => a.wrapping_neg(),
        Op::Not => !a,
        Op::And => a & b,
        Op::Or => a | b,
        Op::Xor => a ^ b,
        Op::Shl => a << count,
        Op::Shr => (x >> count) as u64,
        Op::Equal => (x == y).into(),
        Op::NotEqual => (x != y).into(),
        Op::Less => (x < y).into(),
        Op::LessEqual => (x <= y).into(),
        Op::Greater => (x > y).into(),
        Op::GreaterEqual => (x >= y).into(),
        Op::Abs => x.unsigned_abs() as u64,
        Op::Sign => x.signum() as u64,
        Op::Min => x.min(y) as u64,
        Op::Max => x.max(y) as u64,
        Op::Clamp => x.max(y).min(z) as u64,
        Op::CountBits => bits.count_ones().into(),
        Op::ReverseBits => bits.reverse_bits() >> (64 - scalar.bits()),
        Op::FirstBitLow if bits == 0 => u64::MAX,
        Op::FirstBitLow => bits.trailing_zeros().into(),
        Op::FirstBitHigh => (if x < 0 { !a } else { a }).checked_ilog2().map_or(u64::MAX, u64::from),
        _ => return None,
    })
}

/// A constant as HLSL would write it, without a suffix.
pub fn text(scalar: Scalar, value: u64) -> String {
    match scalar {
        Scalar::Bool => (value != 0).to_string(),
        _ if scalar.is_float() && scalar.bits() == 64 => format!("{:?}", f64::from_bits(value)),
        _ if scalar.is_float() => format!("{:?}", f64::from_bits(value) as f32),
        _ if scalar.is_signed() => (value as i64).to_string(),
        _ => value.to_string(),
    }
}
