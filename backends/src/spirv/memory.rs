//! Pointers, loads and stores.
//!
//! A pointer is followed back to its variable only when it is used, so that each access is one chain.

use codegen::ir::{Opcode, Type, Value};
use rspirv::spirv::{Decoration, Op, StorageClass, Word};
use stdlib::{Form, Scalar};

use super::types::{Stored, numeric};
use super::writer::{Ids, references};
use super::{Emitter, Fallible};

/// A part of a variable.
#[derive(Clone, Debug)]
pub struct Place {
    pub variable: Word,
    pub class: StorageClass,
    pub indices: Ids,
    /// The type of the value that it holds.
    pub ty: Type,
    pub stored: Stored,
    /// Whether the descriptor may differ between lanes.
    pub is_non_uniform: bool,
}

impl Place {
    pub fn new(variable: Word, class: StorageClass, ty: Type, stored: Stored) -> Place {
        Place { variable, class, indices: Ids::new(), ty, stored, is_non_uniform: false }
    }
}

/// Whether no one pointer reaches all of it.
fn is_scattered(stored: &Stored) -> bool {
    match stored {
        Stored::Row { .. } | Stored::Run { .. } => true,
        Stored::Array { element, .. } => is_scattered(element),
        _ => false,
    }
}

impl Emitter<'_> {
    pub(super) fn place(&mut self, pointer: Value) -> Fallible<Place> {
        let (ty, operands) = (self.pointee(pointer), self.function.operands(pointer));
        let plain = |variable, class| Ok(Place::new(variable, class, ty, Stored::Plain(ty)));
        match self.function[pointer].opcode {
            Opcode::Variable => plain(self.ids[pointer.index()], StorageClass::Function),
            Opcode::Global(_) => {
                plain(self.global(pointer, StorageClass::Workgroup), StorageClass::Workgroup)
            }
            Opcode::Table => plain(self.global(pointer, StorageClass::Private), StorageClass::Private),
            Opcode::Varying(varying) => self.varying(varying, ty),
            Opcode::Op(stdlib::Op::Contents) => self.contents(operands[0], ty),
            Opcode::Op(stdlib::Op::BytePointer) => self.atomic_word(pointer),
            Opcode::Access => {
                let whole = self.place(operands[0])?;
                let index = self.index(operands[1]);
                Ok(self.step(whole, index))
            }
            _ => Err(self.error("cannot tell at compile time which variable this is")),
        }
    }

    /// The variable of a `groupshared` global or of a constant table.
    fn global(&mut self, pointer: Value, class: StorageClass) -> Word {
        let opcode = self.function[pointer].opcode;
        let initial = self.function.operands(pointer).first().map(|&table| self.id(table));
        if let Some(&variable) = self.variables.get(&(opcode, initial)) {
            return variable;
        }
        let pointee = self.type_id(self.pointee(pointer));
        let variable = self.w.variable(class, pointee, initial);
        if let Opcode::Global(global) = opcode {
            self.w.name(variable, &self.module.globals[global].name);
        }
        self.variables.insert((opcode, initial), variable);
        variable
    }

    /// An index in 32 bits, of either sign unless it is a constant.
    pub(super) fn index(&mut self, index: Value) -> Word {
        let is_int = self.ty(index) == Type::INT && self.function.constant(index).is_none();
        if is_int { self.id(index) } else { self.id_as(index, Scalar::Uint) }
    }

    /// The part of `place` at `index`.
    pub(super) fn step(&mut self, mut place: Place, index: Word) -> Place {
        let number = self.number(index).unwrap_or(0);
        place.ty = self.part_type(place.ty, number);
        place.stored = match place.stored {
            Stored::Plain(ty) => {
                place.indices.push(index);
                Stored::Plain(self.part_type(ty, number))
            }
            Stored::Array { element, .. } => {
                place.indices.push(index);
                (*element).clone()
            }
            Stored::Struct { members, .. } => {
                let (position, member) = members[number as usize].clone();
                place.indices.push(self.uint(position));
                member
            }
            Stored::Columns { scalar, .. } => Stored::Row { scalar, number: index },
            Stored::Row { scalar, number } => {
                place.indices.extend([index, number]);
                Stored::Plain(Type::scalar(scalar))
            }
            Stored::Run { scalar, first } => {
                Stored::Run { scalar, first: self.scale_and_add(index, self.scalar_count(place.ty), first) }
            }
            Stored::Absent => Stored::Absent,
        };
        Self::settle(place)
    }

    /// A run of one scalar is an element of its array.
    pub(super) fn settle(mut place: Place) -> Place {
        if let Stored::Run { scalar, first } = place.stored
            && place.ty.numeric().is_some_and(|numeric| numeric.form == Form::Scalar)
        {
            place.indices.push(first);
            place.stored = Stored::Plain(Type::scalar(scalar));
        }
        place
    }

    /// The number of scalars in a numeric type, or in arrays of one.
    fn scalar_count(&self, ty: Type) -> u32 {
        match ty.numeric() {
            Some(numeric) => numeric.form.count().into(),
            None => self.part_count(ty) * self.scalar_count(self.part_type(ty, 0)),
        }
    }

    pub(super) fn part(&mut self, place: &Place, index: u32) -> Place {
        let index = self.uint(index);
        self.step(place.clone(), index)
    }

    /// A pointer to `place`, whose SPIR-V type is `pointee`.
    pub(super) fn pointer(&mut self, place: &Place, pointee: Word) -> Word {
        if place.indices.is_empty() {
            return place.variable;
        }
        let ty = self.w.pointer(place.class, pointee);
        let mut operands = place.indices.clone();
        operands.insert(0, place.variable);
        let pointer = self.w.shared(Op::AccessChain, ty, &operands, &[]);
        if place.is_non_uniform {
            self.w.mark(pointer, Decoration::NonUniform);
        }
        pointer
    }

    pub(super) fn load_value(&mut self, load: Value, pointer: Value) -> Fallible<Word> {
        if self.ty(load) != self.pointee(pointer) {
            return Err(self.error("a structured buffer gives no status in SPIR-V"));
        }
        let place = self.place(pointer)?;
        let id = self.load(&place);
        Ok(match self.function[pointer].opcode {
            Opcode::Varying(varying) => self.subtract_base(varying, id, place.ty),
            _ => id,
        })
    }

    pub(super) fn store_value(&mut self, pointer: Value, value: Value) -> Fallible<()> {
        let (place, id) = (self.place(pointer)?, self.id(value));
        self.store(&place, id);
        Ok(())
    }

    pub(super) fn load(&mut self, place: &Place) -> Word {
        if is_scattered(&place.stored) {
            return self.build(place.ty, |this, index| {
                let part = this.part(place, index);
                this.load(&part)
            });
        }
        if matches!(place.stored, Stored::Absent) {
            return self.zero(place.ty);
        }
        let stored = self.stored_id(&place.stored);
        let pointer = self.pointer(place, stored);
        let id = self.w.op(Op::Load, stored, &[pointer], &[]);
        self.unstore(id, &place.stored, place.ty)
    }

    pub(super) fn store(&mut self, place: &Place, id: Word) {
        if is_scattered(&place.stored) {
            for index in 0..self.part_count(place.ty) {
                let (part, value) = (self.part(place, index), self.extract(id, place.ty, index));
                self.store(&part, value);
            }
        } else if !matches!(place.stored, Stored::Absent) {
            let (stored, id) = (self.stored_id(&place.stored), self.restore(id, &place.stored, place.ty));
            let pointer = self.pointer(place, stored);
            self.w.effect(Op::Store, references(&[pointer, id]));
        }
    }

    /// A value of type `ty`, from what `part` gives for each index.
    pub(super) fn build(&mut self, ty: Type, mut part: impl FnMut(&mut Self, u32) -> Word) -> Word {
        let parts: Ids = (0..self.part_count(ty)).map(|index| part(self, index)).collect();
        self.construct(ty, &parts)
    }

    /// The value of type `ty` that `id` is the stored form of.
    fn unstore(&mut self, id: Word, stored: &Stored, ty: Type) -> Word {
        let member = |this: &mut Self, position, member: &Stored, index| {
            if matches!(member, Stored::Absent) {
                return this.zero(this.part_type(ty, index));
            }
            let member_type = this.stored_id(member);
            let part = this.member(id, position, member_type);
            this.unstore(part, member, this.part_type(ty, index))
        };
        match *stored {
            Stored::Plain(held) if held == ty => id,
            Stored::Plain(held) => self.fit(id, held, ty),
            Stored::Array { id: held, .. } if held == self.type_id(ty) => id,
            Stored::Array { ref element, .. } => {
                self.build(ty, |this, index| member(this, index, element, index))
            }
            Stored::Struct { ref members, .. } => self.build(ty, |this, index| {
                let (position, stored) = &members[index as usize];
                member(this, *position, stored, index)
            }),
            Stored::Columns { scalar, .. } => {
                let (rows, columns) = numeric(ty).form.size();
                let (row_type, column_type) = (Type::vector(scalar, columns), Type::vector(scalar, rows));
                let column_id = self.type_id(column_type);
                self.build(ty, |this, row| {
                    let row = this.build(row_type, |this, column| {
                        let column = this.member(id, column, column_id);
                        this.extract(column, column_type, row)
                    });
                    this.convert(row, row_type, this.part_type(ty, 0))
                })
            }
            Stored::Row { .. } | Stored::Run { .. } | Stored::Absent => unreachable!("it is loaded by parts"),
        }
    }

    /// The stored form of the value `id`, of type `ty`.
    fn restore(&mut self, id: Word, stored: &Stored, ty: Type) -> Word {
        let member = |this: &mut Self, member: &Stored, index| {
            let part = this.extract(id, ty, index);
            this.restore(part, member, this.part_type(ty, index))
        };
        let parts: Ids = match *stored {
            Stored::Plain(held) if held == ty => return id,
            Stored::Plain(held) => return self.fit(id, ty, held),
            Stored::Array { id: held, .. } if held == self.type_id(ty) => return id,
            Stored::Array { ref element, .. } => {
                (0..self.part_count(ty)).map(|index| member(self, element, index)).collect()
            }
            Stored::Struct { ref members, .. } => {
                let present =
                    (0..).zip(members.iter()).filter(|(_, (_, stored))| !matches!(stored, Stored::Absent));
                present.map(|(index, (_, stored))| member(self, stored, index)).collect()
            }
            Stored::Columns { scalar, .. } => {
                let (rows, columns) = numeric(ty).form.size();
                let (row_type, column_type) = (Type::vector(scalar, columns), Type::vector(scalar, rows));
                let rows: Ids =
                    (0..rows.into()).map(|row| member(self, &Stored::Plain(row_type), row)).collect();
                let column = |column| {
                    self.build(column_type, |this, row| this.extract(rows[row as usize], row_type, column))
                };
                (0..columns.into()).map(column).collect()
            }
            Stored::Row { .. } | Stored::Run { .. } | Stored::Absent => unreachable!("it is stored by parts"),
        };
        let held = self.stored_id(stored);
        self.composite(held, &parts)
    }
}
