//! The rules for single operations: their overloads, and the shader models that have each form of them.

use codegen::ir::Value;
use codegen::ir::interface::HandleType;
use codegen::legality::Review;
use rustc_hash::FxHashMap;
use stdlib::{Family, Op, Scalar, ShaderModel, Slot};

use super::ADVANCED_TEXTURES;
use crate::dxil::op::DxOp;
use crate::dxil::op_row::{EXPORTED, Returns};
use crate::dxil::rows::{BY_HAND, DxCall};
use crate::llvm::{Type, is_plain, scalar_count, scalar_in};

const WIDE_ATOMICS: ShaderModel = ShaderModel(6);
/// The first shader model whose validator lets one counter go both ways.
const TWO_WAY_COUNTERS: ShaderModel = ShaderModel(6);
const LOD_OF_COMPARISONS: ShaderModel = ShaderModel(8);
const TEXEL_BITS: usize = 128;

/// The overloads as HLSL names them.
const OVERLOADS: [(Type, &str); 7] = [
    (Type::I1, "`bool`"),
    (Type::I16, "16-bit integers"),
    (Type::I32, "32-bit integers"),
    (Type::I64, "64-bit integers"),
    (Type::F16, "`half`"),
    (Type::F32, "`float`"),
    (Type::F64, "`double`"),
];

pub fn check_operations(review: &mut Review) {
    let mut counters = FxHashMap::default();
    for (value, op) in review.operations() {
        match op {
            Op::Sample | Op::SampleLevel | Op::SampleGrad => check_sampled_type(review, value),
            Op::Lod | Op::LodUnclamped => check_lod_sampler(review, value),
            Op::Gather => check_texel_width(review, value),
            Op::Size if is_feedback(review, value) => {
                review.refuse(value, "DXIL cannot ask for the size of a feedback map");
            }
            Op::StoreTexel if is_multisampled(review, value) => {
                let model = DxOp::TextureStoreSample.definition().model;
                review.require_model(value, model, "writing to a multisampled texture")
            }
            Op::IncrementCounter | Op::DecrementCounter if review.options.model < TWO_WAY_COUNTERS => {
                let buffer = review.function.root(review.function.operands(value)[0]);
                if *counters.entry(buffer).or_insert(op) != op {
                    review.refuse(
                        value,
                        "a shader may either increment or decrement a buffer's counter, but not both",
                    );
                }
            }
            _ if op.is_atomic() => check_atomic(review, value),
            _ => {}
        }
        if let Some(call) = DxCall::of(&review.module.types, review.function, value, op) {
            check_offset(review, value, op);
            check_call(review, value, &call);
        } else if !is_plain(op) && !op.is_atomic() && !BY_HAND.contains(&op) && op != Op::MeshOutput {
            review.refuse(value, format!("`{}` is not available for DXIL", review.name(value)));
        }
    }
}

/// The type of the handle in one of an instruction's slots.
fn handle(review: &Review, value: Value, slot: Slot) -> Option<HandleType> {
    review.module.types.handle(review.function[review.function.slot(value, slot)?].ty)
}

fn is_multisampled(review: &Review, access: Value) -> bool {
    handle(review, access, Slot::Handle)
        .and_then(|it| it.kind.shape())
        .is_some_and(|shape| shape.multisampled)
}

fn is_feedback(review: &Review, access: Value) -> bool {
    handle(review, access, Slot::Handle).is_some_and(|it| matches!(it.kind.family, Family::Feedback(_)))
}

fn check_call(review: &mut Review, value: Value, call: &DxCall) {
    let definition = call.op.definition();
    if review.entry.is_none() && !definition.callers.contains(EXPORTED) {
        review.refuse(value, format!("`{}` is not available in an exported function", review.name(value)));
    }
    // Only an entry point can tell its helper lanes without the operation for that.
    let has_substitute = call.op == DxOp::QuadVote || call.op == DxOp::IsHelperLane && review.entry.is_some();
    if review.lacks_model(definition.model) && !has_substitute {
        review.require_model(value, definition.model, format!("`{}`", review.name(value)));
    }
    if definition.overloads.contains(&call.overload) || definition.overloads.is_empty() {
        return;
    }
    if definition.returns == Returns::Texel && matches!(call.overload, Type::I64 | Type::F64) {
        check_texel_width(review, value);
    } else if let Some((_, words)) = OVERLOADS.iter().find(|row| row.0 == call.overload) {
        review.refuse(value, format!("DXIL has no `{}` for {words}", review.name(value)));
    }
}

fn check_texel_width(review: &mut Review, load: Value) {
    let (types, ty) = (&review.module.types, review.function[load].ty);
    // A load that is asked for its status gives a pair.
    let texel = if ty.numeric().is_some() { ty } else { types.part(ty, 0) };
    if scalar_count(types, texel) * scalar_in(types, texel).bits() as usize > TEXEL_BITS {
        review.refuse(load, format!("a texel cannot be wider than {TEXEL_BITS} bits"));
    }
}

fn check_offset(review: &mut Review, access: Value, op: Op) {
    let function = review.function;
    let Some(offset) = function.slot(access, Slot::Offset).filter(|_| op != Op::GatherRaw) else { return };
    let axes = function.parts(offset).unwrap_or(std::slice::from_ref(&offset));
    if axes.iter().filter_map(|&axis| function.constant(axis)).any(|bits| !(-8..8).contains(&(bits as i32))) {
        review.require_model(access, ADVANCED_TEXTURES, "a texel offset outside -8 to 7");
    }
}

fn check_sampled_type(review: &mut Review, sample: Value) {
    let Some(texel) = handle(review, sample, Slot::Handle).and_then(|handle| handle.texel) else { return };
    let compares = review.function.slot(sample, Slot::Compare).is_some();
    if texel.scalar.bits() == 64 || compares && !texel.scalar.is_float() {
        review.refuse(sample, format!("a texture of `{texel}` cannot be sampled in this way"));
    } else if !texel.scalar.is_float() {
        review.require_model(sample, ADVANCED_TEXTURES, "sampling a texture of integers");
    }
}

fn check_lod_sampler(review: &mut Review, query: Value) {
    let family = handle(review, query, Slot::Sampler).map(|sampler| sampler.kind.family);
    if family == Some(Family::Sampler { comparison: true }) {
        review.require_model(query, LOD_OF_COMPARISONS, "the level of detail for a comparison sampler");
    }
}

fn check_atomic(review: &mut Review, atomic: Value) {
    let (function, types) = (review.function, &review.module.types);
    let pointer = function.operands(atomic)[0];
    let scalar = scalar_in(types, function[function.operands(atomic)[1]].ty);
    if is_multisampled(review, pointer) {
        review.refuse(atomic, "DXIL has no atomic operations on a multisampled texture");
    } else if scalar.bits() == 16 || scalar == Scalar::Double {
        review.refuse(atomic, format!("DXIL has no atomic operations on `{}`", scalar.name()));
    } else if scalar.bits() == 64 {
        review.require_model(atomic, WIDE_ATOMICS, "a 64-bit atomic operation");
    }
}
