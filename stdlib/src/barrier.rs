//! The two arguments of [`crate::Op::Barrier`], with the values that HLSL gives them.

bitflags::bitflags! {
    /// The memory whose accesses a barrier orders.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct BarrierMemory: u8 {
        const UAV = 1;
        const GROUP_SHARED = 2;
        const NODE_INPUT = 4;
        const NODE_OUTPUT = 8;
        const ALL = 15;
    }

    /// Whom a barrier waits for, and who sees its order.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct BarrierSemantics: u8 {
        const GROUP_SYNC = 1;
        const GROUP_SCOPE = 2;
        const DEVICE_SCOPE = 4;
        /// The same thread, after ray tracing has moved it to another lane.
        const REORDER_SCOPE = 8;
    }
}
