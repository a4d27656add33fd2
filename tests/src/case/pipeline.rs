//! The stages of a test's pipeline, and the work that is sent through them.

use std::sync::LazyLock;

use anyhow::{Context, Result, bail, ensure};
use ash::vk::{PrimitiveTopology, ShaderStageFlags};
use regex_lite::Regex;

/// The stages that may come before a pixel shader, in order: their directives and the prefixes of their profiles.
const GRAPHICS_STAGES: [(&str, &str, ShaderStageFlags); 6] = [
    ("vertex", "vs", ShaderStageFlags::VERTEX),
    ("hull", "hs", ShaderStageFlags::TESSELLATION_CONTROL),
    ("domain", "ds", ShaderStageFlags::TESSELLATION_EVALUATION),
    ("geometry", "gs", ShaderStageFlags::GEOMETRY),
    ("amplification", "as", ShaderStageFlags::TASK_EXT),
    ("mesh", "ms", ShaderStageFlags::MESH_EXT),
];

/// The ray-tracing stages, as `[shader]` names them.
const RAY_STAGES: [(&str, ShaderStageFlags); 6] = [
    ("raygeneration", ShaderStageFlags::RAYGEN_KHR),
    ("miss", ShaderStageFlags::MISS_KHR),
    ("closesthit", ShaderStageFlags::CLOSEST_HIT_KHR),
    ("anyhit", ShaderStageFlags::ANY_HIT_KHR),
    ("intersection", ShaderStageFlags::INTERSECTION_KHR),
    ("callable", ShaderStageFlags::CALLABLE_KHR),
];

const TOPOLOGIES: [(&str, PrimitiveTopology); 5] = [
    ("points", PrimitiveTopology::POINT_LIST),
    ("lines", PrimitiveTopology::LINE_LIST),
    ("triangles", PrimitiveTopology::TRIANGLE_LIST),
    ("lines with adjacency", PrimitiveTopology::LINE_LIST_WITH_ADJACENCY),
    ("triangles with adjacency", PrimitiveTopology::TRIANGLE_LIST_WITH_ADJACENCY),
];

static RAY_ENTRY: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"\[shader\("(\w+)"\)\]\s*void (\w+)"#).expect("the pattern is valid"));

/// An entry point that a test names.
#[derive(Clone)]
pub struct NamedEntry {
    pub name: String,
    pub stage: ShaderStageFlags,
    /// What its profile starts with.
    pub prefix: &'static str,
}

impl NamedEntry {
    /// The entry point of the directive `key: name`, if that names a stage.
    pub fn of_directive(key: &str, name: &str) -> Option<Self> {
        let &(_, prefix, stage) = GRAPHICS_STAGES.iter().find(|row| row.0 == key)?;
        Some(Self { name: name.into(), stage, prefix })
    }

    /// The ray-tracing shaders of a library, in order.
    pub fn of_library(source: &str) -> Vec<Self> {
        let entry = |found: regex_lite::Captures| {
            let &(_, stage) = RAY_STAGES.iter().find(|row| row.0 == &found[1])?;
            Some(Self { name: found[2].into(), stage, prefix: "lib" })
        };
        RAY_ENTRY.captures_iter(source).filter_map(entry).collect()
    }
}

/// The vertices that a vertex shader runs for.
#[derive(Clone, Copy)]
pub struct Draw {
    pub vertices: u32,
    pub topology: PrimitiveTopology,
    pub patch_size: u32,
}

impl Default for Draw {
    fn default() -> Self {
        Self { vertices: 3, topology: PrimitiveTopology::TRIANGLE_LIST, patch_size: 1 }
    }
}

impl Draw {
    /// Parses `6 as lines` or `8 as patches of 4`.
    pub fn parse(text: &str) -> Result<Self> {
        let (vertices, kind) = text.split_once(" as ").context("a draw is `COUNT as KIND`")?;
        let vertices = vertices.parse()?;
        if let Some(size) = kind.strip_prefix("patches of ") {
            return Ok(Self { vertices, topology: PrimitiveTopology::PATCH_LIST, patch_size: size.parse()? });
        }
        let row = TOPOLOGIES
            .iter()
            .find(|row| row.0 == kind)
            .with_context(|| format!("`{kind}` cannot be drawn"))?;
        Ok(Self { vertices, topology: row.1, patch_size: 1 })
    }
}

/// One instance in an acceleration structure, with geometry of its own.
pub struct SceneInstance {
    pub id: u32,
    pub mask: u8,
    /// What it adds to the index of a hit group.
    pub hit_group: u32,
    /// From object space to the world's: three rows of four.
    pub transform: [f32; 12],
    pub geometries: Vec<SceneGeometry>,
}

pub struct SceneGeometry {
    /// Whether it is boxes, each the least corner and the greatest. Otherwise it is triangles.
    pub is_boxes: bool,
    pub is_opaque: bool,
    pub coordinates: Vec<f32>,
}

fn floats(text: &str) -> Result<Vec<f32>> {
    Ok(text.split([' ', ',']).filter(|word| !word.is_empty()).map(str::parse).collect::<Result<_, _>>()?)
}

impl SceneInstance {
    /// Parses settings such as `id 7; mask 2; hit group 1; scale 2; move 0 0 5`.
    pub fn parse(settings: &str) -> Result<Self> {
        let (mut id, mut mask, mut hit_group, mut scale, mut offset) = (0, u8::MAX, 0, 1.0, vec![0.0; 3]);
        for setting in settings.split(';').map(str::trim) {
            match setting.replace("hit group", "group").split_once(' ') {
                Some(("id", value)) => id = value.parse()?,
                Some(("mask", value)) => mask = value.parse()?,
                Some(("group", value)) => hit_group = value.parse()?,
                Some(("scale", value)) => scale = value.parse()?,
                Some(("move", value)) => offset = floats(value)?,
                _ => bail!("`{setting}` is not a setting of an instance"),
            }
        }
        let [x, y, z] = offset[..] else { bail!("`move` takes three numbers") };
        let transform = [scale, 0.0, 0.0, x, 0.0, scale, 0.0, y, 0.0, 0.0, scale, z];
        Ok(Self { id, mask, hit_group, transform, geometries: Vec::new() })
    }
}

impl SceneGeometry {
    /// `kind` is `triangles` or `boxes`, and `opacity` is `opaque` or `clear`.
    pub fn parse(opacity: &str, kind: &str, coordinates: &str) -> Result<Self> {
        ensure!(matches!(kind, "triangles" | "boxes"), "`{kind}` is not a kind of geometry");
        let this = Self {
            is_boxes: kind == "boxes",
            is_opaque: opacity == "opaque",
            coordinates: floats(coordinates)?,
        };
        ensure!(
            this.coordinates.len().is_multiple_of(this.floats_per_primitive()),
            "the last of the {kind} is not whole"
        );
        Ok(this)
    }

    pub fn floats_per_primitive(&self) -> usize {
        if self.is_boxes { 6 } else { 9 }
    }
}
