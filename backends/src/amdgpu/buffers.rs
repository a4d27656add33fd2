//! Constant, raw and structured buffers, their counters, and atomics on any resource.

use codegen::ir::{self, Opcode};
use smallvec::smallvec;
use stdlib::{Family, Op, Scalar, Slot};

use super::Translator;
use super::descriptors::COUNTER;
use crate::llvm::{BinaryOp, Scalars, Type, Value, scalar_type};

impl Translator<'_> {
    pub(super) fn load_row(&mut self, value: ir::Value) -> Scalars {
        let buffer = self.descriptor(value, Slot::Handle, 0);
        let (row, zero) = (self.code.slot(value, Slot::Index)[0], self.code.b.i32(0));
        let (offset, words) = (self.code.multiply_add(row, 16, zero), self.vector_type(Type::I32, 4));
        let loaded = self.intrinsic("amdgcn.s.buffer.load", words, &[buffer, offset, zero]);
        let scalar = self.code.scalar_of(value);
        let ty = self.vector_type(scalar_type(scalar), 16 / scalar.bytes() as usize);
        let row = self.code.bitcast(loaded, ty);
        self.code.b.components(row)
    }

    /// The bytes in each element of a structured buffer.
    fn stride(&self, value: ir::Value) -> Option<u32> {
        let contents = self.resource(value).contents?;
        Some(self.code.module.interface.layouts[contents].repeated()?.1)
    }

    /// The operands that end a call on the byte `skipped` bytes past an instruction's address.
    fn byte_address(&mut self, value: ir::Value, skipped: u32) -> [Value; 4] {
        let buffer = self.descriptor(value, Slot::Handle, 0);
        let (address, skipped) = (self.code.slot(value, Slot::Address)[0], self.code.b.i32(skipped));
        let mut offset = self.code.multiply_add(address, 1, skipped);
        if let (Some(&index), Some(stride)) = (self.code.slot(value, Slot::Index).first(), self.stride(value))
        {
            offset = self.code.multiply_add(index, stride, offset);
        }
        [buffer, offset, self.code.b.i32(0), self.code.b.i32(0)]
    }

    pub(super) fn load_bytes(&mut self, value: ir::Value) -> Scalars {
        let (scalar, count) =
            (self.code.scalar_of(value), self.code.scalar_count(self.code.function[value].ty));
        let mut scalars = Scalars::new();
        while scalars.len() < count {
            let address = self.byte_address(value, scalars.len() as u32 * scalar.bytes());
            let ty = self.vector_type(scalar_type(scalar), at_once(scalar).min(count - scalars.len()));
            let loaded = self.intrinsic("amdgcn.raw.buffer.load", ty, &address);
            scalars.extend(self.code.b.components(loaded));
        }
        scalars
    }

    pub(super) fn store_bytes(&mut self, value: ir::Value) -> Scalars {
        let stored = self.code.function.slot(value, Slot::Value).expect("a store has a value");
        let (scalar, scalars) = (self.code.scalar_of(stored), self.code.get_all(stored));
        for (index, part) in scalars.chunks(at_once(scalar)).enumerate() {
            let address = self.byte_address(value, (index * at_once(scalar)) as u32 * scalar.bytes());
            let data = self.join(part);
            self.effect("amdgcn.raw.buffer.store", Type::VOID, &[&[data][..], &address].concat());
        }
        Scalars::new()
    }

    /// Reads a buffer's size from its descriptor's third word: in elements for a typed buffer, and otherwise in
    /// bytes.
    pub(super) fn buffer_size(&mut self, value: ir::Value) -> Scalars {
        let buffer = self.descriptor(value, Slot::Handle, 0);
        let size = self.code.b.components(buffer)[2];
        smallvec![self.stride(value).map_or(size, |stride| self.code.with_constant(
            BinaryOp::UDiv,
            size,
            stride.into()
        ))]
    }

    pub(super) fn count(&mut self, value: ir::Value, op: Op) -> Scalars {
        let counter = self.descriptor(value, Slot::Handle, COUNTER);
        let [step, zero] =
            [if op == Op::IncrementCounter { 1 } else { u32::MAX }, 0].map(|number| self.code.b.i32(number));
        let old = self.effect("amdgcn.raw.buffer.atomic.add", Type::I32, &[step, counter, zero, zero, zero]);
        smallvec![if op == Op::IncrementCounter { old } else { self.code.b.binary(BinaryOp::Add, old, step) }]
    }

    /// Emits an atomic on a resource. The only one on a float is an exchange, which is done on its bits.
    pub(super) fn atomic(&mut self, value: ir::Value, op: Op) -> Scalars {
        let function = self.code.function;
        let (pointer, scalar) =
            (function.operands(value)[0], self.code.scalar_of(function.operands(value)[1]));
        let name = match (op, scalar.is_signed()) {
            (Op::AtomicAdd, _) => "add",
            (Op::AtomicAnd, _) => "and",
            (Op::AtomicOr, _) => "or",
            (Op::AtomicXor, _) => "xor",
            (Op::AtomicMin, true) => "smin",
            (Op::AtomicMin, false) => "umin",
            (Op::AtomicMax, true) => "smax",
            (Op::AtomicMax, false) => "umax",
            (Op::AtomicExchange, _) => "swap",
            _ => "cmpswap",
        };
        let ty = if scalar.is_float() { Type::I32 } else { scalar_type(scalar) };
        let operands = [Slot::Value, Slot::Compare].map(|slot| self.code.slot(value, slot)).concat();
        let mut arguments: Vec<Value> =
            operands.into_iter().map(|operand| self.code.bitcast(operand, ty)).collect();
        let name = match function[pointer].opcode {
            Opcode::Op(Op::BytePointer) => {
                arguments.extend(self.byte_address(pointer, 0));
                format!("amdgcn.raw.buffer.atomic.{name}")
            }
            Opcode::Op(Op::TexelPointer) if self.resource(pointer).kind.family == Family::TypedBuffer => {
                arguments.extend(self.element_address(pointer));
                format!("amdgcn.struct.buffer.atomic.{name}")
            }
            Opcode::Op(Op::TexelPointer) => {
                let address = self.texel_address(pointer);
                arguments.extend(self.image_operands(pointer, &address));
                format!("amdgcn.image.atomic.{name}.{}", address.dimension())
            }
            opcode => unreachable!("the rules refuse an atomic on {opcode:?}"),
        };
        let old = self.effect(&name, ty, &arguments);
        smallvec![self.code.bitcast(old, scalar_type(scalar))]
    }

    /// The operands that end a call on an element of a typed buffer.
    pub(super) fn element_address(&mut self, value: ir::Value) -> [Value; 5] {
        let (buffer, zero) = (self.descriptor(value, Slot::Handle, 0), self.code.b.i32(0));
        [buffer, self.code.slot(value, Slot::Coord)[0], zero, zero, zero]
    }
}

/// How many scalars of this type one buffer instruction can load or store.
fn at_once(scalar: Scalar) -> usize {
    if scalar.bits() == 32 { 4 } else { 1 }
}
