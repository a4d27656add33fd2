//! The built-in constants, structs and attributes.

use crate::{Form, Numeric, Scalar};

/// Each is a `uint`.
pub static CONSTANTS: &[(&str, u32)] = &[
    ("UAV_MEMORY", 1),
    ("GROUP_SHARED_MEMORY", 2),
    ("NODE_INPUT_MEMORY", 4),
    ("NODE_OUTPUT_MEMORY", 8),
    ("ALL_MEMORY", 15),
    ("GROUP_SYNC", 1),
    ("GROUP_SCOPE", 2),
    ("DEVICE_SCOPE", 4),
    ("SAMPLER_FEEDBACK_MIN_MIP", 0),
    ("SAMPLER_FEEDBACK_MIP_REGION_USED", 1),
    ("RAY_FLAG_NONE", 0),
    ("RAY_FLAG_FORCE_OPAQUE", 1),
    ("RAY_FLAG_FORCE_NON_OPAQUE", 2),
    ("RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH", 4),
    ("RAY_FLAG_SKIP_CLOSEST_HIT_SHADER", 8),
    ("RAY_FLAG_CULL_BACK_FACING_TRIANGLES", 0x10),
    ("RAY_FLAG_CULL_FRONT_FACING_TRIANGLES", 0x20),
    ("RAY_FLAG_CULL_OPAQUE", 0x40),
    ("RAY_FLAG_CULL_NON_OPAQUE", 0x80),
    ("RAY_FLAG_SKIP_TRIANGLES", 0x100),
    ("RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES", 0x200),
    ("RAYQUERY_FLAG_NONE", 0),
    ("COMMITTED_NOTHING", 0),
    ("COMMITTED_TRIANGLE_HIT", 1),
    ("COMMITTED_PROCEDURAL_PRIMITIVE_HIT", 2),
    ("CANDIDATE_NON_OPAQUE_TRIANGLE", 0),
    ("CANDIDATE_PROCEDURAL_PRIMITIVE", 1),
    ("HIT_KIND_NONE", 0),
    ("HIT_KIND_TRIANGLE_FRONT_FACE", 0xFE),
    ("HIT_KIND_TRIANGLE_BACK_FACE", 0xFF),
];

/// Other names for `uint`.
pub static ENUMS: &[&str] = &[
    "RAY_FLAG",
    "RAYQUERY_FLAG",
    "COMMITTED_STATUS",
    "CANDIDATE_TYPE",
    "MEMORY_TYPE_FLAG",
    "BARRIER_SEMANTIC_FLAG",
];

const fn floats(width: u8) -> Numeric {
    Numeric::new(Scalar::Float, Form::wide(width))
}

pub static STRUCTS: &[(&str, &[(&str, Numeric)])] = &[
    ("RayDesc", &[("Origin", floats(3)), ("TMin", floats(1)), ("Direction", floats(3)), ("TMax", floats(1))]),
    ("BuiltInTriangleIntersectionAttributes", &[("barycentrics", floats(2))]),
];

/// The heaps, with whether each holds samplers.
pub static HEAPS: &[(&str, bool)] = &[("ResourceDescriptorHeap", false), ("SamplerDescriptorHeap", true)];

/// Each attribute in lower case, with a letter for each value: `i`nteger, `f`loat or `s`tring.
/// A capital is optional.
pub static ATTRIBUTES: &[(&str, &str)] = &[
    ("unroll", "I"),
    ("loop", ""),
    ("branch", ""),
    ("flatten", ""),
    ("numthreads", "iii"),
    ("rootsignature", "s"),
    ("shader", "s"),
    ("fastopt", ""),
    ("allow_uav_condition", ""),
    ("forcecase", ""),
    ("call", ""),
    ("noinline", ""),
    ("maybe_unused", ""),
    ("raypayload", ""),
    ("earlydepthstencil", ""),
    ("wavesize", "iII"),
    ("waveopsincludehelperlanes", ""),
    ("maxvertexcount", "i"),
    ("instance", "i"),
    ("domain", "s"),
    ("partitioning", "s"),
    ("outputtopology", "s"),
    ("outputcontrolpoints", "i"),
    ("patchconstantfunc", "s"),
    ("maxtessfactor", "f"),
    ("vk::binding", "iI"),
    ("vk::location", "i"),
    ("vk::counter_binding", "i"),
    ("vk::push_constant", ""),
    ("vk::constant_id", "i"),
    ("vk::offset", "i"),
    ("vk::index", "i"),
    ("vk::builtin", "s"),
    ("vk::input_attachment_index", "i"),
    ("vk::image_format", "s"),
    ("vk::combinedimagesampler", ""),
    ("vk::post_depth_coverage", ""),
    ("vk::early_and_late_tests", ""),
    ("vk::depth_unchanged", ""),
    ("vk::stencil_ref_unchanged_front", ""),
    ("vk::stencil_ref_greater_equal_front", ""),
    ("vk::stencil_ref_less_equal_front", ""),
    ("vk::stencil_ref_unchanged_back", ""),
    ("vk::stencil_ref_greater_equal_back", ""),
    ("vk::stencil_ref_less_equal_back", ""),
];

/// How the names begin of the attributes that change a program's meaning and are not supported yet.
pub static UNSUPPORTED_ATTRIBUTES: &[&str] =
    &["clipplanes", "vk::ext_", "vk::spvexecutionmode", "vk::shader_record_", "vk::aliased_pointer"];

/// These are not supported yet.
#[rustfmt::skip]
pub static WORK_GRAPH_TYPES: &[&str] = &[
    "DispatchNodeInputRecord", "GroupNodeInputRecords", "ThreadNodeInputRecord", "EmptyNodeInput",
    "RWDispatchNodeInputRecord", "RWGroupNodeInputRecords", "RWThreadNodeInputRecord", "NodeOutput", "NodeOutputArray",
    "EmptyNodeOutput", "EmptyNodeOutputArray", "GroupNodeOutputRecords", "ThreadNodeOutputRecords",
];
