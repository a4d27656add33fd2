//! Settles a choice between resources where it is used, if the branches around that use have decided it:
//!
//! ```hlsl
//! Texture2D chosen = Plain;
//! if (hasDetail) chosen = Detail;
//! if (hasDetail) colour = chosen.Sample(Linear, uv); // Always `Detail`.
//! ```

use rustc_hash::FxHashMap;
use stdlib::{Effect, Op};

use crate::ir::{Function, FunctionId, Label, Module, Opcode, Value, Values};
use crate::passes::{Hook, Rewriter, rewrite};

/// How many instructions deep a condition is taken apart, and a handle is made again.
const MAX_DEPTH: u32 = 64;

pub(super) fn settle_decided_choices(module: &mut Module, id: FunctionId) {
    let function = &module.functions[id];
    let mut settler = Settler::default();
    function.walk(function.body(), &mut |value| match function[value].opcode {
        Opcode::If(label) => _ = settler.conditions.insert(label, function.operands(value)[0]),
        Opcode::Exit(label) => *settler.exit_counts.entry(label).or_default() += 1,
        _ => {}
    });
    rewrite(module, id, &mut settler);
}

#[derive(Default)]
struct Settler {
    /// The condition of each `if`.
    conditions: FxHashMap<Label, Value>,
    exit_counts: FxHashMap<Label, usize>,
    /// The old conditions whose values are known at the instruction being copied.
    facts: FxHashMap<Value, bool>,
    /// The keys of `facts`, oldest first.
    learnt: Vec<Value>,
}

impl Settler {
    /// The condition and the two values that `value` chooses between, if it is a `select` or the result of an
    /// `if` that is only left at the ends of its arms.
    fn choice(&self, function: &Function, value: Value) -> Option<(Value, [Value; 2])> {
        match (function[value].opcode, function.operands(value)) {
            (Opcode::Op(Op::Select), &[condition, if_true, if_false]) => {
                Some((condition, [if_true, if_false]))
            }
            (Opcode::Result(label, index), _) if self.exit_counts[&label] == 2 => {
                let condition = *self.conditions.get(&label)?;
                let given = |arm| Some(function.operands(own_exit(function, label, arm)?)[index as usize]);
                Some((condition, [given(0)?, given(1)?]))
            }
            _ => None,
        }
    }

    /// Records that `condition` is `truth`, and what follows from that for its operands.
    fn learn(&mut self, function: &Function, condition: Value, truth: bool, depth: u32) {
        if depth == MAX_DEPTH || self.facts.contains_key(&condition) {
            return;
        }
        self.facts.insert(condition, truth);
        self.learnt.push(condition);
        let is_opposite = |value| function.constant(value) == Some((!truth).into());
        let follows = match (
            function[condition].opcode,
            function.operands(condition),
            self.choice(function, condition),
        ) {
            (Opcode::Op(Op::Not), &[operand], _) => vec![(operand, !truth)],
            (Opcode::Op(op @ (Op::And | Op::Or)), &[a, b], _) if truth == (op == Op::And) => {
                vec![(a, truth), (b, truth)]
            }
            // `&&` and `||`
            (.., Some((first, [second, other]))) if is_opposite(other) => {
                vec![(first, true), (second, truth)]
            }
            (.., Some((first, [other, second]))) if is_opposite(other) => {
                vec![(first, false), (second, truth)]
            }
            _ => Vec::new(),
        };
        follows.into_iter().for_each(|(operand, truth)| self.learn(function, operand, truth, depth + 1));
    }

    fn truth(&self, function: &Function, condition: Value) -> Option<bool> {
        self.facts.get(&condition).copied().or_else(|| match function[condition].opcode {
            Opcode::Op(Op::Not) => self.facts.get(&function.operands(condition)[0]).map(|truth| !truth),
            _ => None,
        })
    }

    /// A new value that equals `old` here, through the choices that are decided. What was computed in an arm
    /// that has closed is computed again.
    fn settle(&self, rewriter: &mut Rewriter, old: Value, depth: u32) -> Option<Value> {
        let function = rewriter.old;
        if depth == MAX_DEPTH {
            return None;
        }
        let inst = &function[old];
        let is_handle = rewriter.builder.types.holds_handles(inst.ty);
        if is_handle
            && let Some((condition, [if_true, if_false])) = self.choice(function, old)
            && let Some(truth) = self.truth(function, condition)
        {
            return self.settle(rewriter, if truth { if_true } else { if_false }, depth + 1);
        }
        let copy = rewriter.copy_of(old)?;
        if rewriter.builder.is_visible(copy) && !(is_handle && inst.opcode == Opcode::Extract) {
            return Some(copy);
        }
        let reads_constants = inst.opcode == Opcode::Op(Op::Load)
            && rewriter.builder.types.space(function[function.operands(old)[0]].ty)?.is_immutable();
        if !inst.opcode.is_placed()
            || inst.opcode == Opcode::Variable
            || inst.opcode.effect() != Effect::Pure && !reads_constants
        {
            return None;
        }
        let settle = |&operand: &Value| match operand {
            Value::ABSENT => Some(operand),
            _ => self.settle(rewriter, operand, depth + 1),
        };
        let operands: Values = function.operands(old).iter().map(settle).collect::<Option<_>>()?;
        Some(rewriter.builder.emit(inst.opcode, inst.ty, &operands))
    }
}

/// The exit from the `if` `label` that ends one of its arms.
fn own_exit(function: &Function, label: Label, arm: usize) -> Option<Value> {
    let last = *function.constructs[label].regions[arm].last()?;
    (function[last].opcode == Opcode::Exit(label)).then_some(last)
}

impl Hook for Settler {
    fn instruction(&mut self, rewriter: &mut Rewriter, old: Value) {
        let (function, inst) = (rewriter.old, &rewriter.old[old]);
        match inst.opcode {
            // After `if (c) return;`, `c` is false.
            Opcode::If(label) if self.exit_counts.get(&label) == Some(&1) => {
                rewriter.copy(self, old);
                if let Some(arm) = (0..2).find(|&arm| own_exit(function, label, arm).is_some()) {
                    self.learn(function, self.conditions[&label], arm == 0, 0);
                }
            }
            Opcode::Op(op) if !op.slots().is_empty() => {
                let mut operands = rewriter.operands(old);
                for (new, &operand) in operands.iter_mut().zip(rewriter.old.operands(old)) {
                    if operand != Value::ABSENT
                        && rewriter.builder.types.handle(rewriter.old[operand].ty).is_some()
                    {
                        *new = self.settle(rewriter, operand, 0).unwrap_or(*new);
                    }
                }
                let new = rewriter.builder.emit(inst.opcode, inst.ty, &operands);
                rewriter.set(old, new);
            }
            _ => rewriter.copy(self, old),
        }
    }

    fn region(&mut self, rewriter: &mut Rewriter, label: Label, index: usize) {
        let (function, known) = (rewriter.old, self.learnt.len());
        if let Some(&condition) = self.conditions.get(&label) {
            self.learn(function, condition, index == 0, 0);
        }
        rewriter.region(self, &function.constructs[label].regions[index]);
        self.learnt.drain(known..).for_each(|condition| _ = self.facts.remove(&condition));
    }
}
