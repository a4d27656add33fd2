//! Warns of a loop that counts further than its `[unroll(n)]`, which under Direct3D also ends it.

use stdlib::Scalar;

use super::Review;
use super::loops::MAX_ITERATIONS;
use crate::ir::{Function, Hint, Label, Opcode, Value, constant};

pub(super) fn check_unroll_counts(review: &mut Review) {
    let function = review.function;
    if !function.constructs.values().any(|construct| matches!(construct.hint, Hint::Unroll(Some(_)))) {
        return;
    }
    for value in review.instructions() {
        if let Opcode::Loop(label) = function[value].opcode
            && let Hint::Unroll(Some(count @ ..=MAX_ITERATIONS)) = function.constructs[label].hint
            && goes_on_after(function, value, label, count) == Some(true)
        {
            let message = format!("this loop counts past its `[unroll({count})]`, where Direct3D ends it");
            review.warn(value, "unroll-count", message).help =
                Some("raise the count, or write `[unroll]`".into());
        }
    }
}

/// Whether the test at the top of a loop holds `count` times and once more. `None` unless it compares a constant
/// with a counter that starts at a constant and takes constant steps.
fn goes_on_after(function: &Function, inst: Value, label: Label, count: u32) -> Option<bool> {
    let construct = &function.constructs[label];
    let test = *construct.regions[0].iter().find(|&&value| function[value].opcode.construct().is_some())?;
    let Opcode::If(branch) = function[test].opcode else { return None };
    let condition = function.operands(test)[0];
    let position =
        construct.parameters.iter().position(|counter| function.operands(condition).contains(counter))?;
    let (counter, step) =
        (construct.parameters[position], function.operands(function.repeat_of(label)?)[position]);
    let leaves = function[*function.constructs[branch].regions[1].last()?].opcode == Opcode::Exit(label);
    let scalar = function[counter].ty.numeric().filter(|_| leaves)?.scalar;
    let evaluate = |value: Value, result: Scalar, current: u64| {
        let (Opcode::Op(op), &[a, b]) = (function[value].opcode, function.operands(value)) else {
            return None;
        };
        let known = |operand| if operand == counter { Some(current) } else { function.constant(operand) };
        constant::evaluate(op, scalar, result, &[known(a)?, known(b)?])
    };
    let mut current = function.constant(function.operands(inst)[position])?;
    for _ in 0..=count {
        if evaluate(condition, Scalar::Bool, current)? == 0 {
            return Some(false);
        }
        current = evaluate(step, scalar, current)?;
    }
    Some(true)
}
