//! Refuses the operations that the stage, the shader model or the target lacks, going by their rows.

use stdlib::{Effect, Op, ShaderModel, Stages};

use super::Review;
use crate::ir::Value;

/// The first shader model with derivatives in a thread group.
const GROUP_DERIVATIVES: ShaderModel = ShaderModel(6);

pub(super) fn check_operations(review: &mut Review) {
    for (value, op) in review.operations() {
        if op == Op::Refused {
            let number = review.function.constant(review.function.operands(value)[0]).unwrap_or(0);
            review.refuse(value, &review.module.refusals[number as usize]);
        }
        check_target(review, value, op);
        check_stage(review, value, op);
        if review.lacks_model(op.model()) {
            review.require_model(value, op.model(), format!("`{}`", review.name(value)));
        }
    }
}

fn check_target(review: &mut Review, value: Value, op: Op) {
    let target = review.capabilities();
    if target.lacks.contains(&op) {
        review.refuse(value, format!("`{}` is not available for {}", review.name(value), target.name)).help =
            (op == Op::LoadSubpass).then(|| "only Vulkan has subpass inputs: compile with `-spirv`".into());
    }
}

fn check_stage(review: &mut Review, value: Value, op: Op) {
    let Some(stage) = review.stage() else { return };
    if !op.stages().has(stage) {
        review
            .refuse(value, format!("`{}` is not available in {}", review.name(value), stage.shader()))
            .help =
            (op == Op::Sample).then(|| "it needs derivatives; `SampleLevel` and `SampleGrad` do not".into());
    } else if op.effect() == Effect::Derivative
        && Stages::GROUPS.has(stage)
        && review.lacks_model(GROUP_DERIVATIVES)
    {
        let what = format!("`{}` in {}", review.name(value), stage.shader());
        review.require_model(value, GROUP_DERIVATIVES, what);
    }
}
