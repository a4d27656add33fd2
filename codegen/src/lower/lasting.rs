//! The variables that outlast a call of an exported function, and that all of a library's functions share.
//!
//! They are the `groupshared` variables that an export or another library can reach, and the `static`s that an export
//! reaches and that change, or whose initialisers must run only once. A pointer to such a variable has a layout, by
//! which the passes leave it whole and keep every store to it. A lasting `static` starts as zeros, and the first
//! function to use any initialises all.

use std::collections::BTreeMap;

use frontend::ast::Modifiers;
use rustc_hash::{FxHashMap, FxHashSet};
use sema::{Body, ExprKind, FunctionId, Global, GlobalId, Program, Storage};
use stdlib::Effect;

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

    /// Whether a second run of its own code may do or give something else: it has an effect, reads memory that can
    /// be written, or is another library's.
    fn is_unrepeatable(self, program: &Program) -> bool {
        let Some(body) = self.code(program) else {
            return !matches!(self, Named::Global(id) if program.globals[id].storage != Storage::Shared);
        };
        let is_writable =
            |id| program.types.resource(body.exprs[id].ty).is_some_and(|it| it.kind.is_writable());
        body.exprs.iter().any(|(id, expr)| match expr.kind {
            ExprKind::Intrinsic(op, _) if !matches!(op.effect(), Effect::Pure | Effect::Reads) => true,
            ExprKind::Intrinsic(..) | ExprKind::Element { .. } => {
                body.operands(id).into_iter().any(is_writable)
            }
            _ => false,
        })
    }
}

impl Lasting {
    /// `can_import` says that the program is a library that may call what it does not define.
    pub fn of(program: &Program, usage: &AddressNeeds, exports: &[FunctionId], can_import: bool) -> Lasting {
        let mut callees = program.functions.values().flat_map(|it| it.body.iter().flat_map(|it| it.calls()));
        let has_imports = can_import && callees.any(|(callee, _)| program.functions[callee].body.is_none());
        if exports.is_empty() && !has_imports {
            return Lasting::default();
        }
        let always_run =
            usage::globals_with_effects(program).filter(|_| !exports.is_empty()).map(Named::Global);
        let users = users_of_reached(program, exports.iter().copied().map(Named::Function).chain(always_run));
        let changing = with_users(&users, |named| {
            let Named::Global(id) = named else { return false };
            let Global { variable, storage, .. } = &program.globals[id];
            *storage == Storage::Static
                && usage.writes_global(id)
                && !variable.modifiers.contains(Modifiers::CONST)
                && program.inline_class(variable.attributes).is_none()
        });
        let unrepeatable = with_users(&users, |named| named.is_unrepeatable(program));
        let lasts = |&id: &GlobalId| {
            let (Global { variable, storage, .. }, named) = (&program.globals[id], Named::Global(id));
            let is_object =
                program.types.holds_resources(variable.ty) || program.types.holds_queries(variable.ty);
            match storage {
                Storage::Shared => has_imports || users.contains_key(&named),
                Storage::Static => changing.contains(&named) || unrepeatable.contains(&named) && !is_object,
                _ => false,
            }
        };
        let variables = program.globals.ids().filter(lasts).map(|id| (id, None)).collect();
        Lasting { variables, started: None, has_imports }
    }
}

/// The keys of `users` that `is_seed` takes, and all that use those, directly or not.
fn with_users(users: &FxHashMap<Named, Vec<Named>>, is_seed: impl Fn(Named) -> bool) -> FxHashSet<Named> {
    let mut pending: Vec<Named> = users.keys().copied().filter(|&named| is_seed(named)).collect();
    let mut found: FxHashSet<Named> = pending.iter().copied().collect();
    while let Some(named) = pending.pop() {
        pending.extend(users[&named].iter().filter(|&&user| found.insert(user)));
    }
    found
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
            && (is_shared || self.entry.is_none() || self.lasting.has_imports)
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
        let name = self.program.qualifier(global.home) + &self.name(declared);
        let variable = self.globals.push(ir::Global { name, ty, span: declared.span });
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
