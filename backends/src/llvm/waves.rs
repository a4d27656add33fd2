//! Finds the instructions that depend on a wave operation inside a loop.
//!
//! Such a value is uniform only among the lanes of one iteration. Code that uses it must therefore stay in
//! the loop, even if all that follows is a `break`.

use codegen::ir::{Function, Label, Opcode, Value};
use stdlib::Effect;

/// For each value, the last-opened loop with a wave operation that it is or depends on.
pub struct WaveLoops(Vec<Option<Label>>);

impl WaveLoops {
    pub fn of(function: &Function) -> WaveLoops {
        if !function.any(|value| function[value].opcode.effect() == Effect::Convergent) {
            return WaveLoops(Vec::new());
        }
        let mut loops = WaveLoops(vec![None; function.insts.len()]);
        while loops.spread(function, function.body(), None) {}
        loops
    }

    pub fn get(&self, value: Value) -> Option<Label> {
        self.0.get(value.index()).copied().flatten()
    }

    /// Passes marks on through a region inside the loop `innermost`. Returns whether a loop's parameter got
    /// a later mark than it had, which its users have yet to see.
    fn spread(&mut self, function: &Function, region: &[Value], innermost: Option<Label>) -> bool {
        let mut has_grown = false;
        for &value in region {
            let (opcode, operands) = (function[value].opcode, function.operands(value));
            match opcode {
                Opcode::Exit(label) => _ = self.hand_over(operands, &function.constructs[label].results),
                Opcode::Loop(label) => _ = self.hand_over(operands, &function.constructs[label].parameters),
                Opcode::Repeat(label) => {
                    has_grown |= self.hand_over(operands, &function.constructs[label].parameters)
                }
                _ => {
                    let own = innermost.filter(|_| opcode.effect() == Effect::Convergent);
                    self.0[value.index()] = operands.iter().map(|&it| self.get(it)).fold(own, Option::max);
                }
            }
            if let Some(label) = opcode.construct() {
                let innermost = if opcode == Opcode::Loop(label) { Some(label) } else { innermost };
                for region in &function.constructs[label].regions {
                    has_grown |= self.spread(function, region, innermost);
                }
            }
        }
        has_grown
    }

    /// Marks each of `heirs` with the loop that its operand depends on. Returns whether any mark changed.
    fn hand_over(&mut self, operands: &[Value], heirs: &[Value]) -> bool {
        let mut has_grown = false;
        for (&operand, &heir) in operands.iter().zip(heirs) {
            if self.get(operand) > self.get(heir) {
                (self.0[heir.index()], has_grown) = (self.get(operand), true);
            }
        }
        has_grown
    }
}
