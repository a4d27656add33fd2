//! IR to SPIR-V, DXIL and AMDGPU: an internal part of hlslc.

pub mod amdgpu;
pub mod dxil;
mod llvm;
pub mod reflection;
pub mod spirv;

use codegen::legality::Rule;
use config::Target;

/// What the back end for `target` asks of a module, beyond the rules that all targets share.
pub fn rules(target: Target) -> &'static [Rule] {
    match target {
        Target::Dxil => dxil::RULES,
        Target::Amdgpu(_) => amdgpu::RULES,
        Target::Spirv => spirv::RULES,
    }
}
