//! The members of the built-in object types.

use crate::Scalar::{Bool, Float, Int, Uint};
use crate::function::Ty::{Axes, Coord, Element, Given, Is, T};
use crate::function::{
    BOOL, DISTANCE, FLOAT, FLOAT3, INSTANCE_MASK, INT, RAY, RAY_FLAGS, SCENE, TRANSFORM, UINT, output,
    parameter,
};
use crate::{Action, Forms, Function, Op, Parameter, Receivers as On, Scalars, Slot, Ty};

const SAMPLER: Parameter = parameter("sampler", Ty::Sampler(Some(false)), Slot::Sampler);
const COMPARER: Parameter = parameter("sampler", Ty::Sampler(Some(true)), Slot::Sampler);
const ANY_SAMPLER: Parameter = parameter("sampler", Ty::Sampler(None), Slot::Sampler);
const TEXTURE: Parameter = parameter("texture", Ty::Texture, Slot::Texture);
const LOCATION: Parameter = parameter("location", Coord(Float), Slot::Coord);
const TEXEL: Parameter = parameter("coord", Coord(Int), Slot::Coord);
const COMPARE: Parameter = parameter("compare", FLOAT, Slot::Compare);
const BIAS: Parameter = parameter("bias", FLOAT, Slot::Bias);
const LOD: Parameter = parameter("level", FLOAT, Slot::Level);
const DDX: Parameter = parameter("ddx", Axes(Float), Slot::Ddx);
const DDY: Parameter = parameter("ddy", Axes(Float), Slot::Ddy);
const CLAMP: Parameter = parameter("clamp", FLOAT, Slot::Clamp);
const SAMPLE: Parameter = parameter("sample", INT, Slot::Sample);
const OFFSET: Parameter = parameter("offset", Axes(Int), Slot::Offset);
const OFFSET_1: Parameter = parameter("offset1", Axes(Int), Slot::Offset1);
const OFFSET_2: Parameter = parameter("offset2", Axes(Int), Slot::Offset2);
const OFFSET_3: Parameter = parameter("offset3", Axes(Int), Slot::Offset3);
const STATUS: Parameter = output("status", UINT);
const EXTENTS: Parameter = output("extents", Ty::Extents);
const ADDRESS: Parameter = parameter("address", UINT, Slot::Address);
const EXPECTED: Parameter = parameter("compare", T, Slot::Compare);
const VALUE: Parameter = parameter("value", T, Slot::Value);
const ORIGINAL: Parameter = output("original", T);

const ANY_MULTISAMPLED: On = On::MULTISAMPLED.or(On::RW_MULTISAMPLED);
const BUFFERS: On = On::TYPED_BUFFER.or(On::STRUCTURED);

const fn method(name: &'static str, op: Op, receivers: On) -> Function {
    Function::new(name, Action::Op(op)).on(receivers)
}

const fn subscript(receivers: On) -> Function {
    Function::new("operator[]", Action::Subscript).on(receivers).returns(Element)
}

const fn sample(name: &'static str, op: Op) -> Function {
    method(name, op, On::FILTERABLE).optional(&[OFFSET, CLAMP, STATUS]).returns(Element)
}

const fn compare(name: &'static str, op: Op) -> Function {
    sample(name, op).on(On::COMPARABLE).returns(FLOAT)
}

const GATHER: Function = method("Gather", Op::Gather, On::GATHERABLE)
    .takes(&[SAMPLER, LOCATION])
    .optional(&[OFFSET, STATUS])
    .returns(Ty::Gathered)
    .says("One channel of the four texels that a bilinear filter would use.");
const GATHER_FOUR: Function = GATHER
    .on(On::FLAT)
    .takes(&[SAMPLER, LOCATION, OFFSET, OFFSET_1, OFFSET_2, OFFSET_3])
    .optional(&[STATUS])
    .says("One channel of four texels, each at its own offset.");
const GATHER_CMP: Function = GATHER
    .takes(&[COMPARER, LOCATION, COMPARE])
    .says("Compares one channel of those four texels with a value.");
const GATHER_CMP_FOUR: Function = GATHER_FOUR
    .takes(&[COMPARER, LOCATION, COMPARE, OFFSET, OFFSET_1, OFFSET_2, OFFSET_3])
    .says("Compares one channel of four texels, each at its own offset, with a value.");

const RED: &[(Slot, crate::Scalar, u8)] = &[(Slot::Channel, Uint, 0)];
const GREEN: &[(Slot, crate::Scalar, u8)] = &[(Slot::Channel, Uint, 1)];
const BLUE: &[(Slot, crate::Scalar, u8)] = &[(Slot::Channel, Uint, 2)];
const ALPHA: &[(Slot, crate::Scalar, u8)] = &[(Slot::Channel, Uint, 3)];

const fn lod(name: &'static str, op: Op) -> Function {
    method(name, op, On::FILTERABLE)
        .takes(&[ANY_SAMPLER, const { parameter("location", Axes(Float), Slot::Coord) }])
        .returns(FLOAT)
}

const fn feedback(name: &'static str, op: Op) -> Function {
    method(name, op, On::FEEDBACK)
        .optional(&[CLAMP])
        .says("Records what such a sample of the texture would touch.")
}

const fn dimensions(receivers: On) -> Function {
    method("GetDimensions", Op::Dimensions, receivers)
}

const fn load_words(name: &'static str, result: Ty) -> Function {
    method(name, Op::Load, On::RAW)
        .takes(&[ADDRESS])
        .optional(&[STATUS])
        .returns(result)
        .says("Reads at a byte offset.")
}

macro_rules! store_words {
    ($name:literal, $ty:expr) => {
        method($name, Op::Store, On::RW_RAW)
            .takes(&[ADDRESS, parameter("value", $ty, Slot::Value)])
            .says("Writes at a byte offset.")
    };
}

const fn atomic(name: &'static str, op: Op, scalars: Scalars) -> Function {
    method(name, op, On::RW_RAW)
        .over(scalars)
        .shaped(Forms::Scalar)
        .takes(&[ADDRESS, VALUE])
        .optional(&[ORIGINAL])
        .says("Changes the value at a byte offset in one step.")
}

const fn compare_store(name: &'static str, scalars: Scalars) -> Function {
    atomic(name, Op::AtomicCompareExchange, scalars).takes(&[ADDRESS, EXPECTED, VALUE]).optional(&[])
}

const fn compare_exchange(name: &'static str, scalars: Scalars) -> Function {
    compare_store(name, scalars).takes(&[ADDRESS, EXPECTED, VALUE, ORIGINAL])
}

const WORD: Scalars = Scalars::IntegersOf(32);
const LONG: Scalars = Scalars::IntegersOf(64);
const REAL: Scalars = Scalars::Only(Float);

const fn query(name: &'static str, op: Op, result: Ty) -> Function {
    method(name, op, On::RAY_QUERY).returns(result)
}

/// The row of a method that reads the hit which a ray query has stopped at.
const fn candidate(name: &'static str, op: Op, result: Ty) -> Function {
    query(name, op, result).implies(&[(Slot::Committed, Bool, 0)]).says("Of the candidate hit.")
}

/// The row of a method that reads the nearest hit which a ray query has accepted.
const fn committed(name: &'static str, op: Op, result: Ty) -> Function {
    query(name, op, result).implies(&[(Slot::Committed, Bool, 1)]).says("Of the nearest committed hit.")
}

/// The row of a method that reads what a hit object holds.
const fn recorded(name: &'static str, op: Op, result: Ty) -> Function {
    method(name, op, On::HIT_OBJECT).returns(result).says("Of the recorded hit or miss.")
}

#[rustfmt::skip]
pub static METHODS: &[Function] = &[
    subscript(On::FETCHABLE).takes(&[parameter("coord", Coord(Uint), Slot::Address)]).says("A texel of mip level 0."),
    subscript(ANY_MULTISAMPLED).takes(&[parameter("coord", Coord(Uint), Slot::Address)]).says("Sample 0 of a texel."),
    subscript(On::RW_TEXTURE).takes(&[parameter("coord", Coord(Uint), Slot::Address)]).says("A texel, to read or write."),
    subscript(On::SLICE).takes(&[parameter("coord", Coord(Uint), Slot::Address)]).says("A texel at `__level`."),
    subscript(BUFFERS.or(On::PATCH)).takes(&[parameter("index", UINT, Slot::Address)]).says("An element."),
    Function::new("operator[]", Action::Slice).on(On::LEVELS).takes(&[parameter("level", INT, Slot::Level)]).returns(Ty::Slice)
        .says("Keeps the level or sample beside the handle. Nothing is read yet."),

    method("Load", Op::LoadLevel, On::FETCHABLE).takes(&[parameter("coordAndLevel", Ty::CoordAndLevel, Slot::CoordAndLevel)])
        .optional(&[OFFSET, STATUS]).returns(Element).says("A texel, unfiltered. The last component is the mip level."),
    method("Load", Op::LoadSample, On::MULTISAMPLED).takes(&[TEXEL, SAMPLE]).optional(&[OFFSET, STATUS]).returns(Element)
        .says("One sample of a texel."),
    method("Load", Op::LoadSample, On::RW_MULTISAMPLED).takes(&[TEXEL, SAMPLE]).optional(&[STATUS]).returns(Element)
        .says("One sample of a texel."),
    method("Load", Op::Load, On::RW_TEXTURE).takes(&[parameter("coord", Coord(Int), Slot::Address)]).optional(&[STATUS])
        .returns(Element).says("A texel."),
    method("Load", Op::Load, BUFFERS).takes(&[parameter("index", INT, Slot::Address)]).optional(&[STATUS]).returns(Element)
        .says("An element."),
    load_words("Load", Given),
    load_words("Load2", Is(Uint, 2)),
    load_words("Load3", Is(Uint, 3)),
    load_words("Load4", Is(Uint, 4)),
    store_words!("Store", Given),
    store_words!("Store2", Is(Uint, 2)),
    store_words!("Store3", Is(Uint, 3)),
    store_words!("Store4", Is(Uint, 4)),
    method("SubpassLoad", Op::LoadSubpass, On::SUBPASS).returns(Element).says("The attachment's value at this pixel."),
    method("SubpassLoad", Op::LoadSubpass, On::SUBPASS_MS).takes(&[SAMPLE]).returns(Element).says("One sample at this pixel."),

    sample("Sample", Op::Sample).takes(&[SAMPLER, LOCATION]).says("Filters, at the level that the location's derivatives imply."),
    sample("SampleBias", Op::Sample).takes(&[SAMPLER, LOCATION, BIAS]).says("Filters, at the implied level plus a bias."),
    sample("SampleLevel", Op::SampleLevel).takes(&[SAMPLER, LOCATION, LOD]).optional(&[OFFSET, STATUS]).says("Filters, at the given level."),
    sample("SampleGrad", Op::SampleGrad).takes(&[SAMPLER, LOCATION, DDX, DDY]).says("Filters, at the level that the given derivatives imply."),
    compare("SampleCmp", Op::Sample).takes(&[COMPARER, LOCATION, COMPARE]).says("Compares texels with a value and filters the outcomes."),
    compare("SampleCmpBias", Op::Sample).takes(&[COMPARER, LOCATION, COMPARE, BIAS]).since(8).says("Compares and filters, with a bias."),
    compare("SampleCmpGrad", Op::SampleGrad).takes(&[COMPARER, LOCATION, COMPARE, DDX, DDY]).since(8)
        .says("Compares and filters, with the given derivatives."),
    compare("SampleCmpLevel", Op::SampleLevel).takes(&[COMPARER, LOCATION, COMPARE, LOD]).optional(&[OFFSET, STATUS]).since(7)
        .says("Compares and filters, at the given level."),
    compare("SampleCmpLevelZero", Op::SampleLevel).takes(&[COMPARER, LOCATION, COMPARE]).optional(&[OFFSET, STATUS])
        .implies(&[(Slot::Level, Float, 0)]).says("Compares and filters, at level 0."),
    lod("CalculateLevelOfDetail", Op::Lod).says("The level that `Sample` would use."),
    lod("CalculateLevelOfDetailUnclamped", Op::LodUnclamped).says("That level, before it is limited to those that exist."),

    GATHER.implies(RED),
    GATHER.named("GatherRed").implies(RED),
    GATHER_FOUR.named("GatherRed").implies(RED),
    GATHER.named("GatherGreen").implies(GREEN),
    GATHER_FOUR.named("GatherGreen").implies(GREEN),
    GATHER.named("GatherBlue").implies(BLUE),
    GATHER_FOUR.named("GatherBlue").implies(BLUE),
    GATHER.named("GatherAlpha").implies(ALPHA),
    GATHER_FOUR.named("GatherAlpha").implies(ALPHA),
    GATHER_CMP.named("GatherCmp").implies(RED),
    GATHER_CMP.named("GatherCmpRed").implies(RED),
    GATHER_CMP_FOUR.named("GatherCmpRed").implies(RED),
    GATHER_CMP.named("GatherCmpGreen").implies(GREEN),
    GATHER_CMP_FOUR.named("GatherCmpGreen").implies(GREEN),
    GATHER_CMP.named("GatherCmpBlue").implies(BLUE),
    GATHER_CMP_FOUR.named("GatherCmpBlue").implies(BLUE),
    GATHER_CMP.named("GatherCmpAlpha").implies(ALPHA),
    GATHER_CMP_FOUR.named("GatherCmpAlpha").implies(ALPHA),
    feedback("WriteSamplerFeedback", Op::Feedback).takes(&[TEXTURE, SAMPLER, LOCATION]),
    feedback("WriteSamplerFeedbackBias", Op::Feedback).takes(&[TEXTURE, SAMPLER, LOCATION, BIAS]),
    feedback("WriteSamplerFeedbackGrad", Op::FeedbackGrad).takes(&[TEXTURE, SAMPLER, LOCATION, DDX, DDY]),
    feedback("WriteSamplerFeedbackLevel", Op::FeedbackLevel).takes(&[TEXTURE, SAMPLER, LOCATION, LOD]).optional(&[]),
    method("GatherRaw", Op::GatherRaw, On::FLAT).takes(&[SAMPLER, LOCATION]).optional(&[OFFSET, STATUS]).returns(Ty::Gathered)
        .says("The bits of the four texels that a bilinear filter would use."),

    dimensions(On::FILTERABLE.or(On::RW_TEXTURE).or(On::FEEDBACK)).takes(&[EXTENTS]).says("The size of the first level."),
    dimensions(On::FILTERABLE).takes(&[parameter("level", UINT, Slot::Level), EXTENTS, output("levels", UINT)])
        .says("The size of a level, and the number of levels."),
    dimensions(ANY_MULTISAMPLED).takes(&[EXTENTS, output("samples", UINT)]).says("The size, and the number of samples."),
    dimensions(On::TYPED_BUFFER).takes(&[output("count", UINT)]).says("The number of elements."),
    dimensions(On::RAW).takes(&[output("bytes", UINT)]).says("The size in bytes."),
    dimensions(On::STRUCTURED.or(On::APPEND).or(On::CONSUME)).takes(&[output("count", UINT), output("stride", UINT)])
        .says("The number of elements, and the bytes in each."),
    method("GetSamplePosition", Op::SamplePosition, ANY_MULTISAMPLED).takes(&[SAMPLE]).returns(Is(Float, 2))
        .says("Where a sample lies in its texel."),

    method("IncrementCounter", Op::IncrementCounter, On::COUNTED).returns(UINT).says("Adds one to the counter; gives the old count."),
    method("DecrementCounter", Op::DecrementCounter, On::COUNTED).returns(UINT).says("Takes one from the counter; gives the new count."),
    method("Append", Op::Append, On::APPEND).takes(&[parameter("value", Element, Slot::Value)]).says("Writes at the counter, and adds one to it."),
    method("Append", Op::Append, On::STREAM).takes(&[parameter("vertex", Element, Slot::Value)]).says("Adds a vertex to the strip."),
    method("Consume", Op::Consume, On::CONSUME).returns(Element).says("Takes one from the counter, and reads there."),
    method("RestartStrip", Op::RestartStrip, On::STREAM).says("Ends the strip."),

    atomic("InterlockedAdd", Op::AtomicAdd, WORD),
    atomic("InterlockedAnd", Op::AtomicAnd, WORD),
    atomic("InterlockedOr", Op::AtomicOr, WORD),
    atomic("InterlockedXor", Op::AtomicXor, WORD),
    atomic("InterlockedMin", Op::AtomicMin, WORD),
    atomic("InterlockedMax", Op::AtomicMax, WORD),
    atomic("InterlockedExchange", Op::AtomicExchange, WORD),
    compare_store("InterlockedCompareStore", WORD),
    compare_exchange("InterlockedCompareExchange", WORD),
    atomic("InterlockedAdd64", Op::AtomicAdd, LONG),
    atomic("InterlockedAnd64", Op::AtomicAnd, LONG),
    atomic("InterlockedOr64", Op::AtomicOr, LONG),
    atomic("InterlockedXor64", Op::AtomicXor, LONG),
    atomic("InterlockedMin64", Op::AtomicMin, LONG),
    atomic("InterlockedMax64", Op::AtomicMax, LONG),
    atomic("InterlockedExchange64", Op::AtomicExchange, LONG),
    compare_store("InterlockedCompareStore64", LONG),
    compare_exchange("InterlockedCompareExchange64", LONG),
    atomic("InterlockedExchangeFloat", Op::AtomicExchange, REAL),
    compare_store("InterlockedCompareStoreFloatBitwise", REAL),
    compare_exchange("InterlockedCompareExchangeFloatBitwise", REAL),

    query("TraceRayInline", Op::QueryTrace, Ty::Void).takes(&[SCENE, RAY_FLAGS, INSTANCE_MASK, RAY]).says("Sets the query up for a ray. Nothing is traced yet."),
    query("Proceed", Op::QueryProceed, BOOL).says("Searches on. True if it has stopped at a candidate hit for the shader to judge."),
    query("Abort", Op::QueryAbort, Ty::Void).says("Ends the search."),
    query("CommitNonOpaqueTriangleHit", Op::QueryCommitTriangle, Ty::Void).says("Accepts the candidate triangle."),
    query("CommitProceduralPrimitiveHit", Op::QueryCommitProcedural, Ty::Void).takes(&[DISTANCE]).says("Accepts the candidate box, as hit at this distance."),
    query("RayFlags", Op::QueryFlags, UINT).says("The flags of the type and of the ray together."),
    query("WorldRayOrigin", Op::QueryWorldOrigin, FLOAT3).says("Of the ray, as it was given."),
    query("WorldRayDirection", Op::QueryWorldDirection, FLOAT3).says("Of the ray, as it was given."),
    query("RayTMin", Op::QueryNear, FLOAT).says("Of the ray, as it was given."),
    query("CandidateProceduralPrimitiveNonOpaque", Op::QueryIsNonOpaque, BOOL).says("Of the candidate hit."),
    candidate("CandidateType", Op::QueryStatus, UINT).says("Whether the candidate is a triangle or a box."),
    committed("CommittedStatus", Op::QueryStatus, UINT).says("Whether nothing, a triangle or a box has been hit."),
    candidate("CandidateTriangleRayT", Op::QueryDistance, FLOAT),
    committed("CommittedRayT", Op::QueryDistance, FLOAT),
    candidate("CandidateTriangleFrontFace", Op::QueryIsFrontFace, BOOL),
    candidate("CandidateTriangleBarycentrics", Op::QueryBarycentrics, Is(Float, 2)),
    candidate("CandidateInstanceIndex", Op::QueryInstanceIndex, UINT),
    candidate("CandidateInstanceID", Op::QueryInstanceId, UINT),
    candidate("CandidateInstanceContributionToHitGroupIndex", Op::QueryHitGroup, UINT),
    candidate("CandidateGeometryIndex", Op::QueryGeometryIndex, UINT),
    candidate("CandidatePrimitiveIndex", Op::QueryPrimitiveIndex, UINT),
    candidate("CandidateObjectRayOrigin", Op::QueryObjectOrigin, FLOAT3),
    candidate("CandidateObjectRayDirection", Op::QueryObjectDirection, FLOAT3),
    candidate("CandidateObjectToWorld3x4", Op::QueryObjectToWorld, TRANSFORM).transposed(),
    candidate("CandidateObjectToWorld4x3", Op::QueryObjectToWorld, TRANSFORM),
    candidate("CandidateWorldToObject3x4", Op::QueryWorldToObject, TRANSFORM).transposed(),
    candidate("CandidateWorldToObject4x3", Op::QueryWorldToObject, TRANSFORM),
    committed("CommittedTriangleFrontFace", Op::QueryIsFrontFace, BOOL),
    committed("CommittedTriangleBarycentrics", Op::QueryBarycentrics, Is(Float, 2)),
    committed("CommittedInstanceIndex", Op::QueryInstanceIndex, UINT),
    committed("CommittedInstanceID", Op::QueryInstanceId, UINT),
    committed("CommittedInstanceContributionToHitGroupIndex", Op::QueryHitGroup, UINT),
    committed("CommittedGeometryIndex", Op::QueryGeometryIndex, UINT),
    committed("CommittedPrimitiveIndex", Op::QueryPrimitiveIndex, UINT),
    committed("CommittedObjectRayOrigin", Op::QueryObjectOrigin, FLOAT3),
    committed("CommittedObjectRayDirection", Op::QueryObjectDirection, FLOAT3),
    committed("CommittedObjectToWorld3x4", Op::QueryObjectToWorld, TRANSFORM).transposed(),
    committed("CommittedObjectToWorld4x3", Op::QueryObjectToWorld, TRANSFORM),
    committed("CommittedWorldToObject3x4", Op::QueryWorldToObject, TRANSFORM).transposed(),
    committed("CommittedWorldToObject4x3", Op::QueryWorldToObject, TRANSFORM),

    recorded("IsMiss", Op::HitIsMiss, BOOL),
    recorded("IsHit", Op::HitIsHit, BOOL),
    recorded("IsNop", Op::HitIsNop, BOOL),
    recorded("GetRayFlags", Op::HitRayFlags, UINT),
    recorded("GetRayTMin", Op::HitNear, FLOAT),
    recorded("GetRayTCurrent", Op::HitDistance, FLOAT),
    recorded("GetWorldRayOrigin", Op::HitWorldOrigin, FLOAT3),
    recorded("GetWorldRayDirection", Op::HitWorldDirection, FLOAT3),
    recorded("GetObjectRayOrigin", Op::HitObjectOrigin, FLOAT3),
    recorded("GetObjectRayDirection", Op::HitObjectDirection, FLOAT3),
    recorded("GetObjectToWorld3x4", Op::HitObjectToWorld, TRANSFORM).transposed(),
    recorded("GetObjectToWorld4x3", Op::HitObjectToWorld, TRANSFORM),
    recorded("GetWorldToObject3x4", Op::HitWorldToObject, TRANSFORM).transposed(),
    recorded("GetWorldToObject4x3", Op::HitWorldToObject, TRANSFORM),
    recorded("GetGeometryIndex", Op::HitGeometryIndex, UINT),
    recorded("GetInstanceIndex", Op::HitInstanceIndex, UINT),
    recorded("GetInstanceID", Op::HitInstanceId, UINT),
    recorded("GetPrimitiveIndex", Op::HitPrimitiveIndex, UINT),
    recorded("GetHitKind", Op::HitHitKind, UINT),
    recorded("GetShaderTableIndex", Op::HitShader, UINT),
    recorded("GetAttributes", Op::HitAttributes, Ty::Void).takes(&[parameter("attributes", Ty::Struct, Slot::ReturnedPayload)]),
    recorded("LoadLocalRootTableConstant", Op::HitRootConstant, UINT).takes(&[parameter("offset", UINT, Slot::Index)])
        .says("Reads from the shader's record in the table."),
    recorded("SetShaderTableIndex", Op::HitWithShader, Ty::Void).takes(&[parameter("index", UINT, Slot::Shader)])
        .says("Chooses the shader that `Invoke` runs."),
];
