//! Unrolls loops by trying: it copies one iteration after another, with the parameters' values filled in,
//! until the builder finds that the `repeat` cannot be reached. If that takes too long, the attempt
//! is abandoned and the loop stays.
//!
//! It tries loops marked `[unroll]`, those that are only legal once an offset or a choice of resources in
//! them is constant, and small ones. A bound or a choice may depend on an intrinsic such as `length`, so those
//! of constants are worked out on the way.

use config::Options;
use stdlib::Op;

use super::bounds::decide;
use super::cost::cost;
use super::expand::evaluate_formula;
use super::{Hook, Rewriter, rewrite};
use crate::ir::{Function, FunctionId, Hint, Label, Module, Opcode, Space, Type, Types, Value};
use crate::legality::{MAX_ITERATIONS, needs_constant_offset};

/// The most iterations that are unrolled if some of them may leave the loop at run time, so that it may have no bound at all.
const MAX_UNDECIDED: u32 = 1024;

/// The most that all the iterations of a loop without a hint may cost.
const SMALL: u32 = 80;
/// [`SMALL`] for a loop that indexes a local array, which unrolling may take out of memory.
const SMALL_WITH_ARRAY: u32 = 150;
/// [`SMALL`] on a target whose driver unrolls loops itself, and judges better: about the cost of the loop's own
/// control.
const SMALL_FOR_DRIVER: u32 = 24;

pub fn unroll(module: &mut Module, id: FunctionId, options: &Options) {
    let mut unroller =
        Unroller { options, failed: vec![false; module.functions[id].constructs.len()], forced: 0 };
    rewrite(module, id, &mut unroller);
}

/// Tries the marked loops again, whose bounds may have been in arrays that have since been promoted.
pub fn unroll_remaining(module: &mut Module, id: FunctionId, options: &Options) {
    let function = &module.functions[id];
    let is_marked = |label: Label| function.constructs[label].hint == Hint::Unroll(None);
    if !options.target.capabilities().has_unroll_hint
        && function.any(|value| function[value].opcode.construct().is_some_and(is_marked))
    {
        unroll(module, id, options);
    }
}

struct Unroller<'a> {
    options: &'a Options,
    /// The loops that are not worth another attempt.
    failed: Vec<bool>,
    /// How many of the attempts under way must succeed for the shader to compile.
    forced: u32,
}

/// The facts about a loop's body that decide whether it is unrolled.
#[derive(Default)]
struct Contents {
    /// The sum of [`cost`] over one iteration.
    cost: u32,
    has_local_array: bool,
    has_barrier: bool,
    has_loop: bool,
    /// Whether an inner loop fails [`is_plain_count`].
    has_hard_loop: bool,
    /// Whether the body has an offset or a choice of resources that is only legal as a constant.
    needs_constants: bool,
}

impl Hook for Unroller<'_> {
    fn instruction(&mut self, rewriter: &mut Rewriter, old: Value) {
        let inst = &rewriter.old[old];
        if let Opcode::Loop(label) = inst.opcode
            && !self.failed[label.index()]
        {
            let is_marked = matches!(rewriter.old.constructs[label].hint, Hint::Unroll(_));
            let is_forced = u32::from(is_marked && !self.driver_unrolls());
            self.forced += is_forced;
            let is_unrolled = self.unroll(rewriter, old, label);
            self.forced -= is_forced;
            if is_unrolled {
                return;
            }
            self.failed[label.index()] = true;
            rewriter.attribute_to(old);
        }
        rewriter.copy(self, old);
        if let Opcode::Op(_) = inst.opcode {
            let new = rewriter.get(old);
            let constant = evaluate_formula(&mut rewriter.builder, new, self.options);
            rewriter.set(old, constant.unwrap_or(new));
        }
        if self.forced > 0 && inst.ty == Type::BOOL {
            decide_test(rewriter, old);
        }
    }
}

/// Replaces the copy of the condition `old` by a constant, if it can be shown to be one.
fn decide_test(rewriter: &mut Rewriter, old: Value) {
    let new = rewriter.get(old);
    let function = rewriter.builder.function();
    if let (Opcode::Op(op), &[a, b]) = (function[new].opcode, function.operands(new))
        && let Some(holds) = decide(function, op, a, b)
    {
        let constant = rewriter.builder.constant(Type::BOOL, holds.into());
        rewriter.set(old, constant);
    }
}

impl Unroller<'_> {
    fn driver_unrolls(&self) -> bool {
        self.options.target.capabilities().has_unroll_hint
    }

    /// How many iterations of the loop `label` to try.
    fn allowance(&self, rewriter: &Rewriter, label: Label, contents: &Contents) -> u32 {
        match rewriter.old.constructs[label].hint {
            Hint::Loop => 0,
            _ if contents.needs_constants => MAX_ITERATIONS,
            // The hint is passed on, which leaves the harder cases to the driver.
            Hint::Unroll(_)
                if self.driver_unrolls()
                    && (contents.has_hard_loop || !is_plain_count(rewriter.old, label)) =>
            {
                0
            }
            Hint::Unroll(most) => most.unwrap_or(MAX_ITERATIONS).min(MAX_ITERATIONS),
            _ if !self.options.optimise || contents.has_barrier => 0,
            _ if self.driver_unrolls() => SMALL_FOR_DRIVER / contents.cost.max(1),
            _ if contents.has_local_array => SMALL_WITH_ARRAY / contents.cost.max(1),
            _ => SMALL / contents.cost.max(1),
        }
    }

    fn contents(&self, function: &Function, types: &Types, label: Label) -> Contents {
        let mut contents = Contents::default();
        let is_handle = |&value: &Value| types.handle(function[value].ty).is_some();
        function.walk(&function.constructs[label].regions[0], &mut |value| {
            contents.cost += cost(function, value);
            match function[value].opcode {
                Opcode::Access => {
                    contents.has_local_array |= types.space(function[value].ty) == Some(Space::Private)
                }
                Opcode::Loop(inner) => {
                    contents.has_loop = true;
                    contents.has_hard_loop |= !is_plain_count(function, inner);
                }
                Opcode::Block(inner) | Opcode::If(inner) | Opcode::Switch(inner) => {
                    contents.needs_constants |= function.constructs[inner].results.iter().any(is_handle)
                }
                Opcode::Op(Op::Barrier) => contents.has_barrier = true,
                Opcode::Op(Op::Select) => contents.needs_constants |= is_handle(&value),
                _ => contents.needs_constants |= needs_constant_offset(function, value, self.options),
            }
        });
        contents
    }

    fn unroll(&mut self, rewriter: &mut Rewriter, old: Value, label: Label) -> bool {
        let function = rewriter.old;
        let contents = self.contents(function, &rewriter.builder.types, label);
        let allowance = self.allowance(rewriter, label, &contents);
        // Around another loop, what has to be constant is most likely counted by that one.
        let may_stay = (self.driver_unrolls() && !contents.needs_constants)
            || (function.constructs[label].hint == Hint::None && contents.has_loop);
        let patience = if may_stay { 0 } else { MAX_UNDECIDED };
        let Some(repeat) = function.repeat_of(label).filter(|_| allowance > 0) else { return false };
        let construct = &function.constructs[label];
        let body = &construct.regions[0][..construct.regions[0].len() - 1];
        let mut values = rewriter.operands(old);
        let block = rewriter.builder.open_block();
        rewriter.set_label(label, block);
        // The last round only reaches the test at the top.
        for round in 0..=allowance {
            rewriter.unpack(self, &construct.parameters, &values);
            rewriter.region(self, body);
            if !rewriter.builder.is_reachable() {
                let results = rewriter.builder.close(block);
                rewriter.unpack(self, &construct.results, &results);
                return true;
            }
            rewriter.notes_before(self, repeat);
            let next = rewriter.operands(repeat);
            let is_hopeless = round >= patience && rewriter.builder.is_exited();
            if is_hopeless || next == values || !rewriter.builder.has_work_to_spare() {
                break;
            }
            values = next;
        }
        rewriter.builder.abandon();
        false
    }
}

/// Whether the loop is marked, and counts an integer in equal steps with no `break` or `continue`.
fn is_plain_count(function: &Function, label: Label) -> bool {
    let construct = &function.constructs[label];
    let (Hint::Unroll(_), Some(repeat)) = (construct.hint, function.repeat_of(label)) else { return false };
    let (region, mut exits) = (&construct.regions[0], 0);
    function.walk(region, &mut |value| {
        exits += u32::from(matches!(function[value].opcode, Opcode::Exit(to) if to <= label))
    });
    let test = region.iter().find(|&&value| function[value].opcode.construct().is_some());
    let condition = test.and_then(|&test| function.operands(test).first());
    let is_counter = |(parameter, &next): (&Value, &Value)| {
        matches!(function[next].opcode, Opcode::Op(Op::Add | Op::Sub))
            && function[next].ty.numeric().is_some_and(|ty| ty.scalar.is_integer())
            && function.operands(next).contains(parameter)
            && condition.is_some_and(|&condition| function.operands(condition).contains(parameter))
    };
    let continues =
        matches!(region[..], [.., body, _, _] if matches!(function[body].opcode, Opcode::Block(_)));
    exits == 1 && !continues && construct.parameters.iter().zip(function.operands(repeat)).any(is_counter)
}
