//! Expressions: the dispatch, names, casts and assignment.

use frontend::Span;
use frontend::ast::{self, Modifiers, Path};
use stdlib::{Op, Scalar};

use super::entities::{DeclaredType, Entity, FORMATS, Sort};
use super::{Checker, Exprs};
use crate::{ExprId, ExprKind, LocalId, Type, constant};

impl Checker<'_> {
    /// An expression for a context that asks for no type, so that a literal takes its own.
    pub(super) fn value(&mut self, written: ast::ExprId) -> ExprId {
        let value = self.expression(written);
        self.make_concrete(value)
    }

    #[inline]
    pub(super) fn expression(&mut self, written: ast::ExprId) -> ExprId {
        self.any_expression(written, false)
    }

    /// An expression that a member or an element is taken from.
    #[inline]
    pub(super) fn whole(&mut self, written: ast::ExprId) -> ExprId {
        self.any_expression(written, true)
    }

    fn any_expression(&mut self, written: ast::ExprId, is_taken_apart: bool) -> ExprId {
        let &ast::Expr { ref kind, span } = &self.ast[written];
        let first = self.body.exprs.next_id();
        self.nesting += 1;
        let value = match *kind {
            ast::ExprKind::Literal(literal) => self.literal(self.ast[literal], span),
            ast::ExprKind::Path(path) => match self.plain_local(path) {
                Some(local) => self.entity_value(Entity::Local(local), None, span),
                None => self.named_value(path, span).unwrap_or_else(|| self.mistake()),
            },
            ast::ExprKind::This => self.this(span),
            ast::ExprKind::Unary(op, operand) => self.unary(op, operand, span),
            ast::ExprKind::Binary(..) | ast::ExprKind::Comma(..) => self.run_of_operators(written),
            ast::ExprKind::Assign { op: None, target, value } => self.assignment(target, value, span),
            ast::ExprKind::Assign { op: Some(op), target, value } => {
                self.compound_assignment(op, target, value, span)
            }
            ast::ExprKind::Conditional { condition, then, otherwise } => {
                self.conditional(condition, then, otherwise, span)
            }
            ast::ExprKind::Member { base, member } => {
                self.member(base, member, span).unwrap_or_else(|| self.mistake())
            }
            ast::ExprKind::Index { base, index } => self.index(base, index, is_taken_apart, span),
            ast::ExprKind::Call { callee, arguments } => {
                self.call(callee, arguments, span).unwrap_or_else(|| self.mistake())
            }
            ast::ExprKind::Construct { ty, arguments } => {
                let declared = self.resolve(ty);
                let value = self.construct(declared.ty, arguments, span);
                self.with_format(value, declared.modifiers)
            }
            ast::ExprKind::Cast { ty, value } => {
                let (declared, value) = (self.resolve(ty), self.expression(value));
                let value = self.explicit_cast(value, declared.ty, span);
                self.with_format(value, declared.modifiers)
            }
            ast::ExprKind::InitList(_) => self.error(span, "a list in braces can only initialise a variable"),
            ast::ExprKind::SizeOfType(ty) => {
                let ty = self.resolve(ty).ty;
                self.size_of(ty, span)
            }
            ast::ExprKind::SizeOfValue(value) => {
                let ty = self.type_of(value).ty;
                self.size_of(ty, span)
            }
        };
        self.nesting -= 1;
        self.keep_spelling(value);
        if self.is_mistake(value) { self.gather_mistake(first, span) } else { value }
    }

    /// The node for a wrong expression at `span`. Its parts are the trees that were made from `first` on.
    #[cold]
    pub(super) fn gather_mistake(&mut self, first: ExprId, span: Span) -> ExprId {
        let made = self.body.exprs.ids().skip(first.index());
        let mut is_root = vec![true; made.len()];
        for id in made {
            let operands = self.body.operands(id);
            let is_placeholder =
                operands.is_empty() && matches!(self.body.exprs[id].kind, ExprKind::Mistake(_));
            for covered in operands.into_iter().chain(is_placeholder.then_some(id)).filter(|&id| id >= first)
            {
                is_root[covered.index() - first.index()] = false;
            }
        }
        let roots = (first.index()..).zip(is_root).filter(|root| root.1).map(|root| ExprId::new(root.0));
        let parts = self.body.expr_lists.add(roots.collect::<Exprs>());
        self.add(ExprKind::Mistake(parts), Type::ERROR, span)
    }

    /// The type of an expression that is not evaluated, with the `const` of a variable that it names. As in
    /// C++, that of an element or a swizzle is a reference.
    pub(super) fn type_of(&mut self, written: ast::ExprId) -> DeclaredType {
        let (first, was_unevaluated) =
            (self.body.exprs.len(), std::mem::replace(&mut self.context.is_unevaluated, true));
        let value = self.value(written);
        let reference = if self.is_reference(value) { Modifiers::REFERENCE } else { Modifiers::empty() };
        let variable = match self.body.exprs[value].kind {
            ExprKind::Index(array, _) if self.ty(array).numeric().is_none() => array,
            _ => value,
        };
        let modifiers = match self.body.exprs[variable].kind {
            ExprKind::Local(local) => self.body.locals[local].modifiers,
            ExprKind::Global(global) => self.program.globals[global].variable.modifiers,
            _ => Modifiers::empty(),
        };
        let ty = self.ty(value);
        let format = match self.program.types.holds_resources(ty) {
            true => self.declared_modifiers(value) & FORMATS,
            false => Modifiers::empty(),
        };
        self.context.is_unevaluated = was_unevaluated;
        self.body.exprs.truncate(first);
        DeclaredType {
            ty,
            modifiers: modifiers & (Modifiers::CONST | Modifiers::VOLATILE) | reference | format,
        }
    }

    /// An operation on operands that have their final types, folded if they are constant scalars.
    pub(super) fn operation(&mut self, op: Op, ty: Type, operands: &[ExprId], span: Span) -> ExprId {
        if let Some((scalar, bits)) = self.fold(op, ty, operands) {
            return self.constant(scalar, bits, span);
        }
        let operands = self.body.expr_lists.add(operands.iter().copied());
        self.add(ExprKind::Operation(op, operands), ty, span)
    }

    pub(super) fn fold(&self, op: Op, ty: Type, operands: &[ExprId]) -> Option<(Scalar, u64)> {
        let mut values = [0; 3];
        for (index, &operand) in operands.iter().enumerate() {
            let ExprKind::Constant(bits) = self.body.exprs[operand].kind else { return None };
            *values.get_mut(index)? = bits;
        }
        let (from, to) = (self.ty(*operands.first()?).numeric()?.scalar, ty.numeric()?);
        let bits = constant::evaluate(op, from, to.scalar, &values[..operands.len()])?;
        (to.form == stdlib::Form::Scalar).then_some((to.scalar, bits))
    }

    /// The local variable that `path` names, if it is no more than that. Most names in a body are.
    #[inline(always)]
    fn plain_local(&self, path: Path) -> Option<LocalId> {
        let name = self.ast.simple_name(path)?;
        match self.locals.find(name.symbol, Sort::Value, self.context.first_local)?.entity {
            Entity::Local(local) => Some(local),
            _ => None,
        }
    }

    pub(super) fn named_value(&mut self, path: Path, span: Span) -> Option<ExprId> {
        let name = self.ast.last(path).name;
        if let Some(mut entity) = self.find_path(path, Sort::Value)? {
            if let Entity::VariableTemplate(template) = entity {
                entity = self.instantiate_variable(template, self.ast.last(path))?;
            }
            return Some(self.entity_value(entity, None, span));
        }
        let qualifier = self.qualifier(path)?;
        let full = self.qualified_builtin(qualifier, name).unwrap_or(name);
        let Some(&(_, value)) = stdlib::CONSTANTS.iter().find(|row| row.0 == self.text(full.symbol)) else {
            self.undeclared(name, Sort::Value);
            return None;
        };
        Some(self.constant(Scalar::Uint, value.into(), span))
    }

    /// The value that a name stands for. A field belongs to `object`, or else to `this`.
    #[inline(always)]
    pub(super) fn entity_value(&mut self, entity: Entity, object: Option<ExprId>, span: Span) -> ExprId {
        match entity {
            Entity::Local(local) => self.add(ExprKind::Local(local), self.body.locals[local].ty, span),
            Entity::Global(global) => {
                self.add(ExprKind::Global(global), self.program.globals[global].variable.ty, span)
            }
            Entity::Constant(ty, bits) => self.add(ExprKind::Constant(bits), ty, span),
            Entity::Field(field) => {
                let object = object.unwrap_or_else(|| self.this(span));
                self.field(object, field, span)
            }
            _ => self.error(span, "a function must be called"),
        }
    }

    pub(super) fn this(&mut self, span: Span) -> ExprId {
        match self.context.function.and_then(|function| self.program.functions[function].this) {
            Some(ty) => self.add(ExprKind::This, ty, span),
            None => self.error(span, "this needs an object, and only a method that is not `static` has one"),
        }
    }

    fn size_of(&mut self, ty: Type, span: Span) -> ExprId {
        match self.require_complete(ty, span) {
            Some(()) if self.program.types.holds_resources(ty) || ty == Type::STRING => {
                self.error(span, format!("`{}` has no size", self.type_name(ty)))
            }
            Some(()) => self.constant(Scalar::Uint, crate::interface::size_of(self.program, ty).into(), span),
            None => self.mistake(),
        }
    }

    pub(super) fn explicit_cast(&mut self, value: ExprId, to: Type, span: Span) -> ExprId {
        if self.is_mistake(value) || to == Type::ERROR {
            return self.mistake();
        }
        if to == Type::VOID {
            let (value, nothing) = (self.make_concrete(value), self.body.expr_lists.add([]));
            let nothing = self.add(ExprKind::Compose(nothing), to, span);
            return self.add(ExprKind::Comma(value, nothing), to, span);
        }
        let value = if self.contents_type(to).is_none() { self.unwrap_buffer(value) } else { value };
        if self.require_complete(to, span).is_none() {
            return self.mistake();
        }
        if !self.converts_explicitly(self.ty(value), to) {
            return self.report(self.cannot_convert(value, to));
        }
        let converted = self.cast(value, to);
        if converted != value {
            self.body.exprs[converted].span = span;
        }
        converted
    }

    fn assignment(&mut self, target: ast::ExprId, value: ast::ExprId, span: Span) -> ExprId {
        let place = self.expression(target);
        let value = self.expression(value);
        if self.require_writable(place).is_none() {
            return self.mistake();
        }
        let value = self.coerce(value, self.ty(place));
        if self.ty(place).numeric().is_none() {
            self.with_format(value, self.declared_modifiers(place));
        }
        self.add(ExprKind::Assign { place, value }, self.ty(place), span)
    }
}
