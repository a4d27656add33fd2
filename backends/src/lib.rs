//! IR to SPIR-V, DXIL and AMDGPU: an internal part of hlslc.

pub mod amdgpu;
pub mod dxil;
mod llvm;
pub mod spirv;

use codegen::ir::{Diagnostic, EntryId, EntryPoint, Module, Span};
use codegen::legality::Rule;
use config::Target;

/// What the back end for `target` asks of a module, beyond the rules that all targets share.
pub fn rules(target: Target) -> &'static [Rule] {
    match target {
        Target::Dxil | Target::Amdgpu(_) => &[],
        Target::Spirv => spirv::RULES,
    }
}

fn only_entry(module: &Module) -> Result<(EntryId, &EntryPoint), Vec<Diagnostic>> {
    module
        .interface
        .only_entry()
        .ok_or_else(|| vec![Diagnostic::error(Span::NONE, "libraries are not supported")])
}
