//! Constant, raw and structured buffers, and atomics on any resource.

use codegen::ir::{self, Opcode};
use smallvec::smallvec;
use stdlib::{Class, Op, Scalar, Slot};

use super::Body;
use super::call::Arguments;
use crate::dxil::op::DxOp;
use crate::dxil::resources::contents_size;
use crate::dxil::rows::{ArgumentSource, HANDLE, TEXEL};
use crate::llvm::{Scalars, Type, Value, scalar_type};

/// What `atomicBinOp` does, with DXIL's numbers.
#[derive(Clone, Copy)]
enum AtomicCode {
    Add,
    And,
    Or,
    Xor,
    SignedMin,
    SignedMax,
    UnsignedMin,
    UnsignedMax,
    Exchange,
}

impl AtomicCode {
    /// The code for the atomic `op`. `None` for a compare-exchange, which is an operation of its own in DXIL.
    fn of(op: Op, scalar: Scalar) -> Option<AtomicCode> {
        Some(match (op, scalar.is_signed()) {
            (Op::AtomicAdd, _) => AtomicCode::Add,
            (Op::AtomicAnd, _) => AtomicCode::And,
            (Op::AtomicOr, _) => AtomicCode::Or,
            (Op::AtomicXor, _) => AtomicCode::Xor,
            (Op::AtomicMin, true) => AtomicCode::SignedMin,
            (Op::AtomicMax, true) => AtomicCode::SignedMax,
            (Op::AtomicMin, false) => AtomicCode::UnsignedMin,
            (Op::AtomicMax, false) => AtomicCode::UnsignedMax,
            (Op::AtomicExchange, _) => AtomicCode::Exchange,
            _ => return None,
        })
    }
}

impl Body<'_> {
    pub(super) fn load_row(&mut self, value: ir::Value) {
        let resource = self.resource(value).expect("a row has a buffer");
        let scalar = self.code.scalar_of(value);
        let count = self.code.module.types.size(self.code.function[value].ty) as usize;
        let arguments = self.arguments(value, &[HANDLE, ArgumentSource::Ints(Slot::Index, 2)]);
        let rows = contents_size(resource, &self.code.module.interface.layouts).div_ceil(16);
        // Reading past the end gives zeros, but the validator refuses a constant row there.
        if self.code.b.as_bits(arguments[1]).is_some_and(|row| row >= rows.into()) {
            let zero = self.code.constant(scalar, 0);
            return self.code.define(value, &Scalars::from_elem(zero, count));
        }
        let scalars = if resource.kind.class == Class::Cbv {
            let row = self.call(DxOp::CBufferLoadLegacy, scalar_type(scalar), &arguments[..2]);
            self.fields(row, count)
        } else {
            let (words, _) = self.fetch(DxOp::BufferLoad, Scalar::Uint, 4, &arguments);
            self.decode(scalar, &words)
        };
        self.code.define(value, &scalars);
    }

    /// The handle and two coordinates of the byte `skipped` bytes past an instruction's address.
    fn byte_address(&mut self, value: ir::Value, skipped: u32) -> Arguments {
        let place = self.arguments(
            value,
            &[HANDLE, ArgumentSource::Ints(Slot::Index, 1), ArgumentSource::Ints(Slot::Address, 1)],
        );
        let skipped = self.code.b.i32(skipped);
        let address = self.code.multiply_add(place[2], 1, skipped);
        if self.code.function.slot(value, Slot::Index).is_some() {
            smallvec![place[0], place[1], address]
        } else {
            smallvec![place[0], address, place[1]]
        }
    }

    fn mask(&mut self, count: usize) -> Value {
        self.code.b.i8((1 << count) - 1)
    }

    /// The alignment that an access states. A raw buffer's address is only known to be a multiple of four.
    fn alignment(&mut self, value: ir::Value, overload: Type) -> Value {
        let is_structured = self.code.function.slot(value, Slot::Index).is_some();
        let bytes = self.code.b.alignment(overload);
        self.code.b.i32(if is_structured { bytes } else { bytes.min(4) })
    }

    /// Emits a load from a raw or structured buffer, which stops at the last component that the code reads.
    pub(super) fn load_bytes(&mut self, value: ir::Value) {
        let ty = self.code.function[value].ty;
        if let Some(vector) = [ty, self.code.module.types.part(ty, 0)].into_iter().find(|ty| ty.is_long()) {
            return self.load_long_vector(value, vector);
        }
        let op = if self.has(DxOp::RawBufferLoad) { DxOp::RawBufferLoad } else { DxOp::BufferLoad };
        let (scalar, (count, has_status)) = (self.code.scalar_of(value), self.loaded(value));
        let used = if has_status { count } else { count.min(self.uses.widths[value.index()].max(1).into()) };
        let (overload, words) = match self.needs_words(op, scalar) {
            true => (Type::I32, scalar.bytes() as usize / 4),
            false => (scalar_type(scalar), 1),
        };
        let (mut scalars, mut last) = (Scalars::new(), None);
        while scalars.len() < used {
            let count = (used - scalars.len()).min(4 / words);
            let mut arguments = self.byte_address(value, scalars.len() as u32 * scalar.bytes());
            if op == DxOp::RawBufferLoad {
                arguments.extend([self.mask(count * words), self.alignment(value, overload)]);
            }
            let (part, call) = self.fetch(op, scalar, count, &arguments);
            scalars.extend(part);
            last = Some(call);
        }
        scalars.resize(count, self.code.b.undef(scalar_type(scalar)));
        scalars.extend(last.filter(|_| has_status).map(|call| self.status(call)));
        self.code.define(value, &scalars);
    }

    fn load_long_vector(&mut self, value: ir::Value, ty: ir::Type) {
        let (overload, mut arguments) = (self.code.leaf_type(ty), self.byte_address(value, 0));
        arguments.push(self.alignment(value, overload));
        let call = self.call(DxOp::RawBufferVectorLoad, overload, &arguments);
        let mut results = self.fields(call, 1);
        results.extend(self.loaded(value).1.then(|| self.status(call)));
        self.code.define(value, &results);
    }

    fn store_long_vector(&mut self, value: ir::Value, vector: ir::Value) {
        let (lane, mut arguments) = (scalar_type(self.code.scalar_of(vector)), self.byte_address(value, 0));
        arguments.extend([self.code.get(vector), self.alignment(value, lane)]);
        self.call(DxOp::RawBufferVectorStore, lane, &arguments);
    }

    pub(super) fn store_bytes(&mut self, value: ir::Value) {
        let function = self.code.function;
        if let Some(vector) =
            function.slot(value, Slot::Value).filter(|&stored| function[stored].ty.is_long())
        {
            return self.store_long_vector(value, vector);
        }
        let op = if self.has(DxOp::RawBufferStore) { DxOp::RawBufferStore } else { DxOp::BufferStore };
        let (scalars, overload) = self.stored(value, op);
        for (part, skipped) in scalars.chunks(4).zip((0..).step_by(16)) {
            let mut arguments = self.byte_address(value, skipped);
            arguments.extend_from_slice(part);
            arguments.resize(3 + 4, self.code.b.undef(overload));
            arguments.push(self.mask(part.len()));
            if op == DxOp::RawBufferStore {
                arguments.push(self.alignment(value, overload));
            }
            self.call(op, overload, &arguments);
        }
    }

    /// Emits an atomic on a resource. The only one on a float is an exchange, which is done on its bits.
    pub(super) fn atomic(&mut self, value: ir::Value, op: Op) {
        let function = self.code.function;
        let (pointer, scalar) =
            (function.operands(value)[0], self.code.scalar_of(function.operands(value)[1]));
        let mut arguments = match function[pointer].opcode {
            Opcode::Op(Op::BytePointer) => self.byte_address(pointer, 0),
            _ => self.arguments(pointer, &[HANDLE, TEXEL]),
        };
        arguments.resize(1 + 3, self.code.b.undef(Type::I32));
        let overload = if scalar.is_float() { Type::I32 } else { scalar_type(scalar) };
        for &operand in &function.operands(value)[1..] {
            let operand = self.code.get(operand);
            arguments.push(self.code.bitcast(operand, overload));
        }
        let code = AtomicCode::of(op, scalar);
        arguments.insert_many(1, code.map(|code| self.code.b.i32(code as u32)));
        let op = if code.is_some() { DxOp::AtomicBinOp } else { DxOp::AtomicCompareExchange };
        let old = self.call(op, overload, &arguments);
        let old = self.code.bitcast(old, scalar_type(scalar));
        self.code.define(value, &[old]);
    }
}
