//! Which variables need an address and what may reach them, found by passes over the flat lists of expressions.

use frontend::ast::Modifiers;
use rustc_hash::{FxHashMap, FxHashSet};
use sema::{Body, ExprId, ExprKind, FunctionId, GlobalId, LocalId, Program};
use stdlib::{Effect, Slot};

/// A parameter, as its function and its local there.
type ParameterOf = (FunctionId, LocalId);

pub(super) struct AddressNeeds {
    written_globals: Vec<bool>,
    /// The parameters that an atomic works on, here or in a callee.
    atomic: FxHashSet<ParameterOf>,
    /// What [`AddressNeeds::reaches`] has answered so far.
    reached: FxHashMap<(FunctionId, GlobalId), bool>,
}

/// How an expression may change a place.
#[derive(Clone, Copy)]
enum Change {
    Store,
    Atomic,
    /// The place is an `out` or `inout` argument.
    PassedAs(ParameterOf),
}

/// The expression that `place` is a part of, such as a variable.
pub(super) fn root(body: &Body, mut place: ExprId) -> ExprKind {
    loop {
        match body.exprs[place].kind {
            ExprKind::Field(whole, _)
            | ExprKind::Index(whole, _)
            | ExprKind::Swizzle(whole, _)
            | ExprKind::BitField { storage: whole, .. } => place = whole,
            ExprKind::Reference(inner) => match body.exprs[inner].kind {
                ExprKind::Convert(whole) => place = whole,
                kind => return kind,
            },
            kind => return kind,
        }
    }
}

pub(super) fn named_globals(body: &Body) -> impl DoubleEndedIterator<Item = GlobalId> {
    body.exprs.values().filter_map(|expr| if let ExprKind::Global(id) = expr.kind { Some(id) } else { None })
}

/// The globals whose initialisers run even if nothing uses them.
pub(super) fn globals_with_effects(program: &Program) -> impl Iterator<Item = GlobalId> {
    let runs =
        |&id: &GlobalId| program.globals[id].initializer.as_ref().is_some_and(|it| may_have_effect(&it.body));
    program.globals.ids().filter(runs)
}

/// Whether running an initialiser may do more than give a value.
fn may_have_effect(body: &Body) -> bool {
    use ExprKind::{Assign, Call, Intrinsic, Modify};
    body.exprs
        .values()
        .any(|expr| matches!(expr.kind, Call { .. } | Intrinsic(..) | Assign { .. } | Modify { .. }))
}

/// Gives `visit` the [`root`] of each place that `body` may change.
fn changes(program: &Program, body: &Body, mut visit: impl FnMut(ExprKind, Change)) {
    let mut visit = |place, change| visit(root(body, place), change);
    for expr in body.exprs.values() {
        match expr.kind {
            ExprKind::Assign { place, .. } | ExprKind::Modify { place, .. } => visit(place, Change::Store),
            ExprKind::Call { function, this, arguments } => {
                this.into_iter().for_each(|place| visit(place, Change::Store));
                for ((local, parameter), argument) in
                    program.functions[function].parameter_locals().zip(&body.arguments[arguments])
                {
                    if program.is_reference(parameter) {
                        visit(argument.value, Change::Store);
                        visit(argument.value, Change::Atomic);
                    } else if parameter.modifiers.contains(Modifiers::OUT) {
                        visit(argument.value, Change::PassedAs((function, local)));
                    }
                }
            }
            ExprKind::Intrinsic(op, arguments) => {
                for argument in &body.arguments[arguments] {
                    match argument.slot {
                        Slot::Result | Slot::ReturnedPayload => visit(argument.value, Change::Store),
                        Slot::Pointer if op.effect() == Effect::Writes => {
                            visit(argument.value, Change::Atomic)
                        }
                        _ => {}
                    }
                }
            }
            _ => {}
        }
    }
}

/// By local of `body`, whether anything but its initialiser writes it.
pub(super) fn written_locals(program: &Program, body: &Body) -> Vec<bool> {
    let mut written = vec![false; body.locals.len()];
    changes(program, body, |root, change| {
        if let (ExprKind::Local(local), Change::Store | Change::PassedAs(_)) = (root, change) {
            written[local.index()] = true;
        }
    });
    written
}

impl AddressNeeds {
    pub fn of(program: &Program) -> AddressNeeds {
        let (mut written_globals, mut atomic) = (vec![false; program.globals.len()], FxHashSet::default());
        let initializers =
            program.globals.values().filter_map(|global| Some((None, &global.initializer.as_ref()?.body)));
        let functions =
            program.reached.iter().filter_map(|&id| Some((Some(id), program.functions[id].body.as_deref()?)));
        // For each parameter, the locals of callers that are passed as it.
        let mut passed = FxHashMap::<ParameterOf, Vec<ParameterOf>>::default();
        for (function, body) in initializers.chain(functions) {
            changes(program, body, |root, change| match (root, change, function) {
                (ExprKind::Global(global), Change::Store | Change::PassedAs(_), _) => {
                    written_globals[global.index()] = true
                }
                (ExprKind::Local(local), Change::Atomic, Some(id)) => _ = atomic.insert((id, local)),
                (ExprKind::Local(local), Change::PassedAs(parameter), Some(id)) => {
                    passed.entry(parameter).or_default().push((id, local))
                }
                _ => {}
            });
        }
        let mut pending = Vec::from_iter(atomic.iter().copied());
        while let Some(parameter) = pending.pop() {
            pending.extend(
                passed.remove(&parameter).into_iter().flatten().filter(|&local| atomic.insert(local)),
            );
        }
        AddressNeeds { written_globals, atomic, reached: FxHashMap::default() }
    }

    /// Whether `function`, or one that it calls, names `global`.
    pub fn reaches(&mut self, program: &Program, function: FunctionId, global: GlobalId) -> bool {
        *self.reached.entry((function, global)).or_insert_with(|| {
            let (mut seen, mut pending) = (FxHashSet::default(), vec![function]);
            while let Some(id) = pending.pop() {
                let Some(body) = &program.functions[id].body else { continue };
                if named_globals(body).any(|named| named == global) {
                    return true;
                }
                pending.extend(body.calls().map(|(callee, _)| callee).filter(|&callee| seen.insert(callee)));
            }
            false
        })
    }

    pub fn writes_global(&self, global: GlobalId) -> bool {
        self.written_globals[global.index()]
    }

    pub fn is_atomic(&self, parameter: ParameterOf) -> bool {
        self.atomic.contains(&parameter)
    }
}
