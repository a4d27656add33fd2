//! `static` and `groupshared` variables.
//!
//! A static's initialiser is lowered as a function of its own. If that folds to a constant and
//! nothing writes the static, its uses get the constant. Otherwise it is a global, which the entry
//! function initialises.

use frontend::ast::Modifiers;
use sema::{GlobalId, Storage};

use super::place::Place;
use super::{Lowerer, usage};
use crate::ir::{self, Builder, Function, Hint, Opcode, Space, Value, Values};

/// The most scalars in a constant that is copied into each function that uses it.
const MAX_COPIED: u32 = 64;

/// What is known of a `static` or `groupshared` variable that has been reached.
#[derive(Default)]
pub(super) struct Static {
    initializer: Option<ir::FunctionId>,
    /// The constant that `initializer` returns, if uses of the static may be replaced by it.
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
        if !matches!(self.program.globals[id].storage, Storage::Static | Storage::Shared) {
            self.refuse_opaque_uniform(id);
            return Place::Value(self.uniform(id));
        }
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
        let variable = self.static_variable(id);
        Place::Memory(self.b.emit(Opcode::Global(variable), self.globals[variable].ty, &[]))
    }

    /// Gives the static `id` a variable, which the current root will initialise.
    pub(super) fn reach_variable(&mut self, id: GlobalId) {
        self.reach(id);
        self.static_variable(id);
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
        let mut function = self.function(&self.name(&global.variable), &[], |this, _| {
            this.in_body(&initializer.body, |this| {
                let mut value = this.expr(initializer.value);
                if global.variable.modifiers.contains(Modifiers::PRECISE) {
                    value = this.precise(value);
                }
                this.b.exit(Function::BODY, &[value]);
            })
        });
        function.source = self.describe_initializer(&global.variable);
        let state = self.statics.entry(id).or_default();
        if !self.usage.writes_global(id) {
            state.constant = returned_constant(&function);
        }
        (state.initializer, state.turn) = (Some(self.functions.push(function)), initializer.turn);
    }

    fn static_variable(&mut self, id: GlobalId) -> ir::GlobalId {
        if let Some(variable) = self.statics[&id].variable {
            return variable;
        }
        let variable = if self.is_lasting(id) {
            self.lasting_variable(id)
        } else {
            let sema::Global { variable: declared, storage, .. } = &self.program.globals[id];
            let space = if *storage == Storage::Shared { Space::Shared } else { Space::Private };
            let pointee = self.ty(declared.ty);
            let ty = self.b.types.pointer_to(space, pointee);
            self.globals.push(ir::Global { name: self.name(declared), ty, span: declared.span })
        };
        self.statics.entry(id).or_default().variable = Some(variable);
        self.describe_static(id, variable);
        variable
    }

    /// Starts afresh for the next entry point, which initialises only the statics that it reaches itself.
    pub(super) fn forget_statics(&mut self) {
        self.statics.retain(|&id, _| self.program.globals[id].storage == Storage::Shared);
    }

    /// A function that initialises the statics which `body` reaches, and then runs it. `body` calls the function `user`.
    pub(super) fn root_function(
        &mut self,
        user: sema::FunctionId,
        name: &str,
        parameters: &[ir::Type],
        body: impl FnOnce(&mut Self, &[Value]),
    ) -> ir::FunctionId {
        let function = self.function(name, parameters, |this, arguments| {
            usage::globals_with_effects(this.program).for_each(|id| _ = this.global(id));
            body(this, arguments);
        });
        let body = self.add_generated(function);
        self.lower_requested();
        self.functions[body].source = self.described_function(user);
        self.reach_lasting_statics();
        self.lower_requested();
        let is_private = |id: GlobalId| self.program.globals[id].storage == Storage::Static;
        let mut reached: Vec<_> = self.statics.iter().filter(|(id, _)| is_private(**id)).collect();
        // An initialiser's function is finished after those of the statics that it names.
        tiny_sort::stable::sort_by_key(&mut reached, |(_, state)| {
            (state.turn, state.initializer, state.arrival)
        });
        let statics: Vec<_> = reached
            .into_iter()
            .filter_map(|(&id, state)| Some((id, state.variable?, state.initializer)))
            .filter(|&(id, _, initializer)| initializer.is_some() || !self.is_lasting(id))
            .collect();
        if statics.is_empty() {
            return body;
        }
        let mut function = self.function(&format!("{name}.start"), parameters, |this, arguments| {
            let mut is_first = None;
            for (id, variable, initializer) in statics {
                this.b.span = this.globals[variable].span;
                let once = this.is_lasting(id).then(|| {
                    let is_first = *is_first.get_or_insert_with(|| this.claim_initialisation());
                    this.b.open_if(is_first, Hint::None)
                });
                this.initialise(id, variable, initializer);
                if let Some(label) = once {
                    this.b.next_region();
                    this.b.close(label);
                }
            }
            this.b.span = this.program.functions[user].result.span;
            this.b.emit(Opcode::Call(body), ir::Type::VOID, arguments);
        });
        function.source = self.described_function(user);
        self.add_generated(function)
    }

    /// Stores the first value of the static `id` in its `variable`.
    fn initialise(&mut self, id: GlobalId, variable: ir::GlobalId, initializer: Option<ir::FunctionId>) {
        let declared = self.program.globals[id].variable.ty;
        let ty = self.ty(declared);
        let value = match initializer {
            Some(function) => self.b.emit(Opcode::Call(function), ty, &[]),
            None => {
                let zero = self.b.zero(ty);
                self.with_new_queries(zero, declared)
            }
        };
        let pointer = self.b.emit(Opcode::Global(variable), self.globals[variable].ty, &[]);
        self.b.store(pointer, value);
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
