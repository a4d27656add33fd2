//! What DXIL's validator demands of signatures beyond what the interface has been checked for.

use codegen::ir::Diagnostic;
use stdlib::SystemValue;

use super::{Element, Interpolation, Role, Signature};

fn refuse(culprit: Option<&Element>, fault: &str) -> Result<(), Diagnostic> {
    culprit
        .map_or(Ok(()), |element| Err(Diagnostic::error(element.span, format!("'{}' {fault}", element.name))))
}

/// A conservative depth is compared with the depth of a covered sample, so the position must be one too.
pub fn check_depth(inputs: &Signature, outputs: &Signature) -> Result<(), Diagnostic> {
    let is_conservative =
        outputs.has(SystemValue::DepthLessEqual) || outputs.has(SystemValue::DepthGreaterEqual);
    let is_at_centre = |input: &&Element| {
        input.is(SystemValue::Position) && input.interpolation == Interpolation::NoPerspective
    };
    let culprit =
        inputs.elements.iter().find(is_at_centre).filter(|_| is_conservative && !inputs.is_per_sample());
    refuse(culprit, "must be 'centroid' or 'sample' when the depth output is conservative")
}

/// The code must write every component of the system values but targets.
pub fn check_written(outputs: &Signature) -> Result<(), Diagnostic> {
    let is_partial = |output: &&Element| {
        !matches!(output.role, Role::User | Role::Target) && output.used.count_ones() < output.columns
    };
    refuse(outputs.elements.iter().find(is_partial), "is not completely written")
}
