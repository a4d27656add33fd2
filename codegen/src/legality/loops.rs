//! Refuses endless loops, and `[unroll]` loops that are left, where the target has no unroll hint.

use super::Review;
use crate::ir::{Hint, Opcode};

/// The most iterations that are unrolled.
pub const MAX_ITERATIONS: u32 = 1 << 16;

pub(super) fn check_loops(review: &mut Review) {
    if review.capabilities().has_unroll_hint {
        return;
    }
    let function = review.function;
    for value in review.instructions() {
        let Opcode::Loop(label) = function[value].opcode else { continue };
        if function.is_closed(label) {
            review.refuse(value, "this loop never ends");
        } else if function.constructs[label].hint == Hint::Unroll(None) && review.options.version > 2016 {
            review.refuse(value, "this loop cannot be unrolled").help = Some(format!(
                "its bound must be known at compile time, and give at most {MAX_ITERATIONS} iterations and \
                 about half a million instructions; or remove `[unroll]`"
            ));
        }
    }
}
