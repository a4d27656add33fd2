//! The `RDAT` part: what Direct3D reads of a library without reading its bitcode. The validator writes it again
//! and compares bytes, so everything is added in the order in which it does that.

mod describe;
mod needs;
mod subobjects;
mod tables;

pub use describe::describe;
use rustc_hash::{FxHashMap, FxHashSet};
use stdlib::{Class, Stages};
use tables::Tables;
pub use tables::{NO_REFERENCE, TableKind};

use super::container::{Bytes, program_version};
use super::flags::{Flags, Scan};
use super::manifest::{Entry, Manifest};
use super::op::DxOp;
use super::resources::{Kind, Range};
use super::symbols;
use crate::llvm::{FunctionId, Module, Op};

/// What a mangled name starts with.
const MANGLED: &str = "\u{1}?";

pub fn serialize(module: &Module, manifest: &Manifest) -> Bytes {
    let mut tables = Tables::default();
    manifest.resources.all().for_each(|range| add_resource(&mut tables, manifest, range));
    for name in imports(module, module.definitions()) {
        tables.string(name);
    }
    let entries: FxHashMap<_, _> = manifest.entries.iter().map(|entry| (&*entry.symbol, entry)).collect();
    for function in module.definitions() {
        let entry = entries.get(module.function_name(function)).copied();
        add_function(&mut tables, module, manifest, function, entry);
    }
    for (subobject, bytes) in manifest.interface.subobjects.iter().zip(&manifest.root_signatures) {
        subobjects::add(&mut tables, subobject, bytes.as_ref());
    }
    tables.serialize()
}

fn add_resource(tables: &mut Tables, manifest: &Manifest, range: &Range) {
    const COHERENT: u32 = 1 << 0;
    const COUNTER: u32 = 1 << 1;
    const RASTERIZER_ORDERED: u32 = 1 << 2;
    const ATOMIC64: u32 = 1 << 4;
    const REORDER_COHERENT: u32 = 1 << 5;
    let (resource, registers) = (&manifest.interface.resources[range.resource], range.registers);
    let flags = [
        (resource.is_coherent, COHERENT),
        (resource.is_reorder_coherent, REORDER_COHERENT),
        (resource.has_counter, COUNTER),
        (resource.handle.kind.rasterizer_ordered, RASTERIZER_ORDERED),
        (manifest.atomic64.contains(&range.resource), ATOMIC64),
    ];
    let flags = flags.iter().filter(|flag| flag.0 && registers.class == Class::Uav).map(|flag| flag.1).sum();
    let (class, kind, name) =
        (registers.class as u32, Kind::of(resource.handle) as u32, tables.string(&resource.name));
    let record = [class, kind, range.id, registers.space, registers.first, registers.last, name, flags];
    tables.add(TableKind::Resources, &record);
}

/// The names of the functions of other libraries that these call, in the order in which the bitcode declares them.
fn imports(module: &Module, callers: impl Iterator<Item = FunctionId>) -> Vec<&str> {
    let code = callers.flat_map(|caller| module.body(caller)).map(|id| &module[id]);
    let names = code.filter_map(|instruction| match instruction.op {
        Op::Call(callee) if DxOp::of(module, instruction).is_none() => Some(module.function_name(callee)),
        _ => None,
    });
    let mut names = Vec::from_iter(names.collect::<FxHashSet<_>>());
    tiny_sort::stable::sort(&mut names);
    names
}

fn add_function(
    tables: &mut Tables,
    module: &Module,
    manifest: &Manifest,
    function: FunctionId,
    entry: Option<&Entry>,
) {
    let symbol = module.function_name(function);
    let plain = symbol.strip_prefix(MANGLED).and_then(|rest| rest.split('@').next()).unwrap_or(symbol);
    let mut record = vec![tables.string(symbol), tables.string(plain)];

    let used = symbols::used_resources(module, &manifest.resources, module.body(function));
    let resources = manifest.resources.all().zip(0..).filter(|(range, _)| used.contains(&range.resource));
    let resources: Vec<u32> = resources.map(|(_, index)| index).collect();
    let imports: Vec<u32> =
        imports(module, [function].into_iter()).iter().map(|name| tables.string(name)).collect();
    record.extend(
        [resources, imports].map(|list| if list.is_empty() { NO_REFERENCE } else { tables.list(&list) }),
    );

    let point = entry.map(|entry| manifest.point(entry));
    let mut scan = Scan::new(module, &manifest.interface, &manifest.resources, manifest.model);
    let flags = scan.function(function, entry.map(|entry| (manifest.point(entry).stage, &entry.signatures)))
        | manifest.flags & Flags::NATIVE_16_BIT;
    let kind = point.map_or(config::Profile::Library.number(), |point| point.stage as u32);
    let (features, (model, callers)) = (flags.feature_bits(), needs::of(module, function, flags, point));
    let ray = entry.filter(|&entry| Stages::RAYS.has(manifest.point(entry).stage));
    record.push(kind);
    record.extend(ray.map_or([0, 0], |ray| [ray.payload_bytes, ray.attribute_bytes]));
    record.extend([features as u32, (features >> 32) as u32, callers.bits().into()]);
    record.push(program_version(kind, model.0.into()));
    let [least, most, _] = point.and_then(|point| point.execution.wave_size).unwrap_or_default();
    record.extend([least | most.max(least) << 8, NO_REFERENCE]);
    tables.add(TableKind::Functions, &record);
}
