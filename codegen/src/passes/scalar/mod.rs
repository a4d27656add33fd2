//! Makes the scalar form, for the targets that have no vectors.
//!
//! Every vector, matrix, array or struct becomes a `construct` of scalars, through which the builder folds
//! each `extract`. What nothing reads is then dead, component by component. Afterwards:
//!
//! - Arithmetic, results and loop parameters are scalars, and a run-time index into a value is `select`s.
//! - An operation that needs a vector, such as a coordinate, takes a `construct`. One that gives a vector
//!   or a tuple is read by `extract`s with constant indices, or handed whole to another such operation.
//! - A long vector counts as a scalar. It is made by `construct` and `insert`, and read by `extract`.
//! - Memory is loaded and stored as `memory` and `buffers` say.

mod buffers;
mod memory;
#[cfg(test)]
mod tests;

use std::mem::take;

use stdlib::{Op, Slot};

use super::{Hook, Rewriter, rewrite};
use crate::ir::debug::{VariablePart, Whereabouts};
use crate::ir::{Builder, FunctionId, Module, Opcode, Type, Value, Values};
use memory::Memory;

pub fn scalarize(module: &mut Module, id: FunctionId) {
    super::uses::mark_indexed_constants(module, id);
    let memory = Memory::new(&module.functions[id], &module.types, take(&mut module.globals));
    let mut scalarizer = Scalarizer { memory };
    rewrite(module, id, &mut scalarizer);
    module.globals = scalarizer.memory.globals;
}

struct Scalarizer {
    memory: Memory,
}

impl Hook for Scalarizer {
    fn instruction(&mut self, r: &mut Rewriter, old: Value) {
        let inst = r.old[old];
        let new = match inst.opcode {
            Opcode::Variable => return self.memory.allocate(r, old),
            // What loads or stores through a pointer works out its address.
            Opcode::Access | Opcode::Op(Op::Contents) => return,
            Opcode::Op(op) if op.slots().first() == Some(&Slot::Pointer) => self.memory.access(r, old, op),
            Opcode::Op(_) | Opcode::Extract | Opcode::Insert => {
                let operands = r.operands(old);
                split(&mut r.builder, inst.opcode, inst.ty, &operands)
            }
            _ => return r.copy(self, old),
        };
        r.set(old, new);
    }

    fn note(&mut self, r: &mut Rewriter, part: VariablePart, old: &Whereabouts) {
        match *old {
            Whereabouts::Memory { pointer, .. } => self.memory.note_columns(r, part, pointer),
            _ => r.copy_note(part, old),
        }
    }

    fn pack(&mut self, r: &mut Rewriter, old: Value, values: &mut Values) {
        let new = r.get(old);
        r.builder.append_leaves(new, values);
    }

    fn unpack(&mut self, r: &mut Rewriter, old: Value, values: &mut dyn Iterator<Item = Value>) {
        let new = compose(&mut r.builder, r.old[old].ty, values);
        r.set(old, new);
    }
}

/// Emits an instruction on values, for each scalar if it has to be.
fn split(b: &mut Builder, opcode: Opcode, ty: Type, operands: &[Value]) -> Value {
    use Op::*;
    match (opcode, operands) {
        (Opcode::Extract, &[whole, index]) if !b.types.holds_handles(ty) => part(b, whole, index),
        (Opcode::Insert, &[_, index, _]) if ty.is_long() && b.function().is_constant(index) => {
            b.emit(opcode, ty, operands)
        }
        (Opcode::Insert, &[whole, index, new]) => build(b, ty, |b, number| {
            let (is_this, old) = (is_index(b, index, number), b.extract_at(whole, number));
            each(b, Select, b.ty(new), &[is_this, new, old])
        }),
        (Opcode::Op(op), _) if op.is_componentwise() => each(b, op, ty, operands),
        (Opcode::Op(op @ (EvaluateCentroid | EvaluateAtSample | EvaluateSnapped | AttributeAtVertex)), _) => {
            each_of_first(b, operands[0], &|b, input| evaluate(b, op, input, &operands[1..]))
        }
        (
            Opcode::Op(
                op @ (WaveMultiPrefixAnd
                | WaveMultiPrefixOr
                | WaveMultiPrefixXor
                | WaveMultiPrefixSum
                | WaveMultiPrefixProduct),
            ),
            &[whole, mask],
        ) => each_of_first(b, whole, &|b, scalar| b.op(op, b.ty(scalar), &[scalar, mask])),
        // Lanes match if they do in every component.
        (Opcode::Op(WaveMatch), &[whole]) => {
            let mut masks = b.leaves(whole);
            masks.iter_mut().for_each(|scalar| *scalar = b.op(WaveMatch, ty, &[*scalar]));
            masks[1..].iter().fold(masks[0], |all, &mask| each(b, And, ty, &[all, mask]))
        }
        _ => b.emit(opcode, ty, operands),
    }
}

/// The value of type `ty` whose parts `make` gives.
fn build(b: &mut Builder, ty: Type, mut make: impl FnMut(&mut Builder, u32) -> Value) -> Value {
    let parts: Values = (0..b.types.part_count(ty).unwrap_or(0)).map(|number| make(b, number)).collect();
    b.construct(ty, &parts)
}

fn is_whole(b: &Builder, ty: Type) -> bool {
    !b.types.is_leaf(ty)
}

/// Applies `op` to each scalar. A scalar operand serves them all.
fn each(b: &mut Builder, op: Op, ty: Type, operands: &[Value]) -> Value {
    if !is_whole(b, ty) {
        return b.op(op, ty, operands);
    }
    build(b, ty, |b, number| {
        let piece =
            |&whole: &Value| if is_whole(b, b.ty(whole)) { b.extract_at(whole, number) } else { whole };
        let pieces: Values = operands.iter().map(piece).collect();
        each(b, op, b.types.part(ty, number), &pieces)
    })
}

fn each_of_first(b: &mut Builder, whole: Value, apply: &dyn Fn(&mut Builder, Value) -> Value) -> Value {
    if !is_whole(b, b.ty(whole)) {
        return apply(b, whole);
    }
    build(b, b.ty(whole), |b, number| {
        let part = b.extract_at(whole, number);
        each_of_first(b, part, apply)
    })
}

/// Emits `EvaluateAttribute…` or its like. Only a load of an input can be evaluated, so this moves past what chooses
/// or converts one.
fn evaluate(b: &mut Builder, op: Op, input: Value, rest: &[Value]) -> Value {
    let ty = b.ty(input);
    if let Some([condition, first, second]) = b.matches(input, Opcode::Op(Op::Select)) {
        let [first, second] = [first, second].map(|input| evaluate(b, op, input, rest));
        return b.select(condition, first, second);
    }
    if let Some([input]) = b.matches(input, Opcode::Op(Op::Convert)) {
        let evaluated = evaluate(b, op, input, rest);
        return b.convert(ty, evaluated);
    }
    b.op(op, ty, &[&[input], rest].concat())
}

fn is_index(b: &mut Builder, index: Value, number: u32) -> Value {
    let number = b.constant(b.ty(index), number.into());
    b.op(Op::Equal, Type::BOOL, &[index, number])
}

/// The part of `whole` at `index`, which may be known only at run time.
fn part(b: &mut Builder, whole: Value, index: Value) -> Value {
    if b.function().is_constant(index) {
        return b.extract(whole, index);
    }
    let parts = b.parts(whole);
    (1..parts.len()).fold(parts[0], |chosen, number| {
        let is_this = is_index(b, index, number as u32);
        each(b, Op::Select, b.ty(chosen), &[is_this, parts[number], chosen])
    })
}

/// The inverse of [`Builder::leaves`].
fn compose(b: &mut Builder, ty: Type, scalars: &mut dyn Iterator<Item = Value>) -> Value {
    if !is_whole(b, ty) {
        return scalars.next().unwrap_or_else(|| b.undefined(ty));
    }
    build(b, ty, |b, number| compose(b, b.types.part(ty, number), scalars))
}

/// `value * factor + addend`, as a `uint`.
fn multiply_add(b: &mut Builder, value: Value, factor: u32, addend: Value) -> Value {
    let (value, factor, addend) =
        (b.convert(Type::UINT, value), b.uint(factor), b.convert(Type::UINT, addend));
    let product = b.op(Op::Mul, Type::UINT, &[value, factor]);
    b.op(Op::Add, Type::UINT, &[product, addend])
}
