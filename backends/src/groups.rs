//! What both back ends must know of thread groups: how they divide into quads, and the flags of their barriers.

use codegen::ir::{Function, Value};
use stdlib::{BarrierMemory, BarrierSemantics};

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

/// The memory types and the semantics that a `Barrier` names, if they are constants.
pub fn barrier_flags(function: &Function, barrier: Value) -> Option<(BarrierMemory, BarrierSemantics)> {
    let operands = function.operands(barrier);
    let (memory, semantics) = (function.constant(operands[0])?, function.constant(operands[1])?);
    Some((
        BarrierMemory::from_bits_truncate(memory as u8),
        BarrierSemantics::from_bits_truncate(semantics as u8),
    ))
}
