//! HLSL's barrier flags, and the two calls that DXIL has for them.

use codegen::ir::{Function, Value};
use stdlib::{BarrierMemory, BarrierSemantics};

use crate::groups::barrier_flags;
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

/// The two arguments of HLSL's `Barrier`.
#[derive(Clone, Copy)]
pub struct Barrier {
    pub memories: BarrierMemory,
    pub semantics: BarrierSemantics,
}

impl Barrier {
    /// The flags of the IR's `barrier`, if they are constants. A stage without thread groups has no
    /// `groupshared` memory to order, and the device's scope includes the group's.
    pub fn of(function: &Function, barrier: Value, has_group: bool) -> Option<Barrier> {
        let (memories, semantics) = barrier_flags(function, barrier)?;
        let mut barrier = Barrier::new(memories, semantics);
        if !has_group && barrier.memories.contains(BarrierMemory::UAV) {
            barrier.memories.remove(BarrierMemory::GROUP_SHARED);
        }
        if !has_group && barrier.semantics.contains(BarrierSemantics::DEVICE_SCOPE) {
            barrier.semantics.remove(BarrierSemantics::GROUP_SCOPE);
        }
        Some(barrier)
    }

    /// The flags of a call of `barrierByMemoryType`; `None` for a call of `dx.op.barrier`.
    pub fn called(module: &Module, call: &Instruction) -> Option<Barrier> {
        let &[_, memories, semantics] = &call.operands[..] else { return None };
        Some(Barrier::new(
            BarrierMemory::from_bits_truncate(module.as_bits(memories)? as u8),
            BarrierSemantics::from_bits_truncate(module.as_bits(semantics)? as u8),
        ))
    }

    /// Leaves out the memories of work graphs.
    fn new(memories: BarrierMemory, semantics: BarrierSemantics) -> Barrier {
        Barrier { memories: memories & (BarrierMemory::UAV | BarrierMemory::GROUP_SHARED), semantics }
    }

    /// Whether only a stage with thread groups can have this barrier.
    pub fn needs_group(self) -> bool {
        self.memories.contains(BarrierMemory::GROUP_SHARED)
            || self.semantics.intersects(BarrierSemantics::GROUP_SYNC | BarrierSemantics::GROUP_SCOPE)
    }

    /// The barrier as `dx.op.barrier` has it. `None` if it takes shader model 6.8's `barrierByMemoryType`.
    pub fn mode(self) -> Option<Mode> {
        let Barrier { memories, semantics } = self;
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

/// Whether only a stage with thread groups can have this call of either operation.
pub fn needs_group(module: &Module, call: &Instruction) -> bool {
    let is_for_device = module.as_bits(call.operands[1]) == Some(Mode::RESOURCES_FOR_DEVICE.bits().into());
    Barrier::called(module, call).map_or(!is_for_device, Barrier::needs_group)
}
