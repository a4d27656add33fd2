//! Which variables need an address, found by one pass over the flat list of expressions.

use frontend::ast::Modifiers;
use rustc_hash::FxHashSet;
use sema::{Argument, ExprId, ExprKind, FunctionId, GlobalId, LocalId, Program};
use stdlib::{Effect, Slot};

pub(super) struct Usage {
    written_locals: Vec<bool>,
    written_globals: Vec<bool>,
    /// The parameters that an atomic works on, here or in a callee.
    atomic: FxHashSet<LocalId>,
}

/// The expression that `place` is a part of, such as a variable.
pub(super) fn root(program: &Program, mut place: ExprId) -> ExprKind {
    loop {
        match program.exprs[place].kind {
            ExprKind::Field(whole, _)
            | ExprKind::Index(whole, _)
            | ExprKind::Swizzle(whole, _)
            | ExprKind::BitField { storage: whole, .. } => place = whole,
            ExprKind::Reference(inner) => match program.exprs[inner].kind {
                ExprKind::Convert(whole) => place = whole,
                kind => return kind,
            },
            kind => return kind,
        }
    }
}

/// Whether evaluating `id` may do more than give a value.
pub(super) fn may_have_effect(program: &Program, id: ExprId) -> bool {
    use ExprKind::*;
    let any = |operands: &[ExprId]| operands.iter().any(|&operand| may_have_effect(program, operand));
    match program.exprs[id].kind {
        Call { .. } | Intrinsic(..) | Assign { .. } | Modify { .. } => true,
        Poison | Constant(_) | Local(_) | Global(_) | This | Unsupported(_) => false,
        Field(a, _)
        | BitField { storage: a, .. }
        | Swizzle(a, _)
        | Contents(a)
        | Convert(a)
        | Reference(a) => any(&[a]),
        Index(a, b) | Element { resource: a, index: b } | Comma(a, b) => any(&[a, b]),
        Conditional { condition, then, otherwise } => any(&[condition, then, otherwise]),
        Compose(operands) | Operation(_, operands) => any(&program.expr_lists[operands]),
    }
}

/// Each `out` and `inout` parameter of `function`, with the place that is passed for it.
fn references(
    program: &Program,
    function: FunctionId,
    arguments: &[Argument],
) -> impl Iterator<Item = (LocalId, ExprId)> {
    let pairs = program.functions[function].parameters.iter().zip(arguments);
    pairs
        .map(|(&parameter, argument)| (parameter, argument.value))
        .filter(|&(parameter, _)| program.locals[parameter].modifiers.contains(Modifiers::OUT))
}

impl Usage {
    pub fn of(program: &Program) -> Usage {
        let mut usage = Usage {
            written_locals: vec![false; program.locals.len()],
            written_globals: vec![false; program.globals.len()],
            atomic: FxHashSet::default(),
        };
        let mut passed = Vec::new();
        for expr in program.exprs.values() {
            match expr.kind {
                ExprKind::Assign { place, .. } | ExprKind::Modify { place, .. } => {
                    usage.write(program, place)
                }
                ExprKind::Call { function, this, arguments } => {
                    this.into_iter().for_each(|place| usage.write(program, place));
                    for (parameter, place) in references(program, function, &program.arguments[arguments]) {
                        usage.write(program, place);
                        passed.push((parameter, place));
                    }
                }
                ExprKind::Intrinsic(op, arguments) => {
                    for argument in &program.arguments[arguments] {
                        if matches!(argument.slot, Slot::Result | Slot::ReturnedPayload) {
                            usage.write(program, argument.value);
                        } else if argument.slot == Slot::Pointer && op.effect() == Effect::Writes {
                            usage.mark_atomic(program, argument.value);
                        }
                    }
                }
                _ => {}
            }
        }
        // Callees mostly come first, so this takes a round or two.
        while passed.iter().fold(false, |grew, &(parameter, place)| {
            grew | (usage.is_atomic(parameter) && usage.mark_atomic(program, place))
        }) {}
        usage
    }

    fn write(&mut self, program: &Program, place: ExprId) {
        match root(program, place) {
            ExprKind::Local(local) => self.written_locals[local.index()] = true,
            ExprKind::Global(global) => self.written_globals[global.index()] = true,
            _ => {}
        }
    }

    /// Whether that is news.
    fn mark_atomic(&mut self, program: &Program, place: ExprId) -> bool {
        matches!(root(program, place), ExprKind::Local(local) if self.atomic.insert(local))
    }

    pub fn writes_local(&self, local: LocalId) -> bool {
        self.written_locals[local.index()]
    }

    pub fn writes_global(&self, global: GlobalId) -> bool {
        self.written_globals[global.index()]
    }

    pub fn is_atomic(&self, parameter: LocalId) -> bool {
        self.atomic.contains(&parameter)
    }
}
