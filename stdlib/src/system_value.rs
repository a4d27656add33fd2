//! The `SV_` semantics: where in the pipeline each has a meaning, and which types can carry it.

use std::ops::RangeInclusive;

use crate::ShaderModel;

bitflags::bitflags! {
    /// The places where a value enters or leaves a stage.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Ports: u32 {
        const VERTEX_IN = 1 << 0;
        const VERTEX_OUT = 1 << 1;
        /// A parameter of a hull shader's control point function, other than its patch.
        const HULL_IN = 1 << 2;
        const HULL_POINT_IN = 1 << 3;
        const HULL_POINT_OUT = 1 << 4;
        /// A parameter of the patch constant function, other than its patches.
        const PATCH_IN = 1 << 5;
        const PATCH_OUT = 1 << 6;
        const DOMAIN_IN = 1 << 7;
        const DOMAIN_POINT_IN = 1 << 8;
        const DOMAIN_OUT = 1 << 9;
        const GEOMETRY_IN = 1 << 10;
        const GEOMETRY_VERTEX_IN = 1 << 11;
        const GEOMETRY_OUT = 1 << 12;
        const PIXEL_IN = 1 << 13;
        const PIXEL_OUT = 1 << 14;
        const COMPUTE_IN = 1 << 15;
        const MESH_IN = 1 << 16;
        const MESH_VERTEX_OUT = 1 << 17;
        const MESH_PRIMITIVE_OUT = 1 << 18;
        const AMPLIFICATION_IN = 1 << 19;
    }
}

const fn any_of(ports: &[Ports]) -> Ports {
    match ports {
        [] => Ports::empty(),
        [first, rest @ ..] => first.union(any_of(rest)),
    }
}

impl Ports {
    /// Those that a vertex passes on its way from the vertex shader to the pixel shader.
    pub const VERTICES: Ports = any_of(&[
        Ports::VERTEX_OUT,
        Ports::HULL_POINT_IN,
        Ports::HULL_POINT_OUT,
        Ports::DOMAIN_POINT_IN,
        Ports::DOMAIN_OUT,
        Ports::GEOMETRY_VERTEX_IN,
        Ports::GEOMETRY_OUT,
        Ports::PIXEL_IN,
    ]);
    pub const PATCH_CONSTANTS: Ports = any_of(&[Ports::PATCH_OUT, Ports::DOMAIN_IN]);
    /// The inputs of the stages that run in thread groups.
    pub const GROUP_IN: Ports = any_of(&[Ports::COMPUTE_IN, Ports::MESH_IN, Ports::AMPLIFICATION_IN]);
    pub const MESH_OUT: Ports = any_of(&[Ports::MESH_VERTEX_OUT, Ports::MESH_PRIMITIVE_OUT]);
    /// Those that take a semantic of the user's own.
    pub const USER: Ports =
        any_of(&[Ports::VERTEX_IN, Ports::VERTICES, Ports::PATCH_CONSTANTS, Ports::MESH_OUT]);
}

/// The scalars that a system value may be declared with. None is wider than 32 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Components {
    Float,
    /// Direct3D wants no sign. `bool` counts.
    Unsigned,
    Integer,
    Any,
}

/// What a system value allows.
#[derive(Clone, Debug)]
pub struct SemanticRules {
    /// The canonical spelling.
    pub name: &'static str,
    /// Where it has its meaning.
    pub ports: Ports,
    /// Where it is passed along like a user's semantic.
    pub plain_ports: Ports,
    pub components: Components,
    pub widths: RangeInclusive<u8>,
    /// How many rows, and so semantic indices, it has.
    pub rows: u32,
    pub model: ShaderModel,
}

const fn row(name: &'static str, components: Components, ports: &[Ports]) -> SemanticRules {
    let (ports, plain_ports) = (any_of(ports), Ports::empty());
    SemanticRules { name, ports, plain_ports, components, widths: 1..=1, rows: 1, model: ShaderModel(0) }
}

/// A value that the rasteriser reads. A mesh shader writes it at `mesh`.
const fn rasterised(name: &'static str, components: Components, mesh: Ports) -> SemanticRules {
    row(name, components, &[Ports::VERTICES, mesh]).plain(Ports::VERTEX_IN.union(Ports::PATCH_CONSTANTS))
}

impl SemanticRules {
    const fn plain(self, plain_ports: Ports) -> SemanticRules {
        SemanticRules { plain_ports, ..self }
    }

    const fn wide(self, widths: RangeInclusive<u8>) -> SemanticRules {
        SemanticRules { widths, ..self }
    }

    const fn rows(self, rows: u32) -> SemanticRules {
        SemanticRules { rows, ..self }
    }

    const fn since(self, model: u8) -> SemanticRules {
        SemanticRules { model: ShaderModel(model), ..self }
    }
}

macro_rules! system_values {
    ($($variant:ident = $row:expr,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum SystemValue { $($variant),* }

        static ROWS: &[SemanticRules] = &[$($row),*];

        impl SystemValue {
            pub const ALL: &[SystemValue] = &[$(SystemValue::$variant),*];
        }
    };
}

use Components::{Any, Float, Integer, Unsigned};
use Ports as P;

/// The inputs of the stages that work on a whole primitive.
const PRIMITIVE_IN: Ports = any_of(&[P::HULL_IN, P::PATCH_IN, P::DOMAIN_IN, P::GEOMETRY_IN, P::PIXEL_IN]);

system_values! {
    VertexId = row("SV_VertexID", Unsigned, &[P::VERTEX_IN]),
    InstanceId = row("SV_InstanceID", Unsigned, &[P::VERTEX_IN]).plain(P::VERTICES),
    Position = rasterised("SV_Position", Float, P::MESH_VERTEX_OUT).wide(4..=4),
    RenderTargetArrayIndex = rasterised("SV_RenderTargetArrayIndex", Unsigned, P::MESH_PRIMITIVE_OUT),
    ViewportArrayIndex = rasterised("SV_ViewportArrayIndex", Unsigned, P::MESH_PRIMITIVE_OUT),
    ClipDistance = rasterised("SV_ClipDistance", Float, P::MESH_VERTEX_OUT).wide(1..=4).rows(u32::MAX),
    CullDistance = rasterised("SV_CullDistance", Float, P::MESH_VERTEX_OUT).wide(1..=4).rows(u32::MAX),
    OutputControlPointId = row("SV_OutputControlPointID", Integer, &[P::HULL_IN]),
    DomainLocation = row("SV_DomainLocation", Float, &[P::DOMAIN_IN]).wide(1..=3),
    PrimitiveId = row("SV_PrimitiveID", Unsigned, &[PRIMITIVE_IN, P::GEOMETRY_OUT, P::MESH_PRIMITIVE_OUT]),
    GsInstanceId = row("SV_GSInstanceID", Integer, &[P::GEOMETRY_IN]),
    SampleIndex = row("SV_SampleIndex", Unsigned, &[P::PIXEL_IN]),
    IsFrontFace = row("SV_IsFrontFace", Integer, &[P::GEOMETRY_OUT, P::PIXEL_IN]),
    Coverage = row("SV_Coverage", Unsigned, &[P::PIXEL_IN, P::PIXEL_OUT]),
    InnerCoverage = row("SV_InnerCoverage", Integer, &[P::PIXEL_IN]),
    Target = row("SV_Target", Any, &[P::PIXEL_OUT]).wide(1..=4).rows(8),
    Depth = row("SV_Depth", Float, &[P::PIXEL_OUT]),
    DepthLessEqual = row("SV_DepthLessEqual", Float, &[P::PIXEL_OUT]),
    DepthGreaterEqual = row("SV_DepthGreaterEqual", Float, &[P::PIXEL_OUT]),
    StencilRef = row("SV_StencilRef", Unsigned, &[P::PIXEL_OUT]),
    DispatchThreadId = row("SV_DispatchThreadID", Integer, &[P::GROUP_IN]).wide(1..=3),
    GroupId = row("SV_GroupID", Integer, &[P::GROUP_IN]).wide(1..=3),
    GroupIndex = row("SV_GroupIndex", Integer, &[P::GROUP_IN]),
    GroupThreadId = row("SV_GroupThreadID", Integer, &[P::GROUP_IN]).wide(1..=3),
    TessFactor = row("SV_TessFactor", Float, &[P::PATCH_CONSTANTS]).rows(4),
    InsideTessFactor = row("SV_InsideTessFactor", Float, &[P::PATCH_CONSTANTS]).rows(2),
    ViewId = row("SV_ViewID", Integer, &[P::VERTEX_IN, PRIMITIVE_IN, P::MESH_IN]).since(1),
    Barycentrics = row("SV_Barycentrics", Float, &[P::PIXEL_IN]).wide(3..=3).rows(2).since(1),
    ShadingRate = row("SV_ShadingRate", Unsigned, &[P::VERTICES, P::MESH_PRIMITIVE_OUT]).since(4),
    CullPrimitive = row("SV_CullPrimitive", Integer, &[P::MESH_PRIMITIVE_OUT, P::PIXEL_IN]),
    StartVertexLocation = row("SV_StartVertexLocation", Integer, &[P::VERTEX_IN]).since(8),
    StartInstanceLocation = row("SV_StartInstanceLocation", Integer, &[P::VERTEX_IN]).since(8),
}

impl SystemValue {
    pub const fn rules(self) -> &'static SemanticRules {
        &ROWS[self as usize]
    }

    /// The canonical spelling.
    pub const fn name(self) -> &'static str {
        self.rules().name
    }

    /// Finds a semantic, given without its index, in any letter case.
    pub fn named(name: &str) -> Option<SystemValue> {
        SystemValue::ALL.iter().copied().find(|value| value.name().eq_ignore_ascii_case(name))
    }
}
