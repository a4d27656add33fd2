//! The errors that only show once code is inlined and dead code is gone, and the record of which
//! resources that code uses.

use config::{Options, Target};
use stdlib::{Class, Effect, Op, ShaderModel, Slot, Stage};

use super::unroll::MAX_ITERATIONS;
use crate::ir::interface::{Heaps, Use};
use crate::ir::{Diagnostic, Function, FunctionId, Hint, Module, Opcode, Types, Value};

/// The first shader model with derivatives in compute shaders.
const COMPUTE_DERIVATIVES: ShaderModel = ShaderModel(6);
/// The first one in which any access may have an offset that is not a constant.
pub(super) const RUN_TIME_OFFSETS: ShaderModel = ShaderModel(7);

pub fn check(module: &Module, id: FunctionId, options: &Options, errors: &mut Vec<Diagnostic>) {
    let function = &module.functions[id];
    let mut reported = rustc_hash::FxHashSet::default();
    function.walk(function.body(), &mut |value| {
        let error = match function[value].opcode {
            Opcode::Op(op) => module
                .entry_of(function)
                .and_then(|entry| check_op(op, entry.stage, options))
                .or_else(|| check_offset(function, value, options))
                .or_else(|| check_handles(function, &module.types, value)),
            Opcode::Loop(label) if options.target != Target::Spirv => {
                check_loop(function.constructs[label].hint, function.is_closed(label), options)
            }
            _ => None,
        };
        let span = function[value].span;
        if let Some(error) = error.filter(|_| reported.insert(span)) {
            errors.push(Diagnostic { span, ..error });
        }
    });
}

/// An error that is yet to get its place.
fn error(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(crate::ir::Span::NONE, message)
}

fn check_op(op: Op, stage: Stage, options: &Options) -> Option<Diagnostic> {
    let name = op.name();
    let is_derivative = op.effect() == Effect::Derivative;
    if !op.stages().has(stage) {
        let error = error(format!("`{name}` is not available in a {} shader", stage.name()));
        return Some(match op {
            Op::Sample => error.help("it needs derivatives; `SampleLevel` and `SampleGrad` do not"),
            _ => error,
        });
    }
    let model = if is_derivative && stage == Stage::Compute { COMPUTE_DERIVATIVES } else { op.model() };
    (options.model < model && options.target != Target::Spirv)
        .then(|| error(format!("`{name}` needs shader model {model} in a {} shader", stage.name())))
}

fn check_offset(function: &Function, access: Value, options: &Options) -> Option<Diagnostic> {
    (options.model < RUN_TIME_OFFSETS && has_run_time_offset(function, access)).then(|| {
        error(format!("an offset must be a constant before shader model {RUN_TIME_OFFSETS}"))
            .help("add it to the coordinates, or mark the loop that counts it `[unroll]`")
    })
}

/// Whether `access` has an offset that is not a constant, and is no gather, which may always have one.
pub(super) fn has_run_time_offset(function: &Function, access: Value) -> bool {
    !matches!(function[access].opcode, Opcode::Op(Op::Gather | Op::GatherRaw))
        && function.slot(access, Slot::Offset).is_some_and(|offset| !function.is_constant(offset))
}

fn check_handles(function: &Function, types: &Types, user: Value) -> Option<Diagnostic> {
    let is_handle =
        |&&operand: &&Value| function.insts.get(operand).is_some_and(|inst| types.holds_handles(inst.ty));
    function.operands(user).iter().filter(is_handle).find_map(|&handle| {
        match function[function.root(handle)].opcode {
            Opcode::Binding(_) | Opcode::Op(Op::HeapHandle) => None,
            Opcode::Undefined => Some(
                error("this resource is used before a resource has been assigned to it")
                    .help("a local resource must be given a global one, at an index within its array"),
            ),
            _ => Some(error("this resource cannot be traced to one global resource")),
        }
    })
}

fn check_loop(hint: Hint, is_endless: bool, options: &Options) -> Option<Diagnostic> {
    if is_endless {
        return Some(error("this loop never ends"));
    }
    (hint == Hint::Unroll(None) && options.version > 2016).then(|| {
        error("this loop cannot be unrolled").help(format!(
            "its bound must be known at compile time, and give at most {MAX_ITERATIONS} iterations and \
             about half a million instructions; or remove `[unroll]`"
        ))
    })
}

/// Fills in `uses` and `uses_heaps` in the interface.
pub fn mark_used_resources(module: &mut Module, id: FunctionId) {
    let Module { functions, interface, types, .. } = module;
    let function = &functions[id];
    function.walk(function.body(), &mut |user| {
        let counts = matches!(function[user].opcode, Opcode::Op(Op::IncrementCounter | Op::DecrementCounter));
        for &operand in function.operands(user).iter().filter(|&&operand| operand != Value::ABSENT) {
            let Some(handle) = types.handle(function[operand].ty) else { continue };
            if let Opcode::Binding(resource) = function[function.root(operand)].opcode {
                interface.uses.push(Use { resource, is_of_counter: counts });
            } else {
                let is_sampler = handle.kind.class == Class::Sampler;
                interface.uses_heaps |= if is_sampler { Heaps::SAMPLERS } else { Heaps::RESOURCES };
                interface.uses_heaps |= if counts { Heaps::COUNTERS } else { Heaps::empty() };
            }
        }
    });
}
