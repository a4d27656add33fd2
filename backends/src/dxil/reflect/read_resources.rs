//! Reads the lists of resources in `dx.resources`.

use std::sync::Arc;

use codegen::ir::Span;
use stdlib::{Class, Family, Form, Numeric, ResourceKind};

use super::read_types::{BufferRules, TypeReader, plain_name, without_arrays};
use crate::llvm::{NodeOutline, Outline, Read, TypeOutline};
use crate::reflection::{ResourceInfo, SlotInfo, StructInfo, TypeInfo};

const MALFORMED: &str = "its list of resources is malformed";

/// The HLSL type of each of DXIL's `ResourceKind`s from 1, without the prefix that makes it writable.
const KINDS: [&str; 18] = [
    "Texture1D",
    "Texture2D",
    "Texture2DMS",
    "Texture3D",
    "TextureCube",
    "Texture1DArray",
    "Texture2DArray",
    "Texture2DMSArray",
    "TextureCubeArray",
    "Buffer",
    "ByteAddressBuffer",
    "StructuredBuffer",
    "ConstantBuffer",
    "SamplerState",
    "TextureBuffer",
    "RaytracingAccelerationStructure",
    "FeedbackTexture2D",
    "FeedbackTexture2DArray",
];

/// The resources in the order of Direct3D's reflection, which a library's `RDAT` part shares.
pub fn resources(outline: &Outline, lists: NodeOutline, types: &mut TypeReader) -> Read<Vec<ResourceInfo>> {
    if lists.is_null() {
        return Ok(Vec::new());
    }
    let [srvs, uavs, cbvs, samplers] = lists.fields()?;
    let mut resources = Vec::new();
    for (class, list) in
        [(Class::Cbv, cbvs), (Class::Sampler, samplers), (Class::Srv, srvs), (Class::Uav, uavs)]
    {
        for record in list.items()? {
            outline.spend(size_of::<ResourceInfo>())?;
            resources.push(resource(outline, class, record, types)?);
        }
    }
    Ok(resources)
}

/// What a resource's record says after the fields that all classes have.
#[derive(Default)]
struct ClassFields<'a> {
    kind: Option<&'static ResourceKind>,
    samples: u32,
    size: u32,
    has_counter: bool,
    tags: Option<NodeOutline<'a>>,
}

impl<'a> ClassFields<'a> {
    fn read(class: Class, fields: &[NodeOutline<'a>]) -> Read<Self> {
        let named = |prefix: &str, kind: NodeOutline| {
            let name = KINDS.get(kind.number()?.wrapping_sub(1) as usize).ok_or(MALFORMED)?;
            Read::Ok(ResourceKind::named(&format!("{prefix}{name}")).or_else(|| ResourceKind::named(name)))
        };
        let none = ClassFields::default();
        Ok(match (class, fields) {
            (Class::Cbv, [size, ..]) => {
                ClassFields { kind: ResourceKind::named("ConstantBuffer"), size: size.number()?, ..none }
            }
            (Class::Sampler, [mode, ..]) => {
                const COMPARISON: u32 = 1;
                let name =
                    if mode.number()? == COMPARISON { "SamplerComparisonState" } else { "SamplerState" };
                ClassFields { kind: ResourceKind::named(name), ..none }
            }
            (Class::Srv, &[kind, samples, tags, ..]) => {
                ClassFields { kind: named("", kind)?, samples: samples.number()?, tags: Some(tags), ..none }
            }
            (Class::Uav, &[kind, _is_coherent, has_counter, is_ordered, tags, ..]) => {
                let kind = named(if is_ordered.number()? == 0 { "RW" } else { "RasterizerOrdered" }, kind)?;
                ClassFields { kind, has_counter: has_counter.number()? != 0, tags: Some(tags), ..none }
            }
            _ => return Err(MALFORMED),
        })
    }
}

fn resource(
    outline: &Outline,
    class: Class,
    record: NodeOutline,
    types: &mut TypeReader,
) -> Read<ResourceInfo> {
    const TEXEL_TYPE: u32 = 0;
    const STRIDE: u32 = 1;
    let [_id, symbol, name, space, first, count, ref rest @ ..] = record.items()?[..] else {
        return Err(MALFORMED);
    };
    let ClassFields { kind, samples, size, has_counter, tags } = ClassFields::read(class, rest)?;
    let mut kind = kind.filter(|kind| kind.class == class).ok_or(MALFORMED)?;
    let tagged = |tag| tags.map_or(Ok(None), |tags| tags.tagged_number(tag));

    let TypeOutline::Pointer(pointee) = outline.ty(symbol.ty()?)? else { return Err(MALFORMED) };
    let (lengths, ty) = without_arrays(outline, pointee)?;
    let (type_name, fields) = match outline.ty(ty)? {
        TypeOutline::Struct { name, fields } => (plain_name(name), fields),
        _ => ("", &[][..]),
    };
    // Only its type's name tells an append or consume buffer from any other that has a counter.
    let declared = ResourceKind::named(type_name.split(['<', '.']).next().unwrap_or_default());
    if kind.is_structured() {
        kind =
            declared.filter(|declared| declared.is_structured() && declared.class == class).unwrap_or(kind);
    }
    let mut resource = ResourceInfo {
        name: name.text()?,
        kind,
        is_block: false,
        is_used: true,
        slot: SlotInfo { set: Some(space.number()?), binding: Some(first.number()?) },
        dimensions: dimensions(lengths, count.number()?),
        counter: has_counter.then(SlotInfo::default),
        input_attachment: None,
        texel: None,
        norm: None,
        samples,
        size,
        contents: None,
        span: Span::NONE,
    };
    if kind.is_typed() {
        let (scalar, norm) = types.component(tagged(TEXEL_TYPE)?.ok_or(MALFORMED)?)?;
        let form = match fields.first().map(|&texel| outline.ty(texel)).transpose()? {
            Some(TypeOutline::Vector(width @ 1..=4)) => Form::wide(width as u8),
            _ => Form::Scalar,
        };
        (resource.texel, resource.norm) = (Some(Numeric::new(scalar, form)), norm);
    } else if kind.is_structured() {
        let stride = tagged(STRIDE)?.unwrap_or(0);
        let wrapper = types.buffer(ty, BufferRules::Natural)?;
        let element = wrapper.and_then(|wrapper| Some(wrapper.members.first()?.ty.clone()));
        resource.contents =
            element.map(|element| TypeInfo::Array { element: element.into(), length: None, stride });
        resource.size = stride;
    } else if kind.family == Family::Constant {
        constants(&mut resource, types.buffer(ty, BufferRules::ByRows)?);
    }
    Ok(resource)
}

/// A resource's array lengths: those of its symbol, if they agree with `count`, the number of registers. That is all
/// ones for no bound.
fn dimensions(lengths: Vec<u32>, count: u32) -> Vec<Option<u32>> {
    if count == u32::MAX {
        [None].into_iter().chain(lengths.into_iter().skip(1).map(Some)).collect()
    } else if lengths.iter().try_fold(1u32, |product, &length| product.checked_mul(length)) == Some(count) {
        lengths.into_iter().map(Some).collect()
    } else {
        vec![Some(count)]
    }
}

/// Fills in a constant buffer's contents. A `ConstantBuffer<T>` is listed as a `cbuffer` whose one variable is a `T`
/// with the buffer's name.
fn constants(resource: &mut ResourceInfo, variables: Option<Arc<StructInfo>>) {
    resource.is_block = true;
    let Some(mut variables) = variables else { return };
    if resource.kind.class != Class::Cbv {
        resource.size = variables.size;
    }
    resource.contents = Some(match &variables.members[..] {
        [only]
            if only.name == resource.name && only.offset == 0 && matches!(only.ty, TypeInfo::Struct(_)) =>
        {
            resource.is_block = false;
            only.ty.clone()
        }
        _ => {
            // A lone variable needs no mark: the buffer is listed only because it is used.
            let is_lone = variables.members.len() == 1;
            for variable in &mut Arc::make_mut(&mut variables).members {
                variable.is_used = Some(is_lone || variable.is_used == Some(true));
            }
            TypeInfo::Struct(variables)
        }
    });
}
