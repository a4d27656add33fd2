//! What each value depends on, by data and by control.
//!
//! An instruction depends on its operands and on the construct that it stands in. A construct depends on
//! its condition and on its exits. A result or parameter depends on what each exit or repeat gives it,
//! and a variable on the stores to it.

use rustc_hash::FxHashMap;
use stdlib::{Effect, Op};

use super::{Function, Label, Opcode, Space, Types, Value, Values};

impl Function {
    /// For each value, whether an effect of the function depends on it. A store to a variable that is never read
    /// is no effect, unless a library's other functions share it.
    pub fn live_values(&self, types: &Types) -> Vec<bool> {
        let dependencies = DependencyGraph::new(self);
        let has_effect = |&value: &Value| match self[value].opcode {
            Opcode::Loop(label) => dependencies.is_endless(value) || may_wait(self, types, label),
            Opcode::Op(op) => {
                op.effect() == Effect::Writes
                    && self.stored_variable(value).is_none_or(|variable| types.is_laid_out(self[variable].ty))
            }
            opcode => matches!(opcode, Opcode::Call(_) | Opcode::Exit(Function::BODY)),
        };
        dependencies.closure(dependencies.placed.iter().copied().filter(has_effect).collect())
    }

    /// For each value, whether it is one of `wanted` or one of those depends on it.
    pub fn feeding(&self, wanted: Vec<Value>) -> Vec<bool> {
        DependencyGraph::new(self).closure(wanted)
    }

    /// Adds to `live` those of `wanted`, and all that they depend on, which depend on no dead value that `is_barred`.
    pub fn revive(&self, live: &mut [bool], mut wanted: Vec<Value>, is_barred: impl Fn(Value) -> bool) {
        let dependencies = DependencyGraph::new(self);
        let (mut dependents, mut barred) = (FxHashMap::<Value, Values>::default(), Vec::new());
        let is_needed = dependencies.closure(wanted.clone());
        for value in self.insts.ids().filter(|value| is_needed[value.index()] && !live[value.index()]) {
            dependencies
                .visit_dependencies(value, |needed| dependents.entry(needed).or_default().push(value));
            barred.extend(is_barred(value).then_some(value));
        }
        let mut stays_dead = vec![false; self.insts.len()];
        while let Some(value) = barred.pop() {
            stays_dead[value.index()] = true;
            barred.extend(dependents.remove(&value).unwrap_or_default());
        }
        wanted.retain(|value| !stays_dead[value.index()]);
        live.iter_mut().zip(dependencies.closure(wanted)).for_each(|(is_live, is_kept)| *is_live |= is_kept);
    }

    /// The local or global that `value` stores to, if it is such a store.
    pub fn stored_variable(&self, value: Value) -> Option<Value> {
        if !matches!(self[value].opcode, Opcode::Op(Op::Store)) {
            return None;
        }
        let root = self.root(self.operands(value)[0]);
        matches!(self[root].opcode, Opcode::Variable | Opcode::Global(_)).then_some(root)
    }
}

/// Whether a loop counts nothing and reads what other lanes can write, so that waiting may be its purpose.
fn may_wait(function: &Function, types: &Types, label: Label) -> bool {
    let construct = &function.constructs[label];
    let next = function.repeat_of(label).map_or(&[][..], |repeat| function.operands(repeat));
    if construct
        .parameters
        .iter()
        .zip(next)
        .any(|(parameter, &next)| function.operands(next).contains(parameter))
    {
        return false;
    }
    let mut reads = false;
    function.walk(&construct.regions[0], &mut |value| {
        reads |= function[value].opcode.effect() == Effect::Reads
            && matches!(
                types.space(function[function.operands(value)[0]].ty),
                Some(Space::Shared | Space::Storage)
            );
    });
    reads
}

struct DependencyGraph<'a> {
    function: &'a Function,
    /// Every instruction of the body, in order.
    placed: Vec<Value>,
    /// For each instruction, the construct that it stands in.
    parents: Vec<Label>,
    /// For each construct, the ways into and out of it.
    edges: Vec<Edges>,
    /// The stores to each variable.
    stores: FxHashMap<Value, Values>,
}

#[derive(Clone, Default)]
struct Edges {
    /// The instruction that is the construct. The function's body has none.
    inst: Option<Value>,
    exits: Values,
    repeat: Option<Value>,
}

impl<'a> DependencyGraph<'a> {
    fn new(function: &'a Function) -> Self {
        let mut dependencies = DependencyGraph {
            function,
            placed: Vec::with_capacity(function.insts.len()),
            parents: vec![Function::BODY; function.insts.len()],
            edges: vec![Edges::default(); function.constructs.len()],
            stores: FxHashMap::default(),
        };
        dependencies.collect(Function::BODY);
        dependencies
    }

    fn collect(&mut self, parent: Label) {
        let function = self.function;
        for &value in function.constructs[parent].regions.iter().flatten() {
            self.placed.push(value);
            self.parents[value.index()] = parent;
            match function[value].opcode {
                Opcode::Exit(label) => self.edges[label.index()].exits.push(value),
                Opcode::Repeat(label) => self.edges[label.index()].repeat = Some(value),
                Opcode::Block(label) | Opcode::If(label) | Opcode::Switch(label) | Opcode::Loop(label) => {
                    self.edges[label.index()].inst = Some(value);
                    self.collect(label);
                }
                _ => {
                    if let Some(variable) = function.stored_variable(value) {
                        self.stores.entry(variable).or_default().push(value);
                    }
                }
            }
        }
    }

    /// Whether `value` is a loop that nothing inside it leaves.
    fn is_endless(&self, value: Value) -> bool {
        let Opcode::Loop(label) = self.function[value].opcode else { return false };
        self.edges[label.index()].exits.is_empty() && self.function.is_closed(label)
    }

    fn closure(&self, mut wanted: Vec<Value>) -> Vec<bool> {
        let mut marked = vec![false; self.function.insts.len()];
        let mut is_new =
            |value: Value| value != Value::ABSENT && !std::mem::replace(&mut marked[value.index()], true);
        wanted.retain(|&value| is_new(value));
        while let Some(value) = wanted.pop() {
            self.visit_dependencies(value, |value| {
                if is_new(value) {
                    wanted.push(value);
                }
            });
        }
        marked
    }

    fn visit_dependencies(&self, value: Value, mut visit: impl FnMut(Value)) {
        let opcode = self.function[value].opcode;
        let operand = |index: u32| move |&user: &Value| self.function.operands(user)[index as usize];
        let operands = self.function.operands(value).iter().copied();
        if opcode.is_placed() {
            self.edges[self.parents[value.index()].index()].inst.into_iter().for_each(&mut visit);
        }
        match opcode {
            Opcode::Result(label, index) => {
                let edges = &self.edges[label.index()];
                edges.exits.iter().map(operand(index)).chain(edges.inst).for_each(visit);
            }
            Opcode::Parameter(label, index) => {
                let edges = &self.edges[label.index()];
                edges.inst.iter().chain(&edges.repeat).map(operand(index)).chain(edges.inst).for_each(visit);
            }
            Opcode::Variable | Opcode::Global(_) => {
                self.stores.get(&value).into_iter().flatten().copied().for_each(visit)
            }
            Opcode::Exit(label) if label != Function::BODY => {}
            Opcode::Repeat(_) => {}
            Opcode::Loop(label) => {
                let edges = &self.edges[label.index()];
                edges.exits.iter().chain(&edges.repeat).copied().for_each(visit);
            }
            Opcode::Block(label) | Opcode::If(label) | Opcode::Switch(label) => {
                operands.chain(self.edges[label.index()].exits.iter().copied()).for_each(visit);
            }
            _ => operands.for_each(visit),
        }
    }
}
