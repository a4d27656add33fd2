//! Rules for inline SPIR-V. They ask only for what the back end needs in order to write it down.

use codegen::ir::interface::{InlineClass, InlinePassing};
use codegen::ir::{Diagnostic, Opcode, Value};
use codegen::legality::Review;
use rspirv::spirv::{Scope, StorageClass};
use stdlib::Op;

use super::operations::check_pointer;

pub(super) fn check_inline(review: &mut Review) {
    let (function, inline) = (review.function, &review.module.interface.inline);
    for (value, op) in review.operations() {
        if !matches!(
            op,
            Op::Inline | Op::InlineVariable | Op::ExecutionMode | Op::ExecutionModeId | Op::ReadClock
        ) {
            continue;
        }
        let operands = function.operands(value);
        let first = operands.first().and_then(|&first| function.constant(first));
        match (op, first) {
            (Op::Inline, Some(number)) => {
                check_operands(review, value, &inline.instructions[number as usize].parameters)
            }
            (Op::InlineVariable, Some(number)) => {
                let variable = &inline.variables[number as usize];
                if matches!(variable.class, InlineClass::Storage(class) if StorageClass::from_u32(class).is_none())
                {
                    review.report(Diagnostic::error(variable.span, "this storage class is not supported"));
                }
            }
            (Op::ExecutionMode | Op::ExecutionModeId, _) => {
                let is_id = |operand: &Value| {
                    op == Op::ExecutionModeId
                        && matches!(function[*operand].opcode, Opcode::Specialization(_))
                };
                if first.is_none()
                    || !operands.iter().all(|operand| function.constant(*operand).is_some() || is_id(operand))
                {
                    review.refuse(value, "an execution mode and its operands must be constants");
                } else if review.entry.is_none() {
                    review.refuse(value, "only an entry point has execution modes");
                }
            }
            (Op::ReadClock, scope)
                if ![Scope::Device, Scope::Subgroup].iter().any(|&it| scope == Some(it as u64)) =>
            {
                review.refuse(value, "`vk::ReadClock` takes `vk::DeviceScope` or `vk::SubgroupScope`");
            }
            _ => {}
        }
    }
}

fn check_operands(review: &mut Review, call: Value, parameters: &[InlinePassing]) {
    let function = review.function;
    for (number, (&operand, &passing)) in (1..).zip(function.operands(call)[1..].iter().zip(parameters)) {
        if review.module.types.pointer(function[operand].ty).is_some() {
            check_pointer(review, call, operand);
        } else if passing == InlinePassing::Literal && function.constant(operand).is_none() {
            review.refuse(
                call,
                format!("argument {number} is a `vk::ext_literal`, so it must be a constant scalar"),
            );
        }
    }
}
