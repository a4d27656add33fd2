//! Statements.

use chumsky::prelude::*;
use smallvec::SmallVec;

use super::input::{Parsed, Steps, Stream, items, nested, parenthesised, scoped, token};
use super::{ParseState, annotation, declaration, expression};
use crate::Span;
use crate::arena::List;
use crate::ast::{DeclKind, ExprId, ExprKind, IfBranch, StmtId, StmtKind};
use crate::token::Kind;

fn statement(input: &mut Stream) -> Parsed<StmtId> {
    nested(input, |input| {
        let attributes = annotation::attributes(input)?;
        let start = input.position();
        if input.state().starts_declaration(start) {
            let decls = declaration::after_attributes(input, attributes)?;
            let kind = StmtKind::Decl(input.state().ast.decl_lists.add(decls));
            return Ok(finish(input, kind, start));
        }
        let (variable, id) = match input.kind() {
            Kind::If => scoped(input, if_statement)?,
            Kind::Switch => scoped(input, switch)?,
            Kind::While => scoped(input, while_loop)?,
            Kind::For => (None, scoped(input, for_loop)?),
            Kind::OpenBrace => (None, block(input)?),
            _ => (None, plain(input).map(|kind| finish(input, kind, start))?),
        };
        let state = input.state();
        state.ast.stmts[id].attributes = state.ast.attributes.add(attributes);
        Ok(variable.map_or(id, |variable| state.block_of([variable, id], state.ast[id].span)))
    })
}

fn finish(input: &mut Stream, kind: StmtKind, start: usize) -> StmtId {
    let span = input.since(start);
    input.state().stmt(kind, span)
}

/// The statements that open no scope.
fn plain(input: &mut Stream) -> Parsed<StmtKind> {
    let (value, end) = (custom(expression::any), token(Kind::Semicolon));
    let next = input.kind();
    let keyword = token(next);
    let word = |kind| keyword.then(end).to(kind);
    match next {
        Kind::Semicolon => input.parse(end.to(StmtKind::Empty)),
        Kind::Break => input.parse(word(StmtKind::Break)),
        Kind::Continue => input.parse(word(StmtKind::Continue)),
        Kind::Discard => input.parse(word(StmtKind::Discard)),
        Kind::Return => input.parse(value.or_not().delimited_by(keyword, end).map(StmtKind::Return)),
        Kind::Case => {
            input.parse(value.delimited_by(keyword, token(Kind::Colon)).map(Some).map(StmtKind::Case))
        }
        Kind::Default => input.parse(keyword.then(token(Kind::Colon)).to(StmtKind::Case(None))),
        Kind::Do => input.parse(
            keyword
                .ignore_then(custom(body))
                .then(parenthesised(value).delimited_by(token(Kind::While), end))
                .map(|(body, condition)| StmtKind::DoWhile { body, condition }),
        ),
        _ => input.parse(value.then_ignore(end).map(StmtKind::Expr)),
    }
}

pub fn block(input: &mut Stream) -> Parsed<StmtId> {
    let start = input.position();
    let mut statements = SmallVec::<[StmtId; 16]>::new();
    input.expect(Kind::OpenBrace)?;
    scoped(input, |input| {
        items(input, usize::MAX, custom(statement), |statement| statements.push(statement))
    })?;
    input.expect(Kind::CloseBrace)?;
    let span = input.since(start);
    Ok(input.state().block_of(statements.iter().copied(), span))
}

/// The statement that another controls. Any labels before it come with it, in a block.
fn body(input: &mut Stream) -> Parsed<StmtId> {
    let start = input.position();
    let mut labels = Vec::new();
    while matches!(input.kind(), Kind::Case | Kind::Default) {
        labels.push(statement(input)?);
    }
    let body = scoped(input, statement)?;
    let span = input.since(start);
    Ok(if labels.is_empty() { body } else { input.state().block_of(labels.into_iter().chain([body]), span) })
}

/// A condition, with the declaration of its variable if it is `T x = ..`.
fn condition(input: &mut Stream) -> Parsed<(Option<StmtId>, ExprId)> {
    let start = input.position();
    if !input.state().starts_declaration(start) {
        return Ok((None, expression::any(input)?));
    }
    let variable = declaration::condition_variable(input)?;
    let span = input.since(start);
    let state = input.state();
    let decl = state.decl(DeclKind::Variable(variable), List::EMPTY, span);
    let (decls, path) = (state.ast.decl_lists.add([decl]), state.simple_path(variable.name));
    Ok((Some(state.stmt(StmtKind::Decl(decls), span)), state.expr(ExprKind::Path(path), variable.name.span)))
}

/// A statement, after the declaration of its condition's variable.
type AfterVariable = (Option<StmtId>, StmtId);

fn if_statement(input: &mut Stream) -> Parsed<AfterVariable> {
    let start = input.position();
    let (mut branches, mut variable) = (SmallVec::<[IfBranch; 2]>::new(), None);
    let otherwise = loop {
        let (declared, head) = if_head(input)?;
        variable = variable.or(declared);
        branches.push(head(body(input)?));
        if !input.eat(Kind::Else) {
            break None;
        }
        let next = input.position();
        if !input.state().continues_if_chain(next) {
            break Some(body(input)?);
        }
    };
    Ok((variable, finish_if(input, &mut branches, otherwise, start)))
}

/// `[attributes] if (condition)`: the condition's variable, and what makes a branch of the statement after it.
fn if_head(input: &mut Stream) -> Parsed<(Option<StmtId>, impl FnOnce(StmtId) -> IfBranch + use<>)> {
    let attributes = annotation::attributes(input)?;
    let (span, attributes) = (input.ahead(0).span, input.state().ast.attributes.add(attributes));
    let (variable, condition) = input.parse(token(Kind::If).ignore_then(parenthesised(custom(condition))))?;
    Ok((variable, move |then| IfBranch { condition, then, attributes, span }))
}

fn finish_if(
    input: &mut Stream,
    branches: &mut [IfBranch],
    otherwise: Option<StmtId>,
    start: usize,
) -> StmtId {
    let end = input.since(start).end;
    branches.iter_mut().for_each(|branch| branch.span.end = end);
    let branches = input.state().ast.branches.add(branches.iter().copied());
    finish(input, StmtKind::If { branches, otherwise }, start)
}

fn switch(input: &mut Stream) -> Parsed<AfterVariable> {
    let start = input.position();
    let head = token(Kind::Switch).ignore_then(parenthesised(custom(condition)));
    let ((variable, value), mut body) = input.parse(head.then(custom(body)))?;
    let state = input.state();
    if !matches!(state.ast[body].kind, StmtKind::Block(_)) {
        body = state.block_of([body], state.ast[body].span);
    }
    Ok((variable, finish(input, StmtKind::Switch { value, body }, start)))
}

fn while_loop(input: &mut Stream) -> Parsed<AfterVariable> {
    let start = input.position();
    let head = token(Kind::While).ignore_then(parenthesised(custom(condition)));
    let ((variable, condition), body) = input.parse(head.then(custom(body)))?;
    let kind = match variable {
        None => StmtKind::While { condition, body },
        Some(variable) => {
            let state = input.state();
            let init = state.stmt(StmtKind::Empty, state.ast[variable].span);
            StmtKind::For {
                init,
                condition: None,
                step: None,
                body: state.test_first(variable, condition, body),
            }
        }
    };
    Ok((None, finish(input, kind, start)))
}

fn for_loop(input: &mut Stream) -> Parsed<StmtId> {
    let start = input.position();
    let test = custom(condition).or_not().then_ignore(token(Kind::Semicolon));
    let clauses = group((custom(for_init), test, custom(expression::any).or_not()));
    let ((init, test, step), body) =
        input.parse(token(Kind::For).ignore_then(parenthesised(clauses)).then(custom(body)))?;
    let (condition, body) = match test {
        Some((Some(variable), condition)) => (None, input.state().test_first(variable, condition, body)),
        _ => (test.map(|(_, condition)| condition), body),
    };
    Ok(finish(input, StmtKind::For { init, condition, step, body }, start))
}

fn for_init(input: &mut Stream) -> Parsed<StmtId> {
    let start = input.position();
    if input.state().starts_declaration(start) {
        return statement(input);
    }
    let value = input.parse(custom(expression::any).or_not().then_ignore(token(Kind::Semicolon)))?;
    Ok(finish(input, value.map_or(StmtKind::Empty, StmtKind::Expr), start))
}

impl ParseState<'_> {
    fn block_of(&mut self, statements: impl IntoIterator<Item = StmtId>, span: Span) -> StmtId {
        let statements = self.ast.stmt_lists.add(statements);
        self.stmt(StmtKind::Block(statements), span)
    }

    /// The body of a loop whose condition declares a variable: `{ variable; if (condition) body else break; }`.
    fn test_first(&mut self, variable: StmtId, condition: ExprId, body: StmtId) -> StmtId {
        let span = self.ast[variable].span;
        let otherwise = Some(self.stmt(StmtKind::Break, span));
        let branches =
            self.ast.branches.add([IfBranch { condition, then: body, attributes: List::EMPTY, span }]);
        let test = self.stmt(StmtKind::If { branches, otherwise }, span);
        self.block_of([variable, test], span)
    }
}
