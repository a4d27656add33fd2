//! The shader's flags. The validator works them out again from the code and demands the same, so they are
//! computed from the finished module, by its rules.

use codegen::ir::ResourceId;
use codegen::ir::interface::{Direction, Interface};
use config::{Options, Profile};
use rustc_hash::FxHashMap;
use stdlib::{Class, ShaderModel, Stage, Stages, SystemValue};

use super::barrier;
use super::op::DxOp;
use super::resources::{Kind, Properties, Range, Resources};
use super::signature::Signatures;
use crate::llvm::{BinaryOp, CastOp, FunctionId, Instruction, Module, Op, SHARED, Type, TypeKind, Value};

bitflags::bitflags! {
    /// What a shader uses and how it was compiled, with the bits that metadata gives them.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Flags: u64 {
        const NOT_OPTIMISED = 1 << 0;
        const DOUBLES = 1 << 2;
        const EARLY_DEPTH_STENCIL = 1 << 3;
        const RAW_BUFFERS = 1 << 4;
        const LOW_PRECISION = 1 << 5;
        const DOUBLE_EXTENSIONS = 1 << 6;
        const MSAD = 1 << 7;
        const ALL_RESOURCES_BOUND = 1 << 8;
        const ARRAY_INDEX_FROM_ANY_STAGE = 1 << 9;
        const INNER_COVERAGE = 1 << 10;
        const STENCIL_REF = 1 << 11;
        const TILED_RESOURCES = 1 << 12;
        const TYPED_UAV_LOADS = 1 << 13;
        const MANY_UAVS = 1 << 15;
        const UAVS_AT_EVERY_STAGE = 1 << 16;
        const RASTERIZER_ORDERED = 1 << 18;
        const WAVES = 1 << 19;
        const INT64 = 1 << 20;
        const VIEW_ID = 1 << 21;
        const BARYCENTRICS = 1 << 22;
        const NATIVE_16_BIT = 1 << 23;
        const SHADING_RATE = 1 << 24;
        const RAY_TRACING_1_1 = 1 << 25;
        const SAMPLER_FEEDBACK = 1 << 26;
        const ATOMIC64_TYPED = 1 << 27;
        const ATOMIC64_SHARED = 1 << 28;
        const DERIVATIVES_IN_MESHES = 1 << 29;
        const RESOURCE_HEAP = 1 << 30;
        const SAMPLER_HEAP = 1 << 31;
        const ATOMIC64_HEAP = 1 << 32;
        const UAVS_DO_NOT_ALIAS = 1 << 33;
        const ADVANCED_TEXTURE_OPS = 1 << 34;
        const WRITABLE_MULTISAMPLED = 1 << 35;
        const COMPARE_WITH_GRADIENT_OR_BIAS = 1 << 37;
        const START_LOCATIONS = 1 << 38;
        /// This flag and the one below describe one function of a library, never a whole module.
        const DERIVATIVES = 1 << 39;
        const THREAD_GROUP = 1 << 40;
    }
}

/// What a device must support: the flag, its bit in the `SFI0` part, and the listing's words for it.
const FEATURES: &[(Flags, u32, &str)] = &[
    (Flags::DOUBLES, 0, "Double-precision floating point"),
    (Flags::UAVS_AT_EVERY_STAGE, 2, "UAVs at every shader stage"),
    (Flags::MANY_UAVS, 3, "64 UAV slots"),
    (Flags::LOW_PRECISION, 4, "Minimum-precision data types"),
    (Flags::DOUBLE_EXTENSIONS, 5, "Double-precision extensions for 11.1"),
    (Flags::MSAD, 6, "Shader extensions for 11.1"),
    (Flags::TILED_RESOURCES, 8, "Tiled resources"),
    (Flags::STENCIL_REF, 9, "PS Output Stencil Ref"),
    (Flags::INNER_COVERAGE, 10, "PS Inner Coverage"),
    (Flags::TYPED_UAV_LOADS, 11, "Typed UAV Load Additional Formats"),
    (Flags::RASTERIZER_ORDERED, 12, "Raster Ordered UAVs"),
    (Flags::ARRAY_INDEX_FROM_ANY_STAGE, 13, "Render target or viewport index from any stage"),
    (Flags::WAVES, 14, "Wave level operations"),
    (Flags::INT64, 15, "64-Bit integer"),
    (Flags::VIEW_ID, 16, "View Instancing"),
    (Flags::BARYCENTRICS, 17, "Barycentrics"),
    (Flags::NATIVE_16_BIT, 18, "Use native low precision"),
    (Flags::SHADING_RATE, 19, "Shading Rate"),
    (Flags::RAY_TRACING_1_1, 20, "Raytracing tier 1.1 features"),
    (Flags::SAMPLER_FEEDBACK, 21, "Sampler feedback"),
    (Flags::ATOMIC64_TYPED, 22, "64-bit Atomics on Typed Resources"),
    (Flags::ATOMIC64_SHARED, 23, "64-bit Atomics on Group Shared"),
    (Flags::DERIVATIVES_IN_MESHES, 24, "Derivatives in mesh and amplification shaders"),
    (Flags::RESOURCE_HEAP, 25, "Resource descriptor heap indexing"),
    (Flags::SAMPLER_HEAP, 26, "Sampler descriptor heap indexing"),
    (Flags::ATOMIC64_HEAP, 28, "64-bit Atomics on Heap Resources"),
    (Flags::ADVANCED_TEXTURE_OPS, 29, "Advanced Texture Ops"),
    (Flags::WRITABLE_MULTISAMPLED, 30, "Writeable MSAA Textures"),
    (Flags::COMPARE_WITH_GRADIENT_OR_BIAS, 31, "SampleCmp with gradient or bias"),
    (Flags::START_LOCATIONS, 32, "Extended command info"),
    (Flags::DERIVATIVES, 40, "Derivatives"),
    (Flags::THREAD_GROUP, 41, "A thread group"),
];

impl Flags {
    fn when(self, condition: bool) -> Flags {
        if condition { self } else { Flags::empty() }
    }

    /// The bit and the name of each feature that these flags call for.
    pub fn features(mut self) -> impl Iterator<Item = (u32, &'static str)> {
        // Sixteen-bit values need one of two features, and the option without such values needs neither.
        let is_native = self.contains(Flags::LOW_PRECISION | Flags::NATIVE_16_BIT);
        self.remove(if is_native { Flags::LOW_PRECISION } else { Flags::NATIVE_16_BIT });
        FEATURES.iter().filter(move |(flag, ..)| self.contains(*flag)).map(|&(_, bit, name)| (bit, name))
    }

    /// The features as the `SFI0` and `RDAT` parts hold them.
    pub fn feature_bits(self) -> u64 {
        self.features().map(|(bit, _)| 1 << bit).sum()
    }
}

/// The N of the validator 1.N whose formats and rules we follow. The oldest one that will do loads the most widely,
/// and 1.8 covers all shader models up to 6.8 with one set of formats.
pub fn validator(model: ShaderModel) -> u32 {
    model.0.max(8).into()
}

/// The flags of a whole module, and the resources on which there are 64-bit atomics.
pub fn of_module<'a>(
    module: &Module,
    interface: &Interface,
    options: &Options,
    entries: impl Iterator<Item = (Stage, &'a Signatures)>,
    resources: &Resources,
) -> (Flags, Vec<ResourceId>) {
    let mut scan = Scan::new(module, interface, resources, options.model);
    let mut flags = of_resources(resources, interface, options.profile)
        | Flags::NOT_OPTIMISED.when(!options.optimise)
        | Flags::ALL_RESOURCES_BOUND.when(options.all_resources_bound)
        | Flags::NATIVE_16_BIT.when(options.native_16_bit);
    let mut entries: FxHashMap<_, _> = (interface.entry_points.values().zip(entries))
        .map(|(point, entry)| (&*point.symbol, entry))
        .collect();
    for function in module.definitions() {
        flags |= scan.function(function, entries.remove(module.function_name(function)));
    }
    let may_alias = options.resources_may_alias || options.model < ShaderModel(7);
    flags.remove(Flags::UAVS_DO_NOT_ALIAS.when(may_alias) | Flags::DERIVATIVES | Flags::THREAD_GROUP);
    (flags, scan.atomic64)
}

fn of_signatures(signatures: &Signatures, stage: Stage) -> Flags {
    use SystemValue::*;
    let (inputs, outputs) = (&signatures[Direction::Input], &signatures[Direction::Output]);
    let has_array_index = [RenderTargetArrayIndex, ViewportArrayIndex].into_iter().any(|value| {
        stage != Stage::Pixel && inputs.has(value) || stage != Stage::Geometry && outputs.has(value)
    });
    Flags::ARRAY_INDEX_FROM_ANY_STAGE.when(has_array_index)
        | Flags::SHADING_RATE.when(inputs.has(ShadingRate) || outputs.has(ShadingRate))
        | Flags::BARYCENTRICS.when(inputs.has(Barycentrics))
        | Flags::STENCIL_REF.when(outputs.has(StencilRef))
}

fn of_resources(resources: &Resources, interface: &Interface, profile: Profile) -> Flags {
    const BEFORE_RASTERISING: Stages =
        Stages::VERTEX.union(Stages::HULL).union(Stages::DOMAIN).union(Stages::GEOMETRY);
    const FEW_UAVS: u64 = 8;
    let mut handles = resources.all().map(|range| interface.resources[range.resource].handle);
    let uavs = resources.list(Class::Uav);
    let slots: u64 = uavs.iter().map(|range| range.count.unwrap_or(u32::MAX)).map(u64::from).sum();
    let is_ordered = |range: &Range| interface.resources[range.resource].handle.kind.rasterizer_ordered;
    Flags::RAW_BUFFERS.when(handles.any(|handle| Kind::of(handle).is_untyped_buffer()))
        | Flags::RASTERIZER_ORDERED.when(uavs.iter().any(is_ordered))
        | Flags::MANY_UAVS.when(slots > FEW_UAVS)
        | Flags::UAVS_AT_EVERY_STAGE
            .when(slots > 0 && matches!(profile, Profile::Stage(stage) if BEFORE_RASTERISING.has(stage)))
}

/// A pass over the finished code that works out its [`Flags`].
pub struct Scan<'a> {
    module: &'a Module,
    interface: &'a Interface,
    resources: &'a Resources,
    model: ShaderModel,
    atomic64: Vec<ResourceId>,
}

impl<'a> Scan<'a> {
    pub fn new(
        module: &'a Module,
        interface: &'a Interface,
        resources: &'a Resources,
        model: ShaderModel,
    ) -> Self {
        Scan { module, interface, resources, model, atomic64: Vec::new() }
    }

    /// The flags of one function. `entry` has its stage and signatures, if it is an entry point.
    pub fn function(&mut self, function: FunctionId, entry: Option<(Stage, &Signatures)>) -> Flags {
        use DxOp::*;
        let module = self.module;
        let mut flags = Flags::empty();
        for instruction in module.body(function).map(|id| &module[id]) {
            let op = DxOp::of(module, instruction);
            // The validator overlooks these.
            if op.is_none() && matches!(instruction.op, Op::Call(_) | Op::InsertElement | Op::ExtractElement)
            {
                continue;
            }
            flags |= self.types(instruction);
            let Some(op) = op else { continue };
            flags |= self.call(op, instruction) | Flags::DERIVATIVES.when(op.is_derivative());
            // The validator lets the last sample of a function decide this one, and refuses anything else.
            if matches!(op, Sample | SampleBias | SampleGrad | SampleCmp | SampleCmpBias | SampleCmpGrad) {
                flags.set(Flags::COMPARE_WITH_GRADIENT_OR_BIAS, matches!(op, SampleCmpBias | SampleCmpGrad));
            }
        }
        let Some((stage, signatures)) = entry else { return flags };
        let is_of_mesh = matches!(stage, Stage::Mesh | Stage::Amplification);
        flags
            | of_signatures(signatures, stage)
            | Flags::DERIVATIVES_IN_MESHES.when(is_of_mesh && flags.contains(Flags::DERIVATIVES))
    }

    /// The flags that follow from the types of an instruction's result and operands.
    fn types(&self, instruction: &Instruction) -> Flags {
        use CastOp::{FpToSi, FpToUi, SiToFp, UiToFp};
        let is_extended =
            matches!(instruction.op, Op::Binary(BinaryOp::Div) | Op::Cast(FpToSi | FpToUi | SiToFp | UiToFp));
        let is_atomic = matches!(instruction.op, Op::Atomic(_) | Op::CompareExchange);
        let operands = instruction.operands.iter().map(|&operand| self.module.type_of(operand));
        let of_type = |ty| match ty {
            Type::F64 => Flags::DOUBLES | Flags::DOUBLE_EXTENSIONS.when(is_extended),
            Type::I64 => Flags::INT64 | Flags::ATOMIC64_SHARED.when(is_atomic),
            Type::F16 | Type::I16 => Flags::LOW_PRECISION,
            _ => Flags::THREAD_GROUP.when(matches!(self.module[ty], TypeKind::Pointer { space: SHARED, .. })),
        };
        operands.chain([instruction.ty]).map(of_type).collect()
    }

    fn call(&mut self, op: DxOp, call: &Instruction) -> Flags {
        use DxOp::*;
        let operands = &call.operands;
        let offsets = |first: usize| {
            Flags::ADVANCED_TEXTURE_OPS
                .when(operands[first..][..3].iter().any(|offset| matches!(offset, Value::Instruction(_))))
        };
        match op {
            CreateHandle | AnnotateHandle => {
                let handle = self.properties(call);
                let is_multisampled = handle.is(Kind::Texture2DMs) || handle.is(Kind::Texture2DMsArray);
                (Flags::UAVS_DO_NOT_ALIAS | Flags::WRITABLE_MULTISAMPLED.when(is_multisampled))
                    .when(handle.is_uav())
            }
            CreateHandleFromHeap if self.module.as_bits(operands[2]) == Some(0) => Flags::RESOURCE_HEAP,
            CreateHandleFromHeap => Flags::SAMPLER_HEAP,
            TextureLoad => self.load(call) | offsets(6),
            BufferLoad => self.load(call),
            SampleLevel | SampleCmpLevelZero => offsets(7),
            Sample | SampleBias | SampleGrad | SampleCmp | SampleCmpBias | SampleCmpGrad => {
                let clamp = operands[operands.len() - 1];
                let is_zero =
                    self.module.as_bits(clamp).is_some_and(|bits| f32::from_bits(bits as u32) == 0.0);
                offsets(7) | Flags::TILED_RESOURCES.when(!is_zero && !self.module.is_undef(clamp))
            }
            SampleCmpLevel | TextureGatherRaw | TextureStoreSample => Flags::ADVANCED_TEXTURE_OPS,
            AtomicBinOp | AtomicCompareExchange if call.ty == Type::I64 => self.wide_atomic(call),
            CheckAccessFullyMapped => Flags::TILED_RESOURCES,
            AllocateRayQuery | AllocateRayQuery2 | GeometryIndex => Flags::RAY_TRACING_1_1,
            // The validator looks into no vector for doubles.
            Fma => Flags::DOUBLE_EXTENSIONS.when(call.ty == Type::F64),
            Msad => Flags::MSAD,
            InnerCoverage => Flags::INNER_COVERAGE,
            ViewId => Flags::VIEW_ID,
            AttributeAtVertex => Flags::BARYCENTRICS,
            StartVertexLocation | StartInstanceLocation => Flags::START_LOCATIONS,
            WriteSamplerFeedback
            | WriteSamplerFeedbackBias
            | WriteSamplerFeedbackLevel
            | WriteSamplerFeedbackGrad => Flags::SAMPLER_FEEDBACK.when(validator(self.model) > 8),
            Barrier | BarrierByMemoryType => {
                Flags::THREAD_GROUP.when(barrier::needs_group(self.module, call))
            }
            _ => Flags::WAVES.when(op.definition().is_wave),
        }
    }

    fn load(&self, call: &Instruction) -> Flags {
        let handle = self.properties(self.handle(call));
        Flags::TYPED_UAV_LOADS.when(handle.is_uav() && handle.texel_width() > Some(1))
    }

    fn wide_atomic(&mut self, call: &Instruction) -> Flags {
        let annotation = self.handle(call);
        let creation = self.handle(annotation);
        let range = match DxOp::of(self.module, creation) {
            Some(DxOp::CreateHandleFromBinding) => {
                let [first, _, space] = self.fields(creation.operands[1]);
                let is_it = |range: &&Range| (range.registers.space, range.registers.first) == (space, first);
                self.resources.list(Class::Uav).iter().find(is_it)
            }
            Some(DxOp::CreateHandleForLib) => self.loaded_range(creation),
            _ => None,
        };
        self.atomic64.extend(range.map(|range| range.resource));
        Flags::ATOMIC64_HEAP.when(range.is_none())
            | Flags::ATOMIC64_TYPED.when(self.properties(annotation).texel_width().is_some())
    }

    /// The resource of a `createHandleForLib`. Like the validator, this finds none for an element of an array.
    fn loaded_range(&self, creation: &Instruction) -> Option<&'a Range> {
        self.resources.behind(self.module, self.module.as_instruction(creation.operands[1])?.operands[0])
    }

    /// The call that gave the handle on which `call` works.
    fn handle(&self, call: &Instruction) -> &'a Instruction {
        self.module.as_instruction(call.operands[1]).expect("a handle comes from a call")
    }

    /// What the call that makes or annotates a handle says of its resource.
    fn properties(&self, handle: &Instruction) -> Properties {
        let range = match DxOp::of(self.module, handle) {
            Some(DxOp::AnnotateHandle) => return Properties(self.fields(handle.operands[2])),
            Some(DxOp::CreateHandleForLib) => self.loaded_range(handle),
            _ => {
                let [class, id] = [1, 2].map(|index| self.number(handle.operands[index]) as usize);
                self.resources.list([Class::Srv, Class::Uav, Class::Cbv, Class::Sampler][class]).get(id)
            }
        };
        let of_range =
            |it: &Range| Properties::of(&self.interface.resources[it.resource], &self.interface.layouts);
        range.map_or(Properties([0; 2]), of_range)
    }

    fn number(&self, constant: Value) -> u32 {
        self.module.as_bits(constant).expect("a handle is described by constants") as u32
    }

    /// The first fields of a constant struct.
    fn fields<const N: usize>(&self, constant: Value) -> [u32; N] {
        let fields =
            self.module.as_constant(constant).expect("a handle is described by constants").operands();
        std::array::from_fn(|index| self.number(fields[index]))
    }
}
