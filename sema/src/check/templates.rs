//! Declares templates and their specialisations. Each is kept as syntax until it is instantiated.

use frontend::arena::List;
use frontend::ast::{self, DeclId, DeclKind, Modifiers, Name, Path, TemplateArgument, TemplateParameter};
use frontend::{Diagnostic, Span};

use super::Checker;
use super::entities::{Callee, Entity, Generic, OverloadsId, Position, ScopeId, Sort, TemplateId};
use super::patterns::{Pattern, is_more_specialized};
use super::tables::{Completion, Template};
use crate::{Function, FunctionId, Type};

impl Checker<'_> {
    pub(super) fn declare_template(
        &mut self,
        parameters: List<TemplateParameter>,
        decl: DeclId,
    ) -> Option<()> {
        let ast = self.ast;
        let generic = Generic { parameters, decl, viewpoint: self.viewpoint(self.context.scope) };
        match ast[decl].kind {
            _ if self.options.version < 2021 => {
                return self.fail(ast[decl].span, "templates need `-HV 2021`");
            }
            // `template<> template<>` names one instance of the struct, like any other qualifier.
            DeclKind::Template { parameters: inner, decl } if parameters.is_empty() && inner.is_empty() => {
                self.declare_template(inner, decl)?
            }
            _ if self.is_outside_definition(generic) => self.add_definition(generic)?,
            DeclKind::Function(function) => self.declare_function_template(generic, function)?,
            DeclKind::Variable(ast::Variable { path: Some(path), .. }) => {
                let Some(Entity::VariableTemplate(template)) = self.find_path(path, Sort::Value)? else {
                    return self.fail(ast.last(path).name.span, "this is not a variable template");
                };
                self.add_specialization(template, generic, ast.last(path))?
            }
            DeclKind::Variable(ast::Variable { ty, name, .. })
                if ast[ty].modifiers.contains(Modifiers::STATIC) =>
            {
                self.add_named_template(generic, name, Entity::VariableTemplate);
            }
            DeclKind::Variable(variable) => {
                return self.fail(variable.name.span, "a variable template must be `static`");
            }
            DeclKind::Alias { name, .. } => {
                let template = self.add_template(generic, Vec::new());
                self.bind(name, Entity::Template(template));
            }
            DeclKind::Struct(ast::Struct { name: Some(path), members, .. }) => {
                self.declare_struct_template(generic, path, members.is_some())?
            }
            _ => return self.fail(ast[decl].span, "this cannot be a template"),
        }
        Some(())
    }

    fn add_template(&mut self, primary: Generic, patterns: Vec<Pattern>) -> TemplateId {
        self.tables.templates.push(Template {
            primary,
            patterns: patterns.into(),
            redeclarations: Vec::new(),
            partial_specializations: Vec::new(),
            definitions: Vec::new(),
            records: Vec::new(),
        })
    }

    /// Declares a template that can name itself.
    fn add_named_template(&mut self, generic: Generic, name: Name, entity: fn(TemplateId) -> Entity) {
        let template = self.add_template(generic, Vec::new());
        self.bind(name, entity(template));
        self.tables.templates[template].primary.viewpoint = self.viewpoint(generic.viewpoint.scope);
    }

    fn declare_struct_template(&mut self, generic: Generic, path: Path, is_definition: bool) -> Option<()> {
        let segment = self.ast.last(path);
        let is_new = !matches!(self.bound_here(segment.name.symbol, Sort::Type), Some(Entity::Template(_)));
        if is_new && self.ast.simple_name(path).is_some() {
            self.add_named_template(generic, segment.name, Entity::Template);
            return Some(());
        }
        let template = self.template_named(path)?;
        // `struct ns::S { … }` sees the names of `ns`.
        let scope = self.tables.templates[template].primary.viewpoint.scope;
        if segment.arguments.is_some() {
            let scope =
                if path.qualifier().is_some() { self.scope_within(scope) } else { self.context.scope };
            return self.add_specialization(
                template,
                Generic { viewpoint: self.viewpoint(scope), ..generic },
                segment,
            );
        }
        let generic = Generic { viewpoint: self.viewpoint(scope), ..generic };
        let Template { primary, redeclarations, .. } = &mut self.tables.templates[template];
        let other = if is_definition { std::mem::replace(primary, generic) } else { generic };
        redeclarations.push(other.parameters);
        match self.ast[other.decl].kind {
            _ if other.parameters.len() != primary.parameters.len() => {
                *primary = if is_definition { other } else { *primary };
                self.fail(segment.name.span, "this template was declared with another number of parameters")
            }
            DeclKind::Struct(ast::Struct { members: Some(_), .. }) => {
                self.fail(segment.name.span, format!("redefinition of `{}`", self.text(segment.name.symbol)))
            }
            _ => Some(()),
        }
    }

    /// A scope inside `outer` that also sees the current one, where the arguments of `ns::S<Local>` are written.
    fn scope_within(&mut self, outer: ScopeId) -> ScopeId {
        let scope = self.names.new_scope(outer);
        for around in Vec::from_iter(self.names.outwards(self.context.scope)) {
            self.names.import(scope, around, false);
        }
        scope
    }

    pub(super) fn template_named(&mut self, path: Path) -> Option<TemplateId> {
        let template = self.find_path(path, Sort::Type)?.and_then(|entity| self.as_template(entity));
        template.or_else(|| self.fail(self.ast.last(path).name.span, "this is not a template"))
    }

    /// Adds a specialisation of a struct or variable template, which `segment` names.
    fn add_specialization(
        &mut self,
        template: TemplateId,
        mut generic: Generic,
        segment: ast::Segment,
    ) -> Option<()> {
        let (written, span) = (segment.arguments.unwrap_or_default(), segment.name.span);
        // It has a position of its own, so that a use can tell whether it comes after.
        generic.viewpoint.position = generic.viewpoint.position.max(self.names.stamp(self.context.scope));
        let is_late = if generic.parameters.is_empty() {
            let key = (template, self.actuals(template, written, span)?);
            let is_used = match self.tables.instances.entities.get(&key) {
                Some(Entity::Type(declared)) => {
                    !matches!(self.facts(declared.ty)?.completion, Completion::AwaitedInstance)
                }
                entity => entity.is_some(),
            };
            match self.tables.instances.explicit_specializations.get(&key) {
                Some(_) if self.is_only_declared(generic) => {}
                Some(&earlier) if !self.is_only_declared(earlier) => {
                    return self.fail(span, "this specialisation is defined twice");
                }
                _ => _ = self.tables.instances.explicit_specializations.insert(key, generic),
            }
            is_used && !self.is_only_declared(generic)
        } else {
            let specialization = self.specialization(generic, written);
            self.tables.templates[template].partial_specializations.push(specialization);
            self.tables.templates[template].records.clone().into_iter().any(|record| {
                let key = self.tables.records[record].instance.clone();
                key.and_then(|key| self.tentatively(|this| this.choose(&key, span)))
                    .is_some_and(|(chosen, _)| chosen.decl == generic.decl)
            })
        };
        if is_late {
            self.fail(span, "this specialisation comes after a use that it would apply to")
        } else {
            Some(())
        }
    }

    /// Whether `generic` is a struct without its members.
    pub(super) fn is_only_declared(&self, generic: Generic) -> bool {
        matches!(self.ast[generic.decl].kind, DeclKind::Struct(ast::Struct { members: None, .. }))
    }

    fn declare_function_template(&mut self, generic: Generic, function: ast::Function) -> Option<()> {
        let name = self.ast.last(function.name).name;
        let scope = self.qualifier(function.name)?.unwrap_or(self.context.scope);
        let set = self.overloads_in(scope, name);
        if generic.parameters.is_empty() {
            let (function, facts) = self.signature(generic.decl, self.viewpoint(scope))?;
            let id = self.specialised_function(set, generic.decl, &function)?;
            self.tables.functions[id].body = None;
            return self.redeclare(id, Function { is_instance: true, ..function }, facts).map(drop);
        }
        let position = self.names.stamp(scope);
        let generic = Generic { viewpoint: self.viewpoint(scope), ..generic };
        let types =
            self.ast[function.parameters].iter().filter_map(|&parameter| match self.ast[parameter].kind {
                DeclKind::Variable(parameter) => Some(TemplateArgument::Type(parameter.ty)),
                _ => None,
            });
        // A parameter is a copy, so its own `const` says nothing of the argument.
        let patterns =
            self.patterns(generic, &Vec::from_iter(types)).into_iter().map(|pattern| match pattern {
                Pattern::Qualified(_, inner) => *inner,
                pattern => pattern,
            });
        let template = self.add_template(generic, patterns.collect());
        self.add_overload(set, Callee::Template(template), position);
        Some(())
    }

    pub(super) fn function_of(&self, generic: Generic) -> Option<ast::Function> {
        match self.ast[generic.decl].kind {
            DeclKind::Function(function) => Some(function),
            _ => None,
        }
    }

    /// The instance of a function template, or the method of an instance, that `decl` repeats the signature of.
    fn specialised_function(
        &mut self,
        set: OverloadsId,
        decl: DeclId,
        function: &Function,
    ) -> Option<FunctionId> {
        let DeclKind::Function(written) = self.ast[decl].kind else { return None };
        let segment = self.ast.last(written.name);
        let types: Vec<Type> = function.parameters.iter().map(|parameter| parameter.ty).collect();
        let mut best: Option<(FunctionId, TemplateId)> = None;
        for callee in self.callees_in(set, Position::END) {
            let id = match callee {
                Callee::Function(id) => {
                    Some(id).filter(|_| segment.arguments.is_none() && self.is_in_instance(id))
                }
                Callee::Template(template) => {
                    self.instantiate_function(template, segment, &types, Some(function.result.ty))
                }
            };
            let is_same = |&id: &FunctionId| {
                let candidate = &self.program.functions[id];
                candidate.has_same_parameters(function) && candidate.result.ty == function.result.ty
            };
            match (id.filter(is_same), callee) {
                (Some(id), Callee::Function(_)) => return Some(id),
                (Some(id), Callee::Template(template))
                    if best.is_none_or(|best| self.is_better(template, best.1, types.len())) =>
                {
                    best = Some((id, template));
                }
                _ => {}
            }
        }
        best.map(|best| best.0)
            .or_else(|| self.fail(segment.name.span, "no template matches this declaration"))
    }

    pub(super) fn is_in_instance(&self, function: FunctionId) -> bool {
        self.names.scopes[self.tables.functions[function].viewpoint.scope].is_dependent
    }

    /// Whether function template `a` is more specialised than `b` in its first `count` parameters.
    pub(super) fn is_better(&self, a: TemplateId, b: TemplateId, count: usize) -> bool {
        let [a, b] = [a, b].map(|template| &self.tables.templates[template].patterns[..]);
        is_more_specialized(&a[..count.min(a.len())], b)
    }

    /// Checks an explicit instantiation, such as `template float twice<float>(float);` or `template struct
    /// Pair<float>;`.
    pub(super) fn instantiate_explicitly(&mut self, decl: DeclId) -> Option<()> {
        let span = self.ast[decl].span;
        match self.ast[decl].kind {
            DeclKind::Struct(ast::Struct { name: Some(path), members: None, .. }) => {
                let entity = self.find_path(path, Sort::Type)?;
                let ty = self.type_named(path, entity)?.ty;
                self.require_complete(ty, span)
            }
            DeclKind::Function(ast::Function { name, body: None, .. }) => {
                let scope = self.qualifier(name)?.unwrap_or(self.context.scope);
                let Some(Entity::Functions(set)) = self.find_path(name, Sort::Value)? else {
                    return self.fail(span, "no template matches this declaration");
                };
                let (function, _) = self.signature(decl, self.viewpoint(scope))?;
                let id = self.specialised_function(set, decl, &function)?;
                self.note_call(id, span);
                Some(())
            }
            DeclKind::Variable(ast::Variable { path: Some(path), initializer: None, .. }) => {
                self.named_value(path, span).map(drop)
            }
            _ => {
                let error = Diagnostic::error(span, "an explicit instantiation only names an instance");
                self.report(error.help("a specialisation starts with `template<>`"));
                None
            }
        }
    }

    pub(super) fn template_span(&self, template: TemplateId) -> Span {
        self.function_of(self.tables.templates[template].primary)
            .map_or(Span::NONE, |function| self.ast.last(function.name).name.span)
    }
}
