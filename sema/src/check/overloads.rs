//! Sets of overloads, and the candidates that a call's name and arguments bring into sight.

use std::hash::{Hash, Hasher};

use frontend::Symbol;
use frontend::ast::Name;
use rustc_hash::FxHasher;
use smallvec::SmallVec;

use super::Checker;
use super::entities::{Actual, Callee, Entity, OverloadsId, Position, ScopeId, Sort};
use super::records::UNNAMED;
use super::tables::OverloadKey;
use crate::{ExprId, Function, FunctionId, Record, Role, Type};

/// A set of more functions than this has an index.
const FEW_OVERLOADS: usize = 8;

pub type Callees = SmallVec<[Callee; 8]>;

/// Sets of overloads, each with the position up to which its functions are visible.
pub type VisibleSets = SmallVec<[(OverloadsId, Position); 2]>;

fn hash_of(types: impl Iterator<Item = Type>) -> u64 {
    let mut hasher = FxHasher::default();
    types.for_each(|ty| ty.hash(&mut hasher));
    hasher.finish()
}

fn loose_key(types: impl Iterator<Item = Type>) -> OverloadKey {
    OverloadKey::Loose(hash_of(types.map(|ty| if ty.numeric().is_some() { Type::FLOAT } else { ty })))
}

fn parameter_types(function: &Function) -> impl Iterator<Item = Type> {
    function.parameters.iter().map(|parameter| parameter.ty)
}

impl Checker<'_> {
    /// The functions that `scope` itself has under `name`, which may be none yet.
    pub(super) fn overloads_in(&mut self, scope: ScopeId, name: Name) -> OverloadsId {
        self.in_scope(scope, |this| this.local_overloads(name))
    }

    /// As [`Checker::overloads_in`], for the innermost block or scope.
    pub(super) fn local_overloads(&mut self, name: Name) -> OverloadsId {
        if let Some(Entity::Functions(set)) = self.bound_here(name.symbol, Sort::Value) {
            return set;
        }
        let set = self.tables.overloads.push(SmallVec::new());
        self.bind(name, Entity::Functions(set));
        set
    }

    pub(super) fn add_overload(&mut self, set: OverloadsId, callee: Callee, position: Position) {
        self.tables.overloads[set].push((callee, position));
        if self.tables.overloads[set].len() == FEW_OVERLOADS + 1 {
            for (earlier, position) in self.tables.overloads[set].clone() {
                self.index_overload(set, earlier, position);
            }
        }
        self.index_overload(set, callee, position);
    }

    fn is_indexed(&self, set: OverloadsId) -> bool {
        self.tables.overloads[set].len() > FEW_OVERLOADS
    }

    /// Lists `callee` under each key that a call of it can have, if `set` has an index.
    pub(super) fn index_overload(&mut self, set: OverloadsId, callee: Callee, position: Position) {
        let keys: SmallVec<[OverloadKey; 2]> = match callee {
            _ if !self.is_indexed(set) => return,
            Callee::Template(_) => [OverloadKey::Template][..].into(),
            Callee::Function(id) => {
                let function = &self.program.functions[id];
                let types = |count| parameter_types(function).take(count);
                let counts = self.tables.functions[id].required..=function.parameters.len();
                counts
                    .flat_map(|count| [OverloadKey::Exact(hash_of(types(count))), loose_key(types(count))])
                    .collect()
            }
        };
        for key in keys {
            let listed = self.tables.overload_index.get_or_insert_with((set, key), SmallVec::new);
            // A loose list may be long, and a repeat in it does no harm.
            if matches!(key, OverloadKey::Loose(_)) || listed.iter().all(|other| other.0 != callee) {
                listed.push((callee, position));
            }
        }
    }

    fn indexed(&self, set: OverloadsId, key: OverloadKey) -> &[(Callee, Position)] {
        self.tables.overload_index.get(&(set, key)).map_or(&[], |listed| listed)
    }

    /// The function of `set` that `function` declares again.
    pub(super) fn earlier_declaration(&self, set: OverloadsId, function: &Function) -> Option<FunctionId> {
        let listed = match self.is_indexed(set) {
            true => self.indexed(set, OverloadKey::Exact(hash_of(parameter_types(function)))),
            false => &self.tables.overloads[set],
        };
        listed.iter().find_map(|&(callee, _)| match callee {
            Callee::Function(id) => {
                let other = &self.program.functions[id];
                (other.home == function.home && other.has_same_parameters(function)).then_some(id)
            }
            Callee::Template(_) => None,
        })
    }

    pub(super) fn callees_in(&self, set: OverloadsId, position: Position) -> Callees {
        self.tables.overloads[set]
            .iter()
            .filter(|callee| callee.1 <= position)
            .map(|callee| callee.0)
            .collect()
    }

    /// The sets that a call of `symbol` chooses from. `found` is the first that looking the name up gave.
    pub(super) fn visible_sets(
        &self,
        (qualifier, symbol): (Option<ScopeId>, Symbol),
        found: Option<OverloadsId>,
        arguments: &[ExprId],
    ) -> VisibleSets {
        let position = self.context.position;
        let mut sets: VisibleSets = found.map(|set| (set, position)).into_iter().collect();
        if !self.names.has(symbol, Sort::Value) {
            return sets;
        }
        let mut add = |entity, position| match entity {
            Entity::Functions(set) if sets.iter().all(|known| known.0 != set || known.1 < position) => {
                sets.push((set, position))
            }
            _ => {}
        };
        if let Some(scope) = qualifier {
            let members = self.names.qualified(self.viewpoint(scope), symbol, Sort::Value);
            members
                .filter(|_| self.names.scopes[scope].is_namespace)
                .for_each(|bound| add(bound.entity, position));
            return sets;
        }
        if self.locals.find(symbol, Sort::Value, self.context.first_local).is_none() {
            let from = self.viewpoint(self.context.scope);
            let scope =
                self.names.unqualified(from, symbol, Sort::Value, |bound| add(bound.entity, position));
            if scope.is_some_and(|scope| !self.names.scopes[scope].is_namespace) {
                return sets;
            }
        }
        // Without namespaces, and outside templates, the arguments can bring nothing new into sight.
        if self.program.namespaces.is_empty() && self.context.instantiation_depth == 0 {
            return sets;
        }
        let mut associates = SmallVec::new();
        arguments.iter().for_each(|&argument| self.associate(self.ty(argument), &mut associates));
        for ty in associates {
            let namespace = self.members_of(ty).map_or(ScopeId::FILE, |scope| self.names.namespace_of(scope));
            if let Some(entity) = self.names.own(namespace, symbol, Sort::Value) {
                add(entity, self.context.point_of_use);
            }
        }
        sets
    }

    /// Adds the types whose namespaces an argument of type `ty` brings into sight: itself, its bases and its
    /// template's arguments. Vectors and matrices count as structs of the file's scope.
    fn associate(&self, ty: Type, associates: &mut SmallVec<[Type; 8]>) {
        let ty = self.program.types.innermost(ty);
        let is_vector_or_matrix = ty.numeric().is_some_and(|numeric| numeric.form != stdlib::Form::Scalar);
        if !(is_vector_or_matrix || self.members_of(ty).is_some()) || associates.contains(&ty) {
            return;
        }
        associates.push(ty);
        self.bases(ty).into_iter().for_each(|base| self.associate(base, associates));
        for actual in self.as_instance(ty).into_iter().flat_map(|(_, actuals)| actuals) {
            if let Actual::Type(declared) = actual {
                self.associate(declared.ty, associates);
            }
        }
    }

    /// Whether an argument of type `ty` fits no parameter but a numeric one or one of its own type.
    fn is_rigid(&self, ty: Type) -> bool {
        let is_rigid =
            |record: &Record| record.role == Role::Struct && record.bases == 0 && record.name != UNNAMED;
        ty.numeric().is_some()
            || (self.options.version >= 2021
                && self.program.types.record(ty).is_some_and(is_rigid)
                && !self.is_heap_element(ty))
    }

    /// The functions in `sets` that a call must weigh. Given the `arguments`, an index can rule out most of many.
    pub(super) fn candidates(
        &self,
        sets: &[(OverloadsId, Position)],
        arguments: Option<&[ExprId]>,
    ) -> Callees {
        let listed_under = |keys: &[OverloadKey]| {
            let mut callees = Callees::new();
            for &(set, position) in sets {
                let is_indexed = self.is_indexed(set) && !keys.is_empty();
                let whole = if is_indexed { &[][..] } else { &self.tables.overloads[set] };
                let listed =
                    keys.iter().filter(|_| is_indexed).flat_map(|&key| self.indexed(set, key)).chain(whole);
                callees.extend(listed.filter(|callee| callee.1 <= position).map(|callee| callee.0));
            }
            callees
        };
        let Some(arguments) = arguments.filter(|_| sets.iter().any(|&(set, _)| self.is_indexed(set))) else {
            return listed_under(&[]);
        };
        let types = || arguments.iter().map(|&argument| self.concrete(self.ty(argument)));
        let cost = |callee: &Callee| match *callee {
            Callee::Function(id) => self.call_cost(id, arguments).ok(),
            Callee::Template(_) => None,
        };
        // A function that fits exactly beats all that do not, and all templates.
        let exact = listed_under(&[OverloadKey::Exact(hash_of(types()))]);
        if exact.iter().any(|callee| cost(callee) == Some(0)) {
            return exact;
        }
        let loose = listed_under(&[loose_key(types()), OverloadKey::Template]);
        let suffices =
            types().all(|ty| self.is_rigid(ty)) && loose.iter().any(|callee| cost(callee).is_some());
        if suffices { loose } else { listed_under(&[]) }
    }
}
