//! The input, output and patch constant signatures: which varyings are in them, and in which registers.

mod component;
mod packing;
mod part;
mod rules;

use codegen::ir::interface::{Direction, EntryPoint, Varying};
use codegen::ir::{Span, VaryingId};
use config::Options;
use stdlib::{Scalar, Stage, SystemValue};

use super::op::DxOp;
use crate::llvm::{FunctionId, Instruction, Module};
pub use component::Component;
use packing::{Footprint, RegisterGrid};
pub use part::{ElementRow, component_code};
pub use rules::check;

/// How an element is given its register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Allocation {
    User,
    System,
    /// Made by the rasteriser rather than by the stage before.
    Generated,
    Distance,
    TessFactor,
    Target,
    /// In the signature, but with no register.
    Unpacked,
    /// In the signature with no register, and read by an operation of its own.
    Shadow,
}

impl Allocation {
    fn has_register(self) -> bool {
        !matches!(self, Allocation::Unpacked | Allocation::Shadow)
    }
}

/// How an element is interpolated, with DXIL's numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InterpolationMode {
    Undefined,
    Constant,
    Linear,
    Centroid,
    NoPerspective,
    NoPerspectiveCentroid,
    Sample,
    NoPerspectiveSample,
}

/// The register and the component where an element starts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GridPlace {
    pub row: u32,
    pub column: u32,
}

/// A varying as a signature lists it.
#[derive(Clone, Debug)]
pub struct Element {
    pub varying: VaryingId,
    pub name: String,
    /// The semantic index of each row.
    pub indices: Vec<u32>,
    pub system_value: Option<SystemValue>,
    pub role: Allocation,
    /// The type of the element's components. A `bool` is a `uint` here.
    pub scalar: Scalar,
    pub columns: u32,
    pub interpolation: InterpolationMode,
    pub stream: u32,
    /// Where the element starts. `None` if it needs no register, or if none was left.
    pub place: Option<GridPlace>,
    /// Masks of the columns that the code touches at all, and of those whose row it picks at run time.
    pub used: u8,
    pub indexed: u8,
    pub span: Span,
}

impl Element {
    pub fn rows(&self) -> u32 {
        self.indices.len() as u32
    }

    pub fn is(&self, value: SystemValue) -> bool {
        self.system_value == Some(value)
    }

    pub fn is_depth(&self) -> bool {
        use SystemValue::{Depth, DepthGreaterEqual, DepthLessEqual};
        matches!(self.system_value, Some(Depth | DepthGreaterEqual | DepthLessEqual))
    }

    /// DXIL's `SemanticKind`. Up to `SV_ShadingRate`, the last that can be listed, it has `SystemValue`'s order.
    pub fn semantic_kind(&self) -> u8 {
        self.system_value.map_or(0, |value| value as u8 + 1)
    }

    /// The numbers, at four to a register, of the components of one column: in one row, or in all.
    pub fn components(&self, row: Option<u32>, column: u32) -> impl Iterator<Item = u32> {
        let rows = (0..self.rows()).filter(move |&each| row.is_none_or(|row| row == each));
        rows.filter_map(move |row| self.place.map(|place| (place.row + row) * 4 + place.column + column))
    }
}

/// The elements of one signature. An element's position here is its id.
#[derive(Clone, Debug, Default)]
pub struct Signature {
    pub elements: Vec<Element>,
}

impl Signature {
    pub fn has(&self, value: SystemValue) -> bool {
        self.elements.iter().any(|element| element.is(value))
    }

    /// Whether these inputs make a pixel shader run once for each sample.
    pub fn is_per_sample(&self) -> bool {
        use InterpolationMode::{NoPerspectiveSample, Sample};
        self.has(SystemValue::SampleIndex)
            || self.elements.iter().any(|input| matches!(input.interpolation, Sample | NoPerspectiveSample))
    }

    /// The number of components of a stream up to the last that is taken.
    pub fn component_count(&self, stream: u32) -> u32 {
        let end = |element: &Element| element.components(None, element.columns - 1).last();
        self.elements
            .iter()
            .filter(|element| element.stream == stream)
            .filter_map(end)
            .max()
            .map_or(0, |last| last + 1)
    }

    pub fn register_count(&self, stream: u32) -> u32 {
        self.component_count(stream).div_ceil(4)
    }

    /// Gives each vertex input its own rows, and each target the row of its index.
    fn place_in_order(&mut self) {
        let mut next_row = 0;
        for element in self.elements.iter_mut().filter(|element| element.role.has_register()) {
            let row = if element.role == Allocation::Target { element.indices[0] } else { next_row };
            next_row = row + element.rows();
            element.place = (next_row <= packing::ROWS).then_some(GridPlace { row, column: 0 });
        }
    }

    /// Packs the elements of one stream, and gives the space that is left.
    fn pack(&mut self, stream: u32, options: &Options) -> RegisterGrid {
        let mut packer = RegisterGrid::default();
        let elements = self.elements.iter_mut().filter(|it| it.role.has_register() && it.stream == stream);
        let (blocks, places): (Vec<_>, Vec<_>) =
            elements.map(|it| (Footprint::of(it), &mut it.place)).unzip();
        let found = if options.pack_optimized {
            packer.pack_tightly(&blocks)
        } else {
            blocks.iter().map(|&block| packer.pack(block)).collect()
        };
        places.into_iter().zip(found).for_each(|(place, found)| *place = found);
        packer
    }
}

#[derive(Clone, Debug)]
pub struct Signatures([Signature; 3]);

pub const DIRECTIONS: [Direction; 3] = [Direction::Input, Direction::Output, Direction::PatchConstant];

impl std::ops::Index<Direction> for Signatures {
    type Output = Signature;
    fn index(&self, direction: Direction) -> &Signature {
        &self.0[direction as usize]
    }
}

impl Signatures {
    pub fn new(entry: &EntryPoint, options: &Options) -> Signatures {
        let mut signatures = Signatures(Default::default());
        for (id, varying) in entry.varyings.iter() {
            signatures.0[varying.direction as usize].elements.extend(elements(id, varying, entry.stage));
        }
        for (signature, direction) in signatures.0.iter_mut().zip(DIRECTIONS) {
            match (entry.stage, direction) {
                (Stage::Vertex, Direction::Input) | (Stage::Pixel, Direction::Output) => {
                    signature.place_in_order()
                }
                _ => (0..entry.execution.streams.len().max(1) as u32).for_each(|stream| {
                    signature.pack(stream, options);
                }),
            }
        }
        signatures
    }

    /// A varying's element and its id, unless it is a system value that an operation of its own reads.
    /// An array of targets is an element for each row: this is the first, and the others follow it.
    pub fn element(&self, varying: VaryingId) -> Option<(u32, &Element)> {
        let mut all = self.0.iter().flat_map(|signature| (0..).zip(&signature.elements));
        all.find(|(_, element)| element.varying == varying && element.role != Allocation::Shadow)
    }

    /// Records which columns the finished functions touch.
    pub fn mark_usage(&mut self, module: &Module, functions: &[FunctionId]) {
        let code = functions.iter().flat_map(|&function| module.body(function));
        for access in code.filter_map(|id| ComponentAccess::of(module, &module[id])) {
            let element = &mut self.0[access.direction as usize].elements[access.element];
            element.used |= 1 << access.column;
            element.indexed |= u8::from(access.row.is_none()) << access.column;
        }
    }
}

/// A call that reads or writes one component of an element.
pub struct ComponentAccess {
    pub direction: Direction,
    pub is_store: bool,
    pub element: usize,
    /// The row of the element. `None` if it is known only at run time.
    pub row: Option<u32>,
    pub column: u32,
}

impl ComponentAccess {
    pub fn of(module: &Module, call: &Instruction) -> Option<ComponentAccess> {
        use DxOp::*;
        let (direction, is_store) = match DxOp::of(module, call)? {
            LoadInput | EvalSnapped | EvalSampleIndex | EvalCentroid | AttributeAtVertex => {
                (Direction::Input, false)
            }
            LoadOutputControlPoint => (Direction::Output, false),
            StoreOutput | StoreVertexOutput => (Direction::Output, true),
            LoadPatchConstant => (Direction::PatchConstant, false),
            StorePatchConstant | StorePrimitiveOutput => (Direction::PatchConstant, true),
            _ => return None,
        };
        let [element, row, column] =
            [1, 2, 3].map(|index| module.as_bits(call.operands[index]).map(|bits| bits as u32));
        Some(ComponentAccess { direction, is_store, element: element? as usize, row, column: column? })
    }
}

/// A varying's elements: none for a system value that is not listed, and one for each target.
fn elements(id: VaryingId, varying: &Varying, stage: Stage) -> Vec<Element> {
    let Some(role) = role(varying, stage) else { return Vec::new() };
    let scalar = varying.numeric.scalar;
    let element = |indices: &[u32]| Element {
        varying: id,
        name: varying.system_value.map_or(&*varying.semantic, |value| value.name()).into(),
        indices: indices.into(),
        system_value: varying.system_value,
        role,
        scalar: if scalar == Scalar::Bool && varying.system_value != Some(SystemValue::CullPrimitive) {
            Scalar::Uint
        } else {
            scalar
        },
        columns: varying.shape().1.into(),
        interpolation: interpolation(varying, stage),
        stream: varying.stream.into(),
        place: None,
        used: 0,
        indexed: 0,
        span: varying.span,
    };
    varying.indices.chunks(if role == Allocation::Target { 1 } else { usize::MAX }).map(element).collect()
}

/// Whether the code reads a varying from its element, and not with an operation of its own.
pub fn is_loaded(varying: &Varying, stage: Stage) -> bool {
    role(varying, stage).is_some_and(|role| role != Allocation::Shadow)
}

fn role(varying: &Varying, stage: Stage) -> Option<Allocation> {
    use SystemValue::*;
    let Some(value) = varying.system_value else { return Some(Allocation::User) };
    let is_input = varying.direction == Direction::Input;
    match value {
        VertexId | InstanceId | Position | RenderTargetArrayIndex | ViewportArrayIndex | ShadingRate => {
            Some(Allocation::System)
        }
        ClipDistance | CullDistance => Some(Allocation::Distance),
        TessFactor | InsideTessFactor => Some(Allocation::TessFactor),
        Target => Some(Allocation::Target),
        Depth | DepthLessEqual | DepthGreaterEqual | StencilRef | Barycentrics => Some(Allocation::Unpacked),
        Coverage | CullPrimitive => (!is_input).then_some(Allocation::Unpacked),
        SampleIndex => Some(Allocation::Shadow),
        PrimitiveId if matches!(stage, Stage::Hull | Stage::Domain) => None,
        PrimitiveId if stage == Stage::Geometry && is_input => Some(Allocation::Shadow),
        PrimitiveId if stage == Stage::Mesh => Some(Allocation::System),
        PrimitiveId | IsFrontFace => Some(Allocation::Generated),
        OutputControlPointId
        | DomainLocation
        | GsInstanceId
        | InnerCoverage
        | DispatchThreadId
        | GroupId
        | GroupIndex
        | GroupThreadId
        | ViewId
        | StartVertexLocation
        | StartInstanceLocation => None,
    }
}

fn interpolation(varying: &Varying, stage: Stage) -> InterpolationMode {
    let is_per_vertex = match (stage, varying.direction) {
        (Stage::Mesh, Direction::PatchConstant) => return InterpolationMode::Constant,
        (Stage::Vertex, Direction::Input)
        | (Stage::Pixel, Direction::Output)
        | (_, Direction::PatchConstant) => false,
        (Stage::Geometry, Direction::Input) => varying.vertices.is_some(),
        _ => true,
    };
    let declared = varying.interpolation;
    let no_perspective = declared.no_perspective || varying.system_value == Some(SystemValue::Position);
    match (no_perspective, declared.sample, declared.centroid) {
        _ if !is_per_vertex => InterpolationMode::Undefined,
        _ if declared.flat => InterpolationMode::Constant,
        (false, true, _) => InterpolationMode::Sample,
        (false, _, true) => InterpolationMode::Centroid,
        (false, ..) => InterpolationMode::Linear,
        (true, true, _) => InterpolationMode::NoPerspectiveSample,
        (true, _, true) => InterpolationMode::NoPerspectiveCentroid,
        (true, ..) => InterpolationMode::NoPerspective,
    }
}
