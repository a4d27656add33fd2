//! The two calls that DXIL has for a barrier.

use codegen::ir::Barrier;
use stdlib::{BarrierMemory, BarrierSemantics};

use crate::llvm::{Instruction, Module};

bitflags::bitflags! {
    /// The argument of `dx.op.barrier`.
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub struct Mode: u32 {
        const GROUP_SYNC = 1;
        const RESOURCES_FOR_DEVICE = 2;
        const RESOURCES_FOR_GROUP = 4;
        const SHARED = 8;
    }
}

impl Mode {
    /// `barrier` as `dx.op.barrier` has it. `None` if it takes shader model 6.8's `barrierByMemoryType`.
    pub fn of(barrier: Barrier) -> Option<Mode> {
        let Barrier { memories, semantics } = barrier;
        let mut mode = Mode::empty();
        if memories.contains(BarrierMemory::UAV) {
            let is_for_device = semantics.contains(BarrierSemantics::DEVICE_SCOPE);
            mode.set(Mode::RESOURCES_FOR_DEVICE, is_for_device);
            mode.set(
                Mode::RESOURCES_FOR_GROUP,
                !is_for_device && semantics.contains(BarrierSemantics::GROUP_SCOPE),
            );
        }
        let has_scope = semantics.intersects(BarrierSemantics::GROUP_SCOPE | BarrierSemantics::DEVICE_SCOPE);
        mode.set(Mode::SHARED, memories.contains(BarrierMemory::GROUP_SHARED) && has_scope);
        if mode.is_empty() || semantics.contains(BarrierSemantics::REORDER_SCOPE) {
            return None;
        }
        mode.set(Mode::GROUP_SYNC, semantics.contains(BarrierSemantics::GROUP_SYNC));
        Some(mode)
    }
}

/// The flags of a call of `barrierByMemoryType`; `None` for a call of `dx.op.barrier`.
pub fn flags(module: &Module, call: &Instruction) -> Option<Barrier> {
    let &[_, memories, semantics] = &call.operands[..] else { return None };
    Some(Barrier::from_bits(module.as_bits(memories)?, module.as_bits(semantics)?))
}

/// Whether `call`, of either barrier operation, needs a stage with thread groups.
pub fn needs_group(module: &Module, call: &Instruction) -> bool {
    let is_for_device = module.as_bits(call.operands[1]) == Some(Mode::RESOURCES_FOR_DEVICE.bits().into());
    flags(module, call).map_or(!is_for_device, Barrier::needs_group)
}
