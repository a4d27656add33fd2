//! The built-in constants, enums, structs and heaps.

use crate::{BarrierMemory, BarrierSemantics, Form, Numeric, Scalar};

/// The named constants, all of type `uint`.
pub static CONSTANTS: &[(&str, u32)] = &[
    ("UAV_MEMORY", BarrierMemory::UAV.bits() as u32),
    ("GROUP_SHARED_MEMORY", BarrierMemory::GROUP_SHARED.bits() as u32),
    ("NODE_INPUT_MEMORY", BarrierMemory::NODE_INPUT.bits() as u32),
    ("NODE_OUTPUT_MEMORY", BarrierMemory::NODE_OUTPUT.bits() as u32),
    ("ALL_MEMORY", BarrierMemory::ALL.bits() as u32),
    ("GROUP_SYNC", BarrierSemantics::GROUP_SYNC.bits() as u32),
    ("GROUP_SCOPE", BarrierSemantics::GROUP_SCOPE.bits() as u32),
    ("DEVICE_SCOPE", BarrierSemantics::DEVICE_SCOPE.bits() as u32),
    ("REORDER_SCOPE", BarrierSemantics::REORDER_SCOPE.bits() as u32),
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
    ("RAY_FLAG_FORCE_OMM_2_STATE", 0x400),
    ("RAYQUERY_FLAG_NONE", 0),
    ("RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS", 1),
    ("COMMITTED_NOTHING", 0),
    ("COMMITTED_TRIANGLE_HIT", 1),
    ("COMMITTED_PROCEDURAL_PRIMITIVE_HIT", 2),
    ("CANDIDATE_NON_OPAQUE_TRIANGLE", 0),
    ("CANDIDATE_PROCEDURAL_PRIMITIVE", 1),
    ("HIT_KIND_NONE", 0),
    ("HIT_KIND_TRIANGLE_FRONT_FACE", 0xFE),
    ("HIT_KIND_TRIANGLE_BACK_FACE", 0xFF),
    ("STATE_OBJECT_FLAGS_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITONS", 1),
    ("STATE_OBJECT_FLAGS_ALLOW_EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS", 2),
    ("STATE_OBJECT_FLAG_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITONS", 1),
    ("STATE_OBJECT_FLAG_ALLOW_EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS", 2),
    ("STATE_OBJECT_FLAG_ALLOW_STATE_OBJECT_ADDITIONS", 4),
    ("RAYTRACING_PIPELINE_FLAG_NONE", 0),
    ("RAYTRACING_PIPELINE_FLAG_SKIP_TRIANGLES", 0x100),
    ("RAYTRACING_PIPELINE_FLAG_SKIP_PROCEDURAL_PRIMITIVES", 0x200),
    ("RAYTRACING_PIPELINE_FLAG_ALLOW_OPACITY_MICROMAPS", 0x400),
    ("vk::CrossDeviceScope", 0),
    ("vk::DeviceScope", 1),
    ("vk::WorkgroupScope", 2),
    ("vk::SubgroupScope", 3),
    ("vk::InvocationScope", 4),
    ("vk::QueueFamilyScope", 5),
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

/// The types of work graphs, which are not supported.
#[rustfmt::skip]
pub static WORK_GRAPH_TYPES: &[&str] = &[
    "DispatchNodeInputRecord", "GroupNodeInputRecords", "ThreadNodeInputRecord", "EmptyNodeInput",
    "RWDispatchNodeInputRecord", "RWGroupNodeInputRecords", "RWThreadNodeInputRecord", "NodeOutput", "NodeOutputArray",
    "EmptyNodeOutput", "EmptyNodeOutputArray", "GroupNodeOutputRecords", "ThreadNodeOutputRecords",
];
