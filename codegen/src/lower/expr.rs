//! Expressions, as values.

use sema::{Expr, ExprId, ExprKind};
use stdlib::{Form, Op, Scalar, Slot};

use super::Lowerer;
use super::place::{Place, component_count};
use crate::ir::{Flags, Function, Hint, Type, Value, Values, constant};

const MAX_SCALARS: u32 = 1 << 20;

impl Lowerer<'_> {
    /// The value of an expression. That of a `void` one has that type and means nothing.
    pub(super) fn expr(&mut self, id: ExprId) -> Value {
        let expr = &self.body.exprs[id];
        let outer = (self.b.span, self.b.flags);
        self.b.span = expr.span;
        self.b.flags.set(Flags::RELAXED, self.may_relax(id));
        let value = self.evaluate(id, expr);
        if matches!(expr.kind, ExprKind::Compose(_) | ExprKind::Convert(_)) {
            self.mark_precise_fields(value, expr.ty);
        }
        (self.b.span, self.b.flags) = outer;
        value
    }

    /// Whether what `id` itself emits may be computed in 16 bits. A driver may then narrow the operands too, so
    /// they must have minimum precision as well. The coordinates of a texel are no such operands.
    fn may_relax(&self, id: ExprId) -> bool {
        let Expr { kind, ty, .. } = self.body.exprs[id];
        let is_narrow = |operand: ExprId| {
            let ty = self.body.exprs[operand].ty;
            self.is_relaxed(ty) || ty.numeric().is_some_and(|numeric| numeric.scalar == Scalar::Bool)
        };
        self.is_relaxed(ty)
            && match kind {
                ExprKind::Intrinsic(op, _) if op.slots().contains(&Slot::Coord) => true,
                ExprKind::Intrinsic(Op::Load, _) => false,
                ExprKind::Intrinsic(..)
                | ExprKind::Operation(..)
                | ExprKind::Convert(_)
                | ExprKind::Conditional { .. } => self.body.operands(id).into_iter().all(is_narrow),
                _ => false,
            }
    }

    pub(super) fn exprs(&mut self, ids: &[ExprId]) -> Values {
        ids.iter().map(|&id| self.expr(id)).collect()
    }

    fn evaluate(&mut self, id: ExprId, expr: &Expr) -> Value {
        let (program, body) = (self.program, self.body);
        let ty = self.ty(expr.ty);
        if self.b.types.size(ty) > MAX_SCALARS && !self.b.types.holds_handles(ty) {
            self.error(expr.span, format!("a value may hold at most {MAX_SCALARS} scalars"));
            self.b.exit(Function::BODY, &[]);
        }
        match expr.kind {
            _ if ty.numeric().is_none() && !self.b.may_continue() => self.b.undefined(ty),
            ExprKind::Constant(bits) => {
                let scalars = expr.ty.numeric().zip(ty.numeric());
                let bits = scalars.map_or(bits, |(from, to)| constant::convert(from.scalar, to.scalar, bits));
                self.b.constant(ty, bits)
            }
            ExprKind::Local(_)
            | ExprKind::Global(_)
            | ExprKind::This
            | ExprKind::Field(..)
            | ExprKind::BitField { .. }
            | ExprKind::Index(..)
            | ExprKind::Swizzle(..)
            | ExprKind::Contents(_)
            | ExprKind::Reference(_)
            | ExprKind::Element { .. } => {
                let place = self.place(id);
                self.load(&place)
            }
            ExprKind::Convert(operand) => {
                let value = self.expr(operand);
                self.convert(value, body.exprs[operand].ty, expr.ty)
            }
            ExprKind::Compose(operands) => {
                let operands = self.exprs(&body.expr_lists[operands]);
                self.compose(&operands, ty)
            }
            ExprKind::Operation(op, operands) => {
                let operands = &body.expr_lists[operands];
                let values = self.exprs(operands);
                match op {
                    Op::WithFormat => self.with_format(expr.ty, values[0], values[1]),
                    Op::MatrixProduct => self.matrix_product(body.exprs[operands[0]].ty, &values, ty),
                    _ => self.operation(op, ty, &values),
                }
            }
            ExprKind::Intrinsic(op, arguments) => self.intrinsic(op, &body.arguments[arguments], ty),
            ExprKind::Call { function, this, arguments } => {
                self.call(function, this, &body.arguments[arguments])
            }
            ExprKind::Conditional { condition, then, otherwise } => {
                self.conditional(condition, [then, otherwise], ty)
            }
            ExprKind::Assign { place: target, value } => {
                let value = self.expr(value);
                let place = self.place(target);
                self.assign(target, &place, value)
            }
            ExprKind::Modify { place, op, operand, yields_old } => {
                let (_, old, new) = self.modify(place, op, operand);
                if yields_old { old } else { new }
            }
            ExprKind::Comma(first, second) => {
                self.expr(first);
                self.expr(second)
            }
            ExprKind::Unsupported(what) => {
                let number = self.b.uint(self.refusals.len() as u32);
                self.refusals.push(program.symbols.text(what).into());
                self.b.op(Op::Refused, ty, &[number])
            }
            ExprKind::Chain(links) => {
                for &link in &body.expr_lists[links] {
                    self.frame.previous = Some(self.expr(link));
                }
                self.frame.previous.expect("a chain has links")
            }
            ExprKind::Previous => self.frame.previous.expect("only a later link names the one before"),
            // A string has no value, and a program with a mistake is not lowered.
            ExprKind::String(_) | ExprKind::Mistake(_) => self.b.undefined(ty),
        }
    }

    /// Stores to the place that `target` names, and gives what it then holds.
    pub(super) fn assign(&mut self, target: ExprId, place: &Place, value: Value) -> Value {
        let value = if self.is_precise(target) { self.precise(value) } else { value };
        self.store(place, value);
        match *place {
            Place::Bits { width, stored, ty, .. } if ty != Type::BOOL => {
                let field = self.extract_bits(value, 0, width, stored);
                self.b.convert(ty, field)
            }
            _ => value,
        }
    }

    /// Lowers `target op= operand`. Returns the place, and its values before and after.
    fn modify(&mut self, target: ExprId, op: Op, operand: ExprId) -> (Place, Value, Value) {
        let (place_type, working_type) = (self.body.exprs[target].ty, self.body.exprs[operand].ty);
        let right = self.expr(operand);
        let place = self.place(target);
        let old = self.load(&place);
        let left = self.convert(old, place_type, working_type);
        self.b.flags.set(Flags::RELAXED, self.is_relaxed(working_type));
        let result = self.operation(op, self.b.ty(right), &[left, right]);
        self.b.flags.remove(Flags::RELAXED);
        let new = self.convert(result, working_type, place_type);
        let new = self.assign(target, &place, new);
        (place, old, new)
    }

    /// The place that the operand `id` of an [`ExprKind::Reference`] names.
    pub(super) fn referent(&mut self, id: ExprId) -> Place {
        let exprs = &self.body.exprs;
        match exprs[id].kind {
            ExprKind::Assign { place: target, value } => {
                let (value, place) = (self.expr(value), self.place(target));
                self.assign(target, &place, value);
                place
            }
            ExprKind::Modify { place, op, operand, .. } => self.modify(place, op, operand).0,
            ExprKind::Convert(whole) => {
                Place::Cast { whole: Box::new(self.place(whole)), from: exprs[whole].ty, to: exprs[id].ty }
            }
            _ => self.place(id),
        }
    }

    fn conditional(&mut self, condition: ExprId, sides: [ExprId; 2], ty: Type) -> Value {
        let condition = self.expr(condition);
        let label = self.b.open_if(condition, Hint::None);
        for (index, side) in sides.into_iter().enumerate() {
            if index > 0 {
                self.b.next_region();
            }
            let value = self.expr(side);
            self.b.exit(label, (ty != Type::VOID).then_some(value).as_slice());
        }
        self.b.close_with_value(label, ty)
    }

    /// Lowers an operation without slots.
    pub(super) fn operation(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        if let Some(value) = self.long_operation(op, ty, operands) {
            return value;
        }
        let is_matrix =
            |ty: Type| ty.numeric().is_some_and(|numeric| matches!(numeric.form, Form::Matrix(..)));
        match (op, operands) {
            (Op::Shl | Op::Shr, &[value, count]) => {
                let bits = ty.numeric().map_or(32, |numeric| numeric.scalar.bits());
                let count = self.with_constant(Op::And, count, u64::from(bits - 1));
                self.b.op(op, ty, &[value, count])
            }
            (Op::Transpose | Op::Determinant, &[value]) if !is_matrix(self.b.ty(value)) => value,
            (Op::HeapHandle, _) if self.b.types.handle(ty).is_none() => {
                let handle = self.b.op(op, self.b.types.part(ty, 0), operands);
                self.resource_record(ty, handle)
            }
            _ => self.b.op(op, ty, operands),
        }
    }

    /// Lowers `mul` with a matrix. The IR has no matrix of one row or column, so a product with one may be an inner
    /// or an outer one.
    fn matrix_product(&mut self, left_type: sema::Type, operands: &[Value], ty: Type) -> Value {
        let (rows, inner) = left_type.numeric().map_or((1, 1), |numeric| numeric.form.size());
        if inner > 1 {
            let op = if component_count(ty) == 1 { Op::Dot } else { Op::MatrixProduct };
            return self.b.op(op, ty, operands);
        }
        let row_type = self.b.ty(operands[1]);
        let factors = self.components(operands[0], 0..rows);
        let row = |factor| {
            let factor = self.reshape(factor, row_type);
            self.b.op(Op::Mul, row_type, &[factor, operands[1]])
        };
        let rows: Values = factors.into_iter().map(row).collect();
        self.compose(&rows, ty)
    }
}
