//! The IR's operations that are one call each: which `dx.op` that is, and how its arguments are filled.

use stdlib::{Op, Scalar, Slot, SystemValue};

use crate::dxil::op::DxOp::{self, *};
use crate::llvm::{Type, by_kind};

#[derive(Clone, Copy)]
pub enum Argument {
    /// The scalars of all operands.
    All,
    /// The scalars of one operand.
    Operand(usize),
    /// The scalars in a slot as floats, then `undef` up to this many.
    Floats(Slot, usize),
    /// The like for integers.
    Ints(Slot, usize),
    /// Three texel offsets.
    Offsets,
    /// The bias, which must not be a constant beyond what a sampler takes.
    Bias,
    Byte(u8),
    Flag(bool),
    /// Whether the result is unsigned, as a byte.
    IsUnsigned,
}

use Argument::*;

pub const HANDLE: Argument = Operand(0);
pub const SAMPLER: Argument = Operand(1);
pub const COORD: Argument = Floats(Slot::Coord, 4);
pub const TEXEL: Argument = Ints(Slot::Coord, 3);
const COMPARE: Argument = Floats(Slot::Compare, 1);
const LEVEL: Argument = Floats(Slot::Level, 1);
const DDX: Argument = Floats(Slot::Ddx, 3);
const DDY: Argument = Floats(Slot::Ddy, 3);
const CLAMP: Argument = Floats(Slot::Clamp, 1);
const SUM_FIRST: &[Argument] = &[Operand(2), Operand(0), Operand(1)];

/// What picks between the forms of one operation.
pub struct Form {
    /// The type of the first operand, and how many scalars it has.
    pub operand: Scalar,
    pub width: usize,
    pub result: Scalar,
    pub is_buffer: bool,
    pub compares: bool,
    pub is_biased: bool,
    pub is_level_zero: bool,
}

pub fn row(op: Op, form: &Form) -> Option<(DxOp, &'static [Argument])> {
    if let Some(same) = with_same_operands(op, form) {
        return Some((same, &[All]));
    }
    let Form { result, compares, is_biased, is_level_zero, .. } = *form;
    Some(match op {
        Op::Dot2Add => (Dot2AddHalf, SUM_FIRST),
        Op::Dot4AddPacked if result.is_signed() => (Dot4AddI8Packed, SUM_FIRST),
        Op::Dot4AddPacked => (Dot4AddU8Packed, SUM_FIRST),
        Op::Unpack if result.is_signed() => (Unpack4x8, &[Byte(1), All]),
        Op::Unpack => (Unpack4x8, &[Byte(0), All]),
        Op::Pack => (Pack4x8, &[Byte(0), All]),
        Op::PackClampUnsigned => (Pack4x8, &[Byte(1), All]),
        Op::PackClampSigned => (Pack4x8, &[Byte(2), All]),

        Op::Sample if compares && is_biased => {
            (SampleCmpBias, &[HANDLE, SAMPLER, COORD, Offsets, COMPARE, Bias, CLAMP])
        }
        Op::Sample if compares => (SampleCmp, &[HANDLE, SAMPLER, COORD, Offsets, COMPARE, CLAMP]),
        Op::Sample if is_biased => (SampleBias, &[HANDLE, SAMPLER, COORD, Offsets, Bias, CLAMP]),
        Op::Sample => (Sample, &[HANDLE, SAMPLER, COORD, Offsets, CLAMP]),
        Op::SampleLevel if compares && is_level_zero => {
            (SampleCmpLevelZero, &[HANDLE, SAMPLER, COORD, Offsets, COMPARE])
        }
        Op::SampleLevel if compares => (SampleCmpLevel, &[HANDLE, SAMPLER, COORD, Offsets, COMPARE, LEVEL]),
        Op::SampleLevel => (SampleLevel, &[HANDLE, SAMPLER, COORD, Offsets, LEVEL]),
        Op::SampleGrad if compares => {
            (SampleCmpGrad, &[HANDLE, SAMPLER, COORD, Offsets, COMPARE, DDX, DDY, CLAMP])
        }
        Op::SampleGrad => (SampleGrad, &[HANDLE, SAMPLER, COORD, Offsets, DDX, DDY, CLAMP]),
        Op::Feedback if is_biased => {
            (WriteSamplerFeedbackBias, &[HANDLE, Operand(1), Operand(2), COORD, Bias, CLAMP])
        }
        Op::Feedback => (WriteSamplerFeedback, &[HANDLE, Operand(1), Operand(2), COORD, CLAMP]),
        Op::FeedbackLevel => (WriteSamplerFeedbackLevel, &[HANDLE, Operand(1), Operand(2), COORD, LEVEL]),
        Op::FeedbackGrad => {
            (WriteSamplerFeedbackGrad, &[HANDLE, Operand(1), Operand(2), COORD, DDX, DDY, CLAMP])
        }
        Op::GatherRaw => (TextureGatherRaw, &[HANDLE, SAMPLER, COORD, Ints(Slot::Offset, 2)]),
        Op::LoadTexel if form.is_buffer => (BufferLoad, &[HANDLE, Ints(Slot::Coord, 2)]),
        Op::LoadLevel => (TextureLoad, &[HANDLE, Ints(Slot::Level, 1), TEXEL, Offsets]),
        Op::LoadSample | Op::LoadTexel => (TextureLoad, &[HANDLE, Ints(Slot::Sample, 1), TEXEL, Offsets]),
        Op::Lod => (CalculateLod, &[HANDLE, SAMPLER, Floats(Slot::Coord, 3), Flag(true)]),
        Op::LodUnclamped => (CalculateLod, &[HANDLE, SAMPLER, Floats(Slot::Coord, 3), Flag(false)]),
        Op::IncrementCounter => (BufferUpdateCounter, &[HANDLE, Byte(1)]),
        Op::DecrementCounter => (BufferUpdateCounter, &[HANDLE, Byte(u8::MAX)]),

        Op::WaveSum => (WaveActiveOp, &[All, Byte(0), IsUnsigned]),
        Op::WaveProduct => (WaveActiveOp, &[All, Byte(1), IsUnsigned]),
        Op::WaveMin => (WaveActiveOp, &[All, Byte(2), IsUnsigned]),
        Op::WaveMax => (WaveActiveOp, &[All, Byte(3), IsUnsigned]),
        Op::WaveAnd => (WaveActiveBit, &[All, Byte(0)]),
        Op::WaveOr => (WaveActiveBit, &[All, Byte(1)]),
        Op::WaveXor => (WaveActiveBit, &[All, Byte(2)]),
        Op::WavePrefixSum => (WavePrefixOp, &[All, Byte(0), IsUnsigned]),
        Op::WavePrefixProduct => (WavePrefixOp, &[All, Byte(1), IsUnsigned]),
        Op::WaveMultiPrefixSum => (WaveMultiPrefixOp, &[All, Byte(0), IsUnsigned]),
        Op::WaveMultiPrefixAnd => (WaveMultiPrefixOp, &[All, Byte(1), IsUnsigned]),
        Op::WaveMultiPrefixOr => (WaveMultiPrefixOp, &[All, Byte(2), IsUnsigned]),
        Op::WaveMultiPrefixXor => (WaveMultiPrefixOp, &[All, Byte(3), IsUnsigned]),
        Op::WaveMultiPrefixProduct => (WaveMultiPrefixOp, &[All, Byte(4), IsUnsigned]),
        Op::QuadReadAcrossX => (QuadOp, &[All, Byte(0)]),
        Op::QuadReadAcrossY => (QuadOp, &[All, Byte(1)]),
        Op::QuadReadAcrossDiagonal => (QuadOp, &[All, Byte(2)]),
        Op::QuadAny => (QuadVote, &[All, Byte(0)]),
        Op::QuadAll => (QuadVote, &[All, Byte(1)]),
        _ => return None,
    })
}

/// Those that take the scalars of the operands, in order, and nothing else.
fn with_same_operands(op: Op, form: &Form) -> Option<DxOp> {
    Some(match op {
        Op::Abs => FAbs,
        Op::Saturate => Saturate,
        Op::IsNan => IsNan,
        Op::IsInf => IsInf,
        Op::IsFinite => IsFinite,
        Op::IsNormal => IsNormal,
        Op::Cos => Cos,
        Op::Sin => Sin,
        Op::Tan => Tan,
        Op::Acos => Acos,
        Op::Asin => Asin,
        Op::Atan => Atan,
        Op::Cosh => Hcos,
        Op::Sinh => Hsin,
        Op::Tanh => Htan,
        Op::Exp2 => Exp,
        Op::Frac => Frc,
        Op::Log2 => Log,
        Op::Sqrt => Sqrt,
        Op::Rsqrt => Rsqrt,
        Op::Round => RoundNe,
        Op::Floor => RoundNi,
        Op::Ceil => RoundPi,
        Op::Trunc => RoundZ,
        Op::ReverseBits => Bfrev,
        Op::CountBits => Countbits,
        Op::FirstBitLow => FirstbitLo,
        Op::Max => by_kind(form.operand, [FMax, IMax, UMax]),
        Op::Min => by_kind(form.operand, [FMin, IMin, UMin]),
        Op::Mad => by_kind(form.operand, [FMad, IMad, UMad]),
        Op::Fma => Fma,
        Op::Dot => *[Dot2, Dot3, Dot4].get(form.width.checked_sub(2)?)?,
        Op::Ddx | Op::DdxCoarse => DerivCoarseX,
        Op::Ddy | Op::DdyCoarse => DerivCoarseY,
        Op::DdxFine => DerivFineX,
        Op::DdyFine => DerivFineY,
        Op::MakeDouble => MakeDouble,
        Op::SplitDouble => SplitDouble,
        Op::F32ToF16 => LegacyF32ToF16,
        Op::F16ToF32 => LegacyF16ToF32,
        Op::SamplePosition => Texture2DMsGetSamplePosition,
        Op::TargetSamplePosition => RenderTargetGetSamplePosition,
        Op::TargetSampleCount => RenderTargetGetSampleCount,
        Op::IsHelperLane => IsHelperLane,
        Op::WaveIsFirstLane => WaveIsFirstLane,
        Op::WaveLaneIndex => WaveGetLaneIndex,
        Op::WaveLaneCount => WaveGetLaneCount,
        Op::WaveAny => WaveAnyTrue,
        Op::WaveAll => WaveAllTrue,
        Op::WaveAllEqual => WaveActiveAllEqual,
        Op::WaveBallot => WaveActiveBallot,
        Op::WaveReadLane => WaveReadLaneAt,
        Op::WaveReadFirst => WaveReadLaneFirst,
        Op::WaveCountBits => WaveAllBitCount,
        Op::WavePrefixCountBits => WavePrefixBitCount,
        Op::WaveMatch => WaveMatch,
        Op::WaveMultiPrefixCountBits => WaveMultiPrefixBitCount,
        Op::QuadReadLane => QuadReadLaneAt,
        _ => return None,
    })
}

/// The operation that reads a system value, and the type of its component argument if it takes one.
pub fn system_value(value: SystemValue) -> Option<(DxOp, Option<Type>)> {
    Some(match value {
        SystemValue::SampleIndex => (SampleIndex, None),
        SystemValue::Coverage => (Coverage, None),
        SystemValue::InnerCoverage => (InnerCoverage, None),
        SystemValue::DispatchThreadId => (ThreadId, Some(Type::I32)),
        SystemValue::GroupId => (GroupId, Some(Type::I32)),
        SystemValue::GroupThreadId => (ThreadIdInGroup, Some(Type::I32)),
        SystemValue::GroupIndex => (FlattenedThreadIdInGroup, None),
        SystemValue::GsInstanceId => (GsInstanceId, None),
        SystemValue::DomainLocation => (DomainLocation, Some(Type::I8)),
        SystemValue::OutputControlPointId => (OutputControlPointId, None),
        SystemValue::PrimitiveId => (PrimitiveId, None),
        SystemValue::ViewId => (ViewId, None),
        SystemValue::StartVertexLocation => (StartVertexLocation, None),
        SystemValue::StartInstanceLocation => (StartInstanceLocation, None),
        _ => return None,
    })
}
