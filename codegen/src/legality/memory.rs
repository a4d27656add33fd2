//! Which stages have which memory.

use stdlib::{Slot, Stages};

use super::Review;
use crate::ir::{Opcode, Space};

/// Refuses each access to `groupshared` memory in a stage that has no thread groups.
pub(super) fn check_shared_memory(review: &mut Review) {
    let Some(stage) = review.stage().filter(|&stage| !Stages::GROUPS.has(stage)) else { return };
    let (module, function) = (review.module, review.function);
    for (value, _) in review.operations() {
        if let Some(pointer) = function.slot(value, Slot::Pointer)
            && let Opcode::Global(id) = function[function.root(pointer)].opcode
            && module.types.space(function[pointer].ty) == Some(Space::Shared)
        {
            let name = &module.globals[id].name;
            review
                .refuse(
                    value,
                    format!("the `groupshared` variable `{name}` is not available in {}", stage.shader()),
                )
                .help = Some("only compute, mesh and amplification shaders run in thread groups".into());
        }
    }
}
