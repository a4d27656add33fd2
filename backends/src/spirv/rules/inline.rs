//! Rules for inline SPIR-V. An instruction that the grammar knows must have the form that it gives. The types of
//! its operands are the shader's business.

use codegen::ir::interface::{InlineClass, InlineInstruction, InlinePassing};
use codegen::ir::{Diagnostic, Opcode, Type, Value};
use codegen::legality::Review;
use rspirv::grammar::{
    GLSL_STD_450_INSTRUCTION_TABLE, INSTRUCTION_TABLE, LogicalOperand, OperandKind, OperandQuantifier,
};
use rspirv::spirv::{Op as S, Scope, StorageClass};
use stdlib::Op;

use super::operations::check_pointer;
use crate::spirv::inline::is_among;
use crate::spirv::writer::GLSL;

/// The runs of instructions that have a fixed place in a module, or that give it its structure.
const STRUCTURAL: &[(S, S)] = &[
    (S::SourceContinued, S::String),
    (S::Extension, S::ExtInstImport),
    (S::MemoryModel, S::TypeForwardPointer),
    (S::Function, S::Variable),
    (S::Decorate, S::GroupMemberDecorate),
    (S::Phi, S::Switch),
    (S::Return, S::ReturnValue),
];

pub(super) fn check_inline(review: &mut Review) {
    let (function, inline) = (review.function, &review.module.interface.inline);
    for (value, op) in review.operations() {
        if !matches!(
            op,
            Op::Inline
                | Op::InlineArithmetic
                | Op::InlineVariable
                | Op::ExecutionMode
                | Op::ExecutionModeId
                | Op::ReadClock
        ) {
            continue;
        }
        let operands = function.operands(value);
        let first = operands.first().and_then(|&first| function.constant(first));
        match (op, first) {
            (Op::Inline | Op::InlineArithmetic, Some(number)) => {
                let instruction = &inline.instructions[number as usize];
                check_operands(review, value, &instruction.parameters);
                if let Some(fault) = form_fault(instruction, function[value].ty) {
                    review.refuse(value, fault);
                }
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

/// How `instruction`, which gives a `result`, contradicts the grammar.
fn form_fault(instruction: &InlineInstruction, result: Type) -> Option<String> {
    let InlineInstruction { opcode, ref parameters, .. } = *instruction;
    match instruction.set.as_deref() {
        Some(GLSL) => {
            let Some(row) = GLSL_STD_450_INSTRUCTION_TABLE.lookup_opcode(opcode) else {
                return Some(format!("{GLSL} has no instruction {opcode}"));
            };
            Some(format!("`{}` {}", row.opname, operand_fault(row.operands, parameters)?))
        }
        Some(_) => None,
        None if u16::try_from(opcode).is_err() => {
            Some(format!("an opcode has 16 bits, so it cannot be {opcode}"))
        }
        None => {
            let row = INSTRUCTION_TABLE.lookup_opcode(opcode)?;
            let has_result = row.operands.iter().any(|operand| operand.kind == OperandKind::IdResult);
            let fault = match (has_result, result == Type::VOID) {
                _ if is_among(opcode, STRUCTURAL) => "cannot be an inline instruction".into(),
                (true, true) => "has a result, so its function cannot return `void`".into(),
                (false, false) => "has no result, so its function must return `void`".into(),
                _ => operand_fault(row.operands, parameters)?,
            };
            Some(format!("`Op{}` {fault}", row.opname))
        }
    }
}

/// How `given` differs from the operands that are `wanted`, as the end of a sentence about the instruction. The check
/// ends at an operand that can take more than one word, or have operands of its own.
fn operand_fault(wanted: &[LogicalOperand], given: &[InlinePassing]) -> Option<String> {
    use OperandKind::*;
    let mut rest = (1..).zip(given);
    for operand in wanted.iter().filter(|operand| !matches!(operand.kind, IdResult | IdResultType)) {
        let Some((number, &passing)) = rest.next() else {
            let is_required = operand.quantifier == OperandQuantifier::One;
            return is_required.then(|| format!("needs operand {}, which is missing", given.len() + 1));
        };
        let is_id = matches!(
            operand.kind,
            IdRef | IdScope | IdMemorySemantics | PairIdRefLiteralInteger | PairIdRefIdRef
        );
        match (is_id, passing == InlinePassing::Literal) {
            (true, true) => return Some(format!("takes an id as operand {number}, not a `vk::ext_literal`")),
            (false, false) => return Some(format!("takes a `vk::ext_literal` as operand {number}")),
            _ => {}
        }
        let is_one_word =
            matches!(operand.kind, IdRef | IdScope | IdMemorySemantics | LiteralInteger | GroupOperation);
        if !is_one_word || operand.quantifier == OperandQuantifier::ZeroOrMore {
            return None;
        }
    }
    rest.next().map(|(number, _)| format!("has no operand {number}"))
}
