//! The elements of resources: texels, the elements of structured buffers, and values in raw buffers.

use std::iter::successors;

use frontend::ast::Modifiers;
use sema::interface::{HandleType, Layout, LayoutId};
use sema::{ExprId, Role};
use smallvec::smallvec;
use stdlib::{Family, Form, Op, Scalar, Slot};

use super::Lowerer;
use super::intrinsic::Slots;
use super::place::{Place, component_count};
use crate::ir::{Opcode, Pointer, Space, Type, TypeKind, Value, Values};

#[derive(Clone, Copy)]
pub(super) struct Texel {
    handle: Value,
    coord: Value,
    /// The mip level or the sample.
    layer: Option<Value>,
    ty: Type,
}

/// A value of any type in a raw buffer.
#[derive(Clone, Copy)]
pub(super) struct Bytes {
    handle: Value,
    address: Value,
    ty: Type,
    /// For a load, and for a store.
    layouts: [LayoutId; 2],
}

impl Lowerer<'_> {
    pub(super) fn handle(&self, handle: Value) -> HandleType {
        self.b.types.handle(self.b.ty(handle)).expect("a resource's first field is its handle")
    }

    /// The record of a resource, with `handle` written into it and into its `mips` or `sample`.
    pub(super) fn resource_record(&mut self, ty: Type, handle: Value) -> Value {
        let Some(count) = self.b.types.part_count(ty) else { return handle };
        let field = |index| self.resource_record(self.b.types.part(ty, index), handle);
        let fields: Values = (0..count).map(field).collect();
        self.b.construct(ty, &fields)
    }

    /// Records the type of a `globallycoherent` variable, which may come to hold a handle from the heap.
    pub(super) fn note_coherence(&mut self, variable: &sema::Variable) {
        if variable.modifiers.contains(Modifiers::GLOBALLYCOHERENT) {
            let firsts = successors(Some(self.ty(variable.ty)), |&ty| Some(self.b.types.part(ty, 0)));
            let handle = firsts.take_while(|&ty| ty != Type::VOID).find_map(|ty| self.b.types.handle(ty));
            self.description.interface.coherent_types.extend(handle);
        }
    }

    /// A pointer to all that a constant or structured buffer holds.
    pub(super) fn contents(&mut self, handle: Value, pointee: Type) -> Value {
        let resource = self.handle(handle);
        let space = if resource.kind.is_writable() { Space::Storage } else { Space::ReadOnly };
        let ty =
            self.b.types.intern(TypeKind::Pointer(Pointer { space, pointee, layout: resource.contents }));
        self.b.op(Op::Contents, ty, &[handle])
    }

    pub(super) fn structured_element(&mut self, handle: Value, index: Value, ty: Type) -> Value {
        let array = self.b.types.intern(TypeKind::Array(ty, None));
        let contents = self.contents(handle, array);
        self.b.access(contents, index)
    }

    pub(super) fn element(&mut self, resource: ExprId, index: ExprId, element: sema::Type) -> Place {
        let record = self.program.types.record(self.body.exprs[resource].ty);
        let is_slice = record.is_some_and(|record| matches!(record.role, Role::Slice(_)));
        let resource = self.place(resource);
        let layer = is_slice.then(|| self.load_nth(resource.clone(), 1));
        let handle = self.load_nth(resource, 0);
        let (index, ty) = (self.expr(index), self.ty(element));
        match self.handle(handle).kind {
            kind if kind.is_typed() => {
                let coord = self.coordinates(index);
                Place::Texel(Texel { handle, coord, layer, ty })
            }
            kind if kind.family == Family::Raw => {
                let address = self.b.convert(Type::UINT, index);
                Place::Bytes(Bytes { handle, address, ty, layouts: self.raw_layouts(element) })
            }
            _ => Place::Memory(self.structured_element(handle, index, ty)),
        }
    }

    /// Coordinates may have either sign. A subscript's become `Load`'s `int`s where that costs nothing.
    fn coordinates(&mut self, index: Value) -> Value {
        let function = self.b.function();
        let signed = Type::vector(Scalar::Int, component_count(function[index].ty));
        match (function[index].opcode, function.operands(index)) {
            (Opcode::Op(Op::Convert), &[written]) if function[written].ty == signed => written,
            _ if function.is_constant(index) => self.b.convert(signed, index),
            _ => index,
        }
    }

    /// The scalar or vector that a typed resource holds, with `uint` for `bool`.
    pub(super) fn texel_type(&self, handle: Value) -> Type {
        let texel = self.handle(handle).texel.expect("only typed resources have texels");
        let scalar = if texel.scalar == Scalar::Bool { Scalar::Uint } else { self.scalar(texel.scalar) };
        Type::vector(scalar, texel.form.count())
    }

    fn texel_slots(&mut self, texel: Texel) -> Slots {
        let mut slots: Slots = smallvec![(Slot::Handle, texel.handle), (Slot::Coord, texel.coord)];
        if self.handle(texel.handle).kind.shape().is_some_and(|shape| shape.multisampled) {
            slots.push((Slot::Sample, texel.layer.unwrap_or_else(|| self.b.constant(Type::INT, 0))));
        } else {
            slots.extend(texel.layer.map(|level| (Slot::Level, level)));
        }
        slots
    }

    /// Emits a load that yields a `ty`, and its status if that is wanted.
    fn fetch(&mut self, op: Op, slots: Slots, ty: Type, status: Option<&mut Value>) -> Value {
        let results = self.yield_all(op, slots, &[ty, Type::UINT][..1 + usize::from(status.is_some())]);
        status.into_iter().for_each(|status| *status = results[1]);
        results[0]
    }

    pub(super) fn load_texel(&mut self, texel: Texel, status: Option<&mut Value>) -> Value {
        let kind = self.handle(texel.handle).kind;
        let op = match kind.shape() {
            Some(shape) if shape.multisampled => Op::LoadSample,
            Some(_) if !kind.is_writable() => Op::LoadLevel,
            _ => Op::LoadTexel,
        };
        let slots = self.texel_slots(texel);
        let value = self.fetch(op, slots, texel.ty, status);
        self.reshape(value, texel.ty)
    }

    pub(super) fn store_texel(&mut self, texel: Texel, value: Value) {
        let mut slots = self.texel_slots(texel);
        slots.push((Slot::Value, self.reshape(value, self.texel_type(texel.handle))));
        self.b.op_with_slots(Op::StoreTexel, Type::VOID, &slots);
    }

    /// A pointer for atomics, if the texel is one scalar.
    pub(super) fn texel_pointer(&mut self, texel: Texel) -> Option<Value> {
        let (slots, ty) = (self.texel_slots(texel), self.b.types.pointer_to(Space::Storage, texel.ty));
        (component_count(texel.ty) == 1).then(|| self.b.op_with_slots(Op::TexelPointer, ty, &slots))
    }

    pub(super) fn byte_pointer(&mut self, bytes: Bytes) -> Value {
        let ty = self.b.types.pointer_to(Space::Storage, bytes.ty);
        self.b.op_with_slots(Op::BytePointer, ty, &bytes.slots())
    }

    /// The status is that of the last access.
    pub(super) fn load_bytes(&mut self, bytes: Bytes, mut status: Option<&mut Value>) -> Value {
        let runs = self.runs(bytes, bytes.layouts[0]);
        let mut scalars = Values::new();
        for run in &runs {
            let value = self.fetch(Op::LoadBytes, run.at.slots(), run.at.ty, status.as_deref_mut());
            for (&position, scalar) in run.positions.iter().zip(self.components(value, run.lanes())) {
                scalars.resize(scalars.len().max(position + 1), scalar);
                scalars[position] = scalar;
            }
        }
        self.compose(&scalars, bytes.ty)
    }

    pub(super) fn store_bytes(&mut self, bytes: Bytes, value: Value) {
        let mut scalars = Values::new();
        self.flatten(value, &mut scalars);
        for run in self.runs(bytes, bytes.layouts[1]) {
            let parts: Values = run.positions.iter().map(|&position| scalars[position]).collect();
            let mut slots = run.at.slots();
            slots.push((Slot::Value, self.compose(&parts, run.at.ty)));
            self.b.op_with_slots(Op::StoreBytes, Type::VOID, &slots);
        }
    }

    fn flatten(&mut self, value: Value, scalars: &mut Values) {
        let Some(count) = self.b.types.part_count(self.b.ty(value)) else { return scalars.push(value) };
        for index in 0..count {
            let part = self.b.extract_at(value, index);
            self.flatten(part, scalars);
        }
    }

    /// Splits a value into accesses of up to four neighbouring scalars of one type.
    fn runs(&mut self, bytes: Bytes, layout: LayoutId) -> Vec<Run> {
        let mut cells = Vec::new();
        self.cells(bytes.ty, layout, 0, &mut cells);
        cells.sort_by_key(|cell| cell.offset);
        let adjoin = |a: &Cell, b: &Cell| a.scalar == b.scalar && a.offset + a.scalar.bytes() == b.offset;
        let run = |cells: &[Cell]| {
            let address = self.with_constant(Op::Add, bytes.address, cells[0].offset.into());
            let ty = Type::of(cells[0].scalar, Form::wide(cells.len() as u8));
            Run { at: Bytes { address, ty, ..bytes }, positions: cells.iter().map(|c| c.position).collect() }
        };
        cells.chunk_by(adjoin).flat_map(|cells| cells.chunks(4)).map(run).collect()
    }

    fn cells(&self, ty: Type, layout: LayoutId, offset: u32, cells: &mut Vec<Cell>) {
        let layout = &self.b.layouts[layout];
        if let Layout::Scalar(declared) = *layout {
            let scalar = if declared == Scalar::Bool { Scalar::Uint } else { declared.concrete() };
            cells.push(Cell { offset, scalar, position: cells.len() });
        }
        for index in 0..self.b.types.part_count(ty).unwrap_or(0) {
            if let Some((part, start)) = layout.part(index) {
                self.cells(self.b.types.part(ty, index), part, offset + start, cells);
            }
        }
    }
}

impl Bytes {
    fn slots(self) -> Slots {
        smallvec![(Slot::Handle, self.handle), (Slot::Address, self.address)]
    }
}

/// One scalar of a value in a raw buffer.
struct Cell {
    offset: u32,
    /// As it is stored.
    scalar: Scalar,
    /// Among the value's scalars, in the order of declaration.
    position: usize,
}

/// One access to a raw buffer.
struct Run {
    at: Bytes,
    /// The [`Cell::position`] of each component.
    positions: smallvec::SmallVec<[usize; 4]>,
}

impl Run {
    fn lanes(&self) -> std::ops::Range<u8> {
        0..self.positions.len() as u8
    }
}
