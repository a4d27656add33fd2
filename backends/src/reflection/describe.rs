//! Reflection of a compilation's interface.

use std::sync::Arc;

use codegen::ir::interface::{
    Direction, EntryPoint, Heaps, Interface, Layout, LayoutId, Layouts, Member, Resource, Specialization,
    Varying,
};
use config::Descriptor;
use rustc_hash::FxHashMap;
use stdlib::{Form, MatrixOrder, Scalar, Stages};

use super::{
    BitFieldInfo, ConstantInfo, EntryInfo, MemberInfo, ParameterInfo, Reflection, ResourceInfo, SlotInfo,
    StructInfo, TypeInfo,
};

/// Every declared resource, used or not, then every entry point and exported function, in the order of declaration.
pub fn describe(interface: &Interface) -> Reflection {
    let mut types = TypeDescriber::new(&interface.layouts);
    let (pushed, bound) =
        interface.resources.values().partition::<Vec<_>, _>(|it| it.vulkan.is_push_constant);
    let [resource_heap, sampler_heap, counter_heap] = interface.heaps;
    let heap = |heap, place| interface.uses_heaps.contains(heap).then(|| slot(place));
    let exports =
        interface.exports.values().map(|it| EntryInfo { name: it.name.clone(), ..EntryInfo::default() });
    Reflection {
        is_library: interface.is_library,
        entry_points: interface.entry_points.values().map(entry).chain(exports).collect(),
        resources: bound.into_iter().map(|each| resource(each, &mut types)).collect(),
        push_constants: pushed.first().map(|each| resource(each, &mut types)),
        specialization_constants: interface.specializations.values().map(constant).collect(),
        resource_heap: heap(Heaps::RESOURCES, resource_heap),
        sampler_heap: heap(Heaps::SAMPLERS, sampler_heap),
        counter_heap: heap(Heaps::COUNTERS, counter_heap),
        container: None,
    }
}

fn slot(place: Option<Descriptor>) -> SlotInfo {
    SlotInfo { set: place.map(|place| place.set), binding: place.map(|place| place.binding) }
}

fn resource(resource: &Resource, types: &mut TypeDescriber) -> ResourceInfo {
    let (handle, (binding, set)) = (resource.handle, resource.register);
    let contents = types.contents(resource);
    ResourceInfo {
        name: resource.name.clone(),
        kind: handle.kind,
        is_block: resource.is_block,
        is_used: resource.is_used,
        slot: if resource.place.is_some() { slot(resource.place) } else { SlotInfo { set, binding } },
        dimensions: resource.dimensions.clone(),
        counter: resource.has_counter.then(|| slot(resource.counter_place)),
        input_attachment: resource.vulkan.input_attachment,
        texel: handle.texel,
        norm: handle.norm,
        samples: if handle.texel.is_some() { handle.samples } else { 0 },
        size: match &contents {
            Some(TypeInfo::Array { stride, .. }) => *stride,
            contents => contents.as_ref().map_or(0, TypeInfo::size),
        },
        contents,
        span: resource.span,
    }
}

fn constant(&Specialization { ref name, id, scalar, default }: &Specialization) -> ConstantInfo {
    ConstantInfo { name: name.clone(), id, scalar, default }
}

fn entry(entry: &EntryPoint) -> EntryInfo {
    let signature = |direction| {
        entry.varyings.values().filter(|each| each.direction == direction).map(parameter).collect()
    };
    EntryInfo {
        name: entry.name.clone(),
        stage: Some(entry.stage),
        thread_group_size: Stages::GROUPS.has(entry.stage).then_some(entry.execution.threads),
        inputs: signature(Direction::Input),
        outputs: signature(Direction::Output),
        patch_constants: signature(Direction::PatchConstant),
        direct3d: None,
    }
}

fn parameter(varying: &Varying) -> ParameterInfo {
    ParameterInfo {
        semantic: varying.semantic.clone(),
        indices: varying.indices.clone(),
        is_system_value: varying.system_value.is_some(),
        ty: varying.numeric,
        length: varying.length,
        vertices: varying.vertices,
        stream: varying.stream.into(),
        location: varying.location,
        direct3d: None,
        span: varying.span,
    }
}

/// Turns layouts into types, each struct once.
pub(crate) struct TypeDescriber<'a> {
    layouts: &'a Layouts,
    structs: FxHashMap<LayoutId, Arc<StructInfo>>,
}

impl<'a> TypeDescriber<'a> {
    pub fn new(layouts: &'a Layouts) -> Self {
        TypeDescriber { layouts, structs: FxHashMap::default() }
    }

    /// The type of what a buffer holds. A block's variables say whether they are read, if that is known.
    pub fn contents(&mut self, resource: &Resource) -> Option<TypeInfo> {
        let layout = resource.handle.contents?;
        let mut reads = resource.read_offsets.clone();
        let (Layout::Struct { name, members, size, .. }, [_, ..]) = (&self.layouts[layout], &reads[..])
        else {
            return Some(self.declared_as(layout, None));
        };
        tiny_sort::stable::sort(&mut reads);
        let variable = |member| {
            let variable = self.member(member);
            let first_read = reads.get(reads.partition_point(|&read| read < variable.offset));
            let is_used = first_read.is_some_and(|read| read - variable.offset < variable.ty.size());
            MemberInfo { is_used: Some(is_used), ..variable }
        };
        let members = members.iter().map(variable).collect();
        Some(TypeInfo::Struct(StructInfo { name: name.clone(), size: *size, members }.into()))
    }

    /// A layout has a matrix of one row or column as a vector, and a vector of one component as a scalar.
    /// `declared` is what a member says of itself or its elements, which restores those.
    fn declared_as(&mut self, layout: LayoutId, declared: Option<(Form, MatrixOrder)>) -> TypeInfo {
        let layouts = self.layouts;
        match layouts[layout] {
            Layout::Scalar(scalar) => numeric(scalar, Form::Scalar, scalar.bytes(), declared),
            Layout::Vector { width, stride, .. } => {
                numeric(self.scalar(layout), Form::Vector(width.into()), stride, declared)
            }
            Layout::Matrix { row, rows, stride: down } => {
                let Layout::Vector { width: columns, stride: across, .. } = layouts[row] else {
                    unreachable!("a matrix's row is a vector")
                };
                let order = if down > across { MatrixOrder::RowMajor } else { MatrixOrder::ColumnMajor };
                TypeInfo::Matrix { scalar: self.scalar(row), rows, columns, order, stride: down.max(across) }
            }
            Layout::Array { element, length, stride } => {
                TypeInfo::Array { element: self.declared_as(element, declared).into(), length, stride }
            }
            Layout::Struct { ref qualifier, ref name, ref members, size } => {
                if let Some(known) = self.structs.get(&layout) {
                    return TypeInfo::Struct(known.clone());
                }
                let members = members.iter().map(|member| self.member(member)).collect();
                let record = Arc::new(StructInfo { name: format!("{qualifier}{name}"), size, members });
                self.structs.insert(layout, record.clone());
                TypeInfo::Struct(record)
            }
        }
    }

    fn member(&mut self, member: &Member) -> MemberInfo {
        let bit_fields = member.bit_fields.iter();
        MemberInfo {
            name: member.name.clone(),
            offset: member.offset,
            ty: self.declared_as(member.layout, member.form),
            bit_fields: bit_fields
                .map(|(name, bits)| BitFieldInfo {
                    name: name.clone(),
                    offset: bits.start,
                    width: bits.len() as u32,
                })
                .collect(),
            is_used: None,
        }
    }

    fn scalar(&self, layout: LayoutId) -> Scalar {
        match self.layouts[layout] {
            Layout::Scalar(scalar) => scalar,
            Layout::Vector { component, .. } => self.scalar(component),
            _ => unreachable!("a vector holds scalars"),
        }
    }
}

/// The type whose layout has the form `stored`, with components that are `stride` apart.
fn numeric(scalar: Scalar, stored: Form, stride: u32, declared: Option<(Form, MatrixOrder)>) -> TypeInfo {
    // Without a declaration, only a matrix explains gaps between components.
    let guess = if stride == scalar.bytes() { stored } else { Form::Matrix(stored.count(), 1) };
    match declared.unwrap_or((guess, MatrixOrder::RowMajor)) {
        (Form::Scalar, _) => TypeInfo::Scalar(scalar),
        (vector @ Form::Vector(_), _) => TypeInfo::Vector { scalar, width: vector.count() },
        (Form::Matrix(rows, columns), order) => {
            let (_, width) = super::stored_vectors(rows, columns, order);
            TypeInfo::Matrix { scalar, rows, columns, order, stride: stride * width }
        }
    }
}
