//! The primitive operations: what operators, intrinsics and resource methods come down to, in the
//! typed program and in the IR alike. An operation is the same for signed, unsigned and float
//! operands; their type tells which.
//!
//! An operation with `out` arguments yields a tuple: its own result, unless it has none, and then
//! each of those. A tuple of one is just that value. So a load or sample is asked for its status
//! by giving it the type `(texel, uint)`.

use crate::{ShaderModel, Stages};

/// What an operation does besides giving its result. Passes ask this, and never list operations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Nothing. It may be merged, moved, speculated or dropped.
    Pure,
    /// Reads the memory behind its first operand, so that writes matter unless that is read-only.
    Reads,
    /// Reads its neighbours in the quad. An earlier equal one may stand for it, but it must not
    /// move into or out of a branch.
    Derivative,
    /// Depends on which lanes arrive together. It may only be dropped when unused.
    Convergent,
    /// Changes something, or waits for others' changes. It stays where it is.
    Writes,
}

/// The role of an operand. An operation that lists slots has one operand for each, of which the
/// optional ones may be absent; any other operation takes its operands in the source's order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Slot {
    /// An operand of an operation without slots.
    Operand,
    Handle,
    Sampler,
    /// The texture whose sampling a feedback map records.
    Texture,
    Pointer,
    /// A byte offset.
    Address,
    /// The element of a structured buffer, or the row of a constant buffer.
    Index,
    /// With the array slice last.
    Coord,
    /// Only in the typed program: `Load`'s location, which lowering splits.
    CoordAndLevel,
    Level,
    Sample,
    /// Has no component for the array slice.
    Offset,
    Offset1,
    Offset2,
    Offset3,
    Compare,
    Bias,
    Ddx,
    Ddy,
    Clamp,
    /// The constant number of the component to gather.
    Channel,
    Value,
    /// Only in the typed program: an `out` argument.
    Result,
}

struct Row {
    name: &'static str,
    effect: Effect,
    componentwise: bool,
    slots: &'static [Slot],
    model: u8,
    stages: Stages,
}

impl Row {
    /// Works on each component alone, of those operands that have the result's form.
    const fn each(self) -> Row {
        Row { componentwise: true, ..self }
    }

    const fn slots(self, slots: &'static [Slot]) -> Row {
        Row { slots, ..self }
    }

    const fn since(self, model: u8) -> Row {
        Row { model, ..self }
    }

    const fn only(self, stages: Stages) -> Row {
        Row { stages, ..self }
    }
}

const fn row(name: &'static str, effect: Effect) -> Row {
    Row { name, effect, componentwise: false, slots: &[], model: 0, stages: Stages::all() }
}

const fn pure(name: &'static str) -> Row {
    row(name, Effect::Pure)
}

const fn each(name: &'static str) -> Row {
    pure(name).each()
}

const fn reads(name: &'static str, slots: &'static [Slot]) -> Row {
    row(name, Effect::Reads).slots(slots)
}

const fn writes(name: &'static str) -> Row {
    row(name, Effect::Writes)
}

const fn derivative(name: &'static str) -> Row {
    row(name, Effect::Derivative).only(Stages::QUADS)
}

const fn wave(name: &'static str) -> Row {
    row(name, Effect::Convergent)
}

const fn atomic(name: &'static str) -> Row {
    writes(name).slots(&[Pointer, Value])
}

macro_rules! ops {
    ($($(#[$doc:meta])* $op:ident = $row:expr,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Op { $($(#[$doc])* $op),* }

        static ROWS: &[Row] = &[$($row),*];

        impl Op {
            pub const ALL: &[Op] = &[$(Op::$op),*];
        }
    };
}

use Slot::*;

ops! {
    // Operators. Both operands have one type, shifts too.
    Add = each("add"),
    Sub = each("sub"),
    Mul = each("mul"),
    Div = each("div"),
    /// Takes the sign of the dividend.
    Rem = each("rem"),
    Neg = each("neg"),
    /// Bitwise, or logical on `bool`, as are the next three.
    Not = each("not"),
    And = each("and"),
    Or = each("or"),
    Xor = each("xor"),
    /// In the typed program the count wraps at the width. In the IR it is below the width.
    Shl = each("shl"),
    Shr = each("shr"),
    Equal = each("eq"),
    /// True where an operand is NaN. The other comparisons are then false.
    NotEqual = each("ne"),
    Less = each("lt"),
    LessEqual = each("le"),
    Greater = each("gt"),
    GreaterEqual = each("ge"),
    /// Condition, if true, if false. A scalar condition may choose between values of any type.
    Select = each("select"),
    /// To the result's scalar type, by value.
    Convert = each("convert"),
    /// To the result's scalar type, which is as wide.
    Bitcast = each("bitcast"),

    // Mathematics, as the intrinsic of that name.
    Abs = each("abs"),
    Acos = each("acos"),
    Asin = each("asin"),
    Atan = each("atan"),
    Atan2 = each("atan2"),
    Ceil = each("ceil"),
    Clamp = each("clamp"),
    Cos = each("cos"),
    Cosh = each("cosh"),
    Degrees = each("degrees"),
    Exp = each("exp"),
    Exp2 = each("exp2"),
    Floor = each("floor"),
    Fma = each("fma"),
    Fmod = each("fmod"),
    Frac = each("frac"),
    IsFinite = each("isfinite"),
    IsInf = each("isinf"),
    IsNan = each("isnan"),
    IsNormal = each("isnormal"),
    Ldexp = each("ldexp"),
    Lerp = each("lerp"),
    Log = each("log"),
    Log10 = each("log10"),
    Log2 = each("log2"),
    Mad = each("mad"),
    Max = each("max"),
    Min = each("min"),
    Pow = each("pow"),
    Radians = each("radians"),
    Rcp = each("rcp"),
    Round = each("round"),
    Rsqrt = each("rsqrt"),
    Saturate = each("saturate"),
    Sign = each("sign"),
    Sin = each("sin"),
    Sinh = each("sinh"),
    Smoothstep = each("smoothstep"),
    Sqrt = each("sqrt"),
    Step = each("step"),
    Tan = each("tan"),
    Tanh = each("tanh"),
    Trunc = each("trunc"),
    Frexp = pure("frexp"),
    Modf = pure("modf"),
    SinCos = pure("sincos"),
    All = pure("all"),
    Any = pure("any"),
    Cross = pure("cross"),
    Determinant = pure("determinant"),
    Distance = pure("distance"),
    Dot = pure("dot"),
    Dst = pure("dst"),
    FaceForward = pure("faceforward"),
    Length = pure("length"),
    Lit = pure("lit"),
    /// `mul` of a matrix with a matrix or a vector, on either side.
    MatrixProduct = pure("matrix.product"),
    Normalize = pure("normalize"),
    Reflect = pure("reflect"),
    Refract = pure("refract"),
    Transpose = pure("transpose"),

    // Bits and packing.
    CountBits = each("countbits"),
    FirstBitHigh = each("firstbithigh"),
    FirstBitLow = each("firstbitlow"),
    ReverseBits = each("reversebits"),
    F16ToF32 = each("f16tof32"),
    F32ToF16 = each("f32tof16"),
    /// Low word, high word.
    MakeDouble = each("double.make"),
    SplitDouble = pure("double.split"),
    AddUint64 = pure("add.uint64"),
    ColorToBytes = pure("color.to.bytes"),
    Msad4 = pure("msad4"),
    /// Two tessellation factors, each rounded as the partitioning asks.
    TessIsoline = pure("tess.isoline").only(Stages::HULL),
    /// From edge factors and a scale: the rounded edges, and the inside factors, rounded and not.
    TessAvg = pure("tess.avg").only(Stages::HULL),
    TessMax = pure("tess.max").only(Stages::HULL),
    TessMin = pure("tess.min").only(Stages::HULL),
    Dot2Add = pure("dot2add").since(4),
    /// Signed if its result is.
    Dot4AddPacked = pure("dot4add.packed").since(4),
    /// Four bytes, extended by the sign if the result is signed.
    Unpack = pure("unpack").since(6),
    Pack = pure("pack").since(6),
    PackClampSigned = pure("pack.clamp.signed").since(6),
    PackClampUnsigned = pure("pack.clamp.unsigned").since(6),

    // Memory. An atomic yields the old value.
    Load = reads("load", &[Pointer]),
    Store = writes("store").slots(&[Pointer, Value]),
    AtomicAdd = atomic("atomic.add"),
    AtomicAnd = atomic("atomic.and"),
    AtomicOr = atomic("atomic.or"),
    AtomicXor = atomic("atomic.xor"),
    AtomicMin = atomic("atomic.min"),
    AtomicMax = atomic("atomic.max"),
    AtomicExchange = atomic("atomic.exchange"),
    AtomicCompareExchange = writes("atomic.compare.exchange").slots(&[Pointer, Compare, Value]),
    /// Two constants: memory types and semantics, as shader model 6.8's `Barrier` takes them.
    Barrier = writes("barrier"),

    // Resources.
    /// Its operand, marked as an index that may differ between lanes.
    NonUniform = each("nonuniform"),
    /// The handle at an index of the resource or sampler heap.
    HeapHandle = pure("resource.from.heap").since(6),
    /// A pointer to a constant buffer's struct, or to a structured buffer's unbounded array.
    Contents = pure("resource.contents").slots(&[Handle]),
    /// A pointer for atomics to work on, as is the next. `Index` is for structured buffers.
    BytePointer = pure("resource.byte.pointer").slots(&[Handle, Index, Address]),
    TexelPointer = pure("resource.texel.pointer").slots(&[Handle, Coord, Sample]),
    /// A scalar or vector of a raw buffer; after buffers are lowered, of a structured one too.
    LoadBytes = reads("resource.load.bytes", &[Handle, Index, Address]),
    StoreBytes = writes("resource.store.bytes").slots(&[Handle, Index, Address, Value]),
    /// Sixteen bytes of a constant buffer, once buffers are lowered.
    LoadRow = reads("resource.load.row", &[Handle, Index]),
    /// A texel of a read-only texture that has mip levels.
    LoadLevel = reads("resource.load.level", &[Handle, Coord, Level, Offset]),
    /// A texel of a multisampled texture.
    LoadSample = reads("resource.load.sample", &[Handle, Coord, Sample, Offset]),
    /// A texel of a writable texture or of a typed buffer.
    LoadTexel = reads("resource.load.texel", &[Handle, Coord]),
    StoreTexel = writes("resource.store.texel").slots(&[Handle, Coord, Sample, Value]),
    LoadSubpass = reads("resource.load.subpass", &[Handle, Sample]).only(Stages::PIXEL),
    Sample = derivative("resource.sample").slots(&[Handle, Sampler, Coord, Offset, Compare, Bias, Clamp]),
    SampleLevel = reads("resource.sample.level", &[Handle, Sampler, Coord, Offset, Compare, Level]),
    SampleGrad = reads("resource.sample.grad", &[Handle, Sampler, Coord, Offset, Compare, Ddx, Ddy, Clamp]),
    Gather = reads("resource.gather", &[Handle, Sampler, Coord, Offset, Compare, Channel, Offset1, Offset2, Offset3]),
    Feedback = writes("resource.feedback").slots(&[Handle, Texture, Sampler, Coord, Bias, Clamp]).since(5).only(Stages::PIXEL),
    FeedbackLevel = writes("resource.feedback.level").slots(&[Handle, Texture, Sampler, Coord, Level]).since(5),
    FeedbackGrad = writes("resource.feedback.grad").slots(&[Handle, Texture, Sampler, Coord, Ddx, Ddy, Clamp]).since(5),
    GatherRaw = reads("resource.gather.raw", &[Handle, Sampler, Coord, Offset]).since(7),
    Lod = derivative("resource.lod").slots(&[Handle, Sampler, Coord]),
    LodUnclamped = derivative("resource.lod.unclamped").slots(&[Handle, Sampler, Coord]),
    /// Only in the typed program: `GetDimensions`, which lowering splits into the next three.
    Dimensions = pure("resource.dimensions").slots(&[Handle, Level]),
    /// A texture's extents, a raw buffer's bytes or another buffer's elements.
    Size = pure("resource.size").slots(&[Handle, Level]),
    /// `Level` does not change the result. It lets a target share one query with `Size`.
    Levels = pure("resource.levels").slots(&[Handle, Level]),
    Samples = pure("resource.samples").slots(&[Handle]),
    SamplePosition = pure("resource.sample.position").slots(&[Handle, Sample]),
    /// Yields the count before the change.
    IncrementCounter = writes("resource.counter.increment").slots(&[Handle]),
    /// Yields the count after the change.
    DecrementCounter = writes("resource.counter.decrement").slots(&[Handle]),
    /// Only in the typed program, as is the next. On a stream, `Handle` is the stream's number.
    Append = writes("append").slots(&[Handle, Value]),
    Consume = writes("consume").slots(&[Handle]),
    FullyMapped = pure("fully.mapped"),

    // Stages.
    Ddx = derivative("ddx").each(),
    Ddy = derivative("ddy").each(),
    DdxCoarse = derivative("ddx.coarse").each(),
    DdyCoarse = derivative("ddy.coarse").each(),
    DdxFine = derivative("ddx.fine").each(),
    DdyFine = derivative("ddy.fine").each(),
    Fwidth = derivative("fwidth").each(),
    /// Execution goes on afterwards, as a helper lane.
    Discard = writes("discard").only(Stages::PIXEL),
    Clip = writes("clip").only(Stages::PIXEL),
    IsHelperLane = wave("is.helper.lane"),
    /// The first operand of these four is the value of an input, or of a part of one.
    EvaluateCentroid = pure("evaluate.centroid").only(Stages::PIXEL),
    EvaluateAtSample = pure("evaluate.at.sample").only(Stages::PIXEL),
    EvaluateSnapped = pure("evaluate.snapped").only(Stages::PIXEL),
    AttributeAtVertex = pure("attribute.at.vertex").only(Stages::PIXEL).since(1),
    TargetSampleCount = pure("target.sample.count").only(Stages::PIXEL),
    TargetSamplePosition = pure("target.sample.position").only(Stages::PIXEL),
    /// Takes the stream's number, as does the next.
    EmitVertex = writes("emit.vertex").only(Stages::GEOMETRY),
    RestartStrip = writes("restart.strip").only(Stages::GEOMETRY),

    // Waves and quads.
    WaveLaneIndex = wave("wave.lane.index"),
    WaveLaneCount = pure("wave.lane.count"),
    WaveIsFirstLane = wave("wave.is.first.lane"),
    WaveAny = wave("wave.any"),
    WaveAll = wave("wave.all"),
    WaveAllEqual = wave("wave.all.equal").each(),
    WaveBallot = wave("wave.ballot"),
    WaveCountBits = wave("wave.count.bits"),
    WaveReadLane = wave("wave.read.lane").each(),
    WaveReadFirst = wave("wave.read.first").each(),
    WaveSum = wave("wave.sum").each(),
    WaveProduct = wave("wave.product").each(),
    WaveMin = wave("wave.min").each(),
    WaveMax = wave("wave.max").each(),
    WaveAnd = wave("wave.and").each(),
    WaveOr = wave("wave.or").each(),
    WaveXor = wave("wave.xor").each(),
    WavePrefixCountBits = wave("wave.prefix.count.bits"),
    WavePrefixSum = wave("wave.prefix.sum").each(),
    WavePrefixProduct = wave("wave.prefix.product").each(),
    WaveMatch = wave("wave.match").since(5),
    WaveMultiPrefixAnd = wave("wave.multi.prefix.and").since(5),
    WaveMultiPrefixOr = wave("wave.multi.prefix.or").since(5),
    WaveMultiPrefixXor = wave("wave.multi.prefix.xor").since(5),
    WaveMultiPrefixSum = wave("wave.multi.prefix.sum").since(5),
    WaveMultiPrefixProduct = wave("wave.multi.prefix.product").since(5),
    WaveMultiPrefixCountBits = wave("wave.multi.prefix.count.bits").since(5),
    QuadReadLane = wave("quad.read.lane").each().only(Stages::QUADS),
    QuadReadAcrossX = wave("quad.read.across.x").each().only(Stages::QUADS),
    QuadReadAcrossY = wave("quad.read.across.y").each().only(Stages::QUADS),
    QuadReadAcrossDiagonal = wave("quad.read.across.diagonal").each().only(Stages::QUADS),
    QuadAny = wave("quad.any").only(Stages::QUADS),
    QuadAll = wave("quad.all").only(Stages::QUADS),
}

impl Op {
    fn row(self) -> &'static Row {
        &ROWS[self as usize]
    }

    /// As the IR spells it.
    pub fn name(self) -> &'static str {
        self.row().name
    }

    pub fn named(name: &str) -> Option<Op> {
        Op::ALL.iter().copied().find(|op| op.name() == name)
    }

    pub fn effect(self) -> Effect {
        self.row().effect
    }

    /// Whether each component of the result depends only on the same component of the operands.
    /// A scalar operand beside wider ones, such as a lane number, serves every component.
    pub fn is_componentwise(self) -> bool {
        self.row().componentwise
    }

    /// Whether its two operands may change places.
    pub fn is_commutative(self) -> bool {
        use Op::*;
        matches!(self, Add | Mul | And | Or | Xor | Equal | NotEqual | Min | Max | Dot)
    }

    pub fn slots(self) -> &'static [Slot] {
        self.row().slots
    }

    /// The first shader model that has it.
    pub fn model(self) -> ShaderModel {
        ShaderModel(self.row().model)
    }

    pub fn stages(self) -> Stages {
        self.row().stages
    }
}
