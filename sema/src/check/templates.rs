//! Templates. One is kept as syntax, and is checked anew for each list of arguments, in a scope that
//! binds its parameters to them.

use frontend::arena::{Arena, List};
use frontend::ast::{self, DeclId, DeclKind, Modifiers, Path, TemplateArgument, TemplateParameter};
use frontend::{Diagnostic, Span, define_id};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Checker;
use super::functions::{Callee, OverloadsId};
use super::names::{Entity, Kind, ScopeId};
use super::types::Declared;
use crate::{ExprId, FunctionId, Role, Type, Variable, constant};

const MAX_DEPTH: u32 = 128;
const MAX_INSTANCES: usize = 50_000;
/// The most expressions that instances may add.
const MAX_GROWTH: usize = 2_000_000;

define_id! { pub TemplateId }

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Argument {
    Type(Declared),
    Value(i64),
}

pub type Arguments = SmallVec<[Argument; 3]>;

/// The arguments that are known so far, one slot for each parameter.
pub type Deduced = SmallVec<[Option<Argument>; 3]>;

/// A declaration with the parameters that it may name.
#[derive(Clone, Copy)]
pub struct Generic {
    pub parameters: List<TemplateParameter>,
    pub decl: DeclId,
    pub scope: ScopeId,
}

#[derive(Clone)]
pub struct Template {
    pub primary: Generic,
    /// The parameters of the first declaration, whose defaults hold for later ones.
    first_parameters: List<TemplateParameter>,
    /// A struct's explicit and partial specialisations, each with the arguments that it matches.
    specializations: Vec<(Generic, List<TemplateArgument>)>,
    /// The like for its members that are defined outside it.
    pub definitions: Vec<(Generic, List<TemplateArgument>)>,
}

#[derive(Clone, Default)]
pub struct Templates {
    pub all: Arena<TemplateId, Template>,
    types: FxHashMap<(TemplateId, Arguments), Declared>,
    functions: FxHashMap<(TemplateId, Arguments), FunctionId>,
    variables: FxHashMap<(TemplateId, Arguments), Entity>,
    /// The instances of function templates that were declared without a body.
    pub prototypes: FxHashMap<FunctionId, (TemplateId, Arguments)>,
    /// Instances that are called and not yet checked, with the call and its depth of instantiation.
    called: Vec<(FunctionId, Span, u32)>,
    /// How many expressions the finished instantiations have added.
    growth: usize,
    /// While one runs, how many expressions come from none.
    plain_exprs: Option<usize>,
    /// Where a limit was reached. Nothing is instantiated after that.
    pub exhausted_at: Option<Span>,
    /// The type that each struct or enum declaration made, the last time that it was checked.
    pub defined: FxHashMap<DeclId, Declared>,
}

impl Checker<'_> {
    pub(super) fn declare_template(
        &mut self,
        parameters: List<TemplateParameter>,
        decl: DeclId,
    ) -> Option<()> {
        let ast = self.ast;
        let generic = Generic { parameters, decl, scope: self.context.scope };
        match ast[decl].kind {
            _ if self.options.version < 2021 => {
                return self.fail(ast[decl].span, "templates need `-HV 2021`");
            }
            _ if self.is_outside_definition(generic) => self.add_definition(generic)?,
            DeclKind::Function(function) => self.declare_function_template(generic, function.name)?,
            DeclKind::Variable(ast::Variable { ty, name, qualifier: None, .. })
                if ast[ty].modifiers.contains(Modifiers::STATIC) =>
            {
                let template = self.add_template(generic);
                self.bind(name, Entity::VariableTemplate(template));
            }
            DeclKind::Alias { name, .. } => {
                let template = self.add_template(generic);
                self.bind(name, Entity::Template(template));
            }
            DeclKind::Struct(ast::Struct { name: Some(path), members, .. }) => {
                let ast::Segment { name, arguments } = ast.last(path);
                match (arguments, self.bound_here(name.symbol, Kind::Type)) {
                    (Some(arguments), _) => {
                        let template = self.template_named(path)?;
                        self.templates.all[template].specializations.push((generic, arguments));
                    }
                    (None, Some(Entity::Template(template))) if members.is_some() => {
                        self.templates.all[template].primary = generic
                    }
                    (None, Some(Entity::Template(_))) => {}
                    (None, _) => {
                        let template = self.add_template(generic);
                        self.bind(name, Entity::Template(template));
                    }
                }
            }
            _ => return self.fail(ast[decl].span, "this kind of template is not supported yet"),
        }
        Some(())
    }

    fn add_template(&mut self, primary: Generic) -> TemplateId {
        let (specializations, definitions) = (Vec::new(), Vec::new());
        self.templates.all.push(Template {
            primary,
            first_parameters: primary.parameters,
            specializations,
            definitions,
        })
    }

    pub(super) fn template_named(&mut self, path: Path) -> Option<TemplateId> {
        match self.find_path(path, Kind::Type)? {
            Some(Entity::Template(template)) => Some(template),
            _ => self.fail(self.ast.last(path).name.span, "this is not a template"),
        }
    }

    fn declare_function_template(&mut self, generic: Generic, path: Path) -> Option<()> {
        let name = self.ast.last(path).name;
        let scope = self.qualifier(path)?.unwrap_or(self.context.scope);
        let (generic, set) = (Generic { scope, ..generic }, self.overloads_in(scope, name));
        if generic.parameters.is_empty() {
            return self.specialise_function(generic, path, set);
        }
        let template = self.add_template(generic);
        self.overloads[set].push(Callee::Template(template));
        Some(())
    }

    pub(super) fn templates_in(&self, set: OverloadsId) -> SmallVec<[TemplateId; 4]> {
        let template = |&callee| match callee {
            Callee::Template(template) => Some(template),
            Callee::Function(_) => None,
        };
        self.overloads[set].iter().filter_map(template).collect()
    }

    pub(super) fn function_of(&self, generic: Generic) -> Option<ast::Function> {
        match self.ast[generic.decl].kind {
            DeclKind::Function(function) => Some(function),
            _ => None,
        }
    }

    /// `template<> float f<float>(float x) { … }`
    fn specialise_function(&mut self, generic: Generic, path: Path, set: OverloadsId) -> Option<()> {
        let (function, signature) =
            self.signature(generic.decl, generic.scope, self.names.scopes[generic.scope].owner)?;
        let declared = |&local| {
            let Variable { ty, enumeration, .. } = self.program.locals[local];
            Declared { enumeration, ..ty.into() }
        };
        let types: Vec<Declared> = function.parameters.iter().map(declared).collect();
        let segment = self.ast.last(path);
        for template in self.templates_in(set) {
            let instance = self.instantiate_function(
                template,
                segment.arguments.unwrap_or_default(),
                &types,
                segment.name.span,
            );
            if let Some(id) =
                instance.filter(|&id| self.has_same_parameters(&self.program.functions[id], &function))
            {
                self.signatures[id].body = None;
                return self.redeclare(id, function, signature).map(drop);
            }
        }
        self.fail(segment.name.span, "no function template matches this specialisation")
    }

    /// Evaluates the arguments that were written out, in the current scope.
    pub(super) fn explicit_arguments(
        &mut self,
        generic: Generic,
        written: List<TemplateArgument>,
        span: Span,
    ) -> Option<Deduced> {
        if written.len() > generic.parameters.len() {
            return self.fail(span, "too many template arguments");
        }
        let mut deduced = Deduced::from_elem(None, generic.parameters.len());
        for (index, &argument) in self.ast[written].iter().enumerate() {
            deduced[index] = Some(self.template_argument(self.ast[generic.parameters][index], argument)?);
        }
        Some(deduced)
    }

    fn template_argument(
        &mut self,
        parameter: TemplateParameter,
        written: TemplateArgument,
    ) -> Option<Argument> {
        match parameter.value_type {
            Some(_) => self.value_argument(written).map(Argument::Value),
            None => self.type_argument(written).map(Argument::Type),
        }
    }

    /// Fills in the defaults.
    pub(super) fn complete(
        &mut self,
        template: TemplateId,
        deduced: Deduced,
        span: Span,
    ) -> Option<Arguments> {
        let Template { primary, first_parameters, .. } = self.templates.all[template];
        let mut arguments = Arguments::new();
        for (index, argument) in deduced.into_iter().enumerate() {
            let with_default = [primary.parameters, first_parameters].into_iter().find_map(|parameters| {
                let parameter = *self.ast[parameters].get(index)?;
                Some((parameters, parameter, parameter.default?))
            });
            arguments.push(match (argument, with_default) {
                (Some(argument), _) => argument,
                (None, Some((parameters, parameter, default))) => {
                    let scope = self.bind_parameters(Generic { parameters, ..primary }, &arguments);
                    self.in_scope(scope, |this| this.template_argument(parameter, default))?
                }
                (None, None) => {
                    let name = self.text(self.ast[primary.parameters][index].name.symbol);
                    return self
                        .fail(span, format!("the template argument `{name}` is neither given nor deduced"));
                }
            });
        }
        Some(arguments)
    }

    pub(super) fn bind_parameters(&mut self, generic: Generic, arguments: &[Argument]) -> ScopeId {
        let scope = self.names.new_scope(generic.scope);
        for (parameter, &argument) in self.ast[generic.parameters].iter().zip(arguments) {
            let entity = match (argument, parameter.value_type) {
                (Argument::Type(declared), _) => Entity::Type(declared),
                (Argument::Value(value), written) => {
                    let ty = written.map(|written| self.in_scope(scope, |this| this.resolve(written).ty));
                    let scalar =
                        ty.and_then(Type::numeric).map_or(stdlib::Scalar::Int, |numeric| numeric.scalar);
                    Entity::Constant(
                        Type::scalar(scalar),
                        constant::convert(stdlib::Scalar::Int64, scalar, value as u64),
                        None,
                    )
                }
            };
            self.names.insert(scope, parameter.name, entity);
        }
        scope
    }

    /// Runs `action` one instantiation deeper than `depth`, and ties its errors to `span`.
    pub(super) fn instantiating<R>(
        &mut self,
        span: Span,
        depth: u32,
        action: impl FnOnce(&mut Self) -> Option<R>,
    ) -> Option<R> {
        let Templates { ref types, ref functions, ref variables, growth, plain_exprs, .. } = self.templates;
        let plain = plain_exprs.unwrap_or(self.program.exprs.len() - growth);
        let instances = types.len() + functions.len() + variables.len();
        let is_large = instances >= MAX_INSTANCES || self.program.exprs.len() - plain > MAX_GROWTH;
        if depth >= MAX_DEPTH || self.nesting >= frontend::ast::MAX_DEPTH || is_large {
            self.templates.exhausted_at.get_or_insert(span);
        }
        if self.templates.exhausted_at.is_some() {
            return None;
        }
        let (first, outer) = (self.diagnostics.len(), self.context.instantiation_depth);
        self.context.instantiation_depth = depth + 1;
        self.templates.plain_exprs = Some(plain);
        let result = action(self);
        (self.templates.growth, self.templates.plain_exprs) = (self.program.exprs.len() - plain, plain_exprs);
        self.context.instantiation_depth = outer;
        for diagnostic in self.diagnostics[first..].iter_mut().filter(|diagnostic| diagnostic.notes.len() < 4)
        {
            *diagnostic = Diagnostic::note(diagnostic.clone(), span, "in the template that is used here");
        }
        result
    }

    pub(super) fn instantiate_type(
        &mut self,
        template: TemplateId,
        written: List<TemplateArgument>,
        span: Span,
    ) -> Option<Declared> {
        let primary = self.templates.all[template].primary;
        let deduced = self.explicit_arguments(primary, written, span)?;
        let key = (template, self.complete(template, deduced, span)?);
        if let Some(&known) = self.templates.types.get(&key) {
            return Some(known);
        }
        self.instantiating(span, self.context.instantiation_depth, |this| {
            let specializations = this.templates.all[template].specializations.clone();
            let matches = this.matching(template, &specializations, &key.1);
            let (generic, arguments) = matches.into_iter().next().unwrap_or((primary, key.1.clone()));
            let scope = this.bind_parameters(generic, &arguments);
            match this.ast[generic.decl].kind {
                DeclKind::Struct(written) => {
                    let name = this.ast.last(written.name?).name;
                    let text = format!("{}<{}>", this.text(name.symbol), this.arguments_text(&key.1));
                    let (id, ty) = this.new_record(text, Role::Struct, scope, name.span);
                    this.records[id].instance = Some(key.clone());
                    this.templates.types.insert(key, ty.into());
                    this.in_scope(scope, |this| this.define_struct(id, ty, written));
                    for (definition, _) in this.templates.all[template].definitions.clone() {
                        this.initialise_member(id, definition);
                    }
                    Some(ty.into())
                }
                DeclKind::Alias { ty, .. } => Some(this.in_scope(scope, |this| this.resolve(ty))),
                _ => None,
            }
        })
    }

    pub(super) fn instantiate_variable(
        &mut self,
        template: TemplateId,
        segment: ast::Segment,
    ) -> Option<Entity> {
        let (generic, name) = (self.templates.all[template].primary, segment.name);
        let deduced = self.explicit_arguments(generic, segment.arguments.unwrap_or_default(), name.span)?;
        let key = (template, self.complete(template, deduced, name.span)?);
        if let Some(&known) = self.templates.variables.get(&key) {
            return Some(known);
        }
        self.instantiating(name.span, self.context.instantiation_depth, |this| {
            let scope = this.bind_parameters(generic, &key.1);
            this.in_scope(scope, |this| this.declare(generic.decl))?;
            let variable = this.names.own(scope, name.symbol, Kind::Value)?;
            this.templates.variables.insert(key, variable);
            Some(variable)
        })
    }

    fn arguments_text(&self, arguments: &[Argument]) -> String {
        /// Keeps the names of nested instances from doubling at each level.
        const LONGEST: usize = 200;
        let text = |argument: &Argument| match *argument {
            Argument::Type(declared) => self.type_name(declared.ty).chars().take(LONGEST).collect(),
            Argument::Value(value) => value.to_string(),
        };
        arguments.iter().map(text).collect::<Vec<_>>().join(", ")
    }

    /// Runs `action`, and turns any error of its into `None` without reporting it.
    pub(super) fn quietly<R>(&mut self, action: impl FnOnce(&mut Self) -> Option<R>) -> Option<R> {
        let first = self.diagnostics.len();
        let result = action(self);
        let has_failed = self.diagnostics.drain(first..).any(|diagnostic| diagnostic.is_error());
        result.filter(|_| !has_failed)
    }

    /// The instance that arguments of these types call for; `None`, silently, if there is none.
    pub(super) fn instantiate_function(
        &mut self,
        template: TemplateId,
        written: List<TemplateArgument>,
        types: &[Declared],
        span: Span,
    ) -> Option<FunctionId> {
        let (ast, generic) = (self.ast, self.templates.all[template].primary);
        let parameters = &ast[self.function_of(generic)?.parameters];
        let arguments = self.quietly(|this| {
            let mut deduced = this.explicit_arguments(generic, written, span)?;
            // A literal decides only what no other argument does.
            let is_literal = |ty: Type| ty.numeric().is_some_and(|numeric| numeric.scalar.is_literal());
            for takes_literals in [false, true] {
                for (&parameter, &given) in
                    parameters.iter().zip(types).filter(|(_, given)| is_literal(given.ty) == takes_literals)
                {
                    let DeclKind::Variable(parameter) = ast[parameter].kind else { continue };
                    this.deduce(
                        generic,
                        TemplateArgument::Type(parameter.ty),
                        Argument::Type(Declared { ty: this.concrete(given.ty), ..given }),
                        &mut deduced,
                    );
                }
            }
            this.complete(template, deduced, span)
        })?;
        let key = (template, arguments);
        if let Some(&known) = self.templates.functions.get(&key) {
            return Some(known);
        }
        let (function, signature) = self.instantiating(span, self.context.instantiation_depth, |this| {
            let scope = this.bind_parameters(generic, &key.1);
            this.quietly(|this| this.signature(generic.decl, scope, this.names.scopes[generic.scope].owner))
        })?;
        let id = self.add_function(function, signature);
        self.templates.prototypes.extend(signature.body.is_none().then(|| (id, key.clone())));
        self.templates.functions.insert(key, id);
        Some(id)
    }

    pub(super) fn template_scope(&self, template: TemplateId) -> ScopeId {
        self.templates.all[template].primary.scope
    }

    pub(super) fn template_span(&self, template: TemplateId) -> Span {
        self.function_of(self.templates.all[template].primary)
            .map_or(Span::NONE, |function| self.ast.last(function.name).name.span)
    }

    /// Notes a call, which is what makes an instance's body worth checking.
    pub(super) fn note_call(&mut self, function: FunctionId, call: ExprId) {
        let span = self.span(call);
        self.calls.push((self.context.function, function, span));
        if std::mem::take(&mut self.signatures[function].awaits_call) {
            self.templates.called.push((function, span, self.context.instantiation_depth));
        }
    }

    pub(super) fn check_instances(&mut self) {
        while let Some((function, span, depth)) = self.templates.called.pop() {
            self.instantiating(span, depth, |this| {
                if this.signatures[function].body.is_none() {
                    this.find_definition(function);
                }
                this.check_body(function);
                Some(())
            });
        }
        if let Some(span) = self.templates.exhausted_at {
            self.error(
                span,
                format!("templates may nest {MAX_DEPTH} deep and have {MAX_INSTANCES} instances with {MAX_GROWTH} expressions at most"),
            );
        }
    }
}
