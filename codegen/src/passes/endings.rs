//! Follows each operation that ends the shader with an exit from its body, so that the code after it is gone.
//! Lowering cannot: the operation may stand in a function that is yet to be inlined.

use super::{Rewriter, rewrite};
use crate::ir::{Function, FunctionId, Module, Opcode, Value};

pub fn exit_after_endings(module: &mut Module, id: FunctionId) {
    let ends =
        |function: &Function, value| matches!(function[value].opcode, Opcode::Op(op) if op.ends_shader());
    let function = &module.functions[id];
    if function.any(|value| ends(function, value)) {
        rewrite(module, id, &mut |r: &mut Rewriter, old: Value| {
            ends(r.old, old).then(|| {
                let ending = r.builder.emit(r.old[old].opcode, r.old[old].ty, &[]);
                r.builder.exit(Function::BODY, &[]);
                ending
            })
        });
    }
}
