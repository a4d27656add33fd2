//! Atomics, counters and barriers.

use codegen::ir::{Opcode, Type, Value};
use rspirv::spirv::{Capability, MemorySemantics, Op as S, Scope, StorageClass, Word};
use stdlib::{Op, Stage};

use super::memory::Place;
use super::types::{Stored, numeric};
use super::writer::{Ids, references};
use super::{Emitter, Fallible};

// The flags of `Barrier`'s two operands.
const UAV_MEMORY: u64 = 1;
const GROUP_SHARED_MEMORY: u64 = 2;
const GROUP_SYNC: u64 = 1;
const DEVICE_SCOPE: u64 = 4;

fn instruction(op: Op, is_signed: bool) -> S {
    match op {
        Op::AtomicAdd => S::AtomicIAdd,
        Op::AtomicAnd => S::AtomicAnd,
        Op::AtomicOr => S::AtomicOr,
        Op::AtomicXor => S::AtomicXor,
        Op::AtomicMin if is_signed => S::AtomicSMin,
        Op::AtomicMin => S::AtomicUMin,
        Op::AtomicMax if is_signed => S::AtomicSMax,
        Op::AtomicMax => S::AtomicUMax,
        Op::AtomicExchange => S::AtomicExchange,
        _ => S::AtomicCompareExchange,
    }
}

impl Emitter<'_> {
    pub(super) fn atomic(&mut self, op: Op, value: Value, operands: &[Value]) -> Fallible<Word> {
        let place = match self.function[operands[0]].opcode {
            Opcode::Op(Op::TexelPointer) => self.texel_place(operands[0])?,
            _ => self.place(operands[0])?,
        };
        let Stored::Plain(held) = place.stored else { unreachable!("an atomic works on a scalar") };
        if !matches!(
            place.class,
            StorageClass::Workgroup
                | StorageClass::Image
                | StorageClass::Uniform
                | StorageClass::StorageBuffer
        ) {
            return Err(self.error("an atomic needs groupshared memory or a writable resource"));
        }
        let (ty, scalar) = (self.ty(value), numeric(held).scalar);
        if scalar.bits() == 16 || scalar.is_float() && op != Op::AtomicExchange {
            return Err(self.error(format!("SPIR-V has no such atomic on {}", scalar.name())));
        }
        if scalar.bits() == 64 {
            self.w.require(Capability::Int64Atomics);
        }
        // SPIR-V takes the comparand last.
        let cast = |&operand: &Value| {
            let id = self.id(operand);
            self.bitcast(id, self.ty(operand), held)
        };
        let values: Ids = operands[1..].iter().rev().map(cast).collect();
        let old = self.atomic_at(instruction(op, numeric(ty).scalar.is_signed()), &place, held, &values);
        Ok(self.bitcast(old, held, ty))
    }

    /// Direct3D's atomics order nothing but themselves, so they have no memory semantics.
    pub(super) fn atomic_at(&mut self, op: S, place: &Place, ty: Type, values: &[Word]) -> Word {
        let scope = if place.class == StorageClass::Workgroup { Scope::Workgroup } else { Scope::Device };
        let (pointee, relaxed) = (self.type_id(ty), self.uint(0));
        let mut operands = Ids::from_slice(&[self.pointer(place, pointee), self.uint(scope as u32)]);
        operands.extend(values.iter().map(|_| relaxed));
        operands.extend_from_slice(values);
        self.op(op, ty, &operands)
    }

    pub(super) fn change_counter(&mut self, op: Op, handle: Value, ty: Type) -> Fallible<Word> {
        let (counter, one) = (self.counter(handle)?, self.constant(Type::INT, 1));
        let count = if op == Op::IncrementCounter {
            self.atomic_at(S::AtomicIAdd, &counter, Type::INT, &[one])
        } else {
            let old = self.atomic_at(S::AtomicISub, &counter, Type::INT, &[one]);
            self.apply(Op::Sub, Type::INT, &[old, one])
        };
        Ok(self.bitcast(count, Type::INT, ty))
    }

    pub(super) fn barrier(&mut self, operands: &[Value]) -> Fallible<()> {
        let (Some(memory), Some(flags)) =
            (self.function.constant(operands[0]), self.function.constant(operands[1]))
        else {
            return Err(self.error("a barrier's flags must be constants"));
        };
        let has_group = self.entry.stage == Stage::Compute;
        let mut semantics = MemorySemantics::empty();
        semantics
            .set(MemorySemantics::UNIFORM_MEMORY | MemorySemantics::IMAGE_MEMORY, memory & UAV_MEMORY != 0);
        semantics.set(MemorySemantics::WORKGROUP_MEMORY, has_group && memory & GROUP_SHARED_MEMORY != 0);
        semantics.set(MemorySemantics::ACQUIRE_RELEASE, !semantics.is_empty());
        let scope = if flags & DEVICE_SCOPE != 0 || !has_group { Scope::Device } else { Scope::Workgroup };
        if flags & GROUP_SYNC != 0 {
            if !has_group {
                return Err(self.error("only a compute shader has a group to wait for"));
            }
            self.control_barrier(if semantics.is_empty() { Scope::Invocation } else { scope }, semantics);
        } else if !semantics.is_empty() {
            let operands = [scope as u32, semantics.bits()].map(|number| self.uint(number));
            self.w.effect(S::MemoryBarrier, references(&operands));
        }
        Ok(())
    }

    /// Waits for the group, or for a patch's control points.
    pub(super) fn control_barrier(&mut self, memory: Scope, semantics: MemorySemantics) {
        let operands =
            [Scope::Workgroup as u32, memory as u32, semantics.bits()].map(|number| self.uint(number));
        self.w.effect(S::ControlBarrier, references(&operands));
    }
}
