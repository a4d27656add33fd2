//! Cuts off what only feeds components that nothing reads, for a target that keeps its vectors.
//!
//! One backward walk finds the components of each value that are read. Where a `construct` has another,
//! it repeats one that is read instead, which leaves the old one to `prune`.

use stdlib::{Effect, Form};

use crate::ir::debug::ScalarTracer;
use crate::ir::{Function, Opcode, Types, Value};

/// One bit for each component of a vector. Any other value has all or none.
type Lanes = u8;
const ALL: Lanes = 0b1111;

pub fn drop_unread_lanes(function: &mut Function, types: &Types) {
    let mut placed = Vec::with_capacity(function.insts.len());
    function.walk(function.body(), &mut |value| placed.push(value));
    let mut read = vec![0; function.insts.len()];
    for &value in placed.iter().rev() {
        for (position, &operand) in function.operands(value).iter().enumerate() {
            if operand != Value::ABSENT {
                let lanes = lanes_read_by(function, &read, value, position);
                read[operand.index()] |= if lanes == 0 || is_vector(function, operand) { lanes } else { ALL };
            }
        }
    }
    if !function.notes.is_empty() {
        forget_spoilt_values(function, types, &placed, &read);
    }
    for value in placed {
        if is_built_vector(function, value) {
            repeat_read_lane(function, value, read[value.index()]);
        }
    }
}

/// Keeps a debugger from being shown a component that is about to be computed from the wrong one.
fn forget_spoilt_values(function: &mut Function, types: &Types, placed: &[Value], read: &[Lanes]) {
    let mut is_spoilt = vec![false; function.insts.len()];
    for &value in placed {
        let (lanes, operands) = (read[value.index()], function.operands(value));
        let width = if is_vector(function, value) { types.size(function[value].ty) } else { 1 };
        let is_unread = |lane: u32| lanes >> lane & 1 == 0;
        let loses_part = lanes != 0
            && is_built_vector(function, value)
            && (0..).zip(operands).any(|(lane, &part)| is_unread(lane) && !function.is_constant(part));
        let takes_spoilt = operands.iter().any(|operand| is_spoilt.get(operand.index()) == Some(&true));
        is_spoilt[value.index()] = loses_part || takes_spoilt && (0..width).any(is_unread);
    }
    let tracer = ScalarTracer { function, types, is_good: &|value| !is_spoilt[value.index()] };
    function.notes = function.revised_notes(&|_| true, &mut |notes, left| tracer.salvage(notes, left));
}

fn is_built_vector(function: &Function, value: Value) -> bool {
    function[value].opcode == Opcode::Construct && is_vector(function, value)
}

fn is_vector(function: &Function, value: Value) -> bool {
    function[value].ty.numeric().is_some_and(|numeric| matches!(numeric.form, Form::Vector(_)))
}

/// What `user` reads of its operand at `position`, given what is `read` of later values.
fn lanes_read_by(function: &Function, read: &[Lanes], user: Value, position: usize) -> Lanes {
    let wanted = read[user.index()];
    match function[user].opcode {
        // A result is kept whole, as DXC keeps it, so that the same resources stay bound.
        Opcode::Exit(label) if label != Function::BODY => {
            if read[function.constructs[label].results[position].index()] == 0 { 0 } else { ALL }
        }
        opcode if opcode.effect() == Effect::Writes => ALL,
        _ if wanted == 0 => 0,
        Opcode::Op(op) if op.is_componentwise() => wanted,
        Opcode::Construct if is_vector(function, user) && wanted >> position & 1 == 0 => 0,
        Opcode::Extract => {
            function.constant(function.operands(user)[1]).map_or(ALL, |number| 1 << (number & 3))
        }
        _ => ALL,
    }
}

fn repeat_read_lane(function: &mut Function, vector: Value, read: Lanes) {
    let parts = &mut function.operands[function.insts[vector].operands];
    let Some(&kept) = parts.get(read.trailing_zeros() as usize) else { return };
    for (number, part) in parts.iter_mut().enumerate() {
        if read >> number & 1 == 0 && !matches!(function.insts[*part].opcode, Opcode::Constant(_)) {
            *part = kept;
        }
    }
}
