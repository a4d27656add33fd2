//! Intrinsics and methods that have slots, `out` arguments or a place to work on.

use sema::Argument;
use smallvec::{SmallVec, smallvec};
use stdlib::{Family, Form, Op, Scalar, Slot};

use super::Lowerer;
use super::place::{Place, component_count};
use crate::ir::{Diagnostic, Slots, Space, Type, Value, Values};

pub(super) fn filled(slots: &Slots, slot: Slot) -> Option<Value> {
    slots.iter().find(|filled| filled.0 == slot).map(|filled| filled.1)
}

impl Lowerer<'_> {
    /// Lowers a call of an intrinsic or a method. `ty` is the type of its own result.
    pub(super) fn intrinsic(&mut self, op: Op, arguments: &[Argument], ty: Type) -> Value {
        let (mut slots, mut target, mut outputs) = (Slots::new(), None, Vec::new());
        let mut returned = None;
        for argument in arguments {
            match argument.slot {
                Slot::Result => outputs.push((argument, self.place(argument.value))),
                Slot::Format => slots.push((Slot::Format, self.format(argument))),
                Slot::Ray => {
                    let ray = self.expr(argument.value);
                    slots.extend(
                        [Slot::Origin, Slot::Near, Slot::Direction, Slot::Far]
                            .into_iter()
                            .zip(self.b.parts(ray)),
                    );
                }
                Slot::Payload if op == Op::DispatchMesh => {
                    slots.push((Slot::Payload, self.mesh_payload(argument)))
                }
                Slot::Payload | Slot::ReturnedPayload => {
                    let place = self.place(argument.value);
                    let value = self.load(&place);
                    let pointer = self.payload(argument, value);
                    slots.push((Slot::Payload, pointer));
                    returned = (argument.slot == Slot::ReturnedPayload).then_some((argument, place, pointer));
                }
                Slot::Pointer => target = Some(self.place(argument.value)),
                slot => slots.push((slot, self.expr(argument.value))),
            }
        }
        let own = (ty != Type::VOID).then_some(ty);
        let types: SmallVec<[Type; 4]> =
            own.into_iter().chain(outputs.iter().map(|(argument, _)| self.ty(argument.ty))).collect();
        let results = match (op, target) {
            (Op::Load, Some(place)) => self.load_with_status(&place, &types),
            (_, Some(place)) => self.atomic(op, &place, slots),
            (Op::Dimensions, _) => self.dimensions(arguments[0].ty, &slots, types.len()),
            (Op::Append, _) => self.append(&slots, arguments[1].ty),
            (Op::Consume, _) => {
                let element = self.counted_element(Op::DecrementCounter, slots[0].1, ty);
                smallvec![self.b.load(element)]
            }
            _ => self.yield_all(op, slots, &types),
        };
        if let Some((argument, place, pointer)) = returned {
            let value = self.b.load(pointer);
            self.write_back(argument, &place, value);
        }
        let mut results = results.into_iter();
        let own = own.and_then(|_| results.next());
        for ((argument, place), value) in outputs.iter().zip(results) {
            let ty = self.ty(argument.ty);
            let value = self.reshape(value, ty);
            self.write_back(argument, place, value);
        }
        match own {
            Some(value) => self.reshape(value, ty),
            None => self.b.undefined(Type::VOID),
        }
    }

    /// The number of a `printf`'s format among those of the interface.
    fn format(&mut self, argument: &Argument) -> Value {
        let sema::ExprKind::String(text) = self.body.exprs[argument.value].kind else {
            unreachable!("a format is a literal")
        };
        let (text, formats) = (self.program.symbols.text(text), &mut self.description.interface.formats);
        let number = formats.iter().position(|format| format == text).unwrap_or_else(|| {
            formats.push(text.into());
            formats.len() - 1
        });
        self.b.uint(number as u32)
    }

    /// Emits an operation that has several results: one for each of `types`, in that type or the nearest that it can
    /// give.
    pub(super) fn yield_all(&mut self, op: Op, mut slots: Slots, types: &[Type]) -> Values {
        let mut types: SmallVec<[Type; 4]> = types.into();
        if matches!(op, Op::LoadLevel | Op::LoadSample | Op::LoadTexel | Op::LoadSubpass) {
            types[0] = self.texel_type(slots[0].1);
            self.complete_load(op, &mut slots);
        }
        if op.slots().contains(&Slot::Sampler) && filled(&slots, Slot::Sampler).is_none() {
            // The texture brings its own.
            slots.push((Slot::Sampler, slots[0].1));
        }
        let ty = match types[..] {
            [] => Type::VOID,
            [only] => only,
            _ => self.b.types.tuple(&types),
        };
        let result = if op.slots().is_empty() {
            self.operation(op, ty, &slots.iter().map(|slot| slot.1).collect::<Values>())
        } else {
            self.b.op_with_slots(op, ty, &slots)
        };
        match types.len() as u32 {
            1 => smallvec![result],
            count => (0..count).map(|index| self.b.extract_at(result, index)).collect(),
        }
    }

    /// Brings the ways to load a texel to one form: the level apart, and the offset written out.
    fn complete_load(&mut self, op: Op, slots: &mut Slots) {
        if let Some(index) = slots.iter().position(|slot| slot.0 == Slot::CoordAndLevel) {
            let location = slots[index].1;
            let last = component_count(self.b.ty(location)) - 1;
            slots[index] = (Slot::Coord, self.leading(location, last));
            slots.push((Slot::Level, self.b.extract_at(location, last.into())));
        }
        let axes = self.handle(slots[0].1).kind.shape().map_or(1, |shape| shape.axes());
        for (slot, width) in [(Slot::Level, 1), (Slot::Offset, axes)] {
            if op.slots().contains(&slot) && filled(slots, slot).is_none() {
                slots.push((slot, self.b.constant(Type::vector(Scalar::Int, width), 0)));
            }
        }
    }

    fn load_with_status(&mut self, place: &Place, types: &[Type]) -> Values {
        let mut status = self.b.undefined(Type::UINT);
        let value = match *place {
            Place::Memory(pointer) => {
                return self.yield_all(Op::Load, smallvec![(Slot::Pointer, pointer)], types);
            }
            Place::Texel(texel) => self.load_texel(texel, Some(&mut status)),
            Place::Bytes(bytes) => self.load_bytes(bytes, Some(&mut status)),
            _ => unreachable!("only a resource's element is loaded with a status"),
        };
        smallvec![value, status]
    }

    /// Lowers an atomic operation on `place`. Returns the old value.
    fn atomic(&mut self, op: Op, place: &Place, mut slots: Slots) -> Values {
        let Some(pointer) = self.atomic_pointer(place) else {
            let error = Diagnostic::error(self.b.span, "an atomic operation cannot work on this");
            self.report(error.help(
                "use a groupshared variable, an element of a writable buffer, or a texel with one component",
            ));
            return smallvec![slots[0].1];
        };
        let ty = self.pointer(pointer).pointee;
        slots.iter_mut().for_each(|(_, value)| *value = self.b.convert(ty, *value));
        slots.push((Slot::Pointer, pointer));
        smallvec![self.b.op_with_slots(op, ty, &slots)]
    }

    pub(super) fn atomic_pointer(&mut self, place: &Place) -> Option<Value> {
        match *place {
            Place::Memory(pointer) => {
                matches!(self.pointer(pointer).space, Space::Shared | Space::Storage).then_some(pointer)
            }
            Place::Texel(texel) => self.texel_pointer(texel),
            Place::Bytes(bytes) => Some(self.byte_pointer(bytes)),
            _ => None,
        }
    }

    fn is_buffer_of_matrices(&self, handle: sema::Type) -> bool {
        let sema::TypeKind::Handle(resource) = self.program.types.kind(handle) else { return false };
        resource.element.numeric().is_some_and(|numeric| matches!(numeric.form, Form::Matrix(..)))
    }

    /// What `GetDimensions` gives to `count` arguments, for a handle of the type `handle`.
    fn dimensions(&mut self, handle: sema::Type, slots: &Slots, count: usize) -> Values {
        let resource = self.handle(slots[0].1);
        let shape = resource.kind.shape();
        let mut query: Slots = smallvec![slots[0]];
        if shape.is_some_and(|shape| !shape.multisampled) && !resource.kind.is_writable() {
            query.push((Slot::Level, filled(slots, Slot::Level).unwrap_or_else(|| self.b.uint(0))));
        }
        let extents = shape.map_or(1, |shape| shape.extents());
        let size = self.b.op_with_slots(Op::Size, Type::vector(Scalar::Uint, extents), &query);
        let mut results = self.components(size, 0..extents);
        if count > results.len() {
            results.push(match resource.kind.family {
                Family::Texture(shape) => {
                    let op = if shape.multisampled { Op::Samples } else { Op::Levels };
                    self.b.op_with_slots(op, Type::UINT, &query)
                }
                // The stride of matrices depends on their order.
                _ if self.is_buffer_of_matrices(handle) => {
                    self.description.interface.defers_formats = true;
                    self.b.op_with_slots(Op::Stride, Type::UINT, &query)
                }
                _ => {
                    let array = resource.contents.and_then(|id| self.b.layouts[id].repeated());
                    self.b.uint(array.map_or(0, |(_, stride)| stride))
                }
            });
        }
        results
    }

    fn append(&mut self, slots: &Slots, ty: sema::Type) -> Values {
        let (target, value) = (slots[0].1, slots[1].1);
        if self.b.ty(target) == Type::UINT {
            self.append_vertex(target, value, ty);
        } else {
            let element = self.counted_element(Op::IncrementCounter, target, self.b.ty(value));
            self.b.store(element, value);
        }
        Values::new()
    }

    /// A pointer to the element that a step of the buffer's counter yields.
    fn counted_element(&mut self, step: Op, handle: Value, ty: Type) -> Value {
        let index = self.b.op(step, Type::UINT, &[handle]);
        self.structured_element(handle, index, ty)
    }
}
