//! Ray queries. A variable of such a type holds the number of a query that is made where it is declared, so
//! that a copy of the variable names the same query, as it does under DXC. A hit object starts empty in the
//! same way.

use sema::TypeKind;
use stdlib::{Family, Op, QueryFlags};

use super::Lowerer;
use crate::ir::{Type, Value, Values};

impl Lowerer<'_> {
    /// The first value of a variable of type `ty` that has no initialiser, if it has room for queries.
    pub(super) fn new_queries(&mut self, ty: sema::Type) -> Option<Value> {
        self.program.types.holds_queries(ty).then(|| {
            let lowered = self.ty(ty);
            let rest = self.b.undefined(lowered);
            self.with_new_queries(rest, ty)
        })
    }

    /// `value`, which is a `ty`, with a new query for each that it has room for.
    pub(super) fn with_new_queries(&mut self, value: Value, ty: sema::Type) -> Value {
        if !self.program.types.holds_queries(ty) {
            return value;
        }
        let types = &self.program.types;
        let parts: Values = if types.resource(ty).is_some_and(|it| it.kind.family == Family::HitObject) {
            [self.b.op(Op::HitNop, Type::UINT, &[])].into_iter().collect()
        } else if let Some(query) = types.resource(ty) {
            let QueryFlags { ray, query } = query.count.into();
            let flags = [ray, query].map(|flags| self.b.uint(flags.into()));
            [self.b.op(Op::NewQuery, Type::UINT, &flags)].into_iter().collect()
        } else {
            let part_type = |index: usize| match types.kind(ty) {
                TypeKind::Record(id) => types.records[id].fields[index].ty,
                TypeKind::Array(element, _) => element,
                _ => ty,
            };
            let parts = self.b.parts(value).into_iter().enumerate();
            parts.map(|(index, part)| self.with_new_queries(part, part_type(index))).collect()
        };
        self.b.construct(self.b.ty(value), &parts)
    }
}
