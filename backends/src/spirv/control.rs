//! The IR's constructs as SPIR-V's structured control flow. [`super::exits`] has the ways out of them.

use codegen::ir::{Function, FunctionId, Hint, Label, Opcode, ScopeId, Value};
use rspirv::dr::Operand;
use rspirv::spirv::{LoopControl, Op, SelectionControl, Word};
use rustc_hash::FxHashMap;

use super::Emitter;
use super::exits::{self, FrameKind, OpenConstruct, ResultSlots};
use super::types::{literal, numeric};
use super::writer::references;

/// Where in the function's control flow the next instruction goes.
#[derive(Default)]
pub struct BlockCursor {
    pub frames: Vec<OpenConstruct>,
    /// The block being written, or 0 where no code can run.
    pub block: Word,
    /// The latest block that follows a conditional break. It is no merge block, so it can be a continue target.
    pub after_break: Word,
    pub slots: FxHashMap<Label, ResultSlots>,
    /// For each construct, whether an exit from it skips code.
    left_early: Vec<bool>,
    /// The operands of the `OpLoopMerge` that the current block owes, if it is a loop's header.
    header: Option<Vec<Operand>>,
    /// Where in the code each enclosing loop has its `OpLoopMerge`.
    loop_merges: Vec<usize>,
}

impl BlockCursor {
    pub fn is_reachable(&self) -> bool {
        self.block != 0
    }
}

impl Emitter<'_> {
    pub(super) fn start(&mut self, block: Word) {
        self.w.push(Op::Label, None, Some(block), Vec::new());
        self.blocks.block = block;
    }

    fn end_block(&mut self, op: Op, operands: Vec<Operand>) {
        if let Some(merge) = self.blocks.header.take() {
            self.blocks.loop_merges.push(self.w.code.len());
            self.w.effect(Op::LoopMerge, merge);
        }
        self.w.effect(op, operands);
        self.blocks.block = 0;
    }

    pub(super) fn branch(&mut self, to: Word) {
        self.end_block(Op::Branch, references(&[to]));
    }

    pub(super) fn branch_if(&mut self, condition: Word, [when_true, when_false]: [Word; 2]) {
        self.end_block(Op::BranchConditional, references(&[condition, when_true, when_false]));
    }

    /// Moves on from a loop's header, which can only end in a plain or conditional branch.
    fn leave_header(&mut self) {
        if self.blocks.header.is_some() {
            let body = self.w.fresh();
            self.branch(body);
            self.start(body);
        }
    }

    /// Ends the block with an instruction that has no successor.
    pub(super) fn terminate(&mut self, op: Op) {
        self.terminate_with(op, &[]);
    }

    pub(super) fn terminate_with(&mut self, op: Op, operands: &[Word]) {
        self.end_without_successor(op, references(operands));
    }

    pub(super) fn end_without_successor(&mut self, op: Op, operands: Vec<Operand>) {
        self.leave_header();
        self.end_block(op, operands);
    }

    /// Makes the current block the header of a selection, and gives its merge block.
    pub(super) fn selection_merge(&mut self, hint: Hint) -> Word {
        self.leave_header();
        let control = match hint {
            Hint::Branch => SelectionControl::DONT_FLATTEN,
            Hint::Flatten => SelectionControl::FLATTEN,
            _ => SelectionControl::NONE,
        };
        let merge = self.w.fresh();
        self.w.effect(Op::SelectionMerge, vec![Operand::IdRef(merge), control.into()]);
        merge
    }

    /// Emits a function's body. Unless it `returns`, its exits lead to the code that is emitted next.
    pub(super) fn body(&mut self, function: FunctionId, returns: bool) {
        self.function = &self.module.functions[function];
        self.w.provenance.scope = Some((function, ScopeId::BODY));
        self.ids = vec![0; self.function.insts.len()];
        self.blocks.slots.clear();
        self.blocks.left_early = exits::left_early(self.function);
        if returns { self.region(self.function.body()) } else { self.block(Function::BODY) }
    }

    /// Gives the instructions that are emitted next the source location of `value`.
    fn attribute_to(&mut self, value: Value) {
        let (inst, provenance) = (&self.function[value], &mut self.w.provenance);
        provenance.span = inst.span;
        provenance.scope = provenance.scope.map(|(function, _)| (function, inst.scope));
    }

    fn region(&mut self, region: &[Value]) {
        for &value in region {
            if !self.blocks.is_reachable() {
                break;
            }
            self.attribute_to(value);
            self.notes_before(value);
            match self.function[value].opcode {
                Opcode::Block(label) => self.block(label),
                Opcode::If(label) => self.conditional(value, label),
                Opcode::Switch(label) => self.switch(value, label),
                Opcode::Loop(label) => self.repetition(value, label),
                Opcode::Exit(target) => self.leave(value, target),
                _ => self.instruction(value),
            }
        }
    }

    /// Emits `region` as the construct `label`, which has no branch of its own.
    fn enclose(&mut self, label: Label, kind: FrameKind, merge: Word, region: &[Value]) {
        self.open(Some(label), kind, merge);
        self.region(region);
        self.close();
    }

    /// Opens a switch with only a default.
    fn open_breakable(&mut self, label: Label) {
        let merge = self.selection_merge(Hint::None);
        let (selector, default) = (self.uint(0), self.w.fresh());
        self.open(Some(label), FrameKind::Switch, merge);
        self.end_block(Op::Switch, references(&[selector, default]));
        self.start(default);
    }

    fn block(&mut self, label: Label) {
        if self.blocks.left_early[label.index()] {
            self.open_breakable(label);
        } else {
            self.open(Some(label), FrameKind::Inline, 0);
        }
        self.region(&self.function.constructs[label].regions[0]);
        self.close();
    }

    /// If `region` does nothing but exit, that exit and its target.
    fn bare_exit(&self, region: &[Value]) -> Option<(Value, Label)> {
        match self.function[*region.first()?].opcode {
            Opcode::Exit(target) => Some((region[0], target)),
            _ => None,
        }
    }

    fn conditional(&mut self, value: Value, label: Label) {
        let construct = &self.function.constructs[label];
        let condition = self.id(self.function.operands(value)[0]);
        let is_wrapped = self.blocks.left_early[label.index()];
        if is_wrapped {
            self.open_breakable(label);
        }
        let own = (!is_wrapped).then_some(label);
        let breaking = (0..2).find_map(|arm| {
            let (exit, target) = self.bare_exit(&construct.regions[arm])?;
            (Some(target) != own && self.breaks(target)).then_some((arm, exit, target))
        });
        if let Some((arm, exit, target)) = breaking {
            let out = self.edge(exit, target);
            self.break_if(condition, arm == 0, out);
            self.open(own, FrameKind::Inline, 0);
            self.region(&construct.regions[1 - arm]);
        } else {
            let merge = self.selection_merge(construct.hint);
            self.open(own, FrameKind::Selection, merge);
            let blocks = self.arm_blocks(label);
            self.branch_if(condition, [blocks[0], blocks[1]]);
            self.arms(label, &blocks, merge);
        }
        self.close();
        if is_wrapped {
            self.close();
        }
    }

    fn switch(&mut self, value: Value, label: Label) {
        let construct = &self.function.constructs[label];
        let selector = self.function.operands(value)[0];
        let (scalar, selector) = (numeric(self.ty(selector)).scalar, self.id(selector));
        let merge = self.selection_merge(construct.hint);
        self.open(Some(label), FrameKind::Switch, merge);
        let blocks = self.arm_blocks(label);
        let mut operands = references(&[selector, blocks[construct.cases.len()]]);
        for (cases, &block) in construct.cases.iter().zip(&blocks) {
            operands.extend(cases.iter().flat_map(|&case| [literal(scalar, case), Operand::IdRef(block)]));
        }
        self.end_block(Op::Switch, operands);
        self.arms(label, &blocks, merge);
        self.close();
    }

    /// The first block of each region. One that does nothing is the merge block itself, but only one:
    /// phis tell edges apart by their blocks.
    fn arm_blocks(&mut self, label: Label) -> Vec<Word> {
        let regions = &self.function.constructs[label].regions;
        let mut blocks: Vec<Word> = regions.iter().map(|_| self.w.fresh()).collect();
        let empty = (0..regions.len()).rev().find_map(|arm| {
            let (exit, target) = self.bare_exit(&regions[arm])?;
            self.ends_innermost(target).then_some((arm, exit, target))
        });
        if let Some((arm, exit, target)) = empty {
            blocks[arm] = self.edge(exit, target);
        }
        blocks
    }

    fn arms(&mut self, label: Label, blocks: &[Word], merge: Word) {
        let construct = &self.function.constructs[label];
        let scope = self.w.scope();
        for (arm, (region, &block)) in construct.regions.iter().zip(blocks).enumerate() {
            if block != merge && construct.cases.get(arm).is_none_or(|cases| !cases.is_empty()) {
                self.start(block);
                self.region(region);
                self.w.end_scope(scope);
            }
        }
    }

    fn repetition(&mut self, value: Value, label: Label) {
        let construct = &self.function.constructs[label];
        let initial = self.ids(self.function.operands(value));
        let entry = self.blocks.block;
        let [header, next, merge] = [(); 3].map(|()| self.w.fresh());
        self.branch(header);
        self.start(header);
        let first_phi = self.w.code.len();
        for (&parameter, &id) in construct.parameters.iter().zip(&initial) {
            self.ids[parameter.index()] = self.op(Op::Phi, self.ty(parameter), &[id, entry]);
        }
        let control = match construct.hint {
            Hint::Loop => LoopControl::DONT_UNROLL,
            Hint::Unroll(_) => LoopControl::UNROLL,
            _ => LoopControl::NONE,
        };
        self.blocks.header = Some(vec![Operand::IdRef(merge), Operand::IdRef(next), control.into()]);
        self.open(Some(label), FrameKind::Loop, merge);

        let (region, repeat) = match construct.regions[0].split_last() {
            Some((&last, region)) if self.function[last].opcode == Opcode::Repeat(label) => {
                (region, Some(last))
            }
            _ => (construct.regions[0].as_slice(), None),
        };
        self.iteration(region, next);
        let values = match repeat.filter(|_| self.blocks.is_reachable()) {
            Some(repeat) => {
                self.notes_before(repeat);
                self.ids(self.function.operands(repeat))
            }
            None => {
                construct.parameters.iter().map(|&parameter| self.undefined(self.ty(parameter))).collect()
            }
        };
        self.attribute_to(value);
        let latch = self.enter_latch(next);
        for (index, &id) in values.iter().enumerate() {
            self.w.code[first_phi + index].0.operands.extend(references(&[id, latch]));
            self.w.pinned.push(id);
        }
        self.branch(header);
        self.close();
    }

    /// Emits a loop's region. If only straight code follows a `block` that is left early, that code
    /// becomes the continue target `next`, and the block's exits are continues.
    fn iteration(&mut self, region: &[Value], next: Word) {
        let ends_block = |&value: &Value| match self.function[value].opcode {
            Opcode::Exit(_) | Opcode::Op(stdlib::Op::Discard | stdlib::Op::DispatchMesh) => true,
            opcode => opcode.construct().is_some(),
        };
        if let Some(position) = region.iter().rposition(ends_block)
            && let Opcode::Block(body) = self.function[region[position]].opcode
            && self.blocks.left_early[body.index()]
        {
            self.region(&region[..position]);
            if self.blocks.is_reachable() {
                self.notes_before(region[position]);
                self.enclose(body, FrameKind::Body, next, &self.function.constructs[body].regions[0]);
            }
            self.region(&region[position + 1..]);
        } else {
            self.region(region);
        }
    }

    /// Makes the current block the continue target, which a loop needs even if nothing reaches it.
    fn enter_latch(&mut self, next: Word) -> Word {
        if !self.blocks.is_reachable() {
            self.start(next);
        } else if self.blocks.block != next && self.blocks.block != self.blocks.after_break {
            self.branch(next);
            self.start(next);
        }
        let loop_merge = self.blocks.loop_merges.pop().expect("the header has ended");
        self.w.code[loop_merge].0.operands[1] = Operand::IdRef(self.blocks.block);
        self.blocks.block
    }
}
