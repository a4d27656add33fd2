//! Types and constants.
//!
//! A value has a *plain* type, without offsets. What a buffer or a built-in really holds is
//! described by a [`Stored`], and loads and stores convert between the two.

use std::rc::Rc;

use codegen::ir::interface::{Layout, LayoutId, Member};
use codegen::ir::{SpecializationId, Type, TypeKind, Value, constant};
use rspirv::dr::Operand;
use rspirv::spirv::{Decoration, Op, Word};
use rustc_hash::FxHashMap;
use stdlib::{Form, Numeric, Scalar};

use super::Emitter;
use super::writer::references;

/// A buffer pointer in the IR.
pub const ADDRESS: Type = Type::scalar(Scalar::Uint64);
/// The low and the high word of an address, which need no `Int64`.
pub const SPLIT_ADDRESS: Type = Type::vector(Scalar::Uint, 2);

/// How memory holds a value.
#[derive(Clone, Debug)]
pub enum Stored {
    /// As a value of this type. It may be wider than the value, or `uint` for its `bool`.
    Plain(Type),
    /// An array, a vector with a stride, or a matrix as an array of its rows.
    Array { id: Word, element: Rc<Stored> },
    /// For each member, its index in the SPIR-V struct and how it is held.
    Struct { id: Word, members: Rc<[(u32, Stored)]> },
    /// A matrix as an array of its columns. Only float matrices can be decorated with an order.
    Columns { id: Word, scalar: Scalar },
    /// A row of `Columns`, with the id of its number.
    Row { scalar: Scalar, number: Word },
    /// As consecutive elements of an array of scalars, with the id of the first one's index.
    Run { scalar: Scalar, first: Word },
    /// Not at all: a struct without data.
    Absent,
}

/// The types and constants that have been declared.
#[derive(Default)]
pub struct TypeIds {
    plain: FxHashMap<Type, Word>,
    /// How each layout is stored, by the layout and by whether the next member starts in its last row's padding.
    laid_out: FxHashMap<(LayoutId, bool), Stored>,
    strided: FxHashMap<(Word, Option<u32>, u32), Word>,
    specializations: FxHashMap<SpecializationId, Word>,
    /// The value of each `uint` constant.
    numbers: FxHashMap<Word, u32>,
}

/// The scalar and the form of `ty`, which must be a scalar, vector or matrix.
pub fn numeric(ty: Type) -> Numeric {
    ty.numeric().expect("the operand is numeric")
}

/// `ty` with another scalar type.
pub fn with_scalar(ty: Type, scalar: Scalar) -> Type {
    Type::of(scalar, numeric(ty).form)
}

pub fn width(ty: Type) -> u8 {
    numeric(ty).form.count()
}

impl Emitter<'_> {
    /// Whether `ty` is a pointer or holds handles. Such a value has no id.
    pub(super) fn is_opaque(&self, ty: Type) -> bool {
        self.module.types.pointer(ty).is_some() || self.module.types.holds_handles(ty)
    }

    pub(super) fn pointee(&self, pointer: Value) -> Type {
        self.module.types.pointer(self.ty(pointer)).expect("the operand is a pointer").pointee
    }

    pub(super) fn part_type(&self, ty: Type, index: u32) -> Type {
        self.module.types.part(ty, index)
    }

    pub(super) fn part_count(&self, ty: Type) -> u32 {
        self.module.types.part_count(ty).unwrap_or(0)
    }

    pub(super) fn type_id(&mut self, ty: Type) -> Word {
        if let Some(&id) = self.types.plain.get(&ty) {
            return id;
        }
        let id = match self.module.types.kind(ty) {
            _ if ty == ADDRESS && self.can_split_addresses() => self.type_id(SPLIT_ADDRESS),
            TypeKind::Numeric(numeric) => self.numeric_type(numeric),
            TypeKind::Array(element, length) => {
                let element = self.type_id(element);
                self.array_type(element, length)
            }
            TypeKind::Struct { name, members } => {
                let members: Vec<Word> = members.iter().map(|&member| self.type_id(member)).collect();
                let id = self.w.declare(Op::TypeStruct, None, references(&members));
                if !name.is_empty() {
                    self.w.name(id, &name);
                }
                for (member, decoration) in
                    self.module.types.member_decorations.get(&ty).into_iter().flatten()
                {
                    self.apply_decorations(id, Some(*member), std::slice::from_ref(decoration));
                }
                id
            }
            TypeKind::Void => self.w.intern(Op::TypeVoid, None, &[]),
            TypeKind::Foreign { opcode, operands } => self.foreign_type(opcode, &operands),
            TypeKind::Handle(handle) => self.handle_type_id(handle),
            TypeKind::Pointer(_) => unreachable!("a pointer is not a value"),
        };
        self.types.plain.insert(ty, id);
        id
    }

    fn numeric_type(&mut self, Numeric { scalar, form }: Numeric) -> Word {
        let (op, operands): (Op, &[Operand]) = match form {
            Form::Scalar if scalar == Scalar::Bool => (Op::TypeBool, &[]),
            Form::Scalar if scalar.is_float() => (Op::TypeFloat, &[scalar.bits().into()]),
            Form::Scalar => (Op::TypeInt, &[scalar.bits().into(), u32::from(scalar.is_signed()).into()]),
            Form::Vector(width) => (
                Op::TypeVector,
                &[Operand::IdRef(self.type_id(Type::scalar(scalar))), u32::from(width).into()],
            ),
            Form::Matrix(rows, columns) => {
                let row = self.type_id(Type::vector(scalar, columns));
                if !scalar.is_float() {
                    return self.array_type(row, Some(rows.into()));
                }
                (Op::TypeMatrix, &[Operand::IdRef(row), u32::from(rows).into()])
            }
        };
        self.w.intern(op, None, operands)
    }

    fn array_operands(&mut self, element: Word, length: Option<u32>) -> (Op, Vec<Operand>) {
        match length {
            Some(length) => (Op::TypeArray, references(&[element, self.uint(length)])),
            None => (Op::TypeRuntimeArray, references(&[element])),
        }
    }

    pub(super) fn array_type(&mut self, element: Word, length: Option<u32>) -> Word {
        let (op, operands) = self.array_operands(element, length);
        self.w.intern(op, None, &operands)
    }

    /// An array of `element`, with a stride if it is for a buffer.
    pub(super) fn stored_array(
        &mut self,
        element: Stored,
        length: Option<u32>,
        stride: Option<u32>,
    ) -> Stored {
        let element_id = self.stored_id(&element);
        let id = match stride {
            Some(stride) => self.strided_array(element_id, length, stride),
            None => self.array_type(element_id, length),
        };
        Stored::Array { id, element: Rc::new(element) }
    }

    fn strided_array(&mut self, element: Word, length: Option<u32>, stride: u32) -> Word {
        if let Some(&id) = self.types.strided.get(&(element, length, stride)) {
            return id;
        }
        let (op, operands) = self.array_operands(element, length);
        let id = self.w.declare(op, None, operands);
        self.w.decorate(id, Decoration::ArrayStride, stride);
        self.types.strided.insert((element, length, stride), id);
        id
    }

    /// The type that a pointer to `stored` points to; 0 if no pointer reaches it whole.
    pub(super) fn stored_id(&mut self, stored: &Stored) -> Word {
        match *stored {
            Stored::Plain(ty) => self.type_id(ty),
            Stored::Array { id, .. } | Stored::Struct { id, .. } | Stored::Columns { id, .. } => id,
            Stored::Row { .. } | Stored::Run { .. } | Stored::Absent => 0,
        }
    }

    /// The scalar type in which a scalar, vector or matrix is stored.
    fn stored_scalar(&self, layout: LayoutId) -> Scalar {
        match &self.interface.layouts[layout] {
            Layout::Scalar(Scalar::Bool) => Scalar::Uint,
            Layout::Scalar(scalar) => scalar.concrete(),
            other => other.repeated().map_or(Scalar::Uint, |(part, _)| self.stored_scalar(part)),
        }
    }

    /// Whether `layout` has a 16-bit scalar anywhere.
    pub(super) fn has_16_bits(&self, layout: LayoutId) -> bool {
        match &self.interface.layouts[layout] {
            Layout::Scalar(scalar) => scalar.bits() == 16,
            Layout::Struct { members, .. } => members.iter().any(|member| self.has_16_bits(member.layout)),
            other => other.repeated().is_some_and(|(part, _)| self.has_16_bits(part)),
        }
    }

    /// The end of the last row of a row-major matrix that ends `layout`, padding included; else 0.
    fn padded_end(&self, layout: LayoutId) -> u32 {
        match self.interface.layouts[layout] {
            Layout::Matrix { rows, stride, .. } => u32::from(rows) * stride,
            Layout::Array { element, length: Some(length @ 1..), stride } => {
                (length - 1).saturating_mul(stride).saturating_add(self.padded_end(element))
            }
            Layout::Struct { ref members, .. } => {
                members.last().map_or(0, |last| last.offset.saturating_add(self.padded_end(last.layout)))
            }
            _ => 0,
        }
    }

    /// `is_tight` says that something follows in the padding of a final matrix, as Direct3D's layout
    /// allows. Vulkan counts that padding as the matrix's own, but not as an array's.
    pub(super) fn laid_out(&mut self, layout: LayoutId, is_tight: bool) -> Stored {
        if let Some(stored) = self.types.laid_out.get(&(layout, is_tight)) {
            return stored.clone();
        }
        if let Some(&foreign) = self.module.types.foreign_layouts.get(&layout) {
            return Stored::Plain(foreign);
        }
        let scalar = self.stored_scalar(layout);
        let stored = match self.interface.layouts[layout] {
            Layout::Scalar(_) => Stored::Plain(Type::scalar(scalar)),
            Layout::Vector { width, stride, .. } if stride == scalar.bytes() => {
                Stored::Plain(Type::vector(scalar, width))
            }
            Layout::Vector { width, stride, .. } => {
                self.stored_array(Stored::Plain(Type::scalar(scalar)), Some(width.into()), Some(stride))
            }
            Layout::Matrix { row, rows, stride } => self.laid_out_matrix(row, rows, stride, is_tight),
            Layout::Array { element, length, stride } => match self.laid_out(element, is_tight) {
                Stored::Absent => Stored::Absent,
                element => self.stored_array(element, length, Some(stride)),
            },
            Layout::Struct { ref name, ref members, .. } => self.laid_out_struct(name, members, is_tight),
        };
        self.types.laid_out.insert((layout, is_tight), stored.clone());
        stored
    }

    fn laid_out_matrix(&mut self, row: LayoutId, rows: u8, stride: u32, is_tight: bool) -> Stored {
        let Layout::Vector { width: columns, stride: column_stride, .. } = self.interface.layouts[row] else {
            unreachable!("a matrix's rows are vectors")
        };
        let scalar = self.stored_scalar(row);
        if scalar.is_float() && !is_tight {
            Stored::Plain(Type::of(scalar, Form::Matrix(rows, columns)))
        } else if column_stride == scalar.bytes() {
            self.stored_array(Stored::Plain(Type::vector(scalar, columns)), Some(rows.into()), Some(stride))
        } else {
            let column = self.type_id(Type::vector(scalar, rows));
            Stored::Columns { id: self.strided_array(column, Some(columns.into()), column_stride), scalar }
        }
    }

    /// A new struct type. Members without data are left out.
    pub(super) fn laid_out_struct(&mut self, name: &str, members: &[Member], is_tight: bool) -> Stored {
        let mut offsets: Vec<u32> = members.iter().map(|member| member.offset).collect();
        tiny_sort::stable::sort(&mut offsets);
        let mut types = Vec::new();
        let mut parts = Vec::new();
        for member in members {
            let next = offsets.get(offsets.partition_point(|&offset| offset <= member.offset));
            let end = member.offset.saturating_add(self.padded_end(member.layout));
            let stored = self.laid_out(member.layout, next.map_or(is_tight, |&next| next < end));
            let index = types.len() as u32;
            if !matches!(stored, Stored::Absent) {
                types.push(self.stored_id(&stored));
            }
            parts.push((index, stored));
        }
        if types.is_empty() {
            return Stored::Absent;
        }
        let id = self.w.declare(Op::TypeStruct, None, references(&types));
        self.w.name(id, name);
        for (member, (index, stored)) in members.iter().zip(&parts) {
            if !matches!(stored, Stored::Absent) {
                if !member.name.is_empty() {
                    self.w.name_member(id, *index, &member.name);
                }
                self.w.decorate_member(id, *index, Decoration::Offset, Some(member.offset));
                self.decorate_matrix(id, *index, member.layout, stored);
                self.apply_decorations(id, Some(*index), &member.decorations);
            }
        }
        Stored::Struct { id, members: parts.into() }
    }

    /// Gives a member that is a matrix, or an array of them, its order and stride.
    fn decorate_matrix(&mut self, id: Word, member: u32, layout: LayoutId, stored: &Stored) {
        match (&self.interface.layouts[layout], stored) {
            (&Layout::Array { element: layout, .. }, Stored::Array { element, .. }) => {
                self.decorate_matrix(id, member, layout, element);
            }
            (&Layout::Matrix { row, stride, .. }, Stored::Plain(ty)) => {
                let (order, stride) = match self.interface.layouts[row].repeated() {
                    Some((_, columns)) if stride == numeric(*ty).scalar.bytes() => {
                        (Decoration::RowMajor, columns)
                    }
                    _ => (Decoration::ColMajor, stride),
                };
                self.w.decorate_member(id, member, Decoration::MatrixStride, Some(stride));
                self.w.decorate_member(id, member, order, None);
            }
            _ => {}
        }
    }

    /// The constant of a numeric type that has `bits` in every component.
    pub(super) fn constant(&mut self, ty: Type, bits: u64) -> Word {
        let id = self.type_id(ty);
        match numeric(ty) {
            Numeric { scalar: Scalar::Bool, form: Form::Scalar } => {
                self.w.intern(if bits == 0 { Op::ConstantFalse } else { Op::ConstantTrue }, Some(id), &[])
            }
            _ if ty == ADDRESS && self.splits_addresses() => {
                let words = [bits, bits >> u32::BITS].map(|word| self.uint(word as u32));
                self.w.constant_composite(id, &words)
            }
            Numeric { scalar, form: Form::Scalar } => {
                let constant = self.w.intern(Op::Constant, Some(id), &[literal(scalar, bits)]);
                if ty == Type::UINT {
                    self.types.numbers.insert(constant, bits as u32);
                }
                constant
            }
            _ => {
                let part = self.constant(self.part_type(ty, 0), bits);
                self.w.constant_composite(id, &[part; 4][..self.part_count(ty) as usize])
            }
        }
    }

    pub(super) fn uint(&mut self, number: u32) -> Word {
        self.constant(Type::UINT, number.into())
    }

    pub(super) fn float(&mut self, ty: Type, number: f64) -> Word {
        self.constant(ty, number.to_bits())
    }

    /// The value of `id`, if it is a `uint` constant.
    pub(super) fn number(&self, id: Word) -> Option<u32> {
        self.types.numbers.get(&id).copied()
    }

    pub(super) fn zero(&mut self, ty: Type) -> Word {
        if ty.numeric().is_some() {
            return self.constant(ty, 0);
        }
        let ty = self.type_id(ty);
        self.w.intern(Op::ConstantNull, Some(ty), &[])
    }

    pub(super) fn undefined(&mut self, ty: Type) -> Word {
        let ty = self.type_id(ty);
        self.w.intern(Op::Undef, Some(ty), &[])
    }

    pub(super) fn specialization(&mut self, which: SpecializationId) -> Word {
        if let Some(&id) = self.types.specializations.get(&which) {
            return id;
        }
        let declared = &self.interface.specializations[which];
        let scalar = declared.scalar.concrete();
        let ty = Some(self.type_id(Type::scalar(scalar)));
        let id = match (scalar, declared.default) {
            (Scalar::Bool, 0) => self.w.declare(Op::SpecConstantFalse, ty, Vec::new()),
            (Scalar::Bool, _) => self.w.declare(Op::SpecConstantTrue, ty, Vec::new()),
            (_, bits) => self.w.declare(Op::SpecConstant, ty, vec![literal(scalar, bits)]),
        };
        self.w.name(id, &declared.name);
        self.w.decorate(id, Decoration::SpecId, declared.id);
        self.types.specializations.insert(which, id);
        id
    }
}

/// A constant's operand. A narrow signed integer stays extended by its sign.
pub fn literal(scalar: Scalar, bits: u64) -> Operand {
    let bits = if scalar.is_float() { constant::to_memory(scalar, bits) } else { bits };
    if scalar.bits() == 64 { Operand::LiteralBit64(bits) } else { Operand::LiteralBit32(bits as u32) }
}
