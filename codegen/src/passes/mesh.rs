//! Turns the stores to a mesh shader's output arrays into stores to its varyings.
//!
//! Lanes write parts of one another's vertices, so each store must reach exactly the varyings that it
//! names. Which those are shows only once calls are inlined, so this cannot be a part of lowering.

use config::Options;
use stdlib::{Op, Slot, SystemValue};

use super::{Rewriter, rewrite};
use crate::ir::interface::{MeshOutput, Wiring};
use crate::ir::{
    Builder, EntryPoint, Function, FunctionId, Module, Opcode, Space, Type, Types, Value, Values, VaryingId,
};

pub fn wire_mesh_outputs(module: &mut Module, id: FunctionId, options: &Options) {
    let Some(entry) = module.entry_of(&module.functions[id]).filter(|entry| !entry.mesh_outputs.is_empty())
    else {
        return;
    };
    let entry = entry.clone();
    let inverts_y = options.target.is_vulkan() && options.vulkan.invert_y;
    rewrite(module, id, &mut |r: &mut Rewriter, old: Value| {
        let (Opcode::Op(Op::Store), &[pointer, value]) = (r.old[old].opcode, r.old.operands(old)) else {
            return None;
        };
        let (root, path) = path_to(r.old, pointer);
        let (Opcode::Op(Op::MeshOutput), &[number]) = (r.old[root].opcode, r.old.operands(root)) else {
            return None;
        };
        let (path, value): (Values, _) = (path.iter().map(|&index| r.get(index)).collect(), r.get(value));
        let array = r.builder.types.pointer(r.old[root].ty)?.pointee;
        let b = &mut r.builder;
        match &entry.mesh_outputs[r.old.constant(number)? as usize] {
            // A store to one corner stays, for the back end or for the legality pass.
            MeshOutput::Indices if path.len() > 1 => return None,
            MeshOutput::Indices => for_each_element(b, &path, value, &mut |b, primitive, _, value| {
                emit_indices(b, primitive, value)
            }),
            MeshOutput::Varyings(wiring) => {
                for_each_element(b, &path, value, &mut |b, vertex, path, value| {
                    let (element, ty) = (b.uint(0), b.types.part(array, 0));
                    VertexWriter { entry: &entry, inverts_y, vertex }.store(
                        b,
                        Wired { wiring, ty, element },
                        path,
                        value,
                    );
                })
            }
        }
        Some(Value::ABSENT)
    });
}

/// Moves the stores to outputs that stand just before `SetMeshOutputCounts` to just after it. Both APIs want the counts
/// first, but DXC takes either order within straight code.
pub fn store_after_counts(function: &mut Function, types: &Types) {
    let is_output = |function: &Function, value: Value| {
        let space = function.slot(value, Slot::Pointer).and_then(|pointer| types.space(function[pointer].ty));
        space == Some(Space::Output) || function[value].opcode == Opcode::Op(Op::EmitIndices)
    };
    for label in function.constructs.ids() {
        let mut regions = std::mem::take(&mut function.constructs[label].regions);
        for region in &mut regions {
            let sets_counts = |&value: &Value| function[value].opcode == Opcode::Op(Op::SetMeshCounts);
            let Some(counts) = region.iter().position(sets_counts) else { continue };
            let is_fence = |&value: &Value| function[value].opcode.construct().is_some();
            let start = region[..counts].iter().rposition(is_fence).map_or(0, |fence| fence + 1);
            let (stores, others): (Vec<_>, Vec<_>) =
                region[start..=counts].iter().partition(|&&value| is_output(function, value));
            region.splice(start..=counts, [others, stores].concat());
        }
        function.constructs[label].regions = regions;
    }
}

/// The pointer that `pointer` is a part of, and the indices that lead from there, outermost first.
fn path_to(function: &Function, mut pointer: Value) -> (Value, Values) {
    let mut path = Values::new();
    while let (Opcode::Access, &[whole, index]) = (function[pointer].opcode, function.operands(pointer)) {
        path.insert(0, index);
        pointer = whole;
    }
    (pointer, path)
}

/// A callback that is given the index of a part, the path inside that part, and the value that is stored there.
type ElementStore<'a> = &'a mut dyn FnMut(&mut Builder, Value, &[Value], Value);

/// Calls `store` for each element or member that a store of `value` at `path` touches.
fn for_each_element(b: &mut Builder, path: &[Value], value: Value, store: ElementStore) {
    if let Some((&index, rest)) = path.split_first() {
        return store(b, index, rest, value);
    }
    for (index, part) in (0..).zip(b.parts(value)) {
        let index = b.uint(index);
        store(b, index, &[], part);
    }
}

/// A part of one vertex or primitive.
#[derive(Clone, Copy)]
struct Wired<'a> {
    wiring: &'a Wiring,
    ty: Type,
    /// The index of the part, with all the arrays that enclose it counted as one.
    element: Value,
}

/// Stores to the varyings of one vertex or primitive.
struct VertexWriter<'a> {
    entry: &'a EntryPoint,
    inverts_y: bool,
    vertex: Value,
}

impl VertexWriter<'_> {
    fn store(&self, b: &mut Builder, whole: Wired, path: &[Value], value: Value) {
        if b.function()[value].opcode == Opcode::Undefined {
            return;
        }
        if let (&Wiring::Varying(id), Some(_)) = (whole.wiring, whole.ty.numeric()) {
            return self.store_numbers(b, id, whole, path, value);
        }
        for_each_element(b, path, value, &mut |b, index, rest, value| {
            let number = b.function().constant(index).unwrap_or(0);
            let mut part = Wired { ty: b.types.part(whole.ty, number as u32), ..whole };
            match (whole.wiring, b.types.members(whole.ty)) {
                (Wiring::Fields(fields), Some(_)) => part.wiring = &fields[number as usize],
                _ => {
                    let (length, index) =
                        (b.uint(b.types.part_count(whole.ty).unwrap_or(0)), b.convert(Type::UINT, index));
                    let before = b.op(Op::Mul, Type::UINT, &[whole.element, length]);
                    part.element = b.op(Op::Add, Type::UINT, &[before, index]);
                }
            }
            self.store(b, part, rest, value);
        });
    }

    /// Stores to a scalar, vector or matrix, or to the part of it at `path`.
    fn store_numbers(&self, b: &mut Builder, id: VaryingId, whole: Wired, path: &[Value], mut value: Value) {
        let varying = &self.entry.varyings[id];
        let is_partial =
            |parts: &[Value]| parts.iter().any(|&part| b.function()[part].opcode == Opcode::Undefined);
        if path.is_empty() && b.function().parts(value).is_some_and(is_partial) {
            return for_each_element(b, path, value, &mut |b, index, _, part| {
                self.store(b, whole, &[index], part)
            });
        }
        if self.inverts_y && varying.system_value == Some(SystemValue::Position) {
            value = invert_y(b, path.first().copied(), value);
        }
        let lengths = [varying.length, varying.vertices].into_iter().flatten();
        let all = lengths.fold(whole.ty, |ty, length| b.types.array(ty, length));
        let ty = b.types.pointer_to(Space::Output, all);
        let indices = [self.vertex]
            .into_iter()
            .chain(varying.length.map(|_| whole.element))
            .chain(path.iter().copied());
        let pointer =
            indices.fold(b.emit(Opcode::Varying(id), ty, &[]), |pointer, index| b.access(pointer, index));
        b.store(pointer, value);
    }
}

/// Negates the y in `value`, which is a whole position or its component `lane`.
fn invert_y(b: &mut Builder, lane: Option<Value>, value: Value) -> Value {
    let Some(lane) = lane else {
        let lane = b.uint(1);
        let y = b.extract(value, lane);
        let y = invert_y(b, Some(lane), y);
        return b.insert(value, lane, y);
    };
    let (y, negated) = (b.constant(b.ty(lane), 1), b.op(Op::Neg, b.ty(value), &[value]));
    let is_y = b.op(Op::Equal, Type::BOOL, &[lane, y]);
    b.select(is_y, negated, value)
}

fn emit_indices(b: &mut Builder, primitive: Value, corners: Value) {
    if b.function()[corners].opcode != Opcode::Undefined {
        let unsigned =
            Type::vector(stdlib::Scalar::Uint, b.types.part_count(b.ty(corners)).unwrap_or(1) as u8);
        let operands = [b.convert(Type::UINT, primitive), b.convert(unsigned, corners)];
        b.op(Op::EmitIndices, Type::VOID, &operands);
    }
}
