//! The rules for hit objects and for the flags of ray queries.

use codegen::ir::{Function, Opcode, Value};
use codegen::legality::Review;
use rustc_hash::{FxHashMap, FxHashSet};
use stdlib::{Op, QueryFlags, ShaderModel, Slot};

use crate::dxil::op_row::Returns;
use crate::dxil::rows::DxCall;

const OPACITY_MICROMAPS: ShaderModel = ShaderModel(9);

/// For each result or parameter of a construct, the values that it may get.
type Feeders = FxHashMap<Value, Vec<Value>>;

pub fn check_rays(review: &mut Review) {
    let (function, mut sources, mut seen) = (review.function, None, FxHashSet::default());
    for (value, op) in review.operations() {
        let constant = |slot| function.constant(function.slot(value, slot)?);
        match op {
            Op::NewQuery => {
                let [ray, query] = [Slot::Flags, Slot::QueryFlags].map(|it| constant(it).unwrap_or(0) as u16);
                check_query_flags(review, value, QueryFlags { ray, query });
            }
            Op::HitRootConstant if constant(Slot::Index).is_some_and(|offset| offset % 4 != 0) => {
                review.refuse(value, "the offset of a root constant must be a multiple of 4");
            }
            _ => {}
        }
        if let Some(hit) = function.slot(value, Slot::Hit)
            && is_from_memory(review, hit, sources.get_or_insert_with(|| all_sources(function)), &mut seen)
        {
            review.refuse(value, "an array of hit objects can only be indexed by constants");
        }
    }
}

fn check_query_flags(review: &mut Review, value: Value, QueryFlags { ray, query }: QueryFlags) {
    if ray & QueryFlags::FORCE_TWO_STATES != 0 && query & QueryFlags::ALLOW_MICROMAPS == 0 {
        review.refuse(
            value,
            "a query with `RAY_FLAG_FORCE_OMM_2_STATE` needs `RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS`",
        );
    } else if query != 0 {
        review.require_model(value, OPACITY_MICROMAPS, "a `RAYQUERY_FLAG`");
    }
}

fn all_sources(function: &Function) -> Feeders {
    let mut sources = Feeders::default();
    function.walk(function.body(), &mut |value| {
        let heirs = match function[value].opcode {
            Opcode::Exit(label) => &function.constructs[label].results,
            Opcode::Loop(label) | Opcode::Repeat(label) => &function.constructs[label].parameters,
            _ => return,
        };
        for (&heir, &source) in heirs.iter().zip(function.operands(value)) {
            sources.entry(heir).or_default().push(source);
        }
    });
    sources
}

/// Whether a hit object may come from anything but the operations that make one, apart from what is in `seen`.
fn is_from_memory(review: &Review, hit: Value, sources: &Feeders, seen: &mut FxHashSet<Value>) -> bool {
    let (function, mut pending) = (review.function, vec![hit]);
    while let Some(value) = pending.pop() {
        match function[value].opcode {
            _ if !seen.insert(value) || function.is_constant(value) => {}
            Opcode::Undefined => {}
            Opcode::Result(..) | Opcode::Parameter(..) => {
                pending.extend(sources.get(&value).into_iter().flatten())
            }
            Opcode::Op(Op::Select) => pending.extend(&function.operands(value)[1..]),
            Opcode::Op(op)
                if DxCall::of(&review.module.types, function, value, op)
                    .is_some_and(|call| call.op.definition().returns == Returns::Hit) => {}
            _ => return true,
        }
    }
    false
}
