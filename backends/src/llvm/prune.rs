//! Removes dead instructions, which splitting vectors into scalars leaves in numbers.
//!
//! Marking starts from the instructions with an effect and follows operands, so dead cycles of phis go too.

use super::{Effect, Instruction, InstructionId, Module, Op, Value};

impl Module {
    pub fn remove_dead_code(&mut self) {
        let mut is_live = vec![false; self.instructions.len()];
        let mut pending: Vec<InstructionId> = self.code().filter(|&id| self.has_effect(&self[id])).collect();
        pending.iter().for_each(|id| is_live[id.index()] = true);
        while let Some(id) = pending.pop() {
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
    }

    fn has_effect(&self, instruction: &Instruction) -> bool {
        match instruction.op {
            Op::Call(callee) => !matches!(self[callee].effect, Effect::ReadNone | Effect::ReadOnly),
            Op::Store | Op::Atomic(_) | Op::CompareExchange | Op::Fence { .. } => true,
            op => op.is_terminator(),
        }
    }
}
