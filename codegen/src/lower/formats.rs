//! Resources that are named by a type with another format: without their `unorm`, say, or their order of matrices.
//!
//! The declaration decides how a resource is read, and the type of its handle says how. So a parameter or a new local
//! takes such a resource as it is. Memory, results and choices have the declared type, and cannot hold it.

use sema::{ExprId, ExprKind};
use stdlib::Family;

use super::Lowerer;
use super::place::Place;
use crate::ir::{Type, TypeKind, Value};

impl Lowerer<'_> {
    /// The value of an argument or an initialiser. A resource keeps the format that it was declared with.
    pub(super) fn with_own_format(&mut self, id: ExprId) -> Value {
        let exprs = &self.body.exprs;
        match exprs[id].kind {
            _ if !self.has_format(exprs[id].ty) => self.expr(id),
            ExprKind::Convert(operand) if self.has_format(exprs[operand].ty) => self.with_own_format(operand),
            ExprKind::Local(_) => {
                let place = self.place(id);
                self.load(&place)
            }
            _ => self.expr(id),
        }
    }

    /// The `t.mips[level]` or `t.sample[index]` that is about to be subscripted, with room for `t`'s own handle.
    pub(super) fn slice_with_own_format(&mut self, id: ExprId) -> Place {
        let (body, declared) = (self.body, self.ty(self.body.exprs[id].ty));
        let (ExprKind::Compose(fields), TypeKind::Struct { name, .. }) =
            (body.exprs[id].kind, self.b.types.kind(declared))
        else {
            return self.place(id);
        };
        let fields = self.exprs(&body.expr_lists[fields]);
        let members = fields.iter().map(|&field| self.b.ty(field)).collect();
        let ty = self.b.types.intern(TypeKind::Struct { name, members });
        Place::Value(self.b.construct(ty, &fields))
    }

    /// Whether `ty` is a texture or a buffer whose element may be declared with a format.
    pub(super) fn has_format(&self, ty: sema::Type) -> bool {
        self.program
            .types
            .resource(ty)
            .is_some_and(|it| it.kind.is_bound() && it.kind.family != Family::Constant)
    }

    /// `resource`, if it is a `ty`. Otherwise that is an error.
    pub(super) fn require_format(&mut self, resource: Value, ty: Type) -> Value {
        if self.b.ty(resource) == ty {
            return resource;
        }
        self.error(
            self.b.span,
            "this needs a resource with exactly the same `unorm`, `snorm` and order of matrices",
        );
        self.b.undefined(ty)
    }
}
