//! What DXIL's validator demands of signatures.

use codegen::ir::Diagnostic;
use codegen::ir::interface::{Direction, Domain, Interface};
use rustc_hash::FxHashMap;
use stdlib::{Stage, SystemValue};

use super::{DIRECTIONS, Element, Interpolation, Role, Signature, Signatures};

const MAX_NAME_LENGTH: usize = 64;
const MAX_GEOMETRY_OUTPUT: u64 = 1024;

fn error(element: &Element, fault: &str) -> Diagnostic {
    Diagnostic::error(element.span, format!("`{}` {fault}", element.name))
}

pub fn check(signatures: &Signatures, interface: &Interface, stage: Stage) -> Result<(), Diagnostic> {
    for signature in DIRECTIONS.map(|direction| &signatures[direction]) {
        for element in &signature.elements {
            fault(element).map_or(Ok(()), |fault| Err(error(element, fault)))?;
        }
        check_distinct(signature)?;
    }
    match stage {
        Stage::Pixel => check_pixel(signatures),
        Stage::Geometry => check_geometry(&signatures[Direction::Output], interface),
        Stage::Hull | Stage::Domain => {
            check_tessellation(&signatures[Direction::PatchConstant], interface, stage)
        }
        Stage::Vertex | Stage::Compute => Ok(()),
    }
}

/// What is wrong with an element on its own.
fn fault(element: &Element) -> Option<&'static str> {
    use SystemValue::*;
    if element.scalar.bits() == 64 {
        return Some("is 64 bits wide, which no input or output can be");
    }
    if element.name.len() > MAX_NAME_LENGTH {
        return Some("is longer than 64 characters");
    }
    let (is_float, columns) = (element.scalar.is_float(), element.columns);
    let is_uint = !is_float && !element.scalar.is_signed() && columns == 1;
    let is_32_bit = element.scalar.bits() == 32 && !element.scalar.is_min_precision();
    let (is_right, fault) = match element.system_value? {
        Target => return (element.indices[0] > 7).then_some("has indices from 0 to 7"),
        ClipDistance | CullDistance => return (!is_float).then_some("must be made of floats"),
        TessFactor | InsideTessFactor => (is_float && columns == 1, "must be a float or an array of floats"),
        Position if element.interpolation == Interpolation::Constant => {
            (false, "must be an interpolated `float4`")
        }
        Position => (is_float && columns == 4, "must be a `float4`"),
        Barycentrics => (
            columns == 3 && element.interpolation != Interpolation::Constant,
            "must be an interpolated `float3`",
        ),
        Depth | DepthLessEqual | DepthGreaterEqual => (is_float && columns == 1, "must be a `float`"),
        IsFrontFace => (!is_float && is_32_bit && columns == 1, "must be a `bool` or a `uint`"),
        Coverage => (is_uint && is_32_bit, "must be a `uint`"),
        _ => (is_uint, "must be a `uint`"),
    };
    match () {
        _ if !is_right => Some(fault),
        _ if element.rows() > 1 && element.role != Role::TessFactor => Some("cannot be an array or a matrix"),
        _ if element.indices[0] > u32::from(element.is(Barycentrics)) => Some("cannot have this index"),
        _ => None,
    }
}

fn check_distinct(signature: &Signature) -> Result<(), Diagnostic> {
    let mut seen = FxHashMap::default();
    for element in &signature.elements {
        for &index in &element.indices {
            if let Some(earlier) =
                seen.insert((element.stream, element.name.to_ascii_uppercase(), index), element.span)
            {
                return Err(
                    error(element, &format!("has index {index} twice")).note(earlier, "the first is here")
                );
            }
        }
    }
    Ok(())
}

fn check_pixel(signatures: &Signatures) -> Result<(), Diagnostic> {
    use Interpolation::*;
    let (inputs, outputs) = (&signatures[Direction::Input].elements, &signatures[Direction::Output].elements);
    if let Some(output) = outputs.iter().find(|output| output.role == Role::User) {
        return Err(error(output, "is not something that a pixel shader can write").help("use `SV_Target`"));
    }
    let mut depths = outputs.iter().filter(|output| output.is_depth());
    let is_conservative = depths.next().is_some_and(|depth| !depth.is(SystemValue::Depth));
    if let Some(second) = depths.next() {
        return Err(error(second, "is a second depth output"));
    }
    let position =
        inputs.iter().find(|input| input.is(SystemValue::Position) && input.interpolation == NoPerspective);
    if let Some(position) = position
        && is_conservative
        && !signatures[Direction::Input].is_per_sample()
    {
        return Err(error(position, "must be `centroid` or `sample` when the depth output is conservative"));
    }
    let has_perspective = |input: &Element| matches!(input.interpolation, Linear | Centroid | Sample);
    match inputs.iter().filter(|input| input.is(SystemValue::Barycentrics)).collect::<Vec<_>>()[..] {
        [first, second] if has_perspective(first) == has_perspective(second) => {
            Err(error(second, "appears twice, so exactly one must be `noperspective`"))
        }
        _ => Ok(()),
    }
}

fn check_geometry(outputs: &Signature, interface: &Interface) -> Result<(), Diagnostic> {
    let vertices = interface.execution.max_vertices;
    let each: u64 = outputs.elements.iter().map(|output| u64::from(output.rows() * output.columns)).sum();
    if each * u64::from(vertices) > MAX_GEOMETRY_OUTPUT {
        let message = format!(
            "{vertices} vertices of {each} components exceed the {MAX_GEOMETRY_OUTPUT} that a geometry shader can write"
        );
        return Err(Diagnostic::error(interface.entry_span, message));
    }
    Ok(())
}

fn check_tessellation(constants: &Signature, interface: &Interface, stage: Stage) -> Result<(), Diagnostic> {
    let (edges, insides) = match interface.execution.domain {
        Some(Domain::Isoline) => (2, 0),
        Some(Domain::Triangle) => (3, 1),
        Some(Domain::Quad) | None => (4, 2),
    };
    for (value, count) in [(SystemValue::TessFactor, edges), (SystemValue::InsideTessFactor, insides)] {
        match constants.elements.iter().find(|element| element.is(value)) {
            Some(element) if element.rows() != count => {
                return Err(error(
                    element,
                    &format!("has {count} values in this domain, not {}", element.rows()),
                ));
            }
            None if stage == Stage::Hull && count > 0 => {
                let message = format!("the patch constant function must write `{}`", value.name());
                return Err(Diagnostic::error(interface.entry_span, message));
            }
            _ => {}
        }
    }
    Ok(())
}

/// Checks that the code writes every component of the system values but targets.
pub fn check_written(outputs: &Signature) -> Result<(), Diagnostic> {
    let is_partial = |output: &&Element| {
        !matches!(output.role, Role::User | Role::Target) && output.used.count_ones() < output.columns
    };
    outputs
        .elements
        .iter()
        .find(is_partial)
        .map_or(Ok(()), |output| Err(error(output, "is not completely written")))
}
