//! The names by which engines look a module's resources up. They are spelled as DXC spells them.

use codegen::ir::interface::{HandleType, Layout, LayoutId, Layouts, Origin, Resource};
use stdlib::{Class, Family, Form, Numeric, Scalar};

/// The `OpName` of a buffer's block type, such as `type.StructuredBuffer.v4float`.
pub fn block(ty: HandleType, resource: Option<&Resource>, layouts: &Layouts) -> String {
    let kind = match resource {
        Some(resource) if resource.vulkan.is_shader_record && resource.is_block => {
            return format!("type.ShaderRecordBufferKHR.{}", resource.name);
        }
        Some(resource) if resource.vulkan.is_shader_record => "ShaderRecordBufferKHR",
        Some(resource) if resource.is_block => return format!("type.{}", resource.name),
        Some(resource) if resource.vulkan.is_push_constant => "PushConstant",
        _ if ty.kind.family == Family::Raw && ty.kind.is_writable() => "RWByteAddressBuffer",
        _ => ty.kind.name,
    };
    match element(ty, layouts).map(|element| (&layouts[element], numeric(element, layouts))) {
        None => format!("type.{kind}"),
        Some((Layout::Struct { name, .. }, _)) => format!("type.{kind}.{}", plain_name(name)),
        Some((_, numeric)) => format!("type.{kind}.{}", numeric.map(numeric_name).unwrap_or_default()),
    }
}

/// What `-fspv-reflect` says a resource is, such as `texture2d:<float4>`. `None` if it says nothing.
pub fn user_type(ty: HandleType, resource: Option<&Resource>, layouts: &Layouts) -> Option<String> {
    let is_silent =
        |resource: &Resource| resource.origin == Origin::Globals || !resource.vulkan.has_descriptor();
    if ty.kind.class == Class::Sampler || ty.kind.has_sampler || resource.is_some_and(is_silent) {
        return None;
    }
    if resource.is_some_and(|resource| resource.is_block) {
        return Some(if ty.kind.class == Class::Cbv { "cbuffer" } else { "tbuffer" }.into());
    }
    let element = element(ty, layouts).and_then(|element| match &layouts[element] {
        Layout::Struct { name, .. } => Some(name.replace(", ", ",")),
        _ => numeric(element, layouts).map(|numeric| numeric.to_string()),
    });
    let kind = ty.kind.name.to_ascii_lowercase();
    Some(match (ty.texel.map(|texel| texel.to_string()).or(element), ty.samples) {
        (None, _) => kind,
        (Some(element), 0) => format!("{kind}:<{element}>"),
        (Some(element), samples) => format!("{kind}:<{element},{samples}>"),
    })
}

/// The `T` of a constant or structured buffer.
fn element(ty: HandleType, layouts: &Layouts) -> Option<LayoutId> {
    let contents = ty.contents?;
    if ty.kind.is_structured() { layouts[contents].repeated().map(|part| part.0) } else { Some(contents) }
}

fn numeric(layout: LayoutId, layouts: &Layouts) -> Option<Numeric> {
    Some(match layouts[layout] {
        Layout::Scalar(scalar) => Numeric::new(scalar, Form::Scalar),
        Layout::Vector { component, width, .. } => {
            Numeric { form: Form::Vector(width.into()), ..numeric(component, layouts)? }
        }
        Layout::Matrix { row, rows, .. } => {
            let row = numeric(row, layouts)?;
            Numeric { form: Form::Matrix(rows, row.form.count()), ..row }
        }
        Layout::Array { .. } | Layout::Struct { .. } => return None,
    })
}

/// A struct's name without its template arguments and its namespaces.
fn plain_name(name: &str) -> &str {
    name.split('<').next().and_then(|name| name.rsplit("::").next()).unwrap_or(name)
}

/// Such as `uint`, `v3float` or `mat2v3float`.
fn numeric_name(Numeric { scalar, form }: Numeric) -> String {
    let scalar = match scalar {
        Scalar::Int64 => "int64",
        Scalar::Uint64 => "uint64",
        Scalar::Int16 => "short",
        Scalar::Uint16 => "ushort",
        Scalar::Float16 => "half",
        other => other.name(),
    };
    match form {
        Form::Scalar => scalar.into(),
        Form::Vector(width) => format!("v{width}{scalar}"),
        Form::Matrix(rows, columns) => format!("mat{rows}v{columns}{scalar}"),
    }
}
