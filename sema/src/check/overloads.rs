//! Sets of overloads, and the candidates that a call's name and arguments bring into sight.

use std::hash::{Hash, Hasher};

use frontend::Symbol;
use frontend::ast::Name;
use rustc_hash::FxHasher;
use smallvec::SmallVec;

use super::Checker;
use super::entities::{Actual, Callee, Entity, OverloadsId, Position, ScopeId, Sort};
use crate::{ExprId, Function, FunctionId, Type};

/// A set of more functions than this is searched through its index first.
const FEW_OVERLOADS: usize = 8;

pub type Callees = SmallVec<[Callee; 8]>;

/// Sets of overloads, each with the position up to which its functions are visible.
pub type VisibleSets = SmallVec<[(OverloadsId, Position); 2]>;

fn hash_of(types: impl Iterator<Item = Type>) -> u64 {
    let mut hasher = FxHasher::default();
    types.for_each(|ty| ty.hash(&mut hasher));
    hasher.finish()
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
        if let Callee::Function(function) = callee {
            self.index_overload(set, function, position);
        }
    }

    /// Lists `id` under each list of argument types that fits it exactly.
    pub(super) fn index_overload(&mut self, set: OverloadsId, id: FunctionId, position: Position) {
        let function = &self.program.functions[id];
        for count in self.tables.functions[id].required..=function.parameters.len() {
            let fits = self
                .tables
                .exact_fits
                .entry((set, hash_of(parameter_types(function).take(count))))
                .or_default();
            if fits.iter().all(|fit| fit.0 != id) {
                fits.push((id, position));
            }
        }
    }

    /// The function of `set` that `function` declares again.
    pub(super) fn earlier_declaration(&self, set: OverloadsId, function: &Function) -> Option<FunctionId> {
        let fits = self.tables.exact_fits.get(&(set, hash_of(parameter_types(function))))?;
        fits.iter().map(|fit| fit.0).find(|&id| {
            let other = &self.program.functions[id];
            other.home == function.home && other.has_same_parameters(function)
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
            Entity::Functions(set) if !sets.contains(&(set, position)) => sets.push((set, position)),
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
        for scope in associates.into_iter().filter_map(|ty| self.members_of(ty)) {
            if let Some(entity) = self.names.own(self.names.namespace_of(scope), symbol, Sort::Value) {
                add(entity, self.context.point_of_use);
            }
        }
        sets
    }

    /// Adds the structs and enums whose namespaces an argument of type `ty` brings into sight: itself, its
    /// bases and its template's arguments.
    fn associate(&self, ty: Type, associates: &mut SmallVec<[Type; 8]>) {
        let ty = self.program.types.innermost(ty);
        if self.members_of(ty).is_none() || associates.contains(&ty) {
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

    /// The functions in `sets` that a call must weigh. Of many, those that fit exactly beat all the others.
    pub(super) fn candidates(
        &self,
        sets: &[(OverloadsId, Position)],
        arguments: Option<&[ExprId]>,
    ) -> Callees {
        let is_large = |&(set, _): &(OverloadsId, Position)| self.tables.overloads[set].len() > FEW_OVERLOADS;
        let mut callees = Callees::new();
        if let Some(arguments) = arguments.filter(|_| sets.iter().any(is_large)) {
            let types = || arguments.iter().map(|&argument| self.concrete(self.ty(argument)));
            for &(set, position) in sets {
                let fits = self.tables.exact_fits.get(&(set, hash_of(types()))).into_iter().flatten();
                let fits = fits.filter(|fit| fit.1 <= position && self.call_cost(fit.0, arguments) == Ok(0));
                callees.extend(fits.map(|fit| Callee::Function(fit.0)));
            }
        }
        if callees.is_empty() {
            sets.iter().for_each(|&(set, position)| callees.extend(self.callees_in(set, position)));
        }
        callees
    }
}
