//! A rough price for an instruction, in scalar operations, by which passes decide what is small.

use stdlib::Op;

use crate::ir::{Function, Opcode, Value};

/// What sampling or another use of a resource costs.
const RESOURCE: u32 = 12;
/// What one component of an intrinsic costs.
const INTRINSIC: u32 = 3;

/// The price of `value` itself, without the regions that it may own.
pub fn cost(function: &Function, value: Value) -> u32 {
    use Op::*;
    let width = |value: Value| function[value].ty.numeric().map_or(1, |numeric| numeric.form.count().into());
    match function[value].opcode {
        Opcode::Construct | Opcode::Extract | Opcode::Zip | Opcode::Block(_) | Opcode::Op(Contents) => 0,
        Opcode::Op(
            Add | Sub | Mul | Neg | Not | And | Or | Xor | Shl | Shr | Equal | NotEqual | Less | LessEqual
            | Greater | GreaterEqual | Select | Convert | Bitcast | Abs | Saturate | Min | Max | Mad | Load,
        ) => width(value),
        Opcode::Op(Store) => width(function.operands(value)[1]),
        Opcode::Op(op) if op.slots().is_empty() => {
            INTRINSIC * function.operands(value).first().map_or(1, |&first| width(first))
        }
        Opcode::Op(_) => RESOURCE,
        _ => 1,
    }
}
