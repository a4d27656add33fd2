//! Turns the IR's constructs into blocks, branches and phis.
//!
//! The walk keeps the *edges* that reach its position, each with the values that it carries, and makes a
//! block only when an instruction needs one. An exit merely hands those edges to its construct. So an empty
//! arm, or one construct that ends with another, costs no block, no branch and no phi.

use std::mem::take;

use codegen::ir::debug::DebugNote;
use codegen::ir::{self, Hint, Label, Opcode};
use rustc_hash::FxHashMap;
use stdlib::Op;

use super::waves::WaveLoops;
use super::{BlockId, Code, Scalars, Value};

/// What a back end adds to the control flow and the plain instructions.
pub trait Emitter<'a> {
    fn code(&mut self) -> &mut Code<'a>;

    /// Emits an instruction that is not control flow.
    fn instruction(&mut self, value: ir::Value);

    /// Emits `if (condition) discard;`.
    fn discard_if(&mut self, condition: Value);

    /// Marks the branch of an `if` or `switch`, or a loop's back edge.
    fn hint(&mut self, branch: Value, hint: Hint);

    /// A true condition that later optimisers leave alone.
    fn opaque_true(&mut self) -> Value;
}

/// Emits the body of the target's function, up to its `ret`. Returns false if no path gets that far.
pub fn translate<'a>(target: &mut impl Emitter<'a>) -> bool {
    let code = target.code();
    let (function, edges) = (code.function, vec![Edge::end_of(code.b.current_block())]);
    let (frames, notes, wave_loops) = (Vec::new(), Vec::new(), WaveLoops::of(function));
    let mut walk =
        Walk { target, function, edges, carried: None, frames, notes, wave_loops, wave_loop: None };
    walk.block(ir::Function::BODY);
    let returns = !walk.edges.is_empty();
    if returns {
        walk.open();
    }
    returns
}

/// A branch whose destination has no block yet.
#[derive(Clone)]
struct Edge {
    from: BlockId,
    /// Which successor of `from`'s terminator this is. `None` if `from` has no terminator yet.
    successor: Option<usize>,
    values: Scalars,
}

impl Edge {
    fn end_of(from: BlockId) -> Edge {
        Edge { from, successor: None, values: Scalars::new() }
    }

    fn branch(from: BlockId, successor: usize) -> Edge {
        Edge { successor: Some(successor), ..Edge::end_of(from) }
    }
}

/// A construct that the walk is inside.
struct Enclosing {
    label: Label,
    exits: Vec<Edge>,
    /// For a loop, the edges to its next iteration.
    repeats: Option<Vec<Edge>>,
}

/// The walk over one function's constructs.
struct Walk<'a, 't, T> {
    target: &'t mut T,
    function: &'a ir::Function,
    /// The edges that reach the walk's position. None do after a call that never returns.
    edges: Vec<Edge>,
    /// The construct whose results `edges` carry, while they still lack their phis.
    carried: Option<Label>,
    frames: Vec<Enclosing>,
    /// The notes that wait for a block. An exit drops them, since the notes after its construct say the same.
    notes: Vec<&'a DebugNote>,
    wave_loops: WaveLoops,
    /// The last-opened loop on whose wave operations the code of the current region so far depends.
    wave_loop: Option<Label>,
}

impl<'a, T: Emitter<'a>> Walk<'a, '_, T> {
    fn code(&mut self) -> &mut Code<'a> {
        self.target.code()
    }

    fn region(&mut self, region: &[ir::Value]) {
        let mut own = self.wave_loop;
        for &value in region {
            if self.edges.is_empty() {
                break;
            }
            // What came before is out of its loop only if no path leads on from here to the next iteration.
            self.wave_loop = own.filter(|_| region.last() == Some(&value) && self.always_leaves_loop(value));
            self.code().start(value);
            self.notes.extend(self.function.notes.before(value));
            if let ([Edge { from, successor: None, .. }], None) = (&self.edges[..], self.carried) {
                self.place_notes(*from);
            }
            match self.function[value].opcode {
                Opcode::Block(label) => self.block(label),
                Opcode::If(label) => self.branch(value, label),
                Opcode::Switch(label) => self.switch(value, label),
                Opcode::Loop(label) => self.repetition(value, label),
                Opcode::Exit(label) => self.exit(value, label),
                Opcode::Repeat(_) => {
                    self.notes.clear();
                    let edges = self.leave(value);
                    self.innermost_loop().expect("`repeat` is in its loop").extend(edges);
                }
                _ => {
                    if self.carried.is_some() || !self.code().is_free(value) {
                        self.open();
                    }
                    self.wave_loop = self.wave_loops.get(value);
                    self.target.instruction(value);
                    let b = &self.target.code().b;
                    if b.terminator(b.current_block()).is_some_and(|last| last.op == super::Op::Unreachable) {
                        self.edges.clear();
                    }
                }
            }
            own = own.max(self.wave_loop);
        }
        self.wave_loop = own;
    }

    /// Whether no exit inside `value` ends a construct between it and the innermost loop.
    fn always_leaves_loop(&self, value: ir::Value) -> bool {
        let Some(own) = self.function[value].opcode.construct() else { return true };
        let Some(innermost) = self.frames.iter().rfind(|frame| frame.repeats.is_some()) else { return false };
        let mut leaves = true;
        self.function.walk(&[value], &mut |inner| {
            leaves &= !matches!(self.function[inner].opcode, Opcode::Exit(to) if innermost.label < to && to < own)
        });
        leaves
    }

    /// Makes sure that there is one block to emit into, and gives it.
    fn open(&mut self) -> BlockId {
        let mut edges = take(&mut self.edges);
        let values = self.join(&mut edges);
        if let Some(label) = self.carried.take() {
            self.define(&self.function.constructs[label].results, &values);
        }
        let block = self.code().b.current_block();
        edges.clear();
        edges.push(Edge::end_of(block));
        self.edges = edges;
        self.place_notes(block);
        block
    }

    fn place_notes(&mut self, block: BlockId) {
        self.notes.drain(..).for_each(|note| self.target.code().place_note(block, note));
    }

    fn define(&mut self, names: &[ir::Value], values: &[Value]) {
        names.iter().zip(values).for_each(|(&name, &value)| self.code().define(name, &[value]));
    }

    /// Enters the block where `edges` meet, and gives the values that they bring.
    fn join(&mut self, edges: &mut Vec<Edge>) -> Scalars {
        if let [Edge { from, successor: None, values }] = &mut edges[..] {
            self.code().b.enter(*from);
            return take(values);
        }
        let block = self.code().b.new_block();
        self.link(edges, block);
        let b = &mut self.code().b;
        b.enter(block);
        let mut values = edges[0].values.clone();
        for (index, value) in values.iter_mut().enumerate() {
            if edges.iter().any(|edge| edge.values[index] != *value) {
                let ty = b.type_of(*value);
                *value = b.phi(ty);
                edges.iter().for_each(|edge| b.add_incoming(*value, edge.values[index], edge.from));
            }
        }
        values
    }

    /// Points `edges` at `block`. A phi cannot tell two edges from one block apart, so where their values
    /// differ the later makes a detour. Labels of one case share theirs, so that readers still see one case.
    fn link(&mut self, edges: &mut Vec<Edge>, block: BlockId) {
        let b = &mut self.code().b;
        let (mut direct, mut detours) = (FxHashMap::default(), FxHashMap::default());
        edges.retain_mut(|edge| {
            let Some(successor) = edge.successor else {
                b.enter(edge.from);
                b.jump(block);
                return true;
            };
            let terminator = *b[edge.from].instructions.last().expect("the edge is its terminator's");
            if *direct.entry(edge.from).or_insert_with(|| edge.values.clone()) == edge.values {
                b[terminator].blocks[successor] = block;
                return true;
            }
            let mut is_new = false;
            edge.from = *detours.entry((edge.from, edge.values.clone())).or_insert_with(|| {
                let detour = b.new_block();
                b.enter(detour);
                b.jump(block);
                is_new = true;
                detour
            });
            b[terminator].blocks[successor] = edge.from;
            is_new
        });
    }

    fn push(&mut self, label: Label, repeats: Option<Vec<Edge>>) {
        self.frames.push(Enclosing { label, exits: Vec::new(), repeats });
    }

    /// Ends the innermost construct, and continues from its exits.
    fn close(&mut self) {
        let Enclosing { label, exits, .. } = self.frames.pop().expect("a construct is open");
        self.edges = exits;
        match self.edges.split_first() {
            Some((first, rest)) if rest.iter().all(|edge| edge.values == first.values) => {
                let values = first.values.clone();
                self.define(&self.function.constructs[label].results, &values);
                self.edges.iter_mut().for_each(|edge| edge.values.clear());
            }
            Some(_) => self.carried = Some(label),
            None => {}
        }
    }

    fn block(&mut self, label: Label) {
        if self.carried.is_some() {
            self.open();
        }
        self.push(label, None);
        self.region(&self.function.constructs[label].regions[0]);
        self.close();
    }

    fn branch(&mut self, value: ir::Value, label: Label) {
        let (from, construct) = (self.open(), &self.function.constructs[label]);
        let condition = self.function.operands(value)[0];
        let condition = self.code().get(condition);
        if self.only_discards(label) {
            return self.target.discard_if(condition);
        }
        let branch = self.code().b.branch(condition, from, from);
        self.target.hint(branch, construct.hint);
        self.arms(label, (0..2).map(|successor| vec![Edge::branch(from, successor)]));
    }

    /// Whether an `if` is just `if (condition) discard;`.
    fn only_discards(&self, label: Label) -> bool {
        let construct = &self.function.constructs[label];
        let is = |region: &[ir::Value], opcodes: &[Opcode]| {
            region.iter().map(|&value| self.function[value].opcode).eq(opcodes.iter().copied())
        };
        construct.results.is_empty()
            && is(&construct.regions[0], &[Opcode::Op(Op::Discard), Opcode::Exit(label)])
            && is(&construct.regions[1], &[Opcode::Exit(label)])
    }

    fn switch(&mut self, value: ir::Value, label: Label) {
        let (from, construct) = (self.open(), &self.function.constructs[label]);
        let selector = self.function.operands(value)[0];
        let code = self.code();
        let scalar = code.scalar_of(selector);
        let cases: Vec<_> =
            construct.cases.iter().flatten().map(|&it| (code.constant(scalar, it), from)).collect();
        let selector = code.get(selector);
        let switch = code.b.switch(selector, from, &cases);
        self.target.hint(switch, construct.hint);
        let mut edges = (1..).map(|successor| Edge::branch(from, successor));
        let entries = construct.cases.iter().map(|case| edges.by_ref().take(case.len()).collect());
        self.arms(label, entries.chain([vec![Edge::branch(from, 0)]]));
    }

    /// Walks each region of a construct from the edges that enter it.
    fn arms(&mut self, label: Label, entries: impl Iterator<Item = Vec<Edge>>) {
        self.push(label, None);
        let (before, mut after) = (self.wave_loop, self.wave_loop);
        for (region, edges) in self.function.constructs[label].regions.iter().zip(entries) {
            (self.edges, self.wave_loop) = (edges, before);
            self.region(region);
            after = after.max(self.wave_loop);
        }
        self.wave_loop = after;
        self.close();
    }

    /// Emits a loop, with one edge in and one back, so that no reader takes it for two nested loops.
    fn repetition(&mut self, value: ir::Value, label: Label) {
        let construct = &self.function.constructs[label];
        if self.carried.is_some() || self.edges.len() > 1 {
            self.open();
        }
        let mut entry = self.leave(value);
        let header = self.code().b.new_block();
        self.link(&mut entry, header);
        let b = &mut self.code().b;
        b.enter(header);
        let mut phis = entry[0].values.clone();
        for phi in &mut phis {
            let (first, ty) = (*phi, b.type_of(*phi));
            *phi = b.phi(ty);
            b.add_incoming(*phi, first, entry[0].from);
        }
        self.define(&construct.parameters, &phis);
        self.place_notes(header);

        self.edges = vec![Edge::end_of(header)];
        self.push(label, Some(Vec::new()));
        self.region(&construct.regions[0]);
        self.code().start(value);
        let repeats = self.innermost_loop().map(take).unwrap_or_default();
        self.back_edge(repeats, header, &phis, construct.hint);
        self.close();
    }

    fn back_edge(&mut self, mut repeats: Vec<Edge>, header: BlockId, phis: &[Value], hint: Hint) {
        if repeats.len() > 1 {
            let values = self.join(&mut repeats);
            repeats = vec![Edge { values, ..Edge::end_of(self.code().b.current_block()) }];
        }
        self.link(&mut repeats, header);
        let Some(Edge { from, values, .. }) = repeats.pop() else { return };
        let b = &mut self.code().b;
        phis.iter().zip(values).for_each(|(&phi, next)| b.add_incoming(phi, next, from));
        let branch = *b[from].instructions.last().expect("it was just linked");
        self.target.hint(Value::Instruction(branch), hint);
    }

    fn innermost_loop(&mut self) -> Option<&mut Vec<Edge>> {
        self.frames.iter_mut().rev().find_map(|frame| frame.repeats.as_mut())
    }

    fn exit(&mut self, value: ir::Value, label: Label) {
        let depth =
            self.frames.iter().rposition(|frame| frame.label == label).expect("its construct is open");
        let mut left = self.frames[depth..].iter().filter(|it| it.repeats.is_some()).map(|it| it.label);
        if let Some(outermost) = left.next().filter(|&outermost| self.wave_loop >= Some(outermost)) {
            let innermost = left.next_back().unwrap_or(outermost);
            self.stay_in_loop(innermost);
        }
        self.notes.clear();
        let edges = self.leave(value);
        self.frames[depth].exits.extend(edges);
    }

    /// Code that always leaves a loop is no part of it to LLVM, and a driver may run it once for the lanes of
    /// all iterations together. That changes what a wave operation sees, and makes what one gave differ
    /// between lanes. So this adds a back edge that is never taken.
    fn stay_in_loop(&mut self, label: Label) {
        let (from, parameters) = (self.open(), &self.function.constructs[label].parameters);
        let condition = self.target.opaque_true();
        let code = self.code();
        code.b.branch(condition, from, from);
        let values = parameters.iter().map(|&parameter| code.get(parameter)).collect();
        self.innermost_loop().expect("`label` is one").push(Edge { values, ..Edge::branch(from, 1) });
        self.edges = vec![Edge::branch(from, 0)];
    }

    /// Takes the edges that reach here, each carrying the operands of `value`.
    fn leave(&mut self, value: ir::Value) -> Vec<Edge> {
        let (mut edges, carried, function) = (take(&mut self.edges), self.carried.take(), self.function);
        for edge in &mut edges {
            let along_edge = |&operand: &ir::Value| match function[operand].opcode {
                Opcode::Result(label, index) if Some(label) == carried => edge.values[index as usize],
                _ => self.target.code().unsettled(operand)[0],
            };
            edge.values = function.operands(value).iter().map(along_edge).collect();
        }
        edges
    }
}
