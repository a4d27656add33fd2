//! Every handle that is used must come straight from a binding or a heap.

use stdlib::Op;

use super::Review;
use crate::ir::{Opcode, Value};

pub(super) fn check_handles(review: &mut Review) {
    let (function, types) = (review.function, &review.module.types);
    let is_handle =
        |&&operand: &&Value| operand != Value::ABSENT && types.holds_handles(function[operand].ty);
    for user in review.instructions() {
        for &handle in function.operands(user).iter().filter(is_handle) {
            match function[function.root(handle)].opcode {
                Opcode::Binding(_) | Opcode::Op(Op::HeapHandle) => {}
                Opcode::Undefined => {
                    review
                        .refuse(user, "this resource is used before a resource has been assigned to it")
                        .help = Some(
                        "a local resource must be given a global one, at an index within its array".into(),
                    )
                }
                _ => _ = review.refuse(user, "this resource cannot be traced to one global resource"),
            }
        }
    }
}
