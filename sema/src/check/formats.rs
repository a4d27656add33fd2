//! Gives a resource from a heap the format of the declaration that receives it.
//!
//! A format is the `unorm`, `snorm` or order of matrices that is written on a resource's element. It is no part of the
//! resource's type, but is among the modifiers of a declaration. A heap's element has no declaration of its own.

use frontend::ast::Modifiers;
use stdlib::{Op, Scalar};

use super::Checker;
use super::entities::{FORMATS, ORDERS};
use crate::{Expr, ExprId, ExprKind, Role, Type};

impl Checker<'_> {
    /// Returns `value`. If that proves to come from a heap and has no format yet, it gets the one among `modifiers`.
    #[inline]
    pub(super) fn with_format(&mut self, value: ExprId, modifiers: Modifiers) -> ExprId {
        if modifiers.intersects(FORMATS) {
            self.give_format(value, modifiers & FORMATS);
        }
        value
    }

    #[cold]
    fn give_format(&mut self, value: ExprId, format: Modifiers) {
        let (Expr { kind, ty, span }, types) = (self.body.exprs[value], &self.program.types);
        // An earlier declaration that names no order has still settled it, as the default.
        let own =
            if matches!(kind, ExprKind::Operation(Op::HeapHandle, _)) { format } else { format - ORDERS };
        match kind {
            _ if types.resource(types.innermost(ty)).is_none() => {}
            ExprKind::Compose(_) | ExprKind::Conditional { .. } | ExprKind::Comma(..) => {
                self.body.operands(value).into_iter().for_each(|part| self.give_format(part, format))
            }
            _ if types.resource(ty).is_none() || own.is_empty() => {}
            _ if self.declared_modifiers(value).intersects(FORMATS) => {}
            _ => {
                let operands = [self.constant(Scalar::Uint64, own.bits(), span), self.add(kind, ty, span)];
                self.body.exprs[value].kind =
                    ExprKind::Operation(Op::WithFormat, self.body.expr_lists.add(operands));
            }
        }
    }

    /// The modifiers of the variable or field that `place` is, or is an element of.
    pub(super) fn declared_modifiers(&self, place: ExprId) -> Modifiers {
        match self.body.exprs[place].kind {
            ExprKind::Local(local) => self.body.locals[local].modifiers,
            ExprKind::Global(global) => self.program.globals[global].variable.modifiers,
            ExprKind::Index(array, _) => self.declared_modifiers(array),
            ExprKind::Field(whole, index) => (self.program.types.record(self.ty(whole)))
                .map_or(Modifiers::empty(), |record| record.fields[index as usize].modifiers),
            _ => Modifiers::empty(),
        }
    }

    /// The modifiers of the innermost field that holds the [`Checker::leaf`] of `ty` at `position`.
    pub(super) fn leaf_modifiers(&self, ty: Type, position: u64) -> Option<Modifiers> {
        let ty = self.program.types.innermost(ty);
        let record = self.program.types.record(ty).filter(|record| record.role == Role::Struct)?;
        let (field, within) = self.field_with_leaf(record, position.checked_rem(self.leaf_count(ty))?)?;
        self.leaf_modifiers(field.ty, within).or(Some(field.modifiers))
    }
}
