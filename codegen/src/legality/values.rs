//! Warns of live code whose result is certainly undefined: a value that was never initialised, an index out of
//! range, a divisor of zero.
//!
//! The builder leaves these as they are until this rule has seen them: see [`crate::ir::Foldings::FAULTS`].

use std::cell::LazyCell;

use stdlib::{Op, Slot};

use super::Review;
use crate::ir::{Function, Opcode, Space, Types, Value, constant};

pub(super) fn check_values(review: &mut Review) {
    let (function, types) = (review.function, &review.module.types);
    let live = LazyCell::new(|| function.live_values(types));
    for value in review.instructions() {
        let is_live = || live[value.index()];
        if let Some(message) = index_out_of_range(function, types, value) {
            if is_live() {
                review.warn(value, "array-bounds", message);
            }
        } else if divides_by_zero(function, value) {
            if is_live() {
                review.warn(value, "division-by-zero", "this divides by zero");
            }
        } else if let Some(user) = uninitialised_use(function, types, value).filter(|user| live[user.index()])
        {
            review.warn(user, "uninitialized", "this uses a value that has not been initialised");
        }
    }
}

fn index_out_of_range(function: &Function, types: &Types, value: Value) -> Option<String> {
    let (Opcode::Access | Opcode::Extract | Opcode::Insert, &[whole, index, ..]) =
        (function[value].opcode, function.operands(value))
    else {
        return None;
    };
    let (number, ty) = (function.constant(index)?, function[whole].ty);
    let count = types.part_count(types.pointer(ty).map_or(ty, |pointer| pointer.pointee))?;
    let scalar = function[index].ty.numeric()?.scalar;
    (number >= count.into()).then(|| {
        format!(
            "the index {} is outside the range from 0 to {}",
            constant::text(scalar, number),
            count.saturating_sub(1)
        )
    })
}

fn divides_by_zero(function: &Function, value: Value) -> bool {
    matches!(function[value].opcode, Opcode::Op(Op::Div | Op::Rem))
        && function[value].ty.numeric().is_some_and(|numeric| numeric.scalar.is_integer())
        && function.uniform(function.operands(value)[1]) == Some(0)
}

/// The instruction that depends on an undefined operand of `value`. Only moving such a value is harmless.
fn uninitialised_use(function: &Function, types: &Types, value: Value) -> Option<Value> {
    let is_undefined = |&operand: &Value| {
        operand != Value::ABSENT
            && function[operand].opcode == Opcode::Undefined
            && function[operand].ty.numeric().is_some()
    };
    let operands = function.operands(value);
    let uses = match function[value].opcode {
        Opcode::If(_) | Opcode::Switch(_) | Opcode::Op(Op::Select) => is_undefined(&operands[0]),
        Opcode::Access | Opcode::Extract | Opcode::Insert => is_undefined(&operands[1]),
        Opcode::Op(Op::Store | Op::StoreBytes | Op::StoreTexel) => {
            types.space(function[operands[0]].ty) == Some(Space::Storage)
                && (operands.iter().any(is_undefined)
                    || has_undefined_part(function, types, function.slot(value, Slot::Value)?))
        }
        Opcode::Op(_) => operands.iter().any(is_undefined),
        // A sum that starts from nothing: `float total; for (…) total += x;`
        Opcode::Loop(label) => {
            let steps = function.constructs[label]
                .parameters
                .iter()
                .zip(function.operands(function.repeat_of(label)?));
            let mut unstarted = steps.zip(operands).filter(|(_, first)| is_undefined(first));
            return unstarted.find_map(|((parameter, &next), _)| {
                let is_arithmetic = matches!(function[next].opcode, Opcode::Op(op) if op != Op::Select);
                (is_arithmetic && function.operands(next).contains(parameter)).then_some(next)
            });
        }
        _ => false,
    };
    uses.then_some(value)
}

fn has_undefined_part(function: &Function, types: &Types, value: Value) -> bool {
    match function[value].opcode {
        Opcode::Undefined => types.part_count(function[value].ty) != Some(0),
        Opcode::Construct => {
            function.operands(value).iter().any(|&part| has_undefined_part(function, types, part))
        }
        _ => false,
    }
}
