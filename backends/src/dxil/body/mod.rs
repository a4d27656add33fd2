//! Translates the IR's functions into LLVM instructions and `dx.op` calls.
//!
//! Control flow and plain instructions come from [`crate::llvm`]. Of the rest, most operations are a row
//! of [`rows`]. Code that the validator would refuse is repaired where its meaning is clear, and is
//! otherwise an error at its source.

mod arithmetic;
mod buffers;
mod call;
mod handles;
mod rows;
mod stages;
mod textures;
mod varyings;

use codegen::ir::interface::HandleType;
use codegen::ir::{self, Diagnostic, Hint, Opcode, ResourceId, Space};
use config::Options;
use rustc_hash::{FxHashMap, FxHashSet};
use stdlib::{Effect, Family, Op, Scalar, Slot, Stage};

use super::op::DxOp;
use super::resources::Resources;
use super::signature::Signatures;
use crate::llvm::{self, BlockId, Code, FunctionId, Global, Linkage, Module, Predicate, Target, Type, Value};
use rows::Form;

/// The functions that were defined.
pub struct Functions {
    pub entry: FunctionId,
    pub patch_constants: Option<FunctionId>,
}

pub fn translate(
    module: &mut Module,
    source: &ir::Module,
    id: ir::EntryId,
    options: &Options,
    signatures: &Signatures,
    resources: &Resources,
) -> Result<Functions, Diagnostic> {
    let (entry, entry_code) = (&source.interface.entry_points[id], source.entry_code[id]);
    let mut define = |function: ir::FunctionId, name: &str| {
        let id = module.declare(name, Type::VOID, &[], llvm::Effect::Writes);
        let code = Code::new(module, id, source, &source.functions[function]);
        let uses = Uses::of(code.function);
        let mut body =
            Body { code, entry, entry_code, options, signatures, resources, uses, made: Made::default() };
        llvm::translate(&mut body);
        body.code.errors.into_iter().next().map_or(Ok(id), Err)
    };
    let name = &entry.name;
    let entry = define(entry_code.main, name)?;
    let patch_constants =
        entry_code.patch_constants.map(|it| define(it, &format!("{name}.patch"))).transpose()?;
    Ok(Functions { entry, patch_constants })
}

struct Body<'a> {
    code: Code<'a>,
    entry: &'a ir::EntryPoint,
    entry_code: ir::EntryCode,
    options: &'a Options,
    signatures: &'a Signatures,
    resources: &'a Resources,
    uses: Uses,
    made: Made,
}

/// What has been emitted that later instructions share or must agree with.
#[derive(Default)]
struct Made {
    functions: FxHashMap<(DxOp, Type), FunctionId>,
    /// The handles of constant registers, which stand in the entry block.
    handles: FxHashMap<(ResourceId, u64), Value>,
    /// By block, handle and level.
    dimensions: FxHashMap<(BlockId, Value, Value), Value>,
    /// Whether each counter goes up or down.
    counters: FxHashMap<ResourceId, Op>,
    opaque_true: Option<Value>,
    helper_flag: Option<Value>,
}

/// What an instruction needs to know of the others.
#[derive(Default)]
struct Uses {
    /// For each vector, how many leading components are read.
    widths: Vec<u8>,
    /// For each value, whether it comes from `NonUniformResourceIndex`.
    is_non_uniform: Vec<bool>,
    /// The handles whose counter is used.
    counted: FxHashSet<ir::Value>,
    asks_for_helpers: bool,
}

impl Uses {
    fn of(function: &ir::Function) -> Uses {
        let count = function.insts.len();
        let mut uses = Uses { widths: vec![0; count], is_non_uniform: vec![false; count], ..Uses::default() };
        function.walk(function.body(), &mut |user| uses.note(function, user));
        uses
    }

    fn note(&mut self, function: &ir::Function, user: ir::Value) {
        let (opcode, operands) = (function[user].opcode, function.operands(user));
        let component = (opcode == Opcode::Extract).then(|| function.constant(operands[1])).flatten();
        match opcode {
            Opcode::Op(Op::IsHelperLane) => self.asks_for_helpers = true,
            Opcode::Op(Op::NonUniform) => self.is_non_uniform[user.index()] = true,
            Opcode::Op(Op::IncrementCounter | Op::DecrementCounter) => _ = self.counted.insert(operands[0]),
            _ => {}
        }
        for (position, operand) in operands.iter().enumerate().filter(|(_, it)| **it != ir::Value::ABSENT) {
            let width = &mut self.widths[operand.index()];
            *width = component.map_or(u8::MAX, |index| index.min(3) as u8 + 1).max(*width);
            let heir = match opcode {
                Opcode::Exit(label) => function.constructs[label].results.get(position),
                Opcode::Loop(label) => function.constructs[label].parameters.get(position),
                _ => Some(&user).filter(|_| opcode.effect() == Effect::Pure),
            };
            if let Some(heir) = heir {
                self.is_non_uniform[heir.index()] |= self.is_non_uniform[operand.index()];
            }
        }
    }
}

impl<'a> Target<'a> for Body<'a> {
    fn code(&mut self) -> &mut Code<'a> {
        &mut self.code
    }

    fn instruction(&mut self, value: ir::Value) {
        let opcode = self.code.function[value].opcode;
        if let Some(pointer) = self.code.function.slot(value, Slot::Pointer) {
            self.check_access(value, pointer);
        }
        match opcode {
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

    /// Drivers know this variable by its name, and do not fold it.
    fn opaque_true(&mut self) -> Value {
        let condition = self.made.opaque_true.unwrap_or_else(|| {
            self.in_entry_block(|body| {
                let b = &mut body.code.b;
                let (ty, zero) = (b.array_type(Type::I32, 1), b.i32(0));
                let (name, initializer) = ("dx.break.cond".to_owned(), Some(b.aggregate(ty, &[zero])));
                let linkage = Linkage::Internal;
                let global =
                    b.add_global(Global { name, ty, space: 0, linkage, is_constant: true, initializer });
                let pointer = b.element_pointer(global, &[zero, zero]);
                let loaded = b.load(pointer);
                b.compare(Predicate::Eq, loaded, zero)
            })
        });
        *self.made.opaque_true.insert(condition)
    }
}

impl Body<'_> {
    fn operation(&mut self, value: ir::Value, op: Op) {
        if op.effect() == Effect::Derivative && self.entry.stage == Stage::Compute {
            self.require_quads();
        }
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
            _ if is_atomic(op) => self.atomic(value, op),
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
            Op::EmitVertex => self.stream_command(value, DxOp::EmitStream),
            Op::RestartStrip => self.stream_command(value, DxOp::CutStream),
            _ => self.call_row(value, op),
        }
    }

    fn call_row(&mut self, value: ir::Value, op: Op) {
        let form = self.form(value);
        let Some((dx, arguments)) = rows::row(op, &form) else {
            self.code.error(match op {
                Op::LoadSubpass => "subpass inputs exist only in Vulkan: compile with `-spirv`".into(),
                _ => format!("DXIL has no `{}` operation for these operands", op.name()),
            });
            return self.code.define_zero(value);
        };
        match op {
            Op::IsNan | Op::IsInf | Op::IsFinite | Op::IsNormal if form.operand == Scalar::Float16 => {
                return self.classify_half(value, dx);
            }
            Op::Sample | Op::SampleLevel | Op::SampleGrad => self.check_sampled_type(value),
            Op::Lod | Op::LodUnclamped => self.check_lod_sampler(value),
            Op::IncrementCounter | Op::DecrementCounter => self.check_counter(value, op),
            _ => {}
        }
        let arguments = self.arguments(value, arguments);
        self.define_by_call(value, dx, arguments);
    }

    fn has_constant_operand(&self, value: ir::Value) -> bool {
        self.code.function.is_constant(self.code.function.operands(value)[0])
    }

    fn form(&self, value: ir::Value) -> Form {
        let function = self.code.function;
        let first = function.operands(value).first().copied().unwrap_or(value);
        let level = function.slot(value, Slot::Level).and_then(|level| function.constant(level));
        Form {
            operand: self.code.scalar_of(first),
            width: self.code.scalar_count(function[first].ty),
            result: self.code.scalar_of(value),
            is_buffer: self.resource(value).is_some_and(|handle| handle.kind.family == Family::TypedBuffer),
            compares: function.slot(value, Slot::Compare).is_some(),
            is_biased: function.slot(value, Slot::Bias).is_some(),
            is_level_zero: level == Some(0),
        }
    }

    /// The type of the resource that an instruction works on.
    fn resource(&self, value: ir::Value) -> Option<HandleType> {
        self.handle_in(value, Slot::Handle)
    }

    fn handle_in(&self, value: ir::Value, slot: Slot) -> Option<HandleType> {
        self.code.module.types.handle(self.code.function[self.code.function.slot(value, slot)?].ty)
    }

    /// Checks a load, store or atomic against the stage and the shader model.
    fn check_access(&mut self, value: ir::Value, pointer: ir::Value) {
        let (function, types) = (self.code.function, &self.code.module.types);
        if types.space(function[pointer].ty) == Some(Space::Shared) && self.entry.stage != Stage::Compute {
            self.code.error("only a compute shader has `groupshared` memory");
        }
        if matches!(function[value].opcode, Opcode::Op(op) if is_atomic(op))
            && self.code.scalar_of(pointer).bits() == 64
        {
            self.require_model(6, "a 64-bit atomic operation");
        }
    }

    /// Whether the shader model has `op`.
    fn has(&self, op: DxOp) -> bool {
        self.options.model >= op.definition().model
    }

    /// Reports `what` unless the shader model is at least 6.`minor`.
    fn require_model(&mut self, minor: u8, what: &str) {
        if self.options.model.0 < minor {
            self.code.error(format!("{what} needs shader model 6.{minor} or later"));
        }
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

fn is_atomic(op: Op) -> bool {
    op != Op::Store && op.effect() == Effect::Writes && op.slots().first() == Some(&Slot::Pointer)
}
