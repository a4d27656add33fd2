//! The functions of work graphs, which are not supported but may share a file with other shaders.

use std::sync::Arc;

use frontend::arena::List;
use frontend::ast::{self, BaseType, DeclId, DeclKind, Literal, Name};

use super::Checker;
use super::entities::Sort;
use super::names::Builtin;
use super::tables::FunctionFacts;
use crate::{ExprKind, Function, FunctionId, StatementKind, Type};

impl Checker<'_> {
    /// Whether a function is a node shader, or takes the inputs or outputs of one.
    pub(super) fn is_for_work_graphs(&mut self, decl: DeclId, written: ast::Function) -> bool {
        let ast = self.ast;
        let is_node = ast[ast[decl].attributes].iter().any(|attribute| match ast[attribute.arguments] {
            [only] if self.text(attribute.name.symbol).eq_ignore_ascii_case("shader") => {
                matches!(ast[only].kind, ast::ExprKind::Literal(stage)
                    if matches!(ast[stage], Literal::String(text) if self.text(text) == "node"))
            }
            _ => false,
        });
        is_node
            || ast[written.parameters].iter().any(|&parameter| {
                let DeclKind::Variable(parameter) = ast[parameter].kind else { return false };
                let BaseType::Named(path) = ast[parameter.ty].base else { return false };
                let symbol = ast.last(path).name.symbol;
                matches!(self.builtin(symbol), Builtin::WorkGraphType) && !self.names.has(symbol, Sort::Type)
            })
    }

    /// Declares such a function so that no call finds it, with a body that is an error if it is an entry point.
    pub(super) fn declare_node_function(&mut self, decl: DeclId, name: Name) -> FunctionId {
        let written = self.ast[decl].attributes;
        let is_stage =
            |attribute: &ast::Attribute| self.text(attribute.name.symbol).eq_ignore_ascii_case("shader");
        let stage =
            self.ast[written].iter().position(is_stage).map_or(List::EMPTY, |at| written.slice(at..at + 1));
        let result = self.variable(name, Type::VOID.into(), List::EMPTY, stage);
        let body = self.apart(|this| {
            let message = this.program.symbols.intern("work graphs are not supported");
            let error = this.add(ExprKind::Unsupported(message), Type::VOID, name.span);
            this.body.root =
                this.block(name.span, |this| this.emit(StatementKind::Evaluate(error), name.span));
            Some(Arc::new(this.body.clone()))
        });
        let (viewpoint, home) = (self.viewpoint(self.context.scope), self.home());
        self.add_function(
            Function { result, this: None, home, is_instance: false, parameters: Vec::new(), body },
            FunctionFacts {
                viewpoint,
                body: None,
                defaults: (List::EMPTY, viewpoint),
                required: 0,
                awaits_call: false,
                is_pending: false,
            },
        )
    }
}
