//! Reads the types of buffers' contents. LLVM's types give their shapes, and `dx.typeAnnotations` the rest.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use stdlib::{MatrixOrder, Scalar};

use super::tags;
use crate::llvm::{NodeOutline, Outline, Read, TypeOutline};
use crate::reflection::{BitFieldInfo, MemberInfo, StructInfo, TypeInfo, stored_vectors};

const MALFORMED: &str = "its type annotations are malformed";
/// The deepest nesting of structs and arrays that is read. It is above what the compiler allows.
const MAX_DEPTH: usize = 600;
const ROW: u32 = 16;

/// How a buffer places what it holds.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum BufferRules {
    /// A constant buffer: members have stated offsets, and elements start a row.
    ByRows,
    /// A structured buffer: as in C.
    Natural,
}

/// A type that has been read, with the measures that bound the work on the structs that hold it.
#[derive(Clone)]
struct Measured {
    ty: TypeInfo,
    alignment: u32,
    /// How many structs and arrays lead to the type's deepest part.
    depth: usize,
    /// Roughly how many bytes it takes to spell the type out.
    weight: usize,
}

pub struct TypeReader<'a> {
    outline: &'a Outline,
    has_native_16_bit: bool,
    /// The annotation of each struct, by the struct's type number.
    annotations: FxHashMap<u64, NodeOutline<'a>>,
    structs: FxHashMap<(u64, BufferRules), Measured>,
}

/// The lengths of the arrays that `ty` is, outermost first, and the type inside them.
pub fn without_arrays(outline: &Outline, mut ty: u64) -> Read<(Vec<u32>, u64)> {
    let mut lengths = Vec::new();
    while let TypeOutline::Array(element, length) = outline.ty(ty)? {
        outline.spend(size_of::<TypeInfo>())?;
        if lengths.len() == MAX_DEPTH {
            return Err(MALFORMED);
        }
        lengths.push(length);
        ty = element;
    }
    Ok((lengths, ty))
}

/// A struct's name without what DXC puts before it.
pub fn plain_name(name: &str) -> &str {
    let prefixes = ["dx.alignment.legacy.", "hostlayout.", "struct.", "class."];
    prefixes.iter().fold(name, |name, prefix| name.strip_prefix(prefix).unwrap_or(name))
}

fn align(offset: u32, alignment: u32) -> Read<u32> {
    offset.checked_next_multiple_of(alignment).ok_or(MALFORMED)
}

impl<'a> TypeReader<'a> {
    pub fn new(outline: &'a Outline, has_native_16_bit: bool) -> Read<Self> {
        let mut annotations = FxHashMap::default();
        for list in outline.named("dx.typeAnnotations") {
            let items = list.items()?;
            let (subject, pairs) = items.split_first().ok_or(MALFORMED)?;
            if subject.number()? == tags::STRUCTS {
                for &[example, annotation] in pairs.as_chunks().0 {
                    annotations.insert(example.ty()?, annotation);
                }
            }
        }
        Ok(TypeReader { outline, has_native_16_bit, annotations, structs: FxHashMap::default() })
    }

    pub fn component(&self, code: u32) -> Read<(Scalar, Option<codegen::ir::Norm>)> {
        tags::component(code, self.has_native_16_bit).ok_or("it has an unknown type of component")
    }

    /// The struct that is a buffer's symbol, unless its annotation has been stripped.
    pub fn buffer(&mut self, ty: u64, placement: BufferRules) -> Read<Option<Arc<StructInfo>>> {
        if !self.annotations.contains_key(&ty) {
            return Ok(None);
        }
        let Measured { ty: TypeInfo::Struct(record), weight, .. } = self.record(ty, placement, 0)? else {
            return Err(MALFORMED);
        };
        self.outline.spend(weight).map(|()| Some(record))
    }

    /// Reads a struct. `outer` counts the structs that hold it.
    fn record(&mut self, ty: u64, placement: BufferRules, outer: usize) -> Read<Measured> {
        if let Some(known) = self.structs.get(&(ty, placement)) {
            return Ok(known.clone());
        }
        let (TypeOutline::Struct { name, fields }, ..MAX_DEPTH) = (self.outline.ty(ty)?, outer) else {
            return Err(MALFORMED);
        };
        self.outline.spend(name.len())?;
        // An empty struct has no annotation, and one field that only takes up room.
        let annotation = self.annotations.get(&ty).map(|it| it.items()).transpose()?.unwrap_or_default();
        let stated_size = annotation.first().map_or(Ok(0), |size| size.number())?;
        let (mut members, mut end, mut alignment, mut depth, mut weight) =
            (Vec::new(), 0u32, 1, 0, name.len());
        for (&field, &notes) in fields.iter().zip(annotation.iter().skip(1)) {
            let Some(part) = self.field(field, notes, placement, outer)? else { continue };
            let offset = match placement {
                BufferRules::ByRows => notes.tagged_number(tags::OFFSET)?.unwrap_or(0),
                BufferRules::Natural => align(end, part.alignment)?,
            };
            end = offset.checked_add(part.ty.size()).ok_or(MALFORMED)?;
            let member = member(notes, offset, part.ty)?;
            let own: usize =
                member.bit_fields.iter().map(|it| it.name.len() + size_of::<BitFieldInfo>()).sum();
            weight = weight.saturating_add(part.weight).saturating_add(member.name.len() + own);
            (alignment, depth) = (alignment.max(part.alignment), depth.max(part.depth + 1));
            members.push(member);
        }
        if depth > MAX_DEPTH {
            return Err(MALFORMED);
        }
        let size = if placement == BufferRules::ByRows { stated_size } else { align(end, alignment)? };
        let record = StructInfo { name: plain_name(name).into(), size, members };
        let measured = Measured { ty: TypeInfo::Struct(record.into()), alignment, depth, weight };
        self.structs.insert((ty, placement), measured.clone());
        Ok(measured)
    }

    /// Reads the type of a struct's field. `None` for a resource, which takes no room in a buffer.
    fn field(
        &mut self,
        ty: u64,
        notes: NodeOutline,
        placement: BufferRules,
        outer: usize,
    ) -> Read<Option<Measured>> {
        let (mut lengths, inner) = without_arrays(self.outline, ty)?;
        let component = notes.tagged_number(tags::COMPONENT)?.filter(|&code| code != 0);
        let mut part = match (component, self.outline.ty(inner)?) {
            (Some(code), inner) => {
                let (scalar, _) = self.component(code)?;
                let ty = numeric(scalar, notes, &inner, placement)?;
                drop_own_arrays(&ty, &inner, &mut lengths)?;
                Measured { ty, alignment: scalar.bytes(), depth: 0, weight: 0 }
            }
            (None, TypeOutline::Struct { name, .. }) if is_resource(name) => return Ok(None),
            (None, _) => self.record(inner, placement, outer + 1)?,
        };
        part.depth += lengths.len();
        part.weight = part.weight.saturating_add(size_of::<TypeInfo>() * (1 + lengths.len()));
        for length in lengths.into_iter().rev() {
            let stride = align(part.ty.size(), if placement == BufferRules::ByRows { ROW } else { 1 })?;
            part.ty = TypeInfo::Array { element: part.ty.into(), length: Some(length), stride };
        }
        Ok(Some(part))
    }
}

fn is_resource(name: &str) -> bool {
    let template = plain_name(name).split('<').next().unwrap_or_default();
    stdlib::ResourceKind::named(template).is_some()
}

fn member(notes: NodeOutline, offset: u32, ty: TypeInfo) -> Read<MemberInfo> {
    let name = |notes: NodeOutline| notes.tagged(tags::NAME)?.map_or(Ok(String::new()), NodeOutline::text);
    let bit_field = |notes: NodeOutline| {
        let (offset, width) = (notes.tagged_number(tags::OFFSET)?, notes.tagged_number(tags::BIT_WIDTH)?);
        Ok(BitFieldInfo { name: name(notes)?, offset: offset.unwrap_or(0), width: width.unwrap_or(0) })
    };
    let bit_fields = notes.tagged(tags::BIT_FIELDS)?.map_or(Ok(Vec::new()), NodeOutline::items)?;
    Ok(MemberInfo {
        name: name(notes)?,
        offset,
        ty,
        bit_fields: bit_fields.into_iter().map(bit_field).collect::<Read<_>>()?,
        is_used: notes.tagged_number(tags::IS_USED)?.map(|flag| flag != 0),
    })
}

/// The scalar, vector or matrix that `notes` describe. `inner` is LLVM's type inside all arrays.
fn numeric(
    scalar: Scalar,
    notes: NodeOutline,
    inner: &TypeOutline,
    placement: BufferRules,
) -> Read<TypeInfo> {
    let small = |count: u32| u8::try_from(count).ok().filter(|&count| count > 0).ok_or(MALFORMED);
    if let Some(matrix) = notes.tagged(tags::MATRIX)? {
        let [rows @ 1..=4, columns @ 1..=4, order] = matrix.numbers()? else { return Err(MALFORMED) };
        let (rows, columns) = (rows as u8, columns as u8);
        let order =
            tags::ORDERS.iter().find(|row| row.0 == order).map_or(MatrixOrder::ColumnMajor, |row| row.1);
        let (count, width) = stored_vectors(rows, columns, order);
        let alignment = if placement == BufferRules::ByRows && count > 1 { ROW } else { 1 };
        let stride = align(width * scalar.bytes(), alignment)?;
        return Ok(TypeInfo::Matrix { scalar, rows, columns, order, stride });
    }
    Ok(match (notes.tagged_number(tags::VECTOR_WIDTH)?, inner) {
        (Some(width @ 1..), _) | (_, &TypeOutline::Vector(width)) => {
            TypeInfo::Vector { scalar, width: small(width)? }
        }
        _ => TypeInfo::Scalar(scalar),
    })
}

/// Takes off the end of `lengths` the arrays in which LLVM holds a vector or a matrix, leaving those that the user
/// declared.
fn drop_own_arrays(ty: &TypeInfo, inner: &TypeOutline, lengths: &mut Vec<u32>) -> Read<()> {
    let wanted = match *ty {
        TypeInfo::Vector { width, .. } => u32::from(width),
        TypeInfo::Matrix { rows, columns, .. } => u32::from(rows * columns),
        _ => 1,
    };
    let mut found = match *inner {
        TypeOutline::Struct { .. } => wanted,
        TypeOutline::Vector(width) => width,
        _ => 1,
    };
    while found < wanted {
        found = found.saturating_mul(lengths.pop().ok_or(MALFORMED)?);
    }
    Ok(())
}
