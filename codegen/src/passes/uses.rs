//! Records in the interface which resources, heaps and constants the optimised code uses.

use stdlib::{Class, Op};

use crate::ir::interface::{Heaps, Interface, Resource, Use};
use crate::ir::{Function, FunctionId, Module, Opcode, Value};

/// Fills in `uses` and `uses_heaps` in the interface, and the `read_offsets` that lie in constant rows.
pub fn mark_used_resources(module: &mut Module, id: FunctionId) {
    let Module { functions, interface, types, .. } = module;
    let function = &functions[id];
    function.walk(function.body(), &mut |user| {
        let counts = matches!(function[user].opcode, Opcode::Op(Op::IncrementCounter | Op::DecrementCounter));
        for &operand in function.operands(user).iter().filter(|&&operand| operand != Value::ABSENT) {
            mark_read_constants(function, user, operand, interface);
            let Some(handle) = types.handle(function[operand].ty) else { continue };
            match function[function.root(operand)].opcode {
                Opcode::Binding(resource) => interface.uses.push(Use { resource, is_of_counter: counts }),
                Opcode::Op(Op::HeapHandle) => {
                    let is_sampler = handle.kind.class == Class::Sampler;
                    interface.uses_heaps |= if is_sampler { Heaps::SAMPLERS } else { Heaps::RESOURCES };
                    interface.uses_heaps |= if counts { Heaps::COUNTERS } else { Heaps::empty() };
                }
                _ => {}
            }
        }
    });
}

/// The `cbuffer` or other block that `handle` is of.
fn block<'a>(function: &Function, handle: Value, interface: &'a mut Interface) -> Option<&'a mut Resource> {
    let Opcode::Binding(resource) = function[handle].opcode else { return None };
    Some(&mut interface.resources[resource]).filter(|resource| resource.is_block)
}

/// Notes the byte of each component that `user` reads of `row`, if that is a constant row of a block.
fn mark_read_constants(
    function: &Function,
    user: Value,
    row: Value,
    interface: &mut Interface,
) -> Option<()> {
    const ROW: u64 = 16;
    let (Opcode::Op(Op::LoadRow), &[handle, index]) = (function[row].opcode, function.operands(row)) else {
        return None;
    };
    let (start, size) =
        (function.constant(index)? * ROW, u64::from(function[row].ty.numeric()?.scalar.bytes()));
    let only = match (function[user].opcode, function.operands(user)) {
        (Opcode::Extract, &[_, component]) => function.constant(component),
        _ => None,
    };
    let components = only.map_or(0..ROW / size, |component| component..component + 1);
    let offsets = components.filter_map(|component| u32::try_from(start + component * size).ok());
    block(function, handle, interface)?.read_offsets.extend(offsets);
    Some(())
}

/// Adds the variables that are indexed at run time to their blocks' `read_offsets`. That must be done while
/// accesses still name their variables: the constant part of a row's number may lie outside the variable.
pub fn mark_indexed_constants(module: &mut Module, id: FunctionId) {
    let Module { functions, interface, .. } = module;
    let function = &functions[id];
    let mut mark = |access: Value| {
        let step = |value: Value| match (function[value].opcode, function.operands(value)) {
            (Opcode::Access, &[whole, index]) => Some((whole, index)),
            _ => None,
        };
        let last = step(access).filter(|&(_, index)| !function.is_constant(index));
        let (root, variable) = std::iter::successors(last, |&(whole, _)| step(whole)).last()?;
        let (Opcode::Op(Op::Contents), &[handle]) = (function[root].opcode, function.operands(root)) else {
            return None;
        };
        let contents = block(function, handle, interface)?.handle.contents?;
        let (_, offset) = interface.layouts[contents].part(function.constant(variable)? as u32)?;
        block(function, handle, interface).map(|block| block.read_offsets.push(offset))
    };
    function.walk(function.body(), &mut |value| _ = mark(value));
}
