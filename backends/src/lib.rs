//! IR to SPIR-V, DXIL and AMDGPU: an internal part of hlslc.

pub mod amdgpu;
pub mod dxil;
mod llvm;
pub mod spirv;
