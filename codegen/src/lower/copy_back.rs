//! Copying an `inout` argument back to `groupshared` memory, where another lane may have written meanwhile.

use stdlib::{Op, Scalar};

use super::Lowerer;
use super::place::Place;
use crate::ir::{Hint, Type, Value};

impl Lowerer<'_> {
    /// Stores those scalars of `after` whose bits differ from those of `before`, which `place` held.
    pub(super) fn store_changes(&mut self, place: &Place, before: Value, after: Value) {
        let mut places = Vec::new();
        self.scalar_places(place.clone(), self.b.ty(after), &mut places);
        let pairs = self.b.scalars(before).into_iter().zip(self.b.scalars(after));
        for (place, (before, after)) in places.iter().zip(pairs) {
            let has_changed = self.differ(before, after);
            let branch = self.b.open_if(has_changed, Hint::None);
            self.store(place, after);
            self.b.close(branch);
        }
    }

    /// Whether two scalars differ in any bit. As floats, two zeros would not and a NaN always would.
    fn differ(&mut self, a: Value, b: Value) -> Value {
        let [a, b] = [a, b].map(|value| self.words(value));
        let differs: Vec<_> =
            a.into_iter().zip(b).map(|(a, b)| self.b.op(Op::NotEqual, Type::BOOL, &[a, b])).collect();
        differs[1..].iter().fold(differs[0], |any, &next| self.b.op(Op::Or, Type::BOOL, &[any, next]))
    }

    /// The bits of a float as `uint`s, which need no capability of the target. Any other scalar stands for itself.
    fn words(&mut self, value: Value) -> Vec<Value> {
        match self.b.ty(value).numeric().map(|numeric| numeric.scalar) {
            Some(Scalar::Double) => {
                let pair = self.b.types.tuple(&[Type::UINT; 2]);
                let pair = self.b.op(Op::SplitDouble, pair, &[value]);
                self.b.parts(pair).to_vec()
            }
            Some(scalar) if scalar.is_float() => {
                let float = self.b.convert(Type::FLOAT, value);
                vec![self.b.op(Op::Bitcast, Type::UINT, &[float])]
            }
            _ => vec![value],
        }
    }
}
