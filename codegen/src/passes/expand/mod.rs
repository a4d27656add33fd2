//! Replaces each operation that the target lacks by simpler ones.
//!
//! A componentwise operation on a matrix, array or struct becomes one on each part. Any other has a
//! formula, with the results that DXC's has at the edges. Formulas go through the same choice, so they
//! may use operations that the target lacks too.

mod bits;
mod formulas;
mod linear;
mod native;
mod term;
mod tessellation;
#[cfg(test)]
mod tests;

use std::cell::RefCell;

use config::{Options, Target};
use stdlib::{Effect, Form, Op};

use self::term::{Term, Terms};
use super::{Rewriter, rewrite};
use crate::ir::interface::Partitioning;
use crate::ir::{Builder, FunctionId, Inst, Module, Opcode, Type, Value, Values};

pub fn expand(module: &mut Module, function: FunctionId, options: &Options) {
    let partitioning =
        module.entry_of(&module.functions[function]).and_then(|entry| entry.execution.partitioning);
    rewrite(module, function, &mut |rewriter: &mut Rewriter, old: Value| {
        let inst = rewriter.old[old];
        let Opcode::Op(op) = inst.opcode else { return None };
        if !op.slots().is_empty() {
            return None;
        }
        let operands = rewriter.operands(old);
        let expander = Expander { partitioning, ..Expander::new(&mut rewriter.builder, options) };
        Some(expander.op_of_values(op, inst.ty, &operands))
    });
}

/// The constant that `value` comes to, if it is an operation on constants that only its formula can work out.
pub fn evaluate_formula(builder: &mut Builder, value: Value, options: &Options) -> Option<Value> {
    let function = builder.function();
    let Inst { opcode: Opcode::Op(op), ty, .. } = function[value] else { return None };
    let is_constant = |&operand: &Value| function.is_constant(operand);
    if op.effect() != Effect::Pure
        || !op.slots().is_empty()
        || !function.operands(value).iter().all(is_constant)
    {
        return None;
    }
    let operands = Values::from_slice(function.operands(value));
    // What DXIL has is what the builder folds, more exactly than a formula would.
    let expander = Expander { target: Target::Dxil, ..Expander::new(builder, options) };
    let result = expander.op_of_values(op, ty, &operands);
    builder.function().is_constant(result).then_some(result)
}

/// Shared by the [`Term`]s of a formula, which emit as they are combined.
struct Expander<'a> {
    builder: RefCell<&'a mut Builder>,
    options: &'a Options,
    /// The target whose own operations are kept. What a formula gives depends on `options` alone.
    target: Target,
    partitioning: Option<Partitioning>,
}

impl<'a> Expander<'a> {
    fn new(builder: &'a mut Builder, options: &'a Options) -> Self {
        Expander { builder: RefCell::new(builder), options, target: options.target, partitioning: None }
    }

    fn term(&'a self, value: Value) -> Term<'a> {
        Term { value, ty: self.builder.borrow().ty(value), expander: self }
    }

    fn build(&'a self, emit: impl FnOnce(&mut Builder) -> Value) -> Term<'a> {
        let value = emit(&mut self.builder.borrow_mut());
        self.term(value)
    }

    fn construct(&'a self, ty: Type, parts: impl IntoIterator<Item = Term<'a>>) -> Term<'a> {
        let parts: Values = parts.into_iter().map(|part| part.value).collect();
        self.build(|builder| builder.construct(ty, &parts))
    }

    fn op_of_values(&'a self, op: Op, ty: Type, operands: &[Value]) -> Value {
        let operands: Terms = operands.iter().map(|&operand| self.term(operand)).collect();
        self.op(op, ty, &operands).value
    }

    /// Emits `op`, or what stands for it on this target.
    fn op(&'a self, op: Op, ty: Type, operands: &[Term<'a>]) -> Term<'a> {
        let expanded = if is_rowwise(op) && self.is_compound(ty) {
            (!native::has_whole(self.target, op, operands)).then(|| self.part_by_part(op, ty, operands))
        } else if let Some(product) = formulas::small_power(op, operands) {
            Some(product)
        } else if native::has(self.target, op, operands) {
            None
        } else {
            formulas::arithmetic(op, ty, operands)
                .or_else(|| linear::algebra(op, ty, operands))
                .or_else(|| bits::manipulation(op, ty, operands))
                .or_else(|| tessellation::factors(op, ty, operands))
        };
        expanded.unwrap_or_else(|| {
            let operands: Values = operands.iter().map(|operand| operand.value).collect();
            self.build(|builder| builder.op(op, ty, &operands))
        })
    }

    fn is_compound(&self, ty: Type) -> bool {
        match ty.numeric() {
            Some(numeric) => matches!(numeric.form, Form::Matrix(..)),
            None => self.builder.borrow().types.part_count(ty).is_some(),
        }
    }

    fn part_by_part(&'a self, op: Op, ty: Type, operands: &[Term<'a>]) -> Term<'a> {
        let count = self.builder.borrow().types.part_count(ty).unwrap_or(0);
        let part = |index| {
            let part_of =
                |&whole: &Term<'a>| if self.is_compound(whole.ty) { whole.at(index) } else { whole };
            let part_type = self.builder.borrow().types.part(ty, index);
            self.op(op, part_type, &operands.iter().map(part_of).collect::<Terms>())
        };
        self.construct(ty, (0..count).map(part))
    }
}

/// Whether each row of the result depends only on the same row of the operands that have rows.
fn is_rowwise(op: Op) -> bool {
    use Op::*;
    op.is_componentwise()
        || matches!(op, EvaluateCentroid | EvaluateAtSample | EvaluateSnapped | AttributeAtVertex)
        || matches!(op, WaveMultiPrefixAnd | WaveMultiPrefixOr | WaveMultiPrefixXor)
        || matches!(op, WaveMultiPrefixSum | WaveMultiPrefixProduct)
}
