//! DXIL's operations, which are calls to `dx.op.*` functions with the operation's number first.

use stdlib::ShaderModel;

use crate::llvm::{Effect, Instruction, Module, Op, Type};

pub struct Definition {
    /// The function's name, which operations of one signature share.
    pub class: &'static str,
    /// The types that it is defined for; none if it has one form only.
    pub overloads: &'static [Type],
    pub effect: Effect,
    pub returns: Returns,
    pub model: ShaderModel,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Returns {
    Overload,
    Plain(Type),
    Handle,
    /// Four of the overload and a status.
    Texel,
    /// Sixteen bytes of the overload.
    Row,
    /// Four of the overload.
    Four,
    Struct(&'static str, &'static [Type]),
}

use Returns::*;

const NONE: &[Type] = &[];
const BOOL: &[Type] = &[Type::I1];
const I32: &[Type] = &[Type::I32];
const F32: &[Type] = &[Type::F32];
const F64: &[Type] = &[Type::F64];
const SHORT_FLOATS: &[Type] = &[Type::F16, Type::F32];
const SHORT_INTS: &[Type] = &[Type::I16, Type::I32];
const LONG_INTS: &[Type] = &[Type::I32, Type::I64];
const SHORT: &[Type] = &[Type::F16, Type::F32, Type::I16, Type::I32];
const FLOATS: &[Type] = &[Type::F16, Type::F32, Type::F64];
const INTS: &[Type] = &[Type::I16, Type::I32, Type::I64];
const NUMBERS: &[Type] = &[Type::F16, Type::F32, Type::F64, Type::I16, Type::I32, Type::I64];
const ANY: &[Type] = &[Type::F16, Type::F32, Type::F64, Type::I1, Type::I16, Type::I32, Type::I64];

const FOUR_INTS: Returns = Struct("dx.types.fouri32", &[Type::I32; 4]);
const DIMENSIONS: Returns = Struct("dx.types.Dimensions", &[Type::I32; 4]);
const POSITION: Returns = Struct("dx.types.SamplePos", &[Type::F32; 2]);
const WORDS: Returns = Struct("dx.types.splitdouble", &[Type::I32; 2]);

const fn pure(class: &'static str, overloads: &'static [Type]) -> Definition {
    Definition { class, overloads, effect: Effect::ReadNone, returns: Overload, model: ShaderModel(0) }
}

const fn reads(class: &'static str, overloads: &'static [Type]) -> Definition {
    Definition { effect: Effect::ReadOnly, ..pure(class, overloads) }
}

const fn texel(class: &'static str, overloads: &'static [Type]) -> Definition {
    reads(class, overloads).returns(Texel)
}

/// Wave operations count as writing too: that keeps them where they are.
const fn writes(class: &'static str, overloads: &'static [Type]) -> Definition {
    Definition { effect: Effect::Writes, ..pure(class, overloads) }
}

const fn command(class: &'static str, overloads: &'static [Type]) -> Definition {
    writes(class, overloads).gives(Type::VOID)
}

const fn barrier(class: &'static str, overloads: &'static [Type]) -> Definition {
    Definition { effect: Effect::NoDuplicate, ..command(class, overloads) }
}

impl Definition {
    const fn returns(self, returns: Returns) -> Definition {
        Definition { returns, ..self }
    }

    const fn gives(self, ty: Type) -> Definition {
        self.returns(Plain(ty))
    }

    const fn since(self, model: u8) -> Definition {
        Definition { model: ShaderModel(model), ..self }
    }
}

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

            /// The names of its parameters after the number, with commas between them.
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
    Sample = 60: texel("sample", SHORT),
        "srv,sampler,coord0,coord1,coord2,coord3,offset0,offset1,offset2,clamp";
    SampleBias = 61: texel("sampleBias", SHORT),
        "srv,sampler,coord0,coord1,coord2,coord3,offset0,offset1,offset2,bias,clamp";
    SampleLevel = 62: texel("sampleLevel", SHORT),
        "srv,sampler,coord0,coord1,coord2,coord3,offset0,offset1,offset2,LOD";
    SampleGrad = 63: texel("sampleGrad", SHORT),
        "srv,sampler,coord0,coord1,coord2,coord3,offset0,offset1,offset2,ddx0,ddx1,ddx2,ddy0,ddy1,ddy2,clamp";
    SampleCmp = 64: texel("sampleCmp", SHORT_FLOATS),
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
    RenderTargetGetSamplePosition = 76: reads("renderTargetGetSamplePosition", NONE).returns(POSITION),
        "index";
    RenderTargetGetSampleCount = 77: reads("renderTargetGetSampleCount", NONE).gives(Type::I32), "";
    AtomicBinOp = 78: writes("atomicBinOp", LONG_INTS), "handle,atomicOp,offset0,offset1,offset2,newValue";
    AtomicCompareExchange = 79: writes("atomicCompareExchange", LONG_INTS),
        "handle,offset0,offset1,offset2,compareValue,newValue";
    Barrier = 80: barrier("barrier", NONE), "barrierMode";
    CalculateLod = 81: reads("calculateLOD", F32).gives(Type::F32),
        "handle,sampler,coord0,coord1,coord2,clamped";
    Discard = 82: command("discard", NONE), "condition";
    DerivCoarseX = 83: pure("unary", SHORT_FLOATS), "value";
    DerivCoarseY = 84: pure("unary", SHORT_FLOATS), "value";
    DerivFineX = 85: pure("unary", SHORT_FLOATS), "value";
    DerivFineY = 86: pure("unary", SHORT_FLOATS), "value";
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
    LoadOutputControlPoint = 103: pure("loadOutputControlPoint", SHORT), "inputSigId,row,col,index";
    LoadPatchConstant = 104: pure("loadPatchConstant", SHORT), "inputSigId,row,col";
    DomainLocation = 105: pure("domainLocation", F32), "component";
    StorePatchConstant = 106: command("storePatchConstant", SHORT), "outputSigID,row,col,value";
    OutputControlPointId = 107: pure("outputControlPointID", I32), "";
    PrimitiveId = 108: pure("primitiveID", I32), "";
    WaveIsFirstLane = 110: writes("waveIsFirstLane", NONE).gives(Type::I1), "";
    WaveGetLaneIndex = 111: reads("waveGetLaneIndex", NONE).gives(Type::I32), "";
    WaveGetLaneCount = 112: pure("waveGetLaneCount", NONE).gives(Type::I32), "";
    WaveAnyTrue = 113: writes("waveAnyTrue", NONE).gives(Type::I1), "cond";
    WaveAllTrue = 114: writes("waveAllTrue", NONE).gives(Type::I1), "cond";
    WaveActiveAllEqual = 115: writes("waveActiveAllEqual", ANY).gives(Type::I1), "value";
    WaveActiveBallot = 116: writes("waveActiveBallot", NONE).returns(FOUR_INTS), "cond";
    WaveReadLaneAt = 117: writes("waveReadLaneAt", ANY), "value,lane";
    WaveReadLaneFirst = 118: writes("waveReadLaneFirst", ANY), "value";
    WaveActiveOp = 119: writes("waveActiveOp", ANY), "value,op,sop";
    WaveActiveBit = 120: writes("waveActiveBit", INTS), "value,op";
    WavePrefixOp = 121: writes("wavePrefixOp", NUMBERS), "value,op,sop";
    QuadReadLaneAt = 122: writes("quadReadLaneAt", ANY), "value,quadLane";
    QuadOp = 123: writes("quadOp", NUMBERS), "value,op";
    LegacyF32ToF16 = 130: pure("legacyF32ToF16", NONE).gives(Type::I32), "value";
    LegacyF16ToF32 = 131: pure("legacyF16ToF32", NONE).gives(Type::F32), "value";
    WaveAllBitCount = 135: writes("waveAllOp", NONE).gives(Type::I32), "value";
    WavePrefixBitCount = 136: writes("wavePrefixOp", NONE).gives(Type::I32), "value";
    AttributeAtVertex = 137: pure("attributeAtVertex", SHORT).since(1),
        "inputSigId,inputRowIndex,inputColIndex,VertexID";
    ViewId = 138: pure("viewID", I32).since(1), "";
    RawBufferLoad = 139: texel("rawBufferLoad", NUMBERS).since(2), "srv,index,elementOffset,mask,alignment";
    RawBufferStore = 140: command("rawBufferStore", NUMBERS).since(2),
        "uav,index,elementOffset,value0,value1,value2,value3,mask,alignment";
    Dot2AddHalf = 162: pure("dot2AddHalf", F32).since(4), "acc,ax,ay,bx,by";
    Dot4AddI8Packed = 163: pure("dot4AddPacked", I32).since(4), "acc,a,b";
    Dot4AddU8Packed = 164: pure("dot4AddPacked", I32).since(4), "acc,a,b";
    WaveMatch = 165: writes("waveMatch", NUMBERS).returns(FOUR_INTS).since(5), "value";
    WaveMultiPrefixOp = 166: writes("waveMultiPrefixOp", NUMBERS).since(5),
        "value,mask0,mask1,mask2,mask3,op,sop";
    WaveMultiPrefixBitCount = 167: writes("waveMultiPrefixBitCount", NONE).gives(Type::I32).since(5),
        "value,mask0,mask1,mask2,mask3";
    WriteSamplerFeedback = 174: command("writeSamplerFeedback", NONE).since(5),
        "feedbackTex,sampledTex,sampler,c0,c1,c2,c3,clamp";
    WriteSamplerFeedbackBias = 175: command("writeSamplerFeedbackBias", NONE).since(5),
        "feedbackTex,sampledTex,sampler,c0,c1,c2,c3,bias,clamp";
    WriteSamplerFeedbackLevel = 176: command("writeSamplerFeedbackLevel", NONE).since(5),
        "feedbackTex,sampledTex,sampler,c0,c1,c2,c3,lod";
    WriteSamplerFeedbackGrad = 177: command("writeSamplerFeedbackGrad", NONE).since(5),
        "feedbackTex,sampledTex,sampler,c0,c1,c2,c3,ddx0,ddx1,ddx2,ddy0,ddy1,ddy2,clamp";
    AnnotateHandle = 216: pure("annotateHandle", NONE).returns(Handle).since(6), "res,props";
    CreateHandleFromBinding = 217: pure("createHandleFromBinding", NONE).returns(Handle).since(6),
        "bind,index,nonUniformIndex";
    CreateHandleFromHeap = 218: pure("createHandleFromHeap", NONE).returns(Handle).since(6),
        "index,samplerHeap,nonUniformIndex";
    Unpack4x8 = 219: pure("unpack4x8", SHORT_INTS).returns(Four).since(6), "unpackMode,pk";
    Pack4x8 = 220: pure("pack4x8", SHORT_INTS).gives(Type::I32).since(6), "packMode,x,y,z,w";
    IsHelperLane = 221: reads("isHelperLane", BOOL).since(6), "";
    QuadVote = 222: writes("quadVote", BOOL).gives(Type::I1).since(7), "cond,op";
    TextureGatherRaw = 223: texel("textureGatherRaw", INTS).since(7),
        "srv,sampler,coord0,coord1,coord2,coord3,offset0,offset1";
    SampleCmpLevel = 224: texel("sampleCmpLevel", SHORT_FLOATS).since(7),
        "srv,sampler,coord0,coord1,coord2,coord3,offset0,offset1,offset2,compareValue,lod";
    TextureStoreSample = 225: command("textureStoreSample", SHORT).since(7),
        "srv,coord0,coord1,coord2,value0,value1,value2,value3,mask,sampleIdx";
    BarrierByMemoryType = 244: barrier("barrierByMemoryType", NONE).since(8), "MemoryTypeFlags,SemanticFlags";
    SampleCmpGrad = 254: texel("sampleCmpGrad", SHORT_FLOATS).since(8),
        "srv,sampler,coord0,coord1,coord2,coord3,offset0,offset1,offset2,compareValue,ddx0,ddx1,ddx2,ddy0,ddy1,ddy2,clamp";
    SampleCmpBias = 255: texel("sampleCmpBias", SHORT_FLOATS).since(8),
        "srv,sampler,coord0,coord1,coord2,coord3,offset0,offset1,offset2,compareValue,bias,clamp";
    StartVertexLocation = 256: pure("startVertexLocation", I32).since(8), "";
    StartInstanceLocation = 257: pure("startInstanceLocation", I32).since(8), "";
}

impl DxOp {
    /// The operation that an instruction calls, if it is a call.
    pub fn of(module: &Module, instruction: &Instruction) -> Option<DxOp> {
        let Op::Call(_) = instruction.op else { return None };
        DxOp::numbered(module.as_bits(*instruction.operands.first()?)?)
    }
}
