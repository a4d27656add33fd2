//! Statements, as the IR's nested constructs.

use frontend::ast::Modifiers;
use sema::{Block, Branch, Case, ExprId, LocalId, Statement, StatementKind};
use stdlib::Op;

use super::Lowerer;
use super::place::Place;
use super::unroll_count::is_ended_by_count;
use crate::ir::{Flags, Function, Hint, Label, Span, Type, Value};

/// How deep the cases of a `switch` that run on into the next may nest.
const MAX_DEPTH: u32 = 512;
/// How deep the branches of a chain of `else if`s may nest. Those of a longer chain stand side by side.
const MAX_CHAIN_DEPTH: u32 = 64;

/// Neighbouring labels of a `switch`, with the statements that they share.
#[derive(Default)]
struct Arm {
    values: Vec<u64>,
    is_default: bool,
    body: Block,
    /// If the arm before runs on into this one: the block after which `body` stands.
    landing: Option<Label>,
}

impl Lowerer<'_> {
    fn block(&mut self, block: Block) {
        let (statements, outer) = (&self.body.statements[block.statements], self.b.scope);
        if statements.iter().any(|statement| matches!(statement.kind, StatementKind::Declare(..))) {
            self.b.scope = self.b.scopes().add_block(outer, block.span);
        }
        self.statements(block);
        self.b.scope = outer;
    }

    /// A function's outermost block, whose scope is that of the parameters. A debugger can stop at its closing brace, and
    /// see what the last statement did.
    pub(super) fn function_block(&mut self, block: Block) {
        self.statements(block);
        self.stop(Span { start: block.span.end.saturating_sub(1), ..block.span });
    }

    fn statements(&mut self, block: Block) {
        self.frame.depth += 1;
        for statement in &self.body.statements[block.statements] {
            if self.b.may_continue() {
                self.statement(statement);
            }
        }
        self.frame.depth -= 1;
    }

    fn statement(&mut self, statement: &Statement) {
        self.b.span = statement.span;
        if !matches!(
            statement.kind,
            StatementKind::Block(_) | StatementKind::If { .. } | StatementKind::Loop { .. }
        ) {
            self.stop(statement.span);
        }
        match statement.kind {
            StatementKind::Evaluate(expr) => _ = self.expr(expr),
            StatementKind::Declare(local, initializer) => {
                let value = initializer
                    .map(|expr| self.expr(expr))
                    .or_else(|| self.new_queries(self.body.locals[local].ty));
                self.declare(local, value);
            }
            StatementKind::Block(block) => self.block(block),
            StatementKind::If { branches, otherwise } => {
                self.if_chain(&self.body.branches[branches], otherwise)
            }
            StatementKind::Loop { condition, step, body, tests_first, hint } => {
                if condition.is_none() || !tests_first {
                    self.stop(statement.span);
                }
                let allowance = self.allowance(hint, statement);
                let label = self.b.open_loop(&[], hint);
                self.leave_unless(condition.filter(|_| tests_first), label);
                allowance.into_iter().for_each(|allowance| self.count_down(allowance, label));
                self.loop_body(body, label);
                step.into_iter().for_each(|step| _ = self.stop_and_evaluate(step));
                self.leave_unless(condition.filter(|_| !tests_first), label);
                self.b.span = statement.span;
                self.b.repeat(label, &[]);
                self.b.close(label);
            }
            StatementKind::Switch { selector, cases, hint } => {
                let selector = self.expr(selector);
                self.switch(selector, &self.body.cases[cases], hint);
            }
            StatementKind::Break => self.jump(self.frame.break_to),
            StatementKind::Continue => self.jump(self.frame.continue_to),
            StatementKind::Return(result) => self.return_from_function(result),
        }
    }

    fn if_chain(&mut self, branches: &[Branch], otherwise: Block) {
        let depth = self.frame.depth;
        if branches.len() > 1 && depth + branches.len() as u32 > MAX_CHAIN_DEPTH {
            return self.flat_if_chain(branches, otherwise);
        }
        let mut labels = Vec::new();
        for (index, branch) in (0..).zip(branches) {
            self.frame.depth = depth + index;
            labels.push(self.open_branch(branch));
            self.b.next_region();
        }
        self.block(otherwise);
        self.frame.depth = depth;
        labels.into_iter().rev().for_each(|label| _ = self.b.close(label));
    }

    /// `block done { if a { A; exit done }  if b { B; exit done }  C }`
    fn flat_if_chain(&mut self, branches: &[Branch], otherwise: Block) {
        let done = self.b.open_block();
        for branch in branches {
            let label = self.open_branch(branch);
            self.b.exit(done, &[]);
            self.b.close(label);
        }
        self.block(otherwise);
        self.b.close(done);
    }

    /// Opens an `if`, and fills its first region.
    fn open_branch(&mut self, branch: &Branch) -> Label {
        self.b.span = branch.span;
        self.stop(branch.span);
        let condition = self.expr(branch.condition);
        let label = self.b.open_if(condition, branch.hint);
        self.block(branch.then);
        label
    }

    /// Starts the life of a local or of an `in` parameter.
    pub(super) fn declare(&mut self, local: LocalId, value: Option<Value>) {
        let declared = &self.body.locals[local];
        self.note_coherence(declared);
        self.note_needs(declared.attributes);
        let is_precise = declared.modifiers.contains(Modifiers::PRECISE);
        let place = match value {
            Some(value) if !is_precise && !self.frame.written_locals[local.index()] => Place::Value(value),
            _ => {
                let ty = self.ty(declared.ty);
                let ty = value.map_or(ty, |value| self.b.ty(value));
                let variable = self.variable(ty, if is_precise { Flags::PRECISE } else { Flags::empty() });
                value.into_iter().for_each(|value| self.b.store(variable, value));
                Place::Memory(variable)
            }
        };
        self.describe_local(local, &place);
        self.frame.locals.insert(local, place);
    }

    fn jump(&mut self, label: Option<Label>) {
        self.b.exit(label.expect("sema allows a jump only where it has a target"), &[]);
    }

    fn return_from_function(&mut self, result: Option<ExprId>) {
        let value = result.map(|expr| self.expr(expr));
        let value =
            value.map(|value| if self.frame.has_precise_result { self.precise(value) } else { value });
        self.b.exit(Function::BODY, value.as_slice());
    }

    fn leave_unless(&mut self, condition: Option<ExprId>, label: Label) {
        let Some(condition) = condition else { return };
        let condition = self.stop_and_evaluate(condition);
        self.stay_if(condition, label);
    }

    fn stop_and_evaluate(&mut self, id: ExprId) -> Value {
        self.stop(self.body.exprs[id].span);
        self.expr(id)
    }

    /// A variable with the iterations that are left, if the `hint` of the loop `statement` is a count that ends it.
    fn allowance(&mut self, hint: Hint, statement: &Statement) -> Option<Value> {
        let Hint::Unroll(Some(count)) = hint else { return None };
        if !self.options.target.capabilities().obeys_unroll_count
            || !is_ended_by_count(self.program, self.body, statement, self.options)
        {
            return None;
        }
        let (variable, count) = (self.variable(Type::UINT, Flags::empty()), self.b.uint(count));
        self.b.store(variable, count);
        Some(variable)
    }

    fn count_down(&mut self, allowance: Value, label: Label) {
        let (left, none) = (self.b.load(allowance), self.b.uint(0));
        let has_more = self.b.op(Op::NotEqual, Type::BOOL, &[left, none]);
        self.stay_if(has_more, label);
        let left = self.with_constant(Op::Sub, left, 1);
        self.b.store(allowance, left);
    }

    fn stay_if(&mut self, condition: Value, label: Label) {
        let test = self.b.open_if(condition, Hint::None);
        self.b.next_region();
        self.b.exit(label, &[]);
        self.b.close(test);
    }

    fn loop_body(&mut self, body: Block, label: Label) {
        let iteration = self.b.open_block();
        let outer = (self.frame.break_to.replace(label), self.frame.continue_to.replace(iteration));
        self.block(body);
        (self.frame.break_to, self.frame.continue_to) = outer;
        self.b.close(iteration);
    }

    /// An arm that another runs on into has two ways in, so it stands after a block that both exit:
    ///
    /// ```text
    /// block done { block b { switch { 1: A; exit b  2: exit b  default: exit done } }  B }
    /// ```
    fn switch(&mut self, selector: Value, cases: &[Case], hint: Hint) {
        let mut arms = arms(cases);
        let (mut outermost, depth) = (None, self.frame.depth);
        for index in (1..arms.len()).rev() {
            if self.may_run_off(arms[index - 1].body) {
                self.frame.depth += 1;
                if self.frame.depth > MAX_DEPTH {
                    self.error(
                        self.b.span,
                        format!("cases that run on nest more than {MAX_DEPTH} deep here"),
                    );
                    break;
                }
                outermost.get_or_insert_with(|| self.b.open_block());
                arms[index].landing = Some(self.b.open_block());
            }
        }
        let values = arms.iter().filter(|arm| !arm.is_default).map(|arm| arm.values.clone()).collect();
        let switch = self.b.open_switch(selector, values, hint);
        let done = outermost.unwrap_or(switch);
        let outer = self.frame.break_to.replace(done);
        for index in (0..arms.len()).filter(|&index| !arms[index].is_default) {
            self.enter_arm(&arms[index..], done);
            self.b.next_region();
        }
        let default = arms.iter().position(|arm| arm.is_default).unwrap_or(arms.len());
        self.enter_arm(&arms[default..], done);
        self.b.close(switch);
        for (index, arm) in arms.iter().enumerate() {
            if let Some(landing) = arm.landing {
                self.b.close(landing);
                self.run_arm(&arms[index..], done);
            }
        }
        outermost.into_iter().for_each(|label| _ = self.b.close(label));
        (self.frame.break_to, self.frame.depth) = (outer, depth);
    }

    /// Goes to the first of `arms`, or past the `switch` if there is none.
    fn enter_arm(&mut self, arms: &[Arm], done: Label) {
        match arms.first() {
            Some(Arm { landing: None, .. }) => self.run_arm(arms, done),
            arm => self.b.exit(arm.and_then(|arm| arm.landing).unwrap_or(done), &[]),
        }
    }

    fn run_arm(&mut self, arms: &[Arm], done: Label) {
        self.block(arms[0].body);
        self.b.exit(arms.get(1).and_then(|next| next.landing).unwrap_or(done), &[]);
    }

    fn may_run_off(&self, block: Block) -> bool {
        self.body.statements[block.statements].iter().all(|statement| match statement.kind {
            StatementKind::Break | StatementKind::Continue | StatementKind::Return(_) => false,
            StatementKind::Block(block) => self.may_run_off(block),
            StatementKind::If { branches, otherwise } => {
                self.may_run_off(otherwise)
                    || self.body.branches[branches].iter().any(|branch| self.may_run_off(branch.then))
            }
            _ => true,
        })
    }
}

fn arms(cases: &[Case]) -> Vec<Arm> {
    let arm = |labels: &[Case]| Arm {
        values: labels.iter().filter_map(|case| case.value).collect(),
        is_default: labels.iter().any(|case| case.value.is_none()),
        body: labels[labels.len() - 1].body,
        landing: None,
    };
    cases.split_inclusive(|case| !case.body.is_empty()).map(arm).collect()
}
