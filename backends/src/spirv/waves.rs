//! Wave and quad operations, as Vulkan's subgroup operations.

use codegen::ir::{EntryPoint, Type, Value};
use rspirv::dr::Operand;
use rspirv::spirv::{BuiltIn, Capability, ExecutionMode, GroupOperation, Op as S, Scope, Word};
use stdlib::{Op, Scalar};

use super::arithmetic::column;
use super::types::{numeric, width};
use super::writer::{Ids, references};
use super::{Emitter, modes};

const BALLOT: Type = Type::vector(Scalar::Uint, 4);

/// The instructions for float, signed, unsigned and `bool` operands.
type Choices = [S; 4];

const SUM: Choices = arithmetic(S::GroupNonUniformFAdd, S::GroupNonUniformIAdd);
const PRODUCT: Choices = arithmetic(S::GroupNonUniformFMul, S::GroupNonUniformIMul);
const MIN: Choices =
    [S::GroupNonUniformFMin, S::GroupNonUniformSMin, S::GroupNonUniformUMin, S::GroupNonUniformLogicalAnd];
const MAX: Choices =
    [S::GroupNonUniformFMax, S::GroupNonUniformSMax, S::GroupNonUniformUMax, S::GroupNonUniformLogicalOr];
const AND: Choices = bitwise(S::GroupNonUniformBitwiseAnd, S::GroupNonUniformLogicalAnd);
const OR: Choices = bitwise(S::GroupNonUniformBitwiseOr, S::GroupNonUniformLogicalOr);
const XOR: Choices = bitwise(S::GroupNonUniformBitwiseXor, S::GroupNonUniformLogicalXor);

const fn arithmetic(float: S, integer: S) -> Choices {
    [float, integer, integer, integer]
}

const fn bitwise(integer: S, logical: S) -> Choices {
    [integer, integer, integer, logical]
}

/// How SPIR-V does a wave operation.
enum WaveForm {
    /// The value of a built-in.
    Input(BuiltIn),
    /// Takes the operands as they are.
    Plain(S),
    Combine(Choices, GroupOperation),
    /// Counts the lanes in which the operand is true, among those of a mask if there is one.
    Count(GroupOperation),
    /// Reads across the quad, in this direction.
    Swap(u32),
    /// Combines the quad's four values with this operator.
    Quad(Op),
    AllEqual,
    ReadLane,
    ReadQuadLane,
    Match,
}

const fn row(op: Op) -> Option<WaveForm> {
    use GroupOperation::{ExclusiveScan, PartitionedExclusiveScanEXT as Partitioned, Reduce};
    Some(match op {
        Op::WaveLaneIndex => WaveForm::Input(BuiltIn::SubgroupLocalInvocationId),
        Op::WaveLaneCount => WaveForm::Input(BuiltIn::SubgroupSize),
        Op::WaveIsFirstLane => WaveForm::Plain(S::GroupNonUniformElect),
        Op::WaveAny => WaveForm::Plain(S::GroupNonUniformAny),
        Op::WaveAll => WaveForm::Plain(S::GroupNonUniformAll),
        Op::WaveBallot => WaveForm::Plain(S::GroupNonUniformBallot),
        Op::WaveReadFirst => WaveForm::Plain(S::GroupNonUniformBroadcastFirst),
        Op::WaveSum => WaveForm::Combine(SUM, Reduce),
        Op::WaveProduct => WaveForm::Combine(PRODUCT, Reduce),
        Op::WaveMin => WaveForm::Combine(MIN, Reduce),
        Op::WaveMax => WaveForm::Combine(MAX, Reduce),
        Op::WaveAnd => WaveForm::Combine(AND, Reduce),
        Op::WaveOr => WaveForm::Combine(OR, Reduce),
        Op::WaveXor => WaveForm::Combine(XOR, Reduce),
        Op::WavePrefixSum => WaveForm::Combine(SUM, ExclusiveScan),
        Op::WavePrefixProduct => WaveForm::Combine(PRODUCT, ExclusiveScan),
        Op::WaveMultiPrefixSum => WaveForm::Combine(SUM, Partitioned),
        Op::WaveMultiPrefixProduct => WaveForm::Combine(PRODUCT, Partitioned),
        Op::WaveMultiPrefixAnd => WaveForm::Combine(AND, Partitioned),
        Op::WaveMultiPrefixOr => WaveForm::Combine(OR, Partitioned),
        Op::WaveMultiPrefixXor => WaveForm::Combine(XOR, Partitioned),
        Op::WaveCountBits => WaveForm::Count(Reduce),
        Op::WavePrefixCountBits | Op::WaveMultiPrefixCountBits => WaveForm::Count(ExclusiveScan),
        Op::QuadReadAcrossX => WaveForm::Swap(0),
        Op::QuadReadAcrossY => WaveForm::Swap(1),
        Op::QuadReadAcrossDiagonal => WaveForm::Swap(2),
        Op::QuadAny => WaveForm::Quad(Op::Or),
        Op::QuadAll => WaveForm::Quad(Op::And),
        Op::WaveAllEqual => WaveForm::AllEqual,
        Op::WaveReadLane => WaveForm::ReadLane,
        Op::QuadReadLane => WaveForm::ReadQuadLane,
        Op::WaveMatch => WaveForm::Match,
        _ => return None,
    })
}

pub fn is_wave(op: Op) -> bool {
    row(op).is_some()
}

impl Emitter<'_> {
    pub(super) fn wave(&mut self, op: Op, ty: Type, operands: &[Value]) -> Word {
        let row = row(op).expect("the operation is a wave's");
        self.w.require(Capability::GroupNonUniform);
        // The quads of a two-dimensional group are squares. In one dimension they need no mode.
        let has_squares = |entry: &EntryPoint| {
            modes::quads(entry.execution.threads) == Some(ExecutionMode::DerivativeGroupQuadsKHR)
        };
        if matches!(row, WaveForm::Swap(_) | WaveForm::Quad(_) | WaveForm::ReadQuadLane)
            && self.entry.is_some_and(has_squares)
        {
            self.require_quads();
        }
        let ids = self.ids(operands);
        match row {
            WaveForm::Input(builtin) => self.load_builtin(builtin, ty),
            WaveForm::Plain(op) => self.subgroup(op, ty, None, &ids),
            WaveForm::Combine(choices, operation) => {
                self.subgroup(choices[column(numeric(ty).scalar)], ty, Some(operation), &ids)
            }
            WaveForm::Count(operation) => {
                let mut ballot = self.subgroup(S::GroupNonUniformBallot, BALLOT, None, &ids[..1]);
                if let Some(&mask) = ids.get(1) {
                    ballot = self.apply(Op::And, BALLOT, &[ballot, mask]);
                }
                self.subgroup(S::GroupNonUniformBallotBitCount, ty, Some(operation), &[ballot])
            }
            WaveForm::Swap(direction) => self.swap(ty, ids[0], direction),
            WaveForm::Quad(op) => (0..2).fold(ids[0], |own, direction| {
                let other = self.swap(ty, own, direction);
                self.apply(op, ty, &[own, other])
            }),
            WaveForm::AllEqual if width(ty) == 1 => self.subgroup(S::GroupNonUniformAllEqual, ty, None, &ids),
            WaveForm::AllEqual => {
                let components = self.components(ids[0], self.ty(operands[0]));
                let all_equal = |&id| self.subgroup(S::GroupNonUniformAllEqual, Type::BOOL, None, &[id]);
                let results: Ids = components.iter().map(all_equal).collect();
                self.construct(ty, &results)
            }
            WaveForm::ReadLane => {
                let lane = self.id_as(operands[1], Scalar::Uint);
                self.subgroup(S::GroupNonUniformShuffle, ty, None, &[ids[0], lane])
            }
            WaveForm::ReadQuadLane => self.read_quad_lane(ty, ids[0], operands[1]),
            WaveForm::Match => self.op(S::GroupNonUniformPartitionEXT, ty, &ids),
        }
    }

    fn swap(&mut self, ty: Type, id: Word, direction: u32) -> Word {
        let direction = self.uint(direction);
        self.subgroup(S::GroupNonUniformQuadSwap, ty, None, &[id, direction])
    }

    /// Emits `QuadReadLaneAt`. A broadcast demands the same index in all lanes, so only a constant index uses one.
    fn read_quad_lane(&mut self, ty: Type, id: Word, index: Value) -> Word {
        let index = self.id_as(index, Scalar::Uint);
        if self.w.is_constant(index) {
            return self.subgroup(S::GroupNonUniformQuadBroadcast, ty, None, &[id, index]);
        }
        let own = self.load_builtin(BuiltIn::SubgroupLocalInvocationId, Type::UINT);
        let first = self.apply_constant(Op::And, Type::UINT, own, (!3u32).into());
        let lane = self.apply(Op::Add, Type::UINT, &[first, index]);
        self.subgroup(S::GroupNonUniformShuffle, ty, None, &[id, lane])
    }

    fn subgroup(&mut self, op: S, ty: Type, operation: Option<GroupOperation>, ids: &[Word]) -> Word {
        let scope = Operand::IdScope(self.uint(Scope::Subgroup as u32));
        let operands =
            [scope].into_iter().chain(operation.map(Operand::from)).chain(references(ids)).collect();
        let ty = self.type_id(ty);
        self.w.value(op, ty, operands)
    }
}
