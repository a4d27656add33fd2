//! The types of the typed program, interned so that equal types are equal handles.
//!
//! An enum is its underlying integer type. Matrix order, `const` and the other modifiers belong to
//! a [`Variable`], not to its type.

use frontend::arena::Arena;
use frontend::ast::MatrixOrder;
use frontend::{Span, define_id};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use stdlib::{Form, Numeric, ResourceKind, Scalar};

use crate::Variable;

define_id! { pub Type; pub RecordId }

impl Type {
    /// The type of something that has been reported, which silences follow-on errors.
    pub const ERROR: Type = Type(Numeric::COUNT);
    pub const VOID: Type = Type(Numeric::COUNT + 1);
    pub const STRING: Type = Type(Numeric::COUNT + 2);
    pub const BOOL: Type = Type::scalar(Scalar::Bool);
    pub const INT: Type = Type::scalar(Scalar::Int);
    pub const UINT: Type = Type::scalar(Scalar::Uint);
    pub const FLOAT: Type = Type::scalar(Scalar::Float);

    pub const fn of(scalar: Scalar, form: Form) -> Type {
        Type(Numeric::new(scalar, form).index())
    }

    pub const fn scalar(scalar: Scalar) -> Type {
        Type::of(scalar, Form::Scalar)
    }

    /// What this is, if it is a scalar, vector or matrix.
    pub const fn numeric(self) -> Option<Numeric> {
        Numeric::from_index(self.0)
    }
}

impl From<Numeric> for Type {
    fn from(numeric: Numeric) -> Type {
        Type(numeric.index())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TypeKind {
    Error,
    Void,
    String,
    Numeric(Numeric),
    /// Only an array of resources can be without a length.
    Array(Type, Option<u32>),
    Record(RecordId),
    /// The `__handle` inside a resource's record.
    Handle(ResourceType),
}

/// `unorm` or `snorm`
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Norm {
    Unsigned,
    Signed,
}

/// A resource kind with its template arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ResourceType {
    pub kind: &'static ResourceKind,
    /// `void` for a kind that takes none.
    pub element: Type,
    /// The samples of a multisampled texture, the control points of a patch, or the kind of a feedback
    /// map; otherwise 0.
    pub count: u32,
    pub norm: Option<Norm>,
    /// The order of an element that is a matrix.
    pub order: MatrixOrder,
}

/// A user's struct, or one that was synthesised.
#[derive(Clone, Debug)]
pub struct Record {
    /// As messages show it: `Light`, `Pair<int>`, `Texture2D<float4>::mips_type`.
    pub name: String,
    pub role: Role,
    /// Bases come first, as fields with no name. Neighbouring bit-fields share one field.
    pub fields: Vec<Variable>,
    /// How many of the fields are bases.
    pub bases: u32,
    /// Whether a handle is in it, at any depth.
    pub holds_resources: bool,
    /// Whether any field is more than resources.
    pub holds_data: bool,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Struct,
    /// `{ __handle }`, or `{ __handle; mips }` with a [`Role::Levels`]. A stream has `{ uint __stream }`,
    /// a patch `{ T __points[N] }`, and a ray query nothing.
    Resource(ResourceType),
    /// `mips_type` or `sample_type`: `{ __handle }`
    Levels(ResourceType),
    /// `mips_slice_type` or `sample_slice_type`: `{ __handle; __level }`
    Slice(ResourceType),
}

#[derive(Clone, Debug)]
pub struct Types {
    /// Those after the numeric ones, which are not stored.
    kinds: IndexSet<TypeKind, FxBuildHasher>,
    pub records: Arena<RecordId, Record>,
}

impl Default for Types {
    fn default() -> Types {
        let kinds = [TypeKind::Error, TypeKind::Void, TypeKind::String].into_iter().collect();
        Types { kinds, records: Arena::default() }
    }
}

impl Types {
    pub fn intern(&mut self, kind: TypeKind) -> Type {
        match kind {
            TypeKind::Numeric(numeric) => numeric.into(),
            _ => Type(Numeric::COUNT + self.kinds.insert_full(kind).0 as u32),
        }
    }

    pub fn kind(&self, ty: Type) -> TypeKind {
        match ty.numeric() {
            Some(numeric) => TypeKind::Numeric(numeric),
            None => self.kinds[(ty.0 - Numeric::COUNT) as usize],
        }
    }

    pub fn record(&self, ty: Type) -> Option<&Record> {
        match self.kind(ty) {
            TypeKind::Record(id) => Some(&self.records[id]),
            _ => None,
        }
    }

    /// What `ty` is, if it is the record of a resource.
    pub fn resource(&self, ty: Type) -> Option<ResourceType> {
        match self.record(ty)?.role {
            Role::Resource(resource) => Some(resource),
            _ => None,
        }
    }

    /// What an array, of any number of dimensions, holds; any other type is its own.
    pub fn innermost(&self, mut ty: Type) -> Type {
        while let TypeKind::Array(element, _) = self.kind(ty) {
            ty = element;
        }
        ty
    }

    pub fn holds_resources(&self, ty: Type) -> bool {
        self.record(self.innermost(ty)).is_some_and(|record| record.holds_resources)
    }

    /// Whether `ty` holds resources and no number beside them, so that it takes no room in a buffer.
    pub fn is_only_resources(&self, ty: Type) -> bool {
        self.record(self.innermost(ty)).is_some_and(|record| {
            record.role != Role::Struct || (record.holds_resources && !record.holds_data)
        })
    }

    /// As HLSL spells it.
    pub fn name(&self, ty: Type) -> String {
        match self.kind(ty) {
            TypeKind::Error => "<error>".into(),
            TypeKind::Void => "void".into(),
            TypeKind::String => "string".into(),
            TypeKind::Numeric(numeric) => numeric.to_string(),
            TypeKind::Array(..) => self.name(self.innermost(ty)) + &self.dimensions(ty),
            TypeKind::Record(id) => self.records[id].name.clone(),
            TypeKind::Handle(resource) => format!("__handle_of<{}>", self.resource_name(resource)),
        }
    }

    /// `[2][3]` for such an array, and nothing for any other type.
    pub fn dimensions(&self, ty: Type) -> String {
        match self.kind(ty) {
            TypeKind::Array(element, Some(length)) => format!("[{length}]{}", self.dimensions(element)),
            TypeKind::Array(element, None) => format!("[]{}", self.dimensions(element)),
            _ => String::new(),
        }
    }

    pub fn resource_name(&self, resource: ResourceType) -> String {
        let norm = match resource.norm {
            Some(Norm::Unsigned) => "unorm ",
            Some(Norm::Signed) => "snorm ",
            None => "",
        };
        let (kind, element) = (resource.kind.name, self.name(resource.element));
        match (resource.element, resource.count) {
            (Type::VOID, _) => kind.into(),
            (_, 0) => format!("{kind}<{norm}{element}>"),
            (_, count) => format!("{kind}<{norm}{element}, {count}>"),
        }
    }
}
