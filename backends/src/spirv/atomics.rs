//! Atomics, counters and barriers.

use codegen::ir::{Barrier, Type, Value, may_have_group};
use rspirv::spirv::{Capability, MemorySemantics, Op as S, Scope, StorageClass, Word};
use stdlib::{BarrierMemory, BarrierSemantics, Op};

use super::Emitter;
use super::memory::Chain;
use super::types::{Stored, numeric};
use super::writer::{Ids, references};

pub fn is_atomic(op: Op) -> bool {
    use Op::*;
    matches!(
        op,
        AtomicAdd
            | AtomicAnd
            | AtomicOr
            | AtomicXor
            | AtomicMin
            | AtomicMax
            | AtomicExchange
            | AtomicCompareExchange
    )
}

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
    pub(super) fn atomic(&mut self, op: Op, value: Value, operands: &[Value]) -> Word {
        let chain = self.chain(operands[0]);
        let Stored::Plain(held) = chain.stored else { unreachable!("an atomic works on a scalar") };
        let (ty, scalar) = (self.ty(value), numeric(held).scalar);
        if scalar.bits() == 64 {
            self.w.require(Capability::Int64Atomics);
        }
        // SPIR-V takes the comparand last.
        let cast = |&operand: &Value| {
            let id = self.id(operand);
            self.bitcast(id, self.ty(operand), held)
        };
        let values: Ids = operands[1..].iter().rev().map(cast).collect();
        let old = self.atomic_at(instruction(op, numeric(ty).scalar.is_signed()), &chain, held, &values);
        self.bitcast(old, held, ty)
    }

    /// Emits an atomic on `chain`. It has no memory semantics, because Direct3D's atomics order nothing but
    /// themselves.
    pub(super) fn atomic_at(&mut self, op: S, chain: &Chain, ty: Type, values: &[Word]) -> Word {
        let is_in_group =
            matches!(chain.class, StorageClass::Workgroup | StorageClass::TaskPayloadWorkgroupEXT);
        let scope = if is_in_group { Scope::Workgroup } else { self.device_scope() };
        let (pointee, relaxed) = (self.type_id(ty), self.uint(0));
        let mut operands = Ids::from_slice(&[self.pointer(chain, pointee), self.uint(scope as u32)]);
        operands.extend(values.iter().map(|_| relaxed));
        operands.extend_from_slice(values);
        let old = self.op(op, ty, &operands);
        self.w.pinned.push(old);
        old
    }

    pub(super) fn change_counter(&mut self, op: Op, handle: Value, ty: Type) -> Word {
        let (counter, one) = (self.counter(handle), self.constant(Type::INT, 1));
        let count = if op == Op::IncrementCounter {
            self.atomic_at(S::AtomicIAdd, &counter, Type::INT, &[one])
        } else {
            let old = self.atomic_at(S::AtomicISub, &counter, Type::INT, &[one]);
            self.apply(Op::Sub, Type::INT, &[old, one])
        };
        self.bitcast(count, Type::INT, ty)
    }

    pub(super) fn barrier(&mut self, barrier: Value) {
        let Barrier { memories, semantics } =
            Barrier::of(self.function, barrier, self.stage()).expect("the rules demand constants");
        let mut ordered = MemorySemantics::empty();
        ordered.set(
            MemorySemantics::UNIFORM_MEMORY | MemorySemantics::IMAGE_MEMORY,
            memories.contains(BarrierMemory::UAV),
        );
        ordered.set(MemorySemantics::WORKGROUP_MEMORY, memories.contains(BarrierMemory::GROUP_SHARED));
        let is_in_group = may_have_group(self.stage()) && !semantics.contains(BarrierSemantics::DEVICE_SCOPE);
        let scope = if is_in_group { Scope::Workgroup } else { self.device_scope() };
        if semantics.contains(BarrierSemantics::GROUP_SYNC) {
            self.control_barrier(scope, ordered);
        } else if !ordered.is_empty() {
            let operands =
                [scope as u32, self.barrier_semantics(ordered).bits()].map(|number| self.uint(number));
            self.w.effect(S::MemoryBarrier, references(&operands));
        }
    }

    /// Waits for the group, or for a patch's control points, and orders the accesses to `memory` within `scope`.
    pub(super) fn control_barrier(&mut self, scope: Scope, memory: MemorySemantics) {
        let scope = if memory.is_empty() { Scope::Invocation } else { scope };
        let operands = [Scope::Workgroup as u32, scope as u32, self.barrier_semantics(memory).bits()];
        let operands = operands.map(|number| self.uint(number));
        self.w.effect(S::ControlBarrier, references(&operands));
    }
}
