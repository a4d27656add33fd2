//! What the checker knows of the declarations, beside the typed program and the names.

use std::collections::VecDeque;
use std::sync::Arc;

use frontend::Span;
use frontend::arena::List;
use frontend::ast::{self, DeclId, TemplateArgument, TemplateParameter};
use frontend::freezable::{Freezable, FreezableMap};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use stdlib::VulkanTemplate;

use super::entities::{
    Actuals, Callee, Deduced, Entity, FieldAccess, Generic, OverloadsId, Position, ScopeId, TemplateId,
    Viewpoint,
};
use super::patterns::Pattern;
use crate::{EnumId, FunctionId, RecordId, ResourceType, Type};

/// Overloads, each with the position from which it is visible.
type VisibleFrom<T> = SmallVec<[(T, Position); 1]>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum OverloadKey {
    /// A hash of the types of the arguments.
    Exact(u64),
    /// A hash of the types of the arguments, with all numeric types taken as one.
    Loose(u64),
    Template,
}

#[derive(Clone, Default)]
pub struct CheckerTables {
    /// The facts about each of the program's records.
    pub records: Freezable<RecordId, RecordFacts>,
    /// For each of the program's enums, the scope of its enumerators.
    pub enum_scopes: Freezable<EnumId, ScopeId>,
    /// The type that each struct or enum declaration made, the last time that it was checked.
    pub defined: FreezableMap<DeclId, Type>,
    /// The record of each resource type that has been named.
    pub resources: FxHashMap<ResourceType, Type>,
    /// For each `mips_type` or `sample_type`, the record that its subscript gives.
    pub slices: FxHashMap<Type, Type>,
    /// The other built-in records that have been named.
    pub predefined: FxHashMap<&'static str, Type>,
    /// The instances of the `vk` namespace's templates, and the inverse.
    pub vulkan_instances: FxHashMap<(VulkanTemplate, Actuals), Type>,
    pub vulkan_arguments: FxHashMap<Type, (VulkanTemplate, Actuals)>,

    /// Whether a type with a [`crate::Spelling`] has been named. Until then, no result can have one.
    pub has_spellings: bool,
    /// How many initialisers have been given a turn.
    pub turns: u32,

    /// The facts about each of the program's functions.
    pub functions: Freezable<FunctionId, FunctionFacts>,
    /// The functions of one name in one scope.
    pub overloads: Freezable<OverloadsId, VisibleFrom<Callee>>,
    /// The members of each large set, by what a call must be like to fit them.
    pub overload_index: FreezableMap<(OverloadsId, OverloadKey), VisibleFrom<Callee>>,
    /// The functions whose bodies are still to be checked, in the order of the source.
    pub unchecked: VecDeque<FunctionId>,

    pub templates: Freezable<TemplateId, Template>,
    pub instances: Instances,
}

impl CheckerTables {
    /// Lets copies share the tables that have a row for each declaration.
    pub fn freeze(&mut self) {
        self.records.freeze();
        self.enum_scopes.freeze();
        self.defined.freeze();
        self.functions.freeze();
        self.overloads.freeze();
        self.overload_index.freeze();
        self.templates.freeze();
    }
}

#[derive(Clone)]
pub struct RecordFacts {
    pub scope: ScopeId,
    pub completion: Completion,
    /// The number of scalars and handles in the record.
    pub leaves: u64,
    /// How deeply arrays and structs nest in the record.
    pub depth: u32,
    /// The number of its fields and theirs, with an array as one element: the cost of a walk over the type.
    pub members: u32,
    /// The fields that a list initialises, if any of them is or holds a bit-field. `None` is one with no name.
    pub listed_fields: Vec<Option<FieldAccess>>,
    /// The bits in use of the last field, if it holds bit-fields.
    pub used_bits: Option<u32>,
    /// The template that the record is an instance of, and the arguments.
    pub instance: Option<(TemplateId, Actuals)>,
}

/// How far a record is defined. The parts of a template wait until something needs their members.
#[derive(Clone, Copy)]
pub enum Completion {
    /// Only declared, or in the middle of its definition.
    Open,
    /// An instance of a template, whose specialisation is not chosen yet.
    AwaitedInstance,
    /// A struct inside an instance.
    AwaitedMember(ast::Struct, Position),
    /// Fully defined, for source from this position on.
    Complete(Position),
}

#[derive(Clone, Copy)]
pub struct FunctionFacts {
    /// Where the function's body stands.
    pub viewpoint: Viewpoint,
    pub body: Option<ast::StmtId>,
    /// The parameters of the declaration that gives default arguments, and where that stands.
    pub defaults: (List<DeclId>, Viewpoint),
    /// How many parameters have no default.
    pub required: usize,
    /// Whether the function is part of a template, and has not been called so far.
    pub awaits_call: bool,
    /// Whether the function is in no template, and its body has not been kept so far.
    pub is_pending: bool,
}

/// A declaration that applies to the instances whose arguments match `arguments`.
#[derive(Clone)]
pub struct SpecializedDecl {
    pub generic: Generic,
    pub arguments: List<TemplateArgument>,
    pub patterns: Arc<[Pattern]>,
}

#[derive(Clone)]
pub struct Template {
    pub primary: Generic,
    /// The parameters of its other declarations, which may give defaults.
    pub redeclarations: Vec<List<TemplateParameter>>,
    /// For a function, its parameters' types.
    pub patterns: Arc<[Pattern]>,
    pub partial_specializations: Vec<SpecializedDecl>,
    /// The members that are defined outside the struct.
    pub definitions: Vec<SpecializedDecl>,
    /// The instances of a struct that have been defined.
    pub records: Vec<RecordId>,
}

/// The call that has made a function of a template worth checking.
#[derive(Clone, Copy)]
pub struct FirstCall {
    pub function: FunctionId,
    pub span: Span,
    pub instantiation_depth: u32,
}

pub type InstanceKey = (TemplateId, Actuals);

/// The instances of templates. Each is made once, for whichever declaration or body asks for it first.
#[derive(Clone, Default)]
pub struct Instances {
    /// The whole list of arguments that each incomplete one has come to.
    pub arguments: FxHashMap<(TemplateId, Deduced), Actuals>,
    pub explicit_specializations: FxHashMap<InstanceKey, Generic>,
    /// The instances of struct, alias and variable templates.
    pub entities: FxHashMap<InstanceKey, Entity>,
    pub functions: FxHashMap<InstanceKey, FunctionId>,
    /// The template and the arguments of each function that is an instance.
    pub origins: FxHashMap<FunctionId, InstanceKey>,
    /// The functions that are called and not yet checked.
    pub called: Vec<FirstCall>,
    /// How many expressions instantiations have made.
    pub growth: usize,
    /// Where a limit was reached. Nothing is instantiated after that.
    pub exhausted_at: Option<Span>,
}
