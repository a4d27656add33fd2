//! Finds a shader's texture accesses, and ties each instruction to what was written.

use codegen::ir::{Opcode, Span};
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use sema::{Body, Expr, ExprId, ExprKind, Program, Role, TypeKind};
use stdlib::{Op, ResourceKind, Slot};

use super::Run;
use super::operands::{Access, AccessSite};

/// An access in the typed program.
struct WrittenAccess<'a> {
    body: &'a Body,
    expr: &'a Expr,
    /// The expression in each of its slots.
    slots: Vec<(Slot, ExprId)>,
}

/// The accesses that are left after the passes, and those that are not.
pub(super) fn all(run: &Run) -> (Vec<Access>, Vec<Access>) {
    let (Some(program), Some(module)) = (&run.stages.program, &run.stages.optimised) else {
        return Default::default();
    };
    let (written, no_code) = (written_accesses(program), Body::default());
    let mut by_start = FxHashMap::<_, Vec<_>>::default();
    written.iter().for_each(|access| by_start.entry(access.expr.span.start).or_default().push(access));
    let (mut kept, mut claims) = (IndexMap::<_, Access>::new(), Claims::default());
    for function in module.roots().into_iter().map(|id| &module.functions[id]) {
        function.walk(function.body(), &mut |value| {
            let (span, Opcode::Op(op)) = (function[value].span, function[value].opcode) else { return };
            let handle =
                function.slot(value, Slot::Handle).and_then(|it| module.types.handle(function[it].ty));
            let Some(handle) = handle.filter(|_| function.slot(value, Slot::Coord).is_some()) else { return };
            // A store has the span of its assignment, which starts where the texel is named.
            let candidates =
                by_start.get(&span.start).into_iter().flatten().filter(|it| it.expr.span.end <= span.end);
            let source = candidates.max_by_key(|it| it.expr.span.end).copied();
            claims.add(span, source);
            let (body, slots) = source.map_or((&no_code, &[][..]), |it| (it.body, &it.slots));
            let site = AccessSite { run, body, slots, instruction: Some((function, value)) };
            let Some(access) = site.access(handle.kind, Some(op), span) else { return };
            // The copies that unrolling and inlining make share only the values that they agree on.
            let first = kept.entry((span, access.kind, access.operation)).or_insert_with(|| access.clone());
            for (operand, other) in first.operands.iter_mut().zip(access.operands) {
                operand.value = operand.value.filter(|&value| other.value == Some(value));
            }
        });
    }
    let unclaimed = written.iter().filter(|access| !claims.include(access));
    let removed = IndexMap::<_, _>::from_iter(unclaimed.filter_map(|access| {
        let ((kind, op), WrittenAccess { body, expr, slots }) = (access.operation(program)?, access);
        Some((expr.span, AccessSite { run, body, slots, instruction: None }.access(kind, op, expr.span)?))
    }));
    (kept.into_values().collect(), removed.into_values().collect())
}

/// Which written accesses have instructions.
#[derive(Default)]
struct Claims {
    /// The coordinates of those that an instruction was traced to. An atomic and its subscript have the same.
    coordinates: FxHashSet<Span>,
    /// The spans of the other instructions, such as the store of `++t[p]`, each of which may come from any inside it.
    untraced: FxHashSet<Span>,
}

impl Claims {
    fn add(&mut self, instruction: Span, source: Option<&WrittenAccess>) {
        match source.and_then(WrittenAccess::coordinates) {
            Some(coordinates) => self.coordinates.insert(coordinates),
            None => self.untraced.insert(instruction),
        };
    }

    fn include(&self, access: &WrittenAccess) -> bool {
        let Span { start, end } = access.expr.span;
        access.coordinates().is_some_and(|coordinates| self.coordinates.contains(&coordinates))
            || self.untraced.iter().any(|around| around.start <= start && end <= around.end)
    }
}

fn written_accesses(program: &Program) -> Vec<WrittenAccess<'_>> {
    let exprs = program.bodies().flat_map(|body| body.exprs.values().map(move |expr| (body, expr)));
    exprs.filter_map(|(body, expr)| Some(WrittenAccess { body, expr, slots: slots(body, expr)? })).collect()
}

impl WrittenAccess<'_> {
    fn coordinates(&self) -> Option<Span> {
        let (_, id) =
            self.slots.iter().find(|(slot, _)| matches!(slot, Slot::Coord | Slot::CoordAndLevel))?;
        Some(self.body.exprs[*id].span)
    }

    /// The kind of its resource, and its operation unless it is a subscript. An atomic is left to its subscript.
    fn operation(&self, program: &Program) -> Option<(&'static ResourceKind, Option<Op>)> {
        let type_of = |id: ExprId| self.body.exprs[id].ty;
        match self.expr.kind {
            ExprKind::Element { resource, .. } => match program.types.record(type_of(resource))?.role {
                Role::Resource(resource) | Role::Slice(resource) => Some((resource.kind, None)),
                _ => None,
            },
            ExprKind::Intrinsic(op, arguments) => {
                let handle = self.body.arguments[arguments].iter().find(|it| it.slot == Slot::Handle)?;
                let TypeKind::Handle(resource) = program.types.kind(type_of(handle.value)) else {
                    return None;
                };
                Some((resource.kind, Some(op)))
            }
            _ => None,
        }
    }
}

fn slots(body: &Body, expr: &Expr) -> Option<Vec<(Slot, ExprId)>> {
    match expr.kind {
        ExprKind::Element { resource, index } => {
            // `mips[level]` and `sample[index]` put a record together from the handle and that number.
            let layer = match body.exprs[resource].kind {
                ExprKind::Compose(fields) => body.expr_lists[fields].last().copied(),
                _ => None,
            };
            let layers = layer.into_iter().flat_map(|layer| [(Slot::Level, layer), (Slot::Sample, layer)]);
            Some(layers.chain([(Slot::Coord, index)]).collect())
        }
        ExprKind::Intrinsic(op, arguments) if op.slots().contains(&Slot::Coord) => {
            // What a method implies, such as the level of `SampleCmpLevelZero`, has the call's own span.
            let arguments = body.arguments[arguments].iter().map(|it| (it.slot, it.value));
            Some(arguments.filter(|&(_, value)| body.exprs[value].span != expr.span).collect())
        }
        ExprKind::Intrinsic(_, arguments) => {
            let place = body.arguments[arguments].iter().find(|it| it.slot == Slot::Pointer)?;
            slots(body, &body.exprs[place.value])
        }
        _ => None,
    }
}
