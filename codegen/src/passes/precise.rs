//! Marks all that feeds something `precise`, so that the rest may be rearranged from then on.

use config::Options;

use crate::ir::{Flags, Foldings, Function, FunctionId, Module, Opcode, Value};

pub fn propagate_precise(module: &mut Module, id: FunctionId, options: &Options) {
    let function = &module.functions[id];
    let is_wanted = |&value: &Value| {
        function[value].flags.contains(Flags::PRECISE) || stores_precise_output(module, function, value)
    };
    let wanted: Vec<Value> = function.insts.ids().filter(is_wanted).collect();
    let function = &mut module.functions[id];
    if !wanted.is_empty() || options.ieee_strict {
        let marked = function.feeding(wanted);
        for ((_, inst), is_marked) in function.insts.iter_mut().zip(marked) {
            inst.flags.set(Flags::PRECISE, is_marked || options.ieee_strict);
        }
    }
    function.foldings.set(Foldings::FLOAT_ALGEBRA | Foldings::STORED_VALUES, options.optimise);
}

fn stores_precise_output(module: &Module, function: &Function, value: Value) -> bool {
    function[value].opcode == Opcode::Op(stdlib::Op::Store)
        && matches!(
            function[function.root(function.operands(value)[0])].opcode,
            Opcode::Varying(id) if module.varying(function, id).is_precise
        )
}
