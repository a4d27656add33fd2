//! The built-in functions.

use crate::Scalar::{Bool, Double, Float, Float16, Int, Int16, Uint, Uint16, Uint64};
use crate::function::Scalars::{Any, Atomic, Bits, Floats, FloatsOrDoubles, Integers, Numbers, Only};
use crate::function::Ty::{Is, Like, ScalarsOfT, T};
use crate::function::{
    BOOL, DISTANCE, FLOAT, FLOAT3, HIT_OBJECT, INSTANCE_MASK, INT, RAY, RAY_FLAGS, SCENE, TRANSFORM, UINT,
    input, output, parameter,
};
use crate::{
    Action, BarrierMemory as Memory, BarrierSemantics as Semantics, Forms, Function, Op, Parameter,
    PointerAction, Scalars, Slot, Ty,
};

const X: Parameter = input("x", T);
const Y: Parameter = input("y", T);
const Z: Parameter = input("z", T);
const CONDITION: Parameter = input("condition", BOOL);
const MASK: Parameter = input("mask", Is(Uint, 4));
const LANE: Parameter = input("lane", UINT);
const PACKED: Parameter = input("packed", UINT);
const DESTINATION: Parameter = parameter("destination", T, Slot::Pointer);
const COMPARE: Parameter = parameter("compare", T, Slot::Compare);
const VALUE: Parameter = parameter("value", T, Slot::Value);
const ORIGINAL: Parameter = output("original", T);
const PAYLOAD: Parameter = parameter("payload", Ty::Struct, Slot::ReturnedPayload);
const MISS_SHADER: Parameter = parameter("miss_shader", UINT, Slot::Shader);
const TRACED: &[Parameter] = &[
    SCENE,
    RAY_FLAGS,
    INSTANCE_MASK,
    parameter("hit_group", UINT, Slot::HitGroup),
    parameter("stride", UINT, Slot::Stride),
    MISS_SHADER,
    RAY,
    PAYLOAD,
];
const HIT_KIND: Parameter = parameter("kind", UINT, Slot::HitKind);
const ATTRIBUTES: Parameter = parameter("attributes", Ty::Struct, Slot::Payload);
const QUERY: Parameter = parameter("query", Ty::Query, Slot::Query);
const HIT: Parameter = parameter("hit", HIT_OBJECT, Slot::Hit);
const HINT: Parameter = parameter("hint", UINT, Slot::Hint);
const HINT_BITS: Parameter = parameter("bits", UINT, Slot::HintBits);
const ADDRESS: Parameter = input("address", Is(Uint64, 1));
const ALIGNMENT: Parameter = input("alignment", UINT);
const ANYTHING: [Parameter; 32] = [input("argument", Ty::Any); 32];

const fn call(name: &'static str, op: Op) -> Function {
    Function::new(name, Action::Op(op))
}

const fn addressed(name: &'static str, action: PointerAction) -> Function {
    Function::new(name, Action::Pointer(action))
}

/// The row of `T name(T x)`.
const fn unary(name: &'static str, op: Op, scalars: Scalars) -> Function {
    call(name, op).over(scalars).takes(&[X]).returns(T)
}

const fn binary(name: &'static str, op: Op, scalars: Scalars) -> Function {
    unary(name, op, scalars).takes(&[X, Y])
}

const fn ternary(name: &'static str, op: Op, scalars: Scalars) -> Function {
    unary(name, op, scalars).takes(&[X, Y, Z])
}

const fn atomic(name: &'static str, op: Op) -> Function {
    call(name, op).over(Atomic).shaped(Forms::Scalar).takes(&[DESTINATION, VALUE]).optional(&[ORIGINAL])
}

const fn compare_store(name: &'static str) -> Function {
    atomic(name, Op::AtomicCompareExchange).takes(&[DESTINATION, COMPARE, VALUE]).optional(&[])
}

const fn compare_exchange(name: &'static str) -> Function {
    compare_store(name).takes(&[DESTINATION, COMPARE, VALUE, ORIGINAL])
}

/// `Barrier` with its two arguments given.
macro_rules! barrier {
    ($name:literal, $memory:ident, $($semantics:ident)|+) => {
        call($name, Op::Barrier).implies(&[
            (Slot::Operand, Uint, Memory::$memory.bits()),
            (Slot::Operand, Uint, $(Semantics::$semantics.bits())|+),
        ])
    };
}

const fn vote(name: &'static str, op: Op, result: Ty) -> Function {
    call(name, op).takes(&[CONDITION]).returns(result)
}

const fn multi_prefix(name: &'static str, op: Op, scalars: Scalars) -> Function {
    unary(name, op, scalars).takes(&[X, MASK])
}

const fn pack(name: &'static str, op: Op) -> Function {
    unary(name, op, Integers).shaped(Forms::Wide(4)).returns(UINT)
}

/// A `Process…TessFactors…` function, for a patch with so many edges, scales and inside factors.
macro_rules! tess_factors {
    ($name:literal, $op:ident, $edges:literal, $scales:literal, $inside:literal) => {
        call($name, Op::$op).takes(&[
            input("edges", Is(Float, $edges)),
            input("scale", Is(Float, $scales)),
            output("rounded_edges", Is(Float, $edges)),
            output("rounded_inside", Is(Float, $inside)),
            output("inside", Is(Float, $inside)),
        ])
    };
}

/// A sampling function of Direct3D 9. Old headers call these in functions that no shader uses.
const fn legacy_sample(name: &'static str) -> Function {
    const REQUIRED: &[Parameter] = &[input("sampler", Ty::Any), input("coordinates", Ty::Any)];
    const GRADIENTS: &[Parameter] = &[input("ddx", Ty::Any), input("ddy", Ty::Any)];
    let row = Function::new(name, Action::Unsupported("sampling without a texture, as in Direct3D 9,"));
    row.takes(REQUIRED).optional(GRADIENTS).returns(Is(Float, 4))
}

#[rustfmt::skip]
pub static INTRINSICS: &[Function] = &[
    Function::new("mul", Action::Product).takes(&[input("x", Ty::Any), input("y", Ty::Any)]),
    unary("abs", Op::Abs, Numbers),
    unary("acos", Op::Acos, Floats),
    unary("asin", Op::Asin, Floats),
    unary("atan", Op::Atan, Floats),
    binary("atan2", Op::Atan2, Floats),
    unary("ceil", Op::Ceil, Floats),
    ternary("clamp", Op::Clamp, Numbers),
    unary("cos", Op::Cos, Floats),
    unary("cosh", Op::Cosh, Floats),
    unary("degrees", Op::Degrees, Floats),
    unary("exp", Op::Exp, Floats),
    unary("exp2", Op::Exp2, Floats),
    unary("floor", Op::Floor, Floats),
    ternary("fma", Op::Fma, Only(Double)),
    binary("fmod", Op::Fmod, Floats),
    unary("frac", Op::Frac, Floats),
    unary("frexp", Op::Frexp, Only(Float)).takes(&[X, output("exponent", T)]),
    unary("isfinite", Op::IsFinite, Floats).returns(Like(Bool)),
    unary("isinf", Op::IsInf, Floats).returns(Like(Bool)),
    unary("isnan", Op::IsNan, Floats).returns(Like(Bool)),
    unary("isnormal", Op::IsNormal, Floats).returns(Like(Bool)),
    binary("ldexp", Op::Ldexp, Floats),
    ternary("lerp", Op::Lerp, Floats),
    unary("log", Op::Log, Floats),
    unary("log10", Op::Log10, Floats),
    unary("log2", Op::Log2, Floats),
    ternary("mad", Op::Mad, Numbers),
    binary("max", Op::Max, Numbers),
    binary("min", Op::Min, Numbers),
    unary("modf", Op::Modf, Floats).takes(&[X, output("whole", T)]),
    binary("pow", Op::Pow, Floats),
    unary("radians", Op::Radians, Floats),
    unary("rcp", Op::Rcp, FloatsOrDoubles),
    unary("round", Op::Round, Floats),
    unary("rsqrt", Op::Rsqrt, Floats),
    unary("saturate", Op::Saturate, FloatsOrDoubles),
    unary("sign", Op::Sign, Numbers).returns(Like(Int)),
    unary("sin", Op::Sin, Floats),
    call("sincos", Op::SinCos).over(Floats).takes(&[X, output("sine", T), output("cosine", T)]),
    unary("sinh", Op::Sinh, Floats),
    ternary("smoothstep", Op::Smoothstep, Floats),
    unary("sqrt", Op::Sqrt, Floats),
    binary("step", Op::Step, Floats),
    unary("tan", Op::Tan, Floats),
    unary("tanh", Op::Tanh, Floats),
    unary("trunc", Op::Trunc, Floats),

    unary("all", Op::All, Only(Bool)).returns(BOOL),
    unary("any", Op::Any, Only(Bool)).returns(BOOL),
    binary("and", Op::And, Only(Bool)),
    binary("or", Op::Or, Only(Bool)),
    unary("select", Op::Select, Any).shaped(Forms::Anything).takes(&[input("condition", Like(Bool)), X, Y]),

    binary("cross", Op::Cross, Floats).shaped(Forms::Wide(3)),
    unary("determinant", Op::Determinant, Floats).shaped(Forms::Square).returns(ScalarsOfT(1)),
    binary("distance", Op::Distance, Floats).shaped(Forms::Vector).returns(ScalarsOfT(1)),
    binary("dot", Op::Dot, Numbers).shaped(Forms::Vector).returns(ScalarsOfT(1)),
    binary("dst", Op::Dst, Numbers).shaped(Forms::Wide(4)),
    ternary("faceforward", Op::FaceForward, Floats).shaped(Forms::Vector),
    unary("length", Op::Length, Floats).shaped(Forms::Vector).returns(ScalarsOfT(1)),
    ternary("lit", Op::Lit, Floats).shaped(Forms::Scalar).returns(ScalarsOfT(4)),
    unary("normalize", Op::Normalize, Floats).shaped(Forms::Vector),
    binary("reflect", Op::Reflect, Floats).shaped(Forms::Vector),
    binary("refract", Op::Refract, Floats).shaped(Forms::Vector).takes(&[X, Y, input("ratio", ScalarsOfT(1))]),
    unary("transpose", Op::Transpose, Any).shaped(Forms::Matrix).returns(Ty::Transposed),

    unary("asfloat", Op::Bitcast, Bits(32)).returns(Like(Float)),
    unary("asint", Op::Bitcast, Bits(32)).returns(Like(Int)),
    unary("asuint", Op::Bitcast, Bits(32)).returns(Like(Uint)),
    call("asuint", Op::SplitDouble).over(Only(Double)).takes(&[X, output("low", Like(Uint)), output("high", Like(Uint))]),
    unary("asfloat16", Op::Bitcast, Bits(16)).returns(Like(Float16)),
    unary("asint16", Op::Bitcast, Bits(16)).returns(Like(Int16)),
    unary("asuint16", Op::Bitcast, Bits(16)).returns(Like(Uint16)),
    binary("asdouble", Op::MakeDouble, Only(Uint)).returns(Like(Double)),
    unary("countbits", Op::CountBits, Integers).returns(Like(Uint)),
    unary("firstbithigh", Op::FirstBitHigh, Integers).returns(Like(Uint)),
    unary("firstbitlow", Op::FirstBitLow, Integers).returns(Like(Uint)),
    unary("reversebits", Op::ReverseBits, Integers),
    unary("f16tof32", Op::F16ToF32, Only(Uint)).returns(Like(Float)),
    unary("f32tof16", Op::F32ToF16, Only(Float)).returns(Like(Uint)),
    binary("AddUint64", Op::AddUint64, Only(Uint)).shaped(Forms::Wide(4)),
    binary("AddUint64", Op::AddUint64, Only(Uint)).shaped(Forms::Wide(2)),
    call("D3DCOLORtoUBYTE4", Op::ColorToBytes).takes(&[input("color", Is(Float, 4))]).returns(Is(Int, 4)),
    call("msad4", Op::Msad4).takes(&[input("reference", UINT), input("source", Is(Uint, 2)), input("sum", Is(Uint, 4))]).returns(Is(Uint, 4)),
    call("dot2add", Op::Dot2Add).takes(&[input("x", Is(Float16, 2)), input("y", Is(Float16, 2)), input("sum", FLOAT)]).returns(FLOAT),
    call("dot4add_i8packed", Op::Dot4AddPacked).takes(&[PACKED, PACKED, input("sum", INT)]).returns(INT),
    call("dot4add_u8packed", Op::Dot4AddPacked).takes(&[PACKED, PACKED, input("sum", UINT)]).returns(UINT),
    call("unpack_s8s16", Op::Unpack).takes(&[PACKED]).returns(Is(Int16, 4)),
    call("unpack_u8u16", Op::Unpack).takes(&[PACKED]).returns(Is(Uint16, 4)),
    call("unpack_s8s32", Op::Unpack).takes(&[PACKED]).returns(Is(Int, 4)),
    call("unpack_u8u32", Op::Unpack).takes(&[PACKED]).returns(Is(Uint, 4)),
    pack("pack_s8", Op::Pack),
    pack("pack_u8", Op::Pack),
    pack("pack_clamp_s8", Op::PackClampSigned),
    pack("pack_clamp_u8", Op::PackClampUnsigned),

    atomic("InterlockedAdd", Op::AtomicAdd),
    atomic("InterlockedAnd", Op::AtomicAnd),
    atomic("InterlockedOr", Op::AtomicOr),
    atomic("InterlockedXor", Op::AtomicXor),
    atomic("InterlockedMin", Op::AtomicMin),
    atomic("InterlockedMax", Op::AtomicMax),
    atomic("InterlockedExchange", Op::AtomicExchange),
    atomic("InterlockedExchange", Op::AtomicExchange).over(Only(Float)),
    compare_store("InterlockedCompareStore"),
    compare_exchange("InterlockedCompareExchange"),
    compare_store("InterlockedCompareStoreFloatBitwise").over(Only(Float)),
    compare_exchange("InterlockedCompareExchangeFloatBitwise").over(Only(Float)),
    barrier!("GroupMemoryBarrier", GROUP_SHARED, GROUP_SCOPE),
    barrier!("GroupMemoryBarrierWithGroupSync", GROUP_SHARED, GROUP_SCOPE | GROUP_SYNC),
    barrier!("DeviceMemoryBarrier", UAV, DEVICE_SCOPE),
    barrier!("DeviceMemoryBarrierWithGroupSync", UAV, DEVICE_SCOPE | GROUP_SYNC),
    barrier!("AllMemoryBarrier", ALL, DEVICE_SCOPE),
    barrier!("AllMemoryBarrierWithGroupSync", ALL, DEVICE_SCOPE | GROUP_SYNC),
    call("Barrier", Op::Barrier).takes(&[input("memory", UINT), input("semantics", UINT)]).since(8),
    call("Barrier", Op::Barrier).takes(&[input("resource", Ty::Writable), input("semantics", UINT)]).since(8),

    unary("NonUniformResourceIndex", Op::NonUniform, Any),
    call("CheckAccessFullyMapped", Op::FullyMapped).takes(&[input("status", UINT)]).returns(BOOL),
    unary("ddx", Op::Ddx, Floats),
    unary("ddy", Op::Ddy, Floats),
    unary("ddx_coarse", Op::DdxCoarse, Floats),
    unary("ddy_coarse", Op::DdyCoarse, Floats),
    unary("ddx_fine", Op::DdxFine, Floats),
    unary("ddy_fine", Op::DdyFine, Floats),
    unary("fwidth", Op::Fwidth, Floats),
    unary("clip", Op::Clip, Only(Float)).returns(Ty::Void),
    call("IsHelperLane", Op::IsHelperLane).returns(BOOL),
    unary("EvaluateAttributeCentroid", Op::EvaluateCentroid, Numbers),
    unary("EvaluateAttributeAtSample", Op::EvaluateAtSample, Numbers).takes(&[X, input("sample", UINT)]),
    unary("EvaluateAttributeSnapped", Op::EvaluateSnapped, Numbers).takes(&[X, input("offset", Is(Int, 2))]),
    unary("GetAttributeAtVertex", Op::AttributeAtVertex, Numbers).takes(&[X, input("vertex", UINT)]),
    call("GetRenderTargetSampleCount", Op::TargetSampleCount).returns(UINT),
    call("GetRenderTargetSamplePosition", Op::TargetSamplePosition).takes(&[input("sample", INT)]).returns(Is(Float, 2)),

    call("WaveGetLaneIndex", Op::WaveLaneIndex).returns(UINT),
    call("WaveGetLaneCount", Op::WaveLaneCount).returns(UINT),
    call("WaveIsFirstLane", Op::WaveIsFirstLane).returns(BOOL),
    vote("WaveActiveAnyTrue", Op::WaveAny, BOOL),
    vote("WaveActiveAllTrue", Op::WaveAll, BOOL),
    vote("WaveActiveBallot", Op::WaveBallot, Is(Uint, 4)),
    vote("WaveActiveCountBits", Op::WaveCountBits, UINT),
    vote("WavePrefixCountBits", Op::WavePrefixCountBits, UINT),
    unary("WaveActiveAllEqual", Op::WaveAllEqual, Any).returns(Like(Bool)),
    unary("WaveReadLaneAt", Op::WaveReadLane, Any).shaped(Forms::Anything).takes(&[X, LANE]),
    unary("WaveReadLaneFirst", Op::WaveReadFirst, Any).shaped(Forms::Anything),
    unary("WaveActiveSum", Op::WaveSum, Numbers),
    unary("WaveActiveProduct", Op::WaveProduct, Numbers),
    unary("WaveActiveMin", Op::WaveMin, Numbers),
    unary("WaveActiveMax", Op::WaveMax, Numbers),
    unary("WaveActiveBitAnd", Op::WaveAnd, Integers),
    unary("WaveActiveBitOr", Op::WaveOr, Integers),
    unary("WaveActiveBitXor", Op::WaveXor, Integers),
    unary("WavePrefixSum", Op::WavePrefixSum, Numbers),
    unary("WavePrefixProduct", Op::WavePrefixProduct, Numbers),
    unary("WaveMatch", Op::WaveMatch, Numbers).returns(Is(Uint, 4)),
    multi_prefix("WaveMultiPrefixBitAnd", Op::WaveMultiPrefixAnd, Integers),
    multi_prefix("WaveMultiPrefixBitOr", Op::WaveMultiPrefixOr, Integers),
    multi_prefix("WaveMultiPrefixBitXor", Op::WaveMultiPrefixXor, Integers),
    multi_prefix("WaveMultiPrefixSum", Op::WaveMultiPrefixSum, Numbers),
    multi_prefix("WaveMultiPrefixProduct", Op::WaveMultiPrefixProduct, Numbers),
    call("WaveMultiPrefixCountBits", Op::WaveMultiPrefixCountBits).takes(&[CONDITION, MASK]).returns(UINT),
    unary("QuadReadLaneAt", Op::QuadReadLane, Numbers).takes(&[X, LANE]),
    unary("QuadReadAcrossX", Op::QuadReadAcrossX, Numbers),
    unary("QuadReadAcrossY", Op::QuadReadAcrossY, Numbers),
    unary("QuadReadAcrossDiagonal", Op::QuadReadAcrossDiagonal, Numbers),
    vote("QuadAny", Op::QuadAny, BOOL),
    vote("QuadAll", Op::QuadAll, BOOL),

    call("ProcessIsolineTessFactors", Op::TessIsoline).takes(&[input("detail", FLOAT), input("density", FLOAT), output("rounded_detail", FLOAT), output("rounded_density", FLOAT)]),
    tess_factors!("ProcessTriTessFactorsAvg", TessAvg, 3, 1, 1),
    tess_factors!("ProcessTriTessFactorsMax", TessMax, 3, 1, 1),
    tess_factors!("ProcessTriTessFactorsMin", TessMin, 3, 1, 1),
    tess_factors!("ProcessQuadTessFactorsAvg", TessAvg, 4, 1, 2),
    tess_factors!("ProcessQuadTessFactorsMax", TessMax, 4, 1, 2),
    tess_factors!("ProcessQuadTessFactorsMin", TessMin, 4, 1, 2),
    tess_factors!("Process2DQuadTessFactorsAvg", TessAvg, 4, 2, 2),
    tess_factors!("Process2DQuadTessFactorsMax", TessMax, 4, 2, 2),
    tess_factors!("Process2DQuadTessFactorsMin", TessMin, 4, 2, 2),

    call("TraceRay", Op::TraceRay).takes(TRACED),
    call("CallShader", Op::CallShader).takes(&[parameter("shader", UINT, Slot::Shader), parameter("data", Ty::Struct, Slot::ReturnedPayload)]),
    call("ReportHit", Op::ReportHit).takes(&[DISTANCE, HIT_KIND, ATTRIBUTES]).returns(BOOL),
    call("IgnoreHit", Op::IgnoreHit),
    call("AcceptHitAndEndSearch", Op::AcceptHit),
    call("DispatchRaysIndex", Op::LaunchIndex).returns(Is(Uint, 3)),
    call("DispatchRaysDimensions", Op::LaunchSize).returns(Is(Uint, 3)),
    call("WorldRayOrigin", Op::WorldOrigin).returns(FLOAT3),
    call("WorldRayDirection", Op::WorldDirection).returns(FLOAT3),
    call("ObjectRayOrigin", Op::ObjectOrigin).returns(FLOAT3),
    call("ObjectRayDirection", Op::ObjectDirection).returns(FLOAT3),
    call("RayTMin", Op::RayNear).returns(FLOAT),
    call("RayTCurrent", Op::RayFar).returns(FLOAT),
    call("PrimitiveIndex", Op::PrimitiveIndex).returns(UINT),
    call("InstanceID", Op::InstanceId).returns(UINT),
    call("InstanceIndex", Op::InstanceIndex).returns(UINT),
    call("GeometryIndex", Op::GeometryIndex).returns(UINT),
    call("HitKind", Op::HitKind).returns(UINT),
    call("RayFlags", Op::RayFlags).returns(UINT),
    call("ObjectToWorld", Op::ObjectToWorld).transposed(),
    call("WorldToObject", Op::WorldToObject).transposed(),
    call("ObjectToWorld3x4", Op::ObjectToWorld).transposed(),
    call("WorldToObject3x4", Op::WorldToObject).transposed(),
    call("ObjectToWorld4x3", Op::ObjectToWorld).returns(TRANSFORM),
    call("WorldToObject4x3", Op::WorldToObject).returns(TRANSFORM),

    call("dx::HitObject::MakeNop", Op::HitNop).returns(HIT_OBJECT),
    call("dx::HitObject::MakeMiss", Op::HitMiss).takes(&[RAY_FLAGS, MISS_SHADER, RAY]).returns(HIT_OBJECT),
    call("dx::HitObject::FromRayQuery", Op::HitFromQuery).takes(&[QUERY]).returns(HIT_OBJECT),
    call("dx::HitObject::FromRayQuery", Op::HitFromQuery).takes(&[QUERY, HIT_KIND, ATTRIBUTES]).returns(HIT_OBJECT),
    call("dx::HitObject::TraceRay", Op::HitTrace).takes(TRACED).returns(HIT_OBJECT),
    call("dx::HitObject::Invoke", Op::HitInvoke).takes(&[HIT, PAYLOAD]),
    call("dx::MaybeReorderThread", Op::Reorder).takes(&[HIT]).implies(&[(Slot::HintBits, Uint, 0)]),
    call("dx::MaybeReorderThread", Op::Reorder).takes(&[HINT, HINT_BITS]),
    call("dx::MaybeReorderThread", Op::Reorder).takes(&[HIT, HINT, HINT_BITS]),

    call("SetMeshOutputCounts", Op::SetMeshCounts).takes(&[input("vertices", UINT), input("primitives", UINT)]),
    call("DispatchMesh", Op::DispatchMesh).takes(&[
        parameter("x", UINT, Slot::GroupsX), parameter("y", UINT, Slot::GroupsY), parameter("z", UINT, Slot::GroupsZ),
        parameter("payload", Ty::Struct, Slot::Payload),
    ]),

    addressed("vk::RawBufferLoad", PointerAction::Load).takes(&[ADDRESS]).optional(&[ALIGNMENT]).returns(Ty::Given),
    addressed("vk::RawBufferStore", PointerAction::Store).takes(&[ADDRESS, parameter("value", Ty::Given, Slot::Value)]).optional(&[ALIGNMENT]),
    addressed("vk::static_pointer_cast", PointerAction::StaticCast).takes(&[input("pointer", Ty::Any)]).returns(Ty::Given),
    addressed("vk::reinterpret_pointer_cast", PointerAction::ReinterpretCast).takes(&[input("pointer", Ty::Any)]).returns(Ty::Given),
    call("vk::ReadClock", Op::ReadClock).takes(&[input("scope", UINT)]).returns(Is(Uint64, 1)),
    call("vk::ext_execution_mode", Op::ExecutionMode).takes(&[input("mode", UINT)]).optional(&ANYTHING),
    call("vk::ext_execution_mode_id", Op::ExecutionModeId).takes(&[input("mode", UINT)]).optional(&ANYTHING),

    call("printf", Op::Printf).takes(&[parameter("format", Ty::Text, Slot::Format)]).optional(&ANYTHING),
    Function::new("abort", Action::Unsupported("`abort`")),

    legacy_sample("tex1D"), legacy_sample("tex1Dbias"), legacy_sample("tex1Dgrad"),
    legacy_sample("tex1Dlod"), legacy_sample("tex1Dproj"),
    legacy_sample("tex2D"), legacy_sample("tex2Dbias"), legacy_sample("tex2Dgrad"),
    legacy_sample("tex2Dlod"), legacy_sample("tex2Dproj"),
    legacy_sample("tex3D"), legacy_sample("tex3Dbias"), legacy_sample("tex3Dgrad"),
    legacy_sample("tex3Dlod"), legacy_sample("tex3Dproj"),
    legacy_sample("texCUBE"), legacy_sample("texCUBEbias"), legacy_sample("texCUBEgrad"),
    legacy_sample("texCUBElod"), legacy_sample("texCUBEproj"),
];
