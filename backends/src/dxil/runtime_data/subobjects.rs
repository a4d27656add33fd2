//! The records of a library's subobjects: a kind, a name and four words that each kind fills in its own way.

use codegen::ir::interface::{Subobject, SubobjectKind};

use super::tables::{StoredTables, TableKind, Tables};
use crate::dxil::container::Bytes;
use crate::dxil::root_signature;

// Direct3D's `D3D12_STATE_SUBOBJECT_TYPE`.
const STATE_OBJECT_CONFIG: u32 = 0;
const GLOBAL_ROOT_SIGNATURE: u32 = 1;
const LOCAL_ROOT_SIGNATURE: u32 = 2;
const ASSOCIATION: u32 = 8;
const SHADER_CONFIG: u32 = 9;
const PIPELINE_CONFIG: u32 = 10;
const HIT_GROUP: u32 = 11;
const PIPELINE_CONFIG_1: u32 = 12;

pub const RECORD_WORDS: usize = 6;

/// Adds a subobject's record. `compiled` is its root signature, if it is one.
pub fn add(tables: &mut Tables, subobject: &Subobject, compiled: Option<&Bytes>) {
    let name = tables.string(&subobject.name);
    let mut record = match &subobject.kind {
        &SubobjectKind::StateObjectConfig { flags } => vec![STATE_OBJECT_CONFIG, name, flags],
        &SubobjectKind::RootSignature { is_local, .. } => {
            let bytes = compiled.cloned().unwrap_or_default();
            let (kind, size) =
                (if is_local { LOCAL_ROOT_SIGNATURE } else { GLOBAL_ROOT_SIGNATURE }, bytes.size());
            vec![kind, name, tables.intern(TableKind::Bytes, bytes.0), size]
        }
        SubobjectKind::Association { subobject, exports } => {
            let subobject = tables.string(subobject);
            let exports: Vec<_> = exports.iter().map(|export| tables.string(export)).collect();
            vec![ASSOCIATION, name, subobject, tables.list(&exports)]
        }
        &SubobjectKind::ShaderConfig { payload_bytes, attribute_bytes } => {
            vec![SHADER_CONFIG, name, payload_bytes, attribute_bytes]
        }
        &SubobjectKind::PipelineConfig { recursion_depth, flags } => {
            vec![
                flags.map_or(PIPELINE_CONFIG, |_| PIPELINE_CONFIG_1),
                name,
                recursion_depth,
                flags.unwrap_or(0),
            ]
        }
        SubobjectKind::HitGroup { any_hit, closest_hit, intersection } => {
            let shaders =
                [any_hit, closest_hit, intersection.as_deref().unwrap_or("")].map(|it| tables.string(it));
            [&[HIT_GROUP, name, intersection.is_some().into()], &shaders[..]].concat()
        }
    };
    record.resize(RECORD_WORDS, 0);
    tables.add(TableKind::Subobjects, &record);
}

/// A record as HLSL would declare it, or `None` if it is damaged.
pub fn describe(tables: StoredTables, [kind, name, a, b, c, d]: [u32; RECORD_WORDS]) -> Option<Vec<String>> {
    let (name, quoted) = (tables.text(name)?, |offset| Some(format!("{:?}", tables.text(offset)?)));
    let (ty, fields) = match kind {
        STATE_OBJECT_CONFIG => ("StateObjectConfig", format!("{a:#x}")),
        GLOBAL_ROOT_SIGNATURE | LOCAL_ROOT_SIGNATURE => {
            let bytes = tables.table(TableKind::Bytes)?.get(a as usize..)?.get(..b as usize)?;
            let (version, clauses) = root_signature::describe(bytes)?;
            let scope = if kind == LOCAL_ROOT_SIGNATURE { "Local" } else { "Global" };
            let title = format!("{scope}RootSignature {name}, version {version}:");
            return Some(
                [title].into_iter().chain(clauses.iter().map(|line| format!("    {line}"))).collect(),
            );
        }
        ASSOCIATION => {
            let exports =
                tables.list(b)?.into_iter().map(|it| tables.text(it)).collect::<Option<Vec<_>>>()?;
            ("SubobjectToExportsAssociation", format!("{}, {:?}", quoted(a)?, exports.join(";")))
        }
        SHADER_CONFIG => ("RaytracingShaderConfig", format!("{a}, {b}")),
        PIPELINE_CONFIG => ("RaytracingPipelineConfig", a.to_string()),
        PIPELINE_CONFIG_1 => ("RaytracingPipelineConfig1", format!("{a}, {b:#x}")),
        HIT_GROUP if a == 0 => ("TriangleHitGroup", [quoted(b)?, quoted(c)?].join(", ")),
        HIT_GROUP => ("ProceduralPrimitiveHitGroup", [quoted(b)?, quoted(c)?, quoted(d)?].join(", ")),
        _ => return None,
    };
    Some(vec![format!("{ty} {name} = {{ {fields} }};")])
}
