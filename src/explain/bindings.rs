//! Where each handle came from, which binding it got and why, and how its contents are laid out.

use codegen::ir::{Module, Opcode, ResourceId, Span, Value};
use config::{Descriptor, Target};
use indexmap::{IndexMap, IndexSet};
use sema::Storage;
use sema::interface::{Layout, LayoutId, Layouts, Origin, Resource};

use super::Run;
use crate::{Location, Options};

/// How many of a buffer's first bytes are described.
const MAX_BYTES: u32 = 256;
const ROW: u32 = 16;

/// A resource that the optimised code uses.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Binding {
    /// A sentence on where its handle comes from.
    pub origin: String,
    /// Its declaration.
    pub location: Option<Location>,
    /// The sources of the instructions that lead back to it, and the declarations of a `cbuffer`'s members.
    pub uses: Vec<Location>,
    /// One for each target that uses it.
    pub placements: Vec<Placement>,
}

/// A resource on one target.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Placement {
    /// The target's name.
    pub target: String,
    /// Which binding it got, and why.
    pub binding: String,
    /// What lies in the first 256 bytes of a constant buffer, or in the first two elements of a structured one.
    pub fields: Vec<Field>,
}

/// Neighbouring bytes of one scalar, vector or matrix, inside one row of 16 bytes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Field {
    /// As it is reached from the buffer: `lights[1].colour`.
    pub name: String,
    /// Counted from the buffer's start.
    pub bytes: std::ops::Range<u32>,
}

pub(super) fn all(runs: &[Run], options: &Options) -> Vec<Binding> {
    let mut bindings = IndexMap::new();
    for run in runs {
        let Some(module) = &run.stages.optimised else { continue };
        for (id, spans) in uses(module) {
            let resource = &module.interface.resources[id];
            let entry = bindings.entry(&resource.name).or_insert_with(|| Binding {
                origin: origin(run, resource),
                location: run.locate(resource.span),
                uses: members(run, resource).collect(),
                placements: Vec::new(),
            });
            entry.uses.extend(spans.into_iter().filter_map(|span| run.locate(span)));
            entry.placements.push(Placement {
                target: run.name.clone(),
                binding: binding(run.target, module, id, options),
                fields: fields(resource, &module.interface.layouts),
            });
        }
    }
    bindings.into_values().collect()
}

/// For each resource, the sources of the instructions that lead back to it.
fn uses(module: &Module) -> IndexMap<ResourceId, IndexSet<Span>> {
    let mut found = IndexMap::<_, IndexSet<_>>::new();
    for function in module.roots().into_iter().map(|id| &module.functions[id]) {
        let is_link = |value: Value| {
            module.types.pointer(function[value].ty).is_some() || function[value].opcode == Opcode::Extract
        };
        let root = |start: Value| {
            let links = std::iter::successors(Some(start), |&value| {
                function.operands(value).first().copied().filter(|_| is_link(value))
            });
            links.last().map(|root| function[root].opcode)
        };
        function.walk(function.body(), &mut |value| {
            for &operand in function.operands(value).iter().filter(|&&operand| operand != Value::ABSENT) {
                if let Some(Opcode::Binding(resource)) = root(operand) {
                    found.entry(resource).or_default().insert(function[value].span);
                }
            }
        });
    }
    found
}

fn members(run: &Run, buffer: &Resource) -> impl Iterator<Item = Location> {
    let members = run.stages.program.iter().flat_map(|program| {
        program.globals.values().filter(|global| {
            let Storage::Uniform { buffer: Some(owner) } = global.storage else { return false };
            program.globals[owner].variable.span == buffer.span
        })
    });
    members.filter_map(|global| run.locate(global.variable.span))
}

fn fields(resource: &Resource, layouts: &Layouts) -> Vec<Field> {
    let mut fields = Vec::new();
    if let Some(contents) = resource.handle.contents {
        scalars(layouts, contents, "", 0, &mut fields);
    }
    fields.sort_by_key(|field| field.bytes.start);
    fields.dedup_by(|next, field| {
        let joins =
            next.name == field.name && next.bytes.start == field.bytes.end && next.bytes.start % ROW > 0;
        if joins {
            field.bytes.end = next.bytes.end;
        }
        joins
    });
    fields
}

fn scalars(layouts: &Layouts, id: LayoutId, name: &str, offset: u32, fields: &mut Vec<Field>) {
    let layout = &layouts[id];
    let count = match *layout {
        _ if offset >= MAX_BYTES => 0,
        Layout::Scalar(scalar) => {
            return fields.push(Field { name: name.into(), bytes: offset..offset + scalar.bytes() });
        }
        Layout::Vector { width: count, .. } | Layout::Matrix { rows: count, .. } => count.into(),
        Layout::Array { stride: 0, .. } => 0,
        Layout::Array { length, stride, .. } => length.unwrap_or(2).min(MAX_BYTES.div_ceil(stride)),
        Layout::Struct { ref members, .. } => members.len() as u32,
    };
    for (index, (part, start)) in (0..count).filter_map(|index| layout.part(index)).enumerate() {
        let name = match layout {
            Layout::Array { .. } => &format!("{name}[{index}]"),
            Layout::Struct { members, .. } => &format!("{name}.{}", members[index].name),
            _ => name,
        };
        scalars(layouts, part, name.trim_matches('.'), offset.saturating_add(start), fields);
    }
}

fn origin(run: &Run, resource: &Resource) -> String {
    let (name, kind) = (&resource.name, resource.handle.kind);
    let at = run
        .stages
        .sources
        .locate(resource.span)
        .map_or(String::new(), |at| format!(" at {}:{}", at.name, at.line));
    let array = if resource.dimensions.is_empty() { "" } else { "array of " };
    let copies = kind.levels_field().map_or(String::new(), |field| {
        format!(" Its handle is written into `__handle` and `{field}.__handle`.")
    });
    match resource.origin {
        Origin::Globals => {
            format!("`{name}` is the constant buffer that gathers the globals which are in no other.")
        }
        _ => format!("`{name}` is the {array}{} declared{at}.{copies}", kind.name),
    }
}

fn binding(target: Target, module: &Module, id: ResourceId, options: &Options) -> String {
    let resource = &module.interface.resources[id];
    let letter = resource.handle.kind.class.letter();
    match (target, resource.place, resource.register.0) {
        (Target::Amdgpu(_), ..) => {
            let offset = backends::amdgpu::slot_offset(&module.interface, id);
            format!(
                "byte {offset} of the table: the used resources take a slot each, in the order of declaration"
            )
        }
        (Target::Dxil, None, _) => {
            "no register: it asks for none, so the library leaves it to the linker".into()
        }
        (_, None, _) => "no binding: push constants are part of the command buffer".into(),
        (Target::Dxil, Some(Descriptor { set, binding }), Some(_)) => {
            format!("{letter}{binding}, space {set}: `register` asks for it")
        }
        (Target::Dxil, Some(Descriptor { set, binding }), None) => {
            format!(
                "{letter}{binding}, space {set}: it asks for none, and this is the lowest `{letter}` register that used resources leave free"
            )
        }
        (Target::Spirv, Some(Descriptor { set, binding }), register) => {
            let vulkan = &options.compiler.vulkan;
            let reason = match register {
                _ if !vulkan.bind_registers.is_empty() => "-fvk-bind-register puts it there".into(),
                _ if resource.vulkan.binding.is_some() => "`vk::binding` asks for it".into(),
                Some(number) if number == binding => "the number in `register`, whatever its letter".into(),
                Some(number) => format!("the {number} in `register`, plus a shift of {}", binding.wrapping_sub(number)),
                None if resource.origin == Origin::Globals && vulkan.bind_globals.is_some() => "-fvk-bind-globals puts it there".into(),
                None => "it asks for none, and this is the lowest number that all resources, used or not, leave free".to_owned(),
            };
            format!("set {set}, binding {binding}: {reason}")
        }
    }
}
