//! Pointers, loads and stores.
//!
//! A pointer is followed back to its variable only when it is used, so that each access is one chain.

use codegen::ir::{Function, Opcode, Space, Type, Value};
use rspirv::spirv::{Decoration, Op, StorageClass, Word};
use stdlib::{Form, Scalar};

use super::Emitter;
use super::ordering::{Sharing, Transfer};
use super::types::{Stored, numeric};
use super::writer::{Ids, references};

/// A part of a variable, as the access chain that reaches it.
#[derive(Clone, Debug)]
pub struct Chain {
    pub variable: Word,
    pub class: StorageClass,
    pub indices: Ids,
    /// The IR's type of the value at the chain's end.
    pub ty: Type,
    pub stored: Stored,
    /// Whether the descriptor may differ between lanes.
    pub is_non_uniform: bool,
    pub sharing: Sharing,
    /// The alignment in bytes of a part that is reached by its device address.
    pub alignment: Option<u32>,
}

impl Chain {
    pub fn new(variable: Word, class: StorageClass, ty: Type, stored: Stored) -> Chain {
        let sharing = if class == StorageClass::Workgroup { Sharing::Ordered } else { Sharing::Private };
        Chain {
            variable,
            class,
            indices: Ids::new(),
            ty,
            stored,
            is_non_uniform: false,
            sharing,
            alignment: None,
        }
    }
}

/// Whether what `stored` holds must be loaded and stored by parts, since no one pointer reaches all of it.
fn is_scattered(stored: &Stored) -> bool {
    match stored {
        Stored::Row { .. } | Stored::Run { .. } => true,
        Stored::Array { element, .. } => is_scattered(element),
        _ => false,
    }
}

impl Emitter<'_> {
    pub(super) fn chain(&mut self, pointer: Value) -> Chain {
        let (ty, operands) = (self.pointee(pointer), self.function.operands(pointer));
        let plain = |variable, class| Chain::new(variable, class, ty, Stored::Plain(ty));
        match self.function[pointer].opcode {
            Opcode::Variable => plain(self.ids[pointer.index()], StorageClass::Function),
            Opcode::Parameter(Function::BODY, _) | Opcode::Op(stdlib::Op::Allocate) => {
                self.payloads.chain(pointer)
            }
            global if self.payloads.dispatched == Some(global) => plain(
                self.global(pointer, StorageClass::TaskPayloadWorkgroupEXT),
                StorageClass::TaskPayloadWorkgroupEXT,
            ),
            Opcode::Global(_) if self.module.types.space(self.ty(pointer)) == Some(Space::Shared) => {
                plain(self.global(pointer, StorageClass::Workgroup), StorageClass::Workgroup)
            }
            Opcode::Global(_) | Opcode::Table => {
                plain(self.global(pointer, StorageClass::Private), StorageClass::Private)
            }
            Opcode::Varying(varying) => self.varying(varying, ty),
            Opcode::Op(stdlib::Op::Contents) => self.contents(operands[0], ty),
            Opcode::Op(stdlib::Op::BytePointer) => self.atomic_word(pointer),
            Opcode::Op(stdlib::Op::TexelPointer) => self.texel_chain(pointer),
            Opcode::Op(stdlib::Op::Dereference) => self.dereference(pointer),
            Opcode::Op(stdlib::Op::MeshOutput) => self.all_indices(ty),
            Opcode::Op(stdlib::Op::InlineVariable) => self.inline_variable(pointer),
            Opcode::Access => {
                let whole = self.chain(operands[0]);
                let alignment = whole.alignment.map(|whole| self.part_alignment(pointer, whole));
                let index = self.index(operands[1]);
                Chain { alignment, ..self.step(whole, index) }
            }
            _ => unreachable!("the rules refuse a pointer that is chosen at run time"),
        }
    }

    /// The variable of a global or of a constant table. A `static` starts as zeros.
    fn global(&mut self, pointer: Value, class: StorageClass) -> Word {
        let opcode = self.function[pointer].opcode;
        let initial = match self.function.operands(pointer) {
            &[table] => Some(self.id(table)),
            _ => (class == StorageClass::Private).then(|| self.zero(self.pointee(pointer))),
        };
        if let Some(&variable) = self.variables.get(&(opcode, class, initial)) {
            return variable;
        }
        let pointee = self.type_id(self.pointee(pointer));
        let variable = self.w.variable(class, pointee, initial);
        if let Opcode::Global(global) = opcode {
            self.w.name(variable, &self.module.globals[global].name);
        }
        self.variables.insert((opcode, class, initial), variable);
        variable
    }

    /// An index in 32 bits, of either sign unless it is a constant.
    pub(super) fn index(&mut self, index: Value) -> Word {
        let is_int = self.ty(index) == Type::INT && self.function.constant(index).is_none();
        if is_int { self.id(index) } else { self.id_as(index, Scalar::Uint) }
    }

    /// The part of `chain` at `index`.
    pub(super) fn step(&mut self, mut chain: Chain, index: Word) -> Chain {
        let number = self.number(index).unwrap_or(0);
        chain.ty = self.part_type(chain.ty, number);
        chain.stored = match chain.stored {
            Stored::Plain(ty) => {
                chain.indices.push(index);
                Stored::Plain(self.part_type(ty, number))
            }
            Stored::Array { element, .. } => {
                chain.indices.push(index);
                (*element).clone()
            }
            Stored::Struct { members, .. } => {
                let (position, member) = members[number as usize].clone();
                chain.indices.push(self.uint(position));
                member
            }
            Stored::Columns { scalar, .. } => Stored::Row { scalar, number: index },
            Stored::Row { scalar, number } => {
                chain.indices.extend([index, number]);
                Stored::Plain(Type::scalar(scalar))
            }
            Stored::Run { scalar, first } => {
                Stored::Run { scalar, first: self.scale_and_add(index, self.scalar_count(chain.ty), first) }
            }
            Stored::Absent => Stored::Absent,
        };
        Self::settle(chain)
    }

    /// Turns a [`Stored::Run`] of one scalar into an ordinary element of its array.
    pub(super) fn settle(mut chain: Chain) -> Chain {
        if let Stored::Run { scalar, first } = chain.stored
            && chain.ty.numeric().is_some_and(|numeric| numeric.form == Form::Scalar)
        {
            chain.indices.push(first);
            chain.stored = Stored::Plain(Type::scalar(scalar));
        }
        chain
    }

    /// The number of scalars in a numeric type, or in arrays of one.
    fn scalar_count(&self, ty: Type) -> u32 {
        match ty.numeric() {
            Some(numeric) => numeric.form.count().into(),
            None => self.part_count(ty) * self.scalar_count(self.part_type(ty, 0)),
        }
    }

    pub(super) fn part(&mut self, chain: &Chain, index: u32) -> Chain {
        let index = self.uint(index);
        let part = self.step(chain.clone(), index);
        // Only numbers are reached by parts, and each is aligned as its scalars are.
        let scalar = self.innermost_scalar(part.ty).map(|scalar| scalar.bytes());
        Chain { alignment: part.alignment.and(scalar), ..part }
    }

    /// A pointer to `chain`, whose SPIR-V type is `pointee`.
    pub(super) fn pointer(&mut self, chain: &Chain, pointee: Word) -> Word {
        if chain.indices.is_empty() {
            return chain.variable;
        }
        let ty = self.w.pointer(chain.class, pointee);
        let mut operands = chain.indices.clone();
        operands.insert(0, chain.variable);
        let pointer = self.w.shared(Op::AccessChain, ty, &operands, &[]);
        if chain.is_non_uniform {
            self.w.mark(pointer, Decoration::NonUniform);
        }
        pointer
    }

    pub(super) fn load_value(&mut self, pointer: Value) -> Word {
        let chain = self.chain(pointer);
        let id = self.load(&chain);
        match self.function[pointer].opcode {
            Opcode::Varying(varying) => self.subtract_base(varying, id, chain.ty),
            _ => id,
        }
    }

    /// An undefined value is stored only in a buffer, whose binding may have no other use.
    pub(super) fn store_value(&mut self, pointer: Value, value: Value) {
        let is_in_buffer = self.module.types.space(self.ty(pointer)) == Some(Space::Storage);
        if is_in_buffer || self.function[value].opcode != Opcode::Undefined {
            let (chain, id) = (self.chain(pointer), self.id(value));
            self.store(&chain, id);
        }
    }

    pub(super) fn load(&mut self, chain: &Chain) -> Word {
        if is_scattered(&chain.stored) {
            return self.build(chain.ty, |this, index| {
                let part = this.part(chain, index);
                this.load(&part)
            });
        }
        if matches!(chain.stored, Stored::Absent) {
            return self.zero(chain.ty);
        }
        let stored = self.stored_id(&chain.stored);
        let pointer = self.pointer(chain, stored);
        let operands =
            [references(&[pointer]), self.memory_operands(chain.sharing, chain.alignment, Transfer::Load)]
                .concat();
        let id = self.w.value(Op::Load, stored, operands);
        self.unstore(id, &chain.stored, chain.ty)
    }

    pub(super) fn store(&mut self, chain: &Chain, id: Word) {
        if is_scattered(&chain.stored) {
            for index in 0..self.part_count(chain.ty) {
                let (part, value) = (self.part(chain, index), self.extract(id, chain.ty, index));
                self.store(&part, value);
            }
        } else if !matches!(chain.stored, Stored::Absent) {
            let (stored, id) = (self.stored_id(&chain.stored), self.restore(id, &chain.stored, chain.ty));
            let pointer = self.pointer(chain, stored);
            let operands = [
                references(&[pointer, id]),
                self.memory_operands(chain.sharing, chain.alignment, Transfer::Store),
            ]
            .concat();
            self.w.effect(Op::Store, operands);
        }
    }

    /// A value of type `ty`, from what `part` gives for each index.
    pub(super) fn build(&mut self, ty: Type, mut part: impl FnMut(&mut Self, u32) -> Word) -> Word {
        let parts: Ids = (0..self.part_count(ty)).map(|index| part(self, index)).collect();
        self.construct(ty, &parts)
    }

    /// Converts `id`, which was loaded from memory that holds it as `stored`, to a value of type `ty`.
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

    /// Converts `id`, a value of type `ty`, to the form `stored` in which memory holds it.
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
