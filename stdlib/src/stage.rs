//! Pipeline stages and shader models.

use std::fmt;

/// What the pipeline runs an entry point as. The numbers are DXIL's, where 6 stands for a library.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stage {
    Pixel,
    Vertex,
    Geometry,
    Hull,
    Domain,
    Compute,
    RayGeneration = 7,
    Intersection,
    AnyHit,
    ClosestHit,
    Miss,
    Callable,
    Mesh,
    Amplification,
}

impl Stage {
    pub const ALL: [Stage; 14] = {
        use Stage::*;
        [
            Pixel,
            Vertex,
            Geometry,
            Hull,
            Domain,
            Compute,
            RayGeneration,
            Intersection,
            AnyHit,
            ClosestHit,
            Miss,
            Callable,
            Mesh,
            Amplification,
        ]
    };

    /// The stage's name, its profile's prefix and its first shader model.
    const fn row(self) -> (&'static str, &'static str, u8) {
        match self {
            Stage::Pixel => ("pixel", "ps", 0),
            Stage::Vertex => ("vertex", "vs", 0),
            Stage::Geometry => ("geometry", "gs", 0),
            Stage::Hull => ("hull", "hs", 0),
            Stage::Domain => ("domain", "ds", 0),
            Stage::Compute => ("compute", "cs", 0),
            Stage::RayGeneration => ("raygeneration", "lib", 3),
            Stage::Intersection => ("intersection", "lib", 3),
            Stage::AnyHit => ("anyhit", "lib", 3),
            Stage::ClosestHit => ("closesthit", "lib", 3),
            Stage::Miss => ("miss", "lib", 3),
            Stage::Callable => ("callable", "lib", 3),
            Stage::Mesh => ("mesh", "ms", 5),
            Stage::Amplification => ("amplification", "as", 5),
        }
    }

    /// The stage's name, as in `[shader("pixel")]`.
    pub const fn name(self) -> &'static str {
        self.row().0
    }

    /// The prefix of the stage's profile, such as the `ps` of `-T ps_6_0`. The stages of ray tracing exist only in
    /// libraries.
    pub const fn prefix(self) -> &'static str {
        self.row().1
    }

    /// The first shader model that has this stage.
    pub const fn model(self) -> ShaderModel {
        ShaderModel(self.row().2)
    }

    /// As a message names a shader of this stage: "a pixel shader", "an anyhit shader".
    pub fn shader(self) -> String {
        let article = if self.name().starts_with(['a', 'i']) { "an" } else { "a" };
        format!("{article} {} shader", self.name())
    }
}

bitflags::bitflags! {
    /// A set of stages.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Stages: u16 {
        const PIXEL = 1 << Stage::Pixel as u16;
        const VERTEX = 1 << Stage::Vertex as u16;
        const GEOMETRY = 1 << Stage::Geometry as u16;
        const HULL = 1 << Stage::Hull as u16;
        const DOMAIN = 1 << Stage::Domain as u16;
        const COMPUTE = 1 << Stage::Compute as u16;
        const RAY_GENERATION = 1 << Stage::RayGeneration as u16;
        const INTERSECTION = 1 << Stage::Intersection as u16;
        const ANY_HIT = 1 << Stage::AnyHit as u16;
        const CLOSEST_HIT = 1 << Stage::ClosestHit as u16;
        const MISS = 1 << Stage::Miss as u16;
        const CALLABLE = 1 << Stage::Callable as u16;
        const MESH = 1 << Stage::Mesh as u16;
        const AMPLIFICATION = 1 << Stage::Amplification as u16;
    }
}

impl Stages {
    /// The stages that run in thread groups, and so have `groupshared` memory.
    pub const GROUPS: Stages = Stages::COMPUTE.union(Stages::MESH).union(Stages::AMPLIFICATION);
    /// The stages whose lanes form quads. In a thread group, derivatives need shader model 6.6.
    pub const QUADS: Stages = Stages::PIXEL.union(Stages::GROUPS);
    /// The stages that run for one primitive that a ray meets.
    pub const HITS: Stages = Stages::INTERSECTION.union(Stages::ANY_HIT).union(Stages::CLOSEST_HIT);
    /// The stages that can trace a ray.
    pub const TRACING: Stages = Stages::RAY_GENERATION.union(Stages::CLOSEST_HIT).union(Stages::MISS);
    /// All six stages of a ray-tracing pipeline.
    pub const RAYS: Stages = Stages::HITS.union(Stages::TRACING).union(Stages::CALLABLE);

    pub const fn has(self, stage: Stage) -> bool {
        self.bits() >> stage as u16 & 1 != 0
    }
}

/// Shader model 6.N, by its N.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ShaderModel(pub u8);

impl fmt::Display for ShaderModel {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "6.{}", self.0)
    }
}
