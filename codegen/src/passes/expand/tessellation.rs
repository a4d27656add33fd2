//! The formulas of the `Process…TessFactors` intrinsics, which depend on the hull shader's partitioning.

use stdlib::Op::{self, *};
use stdlib::{Form, Scalar};

use super::term::Term;
use crate::ir::Type;
use crate::ir::interface::Partitioning;

/// Under odd partitioning an inside factor below this has no inner ring, so scaling stops here.
const FIRST_RING: i64 = 3;

pub(super) fn factors<'a>(op: Op, ty: Type, operands: &[Term<'a>]) -> Option<Term<'a>> {
    let (TessIsoline | TessAvg | TessMax | TessMin, &[first, second]) = (op, operands) else { return None };
    let expander = first.expander;
    let partitioning = expander.partitioning?;
    let process = |factor| round_up(limit(factor, partitioning), partitioning);
    if op == TessIsoline {
        return Some(expander.construct(ty, [process(first), process(second)]));
    }
    let mut inside = inside(op, first.with(Max, 1), second, partitioning);
    if first.form() == Form::Vector(4) && inside.form() == Form::Scalar {
        inside = Term::join([inside; 2]);
    }
    Some(expander.construct(ty, [process(first), round_up(inside, partitioning), inside]))
}

/// The inside tessellation factors, one for each component of `scale`.
fn inside<'a>(op: Op, edges: Term<'a>, scale: Term<'a>, partitioning: Partitioning) -> Term<'a> {
    let combined = |op| {
        let (edges, axes) = (edges.parts(), usize::from(scale.form().count()));
        Term::join(edges.chunks(edges.len() / axes).map(|edges| combine(op, Term::join(edges.to_vec()))))
    };
    let scaled = limit(combined(op) * scale.clamp(0, 1), partitioning);
    if partitioning != Partitioning::FractionalOdd {
        return scaled;
    }
    let unscaled = limit(combined(if op == TessMax { op } else { TessAvg }), partitioning);
    let raised = raise(scaled, unscaled);
    // Two axes have a ring together or not at all.
    if raised.form() == Form::Scalar { raised } else { raise(raised, raised.like(raised.reduce(Max))) }
}

fn combine(op: Op, edges: Term) -> Term {
    match op {
        TessMax => edges.reduce(Max),
        TessMin => edges.reduce(Min),
        _ => edges.reduce(Add) * (1.0 / f64::from(edges.form().count())),
    }
}

/// Replaces a factor that is too small for a ring.
fn raise<'a>(factor: Term<'a>, substitute: Term<'a>) -> Term<'a> {
    factor.compare(Less, FIRST_RING).select(substitute.with(Min, FIRST_RING), factor)
}

fn limit(factor: Term, partitioning: Partitioning) -> Term {
    match partitioning {
        Partitioning::Integer | Partitioning::Pow2 => factor.clamp(1, 64),
        Partitioning::FractionalOdd => factor.clamp(1, 63),
        Partitioning::FractionalEven => factor.clamp(2, 64),
    }
}

fn round_up(factor: Term, partitioning: Partitioning) -> Term {
    const MANTISSA: i64 = (1 << 23) - 1;
    match partitioning {
        Partitioning::Integer => factor.apply(Ceil),
        // Any bit of the mantissa carries into the exponent.
        Partitioning::Pow2 => {
            ((factor.apply_as(Bitcast, Scalar::Uint) + MANTISSA) & !MANTISSA).apply_as(Bitcast, Scalar::Float)
        }
        Partitioning::FractionalOdd | Partitioning::FractionalEven => factor,
    }
}
