//! IR to SPIR-V, DXIL and AMDGPU: an internal part of hlslc.

pub mod llvm;
