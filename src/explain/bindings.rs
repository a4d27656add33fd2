//! Where each handle came from, and which binding it got and why.

use std::collections::BTreeSet;

use codegen::ir::{Module, Opcode, ResourceId, Span, Value};
use config::{Descriptor, Target};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashSet;
use sema::Storage;
use sema::interface::{Origin, Resource};
use stdlib::Class;

use super::Run;
use super::fields::{self, BufferMap, Field};
use super::mentions::{self, Mention, MentionIndex};
use crate::{Location, Note, Options};

/// A resource, and where each target puts it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Binding {
    /// A sentence on where its handle comes from.
    pub origin: String,
    /// Its declaration.
    pub location: Option<Location>,
    /// The sources of the instructions that lead back to it, and the declarations of a `cbuffer`'s members.
    pub uses: Vec<Location>,
    /// Each place that names it or one of its members.
    pub mentions: Vec<Mention>,
    /// One for each target that compiles the shader.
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
    /// The members of a constant buffer, or of the first two elements of a structured one, in the order of their
    /// bytes. Each field is all or part of one scalar, vector or matrix, and lies inside one row of 16 bytes.
    pub fields: Vec<Field>,
    /// The elements of long arrays that `fields` leaves out, in runs named like `bones[2] to bones[62]`.
    pub omitted: Vec<Field>,
}

/// The resources that some target uses, and those that none does.
pub(super) fn all(runs: &[Run], options: &Options) -> (Vec<Binding>, Vec<Binding>) {
    let (mut bindings, mut used, mut known_mentions) =
        (IndexMap::new(), FxHashSet::default(), FxHashSet::default());
    for run in runs {
        let (Some(program), Some(module)) = (&run.stages.program, &run.stages.optimised) else { continue };
        let (uses, index, layouts) = (uses(module), MentionIndex::new(program), &module.interface.layouts);
        let unused = module.interface.resources.iter().map(|(id, _)| id).filter(|id| !uses.contains_key(id));
        for id in uses.keys().copied().chain(unused) {
            let (resource, own_uses) = (&module.interface.resources[id], uses.get(&id));
            let members = mentions::globals_in(program, resource, layouts).filter(|_| resource.is_block);
            // Namespaces may repeat a name.
            let key = (&resource.name, run.locate(resource.span).map(|at| (at.line, at.column)));
            let entry = bindings.entry(key).or_insert_with(|| Binding {
                origin: origin(run, resource),
                location: run.locate(resource.span),
                uses: members.filter_map(|(_, global)| run.locate(global.variable.span)).collect(),
                mentions: Vec::new(),
                placements: Vec::new(),
            });
            used.extend(own_uses.map(|_| key));
            entry.uses.extend(own_uses.into_iter().flatten().filter_map(|&span| run.locate(span)));
            for (span, member) in index.of(resource, layouts) {
                let Some(location) = run.locate(span) else { continue };
                if known_mentions.insert((key, location.to_string(), location.end_column, member.clone())) {
                    entry.mentions.push(Mention { location, member });
                }
            }
            let indices = BTreeSet::from_iter(entry.mentions.iter().flat_map(Mention::indices));
            let BufferMap { fields, omitted } = resource
                .handle
                .contents
                .map(|contents| fields::map(layouts, contents, &indices))
                .unwrap_or_default();
            let binding = match own_uses {
                Some(_) => binding(run.target, module, id, options),
                None => unused_binding(run.target, module, id, options),
            };
            entry.placements.push(Placement { target: run.name.clone(), binding, fields, omitted });
        }
    }
    let mut both = (Vec::new(), Vec::new());
    for (key, binding) in bindings {
        if used.contains(&key) { &mut both.0 } else { &mut both.1 }.push(binding);
    }
    both
}

/// For each global that is in no buffer, where its value is instead.
pub(super) fn unbound_globals(run: &Run) -> Vec<Note> {
    let Some(program) = &run.stages.program else { return Vec::new() };
    let note = |global: &sema::Global| {
        let place = match global.storage {
            Storage::Static => "`static`, so it is in no buffer: the shader itself gives it its value",
            Storage::Shared => "`groupshared`, so it is in no buffer: each thread group has memory for it",
            Storage::Specialization => {
                "a specialization constant, so it is in no buffer: the pipeline gives it its value"
            }
            Storage::Uniform { .. } | Storage::Buffer { .. } => return None,
        };
        let message = format!("`{}` is {place}.", program.symbols.text(global.variable.name));
        Some(Note { message, location: Some(run.locate(global.variable.span)?) })
    };
    program.globals.values().filter_map(note).collect()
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

fn origin(run: &Run, resource: &Resource) -> String {
    let (name, kind) = (&resource.name, resource.handle.kind);
    let at = run
        .stages
        .sources
        .locate(resource.span)
        .map_or(String::new(), |at| format!(" at {}:{}", at.name, at.line));
    let array = if resource.dimensions.is_empty() { "" } else { "array of " };
    let keyword = match kind.class {
        Class::Cbv if resource.is_block => "cbuffer",
        _ if resource.is_block => "tbuffer",
        _ => kind.name,
    };
    let fields = kind.levels_field().map_or(String::new(), |field| {
        format!(
            " The compiler treats a texture as a struct: its field `__handle` tells the GPU which texture is meant, \
             and `{field}` holds a copy of that for `.{field}[…]` to use."
        )
    });
    match resource.origin {
        Origin::Globals => {
            format!("`{name}` is the constant buffer that gathers the globals which are in no other.")
        }
        _ => format!("`{name}` is the {array}{keyword} declared{at}.{fields}"),
    }
}

fn unused_binding(target: Target, module: &Module, id: ResourceId, options: &Options) -> String {
    match (target, module.interface.resources[id].place) {
        (Target::Spirv, Some(_)) => {
            format!("{}. The compiled code does not use it", binding(target, module, id, options))
        }
        _ => "none: the compiled code does not use it".into(),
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
