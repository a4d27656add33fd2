//! Thread groups: how they divide into quads, and the flags of their barriers.

use stdlib::{BarrierMemory, BarrierSemantics, Stage, Stages};

use super::{Function, Value};

/// Whether code of this stage may run in a thread group. An exported function has no stage, and may.
pub fn may_have_group(stage: Option<Stage>) -> bool {
    stage.is_none_or(|stage| Stages::GROUPS.has(stage))
}

/// Which four threads of a group take derivatives together.
#[derive(Clone, Copy)]
pub enum Quads {
    /// Four in a row.
    Linear,
    /// Two by two.
    Square,
}

impl Quads {
    /// How Direct3D arranges a group of this size. `None` if it does not divide into quads.
    pub fn of(threads: [u32; 3]) -> Option<Quads> {
        match threads {
            [x, 1, 1] if x % 4 == 0 => Some(Quads::Linear),
            [x, y, _] if x % 2 == 0 && y % 2 == 0 => Some(Quads::Square),
            _ => None,
        }
    }
}

/// The two arguments of HLSL's `Barrier`.
#[derive(Clone, Copy)]
pub struct Barrier {
    pub memories: BarrierMemory,
    pub semantics: BarrierSemantics,
}

impl Barrier {
    /// Reads the flags as HLSL numbers them, and leaves out the memories of work graphs.
    pub fn from_bits(memories: u64, semantics: u64) -> Barrier {
        let known = BarrierMemory::UAV | BarrierMemory::GROUP_SHARED;
        Barrier {
            memories: BarrierMemory::from_bits_truncate(memories as u8) & known,
            semantics: BarrierSemantics::from_bits_truncate(semantics as u8),
        }
    }

    /// The flags of the instruction `barrier`, if they are constants.
    ///
    /// Outside a thread group, a barrier that orders the device's memory loses its flags for the group's.
    pub fn of(function: &Function, barrier: Value, stage: Option<Stage>) -> Option<Barrier> {
        let operands = function.operands(barrier);
        let mut barrier =
            Barrier::from_bits(function.constant(operands[0])?, function.constant(operands[1])?);
        if !may_have_group(stage) {
            if barrier.memories.contains(BarrierMemory::UAV) {
                barrier.memories.remove(BarrierMemory::GROUP_SHARED);
            }
            if barrier.semantics.contains(BarrierSemantics::DEVICE_SCOPE) {
                barrier.semantics.remove(BarrierSemantics::GROUP_SCOPE);
            }
        }
        Some(barrier)
    }

    /// Whether only a stage with thread groups can have this barrier.
    pub fn needs_group(self) -> bool {
        self.memories.contains(BarrierMemory::GROUP_SHARED)
            || self.semantics.intersects(BarrierSemantics::GROUP_SYNC | BarrierSemantics::GROUP_SCOPE)
    }
}
