//! Turns a direction into a place on a cube's face, which the hardware leaves to the shader.
//!
//! With `sc` and `tc` the two minor components and `ma` twice the major one, the place is
//! `sc / |ma| + 1.5`, `tc / |ma| + 1.5`, and the face is `id + 8 × slice`.

use smallvec::smallvec;

use super::Translator;
use crate::llvm::{BinaryOp, Predicate, Scalars, Value};

/// For each face, the axis and the factor that give `sc`, `tc` and `|ma|`.
const FACES: [[(usize, f32); 3]; 6] = [
    [(2, -1.0), (1, -1.0), (0, 2.0)],
    [(2, 1.0), (1, -1.0), (0, -2.0)],
    [(0, 1.0), (2, 1.0), (1, 2.0)],
    [(0, 1.0), (2, -1.0), (1, -2.0)],
    [(0, 1.0), (1, -1.0), (2, 2.0)],
    [(0, -1.0), (1, -1.0), (2, -2.0)],
];

impl Translator<'_> {
    /// Projects a direction onto its cube face. Returns the coordinates there, and the gradients if any were given.
    pub(super) fn on_face(&mut self, location: &[Value], gradients: [&[Value]; 2]) -> (Scalars, Scalars) {
        let [sc, tc, ma, id] =
            ["sc", "tc", "ma", "id"].map(|part| self.like(&format!("amdgcn.cube{part}"), &location[..3]));
        let major = self.like("fabs", &[ma]);
        let place = [sc, tc].map(|minor| self.code.b.binary(BinaryOp::Div, minor, major));
        let mut on_face = Scalars::new();
        for gradient in gradients.into_iter().filter(|gradient| !gradient.is_empty()) {
            let [sc, tc, ma] = [0, 1, 2].map(|part| self.face_part(id, gradient, part));
            // The quotient rule.
            for (minor, quotient) in [sc, tc].into_iter().zip(place) {
                let b = &mut self.code.b;
                let scaled = b.binary(BinaryOp::Mul, quotient, ma);
                let difference = b.binary(BinaryOp::Sub, minor, scaled);
                on_face.push(b.binary(BinaryOp::Div, difference, major));
            }
        }
        let (centre, eight) = (self.code.b.f32(1.5), self.code.b.f32(8.0));
        let [s, t] = place.map(|quotient| self.code.b.binary(BinaryOp::Add, quotient, centre));
        let face = location.get(3).map_or(id, |&slice| self.like("fma", &[slice, eight, id]));
        (smallvec![s, t, face], on_face)
    }

    /// One column of [`FACES`] applied to `vector`, for the face `id`.
    fn face_part(&mut self, id: Value, vector: &[Value], part: usize) -> Value {
        let b = &mut self.code.b;
        FACES.iter().zip(0u8..).fold(b.f32(0.0), |otherwise, (face, number)| {
            let (axis, factor) = face[part];
            let (factor, number) = (b.f32(factor), b.f32(number.into()));
            let (value, is_face) =
                (b.binary(BinaryOp::Mul, vector[axis], factor), b.compare(Predicate::FOeq, id, number));
            b.select(is_face, value, otherwise)
        })
    }
}
