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
        if let Some(result) = self.long_geometry(op, operands) {
            return Some(result);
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

    /// Lowers `length` and the other functions of whole vectors that are built on `dot`. `None` for any other.
    fn long_geometry(&mut self, op: Op, operands: &[Value]) -> Option<Value> {
        let vector = self.b.ty(operands[0]);
        let scalar = self.b.types.part(vector, 0);
        let of_vectors = |this: &mut Self, op, a, b| this.operation(op, vector, &[a, b]);
        let of_scalars = |this: &mut Self, op, operands: &[Value]| this.operation(op, scalar, operands);
        let number = |this: &mut Self, number: f64| this.b.constant(scalar, number.to_bits());
        Some(match (op, operands) {
            (Op::Length, &[x]) => {
                let square = of_scalars(self, Op::Dot, &[x, x]);
                of_scalars(self, Op::Sqrt, &[square])
            }
            (Op::Distance, &[a, b]) => {
                let difference = of_vectors(self, Op::Sub, a, b);
                of_scalars(self, Op::Length, &[difference])
            }
            (Op::Normalize, &[x]) => {
                let square = of_scalars(self, Op::Dot, &[x, x]);
                let scale = of_scalars(self, Op::Rsqrt, &[square]);
                of_vectors(self, Op::Mul, x, scale)
            }
            (Op::Reflect, &[incident, normal]) => {
                let cosine = of_scalars(self, Op::Dot, &[incident, normal]);
                let twice = of_scalars(self, Op::Add, &[cosine, cosine]);
                let turn = of_vectors(self, Op::Mul, normal, twice);
                of_vectors(self, Op::Sub, incident, turn)
            }
            (Op::FaceForward, &[normal, incident, geometric]) => {
                let (cosine, zero) = (of_scalars(self, Op::Dot, &[incident, geometric]), number(self, 0.0));
                let faces = self.b.op(Op::Less, Type::BOOL, &[cosine, zero]);
                let flipped = self.operation(Op::Neg, vector, &[normal]);
                self.b.select(faces, normal, flipped)
            }
            (Op::Refract, &[incident, normal, ratio]) => {
                let (cosine, one) = (of_scalars(self, Op::Dot, &[incident, normal]), number(self, 1.0));
                let [cosine2, ratio2] = [cosine, ratio].map(|x| of_scalars(self, Op::Mul, &[x, x]));
                let sine2 = of_scalars(self, Op::Sub, &[one, cosine2]);
                let bent_sine2 = of_scalars(self, Op::Mul, &[sine2, ratio2]);
                let bent_cosine2 = of_scalars(self, Op::Sub, &[one, bent_sine2]);
                let bent_cosine = of_scalars(self, Op::Sqrt, &[bent_cosine2]);
                let along = of_scalars(self, Op::Mad, &[ratio, cosine, bent_cosine]);
                let (ahead, turn) =
                    (of_vectors(self, Op::Mul, incident, ratio), of_vectors(self, Op::Mul, normal, along));
                let (bent, none) = (of_vectors(self, Op::Sub, ahead, turn), self.b.zero(vector));
                let passes = self.b.op(Op::LessEqual, Type::BOOL, &[bent_sine2, one]);
                self.b.select(passes, bent, none)
            }
            _ => return None,
        })
    }
}
