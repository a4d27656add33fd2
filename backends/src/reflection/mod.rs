//! What a compiled shader asks of the program that runs it, as plain data.
//!
//! [`describe`] makes a [`Reflection`] from a compilation's interface, for any target. `dxil::reflect` reads one
//! from a container, which lists only the resources that are used, and adds the facts that only Direct3D has.

#![warn(missing_docs)]

mod describe;
mod types;

use codegen::ir::{Norm, Span};
pub(crate) use describe::TypeDescriber;
pub use describe::describe;
use stdlib::{Numeric, ResourceKind, Scalar, ShaderModel, Stage};
pub(crate) use types::stored_vectors;
pub use types::{BitFieldInfo, MemberInfo, StructInfo, TypeInfo};

/// A shader's or a library's resources and entry points.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Reflection {
    /// Whether it was compiled for a `lib` profile. Otherwise it has exactly one entry point.
    pub is_library: bool,
    /// The entry points and, in a library, the exported functions.
    pub entry_points: Vec<EntryInfo>,
    /// Every resource, with `cbuffer`s and `$Globals` but without the push constants.
    pub resources: Vec<ResourceInfo>,
    /// The resource that is `[[vk::push_constant]]`.
    pub push_constants: Option<ResourceInfo>,
    /// The constants that are `[[vk::constant_id]]`.
    pub specialization_constants: Vec<ConstantInfo>,
    /// Where `ResourceDescriptorHeap` is bound, if the code uses it.
    pub resource_heap: Option<SlotInfo>,
    /// Where `SamplerDescriptorHeap` is bound, if the code uses it.
    pub sampler_heap: Option<SlotInfo>,
    /// Where the counters of the heap's buffers are bound, if the code uses one.
    pub counter_heap: Option<SlotInfo>,
    /// What the DXIL container says of itself, if this was read from one.
    pub container: Option<ContainerInfo>,
}

/// What a DXIL container says of itself.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ContainerInfo {
    /// The name and version of the compiler that made it.
    pub creator: String,
    /// The shader model of its profile.
    pub model: ShaderModel,
    /// The number of instructions in all its functions, or 0 if it does not say.
    pub instructions: u32,
}

/// Where something is bound: a descriptor set and binding, or a register space and first register.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SlotInfo {
    /// `None` if the target gives it no set or space.
    pub set: Option<u32>,
    /// `None` if the target gives it no binding or register.
    pub binding: Option<u32>,
}

/// A resource, or an array of them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ResourceInfo {
    /// The resource's name, which is `outer.inner` for one inside a struct. Empty in a container whose reflection was
    /// stripped.
    pub name: String,
    /// Its HLSL type. A `cbuffer` is a `ConstantBuffer`, and a `tbuffer` a `TextureBuffer`.
    pub kind: &'static ResourceKind,
    /// Whether it is a `cbuffer`, a `tbuffer` or `$Globals`, whose members are variables of their own.
    pub is_block: bool,
    /// Whether the compiled code uses it.
    pub is_used: bool,
    /// Where the resource is bound. For DXIL, an unused one has only what its `register` says.
    pub slot: SlotInfo,
    /// The lengths of its array, outermost first; `None` for `[]`. Empty for a single resource.
    pub dimensions: Vec<Option<u32>>,
    /// Where its counter is bound, if the code uses that.
    pub counter: Option<SlotInfo>,
    /// The index of a subpass input.
    pub input_attachment: Option<u32>,
    /// The element type of a texture or typed buffer.
    pub texel: Option<Numeric>,
    /// Whether the texel is `unorm` or `snorm`.
    pub norm: Option<Norm>,
    /// The samples that a multisampled texture declares; otherwise 0.
    pub samples: u32,
    /// The bytes of a constant buffer, or of one element of a structured buffer; otherwise 0.
    pub size: u32,
    /// A constant buffer's struct, or a structured buffer's array. A stripped container has none.
    pub contents: Option<TypeInfo>,
    #[doc(hidden)]
    pub span: Span,
}

impl ResourceInfo {
    /// The number of descriptors; `None` for an array with no bound.
    pub fn count(&self) -> Option<u32> {
        self.dimensions.iter().try_fold(1u32, |count, &length| Some(count.saturating_mul(length?)))
    }
}

/// A specialization constant.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ConstantInfo {
    /// The constant's name in the source.
    pub name: String,
    /// The number in its `[[vk::constant_id]]`.
    pub id: u32,
    /// The constant's type.
    pub scalar: Scalar,
    /// The bits of its default, as a `u64`, `i64` or `f64`.
    pub default: u64,
}

/// A function that the pipeline calls, or that a library exports.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct EntryInfo {
    /// The constant's name in the source.
    pub name: String,
    /// The shader's stage. `None` for an exported function that is no shader.
    pub stage: Option<Stage>,
    /// `[numthreads]`, for the stages that have it.
    pub thread_group_size: Option<[u32; 3]>,
    /// The input signature, with structs taken apart.
    pub inputs: Vec<ParameterInfo>,
    /// The output signature. A mesh shader's has what it writes for each vertex.
    pub outputs: Vec<ParameterInfo>,
    /// The patch constant signature, or what a mesh shader writes for each primitive.
    pub patch_constants: Vec<ParameterInfo>,
    /// What only a DXIL container says of the entry point, if this was read from one.
    pub direct3d: Option<Direct3dEntryInfo>,
}

/// What Direct3D knows of an entry point. Each code is 0 for the stages that lack it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Direct3dEntryInfo {
    /// The function's name in the bitcode, which a library mangles.
    pub symbol: String,
    /// The optional features that it needs, as `D3D_SHADER_REQUIRES_…` bits.
    pub requires: u64,
    /// The positions in [`Reflection::resources`] of those that it uses.
    pub resources: Vec<usize>,
    /// A geometry or hull shader's `D3D_PRIMITIVE`.
    pub input_primitive: u32,
    /// A geometry shader's `D3D_PRIMITIVE_TOPOLOGY`.
    pub output_topology: u32,
    /// A geometry shader's `[maxvertexcount]`.
    pub max_vertices: u32,
    /// A geometry shader's `[instance]`.
    pub instances: u32,
    /// The control points that a hull shader writes or a domain shader reads.
    pub control_points: u32,
    /// A hull or domain shader's `D3D_TESSELLATOR_DOMAIN`.
    pub domain: u32,
    /// A hull shader's `D3D_TESSELLATOR_PARTITIONING`.
    pub partitioning: u32,
    /// A hull shader's `D3D_TESSELLATOR_OUTPUT_PRIMITIVE`.
    pub tessellator_output: u32,
}

/// One input or output.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ParameterInfo {
    /// The semantic, without its index.
    pub semantic: String,
    /// The semantic's index in each row that it takes.
    pub indices: Vec<u32>,
    /// Whether the stage gives the semantic a meaning.
    pub is_system_value: bool,
    /// Its type, or its elements'. A container has a matrix as an array of vectors.
    pub ty: Numeric,
    /// Its length, if it is an array.
    pub length: Option<u32>,
    /// The number of vertices or control points, if there is one of it for each. A container does not say.
    pub vertices: Option<u32>,
    /// The geometry shader's stream.
    pub stream: u32,
    /// Its location in SPIR-V, unless it is a built-in.
    pub location: Option<u32>,
    /// What only a DXIL container says of the entry point, if this was read from one.
    pub direct3d: Option<Direct3dParameterInfo>,
    #[doc(hidden)]
    pub span: Span,
}

/// Where an input or output lies in Direct3D's registers.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Direct3dParameterInfo {
    /// Its `D3D_NAME`.
    pub system_value: u32,
    /// The first of its registers. Some system values have none.
    pub register: Option<u32>,
    /// The components that it occupies in each register, with `x` as bit 0.
    pub mask: u8,
    /// The components that the code reads or writes.
    pub used_mask: u8,
    /// Whether a pixel shader runs for each sample because of it.
    pub is_per_sample: bool,
}
