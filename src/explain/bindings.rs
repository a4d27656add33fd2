//! Where each handle that a line uses came from, and which binding it got and why.

use codegen::ir::{Module, Opcode, ResourceId, Value};
use indexmap::IndexSet;
use sema::interface::{Origin, Resource};
use sema::{Descriptor, Target};

use super::line::Place;
use super::{Run, table};
use crate::Options;

pub(super) fn explain(runs: &[Run], options: &Options, place: Place) -> Vec<String> {
    let modules = || runs.iter().filter_map(|run| Some((run, run.stages.optimised.as_ref()?)));
    let names: IndexSet<&str> = modules()
        .flat_map(|(run, module)| used_at(run, module, place).map(|id| &*module.interface.resources[id].name))
        .collect();
    let mut lines = Vec::new();
    for name in names {
        let mut rows = Vec::new();
        for (run, module) in modules() {
            let Some((id, resource)) =
                module.interface.resources.iter().find(|(_, it)| it.name == name && it.is_used)
            else {
                continue;
            };
            if rows.is_empty() {
                lines.push(origin(run, resource));
            }
            rows.push((format!("  {}", run.name), binding(run.target, module, id, options)));
        }
        lines.extend(table(&rows));
    }
    lines
}

/// The resources that the line's optimised instructions lead back to.
fn used_at(run: &Run, module: &Module, place: Place) -> impl Iterator<Item = ResourceId> {
    let mut found = Vec::new();
    for function in module.entry_points().map(|id| &module.functions[id]) {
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
            if place.holds(function[value].span, &run.stages.sources) {
                let operands = function.operands(value).iter().filter(|&&operand| operand != Value::ABSENT);
                found.extend(operands.filter_map(|&operand| match root(operand)? {
                    Opcode::Binding(resource) => Some(resource),
                    _ => None,
                }));
            }
        });
    }
    found.into_iter()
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
