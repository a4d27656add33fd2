//! What each value depends on, by data and by control, for the passes that work backwards.
//!
//! An instruction depends on its operands and on the construct that it stands in. A construct depends on
//! its condition and on its exits. A result or parameter depends on what each exit or repeat gives it,
//! and a variable on the stores to it.

use rustc_hash::FxHashMap;
use stdlib::Op;

use crate::ir::{Function, Label, Opcode, Value, Values};

pub struct Dependencies<'a> {
    function: &'a Function,
    /// Every instruction of the body, in order.
    pub placed: Vec<Value>,
    /// For each instruction, the construct that it stands in.
    parents: Vec<Label>,
    edges: Vec<Edges>,
    stores: FxHashMap<Value, Values>,
}

#[derive(Clone, Default)]
struct Edges {
    /// The construct itself, unless it is the body.
    inst: Option<Value>,
    exits: Values,
    repeat: Option<Value>,
}

impl<'a> Dependencies<'a> {
    pub fn new(function: &'a Function) -> Self {
        let mut dependencies = Dependencies {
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
                    if let Some(variable) = stored_variable(function, value) {
                        self.stores.entry(variable).or_default().push(value);
                    }
                }
            }
        }
    }

    /// Whether `value` is a loop that nothing inside it leaves.
    pub fn is_endless(&self, value: Value) -> bool {
        let Opcode::Loop(label) = self.function[value].opcode else { return false };
        self.edges[label.index()].exits.is_empty() && self.function.is_closed(label)
    }

    /// For each value, whether one of `wanted` depends on it or is it.
    pub fn closure(&self, mut wanted: Vec<Value>) -> Vec<bool> {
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

/// The local or global that `value` stores to, if it is such a store.
pub fn stored_variable(function: &Function, value: Value) -> Option<Value> {
    if !matches!(function[value].opcode, Opcode::Op(Op::Store)) {
        return None;
    }
    let root = function.root(function.operands(value)[0]);
    matches!(function[root].opcode, Opcode::Variable | Opcode::Global(_)).then_some(root)
}
