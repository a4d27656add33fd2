//! An entry point's execution model, and the modes that its attributes, outputs and flags ask for.

use codegen::ir::EntryPoint;
use codegen::ir::Quads;
use codegen::ir::interface::{Domain, Execution, Partitioning, Primitive, TessellatorOutput};
use config::Options;
use rspirv::spirv::{ExecutionMode as Mode, ExecutionModel};
use stdlib::{Stage, Stages, SystemValue, Topology};

use super::meshes;

/// Execution modes, each with its literal operands.
pub type Modes = Vec<(Mode, Vec<u32>)>;

/// The attributes that are an execution mode.
const ATTRIBUTES: &[(&str, Mode)] = &[
    ("vk::post_depth_coverage", Mode::PostDepthCoverage),
    ("vk::depth_unchanged", Mode::DepthUnchanged),
    ("vk::early_and_late_tests", Mode::EarlyAndLateFragmentTestsAMD),
    ("vk::stencil_ref_unchanged_front", Mode::StencilRefUnchangedFrontAMD),
    ("vk::stencil_ref_greater_equal_front", Mode::StencilRefGreaterFrontAMD),
    ("vk::stencil_ref_less_equal_front", Mode::StencilRefLessFrontAMD),
    ("vk::stencil_ref_unchanged_back", Mode::StencilRefUnchangedBackAMD),
    ("vk::stencil_ref_greater_equal_back", Mode::StencilRefGreaterBackAMD),
    ("vk::stencil_ref_less_equal_back", Mode::StencilRefLessBackAMD),
];

/// The modes that come with a pixel shader's outputs.
const OUTPUTS: &[(SystemValue, &[Mode])] = &[
    (SystemValue::Depth, &[Mode::DepthReplacing]),
    (SystemValue::DepthGreaterEqual, &[Mode::DepthReplacing, Mode::DepthGreater]),
    (SystemValue::DepthLessEqual, &[Mode::DepthReplacing, Mode::DepthLess]),
    (SystemValue::StencilRef, &[Mode::StencilRefReplacingEXT]),
];

/// The width of the floats that `-denorm` and `-Gis` apply to.
const CONTROLLED_BITS: u32 = 32;

pub fn model(stage: Stage, options: &Options) -> ExecutionModel {
    match stage {
        Stage::Pixel => ExecutionModel::Fragment,
        Stage::Vertex => ExecutionModel::Vertex,
        Stage::Geometry => ExecutionModel::Geometry,
        Stage::Hull => ExecutionModel::TessellationControl,
        Stage::Domain => ExecutionModel::TessellationEvaluation,
        Stage::Compute => ExecutionModel::GLCompute,
        Stage::RayGeneration => ExecutionModel::RayGenerationKHR,
        Stage::Intersection => ExecutionModel::IntersectionKHR,
        Stage::AnyHit => ExecutionModel::AnyHitKHR,
        Stage::ClosestHit => ExecutionModel::ClosestHitKHR,
        Stage::Miss => ExecutionModel::MissKHR,
        Stage::Callable => ExecutionModel::CallableKHR,
        Stage::Mesh if meshes::is_nvidia(options) => ExecutionModel::MeshNV,
        Stage::Amplification if meshes::is_nvidia(options) => ExecutionModel::TaskNV,
        Stage::Mesh => ExecutionModel::MeshEXT,
        Stage::Amplification => ExecutionModel::TaskEXT,
    }
}

/// The modes that `entry` has whatever its code does.
pub fn declared(entry: &EntryPoint, options: &Options) -> Modes {
    let execution = &entry.execution;
    let mut modes = match entry.stage {
        Stage::Pixel => pixel(entry),
        Stage::Geometry => geometry(execution),
        Stage::Hull | Stage::Domain => tessellation(entry),
        Stage::Mesh => mesh(execution),
        stage if Stages::GROUPS.has(stage) => vec![(Mode::LocalSize, execution.threads.into())],
        _ => Modes::new(),
    };
    let float_controls = [
        (Mode::DenormPreserve, options.denormals == Some("preserve")),
        (Mode::DenormFlushToZero, options.denormals == Some("ftz")),
        (Mode::SignedZeroInfNanPreserve, options.ieee_strict),
    ];
    modes.extend(float_controls.iter().filter(|row| row.1).map(|row| (row.0, vec![CONTROLLED_BITS])));
    modes.extend(options.vulkan.maximal_reconvergence.then(|| bare(Mode::MaximallyReconvergesKHR)));
    modes
}

/// The mode that arranges a thread group in quads, as Direct3D does. `None` if it does not divide into them.
pub fn quads(threads: [u32; 3]) -> Option<Mode> {
    Quads::of(threads).map(|quads| match quads {
        Quads::Linear => Mode::DerivativeGroupLinearKHR,
        Quads::Square => Mode::DerivativeGroupQuadsKHR,
    })
}

/// The mode that orders a pixel shader's accesses to rasterizer-ordered views.
pub fn interlock(entry: &EntryPoint) -> Mode {
    if has_varying(entry, SystemValue::SampleIndex) {
        Mode::SampleInterlockOrderedEXT
    } else if has_varying(entry, SystemValue::ShadingRate) {
        Mode::ShadingRateInterlockOrderedEXT
    } else {
        Mode::PixelInterlockOrderedEXT
    }
}

fn bare(mode: Mode) -> (Mode, Vec<u32>) {
    (mode, Vec::new())
}

fn has_varying(entry: &EntryPoint, value: SystemValue) -> bool {
    entry.varyings.values().any(|varying| varying.system_value == Some(value))
}

fn pixel(entry: &EntryPoint) -> Modes {
    let execution = &entry.execution;
    let mut modes = vec![Mode::OriginUpperLeft];
    modes.extend(execution.early_depth_stencil.then_some(Mode::EarlyFragmentTests));
    modes.extend(ATTRIBUTES.iter().filter(|row| execution.vulkan_modes.contains(&row.0)).map(|row| row.1));
    modes.extend(OUTPUTS.iter().filter(|row| has_varying(entry, row.0)).flat_map(|row| row.1));
    if execution.wave_ops_include_helper_lanes {
        modes.extend([Mode::MaximallyReconvergesKHR, Mode::RequireFullQuadsKHR]);
    }
    modes.into_iter().map(bare).collect()
}

fn geometry(execution: &Execution) -> Modes {
    let input = match execution.input_primitive {
        Some(Primitive::Point | Primitive::Patch) | None => Mode::InputPoints,
        Some(Primitive::Line) => Mode::InputLines,
        Some(Primitive::Triangle) => Mode::Triangles,
        Some(Primitive::LineAdjacency) => Mode::InputLinesAdjacency,
        Some(Primitive::TriangleAdjacency) => Mode::InputTrianglesAdjacency,
    };
    let output = match execution.streams.first() {
        Some(Topology::Points) | None => Mode::OutputPoints,
        Some(Topology::Lines) => Mode::OutputLineStrip,
        Some(Topology::Triangles) => Mode::OutputTriangleStrip,
    };
    vec![
        (Mode::OutputVertices, vec![execution.max_vertices]),
        (Mode::Invocations, vec![execution.instances.max(1)]),
        bare(input),
        bare(output),
    ]
}

fn mesh(execution: &Execution) -> Modes {
    let output = match execution.mesh_topology {
        Some(Topology::Points) => Mode::OutputPoints,
        Some(Topology::Lines) => Mode::OutputLinesEXT,
        Some(Topology::Triangles) | None => Mode::OutputTrianglesEXT,
    };
    vec![
        (Mode::LocalSize, execution.threads.into()),
        bare(output),
        (Mode::OutputVertices, vec![execution.max_vertices]),
        (Mode::OutputPrimitivesEXT, vec![execution.max_primitives]),
    ]
}

fn tessellation(entry: &EntryPoint) -> Modes {
    let execution = &entry.execution;
    let domain = execution.domain.map(|domain| match domain {
        Domain::Isoline => Mode::Isolines,
        Domain::Triangle => Mode::Triangles,
        Domain::Quad => Mode::Quads,
    });
    let spacing = execution.partitioning.and_then(|partitioning| match partitioning {
        Partitioning::Integer => Some(Mode::SpacingEqual),
        Partitioning::FractionalOdd => Some(Mode::SpacingFractionalOdd),
        Partitioning::FractionalEven => Some(Mode::SpacingFractionalEven),
        Partitioning::Pow2 => None,
    });
    let output = execution.tessellator_output.and_then(|output| match output {
        TessellatorOutput::Point => Some(Mode::PointMode),
        TessellatorOutput::Line => None,
        TessellatorOutput::Clockwise => Some(Mode::VertexOrderCw),
        TessellatorOutput::Counterclockwise => Some(Mode::VertexOrderCcw),
    });
    let points =
        (entry.stage == Stage::Hull).then(|| (Mode::OutputVertices, vec![execution.output_control_points]));
    [domain, spacing, output].into_iter().flatten().map(bare).chain(points).collect()
}
