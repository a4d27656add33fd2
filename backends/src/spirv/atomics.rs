//! Atomics, counters and barriers.

use codegen::ir::{Function, Opcode, Type, Value};
use rspirv::spirv::{Capability, MemorySemantics, Op as S, Scope, StorageClass, Word};
use stdlib::{Op, Stages};

use super::Emitter;
use super::memory::Chain;
use super::types::{Stored, numeric};
use super::writer::{Ids, references};

// The flags of `Barrier`'s two operands.
const UAV_MEMORY: u64 = 1;
const GROUP_SHARED_MEMORY: u64 = 2;
pub const GROUP_SYNC: u64 = 1;
const DEVICE_SCOPE: u64 = 4;

/// The memory types and the semantics that a `Barrier` names, if they are constants.
pub fn barrier_flags(function: &Function, barrier: Value) -> Option<(u64, u64)> {
    let operands = function.operands(barrier);
    function.constant(operands[0]).zip(function.constant(operands[1]))
}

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
        let chain = match self.function[operands[0]].opcode {
            Opcode::Op(Op::TexelPointer) => self.texel_chain(operands[0]),
            _ => self.chain(operands[0]),
        };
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

    /// Direct3D's atomics order nothing but themselves, so they have no memory semantics.
    pub(super) fn atomic_at(&mut self, op: S, chain: &Chain, ty: Type, values: &[Word]) -> Word {
        let scope = if chain.class == StorageClass::Workgroup { Scope::Workgroup } else { Scope::Device };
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
        let (memory, flags) = barrier_flags(self.function, barrier).expect("the rules demand constants");
        let has_group = self.stage().is_none_or(|stage| Stages::GROUPS.has(stage));
        let mut semantics = MemorySemantics::empty();
        semantics
            .set(MemorySemantics::UNIFORM_MEMORY | MemorySemantics::IMAGE_MEMORY, memory & UAV_MEMORY != 0);
        semantics.set(MemorySemantics::WORKGROUP_MEMORY, has_group && memory & GROUP_SHARED_MEMORY != 0);
        semantics.set(MemorySemantics::ACQUIRE_RELEASE, !semantics.is_empty());
        let scope = if flags & DEVICE_SCOPE != 0 || !has_group { Scope::Device } else { Scope::Workgroup };
        if flags & GROUP_SYNC != 0 {
            self.control_barrier(if semantics.is_empty() { Scope::Invocation } else { scope }, semantics);
        } else if !semantics.is_empty() {
            let operands = [scope as u32, semantics.bits()].map(|number| self.uint(number));
            self.w.effect(S::MemoryBarrier, references(&operands));
        }
    }

    /// Waits for the group, or for a patch's control points.
    pub(super) fn control_barrier(&mut self, memory: Scope, semantics: MemorySemantics) {
        let operands =
            [Scope::Workgroup as u32, memory as u32, semantics.bits()].map(|number| self.uint(number));
        self.w.effect(S::ControlBarrier, references(&operands));
    }
}
