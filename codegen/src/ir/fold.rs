//! What the builder emits in place of an instruction that it can simplify.

use super::{Builder, Opcode, Type, Value};

impl Builder {
    pub(super) fn fold(&mut self, opcode: Opcode, ty: Type, operands: &[Value]) -> Option<Value> {
        match opcode {
            Opcode::Extract => {
                let index = self.function.constant(operands[1])?;
                self.function.parts(operands[0])?.get(index as usize).copied()
            }
            Opcode::Construct if operands.iter().all(|&part| self.function.is_constant(part)) => {
                Some(self.emit(Opcode::Aggregate, ty, operands))
            }
            _ => None,
        }
    }
}
