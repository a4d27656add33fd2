//! DXIL's numbers for the stages and their attributes, and the limit on a group's memory.

use codegen::ir::interface::{EntryPoint, Execution, Primitive};
use codegen::ir::{Diagnostic, Span};
use config::Options;
use stdlib::{ShaderModel, Stage, Topology};

use crate::llvm::Module;

const SHARED_SPACE: u32 = 3;
const MAX_SHARED_BYTES: u64 = 32768;

/// DXIL's numbers, where 0 is "undefined".
pub struct Codes {
    pub input_primitive: u32,
    pub topology: u32,
    pub stream_mask: u32,
    pub input_points: u32,
    pub domain: u32,
    pub partitioning: u32,
    pub tessellator_output: u32,
}

impl Codes {
    pub fn of(execution: &Execution) -> Codes {
        Codes {
            input_primitive: execution.input_primitive.map_or(0, |primitive| match primitive {
                Primitive::Point => 1,
                Primitive::Line => 2,
                Primitive::Triangle => 3,
                Primitive::LineAdjacency => 6,
                Primitive::TriangleAdjacency => 7,
                Primitive::Patch => 7 + execution.input_control_points,
            }),
            topology: execution.streams.first().map_or(0, |topology| match topology {
                Topology::Points => 1,
                Topology::Lines => 3,
                Topology::Triangles => 5,
            }),
            stream_mask: (1 << execution.streams.len()) - 1,
            // A hull shader that takes no patch counts as taking one of a single point.
            input_points: execution.input_control_points.max(execution.output_control_points.min(1)),
            // These three enums have DXIL's order.
            domain: execution.domain.map_or(0, |domain| domain as u32 + 1),
            partitioning: execution.partitioning.map_or(0, |partitioning| partitioning as u32 + 1),
            tessellator_output: execution.tessellator_output.map_or(0, |output| output as u32 + 1),
        }
    }
}

/// The number of a stage in a root signature's `visibility`.
pub fn visibility(stage: Stage) -> u32 {
    match stage {
        Stage::Vertex => 1,
        Stage::Hull => 2,
        Stage::Domain => 3,
        Stage::Geometry => 4,
        Stage::Pixel => 5,
        Stage::Amplification => 6,
        Stage::Mesh => 7,
        _ => 0,
    }
}

/// What the entry function's LLVM attributes tell the driver.
pub fn function_attributes(
    entry: &EntryPoint,
    options: &Options,
) -> Result<Vec<(&'static str, String)>, Diagnostic> {
    if options.denormals.is_some() && options.model < ShaderModel(2) {
        return Err(Diagnostic::error(Span::NONE, "`-denorm` needs shader model 6.2"));
    }
    let denormals = options.denormals.map(|mode| ("fp32-denorm-mode", mode.into()));
    let helpers = entry.execution.wave_ops_include_helper_lanes;
    Ok(denormals
        .into_iter()
        .chain(helpers.then(|| ("waveops-include-helper-lanes", String::new())))
        .collect())
}

/// Checks the size of the `groupshared` variables that the code uses.
pub fn check_shared_memory(module: &Module, entry: &EntryPoint, options: &Options) -> Result<(), Diagnostic> {
    let least = if options.native_16_bit { 2 } else { 4 };
    let shared = module.used_globals().filter(|global| global.space == SHARED_SPACE);
    let bytes: u64 = shared
        .map(|global| module.scalar_count(global.ty) * u64::from(module.alignment(global.ty).max(least)))
        .sum();
    if bytes > MAX_SHARED_BYTES {
        let message =
            format!("`groupshared` variables take {bytes} bytes, but a group has {MAX_SHARED_BYTES}");
        return Err(Diagnostic::error(entry.span, message));
    }
    Ok(())
}
