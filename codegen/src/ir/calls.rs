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

    /// Renumbers the functions so that each comes after those that it calls.
    pub(crate) fn put_callees_first(&mut self) {
        let order = self.callees_first();
        let mut new_ids = order.clone();
        order.iter().enumerate().for_each(|(index, old)| new_ids[old.index()] = FunctionId::new(index));
        let renumber = |id: &mut FunctionId| *id = new_ids[id.index()];
        self.functions = order.iter().map(|&old| std::mem::take(&mut self.functions[old])).collect();
        for (_, inst) in self.functions.iter_mut().flat_map(|(_, function)| function.insts.iter_mut()) {
            if let Opcode::Call(callee) = &mut inst.opcode {
                renumber(callee);
            }
        }
        self.export_code.iter_mut().for_each(|(_, id)| renumber(id));
        for (_, code) in self.entry_code.iter_mut() {
            code.patch_constants.iter_mut().chain([&mut code.main]).for_each(renumber);
        }
    }

    /// Every function, in the order in which a depth-first search finishes with them.
    fn callees_first(&self) -> Vec<FunctionId> {
        let (mut order, mut is_seen) = (Vec::new(), vec![false; self.functions.len()]);
        // Each function stands here twice: to be opened, and below its callees to be finished.
        let starts = self.roots().into_iter().chain(self.functions.ids());
        let mut pending: Vec<_> = starts.rev().map(|id| (id, false)).collect();
        while let Some((id, is_finished)) = pending.pop() {
            if is_finished {
                order.push(id);
            } else if !std::mem::replace(&mut is_seen[id.index()], true) {
                pending.push((id, true));
                pending.extend(self.functions[id].callees().into_iter().rev().map(|callee| (callee, false)));
            }
        }
        order
    }
}
