//! Rules for an entry point's attributes, inputs and outputs.

use codegen::ir::interface::{Linked, Partitioning, Varying};
use codegen::ir::{Diagnostic, EntryPoint, Module, Opcode, Span};
use codegen::legality::Review;
use config::{Environment, Options};
use rspirv::spirv::ExecutionMode as Mode;
use rustc_hash::FxHashSet;
use stdlib::{Form, Stage, Stages};

use crate::spirv::builtins::{self, BuiltInType};
use crate::spirv::{meshes, modes, rays, varyings};

/// Sets of modes that contradict each other.
const EXCLUSIVE_MODES: [[Mode; 3]; 3] = [
    [Mode::DepthUnchanged, Mode::DepthGreater, Mode::DepthLess],
    [Mode::StencilRefUnchangedFrontAMD, Mode::StencilRefGreaterFrontAMD, Mode::StencilRefLessFrontAMD],
    [Mode::StencilRefUnchangedBackAMD, Mode::StencilRefGreaterBackAMD, Mode::StencilRefLessBackAMD],
];

pub(super) fn check_entry_point(review: &mut Review) {
    let Some(entry) = review.entry else { return };
    check_environment(review, entry);
    check_modes(review, entry);
    check_builtins(review, entry);
}

/// Refuses a mesh or ray stage below SPIR-V 1.4, on which Khronos's extensions for them build.
fn check_environment(review: &mut Review, entry: &EntryPoint) {
    let (options, least) = (review.options, Environment::Vulkan1_1Spirv1_4);
    let is_khronos = match entry.stage {
        Stage::Mesh | Stage::Amplification => !meshes::is_nvidia(options),
        stage => Stages::RAYS.has(stage) && !rays::is_nvidia(options),
    };
    if is_khronos && options.vulkan.environment < least {
        let error =
            Diagnostic::error(entry.span, format!("{} needs {}", entry.stage.shader(), least.title()));
        review.report(error.help(format!("pass -fspv-target-env={} or later", least.flag())));
    }
}

/// Refuses exports unless the module is for `spirv-link`, and a library with nothing in it.
pub(super) fn check_linkage(module: &Module, options: &Options, errors: &mut Vec<Diagnostic>) {
    let interface = &module.interface;
    if options.vulkan.environment != Environment::Universal1_5 {
        let help = format!(
            "pass -fspv-target-env={} to write a module for spirv-link",
            Environment::Universal1_5.flag()
        );
        let refuse = |linked: &Linked| {
            Diagnostic::error(linked.span, format!("Vulkan cannot export `{}`", linked.name))
        };
        errors.extend(interface.exports.values().map(|linked| refuse(linked).help(help.clone())));
    }
    if module.roots().is_empty() {
        let error =
            Diagnostic::error(Span::NONE, "a SPIR-V library needs an entry point or an exported function");
        errors.push(error.help("mark each entry point with its stage, as in [shader(\"miss\")]"));
    }
}

fn check_modes(review: &mut Review, entry: &EntryPoint) {
    if entry.execution.partitioning == Some(Partitioning::Pow2) {
        review.report(Diagnostic::error(entry.span, "Vulkan has no pow2 partitioning"));
    }
    let declared = modes::declared(entry, review.options);
    for modes in EXCLUSIVE_MODES {
        let mut given = modes.into_iter().filter(|&mode| declared.iter().any(|other| other.0 == mode));
        if let (Some(first), Some(second)) = (given.next(), given.next()) {
            let message = format!("a pixel shader cannot be both {first:?} and {second:?}");
            review.report(Diagnostic::error(entry.span, message));
        }
    }
}

/// Checks each built-in that gets a variable.
fn check_builtins(review: &mut Review, entry: &EntryPoint) {
    let function = review.function;
    let operands = review.instructions().flat_map(|value| function.operands(value));
    let used: FxHashSet<_> = operands
        .filter_map(|&operand| match function.insts.get(operand)?.opcode {
            Opcode::Varying(id) => Some(id),
            _ => None,
        })
        .collect();
    for (id, varying) in entry.varyings.iter().filter(|(_, varying)| varying.location.is_none()) {
        if (used.contains(&id) || varyings::is_always_declared(varying, entry.stage, review.options))
            && let Some(fault) = builtin_fault(varying, entry.stage)
        {
            review
                .report(Diagnostic::error(varying.span, format!("`{}` {fault} in SPIR-V", varying.semantic)));
        }
    }
}

fn builtin_fault(varying: &Varying, stage: Stage) -> Option<&'static str> {
    if varying.is_inline_builtin() {
        return None;
    }
    let Some(builtin) = builtins::of_varying(varying, stage) else { return Some("has no built-in") };
    let is_matrix = matches!(varying.numeric.form, Form::Matrix(2.., 2..));
    match builtins::type_of(builtin) {
        BuiltInType::Array(_, length) if builtins::scalar_count(varying) > length => {
            Some("cannot be this large")
        }
        BuiltInType::Vector(..) if is_matrix || varying.length.is_some() => Some("cannot have this type"),
        _ => None,
    }
}
