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
mod varyings;

use codegen::ir::listing::ListedLine;
use codegen::ir::{self, Diagnostic, Hint, Opcode, Span};
use config::{Chip, Options};
use rustc_hash::FxHashMap;
use stdlib::{Effect, Op, Stage};

use self::descriptors::Table;
pub use self::descriptors::{describe_handle, slot_offset};
use self::images::Remark;
use self::varyings::Hardware;
use crate::llvm::{self, Code, Dialect, Module, Scalars, Target, Type, TypeKind, Value};

/// A compiled shader.
pub struct Shader {
    lines: Vec<ListedLine>,
}

impl Shader {
    pub fn lines(&self) -> Vec<ListedLine> {
        self.lines.clone()
    }
}

pub fn emit(source: &ir::Module, options: &Options, chip: Chip) -> Result<Shader, Vec<Diagnostic>> {
    let (interface, (id, entry)) = (&source.interface, crate::only_entry(source)?);
    let convention = match entry.stage {
        Stage::Compute => "amdgpu_cs",
        Stage::Pixel => "amdgpu_ps",
        stage => {
            let message =
                format!("the AMDGPU back end takes compute and pixel shaders, not yet {} ones", stage.name());
            return Err(vec![Diagnostic::error(entry.span, message)]);
        }
    };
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
    let table = Table::new(&mut code);
    let hardware = Hardware::declare(&mut code, entry.stage, chip);
    let header = descriptors::header(interface, chip);
    let mut body = Body { code, entry, options, chip, table, hardware, remarks: FxHashMap::default() };
    llvm::translate(&mut body);
    body.export();
    let Body { code: Code { errors, .. }, remarks, .. } = body;
    if !errors.is_empty() {
        return Err(errors);
    }
    module.remove_dead_code();
    let annotate = |call: &llvm::Instruction| Some(remarks.get(&(call.op, call.span))?.annotation(call));
    Ok(Shader { lines: [header, llvm::print(&module, annotate)].concat() })
}

struct Body<'a> {
    code: Code<'a>,
    entry: &'a ir::EntryPoint,
    options: &'a Options,
    chip: Chip,
    table: Table,
    hardware: Hardware,
    /// What the listing says beside a call, by its callee and source.
    remarks: FxHashMap<(llvm::Op, Span), Remark>,
}

impl<'a> Target<'a> for Body<'a> {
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
        match scalars {
            Ok(scalars) => self.code.define(value, &scalars),
            Err(Unsupported(what)) => {
                self.code.error(format!("the AMDGPU back end does not support {what} yet"));
                self.code.define_zero(value);
            }
        }
    }

    fn discard_if(&mut self, condition: Value) {
        let stays = self.code.with_constant(llvm::BinaryOp::Xor, condition, 1);
        self.effect("amdgcn.wqm.demote", Type::VOID, &[stays]);
    }

    fn hint(&mut self, _: Value, _: Hint) {}

    /// `llc` keeps the loops that it is given.
    fn opaque_true(&mut self) -> Value {
        self.code.b.i1(true)
    }
}

/// What this back end leaves out.
struct Unsupported(String);

type Emitted<T = Scalars> = Result<T, Unsupported>;

fn unsupported<T>(what: impl Into<String>) -> Emitted<T> {
    Err(Unsupported(what.into()))
}

impl Body<'_> {
    fn operation(&mut self, value: ir::Value, op: Op) -> Emitted {
        let [_, height, depth] = self.entry.execution.threads;
        if op.effect() == Effect::Derivative && height * depth > 1 {
            return unsupported("derivatives in a thread group of several dimensions");
        }
        let is_tuple =
            matches!(self.code.module.types.kind(self.code.function[value].ty), ir::TypeKind::Struct { .. });
        if is_tuple && !op.slots().is_empty() {
            return unsupported("the status of a load or sample");
        }
        match op {
            Op::BytePointer | Op::TexelPointer => Ok(Scalars::new()),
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
                Ok(Scalars::new())
            }
            _ if op.slots().first() == Some(&stdlib::Slot::Pointer) => self.atomic(value, op),
            _ => match self.arithmetic(value, op).or_else(|| self.across_lanes(value, op)) {
                Some(scalars) => Ok(scalars),
                None => unsupported(format!("`{}`", op.name())),
            },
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
        let &[first, _, ..] = scalars else { return scalars[0] };
        let ty = self.vector_type(self.code.b.type_of(first), scalars.len());
        let b = &mut self.code.b;
        scalars.iter().zip(0..).fold(b.undef(ty), |vector, (&scalar, index)| {
            let index = b.i32(index);
            b.push(llvm::Op::InsertElement, ty, &[vector, scalar, index])
        })
    }

    fn split(&mut self, vector: Value) -> Scalars {
        let b = &mut self.code.b;
        let TypeKind::Vector(element, count) = b[b.type_of(vector)] else {
            return Scalars::from_slice(&[vector]);
        };
        let component = |index| {
            let index = b.i32(index);
            b.push(llvm::Op::ExtractElement, element, &[vector, index])
        };
        (0..count).map(component).collect()
    }
}
