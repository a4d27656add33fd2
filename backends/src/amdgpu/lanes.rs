//! The operations that cross lanes: derivatives, quad reads, votes and barriers. A wave has 32 lanes.

use codegen::ir;
use smallvec::smallvec;
use stdlib::{BarrierSemantics, Op, Stage};

use super::Translator;
use crate::llvm::{self, BinaryOp, Predicate, Scalars, Type, Value};

const WAVE_SIZE: u32 = 32;

impl Translator<'_> {
    pub(super) fn across_lanes(&mut self, value: ir::Value, op: Op) -> Scalars {
        let function = self.code.function;
        let operands: Scalars =
            function.operands(value).iter().flat_map(|&operand| self.code.get_all(operand)).collect();
        let zero = self.code.b.i32(0);
        smallvec![match (op, &operands[..]) {
            (Op::Ddx | Op::DdxCoarse, &[x]) => self.difference(x, [1, 1, 1, 1], [0, 0, 0, 0]),
            (Op::Ddy | Op::DdyCoarse, &[x]) => self.difference(x, [2, 2, 2, 2], [0, 0, 0, 0]),
            (Op::DdxFine, &[x]) => self.difference(x, [1, 1, 3, 3], [0, 0, 2, 2]),
            (Op::DdyFine, &[x]) => self.difference(x, [2, 3, 2, 3], [0, 1, 0, 1]),
            (Op::QuadReadAcrossX, &[x]) => self.permute_quad(x, [1, 0, 3, 2]),
            (Op::QuadReadAcrossY, &[x]) => self.permute_quad(x, [2, 3, 0, 1]),
            (Op::QuadReadAcrossDiagonal, &[x]) => self.permute_quad(x, [3, 2, 1, 0]),
            (Op::WaveReadFirst, _) => self.like("amdgcn.readfirstlane", &operands),
            (Op::WaveLaneCount, _) => self.code.b.i32(WAVE_SIZE),
            (Op::WaveLaneIndex, _) => {
                let all = self.code.b.i32(u32::MAX);
                self.like("amdgcn.mbcnt.lo", &[all, zero])
            }
            (Op::WaveBallot, &[x]) => return smallvec![self.ballot(x), zero, zero, zero],
            (Op::WaveCountBits, &[x]) => {
                let lanes = self.ballot(x);
                self.like("ctpop", &[lanes])
            }
            (Op::WavePrefixCountBits, &[x]) => self.count_before(x),
            (Op::WaveIsFirstLane, _) => {
                let always = self.code.b.i1(true);
                let earlier = self.count_before(always);
                self.code.b.compare(Predicate::Eq, earlier, zero)
            }
            (Op::WaveAny, &[x]) => {
                let lanes = self.ballot(x);
                self.code.b.compare(Predicate::Ne, lanes, zero)
            }
            (Op::WaveAll, &[x]) => {
                let fails = self.code.with_constant(BinaryOp::Xor, x, 1);
                let lanes = self.ballot(fails);
                self.code.b.compare(Predicate::Eq, lanes, zero)
            }
            _ => unreachable!("the rules refuse `{}`", op.name()),
        }]
    }

    fn ballot(&mut self, condition: Value) -> Value {
        self.intrinsic("amdgcn.ballot", Type::I32, &[condition])
    }

    /// How many active lanes before this one meet the condition.
    fn count_before(&mut self, condition: Value) -> Value {
        let (lanes, zero) = (self.ballot(condition), self.code.b.i32(0));
        self.like("amdgcn.mbcnt.lo", &[lanes, zero])
    }

    fn difference(&mut self, x: Value, from: [u32; 4], minus: [u32; 4]) -> Value {
        let (from, minus) = (self.permute_quad(x, from), self.permute_quad(x, minus));
        self.code.b.binary(BinaryOp::Sub, from, minus)
    }

    /// Makes lane `i` of each quad read `x` from lane `sources[i]`. Helper lanes take part.
    pub(super) fn permute_quad(&mut self, x: Value, sources: [u32; 4]) -> Value {
        let b = &mut self.code.b;
        let control = sources.iter().rev().fold(0, |control, source| control << 2 | source);
        let (ty, all) = (b.type_of(x), b.i32(15));
        let arguments = [b.undef(ty), x, b.i32(control), all, all, b.i1(true)];
        let moved = self.like("amdgcn.update.dpp", &arguments);
        if self.entry.stage == Stage::Pixel { self.like("amdgcn.wqm", &[moved]) } else { moved }
    }

    pub(super) fn barrier(&mut self, value: ir::Value) -> Scalars {
        let ir::Barrier { semantics, .. } =
            ir::Barrier::of(self.code.function, value, Some(self.entry.stage))
                .expect("the rules demand constants");
        let scope = if semantics.contains(BarrierSemantics::DEVICE_SCOPE) { "agent" } else { "workgroup" };
        let fence =
            |body: &mut Self, order| body.code.b.push(llvm::Op::Fence { scope, order }, Type::VOID, &[]);
        if !semantics.contains(BarrierSemantics::GROUP_SYNC) {
            fence(self, "acq_rel");
        } else {
            fence(self, "release");
            self.effect("amdgcn.s.barrier", Type::VOID, &[]);
            fence(self, "acquire");
        }
        Scalars::new()
    }
}
