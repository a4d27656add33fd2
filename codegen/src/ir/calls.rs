//! Which functions call which.

use std::collections::BTreeSet;

use super::{Function, FunctionId, Module, Opcode};

impl Function {
    /// The callee of each call in the body, in order.
    pub fn callees(&self) -> Vec<FunctionId> {
        let mut callees = Vec::new();
        self.walk(self.body(), &mut |value| {
            if let Opcode::Call(callee) = self[value].opcode {
                callees.push(callee);
            }
        });
        callees
    }
}

impl Module {
    /// All that `root` calls, directly or not, each function after those that it calls itself.
    pub fn reached_from(&self, root: FunctionId) -> Vec<FunctionId> {
        let (mut reached, mut pending) = (BTreeSet::new(), vec![root]);
        while let Some(id) = pending.pop() {
            pending.extend(self.functions[id].callees().into_iter().filter(|&callee| reached.insert(callee)));
        }
        reached.into_iter().collect()
    }
}
