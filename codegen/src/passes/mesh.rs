//! Turns the accesses to a mesh shader's output arrays into accesses to its varyings.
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
    let can_read = options.target.capabilities().has_mesh_memory;
    rewrite(module, id, &mut |r: &mut Rewriter, old: Value| {
        let (pointer, stored) = match (r.old[old].opcode, r.old.operands(old)) {
            (Opcode::Op(Op::Store), &[pointer, value]) => (pointer, Some(value)),
            (Opcode::Op(Op::Load), &[pointer]) if can_read => (pointer, None),
            _ => return None,
        };
        let (root, path) = path_to(r.old, pointer);
        let (Opcode::Op(Op::MeshOutput), &[number]) = (r.old[root].opcode, r.old.operands(root)) else {
            return None;
        };
        let (path, stored): (Values, _) =
            (path.iter().map(|&it| r.get(it)).collect(), stored.map(|it| r.get(it)));
        let array = r.builder.types.pointer(r.old[root].ty)?.pointee;
        let b = &mut r.builder;
        let MeshOutput::Varyings(wiring) = &entry.mesh_outputs[r.old.constant(number)? as usize] else {
            // A load, or a store to one corner, stays for the back end or for the legality pass.
            let corners = stored.filter(|_| path.len() <= 1)?;
            for_each_element(b, &path, corners, &mut |b, primitive, _, value| {
                emit_indices(b, primitive, value)
            });
            return Some(Value::ABSENT);
        };
        let whole = Wired { wiring, ty: b.types.part(array, 0), element: b.uint(0) };
        let at = |vertex| Vertex { entry: &entry, inverts_y, vertex };
        let Some(value) = stored else {
            return Some(load_elements(b, &path, array, &mut |b, vertex, path| {
                at(vertex).load(b, whole, path)
            }));
        };
        for_each_element(b, &path, value, &mut |b, vertex, path, value| {
            at(vertex).store(b, whole, path, value)
        });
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
            let is_fence = |&value: &Value| match function[value].opcode {
                Opcode::Op(Op::Load) => is_output(function, value),
                opcode => opcode.construct().is_some(),
            };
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

/// Is given the index of a part, the path inside that part, and what is stored there.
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

/// Is given the index of a part and the path inside that part, and gives what is there.
type ElementLoad<'a> = &'a mut dyn FnMut(&mut Builder, Value, &[Value]) -> Value;

/// What lies at `path` in a `ty`, from what `load` gives for each element or member that this touches.
fn load_elements(b: &mut Builder, path: &[Value], ty: Type, load: ElementLoad) -> Value {
    if let Some((&index, rest)) = path.split_first() {
        return load(b, index, rest);
    }
    let count = b.types.part_count(ty).unwrap_or(0);
    let part = |index| {
        let index = b.uint(index);
        load(b, index, &[])
    };
    let parts: Values = (0..count).map(part).collect();
    b.construct(ty, &parts)
}

/// A part of one vertex or primitive.
#[derive(Clone, Copy)]
struct Wired<'a> {
    wiring: &'a Wiring,
    ty: Type,
    /// Counts through all the arrays that enclose it.
    element: Value,
}

/// The varyings of one vertex or primitive.
struct Vertex<'a> {
    entry: &'a EntryPoint,
    inverts_y: bool,
    vertex: Value,
}

impl<'a> Wired<'a> {
    /// The varying that this is one scalar, vector or matrix of.
    fn varying(self) -> Option<VaryingId> {
        if let (&Wiring::Varying(id), Some(_)) = (self.wiring, self.ty.numeric()) { Some(id) } else { None }
    }

    /// The member or element at `index`.
    fn part(self, b: &mut Builder, index: Value) -> Wired<'a> {
        let number = b.function().constant(index).unwrap_or(0);
        let part = Wired { ty: b.types.part(self.ty, number as u32), ..self };
        if let (Wiring::Fields(fields), Some(_)) = (self.wiring, b.types.members(self.ty)) {
            return Wired { wiring: &fields[number as usize], ..part };
        }
        let (length, index) =
            (b.uint(b.types.part_count(self.ty).unwrap_or(0)), b.convert(Type::UINT, index));
        let before = b.op(Op::Mul, Type::UINT, &[self.element, length]);
        Wired { element: b.op(Op::Add, Type::UINT, &[before, index]), ..part }
    }
}

impl Vertex<'_> {
    fn load(&self, b: &mut Builder, whole: Wired, path: &[Value]) -> Value {
        let Some(id) = whole.varying() else {
            return load_elements(b, path, whole.ty, &mut |b, index, rest| {
                let part = whole.part(b, index);
                self.load(b, part, rest)
            });
        };
        let pointer = self.pointer(b, id, whole, path);
        let value = b.load(pointer);
        self.upright(b, id, path, value)
    }

    fn store(&self, b: &mut Builder, whole: Wired, path: &[Value], value: Value) {
        if b.function()[value].opcode == Opcode::Undefined {
            return;
        }
        if let Some(id) = whole.varying() {
            return self.store_numbers(b, id, whole, path, value);
        }
        for_each_element(b, path, value, &mut |b, index, rest, value| {
            let part = whole.part(b, index);
            self.store(b, part, rest, value);
        });
    }

    /// Stores to a scalar, vector or matrix, or to the part of it at `path`.
    fn store_numbers(&self, b: &mut Builder, id: VaryingId, whole: Wired, path: &[Value], value: Value) {
        let is_partial =
            |parts: &[Value]| parts.iter().any(|&part| b.function()[part].opcode == Opcode::Undefined);
        if path.is_empty() && b.function().parts(value).is_some_and(is_partial) {
            return for_each_element(b, path, value, &mut |b, index, _, part| {
                self.store(b, whole, &[index], part)
            });
        }
        let value = self.upright(b, id, path, value);
        let pointer = self.pointer(b, id, whole, path);
        b.store(pointer, value);
    }

    /// Applies `-fvk-invert-y`, which is its own inverse, to `value`, the part at `path` of the varying `id`.
    fn upright(&self, b: &mut Builder, id: VaryingId, path: &[Value], value: Value) -> Value {
        let is_position = self.entry.varyings[id].system_value == Some(SystemValue::Position);
        if self.inverts_y && is_position { invert_y(b, path.first().copied(), value) } else { value }
    }

    /// A pointer to the part at `path` of `whole`, which lies in the varying `id`.
    fn pointer(&self, b: &mut Builder, id: VaryingId, whole: Wired, path: &[Value]) -> Value {
        let varying = &self.entry.varyings[id];
        let lengths = [varying.length, varying.vertices].into_iter().flatten();
        let all = lengths.fold(whole.ty, |ty, length| b.types.array(ty, length));
        let ty = b.types.pointer_to(Space::Output, all);
        let indices = [self.vertex]
            .into_iter()
            .chain(varying.length.map(|_| whole.element))
            .chain(path.iter().copied());
        indices.fold(b.emit(Opcode::Varying(id), ty, &[]), |pointer, index| b.access(pointer, index))
    }
}

/// `value` is a position, or its component `lane`.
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
