//! Exits that SPIR-V has no branch for.
//!
//! An exit in the IR may cross any number of constructs. A branch may only end the innermost
//! construct, break from the innermost loop or switch, or continue the innermost loop. So:
//!
//! - A `block` or `if` that is left early becomes a `switch` with only a default, to break from.
//! - An exit that crosses a loop or switch breaks from that one first. At its merge block, phis
//!   tell which exit was meant and carry its values, and the exit sets out again from there.
//! - An exit after which nothing would run anyway falls from merge block to merge block.

use codegen::ir::{Function, Label, Opcode, Type, Value};
use rspirv::spirv::{Op, Word};

use super::Emitter;
use super::writer::Ids;

/// What an IR construct has become.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Nothing: its code continues the current block.
    Inline,
    Selection,
    Switch,
    Loop,
    /// A loop's body. Its merge block is the loop's continue target.
    Body,
}

/// A construct that is being emitted.
pub struct Frame {
    /// `None` if exits know it by the switch around it.
    label: Option<Label>,
    kind: Kind,
    merge: Word,
    edges: Vec<Edge>,
    scope: usize,
}

/// A branch to a merge block, on the way out of `target`.
struct Edge {
    from: Word,
    target: Label,
    values: Ids,
}

/// For each construct, whether some exit from it skips code.
pub fn left_early(function: &Function) -> Vec<bool> {
    let mut early = vec![false; function.constructs.len()];
    find_early_exits(function, Function::BODY, &mut Vec::new(), &mut early);
    early
}

/// `path` has each enclosing construct, with whether it is the last of its region and can be broken from.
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
    pub(super) fn open(&mut self, label: Option<Label>, kind: Kind, merge: Word) {
        self.flow.frames.push(Frame { label, kind, merge, edges: Vec::new(), scope: self.w.scope() });
    }

    /// The frame whose merge block an exit from `target` goes to next; `None` if it returns.
    fn next_hop(&self, target: Label) -> Option<usize> {
        let frames = &self.flow.frames;
        let depth = frames.iter().rposition(|frame| frame.label == Some(target))?;
        let innermost =
            |kinds: &[Kind]| (depth + 1..frames.len()).rfind(|&inner| kinds.contains(&frames[inner].kind));
        let breakable = innermost(&[Kind::Switch, Kind::Loop]);
        // More is legal, but naga takes a loop's break inside a switch for the switch's, and Mesa
        // mistranslates a continue from inside two switches.
        let switches = || frames[depth + 1..].iter().filter(|frame| frame.kind == Kind::Switch).count();
        let inner = match frames[depth].kind {
            Kind::Body if innermost(&[Kind::Loop]).is_none() && switches() <= 1 => None,
            Kind::Body | Kind::Switch | Kind::Loop => breakable,
            Kind::Inline | Kind::Selection => breakable.or_else(|| innermost(&[Kind::Selection])),
        };
        Some(inner.unwrap_or(depth))
    }

    /// Whether an exit from `target` starts with a break or a continue, which needs no selection around it.
    pub(super) fn breaks(&self, target: Label) -> bool {
        let kind = self.next_hop(target).map(|hop| self.flow.frames[hop].kind);
        matches!(kind, Some(Kind::Switch | Kind::Loop | Kind::Body))
    }

    /// Whether an exit from `target` starts with a branch to the innermost construct's merge block.
    pub(super) fn ends_innermost(&self, target: Label) -> bool {
        self.next_hop(target) == Some(self.flow.frames.len() - 1)
    }

    /// Notes that the current block may leave `target`, and gives the block to branch to for that.
    pub(super) fn edge(&mut self, target: Label, values: Ids) -> Word {
        let hop = self.next_hop(target).expect("a return takes no edge");
        let frame = &mut self.flow.frames[hop];
        frame.edges.push(Edge { from: self.flow.block, target, values });
        frame.merge
    }

    /// The ids that an `exit` instruction carries.
    pub(super) fn exit_values(&mut self, exit: Value, target: Label) -> Ids {
        let operands = self.function.operands(exit);
        for (operand, &result) in operands.iter().zip(&self.function.constructs[target].results) {
            if self.non_uniform.contains(operand) {
                self.non_uniform.insert(result);
            }
        }
        self.ids(operands)
    }

    pub(super) fn leave(&mut self, target: Label, values: Ids) {
        match self.next_hop(target) {
            None => self.terminate(Op::Return),
            Some(hop) if self.flow.frames[hop].kind == Kind::Inline => self.set_results(target, &values),
            Some(_) => {
                let merge = self.edge(target, values);
                self.branch(merge);
            }
        }
    }

    /// Breaks out towards `target` if `condition` is `when`, and goes on in a new block otherwise.
    pub(super) fn leave_if(&mut self, condition: Word, when: bool, target: Label, values: Ids) {
        let (out, on) = (self.edge(target, values), self.w.fresh());
        self.branch_if(condition, if when { [out, on] } else { [on, out] });
        self.start(on);
        self.flow.after_break = on;
    }

    fn set_results(&mut self, label: Label, values: &[Word]) {
        for (result, &id) in self.function.constructs[label].results.iter().zip(values) {
            self.ids[result.index()] = id;
        }
    }

    /// Ends the innermost construct. At its merge block, sends on the exits that are only passing through.
    pub(super) fn close(&mut self) {
        let frame = self.flow.frames.pop().expect("a construct is open");
        if frame.kind == Kind::Inline {
            return;
        }
        self.w.end_scope(frame.scope);
        if frame.edges.is_empty() {
            if frame.kind != Kind::Body {
                self.start(frame.merge);
                self.terminate(Op::Unreachable);
            }
            return;
        }
        self.start(frame.merge);
        let mut targets: Vec<Label> = frame.edges.iter().map(|edge| edge.target).collect();
        // The one that is not a break comes last, where it needs no condition.
        targets.sort_by_cached_key(|&target| (Some(target) == frame.label || !self.breaks(target), target));
        targets.dedup();
        let arrivals: Vec<Ids> = targets.iter().map(|&target| self.arrivals(&frame.edges, target)).collect();
        let flags: Ids =
            targets[..targets.len() - 1].iter().map(|&target| self.flag(&frame.edges, target)).collect();
        for (index, (&target, values)) in targets.iter().zip(arrivals).enumerate() {
            match flags.get(index) {
                Some(&flag) => self.leave_if(flag, true, target, values),
                None if Some(target) == frame.label => self.set_results(target, &values),
                None => self.leave(target, values),
            }
        }
    }

    /// The values that `edges` bring for `target`.
    fn arrivals(&mut self, edges: &[Edge], target: Label) -> Ids {
        let results = self.function.constructs[target].results.iter().enumerate();
        let arrival = |(index, &result): (usize, &Value)| {
            let ty = self.ty(result);
            let undefined = self.undefined(ty);
            self.phi(ty, edges, |edge| if edge.target == target { edge.values[index] } else { undefined })
        };
        results.map(arrival).collect()
    }

    /// Whether the edge that was taken is one for `target`.
    fn flag(&mut self, edges: &[Edge], target: Label) -> Word {
        let [no, yes] = [0, 1].map(|bits| self.constant(Type::BOOL, bits));
        self.phi(Type::BOOL, edges, |edge| if edge.target == target { yes } else { no })
    }

    fn phi(&mut self, ty: Type, edges: &[Edge], value: impl Fn(&Edge) -> Word) -> Word {
        let first = value(&edges[0]);
        if edges.iter().all(|edge| value(edge) == first) {
            return first;
        }
        let operands: Vec<Word> = edges.iter().flat_map(|edge| [value(edge), edge.from]).collect();
        self.op(Op::Phi, ty, &operands)
    }
}
