//! Removes dead code, in place: instructions, constructs, results and loop parameters that no effect
//! depends on, and stores to variables that are never read.
//!
//! A loop parameter that never changes is first replaced by its value, and a loop that never repeats
//! becomes a block. The next pass to copy the function folds what that uncovers.

use crate::ir::{Function, Label, Opcode, Types, Value, Values};

pub fn prune(function: &mut Function, types: &Types) {
    replace_invariant_parameters(function);
    let mut live = function.live_values(types);
    for result in &function.constructs[Function::BODY].results {
        live[result.index()] = true;
    }
    sweep(function, Function::BODY, &live);
}

fn sweep(function: &mut Function, label: Label, live: &[bool]) {
    let mut regions = std::mem::take(&mut function.constructs[label].regions);
    for region in &mut regions {
        region.retain(|value| live[value.index()]);
        for &value in region.iter() {
            let opcode = function[value].opcode;
            match opcode {
                Opcode::Exit(to) => {
                    keep_operands(function, value, function.constructs[to].results.clone(), live)
                }
                Opcode::Repeat(to) | Opcode::Loop(to) => {
                    keep_operands(function, value, function.constructs[to].parameters.clone(), live);
                }
                _ => {}
            }
            if let Some(inner) = opcode.construct() {
                sweep(function, inner, live);
                renumber(function, inner, live);
            }
        }
    }
    function.constructs[label].regions = regions;
}

/// Keeps those operands of `user` whose `receivers` are live.
fn keep_operands(function: &mut Function, user: Value, receivers: Values, live: &[bool]) {
    let list = function[user].operands;
    let operands = &mut function.operands[list];
    let mut count = 0;
    for index in (0..receivers.len()).filter(|&index| live[receivers[index].index()]) {
        operands[count] = operands[index];
        count += 1;
    }
    function.insts[user].operands = list.slice(0..count);
}

fn renumber(function: &mut Function, label: Label, live: &[bool]) {
    let construct = &mut function.constructs[label];
    construct.results.retain(|value| live[value.index()]);
    construct.parameters.retain(|value| live[value.index()]);
    for (index, &value) in (0..).zip(&construct.results) {
        function.insts[value].opcode = Opcode::Result(label, index);
    }
    for (index, &value) in (0..).zip(&construct.parameters) {
        function.insts[value].opcode = Opcode::Parameter(label, index);
    }
}

fn replace_invariant_parameters(function: &mut Function) {
    let mut search = Invariants { function, equals: Vec::new(), exits: Vec::new(), loops: Vec::new() };
    search.region(function.body());
    let Invariants { equals, loops, .. } = search;
    for (value, label) in loops {
        if function.repeat_of(label).is_none() {
            function.insts[value].opcode = Opcode::Block(label);
            function.insts[value].operands = function[value].operands.slice(0..0);
        }
    }
    if equals.is_empty() {
        return;
    }
    for value in function.insts.ids() {
        for operand in &mut function.operands[function.insts[value].operands] {
            // An equal result is not always in scope. The builder sees to those.
            while *operand != Value::ABSENT
                && equals[operand.index()] != *operand
                && matches!(function.insts[*operand].opcode, Opcode::Parameter(..))
            {
                *operand = equals[operand.index()];
            }
        }
    }
}

/// Finds the parameters and results that always equal another value, innermost first.
struct Invariants<'a> {
    function: &'a Function,
    /// For each value, an earlier one that it equals, or itself. Empty until there is a loop.
    equals: Vec<Value>,
    /// The exits seen so far whose constructs are still open.
    exits: Vec<Value>,
    loops: Vec<(Value, Label)>,
}

impl Invariants<'_> {
    fn resolve(&self, mut value: Value) -> Value {
        while self.equals[value.index()] != value {
            value = self.equals[value.index()];
        }
        value
    }

    fn region(&mut self, region: &[Value]) {
        for &value in region {
            let opcode = self.function[value].opcode;
            if matches!(opcode, Opcode::Exit(_)) {
                self.exits.push(value);
            }
            let Some(label) = opcode.construct() else { continue };
            let earlier = self.exits.len();
            self.function.constructs[label].regions.iter().for_each(|inner| self.region(inner));
            if opcode == Opcode::Loop(label) {
                self.parameters(value, label);
            }
            let is_own = |exit: &mut Value| self.function[*exit].opcode == Opcode::Exit(label);
            let exits: Values = self.exits.extract_if(earlier.., is_own).collect();
            if !self.equals.is_empty() {
                self.results(label, &exits);
            }
        }
    }

    fn parameters(&mut self, inst: Value, label: Label) {
        let function = self.function;
        if self.equals.is_empty() {
            self.equals = function.insts.ids().collect();
        }
        self.loops.push((inst, label));
        for (index, &parameter) in function.constructs[label].parameters.iter().enumerate() {
            let first = function.operands(inst)[index];
            let next = function.repeat_of(label).map_or(first, |repeat| function.operands(repeat)[index]);
            if [parameter, self.resolve(first)].contains(&self.resolve(next)) {
                self.equals[parameter.index()] = first;
            }
        }
    }

    fn results(&mut self, label: Label, exits: &[Value]) {
        for (index, result) in self.function.constructs[label].results.iter().enumerate() {
            let given = |&exit: &Value| self.resolve(self.function.operands(exit)[index]);
            let first = given(&exits[0]);
            if exits.iter().all(|exit| given(exit) == first) {
                self.equals[result.index()] = first;
            }
        }
    }
}
