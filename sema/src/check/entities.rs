//! What a name can stand for, and the places from which names are looked up.

use frontend::arena::List;
use frontend::ast::{DeclId, Modifiers, TemplateParameter};
use frontend::define_id;
use smallvec::SmallVec;

use crate::{FunctionId, GlobalId, LocalId, Type};

define_id! { pub ScopeId; pub OverloadsId; pub TemplateId }

impl ScopeId {
    pub const FILE: ScopeId = ScopeId::new(0);
}

/// A place in the source, counted in the declarations that namespaces have had before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position(u32);

impl Position {
    pub const START: Position = Position(0);
    /// After every declaration so far.
    pub const END: Position = Position(u32::MAX);

    pub fn next(self) -> Position {
        Position(self.0 + 1)
    }
}

/// Where a piece of source stands. It sees the declarations up to `position`, whenever it is checked.
#[derive(Clone, Copy, Debug)]
pub struct Viewpoint {
    pub scope: ScopeId,
    pub position: Position,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Entity {
    Local(LocalId),
    Global(GlobalId),
    Constant(Type, u64),
    Field(FieldAccess),
    Functions(OverloadsId),
    Type(DeclaredType),
    /// A struct or alias template.
    Template(TemplateId),
    VariableTemplate(TemplateId),
    Namespace(ScopeId),
}

/// Types and values are looked up apart, since the parser has told them apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sort {
    Value,
    /// Namespaces and type templates too.
    Type,
}

impl Entity {
    pub fn sort(self) -> Sort {
        match self {
            Entity::Type(_) | Entity::Template(_) | Entity::Namespace(_) => Sort::Type,
            _ => Sort::Value,
        }
    }
}

/// How a named field is reached from the struct that declares it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FieldAccess {
    pub owner: Type,
    pub index: u32,
    pub ty: Type,
    /// A bit-field's offset and width.
    pub bits: Option<(u8, u8)>,
}

/// A type with the modifiers that were written around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DeclaredType {
    pub ty: Type,
    pub modifiers: Modifiers,
}

pub const ORDERS: Modifiers = Modifiers::ROW_MAJOR.union(Modifiers::COLUMN_MAJOR);
/// The modifiers that say how numbers are stored. Those of a resource are the ones written on its element.
pub const FORMATS: Modifiers = ORDERS.union(Modifiers::UNORM).union(Modifiers::SNORM);

impl DeclaredType {
    /// The type as a template sees it. As under DXC, `unorm`, `snorm` and a matrix's order do not tell types apart.
    pub fn without_format(self) -> DeclaredType {
        DeclaredType { modifiers: self.modifiers - FORMATS, ..self }
    }
}

impl From<Type> for DeclaredType {
    fn from(ty: Type) -> DeclaredType {
        DeclaredType { ty, modifiers: Modifiers::empty() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Callee {
    Function(FunctionId),
    Template(TemplateId),
}

/// What a template's parameter is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Actual {
    Type(DeclaredType),
    Value(i64),
    Template(TemplateId),
}

pub type Actuals = SmallVec<[Actual; 3]>;

/// The template arguments that are known so far, one slot for each parameter.
pub type Deduced = SmallVec<[Option<Actual>; 3]>;

/// A declaration with the template parameters that it may name.
#[derive(Clone, Copy)]
pub struct Generic {
    pub parameters: List<TemplateParameter>,
    pub decl: DeclId,
    pub viewpoint: Viewpoint,
}
