//! Statements. Each is appended to the block that is open.

use frontend::arena::List;
use frontend::ast::{self, StmtId, StmtKind};
use frontend::{Diagnostic, Span};
use rustc_hash::FxHashMap;
use stdlib::{Form, Op, Scalar};

use super::{Checker, POISON};
use crate::{Block, Case, ExprId, ExprKind, Hint, Statement, StatementKind, Type};

impl Checker<'_> {
    pub(super) fn emit(&mut self, kind: StatementKind, span: Span) {
        self.statements.push(Statement { kind, span });
    }

    /// The statements that `fill` emits.
    pub(super) fn block(&mut self, fill: impl FnOnce(&mut Self)) -> Block {
        let first = self.statements.len();
        fill(self);
        self.program.statements.add(self.statements.drain(first..))
    }

    /// Forgets the names that `action` declares.
    fn scoped<R>(&mut self, action: impl FnOnce(&mut Self) -> R) -> R {
        let (outer, first) = (self.context, self.names.local_count());
        self.context.block_start = first;
        let result = action(self);
        self.names.drop_locals(first);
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
            matches!(self.program.exprs[condition].kind, ExprKind::Constant(bits) if (bits != 0) != wanted);
        let result = check(self);
        self.context.is_dead = was_dead;
        result
    }

    /// Whether what is being checked is known never to run.
    pub(super) fn is_unreachable(&self) -> bool {
        self.context.is_dead
            || self.statements.iter().any(|statement| !self.statement_exits(statement.kind).finishes)
    }

    fn branch(&mut self, statement: StmtId) -> Block {
        self.block(|this| this.scoped(|this| this.statement(statement)))
    }

    pub(super) fn statement(&mut self, id: StmtId) {
        let ast = self.ast;
        let ast::Stmt { kind, attributes, span } = ast[id];
        let hint = if attributes.is_empty() { Hint::None } else { self.hint(attributes) };
        let kind = match kind {
            StmtKind::Empty => return,
            StmtKind::Block(statements) => {
                return self
                    .scoped(|this| ast[statements].iter().for_each(|&statement| this.statement(statement)));
            }
            StmtKind::Decl(decls) => return self.declare_all(&ast[decls]),
            StmtKind::Expr(value) => StatementKind::Evaluate(self.discarded(value)),
            StmtKind::If { condition, then, otherwise } => {
                let condition = self.condition(condition);
                let then = self.only_if(condition, true, |this| this.branch(then));
                let otherwise =
                    otherwise.map(|otherwise| self.only_if(condition, false, |this| this.branch(otherwise)));
                StatementKind::If { condition, then, otherwise: otherwise.unwrap_or(List::EMPTY), hint }
            }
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
                if self.options.version >= 2021 { self.scoped(check) } else { self.leaking(check) }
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
            StmtKind::Case(_) => {
                StatementKind::Evaluate(self.error(span, "a label must stand directly in its `switch`"))
            }
            StmtKind::Discard => StatementKind::Evaluate(self.operation(Op::Discard, Type::VOID, &[], span)),
            StmtKind::Return(value) => StatementKind::Return(self.returned(value, span)),
        };
        self.emit(kind, span);
    }

    /// Before HLSL 2021 a `for` loop's variables outlive it, and a later one may take their names.
    fn leaking<R>(&mut self, action: impl FnOnce(&mut Self) -> R) -> R {
        self.context.block_start = self.names.local_count();
        let result = action(self);
        self.context.block_start = self.names.local_count();
        result
    }

    fn loop_body(&mut self, body: StmtId) -> Block {
        self.scoped(|this| {
            (this.context.may_break, this.context.may_continue) = (true, true);
            this.block(|this| this.statement(body))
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

    /// An expression whose value is not used.
    pub(super) fn discarded(&mut self, value: ast::ExprId) -> ExprId {
        let value = self.value(value);
        self.unfinished_access(value).map_or(value, |diagnostic| self.report(diagnostic))
    }

    fn returned(&mut self, value: Option<ast::ExprId>, span: Span) -> Option<ExprId> {
        let ty = self.program.functions[self.context.function?].result.ty;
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
            (Some(value), _) => Some(self.initializer(value, ty)),
        }
    }

    fn switch(&mut self, value: ast::ExprId, body: StmtId, hint: Hint) -> StatementKind {
        let ast = self.ast;
        let selector = self.selector(value);
        let StmtKind::Block(statements) = ast[body].kind else { return StatementKind::Evaluate(selector) };
        self.context.may_break = true;
        let is_label = |&statement: &StmtId| matches!(ast[statement].kind, StmtKind::Case(_));
        let (mut cases, mut seen) = (Vec::new(), FxHashMap::default());
        for run in ast[statements].chunk_by(|_, next| !is_label(next)) {
            let (label, rest) = run.split_at(usize::from(is_label(&run[0])));
            let body = self.case_body(rest);
            // What stands before the first label never runs.
            let Some(ast::Stmt { kind: StmtKind::Case(written), span, .. }) =
                label.first().map(|&label| ast[label])
            else {
                continue;
            };
            let value = match written.map(|written| self.scalar_constant(written, self.ty(selector))) {
                Some(None) => continue,
                value => value.flatten(),
            };
            if let Some(earlier) = seen.insert(value, span) {
                self.report(
                    Diagnostic::error(span, "this label is repeated").note(earlier, "it was here first"),
                );
            }
            cases.push(Case { value, body });
        }
        StatementKind::Switch { selector, cases: self.program.cases.add(cases), hint }
    }

    fn selector(&mut self, value: ast::ExprId) -> ExprId {
        let value = self.value(value);
        match self.ty(value).numeric() {
            Some(numeric) if numeric.form.count() == 1 => {
                let is_kept = numeric.scalar.is_integer()
                    && numeric.scalar.bits() >= 32
                    && !numeric.scalar.is_min_precision();
                self.cast(value, Type::of(if is_kept { numeric.scalar } else { Scalar::Int }, Form::Scalar))
            }
            _ if value == POISON => POISON,
            _ => self.error(self.span(value), "a `switch` needs an integer"),
        }
    }

    /// Later cases see this one's variables, so those are declared before the `switch`.
    fn case_body(&mut self, statements: &[StmtId]) -> Block {
        let first = self.statements.len();
        statements.iter().for_each(|&statement| self.statement(statement));
        let mut declarations = Vec::new();
        let checked = self.statements.split_off(first);
        let body = self.block(|this| {
            for statement in checked {
                match statement.kind {
                    StatementKind::Declare(local, value) => {
                        declarations
                            .push(Statement { kind: StatementKind::Declare(local, None), ..statement });
                        let place =
                            this.add(ExprKind::Local(local), this.program.locals[local].ty, statement.span);
                        value
                            .into_iter()
                            .for_each(|value| this.emit_assignment(place, value, statement.span));
                    }
                    _ => this.statements.push(statement),
                }
            }
        });
        self.statements.extend(declarations);
        body
    }

    /// Whether control can run off the end of a block.
    pub(super) fn can_finish(&self, block: Block) -> bool {
        self.exits(block).finishes
    }

    fn exits(&self, block: Block) -> Exits {
        let mut exits = Exits { finishes: true, ..Exits::default() };
        for statement in &self.program.statements[block] {
            let own = self.statement_exits(statement.kind);
            exits = Exits { finishes: false, ..exits }.or(own);
            if !exits.finishes {
                break;
            }
        }
        exits
    }

    fn statement_exits(&self, kind: StatementKind) -> Exits {
        let finishes = Exits { finishes: true, ..Exits::default() };
        let known = |condition| self.evaluate(condition).map(|value| value[0] != 0);
        match kind {
            StatementKind::Evaluate(_) | StatementKind::Declare(..) => finishes,
            StatementKind::Return(_) => Exits::default(),
            StatementKind::Break => Exits { breaks: true, ..Exits::default() },
            StatementKind::Continue => Exits { continues: true, ..Exits::default() },
            StatementKind::If { condition, then, otherwise, .. } => match known(condition) {
                Some(value) => self.exits(if value { then } else { otherwise }),
                None => self.exits(then).or(self.exits(otherwise)),
            },
            StatementKind::Loop { condition, body, tests_first, .. } => {
                let body = self.exits(body);
                let is_endless = condition.is_none_or(|condition| known(condition) == Some(true));
                let is_tested = tests_first || body.finishes || body.continues;
                Exits { finishes: body.breaks || (is_tested && !is_endless), ..Exits::default() }
            }
            StatementKind::Switch { selector, cases, .. } => {
                let cases = &self.program.cases[cases];
                let all = cases.iter().fold(Exits::default(), |all, case| {
                    Exits { finishes: false, ..all }.or(self.exits(case.body))
                });
                // A switch on an enum is taken to name all that it can be.
                let has_default =
                    cases.iter().any(|case| case.value.is_none()) || self.enum_of(selector).is_some();
                Exits { finishes: all.finishes || all.breaks || !has_default, breaks: false, ..all }
            }
        }
    }
}

/// The ways, other than `return`, in which control can leave a statement.
#[derive(Clone, Copy, Default)]
struct Exits {
    finishes: bool,
    breaks: bool,
    continues: bool,
}

impl Exits {
    fn or(self, other: Exits) -> Exits {
        Exits {
            finishes: self.finishes | other.finishes,
            breaks: self.breaks | other.breaks,
            continues: self.continues | other.continues,
        }
    }
}
