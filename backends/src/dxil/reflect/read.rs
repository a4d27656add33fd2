//! Reads reflection from a container, ours or DXC's. The input may be anything.

use rustc_hash::FxHashMap;
use stdlib::{ShaderModel, Stage};

use super::container::{Container, bitcode, part_at};
use super::read_entries::{self, EntryRecord};
use super::read_functions::{ReadExport, exports};
use super::read_resources::resources;
use super::read_types::TypeReader;
use crate::dxil::flags::Flags;
use crate::llvm::{Outline, Read};
use crate::reflection::{ContainerInfo, EntryInfo, Reflection, SlotInfo};

/// Reads a container, what `-Fre` writes, or the contents of one `STAT` or `DXIL` part. An `Err` says why `bytes`
/// cannot be read.
pub fn read(bytes: &[u8]) -> Read<Reflection> {
    let (program, runtime_data) = if bytes.starts_with(b"DXBC") {
        let container = Container::parse(bytes)?;
        // Without its `STAT` part, a container still has all but the names and types in its code's metadata.
        let program = [b"STAT", b"ILDB", b"DXIL"].into_iter().find_map(|name| container.part(name));
        (program.ok_or("it has no DXIL part")?, container.part(b"RDAT"))
    } else if bytes.starts_with(b"STAT") {
        let first = part_at(bytes, 0)?;
        let second = (first.end() < bytes.len()).then(|| part_at(bytes, first.end())).transpose()?;
        (first.contents, second.filter(|part| part.name == *b"RDAT").map(|part| part.contents))
    } else {
        (bytes, None)
    };
    module(&Outline::read(bitcode(program)?)?, runtime_data)
}

fn module(outline: &Outline, runtime_data: Option<&[u8]>) -> Read<Reflection> {
    let [profile, _major, minor] = outline.first("dx.shaderModel").fields()?;
    let (profile, model) = (profile.text()?, ShaderModel(minor.number()? as u8));
    let records = outline.named("dx.entryPoints").map(EntryRecord::read).collect::<Read<Vec<_>>>()?;
    let (first, others) = records.split_first().ok_or("it lists no entry point")?;
    let flags = first.flags()?;
    let mut types = TypeReader::new(outline, flags.contains(Flags::NATIVE_16_BIT))?;
    let resources = resources(outline, first.resources, &mut types)?;

    let is_library = profile == "lib";
    let entry_points = if is_library {
        let exports = exports(runtime_data.ok_or("the library has no RDAT part")?, outline)?;
        if exports.iter().flat_map(|export| &export.resources).any(|&index| index >= resources.len()) {
            return Err("its RDAT part names a resource that it does not have");
        }
        functions(exports, others, &types)?
    } else {
        let stage = Stage::ALL.into_iter().find(|stage| stage.prefix() == profile);
        let mut entry = first.describe(Some(stage.ok_or("its profile is unknown")?), &types)?;
        entry.direct3d.get_or_insert_default().resources = (0..resources.len()).collect();
        vec![entry]
    };
    Ok(Reflection {
        is_library,
        entry_points,
        resources,
        resource_heap: flags.contains(Flags::RESOURCE_HEAP).then(SlotInfo::default),
        sampler_heap: flags.contains(Flags::SAMPLER_HEAP).then(SlotInfo::default),
        container: Some(ContainerInfo {
            creator: creator(outline)?,
            model,
            instructions: instructions(outline)?,
        }),
        ..Reflection::default()
    })
}

/// A library's functions, in the order of their symbols. Those that are shaders have one of `records`.
fn functions(
    mut exports: Vec<ReadExport>,
    records: &[EntryRecord],
    types: &TypeReader,
) -> Read<Vec<EntryInfo>> {
    /// The feature bit of a function that takes derivatives. It asks nothing of the device.
    const USES_DERIVATIVES: u64 = 1 << 40;
    let records: FxHashMap<_, _> =
        records.iter().filter_map(|record| Some((record.symbol()?, record))).collect();
    tiny_sort::stable::sort_by(&mut exports, |a, b| a.symbol.cmp(&b.symbol));
    let function = |ReadExport { symbol, name, resources, stage, features }| {
        let record = records.get(symbol.as_str());
        let mut entry = record.map_or(Ok(EntryInfo::default()), |record| record.describe(None, types))?;
        let flags = record.map_or(Ok(Flags::empty()), |record| record.flags())?;
        let direct3d = entry.direct3d.get_or_insert_default();
        direct3d.requires =
            read_entries::requires(features & !USES_DERIVATIVES, flags.contains(Flags::EARLY_DEPTH_STENCIL));
        (direct3d.symbol, direct3d.resources) = (symbol, resources);
        Ok(EntryInfo { name, stage: read_entries::stage(stage), ..entry })
    };
    exports.into_iter().map(function).collect()
}

fn creator(outline: &Outline) -> Read<String> {
    outline.first("llvm.ident").items()?.first().map_or(Ok(String::new()), |name| name.text())
}

fn instructions(outline: &Outline) -> Read<u32> {
    for [name, count] in outline.first("dx.counters").items()?.as_chunks().0 {
        if name.text()? == "insts" {
            return count.number();
        }
    }
    Ok(0)
}
