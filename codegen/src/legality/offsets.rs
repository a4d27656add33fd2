//! The texel offsets of loads and samples.

use config::Options;
use stdlib::{Op, ShaderModel, Slot};

use super::Review;
use crate::ir::{Function, Opcode, Value};

/// The first shader model in which any access may have an offset that is not a constant.
const RUN_TIME_OFFSETS: ShaderModel = ShaderModel(7);

pub(super) fn check_offsets(review: &mut Review) {
    for (access, _) in review.operations() {
        if needs_constant_offset(review.function, access, review.options) {
            review
                .refuse(
                    access,
                    format!("an offset must be a constant before shader model {RUN_TIME_OFFSETS}"),
                )
                .help = Some("add it to the coordinates, or mark the loop that counts it `[unroll]`".into());
        }
    }
}

/// Whether `access` has a run-time offset where its shader model demands a constant. A gather's offset may always
/// vary.
pub fn needs_constant_offset(function: &Function, access: Value, options: &Options) -> bool {
    options.model < RUN_TIME_OFFSETS
        && function.slot(access, Slot::Offset).is_some_and(|offset| !function.is_constant(offset))
        && !matches!(function[access].opcode, Opcode::Op(Op::Gather | Op::GatherRaw))
}
