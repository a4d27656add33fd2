//! Wave and quad operations, as Vulkan's subgroup operations.

use codegen::ir::{Type, Value};
use rspirv::dr::Operand;
use rspirv::spirv::{BuiltIn, Capability, GroupOperation, Op as S, Scope, Word};
use stdlib::{Op, Scalar, ShaderModel, Stage};

use super::arithmetic::column;
use super::types::{numeric, width};
use super::writer::{Ids, references};
use super::{Emitter, Fallible};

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

enum Row {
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

const fn row(op: Op) -> Option<Row> {
    use GroupOperation::{ExclusiveScan, PartitionedExclusiveScanEXT as Partitioned, Reduce};
    Some(match op {
        Op::WaveLaneIndex => Row::Input(BuiltIn::SubgroupLocalInvocationId),
        Op::WaveLaneCount => Row::Input(BuiltIn::SubgroupSize),
        Op::WaveIsFirstLane => Row::Plain(S::GroupNonUniformElect),
        Op::WaveAny => Row::Plain(S::GroupNonUniformAny),
        Op::WaveAll => Row::Plain(S::GroupNonUniformAll),
        Op::WaveBallot => Row::Plain(S::GroupNonUniformBallot),
        Op::WaveReadFirst => Row::Plain(S::GroupNonUniformBroadcastFirst),
        Op::WaveSum => Row::Combine(SUM, Reduce),
        Op::WaveProduct => Row::Combine(PRODUCT, Reduce),
        Op::WaveMin => Row::Combine(MIN, Reduce),
        Op::WaveMax => Row::Combine(MAX, Reduce),
        Op::WaveAnd => Row::Combine(AND, Reduce),
        Op::WaveOr => Row::Combine(OR, Reduce),
        Op::WaveXor => Row::Combine(XOR, Reduce),
        Op::WavePrefixSum => Row::Combine(SUM, ExclusiveScan),
        Op::WavePrefixProduct => Row::Combine(PRODUCT, ExclusiveScan),
        Op::WaveMultiPrefixSum => Row::Combine(SUM, Partitioned),
        Op::WaveMultiPrefixProduct => Row::Combine(PRODUCT, Partitioned),
        Op::WaveMultiPrefixAnd => Row::Combine(AND, Partitioned),
        Op::WaveMultiPrefixOr => Row::Combine(OR, Partitioned),
        Op::WaveMultiPrefixXor => Row::Combine(XOR, Partitioned),
        Op::WaveCountBits => Row::Count(Reduce),
        Op::WavePrefixCountBits | Op::WaveMultiPrefixCountBits => Row::Count(ExclusiveScan),
        Op::QuadReadAcrossX => Row::Swap(0),
        Op::QuadReadAcrossY => Row::Swap(1),
        Op::QuadReadAcrossDiagonal => Row::Swap(2),
        Op::QuadAny => Row::Quad(Op::Or),
        Op::QuadAll => Row::Quad(Op::And),
        Op::WaveAllEqual => Row::AllEqual,
        Op::WaveReadLane => Row::ReadLane,
        Op::QuadReadLane => Row::ReadQuadLane,
        Op::WaveMatch => Row::Match,
        _ => return None,
    })
}

pub fn is_wave(op: Op) -> bool {
    row(op).is_some()
}

impl Emitter<'_> {
    pub(super) fn wave(&mut self, op: Op, ty: Type, operands: &[Value]) -> Fallible<Word> {
        let Some(row) = row(op).filter(|_| self.w.version >= 3) else {
            return Err(self
                .error("wave operations need Vulkan 1.1")
                .help("pass -fspv-target-env=vulkan1.1"));
        };
        self.w.require(Capability::GroupNonUniform);
        // From shader model 6.6 on, the quads of a two-dimensional group are squares.
        let [x, y, _] = self.entry.execution.threads;
        let has_squares = self.entry.stage == Stage::Compute && self.options.model >= ShaderModel(6);
        if matches!(row, Row::Swap(_) | Row::Quad(_) | Row::ReadQuadLane)
            && has_squares
            && x % 2 == 0
            && y % 2 == 0
        {
            self.require_derivatives()?;
        }
        let ids = self.ids(operands);
        Ok(match row {
            Row::Input(builtin) => self.load_builtin(builtin, ty),
            Row::Plain(op) => self.subgroup(op, ty, None, &ids),
            Row::Combine(choices, operation) => {
                self.subgroup(choices[column(numeric(ty).scalar)], ty, Some(operation), &ids)
            }
            Row::Count(operation) => {
                let mut ballot = self.subgroup(S::GroupNonUniformBallot, BALLOT, None, &ids[..1]);
                if let Some(&mask) = ids.get(1) {
                    ballot = self.apply(Op::And, BALLOT, &[ballot, mask]);
                }
                self.subgroup(S::GroupNonUniformBallotBitCount, ty, Some(operation), &[ballot])
            }
            Row::Swap(direction) => self.swap(ty, ids[0], direction),
            Row::Quad(op) => (0..2).fold(ids[0], |own, direction| {
                let other = self.swap(ty, own, direction);
                self.apply(op, ty, &[own, other])
            }),
            Row::AllEqual if width(ty) == 1 => self.subgroup(S::GroupNonUniformAllEqual, ty, None, &ids),
            Row::AllEqual => {
                let components = self.components(ids[0], self.ty(operands[0]));
                let all_equal = |&id| self.subgroup(S::GroupNonUniformAllEqual, Type::BOOL, None, &[id]);
                let results: Ids = components.iter().map(all_equal).collect();
                self.construct(ty, &results)
            }
            Row::ReadLane => {
                let lane = self.id_as(operands[1], Scalar::Uint);
                self.subgroup(S::GroupNonUniformShuffle, ty, None, &[ids[0], lane])
            }
            Row::ReadQuadLane => self.read_quad_lane(ty, ids[0], operands[1]),
            Row::Match => self.op(S::GroupNonUniformPartitionEXT, ty, &ids),
        })
    }

    fn swap(&mut self, ty: Type, id: Word, direction: u32) -> Word {
        let direction = self.uint(direction);
        self.subgroup(S::GroupNonUniformQuadSwap, ty, None, &[id, direction])
    }

    /// A broadcast demands the same index in all lanes, so only a constant one uses it.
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
