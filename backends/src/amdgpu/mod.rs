//! The AMDGPU back end: LLVM IR, as text, that `llc` turns into machine code. It is for study; no driver
//! loads it. `docs/amdgpu.md` describes the ABI.
//!
//! Control flow and plain instructions come from [`crate::llvm`], as for DXIL. The rest are calls of LLVM's
//! intrinsics, whose type suffixes and declarations LLVM works out for itself.

mod arithmetic;
mod buffers;
mod cubes;
mod descriptors;
mod fold;
mod images;
mod lanes;
mod legality;
mod varyings;

use codegen::ir::listing::ListedLine;
use codegen::ir::{self, Hint, Opcode, Span};
use config::{Chip, Options};
use rustc_hash::FxHashMap;
use stdlib::{Op, Stage};

use self::descriptors::DescriptorTable;
pub use self::descriptors::{describe_handle, slot_offset};
use self::images::Remark;
pub use self::legality::RULES;
use self::varyings::Hardware;
use crate::llvm::{self, Code, Dialect, Emitter, Module, Scalars, Type, TypeKind, Value};

/// A compiled shader.
pub struct Shader {
    lines: Vec<ListedLine>,
}

impl Shader {
    pub fn lines(&self) -> Vec<ListedLine> {
        self.lines.clone()
    }
}

/// Writes a module that has passed [`RULES`], and so has one entry point: a compute or a pixel shader.
pub fn emit(source: &ir::Module, options: &Options, chip: Chip) -> Shader {
    let interface = &source.interface;
    let (id, entry) = interface.entry_points.iter().next().expect("it is no library");
    let convention = if entry.stage == Stage::Pixel { "amdgpu_ps" } else { "amdgpu_cs" };
    let mut module = Module::new("amdgcn-amd-amdpal", "");
    module.dialect = Dialect::Amdgpu;
    let function = module.declare(&entry.name, Type::VOID, &[], llvm::Effect::Writes);
    module[function].convention = convention;
    module[function].attributes.push(("target-cpu", chip.name().into()));
    if entry.stage == Stage::Compute {
        let threads: u32 = entry.execution.threads.iter().product();
        module[function].attributes.push(("amdgpu-flat-work-group-size", format!("{threads},{threads}")));
    }

    let mut code = Code::new(&mut module, function, source, &source.functions[source.entry_code[id].main]);
    let table = DescriptorTable::new(&mut code);
    let hardware = Hardware::declare(&mut code, entry.stage, chip);
    let header = descriptors::header(interface, chip);
    let mut body = Translator { code, entry, options, chip, table, hardware, remarks: FxHashMap::default() };
    llvm::translate(&mut body);
    body.code.b.return_void();
    body.export();
    let remarks = body.remarks;
    module.remove_dead_code();
    let annotate = |call: &llvm::Instruction| Some(remarks.get(&(call.op, call.span))?.annotation(call));
    Shader { lines: [header, llvm::print(&module, annotate)].concat() }
}

struct Translator<'a> {
    code: Code<'a>,
    entry: &'a ir::EntryPoint,
    options: &'a Options,
    chip: Chip,
    table: DescriptorTable,
    hardware: Hardware,
    /// What the listing says beside a call, by its callee and source.
    remarks: FxHashMap<(llvm::Op, Span), Remark>,
}

impl<'a> Emitter<'a> for Translator<'a> {
    fn code(&mut self) -> &mut Code<'a> {
        &mut self.code
    }

    fn instruction(&mut self, value: ir::Value) {
        let scalars = match self.code.function[value].opcode {
            _ if self.code.plain(value) => return,
            Opcode::Op(op) => self.operation(value, op),
            // The users of a varying's part, and of an element of a resource array, read through to it.
            _ => return,
        };
        self.code.define(value, &scalars);
    }

    fn discard_if(&mut self, condition: Value) {
        let stays = self.code.with_constant(llvm::BinaryOp::Xor, condition, 1);
        self.effect("amdgcn.wqm.demote", Type::VOID, &[stays]);
    }

    fn hint(&mut self, _: Value, _: Hint) {}

    /// A plain `true`: `llc` keeps the loops that it is given, so the condition need not be hidden.
    fn opaque_true(&mut self) -> Value {
        self.code.b.i1(true)
    }
}

impl Translator<'_> {
    fn operation(&mut self, value: ir::Value, op: Op) -> Scalars {
        match op {
            Op::BytePointer | Op::TexelPointer => Scalars::new(),
            Op::Load => self.load_varying(value),
            Op::Store => self.store_varying(value),
            Op::LoadRow => self.load_row(value),
            Op::LoadBytes => self.load_bytes(value),
            Op::StoreBytes => self.store_bytes(value),
            Op::IncrementCounter | Op::DecrementCounter => self.count(value, op),
            Op::LoadLevel | Op::LoadSample | Op::LoadTexel | Op::StoreTexel => self.texel(value, op),
            Op::Sample | Op::SampleLevel | Op::SampleGrad | Op::Gather | Op::Lod | Op::LodUnclamped => {
                self.sample(value, op)
            }
            Op::Size | Op::Levels | Op::Samples => self.query(value, op),
            Op::Barrier => self.barrier(value),
            Op::Discard => {
                let always = self.code.b.i1(true);
                self.discard_if(always);
                Scalars::new()
            }
            _ if op.is_atomic() => self.atomic(value, op),
            _ => self.arithmetic(value, op).unwrap_or_else(|| self.across_lanes(value, op)),
        }
    }

    fn call(&mut self, name: &str, result: Type, arguments: &[Value], effect: llvm::Effect) -> Value {
        let types: Vec<Type> = arguments.iter().map(|&argument| self.code.b.type_of(argument)).collect();
        let callee = self.code.b.declare_overload(&format!("llvm.{name}"), result, &types, effect);
        self.code.b.call(callee, arguments)
    }

    /// Calls an intrinsic that may be dropped if nothing reads its result.
    fn intrinsic(&mut self, name: &str, result: Type, arguments: &[Value]) -> Value {
        self.call(name, result, arguments, llvm::Effect::ReadOnly)
    }

    fn effect(&mut self, name: &str, result: Type, arguments: &[Value]) -> Value {
        self.call(name, result, arguments, llvm::Effect::Writes)
    }

    /// Calls an intrinsic whose result has the type of its first argument.
    fn like(&mut self, name: &str, arguments: &[Value]) -> Value {
        self.intrinsic(name, self.code.b.type_of(arguments[0]), arguments)
    }

    /// A vector type, or `element` itself for a count of one.
    fn vector_type(&mut self, element: Type, count: usize) -> Type {
        if count == 1 { element } else { self.code.b.intern_type(TypeKind::Vector(element, count as u32)) }
    }

    fn join(&mut self, scalars: &[Value]) -> Value {
        if let &[scalar] = scalars { scalar } else { self.code.b.vector(scalars) }
    }
}
