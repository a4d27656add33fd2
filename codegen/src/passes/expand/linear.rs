//! The formulas of the operations on whole vectors and matrices.

use stdlib::Op::{self, *};
use stdlib::{Form, Scalar};

use super::term::{Term, Terms};
use crate::ir::Type;

pub(super) fn algebra<'a>(op: Op, ty: Type, operands: &[Term<'a>]) -> Option<Term<'a>> {
    Some(match (op, operands) {
        (All | Any, &[x]) if x.scalar() != Scalar::Bool => x.expander.op(op, ty, &[x.compare(NotEqual, 0)]),
        (All | Any, &[x]) => {
            let combined = x.reduce(if op == All { And } else { Or });
            if combined.ty == ty { combined } else { x.expander.op(op, ty, &[combined]) }
        }
        (Cross, &[a, b]) => {
            Term::join([(1, 2), (2, 0), (0, 1)].map(|(i, j)| a.at(i) * b.at(j) - a.at(j) * b.at(i)))
        }
        (Determinant, &[matrix]) => {
            let rows = matrix.parts();
            determinant(&rows, &[0, 1, 2, 3][..rows.len()])
        }
        (Distance, &[a, b]) => a.expander.op(Length, ty, &[a - b]),
        (Dot, &[a, b]) => sum_of_products(&a.parts(), &b.parts()),
        (Dst, &[a, b]) => Term::join([a.at(0).like(1), a.at(1) * b.at(1), a.at(2), b.at(3)]),
        (FaceForward, &[n, i, ng]) => i.dot(ng).compare(Less, 0).select(n, -n),
        (Length, &[x]) if x.form() == Form::Scalar => x.apply(Abs),
        (Length, &[x]) => (x * x).reduce(Add).apply(Sqrt),
        (MatrixProduct, &[a, b]) => product(a, b),
        (Normalize, &[x]) => x * x.dot(x).apply(Rsqrt),
        (Reflect, &[i, n]) => i - i.dot(n) * 2 * n,
        (Refract, &[i, n, eta]) => {
            let (cosine, one) = (i.dot(n), eta.like(1));
            let k = one - (one - cosine * cosine) * (eta * eta);
            k.compare(GreaterEqual, 0).select(i * eta - (eta * cosine + k.apply(Sqrt)) * n, 0)
        }
        (Transpose, &[matrix]) => Term::join(columns(matrix)),
        _ => return None,
    })
}

fn columns(matrix: Term) -> Terms {
    let rows = matrix.parts();
    let column = |index| Term::join(rows.iter().map(|row| row.at(index)));
    (0..matrix.form().size().1.into()).map(column).collect()
}

fn sum_of_products<'a>(left: &[Term<'a>], right: &[Term<'a>]) -> Term<'a> {
    left.iter().zip(right).skip(1).fold(left[0] * right[0], |sum, (&a, &b)| a.mad(b, sum))
}

fn product<'a>(a: Term<'a>, b: Term<'a>) -> Term<'a> {
    match (a.form(), b.form()) {
        (Form::Matrix(..), Form::Matrix(..)) => Term::join(a.parts().into_iter().map(|row| product(row, b))),
        (Form::Matrix(..), _) => sum_of_products(&columns(a), &b.parts()),
        _ => sum_of_products(&a.parts(), &b.parts()),
    }
}

/// The determinant of some `columns` of `rows`, by expansion along the first row.
fn determinant<'a>(rows: &[Term<'a>], columns: &[u32]) -> Term<'a> {
    if let ([row], &[column]) = (rows, columns) {
        return row.at(column);
    }
    let term = |position: usize| {
        let others = [&columns[..position], &columns[position + 1..]].concat();
        rows[0].at(columns[position]) * determinant(&rows[1..], &others)
    };
    (1..columns.len()).fold(term(0), |sum, position| sum.with([Add, Sub][position % 2], term(position)))
}
