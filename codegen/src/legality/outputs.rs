//! Warns of render targets that a pixel shader leaves, in whole or in part, without a value.
//!
//! A scalar counts as written if any store gives it something that is not undefined, so a warning
//! is never a false alarm. As under DXC, other outputs draw none: the next stage may not read them.

use rustc_hash::FxHashSet;
use stdlib::{Op, Stage, SystemValue};

use super::Review;
use crate::ir::{Diagnostic, Function, Module, Opcode, Type, Types, Value, VaryingId};

pub(super) fn check_render_targets(review: &mut Review) {
    let Some(entry) = review.entry.filter(|entry| entry.stage == Stage::Pixel) else { return };
    let (module, function) = (review.module, review.function);
    let mut written = FxHashSet::default();
    function.walk(function.body(), &mut |inst| {
        if let (Opcode::Op(Op::Store), &[pointer, value]) = (function[inst].opcode, function.operands(inst))
            && let Some((varying, first)) = target(module, function, pointer)
        {
            let mut mark = |scalar| _ = written.insert((varying, scalar));
            defined_scalars(&module.types, function, value, first, &mut mark);
        }
    });
    let warnings = entry.varyings.iter().filter_map(|(id, varying)| {
        let is_target = varying.system_value == Some(SystemValue::Target);
        let total = u32::from(varying.numeric.form.count()) * varying.length.unwrap_or(1);
        let count = (0..total).filter(|&scalar| written.contains(&(id, scalar))).count() as u32;
        (is_target && count < total).then(|| {
            let how = if count == 0 { "never written" } else { "only partly written" };
            let message = format!("the output `{}{}` is {how}", varying.semantic, varying.indices[0]);
            Diagnostic::warning(varying.span, "unwritten-output", message)
        })
    });
    warnings.for_each(|warning| review.report(warning));
}

fn scalar_count(types: &Types, ty: Type) -> u32 {
    types.part_count(ty).map_or(1, |count| count * scalar_count(types, types.part(ty, 0)))
}

/// The varying that `pointer` points into, and how many of its scalars come before that place.
fn target(module: &Module, function: &Function, pointer: Value) -> Option<(VaryingId, u32)> {
    match (function[pointer].opcode, function.operands(pointer)) {
        (Opcode::Varying(id), _) => Some((id, 0)),
        (Opcode::Access, &[whole, index]) => {
            let (id, before) = target(module, function, whole)?;
            let index = function.constant(index)? as u32;
            let part = module.types.pointer(function[pointer].ty)?.pointee;
            Some((id, before + index * scalar_count(&module.types, part)))
        }
        _ => None,
    }
}

/// Calls `mark` with the number, counting from `first`, of each scalar of `value` that may have a value.
fn defined_scalars(types: &Types, function: &Function, value: Value, first: u32, mark: &mut dyn FnMut(u32)) {
    if let Some(parts) = function.parts(value) {
        for (index, &part) in (0..).zip(parts) {
            let first = first + index * scalar_count(types, function[part].ty);
            defined_scalars(types, function, part, first, mark);
        }
    } else if function[value].opcode != Opcode::Undefined {
        (first..first + scalar_count(types, function[value].ty)).for_each(mark);
    }
}
