//! What this back end leaves out, as rules that refuse it before any code is written.

use codegen::ir::interface::Varying;
use codegen::ir::{Diagnostic, Module, Opcode, Value};
use codegen::legality::{Review, Rule};
use config::Options;
use stdlib::{Effect, Op, Slot, Stage, SystemValue};

use crate::llvm::{is_plain, scalar_in};

pub const RULES: &[Rule] = &[Rule::Module(check_stage), Rule::Final(check_code)];

/// The operations, besides the plain instructions, that this back end emits for any operands.
const OPERATIONS: &[Op] = {
    use Op::*;
    &[
        BytePointer,
        TexelPointer,
        LoadRow,
        LoadBytes,
        StoreBytes,
        IncrementCounter,
        DecrementCounter,
        LoadLevel,
        LoadSample,
        LoadTexel,
        StoreTexel,
        Sample,
        SampleLevel,
        SampleGrad,
        Gather,
        Lod,
        LodUnclamped,
        Size,
        Levels,
        Samples,
        Barrier,
        Discard,
        Load,
        Store,
        Abs,
        Min,
        Max,
        Sqrt,
        Rsqrt,
        Exp2,
        Log2,
        Frac,
        Sin,
        Cos,
        Floor,
        Ceil,
        Trunc,
        Round,
        Fma,
        ReverseBits,
        IsNan,
        IsInf,
        CountBits,
        FirstBitLow,
        FirstBitHigh,
        F16ToF32,
        F32ToF16,
        MakeDouble,
        SplitDouble,
        Ddx,
        Ddy,
        DdxCoarse,
        DdyCoarse,
        DdxFine,
        DdyFine,
        WaveLaneCount,
        WaveLaneIndex,
        WaveBallot,
        WaveCountBits,
        WavePrefixCountBits,
        WaveIsFirstLane,
        WaveAny,
        WaveAll,
    ]
};

/// The operations that move a register between lanes, and so take no `bool`.
const LANE_MOVES: &[Op] =
    &[Op::QuadReadAcrossX, Op::QuadReadAcrossY, Op::QuadReadAcrossDiagonal, Op::WaveReadFirst];

const INPUTS: &[SystemValue] = {
    use SystemValue::*;
    &[GroupId, GroupThreadId, DispatchThreadId, GroupIndex, IsFrontFace, Coverage, SampleIndex, Position]
};

fn check_stage(module: &Module, _: &Options, errors: &mut Vec<Diagnostic>) {
    const TAKEN: &str = "the AMDGPU back end takes compute and pixel shaders";
    let entries = &module.interface.entry_points;
    if module.interface.is_library {
        let span = entries.values().next().map(|entry| entry.span).unwrap_or_default();
        return errors.push(Diagnostic::error(span, format!("{TAKEN}, not libraries")));
    }
    let others = entries.values().filter(|entry| !matches!(entry.stage, Stage::Compute | Stage::Pixel));
    errors.extend(
        others.map(|it| Diagnostic::error(it.span, format!("{TAKEN}, not {} ones", it.stage.name()))),
    );
}

fn check_code(review: &mut Review) {
    if review.module.interface.is_library || !matches!(review.stage(), Some(Stage::Compute | Stage::Pixel)) {
        return;
    }
    for (value, op) in review.operations() {
        if let Some(what) =
            missing_operation(review, value, op).or_else(|| missing_varying(review, value, op))
        {
            review.refuse(value, format!("the AMDGPU back end does not support {what}"));
        }
    }
    check_exports(review);
}

/// Names the feature that the instruction needs and this back end lacks, if there is one.
fn missing_operation(review: &Review, value: Value, op: Op) -> Option<String> {
    let (function, types) = (review.function, &review.module.types);
    let (ty, operands) = (function[value].ty, function.operands(value));
    let first = operands.first().filter(|&&first| first != Value::ABSENT).map(|&first| function[first].ty);
    let moves_lanes = LANE_MOVES.contains(&op) && ty != codegen::ir::Type::BOOL;
    let [_, height, depth] = review.entry?.execution.threads;
    let texel = first.and_then(|first| types.handle(first)?.texel);
    let what = match op {
        Op::HeapHandle => "descriptor heaps",
        _ if op.is_atomic() => return None,
        _ if !is_plain(op) && !OPERATIONS.contains(&op) && !moves_lanes => {
            return Some(format!("`{}`", review.name(value)));
        }
        _ if op.effect() == Effect::Derivative && height * depth > 1 => {
            "derivatives in a thread group of several dimensions"
        }
        _ if types.members(ty).is_some() && !op.slots().is_empty() => "the status of a load or sample",
        Op::Size | Op::Levels | Op::Samples | Op::TexelPointer => return None,
        _ if texel.is_some_and(|texel| texel.scalar.bits() == 64) => "64-bit texels",
        _ => return None,
    };
    Some(what.into())
}

/// The varying that a load or store works on.
fn varying<'a>(review: &Review<'a>, access: Value) -> Option<&'a Varying> {
    let function = review.function;
    match function[function.root(function.slot(access, Slot::Pointer)?)].opcode {
        Opcode::Varying(id) => Some(review.module.varying(function, id)),
        _ => None,
    }
}

/// Names the feature that a load of an input or a store to an output needs and this back end lacks, if there is one.
fn missing_varying(review: &Review, access: Value, op: Op) -> Option<String> {
    let (function, varying) = (review.function, varying(review, access)?);
    let mut pointer = function.operands(access)[0];
    let is_wide = scalar_in(&review.module.types, function[pointer].ty).bits() == 64;
    while let &[whole, index] = function.operands(pointer) {
        if !function.is_constant(index) {
            return Some("a run-time index into an input or output".into());
        }
        pointer = whole;
    }
    match varying.system_value {
        _ if is_wide => Some("64-bit inputs and outputs".into()),
        Some(value) if op == Op::Load && !INPUTS.contains(&value) => {
            Some(format!("the input `{}`", value.name()))
        }
        _ => None,
    }
}

/// Refuses outputs that are written with control flow between them: a pixel shader exports them once, at its end.
fn check_exports(review: &mut Review) {
    let mut is_past_stores = None;
    for value in review.instructions() {
        match review.function[value].opcode {
            Opcode::Op(Op::Store) if varying(review, value).is_some() => match is_past_stores {
                Some(true) => {
                    review.refuse(
                        value,
                        "the AMDGPU back end does not support outputs that are written in several places",
                    );
                }
                _ => is_past_stores = Some(false),
            },
            opcode if opcode.construct().is_some() || matches!(opcode, Opcode::Exit(_)) => {
                is_past_stores = is_past_stores.map(|_| true)
            }
            _ => {}
        }
    }
}
