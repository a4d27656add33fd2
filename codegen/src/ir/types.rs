//! The IR's types, interned so that equal types are equal handles.
//!
//! Scalars are `bool` and the plain integers and floats. A vector has two to four components, or more on a target
//! that has long vectors. A matrix has at least two rows and two columns. A value's type says nothing of memory: offsets belong
//! to the pointer that reaches it.

use std::rc::Rc;

use frontend::define_id;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use sema::interface::{HandleType, InlineDecoration, LayoutId};
use stdlib::{Form, Numeric, Scalar};

define_id! { pub Type }

impl Type {
    pub const VOID: Type = Type(Numeric::COUNT);
    pub const BOOL: Type = Type::scalar(Scalar::Bool);
    pub const INT: Type = Type::scalar(Scalar::Int);
    pub const UINT: Type = Type::scalar(Scalar::Uint);
    pub const FLOAT: Type = Type::scalar(Scalar::Float);

    /// The type for any of HLSL's forms: a single row or column is a vector, a single component a scalar.
    pub const fn of(scalar: Scalar, form: Form) -> Type {
        let form = match form.size() {
            _ if form.is_long() => form,
            (1, width) | (width, 1) => Form::wide(width),
            _ => form,
        };
        Type(Numeric::new(scalar, form).index())
    }

    pub const fn scalar(scalar: Scalar) -> Type {
        Type::of(scalar, Form::Scalar)
    }

    /// A vector, or a scalar if `width` is 1.
    pub const fn vector(scalar: Scalar, width: u8) -> Type {
        Type::of(scalar, Form::wide(width))
    }

    /// Whether this is a vector of more than four components.
    pub fn is_long(self) -> bool {
        self.numeric().is_some_and(|numeric| numeric.form.is_long())
    }

    /// The numeric type of this one's form, with `scalar` in it.
    pub fn with_scalar(self, scalar: Scalar) -> Type {
        Type::of(scalar, self.numeric().map_or(Form::Scalar, |numeric| numeric.form))
    }

    /// What this is, if it is a scalar, vector or matrix.
    #[inline]
    pub const fn numeric(self) -> Option<Numeric> {
        Numeric::from_index(self.0)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TypeKind {
    Void,
    Numeric(Numeric),
    Array(Type, Option<u32>),
    /// A tuple has no name.
    Struct {
        name: Rc<str>,
        members: Rc<[Type]>,
    },
    Handle(HandleType),
    Pointer(Pointer),
    /// A type of inline SPIR-V. Its values are only passed on.
    Foreign {
        opcode: u32,
        operands: Rc<[ForeignOperand]>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ForeignOperand {
    Type(Type),
    /// The id of the constant that has these bits.
    Constant(Type, u64),
    Literal(Type, u64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pointer {
    pub space: Space,
    pub pointee: Type,
    /// In buffers, in passed or received memory and in a global that a library's functions share, the pointee's
    /// offsets. A pointer for atomics has none.
    pub layout: Option<LayoutId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Space {
    /// One lane's own: locals and statics.
    Private,
    /// A constant table.
    Table,
    /// `groupshared`
    Shared,
    Input,
    Output,
    /// A buffer that cannot be written.
    ReadOnly,
    /// What another shader or library can read and write: a ray's payload, a linked function's argument, or a
    /// `static` that outlasts a call of an export. It is never promoted or split.
    Passed,
    /// Like `Passed`, but it cannot be written: a hit's attributes, or a mesh shader's payload.
    Received,
    /// An unordered-access buffer or texture.
    Storage,
}

impl Space {
    pub const COUNT: usize = Space::Storage as usize + 1;

    /// Whether a load gives the same value wherever it stands.
    pub fn is_immutable(self) -> bool {
        matches!(self, Space::Table | Space::Input | Space::ReadOnly | Space::Received)
    }
}

#[derive(Clone, Debug)]
pub struct Types {
    /// All types but the numeric ones, which are named by their index alone.
    kinds: IndexSet<TypeKind, FxBuildHasher>,
    /// A [`Summary`] for each of `kinds`.
    summaries: Vec<Summary>,
    /// The foreign type that each of these layouts stands for.
    pub foreign_layouts: FxHashMap<LayoutId, Type>,
    /// Whether the program names a 64-bit scalar. If not, every `uint64_t` is a buffer pointer.
    pub has_wide_numbers: bool,
    /// For a struct, the decorations of inline SPIR-V, each with its member's index.
    pub member_decorations: FxHashMap<Type, IndexSet<(u32, InlineDecoration), FxBuildHasher>>,
}

/// What is worked out once for a type, from its parts.
#[derive(Clone, Copy, Debug)]
struct Summary {
    /// See [`Types::size`].
    size: u32,
    holds_handles: bool,
}

impl Summary {
    const OPAQUE: Summary = Summary { size: 1, holds_handles: false };
}

impl Default for Types {
    fn default() -> Types {
        Types {
            kinds: [TypeKind::Void].into_iter().collect(),
            summaries: vec![Summary::OPAQUE],
            foreign_layouts: FxHashMap::default(),
            has_wide_numbers: false,
            member_decorations: FxHashMap::default(),
        }
    }
}

impl Types {
    pub fn intern(&mut self, kind: TypeKind) -> Type {
        if let TypeKind::Numeric(numeric) = kind {
            return Type::of(numeric.scalar, numeric.form);
        }
        let (index, is_new) = self.kinds.insert_full(kind);
        if is_new {
            self.summaries.push(self.summarise(&self.kinds[index]));
        }
        Type(Numeric::COUNT + index as u32)
    }

    fn summarise(&self, kind: &TypeKind) -> Summary {
        match *kind {
            TypeKind::Handle(_) => Summary { holds_handles: true, ..Summary::OPAQUE },
            TypeKind::Array(element, length) => Summary {
                size: length.map_or(1, |length| self.size(element).saturating_mul(length)),
                holds_handles: self.holds_handles(element),
            },
            TypeKind::Struct { ref members, .. } => Summary {
                size: members
                    .iter()
                    .map(|&member| self.size(member))
                    .reduce(u32::saturating_add)
                    .unwrap_or(1),
                holds_handles: members.iter().any(|&member| self.holds_handles(member)),
            },
            _ => Summary::OPAQUE,
        }
    }

    fn summary(&self, ty: Type) -> Summary {
        match ty.numeric() {
            Some(numeric) => Summary { size: numeric.form.length(), ..Summary::OPAQUE },
            None => self.summaries[(ty.0 - Numeric::COUNT) as usize],
        }
    }

    /// The number of scalars, handles and empty structs in a value.
    pub fn size(&self, ty: Type) -> u32 {
        self.summary(ty).size
    }

    pub fn array(&mut self, element: Type, length: u32) -> Type {
        self.intern(TypeKind::Array(element, Some(length)))
    }

    pub fn tuple(&mut self, members: &[Type]) -> Type {
        self.intern(TypeKind::Struct { name: "".into(), members: members.into() })
    }

    /// A pointer into a space that has no layout.
    pub fn pointer_to(&mut self, space: Space, pointee: Type) -> Type {
        self.intern(TypeKind::Pointer(Pointer { space, pointee, layout: None }))
    }

    #[inline]
    pub fn kind(&self, ty: Type) -> TypeKind {
        ty.numeric().map_or_else(|| self.stored_kind(ty), TypeKind::Numeric)
    }

    #[inline(never)]
    fn stored_kind(&self, ty: Type) -> TypeKind {
        self.stored(ty).cloned().unwrap_or(TypeKind::Void)
    }

    #[inline]
    fn stored(&self, ty: Type) -> Option<&TypeKind> {
        self.kinds.get_index(ty.0.checked_sub(Numeric::COUNT)? as usize)
    }

    #[inline]
    pub fn pointer(&self, ty: Type) -> Option<Pointer> {
        match self.stored(ty)? {
            TypeKind::Pointer(pointer) => Some(*pointer),
            _ => None,
        }
    }

    /// Whether `ty` is a pointer with a layout. The passes leave such memory whole, since other code sees it.
    pub fn is_laid_out(&self, ty: Type) -> bool {
        self.pointer(ty).is_some_and(|pointer| pointer.layout.is_some())
    }

    #[inline]
    pub fn handle(&self, ty: Type) -> Option<HandleType> {
        match self.stored(ty)? {
            TypeKind::Handle(handle) => Some(*handle),
            _ => None,
        }
    }

    /// The memory that a pointer or a handle reaches.
    pub fn space(&self, ty: Type) -> Option<Space> {
        match self.stored(ty)? {
            TypeKind::Pointer(pointer) => Some(pointer.space),
            TypeKind::Handle(handle) if handle.kind.is_writable() => Some(Space::Storage),
            TypeKind::Handle(_) => Some(Space::ReadOnly),
            _ => None,
        }
    }

    pub fn members(&self, ty: Type) -> Option<&Rc<[Type]>> {
        match self.stored(ty)? {
            TypeKind::Struct { members, .. } => Some(members),
            _ => None,
        }
    }

    /// The type of an element, if `ty` is an array.
    pub fn element(&self, ty: Type) -> Option<Type> {
        match self.stored(ty)? {
            TypeKind::Array(element, _) => Some(*element),
            _ => None,
        }
    }

    /// Whether `ty` is a handle, or has one in it.
    pub fn holds_handles(&self, ty: Type) -> bool {
        self.summary(ty).holds_handles
    }

    /// How many components, rows, elements or members `ty` has; `None` if it has no parts or no bound.
    pub fn part_count(&self, ty: Type) -> Option<u32> {
        match (ty.numeric().map(|numeric| numeric.form), self.stored(ty)) {
            (Some(Form::Vector(count)), _) => Some(count.into()),
            (Some(Form::Matrix(count, _)), _) => Some(count.into()),
            (_, Some(TypeKind::Array(_, length))) => *length,
            (_, Some(TypeKind::Struct { members, .. })) => Some(members.len() as u32),
            _ => None,
        }
    }

    /// Whether the scalar form keeps a `ty` in one piece: it has no parts, or is a long vector.
    pub fn is_leaf(&self, ty: Type) -> bool {
        self.part_count(ty).is_none() || ty.is_long()
    }

    /// The type of a component, row, element or member; `void` if there is none.
    pub fn part(&self, ty: Type, index: u32) -> Type {
        match (ty.numeric(), self.stored(ty)) {
            (Some(Numeric { scalar, form: Form::Vector(_) }), _) => Type::scalar(scalar),
            (Some(Numeric { scalar, form: Form::Matrix(_, columns) }), _) => Type::vector(scalar, columns),
            (_, Some(TypeKind::Array(element, _))) => *element,
            (_, Some(TypeKind::Struct { members, .. })) => {
                members.get(index as usize).copied().unwrap_or(Type::VOID)
            }
            _ => Type::VOID,
        }
    }
}
