//! The one walk that copies a function through the builder, with a hook for each instruction.

use std::mem::{replace, take};

use frontend::arena::Arena;
use rustc_hash::FxHashMap;

use crate::ir::debug::{DebugNote, DebugTables, VariablePart, Whereabouts};
use crate::ir::{
    Builder, Function, FunctionId, Global, GlobalId, Graft, Label, Location, Module, Opcode, ScopeId, Span,
    Value, Values,
};

/// What a pass changes. A closure is a hook that returns an instruction's new value, or `None` to copy it.
pub trait Hook: Sized {
    /// Called for each reachable instruction in order, with the builder's location and flags set to its own.
    /// It emits what should stand for `old`, and calls [`Rewriter::set`] or keeps a record of its own.
    fn instruction(&mut self, rewriter: &mut Rewriter, old: Value);

    /// Called for each note before the instruction that it stands at. `part` has its scope in the new function.
    fn note(&mut self, rewriter: &mut Rewriter, part: VariablePart, old: &Whereabouts) {
        rewriter.copy_note(part, old);
    }

    /// Copies the region `index` of the old construct `label`.
    fn region(&mut self, rewriter: &mut Rewriter, label: Label, index: usize) {
        rewriter.region(self, &rewriter.old.constructs[label].regions[index]);
    }

    /// Appends the values that carry `old` across the edge of a region.
    fn pack(&mut self, rewriter: &mut Rewriter, old: Value, values: &mut Values) {
        values.push(rewriter.get(old));
    }

    /// Takes from `values` as many as [`Hook::pack`] gives, for the result or loop parameter `old`.
    fn unpack(&mut self, rewriter: &mut Rewriter, old: Value, values: &mut dyn Iterator<Item = Value>) {
        let new = values.next().unwrap_or_else(|| rewriter.builder.undefined(rewriter.old[old].ty));
        rewriter.set(old, new);
    }
}

impl<F: FnMut(&mut Rewriter, Value) -> Option<Value>> Hook for F {
    fn instruction(&mut self, rewriter: &mut Rewriter, old: Value) {
        match self(rewriter, old) {
            Some(new) => rewriter.set(old, new),
            None => rewriter.copy(self, old),
        }
    }
}

/// Replaces a function by its copy. Meanwhile the hook may read the other functions.
pub fn rewrite(module: &mut Module, id: FunctionId, hook: &mut impl Hook) {
    let Module { types, interface, globals, functions, debug, .. } = module;
    let old = &functions[id];
    let mut builder = Builder::replacing(take(types), take(&mut interface.layouts), old);
    let parameters = &old.constructs[Function::BODY].parameters;
    let arguments: Values =
        parameters.iter().map(|&parameter| builder.parameter(old[parameter].ty)).collect();
    let mut rewriter = Rewriter {
        builder,
        old,
        globals,
        functions,
        debug,
        copies: Copies::new(old),
        inlined: FxHashMap::default(),
    };
    rewriter.unpack(hook, parameters, &arguments);
    rewriter.region(hook, old.body());
    (functions[id], *types, interface.layouts) = rewriter.builder.finish();
}

pub struct Rewriter<'a> {
    pub builder: Builder,
    /// The function being read.
    pub old: &'a Function,

    pub globals: &'a Arena<GlobalId, Global>,
    pub functions: &'a Arena<FunctionId, Function>,
    pub debug: &'a DebugTables,
    copies: Copies,
    /// The copies made when each function was last inlined. Those of its constants serve every later call.
    inlined: FxHashMap<FunctionId, Copies>,
}

/// What stands for each value and label of the function being read.
struct Copies {
    values: Vec<Value>,
    labels: Vec<Label>,
    scopes: Graft,
    /// The call that is being inlined. An instruction that has no span gets this location.
    call: Location,
}

impl Copies {
    fn new(old: &Function) -> Copies {
        Copies {
            values: vec![Value::ABSENT; old.insts.len()],
            labels: vec![Function::BODY; old.constructs.len()],
            scopes: Graft::IDENTITY,
            call: Location { span: Span::NONE, scope: ScopeId::BODY },
        }
    }
}

impl<'a> Rewriter<'a> {
    /// The value in the new function that stands for `old`. Constants and the like are copied on first use.
    pub fn get(&mut self, old: Value) -> Value {
        match self.copies.values.get(old.index()) {
            Some(&Value::ABSENT) => self.copy_unplaced(old),
            Some(&new) => new,
            None => Value::ABSENT,
        }
    }

    /// The new value for `old`, unless that was in code that turned out to be unreachable.
    pub fn copy_of(&mut self, old: Value) -> Option<Value> {
        let is_scoped = self.old[old].opcode.is_scoped();
        (!is_scoped || self.copies.values[old.index()] != Value::ABSENT).then(|| self.get(old))
    }

    fn copy_unplaced(&mut self, old: Value) -> Value {
        let inst = self.old[old];
        debug_assert!(!inst.opcode.is_placed(), "{old:?}, {inst:?} has no copy");
        let operands = self.operands(old);
        let new = self.builder.emit(inst.opcode, inst.ty, &operands);
        self.set(old, new);
        new
    }

    pub fn set(&mut self, old: Value, new: Value) {
        self.copies.values[old.index()] = new;
    }

    /// The new value for each operand of `old`.
    pub fn operands(&mut self, old: Value) -> Values {
        let mut operands = Values::new();
        for &operand in self.old.operands(old) {
            operands.push(self.get(operand));
        }
        operands
    }

    /// Sets the builder's location and flags to those of `old`.
    pub fn attribute_to(&mut self, old: Value) {
        let inst = &self.old[old];
        let location = Location { span: inst.span, scope: self.copies.scopes.copy_of(inst.scope) };
        self.builder.move_to(if inst.span.is_none() { self.copies.call } else { location });
        self.builder.flags = inst.flags;
    }

    /// Where exits from the construct `old` go.
    pub fn label(&self, old: Label) -> Label {
        self.copies.labels[old.index()]
    }

    pub fn set_label(&mut self, old: Label, new: Label) {
        self.copies.labels[old.index()] = new;
    }

    /// Hands each instruction to the hook, for as long as they can be reached.
    pub fn region(&mut self, hook: &mut impl Hook, region: &[Value]) {
        for &old in region {
            if !self.builder.may_continue() {
                break;
            }
            self.attribute_to(old);
            self.notes_before(hook, old);
            hook.instruction(self, old);
        }
    }

    /// Hands the notes that stand before the instruction `old` to the hook.
    pub fn notes_before(&mut self, hook: &mut impl Hook, old: Value) {
        for DebugNote { part, whereabouts } in self.old.notes.before(old) {
            hook.note(
                self,
                VariablePart { scope: self.copies.scopes.copy_of(part.scope), ..*part },
                whereabouts,
            );
        }
    }

    pub fn copy_note(&mut self, part: VariablePart, old: &Whereabouts) {
        let new = match *old {
            Whereabouts::Value { value, start } => match self.noted_copy(value) {
                Some(value) => return self.builder.note_value(part, value, start),
                None => Whereabouts::Gone,
            },
            Whereabouts::Memory { pointer, ref strides } => {
                (self.noted_copy(pointer)).map_or(Whereabouts::Gone, |pointer| Whereabouts::Memory {
                    pointer,
                    strides: strides.clone(),
                })
            }
            Whereabouts::Gone | Whereabouts::Constant(_) => old.clone(),
        };
        self.builder.note(part, new);
    }

    /// What stands for a value that a note names. Where notes must leave the code as it is, none is made for it.
    fn noted_copy(&mut self, old: Value) -> Option<Value> {
        let known = Some(self.copies.values[old.index()]).filter(|&new| new != Value::ABSENT);
        let new = if self.debug.keeps_dead_code { self.copy_of(old) } else { known };
        new.filter(|&new| self.builder.is_visible(new))
    }

    /// Copies one instruction. Those in a construct's regions go to the hook.
    pub fn copy(&mut self, hook: &mut impl Hook, old: Value) {
        let inst = &self.old[old];
        let (label, new) = match inst.opcode {
            Opcode::Block(label) => (label, self.builder.open_block()),
            Opcode::If(label) => {
                let condition = self.pack(hook, self.old.operands(old))[0];
                (label, self.builder.open_if(condition, self.old.constructs[label].hint))
            }
            Opcode::Switch(label) => {
                let selector = self.pack(hook, self.old.operands(old))[0];
                let construct = &self.old.constructs[label];
                (label, self.builder.open_switch(selector, construct.cases.clone(), construct.hint))
            }
            Opcode::Loop(label) => {
                let first = self.pack(hook, self.old.operands(old));
                (label, self.builder.open_loop(&first, self.old.constructs[label].hint))
            }
            Opcode::Exit(label) => {
                let values = self.pack(hook, self.old.operands(old));
                return self.builder.exit(self.label(label), &values);
            }
            Opcode::Repeat(label) => {
                let values = self.pack(hook, self.old.operands(old));
                return self.builder.repeat(self.label(label), &values);
            }
            opcode => {
                let operands = self.operands(old);
                let new = self.builder.emit(opcode, inst.ty, &operands);
                return self.set(old, new);
            }
        };
        self.fill(hook, label, new);
    }

    /// Copies the regions of the construct `old` into `new`, which has just been opened, and closes that.
    pub fn fill(&mut self, hook: &mut impl Hook, old: Label, new: Label) {
        let construct = &self.old.constructs[old];
        self.set_label(old, new);
        self.unpack(hook, &construct.parameters, &self.builder.parameters(new));
        for index in 0..construct.regions.len() {
            if index > 0 {
                self.builder.next_region();
            }
            hook.region(self, old, index);
        }
        let results = self.builder.close(new);
        self.unpack(hook, &construct.results, &results);
    }

    pub fn pack(&mut self, hook: &mut impl Hook, old: &[Value]) -> Values {
        let mut values = Values::new();
        for &value in old {
            hook.pack(self, value, &mut values);
        }
        values
    }

    pub fn unpack(&mut self, hook: &mut impl Hook, old: &[Value], new: &[Value]) {
        if self.builder.is_reachable() {
            let mut values = new.iter().copied();
            for &value in old {
                hook.unpack(self, value, &mut values);
            }
        }
    }

    /// Copies the body of the function `id` to here, as a `block`, and returns what stands for the `call` of it.
    pub fn inline(
        &mut self,
        hook: &mut impl Hook,
        call: Value,
        id: FunctionId,
        arguments: &[Value],
    ) -> Value {
        let (callee, ty, call) = (&self.functions[id], self.old[call].ty, self.builder.location());
        let scopes = self.builder.graft(id, callee);
        let copies =
            Copies { scopes, call, ..self.inlined.remove(&id).unwrap_or_else(|| Copies::new(callee)) };
        let caller = (replace(&mut self.old, callee), replace(&mut self.copies, copies));
        let block = self.builder.open_block();
        self.set_label(Function::BODY, block);
        self.unpack(hook, &callee.constructs[Function::BODY].parameters, arguments);
        self.region(hook, callee.body());
        self.old = caller.0;
        self.inlined.insert(id, replace(&mut self.copies, caller.1));
        self.builder.close_with_value(block, ty)
    }
}
