//! The used resources as DXIL lists them, and how it describes a handle.

use codegen::ir::interface::{HandleType, Interface, Layout, LayoutId, Layouts, Resource};
use codegen::ir::{Diagnostic, Norm, ResourceId};
use stdlib::{Class, Dimension, Family, Scalar, Stage};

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
            Family::Stream(_) | Family::Patch { .. } | Family::RayQuery => {
                unreachable!("{handle:?} is not bound")
            }
        }
    }

    pub fn is_feedback(self) -> bool {
        matches!(self, Kind::Feedback2D | Kind::Feedback2DArray)
    }

    /// Whether it is bytes with no format.
    pub fn is_untyped_buffer(self) -> bool {
        matches!(self, Kind::RawBuffer | Kind::StructuredBuffer)
    }
}

/// What DXIL's metadata says of a handle, for people.
pub fn describe_handle(handle: HandleType) -> String {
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
        (None, _) => (Kind::of(handle) == Kind::TBuffer).then(|| component_type(Scalar::Uint)),
    }
}

/// The bytes of a constant buffer, or of one element of a structured buffer; otherwise 0.
pub fn contents_size(handle: HandleType, layouts: &Layouts) -> u32 {
    match handle.contents.map(|contents| &layouts[contents]) {
        Some(Layout::Struct { size, .. } | Layout::Array { stride: size, .. }) => *size,
        _ => 0,
    }
}

/// The largest size of a scalar in it.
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
    const UAV: u32 = 1 << 12;

    pub fn new(handle: HandleType, is_coherent: bool, has_counter: bool, layouts: &Layouts) -> Properties {
        let kind = Kind::of(handle);
        let compares = handle.kind.family == Family::Sampler { comparison: true };
        let element = handle.contents.filter(|_| kind == Kind::StructuredBuffer);
        let basic = kind as u32
            | element.map_or(0, |element| alignment(element, layouts).ilog2()) << 8
            | if handle.kind.is_writable() { Properties::UAV | u32::from(is_coherent) << 14 } else { 0 }
            | u32::from(handle.kind.rasterizer_ordered) << 13
            | u32::from(has_counter || compares) << 15;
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
        Properties::new(resource.handle, resource.is_coherent, resource.has_counter, layouts)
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
    /// `u32::MAX` if there is no bound.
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

    /// `None` if there is no bound.
    pub fn count(self) -> Option<u32> {
        (self.last != u32::MAX).then(|| self.last - self.first + 1)
    }
}

/// A used resource with its registers.
#[derive(Clone, Debug)]
pub struct Range {
    pub resource: ResourceId,
    /// Its position in the list of its class.
    pub id: u32,
    pub registers: Registers,
}

#[derive(Clone, Debug)]
pub struct Resources {
    /// By [`Class`], in the order of declaration.
    lists: [Vec<Range>; 4],
    ranges: Vec<Option<Range>>,
}

impl Resources {
    pub fn new(interface: &Interface, stage: Stage) -> Result<Resources, Diagnostic> {
        let mut resources =
            Resources { lists: Default::default(), ranges: vec![None; interface.resources.len()] };
        for (index, (id, resource)) in interface.resources.iter().enumerate() {
            let Some(place) = resource.place else { continue };
            if let Some(fault) = fault(resource, &interface.layouts, stage) {
                return Err(Diagnostic::error(resource.span, format!("`{}` {fault}", resource.name)));
            }
            let count =
                resource.dimensions.iter().try_fold(1u32, |count, &length| count.checked_mul(length?));
            let last = count.map_or(u32::MAX, |count| place.binding.saturating_add(count.saturating_sub(1)));
            let registers =
                Registers { class: resource.handle.kind.class, space: place.set, first: place.binding, last };
            let list = &mut resources.lists[registers.class as usize];
            let range = Range { resource: id, id: list.len() as u32, registers };
            resources.ranges[index] = Some(range.clone());
            list.push(range);
        }
        Ok(resources)
    }

    /// The range of a resource that the code uses.
    pub fn range(&self, resource: ResourceId) -> &Range {
        self.ranges[resource.index()].as_ref().expect("a used resource has registers")
    }

    pub fn list(&self, class: Class) -> &[Range] {
        &self.lists[class as usize]
    }

    /// In the order of the `PSV0` part and of listings.
    pub fn all(&self) -> impl Iterator<Item = &Range> {
        [Class::Cbv, Class::Sampler, Class::Srv, Class::Uav].into_iter().flat_map(|class| self.list(class))
    }
}

/// What the validator would find wrong with a resource.
fn fault(resource: &Resource, layouts: &Layouts, stage: Stage) -> Option<&'static str> {
    let handle = resource.handle;
    let (kind, size) = (Kind::of(handle), contents_size(handle, layouts));
    let faults = [
        (matches!(handle.kind.family, Family::Subpass { .. }), "is a subpass input, which only Vulkan has"),
        (
            handle.kind.rasterizer_ordered && stage != Stage::Pixel,
            "is rasterizer-ordered, so for pixel shaders only",
        ),
        (
            resource.has_counter && resource.is_coherent,
            "cannot both have a counter and be `globallycoherent`",
        ),
        (kind == Kind::StructuredBuffer && size > 2048, "has elements larger than 2048 bytes"),
    ];
    faults.into_iter().find_map(|(is_wrong, fault)| is_wrong.then_some(fault))
}
