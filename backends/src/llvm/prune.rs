//! Removes dead instructions, which splitting vectors into scalars leaves in numbers.
//!
//! Marking starts from the instructions with an effect and follows operands, so dead cycles of phis go too.
//! A store to a local variable counts only once something else uses that variable.

use rustc_hash::FxHashMap;

use super::{BlockId, Effect, Instruction, InstructionId, Module, Op, Value};

impl Module {
    pub fn remove_dead_code(&mut self) {
        let mut is_live = vec![false; self.instructions.len()];
        let (mut pending, mut stores) = (std::mem::take(&mut self.kept), FxHashMap::<_, Vec<_>>::default());
        for id in self.code().filter(|&id| self.has_effect(&self[id])) {
            self.stored_variable(&self[id]).map_or(&mut pending, |it| stores.entry(it).or_default()).push(id);
        }
        while let Some(id) = pending.pop() {
            is_live[id.index()] = true;
            if self[id].op == Op::Alloca {
                pending.extend(stores.remove(&id).unwrap_or_default());
            }
            for &operand in &self[id].operands {
                if let Value::Instruction(used) = operand
                    && !std::mem::replace(&mut is_live[used.index()], true)
                {
                    pending.push(used);
                }
            }
        }
        for block in &mut self.blocks {
            block.instructions.retain(|id| is_live[id.index()]);
        }
        for index in 0..self.blocks.len() {
            self.remove_idle_cases(BlockId(index as u32));
        }
    }

    /// The `alloca` that an instruction stores into, if it does.
    fn stored_variable(&self, store: &Instruction) -> Option<InstructionId> {
        let mut pointer = *store.operands.get(1).filter(|_| store.op == Op::Store)?;
        while let Value::Instruction(id) = pointer {
            match self[id].op {
                Op::Alloca => return Some(id),
                Op::GetElementPtr => pointer = self[id].operands[0],
                _ => break,
            }
        }
        None
    }

    /// Drops the cases that go where the default does. They trip the readers that restructure a `switch`.
    fn remove_idle_cases(&mut self, from: BlockId) {
        let Some(&switch) = self[from].instructions.last().filter(|&&id| self[id].op == Op::Switch) else {
            return;
        };
        let default = self[switch].blocks[0];
        self[switch].keep_first_edge(default);
        for id in self[default].instructions.clone() {
            if self[id].op == Op::Phi {
                self[id].keep_first_edge(from);
            }
        }
    }

    fn has_effect(&self, instruction: &Instruction) -> bool {
        match instruction.op {
            Op::Call(callee) => !matches!(self[callee].effect, Effect::ReadNone | Effect::ReadOnly),
            Op::Store | Op::Atomic(_) | Op::CompareExchange | Op::Fence { .. } => true,
            op => op.is_terminator(),
        }
    }
}

impl Instruction {
    /// Of a phi's or a switch's pairs of operand and block, drops all but the first with `block`.
    fn keep_first_edge(&mut self, block: BlockId) {
        let mut is_seen = false;
        let pairs = self.operands.iter().copied().zip(self.blocks.iter().copied());
        let kept = pairs.filter(|pair| pair.1 != block || !std::mem::replace(&mut is_seen, true));
        (self.operands, self.blocks) = kept.unzip();
    }
}
