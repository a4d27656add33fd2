//! The structs of `d3d12shader.h` that `GetDesc` and its like fill in. Their enums are four bytes.

use std::ffi::{c_char, c_void};

use crate::abi::Bool;

/// `D3D12_SHADER_DESC`.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ShaderDesc {
    pub version: u32,
    pub creator: *const c_char,
    pub flags: u32,
    pub constant_buffers: u32,
    pub bound_resources: u32,
    pub input_parameters: u32,
    pub output_parameters: u32,
    pub instructions: u32,
    pub counts_by_kind: [u32; 18],
    pub output_topology: u32,
    pub max_vertices: u32,
    pub input_primitive: u32,
    pub patch_constant_parameters: u32,
    pub instances: u32,
    pub control_points: u32,
    pub tessellator_output: u32,
    pub partitioning: u32,
    pub domain: u32,
    pub compute_counts: [u32; 3],
}

/// `D3D12_LIBRARY_DESC`.
#[repr(C)]
pub struct LibraryDesc {
    pub creator: *const c_char,
    pub flags: u32,
    pub functions: u32,
}

/// `D3D12_FUNCTION_DESC`.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct FunctionDesc {
    pub version: u32,
    pub creator: *const c_char,
    pub flags: u32,
    pub constant_buffers: u32,
    pub bound_resources: u32,
    pub counts_by_kind: [u32; 21],
    pub min_feature_level: u32,
    pub requires: u64,
    pub name: *const c_char,
    pub parameters: i32,
    pub has_result: Bool,
    pub has_level_9_shaders: [Bool; 2],
}

/// `D3D12_SHADER_INPUT_BIND_DESC`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct BindingDesc {
    pub name: *const c_char,
    pub kind: u32,
    pub first_register: u32,
    pub count: u32,
    pub flags: u32,
    pub return_type: u32,
    pub dimension: u32,
    pub samples: u32,
    pub space: u32,
    pub id: u32,
}

/// `D3D12_SHADER_BUFFER_DESC`.
#[repr(C)]
pub struct BufferDesc {
    pub name: *const c_char,
    pub kind: u32,
    pub variables: u32,
    pub size: u32,
    pub flags: u32,
}

/// `D3D12_SHADER_VARIABLE_DESC`.
#[repr(C)]
pub struct VariableDesc {
    pub name: *const c_char,
    pub offset: u32,
    pub size: u32,
    pub flags: u32,
    pub default: *const c_void,
    pub first_texture: u32,
    pub textures: u32,
    pub first_sampler: u32,
    pub samplers: u32,
}

/// `D3D12_SHADER_TYPE_DESC`.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct TypeDesc {
    pub class: u32,
    pub scalar: u32,
    pub rows: u32,
    pub columns: u32,
    pub elements: u32,
    pub members: u32,
    pub offset: u32,
    pub name: *const c_char,
}

/// `D3D12_SIGNATURE_PARAMETER_DESC`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ParameterDesc {
    pub semantic: *const c_char,
    pub index: u32,
    pub register: u32,
    pub system_value: u32,
    pub component_type: u32,
    pub mask: u8,
    /// The components of an input that are read, or those of an output that are never written.
    pub read_write_mask: u8,
    pub stream: u32,
    pub min_precision: u32,
}

/// The `version` of a shader or function: its kind, which is a stage or a library, and shader model 6.`minor`.
pub fn version(kind: u32, minor: u8) -> u32 {
    kind << 16 | 6 << 4 | u32::from(minor)
}
