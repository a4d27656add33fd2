//! Removes dead code, in place: instructions, constructs, results and loop parameters that no effect
//! depends on, and stores to variables that are never read.
//!
//! A loop parameter that never changes is first replaced by its value, and a loop that never repeats
//! becomes a block. The next pass to copy the function folds what that uncovers.

use super::invariants::replace_invariant_parameters;
use super::notes::keep_for_debugger;
use crate::ir::debug::{DebugTables, ScalarTracer};
use crate::ir::{Function, Label, Opcode, Types, Value, Values};

pub fn prune(function: &mut Function, types: &Types, debug: &DebugTables) {
    replace_invariant_parameters(function);
    let mut live = function.live_values(types);
    for result in &function.constructs[Function::BODY].results {
        live[result.index()] = true;
    }
    if debug.keeps_dead_code {
        keep_for_debugger(function, types, debug, &mut live);
    }
    if !function.notes.is_empty() {
        let is_live = |value: Value| live[value.index()];
        let tracer = ScalarTracer { function, types, is_good: &is_live };
        function.notes = function.revised_notes(&is_live, &mut |notes, left| tracer.salvage(notes, left));
    }
    sweep(function, Function::BODY, &live);
}

fn sweep(function: &mut Function, label: Label, live: &[bool]) {
    let mut regions = std::mem::take(&mut function.constructs[label].regions);
    for region in &mut regions {
        region.retain(|value| live[value.index()]);
        for &value in region.iter() {
            let opcode = function[value].opcode;
            match opcode {
                Opcode::Exit(to) => {
                    keep_operands(function, value, function.constructs[to].results.clone(), live)
                }
                Opcode::Repeat(to) | Opcode::Loop(to) => {
                    keep_operands(function, value, function.constructs[to].parameters.clone(), live);
                }
                _ => {}
            }
            if let Some(inner) = opcode.construct() {
                sweep(function, inner, live);
                renumber(function, inner, live);
            }
        }
    }
    function.constructs[label].regions = regions;
}

/// Keeps those operands of `user` whose `receivers` are live.
fn keep_operands(function: &mut Function, user: Value, receivers: Values, live: &[bool]) {
    let list = function[user].operands;
    let operands = &mut function.operands[list];
    let mut count = 0;
    for index in (0..receivers.len()).filter(|&index| live[receivers[index].index()]) {
        operands[count] = operands[index];
        count += 1;
    }
    function.insts[user].operands = list.slice(0..count);
}

fn renumber(function: &mut Function, label: Label, live: &[bool]) {
    let construct = &mut function.constructs[label];
    construct.results.retain(|value| live[value.index()]);
    construct.parameters.retain(|value| live[value.index()]);
    for (index, &value) in (0..).zip(&construct.results) {
        function.insts[value].opcode = Opcode::Result(label, index);
    }
    for (index, &value) in (0..).zip(&construct.parameters) {
        function.insts[value].opcode = Opcode::Parameter(label, index);
    }
}
