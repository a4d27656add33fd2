//! The variables that outlast a call of an exported function, and that all of a library's functions share.
//!
//! They are the `groupshared` variables that an export reaches, and the `static`s that it reaches and that change or
//! are initialised from one that does. A pointer to such a variable has a layout, by which the passes leave it whole
//! and keep every store to it. A lasting `static` starts as zeros, and the first function to use any initialises all.

use std::collections::{BTreeMap, BTreeSet};

use frontend::ast::Modifiers;
use rustc_hash::{FxHashMap, FxHashSet};
use sema::{Body, FunctionId, GlobalId, Program, Storage};

use super::Lowerer;
use super::usage::{self, AddressNeeds};
use crate::ir::{self, Opcode, Space, Type, Value};

/// A library's lasting variables.
#[derive(Default)]
pub(super) struct Lasting {
    /// Each has its global once a function has used it.
    variables: BTreeMap<GlobalId, Option<ir::GlobalId>>,
    /// The flag that says that the `static`s have been initialised.
    started: Option<ir::GlobalId>,
    /// Whether another library can run, and so call an export, in the middle of an entry point.
    has_imports: bool,
}

/// Something that has code, or that code can name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Named {
    Function(FunctionId),
    Global(GlobalId),
}

impl Named {
    fn code(self, program: &Program) -> Option<&Body> {
        match self {
            Named::Function(id) => program.functions[id].body.as_deref(),
            Named::Global(id) => Some(&program.globals[id].initializer.as_ref()?.body),
        }
    }
}

impl Lasting {
    pub fn of(program: &Program, usage: &AddressNeeds, exports: &[FunctionId]) -> Lasting {
        if exports.is_empty() {
            return Lasting::default();
        }
        let always_run = usage::globals_with_effects(program).map(Named::Global);
        let users = users_of_reached(program, exports.iter().copied().map(Named::Function).chain(always_run));
        let storage = |id: GlobalId| &program.globals[id].storage;
        let global = |named: &Named| if let Named::Global(id) = *named { Some(id) } else { None };
        let reached: BTreeSet<GlobalId> = users.keys().filter_map(global).collect();

        let changes = |&id: &GlobalId| {
            let variable = &program.globals[id].variable;
            *storage(id) == Storage::Static
                && usage.writes_global(id)
                && !variable.modifiers.contains(Modifiers::CONST)
                && program.inline_class(variable.attributes).is_none()
        };
        let mut pending: Vec<Named> = reached.iter().copied().filter(changes).map(Named::Global).collect();
        let mut affected: FxHashSet<Named> = pending.iter().copied().collect();
        while let Some(named) = pending.pop() {
            pending.extend(users[&named].iter().filter(|&&user| affected.insert(user)));
        }
        let lasts = |&id: &GlobalId| *storage(id) == Storage::Shared || affected.contains(&Named::Global(id));
        let mut callees = program.functions.values().flat_map(|it| it.body.iter().flat_map(|it| it.calls()));
        Lasting {
            variables: reached.into_iter().filter(lasts).map(|id| (id, None)).collect(),
            started: None,
            has_imports: callees.any(|(callee, _)| program.functions[callee].body.is_none()),
        }
    }
}

/// All that `roots` reach, each with the functions and initialisers that name it.
fn users_of_reached(program: &Program, roots: impl Iterator<Item = Named>) -> FxHashMap<Named, Vec<Named>> {
    let mut users: FxHashMap<Named, Vec<Named>> = roots.map(|root| (root, Vec::new())).collect();
    let mut pending: Vec<Named> = users.keys().copied().collect();
    while let Some(user) = pending.pop() {
        let Some(body) = user.code(program) else { continue };
        let callees = body.calls().map(|(callee, _)| Named::Function(callee));
        for named in callees.chain(usage::named_globals(body).map(Named::Global)) {
            pending.extend((!users.contains_key(&named)).then_some(named));
            users.entry(named).or_default().push(user);
        }
    }
    users
}

impl Lowerer<'_> {
    /// Whether the current root shares `id` with the library's exports. An entry point has `static`s of its own,
    /// unless an export can be called while it runs.
    pub(super) fn is_lasting(&self, id: GlobalId) -> bool {
        let is_shared = self.program.globals[id].storage == Storage::Shared;
        self.lasting.variables.contains_key(&id)
            && (is_shared
                || self.entry.is_none()
                || self.lasting.has_imports && self.options.target.capabilities().has_imports)
    }

    /// The one global that stands for the lasting variable `id`.
    pub(super) fn lasting_variable(&mut self, id: GlobalId) -> ir::GlobalId {
        if let Some(known) = self.lasting.variables[&id] {
            return known;
        }
        let (types, global) = (&self.program.types, &self.program.globals[id]);
        let declared = &global.variable;
        if types.holds_resources(declared.ty) || types.holds_queries(declared.ty) {
            let message =
                "a `static` that holds an object cannot change in a function that a library exports";
            self.error(declared.span, message);
        }
        let space = if global.storage == Storage::Shared { Space::Shared } else { Space::Passed };
        let layout = self.b.layouts.passed(self.program, declared.ty, declared.order);
        let pointee = self.ty(declared.ty);
        let ty = self.laid_out_pointer(space, pointee, layout);
        let variable = self.globals.push(ir::Global { name: self.name(declared), ty, span: declared.span });
        self.lasting.variables.insert(id, Some(variable));
        variable
    }

    /// Makes the current root reach all the lasting `static`s that have initialisers, if it reaches any lasting one.
    pub(super) fn reach_lasting_statics(&mut self) {
        let globals = &self.program.globals;
        let statics =
            self.lasting.variables.keys().copied().filter(|&id| globals[id].storage == Storage::Static);
        let statics: Vec<GlobalId> = statics.filter(|&id| self.is_lasting(id)).collect();
        if statics.iter().any(|id| self.statics.contains_key(id)) {
            for id in statics.into_iter().filter(|&id| globals[id].initializer.is_some()) {
                self.reach_variable(id);
            }
        }
    }

    /// Whether the lasting `static`s are yet to be initialised. From here on they count as initialised.
    pub(super) fn claim_initialisation(&mut self) -> Value {
        let started = self.lasting.started.unwrap_or_else(|| {
            let layout = self.b.layouts.passed(self.program, sema::Type::BOOL, self.options.matrix_order);
            let ty = self.laid_out_pointer(Space::Passed, Type::BOOL, layout);
            self.globals.push(ir::Global { name: "statics.started".into(), ty, span: self.b.span })
        });
        self.lasting.started = Some(started);
        let flag = self.b.emit(Opcode::Global(started), self.globals[started].ty, &[]);
        let (had_started, yes) = (self.b.load(flag), self.b.constant(Type::BOOL, 1));
        self.b.store(flag, yes);
        self.b.op(stdlib::Op::Not, Type::BOOL, &[had_started])
    }
}
