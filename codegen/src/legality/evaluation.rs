//! What `EvaluateAttribute…` and `GetAttributeAtVertex` may be given.

use stdlib::{Op, SystemValue};

use super::Review;
use crate::ir::{Space, Value};

pub(super) fn check_evaluations(review: &mut Review) {
    use Op::{AttributeAtVertex, EvaluateAtSample, EvaluateCentroid, EvaluateSnapped};
    let function = review.function;
    for (value, op) in review.operations() {
        if matches!(op, EvaluateCentroid | EvaluateAtSample | EvaluateSnapped | AttributeAtVertex) {
            function.visit_sources(function.operands(value)[0], &mut |source| {
                if let Some(fault) = fault(review, op, source) {
                    review.refuse(value, fault);
                }
            });
        }
    }
}

/// Why `op` cannot read `source`, which is one part of its operand.
fn fault(review: &Review, op: Op, source: Value) -> Option<&'static str> {
    let (module, function) = (review.module, review.function);
    let space =
        function.loaded_variable(source).and_then(|variable| module.types.space(function[variable].ty));
    let varying = function.loaded_varying(source).map(|id| module.varying(function, id));
    let is_flat = varying.is_some_and(|it| it.interpolation.flat || !it.numeric.scalar.is_float());
    let is_position = varying.is_some_and(|it| it.system_value == Some(SystemValue::Position));
    if space != Some(Space::Input) {
        Some("only a pixel shader's input can be evaluated, not a value made from one")
    } else if op == Op::AttributeAtVertex && !is_flat {
        Some("only a `nointerpolation` input has a value at a vertex")
    } else if op != Op::AttributeAtVertex && is_position {
        Some("`SV_Position` cannot be evaluated")
    } else {
        None
    }
}
