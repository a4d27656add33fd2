//! The types of the typed program.
//!
//! Matrix order, `const` and the other modifiers belong to a [`Variable`], not to its type.

use frontend::freezable::Freezable;
use frontend::{Span, Symbol};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use stdlib::{Numeric, ResourceKind};

use crate::{EnumId, Home, RecordId, Type, Variable};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TypeKind {
    Error,
    Void,
    String,
    /// A scalar, vector or matrix; or an enum, as its underlying integer. [`Type::enumeration`] tells them apart.
    Numeric(Numeric),
    /// An element type and a length. Only an array of resources can be without a length.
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

/// A resource kind with its template arguments. The `unorm`, `snorm` or order of its element is a [`Variable`]'s modifier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ResourceType {
    pub kind: &'static ResourceKind,
    /// The element type, which is `void` for a kind that takes none.
    pub element: Type,
    /// The samples of a multisampled texture, the control points of a patch, or the kind of a feedback
    /// map; otherwise 0.
    pub count: u32,
}

/// A user's struct, or one that was synthesised.
#[derive(Clone, Debug)]
pub struct Record {
    /// `Light`, `Pair<int>` or `Texture2D<float4>::mips_type`.
    pub name: String,
    /// What messages put before `name`: the name of `home` and `::`.
    pub qualifier: String,
    pub home: Home,
    pub role: Role,
    /// The fields. Bases come first, as fields with no name, and an anonymous struct is such a field too.
    /// Neighbouring bit-fields share one field.
    pub fields: Vec<Variable>,
    /// The named bit-fields that it declares itself.
    pub bit_fields: Vec<BitField>,
    /// How many of the fields are bases.
    pub bases: u32,
    /// Whether a handle is in it, at any depth.
    pub holds_resources: bool,
    /// Whether a ray query or a hit object is among its fields, at any depth.
    pub holds_queries: bool,
    /// Whether any field is more than resources.
    pub holds_data: bool,
    /// Whether it is marked `[raypayload]`. Without that, its members' `read` and `write` qualifiers mean nothing.
    pub is_ray_payload: bool,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct BitField {
    pub name: Symbol,
    pub ty: Type,
    /// The index of the field that holds it.
    pub field: u32,
    /// The bit-field's lowest bit in that field. `width` counts bits too.
    pub offset: u32,
    pub width: u32,
}

/// What a record is for: a user's struct, or a part of a built-in type.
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

/// An enum. Its enumerators are among the program's constants.
#[derive(Clone, Debug)]
pub struct Enumeration {
    /// The enum's name with its qualifier: `Fog::Mode`.
    pub name: String,
    pub home: Home,
    /// Whether it is an `enum class`.
    pub is_scoped: bool,
    /// Whether it names no base and has no negative value. Arithmetic on it has a sign all the same.
    pub is_unsigned: bool,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Types {
    /// The types that a handle does not spell out.
    kinds: IndexSet<TypeKind, FxBuildHasher>,
    pub records: Freezable<RecordId, Record>,
    pub enums: Freezable<EnumId, Enumeration>,
    /// The records that are instances of the `vk` namespace's templates.
    pub vulkan: rustc_hash::FxHashMap<Type, crate::VulkanType>,
}

impl Default for Types {
    fn default() -> Types {
        let kinds = [TypeKind::Error, TypeKind::Void, TypeKind::String].into_iter().collect();
        Types {
            kinds,
            records: Freezable::default(),
            enums: Freezable::default(),
            vulkan: Default::default(),
        }
    }
}

impl Types {
    pub fn intern(&mut self, kind: TypeKind) -> Type {
        match kind {
            TypeKind::Numeric(numeric) => numeric.into(),
            _ => Type::of_row(self.kinds.insert_full(kind).0),
        }
    }

    pub fn kind(&self, ty: Type) -> TypeKind {
        match ty.numeric() {
            Some(numeric) => TypeKind::Numeric(numeric),
            None => self.kinds[ty.row()],
        }
    }

    /// Every record with its type, in the order in which they were declared.
    pub fn all_records(&self) -> impl Iterator<Item = (Type, &Record)> {
        self.records.iter().filter_map(|(id, record)| {
            Some((Type::of_row(self.kinds.get_index_of(&TypeKind::Record(id))?), record))
        })
    }

    #[inline]
    pub fn record(&self, ty: Type) -> Option<&Record> {
        Some(&self.records[self.record_id(ty)?])
    }

    #[inline]
    pub(crate) fn record_id(&self, ty: Type) -> Option<RecordId> {
        match self.kinds.get_index(ty.row())? {
            &TypeKind::Record(id) => Some(id),
            _ => None,
        }
    }

    /// The resource that `ty` is the record of.
    pub fn resource(&self, ty: Type) -> Option<ResourceType> {
        match self.record(ty)?.role {
            Role::Resource(resource) => Some(resource),
            _ => None,
        }
    }

    /// `ty` without its array dimensions.
    pub fn innermost(&self, mut ty: Type) -> Type {
        while let Some(&TypeKind::Array(element, _)) = self.kinds.get_index(ty.row()) {
            ty = element;
        }
        ty
    }

    /// Whether `ty` is or holds an object that a declaration must make: a ray query or a hit object.
    pub fn holds_queries(&self, ty: Type) -> bool {
        self.record(self.innermost(ty)).is_some_and(|record| match record.role {
            Role::Resource(resource) => {
                matches!(resource.kind.family, stdlib::Family::RayQuery | stdlib::Family::HitObject)
            }
            _ => record.holds_queries,
        })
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

    /// What the bits of a `ty` mean in a buffer, a bit-field or a conversion. That is `ty` but for an unsigned enum.
    pub fn as_stored(&self, ty: Type) -> Type {
        match (ty.enumeration(), ty.numeric()) {
            (Some(id), Some(numeric)) if self.enums[id].is_unsigned => {
                Type::scalar(numeric.scalar.unsigned())
            }
            _ => ty,
        }
    }

    /// The type as HLSL spells it, qualified in full.
    pub fn name(&self, ty: Type) -> String {
        match self.kind(ty) {
            TypeKind::Error => "<error>".into(),
            TypeKind::Void => "void".into(),
            TypeKind::String => "string".into(),
            TypeKind::Numeric(numeric) => match (ty.enumeration(), ty.spelling()) {
                (Some(id), _) => self.enums[id].name.clone(),
                (_, Some(spelling)) => {
                    numeric.to_string().replacen(numeric.scalar.name(), spelling.name(), 1)
                }
                _ => numeric.to_string(),
            },
            TypeKind::Array(..) => self.name(self.innermost(ty)) + &self.dimensions(ty),
            TypeKind::Record(id) => self.records[id].qualifier.clone() + &self.records[id].name,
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
        let (kind, element) = (resource.kind.name, self.name(resource.element));
        match (resource.element, resource.count) {
            (Type::VOID, _) => kind.into(),
            (_, 0) => format!("{kind}<{element}>"),
            (_, count) => format!("{kind}<{element}, {count}>"),
        }
    }
}
