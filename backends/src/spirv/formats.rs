//! The component type and the format of a texture or typed buffer.

use codegen::ir::interface::{HandleType, Resource};
use config::Options;
use rspirv::spirv::ImageFormat;
use stdlib::{Family, Numeric, Scalar};

/// `vk::image_format`'s names, in the order of SPIR-V's numbers.
const NAMES: &str = "unknown rgba32f rgba16f r32f rgba8 rgba8snorm rg32f rg16f r11g11b10f r16f rgba16 rgb10a2 \
    rg16 rg8 r16 r8 rgba16snorm rg16snorm rg8snorm r16snorm r8snorm rgba32i rgba16i rgba8i r32i rg32i rg16i rg8i \
    r16i r8i rgba32ui rgba16ui rgba8ui r32ui rgb10a2ui rg32ui rg16ui rg8ui r16ui r8ui r64ui r64i";

/// The type of the components that an image of `texel`s reads and writes. Vulkan has no 16-bit ones.
pub fn component(texel: Numeric) -> Scalar {
    match texel.scalar {
        Scalar::Int64 | Scalar::Uint64 => texel.scalar,
        scalar if scalar.is_float() => Scalar::Float,
        scalar if scalar.is_signed() => Scalar::Int,
        _ => Scalar::Uint,
    }
}

/// The name in a resource's `vk::image_format`.
pub fn given(resource: Option<&Resource>) -> Option<&str> {
    resource?.vulkan.image_format.as_deref()
}

pub fn named(name: &str) -> Option<ImageFormat> {
    ImageFormat::from_u32(NAMES.split(' ').position(|format| format == name)? as u32)
}

/// Whether the format called `name` has components of type `scalar`.
pub fn holds(name: &str, scalar: Scalar) -> bool {
    match name {
        "unknown" => true,
        "r64ui" => scalar == Scalar::Uint64,
        "r64i" => scalar == Scalar::Int64,
        _ if name.ends_with("ui") => scalar == Scalar::Uint,
        _ if name.ends_with('i') => scalar == Scalar::Int,
        _ => scalar == Scalar::Float,
    }
}

/// The format that an image's type declares. `resource` is `None` for an image from the heap.
pub fn declared(ty: HandleType, resource: Option<&Resource>, options: &Options) -> ImageFormat {
    let is_inferred = !options.vulkan.unknown_image_format
        && (ty.kind.is_writable() || ty.kind.family == Family::TypedBuffer);
    let inferred = || ty.texel.filter(|_| is_inferred).map(inferred);
    given(resource).and_then(named).or_else(inferred).unwrap_or(ImageFormat::Unknown)
}

/// The format that a storage image or a texel buffer is taken to have.
fn inferred(texel: Numeric) -> ImageFormat {
    use ImageFormat::*;
    let [one, two, four] = match texel.scalar {
        Scalar::Float => [R32f, Rg32f, Rgba32f],
        Scalar::Int => [R32i, Rg32i, Rgba32i],
        Scalar::Uint => [R32ui, Rg32ui, Rgba32ui],
        Scalar::Half | Scalar::Min16Float => [R16f, Rg16f, Rgba16f],
        Scalar::Min16Int => [R16i, Rg16i, Rgba16i],
        Scalar::Min16Uint => [R16ui, Rg16ui, Rgba16ui],
        Scalar::Int64 => [R64i, Unknown, Unknown],
        Scalar::Uint64 => [R64ui, Unknown, Unknown],
        _ => return Unknown,
    };
    match texel.form.count() {
        1 => one,
        2 => two,
        4 => four,
        _ => Unknown,
    }
}
