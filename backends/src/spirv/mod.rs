//! The SPIR-V back end: one walk over each entry point's optimised IR, which writes one function.
//!
//! The walk is generous. It emits every helper that an instruction might need, and looks through
//! what it has emitted to form shuffles and whole access chains. The [`writer`] then sweeps away what
//! nothing used, and [`features`] reads the capabilities off what is left.
//!
//! Pointers and handles emit nothing where they are defined: each access works out its [`memory::Chain`].
//! A `floatRxC` is R columns of C components, so that SPIR-V's columns are the IR's rows.
//!
//! The walk finds no faults: [`RULES`] have refused all that it cannot translate. [`check_output`] then holds the
//! result to the limits that only it can show.

mod addresses;
mod arithmetic;
mod atomics;
mod attributes;
mod buffers;
mod builtins;
mod composites;
mod control;
mod debug;
mod descriptors;
mod entry;
mod exits;
mod features;
mod finish;
mod formats;
mod images;
mod inline;
mod linkage;
mod listing;
mod load;
mod memory;
mod meshes;
mod modes;
mod names;
mod ordering;
mod packing;
mod payloads;
mod raw;
mod rays;
mod rules;
mod types;
mod varyings;
mod waves;
mod writer;

use codegen::ir::listing::{ListedLine, render};
use codegen::ir::{
    EntryPoint, Flags, Function, FunctionId, Interface, Module, Opcode, ScopeId, Sources, Span, Type, Value,
};
use config::Options;
use rspirv::binary::Assemble;
use rspirv::dr;
use rspirv::spirv::{self as spv, Decoration, StorageClass, Word};
pub use rules::{RULES, check_output};
use rustc_hash::FxHashMap;
use stdlib::{Op, Scalar, Slot, Stage};
use writer::{FirstNeeds, Ids, Provenance, SpannedCode, Writer};

/// The words before a module's first instruction.
const HEADER_WORDS: usize = 5;

/// A compiled module.
#[derive(Debug)]
pub struct SpirvModule {
    /// The sections before the functions.
    globals: dr::Module,
    functions: SpannedCode,
    /// The declaration of each variable that stands for a resource.
    declarations: FxHashMap<Word, Span>,
    /// The extensions that `-fspv-extension` must allow.
    extensions: FirstNeeds<&'static str>,
    /// The first entry point or export, where a fault with no place of its own is reported.
    whole_shader: Span,
}

impl SpirvModule {
    pub fn bytes(&self) -> Vec<u8> {
        let mut words = self.globals.assemble();
        self.functions.iter().for_each(|(instruction, _)| instruction.assemble_into(&mut words));
        let mut bytes = Vec::with_capacity(size_of_val(&words[..]));
        inline::restore_opcodes(&words).for_each(|word| bytes.extend_from_slice(&word.to_le_bytes()));
        bytes
    }

    /// The module as text that `spirv-as` reads.
    pub fn lines(&self) -> Vec<ListedLine> {
        listing::lines(&self.globals, &self.functions, &self.declarations)
    }
}

/// The listing of any compiler's module. An `Err` says why it cannot be read.
pub fn disassemble(bytes: &[u8]) -> Result<String, String> {
    let module = load::load(bytes)?;
    Ok(render(&listing::lines(&module, &[], &FxHashMap::default())))
}

/// Translates a module that has passed [`RULES`]. `sources` serves debug information.
pub fn emit(module: &Module, options: &Options, sources: &Sources) -> SpirvModule {
    let no_function = Function::default();
    let mut emitter = Emitter::new(module, options, &no_function);
    emitter.require_needs(&module.interface.inline.needs);
    for (id, entry) in module.interface.entry_points.iter() {
        emitter.entry_point(entry, module.entry_code[id]);
    }
    for (id, linked) in module.interface.exports.iter() {
        emitter.export(linked, module.export_code[id]);
    }
    let entries = module.interface.entry_points.values().map(|entry| entry.span);
    let main =
        entries.chain(module.interface.exports.values().map(|export| export.span)).next().unwrap_or_default();
    if options.describes_variables() {
        debug::frames::add(&mut emitter, main, sources);
    }
    finish::finish(emitter.w, main, options, sources)
}

struct Emitter<'a> {
    module: &'a Module,
    interface: &'a Interface,
    options: &'a Options,
    w: Writer,
    /// The variable of each `groupshared` global and constant table.
    variables: FxHashMap<(Opcode, StorageClass, Option<Word>), Word>,
    types: types::TypeIds,
    composites: composites::KnownParts,
    descriptors: descriptors::Descriptors,
    buffers: buffers::BufferBlocks,
    /// What each note in the code says.
    noted: Vec<debug::notes::NotedObject>,

    /// The function being translated. The fields from here on are about it.
    function: &'a Function,
    /// The entry point that is being translated. `None` in a function that a library exports.
    entry: Option<&'a EntryPoint>,
    /// The id of each value, or 0.
    ids: Vec<Word>,
    varyings: varyings::StageVariables,
    payloads: payloads::Payloads,
    blocks: control::BlockCursor,
}

impl<'a> Emitter<'a> {
    fn new(module: &'a Module, options: &'a Options, function: &'a Function) -> Self {
        Emitter {
            module,
            interface: &module.interface,
            options,
            w: Writer::new(
                options.vulkan.environment.spirv_minor(),
                options.vulkan.memory_model || inline::needs_memory_model(&module.interface.inline),
            ),
            variables: FxHashMap::default(),
            types: types::TypeIds::default(),
            composites: composites::KnownParts::default(),
            descriptors: descriptors::Descriptors::default(),
            buffers: buffers::BufferBlocks::default(),
            noted: Vec::new(),
            function,
            entry: None,
            ids: Vec::new(),
            varyings: varyings::StageVariables::default(),
            payloads: payloads::Payloads::default(),
            blocks: control::BlockCursor::default(),
        }
    }

    /// Starts a SPIR-V function for the IR's function `id`, and its first block.
    fn begin_function(&mut self, name: &str, id: FunctionId, span: Span) {
        self.function = &self.module.functions[id];
        self.entry = self.module.entry_of(self.function);
        self.varyings = varyings::StageVariables::default();
        self.payloads = payloads::Payloads::default();
        self.w.begin_function(name);
        self.w.provenance = Provenance { span, scope: Some((id, ScopeId::BODY)) };
        let first_block = self.w.fresh();
        self.start(first_block);
        self.declare_payloads();
    }

    /// The current entry point. It panics in an exported function, so it is for operations that only entry points
    /// have.
    fn entry(&self) -> &'a EntryPoint {
        self.entry.expect("the function is an entry point's")
    }

    fn stage(&self) -> Option<Stage> {
        self.entry.map(|entry| entry.stage)
    }

    fn ty(&self, value: Value) -> Type {
        self.function[value].ty
    }

    /// The id of a value that is neither a pointer nor a handle.
    fn id(&mut self, value: Value) -> Word {
        if self.ids[value.index()] == 0 {
            self.ids[value.index()] = self.unplaced(value);
        }
        self.ids[value.index()]
    }

    fn ids(&mut self, values: &[Value]) -> Ids {
        values.iter().map(|&value| self.id(value)).collect()
    }

    /// The id of the operand of `value` that has the role `slot`.
    fn slot(&mut self, value: Value, slot: Slot) -> Option<Word> {
        self.function.slot(value, slot).map(|operand| self.id(operand))
    }

    /// The operand of `value` in `slot`, which the IR's verifier guarantees to be there.
    fn operand(&self, value: Value, slot: Slot) -> Value {
        self.function.slot(value, slot).expect("a required operand is present")
    }

    fn unplaced(&mut self, value: Value) -> Word {
        let ty = self.ty(value);
        match self.function[value].opcode {
            Opcode::Constant(bits) => self.constant(ty, bits),
            Opcode::Aggregate => {
                let parts =
                    self.function.operands(value).iter().map(|&part| match self.function[part].opcode {
                        // Many consumers refuse an undefined part of a constant.
                        Opcode::Undefined => self.zero(self.ty(part)),
                        _ => self.id(part),
                    });
                let parts: Ids = parts.collect();
                let ty = self.type_id(ty);
                self.w.constant_composite(ty, &parts)
            }
            Opcode::Specialization(id) => self.specialization(id),
            _ => self.undefined(ty),
        }
    }

    /// Translates an instruction that is not control flow.
    fn instruction(&mut self, value: Value) {
        let inst = self.function[value];
        let operands = self.function.operands(value);
        if inst.opcode == Opcode::Variable {
            let pointee = self.type_id(self.pointee(value));
            self.ids[value.index()] = self.w.variable(StorageClass::Function, pointee, None);
        }
        if inst.opcode == Opcode::Op(Op::Allocate) {
            self.allocate(value);
        }
        if self.is_opaque(inst.ty) {
            return;
        }
        let first_new = self.w.bound();
        let id = self.compute(value, operands);
        self.ids[value.index()] = id;
        if id >= first_new && !inst.flags.is_empty() {
            self.decorate_precision(value, id);
        }
    }

    fn decorate_precision(&mut self, value: Value, id: Word) {
        let inst = self.function[value];
        let (Opcode::Op(op), Some(numeric)) = (inst.opcode, inst.ty.numeric()) else { return };
        if inst.flags.contains(Flags::RELAXED)
            && numeric.scalar != Scalar::Bool
            && numeric.scalar.bits() == 32
        {
            self.w.mark(id, Decoration::RelaxedPrecision);
        }
        if inst.flags.contains(Flags::PRECISE) && numeric.scalar.is_float() && arithmetic::may_contract(op) {
            self.w.mark(id, Decoration::NoContraction);
        }
    }

    /// Emits a `construct`, an `extract`, an `insert` or an operation. Returns the id of its result, or 0 if there is
    /// none.
    fn compute(&mut self, value: Value, operands: &[Value]) -> Word {
        match self.function[value].opcode {
            Opcode::Construct => {
                let parts = self.ids(operands);
                self.construct(self.ty(value), &parts)
            }
            Opcode::Extract => {
                let whole = self.id(operands[0]);
                self.extract_at(whole, self.ty(operands[0]), operands[1])
            }
            Opcode::Insert => self.insert_value(operands[0], operands[1], operands[2]),
            Opcode::Op(op) => self.operation(op, value, operands),
            Opcode::Stop => self.stop(),
            other => unreachable!("the passes leave no {other:?}"),
        }
    }

    /// Emits the operation `op`. Returns the id of its result, or 0 if there is none.
    fn operation(&mut self, op: Op, value: Value, operands: &[Value]) -> Word {
        use Op::*;
        let ty = self.ty(value);
        if let Some(instruction) = rays::query_instruction(op) {
            return self.query_operation(op, instruction, value);
        }
        if let Some(builtin) = rays::builtin(op) {
            return self.load_builtin(builtin, ty);
        }
        match op {
            Inline | InlineArithmetic => self.inline_instruction(ty, operands),
            _ if ty == Type::VOID => {
                self.action(op, value, operands);
                0
            }
            NonUniform => self.id(operands[0]),
            Load => self.load_value(operands[0]),
            LoadBytes => self.load_bytes(value),
            IncrementCounter | DecrementCounter => self.change_counter(op, operands[0], ty),
            LoadLevel | LoadSample | LoadTexel | LoadSubpass => self.load_texel(op, value),
            Sample | SampleLevel | SampleGrad => self.sample(op, value),
            Gather => self.gather(value),
            Size | Levels | Samples | SamplePosition | Lod | LodUnclamped => self.query(op, value),
            EvaluateCentroid | EvaluateAtSample | EvaluateSnapped | AttributeAtVertex => {
                self.evaluate(op, operands[0], operands.get(1).copied())
            }
            ReportHit => self.report_hit(value),
            ReadClock => self.read_clock(ty, operands[0]),
            NewQuery => self.new_query(),
            IsFinite => self.is_finite(ty, operands[0]),
            IsHelperLane => self.is_helper_lane(),
            F16ToF32 | F32ToF16 | MakeDouble | SplitDouble => self.pack(op, ty, operands),
            _ if atomics::is_atomic(op) => self.atomic(op, value, operands),
            _ if waves::is_wave(op) => self.wave(op, ty, operands),
            _ => self.arithmetic(op, ty, operands),
        }
    }

    /// Emits an operation that has no result.
    fn action(&mut self, op: Op, value: Value, operands: &[Value]) {
        use Op::*;
        match op {
            Store => self.store_value(operands[0], operands[1]),
            StoreBytes => self.store_bytes(value),
            StoreTexel => self.store_texel(value),
            Barrier => self.barrier(value),
            Discard => self.discard(),
            EmitVertex | RestartStrip => self.stream_operation(op, operands[0]),
            TraceRay | CallShader => self.call_shaders(op, value),
            IgnoreHit | AcceptHit => self.end_any_hit(op),
            SetMeshCounts => self.set_mesh_counts(operands),
            EmitIndices => self.emit_indices(value),
            DispatchMesh => self.dispatch_mesh(value),
            ExecutionMode | ExecutionModeId => self.inline_mode(op, operands),
            Printf => self.printf(operands),
            _ => unreachable!("the rules refuse {op:?}"),
        }
    }

    /// Emits an instruction whose result has an IR type and whose operands are all ids.
    fn op(&mut self, op: spv::Op, ty: Type, operands: &[Word]) -> Word {
        let ty = self.type_id(ty);
        self.w.op(op, ty, operands, &[])
    }
}
