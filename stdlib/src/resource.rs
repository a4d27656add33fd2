//! The built-in object types: textures, buffers, samplers, and the streams and patches of the
//! geometry and tessellation stages. A new texture shape is one row of [`RESOURCES`].

/// The kind of register that a resource binds to, in DXIL's order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Class {
    Srv,
    Uav,
    Cbv,
    Sampler,
}

impl Class {
    /// The class's letter, such as the `t` of `register(t0)`.
    pub const fn letter(self) -> char {
        ['t', 'u', 'b', 's'][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dimension {
    D1,
    D2,
    D3,
    Cube,
}

/// The geometry of a texture, from which the widths of all its operands follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    pub dimension: Dimension,
    pub arrayed: bool,
    pub multisampled: bool,
}

impl Shape {
    const fn of(dimension: Dimension) -> Shape {
        Shape { dimension, arrayed: false, multisampled: false }
    }

    const fn array(self) -> Shape {
        Shape { arrayed: true, ..self }
    }

    /// The width of a gradient or an offset: the coordinates without the array slice.
    pub const fn axes(self) -> u8 {
        [1, 2, 3, 3][self.dimension as usize]
    }

    /// The width of a location.
    pub const fn coordinates(self) -> u8 {
        self.axes() + self.arrayed as u8
    }

    /// The width of a size, array length included. A cube's faces are two-dimensional.
    pub const fn extents(self) -> u8 {
        self.coordinates() - self.is_cube() as u8
    }

    pub const fn is_cube(self) -> bool {
        matches!(self.dimension, Dimension::Cube)
    }
}

/// What a geometry shader's stream carries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Topology {
    Points,
    Lines,
    Triangles,
}

/// What a resource holds, and so which members it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Family {
    Texture(Shape),
    /// A map of what sampling a texture of this shape has touched.
    Feedback(Shape),
    TypedBuffer,
    Structured,
    Append,
    Consume,
    Raw,
    /// `ConstantBuffer<T>` and `cbuffer`; in class `Srv`, `TextureBuffer<T>` and `tbuffer`.
    Constant,
    Sampler {
        comparison: bool,
    },
    Subpass {
        multisampled: bool,
    },
    AccelerationStructure,
    /// A geometry shader's output stream. It is not bound: its record holds the stream's number.
    Stream(Topology),
    /// An `InputPatch` or `OutputPatch`. It is not bound: its record holds the array of control points.
    Patch {
        output: bool,
    },
    /// Not bound: its record holds the number that [`crate::Op::NewQuery`] gives.
    RayQuery,
    /// Not bound: its record holds the number that stands for a hit, a miss or nothing.
    HitObject,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct ResourceKind {
    pub name: &'static str,
    pub class: Class,
    pub family: Family,
    pub rasterizer_ordered: bool,
    /// Whether a texture brings its own sampler, as one of Vulkan's combined image samplers.
    pub has_sampler: bool,
}

const fn row(name: &'static str, class: Class, family: Family) -> ResourceKind {
    ResourceKind { name, class, family, rasterizer_ordered: false, has_sampler: false }
}

const fn ordered(name: &'static str, family: Family) -> ResourceKind {
    ResourceKind { rasterizer_ordered: true, ..row(name, Uav, family) }
}

const fn sampled(name: &'static str, shape: Shape) -> ResourceKind {
    ResourceKind { has_sampler: true, ..row(name, Srv, Texture(shape)) }
}

use Class::{Cbv, Srv, Uav};
use Family::*;

const D1: Shape = Shape::of(Dimension::D1);
const D2: Shape = Shape::of(Dimension::D2);
const D3: Shape = Shape::of(Dimension::D3);
const CUBE: Shape = Shape::of(Dimension::Cube);
const MS: Shape = Shape { multisampled: true, ..D2 };

pub static RESOURCES: &[ResourceKind] = &[
    row("Texture1D", Srv, Texture(D1)),
    row("Texture1DArray", Srv, Texture(D1.array())),
    row("Texture2D", Srv, Texture(D2)),
    row("Texture2DArray", Srv, Texture(D2.array())),
    row("Texture2DMS", Srv, Texture(MS)),
    row("Texture2DMSArray", Srv, Texture(MS.array())),
    row("Texture3D", Srv, Texture(D3)),
    row("TextureCube", Srv, Texture(CUBE)),
    row("TextureCubeArray", Srv, Texture(CUBE.array())),
    row("RWTexture1D", Uav, Texture(D1)),
    row("RWTexture1DArray", Uav, Texture(D1.array())),
    row("RWTexture2D", Uav, Texture(D2)),
    row("RWTexture2DArray", Uav, Texture(D2.array())),
    row("RWTexture2DMS", Uav, Texture(MS)),
    row("RWTexture2DMSArray", Uav, Texture(MS.array())),
    row("RWTexture3D", Uav, Texture(D3)),
    ordered("RasterizerOrderedTexture1D", Texture(D1)),
    ordered("RasterizerOrderedTexture1DArray", Texture(D1.array())),
    ordered("RasterizerOrderedTexture2D", Texture(D2)),
    ordered("RasterizerOrderedTexture2DArray", Texture(D2.array())),
    ordered("RasterizerOrderedTexture3D", Texture(D3)),
    sampled("vk::SampledTexture1D", D1),
    sampled("vk::SampledTexture1DArray", D1.array()),
    sampled("vk::SampledTexture2D", D2),
    sampled("vk::SampledTexture2DArray", D2.array()),
    sampled("vk::SampledTexture2DMS", MS),
    sampled("vk::SampledTexture2DMSArray", MS.array()),
    sampled("vk::SampledTexture3D", D3),
    sampled("vk::SampledTextureCUBE", CUBE),
    sampled("vk::SampledTextureCUBEArray", CUBE.array()),
    row("FeedbackTexture2D", Uav, Feedback(D2)),
    row("FeedbackTexture2DArray", Uav, Feedback(D2.array())),
    row("Buffer", Srv, TypedBuffer),
    row("RWBuffer", Uav, TypedBuffer),
    ordered("RasterizerOrderedBuffer", TypedBuffer),
    row("StructuredBuffer", Srv, Structured),
    row("RWStructuredBuffer", Uav, Structured),
    ordered("RasterizerOrderedStructuredBuffer", Structured),
    row("AppendStructuredBuffer", Uav, Append),
    row("ConsumeStructuredBuffer", Uav, Consume),
    row("ByteAddressBuffer", Srv, Raw),
    row("RWByteAddressBuffer", Uav, Raw),
    ordered("RasterizerOrderedByteAddressBuffer", Raw),
    row("ConstantBuffer", Cbv, Constant),
    row("TextureBuffer", Srv, Constant),
    row("SamplerState", Class::Sampler, Sampler { comparison: false }),
    row("SamplerComparisonState", Class::Sampler, Sampler { comparison: true }),
    row("SubpassInput", Srv, Subpass { multisampled: false }),
    row("SubpassInputMS", Srv, Subpass { multisampled: true }),
    row("RaytracingAccelerationStructure", Srv, AccelerationStructure),
    row("PointStream", Srv, Stream(Topology::Points)),
    row("LineStream", Srv, Stream(Topology::Lines)),
    row("TriangleStream", Srv, Stream(Topology::Triangles)),
    row("InputPatch", Srv, Patch { output: false }),
    row("OutputPatch", Srv, Patch { output: true }),
    row("RayQuery", Srv, RayQuery),
    row("dx::HitObject", Srv, HitObject),
];

impl ResourceKind {
    pub fn named(name: &str) -> Option<&'static ResourceKind> {
        let name = if name == "sampler" { "SamplerState" } else { name };
        RESOURCES.iter().find(|kind| kind.name == name)
    }

    pub const fn shape(&self) -> Option<Shape> {
        match self.family {
            Texture(shape) | Feedback(shape) => Some(shape),
            _ => None,
        }
    }

    pub const fn is_writable(&self) -> bool {
        matches!(self.class, Uav)
    }

    /// Whether its elements are texels: a scalar or a vector, converted from a format.
    pub const fn is_typed(&self) -> bool {
        matches!(self.family, Texture(_) | TypedBuffer | Subpass { .. })
    }

    pub const fn is_structured(&self) -> bool {
        matches!(self.family, Structured | Append | Consume)
    }

    /// Whether it is reached through a handle that a binding provides.
    pub const fn is_bound(&self) -> bool {
        !matches!(self.family, Stream(_) | Patch { .. } | RayQuery | HitObject)
    }
}

/// The template arguments of a `RayQuery`. A type keeps them as one number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct QueryFlags {
    /// `RAY_FLAG`s that every ray of the query has.
    pub ray: u16,
    /// `RAYQUERY_FLAG`s.
    pub query: u16,
}

impl QueryFlags {
    /// `RAY_FLAG_FORCE_OMM_2_STATE`
    pub const FORCE_TWO_STATES: u16 = 0x400;
    /// `RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS`
    pub const ALLOW_MICROMAPS: u16 = 1;
}

impl From<QueryFlags> for u32 {
    fn from(flags: QueryFlags) -> u32 {
        u32::from(flags.query) << u16::BITS | u32::from(flags.ray)
    }
}

impl From<u32> for QueryFlags {
    fn from(both: u32) -> QueryFlags {
        QueryFlags { ray: both as u16, query: (both >> u16::BITS) as u16 }
    }
}
