//! The primitive operations: what operators, intrinsics and resource methods come down to, in the
//! typed program and in the IR alike. An operation is the same for signed, unsigned and float
//! operands; their type tells which.
//!
//! An operation with `out` arguments yields a tuple: its own result, unless it has none, and then
//! each of those. A tuple of one is just that value. So a load or sample is asked for its status
//! by giving it the type `(texel, uint)`.

use crate::op_row::Slot::*;
use crate::op_row::*;
use crate::{ShaderModel, Stages};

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

ops! {
    // Operators. Both operands have one type, shifts too.
    Add = each("add"),
    Sub = each("sub"),
    Mul = each("mul"),
    Div = each("div"),
    /// The remainder, which takes the sign of the dividend.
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
    /// Takes a condition, the value if true and the value if false. A scalar condition may choose between values of
    /// any type.
    Select = each("select"),
    /// Converts by value to the result's scalar type.
    Convert = each("convert"),
    /// Reinterprets the bits as the result's scalar type, which is as wide.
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
    /// Makes a double from its low word and its high word.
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
    /// The dot product of packed bytes, plus an accumulator. The bytes are signed if the result is.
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
    /// The handle at an index of the resource or sampler heap. Until formats are restored, a constant before the index
    /// may give its format.
    HeapHandle = pure("resource.from.heap").since(6),
    /// Only until handles are resolved: a constant format, and a resource that takes it if it comes from a heap and has
    /// none yet. The constant is modifiers in the typed program, and in the IR an index of the interface's list.
    WithFormat = pure("resource.with.format"),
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
    /// A texture's number of mip levels. The `Level` operand does not change the result: it lets a target share one
    /// query with `Size`.
    Levels = pure("resource.levels").slots(&[Handle, Level]),
    Samples = pure("resource.samples").slots(&[Handle]),
    /// The bytes from one matrix of a structured buffer to the next. It becomes a constant when formats are restored.
    Stride = pure("resource.stride").slots(&[Handle]),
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
    /// Discards the pixel. Execution goes on afterwards, as a helper lane.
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

    /// Stands for a call that cannot be compiled, and takes the constant number of the reason. It is an error
    /// unless it turns out to be dead.
    Refused = writes("refused"),

    // Libraries.
    /// A pointer to new memory that can be passed to another shader or library. Its value is undefined.
    Allocate = row("allocate", Effect::Varies),
    /// Calls an imported function. Takes its constant number, and a pointer for each of its parameters.
    CallImport = writes("call.import"),
    /// Takes the constant number of a format, and the values that it shows.
    Printf = writes("printf"),

    // The `vk` namespace.
    /// A device address and its constant alignment, as a pointer.
    Dereference = pure("dereference"),
    /// The constant number of an inline SPIR-V instruction, and its operands. It may write through any pointer.
    Inline = writes("inline"),
    /// An [`Op::Inline`] that only computes a number from numbers.
    InlineArithmetic = pure("inline.arithmetic"),
    /// A pointer to the inline SPIR-V variable that has this constant number.
    InlineVariable = pure("inline.variable"),
    /// Takes the constant number of a SPIR-V execution mode, and its literals.
    ExecutionMode = writes("execution.mode"),
    /// Takes the constant number of a SPIR-V execution mode, and constants or specialization constants.
    ExecutionModeId = writes("execution.mode.id"),
    /// The time on the clock of a constant scope.
    ReadClock = row("read.clock", Effect::Varies),

    // Ray-tracing pipelines.
    TraceRay = writes("trace.ray").slots(&[Handle, Flags, Mask, HitGroup, Stride, Shader, Origin, Near, Direction, Far, Payload]).only(Stages::TRACING).since(3),
    CallShader = writes("call.shader").slots(&[Shader, Payload]).only(Stages::TRACING.union(Stages::CALLABLE)).since(3),
    ReportHit = writes("report.hit").slots(&[Distance, HitKind, Payload]).only(Stages::INTERSECTION).since(3),
    /// Ends the shader, as does the next. After the passes, an exit from the function's body follows it.
    IgnoreHit = writes("ignore.hit").only(Stages::ANY_HIT).since(3),
    AcceptHit = writes("accept.hit").only(Stages::ANY_HIT).since(3),
    LaunchIndex = of_ray("launch.index", Stages::RAYS),
    LaunchSize = of_ray("launch.size", Stages::RAYS),
    RayFlags = of_ray("ray.flags", ON_RAY),
    WorldOrigin = of_ray("ray.world.origin", ON_RAY),
    WorldDirection = of_ray("ray.world.direction", ON_RAY),
    RayNear = of_ray("ray.near", ON_RAY),
    /// `RayTCurrent`, which each accepted `ReportHit` changes.
    RayFar = row("ray.far", Effect::Varies).only(ON_RAY).since(3),
    ObjectOrigin = of_ray("hit.object.origin", Stages::HITS),
    ObjectDirection = of_ray("hit.object.direction", Stages::HITS),
    /// A `float4x3`, as is the next.
    ObjectToWorld = of_ray("hit.object.to.world", Stages::HITS),
    WorldToObject = of_ray("hit.world.to.object", Stages::HITS),
    InstanceIndex = of_ray("hit.instance.index", Stages::HITS),
    /// The number that the application gave the instance.
    InstanceId = of_ray("hit.instance.id", Stages::HITS),
    GeometryIndex = of_ray("hit.geometry.index", Stages::HITS).since(5),
    PrimitiveIndex = of_ray("hit.primitive.index", Stages::HITS),
    HitKind = of_ray("hit.kind", Stages::ANY_HIT.union(Stages::CLOSEST_HIT)),

    // Ray queries.
    /// Makes a ray query with these constant flags, and gives the `uint` that stands for it.
    NewQuery = row("query.new", Effect::Varies).slots(&[Flags, QueryFlags]).since(5),
    QueryTrace = query_step("query.trace").slots(&[Query, Handle, Flags, Mask, Origin, Near, Direction, Far]),
    QueryProceed = query_step("query.proceed"),
    QueryAbort = query_step("query.abort"),
    QueryCommitTriangle = query_step("query.commit.triangle"),
    QueryCommitProcedural = query_step("query.commit.procedural").slots(&[Query, Distance]),
    QueryFlags = of_query("query.flags"),
    QueryWorldOrigin = of_query("query.world.origin"),
    QueryWorldDirection = of_query("query.world.direction"),
    QueryNear = of_query("query.near"),
    /// Whether the candidate is a procedural primitive that is not opaque.
    QueryIsNonOpaque = of_query("query.is.non.opaque"),
    /// `CandidateType` or `CommittedStatus`.
    QueryStatus = of_hit("query.status"),
    QueryDistance = of_hit("query.distance"),
    QueryIsFrontFace = of_hit("query.is.front.face"),
    QueryBarycentrics = of_hit("query.barycentrics"),
    QueryObjectOrigin = of_hit("query.object.origin"),
    QueryObjectDirection = of_hit("query.object.direction"),
    /// A `float4x3`, as is the next.
    QueryObjectToWorld = of_hit("query.object.to.world"),
    QueryWorldToObject = of_hit("query.world.to.object"),
    QueryInstanceIndex = of_hit("query.instance.index"),
    QueryInstanceId = of_hit("query.instance.id"),
    QueryGeometryIndex = of_hit("query.geometry.index"),
    QueryPrimitiveIndex = of_hit("query.primitive.index"),
    /// What the instance adds to the index of a hit group.
    QueryHitGroup = of_hit("query.hit.group"),

    // Hit objects. One is a `uint` that only these operations make and take. A constant is the empty one.
    HitNop = with_hit("hit.object.nop", Effect::Pure, &[]),
    HitMiss = with_hit("hit.object.miss", Effect::Pure, &[Flags, Shader, Origin, Near, Direction, Far]),
    HitFromQuery = with_hit("hit.object.from.query", Effect::Writes, &[Query, HitKind, Payload]),
    HitTrace = with_hit("hit.object.trace", Effect::Writes, &[Handle, Flags, Mask, HitGroup, Stride, Shader, Origin, Near, Direction, Far, Payload]),
    /// Gives a copy with another index in the shader table.
    HitWithShader = with_hit("hit.object.with.shader", Effect::Pure, &[Hit, Shader]),
    HitInvoke = with_hit("hit.object.invoke", Effect::Writes, &[Hit, Payload]),
    HitAttributes = with_hit("hit.object.attributes", Effect::Writes, &[Hit, Payload]),
    /// Reads a constant of the hit's local root table, at the byte offset `Index`.
    HitRootConstant = with_hit("hit.object.root.constant", Effect::Varies, &[Hit, Index]),
    Reorder = with_hit("reorder", Effect::Writes, &[Hit, Hint, HintBits]).only(Stages::RAY_GENERATION),
    HitIsMiss = of_hit_object("hit.object.get.is.miss"),
    HitIsHit = of_hit_object("hit.object.get.is.hit"),
    HitIsNop = of_hit_object("hit.object.get.is.nop"),
    HitRayFlags = of_hit_object("hit.object.get.flags"),
    HitNear = of_hit_object("hit.object.get.near"),
    HitDistance = of_hit_object("hit.object.get.distance"),
    HitWorldOrigin = of_hit_object("hit.object.get.world.origin"),
    HitWorldDirection = of_hit_object("hit.object.get.world.direction"),
    HitObjectOrigin = of_hit_object("hit.object.get.object.origin"),
    HitObjectDirection = of_hit_object("hit.object.get.object.direction"),
    HitObjectToWorld = of_hit_object("hit.object.get.object.to.world"),
    HitWorldToObject = of_hit_object("hit.object.get.world.to.object"),
    HitGeometryIndex = of_hit_object("hit.object.get.geometry.index"),
    HitInstanceIndex = of_hit_object("hit.object.get.instance.index"),
    HitInstanceId = of_hit_object("hit.object.get.instance.id"),
    HitPrimitiveIndex = of_hit_object("hit.object.get.primitive.index"),
    HitHitKind = of_hit_object("hit.object.get.kind"),
    HitShader = of_hit_object("hit.object.get.shader"),

    // Meshes.
    /// The numbers of vertices and of primitives.
    SetMeshCounts = writes("mesh.set.counts").only(Stages::MESH).since(5),
    /// Only before the passes: a pointer to the `vertices`, `primitives` or `indices` with this constant number.
    MeshOutput = pure("mesh.output").only(Stages::MESH).since(5),
    /// Gives the primitive `Index` its vertices, a `uint2` or `uint3`. A point has a `uint`.
    EmitIndices = writes("mesh.emit.indices").slots(&[Index, Value]).only(Stages::MESH).since(5),
    /// Waits for the group first. Its payload is a whole `groupshared` variable, or comes from `allocate`.
    DispatchMesh = writes("mesh.dispatch").slots(&[GroupsX, GroupsY, GroupsZ, Payload]).only(Stages::AMPLIFICATION).since(5),
}

impl Op {
    fn row(self) -> &'static Row {
        &ROWS[self as usize]
    }

    /// The operation's name in the IR's text.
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

    /// Whether the operation's two operands may change places.
    pub fn is_commutative(self) -> bool {
        use Op::*;
        matches!(self, Add | Mul | And | Or | Xor | Equal | NotEqual | Min | Max | Dot)
    }

    /// Whether it runs other shaders or libraries, which may read and write any memory that they can reach.
    pub fn calls_out(self) -> bool {
        matches!(self, Op::CallImport | Op::Reorder | Op::Inline) || self.slots().contains(&Slot::Payload)
    }

    pub fn is_atomic(self) -> bool {
        self != Op::Store && self.effect() == Effect::Writes && self.slots().first() == Some(&Slot::Pointer)
    }

    /// Whether the operation ends the shader.
    pub fn ends_shader(self) -> bool {
        matches!(self, Op::IgnoreHit | Op::AcceptHit)
    }

    pub fn slots(self) -> &'static [Slot] {
        self.row().slots
    }

    /// The first shader model that has the operation.
    pub fn model(self) -> ShaderModel {
        ShaderModel(self.row().model)
    }

    pub fn stages(self) -> Stages {
        self.row().stages
    }
}
