//! What a template declares in one place and defines in another: a function after its prototype, and
//! a struct's methods and static members outside it.
//!
//! Declarations are never compared as syntax. An instance is made from the first one, and takes its
//! body from whichever definition has the same parameters once it is given the same arguments.

use frontend::Symbol;
use frontend::arena::List;
use frontend::ast::{DeclId, DeclKind, Path};

use super::Checker;
use super::entities::{Actuals, Callee, Entity, Generic, Position, Sort, Viewpoint};
use super::tables::SpecializedDecl;
use crate::{Function, FunctionId, Home, RecordId};

impl Checker<'_> {
    /// The `S<T>` and the `Inner::m` of a declaration of `S<T>::Inner::m`.
    fn split_name(&self, decl: DeclId) -> Option<(Path, Path)> {
        let path = match self.ast[decl].kind {
            DeclKind::Template { decl, .. } => return self.split_name(decl),
            DeclKind::Variable(variable) => variable.path?,
            DeclKind::Function(function) => function.name,
            _ => return None,
        };
        let outer =
            self.ast[path.qualifier()?.segments].iter().position(|segment| segment.arguments.is_some())? + 1;
        let part = |range| Path { segments: path.segments.slice(range), ..path };
        Some((part(0..outer), part(outer..path.segments.len())))
    }

    pub(super) fn is_outside_definition(&self, generic: Generic) -> bool {
        // Such a function names its instance of the struct, and replaces the body that it has there.
        let is_specialisation = generic.parameters.is_empty() && self.function_of(generic).is_some();
        !is_specialisation && self.split_name(generic.decl).is_some()
    }

    pub(super) fn add_definition(&mut self, generic: Generic) -> Option<()> {
        let (owner, member) = self.split_name(generic.decl)?;
        let name = self.ast.last(member).name;
        let template = self.template_named(owner)?;
        let definition = self.specialization(generic, self.ast.last(owner).arguments?);
        self.tables.templates[template].definitions.push(definition);
        for record in self.tables.templates[template].records.clone() {
            self.instantiating(name.span, |this| this.initialise_member(record, generic));
        }
        Some(())
    }

    /// The definitions of a member of an instance, the most specialised first. Only the parameters of a member
    /// template are left to be bound. Each comes with whether it is for this instance alone.
    fn definitions_of(&mut self, owner: RecordId, member: Symbol) -> Vec<(Generic, bool)> {
        // The names that lead from the instance to the member, the last first.
        let (mut instance, mut names) = (owner, vec![self.text(member)]);
        let (template, actuals) = loop {
            let record = &self.program.types.records[instance];
            match (&self.tables.records[instance].instance, record.home) {
                (Some(key), _) => break key.clone(),
                (None, Home::Type(outer)) if self.facts(outer).is_some() => {
                    instance = self.program.types.record_id(outer).unwrap_or(instance)
                }
                (None, _) => return Vec::new(),
            }
            names.push(&record.name);
        };
        let is_of_member = |definition: &&SpecializedDecl| {
            let written = self
                .split_name(definition.generic.decl)
                .map_or(&[][..], |(_, member)| &self.ast[member.segments]);
            written.iter().rev().map(|segment| self.text(segment.name.symbol)).eq(names.iter().copied())
        };
        let candidates =
            self.tables.templates[template].definitions.iter().filter(is_of_member).cloned().collect();
        let matches = self.matching(template, candidates, &actuals);
        let bind = |(SpecializedDecl { generic, .. }, actuals): (SpecializedDecl, Actuals)| {
            let viewpoint = Viewpoint { scope: self.tables.records[owner].scope, ..generic.viewpoint };
            let viewpoint = self.bind_parameters(Generic { viewpoint, ..generic }, &actuals);
            let inner = match self.ast[generic.decl].kind {
                DeclKind::Template { parameters, decl } => Generic { parameters, decl, viewpoint },
                _ => Generic { parameters: List::EMPTY, decl: generic.decl, viewpoint },
            };
            (inner, generic.parameters.is_empty())
        };
        matches.into_iter().map(bind).collect()
    }

    /// Gives the static members of a new instance the values that have been defined outside it.
    pub(super) fn initialise_members(&mut self, owner: RecordId) -> Option<()> {
        let mut homes =
            std::iter::successors(Some(owner), |&record| match self.program.types.records[record].home {
                Home::Type(outer) => self.program.types.record_id(outer),
                _ => None,
            });
        let template = homes.find_map(|record| self.tables.records[record].instance.as_ref())?.0;
        for definition in self.tables.templates[template].definitions.clone() {
            self.initialise_member(owner, definition.generic);
        }
        Some(())
    }

    /// If `definition` is that of a static member, gives that member of an instance its value.
    fn initialise_member(&mut self, owner: RecordId, definition: Generic) -> Option<()> {
        let DeclKind::Variable(variable) = self.ast[definition.decl].kind else { return None };
        let (best, _) = *self.definitions_of(owner, variable.name.symbol).first()?;
        let written = variable.initializer.filter(|_| best.decl == definition.decl)?;
        match self.names.own(self.tables.records[owner].scope, variable.name.symbol, Sort::Value)? {
            Entity::Global(global) => self.initialise_global(global, written, best.viewpoint),
            _ => {
                return self.fail(variable.name.span, "this is not a static member that still needs a value");
            }
        }
        Some(())
    }

    /// Whether two instances that fit a call equally are one function, declared twice.
    pub(super) fn are_one_function(&self, a: FunctionId, b: FunctionId) -> bool {
        let is_prototype = |id| {
            let origin = self.tables.instances.origins.get(id);
            let written = origin.and_then(|origin| self.function_of(self.tables.templates[origin.0].primary));
            written.is_some_and(|function| function.body.is_none())
        };
        [a, b].iter().any(is_prototype)
            && self.program.functions[a].has_same_parameters(&self.program.functions[b])
    }

    /// Gives an instance the body that was written for it elsewhere, if there is one.
    pub(super) fn find_definition(&mut self, id: FunctionId) -> Option<()> {
        let (home, actuals) = match self.tables.instances.origins.get(&id) {
            Some((template, actuals)) => {
                (self.tables.templates[*template].primary.viewpoint.scope, actuals.clone())
            }
            None => (self.tables.functions[id].viewpoint.scope, Actuals::new()),
        };
        let (name, has_body) =
            (self.program.functions[id].result.name, self.tables.functions[id].body.is_some());
        let record = self.names.owner(home).and_then(|owner| self.program.types.record_id(owner));
        let definitions = record.map_or(Vec::new(), |record| self.definitions_of(record, name)).into_iter();
        let mut candidates: Vec<Generic> = definitions
            .filter(|&(_, is_explicit)| is_explicit || !has_body)
            .map(|(generic, _)| generic)
            .collect();
        if !has_body && let Some(Entity::Functions(set)) = self.names.own(home, name, Sort::Value) {
            candidates.extend(self.callees_in(set, Position::END).into_iter().filter_map(
                |callee| match callee {
                    Callee::Template(template) => Some(self.tables.templates[template].primary),
                    Callee::Function(_) => None,
                },
            ));
        }
        candidates.retain(|&generic| {
            generic.parameters.len() == actuals.len()
                && self.function_of(generic).is_some_and(|function| function.body.is_some())
        });
        candidates.into_iter().find_map(|generic| {
            let (function, facts) = self.tentatively(|this| {
                let viewpoint = this.bind_parameters(generic, &actuals);
                this.signature(generic.decl, viewpoint)
            })?;
            let old = &self.program.functions[id];
            let function = Function { is_instance: old.is_instance, ..function };
            old.has_same_parameters(&function).then(|| {
                self.tables.functions[id].body = None;
                self.redeclare(id, function, facts);
            })
        })
    }
}
