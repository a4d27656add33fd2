//! Gives memory to each array or long vector that is still indexed at run time: a table for a constant, and for
//! any other a variable that is written where the value is made, unless it was read from one.
//! A `zip` that is still used is built.

use rustc_hash::{FxHashMap, FxHashSet};
use stdlib::{Op, Slot};

use super::{Hook, Rewriter, rewrite};
use crate::ir::{Function, FunctionId, Module, Opcode, Space, Value};

pub fn spill_arrays(module: &mut Module, id: FunctionId) {
    let (function, types) = (&module.functions[id], &module.types);
    let mut spiller = Spiller::default();
    let mut must_rewrite = false;
    function.walk(function.body(), &mut |value| match (function[value].opcode, function.operands(value)) {
        (Opcode::Extract, &[array, index]) if !function.is_constant(index) => {
            let ty = function[array].ty;
            if ty.is_long() || types.element(ty).is_some() && !types.holds_handles(ty) {
                spiller.indexed.insert(array);
            }
        }
        (Opcode::Op(Op::Store), &[pointer, _]) => {
            _ = spiller.last_stores.insert(function.root(pointer), value)
        }
        (opcode, _) => must_rewrite |= opcode == Opcode::Zip || is_run_time_insert(function, value),
    });
    if must_rewrite || !spiller.indexed.is_empty() {
        rewrite(module, id, &mut spiller);
    }
}

/// Whether `value` replaces a component of a long vector at a run-time index.
fn is_run_time_insert(function: &Function, value: Value) -> bool {
    let inst = &function[value];
    inst.opcode == Opcode::Insert && inst.ty.is_long() && !function.is_constant(function.operands(value)[1])
}

/// Emits that insertion as a store to a copy of the vector.
fn insert_in_memory(rewriter: &mut Rewriter, old: Value) -> Value {
    let (operands, builder) = (rewriter.operands(old), &mut rewriter.builder);
    let copy = builder.variable(builder.ty(operands[0]));
    builder.store(copy, operands[0]);
    let component = builder.access(copy, operands[1]);
    builder.store(component, operands[2]);
    builder.load(copy)
}

#[derive(Default)]
struct Spiller {
    /// The old arrays that are indexed at run time.
    indexed: FxHashSet<Value>,
    /// The last store to each variable.
    last_stores: FxHashMap<Value, Value>,
    /// The pointer to the memory of each of `indexed`.
    homes: FxHashMap<Value, Value>,
    /// The pointer to each part that was read from such memory.
    parts: FxHashMap<Value, Value>,
}

impl Spiller {
    fn home(&mut self, rewriter: &mut Rewriter, array: Value) -> Value {
        if let Some(&pointer) = self.homes.get(&array) {
            return pointer;
        }
        if let Some(pointer) = self.original(rewriter.old, array) {
            return rewriter.get(pointer);
        }
        let value = rewriter.get(array);
        let builder = &mut rewriter.builder;
        let ty = builder.ty(value);
        if builder.function().is_constant(value) {
            let pointer = builder.types.pointer_to(Space::Table, ty);
            let table = builder.emit(Opcode::Table, pointer, &[value]);
            self.homes.insert(array, table);
            return table;
        }
        let variable = builder.variable(ty);
        builder.store(variable, value);
        // What stands in no region, such as `undefined`, is stored at each use.
        if rewriter.old[array].opcode != Opcode::Undefined {
            self.homes.insert(array, variable);
        }
        variable
    }

    /// Where `array` was loaded from, if that is a variable that does not change afterwards.
    fn original(&self, function: &Function, array: Value) -> Option<Value> {
        let pointer = function.slot(array, Slot::Pointer)?;
        let variable = function.root(pointer);
        let is_final = self.last_stores.get(&variable).is_none_or(|&store| store < array);
        (function[variable].opcode == Opcode::Variable && is_final).then_some(pointer)
    }

    /// A pointer to what `extract whole, index` gives, if that is to come from memory.
    fn part(&mut self, rewriter: &mut Rewriter, whole: Value, index: Value) -> Option<Value> {
        let pointer = match self.parts.get(&whole) {
            Some(&pointer) if rewriter.old[whole].ty.numeric().is_none() => pointer,
            _ if self.indexed.contains(&whole) && !rewriter.old.is_constant(index) => {
                self.home(rewriter, whole)
            }
            _ => return None,
        };
        let index = rewriter.get(index);
        Some(rewriter.builder.access(pointer, index))
    }

    fn define(&mut self, rewriter: &mut Rewriter, old: Value) {
        if self.indexed.contains(&old) {
            self.home(rewriter, old);
        }
    }
}

impl Hook for Spiller {
    fn instruction(&mut self, rewriter: &mut Rewriter, old: Value) {
        let inst = &rewriter.old[old];
        if let (Opcode::Extract, &[whole, index]) = (inst.opcode, rewriter.old.operands(old))
            && let Some(pointer) = self.part(rewriter, whole, index)
        {
            self.parts.insert(old, pointer);
            let new = rewriter.builder.load(pointer);
            return rewriter.set(old, new);
        }
        if is_run_time_insert(rewriter.old, old) {
            let new = insert_in_memory(rewriter, old);
            rewriter.set(old, new);
        } else {
            rewriter.copy(self, old);
        }
        if inst.opcode == Opcode::Zip && !rewriter.builder.types.holds_handles(inst.ty) {
            let zip = rewriter.get(old);
            let built = build(rewriter, zip);
            rewriter.set(old, built);
        }
        self.define(rewriter, old);
    }

    fn unpack(&mut self, rewriter: &mut Rewriter, old: Value, values: &mut dyn Iterator<Item = Value>) {
        if let Some(new) = values.next() {
            rewriter.set(old, new);
            self.define(rewriter, old);
        }
    }
}

fn build(rewriter: &mut Rewriter, value: Value) -> Value {
    if rewriter.builder.function()[value].opcode != Opcode::Zip {
        return value;
    }
    let mut parts = rewriter.builder.parts(value);
    parts.iter_mut().for_each(|part| *part = build(rewriter, *part));
    rewriter.builder.construct(rewriter.builder.ty(value), &parts)
}
