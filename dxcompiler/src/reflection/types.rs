//! `ID3D12ShaderReflectionType`. An array is not a type of its own here, but a count on its elements' type.

use std::ffi::{CString, c_char};

use hlslc::reflection::{Form, MatrixOrder, MemberInfo, Numeric, Scalar, TypeInfo};

use super::descriptions::TypeDesc;
use super::node::{Node, name};
use crate::abi::{HResult, NarrowText, Out};
use crate::object::{Method, methods};

/// `D3D_SHADER_VARIABLE_CLASS`.
const SCALAR: u32 = 0;
const VECTOR: u32 = 1;
const MATRIX_BY_ROWS: u32 = 2;
const MATRIX_BY_COLUMNS: u32 = 3;
const STRUCT: u32 = 5;
const BIT_FIELD: u32 = 8;

const ROW: u32 = 16;

#[derive(Default)]
pub struct TypeView {
    /// The type's description, except its name, which is set when it is asked for.
    description: TypeDesc,
    name: CString,
    members: Vec<(CString, Node<TypeView>)>,
    /// The bytes that Direct3D says it takes in a constant buffer.
    pub size: u32,
}

const METHODS: &[Method] = methods![
    get_description,
    get_member_by_index,
    get_member_by_name,
    get_member_name,
    is_equal,
    get_related_type,
    get_related_type,
    count_interfaces,
    get_interface,
    is_equal,
    implements,
];

pub static NO_TYPE: Node<TypeView> = Node::new(METHODS, None);

/// `D3D_SHADER_VARIABLE_TYPE`.
fn scalar_code(scalar: Scalar) -> u32 {
    match scalar {
        Scalar::Bool => 1,
        Scalar::Int | Scalar::LiteralInt => 2,
        Scalar::Float | Scalar::Half | Scalar::LiteralFloat => 3,
        Scalar::Uint => 19,
        Scalar::Double => 39,
        Scalar::Min16Float => 54,
        Scalar::Min16Int => 56,
        Scalar::Min16Uint => 57,
        Scalar::Int16 => 58,
        Scalar::Uint16 => 59,
        Scalar::Float16 => 60,
        Scalar::Int64 => 61,
        Scalar::Uint64 => 62,
    }
}

impl TypeView {
    pub fn new(ty: &TypeInfo) -> TypeView {
        match ty {
            TypeInfo::Array { element, length, .. } => TypeView::new(element).repeated(length.unwrap_or(0)),
            TypeInfo::Struct(record) => TypeView::record(&record.name, &record.members),
            TypeInfo::Scalar(_) => TypeView::numeric(ty, SCALAR),
            TypeInfo::Vector { .. } => TypeView::numeric(ty, VECTOR),
            TypeInfo::Matrix { order: MatrixOrder::RowMajor, .. } => TypeView::numeric(ty, MATRIX_BY_ROWS),
            TypeInfo::Matrix { .. } => TypeView::numeric(ty, MATRIX_BY_COLUMNS),
        }
    }

    fn numeric(ty: &TypeInfo, class: u32) -> TypeView {
        let Some(numeric @ Numeric { scalar, form }) = ty.numeric() else { return TypeView::default() };
        let (rows, columns) = (form.size().0.into(), form.size().1.into());
        let is_dword = numeric == Numeric::new(Scalar::Uint, Form::Scalar);
        TypeView {
            description: TypeDesc {
                class,
                scalar: scalar_code(scalar),
                rows,
                columns,
                ..TypeDesc::default()
            },
            name: if is_dword { name("dword") } else { name(&numeric.to_string()) },
            members: Vec::new(),
            size: ty.size(),
        }
    }

    /// The view of a struct, which Direct3D describes as one row with a column for each scalar in it.
    fn record(struct_name: &str, members: &[MemberInfo]) -> TypeView {
        let mut view = TypeView { name: name(struct_name), ..TypeView::default() };
        let mut columns = 0u32;
        for member in members {
            let part = TypeView::member(member);
            let TypeDesc { rows, columns: width, elements, .. } = part.description;
            columns = columns.saturating_add((rows * width).saturating_mul(elements.max(1)));
            view.size = member.offset.saturating_add(part.size);
            view.members.push((name(&member.name), part.into_node()));
        }
        let members = members.len() as u32;
        view.description = TypeDesc { class: STRUCT, rows: 1, columns, members, ..TypeDesc::default() };
        view
    }

    /// The view of a member's type. Bit-fields are members of their storage, with their bits as columns.
    fn member(member: &MemberInfo) -> TypeView {
        let mut view = TypeView::new(&member.ty);
        view.description.offset = member.offset;
        for field in member.bit_fields.iter().filter(|_| matches!(member.ty, TypeInfo::Scalar(_))) {
            let mut bits = TypeView::numeric(&member.ty, BIT_FIELD);
            (bits.description.columns, bits.description.offset) = (field.width, field.offset);
            view.members.push((name(&field.name), bits.into_node()));
            view.description.members += 1;
        }
        view
    }

    /// Makes this type an array of `length`. An array of arrays counts as one array of all their elements.
    pub fn repeated(mut self, length: u32) -> TypeView {
        let stride = self.size.checked_next_multiple_of(ROW).unwrap_or(u32::MAX);
        self.size = stride.saturating_mul(length.saturating_sub(1)).saturating_add(self.size);
        self.description.elements = self.description.elements.max(1).saturating_mul(length);
        self
    }

    pub fn into_node(self) -> Node<TypeView> {
        Node::new(METHODS, Some(self))
    }
}

type This<'a> = &'a Node<TypeView>;

fn members(this: This<'_>) -> &[(CString, Node<TypeView>)] {
    this.state.as_ref().map_or(&[], |view| &view.members)
}

extern "system" fn get_description(this: This, out: Out<TypeDesc>) -> HResult {
    this.describe(out, |view| match view.description.rows {
        // A stripped buffer's element has no type, and its name is null.
        0 => view.description,
        _ => TypeDesc { name: view.name.as_ptr(), ..view.description },
    })
}

extern "system" fn get_member_by_index(this: This<'_>, index: u32) -> This<'_> {
    members(this).get(index as usize).map_or(&NO_TYPE, |(_, member)| member)
}

extern "system" fn get_member_by_name<'a>(this: This<'a>, name: NarrowText) -> This<'a> {
    members(this).iter().find(|(own, _)| Some(&**own) == name.get()).map_or(&NO_TYPE, |(_, member)| member)
}

extern "system" fn get_member_name(this: This, index: u32) -> *const c_char {
    members(this).get(index as usize).map_or(std::ptr::null(), |(name, _)| name.as_ptr())
}

/// Whether two types are the same but for where they lie.
extern "system" fn is_equal(this: This, other: Option<This>) -> HResult {
    fn identity(view: &TypeView) -> (&CString, [u32; 5]) {
        let TypeDesc { class, rows, columns, elements, members, .. } = view.description;
        (&view.name, [class, rows, columns, elements, members])
    }
    match (&this.state, other.and_then(|other| other.state.as_ref())) {
        (None, _) => HResult::FAIL,
        (Some(this), Some(other)) if identity(this) == identity(other) => HResult::OK,
        _ => HResult::FALSE,
    }
}

/// `GetSubType` and `GetBaseClass` are for classes, which DXIL lacks. A base is a struct's first member.
extern "system" fn get_related_type(_: This<'_>) -> Option<This<'_>> {
    None
}

extern "system" fn count_interfaces(_: This) -> u32 {
    0
}

extern "system" fn get_interface(_: This<'_>, _index: u32) -> Option<This<'_>> {
    None
}

extern "system" fn implements(_: This, _interface: Option<This>) -> HResult {
    HResult::FALSE
}
