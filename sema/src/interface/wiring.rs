//! How the interface maps to the typed program: what lowering needs, and no later phase does.

use frontend::arena::Arena;
use rustc_hash::FxHashMap;

use super::{EntryId, ExportId, Interface, ResourceId, SpecializationId, VaryingId};
use crate::{FunctionId, GlobalId};

/// The interface, and which function, parameter or global each of its parts stands for.
#[derive(Clone, Debug, Default)]
pub struct Description {
    pub interface: Interface,
    /// The wiring of each of the interface's entry points.
    pub entry_points: Arena<EntryId, EntryWiring>,
    /// The function behind each of the interface's exports.
    pub exports: Arena<ExportId, FunctionId>,
    /// Every global that the application provides.
    pub uniforms: FxHashMap<GlobalId, Uniform>,
    /// The members of each `cbuffer` and `tbuffer`, and of `$Globals`.
    pub blocks: FxHashMap<ResourceId, Vec<GlobalId>>,
}

/// The user's functions behind one entry point.
#[derive(Clone, Debug)]
pub struct EntryWiring {
    pub main: WiredFunction,
    pub patch_constants: Option<WiredFunction>,
    /// In a hull shader, `SV_OutputControlPointID`, whether or not a parameter asks for it.
    pub control_point: Option<VaryingId>,
    pub clip_planes: Vec<ClipPlane>,
}

/// One of the planes in `[clipplanes]`, and the output that gets the position's distance from it.
#[derive(Clone, Copy, Debug)]
pub struct ClipPlane {
    pub plane: GlobalId,
    pub distance: VaryingId,
}

/// A function that the pipeline calls.
#[derive(Clone, Debug)]
pub struct WiredFunction {
    pub function: FunctionId,
    pub parameters: Vec<WiredParameter>,
    pub result: Option<Wiring>,
}

#[derive(Clone, Debug)]
pub enum WiredParameter {
    Plain {
        input: Option<Wiring>,
        output: Option<Wiring>,
    },
    /// A geometry shader's array of vertices, each wired like this.
    Vertices(Wiring),
    /// An `InputPatch` or `OutputPatch`.
    Patch(Wiring),
    Stream {
        number: u32,
        vertex: Wiring,
    },
    /// An index into [`super::EntryPoint::passed`].
    Passed(usize),
    /// An index into [`super::EntryPoint::mesh_outputs`].
    MeshOutput(usize),
}

/// The varyings that carry a value. An array leaves no trace here: its elements lie one after
/// another in each of the varyings below it.
#[derive(Clone, Debug)]
pub enum Wiring {
    Varying(VaryingId),
    Fields(Vec<Wiring>),
}

#[derive(Clone, Debug)]
pub enum Uniform {
    Specialization(SpecializationId),
    Bound {
        /// The buffer that holds its numbers, and which member it is, unless it is the whole.
        numbers: Option<(ResourceId, Option<u32>)>,
        handles: Handles,
    },
}

/// Where the handles in a uniform come from.
#[derive(Clone, Debug)]
pub enum Handles {
    None,
    /// It is a resource, or an array of them.
    Resource(ResourceId),
    /// One for each field or element.
    Parts(Vec<Handles>),
}
