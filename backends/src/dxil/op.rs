//! DXIL's operations, which are calls to `dx.op.*` functions with the operation's number first.

use stdlib::Stages;

use super::op_row::Returns::*;
use super::op_row::*;
use crate::llvm::{Instruction, Module, Op, Type};

macro_rules! operations {
    ($($op:ident = $number:literal: $definition:expr, $parameters:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum DxOp { $($op = $number),* }

        impl DxOp {
            fn numbered(number: u64) -> Option<DxOp> {
                match number {
                    $($number => Some(DxOp::$op),)*
                    _ => None,
                }
            }

            pub fn definition(self) -> &'static Definition {
                match self { $(DxOp::$op => &const { $definition }),* }
            }

            /// The names of the operation's parameters after its number, separated by commas.
            pub fn parameters(self) -> &'static str {
                match self { $(DxOp::$op => $parameters),* }
            }
        }
    };
}

operations! {
    LoadInput = 4: pure("loadInput", SHORT), "inputSigId,rowIndex,colIndex,gsVertexAxis";
    StoreOutput = 5: command("storeOutput", SHORT), "outputSigId,rowIndex,colIndex,value";
    FAbs = 6: pure("unary", FLOATS), "value";
    Saturate = 7: pure("unary", FLOATS), "value";
    IsNan = 8: pure("isSpecialFloat", F32).gives(Type::I1), "value";
    IsInf = 9: pure("isSpecialFloat", F32).gives(Type::I1), "value";
    IsFinite = 10: pure("isSpecialFloat", F32).gives(Type::I1), "value";
    IsNormal = 11: pure("isSpecialFloat", F32).gives(Type::I1), "value";
    Cos = 12: pure("unary", SHORT_FLOATS), "value";
    Sin = 13: pure("unary", SHORT_FLOATS), "value";
    Tan = 14: pure("unary", SHORT_FLOATS), "value";
    Acos = 15: pure("unary", SHORT_FLOATS), "value";
    Asin = 16: pure("unary", SHORT_FLOATS), "value";
    Atan = 17: pure("unary", SHORT_FLOATS), "value";
    Hcos = 18: pure("unary", SHORT_FLOATS), "value";
    Hsin = 19: pure("unary", SHORT_FLOATS), "value";
    Htan = 20: pure("unary", SHORT_FLOATS), "value";
    Exp = 21: pure("unary", SHORT_FLOATS), "value";
    Frc = 22: pure("unary", SHORT_FLOATS), "value";
    Log = 23: pure("unary", SHORT_FLOATS), "value";
    Sqrt = 24: pure("unary", SHORT_FLOATS), "value";
    Rsqrt = 25: pure("unary", SHORT_FLOATS), "value";
    RoundNe = 26: pure("unary", SHORT_FLOATS), "value";
    RoundNi = 27: pure("unary", SHORT_FLOATS), "value";
    RoundPi = 28: pure("unary", SHORT_FLOATS), "value";
    RoundZ = 29: pure("unary", SHORT_FLOATS), "value";
    Bfrev = 30: pure("unary", INTS), "value";
    Countbits = 31: pure("unaryBits", INTS).gives(Type::I32), "value";
    FirstbitLo = 32: pure("unaryBits", INTS).gives(Type::I32), "value";
    FirstbitHi = 33: pure("unaryBits", INTS).gives(Type::I32), "value";
    FirstbitSHi = 34: pure("unaryBits", INTS).gives(Type::I32), "value";
    FMax = 35: pure("binary", FLOATS), "a,b";
    FMin = 36: pure("binary", FLOATS), "a,b";
    IMax = 37: pure("binary", INTS), "a,b";
    IMin = 38: pure("binary", INTS), "a,b";
    UMax = 39: pure("binary", INTS), "a,b";
    UMin = 40: pure("binary", INTS), "a,b";
    FMad = 46: pure("tertiary", FLOATS), "a,b,c";
    Fma = 47: pure("tertiary", F64), "a,b,c";
    IMad = 48: pure("tertiary", INTS), "a,b,c";
    UMad = 49: pure("tertiary", INTS), "a,b,c";
    Msad = 50: pure("tertiary", I32), "a,b,c";
    Bfi = 53: pure("quaternary", I32), "width,offset,value,replacedValue";
    Dot2 = 54: pure("dot2", SHORT_FLOATS), "ax,ay,bx,by";
    Dot3 = 55: pure("dot3", SHORT_FLOATS), "ax,ay,az,bx,by,bz";
    Dot4 = 56: pure("dot4", SHORT_FLOATS), "ax,ay,az,aw,bx,by,bz,bw";
    CreateHandle = 57: reads("createHandle", NONE).returns(Handle),
        "resourceClass,rangeId,index,nonUniformIndex";
    CBufferLoadLegacy = 59: reads("cbufferLoadLegacy", NUMBERS).returns(Row), "handle,regIndex";
    Sample = 60: texel("sample", SHORT).only(IN_QUADS),
        "srv,sampler,coord0,coord1,coord2,coord3,offset0,offset1,offset2,clamp";
    SampleBias = 61: texel("sampleBias", SHORT).only(IN_QUADS),
        "srv,sampler,coord0,coord1,coord2,coord3,offset0,offset1,offset2,bias,clamp";
    SampleLevel = 62: texel("sampleLevel", SHORT),
        "srv,sampler,coord0,coord1,coord2,coord3,offset0,offset1,offset2,LOD";
    SampleGrad = 63: texel("sampleGrad", SHORT),
        "srv,sampler,coord0,coord1,coord2,coord3,offset0,offset1,offset2,ddx0,ddx1,ddx2,ddy0,ddy1,ddy2,clamp";
    SampleCmp = 64: texel("sampleCmp", SHORT_FLOATS).only(IN_QUADS),
        "srv,sampler,coord0,coord1,coord2,coord3,offset0,offset1,offset2,compareValue,clamp";
    SampleCmpLevelZero = 65: texel("sampleCmpLevelZero", SHORT_FLOATS),
        "srv,sampler,coord0,coord1,coord2,coord3,offset0,offset1,offset2,compareValue";
    TextureLoad = 66: texel("textureLoad", SHORT),
        "srv,mipLevelOrSampleCount,coord0,coord1,coord2,offset0,offset1,offset2";
    TextureStore = 67: command("textureStore", SHORT),
        "srv,coord0,coord1,coord2,value0,value1,value2,value3,mask";
    BufferLoad = 68: texel("bufferLoad", SHORT), "srv,index,wot";
    BufferStore = 69: command("bufferStore", SHORT), "uav,coord0,coord1,value0,value1,value2,value3,mask";
    BufferUpdateCounter = 70: writes("bufferUpdateCounter", NONE).gives(Type::I32), "uav,inc";
    CheckAccessFullyMapped = 71: reads("checkAccessFullyMapped", I32).gives(Type::I1), "status";
    GetDimensions = 72: reads("getDimensions", NONE).returns(DIMENSIONS), "handle,mipLevel";
    TextureGather = 73: texel("textureGather", SHORT),
        "srv,sampler,coord0,coord1,coord2,coord3,offset0,offset1,channel";
    TextureGatherCmp = 74: texel("textureGatherCmp", SHORT),
        "srv,sampler,coord0,coord1,coord2,coord3,offset0,offset1,channel,compareValue";
    Texture2DMsGetSamplePosition = 75: reads("texture2DMSGetSamplePosition", NONE).returns(POSITION),
        "srv,index";
    RenderTargetGetSamplePosition = 76: reads("renderTargetGetSamplePosition", NONE).returns(POSITION).only(Stages::PIXEL),
        "index";
    RenderTargetGetSampleCount = 77: reads("renderTargetGetSampleCount", NONE).gives(Type::I32).only(Stages::PIXEL), "";
    AtomicBinOp = 78: writes("atomicBinOp", LONG_INTS), "handle,atomicOp,offset0,offset1,offset2,newValue";
    AtomicCompareExchange = 79: writes("atomicCompareExchange", LONG_INTS),
        "handle,offset0,offset1,offset2,compareValue,newValue";
    Barrier = 80: barrier("barrier", NONE), "barrierMode";
    CalculateLod = 81: reads("calculateLOD", F32).gives(Type::F32).only(IN_QUADS),
        "handle,sampler,coord0,coord1,coord2,clamped";
    Discard = 82: command("discard", NONE).only(Stages::PIXEL), "condition";
    DerivCoarseX = 83: pure("unary", SHORT_FLOATS).only(IN_QUADS), "value";
    DerivCoarseY = 84: pure("unary", SHORT_FLOATS).only(IN_QUADS), "value";
    DerivFineX = 85: pure("unary", SHORT_FLOATS).only(IN_QUADS), "value";
    DerivFineY = 86: pure("unary", SHORT_FLOATS).only(IN_QUADS), "value";
    EvalSnapped = 87: pure("evalSnapped", SHORT_FLOATS),
        "inputSigId,inputRowIndex,inputColIndex,offsetX,offsetY";
    EvalSampleIndex = 88: pure("evalSampleIndex", SHORT_FLOATS),
        "inputSigId,inputRowIndex,inputColIndex,sampleIndex";
    EvalCentroid = 89: pure("evalCentroid", SHORT_FLOATS), "inputSigId,inputRowIndex,inputColIndex";
    SampleIndex = 90: pure("sampleIndex", I32), "";
    Coverage = 91: pure("coverage", I32), "";
    InnerCoverage = 92: pure("innerCoverage", I32), "";
    ThreadId = 93: pure("threadId", I32), "component";
    GroupId = 94: pure("groupId", I32), "component";
    ThreadIdInGroup = 95: pure("threadIdInGroup", I32), "component";
    FlattenedThreadIdInGroup = 96: pure("flattenedThreadIdInGroup", I32), "";
    EmitStream = 97: command("emitStream", NONE), "streamId";
    CutStream = 98: command("cutStream", NONE), "streamId";
    GsInstanceId = 100: pure("gsInstanceID", I32), "";
    MakeDouble = 101: pure("makeDouble", F64), "lo,hi";
    SplitDouble = 102: pure("splitDouble", F64).returns(WORDS), "value";
    LoadOutputControlPoint = 103: pure("loadOutputControlPoint", SHORT).only(Stages::HULL.union(Stages::DOMAIN)), "inputSigId,row,col,index";
    LoadPatchConstant = 104: pure("loadPatchConstant", SHORT).only(Stages::HULL.union(Stages::DOMAIN)), "inputSigId,row,col";
    DomainLocation = 105: pure("domainLocation", F32), "component";
    StorePatchConstant = 106: command("storePatchConstant", SHORT).only(Stages::HULL), "outputSigID,row,col,value";
    OutputControlPointId = 107: pure("outputControlPointID", I32).only(Stages::HULL), "";
    PrimitiveId = 108: pure("primitiveID", I32), "";
    WaveIsFirstLane = 110: wave("waveIsFirstLane", NONE).gives(Type::I1), "";
    WaveGetLaneIndex = 111: reads("waveGetLaneIndex", NONE).gives(Type::I32).of_wave(), "";
    WaveGetLaneCount = 112: pure("waveGetLaneCount", NONE).gives(Type::I32).of_wave(), "";
    WaveAnyTrue = 113: wave("waveAnyTrue", NONE).gives(Type::I1), "cond";
    WaveAllTrue = 114: wave("waveAllTrue", NONE).gives(Type::I1), "cond";
    WaveActiveAllEqual = 115: wave("waveActiveAllEqual", ANY).gives(Type::I1), "value";
    WaveActiveBallot = 116: wave("waveActiveBallot", NONE).returns(FOUR_INTS), "cond";
    WaveReadLaneAt = 117: wave("waveReadLaneAt", ANY), "value,lane";
    WaveReadLaneFirst = 118: wave("waveReadLaneFirst", ANY), "value";
    WaveActiveOp = 119: wave("waveActiveOp", ANY), "value,op,sop";
    WaveActiveBit = 120: wave("waveActiveBit", INTS), "value,op";
    WavePrefixOp = 121: wave("wavePrefixOp", NUMBERS), "value,op,sop";
    QuadReadLaneAt = 122: wave("quadReadLaneAt", ANY).only(IN_QUADS), "value,quadLane";
    QuadOp = 123: wave("quadOp", NUMBERS).only(IN_QUADS), "value,op";
    LegacyF32ToF16 = 130: pure("legacyF32ToF16", NONE).gives(Type::I32), "value";
    LegacyF16ToF32 = 131: pure("legacyF16ToF32", NONE).gives(Type::F32), "value";
    WaveAllBitCount = 135: wave("waveAllOp", NONE).gives(Type::I32), "value";
    WavePrefixBitCount = 136: wave("wavePrefixOp", NONE).gives(Type::I32), "value";
    AttributeAtVertex = 137: pure("attributeAtVertex", SHORT).since(1),
        "inputSigId,inputRowIndex,inputColIndex,VertexID";
    ViewId = 138: pure("viewID", I32).since(1), "";
    RawBufferLoad = 139: texel("rawBufferLoad", NUMBERS).since(2), "srv,index,elementOffset,mask,alignment";
    RawBufferStore = 140: command("rawBufferStore", NUMBERS).since(2),
        "uav,index,elementOffset,value0,value1,value2,value3,mask,alignment";
    InstanceId = 141: of_ray("instanceID", I32, Stages::HITS), "";
    InstanceIndex = 142: of_ray("instanceIndex", I32, Stages::HITS), "";
    HitKind = 143: of_ray("hitKind", I32, Stages::HITS), "";
    RayFlags = 144: of_ray("rayFlags", I32, ON_RAY), "";
    DispatchRaysIndex = 145: of_ray("dispatchRaysIndex", I32, Stages::RAYS), "col";
    DispatchRaysDimensions = 146: of_ray("dispatchRaysDimensions", I32, Stages::RAYS), "col";
    WorldRayOrigin = 147: of_ray("worldRayOrigin", F32, ON_RAY), "col";
    WorldRayDirection = 148: of_ray("worldRayDirection", F32, ON_RAY), "col";
    ObjectRayOrigin = 149: of_ray("objectRayOrigin", F32, Stages::HITS), "col";
    ObjectRayDirection = 150: of_ray("objectRayDirection", F32, Stages::HITS), "col";
    ObjectToWorld = 151: of_ray("objectToWorld", F32, Stages::HITS), "row,col";
    WorldToObject = 152: of_ray("worldToObject", F32, Stages::HITS), "row,col";
    RayTMin = 153: of_ray("rayTMin", F32, ON_RAY), "";
    RayTCurrent = 154: reads("rayTCurrent", F32).for_rays(ON_RAY), "";
    IgnoreHit = 155: ending("ignoreHit"), "";
    AcceptHitAndEndSearch = 156: ending("acceptHitAndEndSearch"), "";
    TraceRay = 157: command("traceRay", NONE).for_structs().for_rays(Stages::TRACING),
        "AccelerationStructure,RayFlags,InstanceInclusionMask,RayContributionToHitGroupIndex,\
         MultiplierForGeometryContributionToShaderIndex,MissShaderIndex,\
         Origin_X,Origin_Y,Origin_Z,TMin,Direction_X,Direction_Y,Direction_Z,TMax,payload";
    ReportHit = 158: writes("reportHit", NONE).gives(Type::I1).for_structs().for_rays(Stages::INTERSECTION),
        "THit,HitKind,Attributes";
    CallShader = 159: command("callShader", NONE).for_structs().for_rays(Stages::TRACING.union(Stages::CALLABLE)),
        "ShaderIndex,Parameter";
    CreateHandleForLib = 160: reads("createHandleForLib", NONE).returns(Handle).for_structs().since(3), "Resource";
    PrimitiveIndex = 161: of_ray("primitiveIndex", I32, Stages::HITS), "";
    Dot2AddHalf = 162: pure("dot2AddHalf", F32).since(4), "acc,ax,ay,bx,by";
    Dot4AddI8Packed = 163: pure("dot4AddPacked", I32).since(4), "acc,a,b";
    Dot4AddU8Packed = 164: pure("dot4AddPacked", I32).since(4), "acc,a,b";
    WaveMatch = 165: wave("waveMatch", NUMBERS).returns(FOUR_INTS).since(5), "value";
    WaveMultiPrefixOp = 166: wave("waveMultiPrefixOp", NUMBERS).since(5),
        "value,mask0,mask1,mask2,mask3,op,sop";
    WaveMultiPrefixBitCount = 167: wave("waveMultiPrefixBitCount", NONE).gives(Type::I32).since(5),
        "value,mask0,mask1,mask2,mask3";
    SetMeshOutputCounts = 168: command("setMeshOutputCounts", NONE).for_meshes(), "numVertices,numPrimitives";
    EmitIndices = 169: command("emitIndices", NONE).for_meshes(),
        "PrimitiveIndex,VertexIndex0,VertexIndex1,VertexIndex2";
    GetMeshPayload = 170: reads("getMeshPayload", NONE).for_structs().for_meshes(), "";
    StoreVertexOutput = 171: command("storeVertexOutput", SHORT).for_meshes(),
        "outputSigId,rowIndex,colIndex,value,vertexIndex";
    StorePrimitiveOutput = 172: command("storePrimitiveOutput", SHORT).for_meshes(),
        "outputSigId,rowIndex,colIndex,value,primitiveIndex";
    DispatchMesh = 173: command("dispatchMesh", NONE).for_structs().only(Stages::AMPLIFICATION).since(5),
        "threadGroupCountX,threadGroupCountY,threadGroupCountZ,payload";
    WriteSamplerFeedback = 174: command("writeSamplerFeedback", NONE).since(5).only(Stages::PIXEL.union(EXPORTED)),
        "feedbackTex,sampledTex,sampler,c0,c1,c2,c3,clamp";
    WriteSamplerFeedbackBias = 175: command("writeSamplerFeedbackBias", NONE).since(5).only(Stages::PIXEL.union(EXPORTED)),
        "feedbackTex,sampledTex,sampler,c0,c1,c2,c3,bias,clamp";
    WriteSamplerFeedbackLevel = 176: command("writeSamplerFeedbackLevel", NONE).since(5),
        "feedbackTex,sampledTex,sampler,c0,c1,c2,c3,lod";
    WriteSamplerFeedbackGrad = 177: command("writeSamplerFeedbackGrad", NONE).since(5),
        "feedbackTex,sampledTex,sampler,c0,c1,c2,c3,ddx0,ddx1,ddx2,ddy0,ddy1,ddy2,clamp";
    AllocateRayQuery = 178: writes("allocateRayQuery", NONE).gives(Type::I32).since(5), "constRayFlags";
    QueryTraceRayInline = 179: query_step("rayQuery_TraceRayInline"),
        "rayQueryHandle,accelerationStructure,rayFlags,instanceInclusionMask,\
         origin_X,origin_Y,origin_Z,tMin,direction_X,direction_Y,direction_Z,tMax";
    QueryProceed = 180: writes("rayQuery_Proceed", BOOL).since(5), "rayQueryHandle";
    QueryAbort = 181: query_step("rayQuery_Abort"), "rayQueryHandle";
    QueryCommitNonOpaqueTriangleHit = 182: query_step("rayQuery_CommitNonOpaqueTriangleHit"), "rayQueryHandle";
    QueryCommitProceduralPrimitiveHit = 183: query_step("rayQuery_CommitProceduralPrimitiveHit"),
        "rayQueryHandle,t";
    CommittedStatus = 184: query_scalar(I32), "rayQueryHandle";
    CandidateType = 185: query_scalar(I32), "rayQueryHandle";
    CandidateObjectToWorld = 186: QUERY_MATRIX, "rayQueryHandle,row,col";
    CandidateWorldToObject = 187: QUERY_MATRIX, "rayQueryHandle,row,col";
    CommittedObjectToWorld = 188: QUERY_MATRIX, "rayQueryHandle,row,col";
    CommittedWorldToObject = 189: QUERY_MATRIX, "rayQueryHandle,row,col";
    CandidateNonOpaque = 190: query_scalar(BOOL), "rayQueryHandle";
    CandidateFrontFace = 191: query_scalar(BOOL), "rayQueryHandle";
    CommittedFrontFace = 192: query_scalar(BOOL), "rayQueryHandle";
    CandidateBarycentrics = 193: QUERY_VECTOR, "rayQueryHandle,component";
    CommittedBarycentrics = 194: QUERY_VECTOR, "rayQueryHandle,component";
    QueryRayFlags = 195: query_scalar(I32), "rayQueryHandle";
    QueryWorldRayOrigin = 196: QUERY_VECTOR, "rayQueryHandle,component";
    QueryWorldRayDirection = 197: QUERY_VECTOR, "rayQueryHandle,component";
    QueryRayTMin = 198: query_scalar(F32), "rayQueryHandle";
    CandidateRayT = 199: query_scalar(F32), "rayQueryHandle";
    CommittedRayT = 200: query_scalar(F32), "rayQueryHandle";
    CandidateInstanceIndex = 201: query_scalar(I32), "rayQueryHandle";
    CandidateInstanceId = 202: query_scalar(I32), "rayQueryHandle";
    CandidateGeometryIndex = 203: query_scalar(I32), "rayQueryHandle";
    CandidatePrimitiveIndex = 204: query_scalar(I32), "rayQueryHandle";
    CandidateObjectRayOrigin = 205: QUERY_VECTOR, "rayQueryHandle,component";
    CandidateObjectRayDirection = 206: QUERY_VECTOR, "rayQueryHandle,component";
    CommittedInstanceIndex = 207: query_scalar(I32), "rayQueryHandle";
    CommittedInstanceId = 208: query_scalar(I32), "rayQueryHandle";
    CommittedGeometryIndex = 209: query_scalar(I32), "rayQueryHandle";
    CommittedPrimitiveIndex = 210: query_scalar(I32), "rayQueryHandle";
    CommittedObjectRayOrigin = 211: QUERY_VECTOR, "rayQueryHandle,component";
    CommittedObjectRayDirection = 212: QUERY_VECTOR, "rayQueryHandle,component";
    GeometryIndex = 213: of_ray("geometryIndex", I32, Stages::HITS).since(5), "";
    CandidateHitGroup = 214: query_scalar(I32), "rayQueryHandle";
    CommittedHitGroup = 215: query_scalar(I32), "rayQueryHandle";
    AnnotateHandle = 216: pure("annotateHandle", NONE).returns(Handle).since(6), "res,props";
    CreateHandleFromBinding = 217: pure("createHandleFromBinding", NONE).returns(Handle).since(6),
        "bind,index,nonUniformIndex";
    CreateHandleFromHeap = 218: pure("createHandleFromHeap", NONE).returns(Handle).since(6),
        "index,samplerHeap,nonUniformIndex";
    Unpack4x8 = 219: pure("unpack4x8", SHORT_INTS).returns(Four).since(6), "unpackMode,pk";
    Pack4x8 = 220: pure("pack4x8", SHORT_INTS).gives(Type::I32).since(6), "packMode,x,y,z,w";
    IsHelperLane = 221: reads("isHelperLane", BOOL).since(6), "";
    QuadVote = 222: wave("quadVote", BOOL).gives(Type::I1).since(7).only(IN_QUADS), "cond,op";
    TextureGatherRaw = 223: texel("textureGatherRaw", INTS).since(7),
        "srv,sampler,coord0,coord1,coord2,coord3,offset0,offset1";
    SampleCmpLevel = 224: texel("sampleCmpLevel", SHORT_FLOATS).since(7),
        "srv,sampler,coord0,coord1,coord2,coord3,offset0,offset1,offset2,compareValue,lod";
    TextureStoreSample = 225: command("textureStoreSample", SHORT).since(7),
        "srv,coord0,coord1,coord2,value0,value1,value2,value3,mask,sampleIdx";
    BarrierByMemoryType = 244: barrier("barrierByMemoryType", NONE).since(8), "MemoryTypeFlags,SemanticFlags";
    SampleCmpGrad = 254: texel("sampleCmpGrad", SHORT_FLOATS).since(8),
        "srv,sampler,coord0,coord1,coord2,coord3,offset0,offset1,offset2,compareValue,ddx0,ddx1,ddx2,ddy0,ddy1,ddy2,clamp";
    SampleCmpBias = 255: texel("sampleCmpBias", SHORT_FLOATS).since(8).only(IN_QUADS),
        "srv,sampler,coord0,coord1,coord2,coord3,offset0,offset1,offset2,compareValue,bias,clamp";
    StartVertexLocation = 256: pure("startVertexLocation", I32).since(8), "";
    StartInstanceLocation = 257: pure("startInstanceLocation", I32).since(8), "";
    AllocateRayQuery2 = 258: writes("allocateRayQuery2", NONE).gives(Type::I32).since(9),
        "constRayFlags,constRayQueryFlags";
    HitTraceRay = 262: writes("hitObject_TraceRay", NONE).returns(Hit).for_structs().for_hits(),
        "accelerationStructure,rayFlags,instanceInclusionMask,rayContributionToHitGroupIndex,\
         multiplierForGeometryContributionToHitGroupIndex,missShaderIndex,\
         Origin_X,Origin_Y,Origin_Z,TMin,Direction_X,Direction_Y,Direction_Z,TMax,payload";
    HitFromRayQuery = 263: reads("hitObject_FromRayQuery", NONE).returns(Hit).for_hits(), "rayQueryHandle";
    HitFromRayQueryWithAttrs = 264: reads("hitObject_FromRayQueryWithAttrs", NONE).returns(Hit).for_structs().for_hits(),
        "rayQueryHandle,HitKind,CommittedAttribs";
    HitMakeMiss = 265: pure("hitObject_MakeMiss", NONE).returns(Hit).for_hits(),
        "RayFlags,MissShaderIndex,Origin_X,Origin_Y,Origin_Z,TMin,Direction_X,Direction_Y,Direction_Z,TMax";
    HitMakeNop = 266: pure("hitObject_MakeNop", NONE).returns(Hit).for_hits(), "";
    HitInvoke = 267: command("hitObject_Invoke", NONE).for_structs().for_hits(), "hitObject,payload";
    MaybeReorderThread = 268: command("maybeReorderThread", NONE).for_rays(Stages::RAY_GENERATION).since(9),
        "hitObject,coherenceHint,numCoherenceHintBitsFromLSB";
    HitIsMiss = 269: hit_scalar(BOOL), "hitObject";
    HitIsHit = 270: hit_scalar(BOOL), "hitObject";
    HitIsNop = 271: hit_scalar(BOOL), "hitObject";
    HitRayFlags = 272: hit_scalar(I32), "hitObject";
    HitNear = 273: hit_scalar(F32), "hitObject";
    HitDistance = 274: hit_scalar(F32), "hitObject";
    HitWorldOrigin = 275: HIT_VECTOR, "hitObject,component";
    HitWorldDirection = 276: HIT_VECTOR, "hitObject,component";
    HitObjectOrigin = 277: HIT_VECTOR, "hitObject,component";
    HitObjectDirection = 278: HIT_VECTOR, "hitObject,component";
    HitObjectToWorld = 279: HIT_MATRIX, "hitObject,row,col";
    HitWorldToObject = 280: HIT_MATRIX, "hitObject,row,col";
    HitGeometryIndex = 281: hit_scalar(I32), "hitObject";
    HitInstanceIndex = 282: hit_scalar(I32), "hitObject";
    HitInstanceId = 283: hit_scalar(I32), "hitObject";
    HitPrimitiveIndex = 284: hit_scalar(I32), "hitObject";
    HitHitKind = 285: hit_scalar(I32), "hitObject";
    HitShader = 286: hit_scalar(I32), "hitObject";
    HitWithShader = 287: pure("hitObject_SetShaderTableIndex", NONE).returns(Hit).for_hits(),
        "hitObject,shaderTableIndex";
    HitRootConstant = 288: reads("hitObject_LoadLocalRootTableConstant", NONE).gives(Type::I32).for_hits(),
        "hitObject,offset";
    HitAttributes = 289: command("hitObject_Attributes", NONE).for_structs().for_hits(), "hitObject,attributes";
    RawBufferVectorLoad = 303: reads("rawBufferVectorLoad", NUMBERS).returns(Vector).since(9),
        "buf,index,elementOffset,alignment";
    RawBufferVectorStore = 304: command("rawBufferVectorStore", NUMBERS).since(9),
        "uav,index,elementOffset,value0,alignment";
    VectorReduceAnd = 309: pure("vectorReduce", BOOL).returns(Lane).since(9), "a";
    VectorReduceOr = 310: pure("vectorReduce", BOOL).returns(Lane).since(9), "a";
    FDot = 311: pure("dot", SHORT_FLOATS).returns(Lane).since(9), "a,b";
}

impl DxOp {
    /// Whether the operation takes differences across a quad.
    pub fn is_derivative(self) -> bool {
        self.definition().callers == IN_QUADS && !self.definition().is_wave
    }

    /// Whether it has no form for long vectors, though HLSL applies it to each component of one.
    pub fn is_only_for_scalars(self) -> bool {
        matches!(self, DxOp::LegacyF32ToF16 | DxOp::LegacyF16ToF32 | DxOp::MakeDouble)
    }

    /// The operation that an instruction calls, if it calls one.
    pub fn of(module: &Module, instruction: &Instruction) -> Option<DxOp> {
        let Op::Call(callee) = instruction.op else { return None };
        module.function_name(callee).strip_prefix("dx.op.")?;
        DxOp::numbered(module.as_bits(*instruction.operands.first()?)?)
    }
}

/// `%dx.types.Handle`
pub fn handle_type(module: &mut Module) -> Type {
    let pointer = module.pointer_type(Type::I8, 0);
    module.struct_type("dx.types.Handle", &[pointer])
}

/// `%dx.types.HitObject`
pub fn hit_type(module: &mut Module) -> Type {
    let pointer = module.pointer_type(Type::I8, 0);
    module.struct_type("dx.types.HitObject", &[pointer])
}
