//! The operations that only some stages have: barriers, quads, streams and helper lanes.

use codegen::ir;
use stdlib::{Op, Scalar, Stage};

use super::Body;
use crate::dxil::barrier::Mode;
use crate::dxil::op::DxOp;
use crate::llvm::{BinaryOp, Predicate, Type, Value};

impl Body<'_> {
    pub(super) fn barrier(&mut self, value: ir::Value) {
        let barrier =
            ir::Barrier::of(self.code.function, value, self.stage).expect("the rules demand constants");
        if let Some(mode) = Mode::of(barrier) {
            let mode = self.code.b.i32(mode.bits());
            self.call(DxOp::Barrier, Type::VOID, &[mode]);
        } else {
            let flags =
                [barrier.memories.bits(), barrier.semantics.bits()].map(|it| self.code.b.i32(it.into()));
            self.call(DxOp::BarrierByMemoryType, Type::VOID, &flags);
        }
    }

    /// Emits `QuadAny` or `QuadAll` in a shader model without `quadVote`: each lane reads the three others.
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
        let stream = function.constant(function.operands(value)[0]).expect("the rules demand a constant");
        let stream = self.code.b.i8(stream as u8);
        self.call(op, Type::VOID, &[stream]);
    }

    /// In a shader model without `isHelperLane`, the variable that tells whether the lane covers no sample or
    /// has discarded. `None` if nothing asks.
    fn helper_flag(&mut self) -> Option<Value> {
        let is_emulated = !self.has(DxOp::IsHelperLane);
        if is_emulated && self.uses.asks_for_helpers && self.made.helper_flag.is_none() {
            self.made.helper_flag = (self.stage == Some(Stage::Pixel)).then(|| {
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
