//! The formulas of the componentwise intrinsics.

use std::f64::consts::{FRAC_PI_2, LN_2, LOG2_E, LOG10_2, PI};

use stdlib::Op::{self, *};
use stdlib::Scalar;

use super::term::Term;
use crate::ir::{Hint, Type};

pub(super) fn arithmetic<'a>(op: Op, ty: Type, operands: &[Term<'a>]) -> Option<Term<'a>> {
    let result_scalar = ty.numeric().map_or(Scalar::Int, |numeric| numeric.scalar);
    Some(match (op, operands) {
        // Only the `abs` of an unsigned integer gets here.
        (Abs, &[x]) => x,
        (Acos, &[x]) => x.like(FRAC_PI_2) - x.apply(Asin),
        (Asin, &[x]) => (x * (x.like(1) - x * x).apply(Rsqrt)).apply(Atan),
        (Atan, &[x]) => atan(x),
        (Cosh, &[x]) => (x.apply(Exp) + (-x).apply(Exp)) * 0.5,
        (Sinh, &[x]) => (x.apply(Exp) - (-x).apply(Exp)) * 0.5,
        (Tan, &[x]) => x.apply(Sin) / x.apply(Cos),
        (Tanh, &[x]) => x.like(1) - x.like(2) / ((x * 2).apply(Exp) + 1),
        (Atan2, &[y, x]) => atan2(y, x),
        (Clamp, &[x, low, high]) => x.with(Max, low).with(Min, high),
        (Clip, &[x]) => discard_if(x.expander.op(Any, Type::BOOL, &[x.compare(Less, 0)])),
        (Degrees, &[x]) => x * (180.0 / PI),
        (Exp, &[x]) => (x * LOG2_E).apply(Exp2),
        (Fmod, &[x, y]) => fmod(x, y),
        (Fwidth, &[x]) => x.apply(DdxCoarse).apply(Abs) + x.apply(DdyCoarse).apply(Abs),
        (Ldexp, &[x, exponent]) => exponent.apply(Exp2) * x,
        (Lerp, &[x, y, s]) => x + s * (y - x),
        (Lit, &[n_dot_l, n_dot_h, m]) => lit(n_dot_l, n_dot_h, m),
        (Log, &[x]) => x.apply(Log2) * LN_2,
        (Log10, &[x]) => x.apply(Log2) * LOG10_2,
        (Mad, &[a, b, c]) => a * b + c,
        (Modf, &[x]) => {
            let whole = x.apply(Trunc);
            x.expander.construct(ty, [x - whole, whole])
        }
        (Pow, &[x, y]) => (x.apply(Log2) * y).apply(Exp2),
        (Radians, &[x]) => x * (PI / 180.0),
        (Rcp, &[x]) => x.like(1) / x,
        (Saturate, &[x]) => x.clamp(0, 1),
        (Sign, &[x]) if x.scalar().is_float() || x.scalar().is_signed() => {
            x.compare(Greater, 0).to(result_scalar) - x.compare(Less, 0).to(result_scalar)
        }
        (Sign, &[x]) => x.compare(NotEqual, 0).to(result_scalar),
        (SinCos, &[x]) => x.expander.construct(ty, [x.apply(Sin), x.apply(Cos)]),
        (Smoothstep, &[low, high, x]) => {
            let s = ((x - low) / (high - low)).apply(Saturate);
            s * (s * (s.like(3) - s * 2))
        }
        (Step, &[edge, x]) => x.compare(Less, edge).select(x.like(0), 1),
        (WaveMatch, &[matrix]) => {
            Term::join(matrix.parts().into_iter().map(|row| row.expander.op(op, ty, &[row]))).reduce(And)
        }
        _ => return None,
    })
}

/// `pow` by multiplication, which is right for a negative base too. Authors rely on that for squares, and up to
/// HLSL 2016 for every whole exponent that FXC found cheap enough.
pub(super) fn small_power<'a>(op: Op, operands: &[Term<'a>]) -> Option<Term<'a>> {
    let (Pow, &[base, exponent]) = (op, operands) else { return None };
    let exponent = exponent.real().filter(|real| real.fract() == 0.0)? as i32;
    let (size, width) = (exponent.unsigned_abs(), u32::from(base.form().count()));
    let multiplications = (size.checked_ilog2().unwrap_or(0) + size.count_ones()).saturating_sub(1);
    let is_cheap = multiplications <= if exponent < 0 { width + 1 } else { 2 * width + 1 };
    if exponent != 2 && !(is_cheap && base.expander.options.version <= 2016) {
        return None;
    }
    let squares = std::iter::successors(Some(base), |&square| Some(square * square));
    let factors = (0..u32::BITS - size.leading_zeros()).zip(squares).filter(|(bit, _)| size >> bit & 1 == 1);
    let power = factors.map(|(_, square)| square).reduce(|a, b| a * b).unwrap_or_else(|| base.like(1));
    Some(if exponent < 0 { base.like(1) / power } else { power })
}

/// The arc tangent: a polynomial up to 1, which is good to about 2e-8, and above that the complement of the
/// reciprocal's angle.
fn atan(x: Term) -> Term {
    const ODD_POWERS: [f64; 9] = [
        1.0,
        -0.3333314528,
        0.1999355085,
        -0.1420889944,
        0.1065626393,
        -0.0752896400,
        0.0429096138,
        -0.0161657367,
        0.0028662257,
    ];
    let size = x.apply(Abs);
    let is_steep = size.compare(Greater, 1);
    let slope = is_steep.select(x.like(1) / size, size);
    let angle =
        slope * ODD_POWERS.iter().rev().fold(x.like(0), |sum, &factor| sum * (slope * slope) + factor);
    let angle = is_steep.select(x.like(FRAC_PI_2) - angle, angle);
    x.compare(Less, 0).select(-angle, angle)
}

fn atan2<'a>(y: Term<'a>, x: Term<'a>) -> Term<'a> {
    let angle = (y / x).apply(Atan);
    let (is_left, is_upright) = (x.compare(Less, 0), x.compare(Equal, 0));
    let (is_above, is_below) = (y.compare(GreaterEqual, 0), y.compare(Less, 0));
    let result = (is_left & is_above).select(angle + PI, angle);
    let result = (is_left & is_below).select(angle - PI, result);
    let result = (is_upright & is_below).select(x.like(-FRAC_PI_2), result);
    (is_upright & is_above).select(x.like(FRAC_PI_2), result)
}

fn fmod<'a>(x: Term<'a>, y: Term<'a>) -> Term<'a> {
    let ratio = x / y;
    let fraction = ratio.apply(Abs).apply(Frac);
    ratio.compare(GreaterEqual, -ratio).select(fraction, -fraction) * y
}

fn lit<'a>(n_dot_l: Term<'a>, n_dot_h: Term<'a>, m: Term<'a>) -> Term<'a> {
    let (zero, one, is_unlit) = (m.like(0), m.like(1), n_dot_l.compare(Less, 0));
    let specular = (is_unlit | n_dot_h.compare(Less, 0)).select(zero, n_dot_h.with(Pow, m));
    Term::join([one, is_unlit.select(zero, n_dot_l), specular, one])
}

fn discard_if(condition: Term) -> Term {
    condition.expander.build(|builder| {
        let label = builder.open_if(condition.value, Hint::None);
        let discard = builder.op(Discard, Type::VOID, &[]);
        builder.close(label);
        discard
    })
}
