//! What only a library shows: memory that shaders pass to each other, functions that are exported and
//! imported, and the subobjects of a ray-tracing pipeline.

use frontend::{Span, define_id};
use stdlib::Stages;

use super::LayoutId;

define_id! { pub ExportId; pub ImportId }

/// A value that is passed between shaders or libraries. The IR reaches it through a pointer with this layout.
#[derive(Clone, Debug)]
pub struct Passed {
    pub name: String,
    pub purpose: Purpose,
    /// Gives the declared scalars, the order of matrices and the names of structs, but not the offsets:
    /// those are the target's own.
    pub layout: LayoutId,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    RayPayload,
    /// The attributes of a hit, which the shader that gets them cannot write.
    HitAttributes,
    CallableData,
    MeshPayload,
    /// A function's parameter that is only `in`.
    Input,
    /// A function's `out` or `inout` parameter.
    Reference,
    /// A function's result.
    Result,
}

/// A function that crosses a library's edge. In the IR it returns nothing and takes one pointer for each of
/// `parameters`. Which of those a target passes by value is its back end's business.
#[derive(Clone, Debug)]
pub struct Linked {
    pub name: String,
    /// The name with its namespaces and types, mangled as Microsoft's C++ compiler does it.
    pub symbol: String,
    /// The function's parameters, and last its result, if it has one.
    pub parameters: Vec<Passed>,
    pub span: Span,
}

/// A struct that is marked `[raypayload]`.
#[derive(Clone, Debug)]
pub struct QualifiedPayload {
    pub layout: LayoutId,
    /// The access to each member of the layout. A member that is such a struct itself has no stages.
    pub members: Vec<PayloadAccess>,
}

/// Which stages may read and write a member of a payload. `caller` is [`Stages::RAY_GENERATION`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PayloadAccess {
    pub readers: Stages,
    pub writers: Stages,
}

/// A part of a Direct3D ray-tracing pipeline's state that a library declares.
#[derive(Clone, Debug)]
pub struct Subobject {
    pub name: String,
    pub kind: SubobjectKind,
    pub span: Span,
}

/// The kinds of subobject, each named after its HLSL type. An empty name stands for no shader.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SubobjectKind {
    StateObjectConfig {
        flags: u32,
    },
    RootSignature {
        is_local: bool,
        text: String,
    },
    Association {
        subobject: String,
        exports: Vec<String>,
    },
    ShaderConfig {
        payload_bytes: u32,
        attribute_bytes: u32,
    },
    /// A `RaytracingPipelineConfig`, or with flags a `RaytracingPipelineConfig1`.
    PipelineConfig {
        recursion_depth: u32,
        flags: Option<u32>,
    },
    /// A `TriangleHitGroup`, or with an intersection shader a `ProceduralPrimitiveHitGroup`.
    HitGroup {
        any_hit: String,
        closest_hit: String,
        intersection: Option<String>,
    },
}
