//! Rules for an entry point's attributes, inputs and outputs.

use codegen::ir::interface::{Partitioning, Varying};
use codegen::ir::{Diagnostic, EntryPoint, Opcode};
use codegen::legality::Review;
use rspirv::spirv::ExecutionMode as Mode;
use rustc_hash::FxHashSet;
use stdlib::{Form, Stage};

use crate::spirv::builtins::{self, BuiltInType};
use crate::spirv::{modes, varyings};

/// Sets of modes that contradict each other.
const EXCLUSIVE_MODES: [[Mode; 3]; 3] = [
    [Mode::DepthUnchanged, Mode::DepthGreater, Mode::DepthLess],
    [Mode::StencilRefUnchangedFrontAMD, Mode::StencilRefGreaterFrontAMD, Mode::StencilRefLessFrontAMD],
    [Mode::StencilRefUnchangedBackAMD, Mode::StencilRefGreaterBackAMD, Mode::StencilRefLessBackAMD],
];

pub(super) fn check_entry_point(review: &mut Review) {
    let Some(entry) = review.entry else { return };
    check_modes(review, entry);
    check_builtins(review, entry);
}

fn check_modes(review: &mut Review, entry: &EntryPoint) {
    if entry.execution.partitioning == Some(Partitioning::Pow2) {
        review.report(Diagnostic::error(entry.span, "Vulkan has no pow2 partitioning"));
    }
    let declared = modes::declared(entry, review.options);
    for modes in EXCLUSIVE_MODES {
        let mut given = modes.into_iter().filter(|&mode| declared.iter().any(|other| other.0 == mode));
        if let (Some(first), Some(second)) = (given.next(), given.next()) {
            let message = format!("a pixel shader cannot be both {first:?} and {second:?}");
            review.report(Diagnostic::error(entry.span, message));
        }
    }
}

/// Checks each built-in that gets a variable.
fn check_builtins(review: &mut Review, entry: &EntryPoint) {
    let function = review.function;
    let operands = review.instructions().flat_map(|value| function.operands(value));
    let used: FxHashSet<_> = operands
        .filter_map(|&operand| match function.insts.get(operand)?.opcode {
            Opcode::Varying(id) => Some(id),
            _ => None,
        })
        .collect();
    for (id, varying) in entry.varyings.iter().filter(|(_, varying)| varying.location.is_none()) {
        if (used.contains(&id) || varyings::is_always_declared(varying, entry.stage, review.options))
            && let Some(fault) = builtin_fault(varying, entry.stage)
        {
            review
                .report(Diagnostic::error(varying.span, format!("`{}` {fault} in SPIR-V", varying.semantic)));
        }
    }
}

fn builtin_fault(varying: &Varying, stage: Stage) -> Option<&'static str> {
    let Some(builtin) = builtins::of_varying(varying, stage) else { return Some("has no built-in") };
    let is_matrix = matches!(varying.numeric.form, Form::Matrix(2.., 2..));
    match builtins::type_of(builtin) {
        BuiltInType::Array(_, length) if builtins::scalar_count(varying) > length => {
            Some("cannot be this large")
        }
        BuiltInType::Vector(..) if is_matrix || varying.length.is_some() => Some("cannot have this type"),
        _ => None,
    }
}
