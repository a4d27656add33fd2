//! The rules for code that reads inputs and writes outputs.

use codegen::ir::interface::{Direction, Varying};
use codegen::ir::{Diagnostic, EntryPoint, Opcode, Value};
use codegen::legality::Review;
use rustc_hash::FxHashMap;
use stdlib::{Op, Slot, Stage, SystemValue};

use crate::dxil::signature::{self, Component};

pub fn check_varyings(review: &mut Review) {
    let Some(entry) = review.entry else { return };
    let (module, function) = (review.module, review.function);
    let is_patch_function = module.entry_code.values().any(|code| code.patch_constants == Some(review.id));
    let mut written_columns = FxHashMap::default();
    for (value, op) in review.operations() {
        let operands = function.operands(value);
        match op {
            Op::Load | Op::Store => {
                let Some(Component { id, varying, column, .. }) =
                    Component::at(module, function, operands[0])
                else {
                    continue;
                };
                if varying.numeric.scalar.bits() == 64 {
                    review.refuse(value, "DXIL has no inputs or outputs of 64 bits");
                }
                if is_patch_function && varying.system_value == Some(SystemValue::OutputControlPointId) {
                    review.refuse(value, "a patch constant function has no `SV_OutputControlPointID`");
                }
                if op == Op::Store && function[operands[1]].opcode != Opcode::Undefined {
                    *written_columns.entry(id).or_insert(0u8) |= 1 << column;
                }
            }
            Op::EvaluateCentroid | Op::EvaluateAtSample | Op::EvaluateSnapped | Op::AttributeAtVertex => {
                if let Err(fault) = check_evaluation(review, value, op) {
                    review.refuse(value, fault);
                }
            }
            Op::EmitVertex | Op::RestartStrip if !function.is_constant(operands[0]) => {
                review.refuse(value, "an output stream cannot be chosen at run time");
            }
            _ => {}
        }
    }
    for (id, varying) in entry.varyings.iter() {
        let written = written_columns.get(&id).map_or(0, |mask| mask.count_ones());
        if let Some(value) = varying.system_value
            && must_be_written(entry, varying, is_patch_function)
            && written < varying.shape().1.into()
        {
            review.report(Diagnostic::error(
                varying.span,
                format!("`{}` is not completely written", value.name()),
            ));
        }
    }
}

/// Whether the validator demands that a function write every column of a system value.
fn must_be_written(entry: &EntryPoint, varying: &Varying, is_patch_function: bool) -> bool {
    match entry.stage {
        Stage::Hull => is_patch_function && varying.direction == Direction::PatchConstant,
        _ => varying.direction == Direction::Output && varying.system_value != Some(SystemValue::Target),
    }
}

fn check_evaluation(review: &Review, value: Value, op: Op) -> Result<(), &'static str> {
    let (module, function) = (review.module, review.function);
    let operands = function.operands(value);
    let component =
        function.slot(operands[0], Slot::Pointer).and_then(|it| Component::at(module, function, it));
    let varying = component.ok_or("DXIL cannot evaluate a constant")?.varying;
    let is_flat = varying.interpolation.flat || !varying.numeric.scalar.is_float();
    match op {
        _ if !signature::is_loaded(varying, Stage::Pixel) => Err("this system value cannot be evaluated"),
        Op::AttributeAtVertex if function.constant(operands[1]).is_none_or(|vertex| vertex > 2) => {
            Err("the vertex must be the constant 0, 1 or 2")
        }
        Op::AttributeAtVertex => Ok(()),
        _ if is_flat => Err("only an interpolated input can be evaluated"),
        _ => Ok(()),
    }
}
