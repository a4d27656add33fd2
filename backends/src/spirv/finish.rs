//! From emitted code to a whole module: sweeps away what nothing uses, lists the entry point's
//! interface, declares the capabilities and extensions that the rest needs, and adds line information.

use codegen::ir::{Diagnostic, EntryPoint, Sources, Span};
use config::Options;
use rspirv::dr::{self, Instruction, Operand};
use rspirv::spirv::{
    AddressingModel, Capability, ExecutionModel, FunctionControl, MemoryModel, Op, SourceLanguage,
    StorageClass,
};
use rustc_hash::FxHashMap;
use stdlib::Stage;

use super::writer::{GLSL, MAIN, Writer};
use super::{Fallible, Output};

/// SPIR-V's limit on a struct's members and on a switch's cases.
const MAX_PARTS: usize = 16383;

const NEVER: u8 = u8::MAX;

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
        ("SPV_KHR_post_depth_coverage", NEVER, &[SampleMaskPostDepthCoverage]),
        ("SPV_NV_shader_subgroup_partitioned", NEVER, &[GroupNonUniformPartitionedEXT]),
        ("SPV_NV_viewport_array2", NEVER, &[ShaderViewportMaskNV]),
    ]
};

pub fn finish(mut w: Writer, entry: &EntryPoint, options: &Options, sources: &Sources) -> Fallible<Output> {
    let void = w.intern(Op::TypeVoid, None, &[]);
    let signature = w.intern(Op::TypeFunction, None, &[Operand::IdRef(void)]);
    w.pinned.extend([MAIN, signature]);
    sweep(&mut w);
    list_entry_point(&mut w, entry, options);
    check_lengths(&w, entry.span)?;
    declare_capabilities(&mut w);
    declare_extensions(&mut w, options).map_err(|extension| {
        Diagnostic::error(entry.span, format!("this shader needs the SPIR-V extension {extension}"))
            .help(format!("allow it with -fspv-extension={extension}"))
    })?;
    describe_source(&mut w, entry, options, sources);

    let operands = vec![FunctionControl::NONE.into(), Operand::IdRef(signature)];
    let def = Some(w.instruction(Op::Function, Some(void), Some(MAIN), operands));
    let end = Some(w.instruction(Op::FunctionEnd, None, None, Vec::new()));
    let operands = vec![AddressingModel::Logical.into(), MemoryModel::GLSL450.into()];
    w.module.memory_model = Some(w.instruction(Op::MemoryModel, None, None, operands));
    let mut header = dr::ModuleHeader::new(w.bound());
    header.set_version(1, w.version);
    w.module.header = Some(header);

    w.code.splice(1..1, w.locals.into_iter().map(|local| (local, Span::NONE)));
    let spans = w.code.iter().map(|&(_, span)| span).collect();
    let mut blocks: Vec<dr::Block> = Vec::new();
    for (instruction, _) in w.code {
        match blocks.last_mut() {
            Some(block) if instruction.class.opcode != Op::Label => block.instructions.push(instruction),
            _ => blocks.push(dr::Block { label: Some(instruction), instructions: Vec::new() }),
        }
    }
    w.module.functions.push(dr::Function { def, end, parameters: Vec::new(), blocks });
    Ok(Output { module: w.module, spans, declarations: w.declarations })
}

/// One backward walk is enough: only a loop's phis look ahead, and their operands are pinned.
fn sweep(w: &mut Writer) {
    let mut live = vec![false; w.bound() as usize];
    w.pinned.iter().for_each(|&id| live[id as usize] = true);
    let code = w.code.iter().map(|(instruction, _)| instruction);
    for instruction in w.module.types_global_values.iter().chain(&w.locals).chain(code).rev() {
        let op = instruction.class.opcode;
        let stays =
            op == Op::Label || (Op::AtomicExchange as u32..=Op::AtomicXor as u32).contains(&(op as u32));
        if stays || instruction.result_id.is_none_or(|id| live[id as usize]) {
            let operands = instruction.operands.iter().filter_map(Operand::id_ref_any);
            for id in operands.chain(instruction.result_type).chain(instruction.result_id) {
                live[id as usize] = true;
            }
        }
    }
    let is_live = |instruction: &Instruction| instruction.result_id.is_none_or(|id| live[id as usize]);
    let has_live_target = |instruction: &Instruction| live[instruction.operands[0].unwrap_id_ref() as usize];
    w.code.retain(|(instruction, _)| is_live(instruction));
    w.locals.retain(is_live);
    w.module.types_global_values.retain(is_live);
    w.module.annotations.retain(has_live_target);
    w.module.debug_names.retain(has_live_target);
    if live[GLSL as usize] {
        let import = w.instruction(Op::ExtInstImport, None, Some(GLSL), vec!["GLSL.std.450".into()]);
        w.module.ext_inst_imports.push(import);
    }
}

fn list_entry_point(w: &mut Writer, entry: &EntryPoint, options: &Options) {
    let model = match entry.stage {
        Stage::Pixel => ExecutionModel::Fragment,
        Stage::Vertex => ExecutionModel::Vertex,
        Stage::Geometry => ExecutionModel::Geometry,
        Stage::Hull => ExecutionModel::TessellationControl,
        Stage::Domain => ExecutionModel::TessellationEvaluation,
        Stage::Compute => ExecutionModel::GLCompute,
        Stage::RayGeneration => ExecutionModel::RayGenerationKHR,
        Stage::Intersection => ExecutionModel::IntersectionKHR,
        Stage::AnyHit => ExecutionModel::AnyHitKHR,
        Stage::ClosestHit => ExecutionModel::ClosestHitKHR,
        Stage::Miss => ExecutionModel::MissKHR,
        Stage::Callable => ExecutionModel::CallableKHR,
        Stage::Mesh => ExecutionModel::MeshEXT,
        Stage::Amplification => ExecutionModel::TaskEXT,
    };
    let name = options.vulkan.entry_name.as_deref().unwrap_or(&entry.name);
    let mut operands = vec![model.into(), Operand::IdRef(MAIN), name.into()];
    let is_listed = |global: &&Instruction| {
        let is_varying = |class| matches!(class, StorageClass::Input | StorageClass::Output);
        global.class.opcode == Op::Variable
            && (w.version >= 4 || is_varying(global.operands[0].unwrap_storage_class()))
    };
    let listed = w.module.types_global_values.iter().filter(is_listed);
    operands.extend(listed.filter_map(|global| global.result_id).map(Operand::IdRef));
    let entry_point = w.instruction(Op::EntryPoint, None, None, operands);
    w.module.entry_points.push(entry_point);
}

/// An instruction's length is a 16-bit count of words, and a type, a constant or a switch is one instruction.
fn check_lengths(w: &Writer, entry: Span) -> Fallible<()> {
    let globals = w.module.global_inst_iter().map(|instruction| (instruction, Span::NONE));
    for (instruction, span) in globals.chain(w.code.iter().map(|(instruction, span)| (instruction, *span))) {
        let words = |operand: &Operand| match operand {
            Operand::LiteralString(text) => text.len() / 4 + 1,
            Operand::LiteralBit64(_) => 2,
            _ => 1,
        };
        let limit = match instruction.class.opcode {
            Op::TypeStruct => MAX_PARTS,
            Op::Switch => 2 * MAX_PARTS,
            _ => usize::from(u16::MAX) - 3,
        };
        if instruction.operands.iter().map(words).sum::<usize>() > limit {
            let message =
                format!("this needs an Op{} that is longer than SPIR-V allows", instruction.class.opname);
            return Err(Diagnostic::error(if span.is_none() { entry } else { span }, message));
        }
    }
    Ok(())
}

/// The grammar gives each instruction and enumerant the capabilities of which it needs one.
fn declare_capabilities(w: &mut Writer) {
    let mut declared = std::mem::take(&mut w.capabilities);
    declared.shift_insert(0, Capability::Shader);
    let mut need = |choices: &[Capability]| {
        // `Shader` implies `Matrix`.
        if !choices.iter().any(|choice| *choice == Capability::Matrix || declared.contains(choice)) {
            declared.extend(choices.iter().copied().find(|&choice| choice != Capability::Kernel));
        }
    };
    for instruction in w.module.global_inst_iter().chain(w.code.iter().map(|(instruction, _)| instruction)) {
        need(instruction.class.capabilities);
        for operand in &instruction.operands {
            match (instruction.class.opcode, operand) {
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
    for &capability in &declared {
        let instruction = w.instruction(Op::Capability, None, None, vec![capability.into()]);
        w.module.capabilities.push(instruction);
    }
    w.capabilities = declared;
}

/// Fails with the first extension that `-fspv-extension` leaves out.
fn declare_extensions(w: &mut Writer, options: &Options) -> Result<(), &'static str> {
    let mut needed = std::mem::take(&mut w.extensions);
    for &(name, core, capabilities) in EXTENSIONS {
        if w.version < core && capabilities.iter().any(|capability| w.capabilities.contains(capability)) {
            needed.insert(name);
        }
    }
    let allowed = &options.vulkan.extensions;
    for name in needed {
        let allows = |flag: &String| flag == name || flag == "KHR" && name.starts_with("SPV_KHR_");
        if !allowed.is_empty() && !allowed.iter().any(allows) {
            return Err(name);
        }
        let instruction = w.instruction(Op::Extension, None, None, vec![name.into()]);
        w.module.extensions.push(instruction);
    }
    Ok(())
}

fn describe_source(w: &mut Writer, entry: &EntryPoint, options: &Options, sources: &Sources) {
    let version = Operand::LiteralBit32(600 + 10 * u32::from(options.model.0));
    let mut operands = vec![SourceLanguage::HLSL.into(), version];
    if options.debug_info {
        let mut files = FxHashMap::default();
        let mut file_id = |w: &mut Writer, name| {
            *files.entry(name).or_insert_with(|| {
                let id = w.fresh();
                let string = w.instruction(Op::String, None, Some(id), vec![Operand::from(name)]);
                w.module.debug_string_source.push(string);
                id
            })
        };
        operands.extend(sources.locate(entry.span).map(|entry| Operand::IdRef(file_id(w, entry.name))));
        let mut last_line = None;
        let mut previous = Op::Nop;
        for (instruction, span) in std::mem::take(&mut w.code) {
            let op = instruction.class.opcode;
            // Nothing may come between a merge instruction and its branch.
            let has_room = op != Op::Phi && !matches!(previous, Op::SelectionMerge | Op::LoopMerge);
            if op == Op::Label {
                last_line = None;
            } else if let Some(place) = sources.locate(span).filter(|_| has_room)
                && last_line.replace((place.name, place.line)) != Some((place.name, place.line))
            {
                let file = Operand::IdRef(file_id(w, place.name));
                let line =
                    w.instruction(Op::Line, None, None, vec![file, place.line.into(), place.column.into()]);
                w.code.push((line, span));
            }
            w.code.push((instruction, span));
            previous = op;
        }
    }
    let source = w.instruction(Op::Source, None, None, operands);
    w.module.debug_string_source.push(source);
}
