//! IR to SPIR-V, DXIL and AMDGPU: an internal part of hlslc.

pub mod dxil;
pub mod llvm;
pub mod spirv;
