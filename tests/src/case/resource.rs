//! The resources that a test declares: their kinds, their settings and what they hold at the start.

use anyhow::{Context, Result, bail, ensure};
use ash::vk::{self, DescriptorType, ImageViewType};

use super::pipeline::SceneInstance;
use super::values::{self, Class, Scalar, Value};

/// The number of samples in a multisampled texture.
pub const SAMPLES: u32 = 4;
/// Fills a buffer that was given no data, so that a store that never happens cannot pass for a zero.
const UNWRITTEN: [u8; 4096] = [0xCD; 4096];

/// Each shape of texture with its default width, height and number of slices, faces or layers.
const SHAPES: [(&str, ImageViewType, [u32; 3]); 9] = [
    ("Texture1D", ImageViewType::TYPE_1D, [8, 1, 1]),
    ("Texture1DArray", ImageViewType::TYPE_1D_ARRAY, [8, 1, 3]),
    ("Texture2D", ImageViewType::TYPE_2D, [8, 4, 1]),
    ("Texture2DArray", ImageViewType::TYPE_2D_ARRAY, [8, 4, 3]),
    ("Texture2DMS", ImageViewType::TYPE_2D, [8, 4, 1]),
    ("Texture2DMSArray", ImageViewType::TYPE_2D_ARRAY, [8, 4, 3]),
    ("Texture3D", ImageViewType::TYPE_3D, [8, 4, 4]),
    ("TextureCube", ImageViewType::CUBE, [4, 4, 6]),
    ("TextureCubeArray", ImageViewType::CUBE_ARRAY, [4, 4, 12]),
];

/// The other kinds, each with its register class.
const KINDS: &[(&str, char, DescriptorType)] = &[
    ("cbuffer", 'b', DescriptorType::UNIFORM_BUFFER),
    ("ConstantBuffer", 'b', DescriptorType::UNIFORM_BUFFER),
    ("StructuredBuffer", 't', DescriptorType::STORAGE_BUFFER),
    ("RWStructuredBuffer", 'u', DescriptorType::STORAGE_BUFFER),
    ("AppendStructuredBuffer", 'u', DescriptorType::STORAGE_BUFFER),
    ("ConsumeStructuredBuffer", 'u', DescriptorType::STORAGE_BUFFER),
    ("ByteAddressBuffer", 't', DescriptorType::STORAGE_BUFFER),
    ("RWByteAddressBuffer", 'u', DescriptorType::STORAGE_BUFFER),
    ("Buffer", 't', DescriptorType::UNIFORM_TEXEL_BUFFER),
    ("RWBuffer", 'u', DescriptorType::STORAGE_TEXEL_BUFFER),
    ("RaytracingAccelerationStructure", 't', DescriptorType::ACCELERATION_STRUCTURE_KHR),
    ("SamplerState", 's', DescriptorType::SAMPLER),
    ("SamplerComparisonState", 's', DescriptorType::SAMPLER),
];

#[derive(Clone, Copy)]
pub struct Texture {
    pub view: ImageViewType,
    /// Width, height, and the number of slices, faces or layers.
    pub size: [u32; 3],
    pub levels: u32,
    pub multisampled: bool,
}

impl Texture {
    pub fn level_size(&self, level: u32) -> [u32; 3] {
        let [width, height, depth] = self.size.map(|length| (length >> level).max(1));
        [width, height, if self.view == ImageViewType::TYPE_3D { depth } else { self.size[2] }]
    }

    /// The first channel of every texel, in the order of memory: the digits are level or sample, z, y and x.
    fn texels(self) -> impl Iterator<Item = u32> {
        let planes = if self.multisampled { SAMPLES } else { self.levels };
        (0..planes).flat_map(move |plane| {
            let [width, height, depth] = self.level_size(if self.multisampled { 0 } else { plane });
            (0..width * height * depth).map(move |at| {
                1000 * plane + 100 * (at / width / height) + 10 * (at / width % height) + at % width
            })
        })
    }
}

#[derive(Clone, Copy, Default)]
pub struct Sampler {
    pub filter: vk::Filter,
    pub address: vk::SamplerAddressMode,
    pub compares: bool,
}

/// The format of a texture or typed buffer. Every channel has 32 bits.
#[derive(Clone, Copy)]
pub struct Texel {
    pub class: Class,
    pub channels: u32,
}

/// The counter of a structured buffer.
#[derive(Clone, Copy)]
pub struct Counter {
    pub vulkan_binding: u32,
    pub start: u32,
}

pub struct Resource {
    pub name: String,
    pub descriptor: DescriptorType,
    /// The letter of its register.
    pub class: char,
    /// Its register, which is also its Vulkan binding.
    pub register: Option<u32>,
    /// The length of the array that it is, or 1.
    pub count: u32,
    /// The type of the values in its lists, unless it holds structs or bytes.
    pub scalar: Option<Scalar>,
    pub texel: Texel,
    pub texture: Option<Texture>,
    pub sampler: Sampler,
    pub counter: Option<Counter>,
    /// The instances in an acceleration structure.
    pub instances: Vec<SceneInstance>,
    data: Vec<Value>,
}

impl Resource {
    /// A resource of the type `kind<element>`, if that is a resource type.
    pub fn new(name: &str, kind: &str, element: &str) -> Option<Self> {
        let shape = SHAPES.iter().find(|shape| shape.0 == kind.trim_start_matches("RW"));
        let (class, descriptor) = match shape {
            Some(_) if kind.starts_with("RW") => ('u', DescriptorType::STORAGE_IMAGE),
            Some(_) => ('t', DescriptorType::SAMPLED_IMAGE),
            None => KINDS.iter().find(|row| row.0 == kind).map(|row| (row.1, row.2))?,
        };
        let texture = shape.map(|&(name, view, size)| {
            let multisampled = name.contains("MS");
            Texture { view, size, levels: if multisampled || class == 'u' { 1 } else { 3 }, multisampled }
        });
        let element = Scalar::split(element);
        let (scalar, width) = element.unwrap_or((Scalar::FLOAT, "4"));
        let texel = Texel { class: scalar.class, channels: width.parse().map_or(1, u32::next_power_of_two) };
        let is_typed = shape.is_some() || kind.trim_start_matches("RW") == "Buffer";
        Some(Self {
            name: name.into(),
            descriptor,
            class,
            register: None,
            count: 1,
            scalar: if is_typed {
                Some(Scalar { size: 4, ..scalar })
            } else {
                element.map(|(scalar, _)| scalar)
            },
            texel,
            texture,
            sampler: Sampler {
                address: vk::SamplerAddressMode::CLAMP_TO_EDGE,
                compares: kind == "SamplerComparisonState",
                ..Sampler::default()
            },
            counter: None,
            instances: Vec::new(),
            data: Vec::new(),
        })
    }

    /// Applies one `key: value` from the comment on the declaration.
    pub fn set(&mut self, key: &str, value: &str) -> Result<()> {
        match (key, value, &mut self.texture, &mut self.counter) {
            ("data", ..) => self.data.extend(values::parse(value, self.scalar)?),
            ("mips", _, Some(texture), _) => texture.levels = value.parse()?,
            ("size", _, Some(texture), _) => texture.size = super::parse_size(value)?,
            ("counter", _, _, Some(counter)) => counter.start = value.parse()?,
            ("filter", "linear", ..) => self.sampler.filter = vk::Filter::LINEAR,
            ("address", "wrap", ..) => self.sampler.address = vk::SamplerAddressMode::REPEAT,
            _ => bail!("`{key}: {value}` is not a setting of {}", self.name),
        }
        Ok(())
    }

    /// What element `index` of the array holds before the shader runs.
    pub fn contents(&self, index: u32) -> Result<Vec<u8>> {
        let given: Vec<u8> = self.data.iter().flat_map(|value| value.to_bytes()).collect();
        let mut share = given.chunks((given.len() / self.count as usize).max(1));
        let given = share.nth(index as usize).map(<[u8]>::to_vec);
        let Some(texture) = self.texture else { return Ok(given.unwrap_or(UNWRITTEN.into())) };

        let scalar = self.scalar.context("a texture's element is a scalar or a vector")?;
        let texels = texture.texels().map(|texel| 100_000 * index + texel);
        let channels =
            texels.flat_map(|texel| (0..self.texel.channels).map(move |channel| texel + 10_000 * channel));
        let formula: Vec<u8> =
            channels.flat_map(|number| Value::whole(scalar, number.into()).to_bytes()).collect();
        let values = formula.len() / 4;
        ensure!(
            given.as_ref().is_none_or(|given| given.len() == formula.len()),
            "{} takes {values} values",
            self.name
        );
        Ok(given.unwrap_or(formula))
    }
}
