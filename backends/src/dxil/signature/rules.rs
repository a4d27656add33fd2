//! What DXIL's validator demands of signatures beyond what the interface has been checked for.

use codegen::ir::{Diagnostic, EntryPoint};
use stdlib::SystemValue;

use super::packing::{Block, Packer};
use super::{Element, Interpolation, Role, Signature};

fn refuse(culprit: Option<&Element>, fault: &str) -> Result<(), Diagnostic> {
    culprit
        .map_or(Ok(()), |element| Err(Diagnostic::error(element.span, format!("`{}` {fault}", element.name))))
}

pub fn check_placed(signature: &Signature) -> Result<(), Diagnostic> {
    let culprit =
        signature.elements.iter().find(|element| element.role.has_register() && element.place.is_none());
    match culprit.map(|element| element.role) {
        Some(Role::Distance) => refuse(culprit, "does not fit: clip and cull distances have two registers"),
        _ => refuse(culprit, "does not fit: a signature has 32 registers of four components"),
    }
}

/// A driver may pass the view to a pixel shader as one more input, so there must be room for that.
pub fn check_view(entry: &EntryPoint, mut free: Packer) -> Result<(), Diagnostic> {
    let slot =
        Block { role: Role::Generated, rows: 1, columns: 1, format: (Interpolation::Constant as u8, false) };
    match entry.varyings.values().find(|varying| varying.system_value == Some(SystemValue::ViewId)) {
        Some(view) if free.pack(slot).is_none() => {
            Err(Diagnostic::error(view.span, "`SV_ViewID` does not fit among the inputs"))
        }
        _ => Ok(()),
    }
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
    refuse(culprit, "must be `centroid` or `sample` when the depth output is conservative")
}

/// The code must write every component of the system values but targets.
pub fn check_written(outputs: &Signature) -> Result<(), Diagnostic> {
    let is_partial = |output: &&Element| {
        !matches!(output.role, Role::User | Role::Target) && output.used.count_ones() < output.columns
    };
    refuse(outputs.elements.iter().find(is_partial), "is not completely written")
}
