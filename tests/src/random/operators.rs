//! The operators and intrinsics that work on each component alone, with their meanings.

use super::machine::{Expr, Outcome, Stop};
use super::types::Scalar::{self, *};
use Rule::{Bits, Real, Shift, Test};

#[derive(Clone, Copy)]
enum Rule {
    /// Gives the mathematical result.
    Real(fn(f64, f64, f64) -> f64),
    /// Gives the low bits of the result, if it has one.
    Bits(fn(i64, i64, i64) -> Option<i64>),
    /// Like `Bits`, once the count has wrapped at the width.
    Shift(fn(i64, i64) -> i64),
    Test(fn(&f64, &f64) -> bool),
}

pub struct Operator {
    /// `A`, `B` and `C` stand for the operands.
    pub text: &'static str,
    /// The types that the operands may have. All have the same one.
    pub scalars: &'static [Scalar],
    rule: Rule,
}

const fn row(text: &'static str, scalars: &'static [Scalar], rule: Rule) -> Operator {
    Operator { text, scalars, rule }
}

const NUMBERS: &[Scalar] = &[Int, Uint, Float, Int16, Uint16, Half, Int64, Uint64, Double];
const INTEGERS: &[Scalar] = &[Int, Uint, Int16, Uint16, Int64, Uint64];
const SIGNED: &[Scalar] = &[Int, Float, Int16, Half, Int64, Double];
const REALS: &[Scalar] = &[Float, Half, Double];
/// The floats that every intrinsic takes.
const FLOATS: &[Scalar] = &[Float, Half];
const OPERANDS: [char; 3] = ['A', 'B', 'C'];

pub const ADD: Operator = row("(A + B)", NUMBERS, Real(|a, b, _| a + b));
pub const SUBTRACT: Operator = row("(A - B)", NUMBERS, Real(|a, b, _| a - b));

pub const OPERATORS: &[Operator] = &[
    ADD,
    SUBTRACT,
    row("(A * B)", INTEGERS, Bits(|a, b, _| Some(a.wrapping_mul(b)))),
    row("(A / B)", INTEGERS, Bits(|a, b, _| divides(a, b).then(|| a / b))),
    row("(A % B)", INTEGERS, Bits(|a, b, _| divides(a, b).then(|| a % b))),
    row("(A & B)", INTEGERS, Bits(|a, b, _| Some(a & b))),
    row("(A | B)", INTEGERS, Bits(|a, b, _| Some(a | b))),
    row("(A ^ B)", INTEGERS, Bits(|a, b, _| Some(a ^ b))),
    row("(A << B)", INTEGERS, Shift(|a, count| a << count)),
    row("(A >> B)", INTEGERS, Shift(|a, count| a >> count)),
    row("(~A)", INTEGERS, Bits(|a, _, _| Some(!a))),
    row("(-A)", NUMBERS, Real(|a, _, _| -a)),
    row("(A * B)", REALS, Real(|a, b, _| a * b)),
    row("(A / 2.0)", REALS, Real(|a, _, _| a / 2.0)),
    row("(A / -0.25f)", &[Float], Real(|a, _, _| a / -0.25)),
    row("(A % 4.0f)", &[Float], Real(|a, _, _| a % 4.0)),
    row("(A == B)", &Scalar::ALL, Test(f64::eq)),
    row("(A != B)", &Scalar::ALL, Test(f64::ne)),
    row("(A < B)", NUMBERS, Test(f64::lt)),
    row("(A <= B)", NUMBERS, Test(f64::le)),
    row("(A > B)", NUMBERS, Test(f64::gt)),
    row("(A >= B)", NUMBERS, Test(f64::ge)),
    row("(!A)", &Scalar::ALL, Test(|&a, _| a == 0.0)),
    row("and(A, B)", &[Bool], Real(|a, b, _| a.min(b))),
    row("or(A, B)", &[Bool], Real(|a, b, _| a.max(b))),
    row("min(A, B)", NUMBERS, Real(|a, b, _| a.min(b))),
    row("max(A, B)", NUMBERS, Real(|a, b, _| a.max(b))),
    row("clamp(A, B, max(B, C))", NUMBERS, Real(|a, b, c| a.clamp(b, b.max(c)))),
    row("abs(A)", SIGNED, Real(|a, _, _| a.abs())),
    row("mad(A, B, C)", INTEGERS, Bits(|a, b, c| Some(a.wrapping_mul(b).wrapping_add(c)))),
    row("countbits(A)", &[Uint], Bits(|a, _, _| Some(a.count_ones().into()))),
    row("reversebits(A)", &[Uint], Bits(|a, _, _| Some((a as u32).reverse_bits().into()))),
    row("firstbithigh(A)", &[Uint], Bits(|a, _, _| Some(highest_bit(a)))),
    // On lavapipe, the highest bit of a negative float that has just been converted comes out wrong.
    row("asint(firstbithigh(A ^ 5))", &[Int], Bits(|a, _, _| Some(highest_bit((a ^ 5).max(!(a ^ 5)))))),
    row("firstbitlow(A)", &[Uint], Bits(|a, _, _| Some(highest_bit(a & -a)))),
    row("asuint(asint(A) >> 3)", &[Uint], Bits(|a, _, _| Some((a as i32 >> 3).into()))),
    row("mad(A, B, C)", REALS, Real(|a, b, c| a * b + c)),
    row("lerp(A, B, saturate(C))", &[Float], Real(|a, b, c| a + (b - a) * c.clamp(0.0, 1.0))),
    row("saturate(A)", REALS, Real(|a, _, _| a.clamp(0.0, 1.0))),
    row("step(A, B)", FLOATS, Real(|a, b, _| (b >= a).into())),
    row("floor(A)", FLOATS, Real(|a, _, _| a.floor())),
    row("ceil(A)", FLOATS, Real(|a, _, _| a.ceil())),
    row("trunc(A)", FLOATS, Real(|a, _, _| a.trunc())),
    row("round(A)", FLOATS, Real(|a, _, _| a.round_ties_even())),
    row("frac(A)", FLOATS, Real(|a, _, _| a - a.floor())),
    row("fmod(A, 2.0f)", &[Float], Real(|a, _, _| a % 2.0)),
    row("sign(A)", &[Int], Bits(|a, _, _| Some(a.signum()))),
];

fn divides(a: i64, b: i64) -> bool {
    b != 0 && !(b == -1 && [i32::MIN.into(), i16::MIN.into()].contains(&a))
}

fn highest_bit(bits: i64) -> i64 {
    bits.checked_ilog2().map_or(-1, i64::from)
}

impl Operator {
    pub fn arity(&self) -> usize {
        OPERANDS.into_iter().filter(|&letter| self.text.contains(letter)).count()
    }

    pub fn is_test(&self) -> bool {
        matches!(self.rule, Test(_))
    }

    /// The symbol of a binary operator.
    pub fn infix(&self) -> Option<&'static str> {
        self.text.strip_prefix("(A ")?.strip_suffix(" B)")
    }

    pub fn takes_matrices(&self) -> bool {
        self.text.starts_with('(') || self.scalars.contains(&Float)
    }

    pub fn apply(&'static self, scalar: Scalar, operands: Vec<Expr>) -> Expr {
        let mut text = String::new();
        for letter in self.text.chars() {
            match OPERANDS.iter().position(|&operand| operand == letter) {
                Some(index) => text += &operands[index].text,
                None => text.push(letter),
            }
        }
        Expr::new(text, move |machine| {
            let values = machine.run_all(&operands)?;
            let lane = |at: usize| [0, 1, 2].map(|index| values.get(index).map_or(0.0, |value| value[at]));
            (0..values[0].len()).map(|at| self.evaluate(scalar, lane(at))).collect()
        })
    }

    fn evaluate(&self, scalar: Scalar, [a, b, c]: [f64; 3]) -> Outcome<f64> {
        match self.rule {
            Real(rule) => scalar.fit(rule(a, b, c)),
            Bits(rule) => scalar.wrap(rule(a as i64, b as i64, c as i64).ok_or(Stop::Undefined(None))?),
            Shift(rule) => scalar.wrap(rule(a as i64, b as i64 & (8 * scalar.bytes() as i64 - 1))),
            Test(rule) => Ok(rule(&a, &b).into()),
        }
    }
}
