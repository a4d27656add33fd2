//! Replaces a small `if` that only chooses between values with `select`.
//!
//! Both arms then always run, so they must be safe to speculate. Derivatives and wave operations never
//! are: their results depend on which lanes arrive together. `[branch]` keeps an `if`, and `[flatten]`
//! lifts the limit on its size. An `if` that stays has its arms swapped if that saves a `not`.

use stdlib::{Effect, Form, Op, Slot};

use super::cost::cost;
use super::{Hook, Rewriter, rewrite};
use crate::ir::{Function, FunctionId, Hint, Label, Module, Opcode, Space, Types, Value, Values};

/// The most that both arms together may cost.
const MAX_COST: u32 = 12;

pub fn flatten_branches(module: &mut Module, id: FunctionId) {
    let function = &module.functions[id];
    let mut survey = Survey { function, types: &module.types, flat: vec![false; function.constructs.len()] };
    survey.region(function.body());
    let mut flattener = Flattener { flat: survey.flat };
    rewrite(module, id, &mut flattener);
}

struct Survey<'a> {
    function: &'a Function,
    types: &'a Types,
    /// For each construct, whether it is an `if` to flatten.
    flat: Vec<bool>,
}

impl Survey<'_> {
    /// Decides on the branches in `region`, and returns its cost if all but its end can be speculated.
    fn region(&mut self, region: &[Value]) -> Option<u32> {
        let mut total = Some(0);
        for &value in region {
            let price = match self.function[value].opcode {
                Opcode::Exit(_) => Some(0),
                Opcode::Block(label) | Opcode::If(label) | Opcode::Switch(label) | Opcode::Loop(label) => {
                    self.construct(value, label)
                }
                _ => self.is_speculable(value).then(|| cost(self.function, value)),
            };
            total = total.zip(price).map(|(total, price)| total + price);
        }
        total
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
            Opcode::Op(Op::Contents) => self.is_constant_buffer(operands[0]),
            Opcode::Op(Op::LoadRow) => {
                self.is_constant_buffer(operands[0]) && function.is_constant(operands[1])
            }
            Opcode::Op(Op::Load) => self.is_safe_to_load(operands[0]),
            Opcode::Op(op) => {
                op.effect() == Effect::Pure && op != Op::HeapHandle && !op.slots().contains(&Slot::Handle)
            }
            _ => false,
        }
    }

    fn is_constant_buffer(&self, handle: Value) -> bool {
        matches!(self.function[handle].opcode, Opcode::Binding(_))
            && self
                .types
                .handle(self.function[handle].ty)
                .is_some_and(|ty| ty.kind.class == stdlib::Class::Cbv)
    }

    /// Whether `pointer` is a fixed place in an input or a constant buffer.
    fn is_safe_to_load(&self, pointer: Value) -> bool {
        match self.function[pointer].opcode {
            Opcode::Access => {
                self.is_speculable(pointer) && self.is_safe_to_load(self.function.operands(pointer)[0])
            }
            Opcode::Op(Op::Contents) => self.is_speculable(pointer),
            _ => self.types.space(self.function[pointer].ty) == Some(Space::Input),
        }
    }
}

struct Flattener {
    flat: Vec<bool>,
}

impl Hook for Flattener {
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
        let [if_true, if_false] = arms.map(|arm| {
            rewriter.region(self, &arm[..arm.len() - 1]);
            rewriter.operands(arm[arm.len() - 1])
        });
        rewriter.attribute_to(old);
        let chosen = if_true.iter().zip(if_false).map(|(&a, b)| rewriter.builder.select(condition, a, b));
        let chosen: Values = chosen.collect();
        match rewriter.old[arms[0][arms[0].len() - 1]].opcode {
            Opcode::Exit(outer) if outer != label => rewriter.builder.exit(rewriter.label(outer), &chosen),
            _ => rewriter.unpack(self, &construct.results, &chosen),
        }
    }
}
