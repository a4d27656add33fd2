//! Translates the IR's functions into LLVM instructions and `dx.op` calls.
//!
//! Control flow and plain instructions come from [`crate::llvm`]. Of the rest, most operations are a row
//! of [`super::rows`]. Code that the validator would refuse, and that the rules let through because its
//! meaning is clear, is repaired here.

mod arithmetic;
mod buffers;
mod call;
mod handles;
mod hits;
mod linking;
mod passed;
mod stages;
mod textures;
mod varyings;

use codegen::ir::interface::{ExportId, HandleType};
use codegen::ir::{self, Hint, Opcode, ResourceId};
use config::Options;
use rustc_hash::{FxHashMap, FxHashSet};
use stdlib::{Effect, Op, Scalar, Slot, Stage};

use super::manifest::Entry;
use super::op::DxOp;
use super::resources::Resources;
use super::rows::DxCall;
use super::signature::Signatures;
use super::stage::function_attributes;
use crate::llvm::{
    self, BlockId, Code, Emitter, FunctionId, Global, Linkage, Module, Predicate, Type, Value,
};

/// What all the functions of a module are translated against.
pub struct ModuleContext<'a> {
    pub source: &'a ir::Module,
    pub options: &'a Options,
    pub resources: &'a Resources,
}

impl ModuleContext<'_> {
    /// Defines an entry point's function, and a hull shader's patch constant function.
    pub fn define_entry(&self, module: &mut Module, entry: &Entry) {
        let (point, code) = (&self.source.interface.entry_points[entry.id], self.source.entry_code[entry.id]);
        let main = (code.main, &entry.symbol, Some(point));
        let patch =
            code.patch_constants.zip(entry.patch_symbol.as_ref()).map(|(id, symbol)| (id, symbol, None));
        for (function, symbol, attributed) in [main].into_iter().chain(patch) {
            let parameters = linking::entry_parameters(module, self.source, point);
            let id = module.declare(symbol, Type::VOID, &parameters, llvm::Effect::Writes);
            module[id].attributes = function_attributes(attributed, self.options);
            let mut body = self.body(module, id, function, Some(&entry.signatures));
            body.receive(point);
            if let Some(shared) =
                body.uses.dispatched.filter(|&it| !body.code.function[it].opcode.is_placed())
            {
                body.allocate(shared);
            }
            if body.translate() {
                body.code.b.return_void();
            }
        }
    }

    pub fn define_export(&self, module: &mut Module, export: ExportId) {
        let interface = &self.source.interface;
        let passings = super::passed::passings(module, &interface.layouts, &interface.exports[export]);
        let id = super::passed::declare(module, &interface.exports[export], &passings);
        module[id].attributes = function_attributes(None, self.options);
        self.body(module, id, self.source.export_code[export], None).export(&passings);
    }

    fn body<'b>(
        &'b self,
        module: &'b mut Module,
        id: FunctionId,
        function: ir::FunctionId,
        signatures: Option<&'b Signatures>,
    ) -> Body<'b> {
        let ModuleContext { source, options, resources } = *self;
        let function = &source.functions[function];
        let (code, stage) =
            (Code::new(module, id, source, function), source.entry_of(function).map(|it| it.stage));
        let (made, known, by_value) = Default::default();
        let mut uses = Uses::of(function);
        if source.debug.keeps_dead_code {
            function.walk_notes(|note| {
                note.value().into_iter().for_each(|it| uses.widths[it.index()] = u16::MAX)
            });
        }
        Body { code, stage, signatures, options, resources, uses, made, known, by_value }
    }
}

/// The state of translating one function to DXIL.
struct Body<'a> {
    code: Code<'a>,
    /// The entry point's stage. `None`, like `signatures`, in a function that a library exports.
    stage: Option<Stage>,
    signatures: Option<&'a Signatures>,
    options: &'a Options,
    resources: &'a Resources,
    uses: Uses,
    made: Made,
    known: passed::Known,
    /// The scalars and vectors that an exported function takes by value, by the IR's pointer to each.
    by_value: FxHashMap<ir::Value, Value>,
}

/// The results of earlier calls that later instructions reuse.
#[derive(Default)]
struct Made {
    functions: FxHashMap<(DxOp, Type), FunctionId>,
    /// The handles of constant registers, which stand in the entry block.
    handles: FxHashMap<(ResourceId, u64), Value>,
    /// The calls of `getDimensions`, by block, handle and level.
    dimensions: FxHashMap<(BlockId, Value, Value), Value>,
    /// The globals of passed memory that have been declared.
    globals: FxHashSet<ir::Value>,
    opaque_true: Option<Value>,
    helper_flag: Option<Value>,
    /// The empty hit object.
    no_hit: Option<Value>,
}

/// Facts about how the function's values are used, gathered before it is translated.
#[derive(Default)]
struct Uses {
    /// For each vector, how many leading components are read.
    widths: Vec<u16>,
    /// The handles whose counter is used.
    counted: FxHashSet<ir::Value>,
    asks_for_helpers: bool,
    has_hits: bool,
    /// The pointer that `DispatchMesh` takes.
    dispatched: Option<ir::Value>,
}

impl Uses {
    fn of(function: &ir::Function) -> Uses {
        let mut uses = Uses { widths: vec![0; function.insts.len()], ..Uses::default() };
        function.walk(function.body(), &mut |user| uses.note(function, user));
        uses
    }

    fn note(&mut self, function: &ir::Function, user: ir::Value) {
        let (opcode, operands) = (function[user].opcode, function.operands(user));
        let component = (opcode == Opcode::Extract).then(|| function.constant(operands[1])).flatten();
        match opcode {
            Opcode::Op(Op::IsHelperLane) => self.asks_for_helpers = true,
            Opcode::Op(Op::DispatchMesh) => self.dispatched = function.slot(user, Slot::Payload),
            Opcode::Op(Op::IncrementCounter | Op::DecrementCounter) => _ = self.counted.insert(operands[0]),
            Opcode::Op(op) if op.slots().contains(&Slot::Hit) => self.has_hits = true,
            _ => {}
        }
        for operand in operands.iter().filter(|&&operand| operand != ir::Value::ABSENT) {
            let width = &mut self.widths[operand.index()];
            *width = component
                .map_or(u16::MAX, |index| index.saturating_add(1).min(u16::MAX.into()) as u16)
                .max(*width);
        }
    }
}

impl<'a> Emitter<'a> for Body<'a> {
    fn code(&mut self) -> &mut Code<'a> {
        &mut self.code
    }

    fn instruction(&mut self, value: ir::Value) {
        let opcode = self.code.function[value].opcode;
        let pointer = self.code.function.slot(value, Slot::Pointer);
        match opcode {
            // A load or store follows the whole chain itself.
            Opcode::Access if self.is_passed(value) => {}
            Opcode::Op(op) if pointer.is_some_and(|pointer| self.is_passed(pointer)) => {
                self.access_passed(value, op)
            }
            Opcode::Stop => {
                let nothing = self.load_zero("dx.nothing.a");
                self.code.b.keep(nothing);
            }
            _ if self.code.plain(value) => {}
            Opcode::Op(op) => self.operation(value, op),
            // The users of a varying's part, and of an element of a resource array, read through to it.
            Opcode::Access | Opcode::Extract => self.define_element_handle(value),
            opcode => unreachable!("the scalar form has no {opcode:?}"),
        }
    }

    fn discard_if(&mut self, condition: Value) {
        self.become_helper_if(condition);
        self.call(DxOp::Discard, Type::VOID, &[condition]);
    }

    fn hint(&mut self, branch: Value, hint: Hint) {
        let b = &mut self.code.b;
        let (kind, operands) = match hint {
            Hint::None | Hint::Unroll(_) => return,
            Hint::Branch | Hint::Flatten => {
                let kind = "dx.controlflow.hints";
                let number = if hint == Hint::Branch { 1 } else { 2 };
                (kind, vec![Some(b.metadata_string(kind)), Some(b.metadata_i32(number))])
            }
            Hint::Loop => {
                let name = b.metadata_string("llvm.loop.unroll.disable");
                ("llvm.loop", vec![Some(b.metadata_node(&[Some(name)]))])
            }
        };
        let node = b.distinct_node(&operands);
        b.attach(branch, kind, node);
    }

    /// Tests `dx.break.cond`, a variable that drivers know by its name and do not fold.
    fn opaque_true(&mut self) -> Value {
        let condition = self.made.opaque_true.unwrap_or_else(|| {
            self.in_entry_block(|body| {
                let (loaded, zero) = (body.load_zero("dx.break.cond"), body.code.b.i32(0));
                body.code.b.compare(Predicate::Eq, loaded, zero)
            })
        });
        *self.made.opaque_true.insert(condition)
    }
}

impl Body<'_> {
    /// Translates the function's body. Returns whether any path reaches its end.
    fn translate(&mut self) -> bool {
        self.prepare_hits();
        let is_open = llvm::translate(self);
        self.connect_hits();
        is_open
    }

    /// Loads from a constant array of one zero. Drivers and debuggers know its purpose by its `name`.
    fn load_zero(&mut self, name: &str) -> Value {
        let b = &mut self.code.b;
        let (ty, zero) = (b.array_type(Type::I32, 1), b.i32(0));
        let (name, initializer, linkage) =
            (name.to_owned(), Some(b.aggregate(ty, &[zero])), Linkage::Internal);
        let global = b.add_global(Global { name, ty, space: 0, linkage, is_constant: true, initializer });
        let pointer = b.element_pointer(global, &[zero, zero]);
        b.load(pointer)
    }

    fn operation(&mut self, value: ir::Value, op: Op) {
        self.define_bound_handles(value);
        let scalar = self.code.scalar_of(value);
        match op {
            Op::Abs if scalar.is_integer() => self.integer_abs(value),
            // The validator refuses the derivative of an infinity, and any constant's is zero.
            _ if op.effect() == Effect::Derivative
                && op.is_componentwise()
                && self.has_constant_operand(value) =>
            {
                self.code.define_zero(value)
            }
            Op::FirstBitHigh => self.first_bit_high(value),
            Op::Msad4 => self.msad4(value),
            Op::FullyMapped => self.fully_mapped(value),
            Op::HeapHandle => self.heap_handle(value),
            Op::BytePointer | Op::TexelPointer => {}
            Op::LoadRow => self.load_row(value),
            Op::LoadBytes => self.load_bytes(value),
            Op::StoreBytes => self.store_bytes(value),
            Op::StoreTexel => self.store_texel(value),
            Op::Gather => self.gather(value),
            Op::Size | Op::Levels | Op::Samples => self.dimensions(value, op),
            Op::Load => self.load_varying(value),
            Op::Store => self.store_varying(value),
            _ if op.is_atomic() => self.atomic(value, op),
            Op::EvaluateCentroid | Op::EvaluateAtSample | Op::EvaluateSnapped | Op::AttributeAtVertex => {
                self.evaluate(value, op)
            }
            Op::Discard => {
                let always = self.code.b.i1(true);
                self.discard_if(always);
            }
            Op::IsHelperLane if !self.has(DxOp::IsHelperLane) => self.is_helper(value),
            Op::QuadAny | Op::QuadAll if !self.has(DxOp::QuadVote) => self.quad_vote(value, op),
            Op::Barrier => self.barrier(value),
            Op::Allocate => self.allocate(value),
            Op::CallImport => self.call_import(value),
            Op::EmitVertex => self.stream_command(value, DxOp::EmitStream),
            Op::RestartStrip => self.stream_command(value, DxOp::CutStream),
            _ => self.call_row(value, op),
        }
    }

    fn call_row(&mut self, value: ir::Value, op: Op) {
        let call = DxCall::of(&self.code.module.types, self.code.function, value, op);
        let call = call.unwrap_or_else(|| unreachable!("the scalar form has no `{}`", op.name()));
        let is_half = || self.code.scalar_of(self.code.function.operands(value)[0]) == Scalar::Float16;
        match op {
            Op::IsNan | Op::IsInf | Op::IsFinite | Op::IsNormal if is_half() => {
                self.classify_half(value, call.op)
            }
            _ => self.define_by_call(value, &call),
        }
    }

    fn has_constant_operand(&self, value: ir::Value) -> bool {
        self.code.function.is_constant(self.code.function.operands(value)[0])
    }

    /// The type of the resource that an instruction works on.
    fn resource(&self, value: ir::Value) -> Option<HandleType> {
        self.code.module.types.handle(self.code.function[self.code.function.slot(value, Slot::Handle)?].ty)
    }

    /// Whether the shader model has `op`.
    fn has(&self, op: DxOp) -> bool {
        self.options.model >= op.definition().model
    }

    /// Emits at the end of the entry block, from where a value reaches every use.
    fn in_entry_block(&mut self, emit: impl FnOnce(&mut Self) -> Value) -> Value {
        let (current, entry) = (self.code.b.current_block(), self.code.b.entry_block());
        self.code.b.enter(entry);
        let value = emit(self);
        self.code.b.enter(current);
        value
    }
}
