//! The flags of a barrier, as they were written.

use codegen::ir::{Barrier, Function, Value};
use stdlib::{BarrierMemory, BarrierSemantics};

pub fn barrier_flags(function: &Function, barrier: Value) -> Option<(BarrierMemory, BarrierSemantics)> {
    Barrier::of(function, barrier, None).map(|barrier| (barrier.memories, barrier.semantics))
}
