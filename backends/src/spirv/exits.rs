//! Takes an IR exit to its target. Where SPIR-V has no such branch, it goes by way of the merge blocks in between.
//!
//! An exit in the IR may cross any number of constructs. A branch may only end the innermost
//! construct, break from the innermost loop or switch, or continue the innermost loop. So:
//!
//! - A `block` or `if` that is left early becomes a `switch` with only a default, to break from.
//! - An exit that crosses a loop or switch breaks from that one first. At its merge block, phis
//!   tell which exit was meant and carry its values, and the exit sets out again from there. Exits
//!   that go the same way share a branch and their phis, so that a level costs the same for any number.
//! - An exit after which nothing would run anyway falls from merge block to merge block.

use std::rc::Rc;

use codegen::ir::{Function, Label, Opcode, Type, Value};
use rspirv::spirv::{Op, Word};
use smallvec::SmallVec;

use super::Emitter;
use super::writer::Ids;

/// What an IR construct has become.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FrameKind {
    /// Nothing: its code continues the current block.
    Inline,
    Selection,
    Switch,
    Loop,
    /// A loop's body. Its merge block is the loop's continue target.
    Body,
}

/// A construct that is being emitted.
pub struct OpenConstruct {
    /// The construct's label in the IR. `None` if exits know it by the switch around it.
    label: Option<Label>,
    kind: FrameKind,
    merge: Word,
    edges: Vec<MergeEdge>,
    scope: usize,
}

/// A branch to a merge block.
struct MergeEdge {
    from: Word,
    exits: Exits,
}

/// Which phi carries a value of an exit: its type, and how many values of that type come before it.
type PhiSlot = (Type, u32);

/// Exits that travel together, of which one is being taken.
#[derive(Clone)]
struct Exits {
    targets: SmallVec<[Label; 2]>,
    /// If there are several targets, the id of a value that says which of them is being exited.
    meant: Word,
    /// The phis that carry the exits' values, sorted. All exits to one target share the list.
    slots: Rc<[PhiSlot]>,
    /// The id of the value in each of `slots`.
    values: Ids,
}

impl Exits {
    /// The value in `slot`, which is looked for first at `likely`.
    fn value(&self, slot: PhiSlot, likely: usize) -> Option<Word> {
        let index = if self.slots.get(likely) == Some(&slot) {
            likely
        } else {
            self.slots.binary_search(&slot).ok()?
        };
        Some(self.values[index])
    }
}

/// The slots of one construct's results.
#[derive(Clone)]
pub struct ResultSlots {
    sorted: Rc<[PhiSlot]>,
    /// For each slot, the index of the construct's result that it carries.
    results: Rc<[usize]>,
}

/// For each construct, whether some exit from it skips code.
pub fn left_early(function: &Function) -> Vec<bool> {
    let mut early = vec![false; function.constructs.len()];
    find_early_exits(function, Function::BODY, &mut Vec::new(), &mut early);
    early
}

/// Sets `early` for each construct that an exit inside `label` leaves early. `path` has each enclosing construct,
/// with whether it is the last of its region and can be broken from.
fn find_early_exits(
    function: &Function,
    label: Label,
    path: &mut Vec<(Label, bool, bool)>,
    early: &mut [bool],
) {
    for region in &function.constructs[label].regions {
        for (position, &value) in region.iter().enumerate() {
            let opcode = function[value].opcode;
            if let Some(inner) = opcode.construct() {
                path.push((
                    inner,
                    position + 1 == region.len(),
                    matches!(opcode, Opcode::Loop(_) | Opcode::Switch(_)),
                ));
                find_early_exits(function, inner, path, early);
                path.pop();
            } else if let Opcode::Exit(target) = opcode {
                let inside =
                    path.iter().rposition(|&(label, ..)| label == target).map_or(0, |depth| depth + 1);
                let outermost =
                    path[inside..].iter().find(|&&(_, is_last, is_breakable)| !is_last || is_breakable);
                early[target.index()] |= outermost.is_some_and(|&(_, is_last, _)| !is_last);
            }
        }
    }
}

impl Emitter<'_> {
    pub(super) fn open(&mut self, label: Option<Label>, kind: FrameKind, merge: Word) {
        self.blocks.frames.push(OpenConstruct {
            label,
            kind,
            merge,
            edges: Vec::new(),
            scope: self.w.scope(),
        });
    }

    /// The frame whose merge block an exit from `target` goes to next; `None` if it returns.
    fn next_hop(&self, target: Label) -> Option<usize> {
        let frames = &self.blocks.frames;
        let depth = frames.iter().rposition(|frame| frame.label == Some(target))?;
        let innermost = |kinds: &[FrameKind]| {
            (depth + 1..frames.len()).rfind(|&inner| kinds.contains(&frames[inner].kind))
        };
        let breakable = innermost(&[FrameKind::Switch, FrameKind::Loop]);
        // More is legal, but GLSL and HLSL have no way to break a loop from inside a switch, so consumers
        // seldom see it, and Mesa mistranslates a continue from inside two switches.
        let switches = || frames[depth + 1..].iter().filter(|frame| frame.kind == FrameKind::Switch).count();
        let inner = match frames[depth].kind {
            FrameKind::Body if innermost(&[FrameKind::Loop]).is_none() && switches() <= 1 => None,
            FrameKind::Body | FrameKind::Switch | FrameKind::Loop => breakable,
            FrameKind::Inline | FrameKind::Selection => {
                breakable.or_else(|| innermost(&[FrameKind::Selection]))
            }
        };
        Some(inner.unwrap_or(depth))
    }

    /// Whether an exit from `target` starts with a break or a continue, which needs no selection around it.
    pub(super) fn breaks(&self, target: Label) -> bool {
        let kind = self.next_hop(target).map(|hop| self.blocks.frames[hop].kind);
        matches!(kind, Some(FrameKind::Switch | FrameKind::Loop | FrameKind::Body))
    }

    /// Whether an exit from `target` starts with a branch to the innermost construct's merge block.
    pub(super) fn ends_innermost(&self, target: Label) -> bool {
        self.next_hop(target) == Some(self.blocks.frames.len() - 1)
    }

    fn slots(&mut self, target: Label) -> ResultSlots {
        let function = self.function;
        let slots = self.blocks.slots.entry(target).or_insert_with(|| {
            let types = function.constructs[target].results.iter().map(|&result| function[result].ty);
            let mut results: Vec<(Type, usize)> = types.zip(0..).collect();
            tiny_sort::stable::sort(&mut results);
            let of_each_type = results.chunk_by(|a, b| a.0 == b.0);
            ResultSlots {
                sorted: of_each_type.flat_map(|run| run.iter().map(|result| result.0).zip(0..)).collect(),
                results: results.iter().map(|result| result.1).collect(),
            }
        });
        slots.clone()
    }

    /// The target and the values of an `exit` instruction.
    fn exit(&mut self, exit: Value, target: Label) -> Exits {
        let (operands, slots) = (self.function.operands(exit), self.slots(target));
        let values = slots.results.iter().map(|&result| self.id(operands[result])).collect();
        Exits { targets: SmallVec::from_slice(&[target]), meant: 0, slots: slots.sorted, values }
    }

    /// Notes that the current block may take `exit`, and gives the block to branch to for that.
    pub(super) fn edge(&mut self, exit: Value, target: Label) -> Word {
        let exits = self.exit(exit, target);
        self.add_edge(exits)
    }

    fn add_edge(&mut self, exits: Exits) -> Word {
        let hop = self.next_hop(exits.targets[0]).expect("a return takes no edge");
        let frame = &mut self.blocks.frames[hop];
        frame.edges.push(MergeEdge { from: self.blocks.block, exits });
        frame.merge
    }

    pub(super) fn leave(&mut self, exit: Value, target: Label) {
        let exits = self.exit(exit, target);
        self.send(exits);
    }

    fn send(&mut self, exits: Exits) {
        match self.next_hop(exits.targets[0]) {
            None => self.terminate(Op::Return),
            Some(hop) if self.blocks.frames[hop].kind == FrameKind::Inline => self.arrive(&exits),
            Some(_) => {
                let merge = self.add_edge(exits);
                self.branch(merge);
            }
        }
    }

    /// Breaks to the block `out` if `condition` is `when`, and goes on in a new block otherwise.
    pub(super) fn break_if(&mut self, condition: Word, when: bool, out: Word) {
        let on = self.w.fresh();
        self.branch_if(condition, if when { [out, on] } else { [on, out] });
        self.start(on);
        self.blocks.after_break = on;
    }

    /// Gives the ids of their values to the results of the only target of `exits`.
    fn arrive(&mut self, exits: &Exits) {
        let results = &self.function.constructs[exits.targets[0]].results;
        let slots = self.slots(exits.targets[0]);
        for (index, (&slot, &result)) in slots.sorted.iter().zip(slots.results.iter()).enumerate() {
            self.ids[results[result].index()] =
                exits.value(slot, index).expect("an exit carries every result");
        }
    }

    /// Ends the innermost construct. At its merge block, sends on the exits that are only passing through.
    pub(super) fn close(&mut self) {
        let frame = self.blocks.frames.pop().expect("a construct is open");
        if frame.kind == FrameKind::Inline {
            return;
        }
        self.w.end_scope(frame.scope);
        if frame.edges.is_empty() {
            if frame.kind != FrameKind::Body {
                self.start(frame.merge);
                self.terminate(Op::Unreachable);
            }
            return;
        }
        self.start(frame.merge);
        let merged = self.merge(&frame.edges);
        // There are three ways on at most: one continue, any number of breaks, and one exit that is neither.
        let way = |&target: &Label| match self.next_hop(target).map(|hop| self.blocks.frames[hop].kind) {
            Some(FrameKind::Body) => 0,
            Some(FrameKind::Switch | FrameKind::Loop) => 1,
            _ => 2,
        };
        let mut targets = merged.targets.clone();
        tiny_sort::stable::sort_by_key(&mut targets, way);
        let part = |targets: &[Label]| Exits { targets: targets.into(), ..merged.clone() };
        let mut ways: SmallVec<[Exits; 3]> = targets.chunk_by(|a, b| way(a) == way(b)).map(part).collect();
        let last = ways.pop().expect("there is an edge");
        for exits in ways {
            let (tested, when) =
                if let [only] = exits.targets[..] { (only, true) } else { (last.targets[0], false) };
            let number = self.uint(tested.index() as u32);
            let condition = self.op(Op::IEqual, Type::BOOL, &[merged.meant, number]);
            let out = self.add_edge(exits);
            self.break_if(condition, when, out);
        }
        if Some(last.targets[0]) == frame.label { self.arrive(&last) } else { self.send(last) }
    }

    /// Emits the phis of a merge block.
    fn merge(&mut self, edges: &[MergeEdge]) -> Exits {
        let mut targets: SmallVec<[Label; 2]> =
            edges.iter().flat_map(|edge| &edge.exits.targets).copied().collect();
        tiny_sort::stable::sort(&mut targets);
        targets.dedup();
        let lists = edges.chunk_by(|a, b| Rc::ptr_eq(&a.exits.slots, &b.exits.slots));
        let mut slots: Vec<PhiSlot> = lists.flat_map(|run| run[0].exits.slots.iter()).copied().collect();
        tiny_sort::stable::sort(&mut slots);
        slots.dedup();
        let meant = self.phi(Type::UINT, edges, |this, exits| match exits.targets[..] {
            [only] => this.uint(only.index() as u32),
            _ => exits.meant,
        });
        let value = |(index, &slot): (usize, &PhiSlot)| {
            self.phi(slot.0, edges, |this, exits| {
                exits.value(slot, index).unwrap_or_else(|| this.undefined(slot.0))
            })
        };
        Exits { targets, meant, values: slots.iter().enumerate().map(value).collect(), slots: slots.into() }
    }

    fn phi(&mut self, ty: Type, edges: &[MergeEdge], value: impl Fn(&mut Self, &Exits) -> Word) -> Word {
        let operands: Ids = edges.iter().flat_map(|edge| [value(self, &edge.exits), edge.from]).collect();
        if operands.iter().step_by(2).all(|&id| id == operands[0]) {
            operands[0]
        } else {
            self.op(Op::Phi, ty, &operands)
        }
    }
}
