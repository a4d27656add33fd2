//! Operations on vectors of more than four components, for a target that has none. The IR then holds such a vector
//! as an array, so an operation on it becomes one on each component.

use stdlib::Op;

use super::Lowerer;
use crate::ir::{Type, Value, Values};

impl Lowerer<'_> {
    /// Lowers `op` one component at a time, if one of its operands is a long vector. Any other operand serves every
    /// component.
    pub(super) fn long_operation(&mut self, op: Op, ty: Type, operands: &[Value]) -> Option<Value> {
        let is_long = |this: &Self, operand: Value| this.b.types.element(this.b.ty(operand)).is_some();
        let &first = operands.first().filter(|&&first| is_long(self, first))?;
        // These also take arrays, and move them whole.
        if matches!(op, Op::WaveReadLane | Op::WaveReadFirst) {
            return None;
        }
        let lanes: Vec<Values> = (0..self.b.types.part_count(self.b.ty(first))?)
            .map(|index| {
                let component =
                    |&it: &Value| if is_long(self, it) { self.b.extract_at(it, index) } else { it };
                operands.iter().map(component).collect()
            })
            .collect();
        Some(match (self.b.types.element(ty), self.b.types.members(ty).cloned()) {
            (Some(scalar), _) => {
                let components: Values = lanes.iter().map(|lane| self.operation(op, scalar, lane)).collect();
                self.b.construct(ty, &components)
            }
            (_, Some(results)) => self.long_results(op, ty, &results, &lanes),
            _ => self.long_reduction(op, ty, &lanes),
        })
    }

    /// Lowers an operation that gives the tuple `ty` of long vectors, such as `sincos`.
    fn long_results(&mut self, op: Op, ty: Type, results: &[Type], lanes: &[Values]) -> Value {
        let scalars: Vec<Type> = results.iter().map(|&result| self.b.types.part(result, 0)).collect();
        let tuple = self.b.types.tuple(&scalars);
        let tuples: Values = lanes.iter().map(|lane| self.operation(op, tuple, lane)).collect();
        let gather = |(index, &result): (u32, &Type)| {
            let components: Values = tuples.iter().map(|&tuple| self.b.extract_at(tuple, index)).collect();
            self.b.construct(result, &components)
        };
        let vectors: Values = (0..).zip(results).map(gather).collect();
        self.b.construct(ty, &vectors)
    }

    /// Lowers `dot`, `any`, `all` or `WaveMatch` of long vectors, by combining the results for each component.
    fn long_reduction(&mut self, op: Op, ty: Type, lanes: &[Values]) -> Value {
        let first = self.b.op(if op == Op::Dot { Op::Mul } else { op }, ty, &lanes[0]);
        lanes[1..].iter().fold(first, |total, lane| match op {
            Op::Dot => self.b.op(Op::Mad, ty, &[lane[0], lane[1], total]),
            _ => {
                let next = self.b.op(op, ty, lane);
                self.b.op(if op == Op::Any { Op::Or } else { Op::And }, ty, &[total, next])
            }
        })
    }
}
