//! Decides comparisons of integers that are not constants, as the tests of some loops need:
//! `i < (n & 3)` by the range of each side, and `x + 2 <= x + 1` by their common base.

use stdlib::{Op, Scalar};

use crate::ir::{Function, Label, Opcode, Value};

/// How many instructions deep a range is looked for.
const DEPTH: u32 = 6;

/// The result of `op a, b`, if it is a comparison that is always the same.
pub fn decide(function: &Function, op: Op, a: Value, b: Value) -> Option<bool> {
    let scalar = function[a].ty.numeric().map(|ty| ty.scalar).filter(|scalar| scalar.is_integer())?;
    let ((base, x), (other, y)) = (split(function, scalar, a), split(function, scalar, b));
    // Direct3D's compilers assume that a signed sum does not overflow.
    let (a, b) = if base == other && (scalar.is_signed() || matches!(op, Op::Equal | Op::NotEqual)) {
        ((x, x), (y, y))
    } else {
        (range(function, scalar, a, DEPTH), range(function, scalar, b, DEPTH))
    };
    let less = |a: Interval, b: Interval| (a.1 < b.0).then_some(true).or((a.0 >= b.1).then_some(false));
    let differ = || Some(less(a, b) == Some(true) || less(b, a)? || less(a, b)?);
    match op {
        Op::Less => less(a, b),
        Op::Greater => less(b, a),
        Op::GreaterEqual => less(a, b).map(|is| !is),
        Op::LessEqual => less(b, a).map(|is| !is),
        Op::NotEqual => differ(),
        Op::Equal => differ().map(|is| !is),
        _ => None,
    }
}

/// Splits `value` into another value and a small constant that is added to it.
fn split(function: &Function, scalar: Scalar, value: Value) -> (Value, i128) {
    let spare = 64 - scalar.bits();
    let small = |constant| i8::try_from((function.constant(constant)? << spare) as i64 >> spare).ok();
    match (function[value].opcode, function.operands(value)) {
        (Opcode::Op(Op::Add), &[base, step]) => small(step).map(|step| (base, step.into())),
        (Opcode::Op(Op::Sub), &[base, step]) => small(step).map(|step| (base, -i128::from(step))),
        _ => None,
    }
    .unwrap_or((value, 0))
}

/// The least and the greatest value.
type Interval = (i128, i128);

fn range(function: &Function, scalar: Scalar, value: Value, depth: u32) -> Interval {
    let size = 1i128 << scalar.bits();
    let whole = if scalar.is_signed() { (-size / 2, size / 2 - 1) } else { (0, size - 1) };
    if let Some(bits) = function.constant(value) {
        let number = if scalar.is_signed() { (bits as i64).into() } else { bits.into() };
        return (number, number);
    }
    let op = match (function[value].opcode, depth) {
        (Opcode::Op(op), 1..) if op.slots().is_empty() => op,
        (Opcode::Result(label, index), 1..) => {
            let ranges = yielded(function, label, index)
                .into_iter()
                .map(|value| range(function, scalar, value, depth - 1));
            return ranges.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or(whole);
        }
        _ => return whole,
    };
    let of = |operand: Value| {
        let scalar = function[operand].ty.numeric().map(|ty| ty.scalar).filter(|scalar| scalar.is_integer());
        scalar.map(|scalar| range(function, scalar, operand, depth - 1))
    };
    let operands = function.operands(value);
    let last = |back: usize| operands.iter().rev().nth(back).and_then(|&operand| of(operand));
    let found = match (op, last(1), last(0)) {
        (Op::Convert, _, Some(source)) => source,
        (Op::Add, Some(a), Some(b)) => (a.0 + b.0, a.1 + b.1),
        (Op::And, _, Some((0.., most))) => (0, most),
        (Op::Rem, Some((0.., _)), Some((1.., most))) => (0, most - 1),
        (Op::Shr, Some(a), Some((count @ 0..64, same))) if count == same => (a.0 >> count, a.1 >> count),
        (Op::Min, Some(a), Some(b)) => (a.0.min(b.0), a.1.min(b.1)),
        (Op::Max, Some(a), Some(b)) => (a.0.max(b.0), a.1.max(b.1)),
        (Op::Select, Some(a), Some(b)) => (a.0.min(b.0), a.1.max(b.1)),
        _ => whole,
    };
    if whole.0 <= found.0 && found.1 <= whole.1 { found } else { whole }
}

/// What each exit of a construct gives for one of its results.
fn yielded(function: &Function, label: Label, index: u32) -> Vec<Value> {
    let mut values = Vec::new();
    for region in &function.constructs[label].regions {
        function.walk(region, &mut |value| {
            if function[value].opcode == Opcode::Exit(label) {
                values.push(function.operands(value)[index as usize]);
            }
        });
    }
    values
}
