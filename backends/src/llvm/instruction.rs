//! Instructions. Each operation's discriminant is its code in LLVM's bitcode.

use codegen::ir::ScopeId;
use smallvec::SmallVec;

use super::{BlockId, FunctionId, MetadataId, Span, Type, Value};

#[derive(Clone, Debug)]
pub struct Instruction {
    pub op: Op,
    /// The result's type, `Type::VOID` if there is none.
    pub ty: Type,
    pub operands: SmallVec<[Value; 4]>,
    /// Where a branch goes, or where each operand of a phi comes from.
    pub blocks: Vec<BlockId>,
    pub span: Span,
    /// The scope, in the IR's function, that the instruction comes from.
    pub scope: ScopeId,
    /// Whether floating-point arithmetic may be reassociated: LLVM's `fast`.
    pub fast: bool,
    pub attachments: Vec<Attachment>,
}

/// Metadata on an instruction, such as `!dx.precise !3`.
#[derive(Clone, Copy, Debug)]
pub struct Attachment {
    pub kind: &'static str,
    pub node: MetadataId,
}

/// What an instruction does. Operands are in the order of LLVM's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Binary(BinaryOp),
    Compare(Predicate),
    Cast(CastOp),
    /// Operands: the condition, the value if true, the value if false.
    Select,
    ExtractValue(u32),
    Call(FunctionId),
    Phi,
    Alloca,
    /// Always `inbounds`: pointer, indices.
    GetElementPtr,
    Load,
    /// Operands: the value, the pointer.
    Store,
    /// Operands: the pointer, the value.
    Atomic(AtomicOp),
    /// Operands: the pointer, the expected value, the new value. Gives `{ old value, i1 }`.
    CompareExchange,
    /// No operand and one block, or a condition and two.
    Branch,
    /// The selector and the default block, then a constant and a block for each case.
    Switch,
    /// Takes the function's result, if it has one.
    Return,
    Unreachable,
    /// A function's parameter, which stands in no block. It is numbered like a result if it has no name,
    /// and is `inreg` for AMDGPU if it is the same for all lanes.
    Parameter {
        name: &'static str,
        is_uniform: bool,
    },
    /// Operands: the vector, the scalar, the index.
    InsertElement,
    /// Operands: the vector, the index.
    ExtractElement,
    /// Two vectors, and a constant vector of indices into them.
    ShuffleVector,
    /// Only in AMDGPU's dialect.
    Fence {
        scope: &'static str,
        order: &'static str,
    },
}

impl Op {
    pub fn is_terminator(self) -> bool {
        matches!(self, Op::Branch | Op::Switch | Op::Return | Op::Unreachable)
    }
}

/// As in bitcode, floats share the codes of the signed operations: `Div` is `sdiv` or `fdiv`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    UDiv,
    Div,
    URem,
    Rem,
    Shl,
    LShr,
    AShr,
    And,
    Or,
    Xor,
}

/// Comparisons of floats (`F`, then ordered or unordered) and of integers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Predicate {
    FOeq = 1,
    FOgt,
    FOge,
    FOlt,
    FOle,
    FOne,
    FOrd,
    FUno,
    FUeq,
    FUgt,
    FUge,
    FUlt,
    FUle,
    FUne,
    Eq = 32,
    Ne,
    Ugt,
    Uge,
    Ult,
    Ule,
    Sgt,
    Sge,
    Slt,
    Sle,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CastOp {
    Trunc,
    ZExt,
    SExt,
    FpToUi,
    FpToSi,
    UiToFp,
    SiToFp,
    FpTrunc,
    FpExt,
    Bitcast = 11,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AtomicOp {
    Xchg,
    Add,
    And = 3,
    Or = 5,
    Xor,
    Max,
    Min,
    UMax,
    UMin,
}
