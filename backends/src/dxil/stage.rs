//! The entry point's attributes: DXIL's numbers for them, and Direct3D's limits.

use codegen::ir::interface::{Domain, Execution, Interface, Primitive, TessellatorOutput};
use codegen::ir::{Diagnostic, Options};
use stdlib::{Stage, Topology};

use crate::llvm::Module;

const SHARED_SPACE: u32 = 3;
const MAX_SHARED_BYTES: u64 = 32768;

/// DXIL's numbers, where 0 is "undefined".
pub struct Codes {
    pub input_primitive: u32,
    pub topology: u32,
    pub stream_mask: u32,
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
            }),
            topology: execution.streams.first().map_or(0, |topology| match topology {
                Topology::Points => 1,
                Topology::Lines => 3,
                Topology::Triangles => 5,
            }),
            stream_mask: (1 << execution.streams.len()) - 1,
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
        Stage::Compute => 0,
        Stage::Vertex => 1,
        Stage::Hull => 2,
        Stage::Domain => 3,
        Stage::Geometry => 4,
        Stage::Pixel => 5,
    }
}

pub fn check_limits(interface: &Interface, stage: Stage) -> Result<(), Diagnostic> {
    let execution = &interface.execution;
    let [x, y, z] = execution.threads;
    let is_isoline = execution.domain == Some(Domain::Isoline);
    let rules: &[(bool, &str)] = match stage {
        Stage::Compute => &[
            (
                (1..=1024).contains(&x.saturating_mul(y).saturating_mul(z)),
                "a group has from 1 to 1024 threads",
            ),
            (z <= 64, "the third number of `numthreads` is at most 64"),
        ],
        Stage::Geometry => &[
            (execution.max_vertices <= 1024, "`maxvertexcount` is at most 1024"),
            ((1..=32).contains(&execution.instances), "`instance` is from 1 to 32"),
            ((1..=4).contains(&execution.streams.len()), "a geometry shader has from 1 to 4 streams"),
            (
                execution.streams.len() == 1 || execution.streams.iter().all(|&it| it == Topology::Points),
                "if there are several streams, each must be a `PointStream`",
            ),
        ],
        Stage::Hull => &[
            (execution.input_control_points <= 32, "a patch has at most 32 control points"),
            ((1..=32).contains(&execution.output_control_points), "`outputcontrolpoints` is from 1 to 32"),
            (
                execution.max_tess_factor.is_none_or(|factor| (1.0..=64.0).contains(&factor)),
                "`maxtessfactor` is from 1 to 64",
            ),
            (
                execution.tessellator_output.is_some_and(|output| {
                    output == TessellatorOutput::Point || (output == TessellatorOutput::Line) == is_isoline
                }),
                "`outputtopology` must suit the domain: points, else lines for isolines and triangles for the others",
            ),
        ],
        Stage::Domain => &[(execution.input_control_points <= 32, "a patch has at most 32 control points")],
        Stage::Vertex | Stage::Pixel => &[],
    };
    let broken = rules.iter().find(|(holds, _)| !holds);
    broken.map_or(Ok(()), |(_, rule)| Err(Diagnostic::error(interface.entry_span, *rule)))
}

/// Checks the size of the `groupshared` variables that the code uses.
pub fn check_shared_memory(
    module: &Module,
    interface: &Interface,
    options: &Options,
) -> Result<(), Diagnostic> {
    let least = if options.native_16_bit { 2 } else { 4 };
    let shared = module.used_globals().filter(|global| global.space == SHARED_SPACE);
    let bytes: u64 = shared
        .map(|global| module.scalar_count(global.ty) * u64::from(module.alignment(global.ty).max(least)))
        .sum();
    if bytes > MAX_SHARED_BYTES {
        let message =
            format!("`groupshared` variables take {bytes} bytes, but a group has {MAX_SHARED_BYTES}");
        return Err(Diagnostic::error(interface.entry_span, message));
    }
    Ok(())
}
