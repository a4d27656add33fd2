//! Instantiates templates: checks their syntax anew, in a scope that binds the parameters to the arguments.

use frontend::arena::List;
use frontend::ast::{self, DeclKind, Segment, TemplateArgument, TemplateParameter, TemplateParameterKind};
use frontend::{Diagnostic, Span};
use stdlib::Scalar;

use super::Checker;
use super::entities::{Actual, Actuals, DeclaredType, Deduced, Entity, Generic, TemplateId, Viewpoint};
use super::patterns::is_more_specialized;
use super::tables::{Completion, FirstCall, InstanceKey};
use crate::{Function, FunctionId, RecordId, Role, Type, constant};

const MAX_DEPTH: u32 = 512;
const MAX_INSTANCES: usize = 50_000;
/// The most expressions that instances may add.
const MAX_GROWTH: usize = 2_000_000;
/// The most notes that an error gets on its way out of nested instantiations.
const MAX_NOTES: usize = 4;

impl Checker<'_> {
    /// Evaluates the arguments that were written for `template`, and fills in the defaults.
    pub(super) fn actuals(
        &mut self,
        template: TemplateId,
        written: List<TemplateArgument>,
        span: Span,
    ) -> Option<Actuals> {
        let given = self.explicit_actuals(template, written, span)?;
        self.complete(template, given, span)
    }

    fn explicit_actuals(
        &mut self,
        template: TemplateId,
        written: List<TemplateArgument>,
        span: Span,
    ) -> Option<Deduced> {
        let parameters = &self.ast[self.tables.templates[template].primary.parameters];
        if written.len() > parameters.len() {
            return self.fail(span, "too many template arguments");
        }
        let mut given = Deduced::from_elem(None, parameters.len());
        for (index, &argument) in self.ast[written].iter().enumerate() {
            given[index] = Some(self.actual(template, parameters[index], argument)?);
        }
        Some(given)
    }

    fn actual(
        &mut self,
        template: TemplateId,
        parameter: TemplateParameter,
        written: TemplateArgument,
    ) -> Option<Actual> {
        // An alias has no specialisations to miss, so it can pass a format on.
        let is_alias =
            matches!(self.ast[self.tables.templates[template].primary.decl].kind, DeclKind::Alias { .. });
        match parameter.kind {
            TemplateParameterKind::Type if is_alias => self.type_argument(written).map(Actual::Type),
            TemplateParameterKind::Type => Some(Actual::Type(self.type_argument(written)?.without_format())),
            TemplateParameterKind::Value(_) => self.value_argument(written).map(Actual::Value),
            TemplateParameterKind::Template => match self.ast.path_of(written) {
                Some(path) => self.template_named(path).map(Actual::Template),
                None => self.fail(self.ast.span_of(written), "this template argument must be a template"),
            },
        }
    }

    /// Fills in the defaults, and converts each value to its parameter's type.
    fn complete(&mut self, template: TemplateId, given: Deduced, span: Span) -> Option<Actuals> {
        if given.iter().all(|actual| matches!(actual, Some(Actual::Type(_)))) {
            return given.into_iter().collect();
        }
        let key = (template, given);
        if let Some(known) = self.tables.instances.arguments.get(&key) {
            return Some(known.clone());
        }
        let actuals = self.instantiating(span, |this| {
            let primary = this.tables.templates[template].primary;
            let (viewpoint, mut actuals) = (this.bind_parameters(primary, &[]), Actuals::new());
            for (&parameter, &given) in this.ast[primary.parameters].iter().zip(&key.1) {
                let actual = given.or_else(|| this.default_actual(template, &actuals, span))?;
                actuals.push(this.bind_parameter(viewpoint, parameter, actual)?);
            }
            Some(actuals)
        })?;
        self.tables.instances.arguments.insert(key, actuals.clone());
        Some(actuals)
    }

    /// The default of the parameter that follows `earlier`, from whichever declaration gives it.
    fn default_actual(&mut self, id: TemplateId, earlier: &[Actual], span: Span) -> Option<Actual> {
        let (ast, template) = (self.ast, &self.tables.templates[id]);
        let primary = template.primary;
        let found =
            [&primary.parameters].into_iter().chain(&template.redeclarations).find_map(|&parameters| {
                let parameter = *ast[parameters].get(earlier.len())?;
                Some((parameters, parameter, parameter.default?))
            });
        let Some((parameters, parameter, default)) = found else {
            let name = self.text(ast[primary.parameters][earlier.len()].name.symbol);
            return self.fail(span, format!("the template argument `{name}` is neither given nor deduced"));
        };
        let viewpoint = self.bind_parameters(Generic { parameters, ..primary }, earlier);
        self.at(viewpoint, |this| this.actual(id, parameter, default))
    }

    /// The viewpoint inside `generic`, with its first parameters standing for `actuals`.
    pub(super) fn bind_parameters(&mut self, generic: Generic, actuals: &[Actual]) -> Viewpoint {
        let viewpoint =
            Viewpoint { scope: self.names.new_scope(generic.viewpoint.scope), ..generic.viewpoint };
        self.names.scopes[viewpoint.scope].is_dependent |= !generic.parameters.is_empty();
        for (&parameter, &actual) in self.ast[generic.parameters].iter().zip(actuals) {
            self.bind_parameter(viewpoint, parameter, actual);
        }
        viewpoint
    }

    /// Declares one parameter, and returns `actual` as the parameter's type has it.
    fn bind_parameter(
        &mut self,
        viewpoint: Viewpoint,
        parameter: TemplateParameter,
        actual: Actual,
    ) -> Option<Actual> {
        let (entity, actual) = match (actual, parameter.kind) {
            (Actual::Type(declared), _) => (Entity::Type(declared), actual),
            (Actual::Template(template), _) => (Entity::Template(template), actual),
            (Actual::Value(value), TemplateParameterKind::Value(written)) => {
                let ty = self.at(viewpoint, |this| this.resolve(written).ty);
                let numeric =
                    ty.numeric().filter(|numeric| !numeric.scalar.is_float() && numeric.form.count() == 1);
                let Some(numeric) = numeric else {
                    let message =
                        format!("a template's value must be an integer, not `{}`", self.type_name(ty));
                    return if ty == Type::ERROR { None } else { self.fail(self.ast[written].span, message) };
                };
                let bits = constant::convert(Scalar::Int64, numeric.scalar, value as u64);
                (Entity::Constant(ty, bits), Actual::Value(bits as i64))
            }
            (Actual::Value(_), _) => return None,
        };
        self.names.insert(viewpoint.scope, parameter.name, entity);
        Some(actual)
    }

    /// Runs `action` one instantiation deeper, apart from the current body, and ties its errors to `span`.
    pub(super) fn instantiating<R>(
        &mut self,
        span: Span,
        action: impl FnOnce(&mut Self) -> Option<R>,
    ) -> Option<R> {
        let instances = &mut self.tables.instances;
        let is_large = instances.entities.len() + instances.functions.len() >= MAX_INSTANCES
            || instances.growth > MAX_GROWTH;
        if self.context.instantiation_depth >= MAX_DEPTH || self.nesting >= ast::MAX_DEPTH || is_large {
            instances.exhausted_at.get_or_insert(span);
        }
        if instances.exhausted_at.is_some() {
            return None;
        }
        let first = self.diagnostics.len();
        self.nesting += 1;
        let result = self.in_scope(self.context.scope, |this| {
            this.context.instantiation_depth += 1;
            this.apart(action)
        });
        self.nesting -= 1;
        for diagnostic in &mut self.diagnostics[first..] {
            let is_new =
                diagnostic.span != span && diagnostic.notes.last().is_none_or(|note| note.span != span);
            if is_new && !span.is_none() && diagnostic.notes.len() < MAX_NOTES {
                *diagnostic = Diagnostic::note(diagnostic.clone(), span, "in the template that is used here");
            }
        }
        result
    }

    /// As [`Checker::instantiating`], for an instance that is kept: its errors are more than a candidate's.
    fn defining<R>(&mut self, span: Span, action: impl FnOnce(&mut Self) -> Option<R>) -> Option<R> {
        let (first, was_tentative) = (self.diagnostics.len(), std::mem::take(&mut self.context.is_tentative));
        let result = self.instantiating(span, action);
        self.context.is_tentative = was_tentative;
        if was_tentative {
            self.lasting_diagnostics.extend(self.diagnostics.drain(first..));
        }
        result
    }

    /// Runs `action`, and turns any error of its into `None` without reporting it.
    pub(super) fn tentatively<R>(&mut self, action: impl FnOnce(&mut Self) -> Option<R>) -> Option<R> {
        let (first, was_tentative) =
            (self.diagnostics.len(), std::mem::replace(&mut self.context.is_tentative, true));
        let result = action(self);
        self.context.is_tentative = was_tentative;
        let has_failed = self.diagnostics.drain(first..).any(|diagnostic| diagnostic.is_error());
        result.filter(|_| !has_failed)
    }

    /// The type that a struct or alias template gives. A struct is only named here: see [`Checker::define_lazily`].
    pub(super) fn instantiate_type(
        &mut self,
        template: TemplateId,
        segment: Segment,
    ) -> Option<DeclaredType> {
        let (primary, span) = (self.tables.templates[template].primary, segment.name.span);
        let key = (template, self.actuals(template, segment.arguments.unwrap_or_default(), span)?);
        if let Some(&Entity::Type(known)) = self.tables.instances.entities.get(&key) {
            return Some(known);
        }
        let declared = self.instantiating(span, |this| match this.ast[primary.decl].kind {
            DeclKind::Struct(written) => {
                let name = this.ast.last(written.name?).name;
                let text = format!("{}<{}>", this.text(name.symbol), this.actuals_text(&key.1));
                let (id, ty) = this.new_record(text, Role::Struct, primary.viewpoint.scope, name.span);
                let facts = &mut this.tables.records[id];
                (facts.instance, facts.completion) = (Some(key.clone()), Completion::AwaitedInstance);
                Some(ty.into())
            }
            DeclKind::Alias { ty, .. } => {
                let viewpoint = this.bind_parameters(primary, &key.1);
                let declared = this.at(viewpoint, |this| this.resolve(ty));
                this.at(viewpoint, |this| {
                    this.note_alias_attributes(declared.ty, this.ast[primary.decl].attributes)
                });
                (declared.ty != Type::ERROR).then_some(declared)
            }
            _ => None,
        })?;
        self.tables.instances.entities.insert(key, Entity::Type(declared));
        Some(declared)
    }

    /// The declaration that an instance is made from, and the arguments of that declaration's own parameters.
    pub(super) fn choose(&mut self, key: &InstanceKey, span: Span) -> Option<(Generic, Actuals)> {
        let template = &self.tables.templates[key.0];
        let (primary, candidates) = (template.primary, template.partial_specializations.clone());
        let (generic, actuals) = match self.tables.instances.explicit_specializations.get(key) {
            Some(&explicit) => (explicit, Actuals::new()),
            None => {
                let mut matches = self.matching(key.0, candidates, &key.1);
                if matches.iter().any(|(candidate, _)| !self.is_only_declared(candidate.generic)) {
                    matches.retain(|(candidate, _)| !self.is_only_declared(candidate.generic));
                }
                let Some(((best, actuals), others)) = matches.split_first() else {
                    return Some((primary, key.1.clone()));
                };
                if let Some((rival, _)) =
                    others.iter().find(|other| !is_more_specialized(&best.patterns, &other.0.patterns))
                {
                    let [first, second] =
                        [best, rival].map(|candidate| self.ast[candidate.generic.decl].span);
                    let error =
                        Diagnostic::error(span, "these template arguments fit two specialisations equally");
                    self.report(error.note(first, "this fits").note(second, "this fits as well"));
                }
                (best.generic, actuals.clone())
            }
        };
        if generic.viewpoint.position > self.context.point_of_use {
            let error = Diagnostic::error(
                self.ast[generic.decl].span,
                "this specialisation comes after a use that it would apply to",
            );
            self.report(error);
        }
        Some((generic, actuals))
    }

    /// Defines `ty` if it is a part of a template that has only been named so far.
    #[inline]
    pub(super) fn define_lazily(&mut self, ty: Type, span: Span) {
        if let Some(id) = self.program.types.record_id(ty)
            && matches!(
                self.tables.records[id].completion,
                Completion::AwaitedInstance | Completion::AwaitedMember(..)
            )
        {
            self.defining(span, |this| this.define_awaited(id, ty, span));
        }
    }

    fn define_awaited(&mut self, id: RecordId, ty: Type, span: Span) -> Option<()> {
        let (written, viewpoint) = match self.tables.records[id].completion {
            Completion::AwaitedMember(written, position) => {
                (written, Viewpoint { scope: self.tables.records[id].scope, position })
            }
            _ => self.choose_struct(id, span)?,
        };
        self.at(viewpoint, |this| this.define_struct(id, ty, written));
        self.initialise_members(id)
    }

    /// Picks the declaration that the instance `id` is made from, and puts its scope inside that declaration's.
    fn choose_struct(&mut self, id: RecordId, span: Span) -> Option<(ast::Struct, Viewpoint)> {
        let scope = self.tables.records[id].scope;
        let key = self.tables.records[id].instance.clone()?;
        let (generic, actuals) = self.choose(&key, span)?;
        let DeclKind::Struct(written @ ast::Struct { members: Some(_), .. }) = self.ast[generic.decl].kind
        else {
            return None;
        };
        // Choosing may have needed this very instance.
        if !matches!(self.tables.records[id].completion, Completion::AwaitedInstance) {
            return None;
        }
        let viewpoint = self.bind_parameters(generic, &actuals);
        self.names.scopes[scope].parent = Some(viewpoint.scope);
        self.names.scopes[scope].is_dependent = self.names.scopes[viewpoint.scope].is_dependent;
        self.tables.templates[key.0].records.push(id);
        self.note_struct_attributes(id, generic.decl);
        Some((written, viewpoint))
    }

    pub(super) fn instantiate_variable(&mut self, template: TemplateId, segment: Segment) -> Option<Entity> {
        let span = segment.name.span;
        let key = (template, self.actuals(template, segment.arguments.unwrap_or_default(), span)?);
        if let Some(&known) = self.tables.instances.entities.get(&key) {
            return Some(known);
        }
        let variable = self.defining(span, |this| {
            let (generic, actuals) = this.choose(&key, span)?;
            let (decl, viewpoint) = (&this.ast[generic.decl], this.bind_parameters(generic, &actuals));
            let DeclKind::Variable(written) = &decl.kind else { return None };
            Some(this.at(viewpoint, |this| this.variable_instance(decl, written)))
        })?;
        self.tables.instances.entities.insert(key, variable);
        Some(variable)
    }

    pub(super) fn actuals_text(&self, actuals: &[Actual]) -> String {
        /// The longest name of an instance, which keeps the names of nested instances from doubling at each level.
        const LONGEST: usize = 200;
        let text = |actual: &Actual| match *actual {
            Actual::Type(declared) => self.type_name(declared.ty).chars().take(LONGEST).collect(),
            Actual::Value(value) => value.to_string(),
            Actual::Template(template) => match self.ast[self.tables.templates[template].primary.decl].kind {
                DeclKind::Struct(ast::Struct { name: Some(path), .. }) => {
                    self.text(self.ast.last(path).name.symbol).into()
                }
                DeclKind::Alias { name, .. } => self.text(name.symbol).into(),
                _ => String::new(),
            },
        };
        actuals.iter().map(text).collect::<Vec<_>>().join(", ")
    }

    /// The instance of a function template that `name` means with arguments of these types; `None`, silently, if
    /// there is none. A specialisation can deduce from its `result` too.
    pub(super) fn instantiate_function(
        &mut self,
        template: TemplateId,
        name: Segment,
        types: &[Type],
        result: Option<Type>,
    ) -> Option<FunctionId> {
        let (generic, span) = (self.tables.templates[template].primary, name.name.span);
        let (written, patterns) =
            (self.function_of(generic)?, self.tables.templates[template].patterns.clone());
        if types.len() > patterns.len() {
            return None;
        }
        let explicit = name.arguments.unwrap_or_default();
        // The arguments that take part in deduction. The others may be converted.
        let deciding = || {
            let pairs = patterns.iter().zip(types).enumerate();
            pairs.filter(|(_, (pattern, _))| pattern.reveals(&|index| index >= explicit.len()))
        };
        let actuals = self.tentatively(|this| {
            let mut deduced = this.explicit_actuals(template, explicit, span)?;
            for (_, (pattern, &ty)) in deciding() {
                this.deduce_from_argument(pattern, this.concrete(ty), &mut deduced)?;
            }
            if let Some(result) = result {
                let pattern = this.patterns(generic, &[TemplateArgument::Type(written.result)]).pop()?;
                this.deduce_from_argument(&pattern, result, &mut deduced);
            }
            this.complete(template, deduced, span)
        })?;
        let id = self.function_instance((template, actuals), span)?;
        let parameters = &self.program.functions[id].parameters;
        let agrees = |index: usize, ty: Type| {
            self.base_path(self.concrete(ty).plain(), parameters[index].ty.plain()).is_some()
        };
        deciding().all(|(index, (_, &ty))| agrees(index, ty)).then_some(id)
    }

    fn function_instance(&mut self, key: InstanceKey, span: Span) -> Option<FunctionId> {
        if let Some(&known) = self.tables.instances.functions.get(&key) {
            return Some(known);
        }
        let generic = self.tables.templates[key.0].primary;
        let (function, facts) = self.tentatively(|this| {
            this.instantiating(span, |this| {
                let viewpoint = this.bind_parameters(generic, &key.1);
                this.signature(generic.decl, viewpoint)
            })
        })?;
        let id = self.add_function(Function { is_instance: true, ..function }, facts);
        self.tables.instances.origins.insert(id, key.clone());
        self.tables.instances.functions.insert(key, id);
        Some(id)
    }

    /// Notes a call, which is what makes an instance's body worth checking.
    pub(super) fn note_call(&mut self, function: FunctionId, span: Span) {
        if self.tables.functions[function].awaits_call && !self.context.is_unevaluated {
            self.tables.functions[function].awaits_call = false;
            let instantiation_depth = self.context.instantiation_depth;
            self.tables.instances.called.push(FirstCall { function, span, instantiation_depth });
        }
    }

    pub(super) fn check_instance(&mut self, call: FirstCall) {
        self.context.instantiation_depth = call.instantiation_depth;
        self.instantiating(call.span, |this| {
            this.find_definition(call.function);
            this.check_body(call.function)?;
            this.keep_body(call.function);
            Some(())
        });
    }

    pub(super) fn report_exhaustion(&mut self) {
        if let Some(span) = self.tables.instances.exhausted_at {
            let message = format!(
                "templates may nest {MAX_DEPTH} levels deep, counting the types and expressions between them, and have {MAX_INSTANCES} instances with {MAX_GROWTH} expressions at most"
            );
            self.error(span, message);
        }
    }
}
