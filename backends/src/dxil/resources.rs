//! The used resources as DXIL lists them, and how it describes a handle.

use codegen::ir::interface::{HandleType, Interface, Layout, LayoutId, Layouts, Origin, Resource};
use codegen::ir::{Norm, ResourceId};
use config::Descriptor;
use rustc_hash::{FxHashMap, FxHashSet};
use stdlib::{Class, Dimension, Family, Scalar};

use crate::llvm::{Module, Value};

/// DXIL's `ResourceKind`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Texture1D = 1,
    Texture2D,
    Texture2DMs,
    Texture3D,
    TextureCube,
    Texture1DArray,
    Texture2DArray,
    Texture2DMsArray,
    TextureCubeArray,
    TypedBuffer,
    RawBuffer,
    StructuredBuffer,
    CBuffer,
    Sampler,
    TBuffer,
    AccelerationStructure,
    Feedback2D,
    Feedback2DArray,
}

impl Kind {
    pub fn of(handle: HandleType) -> Kind {
        match handle.kind.family {
            Family::Texture(shape) => match (shape.dimension, shape.arrayed, shape.multisampled) {
                (Dimension::D1, false, _) => Kind::Texture1D,
                (Dimension::D1, true, _) => Kind::Texture1DArray,
                (Dimension::D2, false, false) => Kind::Texture2D,
                (Dimension::D2, true, false) => Kind::Texture2DArray,
                (Dimension::D2, false, true) => Kind::Texture2DMs,
                (Dimension::D2, true, true) => Kind::Texture2DMsArray,
                (Dimension::D3, ..) => Kind::Texture3D,
                (Dimension::Cube, false, _) => Kind::TextureCube,
                (Dimension::Cube, true, _) => Kind::TextureCubeArray,
            },
            Family::Feedback(shape) if shape.arrayed => Kind::Feedback2DArray,
            Family::Feedback(_) => Kind::Feedback2D,
            Family::Subpass { multisampled: false } => Kind::Texture2D,
            Family::Subpass { multisampled: true } => Kind::Texture2DMs,
            Family::TypedBuffer => Kind::TypedBuffer,
            Family::Raw => Kind::RawBuffer,
            Family::Structured | Family::Append | Family::Consume => Kind::StructuredBuffer,
            Family::Constant if handle.kind.class == Class::Cbv => Kind::CBuffer,
            Family::Constant => Kind::TBuffer,
            Family::Sampler { .. } => Kind::Sampler,
            Family::AccelerationStructure => Kind::AccelerationStructure,
            Family::Stream(_) | Family::Patch { .. } | Family::RayQuery | Family::HitObject => {
                unreachable!("{handle:?} is not bound")
            }
        }
    }

    pub fn is_feedback(self) -> bool {
        matches!(self, Kind::Feedback2D | Kind::Feedback2DArray)
    }

    /// Whether this is a buffer of bytes with no format.
    pub fn is_untyped_buffer(self) -> bool {
        matches!(self, Kind::RawBuffer | Kind::StructuredBuffer)
    }
}

/// Describes a handle in words, as DXIL's metadata has it, for `explain`.
pub fn describe_handle(handle: HandleType) -> String {
    if handle.kind.family == Family::RayQuery {
        return "i32, the number that `allocateRayQuery` gives".into();
    }
    if handle.kind.family == Family::HitObject {
        return "%dx.types.HitObject".into();
    }
    let (kind, class) = (Kind::of(handle), format!("{:?}", handle.kind.class).to_uppercase());
    let family = if handle.kind.shape().is_some() { "dx.Texture" } else { "resource" };
    let texel = texel_type(handle).map_or(String::new(), |(_, name)| format!(", with {name} components"));
    format!("%dx.types.Handle, to a {family} of kind {} ({kind:?}) in class {class}{texel}", kind as u8)
}

/// The number of DXIL's `ComponentType`, and the listing's word for it.
pub fn component_type(scalar: Scalar) -> (u8, &'static str) {
    match scalar {
        Scalar::Int16 | Scalar::Min16Int => (2, "i16"),
        Scalar::Uint16 | Scalar::Min16Uint => (3, "u16"),
        Scalar::Int => (4, "i32"),
        Scalar::Float16 | Scalar::Min16Float => (8, "f16"),
        Scalar::Float | Scalar::Half => (9, "f32"),
        // Formats have no booleans and no 64-bit components.
        _ => (5, "u32"),
    }
}

/// The component type of a resource that has a format.
pub fn texel_type(handle: HandleType) -> Option<(u8, &'static str)> {
    match (handle.texel.map(|texel| texel.scalar), handle.norm) {
        (Some(Scalar::Float | Scalar::Half), Some(Norm::Signed)) => Some((13, "snorm_f32")),
        (Some(Scalar::Float | Scalar::Half), Some(Norm::Unsigned)) => Some((14, "unorm_f32")),
        (Some(scalar), _) => Some(component_type(scalar)),
        (None, _) => match Kind::of(handle) {
            Kind::TBuffer => Some(component_type(Scalar::Uint)),
            Kind::AccelerationStructure => Some(component_type(Scalar::Int)),
            _ => None,
        },
    }
}

/// The bytes of a constant buffer, or of one element of a structured buffer; otherwise 0.
pub fn contents_size(handle: HandleType, layouts: &Layouts) -> u32 {
    match handle.contents.map(|contents| &layouts[contents]) {
        Some(Layout::Struct { size, .. } | Layout::Array { stride: size, .. }) => *size,
        _ => 0,
    }
}

/// The size of the largest scalar in a layout.
fn alignment(layout: LayoutId, layouts: &Layouts) -> u32 {
    match &layouts[layout] {
        Layout::Scalar(scalar) => scalar.bytes(),
        Layout::Struct { members, .. } => {
            members.iter().map(|member| alignment(member.layout, layouts)).fold(1, u32::max)
        }
        repeated => repeated.repeated().map_or(1, |(part, _)| alignment(part, layouts)),
    }
}

/// The two words with which `annotateHandle` describes a handle.
#[derive(Clone, Copy)]
pub struct Properties(pub [u32; 2]);

impl Properties {
    const ALIGNMENT_SHIFT: u32 = 8;
    const UAV: u32 = 1 << 12;
    const RASTERIZER_ORDERED: u32 = 1 << 13;
    const COHERENT: u32 = 1 << 14;
    const COUNTS_OR_COMPARES: u32 = 1 << 15;
    const REORDER_COHERENT: u32 = 1 << 16;

    pub fn new(handle: HandleType, is_coherent: bool, has_counter: bool, layouts: &Layouts) -> Properties {
        let kind = Kind::of(handle);
        let compares = handle.kind.family == Family::Sampler { comparison: true };
        let element = handle.contents.filter(|_| kind == Kind::StructuredBuffer);
        let bit = |is_set, bit| if is_set { bit } else { 0 };
        let basic = kind as u32
            | element.map_or(0, |element| alignment(element, layouts).ilog2()) << Self::ALIGNMENT_SHIFT
            | bit(handle.kind.is_writable(), Self::UAV | bit(is_coherent, Self::COHERENT))
            | bit(handle.kind.rasterizer_ordered, Self::RASTERIZER_ORDERED)
            | bit(has_counter || compares, Self::COUNTS_OR_COMPARES);
        let detail = match handle.texel.zip(texel_type(handle)) {
            Some((texel, (code, _))) => {
                u32::from_le_bytes([code, texel.form.count(), handle.samples as u8, 0])
            }
            None if kind.is_feedback() => handle.samples,
            None => contents_size(handle, layouts),
        };
        Properties([basic, detail])
    }

    pub fn of(resource: &Resource, layouts: &Layouts) -> Properties {
        let Properties([basic, detail]) =
            Properties::new(resource.handle, resource.is_coherent, resource.has_counter, layouts);
        let is_reorder_coherent = resource.is_reorder_coherent && resource.handle.kind.is_writable();
        Properties([if is_reorder_coherent { basic | Self::REORDER_COHERENT } else { basic }, detail])
    }

    pub fn is_uav(self) -> bool {
        self.0[0] & Properties::UAV != 0
    }

    pub fn is(self, kind: Kind) -> bool {
        self.0[0] as u8 == kind as u8
    }

    /// The number of components in a texel, if it has texels.
    pub fn texel_width(self) -> Option<u8> {
        (self.0[0] as u8 <= Kind::TypedBuffer as u8).then_some(self.0[1].to_le_bytes()[1])
    }
}

/// Consecutive registers of one class and space.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Registers {
    pub class: Class,
    pub space: u32,
    pub first: u32,
    /// The last register, or `u32::MAX` if there is no bound.
    pub last: u32,
}

impl Registers {
    pub fn overlaps(self, other: Registers) -> bool {
        (self.class, self.space) == (other.class, other.space)
            && self.first <= other.last
            && other.first <= self.last
    }

    pub fn contains(self, other: Registers) -> bool {
        self.overlaps(other) && self.first <= other.first && other.last <= self.last
    }
}

/// A used resource with its registers.
#[derive(Clone, Debug)]
pub struct Range {
    pub resource: ResourceId,
    /// The resource's position in the list of its class.
    pub id: u32,
    pub registers: Registers,
    /// How many registers the resource takes; `None` if there is no bound.
    pub count: Option<u32>,
    /// In a library, the name of the resource's global.
    pub symbol: String,
}

/// The binding by which a library marks a resource that it leaves for the linker to bind.
fn unbound(resource: &Resource) -> Descriptor {
    let space = resource.register.1.or((resource.origin == Origin::Globals).then_some(0));
    Descriptor { set: space.unwrap_or(u32::MAX), binding: u32::MAX }
}

/// The resources that the code uses.
#[derive(Clone, Debug, Default)]
pub struct Resources {
    /// A list for each [`Class`], in the order of declaration.
    lists: [Vec<Range>; 4],
    /// Where in `lists` each resource is.
    positions: FxHashMap<ResourceId, (Class, usize)>,
    /// In a library, the resource that each global stands for.
    symbols: FxHashMap<String, ResourceId>,
}

impl Resources {
    pub fn new(interface: &Interface) -> Resources {
        let mut resources = Resources::default();
        for (id, resource) in interface.resources.iter().filter(|(_, resource)| resource.is_used) {
            let place = resource.place.unwrap_or_else(|| unbound(resource));
            let count = resource.count();
            // The end of an unbound array wraps, as the validator expects.
            let last = count.map_or(u32::MAX, |count| place.binding.wrapping_add(count.saturating_sub(1)));
            let registers =
                Registers { class: resource.handle.kind.class, space: place.set, first: place.binding, last };
            let symbol =
                if interface.is_library { resources.free_symbol(interface, id) } else { String::new() };
            resources.push(Range { resource: id, id: 0, registers, count, symbol });
        }
        resources
    }

    /// Picks the name of a resource's global: its own, unless an entry point or an earlier resource has that too.
    fn free_symbol(&self, interface: &Interface, id: ResourceId) -> String {
        let name = &interface.resources[id].name;
        let is_taken =
            self.symbols.contains_key(name) || interface.entry_points.values().any(|it| it.name == *name);
        if is_taken { format!("{name}.resource.{}", id.index()) } else { name.clone() }
    }

    fn push(&mut self, range: Range) {
        let list = &mut self.lists[range.registers.class as usize];
        self.positions.insert(range.resource, (range.registers.class, list.len()));
        if !range.symbol.is_empty() {
            self.symbols.insert(range.symbol.clone(), range.resource);
        }
        list.push(Range { id: list.len() as u32, ..range });
    }

    /// Drops every resource that is not in `kept`, and renumbers the rest.
    pub fn keep(&mut self, kept: &FxHashSet<ResourceId>) {
        let all = std::mem::take(self).lists.into_iter().flatten();
        all.filter(|range| kept.contains(&range.resource)).for_each(|range| self.push(range));
    }

    /// The range of the resource whose global `pointer` is, in a library.
    pub fn behind(&self, module: &Module, pointer: Value) -> Option<&Range> {
        let Value::Global(global) = pointer else { return None };
        Some(self.range(*self.symbols.get(&module[global].name)?))
    }

    /// The range of a resource that the code uses.
    pub fn range(&self, resource: ResourceId) -> &Range {
        let (class, position) = self.positions[&resource];
        &self.list(class)[position]
    }

    pub fn list(&self, class: Class) -> &[Range] {
        &self.lists[class as usize]
    }

    /// Every range, in the order of the `PSV0` and `RDAT` parts and of listings.
    pub fn all(&self) -> impl Iterator<Item = &Range> {
        [Class::Cbv, Class::Sampler, Class::Srv, Class::Uav].into_iter().flat_map(|class| self.list(class))
    }
}
