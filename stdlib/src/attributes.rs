//! The attributes of functions, statements and variables, and the values that each takes.

use AttributeKind::{Float, Integer, Plane, Text};

/// What one value of an attribute must be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AttributeKind {
    Integer,
    Float,
    Text,
    /// A `float4` that the application may set.
    Plane,
}

#[derive(Clone, Copy, Debug)]
pub struct AttributeRow {
    /// The name of a subobject's type, or that of an attribute in lower case and with its namespace.
    pub name: &'static str,
    pub values: &'static [AttributeKind],
    /// How many of the values must be given.
    pub required: usize,
}

const fn row(name: &'static str, values: &'static [AttributeKind]) -> AttributeRow {
    AttributeRow { name, values, required: values.len() }
}

impl AttributeRow {
    /// Lets the last `count` values be left out.
    const fn optional(self, count: usize) -> AttributeRow {
        AttributeRow { required: self.required - count, ..self }
    }
}

pub static ATTRIBUTES: &[AttributeRow] = &[
    row("unroll", &[Integer]).optional(1),
    row("loop", &[]),
    row("branch", &[]),
    row("flatten", &[]),
    row("numthreads", &[Integer, Integer, Integer]),
    row("rootsignature", &[Text]),
    row("shader", &[Text]),
    row("fastopt", &[]),
    row("allow_uav_condition", &[]),
    row("forcecase", &[]),
    row("call", &[]),
    row("noinline", &[]),
    row("maybe_unused", &[]),
    row("raypayload", &[]),
    row("earlydepthstencil", &[]),
    row("wavesize", &[Integer, Integer, Integer]).optional(2),
    row("waveopsincludehelperlanes", &[]),
    row("maxvertexcount", &[Integer]),
    row("instance", &[Integer]),
    row("domain", &[Text]),
    row("partitioning", &[Text]),
    row("outputtopology", &[Text]),
    row("outputcontrolpoints", &[Integer]),
    row("patchconstantfunc", &[Text]),
    row("maxtessfactor", &[Float]),
    row("clipplanes", &[Plane; 6]).optional(5),
    row("vk::binding", &[Integer, Integer]).optional(1),
    row("vk::location", &[Integer]),
    row("vk::counter_binding", &[Integer]),
    row("vk::push_constant", &[]),
    row("vk::constant_id", &[Integer]),
    row("vk::offset", &[Integer]),
    row("vk::index", &[Integer]),
    row("vk::builtin", &[Text]),
    row("vk::input_attachment_index", &[Integer]),
    row("vk::image_format", &[Text]),
    row("vk::combinedimagesampler", &[]),
    row("vk::post_depth_coverage", &[]),
    row("vk::early_and_late_tests", &[]),
    row("vk::depth_unchanged", &[]),
    row("vk::stencil_ref_unchanged_front", &[]),
    row("vk::stencil_ref_greater_equal_front", &[]),
    row("vk::stencil_ref_less_equal_front", &[]),
    row("vk::stencil_ref_unchanged_back", &[]),
    row("vk::stencil_ref_greater_equal_back", &[]),
    row("vk::stencil_ref_less_equal_back", &[]),
    row("vk::shader_record_ext", &[]),
    row("vk::shader_record_nv", &[]),
    row("vk::aliased_pointer", &[]),
    row("vk::ext_instruction", &[Integer, Text]).optional(1),
    row("vk::ext_type_def", &[Integer, Integer]),
    row("vk::ext_capability", &[Integer]),
    row("vk::ext_extension", &[Text]),
    row("vk::ext_reference", &[]),
    row("vk::ext_literal", &[]),
    row("vk::ext_builtin_input", &[Integer]),
    row("vk::ext_builtin_output", &[Integer]),
    row("vk::ext_storage_class", &[Integer]),
    row("vk::ext_decorate", &[Integer; 8]).optional(7),
    row("vk::ext_decorate_id", &[Integer; 8]).optional(6),
    row("vk::ext_decorate_string", &[Integer, Text, Text, Text, Text]).optional(3),
    row("vk::spvexecutionmode", &[Integer]),
    row("experimental", &[Text, Text]),
];

/// The types of a ray-tracing pipeline's subobjects. A list of constants initialises one, as it would an attribute.
pub static SUBOBJECTS: &[AttributeRow] = &[
    row("StateObjectConfig", &[Integer]),
    row("GlobalRootSignature", &[Text]),
    row("LocalRootSignature", &[Text]),
    row("SubobjectToExportsAssociation", &[Text, Text]),
    row("RaytracingShaderConfig", &[Integer, Integer]),
    row("RaytracingPipelineConfig", &[Integer]),
    row("RaytracingPipelineConfig1", &[Integer, Integer]),
    row("TriangleHitGroup", &[Text, Text]),
    row("ProceduralPrimitiveHitGroup", &[Text, Text, Text]),
];
