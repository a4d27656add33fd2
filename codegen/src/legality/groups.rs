//! Barriers and derivatives, which depend on the stage's thread group.

use stdlib::{Effect, Op, Stages};

use super::Review;
use crate::ir::{Barrier, Quads, may_have_group};

pub(super) fn check_barriers(review: &mut Review) {
    let stage = review.stage();
    for (value, _) in review.operations().filter(|&(_, op)| op == Op::Barrier) {
        match Barrier::of(review.function, value, stage) {
            None => _ = review.refuse(value, "the flags of a barrier must be constants"),
            Some(barrier) if barrier.needs_group() && !may_have_group(stage) => {
                review.refuse(value, "outside a thread group a barrier can only order device memory");
            }
            Some(_) => {}
        }
    }
}

/// Refuses derivatives in a thread group that does not divide into quads.
pub(super) fn check_quads(review: &mut Review) {
    let group = review.entry.filter(|entry| Stages::GROUPS.has(entry.stage));
    if group.is_some_and(|entry| Quads::of(entry.execution.threads).is_none()) {
        for (value, _) in review.operations().filter(|&(_, op)| op.effect() == Effect::Derivative) {
            review.refuse(value, "derivatives need `numthreads` to be (4n, 1, 1) or even in both x and y");
        }
    }
}
