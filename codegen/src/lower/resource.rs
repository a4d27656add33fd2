//! The elements of resources: texels, the elements of structured buffers, and values in raw buffers.

use std::iter::successors;

use frontend::ast::Modifiers;
use sema::interface::HandleType;
use sema::{ExprId, Role};
use smallvec::smallvec;
use stdlib::{Family, Op, Scalar, Slot};

use super::Lowerer;
use super::place::{Place, RawValue, Texel, component_count};
use crate::ir::{BufferAddress, Flags, Opcode, Pointer, Slots, Space, Type, TypeKind, Value, Values};

impl Lowerer<'_> {
    pub(super) fn handle(&self, handle: Value) -> HandleType {
        self.b.types.handle(self.b.ty(handle)).expect("a resource's first field is its handle")
    }

    /// The handle in a resource's record, or in an array of such records.
    pub(super) fn first_handle(&self, ty: Type) -> Option<HandleType> {
        let firsts = successors(Some(ty), |&ty| Some(self.b.types.part(ty, 0)));
        firsts.take_while(|&ty| ty != Type::VOID).find_map(|ty| self.b.types.handle(ty))
    }

    /// Lowers an [`Op::WithFormat`] on the record `resource`, which is a `ty`.
    pub(super) fn with_format(&mut self, ty: sema::Type, format: Value, resource: Value) -> Value {
        let bits = self.b.function().constant(format).expect("a format is a constant");
        let ty = self.program.types.resource(ty).expect("only a resource has a format");
        let declared = self.handle_type(ty, Modifiers::from_bits_truncate(bits));
        let (number, _) = self.description.interface.heap_formats.insert_full(declared);
        self.description.interface.defers_formats = true;
        let (format, first) = (self.b.uint(number as u32), self.b.uint(0));
        let handle = self.b.extract(resource, first);
        let handle = self.b.op(Op::WithFormat, self.b.ty(handle), &[format, handle]);
        self.resource_record(self.b.ty(resource), handle)
    }

    /// The record of a resource, with `handle` written into it and into its `mips` or `sample`.
    pub(super) fn resource_record(&mut self, ty: Type, handle: Value) -> Value {
        let Some(count) = self.b.types.part_count(ty) else { return handle };
        let field = |index| self.resource_record(self.b.types.part(ty, index), handle);
        let fields: Values = (0..count).map(field).collect();
        self.b.construct(ty, &fields)
    }

    /// Records the type of a `globallycoherent` variable or member, which may come to hold a handle from the heap.
    /// `reordercoherent`, which is weaker, counts as that.
    pub(super) fn note_coherence(&mut self, variable: &sema::Variable) {
        if variable.modifiers.intersects(Modifiers::GLOBALLYCOHERENT | Modifiers::REORDERCOHERENT) {
            let ty = self.ty(variable.ty);
            let handle = self.first_handle(ty);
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
                let (base, layout) = (self.b.convert(Type::UINT, index), self.raw_layout(element));
                Place::Bytes(RawValue {
                    address: BufferAddress { handle, element: None, base, offset: 0, layout },
                    ty,
                })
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

    pub(super) fn load_texel(&mut self, texel: Texel, status: Option<&mut Value>) -> Value {
        let kind = self.handle(texel.handle).kind;
        let op = match kind.shape() {
            Some(shape) if shape.multisampled => Op::LoadSample,
            Some(_) if !kind.is_writable() => Op::LoadLevel,
            _ => Op::LoadTexel,
        };
        let slots = self.texel_slots(texel);
        let (outer, declared) = (self.b.flags, self.handle(texel.handle).texel);
        self.b.flags.set(
            Flags::RELAXED,
            declared.is_some_and(|numeric| self.is_relaxed(sema::Type::of(numeric.scalar, numeric.form))),
        );
        let results = self.yield_all(op, slots, &[texel.ty, Type::UINT][..1 + usize::from(status.is_some())]);
        self.b.flags = outer;
        status.into_iter().for_each(|status| *status = results[1]);
        self.reshape(results[0], texel.ty)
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

    pub(super) fn byte_pointer(&mut self, bytes: RawValue) -> Value {
        bytes.address.pointer(&mut self.b, bytes.ty)
    }

    /// Loads a value from a raw buffer. `status` gets the status of the last access.
    pub(super) fn load_bytes(&mut self, bytes: RawValue, status: Option<&mut Value>) -> Value {
        let scalars = bytes.address.load(&mut self.b, bytes.ty, status);
        self.compose(&scalars, bytes.ty)
    }
}
