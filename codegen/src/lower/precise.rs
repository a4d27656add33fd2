//! `precise` variables, fields and results.
//!
//! Each comes down to a store to a `variable` that has the flag, from which a pass spreads it to all
//! that feeds the store.

use frontend::ast::Modifiers;
use sema::{ExprId, ExprKind, TypeKind, Types, Variable};

use super::Lowerer;
use crate::ir::{Flags, Value};

fn is_declared_precise(variable: &Variable) -> bool {
    variable.modifiers.contains(Modifiers::PRECISE)
}

fn has_precise_field(types: &Types, ty: sema::Type) -> bool {
    let is_or_has = |field: &Variable| is_declared_precise(field) || has_precise_field(types, field.ty);
    types.record(types.innermost(ty)).is_some_and(|record| record.fields.iter().any(is_or_has))
}

impl Lowerer<'_> {
    /// `value`, with all that feeds it computed as written.
    pub(super) fn precise(&mut self, value: Value) -> Value {
        let variable = self.variable(self.b.ty(value), Flags::PRECISE);
        self.b.store(variable, value);
        self.b.load(variable)
    }

    /// Marks what feeds the `precise` fields of a value that a list or a cast has just made.
    pub(super) fn mark_precise_fields(&mut self, value: Value, ty: sema::Type) {
        let types = &self.program.types;
        if !has_precise_field(types, ty) {
            return;
        }
        for (index, part) in self.b.parts(value).into_iter().enumerate() {
            match (types.kind(ty), types.record(ty).map(|record| &record.fields[index])) {
                (_, Some(field)) if is_declared_precise(field) => _ = self.precise(part),
                (_, Some(field)) => self.mark_precise_fields(part, field.ty),
                (TypeKind::Array(element, _), _) => self.mark_precise_fields(part, element),
                _ => {}
            }
        }
    }

    /// Whether the place that `id` names is, or lies in, a variable or field that is `precise`.
    pub(super) fn is_precise(&self, id: ExprId) -> bool {
        let (program, body) = (self.program, self.body);
        match body.exprs[id].kind {
            ExprKind::Local(local) => is_declared_precise(&body.locals[local]),
            ExprKind::Global(global) => is_declared_precise(&program.globals[global].variable),
            ExprKind::Field(whole, index) => {
                let record = program.types.record(body.exprs[whole].ty);
                record.is_some_and(|record| is_declared_precise(&record.fields[index as usize]))
                    || self.is_precise(whole)
            }
            ExprKind::Index(whole, _) | ExprKind::Swizzle(whole, _) => self.is_precise(whole),
            _ => false,
        }
    }
}
