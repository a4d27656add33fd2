//! The layout engine: gives each part of a type its byte offset, under any target's [`Rules`].
//!
//! All rules work alike. A type has a size and an alignment, and a member goes at the next aligned
//! offset, or on to the next 16-byte row if it may not straddle one. Sizes saturate, so a type that
//! is too large for any buffer stays too large.

use config::{Api, Options, VulkanLayout};
use frontend::Diagnostic;
use frontend::ast::{Annotation, MatrixOrder, Modifiers};
use stdlib::{Class, Family, Form, Numeric, Scalar};

use super::{HandleType, InlineDecoration, Layout, LayoutId, Layouts, Member};
use crate::Variable;
use crate::types::BitField;
use crate::{AttributeValue, Norm, Program, Record, ResourceType, SpirvType, Type, TypeKind, VulkanType};

pub(super) const ROW: u32 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Rules {
    /// Direct3D's constant buffers: aggregates start a row, and what follows may fill their last one.
    Rows {
        /// The order that `-Zpr` or `-Zpc` gives matrices.
        default_order: MatrixOrder,
    },
    /// DXC's imitation of `Rows` for Vulkan, which differs in corners.
    VulkanRows,
    /// As in C: Direct3D's structured and raw buffers.
    Tight,
    /// `Tight`, but for the offsets that members ask for: Vulkan's scalar layout.
    Scalar,
    /// `Tight` with every matrix stored one way, whatever it declares: raw buffers in Vulkan.
    Ordered {
        by_rows: bool,
    },
    /// GLSL's std140. `relaxed` aligns a vector as its component, as long as it does not straddle a row.
    Std140 {
        relaxed: bool,
    },
    Std430 {
        relaxed: bool,
    },
}

impl Rules {
    /// The rules for a `cbuffer` or, in class `Srv`, a `tbuffer`.
    pub fn constant(options: &Options, class: Class) -> Rules {
        match (options.target.capabilities().api, options.vulkan.layout) {
            (Api::Direct3d, _) => Rules::Rows { default_order: options.matrix_order },
            (_, VulkanLayout::Dx) => Rules::VulkanRows,
            _ => match Rules::structured(options) {
                Rules::Std430 { relaxed } if class == Class::Cbv => Rules::Std140 { relaxed },
                rules => rules,
            },
        }
    }

    /// The rules for a structured buffer, and for push constants.
    pub fn structured(options: &Options) -> Rules {
        match (options.target.capabilities().api, options.vulkan.layout) {
            (Api::Vulkan, VulkanLayout::Relaxed) => Rules::Std430 { relaxed: true },
            (Api::Vulkan, VulkanLayout::Gl) => Rules::Std430 { relaxed: false },
            (Api::Vulkan, _) => Rules::Scalar,
            _ => Rules::Tight,
        }
    }

    pub fn is_for_vulkan(self) -> bool {
        !matches!(self, Rules::Rows { .. } | Rules::Tight | Rules::Ordered { .. })
    }

    pub fn is_direct3d_rows(self) -> bool {
        matches!(self, Rules::Rows { .. })
    }

    fn is_by_rows(self) -> bool {
        matches!(self, Rules::Rows { .. } | Rules::VulkanRows)
    }

    /// The least alignment of an array, matrix or struct.
    fn aggregate_alignment(self) -> u32 {
        if self.is_by_rows() || matches!(self, Rules::Std140 { .. }) { ROW } else { 1 }
    }

    fn vector_alignment(self, scalar: Scalar, width: u8) -> u32 {
        match self {
            Rules::Std140 { .. } | Rules::Std430 { .. } => {
                scalar.bytes() * u32::from(width).next_power_of_two()
            }
            _ => scalar.bytes(),
        }
    }

    /// Whether a vector may start anywhere that keeps it within one row.
    fn fills_rows(self) -> bool {
        self.is_by_rows() || matches!(self, Rules::Std140 { relaxed: true } | Rules::Std430 { relaxed: true })
    }
}

/// A layout, and the room that it takes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Packed {
    pub layout: LayoutId,
    pub size: u32,
    pub alignment: u32,
    /// The size of a component, if this is a vector with no gaps.
    component: Option<u32>,
}

/// A member of a struct or buffer that is being laid out.
pub(super) struct PendingMember<'a> {
    pub variable: &'a Variable,
    pub packed: Packed,
    /// The member's offset: at first only the one that it asks for, if any, and later its final one.
    pub offset: Option<u32>,
    /// The bit-fields that the member holds.
    pub bit_fields: &'a [BitField],
}

impl PendingMember<'_> {
    pub fn end(&self) -> Option<u32> {
        self.offset.map(|offset| offset.saturating_add(self.packed.size))
    }
}

pub(super) fn align(offset: u32, alignment: u32) -> u32 {
    offset.checked_next_multiple_of(alignment).unwrap_or(u32::MAX)
}

pub(super) struct Packer<'a> {
    pub program: &'a Program,
    pub layouts: &'a mut Layouts,
    pub rules: Rules,
}

impl Packer<'_> {
    pub fn pack(&mut self, ty: Type, order: MatrixOrder) -> Packed {
        // The members of a struct have orders of their own.
        let key = (ty, self.program.types.record(ty).is_none().then_some(order), self.rules);
        if let Some(&packed) = self.layouts.packed.get(&key) {
            return packed;
        }
        let packed = self.pack_anew(ty, order);
        self.layouts.packed.insert(key, packed);
        packed
    }

    fn pack_anew(&mut self, ty: Type, order: MatrixOrder) -> Packed {
        let types = &self.program.types;
        match types.kind(types.as_stored(ty)) {
            TypeKind::Numeric(Numeric { scalar, form }) if form.is_long() => {
                self.array(Type::scalar(scalar), Some(form.length()), order)
            }
            TypeKind::Numeric(numeric) => self.numeric(numeric, order),
            _ if types.is_only_resources(ty) => self.nothing(),
            _ if types.vulkan.contains_key(&ty) => self.vulkan(ty, &types.vulkan[&ty]),
            TypeKind::Array(element, length) => self.array(element, length, order),
            TypeKind::Record(id) => self.record(&types.records[id]),
            _ => self.nothing(),
        }
    }

    /// The first offset from `end` on where `member` may lie.
    pub fn next_offset(&self, end: u32, member: Packed) -> u32 {
        let Some(component) = member.component.filter(|_| self.rules.fills_rows()) else {
            return align(end, member.alignment);
        };
        let offset = align(end, if component <= 4 { component } else { member.alignment });
        if offset % ROW + member.size > ROW { align(offset, ROW) } else { offset }
    }

    /// The offset that `packoffset` or, for Vulkan, `vk::offset` asks for.
    pub fn requested_offset(&self, variable: &Variable) -> Option<u32> {
        let program = self.program;
        let vulkan = program.attribute(variable.attributes, "vk::offset").and_then(|attribute| match program
            .attribute_values[attribute.values]
        {
            [AttributeValue::Int(offset)] if self.rules.is_for_vulkan() => Some(offset as u32),
            _ => None,
        });
        let inline = || {
            InlineDecoration::take(
                &mut program.inline_decorations(variable.attributes),
                InlineDecoration::OFFSET,
            )
        };
        vulkan.or_else(inline).or_else(|| {
            program.annotations[variable.annotations].iter().find_map(|annotation| match *annotation {
                Annotation::PackOffset { register, component, .. }
                    if self.rules.fills_rows() || self.rules.is_for_vulkan() =>
                {
                    Some(register.saturating_mul(ROW).saturating_add(component * 4))
                }
                _ => None,
            })
        })
    }

    /// A struct of members that have been placed. `has_requests` says that some chose their own offsets.
    pub fn close(
        &mut self,
        qualifier: &str,
        name: &str,
        items: Vec<PendingMember>,
        has_requests: bool,
    ) -> Packed {
        self.refuse_long_vectors(&items);
        let member = |item: &PendingMember| Member {
            name: self.program.symbols.text(item.variable.name).into(),
            offset: item.offset.unwrap_or(0),
            layout: item.packed.layout,
            form: self
                .program
                .types
                .innermost(item.variable.ty)
                .numeric()
                .map(|it| (it.form, item.variable.order)),
            bit_fields: (item.bit_fields.iter())
                .map(|it| (self.program.symbols.text(it.name).into(), it.offset..it.offset + it.width))
                .collect(),
            decorations: (self.program.inline_decorations(item.variable.attributes).into_iter())
                .filter(|decoration| decoration.number != InlineDecoration::OFFSET)
                .collect(),
        };
        let members = items.iter().map(member).collect();
        let end = items.iter().filter_map(PendingMember::end).max().unwrap_or(0);
        let alignment =
            items.iter().map(|item| item.packed.alignment).fold(self.rules.aggregate_alignment(), u32::max);
        let size = if self.rules.is_by_rows() { end } else { align(end, alignment) };
        if has_requests {
            let fault = self.fault(items);
            self.layouts.faults.extend(fault);
        }
        let layout = self.layouts.intern(Layout::Struct {
            qualifier: qualifier.into(),
            name: name.into(),
            members,
            size,
        });
        Packed { layout, size, alignment, component: None }
    }

    /// The first member that is misaligned or overlaps another.
    fn fault(&self, mut items: Vec<PendingMember>) -> Option<Diagnostic> {
        items.retain(|item| item.packed.size > 0);
        tiny_sort::stable::sort_by_key(&mut items, |item| item.offset);
        let name = |item: &PendingMember| self.program.symbols.text(item.variable.name);
        let is_misaligned =
            |item: &&PendingMember| item.offset.is_some_and(|at| self.next_offset(at, item.packed) != at);
        if let Some(item) = items.iter().find(is_misaligned) {
            let message = format!(
                "at the offset that it asks for, `{}` would straddle a row or be misaligned",
                name(item)
            );
            return Some(Diagnostic::error(item.variable.span, message));
        }
        let (first, second) =
            items.iter().zip(items.iter().skip(1)).find(|(first, second)| first.end() > second.offset)?;
        let message = format!("`{}` overlaps `{}` in its buffer", name(second), name(first));
        Some(Diagnostic::error(second.variable.span, message).note(first.variable.span, "the other member"))
    }

    fn refuse_long_vectors(&mut self, items: &[PendingMember]) {
        let is_constant_buffer = self.rules.aggregate_alignment() == ROW;
        let is_long = |ty| self.program.types.innermost(ty).numeric().is_some_and(|it| it.form.is_long());
        for item in items.iter().filter(|item| is_constant_buffer && is_long(item.variable.ty)) {
            let message = "a constant buffer cannot hold a vector of more than four components";
            self.layouts.faults.push(Diagnostic::error(item.variable.span, message));
        }
    }

    /// The layout of a type that takes no room, such as a resource.
    fn nothing(&mut self) -> Packed {
        Packed { alignment: 1, ..self.close("", "", Vec::new(), false) }
    }

    /// The layout of a type of the `vk` namespace. A buffer pointer is its address; a SPIR-V type is a struct without
    /// members that takes its room.
    fn vulkan(&mut self, ty: Type, meaning: &VulkanType) -> Packed {
        match *meaning {
            VulkanType::BufferPointer { .. } => {
                self.pack(Type::scalar(Scalar::Uint64), MatrixOrder::RowMajor)
            }
            VulkanType::Spirv(SpirvType { room: Some((size, alignment)), .. }) => {
                let name = self.program.types.name(ty).to_string();
                let layout = self.layouts.intern(Layout::Struct {
                    qualifier: String::new(),
                    name,
                    members: [].into(),
                    size,
                });
                Packed { layout, size, alignment, component: None }
            }
            _ => self.nothing(),
        }
    }

    /// A vector whose components are `stride` apart, or a scalar.
    fn vector(&mut self, scalar: Scalar, width: u8, stride: u32) -> LayoutId {
        let component = self.layouts.intern(Layout::Scalar(scalar));
        if width == 1 { component } else { self.layouts.intern(Layout::Vector { component, width, stride }) }
    }

    fn numeric(&mut self, Numeric { scalar, form }: Numeric, order: MatrixOrder) -> Packed {
        let (rows, columns) = form.size();
        let is_matrix = matches!(form, Form::Matrix(..));
        let by_rows = match self.rules {
            _ if !is_matrix => true,
            Rules::Ordered { by_rows } => by_rows,
            _ => order == MatrixOrder::RowMajor,
        };
        // A matrix is stored as an array of `count` vectors, each `width` wide.
        let (count, width) = if by_rows { (rows, columns) } else { (columns, rows) };
        let bytes = scalar.bytes();
        // DXC reserves 32 bits for each component of a 16-bit matrix, but stores them side by side.
        let reserved = if is_matrix && self.rules.is_direct3d_rows() { bytes.max(4) } else { bytes };
        if count == 1 || (width == 1 && !self.rules.is_by_rows()) {
            let width = form.count();
            return Packed {
                layout: self.vector(scalar, width, bytes),
                size: reserved * u32::from(width),
                alignment: self.rules.vector_alignment(scalar, width),
                component: Some(bytes),
            };
        }
        let alignment = self.rules.vector_alignment(scalar, width);
        let (stride, size, alignment) = self.repeat(reserved * u32::from(width), alignment, count.into());
        let layout = if width == 1 {
            self.vector(scalar, count, stride)
        } else {
            let (across, down) = if by_rows { (bytes, stride) } else { (stride, bytes) };
            let row = self.vector(scalar, columns, across);
            self.layouts.intern(Layout::Matrix { row, rows, stride: down })
        };
        let alignment = if self.rules == Rules::VulkanRows { stride } else { alignment };
        Packed { layout, size, alignment, component: None }
    }

    /// The stride, size and alignment of `count` elements.
    fn repeat(&self, size: u32, alignment: u32, count: u32) -> (u32, u32, u32) {
        let alignment = alignment.max(self.rules.aggregate_alignment());
        let stride = align(size, alignment);
        let last = if self.rules.is_by_rows() { size } else { stride };
        (stride, stride.saturating_mul(count.saturating_sub(1)).saturating_add(last), alignment)
    }

    fn array(&mut self, element: Type, length: Option<u32>, order: MatrixOrder) -> Packed {
        let element = self.pack(element, order);
        // Vulkan allows no stride of 0.
        let least =
            if self.rules.is_direct3d_rows() { 0 } else { self.rules.aggregate_alignment() / ROW * ROW };
        let size = if element.size == 0 { least } else { element.size };
        let (stride, size, alignment) = self.repeat(size, element.alignment, length.unwrap_or(1));
        let layout = self.layouts.intern(Layout::Array { element: element.layout, length, stride });
        Packed { layout, size, alignment, component: None }
    }

    /// Where a struct's field goes after `end`. For Direct3D, DXC decides whether a matrix starts a row as if it
    /// had the default order, whichever it declares.
    fn field_offset(&self, end: u32, field: &Variable, packed: Packed) -> u32 {
        let (Rules::Rows { default_order }, Some(Numeric { scalar, form: Form::Matrix(rows, columns) })) =
            (self.rules, field.ty.numeric())
        else {
            return self.next_offset(end, packed);
        };
        let vectors = if default_order == MatrixOrder::RowMajor { rows } else { columns };
        if vectors > 1 {
            return align(end, ROW);
        }
        let size = scalar.bytes() * u32::from(rows * columns);
        self.next_offset(
            end,
            Packed { size, alignment: scalar.bytes(), component: Some(scalar.bytes()), ..packed },
        )
    }

    fn record(&mut self, record: &Record) -> Packed {
        let mut items = Vec::with_capacity(record.fields.len());
        let (mut end, mut has_requests) = (0, false);
        let mut runs = record.bit_fields.chunk_by(|a, b| a.field == b.field).peekable();
        for (index, variable) in record.fields.iter().enumerate() {
            let (packed, requested) =
                (self.pack(variable.ty, variable.order), self.requested_offset(variable));
            let is_empty_base = packed.size == 0 && index < record.bases as usize;
            let next = if is_empty_base && self.rules.is_direct3d_rows() {
                end
            } else {
                self.field_offset(end, variable, packed)
            };
            let offset = requested.unwrap_or(next);
            let least = if self.rules.is_direct3d_rows() { end } else { 0 };
            end = offset.saturating_add(packed.size).max(least);
            has_requests |= requested.is_some();
            let bit_fields = runs.next_if(|run| run[0].field as usize == index).unwrap_or_default();
            items.push(PendingMember { variable, packed, offset: Some(offset), bit_fields });
        }
        self.close(&record.qualifier, &record.name, items, has_requests)
    }
}

impl Layouts {
    /// The type of the handle in a resource's record, if it is declared with `modifiers`.
    pub fn handle_type(
        &mut self,
        program: &Program,
        options: &Options,
        ResourceType { kind, element, count }: ResourceType,
        modifiers: Modifiers,
    ) -> HandleType {
        let order = match element.numeric().map(|numeric| numeric.form) {
            _ if modifiers.contains(Modifiers::ROW_MAJOR) => MatrixOrder::RowMajor,
            Some(Form::Matrix(..)) if !modifiers.contains(Modifiers::COLUMN_MAJOR) => options.matrix_order,
            _ => MatrixOrder::ColumnMajor,
        };
        let norm = [(Modifiers::UNORM, Norm::Unsigned), (Modifiers::SNORM, Norm::Signed)]
            .into_iter()
            .find_map(|(modifier, norm)| modifiers.contains(modifier).then_some(norm));
        let contents = if kind.family == Family::Constant {
            let rules = Rules::constant(options, kind.class);
            Some(Packer { program, layouts: self, rules }.pack(element, order).layout)
        } else if kind.is_structured() {
            let rules = Rules::structured(options);
            Some(Packer { program, layouts: self, rules }.array(element, None, order).layout)
        } else {
            None
        };
        let texel = element.numeric().filter(|_| kind.is_typed());
        HandleType { kind, texel, norm, samples: count, contents }
    }

    /// How `ty` lies behind a buffer pointer.
    pub fn addressed(&mut self, program: &Program, options: &Options, ty: Type) -> LayoutId {
        Packer { program, layouts: self, rules: Rules::structured(options) }
            .pack(ty, options.matrix_order)
            .layout
    }

    /// How a raw buffer's `Load<T>` and `Store<T>` lay `ty` out. For Direct3D a matrix outside any struct lies by
    /// rows, as DXC loads it.
    pub fn raw(&mut self, program: &Program, options: &Options, ty: Type) -> LayoutId {
        let rules = match options.target.capabilities().api {
            Api::Vulkan => Rules::Ordered { by_rows: options.vulkan.legacy_buffer_matrix_order },
            Api::Direct3d => Rules::Tight,
        };
        let order = if ty.numeric().is_some() { MatrixOrder::RowMajor } else { options.matrix_order };
        Packer { program, layouts: self, rules }.pack(ty, order).layout
    }
}

/// `sizeof(ty)`, which is also the room that it takes in `groupshared` memory.
pub fn size_of(program: &Program, ty: Type) -> u32 {
    Packer { program, layouts: &mut Layouts::default(), rules: Rules::Tight }
        .pack(ty, MatrixOrder::RowMajor)
        .size
}
