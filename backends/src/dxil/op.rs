//! DXIL's operations, which are calls to `dx.op.*` functions with the operation's number first.

use crate::llvm::{Instruction, Module, Op};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DxOp {
    LoadInput = 4,
    StoreOutput = 5,
    Fma = 47,
    Msad = 50,
    CreateHandle = 57,
    Sample = 60,
    SampleBias = 61,
    SampleLevel = 62,
    SampleGrad = 63,
    SampleCmp = 64,
    SampleCmpLevelZero = 65,
    TextureLoad = 66,
    BufferLoad = 68,
    CheckAccessFullyMapped = 71,
    AtomicBinOp = 78,
    AtomicCompareExchange = 79,
    EvalSnapped = 87,
    EvalSampleIndex = 88,
    EvalCentroid = 89,
    InnerCoverage = 92,
    LoadOutputControlPoint = 103,
    LoadPatchConstant = 104,
    StorePatchConstant = 106,
    AttributeAtVertex = 137,
    ViewId = 138,
    AnnotateHandle = 216,
    CreateHandleFromHeap = 218,
    TextureGatherRaw = 223,
    SampleCmpLevel = 224,
    TextureStoreSample = 225,
    SampleCmpGrad = 254,
    SampleCmpBias = 255,
    StartVertexLocation = 256,
    StartInstanceLocation = 257,
}

impl DxOp {
    /// The operation that an instruction calls, if it is a call.
    pub fn of(module: &Module, instruction: &Instruction) -> Option<DxOp> {
        use DxOp::*;
        let Op::Call(_) = instruction.op else { return None };
        let number = module.as_bits(instruction.operands[0])?;
        [
            LoadInput,
            StoreOutput,
            Fma,
            Msad,
            CreateHandle,
            Sample,
            SampleBias,
            SampleLevel,
            SampleGrad,
            SampleCmp,
            SampleCmpLevelZero,
            TextureLoad,
            BufferLoad,
            CheckAccessFullyMapped,
            AtomicBinOp,
            AtomicCompareExchange,
            EvalSnapped,
            EvalSampleIndex,
            EvalCentroid,
            InnerCoverage,
            LoadOutputControlPoint,
            LoadPatchConstant,
            StorePatchConstant,
            AttributeAtVertex,
            ViewId,
            AnnotateHandle,
            CreateHandleFromHeap,
            TextureGatherRaw,
            SampleCmpLevel,
            TextureStoreSample,
            SampleCmpGrad,
            SampleCmpBias,
            StartVertexLocation,
            StartInstanceLocation,
        ]
        .into_iter()
        .find(|&op| op as u64 == number)
    }
}

/// What a listing says after a call.
pub fn comment(module: &Module, instruction: &Instruction) -> Option<String> {
    DxOp::of(module, instruction).map(|op| format!("{op:?}"))
}
