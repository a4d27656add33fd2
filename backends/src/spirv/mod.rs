//! The SPIR-V back end: one walk over the optimised IR that writes one function.
//!
//! The walk is generous. It emits every helper that an instruction might need, and looks through
//! what it has emitted to form shuffles and whole access chains. [`finish`] then sweeps away what
//! nothing used, and reads the capabilities off what is left.
//!
//! Pointers and handles emit nothing where they are defined: each access works out its [`memory::Place`].
//! A `floatRxC` is R columns of C components, so that SPIR-V's columns are the IR's rows.

mod arithmetic;
mod atomics;
mod composites;
mod control;
mod descriptors;
mod entry;
mod exits;
mod finish;
mod images;
mod listing;
mod memory;
mod packing;
mod raw;
mod types;
mod varyings;
mod waves;
mod writer;

use codegen::ir::listing::{ListedLine, render};
use codegen::ir::{
    Diagnostic, EntryCode, EntryId, EntryPoint, Flags, Function, Interface, Module, Opcode, Sources, Span,
    Type, Value,
};
use config::Options;
use rspirv::binary::Assemble;
use rspirv::dr;
use rspirv::spirv::{self as spv, Decoration, StorageClass, Word};
use rustc_hash::{FxHashMap, FxHashSet};
use stdlib::{Op, Scalar, Slot};
use writer::{Ids, Writer};

/// A compiled module.
#[derive(Debug)]
pub struct Output {
    module: dr::Module,
    /// One for each instruction of the function's blocks, labels included.
    spans: Vec<Span>,
    /// The declaration of each variable that stands for a resource.
    declarations: FxHashMap<Word, Span>,
}

impl Output {
    pub fn bytes(&self) -> Vec<u8> {
        self.module.assemble().iter().flat_map(|word| word.to_le_bytes()).collect()
    }

    /// The module as text that `spirv-as` reads.
    pub fn lines(&self) -> Vec<ListedLine> {
        listing::lines(&self.module, &self.spans, &self.declarations)
    }
}

/// The listing of any compiler's module. An `Err` says why it cannot be read.
pub fn disassemble(bytes: &[u8]) -> Result<String, String> {
    if !is_safe_to_load(bytes) {
        return Err("it is damaged or cut short".into());
    }
    let module = dr::load_bytes(bytes).map_err(|error| error.to_string())?;
    Ok(render(&listing::lines(&module, &[], &FxHashMap::default())))
}

/// rspirv panics at an instruction that runs past the end, and at some opcodes inside an `OpSpecConstantOp`.
fn is_safe_to_load(bytes: &[u8]) -> bool {
    use spv::Op::{Constant, SpecConstant, SpecConstantOp, Switch};
    let words: Vec<_> = bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
    let is = |word: u32, op| word & 0xFFFF == op as u32;
    let mut rest = words.get(5..).unwrap_or_default();
    while let Some(&first) = rest.first() {
        match rest.split_off(..(first >> 16) as usize) {
            None | Some([]) => return false,
            Some(&[_, _, _, inner, ..])
                if is(first, SpecConstantOp)
                    && [Constant, SpecConstant, SpecConstantOp, Switch].iter().any(|&op| is(inner, op)) =>
            {
                return false;
            }
            Some(_) => {}
        }
    }
    true
}

/// Translates a module that has been through the passes. `sources` serves debug information.
pub fn emit(module: &Module, options: &Options, sources: &Sources) -> Result<Output, Vec<Diagnostic>> {
    let (id, entry) = crate::only_entry(module)?;
    let mut emitter = Emitter::new(module, id, options);
    emitter.entry_point();
    if !emitter.diagnostics.is_empty() {
        return Err(emitter.diagnostics);
    }
    finish::finish(emitter.w, entry, options, sources).map_err(|error| vec![error])
}

type Fallible<T> = Result<T, Diagnostic>;

struct Emitter<'a> {
    module: &'a Module,
    interface: &'a Interface,
    entry: &'a EntryPoint,
    code: EntryCode,
    options: &'a Options,
    function: &'a Function,
    w: Writer,
    /// The id of each of the function's values, or 0.
    ids: Vec<Word>,
    /// The values that come from `NonUniformResourceIndex`.
    non_uniform: FxHashSet<Value>,
    /// The variable of each `groupshared` global and constant table.
    variables: FxHashMap<(Opcode, Option<Word>), Word>,
    types: types::Cache,
    composites: composites::Known,
    descriptors: descriptors::Declared,
    varyings: varyings::Declared,
    flow: control::Flow,
    diagnostics: Vec<Diagnostic>,
}

impl<'a> Emitter<'a> {
    fn new(module: &'a Module, id: EntryId, options: &'a Options) -> Self {
        Emitter {
            module,
            interface: &module.interface,
            options,
            entry: &module.interface.entry_points[id],
            code: module.entry_code[id],
            function: &module.functions[module.entry_code[id].main],
            w: Writer::new(options.vulkan.environment.spirv_minor()),
            ids: Vec::new(),
            non_uniform: FxHashSet::default(),
            variables: FxHashMap::default(),
            types: types::Cache::default(),
            composites: composites::Known::default(),
            descriptors: descriptors::Declared::default(),
            varyings: varyings::Declared::default(),
            flow: control::Flow::default(),
            diagnostics: Vec::new(),
        }
    }

    /// An error at the instruction being translated.
    fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(if self.w.span.is_none() { self.entry.span } else { self.w.span }, message)
    }

    fn unresolved(&self) -> Diagnostic {
        self.error("cannot tell at compile time which resource this is")
            .help("choose an index into an array of resources instead")
    }

    /// Records an error once, however often unrolling and inlining copied its cause.
    fn report(&mut self, error: Diagnostic) {
        if !self.diagnostics.contains(&error) {
            self.diagnostics.push(error);
        }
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

    /// An operand that the IR's verifier guarantees.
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
        let is_marked = |operand| self.non_uniform.contains(operand);
        if inst.opcode == Opcode::Op(Op::NonUniform)
            || !self.non_uniform.is_empty() && operands.iter().any(is_marked)
        {
            self.non_uniform.insert(value);
        }
        if inst.opcode == Opcode::Variable {
            let pointee = self.type_id(self.pointee(value));
            self.ids[value.index()] = self.w.variable(StorageClass::Function, pointee, None);
        }
        if self.is_opaque(inst.ty) {
            return;
        }
        let first_new = self.w.bound();
        match self.compute(value, operands) {
            Ok(id) => {
                self.ids[value.index()] = id;
                if id >= first_new && !inst.flags.is_empty() {
                    self.decorate_precision(value, id);
                }
            }
            Err(error) => self.report(error),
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

    /// The id of the result, or 0 if there is none.
    fn compute(&mut self, value: Value, operands: &[Value]) -> Fallible<Word> {
        match self.function[value].opcode {
            Opcode::Construct => {
                let parts = self.ids(operands);
                Ok(self.construct(self.ty(value), &parts))
            }
            Opcode::Extract => {
                let whole = self.id(operands[0]);
                Ok(self.extract_at(whole, self.ty(operands[0]), operands[1]))
            }
            Opcode::Insert => Ok(self.insert_value(operands[0], operands[1], operands[2])),
            Opcode::Op(op) => self.operation(op, value, operands),
            _ => Err(self.error("this cannot be expressed in SPIR-V")),
        }
    }

    fn operation(&mut self, op: Op, value: Value, operands: &[Value]) -> Fallible<Word> {
        use Op::*;
        let ty = self.ty(value);
        match op {
            NonUniform => Ok(self.id(operands[0])),
            Load => self.load_value(value, operands[0]),
            Store => self.store_value(operands[0], operands[1]).map(|()| 0),
            LoadBytes => self.load_bytes(value),
            StoreBytes => self.store_bytes(value).map(|()| 0),
            AtomicAdd
            | AtomicAnd
            | AtomicOr
            | AtomicXor
            | AtomicMin
            | AtomicMax
            | AtomicExchange
            | AtomicCompareExchange => self.atomic(op, value, operands),
            IncrementCounter | DecrementCounter => self.change_counter(op, operands[0], ty),
            Barrier => self.barrier(operands).map(|()| 0),
            LoadLevel | LoadSample | LoadTexel | LoadSubpass => self.load_texel(op, value),
            StoreTexel => self.store_texel(value).map(|()| 0),
            Sample | SampleLevel | SampleGrad => self.sample(op, value),
            Gather => self.gather(value),
            Size | Levels | Samples | SamplePosition | Lod | LodUnclamped => self.query(op, value),
            EvaluateCentroid | EvaluateAtSample | EvaluateSnapped | AttributeAtVertex => {
                self.evaluate(op, operands[0], operands.get(1).copied())
            }
            Discard | IsHelperLane | EmitVertex | RestartStrip => Ok(self.stage_operation(op, operands)),
            F16ToF32 | F32ToF16 | MakeDouble | SplitDouble => Ok(self.pack(op, ty, operands)),
            GatherRaw => Err(self.error("SPIR-V cannot gather raw texels")),
            TargetSampleCount | TargetSamplePosition => {
                Err(self.error("SPIR-V cannot ask about the render target's samples"))
            }
            _ if waves::is_wave(op) => self.wave(op, ty, operands),
            _ => self.arithmetic(op, ty, operands),
        }
    }

    /// An instruction whose result has an IR type and whose operands are all ids.
    fn op(&mut self, op: spv::Op, ty: Type, operands: &[Word]) -> Word {
        let ty = self.type_id(ty);
        self.w.op(op, ty, operands, &[])
    }
}
