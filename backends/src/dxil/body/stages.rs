//! What only some stages have: barriers, quads, streams and helper lanes.

use codegen::ir;
use stdlib::{Op, Scalar, Stage};

use super::Body;
use crate::dxil::op::DxOp;
use crate::llvm::{BinaryOp, Predicate, Type, Value};

// The flags of HLSL's `Barrier`: two kinds of memory, then its semantics.
const RESOURCES: u64 = 1;
const SHARED: u64 = 2;
const SYNC: u64 = 1;
const GROUP: u64 = 2;
const DEVICE: u64 = 4;

// The flags of `dx.op.barrier`, beside `SYNC`.
const FENCE_DEVICE: u64 = 2;
const FENCE_GROUP: u64 = 4;
const FENCE_SHARED: u64 = 8;

impl Body<'_> {
    pub(super) fn barrier(&mut self, value: ir::Value) {
        let function = self.code.function;
        let [Some(memory), Some(semantics)] =
            [0, 1].map(|it| function.constant(function.operands(value)[it]))
        else {
            return self.code.error("the flags of a barrier must be constants");
        };
        let is_compute = self.entry.stage == Stage::Compute;
        if !is_compute && (semantics & SYNC != 0 || memory & RESOURCES == 0 || semantics & DEVICE == 0) {
            return self.code.error("outside a compute shader a barrier can only order device memory");
        }
        let resource_fence = match (memory & RESOURCES != 0, semantics & DEVICE != 0, semantics & GROUP != 0)
        {
            (true, true, _) => FENCE_DEVICE,
            (true, false, true) => FENCE_GROUP,
            _ => 0,
        };
        let fences_shared = is_compute && memory & SHARED != 0 && semantics & (GROUP | DEVICE) != 0;
        let fences = resource_fence | if fences_shared { FENCE_SHARED } else { 0 };
        if fences != 0 {
            let mode = self.code.b.scalar(Type::I32, fences | semantics & SYNC);
            self.call(DxOp::Barrier, Type::VOID, &[mode]);
        } else {
            let flags = [memory & (RESOURCES | SHARED), semantics & (SYNC | GROUP | DEVICE)];
            let flags = flags.map(|flags| self.code.b.scalar(Type::I32, flags));
            self.call(DxOp::BarrierByMemoryType, Type::VOID, &flags);
        }
    }

    /// Checks that a compute shader's threads form the quads that derivatives need.
    pub(super) fn require_quads(&mut self) {
        let forms_quads = match self.entry.execution.threads {
            [x, 1, 1] => x % 4 == 0,
            [x, y, _] => x % 2 == 0 && y % 2 == 0,
        };
        if !forms_quads {
            self.code.error("derivatives need `numthreads` to be (4n, 1, 1) or even in both x and y");
        }
    }

    /// Before DXIL had the vote, a lane reads the three others.
    pub(super) fn quad_vote(&mut self, value: ir::Value, op: Op) {
        let own = self.code.get(self.code.function.operands(value)[0]);
        let own = self.code.convert(own, Scalar::Bool, Scalar::Uint);
        let combine = if op == Op::QuadAny { BinaryOp::Or } else { BinaryOp::And };
        let votes = (0..3).fold(own, |votes, direction| {
            let direction = self.code.b.i8(direction);
            let other = self.call(DxOp::QuadOp, Type::I32, &[own, direction]);
            self.code.b.binary(combine, votes, other)
        });
        let result = self.code.convert(votes, Scalar::Uint, Scalar::Bool);
        self.code.define(value, &[result]);
    }

    pub(super) fn stream_command(&mut self, value: ir::Value, op: DxOp) {
        let function = self.code.function;
        let Some(stream) = function.constant(function.operands(value)[0]) else {
            return self.code.error("an output stream cannot be chosen at run time");
        };
        let stream = self.code.b.i8(stream as u8);
        self.call(op, Type::VOID, &[stream]);
    }

    /// Before DXIL could tell, a helper lane is one that covers no sample or has discarded. This variable says so.
    fn helper_flag(&mut self) -> Option<Value> {
        let is_emulated = !self.has(DxOp::IsHelperLane);
        if is_emulated && self.uses.asks_for_helpers && self.made.helper_flag.is_none() {
            self.made.helper_flag = (self.entry.stage == Stage::Pixel).then(|| {
                self.in_entry_block(|body| {
                    let (coverage, zero) = (body.call(DxOp::Coverage, Type::I32, &[]), body.code.b.i32(0));
                    let is_uncovered = body.code.b.compare(Predicate::Eq, coverage, zero);
                    let is_uncovered = body.code.convert(is_uncovered, Scalar::Bool, Scalar::Uint);
                    let flag = body.code.b.alloca(Type::I32);
                    body.code.b.store(flag, is_uncovered);
                    flag
                })
            });
        }
        self.made.helper_flag
    }

    pub(super) fn become_helper_if(&mut self, condition: Value) {
        let Some(flag) = self.helper_flag() else { return };
        let (before, now) =
            (self.code.b.load(flag), self.code.convert(condition, Scalar::Bool, Scalar::Uint));
        let after = self.code.b.binary(BinaryOp::Or, before, now);
        self.code.b.store(flag, after);
    }

    pub(super) fn is_helper(&mut self, value: ir::Value) {
        let Some(flag) = self.helper_flag() else { return self.code.define_zero(value) };
        let flag = self.code.b.load(flag);
        let is_helper = self.code.convert(flag, Scalar::Uint, Scalar::Bool);
        self.code.define(value, &[is_helper]);
    }
}
