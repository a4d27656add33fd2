//! Keeps a discarded pixel running for as long as its neighbours need it, on a target whose `discard` ends it.
//!
//! In HLSL a discarded pixel goes on as a helper lane, so that derivatives in its quad stay defined. Here a
//! `discard` that a derivative may follow only sets a flag, and the pixel ends just after the last derivative.
//! In between it writes no memory and stays out of the others' wave operations, as a helper lane would.

use std::ops::RangeInclusive;

use config::Options;
use stdlib::{Effect, Op, Scalar, Stage, Stages};

use super::{Hook, Rewriter, rewrite};
use crate::ir::{Builder, Function, FunctionId, Hint, Label, Module, Opcode, Space, Type, Value};

pub fn ends_discarded_pixels(options: &Options) -> bool {
    options.target.is_vulkan() && !options.vulkan.can_demote()
}

/// Runs the pass on one root. It keeps a flag in a variable, so `promote` must follow.
pub fn defer_discards(module: &mut Module, id: FunctionId) {
    let function = &module.functions[id];
    if module.entry_of(function).is_none_or(|entry| entry.stage != Stage::Pixel) {
        return;
    }
    let waves_need_helpers =
        module.entry_of(function).is_some_and(|entry| entry.execution.wave_ops_include_helper_lanes);
    if let Some(stretch) =
        (DiscardSurvey { function, waves_need_helpers }).stretch(Function::BODY, function.body())
    {
        rewrite(module, id, &mut Deferrer { stretch, waves_need_helpers, flag: None });
    }
}

/// The run of one region's instructions from the first `discard` to the last that needs helper lanes.
struct Stretch {
    /// The construct that has the region.
    owner: Label,
    ends: RangeInclusive<Value>,
}

struct DiscardSurvey<'a> {
    function: &'a Function,
    waves_need_helpers: bool,
}

/// Whether `op` is a wave operation that reads across a quad.
fn is_of_quad(op: Op) -> bool {
    op.effect() == Effect::Convergent && op.stages() == Stages::QUADS
}

impl DiscardSurvey<'_> {
    /// Whether `value`, or an instruction inside it, is an operation that passes `test`.
    fn holds(&self, value: Value, test: impl Fn(Op) -> bool) -> bool {
        let mut found = false;
        self.function.walk(&[value], &mut |inner| {
            found |= matches!(self.function[inner].opcode, Opcode::Op(op) if test(op))
        });
        found
    }

    fn needs_helpers(&self, op: Op) -> bool {
        op.effect() == Effect::Derivative
            || is_of_quad(op)
            || (self.waves_need_helpers && op.effect() == Effect::Convergent)
    }

    /// The shortest stretch in `region` or below it. `None` if nothing needs helper lanes after a `discard`.
    fn stretch(&self, owner: Label, region: &[Value]) -> Option<Stretch> {
        let first =
            region.iter().position(|&value| self.holds(value, |op| matches!(op, Op::Discard | Op::Clip)))?;
        let last = *region[first..].iter().rfind(|&&value| self.holds(value, |op| self.needs_helpers(op)))?;
        let whole = Stretch { owner, ends: region[first]..=last };
        match self.function[last].opcode {
            Opcode::Block(inner) | Opcode::If(inner) | Opcode::Switch(inner) if last == region[first] => {
                let regions = self.function.constructs[inner].regions.iter();
                let mut stretches = regions.filter_map(|region| self.stretch(inner, region));
                let only = stretches.next()?;
                Some(if stretches.next().is_none() { only } else { whole })
            }
            _ => Some(whole),
        }
    }
}

struct Deferrer {
    stretch: Stretch,
    waves_need_helpers: bool,
    /// Inside the stretch, the variable that says whether the pixel has been discarded.
    flag: Option<Value>,
}

impl Hook for Deferrer {
    fn instruction(&mut self, r: &mut Rewriter, old: Value) {
        if old == *self.stretch.ends.start() {
            let (flag, no) = (r.builder.variable(Type::BOOL), r.builder.zero(Type::BOOL));
            r.builder.store(flag, no);
            self.flag = Some(flag);
        }
        match self.flag {
            Some(flag) => self.copy_in_stretch(r, old, flag),
            None => r.copy(self, old),
        }
        if let Some(flag) = self.flag.take_if(|_| old == *self.stretch.ends.end()) {
            end_if_discarded(&mut r.builder, flag);
        }
    }
}

impl Deferrer {
    fn copy_in_stretch(&mut self, r: &mut Rewriter, old: Value, flag: Value) {
        let (inst, target) =
            (r.old[old], r.old.operands(old).first().and_then(|&first| r.old.insts.get(first)));
        let is_storage =
            target.is_some_and(|target| r.builder.types.space(target.ty) == Some(Space::Storage));
        match inst.opcode {
            Opcode::Op(Op::Discard) => {
                let yes = r.builder.constant(Type::BOOL, 1);
                r.builder.store(flag, yes);
            }
            Opcode::Op(Op::Clip) => {
                let tested = r.get(r.old.operands(old)[0]);
                let b = &mut r.builder;
                let form = b.ty(tested).numeric().expect("`clip` takes numbers").form;
                let operands = [tested, b.zero(b.ty(tested))];
                let are_negative = b.op(Op::Less, Type::of(Scalar::Bool, form), &operands);
                let either = [b.load(flag), b.op(Op::Any, Type::BOOL, &[are_negative])];
                let is_discarded = b.op(Op::Or, Type::BOOL, &either);
                b.store(flag, is_discarded);
            }
            Opcode::Op(op @ Op::IsHelperLane) => {
                let either = [r.builder.op(op, Type::BOOL, &[]), r.builder.load(flag)];
                let is_helper = r.builder.op(Op::Or, Type::BOOL, &either);
                r.set(old, is_helper);
            }
            Opcode::Op(op) if op.effect() == Effect::Writes && is_storage => {
                branch_on_flag(r, old, flag, |b, _| b.undefined(inst.ty))
            }
            // Discarded pixels take part among themselves, so that a loop which waits for each lane's turn ends.
            Opcode::Op(op)
                if op.effect() == Effect::Convergent && !is_of_quad(op) && !self.waves_need_helpers =>
            {
                branch_on_flag(r, old, flag, |b, operands| b.op(op, inst.ty, operands))
            }
            Opcode::Exit(target) if target <= self.stretch.owner => {
                end_if_discarded(&mut r.builder, flag);
                r.copy(self, old);
            }
            _ => r.copy(self, old),
        }
    }
}

/// Copies the operation `old` for the pixels that live. The others get what `instead` makes of its operands.
fn branch_on_flag(
    r: &mut Rewriter,
    old: Value,
    flag: Value,
    instead: impl Fn(&mut Builder, &[Value]) -> Value,
) {
    let (inst, operands) = (r.old[old], r.operands(old));
    let (b, results) = (&mut r.builder, usize::from(inst.ty != Type::VOID));
    let is_discarded = b.load(flag);
    let label = b.open_if(is_discarded, Hint::None);
    let value = instead(b, &operands);
    b.exit(label, &[value][..results]);
    b.next_region();
    let value = b.emit(inst.opcode, inst.ty, &operands);
    b.exit(label, &[value][..results]);
    if let Some(&result) = b.close(label).first() {
        r.set(old, result);
    }
}

fn end_if_discarded(b: &mut Builder, flag: Value) {
    let is_discarded = b.load(flag);
    let label = b.open_if(is_discarded, Hint::None);
    b.op(Op::Discard, Type::VOID, &[]);
    b.next_region();
    b.close(label);
}
