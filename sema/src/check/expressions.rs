//! Expressions: the dispatch, literals, names, casts and assignment.

use frontend::Span;
use frontend::ast::{self, FloatSuffix, IntSuffix, Literal, Path};
use stdlib::{Op, Scalar};

use super::names::{Entity, Kind};
use super::{Checker, POISON};
use crate::{ExprId, ExprKind, Type, constant};

impl Checker<'_> {
    /// An expression for a context that asks for no type, so that a literal takes its own.
    pub(super) fn value(&mut self, written: ast::ExprId) -> ExprId {
        let value = self.expression(written);
        self.make_concrete(value)
    }

    pub(super) fn expression(&mut self, written: ast::ExprId) -> ExprId {
        let &ast::Expr { ref kind, span } = &self.ast[written];
        self.nesting += 1;
        let value = match *kind {
            ast::ExprKind::Literal(literal) => self.literal(self.ast[literal], span),
            ast::ExprKind::Path(path) => self.named_value(path, span).unwrap_or(POISON),
            ast::ExprKind::This => self.this(span),
            ast::ExprKind::Unary(op, operand) => self.unary(op, operand, span),
            ast::ExprKind::Binary(op, left, right) => self.binary(op, left, right, span),
            ast::ExprKind::Assign { op: None, target, value } => self.assignment(target, value, span),
            ast::ExprKind::Assign { op: Some(op), target, value } => {
                self.compound_assignment(op, target, value, span)
            }
            ast::ExprKind::Conditional { condition, then, otherwise } => {
                self.conditional(condition, then, otherwise, span)
            }
            ast::ExprKind::Comma(first, last) => {
                let (first, last) = (self.discarded(first), self.expression(last));
                self.add(ExprKind::Comma(first, last), self.ty(last), span)
            }
            ast::ExprKind::Member { base, member } => self.member(base, member, span).unwrap_or(POISON),
            ast::ExprKind::Index { base, index } => self.index(base, index, span),
            ast::ExprKind::Call { callee, arguments } => self.call(callee, arguments, span).unwrap_or(POISON),
            ast::ExprKind::Construct { ty, arguments } => {
                let declared = self.resolve(ty);
                let value = self.construct(declared.ty, arguments, span);
                self.mark_enum(value, declared.enumeration)
            }
            ast::ExprKind::Cast { ty, value } => {
                let (declared, value) = (self.resolve(ty), self.expression(value));
                let value = self.explicit_cast(value, declared.ty, span);
                self.mark_enum(value, declared.enumeration)
            }
            ast::ExprKind::InitList(_) => self.error(span, "a list in braces can only initialise a variable"),
            ast::ExprKind::SizeOfType(ty) => {
                let ty = self.resolve(ty).ty;
                self.size_of(ty, span)
            }
            ast::ExprKind::SizeOfValue(value) => {
                let value = self.value(value);
                self.size_of(self.ty(value), span)
            }
        };
        self.nesting -= 1;
        if self.ty(value) == Type::ERROR { POISON } else { value }
    }

    /// An operation on operands that have their final types, folded if they are constant scalars.
    pub(super) fn operation(&mut self, op: Op, ty: Type, operands: &[ExprId], span: Span) -> ExprId {
        if let Some((scalar, bits)) = self.fold(op, ty, operands) {
            return self.constant(scalar, bits, span);
        }
        let operands = self.program.expr_lists.add(operands.iter().copied());
        self.add(ExprKind::Operation(op, operands), ty, span)
    }

    pub(super) fn fold(&self, op: Op, ty: Type, operands: &[ExprId]) -> Option<(Scalar, u64)> {
        let mut values = [0; 3];
        for (index, &operand) in operands.iter().enumerate() {
            let ExprKind::Constant(bits) = self.program.exprs[operand].kind else { return None };
            *values.get_mut(index)? = bits;
        }
        let (from, to) = (self.ty(*operands.first()?).numeric()?.scalar, ty.numeric()?);
        let bits = constant::evaluate(op, from, to.scalar, &values[..operands.len()])?;
        (to.form == stdlib::Form::Scalar).then_some((to.scalar, bits))
    }

    fn literal(&mut self, literal: Literal, span: Span) -> ExprId {
        // From HLSL 202x literals have C's types.
        let is_typed = self.options.version > 2021;
        let (scalar, bits) = match literal {
            Literal::String(_) => return self.add(ExprKind::Poison, Type::STRING, span),
            Literal::Bool(value) => (Scalar::Bool, value.into()),
            Literal::Char(value) => (Scalar::Uint, value.into()),
            Literal::Int { value, suffix, is_decimal } => {
                let (is_int, is_uint) = (i32::try_from(value).is_ok(), u32::try_from(value).is_ok());
                let scalar = match suffix {
                    IntSuffix::None if !is_typed => Scalar::LiteralInt,
                    // Before then `long` is `int`.
                    IntSuffix::Long if !is_typed && is_decimal => Scalar::Int,
                    IntSuffix::Long | IntSuffix::UnsignedLong if !is_typed => Scalar::Uint,
                    IntSuffix::LongLong if !is_typed => Scalar::Int64,
                    IntSuffix::None if is_int => Scalar::Int,
                    IntSuffix::None if is_uint && !is_decimal => Scalar::Uint,
                    IntSuffix::Unsigned if is_uint || !is_typed => Scalar::Uint,
                    IntSuffix::None | IntSuffix::Long | IntSuffix::LongLong
                        if is_decimal || i64::try_from(value).is_ok() =>
                    {
                        Scalar::Int64
                    }
                    _ => Scalar::Uint64,
                };
                (scalar, constant::integer(scalar, value))
            }
            Literal::Float { value, suffix } => {
                let scalar = match suffix {
                    FloatSuffix::None if !is_typed => Scalar::LiteralFloat,
                    FloatSuffix::Half if self.options.native_16_bit => Scalar::Float16,
                    FloatSuffix::None | FloatSuffix::Float | FloatSuffix::Half => Scalar::Float,
                    FloatSuffix::Double => Scalar::Double,
                };
                (scalar, constant::float(scalar, value))
            }
        };
        self.constant(scalar, bits, span)
    }

    fn named_value(&mut self, path: Path, span: Span) -> Option<ExprId> {
        let name = self.ast.last(path).name;
        if let Some(mut entity) = self.find_path(path, Kind::Value)? {
            if let Entity::VariableTemplate(template) = entity {
                entity = self.instantiate_variable(template, self.ast.last(path))?;
            }
            return Some(self.entity_value(entity, None, span));
        }
        let Some(&(_, value)) = stdlib::CONSTANTS.iter().find(|row| row.0 == self.text(name.symbol)) else {
            self.undeclared(name, Kind::Value);
            return None;
        };
        Some(self.constant(Scalar::Uint, value.into(), span))
    }

    /// The value that a name stands for. A field belongs to `object`, or else to `this`.
    #[inline(always)]
    pub(super) fn entity_value(&mut self, entity: Entity, object: Option<ExprId>, span: Span) -> ExprId {
        match entity {
            Entity::Local(local) => self.add(ExprKind::Local(local), self.program.locals[local].ty, span),
            Entity::Global(global) => {
                self.add(ExprKind::Global(global), self.program.globals[global].variable.ty, span)
            }
            Entity::Constant(ty, bits, enumeration) => {
                let value = self.add(ExprKind::Constant(bits), ty, span);
                self.mark_enum(value, enumeration)
            }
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
            Some(()) => {
                self.constant(Scalar::Uint, crate::interface::size_of(&self.program, ty).into(), span)
            }
            None => POISON,
        }
    }

    pub(super) fn explicit_cast(&mut self, value: ExprId, to: Type, span: Span) -> ExprId {
        if value == POISON || to == Type::ERROR {
            return POISON;
        }
        if to == Type::VOID {
            let (value, nothing) = (self.make_concrete(value), self.program.expr_lists.add([]));
            let nothing = self.add(ExprKind::Compose(nothing), to, span);
            return self.add(ExprKind::Comma(value, nothing), to, span);
        }
        let value = if self.contents_type(to).is_none() { self.unwrap_buffer(value) } else { value };
        if self.require_complete(to, span).is_none() {
            return POISON;
        }
        if !self.converts_explicitly(self.ty(value), to) {
            return self.report(self.cannot_convert(value, to));
        }
        let converted = self.cast(value, to);
        if converted != value {
            self.program.exprs[converted].span = span;
        }
        converted
    }

    fn assignment(&mut self, target: ast::ExprId, value: ast::ExprId, span: Span) -> ExprId {
        let place = self.expression(target);
        let value = self.expression(value);
        if self.require_writable(place).is_none() {
            return POISON;
        }
        let value = self.coerce(value, self.ty(place));
        self.add(ExprKind::Assign { place, value }, self.ty(place), span)
    }
}
