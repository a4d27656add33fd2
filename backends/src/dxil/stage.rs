//! DXIL's numbers for the stages and their attributes.

use codegen::ir::interface::{EntryPoint, Execution, Primitive};
use config::Options;
use stdlib::{Stage, Topology};

/// DXIL's numbers for an entry point's attributes, where 0 is "undefined".
pub struct Codes {
    pub input_primitive: u32,
    pub topology: u32,
    pub stream_mask: u32,
    pub input_points: u32,
    pub domain: u32,
    pub partitioning: u32,
    pub tessellator_output: u32,
    pub mesh_topology: u32,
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
            mesh_topology: match execution.mesh_topology {
                Some(Topology::Lines) => 1,
                Some(Topology::Triangles) => 2,
                _ => 0,
            },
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

/// What a function's LLVM attributes tell the driver. `entry` is the entry point, if the function is its main one.
pub fn function_attributes(entry: Option<&EntryPoint>, options: &Options) -> Vec<(&'static str, String)> {
    let denormals = options.denormals.map(|mode| ("fp32-denorm-mode", mode.into()));
    let helpers = entry.filter(|entry| entry.execution.wave_ops_include_helper_lanes);
    denormals.into_iter().chain(helpers.map(|_| ("waveops-include-helper-lanes", String::new()))).collect()
}
