//! Gives a loop one way out, where the code after it needs its lanes to have met again.
//!
//! ```text
//! loop l { … exit l … exit outer }  A
//! %way = loop l { … exit l 0 … exit l 1 }  if %way == 1 { exit outer }  A
//! ```
//!
//! Branches and phis do not say which of two ways out is the loop's end. A driver may take `A` for a part of the loop
//! and run it once for each iteration at which lanes leave, so that its wave operations and derivatives see only those.

use rustc_hash::FxHashSet;
use stdlib::{Effect, Op};

use super::{Hook, Rewriter, rewrite};
use crate::ir::{Function, FunctionId, Hint, Label, Module, Opcode, Type, Value, Values};

pub fn funnel_exits(module: &mut Module, id: FunctionId) {
    let (function, mut loops) = (&module.functions[id], FxHashSet::default());
    find_loops(function, function.body(), false, &mut loops);
    if !loops.is_empty() {
        rewrite(module, id, &mut Funneller { loops, open: Vec::new() });
    }
}

fn needs_other_lanes(function: &Function, value: Value) -> bool {
    matches!(function[value].opcode.effect(), Effect::Convergent | Effect::Derivative)
}

/// Collects the loops that have a way out beside their end, and may be followed by what [`needs_other_lanes`], as `region` is if
/// `is_followed`. Returns whether the region has such an instruction.
fn find_loops(
    function: &Function,
    region: &[Value],
    is_followed: bool,
    loops: &mut FxHashSet<Value>,
) -> bool {
    let mut found = false;
    for &value in region.iter().rev() {
        let Some(label) = function[value].opcode.construct() else {
            found |= needs_other_lanes(function, value);
            continue;
        };
        let mut is_followed = is_followed || found;
        if function[value].opcode == Opcode::Loop(label) {
            let ways = if is_followed { ways_out(function, value, label) } else { Vec::new() };
            if ways.len() > 1 && ways.iter().any(|&way| function[way].opcode == Opcode::Exit(label)) {
                loops.insert(value);
            }
            // What is early in an iteration follows what is late in the one before.
            function.walk(&[value], &mut |inner| is_followed |= needs_other_lanes(function, inner));
        }
        for region in &function.constructs[label].regions {
            found |= find_loops(function, region, is_followed, loops);
        }
    }
    found
}

/// An `exit` to each construct that the loop `value` can be left for, which may be its own `label`.
fn ways_out(function: &Function, value: Value, label: Label) -> Vec<Value> {
    let mut ways: Vec<Value> = Vec::new();
    function.walk(&[value], &mut |inner| {
        let opcode = function[inner].opcode;
        if matches!(opcode, Opcode::Exit(to) if to <= label)
            && ways.iter().all(|&way| function[way].opcode != opcode)
        {
            ways.push(inner);
        }
    });
    ways
}

/// A loop that is being copied. Its results are the index of the way out, and then the values of each way in turn.
struct Funnel {
    label: Label,
    ways: Vec<Value>,
}

struct Funneller {
    loops: FxHashSet<Value>,
    open: Vec<Funnel>,
}

impl Hook for Funneller {
    fn instruction(&mut self, rewriter: &mut Rewriter, old: Value) {
        match rewriter.old[old].opcode {
            Opcode::Loop(label) if self.loops.contains(&old) => self.funnel(rewriter, old, label),
            Opcode::Exit(label) => {
                let values = rewriter.operands(old);
                self.leave(rewriter, label, &values);
            }
            _ => rewriter.copy(self, old),
        }
    }
}

impl Funneller {
    fn funnel(&mut self, rewriter: &mut Rewriter, old: Value, label: Label) {
        let function = rewriter.old;
        let (construct, ways) = (&function.constructs[label], ways_out(function, old, label));
        let first = rewriter.operands(old);
        let new = rewriter.builder.open_loop(&first, construct.hint);
        rewriter.set_label(label, new);
        rewriter.unpack(self, &construct.parameters, &rewriter.builder.parameters(new));
        self.open.push(Funnel { label, ways: ways.clone() });
        rewriter.region(self, &construct.regions[0]);
        self.open.pop();
        rewriter.attribute_to(old);
        let results = rewriter.builder.close(new);
        let Some((&taken, mut rest)) = results.split_first() else { return };
        let mut own = &[][..];
        for (index, way) in (0..).zip(ways) {
            let values;
            (values, rest) = rest.split_at(function.operands(way).len());
            match function[way].opcode {
                Opcode::Exit(outer) if outer != label => {
                    let index = rewriter.builder.uint(index);
                    let is_taken = rewriter.builder.op(Op::Equal, Type::BOOL, &[taken, index]);
                    let test = rewriter.builder.open_if(is_taken, Hint::None);
                    self.leave(rewriter, outer, values);
                    rewriter.builder.close(test);
                }
                _ => own = values,
            }
        }
        rewriter.unpack(self, &construct.results, own);
    }

    /// Exits the old construct `label` with `values`, by way of the innermost funnel if it lies within that.
    fn leave(&self, rewriter: &mut Rewriter, label: Label, values: &[Value]) {
        let Some(funnel) = self.open.last().filter(|funnel| label <= funnel.label) else {
            return rewriter.builder.exit(rewriter.label(label), values);
        };
        let (function, mut all) = (rewriter.old, Values::new());
        for (index, &way) in (0..).zip(&funnel.ways) {
            if function[way].opcode == Opcode::Exit(label) {
                all.insert(0, rewriter.builder.uint(index));
                all.extend_from_slice(values);
            } else {
                all.extend(
                    function
                        .operands(way)
                        .iter()
                        .map(|&value| rewriter.builder.undefined(function[value].ty)),
                );
            }
        }
        rewriter.builder.exit(rewriter.label(funnel.label), &all);
    }
}
