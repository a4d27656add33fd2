//! Constant expressions: array lengths, labels, template arguments and attribute values.

use frontend::ast::{self, Modifiers};
use smallvec::{SmallVec, smallvec};
use stdlib::{Form, Op, Scalar};

use super::Checker;
use crate::{Body, Expr, ExprId, ExprKind, Storage, Type, constant};

/// The scalars of a value, in order.
type Leaves = SmallVec<[u64; 4]>;

/// One constant expression being evaluated. It may name other constants, so its size does not bound the work.
struct Evaluation<'a> {
    checker: &'a Checker<'a>,
    /// The body that holds the expression at hand.
    body: &'a Body,
    /// The value of [`ExprKind::Previous`].
    previous: Option<Leaves>,
    steps_left: u64,
    depth_left: u32,
}

const MAX_STEPS: u64 = 1 << 20;

impl Checker<'_> {
    pub(super) fn integer_constant(&mut self, written: ast::ExprId) -> Option<i64> {
        let value = self.expression(written);
        self.require_integer(value)
    }

    /// As [`Checker::integer_constant`], for an expression that has been checked.
    pub(super) fn require_integer(&mut self, value: ExprId) -> Option<i64> {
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
            converted if self.is_mistake(converted) => None,
            converted => self
                .evaluate(converted)
                .map(|scalars| scalars[0])
                .or_else(|| self.fail(self.span(value), "this must be a constant")),
        }
    }

    /// The value of an expression, if it is known without running anything.
    pub(super) fn evaluate(&self, value: ExprId) -> Option<Leaves> {
        self.evaluate_in(&self.body, value)
    }

    pub(super) fn evaluate_in(&self, body: &Body, value: ExprId) -> Option<Leaves> {
        let (steps_left, depth_left) = (MAX_STEPS, 2 * ast::MAX_DEPTH);
        let mut evaluation = Evaluation { checker: self, body, previous: None, steps_left, depth_left };
        evaluation.scalars(value).filter(|scalars| !scalars.is_empty())
    }
}

impl Evaluation<'_> {
    fn ty(&self, value: ExprId) -> Type {
        self.body.exprs[value].ty
    }

    fn scalars(&mut self, value: ExprId) -> Option<Leaves> {
        let expr = self.body.exprs[value];
        self.steps_left = self.steps_left.checked_sub(1 + self.checker.leaf_count(expr.ty))?;
        self.depth_left = self.depth_left.checked_sub(1)?;
        let scalars = self.scalars_of(expr);
        self.depth_left += 1;
        scalars
    }

    fn scalars_of(&mut self, Expr { kind, ty, .. }: Expr) -> Option<Leaves> {
        let count = self.checker.leaf_count(ty) as usize;
        let part =
            |all: Leaves, first: usize| all.get(first..first.checked_add(count)?).map(Leaves::from_slice);
        match kind {
            ExprKind::Constant(bits) => Some(smallvec![bits]),
            ExprKind::Local(local) => self.scalars(*self.checker.draft.const_locals.get(&local)?),
            ExprKind::Global(id) => {
                let global = &self.checker.program.globals[id];
                let is_constant =
                    global.storage == Storage::Static && global.variable.modifiers.contains(Modifiers::CONST);
                let initializer = global.initializer.as_ref().filter(|_| is_constant)?;
                let outer = std::mem::replace(&mut self.body, &initializer.body);
                let scalars = self.scalars(initializer.value);
                self.body = outer;
                scalars
            }
            ExprKind::Previous => self.previous.clone(),
            ExprKind::Chain(links) => {
                for &link in &self.body.expr_lists[links] {
                    self.previous = Some(self.scalars(link)?);
                }
                self.previous.take()
            }
            ExprKind::Field(base, index) => {
                let earlier = &self.checker.program.types.record(self.ty(base))?.fields[..index as usize];
                part(
                    self.scalars(base)?,
                    earlier.iter().map(|field| self.checker.leaf_count(field.ty) as usize).sum(),
                )
            }
            ExprKind::Index(base, index) => {
                let index = *self.scalars(index)?.first()?;
                part(self.scalars(base)?, usize::try_from(index).ok()?.checked_mul(count)?)
            }
            ExprKind::Swizzle(base, lanes) => {
                let all = self.scalars(base)?;
                lanes[..count].iter().map(|&lane| all.get(usize::from(lane)).copied()).collect()
            }
            ExprKind::Conditional { condition, then, otherwise } => {
                let is_met = *self.scalars(condition)?.first()? != 0;
                self.scalars(if is_met { then } else { otherwise })
            }
            ExprKind::Convert(operand) => {
                let (from, all) = (self.ty(operand), self.scalars(operand)?);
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
                let mut all = Leaves::new();
                for &operand in &self.body.expr_lists[operands] {
                    for (position, bits) in self.scalars(operand)?.into_iter().enumerate() {
                        all.push(self.convert_leaf((self.ty(operand), position), (ty, all.len()), bits)?);
                    }
                }
                Some(all)
            }
            ExprKind::Operation(op, operands) => self.apply(op, &self.body.expr_lists[operands], ty),
            _ => None,
        }
    }

    fn convert_leaf(&self, from: (Type, usize), to: (Type, usize), bits: u64) -> Option<u64> {
        let [from, to] = [from, to].map(|(ty, position)| self.checker.leaf(ty, position as u64).numeric());
        Some(constant::convert(from?.scalar, to?.scalar, bits))
    }

    fn apply(&mut self, op: Op, operands: &[ExprId], ty: Type) -> Option<Leaves> {
        let (from, to) = (self.ty(*operands.first()?).numeric()?.scalar, ty.numeric()?);
        let values: SmallVec<[Leaves; 3]> =
            operands.iter().map(|&operand| self.scalars(operand)).collect::<Option<_>>()?;
        let component = |index: usize| {
            let operands: Leaves = values.iter().map(|value| value[index.min(value.len() - 1)]).collect();
            constant::evaluate(op, from, to.scalar, &operands)
        };
        (0..to.form.length() as usize).map(component).collect()
    }
}
