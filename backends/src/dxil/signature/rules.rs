//! What DXIL's validator demands of signatures beyond what the interface has been checked for.

use codegen::ir::interface::Direction;
use codegen::ir::{Diagnostic, EntryPoint};
use config::Options;
use stdlib::{Stage, SystemValue};

use super::packing::Footprint;
use super::{Allocation, DIRECTIONS, Element, InterpolationMode, Signature, Signatures};

/// Reports each fault of an entry point's signatures.
pub fn check(entry: &EntryPoint, options: &Options, errors: &mut Vec<Diagnostic>) {
    let signatures = Signatures::new(entry, options);
    for direction in DIRECTIONS {
        errors.extend(signatures[direction].elements.iter().filter_map(check_placed));
    }
    if entry.stage == Stage::Pixel {
        let inputs = &signatures[Direction::Input];
        errors.extend(check_view(entry, inputs, options));
        errors.extend(check_depth(inputs, &signatures[Direction::Output]));
    }
}

fn refuse(element: &Element, fault: &str) -> Diagnostic {
    Diagnostic::error(element.span, format!("`{}` {fault}", element.name))
}

fn check_placed(element: &Element) -> Option<Diagnostic> {
    (element.role.has_register() && element.place.is_none()).then(|| match element.role {
        Allocation::Distance => refuse(element, "does not fit: clip and cull distances have two registers"),
        _ => refuse(element, "does not fit: a signature has 32 registers of four components"),
    })
}

/// Checks that a pixel shader's inputs leave room for `SV_ViewID`, which a driver may pass as one more input.
fn check_view(entry: &EntryPoint, inputs: &Signature, options: &Options) -> Option<Diagnostic> {
    let view = entry.varyings.values().find(|varying| varying.system_value == Some(SystemValue::ViewId))?;
    let format = (InterpolationMode::Constant as u8, false);
    let place = inputs.clone().pack(0, options).pack(Footprint {
        role: Allocation::Generated,
        rows: 1,
        columns: 1,
        format,
    });
    place.is_none().then(|| Diagnostic::error(view.span, "`SV_ViewID` does not fit among the inputs"))
}

/// Checks that a shader with a conservative depth reads its position at a covered sample, where that depth is
/// compared.
fn check_depth(inputs: &Signature, outputs: &Signature) -> Option<Diagnostic> {
    let is_conservative =
        outputs.has(SystemValue::DepthLessEqual) || outputs.has(SystemValue::DepthGreaterEqual);
    let position = inputs.elements.iter().find(|input| input.is(SystemValue::Position))?;
    (is_conservative && position.interpolation == InterpolationMode::NoPerspective && !inputs.is_per_sample())
        .then(|| refuse(position, "must be `centroid` or `sample` when the depth output is conservative"))
}
