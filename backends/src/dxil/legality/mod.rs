//! The rules that refuse, at its place in the source, what DXIL's validator would refuse later.

mod bindings;
mod groups;
mod meshes;
mod operations;
mod rays;
mod varyings;

use codegen::ir::{Diagnostic, Module, Span};
use codegen::legality::Rule;
use config::Options;
use stdlib::ShaderModel;

use super::signature;

pub const RULES: &[Rule] = &[
    Rule::Final(rays::check_rays),
    Rule::Final(operations::check_operations),
    Rule::Final(groups::check_groups),
    Rule::Final(meshes::check_meshes),
    Rule::Final(varyings::check_varyings),
    Rule::Module(check_flags),
    Rule::Module(check_signatures),
    Rule::Module(bindings::check_resources),
    Rule::Module(bindings::check_root_signatures),
];

const DENORMAL_MODES: ShaderModel = ShaderModel(2);
/// The shader model that brought any offset, the sampling of integers, and writable multisampled textures.
const ADVANCED_TEXTURES: ShaderModel = ShaderModel(7);
const REORDERING: ShaderModel = ShaderModel(9);

fn check_flags(_: &Module, options: &Options, errors: &mut Vec<Diagnostic>) {
    if options.denormals.is_some() && options.model < DENORMAL_MODES {
        errors.push(Diagnostic::error(Span::NONE, format!("`-denorm` needs shader model {DENORMAL_MODES}")));
    }
}

fn check_signatures(module: &Module, options: &Options, errors: &mut Vec<Diagnostic>) {
    module.interface.entry_points.values().for_each(|entry| signature::check(entry, options, errors));
}
