//! Declares functions and methods, and checks their bodies.

use frontend::arena::List;
use frontend::ast::{self, DeclId, DeclKind, Modifiers, Name, StmtKind};
use frontend::{Diagnostic, define_id};

use super::Checker;
use super::names::{Entity, Kind, ScopeId};
use super::templates::TemplateId;
use super::types::Declared;
use crate::{Function, FunctionId, LocalId, Type, TypeKind, Variable};

define_id! { pub OverloadsId }

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Callee {
    Function(FunctionId),
    Template(TemplateId),
}

/// What only the checker needs to know about a function.
#[derive(Clone, Copy)]
pub struct Signature {
    /// Where its body and default arguments look names up.
    pub scope: ScopeId,
    /// The parameters of the declaration that gives default arguments.
    pub defaults: List<DeclId>,
    /// How many parameters have none.
    pub required: usize,
    pub body: Option<ast::StmtId>,
    /// Its first declaration, and the one with the body. They are numbered in the order of the source.
    pub first: DeclId,
    pub definition: DeclId,
    /// Part of a template, and not called so far.
    pub awaits_call: bool,
}

impl Checker<'_> {
    /// The functions that `scope` itself has under `name`, which may be none yet.
    pub(super) fn overloads_in(&mut self, scope: ScopeId, name: Name) -> OverloadsId {
        if let Some(Entity::Functions(set)) = self.names.own(scope, name.symbol, Kind::Value) {
            return set;
        }
        let set = self.overloads.push(Default::default());
        self.in_scope(scope, |this| this.bind(name, Entity::Functions(set)));
        set
    }

    pub(super) fn declare_function(&mut self, decl: DeclId) -> Option<()> {
        let DeclKind::Function(written) = self.ast[decl].kind else { return None };
        let name = self.ast.last(written.name).name;
        let qualifier = self.qualifier(written.name)?;
        let scope = qualifier.unwrap_or(self.context.scope);
        let is_operator = self
            .text(name.symbol)
            .strip_prefix("operator")
            .filter(|rest| !rest.starts_with(|c: char| c == '_' || c.is_alphanumeric()));
        match is_operator {
            Some(_) if self.options.version < 2021 => {
                return self.fail(name.span, "operators can be overloaded from `-HV 2021`");
            }
            Some(_) if self.names.scopes[scope].owner.is_none() => {
                return self.fail(name.span, "an operator must be a member of a struct");
            }
            Some(
                "" | "=" | "++" | "--" | "+=" | "-=" | "*=" | "/=" | "%=" | "<<=" | ">>=" | "&=" | "|="
                | "^=",
            ) => {
                return self.fail(name.span, "conversions, assignments and increments cannot be overloaded");
            }
            _ => {}
        }
        let (function, signature) = self.signature(decl, scope, self.names.scopes[scope].owner)?;
        let set = self.overloads_in(scope, name);
        let earlier = self.overloads[set].iter().find_map(|&callee| match callee {
            Callee::Function(id) if self.has_same_parameters(&self.program.functions[id], &function) => {
                Some(id)
            }
            _ => None,
        });
        let id = match earlier {
            Some(id) => self.redeclare(id, function, signature)?,
            None if qualifier.is_some() => {
                return self.fail(
                    name.span,
                    format!("no `{}` with these parameters was declared there", self.text(name.symbol)),
                );
            }
            None => {
                let id = self.add_function(function, signature);
                self.overloads[set].push(Callee::Function(id));
                id
            }
        };
        match signature.body {
            Some(_) if signature.awaits_call => {}
            Some(_) if self.context.open_struct.is_some() => self.methods_to_check.push(id),
            Some(_) => self.check_body(id),
            None => {}
        }
        Some(())
    }

    pub(super) fn add_function(&mut self, function: Function, signature: Signature) -> FunctionId {
        self.signatures.push(signature);
        self.program.functions.push(function)
    }

    /// Resolves a function's result and parameters in `scope`. `owner` is the struct that it is a member of.
    pub(super) fn signature(
        &mut self,
        decl: DeclId,
        scope: ScopeId,
        owner: Option<Type>,
    ) -> Option<(Function, Signature)> {
        let ast = self.ast;
        let DeclKind::Function(written) = ast[decl].kind else { return None };
        self.in_scope(scope, |this| {
            let declared = this.resolve(written.result);
            let result = this.variable(ast.last(written.name).name, declared, written.annotations, ast[decl].attributes);
            let parameters = ast[written.parameters].iter().filter_map(|&parameter| this.parameter(parameter)).collect();
            let is_required = |&decl: &DeclId| matches!(ast[decl].kind, DeclKind::Variable(variable) if variable.initializer.is_none());
            let required = ast[written.parameters].iter().rposition(is_required).map_or(0, |last| last + 1);
            let this_type = owner.filter(|_| !declared.modifiers.contains(Modifiers::STATIC));
            let awaits_call = this.context.instantiation_depth > 0;
            let signature = Signature { scope, defaults: written.parameters, required, body: written.body, first: decl, definition: decl, awaits_call };
            let is_at_file_scope = scope == ScopeId::default();
            Some((Function { result, this: this_type, is_at_file_scope, parameters, body: None }, signature))
        })
    }

    fn parameter(&mut self, decl: DeclId) -> Option<LocalId> {
        let DeclKind::Variable(written) = self.ast[decl].kind else { return None };
        let mut declared = self.resolve(written.ty);
        if !declared.modifiers.contains(Modifiers::OUT) {
            declared.modifiers |= Modifiers::IN;
        }
        let (types, span) = (&self.program.types, self.ast[decl].span);
        // A struct may still be open, and an array of resources may be unbounded.
        let is_exempt =
            matches!(types.kind(declared.ty), TypeKind::Record(_)) || types.holds_resources(declared.ty);
        if !is_exempt && self.require_complete(declared.ty, span).is_none() {
            declared = Declared { ty: Type::ERROR, ..declared };
        }
        let name =
            Name { span: if written.name.span.is_none() { span } else { written.name.span }, ..written.name };
        let variable = self.variable(name, declared, written.annotations, self.ast[decl].attributes);
        Some(self.program.locals.push(variable))
    }

    pub(super) fn has_same_parameters(&self, a: &Function, b: &Function) -> bool {
        let key = |&local: &LocalId| {
            let Variable { ty, enumeration, modifiers, .. } = self.program.locals[local];
            (ty, enumeration, modifiers.contains(Modifiers::OUT))
        };
        a.parameters.iter().map(key).eq(b.parameters.iter().map(key))
    }

    /// Merges a later declaration into an earlier one.
    pub(super) fn redeclare(
        &mut self,
        id: FunctionId,
        mut function: Function,
        signature: Signature,
    ) -> Option<FunctionId> {
        let (old, old_signature) = (&self.program.functions[id], self.signatures[id]);
        let problem = match function.result.ty {
            Type::ERROR => return None,
            ty if ty != old.result.ty => Some("differs only in its result type"),
            _ => (signature.body.is_some() && old_signature.body.is_some()).then_some("is defined twice"),
        };
        if let Some(problem) = problem {
            let message = format!("`{}` {problem}", self.text(function.result.name));
            self.report(
                Diagnostic::error(function.result.span, message)
                    .note(old.result.span, "the other one is here"),
            );
            return None;
        }
        if signature.body.is_some() {
            function.this = old.this;
            function.result.modifiers |= old.result.modifiers & Modifiers::PRECISE;
            if function.result.attributes.is_empty() {
                function.result.attributes = old.result.attributes;
            }
            self.program.functions[id] = function;
            self.signatures[id] = Signature {
                scope: signature.scope,
                body: signature.body,
                definition: signature.definition,
                ..old_signature
            };
        }
        if signature.required < old_signature.required {
            self.signatures[id] = Signature {
                defaults: signature.defaults,
                required: signature.required,
                ..self.signatures[id]
            };
        }
        Some(id)
    }

    pub(super) fn check_body(&mut self, id: FunctionId) {
        let ast = self.ast;
        let Signature { scope, body: Some(body), .. } = self.signatures[id] else { return };
        let StmtKind::Block(statements) = ast[body].kind else { return };
        let result = self.program.functions[id].result;
        if result.ty != Type::VOID {
            self.require_complete(result.ty, result.span);
        }
        let block = self.in_scope(scope, |this| {
            this.context.function = Some(id);
            for index in 0..this.program.functions[id].parameters.len() {
                let local = this.program.functions[id].parameters[index];
                let Variable { name, span, ty, .. } = this.program.locals[local];
                if this.record_id(ty).is_some() {
                    this.require_complete(ty, span);
                }
                this.bind(Name { symbol: name, span }, Entity::Local(local));
            }
            this.block(|this| ast[statements].iter().for_each(|&statement| this.statement(statement)))
        });
        self.program.functions[id].body = Some(block);
        if !matches!(result.ty, Type::VOID | Type::ERROR) && self.can_finish(block) {
            let message = format!("`{}` can reach its end without returning a value", self.text(result.name));
            self.error(result.span, message);
        }
    }
}
