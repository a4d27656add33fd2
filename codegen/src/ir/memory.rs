//! What the builder knows of memory: whether a read is still good, and what was last stored.
//!
//! Values are numbered in the order in which they are emitted, so a read is good if it is newer than every
//! write that may have touched its memory, in whichever branch. A loop counts as a write to everything.
//! Variables never overlap, but any two resources may.

use rustc_hash::FxHashMap;
use stdlib::{Effect, Op};

use super::{Builder, Foldings, Function, Opcode, Space, Type, Value};

#[derive(Default)]
pub(super) struct Writes {
    /// For each [`Space`], the first value that is newer than every write to the whole of it.
    spaces: [usize; Space::COUNT],
    /// The last write to each local or global.
    variables: FxHashMap<Value, Value>,
}

impl Builder {
    pub(super) fn write(&mut self, opcode: Opcode, ty: Type, operands: &[Value]) -> Value {
        let value = self.create(opcode, ty, operands);
        let target = operands.first().filter(|_| matches!(opcode, Opcode::Op(op) if !op.calls_out()));
        match target.and_then(|&target| Some((self.variable_of(target), self.types.space(self.ty(target))?)))
        {
            Some((Some(variable), _)) => _ = self.writes.variables.insert(variable, value),
            Some((None, space)) => self.writes.spaces[space as usize] = value.index(),
            None => self.forget_memory(),
        }
        value
    }

    /// Keeps every earlier read of memory that can change from standing in for a later one.
    pub(super) fn forget_memory(&mut self) {
        self.writes.spaces = [self.function.insts.len(); Space::COUNT];
    }

    /// The variable that `pointer` points into. In a callee, a parameter may be another name for it.
    fn variable_of(&self, pointer: Value) -> Option<Value> {
        let root = self.function.root(pointer);
        let has_parameters = !self.function.constructs[Function::BODY].parameters.is_empty();
        match self.function[root].opcode {
            Opcode::Variable => Some(root),
            Opcode::Global(_) if !has_parameters => Some(root),
            _ => None,
        }
    }

    /// Whether nothing has written to the memory behind `target` after `value`.
    fn is_unchanged_since(&self, target: Value, value: Value) -> bool {
        // A ray query is in no space. A step of one counts as a write to all of them.
        let space = self.types.space(self.ty(target)).unwrap_or(Space::Storage);
        let last = || self.variable_of(target).and_then(|variable| self.writes.variables.get(&variable));
        space.is_immutable()
            || value.index() >= self.writes.spaces[space as usize] && last().is_none_or(|&last| last <= value)
    }

    /// Whether the instruction would give the same value if it ran again here.
    pub(super) fn is_fresh(&self, value: Value) -> bool {
        self.function[value].opcode.effect() != Effect::Reads
            || self.is_unchanged_since(self.function.operands(value)[0], value)
    }

    /// What is at `pointer`, if the last write to its variable was a store there that has surely run.
    pub(super) fn stored_at(&self, pointer: Value) -> Option<Value> {
        let variable = self.variable_of(pointer).filter(|_| self.folds(Foldings::STORED_VALUES))?;
        let store = *self.writes.variables.get(&variable)?;
        let [place, value] = self.matches(store, Opcode::Op(Op::Store))?;
        (place == pointer && self.visible[store.index()] && self.is_unchanged_since(pointer, store))
            .then_some(value)
    }
}
