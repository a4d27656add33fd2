//! What a template declares in one place and defines in another: a function after its prototype, and
//! a struct's methods and static members outside it.
//!
//! Declarations are never compared as syntax. An instance is made from the first one, and takes its
//! body from whichever definition has the same parameters once it is given the same arguments.

use frontend::Symbol;
use frontend::arena::List;
use frontend::ast::{DeclId, DeclKind, Name, Path};

use super::Checker;
use super::names::{Entity, Kind};
use super::templates::{Arguments, Generic};
use crate::{FunctionId, RecordId};

impl Checker<'_> {
    /// The `S<T>` and the `m` of a declaration of `S<T>::m`.
    fn qualified_name(&self, decl: DeclId) -> Option<(Path, Name)> {
        match self.ast[decl].kind {
            DeclKind::Template { decl, .. } => self.qualified_name(decl),
            DeclKind::Variable(variable) => Some((variable.qualifier?, variable.name)),
            DeclKind::Function(function) => {
                let (path, outer) = (function.name, function.name.segments.len() - 1);
                let owner = Path { segments: path.segments.slice(0..outer), ..path };
                (outer > 0).then(|| (owner, self.ast.last(path).name))
            }
            _ => None,
        }
    }

    pub(super) fn is_outside_definition(&self, generic: Generic) -> bool {
        // Such a function names its instance of the struct, and replaces the body that it has there.
        let is_specialisation = generic.parameters.is_empty() && self.function_of(generic).is_some();
        !is_specialisation
            && self
                .qualified_name(generic.decl)
                .is_some_and(|(owner, _)| self.ast.last(owner).arguments.is_some())
    }

    pub(super) fn add_definition(&mut self, generic: Generic) -> Option<()> {
        let (owner, name) = self.qualified_name(generic.decl)?;
        let template = self.template_named(owner)?;
        self.templates.all[template].definitions.push((generic, self.ast.last(owner).arguments?));
        for id in (0..self.records.len()).map(RecordId::new) {
            if self.records[id].instance.as_ref().is_some_and(|instance| instance.0 == template) {
                self.instantiating(name.span, self.context.instantiation_depth, |this| {
                    this.initialise_member(id, generic)
                });
            }
        }
        Some(())
    }

    /// The definitions of a member of an instance, the most specific first. Only the parameters of a
    /// member template are left to be bound.
    fn definitions_of(&mut self, owner: RecordId, member: Symbol) -> Vec<Generic> {
        let Some((template, arguments)) = self.records[owner].instance.clone() else { return Vec::new() };
        let mut candidates = self.templates.all[template].definitions.clone();
        candidates.retain(|(generic, _)| {
            self.qualified_name(generic.decl).is_some_and(|(_, name)| name.symbol == member)
        });
        let matches = self.matching(template, &candidates, &arguments);
        let bind = |(generic, arguments): (Generic, Arguments)| {
            let scope =
                self.bind_parameters(Generic { scope: self.records[owner].scope, ..generic }, &arguments);
            match self.ast[generic.decl].kind {
                DeclKind::Template { parameters, decl } => Generic { parameters, decl, scope },
                _ => Generic { parameters: List::EMPTY, decl: generic.decl, scope },
            }
        };
        matches.into_iter().map(bind).collect()
    }

    /// If `definition` is that of a static member, gives that member of an instance its value.
    pub(super) fn initialise_member(&mut self, owner: RecordId, definition: Generic) -> Option<()> {
        let DeclKind::Variable(variable) = self.ast[definition.decl].kind else { return None };
        let best = *self.definitions_of(owner, variable.name.symbol).first()?;
        let written = variable.initializer.filter(|_| best.decl == definition.decl)?;
        let Entity::Global(global) =
            self.names.own(self.records[owner].scope, variable.name.symbol, Kind::Value)?
        else {
            return self.fail(variable.name.span, "this is not a static member that still needs a value");
        };
        let ty = self.program.globals[global].variable.ty;
        self.program.globals[global].initializer =
            Some(self.in_scope(best.scope, |this| this.initializer(written, ty)));
        Some(())
    }

    /// Whether two instances that fit a call equally are one function, declared twice.
    pub(super) fn are_one_function(&self, a: FunctionId, b: FunctionId) -> bool {
        [a, b].iter().any(|id| self.templates.prototypes.contains_key(id))
            && self.has_same_parameters(&self.program.functions[a], &self.program.functions[b])
    }

    /// Gives an instance that has no body the one that was written elsewhere.
    pub(super) fn find_definition(&mut self, id: FunctionId) -> Option<()> {
        let (home, arguments) = match self.templates.prototypes.get(&id) {
            Some((template, arguments)) => (self.template_scope(*template), arguments.clone()),
            None => (self.signatures[id].scope, Default::default()),
        };
        let (name, owner) = (self.program.functions[id].result.name, self.names.scopes[home].owner);
        let record = owner.and_then(|owner| self.record_id(owner));
        let mut candidates = record.map_or(Vec::new(), |record| self.definitions_of(record, name));
        if let Some(Entity::Functions(set)) = self.names.own(home, name, Kind::Value) {
            candidates.extend(
                self.templates_in(set).into_iter().map(|template| self.templates.all[template].primary),
            );
        }
        candidates.retain(|&generic| {
            generic.parameters.len() == arguments.len()
                && self.function_of(generic).is_some_and(|function| function.body.is_some())
        });
        candidates.into_iter().find_map(|generic| {
            let scope = self.bind_parameters(generic, &arguments);
            let (function, signature) = self.quietly(|this| this.signature(generic.decl, scope, owner))?;
            self.has_same_parameters(&self.program.functions[id], &function)
                .then(|| _ = self.redeclare(id, function, signature))
        })
    }
}
