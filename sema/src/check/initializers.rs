//! Constructors and initialiser lists. Both pour the scalars of their operands, in order, into those
//! of the result, whatever the braces and the operands' own types.

use frontend::Span;
use frontend::arena::List;
use frontend::ast;

use super::bit_fields::Gaps;
use super::{Checker, Exprs};
use crate::{ExprId, ExprKind, Type, TypeKind, Variable};

impl Checker<'_> {
    /// The value for `variable`. If that is an array without a length, the value has one.
    pub(super) fn initializer(&mut self, written: ast::ExprId, variable: &Variable) -> ExprId {
        let (mut ty, modifiers) = (variable.ty, variable.modifiers);
        let ast::Expr { kind, span } = self.ast[written];
        let is_unbounded = matches!(self.program.types.kind(ty), TypeKind::Array(_, None));
        let ast::ExprKind::InitList(items) = kind else {
            let value = self.expression(written);
            let converted = self.coerce(value, ty);
            return if is_unbounded && !self.is_mistake(converted) {
                value
            } else {
                self.with_format(converted, modifiers)
            };
        };
        let (first, mut values) = (self.body.exprs.next_id(), Exprs::new());
        self.flatten(items, &mut values);
        if let TypeKind::Array(element, None) = self.program.types.kind(ty) {
            let given = values.iter().fold(0, |position, &value| {
                let resource = self.resource_for(value, ty, position);
                position
                    + resource.map_or_else(|| self.count_towards(element, value), |it| self.leaf_count(it))
            });
            let length = given.div_ceil(self.initialised_count(element, Gaps::Skipped).max(1)).max(1);
            ty = self
                .array_of(element, Some(length.try_into().unwrap_or(u32::MAX)), span)
                .unwrap_or(Type::ERROR);
        }
        let value = self.compose(ty, values, span);
        if self.is_mistake(value) {
            self.gather_mistake(first, span)
        } else {
            self.with_format(value, modifiers)
        }
    }

    /// The resource type that `value` becomes, if it is a heap's element and `ty` has a resource at that `position`.
    fn resource_for(&self, value: ExprId, ty: Type, position: u64) -> Option<Type> {
        let wanted = self.is_heap_element(self.ty(value)).then(|| self.leaf(ty, position))?;
        let TypeKind::Handle(resource) = self.program.types.kind(wanted) else { return None };
        Some(self.tables.resources[&resource])
    }

    fn flatten(&mut self, items: List<ast::ExprId>, values: &mut Exprs) {
        for &item in &self.ast[items] {
            match self.ast[item].kind {
                ast::ExprKind::InitList(inner) => self.flatten(inner, values),
                _ => values.push(self.expression(item)),
            }
        }
    }

    /// Checks a constructor call, `T(arguments)`.
    pub(super) fn construct(&mut self, ty: Type, arguments: List<ast::ExprId>, span: Span) -> ExprId {
        let mut values = Exprs::new();
        self.flatten(arguments, &mut values);
        match self
            .program
            .types
            .resource(ty)
            .filter(|_| values.is_empty())
            .map(|it| (it.kind.family, it.count))
        {
            Some((stdlib::Family::RayQuery, flags)) => return self.new_query(ty, flags.into(), span),
            Some((stdlib::Family::HitObject, _)) => {
                let empty = [self.operation(stdlib::Op::HitNop, Type::UINT, &[], span)];
                let fields = self.body.expr_lists.add(empty);
                return self.add(ExprKind::Compose(fields), ty, span);
            }
            _ => {}
        }
        let is_scalar = ty.numeric().is_none_or(|numeric| numeric.form == stdlib::Form::Scalar);

        match values[..] {
            [value] if is_scalar || self.ty(value) == ty => self.explicit_cast(value, ty, span),
            _ if ty.numeric().is_none() && ty != Type::ERROR => self.error(
                span,
                format!(
                    "`{}` has no constructor; initialise a variable with a list in braces",
                    self.type_name(ty)
                ),
            ),
            _ => self.compose(ty, values, span),
        }
    }

    fn compose(&mut self, ty: Type, mut values: Exprs, span: Span) -> ExprId {
        if self.any_mistake(&values) || self.require_complete(ty, span).is_none() {
            return self.mistake();
        }
        let holds_resources = self.program.types.holds_resources(ty);
        let mut position = 0;
        for value in &mut values {
            // Bit-fields do not line up with the scalars that hold them.
            let wanted = if self.has_bit_fields(ty) {
                self.concrete(self.ty(*value))
            } else {
                self.leaf(ty, position)
            };
            if let TypeKind::Handle(_) = self.program.types.kind(wanted) {
                if let Some(resource) = self.resource_for(*value, ty, position) {
                    *value = self.coerce(*value, resource);
                }
                self.with_format(*value, self.leaf_modifiers(ty, position).unwrap_or_default());
            } else {
                *value = self.unwrap_buffer(*value);
            }
            let given = self.ty(*value);
            let fits = |offset| match (self.leaf(given, offset), self.leaf(ty, position + offset)) {
                (_, Type::ERROR) => true,
                (from, to) => from == to || (from.numeric().is_some() && to.numeric().is_some()),
            };
            let has_handles = holds_resources || self.program.types.holds_resources(given);
            if matches!(given, Type::VOID | Type::STRING)
                || self.is_heap_element(given)
                || has_handles && !(0..self.leaf_count(given)).all(fits)
            {
                return self.report(self.cannot_convert(*value, wanted));
            }
            *value = match (given.numeric(), wanted.numeric()) {
                (Some(given), Some(wanted)) if given.form.count() == 1 || ty.numeric().is_some() => {
                    self.cast(*value, Type::of(wanted.scalar, given.form))
                }
                _ => self.make_concrete_in(*value, ty),
            };
            position += self.count_towards(ty, *value);
        }
        let needed = self.initialised_count(ty, Gaps::Skipped);
        if position != needed && position == self.initialised_count(ty, Gaps::Filled) {
            return self.pack_list(ty, &values, Gaps::Filled, span);
        }
        if position != needed {
            return self.error(
                span,
                format!("`{}` takes {needed} values, but {position} are given", self.type_name(ty)),
            );
        }
        match values[..] {
            [value] if self.ty(value) == ty || ty.enumeration().is_some() => self.cast(value, ty),
            _ if self.has_bit_fields(ty) => self.pack_list(ty, &values, Gaps::Skipped, span),
            _ => self.add_composition(ty, values, span),
        }
    }

    pub(super) fn add_composition(&mut self, ty: Type, values: Exprs, span: Span) -> ExprId {
        let values = self.body.expr_lists.add(values);
        self.add(ExprKind::Compose(values), ty, span)
    }
}
