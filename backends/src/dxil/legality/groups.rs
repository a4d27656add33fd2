//! The rules for thread groups: the shader models of barriers, and the size of `groupshared` memory.

use codegen::ir::{Barrier, Diagnostic, Opcode, Value};
use codegen::legality::Review;
use rustc_hash::FxHashSet;
use stdlib::{BarrierSemantics, Op, Stage, Stages};

use super::REORDERING;
use crate::dxil::barrier::Mode;
use crate::dxil::op::DxOp;
use crate::dxil::passed;
use crate::llvm::{scalar_count, scalar_in};

const SHARED_BYTES: usize = 32 * 1024;
const SHARED_BYTES_FOR_MESHES: usize = 28 * 1024;

pub fn check_groups(review: &mut Review) {
    for (value, _) in review.operations().filter(|&(_, op)| op == Op::Barrier) {
        check_barrier(review, value);
    }
    let Some(entry) = review.entry.filter(|entry| Stages::GROUPS.has(entry.stage)) else { return };
    let most = if entry.stage == Stage::Mesh { SHARED_BYTES_FOR_MESHES } else { SHARED_BYTES };
    let bytes = shared_bytes(review);
    if bytes > most {
        let message = format!("`groupshared` variables take {bytes} bytes, but a group has {most}");
        review.report(Diagnostic::error(entry.span, message));
    }
}

fn check_barrier(review: &mut Review, value: Value) {
    let Some(barrier) = Barrier::of(review.function, value, review.stage()) else { return };
    if barrier.semantics.contains(BarrierSemantics::REORDER_SCOPE) {
        review.require_model(value, REORDERING, "`REORDER_SCOPE`");
        if review.stage().is_some_and(|stage| stage != Stage::RayGeneration) {
            review.refuse(value, "only a raygeneration shader has `REORDER_SCOPE`");
        }
    } else if Mode::of(barrier).is_none() {
        review.require_model(
            value,
            DxOp::BarrierByMemoryType.definition().model,
            "a barrier with these flags",
        );
    }
}

/// The size of the `groupshared` variables that the function uses.
fn shared_bytes(review: &Review) -> usize {
    let (function, types) = (review.function, &review.module.types);
    let operands = review.instructions().flat_map(|value| function.operands(value));
    let globals = operands.filter_map(|&operand| match function.insts.get(operand)?.opcode {
        Opcode::Global(id) => Some(id),
        _ => None,
    });
    let least = if review.options.native_16_bit { 2 } else { 4 };
    let size = |id| {
        let ty = types.pointer(review.module.globals[id].ty)?.pointee;
        if let Some(payload) = review.entry?.dispatched.as_ref().filter(|_| types.members(ty).is_some()) {
            return Some(passed::size(payload, &review.module.interface.layouts, review.options) as usize);
        }
        Some(scalar_count(types, ty) * scalar_in(types, ty).bytes().max(least) as usize)
    };
    globals.collect::<FxHashSet<_>>().into_iter().filter_map(size).sum()
}
