//! The oldest shader model and the stages that a library's function can be linked for, by the validator's rules.

use codegen::ir::EntryPoint;
use stdlib::{BarrierMemory, BarrierSemantics, ShaderModel, Stages};

use crate::dxil::barrier;
use crate::dxil::flags::Flags;
use crate::dxil::op::DxOp;
use crate::dxil::op_row::{ANY_CALLER, EXPORTED, IN_GROUPS};
use crate::llvm::{FunctionId, Instruction, Module, Type};

/// The shader model that brought each feature.
const FEATURES: [(Flags, u8); 6] = [
    (Flags::COMPARE_WITH_GRADIENT_OR_BIAS.union(Flags::START_LOCATIONS), 8),
    (Flags::ADVANCED_TEXTURE_OPS.union(Flags::WRITABLE_MULTISAMPLED), 7),
    (Flags::ATOMIC64_SHARED.union(Flags::RESOURCE_HEAP).union(Flags::SAMPLER_HEAP), 6),
    (Flags::RAY_TRACING_1_1.union(Flags::SAMPLER_FEEDBACK), 5),
    (Flags::SHADING_RATE, 4),
    (Flags::VIEW_ID.union(Flags::BARYCENTRICS), 1),
];

pub fn of(
    module: &Module,
    function: FunctionId,
    flags: Flags,
    entry: Option<&EntryPoint>,
) -> (ShaderModel, Stages) {
    let features = FEATURES.iter().filter(|(features, _)| flags.intersects(*features));
    let mut model = features.map(|row| row.1).max().unwrap_or(0);
    if flags.contains(Flags::LOW_PRECISION | Flags::NATIVE_16_BIT) {
        model = model.max(2);
    }
    let mut callers = ANY_CALLER;
    for instruction in module.body(function).map(|id| &module[id]) {
        if let Some(op) = DxOp::of(module, instruction) {
            let needs = of_call(module, op, instruction);
            (model, callers) = (model.max(needs.0), callers & needs.1);
        }
    }
    if let Some(entry) = entry {
        model = model.max(of_entry(entry, flags));
        callers = Stages::from_bits_retain(1 << entry.stage as u16);
    }
    (ShaderModel(model), callers)
}

fn of_entry(entry: &EntryPoint, flags: Flags) -> u8 {
    let has_derivatives_in_group = flags.contains(Flags::DERIVATIVES) && Stages::GROUPS.has(entry.stage);
    match entry.execution.wave_size {
        Some([_, most, _]) if most != 0 => 8,
        Some(_) => 6,
        None if has_derivatives_in_group => 6,
        None => entry.stage.model().0,
    }
}

fn of_call(module: &Module, op: DxOp, call: &Instruction) -> (u8, Stages) {
    use DxOp::*;
    let definition = op.definition();
    match op {
        // The linker can turn these into what any shader model has.
        RawBufferLoad | RawBufferStore | CreateHandleForLib | AnnotateHandle | QuadVote => {
            (0, definition.callers)
        }
        AtomicBinOp | AtomicCompareExchange if call.ty == Type::I64 => (6, definition.callers),
        Barrier | BarrierByMemoryType => of_barrier(module, call),
        _ => (definition.model.0, definition.callers),
    }
}

fn of_barrier(module: &Module, call: &Instruction) -> (u8, Stages) {
    let callers = if barrier::needs_group(module, call) { IN_GROUPS | EXPORTED } else { ANY_CALLER };
    match barrier::flags(module, call) {
        Some(it) if it.semantics.contains(BarrierSemantics::REORDER_SCOPE) => {
            (9, Stages::RAY_GENERATION | EXPORTED)
        }
        // The linker can turn any other into `dx.op.barrier`.
        Some(it)
            if !it.memories.contains(BarrierMemory::GROUP_SHARED)
                && !it.semantics.contains(BarrierSemantics::GROUP_SYNC) =>
        {
            (8, callers)
        }
        _ => (0, callers),
    }
}
