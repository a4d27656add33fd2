//! Turns early exits into nesting: `if c { exit ^block }; rest` becomes `if c { } else { rest }`.
//!
//! A block that loses all its early exits vanishes. SPIR-V then needs no construct for it, and the
//! branches may be flattened. A block that ends the function is left by returning.

use super::{Hook, Rewriter, rewrite};
use crate::ir::{Function, FunctionId, Label, Module, Opcode, Value, Values};

/// The most levels that are added inside one another.
const MAX_DEPTH: u32 = 48;

pub fn nest_early_exits(module: &mut Module, id: FunctionId) {
    let function = &module.functions[id];
    let mut nester = Nester { exits: vec![0; function.constructs.len()], depth: 0 };
    let mut has_block = false;
    function.walk(function.body(), &mut |value| match function[value].opcode {
        Opcode::Exit(label) => nester.exits[label.index()] += 1,
        opcode => has_block |= matches!(opcode, Opcode::Block(_)),
    });
    if has_block {
        rewrite(module, id, &mut nester);
    }
}

struct Nester {
    /// For each construct, how many exits it has.
    exits: Vec<u32>,
    depth: u32,
}

/// What follows the one exit of an `if`, and is to be copied in its place.
struct Sequel<'a> {
    label: Label,
    rest: &'a [Value],
    outer: Option<&'a Sequel<'a>>,
}

impl Hook for Nester {
    fn instruction(&mut self, rewriter: &mut Rewriter, old: Value) {
        let Opcode::Block(label) = rewriter.old[old].opcode else { return rewriter.copy(self, old) };
        let construct = &rewriter.old.constructs[label];
        if ends_function(rewriter.old, old) {
            rewriter.set_label(label, Function::BODY);
            return rewriter.region(self, &construct.regions[0]);
        }
        let block = rewriter.builder.open_block();
        rewriter.set_label(label, block);
        self.tail(rewriter, &construct.regions[0], None, label, block);
        let results = rewriter.builder.close(block);
        rewriter.unpack(self, &construct.results, &results);
    }
}

fn ends_function(function: &Function, block: Value) -> bool {
    let gives_nothing = |label: Label| function.constructs[label].results.is_empty();
    matches!(function.body(), &[.., last, exit] if last == block && function[exit].opcode == Opcode::Exit(Function::BODY))
        && function[block].opcode.construct().is_some_and(gives_nothing)
        && gives_nothing(Function::BODY)
}

impl Nester {
    /// Copies code after which the old block `goal` ends. Its last exit from there goes to `out`.
    fn tail(
        &mut self,
        rewriter: &mut Rewriter,
        region: &[Value],
        sequel: Option<&Sequel>,
        goal: Label,
        out: Label,
    ) {
        let function = rewriter.old;
        for (position, &old) in region.iter().enumerate() {
            if !rewriter.builder.is_reachable() {
                return;
            }
            rewriter.attribute_to(old);
            rewriter.notes_before(self, old);
            match (function[old].opcode, sequel) {
                (Opcode::Exit(label), _) if label == goal => {
                    let values = rewriter.operands(old);
                    rewriter.builder.exit(out, &values);
                }
                (Opcode::Exit(label), Some(sequel)) if label == sequel.label => {
                    let values = rewriter.operands(old);
                    rewriter.unpack(self, &function.constructs[label].results, &values);
                    self.tail(rewriter, sequel.rest, sequel.outer, goal, out);
                }
                (Opcode::If(label), _) if self.can_absorb(function, label, goal) => {
                    let inner = Sequel { label, rest: &region[position + 1..], outer: sequel };
                    let results = self.absorb(rewriter, old, &inner, goal);
                    rewriter.builder.exit(out, &results);
                }
                _ => self.instruction(rewriter, old),
            }
        }
    }

    /// Whether control goes on after the `if` from one arm's end at most, and the other heads for `goal`.
    fn can_absorb(&self, function: &Function, label: Label, goal: Label) -> bool {
        let ends = function.constructs[label].regions.iter().filter_map(|arm| arm.last());
        let count = |opcode| ends.clone().filter(|&&end| function[end].opcode == opcode).count() as u32;
        let leaves = ends.clone().any(|&end| matches!(function[end].opcode, Opcode::If(_)));
        self.depth < MAX_DEPTH
            && self.exits[label.index()] == count(Opcode::Exit(label))
            && (leaves || count(Opcode::Exit(goal)) > 0)
    }

    fn absorb(&mut self, rewriter: &mut Rewriter, old: Value, sequel: &Sequel, goal: Label) -> Values {
        let construct = &rewriter.old.constructs[sequel.label];
        let condition = rewriter.get(rewriter.old.operands(old)[0]);
        let new = rewriter.builder.open_if(condition, construct.hint);
        self.depth += 1;
        self.tail(rewriter, &construct.regions[0], Some(sequel), goal, new);
        rewriter.builder.next_region();
        self.tail(rewriter, &construct.regions[1], Some(sequel), goal, new);
        self.depth -= 1;
        rewriter.builder.close(new)
    }
}
