//! Pipeline stages and shader models.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stage {
    Pixel,
    Vertex,
    Geometry,
    Hull,
    Domain,
    Compute,
}

impl Stage {
    /// In the order in which DXIL numbers them.
    pub const ALL: [Stage; 6] =
        [Stage::Pixel, Stage::Vertex, Stage::Geometry, Stage::Hull, Stage::Domain, Stage::Compute];

    /// As in `[shader("pixel")]`.
    pub const fn name(self) -> &'static str {
        ["pixel", "vertex", "geometry", "hull", "domain", "compute"][self as usize]
    }

    /// As in `-T ps_6_0`.
    pub const fn prefix(self) -> &'static str {
        ["ps", "vs", "gs", "hs", "ds", "cs"][self as usize]
    }
}

bitflags::bitflags! {
    /// A set of stages.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Stages: u8 {
        const PIXEL = 1;
        const VERTEX = 2;
        const GEOMETRY = 4;
        const HULL = 8;
        const DOMAIN = 16;
        const COMPUTE = 32;
        /// Those whose lanes form quads. For derivatives, compute needs shader model 6.6.
        const QUADS = 1 | 32;
    }
}

impl Stages {
    pub const fn has(self, stage: Stage) -> bool {
        self.bits() >> stage as u8 & 1 != 0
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
