//! Writes the module of the `STAT` part.

use std::sync::Arc;

use codegen::ir::ResourceId;
use codegen::ir::interface::Resource;
use rustc_hash::FxHashMap;
use stdlib::Family;

use super::tags;
use crate::dxil::manifest::Manifest;
use crate::dxil::resources::Range;
use crate::dxil::{metadata, symbols};
use crate::llvm::{self, Effect, MetadataId, Module, Type, TypeKind};
use crate::reflection::{MemberInfo, StructInfo, TypeDescriber, TypeInfo, stored_vectors};

/// The bitcode that describes `code`.
pub fn statistics(code: &Module, manifest: &Manifest) -> Vec<u8> {
    let mut module = Module::new(code.triple, code.data_layout);
    // DXC's reader looks each function up by name, and asks nothing of its type.
    let functions = code.definitions().map(|function| code.function_name(function));
    let functions =
        Vec::from_iter(functions.map(|name| module.declare(name, Type::VOID, &[], Effect::Writes)));
    for function in functions {
        module.metadata_value(llvm::Value::Function(function));
    }
    let contents = annotate_contents(&mut module, manifest);
    let symbol = |module: &mut Module, range: &Range| {
        let interface = &manifest.interface;
        let element = contents.get(&range.resource).copied();
        let element = element.unwrap_or_else(|| symbols::resource_type(module, interface, range));
        let whole = symbols::whole_type(module, interface, range, element);
        let pointer = module.pointer_type(whole, 0);
        (interface.resources[range.resource].name.clone(), module.undef(pointer))
    };
    metadata::write(&mut module, manifest, &symbol);
    let counter = [module.metadata_string("insts"), module.metadata_i32(code.code().count() as u32)];
    let counters = module.metadata_node(&counter.map(Some));
    module.named_metadata.push(("dx.counters", vec![counters]));
    llvm::bitcode::write(&module)
}

/// Adds `dx.typeAnnotations`, and gives the type of the symbol of each buffer that has a layout.
fn annotate_contents(module: &mut Module, manifest: &Manifest) -> FxHashMap<ResourceId, Type> {
    let interface = &manifest.interface;
    let mut buffers = Vec::from_iter(manifest.resources.all().map(|range| range.resource));
    // A struct has one annotation, whose offsets are those in a constant buffer.
    tiny_sort::stable::sort_by_key(&mut buffers, |&id| {
        interface.resources[id].handle.kind.family != Family::Constant
    });
    let mut types = TypeDescriber::new(&interface.layouts);
    let list = vec![Some(module.metadata_i32(tags::STRUCTS))];
    let mut annotator = Annotator { module, list, structs: FxHashMap::default() };
    let symbol_type = |id: ResourceId| {
        let resource = &interface.resources[id];
        let (name, record) = wrapper(resource, types.contents(resource)?);
        Some((id, annotator.record(name, &record)))
    };
    let contents = buffers.into_iter().filter_map(symbol_type).collect();
    if let list @ [_, _, ..] = &annotator.list[..] {
        let node = annotator.module.metadata_node(list);
        annotator.module.named_metadata.push(("dx.typeAnnotations", vec![node]));
    }
    contents
}

/// The struct that DXC gives a buffer's symbol, and its name in LLVM.
fn wrapper(resource: &Resource, contents: TypeInfo) -> (String, Arc<StructInfo>) {
    let (name, field, ty) = match contents {
        TypeInfo::Struct(variables) if resource.is_block => return (resource.name.clone(), variables),
        TypeInfo::Array { element, .. } => {
            (format!("class.{}<{}>", resource.handle.kind.name, resource.name), "h", *element)
        }
        ty => (resource.name.clone(), resource.name.as_str(), ty),
    };
    // Without a size, the annotation would be that of an empty struct.
    let size = ty.size().max(1);
    let members =
        vec![MemberInfo { name: field.into(), offset: 0, ty, bit_fields: Vec::new(), is_used: None }];
    (name, StructInfo { name: String::new(), size, members }.into())
}

struct Annotator<'a> {
    module: &'a mut Module,
    /// The operands of `dx.typeAnnotations`: a tag, then a value of each struct type and its annotation.
    list: Vec<Option<MetadataId>>,
    /// The structs that have been annotated, by the name that they wanted.
    structs: FxHashMap<String, Vec<(Arc<StructInfo>, Type)>>,
}

fn innermost(ty: &TypeInfo) -> &TypeInfo {
    if let TypeInfo::Array { element, .. } = ty { innermost(element) } else { ty }
}

/// Whether two types are one declaration, wherever their parts lie.
fn is_same(a: &TypeInfo, b: &TypeInfo) -> bool {
    match (a, b) {
        (TypeInfo::Struct(a), TypeInfo::Struct(b)) => is_same_struct(a, b),
        (TypeInfo::Array { element: a, length: m, .. }, TypeInfo::Array { element: b, length: n, .. }) => {
            m == n && is_same(a, b)
        }
        (TypeInfo::Matrix { order: x, .. }, TypeInfo::Matrix { order: y, .. }) if x != y => false,
        _ => a.numeric().is_some() && a.numeric() == b.numeric(),
    }
}

fn is_same_struct(a: &StructInfo, b: &StructInfo) -> bool {
    let is_same_member = |(a, b): (&MemberInfo, &MemberInfo)| {
        (&a.name, &a.bit_fields, a.is_used) == (&b.name, &b.bit_fields, b.is_used) && is_same(&a.ty, &b.ty)
    };
    std::ptr::eq(a, b)
        || a.name == b.name
            && a.members.len() == b.members.len()
            && a.members.iter().zip(&b.members).all(is_same_member)
}

/// Whether `member` has a field in LLVM's struct. One that is only resources, or an empty base, has none.
fn has_field(member: &MemberInfo) -> bool {
    match innermost(&member.ty) {
        TypeInfo::Struct(record) => record.size > 0 || !(record.name.is_empty() || member.name.is_empty()),
        _ => true,
    }
}

impl Annotator<'_> {
    fn ty(&mut self, ty: &TypeInfo) -> Type {
        // Minimum precision takes 32 bits in a buffer, and DXC's reader measures LLVM's types.
        let stored = |scalar: stdlib::Scalar| symbols::stored_type(scalar.concrete());
        match *ty {
            TypeInfo::Scalar(scalar) => stored(scalar),
            TypeInfo::Vector { scalar, width } => {
                self.module.intern_type(TypeKind::Vector(stored(scalar), width.into()))
            }
            TypeInfo::Matrix { scalar, rows, columns, order, .. } => {
                let (count, width) = stored_vectors(rows, columns, order);
                let vector = self.module.intern_type(TypeKind::Vector(stored(scalar), width));
                if count == 1 { vector } else { self.module.array_type(vector, count) }
            }
            TypeInfo::Array { ref element, length, .. } => {
                let element = self.ty(element);
                self.module.array_type(element, length.unwrap_or(0))
            }
            TypeInfo::Struct(ref record) if record.name.ends_with("<unnamed>") => {
                self.record("struct.anon".into(), record)
            }
            TypeInfo::Struct(ref record) => self.record(format!("struct.{}", record.name), record),
        }
    }

    /// The type of `record`, which is annotated if it is new. Different structs of one name get a number after it.
    fn record(&mut self, name: String, record: &Arc<StructInfo>) -> Type {
        let namesakes = self.structs.get(&name).map_or(&[][..], Vec::as_slice);
        let known = namesakes.iter().find(|(other, _)| is_same_struct(other, record));
        if let Some(&(_, ty)) = known {
            return ty;
        }
        let count = record.members.len();
        let (mut fields, mut notes) = (Vec::with_capacity(count), Vec::with_capacity(count + 1));
        notes.push(Some(self.module.metadata_i32(record.size)));
        for member in record.members.iter().filter(|member| has_field(member)) {
            fields.push(self.ty(&member.ty));
            notes.push(Some(self.field(member)));
        }
        let namesakes = self.structs.entry(name.clone()).or_default();
        let name = if namesakes.is_empty() { name } else { format!("{name}.{}", namesakes.len() - 1) };
        let ty = self.module.struct_type(&name, &fields);
        namesakes.push((record.clone(), ty));
        if record.size > 0 {
            let example = self.module.undef(ty);
            self.list
                .extend([self.module.metadata_value(example), self.module.metadata_node(&notes)].map(Some));
        }
        ty
    }

    fn field(&mut self, member: &MemberInfo) -> MetadataId {
        let inner = innermost(&member.ty);
        let name = match inner {
            TypeInfo::Struct(base) if member.name.is_empty() => base.unqualified_name(),
            _ if !member.bit_fields.is_empty() => "",
            _ => &member.name,
        };
        let mut notes = self.name_and_offset(name, member.offset);
        if let Some(numeric) = inner.numeric() {
            let component = self.module.metadata_i32(tags::component_code(numeric.scalar));
            self.note(&mut notes, tags::COMPONENT, component);
            let bit_fields = Vec::from_iter(member.bit_fields.iter().map(|field| {
                let (mut notes, width) =
                    (self.name_and_offset(&field.name, field.offset), self.module.metadata_i32(field.width));
                self.note(&mut notes, tags::COMPONENT, component);
                self.note(&mut notes, tags::BIT_WIDTH, width);
                Some(self.module.metadata_node(&notes))
            }));
            if !bit_fields.is_empty() {
                let list = self.module.metadata_node(&bit_fields);
                self.note(&mut notes, tags::BIT_FIELDS, list);
            }
        }
        if let &TypeInfo::Matrix { rows, columns, order, .. } = inner {
            let order = tags::ORDERS.iter().find(|row| row.1 == order).map_or(0, |row| row.0);
            let shape =
                [rows.into(), columns.into(), order].map(|number| Some(self.module.metadata_i32(number)));
            let shape = self.module.metadata_node(&shape);
            self.note(&mut notes, tags::MATRIX, shape);
        }
        if member.is_used == Some(true) {
            let yes = self.module.i1(true);
            let yes = self.module.metadata_value(yes);
            self.note(&mut notes, tags::IS_USED, yes);
        }
        self.module.metadata_node(&notes)
    }

    fn name_and_offset(&mut self, name: &str, offset: u32) -> Notes {
        let (mut notes, name, offset) =
            (Notes::new(), self.module.metadata_string(name), self.module.metadata_i32(offset));
        self.note(&mut notes, tags::NAME, name);
        self.note(&mut notes, tags::OFFSET, offset);
        notes
    }

    fn note(&mut self, notes: &mut Notes, tag: u32, value: MetadataId) {
        notes.extend([self.module.metadata_i32(tag), value].map(Some));
    }
}

/// The annotation of a field: tags, each followed by its value.
type Notes = smallvec::SmallVec<[Option<MetadataId>; 10]>;
