//! Finds the inputs behind the operand of `EvaluateAttribute…` and `GetAttributeAtVertex`.
//!
//! That operand is a value, but each target evaluates an input, so the value is traced back to its loads.

use stdlib::Op;

use super::{Function, Opcode, Value, VaryingId};

impl Function {
    /// Visits each value that `value` is put together from, other than constants.
    pub fn visit_sources(&self, value: Value, visit: &mut impl FnMut(Value)) {
        let operands = self.operands(value);
        match self[value].opcode {
            Opcode::Constant(_) | Opcode::Aggregate => {}
            Opcode::Construct => operands.iter().for_each(|&part| self.visit_sources(part, visit)),
            Opcode::Extract | Opcode::Op(Op::Convert) => self.visit_sources(operands[0], visit),
            _ => visit(value),
        }
    }

    /// The variable that `value` is loaded from, if it is a load.
    pub fn loaded_variable(&self, value: Value) -> Option<Value> {
        (self[value].opcode == Opcode::Op(Op::Load)).then(|| self.root(self.operands(value)[0]))
    }

    /// The varying that `value` is loaded from, if it is a load of one.
    pub fn loaded_varying(&self, value: Value) -> Option<VaryingId> {
        match self[self.loaded_variable(value)?].opcode {
            Opcode::Varying(id) => Some(id),
            _ => None,
        }
    }
}
