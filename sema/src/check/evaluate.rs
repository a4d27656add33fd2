//! Constant expressions: array lengths, labels, template arguments and attribute values.

use frontend::ast::{self, Modifiers};
use smallvec::{SmallVec, smallvec};
use stdlib::{Form, Op, Scalar};

use super::{Checker, POISON};
use crate::{Expr, ExprId, ExprKind, Storage, Type, constant};

/// The scalars of a value, in order.
type Scalars = SmallVec<[u64; 4]>;

/// Constants may name other constants, so the work is not bounded by the expression's size.
struct Budget {
    steps: u64,
    depth: u32,
}

const MAX_STEPS: u64 = 1 << 20;

impl Checker<'_> {
    pub(super) fn integer_constant(&mut self, written: ast::ExprId) -> Option<i64> {
        let value = self.expression(written);
        if self.ty(value).numeric().is_some_and(|numeric| numeric.scalar.is_float()) {
            return self.fail(self.span(value), "this must be an integer");
        }
        self.require_constant(value, Type::scalar(Scalar::Int64)).map(|bits| bits as i64)
    }

    pub(super) fn scalar_constant(&mut self, written: ast::ExprId, ty: Type) -> Option<u64> {
        let value = self.expression(written);
        self.require_constant(value, ty)
    }

    fn require_constant(&mut self, value: ExprId, ty: Type) -> Option<u64> {
        match self.coerce(value, ty) {
            POISON => None,
            converted => self
                .evaluate(converted)
                .map(|scalars| scalars[0])
                .or_else(|| self.fail(self.span(value), "this must be a constant")),
        }
    }

    /// The value of an expression, if it is known without running anything.
    pub(super) fn evaluate(&self, value: ExprId) -> Option<Scalars> {
        self.scalars(value, &mut Budget { steps: MAX_STEPS, depth: 2 * ast::MAX_DEPTH })
            .filter(|scalars| !scalars.is_empty())
    }

    fn scalars(&self, value: ExprId, budget: &mut Budget) -> Option<Scalars> {
        let expr = self.program.exprs[value];
        budget.steps = budget.steps.checked_sub(1 + self.leaf_count(expr.ty))?;
        budget.depth = budget.depth.checked_sub(1)?;
        let scalars = self.scalars_of(expr, budget);
        budget.depth += 1;
        scalars
    }

    fn scalars_of(&self, Expr { kind, ty, .. }: Expr, budget: &mut Budget) -> Option<Scalars> {
        let count = self.leaf_count(ty) as usize;
        let part =
            |all: Scalars, first: usize| all.get(first..first.checked_add(count)?).map(Scalars::from_slice);
        match kind {
            ExprKind::Constant(bits) => Some(smallvec![bits]),
            ExprKind::Local(local) => self.scalars(*self.const_locals.get(&local)?, budget),
            ExprKind::Global(id) => {
                let global = &self.program.globals[id];
                let is_constant =
                    global.storage == Storage::Static && global.variable.modifiers.contains(Modifiers::CONST);
                self.scalars(global.initializer.filter(|_| is_constant)?, budget)
            }
            ExprKind::Field(base, index) => {
                let earlier = &self.program.types.record(self.ty(base))?.fields[..index as usize];
                part(
                    self.scalars(base, budget)?,
                    earlier.iter().map(|field| self.leaf_count(field.ty) as usize).sum(),
                )
            }
            ExprKind::Index(base, index) => {
                let index = *self.scalars(index, budget)?.first()?;
                part(self.scalars(base, budget)?, usize::try_from(index).ok()?.checked_mul(count)?)
            }
            ExprKind::Swizzle(base, lanes) => {
                let all = self.scalars(base, budget)?;
                lanes[..count].iter().map(|&lane| all.get(usize::from(lane)).copied()).collect()
            }
            ExprKind::Conditional { condition, then, otherwise } => {
                let is_met = *self.scalars(condition, budget)?.first()? != 0;
                self.scalars(if is_met { then } else { otherwise }, budget)
            }
            ExprKind::Convert(operand) => {
                let (from, all) = (self.ty(operand), self.scalars(operand, budget)?);
                let source =
                    |position: usize| match [from, ty].map(|ty| ty.numeric().map(|numeric| numeric.form)) {
                        _ if all.len() == 1 => 0,
                        [Some(Form::Matrix(_, had)), Some(Form::Matrix(_, has))] => {
                            position / usize::from(has) * usize::from(had) + position % usize::from(has)
                        }
                        _ => position,
                    };
                (0..count)
                    .map(|position| {
                        self.convert_leaf(
                            (from, source(position)),
                            (ty, position),
                            *all.get(source(position))?,
                        )
                    })
                    .collect()
            }
            ExprKind::Compose(operands) => {
                let mut all = Scalars::new();
                for &operand in &self.program.expr_lists[operands] {
                    for (position, bits) in self.scalars(operand, budget)?.into_iter().enumerate() {
                        all.push(self.convert_leaf((self.ty(operand), position), (ty, all.len()), bits)?);
                    }
                }
                Some(all)
            }
            ExprKind::Operation(op, operands) => {
                self.apply(op, &self.program.expr_lists[operands], ty, budget)
            }
            _ => None,
        }
    }

    fn convert_leaf(&self, from: (Type, usize), to: (Type, usize), bits: u64) -> Option<u64> {
        let [from, to] = [from, to].map(|(ty, position)| self.leaf(ty, position as u64).numeric());
        Some(constant::convert(from?.scalar, to?.scalar, bits))
    }

    fn apply(&self, op: Op, operands: &[ExprId], ty: Type, budget: &mut Budget) -> Option<Scalars> {
        let (from, to) = (self.ty(*operands.first()?).numeric()?.scalar, ty.numeric()?);
        let values: SmallVec<[Scalars; 3]> =
            operands.iter().map(|&operand| self.scalars(operand, budget)).collect::<Option<_>>()?;
        let component = |index: usize| {
            let operands: Scalars = values.iter().map(|value| value[index.min(value.len() - 1)]).collect();
            constant::evaluate(op, from, to.scalar, &operands)
        };
        (0..to.form.count().into()).map(component).collect()
    }
}
