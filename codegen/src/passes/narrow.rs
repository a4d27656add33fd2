//! Replaces the load of a struct or array by loads of the parts that are used.
//!
//! The builder does this by itself within a region. A part that is used in a branch or a loop is loaded
//! here where the whole was, so that it is neither loaded twice nor after the memory has changed.

use rustc_hash::FxHashMap;
use stdlib::Op;

use super::{Rewriter, rewrite};
use crate::ir::{FunctionId, Module, Opcode, Value, Values};

pub fn narrow_loads(module: &mut Module, id: FunctionId) {
    let function = &module.functions[id];
    // For each load, and each part of one, the `extract`s that take it apart.
    let mut parts: FxHashMap<Value, Values> = FxHashMap::default();
    function.walk(function.body(), &mut |value| {
        if let (Opcode::Extract, &[whole, index]) = (function[value].opcode, function.operands(value))
            && function.is_constant(index)
            && function[whole].ty.numeric().is_none()
            && function[function.root(value)].opcode == Opcode::Op(Op::Load)
        {
            parts.entry(whole).or_default().push(value);
        }
    });
    if parts.is_empty() {
        return;
    }
    let mut made = FxHashMap::default();
    rewrite(module, id, &mut |rewriter: &mut Rewriter, old| {
        if parts.contains_key(&old) && !made.contains_key(&old) {
            copy_with_parts(rewriter, old, &parts, &mut made);
        }
        made.get(&old).copied()
    });
}

fn copy_with_parts(
    rewriter: &mut Rewriter,
    old: Value,
    parts: &FxHashMap<Value, Values>,
    made: &mut FxHashMap<Value, Value>,
) {
    let (inst, operands) = (&rewriter.old[old], rewriter.operands(old));
    let new = rewriter.builder.emit(inst.opcode, inst.ty, &operands);
    rewriter.set(old, new);
    made.insert(old, new);
    for &part in parts.get(&old).into_iter().flatten() {
        copy_with_parts(rewriter, part, parts, made);
    }
}
