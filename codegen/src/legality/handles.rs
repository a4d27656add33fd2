//! Every handle that is used must come straight from a binding or a heap.

use frontend::Note;
use stdlib::Op;

use super::Review;
use crate::ir::{Opcode, Value};

pub(super) fn check_handles(review: &mut Review) {
    let (function, types) = (review.function, &review.module.types);
    let is_handle =
        |&&operand: &&Value| operand != Value::ABSENT && types.holds_handles(function[operand].ty);
    for (user, _) in review.operations().filter(|&(_, op)| op != Op::Select) {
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
                _ => {
                    let error = review.refuse(user, "the resource used here depends on a run-time choice");
                    let choice = function[function.root(handle)].span;
                    error.notes.push(Note { span: choice, message: "it is chosen here".into() });
                    error.help = Some(
                        "put the resources in one array and choose the index, or use each in its own branch"
                            .into(),
                    );
                }
            }
        }
    }
}
