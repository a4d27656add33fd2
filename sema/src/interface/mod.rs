//! What a shader shows to the outside: its resources and their bindings, its inputs and outputs,
//! and how its stage runs. This is plain data, which the back ends and reflection read.
//!
//! [`describe`] works it out from the typed program. [`bind`] adds the registers or descriptors,
//! once the optimised code has shown which resources are used.

mod bind;
mod blocks;
mod clip_planes;
mod describe;
mod describer;
mod execution;
mod inline;
mod layout;
mod library;
mod linking;
mod locations;
mod mangle;
mod mesh;
mod packing;
mod passing;
mod ray_state;
mod resources;
mod semantics;
#[cfg(test)]
mod tests;
mod varyings;
mod wiring;

pub use bind::bind;
use config::Descriptor;
pub use describe::describe;
use frontend::arena::Arena;
use frontend::{Span, define_id};
pub use inline::{
    DecorationOperands, InlineClass, InlineDecoration, InlineInstruction, InlinePassing, InlineSpirv,
    InlineVariable, Purity, SpirvNeeds,
};
pub use layout::{Layout, LayoutId, Layouts, Member};
pub use library::{
    ExportId, ImportId, Linked, Passed, PayloadAccess, Purpose, QualifiedPayload, Subobject, SubobjectKind,
};
pub use packing::size_of;
pub use passing::is_passable;
use stdlib::{Class, Numeric, ResourceKind, Stage, SystemValue, Topology};
pub use wiring::{Description, EntryWiring, Handles, Uniform, WiredFunction, WiredParameter, Wiring};

use crate::Norm;

define_id! { pub EntryId; pub ResourceId; pub VaryingId; pub SpecializationId }

#[derive(Clone, Debug, Default)]
pub struct Interface {
    /// The entry points, in the order of declaration. Only a library has more or fewer than one.
    pub entry_points: Arena<EntryId, EntryPoint>,
    pub is_library: bool,
    pub exports: Arena<ExportId, Linked>,
    /// The functions that a library calls and leaves for another to define.
    pub imports: Arena<ImportId, Linked>,
    pub subobjects: Vec<Subobject>,
    /// The `[raypayload]` structs, each after those inside it. Empty unless payload access qualifiers are in force.
    pub qualified_payloads: Vec<QualifiedPayload>,
    /// The formats of `printf`.
    pub formats: Vec<String>,
    pub inline: InlineSpirv,
    /// Every resource, used or not, in the order of declaration.
    pub resources: Arena<ResourceId, Resource>,
    pub specializations: Arena<SpecializationId, Specialization>,
    pub layouts: Layouts,
    /// The types that a local, static, parameter or result declares `globallycoherent`. A handle of such a
    /// type from the heap is coherent.
    pub coherent_types: Vec<HandleType>,
    /// The types, with their formats, of the handles from a heap that are declared with one.
    pub heap_formats: indexmap::IndexSet<HandleType, rustc_hash::FxBuildHasher>,
    /// Whether lowering has left out a resource's format that the code depends on.
    pub defers_formats: bool,
    /// Each time that the optimised code uses a resource, in order. This and the fields below are
    /// filled in after the passes.
    pub uses: Vec<Use>,
    pub uses_heaps: Heaps,
    /// For Vulkan, where the heaps of resources, of samplers and of counters are.
    pub heaps: [Option<Descriptor>; 3],
}

impl Interface {
    /// The one entry point of a shader that is no library.
    pub fn only_entry(&self) -> Option<(EntryId, &EntryPoint)> {
        self.entry_points.iter().next().filter(|_| !self.is_library)
    }
}

/// A function that the pipeline calls, as the pipeline sees it.
#[derive(Clone, Debug)]
pub struct EntryPoint {
    pub name: String,
    /// The name that DXIL gives its function, which is mangled in a ray-tracing stage.
    pub symbol: String,
    /// The mangled name of a hull shader's patch constant function.
    pub patch_symbol: Option<String>,
    pub span: Span,
    pub stage: Stage,
    pub execution: Execution,
    /// Every input and output, used or not, in the order of declaration.
    pub varyings: Arena<VaryingId, Varying>,
    /// What other shaders pass to it. The IR's function takes one pointer for each.
    pub passed: Vec<Passed>,
    /// What an amplification shader passes to `DispatchMesh`. Lowering fills it in.
    pub dispatched: Option<Passed>,
    /// A mesh shader's `vertices`, `primitives` and `indices` parameters, in the order of declaration.
    pub mesh_outputs: Vec<MeshOutput>,
    /// The text of `[RootSignature]` or `-rootsig-define`.
    pub root_signature: Option<RootSignatureSource>,
}

impl EntryPoint {
    /// An entry point with no attributes, inputs or outputs.
    pub fn new(name: String, span: Span, stage: Stage) -> EntryPoint {
        let (execution, varyings, passed, dispatched, mesh_outputs, root_signature) = Default::default();
        EntryPoint {
            symbol: name.clone(),
            patch_symbol: None,
            name,
            span,
            stage,
            execution,
            varyings,
            passed,
            dispatched,
            mesh_outputs,
            root_signature,
        }
    }
}

/// Where the stores to one of a mesh shader's output arrays go.
#[derive(Clone, Debug)]
pub enum MeshOutput {
    /// Each vertex or primitive is wired like this.
    Varyings(Wiring),
    Indices,
}

/// One use of a resource by the optimised code.
#[derive(Clone, Copy, Debug)]
pub struct Use {
    pub resource: ResourceId,
    pub is_of_counter: bool,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Heaps: u8 {
        const RESOURCES = 1;
        const SAMPLERS = 2;
        /// The counters of the structured buffers in the resource heap.
        const COUNTERS = 4;
    }
}

/// All that a target needs to know about a handle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct HandleType {
    pub kind: &'static ResourceKind,
    /// The element type of a typed resource, as it was declared.
    pub texel: Option<Numeric>,
    pub norm: Option<Norm>,
    /// The number of samples of a multisampled texture. For a feedback map, its kind.
    pub samples: u32,
    /// A constant buffer's struct, or a structured buffer's array without a length.
    pub contents: Option<LayoutId>,
}

/// One binding: a resource or an array of them. A `cbuffer`, `$Globals` and the push constants are
/// each a `ConstantBuffer`. A resource inside a struct is one of these, named `outer.inner`.
#[derive(Clone, Debug)]
pub struct Resource {
    pub name: String,
    pub handle: HandleType,
    /// The lengths of the resource's array, outermost first. Only that one can be `None`, for `[]`. Empty for a
    /// single resource.
    pub dimensions: Vec<Option<u32>>,
    pub is_coherent: bool,
    /// `reordercoherent`: writes are seen after the thread has been reordered.
    pub is_reorder_coherent: bool,
    /// Whether it is a `cbuffer`, a `tbuffer` or `$Globals`, whose members are variables of their own.
    pub is_block: bool,
    pub origin: Origin,
    /// The number and space that `register(…)` gave.
    pub register: (Option<u32>, Option<u32>),
    pub vulkan: VulkanResource,
    pub span: Span,
    /// In a block, for targets that read it by rows: a byte of each variable that the optimised code reads.
    pub read_offsets: Vec<u32>,
    /// Whether the optimised code uses it. [`bind`] fills in this and the fields below.
    pub is_used: bool,
    pub has_counter: bool,
    /// Where the resource is bound. For Direct3D `set` is the space and `binding` the first register, and only a used
    /// resource has one.
    pub place: Option<Descriptor>,
    /// For Vulkan, where the counter is.
    pub counter_place: Option<Descriptor>,
}

impl Resource {
    /// How many handles it has; `None` if there is no bound.
    pub fn count(&self) -> Option<u32> {
        self.dimensions.iter().try_fold(1u32, |count, &length| Some(count.saturating_mul(length?)))
    }
}

/// How a resource was declared, which decides its turn when numbers are handed out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Origin {
    #[default]
    Declared,
    /// `$Globals`
    Globals,
    /// Inside a variable that holds `total` handles, of which `position` come before this.
    Member { position: u32, total: u32 },
}

/// A resource's `[[vk::…]]` attributes.
#[derive(Clone, Debug, Default)]
pub struct VulkanResource {
    pub binding: Option<Descriptor>,
    pub counter_binding: Option<u32>,
    /// The letter in its `register(…)`, which picks the shift and need not be its own class.
    pub register_class: Option<Class>,
    pub is_push_constant: bool,
    /// Whether it lies in the shader binding table of a ray-tracing pipeline.
    pub is_shader_record: bool,
    pub is_combined_image_sampler: bool,
    pub input_attachment: Option<u32>,
    pub image_format: Option<String>,
    pub decorations: Vec<InlineDecoration>,
    pub needs: SpirvNeeds,
}

impl VulkanResource {
    pub fn has_descriptor(&self) -> bool {
        !self.is_push_constant && !self.is_shader_record
    }
}

/// Which signature a varying belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    Input,
    Output,
    /// Written by a hull shader's patch constant function and read by a domain shader. A mesh shader's
    /// outputs for each primitive count as these, as they do in Direct3D.
    PatchConstant,
}

/// One input or output: a parameter, result or field with its semantic, after structs are taken apart.
#[derive(Clone, Debug)]
pub struct Varying {
    /// The semantic as it was written, without its index.
    pub semantic: String,
    /// The semantic index of each row that the varying takes in Direct3D. They need not be consecutive in an array of
    /// structs.
    pub indices: Vec<u32>,
    /// Set only where the stage gives the semantic a meaning: `SV_Position` into a vertex shader has none.
    pub system_value: Option<SystemValue>,
    pub direction: Direction,
    /// The type of the varying or its elements, as it was declared.
    pub numeric: Numeric,
    /// Whether a matrix takes a register for each row, not for each column.
    pub is_row_major: bool,
    /// The length if it is an array; several dimensions count as one.
    pub length: Option<u32>,
    /// If there is one for each vertex, control point or primitive, their number: a further, outermost array.
    pub vertices: Option<u32>,
    pub interpolation: Interpolation,
    pub is_precise: bool,
    /// The geometry shader's stream.
    pub stream: u8,
    /// For Vulkan: the location, unless it is a built-in; `vk::index`; `vk::builtin`.
    pub location: Option<u32>,
    pub blend_index: Option<u32>,
    /// For Vulkan, its first component within its location.
    pub component: u8,
    /// For Vulkan, the semantic that names its variable: with its index, or as it was written if that is 0.
    pub label: String,
    pub builtin: Option<String>,
    /// The varying's decorations of inline SPIR-V, except its location and its component.
    pub decorations: Vec<InlineDecoration>,
    pub needs: SpirvNeeds,
    pub span: Span,
}

/// A varying's interpolation modifiers, as declared. Integers and `bool` are always flat.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Interpolation {
    pub flat: bool,
    /// Where `nointerpolation` is written, if it is.
    pub flat_keyword: Option<KeywordSite>,
    pub no_perspective: bool,
    pub centroid: bool,
    pub sample: bool,
}

/// What a modifier of an input or output is written on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeywordSite {
    Itself,
    EnclosingStruct,
}

/// `[[vk::constant_id(id)]]`
#[derive(Clone, Debug)]
pub struct Specialization {
    pub name: String,
    pub id: u32,
    pub scalar: stdlib::Scalar,
    pub default: u64,
}

/// The entry point's attributes. Those of other stages keep their defaults.
#[derive(Clone, Debug, Default)]
pub struct Execution {
    pub threads: [u32; 3],
    /// `[WaveSize]`: the least, the most and the preferred number of lanes; 0 where not given.
    pub wave_size: Option<[u32; 3]>,
    pub early_depth_stencil: bool,
    pub wave_ops_include_helper_lanes: bool,
    /// Attributes without arguments that are an execution mode, such as `vk::post_depth_coverage`.
    pub vulkan_modes: Vec<&'static str>,
    pub input_primitive: Option<Primitive>,
    /// Whether a geometry shader's source chooses its vertices in a loop that it does not ask to have unrolled.
    pub loops_over_vertices: bool,
    /// The topology of each of a geometry shader's streams.
    pub streams: Vec<Topology>,
    /// The most that a geometry shader emits, or the length of a mesh shader's `vertices`.
    pub max_vertices: u32,
    /// The length of a mesh shader's `indices` and `primitives`.
    pub max_primitives: u32,
    pub mesh_topology: Option<Topology>,
    pub instances: u32,
    pub domain: Option<Domain>,
    pub partitioning: Option<Partitioning>,
    pub tessellator_output: Option<TessellatorOutput>,
    pub input_control_points: u32,
    pub output_control_points: u32,
    pub max_tess_factor: Option<f32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Primitive {
    Point,
    Line,
    Triangle,
    LineAdjacency,
    TriangleAdjacency,
    /// A patch of [`Execution::input_control_points`]. Only Direct3D has it.
    Patch,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Domain {
    Isoline,
    Triangle,
    Quad,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Partitioning {
    Integer,
    Pow2,
    FractionalOdd,
    FractionalEven,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TessellatorOutput {
    Point,
    Line,
    Clockwise,
    Counterclockwise,
}

/// The root signature of an entry point, as it was written.
#[derive(Clone, Debug)]
pub struct RootSignatureSource {
    pub text: String,
    pub span: Span,
    /// The container's part for it, kept by the first to compile the text. An engine's takes as long as a small shader.
    pub part: std::sync::OnceLock<Vec<u8>>,
}
