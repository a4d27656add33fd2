//! Replaces a small `if` that only chooses between values with `select`.
//!
//! Both arms then always run, so they must be safe to speculate. Derivatives and wave operations never
//! are: their results depend on which lanes arrive together. `[branch]` keeps an `if`, and `[flatten]`
//! lifts the limit on its size. A constant buffer that only a branch reads may be unbound when the branch is not
//! taken, so a load from one is only speculated where that buffer is sure to be read anyway.
//!
//! An `if` that stays has its arms swapped if that saves a `not`.

use config::Options;
use rustc_hash::FxHashSet;
use stdlib::{Class, Effect, Form, Op, Slot};

use super::cost::cost;
use super::{Hook, Rewriter, rewrite};
use crate::ir::debug::{VariablePart, Whereabouts};
use crate::ir::{Function, FunctionId, Hint, Label, Module, Opcode, Space, Types, Value, Values};

/// The most that both arms together may cost.
const MAX_COST: u32 = 12;

pub fn flatten_branches(module: &mut Module, id: FunctionId, options: &Options) {
    let function = &module.functions[id];
    // Where vectors stay whole, the copy also folds what `lanes` has uncovered.
    if function.constructs.len() == 1 && !options.target.capabilities().has_composites {
        return;
    }
    let mut selection = Selection {
        function,
        types: &module.types,
        flat: vec![false; function.constructs.len()],
        may_escape: vec![false; function.constructs.len()],
        is_all_bound: options.all_resources_bound,
        bound: FxHashSet::default(),
    };
    find_escapes(function, function.body(), &mut selection.may_escape);
    selection.region(function.body());
    let mut flattener = Flattener { flat: selection.flat, is_speculating: false };
    rewrite(module, id, &mut flattener);
}

/// Picks the `if`s to flatten.
struct Selection<'a> {
    function: &'a Function,
    types: &'a Types,
    /// For each construct, whether it is an `if` to flatten.
    flat: Vec<bool>,
    /// For each construct, whether an exit inside it leads past what follows it.
    may_escape: Vec<bool>,
    is_all_bound: bool,
    /// The constant buffers that are read whenever the region being looked at runs.
    bound: FxHashSet<Value>,
}

impl Selection<'_> {
    /// Adds to `bound` the buffers that are read whenever `region` is entered. Returns those that are new.
    fn note_bound(&mut self, region: &[Value]) -> Values {
        let is_passed = |&&value: &&Value| {
            self.function[value].opcode.construct().is_none_or(|label| !self.may_escape[label.index()])
        };
        let buffers: Values =
            region.iter().take_while(is_passed).filter_map(|&value| self.buffer_read_by(value)).collect();
        buffers.into_iter().filter(|&buffer| self.bound.insert(buffer)).collect()
    }

    /// The handle of the constant buffer that `value` loads from.
    fn buffer_read_by(&self, value: Value) -> Option<Value> {
        let function = self.function;
        let handle = match function[value].opcode {
            Opcode::Op(Op::LoadRow) => function.slot(value, Slot::Handle),
            Opcode::Op(Op::Load) => function.slot(function.root(function.operands(value)[0]), Slot::Handle),
            _ => None,
        }?;
        let is_constant = self.types.handle(function[handle].ty)?.kind.class == Class::Cbv;
        (is_constant && matches!(function[handle].opcode, Opcode::Binding(_))).then_some(handle)
    }

    /// Decides on the branches in `region`, and returns its cost if all but its end can be speculated.
    fn region(&mut self, region: &[Value]) -> Option<u32> {
        let mut newly_bound = self.note_bound(region);
        let mut total = Some(0);
        for &value in region {
            let price = match self.function[value].opcode {
                Opcode::Exit(_) => Some(0),
                Opcode::Block(label) | Opcode::If(label) | Opcode::Switch(label) | Opcode::Loop(label) => {
                    self.construct(value, label)
                }
                _ => self.is_speculable(value).then(|| cost(self.function, value)),
            };
            newly_bound.extend(self.buffer_read_by(value).filter(|&buffer| self.bound.insert(buffer)));
            total = total.zip(price).map(|(total, price)| total + price);
        }
        newly_bound.iter().for_each(|buffer| _ = self.bound.remove(buffer));
        total.filter(|_| self.is_all_bound || newly_bound.is_empty())
    }

    fn construct(&mut self, value: Value, label: Label) -> Option<u32> {
        let function = self.function;
        let construct = &function.constructs[label];
        // Every region is visited, even after one that has no cost.
        let costs: Vec<_> = construct.regions.iter().map(|region| self.region(region)).collect();
        let total = costs.into_iter().sum::<Option<u32>>()?;
        let [&a, &b] = [construct.regions.first()?.last()?, construct.regions.get(1)?.last()?];
        let is_selectable = |&value: &Value| {
            function[value].ty.numeric().is_some_and(|numeric| !matches!(numeric.form, Form::Matrix(..)))
        };
        let is_choice = function[value].opcode == Opcode::If(label)
            && matches!(function[a].opcode, Opcode::Exit(_))
            && function[a].opcode == function[b].opcode
            && function.operands(a).iter().all(is_selectable);
        let is_wanted = match construct.hint {
            Hint::Branch => total == 0 && function.operands(a).is_empty(),
            hint => hint == Hint::Flatten || total <= MAX_COST,
        };
        self.flat[label.index()] = is_choice && is_wanted;
        let goes_on = function[a].opcode == Opcode::Exit(label);
        (is_choice && is_wanted && goes_on).then(|| total + function.operands(a).len() as u32)
    }

    fn is_speculable(&self, value: Value) -> bool {
        let function = self.function;
        let operands = function.operands(value);
        match function[value].opcode {
            Opcode::Construct => true,
            Opcode::Extract | Opcode::Insert | Opcode::Access => function.is_constant(operands[1]),
            Opcode::Op(Op::Div | Op::Rem) => {
                function.is_constant(operands[1])
                    || function[value].ty.numeric().is_some_and(|ty| ty.scalar.is_float())
            }
            Opcode::Op(Op::Contents) => matches!(function[operands[0]].opcode, Opcode::Binding(_)),
            Opcode::Op(Op::LoadRow) => {
                self.buffer_read_by(value).is_some() && function.is_constant(operands[1])
            }
            Opcode::Op(Op::Load) => {
                let is_input = self.types.space(function[operands[0]].ty) == Some(Space::Input);
                (is_input || self.buffer_read_by(value).is_some()) && is_fixed(function, operands[0])
            }
            Opcode::Op(op) => {
                op.effect() == Effect::Pure && op != Op::HeapHandle && !op.slots().contains(&Slot::Handle)
            }
            _ => false,
        }
    }
}

/// Whether all the indices that lead to `pointer` are constants.
fn is_fixed(function: &Function, pointer: Value) -> bool {
    match (function[pointer].opcode, function.operands(pointer)) {
        (Opcode::Access, &[whole, index]) => function.is_constant(index) && is_fixed(function, whole),
        _ => true,
    }
}

/// Fills in whether each construct in `region` may be left for an outer one. Returns the outermost construct that
/// an exit in `region` leaves.
fn find_escapes(function: &Function, region: &[Value], may_escape: &mut [bool]) -> Option<Label> {
    let outermost = region.iter().filter_map(|&value| match function[value].opcode {
        Opcode::Exit(label) => Some(label),
        opcode => {
            let label = opcode.construct()?;
            let regions = function.constructs[label].regions.iter();
            let outermost = regions.filter_map(|inner| find_escapes(function, inner, may_escape)).min()?;
            may_escape[label.index()] = outermost < label;
            Some(outermost)
        }
    });
    outermost.min()
}

struct Flattener {
    flat: Vec<bool>,
    /// Whether the arm of a flattened `if` is being copied.
    is_speculating: bool,
}

impl Hook for Flattener {
    /// What an arm assigns is only the variable's value if that arm is chosen.
    fn note(&mut self, rewriter: &mut Rewriter, part: VariablePart, old: &Whereabouts) {
        rewriter.copy_note(part, if self.is_speculating { &Whereabouts::Gone } else { old });
    }

    fn instruction(&mut self, rewriter: &mut Rewriter, old: Value) {
        let Opcode::If(label) = rewriter.old[old].opcode else { return rewriter.copy(self, old) };
        let construct = &rewriter.old.constructs[label];
        let mut condition = rewriter.get(rewriter.old.operands(old)[0]);
        let mut arms = [&construct.regions[0], &construct.regions[1]];
        if let Some([opposite]) = rewriter.builder.matches(condition, Opcode::Op(Op::Not)) {
            condition = opposite;
            arms.reverse();
        }
        if !self.flat[label.index()] {
            let new = rewriter.builder.open_if(condition, construct.hint);
            rewriter.set_label(label, new);
            rewriter.region(self, arms[0]);
            rewriter.builder.next_region();
            rewriter.region(self, arms[1]);
            let results = rewriter.builder.close(new);
            return rewriter.unpack(self, &construct.results, &results);
        }
        let was_speculating = std::mem::replace(&mut self.is_speculating, true);
        let [if_true, if_false] = arms.map(|arm| {
            rewriter.region(self, &arm[..arm.len() - 1]);
            rewriter.notes_before(self, arm[arm.len() - 1]);
            rewriter.operands(arm[arm.len() - 1])
        });
        self.is_speculating = was_speculating;
        rewriter.attribute_to(old);
        let chosen = if_true.iter().zip(if_false).map(|(&a, b)| rewriter.builder.select(condition, a, b));
        let chosen: Values = chosen.collect();
        match rewriter.old[arms[0][arms[0].len() - 1]].opcode {
            Opcode::Exit(outer) if outer != label => rewriter.builder.exit(rewriter.label(outer), &chosen),
            _ => rewriter.unpack(self, &construct.results, &chosen),
        }
    }
}
