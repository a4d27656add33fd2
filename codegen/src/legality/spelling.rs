//! Finds the intrinsic or method that an operation was written as, so that a message can name it.

use stdlib::{Action, INTRINSICS, METHODS, Op, Slot};

use crate::ir::{Function, Opcode, Value};

/// What the source has for those operations that no row gives, and that a stage or a shader model may lack.
const WITHOUT_ROWS: &[(Op, &str)] =
    &[(Op::EmitVertex, "Append"), (Op::HeapHandle, "…DescriptorHeap"), (Op::NewQuery, "RayQuery")];

/// The name of the row that fits the operands of `value` best, or else the IR's name for its operation.
pub(super) fn name(function: &Function, value: Value) -> &'static str {
    let Opcode::Op(op) = function[value].opcode else { return "this" };
    let rows = INTRINSICS
        .iter()
        .chain(METHODS)
        .filter(|row| [Action::Op(op), Action::Transposed(op)].contains(&row.action));
    let otherwise = WITHOUT_ROWS.iter().find(|row| row.0 == op).map_or(op.name(), |row| row.1);
    rows.min_by_key(|row| misfits(function, value, op, row)).map_or(otherwise, |row| row.name)
}

/// How many operands of `value` a call of `row` would not have given.
fn misfits(function: &Function, value: Value, op: Op, row: &stdlib::Function) -> usize {
    let has = |parameters: &[stdlib::Parameter], slot| parameters.iter().any(|it| it.slot == slot);
    let implies = |slot: Slot| row.implied.iter().any(|implied| implied.0 == slot);
    let by_slot = op.slots().iter().filter(|&&slot| match function.slot(value, slot) {
        Some(_) => !has(row.required, slot) && !has(row.optional, slot) && !implies(slot),
        None => has(row.required, slot),
    });
    let by_constant = row.implied.iter().enumerate().filter(|&(position, &(slot, _, number))| {
        let operand = function.slot(value, slot).or(function.operands(value).get(position).copied());
        operand.and_then(|operand| function.constant(operand)) != Some(number.into())
    });
    by_slot.count() + by_constant.count()
}
