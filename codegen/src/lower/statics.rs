//! `static` and `groupshared` variables.
//!
//! A static's initialiser is lowered as a function of its own. If that folds to a constant and
//! nothing writes the static, its uses get the constant. Otherwise it is a global, which the entry
//! function initialises.

use frontend::ast::Modifiers;
use sema::{GlobalId, Storage};

use super::place::Place;
use super::{Lowerer, usage};
use crate::ir::{self, Builder, Function, Opcode, Space, Value, Values};

/// The most scalars in a constant that is copied into each function that uses it.
const MAX_COPIED: u32 = 64;

/// What is known of a `static` or `groupshared` variable that has been reached.
#[derive(Default)]
pub(super) struct Static {
    initializer: Option<ir::FunctionId>,
    /// What `initializer` returns, if that stands for the static.
    constant: Option<Value>,
    variable: Option<ir::GlobalId>,
    /// See [`sema::Initializer::turn`].
    turn: Option<u32>,
    /// How many statics had been reached before it.
    arrival: usize,
}

impl Lowerer<'_> {
    pub(super) fn global(&mut self, id: GlobalId) -> Place {
        if let Some(place) = self.inline_variable(&self.program.globals[id]) {
            return place;
        }
        let space = match self.program.globals[id].storage {
            Storage::Static => Space::Private,
            Storage::Shared => Space::Shared,
            _ => return Place::Value(self.uniform(id)),
        };
        if !self.statics.contains_key(&id) {
            self.reach(id);
        }
        if let Static { initializer: Some(function), constant: Some(constant), .. } = self.statics[&id] {
            let ty = self.functions[function][constant].ty;
            if self.b.types.size(ty) > MAX_COPIED {
                // Inlining makes one copy for all the calls.
                return Place::Value(self.b.emit(Opcode::Call(function), ty, &[]));
            }
            let copy = || copy_constant(&mut self.b, &self.functions[function], constant);
            return Place::Value(*self.frame.constants.entry(id).or_insert_with(copy));
        }
        let variable = self.static_variable(id, space);
        Place::Memory(self.b.emit(Opcode::Global(variable), self.globals[variable].ty, &[]))
    }

    /// Lowers the initialiser of `first`, after those of the statics that it names. A chain of them needs no stack.
    fn reach(&mut self, first: GlobalId) {
        let globals = &self.program.globals;
        let mut pending = vec![(first, false)];
        while let Some((id, is_ready)) = pending.pop() {
            if is_ready {
                self.lower_initializer(id);
            } else if !self.statics.contains_key(&id) {
                // Entered first, because an initialiser may name its own variable.
                self.statics.insert(id, Static { arrival: self.statics.len(), ..Static::default() });
                pending.push((id, true));
                let named =
                    globals[id].initializer.iter().flat_map(|it| usage::named_globals(&it.body).rev());
                pending
                    .extend(named.filter(|&id| globals[id].storage == Storage::Static).map(|id| (id, false)));
            }
        }
    }

    fn lower_initializer(&mut self, id: GlobalId) {
        let global = &self.program.globals[id];
        self.note_coherence(&global.variable);
        let Some(initializer) = &global.initializer else { return };
        let function = self.function(&self.name(&global.variable), &[], |this, _| {
            this.in_body(&initializer.body, |this| {
                let mut value = this.expr(initializer.value);
                if global.variable.modifiers.contains(Modifiers::PRECISE) {
                    value = this.precise(value);
                }
                this.b.exit(Function::BODY, &[value]);
            })
        });
        let state = self.statics.entry(id).or_default();
        if !self.usage.writes_global(id) {
            state.constant = returned_constant(&function);
        }
        (state.initializer, state.turn) = (Some(self.functions.push(function)), initializer.turn);
    }

    fn static_variable(&mut self, id: GlobalId, space: Space) -> ir::GlobalId {
        if let Some(variable) = self.statics[&id].variable {
            return variable;
        }
        let declared = &self.program.globals[id].variable;
        let pointee = self.ty(declared.ty);
        let ty = self.b.types.pointer_to(space, pointee);
        let variable = self.globals.push(ir::Global { name: self.name(declared), ty, span: declared.span });
        self.statics.entry(id).or_default().variable = Some(variable);
        variable
    }

    /// Starts afresh for the next entry point, which initialises only the statics that it reaches itself.
    pub(super) fn forget_statics(&mut self) {
        self.statics.retain(|&id, _| self.program.globals[id].storage == Storage::Shared);
    }

    /// An export initialises its statics at each call, which is right only for those that never change.
    pub(super) fn refuse_written_statics(&mut self, export: &str) {
        let globals = self
            .statics
            .keys()
            .filter(|&&id| self.usage.writes_global(id))
            .map(|&id| &self.program.globals[id]);
        for global in globals.filter(|global| global.storage == Storage::Static).collect::<Vec<_>>() {
            let message = format!(
                "the exported function `{export}` uses this `static`, which changes: that is not supported"
            );
            self.error(global.variable.span, message);
        }
    }

    /// An initialiser that changes something runs even if its variable is never used.
    fn reach_effects(&mut self) {
        let program = self.program;
        for (id, global) in program.globals.iter() {
            if global
                .initializer
                .as_ref()
                .is_some_and(|initializer| usage::may_have_effect(&initializer.body))
            {
                self.global(id);
            }
        }
    }

    /// A function that initialises the statics which `body` reaches, and then runs it.
    pub(super) fn root_function(
        &mut self,
        name: &str,
        parameters: &[ir::Type],
        body: impl FnOnce(&mut Self, &[Value]),
    ) -> ir::FunctionId {
        let function = self.function(name, parameters, |this, arguments| {
            this.reach_effects();
            body(this, arguments);
        });
        let body = self.add_generated(function);
        self.lower_requested();
        let is_private = |id: GlobalId| self.program.globals[id].storage == Storage::Static;
        let mut reached: Vec<_> = self.statics.iter().filter(|(id, _)| is_private(**id)).collect();
        // An initialiser's function is finished after those of the statics that it names.
        reached.sort_by_key(|(_, state)| (state.turn, state.initializer, state.arrival));
        let statics: Vec<_> = reached
            .into_iter()
            .filter_map(|(&id, state)| Some((id, state.variable?, state.initializer)))
            .collect();
        if statics.is_empty() {
            return body;
        }
        let function = self.function(&format!("{name}.start"), parameters, |this, arguments| {
            for (id, variable, initializer) in statics {
                let ir::Global { ty: pointer_type, span, .. } = this.globals[variable];
                this.b.span = span;
                let declared = this.program.globals[id].variable.ty;
                let ty = this.ty(declared);
                let value = match initializer {
                    Some(function) => this.b.emit(Opcode::Call(function), ty, &[]),
                    None => {
                        let zero = this.b.zero(ty);
                        this.with_new_queries(zero, declared)
                    }
                };
                let pointer = this.b.emit(Opcode::Global(variable), pointer_type, &[]);
                this.b.store(pointer, value);
            }
            this.b.emit(Opcode::Call(body), ir::Type::VOID, arguments);
        });
        self.add_generated(function)
    }

    fn add_generated(&mut self, mut function: Function) -> ir::FunctionId {
        function.is_generated = true;
        self.functions.push(function)
    }
}

/// The constant that `function` returns, if it does nothing else.
fn returned_constant(function: &Function) -> Option<Value> {
    let (&exit, before) = function.body().split_last()?;
    let &[value] = function.operands(exit) else { return None };
    let is_idle = |&inst: &Value| matches!(function[inst].opcode, Opcode::Construct | Opcode::Extract);
    let is_constant = matches!(function[value].opcode, Opcode::Constant(_) | Opcode::Aggregate);
    (function[exit].opcode == Opcode::Exit(Function::BODY) && is_constant && before.iter().all(is_idle))
        .then_some(value)
}

fn copy_constant(b: &mut Builder, from: &Function, constant: Value) -> Value {
    let parts: Values = from.operands(constant).iter().map(|&part| copy_constant(b, from, part)).collect();
    b.emit(from[constant].opcode, from[constant].ty, &parts)
}
