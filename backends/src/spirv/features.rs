//! Reads the capabilities and extensions that a module needs off its instructions.

use codegen::ir::Span;
use rspirv::dr::Operand;
use rspirv::spirv::{Capability, ExecutionMode, Op};

use super::writer::{FirstNeeds, Writer, with_spans};

/// In [`EXTENSIONS`], the version of an extension that no SPIR-V has absorbed.
const NEVER: u8 = u8::MAX;

/// The SPIR-V 1.N from which instruction sets without semantics need no extension.
const NON_SEMANTIC_IS_CORE: u8 = 6;

const MEMORY_MODEL: &str = "SPV_KHR_vulkan_memory_model";

/// Each extension, the N of the SPIR-V 1.N that absorbed it, and the capabilities that need it.
const EXTENSIONS: &[(&str, u8, &[Capability])] = {
    use Capability::*;
    &[
        ("SPV_KHR_shader_draw_parameters", 3, &[DrawParameters]),
        ("SPV_KHR_device_group", 3, &[DeviceGroup]),
        ("SPV_KHR_multiview", 3, &[MultiView]),
        (
            "SPV_KHR_16bit_storage",
            3,
            &[
                StorageBuffer16BitAccess,
                UniformAndStorageBuffer16BitAccess,
                StoragePushConstant16,
                StorageInputOutput16,
            ],
        ),
        ("SPV_KHR_float_controls", 4, &[DenormPreserve, DenormFlushToZero, SignedZeroInfNanPreserve]),
        ("SPV_EXT_descriptor_indexing", 5, &[ShaderNonUniform, RuntimeDescriptorArray]),
        ("SPV_KHR_physical_storage_buffer", 5, &[PhysicalStorageBufferAddresses]),
        (MEMORY_MODEL, 5, &[VulkanMemoryModel]),
        ("SPV_EXT_demote_to_helper_invocation", 6, &[DemoteToHelperInvocation]),
        ("SPV_EXT_shader_stencil_export", NEVER, &[StencilExportEXT]),
        ("SPV_EXT_fragment_fully_covered", NEVER, &[FragmentFullyCoveredEXT]),
        ("SPV_EXT_shader_viewport_index_layer", NEVER, &[ShaderViewportIndexLayerEXT]),
        ("SPV_EXT_shader_image_int64", NEVER, &[Int64ImageEXT]),
        (
            "SPV_EXT_fragment_shader_interlock",
            NEVER,
            &[
                FragmentShaderPixelInterlockEXT,
                FragmentShaderSampleInterlockEXT,
                FragmentShaderShadingRateInterlockEXT,
            ],
        ),
        ("SPV_KHR_fragment_shader_barycentric", NEVER, &[FragmentBarycentricKHR]),
        ("SPV_KHR_fragment_shading_rate", NEVER, &[FragmentShadingRateKHR]),
        ("SPV_KHR_shader_clock", NEVER, &[ShaderClockKHR]),
        ("SPV_KHR_quad_control", NEVER, &[QuadControlKHR]),
        ("SPV_KHR_ray_query", NEVER, &[RayQueryKHR]),
        ("SPV_KHR_ray_tracing", NEVER, &[RayTracingKHR]),
        ("SPV_NV_ray_tracing", NEVER, &[RayTracingNV]),
        ("SPV_EXT_opacity_micromap", NEVER, &[RayTracingOpacityMicromapEXT]),
        ("SPV_EXT_mesh_shader", NEVER, &[MeshShadingEXT]),
        ("SPV_NV_mesh_shader", NEVER, &[MeshShadingNV]),
        ("SPV_KHR_post_depth_coverage", NEVER, &[SampleMaskPostDepthCoverage]),
        ("SPV_NV_shader_subgroup_partitioned", NEVER, &[GroupNonUniformPartitionedEXT]),
        ("SPV_NV_viewport_array2", NEVER, &[ShaderViewportMaskNV]),
    ]
};

/// The extensions of the execution modes that need no capability of their own.
const MODE_EXTENSIONS: &[(&str, &[ExecutionMode])] = {
    use ExecutionMode::*;
    &[
        ("SPV_KHR_maximal_reconvergence", &[MaximallyReconvergesKHR]),
        (
            "SPV_AMD_shader_early_and_late_fragment_tests",
            &[
                EarlyAndLateFragmentTestsAMD,
                StencilRefUnchangedFrontAMD,
                StencilRefGreaterFrontAMD,
                StencilRefLessFrontAMD,
                StencilRefUnchangedBackAMD,
                StencilRefGreaterBackAMD,
                StencilRefLessBackAMD,
            ],
        ),
    ]
};

/// Declares the required capabilities, and those that the grammar asks for. It gives each instruction and
/// enumerant a list, of which one is needed.
pub fn declare_capabilities(w: &mut Writer) {
    let mut declared = std::mem::take(&mut w.capabilities);
    declared.shift_insert(0, Capability::Shader, Span::NONE);
    for (instruction, span) in with_spans(&w.module, &w.functions) {
        let mut need = |choices: &[Capability]| {
            // `Shader` implies `Matrix`.
            if !choices.iter().any(|choice| *choice == Capability::Matrix || declared.contains_key(choice)) {
                declared.extend(choices.iter().find(|&&it| it != Capability::Kernel).map(|&it| (it, span)));
            }
        };
        need(instruction.class.capabilities);
        for operand in &instruction.operands {
            match (instruction.class.opcode, operand) {
                (Op::TypeInt, Operand::LiteralBit32(8)) => need(&[Capability::Int8]),
                (Op::TypeInt, Operand::LiteralBit32(16)) => need(&[Capability::Int16]),
                (Op::TypeInt, Operand::LiteralBit32(64)) => need(&[Capability::Int64]),
                (Op::TypeFloat, Operand::LiteralBit32(16)) => need(&[Capability::Float16]),
                (Op::TypeFloat, Operand::LiteralBit32(64)) => need(&[Capability::Float64]),
                // Each bit of a mask has needs of its own.
                (_, Operand::ImageOperands(mask)) => {
                    mask.iter().for_each(|bit| need(&Operand::ImageOperands(bit).required_capabilities()));
                }
                (_, Operand::IdRef(_) | Operand::LiteralBit32(_)) => {}
                _ => need(&operand.required_capabilities()),
            }
        }
    }
    let unknown = std::mem::take(&mut w.unknown_capabilities).into_iter().map(Operand::LiteralBit32);
    for capability in declared.keys().copied().map(Operand::Capability).chain(unknown) {
        let instruction = w.instruction(Op::Capability, None, None, vec![capability]);
        w.module.capabilities.push(instruction);
    }
    w.capabilities = declared;
}

/// Declares every extension that the module needs. Returns those that `-fspv-extension` has a say in.
pub fn declare_extensions(w: &mut Writer) -> FirstNeeds<&'static str> {
    let mut needed = std::mem::take(&mut w.extensions);
    let mut imports =
        w.module.ext_inst_imports.iter().map(|import| import.operands[0].unwrap_literal_string());
    if w.version < NON_SEMANTIC_IS_CORE && imports.any(|set| set.starts_with("NonSemantic.")) {
        needed.entry("SPV_KHR_non_semantic_info").or_default();
    }
    for &(name, modes) in MODE_EXTENSIONS {
        let mut declared = w.module.execution_modes.iter().map(|instruction| &instruction.operands[1]);
        if declared.any(|mode| matches!(mode, Operand::ExecutionMode(mode) if modes.contains(mode))) {
            needed.entry(name).or_default();
        }
    }
    for &(name, core, capabilities) in EXTENSIONS {
        if w.version < core
            && let Some(&span) = capabilities.iter().find_map(|it| w.capabilities.get(it))
        {
            needed.entry(name).or_insert(span);
        }
    }
    let given = std::mem::take(&mut w.given_extensions);
    needed.retain(|&name, _| !given.contains(name));
    for name in needed.keys().copied().chain(given.iter().map(String::as_str)) {
        let instruction = w.instruction(Op::Extension, None, None, vec![name.into()]);
        w.module.extensions.push(instruction);
    }
    // The flag or attribute that asks for the memory model allows its extension.
    needed.shift_remove(MEMORY_MODEL);
    needed
}
