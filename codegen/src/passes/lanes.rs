//! Cuts off what only feeds components that nothing reads, for a target that keeps its vectors.
//!
//! One backward walk finds the components of each value that are read. Where a `construct` has another,
//! it repeats one that is read instead, which leaves the old one to `prune`.

use stdlib::{Effect, Form};

use crate::ir::{Function, Opcode, Value};

/// One bit for each component of a vector. Any other value has all or none.
type Lanes = u8;
const ALL: Lanes = 0b1111;

pub fn drop_unread_lanes(function: &mut Function) {
    let mut placed = Vec::with_capacity(function.insts.len());
    function.walk(function.body(), &mut |value| placed.push(value));
    let mut read = vec![0; function.insts.len()];
    for &value in placed.iter().rev() {
        if function[value].opcode == Opcode::Construct && is_vector(function, value) {
            repeat_read_lane(function, value, read[value.index()]);
        }
        for (position, &operand) in function.operands(value).iter().enumerate() {
            if operand != Value::ABSENT {
                let lanes = lanes_read_by(function, &read, value, position);
                read[operand.index()] |= if lanes == 0 || is_vector(function, operand) { lanes } else { ALL };
            }
        }
    }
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
