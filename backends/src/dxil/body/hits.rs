//! Hit objects, which are numbers in the IR and have a type of their own in DXIL.
//!
//! While a function is translated, a cast stands between each call and the numbers. Afterwards the phis and
//! selects between two such casts take the type on, which leaves the casts dead.

use codegen::ir;
use rustc_hash::FxHashMap;
use stdlib::Slot;

use super::Body;
use crate::dxil::op::{DxOp, hit_type};
use crate::llvm::{CastOp, Op, Type, Value};

const CAST: Op = Op::Cast(CastOp::Bitcast);

impl Body<'_> {
    /// Makes the empty hit object at the start of the function, from where it reaches every use.
    pub(super) fn prepare_hits(&mut self) {
        self.made.no_hit = self.uses.has_hits.then(|| self.call(DxOp::HitMakeNop, Type::VOID, &[]));
    }

    /// The hit object that an instruction takes, or the empty one.
    pub(super) fn hit_argument(&mut self, value: ir::Value) -> Value {
        let number = self.code.slot(value, Slot::Hit).first().copied();
        let (number, ty) =
            (number.unwrap_or_else(|| self.code.b.undef(Type::I32)), hit_type(&mut self.code.b));
        self.code.b.push(CAST, ty, &[number])
    }

    pub(super) fn define_hit(&mut self, value: ir::Value, hit: Value) {
        let number = self.code.b.push(CAST, Type::I32, &[hit]);
        self.code.define(value, &[number]);
    }

    /// Replaces the number that each call takes for a hit object by the object itself. A constant stands for the
    /// empty one.
    pub(super) fn connect_hits(&mut self) {
        let Some(no_hit) = self.made.no_hit else { return };
        let b = &mut self.code.b;
        let (ty, mut hits) = (hit_type(b), FxHashMap::default());
        let code: Vec<_> = b.body(b.function()).collect();
        let mut pending: Vec<_> =
            code.iter().copied().filter(|&id| b[id].op == CAST && b[id].ty == ty).collect();
        while let Some(user) = pending.pop() {
            for index in usize::from(b[user].op == Op::Select)..b[user].operands.len() {
                b[user].operands[index] = match b[user].operands[index] {
                    Value::Instruction(id) if b[id].op == CAST => b[id].operands[0],
                    Value::Instruction(id) => {
                        pending.extend((std::mem::replace(&mut b[id].ty, ty) != ty).then_some(id));
                        Value::Instruction(id)
                    }
                    _ => no_hit,
                };
            }
            hits.extend((b[user].op == CAST).then(|| (Value::Instruction(user), b[user].operands[0])));
        }
        for id in code {
            b[id].operands.iter_mut().for_each(|it| *it = hits.get(it).copied().unwrap_or(*it));
        }
    }
}
