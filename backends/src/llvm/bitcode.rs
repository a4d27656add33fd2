//! Writes a module as the bitcode of LLVM 3.7, the version that DXIL froze.
//!
//! Values are numbered globals first, then functions, then all constants, and last the results of the
//! function being written. An instruction names an operand by its distance back from its own number.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::bitstream::Bitstream;
pub(super) use super::codes::*;
use super::debug::{DebugCall, VARIABLE_LAYOUT};
use super::usage::Usage;
use super::{
    CastOp, Constant, Effect, Function, FunctionId, Instruction, Metadata, MetadataId, Module, Op, Type,
    TypeKind, Value,
};

const ALL_FAST_MATH_FLAGS: u64 = 31;
const SEQUENTIALLY_CONSISTENT: u64 = 6;
const ACROSS_THREADS: u64 = 1;
const CALL_HAS_TYPE: u64 = 1 << 15;

/// The instructions that a function's debug calls name. Their metadata are numbered on from the module's.
type LocalMetadata = IndexSet<Value, FxBuildHasher>;

pub fn write(module: &Module) -> Vec<u8> {
    let usage = Usage::of(module);
    let mut writer = Writer::new(module, &usage);
    writer.stream.fixed(u32::from_le_bytes(*b"BC\xC0\xDE"), 32);
    writer.block(MODULE_BLOCK, |writer| {
        writer.stream.record(code::VERSION, &[1]);
        writer.attributes();
        writer.block(TYPE_BLOCK, Writer::types);
        writer.stream.text_record(code::TRIPLE, &[], module.triple);
        writer.stream.text_record(code::DATA_LAYOUT, &[], module.data_layout);
        writer.declarations();
        writer.block(CONSTANT_BLOCK, Writer::constants);
        writer.block(METADATA_BLOCK, Writer::metadata);
        writer.block(SYMBOL_BLOCK, Writer::symbols);
        for function in module.definitions() {
            writer.block(FUNCTION_BLOCK, |writer| writer.function(function));
        }
    });
    writer.stream.into_bytes()
}

/// Encodes a signed operand, which keeps its sign in bit 0.
fn signed(value: i64) -> u64 {
    value.unsigned_abs() << 1 | u64::from(value < 0)
}

/// A function's attributes as an attribute group holds them.
fn attributes(function: &Function) -> Vec<u64> {
    const NO_DUPLICATE: [u64; 2] = [0, 12];
    const NO_UNWIND: [u64; 2] = [0, 18];
    const READ_NONE: [u64; 2] = [0, 20];
    const READ_ONLY: [u64; 2] = [0, 21];
    const NO_RETURN: [u64; 2] = [0, 17];
    const KEY_AND_VALUE: u64 = 4;
    let mut fields = match function.effect {
        Effect::ReadNone => [NO_UNWIND, READ_NONE].concat(),
        Effect::ReadOnly => [NO_UNWIND, READ_ONLY].concat(),
        Effect::Writes => NO_UNWIND.into(),
        Effect::NoDuplicate => [NO_DUPLICATE, NO_UNWIND].concat(),
        Effect::NoReturn => [NO_RETURN, NO_UNWIND].concat(),
    };
    for (key, value) in &function.attributes {
        fields.push(KEY_AND_VALUE);
        fields.extend(format!("{key}\0{value}\0").bytes().map(u64::from));
    }
    fields
}

struct Writer<'m> {
    module: &'m Module,
    usage: &'m Usage,
    stream: Bitstream,
    /// The number in the file of each type, value and block, by its handle.
    types: Vec<u32>,
    globals: Vec<u32>,
    functions: Vec<u32>,
    constants: Vec<u32>,
    results: Vec<u32>,
    blocks: Vec<u32>,
    /// The attribute lists, which count from 1, and the kinds of attachment, which count from 0.
    attributes: Vec<Vec<u64>>,
    attachment_kinds: Vec<&'static str>,
}

/// Inverts a list of indices below `length`: gives each its position plus `first`.
fn numbers(length: usize, first: usize, indices: impl Iterator<Item = usize>) -> Vec<u32> {
    let mut numbers = vec![0; length];
    indices.zip(first as u32..).for_each(|(index, number)| numbers[index] = number);
    numbers
}

/// The distinct items, of which there are a handful, in order of first appearance.
fn distinct<T: PartialEq>(items: impl Iterator<Item = T>) -> Vec<T> {
    items.fold(Vec::new(), |mut seen, item| {
        if !seen.contains(&item) {
            seen.push(item);
        }
        seen
    })
}

fn position<T: PartialEq>(items: &[T], item: T) -> u64 {
    items.iter().take_while(|&other| *other != item).count() as u64
}

impl<'m> Writer<'m> {
    fn new(module: &'m Module, usage: &'m Usage) -> Self {
        let Usage { types, globals, functions, constants } = usage;
        let first_constant = globals.len() + functions.len();
        let attachments = module.code().flat_map(|id| &module[id].attachments).map(|it| it.kind);
        let layouts = module.debug_calls.values().flatten().filter_map(|call| call.update.layout);
        Writer {
            module,
            usage,
            stream: Bitstream::default(),
            types: numbers(module.types.len(), 0, types.iter().map(|id| id.index())),
            globals: numbers(module.globals.len(), 0, globals.iter().map(|id| id.index())),
            functions: numbers(module.functions.len(), globals.len(), functions.iter().map(|id| id.index())),
            constants: numbers(module.constants.len(), first_constant, constants.iter().map(|id| id.index())),
            results: vec![0; module.instructions.len()],
            blocks: vec![0; module.blocks.len()],
            attributes: distinct(functions.iter().map(|&id| attributes(&module[id]))),
            attachment_kinds: distinct(attachments.chain(layouts.map(|_| VARIABLE_LAYOUT))),
        }
    }

    fn block(&mut self, id: u64, contents: impl FnOnce(&mut Self)) {
        self.stream.enter_block(id);
        contents(self);
        self.stream.end_block();
    }

    fn ty(&self, ty: Type) -> u64 {
        self.types[ty.index()].into()
    }

    fn type_of(&self, value: Value) -> u64 {
        self.ty(self.module.type_of(value))
    }

    fn pointee(&self, pointer: Value) -> Type {
        self.module.element_type(self.module.type_of(pointer))
    }

    fn value(&self, value: Value) -> u64 {
        u64::from(match value {
            Value::Constant(id) => self.constants[id.index()],
            Value::Global(id) => self.globals[id.index()],
            Value::Function(id) => self.functions[id.index()],
            Value::Instruction(id) => self.results[id.index()],
        })
    }

    fn alignment(&self, ty: Type) -> u64 {
        (self.module.alignment(ty).ilog2() + 1).into()
    }

    fn attributes(&mut self) {
        const OF_THE_FUNCTION: u64 = u32::MAX as u64;
        self.block(ATTRIBUTE_GROUP_BLOCK, |writer| {
            for (id, attributes) in (1..).zip(&writer.attributes) {
                writer
                    .stream
                    .record(code::ATTRIBUTE_GROUP, &[&[id, OF_THE_FUNCTION], &attributes[..]].concat());
            }
        });
        self.block(ATTRIBUTE_BLOCK, |writer| {
            (1..=writer.attributes.len() as u64)
                .for_each(|group| writer.stream.record(code::ATTRIBUTE_LIST, &[group]));
        });
    }

    fn types(&mut self) {
        self.stream.record(code::TYPE_COUNT, &[self.usage.types.len() as u64]);
        for &ty in &self.usage.types {
            // Structs start with "is packed" and functions with "is variadic".
            let list = |first: &[Type], rest: &[Type]| {
                [0].into_iter().chain(first.iter().chain(rest).map(|&ty| self.ty(ty))).collect()
            };
            let (code, operands): (u64, Vec<u64>) = match &self.module[ty] {
                TypeKind::Void => (code::VOID, vec![]),
                TypeKind::Metadata => (code::METADATA_TYPE, vec![]),
                TypeKind::Int(bits) => (code::INTEGER, vec![(*bits).into()]),
                TypeKind::Float(16) => (code::HALF, vec![]),
                TypeKind::Float(32) => (code::FLOAT, vec![]),
                TypeKind::Float(_) => (code::DOUBLE, vec![]),
                &TypeKind::Pointer { pointee, space } => {
                    (code::POINTER, vec![self.ty(pointee), space.into()])
                }
                &TypeKind::Array(element, length) => (code::ARRAY, vec![length.into(), self.ty(element)]),
                &TypeKind::Vector(element, length) => (code::VECTOR, vec![length.into(), self.ty(element)]),
                TypeKind::Function { result, parameters } => {
                    (code::FUNCTION_TYPE, list(&[*result], parameters))
                }
                TypeKind::Struct { name, fields } if name.is_empty() => {
                    (code::LITERAL_STRUCT, list(&[], fields))
                }
                TypeKind::Struct { name, fields } => {
                    let fields = list(&[], fields);
                    self.stream.text_record(code::STRUCT_NAME, &[], name);
                    (code::NAMED_STRUCT, fields)
                }
            };
            self.stream.record(code, &operands);
        }
    }

    fn declarations(&mut self) {
        const EXPLICIT_TYPE: u64 = 2;
        for global in self.usage.globals.iter().map(|&id| &self.module[id]) {
            let flags = u64::from(global.space) << 2 | EXPLICIT_TYPE | u64::from(global.is_constant);
            let initializer = global.initializer.map_or(0, |value| self.value(value) + 1);
            let (ty, alignment) = (self.ty(global.ty), self.alignment(global.ty));
            self.stream.record(code::GLOBAL, &[ty, flags, initializer, global.linkage as u64, alignment, 0]);
        }
        for function in self.usage.functions.iter().map(|&id| &self.module[id]) {
            let is_declaration = function.blocks.is_empty().into();
            let attributes = position(&self.attributes, attributes(function)) + 1;
            let mut operands = [0; 15];
            operands[..5].copy_from_slice(&[self.ty(function.ty), 0, is_declaration, 0, attributes]);
            self.stream.record(code::FUNCTION, &operands);
        }
    }

    fn constants(&mut self) {
        let module = self.module;
        let mut current_type = None;
        let mut operands = Vec::new();
        for constant in self.usage.constants.iter().map(|&id| &module[id]) {
            if current_type.replace(constant.ty()) != Some(constant.ty()) {
                self.stream.record(code::SET_TYPE, &[self.ty(constant.ty())]);
            }
            operands.clear();
            let code = self.constant(constant, &mut operands);
            self.stream.record(code, &operands);
        }
    }

    fn constant(&self, constant: &Constant, out: &mut Vec<u64>) -> u64 {
        let module = self.module;
        match constant {
            _ if module.is_zero(constant) => code::ZERO,
            Constant::Undef(_) => code::UNDEF,
            &Constant::Scalar(ty, bits) if ty.is_float() => {
                out.push(bits);
                code::FLOAT_VALUE
            }
            &Constant::Scalar(ty, bits) => {
                out.push(signed(module.sign_extend(ty, bits)));
                code::INTEGER_VALUE
            }
            Constant::Aggregate(_, members) if module.is_data(constant) => {
                out.extend(members.iter().filter_map(|&member| module.as_bits(member)));
                code::DATA
            }
            Constant::Aggregate(_, members) => {
                out.extend(members.iter().map(|&member| self.value(member)));
                code::AGGREGATE
            }
            Constant::Address(_, operands) => {
                out.push(self.ty(self.pointee(operands[0])));
                out.extend(operands.iter().flat_map(|&operand| [self.type_of(operand), self.value(operand)]));
                code::ADDRESS
            }
            &Constant::Bitcast(_, operand) => {
                out.extend([CastOp::Bitcast as u64, self.type_of(operand), self.value(operand)]);
                code::CAST_VALUE
            }
        }
    }

    fn metadata(&mut self) {
        let or_null = |operand: &Option<MetadataId>| operand.map_or(0, |id| u64::from(id.0) + 1);
        let mut numbers = Vec::new();
        for metadata in &self.module.metadata {
            match metadata {
                Metadata::String(text) => self.stream.text_record(code::STRING, &[], text),
                &Metadata::Value(value) => {
                    self.stream.record(code::VALUE, &[self.type_of(value), self.value(value)])
                }
                Metadata::Node(operands) => {
                    numbers.clear();
                    numbers.extend(operands.iter().map(or_null));
                    self.stream.record(code::NODE, &numbers);
                }
                Metadata::Debug(code, operands) => self.stream.record(*code, operands),
                Metadata::Distinct(itself, rest) => {
                    let operands: Vec<_> = [Some(*itself)].iter().chain(rest).map(or_null).collect();
                    self.stream.record(code::DISTINCT_NODE, &operands);
                }
            }
        }
        for (name, nodes) in &self.module.named_metadata {
            self.stream.text_record(code::NAME, &[], name);
            self.stream.record(code::NAMED_NODE, &nodes.iter().map(|id| id.0.into()).collect::<Vec<_>>());
        }
        for (id, kind) in (0..).zip(&self.attachment_kinds) {
            self.stream.text_record(code::KIND, &[id], kind);
        }
    }

    fn symbols(&mut self) {
        for &id in &self.usage.globals {
            self.stream.text_record(code::SYMBOL, &[self.value(Value::Global(id))], &self.module[id].name);
        }
        for &id in &self.usage.functions {
            self.stream.text_record(
                code::SYMBOL,
                &[self.value(Value::Function(id))],
                self.module.function_name(id),
            );
        }
    }

    fn function(&mut self, function: FunctionId) {
        let module = self.module;
        let blocks = &module[function].blocks;
        blocks.iter().zip(0..).for_each(|(block, number)| self.blocks[block.index()] = number);
        let mut next =
            (self.usage.globals.len() + self.usage.functions.len() + self.usage.constants.len()) as u32;
        for id in module.parameters(function).chain(module.body(function)) {
            self.results[id.index()] = next;
            next += u32::from(module[id].ty != Type::VOID);
        }

        self.stream.record(code::BLOCK_COUNT, &[blocks.len() as u64]);
        let (mut operands, locals) = (Vec::new(), self.local_metadata(function));
        for id in module.body(function) {
            for call in module.debug_calls_before(id) {
                self.debug_call(call, self.results[id.index()], &locals);
            }
            operands.clear();
            let code = self.instruction(&module[id], self.results[id.index()].into(), &mut operands);
            self.stream.record(code, &operands);
            if let Some(location) = module.debug_locations.get(&id) {
                self.stream.record(code::DEBUG_LOCATION, &location.operands());
            }
        }
        if !self.attachment_kinds.is_empty() {
            self.block(ATTACHMENT_BLOCK, |writer| writer.attachments(function));
        }
    }

    fn local_metadata(&mut self, function: FunctionId) -> LocalMetadata {
        let module = self.module;
        if module.debug_calls.is_empty() {
            return LocalMetadata::default();
        }
        let calls = module.body(function).flat_map(|id| module.debug_calls_before(id));
        let locals: LocalMetadata =
            calls.filter(|call| call.constant.is_none()).map(|call| call.update.value).collect();
        self.block(METADATA_BLOCK, |writer| {
            locals
                .iter()
                .for_each(|&it| writer.stream.record(code::VALUE, &[writer.type_of(it), writer.value(it)]))
        });
        locals
    }

    /// Metadata are named by their distance back from `here` as values are, though that is mostly negative.
    fn debug_call(&mut self, call: &DebugCall, here: u32, locals: &LocalMetadata) {
        let local =
            || self.module.metadata.len() + locals.get_index_of(&call.update.value).expect("it is listed");
        let first = call.constant.map_or_else(|| local() as u32, |id| id.0);
        let offset = call.offset.map(|zero| self.value(zero) as u32);
        let arguments =
            [first].into_iter().chain(offset).chain([call.update.variable.0, call.update.piece.0]);
        let mut operands = self.callee(call.callee, here.into()).to_vec();
        operands.extend(arguments.map(|number| u64::from(here.wrapping_sub(number))));
        self.stream.record(code::CALL, &operands);
        self.stream.record(code::DEBUG_LOCATION, &call.update.location.operands());
    }

    /// The fields of a call's record that come before its arguments.
    fn callee(&self, callee: FunctionId, here: u64) -> [u64; 4] {
        [0, CALL_HAS_TYPE, self.ty(self.module[callee].ty), here - self.value(Value::Function(callee))]
    }

    fn attachments(&mut self, function: FunctionId) {
        let (module, mut index) = (self.module, 0);
        let mut attach = |index, kind, node: MetadataId| {
            self.stream
                .record(code::ATTACHMENT, &[index, position(&self.attachment_kinds, kind), node.0.into()])
        };
        for id in module.body(function) {
            for call in module.debug_calls_before(id) {
                call.update.layout.into_iter().for_each(|node| attach(index, VARIABLE_LAYOUT, node));
                index += 1;
            }
            module[id].attachments.iter().for_each(|it| attach(index, it.kind, it.node));
            index += 1;
        }
    }

    /// Fills `out` with the record of the instruction whose number is `here`, and gives its code.
    fn instruction(&self, instruction: &Instruction, here: u64, out: &mut Vec<u64>) -> u64 {
        let Instruction { op, ty, ref operands, ref blocks, .. } = *instruction;
        let back = |value: Value| {
            assert!(self.value(value) < here, "{instruction:?} uses a value that is defined later");
            here - self.value(value)
        };
        let operand = |index: usize| back(operands[index]);
        let block = |index: usize| u64::from(self.blocks[blocks[index].index()]);
        let mut put = |code, fields: &[u64]| {
            out.extend_from_slice(fields);
            code
        };
        let code = match op {
            Op::Binary(op) => put(code::BINARY, &[operand(0), operand(1), op as u64]),
            Op::Compare(predicate) => put(code::COMPARE, &[operand(0), operand(1), predicate as u64]),
            Op::Cast(op) => put(code::CAST, &[operand(0), self.ty(ty), op as u64]),
            Op::Select => put(code::SELECT, &[operand(1), operand(2), operand(0)]),
            Op::ExtractValue(index) => put(code::EXTRACT_VALUE, &[operand(0), index.into()]),
            Op::Call(callee) => put(code::CALL, &self.callee(callee, here)),
            Op::Phi => put(code::PHI, &[self.ty(ty)]),
            Op::Alloca => {
                const EXPLICIT_TYPE: u64 = 1 << 6;
                let (contents, count) = (self.module.element_type(ty), operands[0]);
                let alignment = self.alignment(contents) | EXPLICIT_TYPE;
                put(code::ALLOCA, &[self.ty(contents), self.type_of(count), self.value(count), alignment])
            }
            Op::GetElementPtr => put(code::GET_ELEMENT_PTR, &[1, self.ty(self.pointee(operands[0]))]),
            Op::Load => put(code::LOAD, &[operand(0), self.ty(ty), self.alignment(ty), 0]),
            Op::Store => {
                put(code::STORE, &[operand(1), operand(0), self.alignment(self.pointee(operands[1])), 0])
            }
            Op::Atomic(op) => put(
                code::ATOMIC,
                &[operand(0), operand(1), op as u64, 0, SEQUENTIALLY_CONSISTENT, ACROSS_THREADS],
            ),
            Op::CompareExchange => {
                let order = SEQUENTIALLY_CONSISTENT;
                put(
                    code::COMPARE_EXCHANGE,
                    &[operand(0), operand(1), operand(2), 0, order, ACROSS_THREADS, order, 0],
                )
            }
            Op::Branch if operands.is_empty() => put(code::BRANCH, &[block(0)]),
            Op::Branch => put(code::BRANCH, &[block(0), block(1), operand(0)]),
            Op::Switch => put(code::SWITCH, &[self.type_of(operands[0]), operand(0), block(0)]),
            Op::Return => code::RETURN,
            Op::Unreachable => code::UNREACHABLE,
            Op::InsertElement => code::INSERT_ELEMENT,
            Op::ExtractElement => code::EXTRACT_ELEMENT,
            Op::ShuffleVector => put(code::SHUFFLE_VECTOR, &[operand(0), operand(1), operand(2)]),
            Op::Parameter { .. } | Op::Fence { .. } => unreachable!("no block of DXIL has a {op:?}"),
        };
        // What follows the fixed fields.
        let indices = 0..operands.len();
        match op {
            Op::Call(_) | Op::GetElementPtr | Op::Return | Op::InsertElement | Op::ExtractElement => {
                out.extend(indices.map(operand))
            }
            Op::Phi => out.extend(
                indices.flat_map(|i| [signed(here as i64 - self.value(operands[i]) as i64), block(i)]),
            ),
            Op::Switch => out.extend(indices.skip(1).flat_map(|i| [self.value(operands[i]), block(i)])),
            _ => out.extend(instruction.fast.then_some(ALL_FAST_MATH_FLAGS)),
        }
        code
    }
}
