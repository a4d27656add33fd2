//! Unary, binary and conditional operators.

use frontend::ast::{self, BinaryOp, UnaryOp};
use frontend::{Diagnostic, Span};
use smallvec::SmallVec;
use stdlib::{Form, Numeric, Op, Scalar};

use super::conversions::{combine, common_form};
use super::enums::{common_scalar, scalar_beside};
use super::records::integer_scalar;
use super::{Checker, Exprs};
use crate::{ExprId, ExprKind, Type, constant};

#[derive(Clone, Copy, PartialEq, Eq)]
enum OperatorClass {
    Arithmetic,
    Shift,
    Bitwise,
    Comparison,
    Logical,
}

fn describe(op: BinaryOp) -> (Op, OperatorClass) {
    match op {
        BinaryOp::Add => (Op::Add, OperatorClass::Arithmetic),
        BinaryOp::Subtract => (Op::Sub, OperatorClass::Arithmetic),
        BinaryOp::Multiply => (Op::Mul, OperatorClass::Arithmetic),
        BinaryOp::Divide => (Op::Div, OperatorClass::Arithmetic),
        BinaryOp::Remainder => (Op::Rem, OperatorClass::Arithmetic),
        BinaryOp::ShiftLeft => (Op::Shl, OperatorClass::Shift),
        BinaryOp::ShiftRight => (Op::Shr, OperatorClass::Shift),
        BinaryOp::BitAnd => (Op::And, OperatorClass::Bitwise),
        BinaryOp::BitOr => (Op::Or, OperatorClass::Bitwise),
        BinaryOp::BitXor => (Op::Xor, OperatorClass::Bitwise),
        BinaryOp::Less => (Op::Less, OperatorClass::Comparison),
        BinaryOp::Greater => (Op::Greater, OperatorClass::Comparison),
        BinaryOp::LessEqual => (Op::LessEqual, OperatorClass::Comparison),
        BinaryOp::GreaterEqual => (Op::GreaterEqual, OperatorClass::Comparison),
        BinaryOp::Equal => (Op::Equal, OperatorClass::Comparison),
        BinaryOp::NotEqual => (Op::NotEqual, OperatorClass::Comparison),
        BinaryOp::And => (Op::And, OperatorClass::Logical),
        BinaryOp::Or => (Op::Or, OperatorClass::Logical),
    }
}

fn int_if_bool(scalar: Scalar) -> Scalar {
    if scalar == Scalar::Bool { Scalar::Int } else { scalar }
}

impl Checker<'_> {
    #[inline]
    fn operand(&mut self, value: ExprId, spelling: &str) -> Option<Numeric> {
        let numeric = self.ty(value).numeric();
        if numeric.is_none() && !self.is_mistake(value) {
            self.refuse_operand(value, spelling);
        }
        numeric
    }

    #[cold]
    fn refuse_operand(&mut self, value: ExprId, spelling: &str) {
        let message = format!("`{spelling}` does not apply to `{}`", self.type_name(self.ty(value)));
        self.report(self.unfinished_access(value).unwrap_or(Diagnostic::error(self.span(value), message)));
    }

    pub(super) fn unary(&mut self, op: UnaryOp, operand: ast::ExprId, span: Span) -> ExprId {
        let operand = self.expression(operand);
        if let Some(result) = self.overloaded(op.spelling(), operand, &[], span) {
            return result;
        }
        let Some(Numeric { scalar, form }) = self.operand(operand, op.spelling()) else {
            return self.mistake();
        };
        let (operation, scalar) = match op {
            UnaryOp::Plus if self.ty(operand).spelling().is_some() => return operand,
            UnaryOp::Plus => return self.cast(operand, Type::of(int_if_bool(scalar), form)),
            UnaryOp::Negate => (Op::Neg, int_if_bool(scalar)),
            UnaryOp::Not => (Op::Not, Scalar::Bool),
            UnaryOp::Complement if scalar.is_float() => return self.error(span, "`~` needs an integer"),
            UnaryOp::Complement => (Op::Not, int_if_bool(scalar)),
            _ if scalar == Scalar::Bool => {
                return self.error(span, format!("`{}` does not apply to `bool`", op.spelling()));
            }
            _ if self.require_writable(operand).is_none() => return self.mistake(),
            _ => {
                let one = self.constant(scalar, constant::convert(Scalar::Int, scalar, 1), span);
                let kind = ExprKind::Modify {
                    place: operand,
                    op: if matches!(op, UnaryOp::PreIncrement | UnaryOp::PostIncrement) {
                        Op::Add
                    } else {
                        Op::Sub
                    },
                    operand: self.cast(one, self.ty(operand)),
                    yields_old: matches!(op, UnaryOp::PostIncrement | UnaryOp::PostDecrement),
                };
                return self.add(kind, self.ty(operand), span);
            }
        };
        let (own, operand) = (self.ty(operand), self.cast(operand, Type::of(scalar, form)));
        let value = self.operation(operation, Type::of(scalar, form), &[operand], span);
        self.keep_enum(value, own)
    }

    /// The scalar in which `op` works on these operands.
    fn working_scalar(&mut self, op: BinaryOp, [a, b]: [Type; 2], span: Span) -> Option<Scalar> {
        let is_shift = describe(op).1 == OperatorClass::Shift;
        let (left, right) = (scalar_beside(a, if is_shift { a } else { b }), scalar_beside(b, a));
        Some(match describe(op) {
            (_, OperatorClass::Shift | OperatorClass::Bitwise) if left.is_float() || right.is_float() => {
                return self.fail(span, format!("`{}` needs integers", op.spelling()));
            }
            (_, OperatorClass::Shift) if left.is_literal() && right == Scalar::Uint => Scalar::Uint,
            (_, OperatorClass::Shift) if left.is_literal() && !right.is_literal() => Scalar::Int,
            (_, OperatorClass::Shift) => int_if_bool(left),
            (_, OperatorClass::Logical) => Scalar::Bool,
            (Op::Equal | Op::NotEqual, _) | (_, OperatorClass::Bitwise) => combine(left, right),
            _ => int_if_bool(combine(left, right)),
        })
    }

    /// A binary operator or comma, with those that make its left operand. Unlike nesting, such a run has no
    /// limit, so it is checked in a loop, and cut into a [`ExprKind::Chain`] if it is long.
    pub(super) fn run_of_operators(&mut self, written: ast::ExprId) -> ExprId {
        let (ast, mut first, mut steps) = (self.ast, written, SmallVec::<[ast::ExprId; 16]>::new());
        while let ast::ExprKind::Binary(_, left, _) | ast::ExprKind::Comma(left, _) = ast[first].kind {
            steps.push(std::mem::replace(&mut first, left));
        }
        let (mut value, mut links) = (self.expression(first), Exprs::new());
        for (count, &step) in (1..).zip(steps.iter().rev()) {
            if count % ast::MAX_RUN == 0 && !matches!(self.body.exprs[value].kind, ExprKind::Constant(_)) {
                let link = self.make_concrete(value);
                value = self.add(ExprKind::Previous, self.ty(link), self.span(link));
                links.push(link);
            }
            value = match ast[step].kind {
                ast::ExprKind::Binary(op, _, right) => self.binary(op, value, right, ast[step].span),
                ast::ExprKind::Comma(_, last) => {
                    let (unused, last) = (self.discard(value), self.expression(last));
                    self.add(ExprKind::Comma(unused, last), self.ty(last), ast[step].span)
                }
                _ => value,
            };
            self.keep_spelling(value);
        }
        if links.is_empty() {
            return value;
        }
        let last = self.make_concrete(value);
        let links = self.body.expr_lists.add(links.into_iter().chain([last]));
        self.add(ExprKind::Chain(links), self.ty(last), ast[written].span)
    }

    fn binary(&mut self, op: BinaryOp, left: ExprId, right: ast::ExprId, span: Span) -> ExprId {
        let right = match op {
            BinaryOp::And | BinaryOp::Or => {
                self.only_if(left, op == BinaryOp::And, |this| this.expression(right))
            }
            _ => self.expression(right),
        };
        self.overloaded(op.spelling(), left, &[right], span)
            .or_else(|| self.builtin_binary(op, left, right, span))
            .unwrap_or_else(|| self.mistake())
    }

    fn builtin_binary(&mut self, op: BinaryOp, left: ExprId, right: ExprId, span: Span) -> Option<ExprId> {
        let (a, b) = (self.operand(left, op.spelling())?, self.operand(right, op.spelling())?);
        let (operation, group) = describe(op);
        let types = [self.ty(left), self.ty(right)];
        let mut scalar = self.working_scalar(op, types, span)?;
        let Some(form) = common_form(a.form, b.form) else {
            return self.fail(span, format!("`{}` cannot combine `{a}` with `{b}`", op.spelling()));
        };
        if group == OperatorClass::Logical && self.options.version >= 2021 {
            return Some(self.short_circuit(op, left, right, form, span));
        }
        if group == OperatorClass::Comparison && self.ty(left) == self.ty(right) {
            scalar = integer_scalar(self.program.types.as_stored(self.ty(left))).unwrap_or(scalar);
        }
        // The result is no literal, so nothing later would settle the operands.
        if group == OperatorClass::Comparison
            && scalar.is_literal()
            && self.fold(operation, Type::BOOL, &[left, right]).is_none()
        {
            scalar = self.natural_scalar(&[left, right], scalar);
        }
        let operands = [left, right].map(|operand| self.coerce(operand, Type::of(scalar, form)));
        let result = Type::of(if group == OperatorClass::Comparison { Scalar::Bool } else { scalar }, form);
        let value = self.operation(operation, result, &operands, span);
        Some(match group {
            OperatorClass::Bitwise if scalar == Scalar::Bool => self.cast(value, Type::of(Scalar::Int, form)),
            OperatorClass::Arithmetic | OperatorClass::Bitwise if types[0] == types[1] => {
                self.keep_enum(value, types[0])
            }
            _ => value,
        })
    }

    fn short_circuit(&mut self, op: BinaryOp, left: ExprId, right: ExprId, form: Form, span: Span) -> ExprId {
        if form.count() > 1 {
            let message = format!("from HLSL 2021 `{}` takes only scalars", op.spelling());
            let function = if op == BinaryOp::And { "and" } else { "or" };
            return self.report(
                Diagnostic::error(span, message)
                    .help(format!("use `{function}(a, b)`, or compile with `-HV 2018`")),
            );
        }
        let (condition, rest) = (self.cast(left, Type::BOOL), self.cast(right, Type::BOOL));
        let decided = self.constant(Scalar::Bool, (op == BinaryOp::Or).into(), span);
        let (then, otherwise) = if op == BinaryOp::And { (rest, decided) } else { (decided, rest) };
        self.choice(condition, then, otherwise, span)
    }

    fn choice(&mut self, condition: ExprId, then: ExprId, otherwise: ExprId, span: Span) -> ExprId {
        match self.fold(Op::Select, self.ty(then), &[condition, then, otherwise]) {
            Some((_, bits)) => self.add(ExprKind::Constant(bits), self.ty(then), span),
            None => self.add(ExprKind::Conditional { condition, then, otherwise }, self.ty(then), span),
        }
    }

    /// Checks `?:` between two elements of a heap. Those have no type of their own to choose in, so the choice is
    /// between the indices.
    fn heap_choice(&mut self, condition: ExprId, elements: [ExprId; 2], span: Span) -> ExprId {
        let [then, otherwise] = elements.map(|element| match self.body.exprs[element].kind {
            ExprKind::Operation(Op::HeapHandle, index) => self.body.expr_lists[index][0],
            _ => self.error(span, "convert each side to its resource type first"),
        });
        let condition = self.cast(condition, Type::BOOL);
        let index = self.choice(condition, then, otherwise, span);
        self.operation(Op::HeapHandle, self.ty(elements[0]), &[index], span)
    }

    pub(super) fn compound_assignment(
        &mut self,
        op: BinaryOp,
        target: ast::ExprId,
        value: ast::ExprId,
        span: Span,
    ) -> ExprId {
        let (place, value) = (self.expression(target), self.expression(value));
        let mut check = || {
            let (a, _) = (self.operand(place, op.spelling())?, self.operand(value, op.spelling())?);
            self.require_writable(place)?;
            let scalar = self.working_scalar(op, [self.ty(place), self.ty(value)], span)?;
            let operand = self.coerce(value, Type::of(scalar, a.form));
            Some(self.add(
                ExprKind::Modify { place, op: describe(op).0, operand, yields_old: false },
                self.ty(place),
                span,
            ))
        };
        check().unwrap_or_else(|| self.mistake())
    }

    /// The type of a `?:` between two `sides`, where C++'s rules give it: from HLSL 202x, for two plain scalars.
    /// Integers that differ then become at least `int`, as does a narrow bit-field, and the wider one keeps its sign.
    fn choice_as_in_cpp(&self, sides: [ExprId; 2]) -> Option<Type> {
        let plain = |side: ExprId| {
            let ty = self.ty(side);
            let Numeric { scalar, form } = ty.numeric().filter(|_| ty.enumeration().is_none())?;
            (form == Form::Scalar && !scalar.is_min_precision()).then_some(scalar)
        };
        let promoted = |side: ExprId, scalar: Scalar| match self.body.exprs[side].kind {
            ExprKind::BitField { width: ..32, .. } => Scalar::Int,
            _ => scalar.max(Scalar::Int),
        };
        let (a, b) = plain(sides[0]).zip(plain(sides[1])).filter(|_| self.options.version > 2021)?;
        Some(Type::scalar(if a == b { a } else { promoted(sides[0], a).max(promoted(sides[1], b)) }))
    }

    pub(super) fn conditional(
        &mut self,
        condition: ast::ExprId,
        then: ast::ExprId,
        otherwise: ast::ExprId,
        span: Span,
    ) -> ExprId {
        let condition = self.expression(condition);
        let [then, otherwise] = [(then, true), (otherwise, false)]
            .map(|(side, wanted)| self.only_if(condition, wanted, |this| this.expression(side)));
        let Some(Numeric { form: lanes, .. }) = self.operand(condition, "?:") else { return self.mistake() };
        let (a, b) = (self.ty(then), self.ty(otherwise));
        let as_in_cpp = self.choice_as_in_cpp([then, otherwise]);
        if as_in_cpp.is_none() && lanes.count() > 1 && self.options.version >= 2021 {
            let diagnostic = Diagnostic::error(
                self.span(condition),
                "from HLSL 2021 the condition of `?:` must be a scalar",
            );
            return self.report(diagnostic.help("use `select(condition, a, b)`, or compile with `-HV 2018`"));
        }
        let ty = match (a.numeric(), b.numeric()) {
            _ if a == Type::ERROR || b == Type::ERROR => return self.mistake(),
            _ if as_in_cpp.is_some() => as_in_cpp,
            _ if a == b && a.enumeration().is_some() && lanes.count() == 1 => Some(a),
            (Some(first), Some(second)) => common_form(first.form, second.form)
                .and_then(|form| common_form(form, lanes))
                .map(|form| Type::of(common_scalar(a, b), form)),
            _ if lanes.count() > 1 => None,
            _ if a == b && self.is_heap_element(a) => {
                return self.heap_choice(condition, [then, otherwise], span);
            }
            _ => [(b, a), (a, b)]
                .into_iter()
                .find(|&(from, to)| self.cost(from, to).is_some())
                .map(|(_, to)| to),
        };
        let Some(ty) = ty else {
            return self.error(
                span,
                format!("`?:` cannot choose between `{}` and `{}`", self.type_name(a), self.type_name(b)),
            );
        };
        let (then, otherwise) = (self.coerce(then, ty), self.coerce(otherwise, ty));
        match ty.numeric() {
            // Before HLSL 2021 both sides are evaluated, unless the condition is a constant.
            Some(Numeric { form, .. })
                if self.options.version < 2021
                    && !matches!(self.body.exprs[condition].kind, ExprKind::Constant(_)) =>
            {
                let condition = self.coerce(
                    condition,
                    Type::of(Scalar::Bool, if lanes.count() > 1 { form } else { Form::Scalar }),
                );
                self.operation(Op::Select, ty, &[condition, then, otherwise], span)
            }
            _ => {
                let condition = self.cast(condition, Type::BOOL);
                self.choice(condition, then, otherwise, span)
            }
        }
    }
}
