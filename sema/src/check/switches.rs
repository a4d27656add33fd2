//! `switch` statements.

use frontend::ast::{self, StmtId, StmtKind};
use frontend::{Diagnostic, Span};
use rustc_hash::FxHashMap;
use stdlib::{Form, Scalar};

use super::Checker;
use crate::{Case, ExprId, ExprKind, Hint, Statement, StatementKind, Type};

/// A `switch` whose statements are being checked.
struct OpenSwitch {
    selector: Type,
    /// Where the statements of the latest label start, among those of the open blocks.
    first: usize,
    /// The latest label's value, and its span so far. Statements with no valid label before them never run.
    label: Option<(Option<u64>, Span)>,
    cases: Vec<Case>,
    seen: FxHashMap<Option<u64>, Span>,
    /// The declarations of the cases' variables. They go before the `switch`, since later cases see an earlier one's.
    declarations: Vec<Statement>,
}

impl Checker<'_> {
    pub(super) fn switch(&mut self, value: ast::ExprId, body: StmtId, hint: Hint) -> StatementKind {
        let selector = self.selector(value);
        self.context.may_break = true;
        let (first, cases, seen, declarations) =
            (self.draft.statements.len(), Vec::new(), FxHashMap::default(), Vec::new());
        let mut open =
            OpenSwitch { selector: self.ty(selector), first, label: None, cases, seen, declarations };
        self.switch_item(body, &mut open);
        self.close_case(&mut open);
        self.draft.statements.extend(open.declarations);
        StatementKind::Switch { selector, cases: self.body.cases.add(open.cases), hint }
    }

    fn selector(&mut self, value: ast::ExprId) -> ExprId {
        let value = self.value(value);
        match self.ty(value).numeric() {
            Some(numeric) if numeric.form.count() == 1 => {
                let is_kept = numeric.scalar.is_integer()
                    && numeric.scalar.bits() >= 32
                    && !numeric.scalar.is_min_precision();
                match self.ty(value).enumeration() {
                    Some(_) if is_kept => value,
                    _ => self.cast(
                        value,
                        Type::of(if is_kept { numeric.scalar } else { Scalar::Int }, Form::Scalar),
                    ),
                }
            }
            _ if self.is_mistake(value) => value,
            _ => self.error(self.span(value), "a `switch` needs an integer"),
        }
    }

    /// Whether `statement` is a label, or a block with one that no branch or loop holds.
    fn has_label(&self, statement: StmtId) -> bool {
        match self.ast[statement].kind {
            StmtKind::Case(_) => true,
            StmtKind::Block(statements) => self.ast[statements].iter().any(|&inner| self.has_label(inner)),
            _ => false,
        }
    }

    fn switch_item(&mut self, id: StmtId, open: &mut OpenSwitch) {
        let ast::Stmt { kind, span, .. } = self.ast[id];
        match kind {
            StmtKind::Case(written) => self.open_case(written, span, open),
            StmtKind::Block(statements) if self.has_label(id) => {
                self.scoped(|this| {
                    this.ast[statements].iter().for_each(|&inner| this.switch_item(inner, open))
                });
            }
            _ => {
                self.statement(id);
                open.label.iter_mut().for_each(|(_, label)| label.end = span.end);
            }
        }
    }

    fn open_case(&mut self, written: Option<ast::ExprId>, span: Span, open: &mut OpenSwitch) {
        self.close_case(open);
        let value = match written.map(|written| self.scalar_constant(written, open.selector)) {
            Some(None) => return,
            value => value.flatten(),
        };
        if let Some(earlier) = open.seen.insert(value, span) {
            self.report(Diagnostic::error(span, "this label is repeated").note(earlier, "it was here first"));
        }
        open.label = Some((value, span));
    }

    /// Makes a case of the statements since the latest label.
    fn close_case(&mut self, open: &mut OpenSwitch) {
        let (label, checked) = (open.label.take(), self.draft.statements.split_off(open.first));
        let body = self.block(label.map_or(Span::NONE, |(_, span)| span), |this| {
            for statement in checked {
                let StatementKind::Declare(local, value) = statement.kind else {
                    this.draft.statements.push(statement);
                    continue;
                };
                open.declarations.push(Statement { kind: StatementKind::Declare(local, None), ..statement });
                let place = this.add(ExprKind::Local(local), this.body.locals[local].ty, statement.span);
                value.into_iter().for_each(|value| this.emit_assignment(place, value, statement.span));
            }
        });
        open.cases.extend(label.map(|(value, _)| Case { value, body }));
    }
}
