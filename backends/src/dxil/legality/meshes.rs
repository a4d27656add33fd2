//! The rules for mesh and amplification shaders: the order of their calls, and the limits on what they pass on.

use codegen::ir::interface::Direction;
use codegen::ir::{Diagnostic, EntryPoint, Function, Label, Opcode, Value};
use codegen::legality::Review;
use rustc_hash::FxHashMap;
use stdlib::{Op, Slot, Stage};

use crate::dxil::passed;
use crate::dxil::signature::Signatures;

const PAYLOAD_BYTES: u32 = 16 * 1024;
const OUTPUT_BYTES: u32 = 32 * 1024;
const OUTPUT_AND_PAYLOAD_BYTES: u32 = 47 * 1024;
const OUTPUT_REGISTERS: u32 = 32;
/// The numbers of vertices and primitives count as multiples of this towards the limits.
const OUTPUT_GRANULE: u32 = 32;

pub fn check_meshes(review: &mut Review) {
    let (entry, call) = match review.entry {
        Some(entry) if entry.stage == Stage::Mesh => (entry, Op::SetMeshCounts),
        Some(entry) if entry.stage == Stage::Amplification => (entry, Op::DispatchMesh),
        _ => return,
    };
    for (again, _) in review.operations().filter(|&(_, op)| op == call).skip(1) {
        review.refuse(
            again,
            format!("{} can call `{}` in only one place", entry.stage.shader(), review.name(again)),
        );
    }
    let mut walk =
        CallOrder { function: review.function, call, exits: FxHashMap::default(), early: Vec::new() };
    walk.region(review.function.body(), false);
    for output in walk.early {
        review
            .refuse(output, "`SetMeshOutputCounts` must be called on every path before an output is written");
    }
    if call == Op::DispatchMesh && walk.exits.get(&Function::BODY) != Some(&true) {
        let message = "an amplification shader must call `DispatchMesh` on every path";
        review.report(Diagnostic::error(entry.span, message));
    }
    if let Some(fault) = exceeded_limit(review, entry) {
        review.report(Diagnostic::error(entry.span, fault));
    }
}

/// Works out where `call` is certain to have run.
struct CallOrder<'a> {
    function: &'a Function,
    call: Op,
    /// For each construct, whether the call has run at all its exits so far.
    exits: FxHashMap<Label, bool>,
    /// The writes to outputs that may run before the call.
    early: Vec<Value>,
}

impl CallOrder<'_> {
    fn region(&mut self, region: &[Value], mut has_run: bool) {
        let function = self.function;
        for &value in region {
            let root =
                function.slot(value, Slot::Pointer).map(|pointer| function[function.root(pointer)].opcode);
            match (function[value].opcode, root) {
                (Opcode::Op(Op::EmitIndices), _) | (Opcode::Op(Op::Store), Some(Opcode::Varying(_)))
                    if !has_run =>
                {
                    self.early.push(value)
                }
                (Opcode::Op(op), _) => has_run |= op == self.call,
                (Opcode::Exit(label), _) => *self.exits.entry(label).or_insert(true) &= has_run,
                (opcode, _) => {
                    let Some(label) = opcode.construct() else { continue };
                    function.constructs[label].regions.iter().for_each(|inner| self.region(inner, has_run));
                    has_run = self.exits.get(&label).copied().unwrap_or(true);
                }
            }
        }
    }
}

fn exceeded_limit(review: &Review, entry: &EntryPoint) -> Option<String> {
    let layouts = &review.module.interface.layouts;
    let payload = entry.passed.first().or(entry.dispatched.as_ref());
    let payload = payload.map_or(0, |payload| passed::size(payload, layouts, review.options));
    let (signatures, execution) = (Signatures::new(entry, review.options), &entry.execution);
    let (mut registers, mut outputs) = (0, 0);
    for (direction, count) in
        [(Direction::Output, execution.max_vertices), (Direction::PatchConstant, execution.max_primitives)]
    {
        let scalars: u32 = signatures[direction].elements.iter().map(|it| it.rows() * it.columns).sum();
        outputs += scalars.saturating_mul(count.next_multiple_of(OUTPUT_GRANULE) * 4).min(u32::MAX / 2);
        registers += signatures[direction].register_count(0);
    }
    let limits = [
        ("the payload takes", payload, PAYLOAD_BYTES, "bytes"),
        ("the outputs of a vertex and a primitive take", registers, OUTPUT_REGISTERS, "registers"),
        ("the outputs take", outputs, OUTPUT_BYTES, "bytes"),
        (
            "the outputs and the payload take",
            outputs.saturating_add(payload),
            OUTPUT_AND_PAYLOAD_BYTES,
            "bytes",
        ),
    ];
    let (subject, size, limit, unit) = limits.into_iter().find(|&(_, size, limit, _)| size > limit)?;
    Some(format!("{subject} {size} {unit}, but the limit is {limit}"))
}
