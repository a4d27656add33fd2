//! Statements. Each is appended to the block that is open.

use frontend::ast::{self, StmtId, StmtKind};
use frontend::{Diagnostic, Span};
use smallvec::SmallVec;
use stdlib::Op;

use super::Checker;
use crate::{Block, Branch, ExprId, ExprKind, Hint, Statement, StatementKind, Type, Variable};

impl Checker<'_> {
    pub(super) fn emit(&mut self, kind: StatementKind, span: Span) {
        self.draft.statements.push(Statement { kind, span });
    }

    /// The statements that `fill` emits, as the block at `span`.
    pub(super) fn block(&mut self, span: Span, fill: impl FnOnce(&mut Self)) -> Block {
        let first = self.draft.statements.len();
        fill(self);
        Block { statements: self.body.statements.add(self.draft.statements.drain(first..)), span }
    }

    /// The statements of `written` if it is in braces, and otherwise itself, in the scope that is open.
    pub(super) fn block_of(&mut self, written: StmtId) -> Block {
        let ast = self.ast;
        self.block(ast[written].span, |this| match ast[written].kind {
            StmtKind::Block(statements) => {
                ast[statements].iter().for_each(|&statement| this.statement(statement))
            }
            _ => this.statement(written),
        })
    }

    /// Runs `action` in a scope of its own, whose names are then forgotten.
    pub(super) fn scoped<R>(&mut self, action: impl FnOnce(&mut Self) -> R) -> R {
        let (outer, first) = (self.context, self.locals.depth());
        self.context.block_start = first;
        let result = action(self);
        self.locals.truncate(first);
        self.context = outer;
        result
    }

    /// Checks code that runs only if `condition` is `wanted`.
    pub(super) fn only_if<R>(
        &mut self,
        condition: ExprId,
        wanted: bool,
        check: impl FnOnce(&mut Self) -> R,
    ) -> R {
        let was_dead = self.context.is_dead;
        self.context.is_dead |=
            matches!(self.body.exprs[condition].kind, ExprKind::Constant(bits) if (bits != 0) != wanted);
        let result = check(self);
        self.context.is_dead = was_dead;
        result
    }

    fn scoped_block(&mut self, written: StmtId) -> Block {
        self.scoped(|this| this.block_of(written))
    }

    /// Checks an `if` with all its `else if`s. `hint` is that of the first `if`.
    fn if_chain(
        &mut self,
        written: &[ast::IfBranch],
        otherwise: Option<StmtId>,
        hint: Hint,
    ) -> StatementKind {
        let (was_dead, mut branches, mut first_hint) =
            (self.context.is_dead, SmallVec::<[Branch; 2]>::new(), Some(hint));
        for &ast::IfBranch { condition, then, attributes, span } in written {
            let hint = first_hint.take().unwrap_or_else(|| self.hint(attributes));
            let condition = self.condition(condition);
            let then = self.only_if(condition, true, |this| this.scoped_block(then));
            self.context.is_dead = self.only_if(condition, false, |this| this.context.is_dead);
            branches.push(Branch { condition, then, hint, span });
        }
        let otherwise = otherwise.map_or(Block::EMPTY, |otherwise| self.scoped_block(otherwise));
        self.context.is_dead = was_dead;
        StatementKind::If { branches: self.body.branches.add(branches), otherwise }
    }

    pub(super) fn statement(&mut self, id: StmtId) {
        let ast = self.ast;
        let ast::Stmt { kind, attributes, span } = ast[id];
        let hint = if attributes.is_empty() { Hint::None } else { self.hint(attributes) };
        let kind = match kind {
            StmtKind::Empty | StmtKind::Deferred(_) => return,
            StmtKind::Block(_) => StatementKind::Block(self.scoped_block(id)),
            StmtKind::Decl(decls) => return self.declare_all(&ast[decls]),
            StmtKind::Expr(value) => StatementKind::Evaluate(self.discarded(value)),
            StmtKind::If { branches, otherwise } => self.if_chain(&ast[branches], otherwise, hint),
            StmtKind::For { init, condition, step, body } => {
                let check = |this: &mut Self| {
                    this.statement(init);
                    let condition = condition.map(|condition| this.condition(condition));
                    let step = step.map(|step| this.discarded(step));
                    StatementKind::Loop {
                        condition,
                        step,
                        body: this.loop_body(body),
                        tests_first: true,
                        hint,
                    }
                };
                match ast[init].kind {
                    StmtKind::Decl(_) if self.options.version < 2021 => self.leaking(check),
                    StmtKind::Decl(_) => StatementKind::Block(self.block(span, |this| {
                        let kind = this.scoped(check);
                        this.emit(kind, span);
                    })),
                    _ => check(self),
                }
            }
            StmtKind::While { condition, body } | StmtKind::DoWhile { body, condition } => {
                StatementKind::Loop {
                    condition: Some(self.condition(condition)),
                    step: None,
                    body: self.loop_body(body),
                    tests_first: matches!(kind, StmtKind::While { .. }),
                    hint,
                }
            }
            StmtKind::Switch { value, body } => self.scoped(|this| this.switch(value, body, hint)),
            StmtKind::Break if self.context.may_break => StatementKind::Break,
            StmtKind::Continue if self.context.may_continue => StatementKind::Continue,
            StmtKind::Break => {
                StatementKind::Evaluate(self.error(span, "`break` is outside any loop or `switch`"))
            }
            StmtKind::Continue => StatementKind::Evaluate(self.error(span, "`continue` is outside any loop")),
            StmtKind::Case(_) => StatementKind::Evaluate(
                self.error(span, "a label must stand in its `switch`, and not in a branch or loop"),
            ),
            StmtKind::Discard => StatementKind::Evaluate(self.operation(Op::Discard, Type::VOID, &[], span)),
            StmtKind::Return(value) => StatementKind::Return(self.returned(value, span)),
        };
        self.emit(kind, span);
    }

    /// Runs `action` for a `for` loop before HLSL 2021, where its variables outlive it and a later one may take their
    /// names.
    fn leaking<R>(&mut self, action: impl FnOnce(&mut Self) -> R) -> R {
        self.context.block_start = self.locals.depth();
        let result = action(self);
        self.context.block_start = self.locals.depth();
        result
    }

    fn loop_body(&mut self, body: StmtId) -> Block {
        self.scoped(|this| {
            (this.context.may_break, this.context.may_continue) = (true, true);
            this.block_of(body)
        })
    }

    fn condition(&mut self, condition: ast::ExprId) -> ExprId {
        let value = self.expression(condition);
        match self.ty(value).numeric() {
            Some(numeric) if numeric.form.count() > 1 => {
                let message = format!("a condition must be a scalar, not `{numeric}`");
                self.report(
                    Diagnostic::error(self.span(value), message).help("reduce it with `any` or `all`"),
                )
            }
            _ => self.coerce(value, Type::BOOL),
        }
    }

    /// Checks an expression whose value is not used.
    fn discarded(&mut self, written: ast::ExprId) -> ExprId {
        let value = self.expression(written);
        self.discard(value)
    }

    pub(super) fn discard(&mut self, value: ExprId) -> ExprId {
        let value = self.make_concrete(value);
        self.unfinished_access(value).map_or(value, |diagnostic| self.report(diagnostic))
    }

    fn returned(&mut self, value: Option<ast::ExprId>, span: Span) -> Option<ExprId> {
        let result @ Variable { ty, .. } = self.program.functions[self.context.function?].result;
        match (value, ty) {
            (None, Type::VOID | Type::ERROR) => None,
            (None, _) => {
                Some(self.error(span, format!("this function must return a `{}`", self.type_name(ty))))
            }
            (Some(value), Type::VOID) => {
                let value = self.expression(value);
                if !matches!(self.ty(value), Type::VOID | Type::ERROR) {
                    self.error(span, "a `void` function cannot return a value");
                }
                self.emit(StatementKind::Evaluate(value), span);
                None
            }
            (Some(value), _) => Some(self.initializer(value, &result)),
        }
    }
}
