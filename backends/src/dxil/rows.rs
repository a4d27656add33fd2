//! The IR's operations that are one call each: which `dx.op` that is, and how its arguments are filled.

use codegen::ir::{self, Function, Types};
use stdlib::{Family, Op, Scalar, Slot, SystemValue};

use super::op::DxOp::{self, *};
use super::op_row::Returns;
use crate::llvm::{Type, by_kind, scalar_count, scalar_in, scalar_type};

/// Where one or more arguments of a call come from.
#[derive(Clone, Copy)]
pub enum ArgumentSource {
    /// The scalars of all operands.
    All,
    /// The scalars of one operand.
    Operand(usize),
    /// The scalars in a slot as floats, then `undef` up to this many.
    Floats(Slot, usize),
    /// The scalars in a slot as integers, then `undef` up to this many.
    Ints(Slot, usize),
    /// Three texel offsets.
    Offsets,
    /// The bias, which must not be a constant beyond what a sampler takes.
    Bias,
    Byte(u8),
    Flag(bool),
    /// Whether the result is unsigned, as a byte.
    IsUnsigned,
    /// The pointer in [`Slot::Payload`], whose type is the overload.
    Payload,
    Hit,
}

use ArgumentSource::*;

pub const HANDLE: ArgumentSource = Operand(0);
pub const SAMPLER: ArgumentSource = Operand(1);
pub const COORD: ArgumentSource = Floats(Slot::Coord, 4);
pub const TEXEL: ArgumentSource = Ints(Slot::Coord, 3);
const COMPARE: ArgumentSource = Floats(Slot::Compare, 1);
const LEVEL: ArgumentSource = Floats(Slot::Level, 1);
const DDX: ArgumentSource = Floats(Slot::Ddx, 3);
const DDY: ArgumentSource = Floats(Slot::Ddy, 3);
const CLAMP: ArgumentSource = Floats(Slot::Clamp, 1);
const SUM_FIRST: &[ArgumentSource] = &[Operand(2), Operand(0), Operand(1)];

// The constants that pick an operation's variant. Each group is one of DXIL's enums.
const ZERO_EXTENDED: ArgumentSource = Byte(0);
const SIGN_EXTENDED: ArgumentSource = Byte(1);

const TRUNCATED: ArgumentSource = Byte(0);
const CLAMPED_UNSIGNED: ArgumentSource = Byte(1);
const CLAMPED_SIGNED: ArgumentSource = Byte(2);

const SUM: ArgumentSource = Byte(0);
const PRODUCT: ArgumentSource = Byte(1);
const MIN: ArgumentSource = Byte(2);
const MAX: ArgumentSource = Byte(3);

const AND: ArgumentSource = Byte(0);
const OR: ArgumentSource = Byte(1);
const XOR: ArgumentSource = Byte(2);

const MULTI_SUM: ArgumentSource = Byte(0);
const MULTI_AND: ArgumentSource = Byte(1);
const MULTI_OR: ArgumentSource = Byte(2);
const MULTI_XOR: ArgumentSource = Byte(3);
const MULTI_PRODUCT: ArgumentSource = Byte(4);

const ACROSS_X: ArgumentSource = Byte(0);
const ACROSS_Y: ArgumentSource = Byte(1);
const ACROSS_DIAGONAL: ArgumentSource = Byte(2);

const ANY_LANE: ArgumentSource = Byte(0);
const ALL_LANES: ArgumentSource = Byte(1);

const QUERY: ArgumentSource = Ints(Slot::Query, 1);
const FLAGS: ArgumentSource = Ints(Slot::Flags, 1);
const MASK: ArgumentSource = Ints(Slot::Mask, 1);
const SHADER: ArgumentSource = Ints(Slot::Shader, 1);
const DISTANCE: ArgumentSource = Floats(Slot::Distance, 1);
const ORIGIN: ArgumentSource = Floats(Slot::Origin, 3);
const NEAR: ArgumentSource = Floats(Slot::Near, 1);
const DIRECTION: ArgumentSource = Floats(Slot::Direction, 3);
const FAR: ArgumentSource = Floats(Slot::Far, 1);
const TRACE: &[ArgumentSource] = &[
    HANDLE,
    FLAGS,
    MASK,
    Ints(Slot::HitGroup, 1),
    Ints(Slot::Stride, 1),
    SHADER,
    ORIGIN,
    NEAR,
    DIRECTION,
    FAR,
    Payload,
];

/// The operations that are not one call, and that `body` emits with a method of their own.
pub const BY_HAND: &[Op] = {
    use Op::*;
    &[
        FirstBitHigh,
        Msad4,
        FullyMapped,
        HeapHandle,
        BytePointer,
        TexelPointer,
        LoadRow,
        LoadBytes,
        StoreBytes,
        StoreTexel,
        Gather,
        Size,
        Levels,
        Samples,
        Load,
        Store,
        EvaluateCentroid,
        EvaluateAtSample,
        EvaluateSnapped,
        AttributeAtVertex,
        Barrier,
        EmitVertex,
        RestartStrip,
        Allocate,
        CallImport,
    ]
};

/// The call that stands for one instruction of the IR. If it gives a scalar and the instruction a vector or a
/// matrix, it is made once for each component, whose position follows the arguments.
pub struct DxCall {
    pub op: DxOp,
    pub arguments: &'static [ArgumentSource],
    /// The overload that the instruction asks for, which the operation may not have.
    pub overload: Type,
}

impl DxCall {
    /// The call for `value`, whose opcode is `op`. `None` if it takes more than one call.
    pub fn of(types: &Types, function: &Function, value: ir::Value, op: Op) -> Option<DxCall> {
        let form = Variant::of(types, function, value);
        let (op, arguments) = row(op, &form)?;
        let definition = op.definition();
        let overload = match definition.returns {
            Returns::Overload | Returns::Four | Returns::Texel => scalar_type(form.result),
            // DXIL classifies only a `float`, so a `half` is widened.
            _ if matches!(op, IsNan | IsInf | IsFinite | IsNormal) && form.operand.bits() == 16 => Type::F32,
            _ if op == CalculateLod => Type::F32,
            _ => scalar_type(form.operand),
        };
        // Waves move a `bool` as an integer where they cannot move it as it is.
        let widens = overload == Type::I1 && !definition.overloads.contains(&overload);
        Some(DxCall { op, arguments, overload: if widens { Type::I32 } else { overload } })
    }
}

/// The facts about an instruction that choose between the DXIL operations for it.
struct Variant {
    /// The type of the first operand, and how many scalars it has.
    operand: Scalar,
    width: usize,
    is_long: bool,
    result: Scalar,
    is_buffer: bool,
    compares: bool,
    is_biased: bool,
    is_level_zero: bool,
    /// Whether a ray query is asked about its committed hit.
    is_committed: bool,
    has_query_flags: bool,
    has_payload: bool,
}

impl Variant {
    fn of(types: &Types, function: &Function, value: ir::Value) -> Variant {
        let first = function.operands(value).iter().find(|&&operand| operand != ir::Value::ABSENT);
        let first = function[*first.unwrap_or(&value)].ty;
        let constant = |slot| function.slot(value, slot).and_then(|operand| function.constant(operand));
        Variant {
            operand: scalar_in(types, first),
            width: scalar_count(types, first),
            is_long: first.is_long(),
            result: scalar_in(types, function[value].ty),
            is_buffer: types.handle(first).is_some_and(|handle| handle.kind.family == Family::TypedBuffer),
            compares: function.slot(value, Slot::Compare).is_some(),
            is_biased: function.slot(value, Slot::Bias).is_some(),
            is_level_zero: constant(Slot::Level) == Some(0),
            is_committed: constant(Slot::Committed).is_some_and(|bits| bits != 0),
            has_query_flags: constant(Slot::QueryFlags).is_some_and(|bits| bits != 0),
            has_payload: function.slot(value, Slot::Payload).is_some(),
        }
    }
}

fn row(op: Op, form: &Variant) -> Option<(DxOp, &'static [ArgumentSource])> {
    if let Some(same) = with_same_operands(op, form) {
        return Some((same, &[All]));
    }
    if let Some(question) = query_question(op, form) {
        return Some((question, &[QUERY]));
    }
    if let Some(question) = hit_question(op) {
        return Some((question, &[Hit]));
    }
    let Variant { result, compares, is_biased, is_level_zero, .. } = *form;
    Some(match op {
        Op::Dot2Add => (Dot2AddHalf, SUM_FIRST),
        Op::Dot4AddPacked if result.is_signed() => (Dot4AddI8Packed, SUM_FIRST),
        Op::Dot4AddPacked => (Dot4AddU8Packed, SUM_FIRST),
        Op::Unpack if result.is_signed() => (Unpack4x8, &[SIGN_EXTENDED, All]),
        Op::Unpack => (Unpack4x8, &[ZERO_EXTENDED, All]),
        Op::Pack => (Pack4x8, &[TRUNCATED, All]),
        Op::PackClampUnsigned => (Pack4x8, &[CLAMPED_UNSIGNED, All]),
        Op::PackClampSigned => (Pack4x8, &[CLAMPED_SIGNED, All]),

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

        Op::WaveSum => (WaveActiveOp, &[All, SUM, IsUnsigned]),
        Op::WaveProduct => (WaveActiveOp, &[All, PRODUCT, IsUnsigned]),
        Op::WaveMin => (WaveActiveOp, &[All, MIN, IsUnsigned]),
        Op::WaveMax => (WaveActiveOp, &[All, MAX, IsUnsigned]),
        Op::WaveAnd => (WaveActiveBit, &[All, AND]),
        Op::WaveOr => (WaveActiveBit, &[All, OR]),
        Op::WaveXor => (WaveActiveBit, &[All, XOR]),
        Op::WavePrefixSum => (WavePrefixOp, &[All, SUM, IsUnsigned]),
        Op::WavePrefixProduct => (WavePrefixOp, &[All, PRODUCT, IsUnsigned]),
        Op::WaveMultiPrefixSum => (WaveMultiPrefixOp, &[All, MULTI_SUM, IsUnsigned]),
        Op::WaveMultiPrefixAnd => (WaveMultiPrefixOp, &[All, MULTI_AND, IsUnsigned]),
        Op::WaveMultiPrefixOr => (WaveMultiPrefixOp, &[All, MULTI_OR, IsUnsigned]),
        Op::WaveMultiPrefixXor => (WaveMultiPrefixOp, &[All, MULTI_XOR, IsUnsigned]),
        Op::WaveMultiPrefixProduct => (WaveMultiPrefixOp, &[All, MULTI_PRODUCT, IsUnsigned]),
        Op::QuadReadAcrossX => (QuadOp, &[All, ACROSS_X]),
        Op::QuadReadAcrossY => (QuadOp, &[All, ACROSS_Y]),
        Op::QuadReadAcrossDiagonal => (QuadOp, &[All, ACROSS_DIAGONAL]),
        Op::QuadAny => (QuadVote, &[All, ANY_LANE]),
        Op::QuadAll => (QuadVote, &[All, ALL_LANES]),
        Op::Discard => (Discard, &[Flag(true)]),

        Op::TraceRay => (TraceRay, TRACE),
        Op::CallShader => (CallShader, &[SHADER, Payload]),
        Op::ReportHit => (ReportHit, &[DISTANCE, Ints(Slot::HitKind, 1), Payload]),
        Op::NewQuery if form.has_query_flags => (AllocateRayQuery2, &[FLAGS, Ints(Slot::QueryFlags, 1)]),
        Op::NewQuery => (AllocateRayQuery, &[FLAGS]),
        Op::QueryTrace => {
            (QueryTraceRayInline, &[QUERY, Operand(1), FLAGS, MASK, ORIGIN, NEAR, DIRECTION, FAR])
        }
        Op::QueryCommitProcedural => (QueryCommitProceduralPrimitiveHit, &[QUERY, DISTANCE]),

        Op::HitNop => (HitMakeNop, &[]),
        Op::HitMiss => (HitMakeMiss, &[FLAGS, SHADER, ORIGIN, NEAR, DIRECTION, FAR]),
        Op::HitFromQuery if form.has_payload => {
            (HitFromRayQueryWithAttrs, &[QUERY, Ints(Slot::HitKind, 1), Payload])
        }
        Op::HitFromQuery => (HitFromRayQuery, &[QUERY]),
        Op::HitTrace => (HitTraceRay, TRACE),
        Op::HitWithShader => (HitWithShader, &[Hit, SHADER]),
        Op::HitInvoke => (HitInvoke, &[Hit, Payload]),
        Op::HitAttributes => (HitAttributes, &[Hit, Payload]),
        Op::HitRootConstant => (HitRootConstant, &[Hit, Ints(Slot::Index, 1)]),
        Op::Reorder => (MaybeReorderThread, &[Hit, Ints(Slot::Hint, 1), Ints(Slot::HintBits, 1)]),

        Op::EmitIndices => (EmitIndices, &[Ints(Slot::Index, 1), Ints(Slot::Value, 3)]),
        Op::DispatchMesh => {
            (DispatchMesh, &[Ints(Slot::GroupsX, 1), Ints(Slot::GroupsY, 1), Ints(Slot::GroupsZ, 1), Payload])
        }
        _ => return None,
    })
}

/// The DXIL operation for `op`, if it takes the scalars of the operands, in order, and nothing else.
fn with_same_operands(op: Op, form: &Variant) -> Option<DxOp> {
    Some(match op {
        Op::Abs => by_kind(form.operand, [FAbs, IMax, IMax]),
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
        Op::All if form.is_long => VectorReduceAnd,
        Op::Any if form.is_long => VectorReduceOr,
        Op::Dot if form.is_long => FDot,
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
        Op::IgnoreHit => IgnoreHit,
        Op::AcceptHit => AcceptHitAndEndSearch,
        Op::LaunchIndex => DispatchRaysIndex,
        Op::LaunchSize => DispatchRaysDimensions,
        Op::RayFlags => RayFlags,
        Op::WorldOrigin => WorldRayOrigin,
        Op::WorldDirection => WorldRayDirection,
        Op::RayNear => RayTMin,
        Op::RayFar => RayTCurrent,
        Op::ObjectOrigin => ObjectRayOrigin,
        Op::ObjectDirection => ObjectRayDirection,
        Op::ObjectToWorld => ObjectToWorld,
        Op::WorldToObject => WorldToObject,
        Op::InstanceIndex => InstanceIndex,
        Op::InstanceId => InstanceId,
        Op::GeometryIndex => GeometryIndex,
        Op::PrimitiveIndex => PrimitiveIndex,
        Op::HitKind => HitKind,
        Op::SetMeshCounts => SetMeshOutputCounts,
        _ => return None,
    })
}

/// The DXIL operation for `op`, if it takes a ray query and nothing else.
fn query_question(op: Op, form: &Variant) -> Option<DxOp> {
    let of_hit = |candidate, committed| if form.is_committed { committed } else { candidate };
    Some(match op {
        Op::QueryProceed => QueryProceed,
        Op::QueryAbort => QueryAbort,
        Op::QueryCommitTriangle => QueryCommitNonOpaqueTriangleHit,
        Op::QueryFlags => QueryRayFlags,
        Op::QueryWorldOrigin => QueryWorldRayOrigin,
        Op::QueryWorldDirection => QueryWorldRayDirection,
        Op::QueryNear => QueryRayTMin,
        Op::QueryIsNonOpaque => CandidateNonOpaque,
        Op::QueryStatus => of_hit(CandidateType, CommittedStatus),
        Op::QueryDistance => of_hit(CandidateRayT, CommittedRayT),
        Op::QueryIsFrontFace => of_hit(CandidateFrontFace, CommittedFrontFace),
        Op::QueryBarycentrics => of_hit(CandidateBarycentrics, CommittedBarycentrics),
        Op::QueryObjectOrigin => of_hit(CandidateObjectRayOrigin, CommittedObjectRayOrigin),
        Op::QueryObjectDirection => of_hit(CandidateObjectRayDirection, CommittedObjectRayDirection),
        Op::QueryObjectToWorld => of_hit(CandidateObjectToWorld, CommittedObjectToWorld),
        Op::QueryWorldToObject => of_hit(CandidateWorldToObject, CommittedWorldToObject),
        Op::QueryInstanceIndex => of_hit(CandidateInstanceIndex, CommittedInstanceIndex),
        Op::QueryInstanceId => of_hit(CandidateInstanceId, CommittedInstanceId),
        Op::QueryGeometryIndex => of_hit(CandidateGeometryIndex, CommittedGeometryIndex),
        Op::QueryPrimitiveIndex => of_hit(CandidatePrimitiveIndex, CommittedPrimitiveIndex),
        Op::QueryHitGroup => of_hit(CandidateHitGroup, CommittedHitGroup),
        _ => return None,
    })
}

/// The DXIL operation for `op`, if it takes a hit object and nothing else.
fn hit_question(op: Op) -> Option<DxOp> {
    Some(match op {
        Op::HitIsMiss => HitIsMiss,
        Op::HitIsHit => HitIsHit,
        Op::HitIsNop => HitIsNop,
        Op::HitRayFlags => HitRayFlags,
        Op::HitNear => HitNear,
        Op::HitDistance => HitDistance,
        Op::HitWorldOrigin => HitWorldOrigin,
        Op::HitWorldDirection => HitWorldDirection,
        Op::HitObjectOrigin => HitObjectOrigin,
        Op::HitObjectDirection => HitObjectDirection,
        Op::HitObjectToWorld => HitObjectToWorld,
        Op::HitWorldToObject => HitWorldToObject,
        Op::HitGeometryIndex => HitGeometryIndex,
        Op::HitInstanceIndex => HitInstanceIndex,
        Op::HitInstanceId => HitInstanceId,
        Op::HitPrimitiveIndex => HitPrimitiveIndex,
        Op::HitHitKind => HitHitKind,
        Op::HitShader => HitShader,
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
