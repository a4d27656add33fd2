//! Flags every value that depends on a `NonUniformResourceIndex`, so that a back end need only look at an
//! instruction's [`Flags::NON_UNIFORM`].
//!
//! The mark follows data forwards, to a fixpoint: through operands, results, loop parameters and variables.
//! It stops at a wave operation, since `WaveReadLaneFirst` is how a shader makes an index uniform again.

use rustc_hash::FxHashMap;
use stdlib::{Effect, Op};

use crate::ir::{Flags, Function, Opcode, Value, Values};

pub fn flag_non_uniform(function: &mut Function) {
    let is_mark = |&value: &Value| function[value].opcode == Opcode::Op(Op::NonUniform);
    let mut pending: Vec<Value> = function.insts.ids().filter(is_mark).collect();
    if pending.is_empty() {
        return;
    }
    let mut heirs = heirs(function);
    while let Some(value) = pending.pop() {
        function.insts[value].flags |= Flags::NON_UNIFORM;
        pending.extend(heirs.remove(&value).unwrap_or_default());
    }
}

/// For each value, those that are non-uniform if it is.
fn heirs(function: &Function) -> FxHashMap<Value, Values> {
    let mut heirs = FxHashMap::<Value, Values>::default();
    let mut inherit = |from: Value, heir: Value| heirs.entry(from).or_default().push(heir);
    function.walk(function.body(), &mut |user| {
        let operands = function.operands(user).iter().copied();
        match function[user].opcode {
            Opcode::Exit(label) => {
                operands.zip(&function.constructs[label].results).for_each(|(from, &to)| inherit(from, to))
            }
            Opcode::Loop(label) | Opcode::Repeat(label) => {
                operands.zip(&function.constructs[label].parameters).for_each(|(from, &to)| inherit(from, to))
            }
            Opcode::If(_) | Opcode::Switch(_) => {}
            opcode if opcode.effect() == Effect::Convergent => {}
            _ => operands.for_each(|from| inherit(from, user)),
        }
        if let Some(variable) = function.stored_variable(user) {
            inherit(user, variable);
        }
    });
    heirs
}
