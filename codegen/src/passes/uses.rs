//! Records in the interface which resources and heaps the optimised code uses.

use stdlib::{Class, Op};

use crate::ir::interface::{Heaps, Use};
use crate::ir::{FunctionId, Module, Opcode, Value};

/// Fills in `uses` and `uses_heaps` in the interface.
pub fn mark_used_resources(module: &mut Module, id: FunctionId) {
    let Module { functions, interface, types, .. } = module;
    let function = &functions[id];
    function.walk(function.body(), &mut |user| {
        let counts = matches!(function[user].opcode, Opcode::Op(Op::IncrementCounter | Op::DecrementCounter));
        for &operand in function.operands(user).iter().filter(|&&operand| operand != Value::ABSENT) {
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
