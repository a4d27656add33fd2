//! Declares functions and methods, and checks their bodies.

use std::sync::Arc;

use frontend::Diagnostic;
use frontend::ast::{DeclId, DeclKind, Modifiers, Name};

use super::Checker;
use super::entities::{Callee, DeclaredType, Entity, Position, Viewpoint};
use super::tables::FunctionFacts;
use crate::{Function, FunctionId, Type, TypeKind, Variable};

impl Function {
    /// Whether a call could not tell the two apart.
    pub(super) fn has_same_parameters(&self, other: &Function) -> bool {
        let key = |parameter: &Variable| {
            (parameter.ty, parameter.modifiers & (Modifiers::IN | Modifiers::OUT | Modifiers::GROUPSHARED))
        };
        self.parameters.iter().map(key).eq(other.parameters.iter().map(key))
    }
}

impl Checker<'_> {
    pub(super) fn declare_function(&mut self, decl: DeclId) -> Option<FunctionId> {
        let DeclKind::Function(written) = self.ast[decl].kind else { return None };
        let name = self.ast.last(written.name).name;
        if self.is_for_work_graphs(decl, written) {
            return Some(self.declare_node_function(decl, name));
        }
        let qualifier = self.qualifier(written.name)?;
        let scope = qualifier.unwrap_or(self.context.scope);
        self.check_operator(name, self.names.owner(scope))?;
        let (function, mut facts) =
            self.signature(decl, Viewpoint { scope, position: self.context.position })?;
        facts.defaults.1 = self.viewpoint(scope);
        let (set, position) = (self.overloads_in(scope, name), self.names.stamp(scope));
        // The body sees the function itself.
        facts.viewpoint = self.viewpoint(scope);
        let id = match self.earlier_declaration(set, &function) {
            Some(id) => {
                self.redeclare(id, function, facts)?;
                self.index_overload(set, Callee::Function(id), position);
                id
            }
            None if qualifier.is_some() => {
                let message =
                    format!("no `{}` with these parameters was declared there", self.text(name.symbol));
                return self.fail(name.span, message);
            }
            None => {
                let id = self.add_function(function, facts);
                self.add_overload(set, Callee::Function(id), position);
                id
            }
        };

        if facts.body.is_some() && !self.tables.functions[id].awaits_call {
            self.tables.unchecked.push_back(id);
            self.tables.functions[id].is_pending = true;
        }
        Some(id)
    }

    /// Declares a prototype inside a body, which names a function of the namespace around it.
    pub(super) fn declare_local_prototype(&mut self, decl: DeclId, name: Name) -> Option<()> {
        let id =
            self.in_scope(self.names.namespace_of(self.context.scope), |this| this.declare_function(decl))?;
        let set = self.local_overloads(name);
        self.add_overload(set, Callee::Function(id), Position::START);
        Some(())
    }

    /// Refuses the operators that cannot be overloaded as members of `owner`. Any other name passes.
    fn check_operator(&mut self, name: Name, owner: Option<Type>) -> Option<()> {
        let spelling = self.text(name.symbol).strip_prefix("operator");
        let problem =
            match spelling.filter(|rest| !rest.starts_with(|c: char| c == '_' || c.is_alphanumeric())) {
                Some(_) if self.options.version < 2021 => "operators can be overloaded from `-HV 2021`",
                Some(_) if owner.is_none() => "an operator must be a member of a struct",
                Some(
                    "" | "=" | "++" | "--" | "+=" | "-=" | "*=" | "/=" | "%=" | "<<=" | ">>=" | "&=" | "|="
                    | "^=",
                ) => "conversions, assignments and increments cannot be overloaded",
                _ => return Some(()),
            };
        self.fail(name.span, problem)
    }

    pub(super) fn add_function(&mut self, function: Function, facts: FunctionFacts) -> FunctionId {
        self.tables.functions.push(facts);
        self.program.functions.push(function)
    }

    /// Resolves the result and the parameters of a function that stands at `viewpoint`.
    pub(super) fn signature(
        &mut self,
        decl: DeclId,
        viewpoint: Viewpoint,
    ) -> Option<(Function, FunctionFacts)> {
        let ast = self.ast;
        let DeclKind::Function(written) = ast[decl].kind else { return None };
        let (result, parameters) = self.at(viewpoint, |this| {
            let (name, declared) = (ast.last(written.name).name, this.resolve(written.result));
            let result = this.variable(name, declared, written.annotations, ast[decl].attributes);
            (
                result,
                ast[written.parameters].iter().filter_map(|&parameter| this.parameter(parameter)).collect(),
            )
        });
        let is_required =
            |&decl: &DeclId| matches!(ast[decl].kind, DeclKind::Variable(it) if it.initializer.is_none());
        let facts = FunctionFacts {
            viewpoint,
            body: written.body,
            defaults: (written.parameters, viewpoint),
            required: ast[written.parameters].iter().rposition(is_required).map_or(0, |last| last + 1),
            awaits_call: self.context.instantiation_depth > 0,
            is_pending: false,
        };
        let this =
            self.names.owner(viewpoint.scope).filter(|_| !result.modifiers.contains(Modifiers::STATIC));
        let home = self.names.scopes[viewpoint.scope].home;
        Some((Function { result, this, home, is_instance: false, parameters, body: None }, facts))
    }

    fn parameter(&mut self, decl: DeclId) -> Option<Variable> {
        let DeclKind::Variable(written) = self.ast[decl].kind else { return None };
        let mut declared = self.resolve(written.ty);
        if declared.modifiers.contains(Modifiers::GROUPSHARED) {
            declared.modifiers |= Modifiers::IN | Modifiers::OUT;
        }
        if !declared.modifiers.contains(Modifiers::OUT) {
            declared.modifiers |= Modifiers::IN;
        }
        let (types, span) = (&self.program.types, self.ast[decl].span);
        // A struct may still be open, and an array of resources may be unbounded.
        let is_exempt =
            matches!(types.kind(declared.ty), TypeKind::Record(_)) || types.holds_resources(declared.ty);
        if !is_exempt && self.require_complete(declared.ty, span).is_none() {
            declared = DeclaredType { ty: Type::ERROR, ..declared };
        }
        let name =
            Name { span: if written.name.span.is_none() { span } else { written.name.span }, ..written.name };
        Some(self.variable(name, declared, written.annotations, self.ast[decl].attributes))
    }

    /// Merges a later declaration into an earlier one.
    pub(super) fn redeclare(
        &mut self,
        id: FunctionId,
        mut function: Function,
        facts: FunctionFacts,
    ) -> Option<FunctionId> {
        let (old, old_facts) = (&self.program.functions[id], &mut self.tables.functions[id]);
        let problem = match function.result.ty {
            Type::ERROR => return None,
            ty if ty != old.result.ty => Some("differs only in its result type"),
            _ => (facts.body.is_some() && old_facts.body.is_some()).then_some("is defined twice"),
        };
        if let Some(problem) = problem {
            let message = format!("`{}` {problem}", self.program.symbols.text(function.result.name));
            let error = Diagnostic::error(function.result.span, message);
            self.diagnostics.push(error.note(old.result.span, "the other one is here"));
            return None;
        }
        if facts.required < old_facts.required {
            (old_facts.defaults, old_facts.required) = (facts.defaults, facts.required);
        }
        if facts.body.is_some() {
            function.this = old.this;
            function.result.modifiers |= old.result.modifiers & Modifiers::PRECISE;
            if function.result.attributes.is_empty() {
                function.result.attributes = old.result.attributes;
            }
            (old_facts.viewpoint, old_facts.body) = (facts.viewpoint, facts.body);
            self.program.functions[id] = function;
        }
        Some(id)
    }

    /// Checks a function that is in no template, and stores its body if that is to be kept.
    pub(super) fn check_function(&mut self, id: FunctionId, is_kept: bool) {
        self.context.point_of_use = self.tables.functions[id].viewpoint.position;
        self.apart(|this| {
            if this.check_body(id).is_some() && is_kept {
                this.keep_body(id);
            }
        });
    }

    pub(super) fn keep_body(&mut self, id: FunctionId) {
        self.program.functions[id].body = Some(Arc::new(self.body.clone()));
    }

    /// Builds the body of `id` in the current one, which is empty. `None` if it has none.
    pub(super) fn check_body(&mut self, id: FunctionId) -> Option<()> {
        let (viewpoint, written) = (self.tables.functions[id].viewpoint, self.tables.functions[id].body?);
        let result = self.program.functions[id].result;
        self.body.root = self.at(viewpoint, |this| {
            this.context.function = Some(id);
            if result.ty != Type::VOID {
                this.require_complete(result.ty, result.span);
            }
            for index in 0..this.program.functions[id].parameters.len() {
                let parameter @ Variable { name, span, ty, .. } =
                    this.program.functions[id].parameters[index];
                if this.program.types.record_id(ty).is_some() {
                    this.require_complete(ty, span);
                }
                let local = this.body.locals.push(parameter);
                this.bind(Name { symbol: name, span }, Entity::Local(local));
            }
            this.block_of(written)
        });
        if !matches!(result.ty, Type::VOID | Type::ERROR) && self.can_finish(self.body.root) {
            let message = format!("`{}` can reach its end without returning a value", self.text(result.name));
            self.diagnostics.push(Diagnostic::error(result.span, message));
        }
        Some(())
    }
}
