//! What `EvaluateAttribute…` and `GetAttributeAtVertex` may be given.

use stdlib::Op;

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
    let is_flat = |id| {
        let varying = module.varying(function, id);
        varying.interpolation.flat || !varying.numeric.scalar.is_float()
    };
    if space != Some(Space::Input) {
        Some("only a pixel shader's input can be evaluated, not a value made from one")
    } else if op == Op::AttributeAtVertex && !function.loaded_varying(source).is_some_and(is_flat) {
        Some("only a `nointerpolation` input has a value at a vertex")
    } else {
        None
    }
}
