//! Rules for single operations.

use codegen::ir::{Function, Opcode, Type, Value};
use codegen::legality::Review;
use config::Environment;
use rspirv::spirv::ImageFormat;
use stdlib::{Effect, Op, Scalar, Slot, Stage};

use crate::spirv::{arithmetic, atomics, formats, meshes, rays, waves};

pub(super) fn check_operations(review: &mut Review) {
    use Op::*;
    let function = review.function;
    let mut reported = None;
    for (value, op) in review.operations() {
        if let Some(pointer) = function.slot(value, Slot::Pointer) {
            check_pointer(review, value, pointer);
        }
        if function
            .slot(value, Slot::Query)
            .is_some_and(|query| function[query].opcode != Opcode::Op(NewQuery))
        {
            review.refuse(value, "SPIR-V cannot choose between ray queries at run time");
        }
        if op.effect() == Effect::Derivative
            && matches!(review.stage(), Some(Stage::Mesh | Stage::Amplification))
            && meshes::is_nvidia(review.options)
        {
            review.refuse(value, "SPV_NV_mesh_shader has no derivatives");
        }
        match op {
            Load | LoadBytes => check_status(review, value),
            CallImport => {
                review.refuse(value, "this function is never defined").help =
                    Some("only a DXIL library can leave a function for another to define".into());
            }
            GeometryIndex if rays::is_nvidia(review.options) => {
                review.refuse(value, "SPV_NV_ray_tracing has no `GeometryIndex`");
            }
            ReportHit => check_hit_attributes(review, value, &mut reported),
            IsFinite => {}
            Sample | SampleLevel | SampleGrad => check_sample_offset(review, value),
            Gather => check_gather(review, value),
            EvaluateCentroid | EvaluateAtSample | EvaluateSnapped | AttributeAtVertex => {
                check_attribute(review, value, op)
            }
            _ if atomics::is_atomic(op) => check_atomic(review, value, op),
            _ if waves::is_wave(op) => {
                require_environment(review, value, Environment::Vulkan1_1, "wave operations need")
            }
            _ => check_arithmetic(review, value, op),
        }
    }
}

/// Refuses `value` if the target environment is below `least`. `subject` starts the message, and ends in its verb.
fn require_environment(review: &mut Review, value: Value, least: Environment, subject: &str) {
    if review.options.vulkan.environment < least {
        review.refuse(value, format!("{subject} {}", least.title())).help =
            Some(format!("pass -fspv-target-env={}", least.flag()));
    }
}

/// Refuses a pointer that is chosen at run time: in SPIR-V an access is one chain from one variable.
pub(super) fn check_pointer(review: &mut Review, access: Value, mut pointer: Value) {
    let function = review.function;
    while function[pointer].opcode == Opcode::Access {
        pointer = function.operands(pointer)[0];
    }
    match function[pointer].opcode {
        Opcode::Variable | Opcode::Global(_) | Opcode::Table | Opcode::Varying(_) => {}
        Opcode::Parameter(Function::BODY, _) => {}
        Opcode::Op(Op::Allocate | Op::Contents | Op::BytePointer | Op::TexelPointer) => {}
        Opcode::Op(Op::Dereference | Op::InlineVariable | Op::MeshOutput) => {}
        _ => _ = review.refuse(access, "cannot tell at compile time which variable this is"),
    }
}

/// Refuses a `ReportHit` whose attributes differ in type from those of the first, which `reported` holds. An entry
/// point has one variable for them.
fn check_hit_attributes(review: &mut Review, report: Value, reported: &mut Option<Type>) {
    let function = review.function;
    let pointer = function
        .slot(report, Slot::Payload)
        .and_then(|payload| review.module.types.pointer(function[payload].ty));
    if pointer.is_some_and(|pointer| pointer.pointee != *reported.get_or_insert(pointer.pointee)) {
        review.refuse(report, "in SPIR-V, all of a shader's calls of `ReportHit` must pass the same type");
    }
}

/// Refuses a load from a buffer that asks for its status: only images are sparse in Vulkan.
fn check_status(review: &mut Review, load: Value) {
    let (function, types) = (review.function, &review.module.types);
    let pointer = function.slot(load, Slot::Pointer).and_then(|pointer| types.pointer(function[pointer].ty));
    match pointer {
        Some(pointer) if pointer.pointee != function[load].ty => {
            review.refuse(load, "a structured buffer gives no status in SPIR-V");
        }
        None if function[load].ty.numeric().is_none() => {
            review.refuse(load, "a byte-address buffer gives no status in SPIR-V");
        }
        _ => {}
    }
}

fn check_sample_offset(review: &mut Review, sample: Value) {
    let function = review.function;
    if function.slot(sample, Slot::Offset).is_some_and(|offset| !function.is_constant(offset))
        && review.options.vulkan.environment != Environment::Universal1_5
    {
        review.refuse(sample, "Vulkan does not allow a sample's offset to be computed at run time").help =
            Some("pass -fspv-target-env=universal1.5, and enable Vulkan's maintenance8 feature".into());
    }
}

fn check_gather(review: &mut Review, gather: Value) {
    let function = review.function;
    let channel = function.slot(gather, Slot::Channel).and_then(|channel| function.constant(channel));
    if function.slot(gather, Slot::Compare).is_some() && channel.is_some_and(|channel| channel != 0) {
        review.refuse(gather, "SPIR-V can gather and compare only the red channel");
    }
}

fn check_attribute(review: &mut Review, value: Value, op: Op) {
    let (module, function) = (review.module, review.function);
    function.visit_sources(function.operands(value)[0], &mut |source| {
        let Some(varying) = function.loaded_varying(source).map(|id| module.varying(function, id)) else {
            return;
        };
        if varying.location.is_none() {
            review.refuse(value, "SPIR-V cannot evaluate a system value");
        } else if op != Op::AttributeAtVertex && varying.numeric.scalar.concrete() == Scalar::Float16 {
            review.refuse(value, "SPIR-V can evaluate only 32-bit attributes");
        }
    });
}

fn check_atomic(review: &mut Review, atomic: Value, op: Op) {
    let (function, types) = (review.function, &review.module.types);
    let pointer = function.operands(atomic)[0];
    let Some(numeric) = types.pointer(function[pointer].ty).and_then(|it| it.pointee.numeric()) else {
        return;
    };
    let is_raw = function[pointer].opcode == Opcode::Op(Op::BytePointer);
    let scalar = numeric.scalar;
    if is_raw && scalar.bits() != 32 {
        review.refuse(atomic, "an atomic on a byte-address buffer must be 32 bits wide in SPIR-V").help =
            Some("use a structured buffer".into());
    } else if scalar.bits() == 16 || scalar.is_float() && op != Op::AtomicExchange && !is_raw {
        review.refuse(atomic, format!("SPIR-V has no such atomic on `{}`", scalar.name()));
    } else if texel_format(review, pointer).is_some_and(|format| !ATOMIC_FORMATS.contains(&format)) {
        review.refuse(atomic, "an atomic needs an image whose format is one component of 32 or 64 bits");
    }
}

const ATOMIC_FORMATS: [ImageFormat; 5] =
    [ImageFormat::R32f, ImageFormat::R32i, ImageFormat::R32ui, ImageFormat::R64i, ImageFormat::R64ui];

/// The format of the image that `pointer` points into, if it points to a texel.
fn texel_format(review: &Review, pointer: Value) -> Option<ImageFormat> {
    let (module, function) = (review.module, review.function);
    let handle = function
        .slot(pointer, Slot::Handle)
        .filter(|_| function[pointer].opcode == Opcode::Op(Op::TexelPointer))?;
    let resource = match function[function.root(handle)].opcode {
        Opcode::Binding(id) => Some(&module.interface.resources[id]),
        _ => None,
    };
    Some(formats::declared(module.types.handle(function[handle].ty)?, resource, review.options))
}

/// Refuses an operation that SPIR-V has for some types, but not for that of these operands.
fn check_arithmetic(review: &mut Review, value: Value, op: Op) {
    let function = review.function;
    let operand =
        function.operands(value).first().and_then(|&operand| function.insts.get(operand)?.ty.numeric());
    if let Some(numeric) = operand.filter(|numeric| arithmetic::is_missing(op, numeric.scalar)) {
        let message = format!("SPIR-V has no `{}` of `{}`", review.name(value), numeric.scalar.name());
        review.refuse(value, message);
    }
}
