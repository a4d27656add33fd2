//! Types and variables in the shapes that DXC gives them, which are those that PIX and RenderDoc know.
//!
//! Each scalar gets an `llvm.dbg.value` of its own, and each column of an array in memory an `llvm.dbg.declare`.

use codegen::ir::constant;
use codegen::ir::debug::{SourceFrames, SourceShape, SourceTypeId, Stride};
use rustc_hash::{FxHashMap, FxHashSet};
use stdlib::Scalar;

use super::lines::{FiledNode, MetadataWriter};
use crate::llvm::{
    DwarfEncoding, DwarfTag, FunctionId, HeldIn, MetadataId, Type, TypeFields, Value, VariableUpdate,
    scalar_type,
};

/// What the elements of a column cover of their variable, in bits.
struct ColumnLayout {
    offset: u32,
    /// The size of the run that starts there.
    size: u32,
    /// The distance and the number of the further runs in each dimension, innermost first.
    dimensions: Vec<[u32; 2]>,
}

fn basic_name(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Uint => "unsigned int",
        Scalar::Float16 => "half",
        _ => scalar.name(),
    }
}

impl MetadataWriter<'_> {
    /// Turns the notes in the function `id` into calls.
    pub(super) fn variables(&mut self, id: FunctionId, frames: &mut SourceFrames<FiledNode>) {
        let tables = &self.source.debug;
        let present: FxHashSet<_> = self.module.parameters(id).chain(self.module.body(id)).collect();
        let is_present = |value: &Value| !matches!(value, Value::Instruction(id) if !present.contains(id));
        let mut declared = FxHashMap::default();
        for block in self.module[id].blocks.clone() {
            for (next, note) in self.module.take_notes(block) {
                let (part, described) = (note.part, &tables.variables[note.part.variable]);
                let (variable, location) =
                    *declared.entry((part.variable, part.scope)).or_insert_with(|| {
                        let (frame, ty) = (frames.get(self, part.scope), self.ty(described.ty));
                        let (scope, (place, _)) = (frame.scope.node, self.place(described.span));
                        let variable =
                            self.module.local_variable(&described.name, scope, place, ty, described.argument);
                        (variable, self.location(described.span, frame))
                    });
                let whole = tables.types[described.ty].bits;
                for (position, number) in part.scalars().enumerate() {
                    let Some((scalar, offset)) = tables.scalar(described.ty, number) else { continue };
                    let ty = if scalar == Scalar::Bool { Type::I32 } else { scalar_type(scalar) };
                    let (held, strides) = match &note.held {
                        &HeldIn::Constant(bits) => {
                            (Some(self.module.scalar(ty, constant::to_memory(scalar, bits))), &[][..])
                        }
                        HeldIn::Scalars(scalars) => (scalars.get(position).copied(), &[][..]),
                        HeldIn::Memory(pointer, strides) => (Some(*pointer), &strides[..]),
                    };
                    let value = held.filter(is_present).unwrap_or_else(|| self.module.undef(ty));
                    let column = self.column_layout(described.ty, number, (offset, scalar.bits()), strides);
                    let piece = self.module.bit_piece(offset, column.size, whole);
                    let layout = self.layout_node(&column);
                    self.module
                        .update_variable(next, VariableUpdate { value, variable, piece, location, layout });
                }
            }
        }
    }

    /// For the column that starts with the scalar `first` of a `ty`, whose offset and size are given.
    fn column_layout(
        &self,
        ty: SourceTypeId,
        first: u32,
        (offset, size): (u32, u32),
        strides: &[Stride],
    ) -> ColumnLayout {
        let mut layout = ColumnLayout { offset, size, dimensions: Vec::new() };
        for &Stride { count, scalars } in strides.iter().rev().filter(|stride| stride.count > 1) {
            let distance =
                self.source.debug.scalar(ty, first + scalars).map_or(0, |(_, second)| second - offset);
            if layout.dimensions.is_empty() && distance == layout.size {
                layout.size *= count;
            } else {
                layout.dimensions.push([distance, count]);
            }
        }
        layout
    }

    fn layout_node(&mut self, column: &ColumnLayout) -> Option<MetadataId> {
        (!column.dimensions.is_empty()).then(|| {
            let numbers = [column.offset].into_iter().chain(column.dimensions.iter().flatten().copied());
            let numbers: Vec<_> = numbers.map(|number| Some(self.module.metadata_i32(number))).collect();
            self.module.metadata_node(&numbers)
        })
    }

    pub(super) fn ty(&mut self, id: SourceTypeId) -> MetadataId {
        if let Some(&known) = self.types.get(&id) {
            return known;
        }
        let types = &self.source.debug.types;
        let ty = &types[id];
        let sized = TypeFields { size: ty.bits, alignment: ty.alignment, ..TypeFields::default() };
        let node = match ty.shape {
            SourceShape::Scalar(scalar) => {
                let encoding = match scalar {
                    Scalar::Bool => DwarfEncoding::Boolean,
                    _ if scalar.is_float() => DwarfEncoding::Float,
                    _ if scalar.is_signed() => DwarfEncoding::Signed,
                    _ => DwarfEncoding::Unsigned,
                };
                self.module.basic_type(basic_name(scalar), ty.bits, encoding)
            }
            SourceShape::Vector(scalar, count) => {
                let names = ["x", "y", "z", "w"][..count as usize].iter().map(|&name| name.into());
                self.numeric_class(id, "vector", scalar, &[("element_count", count)], names.collect())
            }
            SourceShape::Matrix(row, rows) => {
                let SourceShape::Vector(scalar, columns) = types[row].shape else {
                    unreachable!("a row is a vector")
                };
                let names =
                    (1..=rows).flat_map(|row| (1..=columns).map(move |column| format!("_{row}{column}")));
                self.numeric_class(
                    id,
                    "matrix",
                    scalar,
                    &[("row_count", rows), ("col_count", columns)],
                    names.collect(),
                )
            }
            SourceShape::Array(..) => {
                let (mut element, mut subranges) = (id, Vec::new());
                while let SourceShape::Array(inner, count) = types[element].shape {
                    subranges.push(self.module.subrange(count));
                    element = inner;
                }
                let base = Some(self.ty(element));
                self.module.composite_type(DwarfTag::Array, TypeFields { base, ..sized }, &subranges, &[])
            }
            SourceShape::Struct(ref members) => {
                let members: Vec<_> = (members.iter().filter(|member| types[member.part.ty].bits > 0))
                    .map(|member| {
                        let place = Some(self.place(member.span).0);
                        self.member(&member.name, place, member.part.ty, member.part.first_bit)
                    })
                    .collect();
                let fields = TypeFields { name: &ty.name, place: Some(self.place(ty.span).0), ..sized };
                self.module.composite_type(DwarfTag::Struct, fields, &members, &[])
            }
            SourceShape::Opaque => {
                self.module.composite_type(DwarfTag::Class, TypeFields { name: &ty.name, ..sized }, &[], &[])
            }
        };
        *self.types.entry(id).or_insert(node)
    }

    fn member(
        &mut self,
        name: &str,
        place: Option<(MetadataId, u32)>,
        ty: SourceTypeId,
        offset: u32,
    ) -> MetadataId {
        let (base, ty) = (Some(self.ty(ty)), &self.source.debug.types[ty]);
        let fields = TypeFields { name, place, base, size: ty.bits, alignment: ty.alignment, offset };
        self.module.derived_type(DwarfTag::Member, fields)
    }

    /// A vector or a matrix: a typedef of an instance of `template`, which has a member for each scalar.
    fn numeric_class(
        &mut self,
        id: SourceTypeId,
        template: &str,
        scalar: SourceTypeId,
        counts: &[(&str, u32)],
        names: Vec<String>,
    ) -> MetadataId {
        let types = &self.source.debug.types;
        let SourceShape::Scalar(kind) = types[scalar].shape else { unreachable!("a component is a scalar") };
        let members: Vec<_> = (0..)
            .zip(&names)
            .map(|(index, name)| self.member(name, None, scalar, index * kind.bits()))
            .collect();
        let element = self.ty(scalar);
        let mut arguments = vec![self.module.template_type("element", element)];
        arguments.extend(counts.iter().map(|&(name, count)| self.module.template_number(name, count)));
        let counts: String = counts.iter().map(|(_, count)| format!(", {count}")).collect();
        let (name, ty) = (format!("{template}<{}{counts}>", basic_name(kind)), &types[id]);
        let fields =
            TypeFields { name: &name, size: ty.bits, alignment: ty.alignment, ..TypeFields::default() };
        let base = Some(self.module.composite_type(DwarfTag::Class, fields, &members, &arguments));
        self.module
            .derived_type(DwarfTag::Typedef, TypeFields { name: &ty.name, base, ..TypeFields::default() })
    }
}
