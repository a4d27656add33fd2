//! The shared rules of mesh and amplification shaders.

use stdlib::{Op, Slot};

use super::Review;
use crate::ir::Opcode;

/// Refuses calls of `DispatchMesh` that differ in their payload: a thread group has only one.
pub(super) fn check_payloads(review: &mut Review) {
    let function = review.function;
    let dispatches = review.operations().filter(|&(_, op)| op == Op::DispatchMesh);
    let mut payloads = dispatches.map(|(dispatch, _)| (dispatch, function.slot(dispatch, Slot::Payload)));
    let Some((_, first)) = payloads.next() else { return };
    for (dispatch, _) in payloads.filter(|&(_, payload)| payload != first) {
        review.refuse(dispatch, "each `DispatchMesh` of a shader must pass the same `groupshared` variable");
    }
}

/// Stores have gone to varyings by now, so what is left of an array itself is a load, or a store to one corner.
pub(super) fn check_mesh_outputs(review: &mut Review) {
    let function = review.function;
    for (value, op) in review.operations() {
        let root = function.slot(value, Slot::Pointer).map(|pointer| function[function.root(pointer)].opcode);
        match (root, op) {
            (_, Op::Store) if review.capabilities().has_single_corners => {}
            (Some(Opcode::Op(Op::MeshOutput)), Op::Store) => {
                review.refuse(
                    value,
                    "in DXIL, the indices of a primitive must be stored together, as one vector",
                );
            }
            (Some(Opcode::Op(Op::MeshOutput)), _) => {
                review.refuse(value, "a mesh shader cannot read its outputs").help =
                    Some("build the vertex or primitive in a local variable, and store that".into());
            }
            _ => {}
        }
    }
}
