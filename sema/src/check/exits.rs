//! How control can leave a statement: for a missing `return`, and to tell code that never runs.

use super::Checker;
use crate::{Block, ExprKind, StatementKind};

impl Checker<'_> {
    /// Whether what is being checked is known never to run.
    pub(super) fn is_unreachable(&self) -> bool {
        self.context.is_dead
            || self.draft.statements.iter().any(|statement| !self.statement_exits(statement.kind).finishes)
    }

    /// Whether control can run off the end of a block.
    pub(super) fn can_finish(&self, block: Block) -> bool {
        self.exits(block).finishes
    }

    fn exits(&self, block: Block) -> Endings {
        let mut exits = Endings { finishes: true, ..Endings::default() };
        for statement in &self.body.statements[block.statements] {
            let own = self.statement_exits(statement.kind);
            exits = Endings { finishes: false, ..exits }.or(own);
            if !exits.finishes {
                break;
            }
        }
        exits
    }

    fn statement_exits(&self, kind: StatementKind) -> Endings {
        let finishes = Endings { finishes: true, ..Endings::default() };
        let known = |condition| self.evaluate(condition).map(|value| value[0] != 0);
        match kind {
            StatementKind::Evaluate(_) | StatementKind::Declare(..) => finishes,
            StatementKind::Return(_) => Endings::default(),
            StatementKind::Break => Endings { breaks: true, ..Endings::default() },
            StatementKind::Continue => Endings { continues: true, ..Endings::default() },
            StatementKind::Block(block) => self.exits(block),
            StatementKind::If { branches, otherwise } => {
                let mut all = Endings::default();
                for branch in &self.body.branches[branches] {
                    match known(branch.condition) {
                        Some(true) => return all.or(self.exits(branch.then)),
                        Some(false) => {}
                        None => all = all.or(self.exits(branch.then)),
                    }
                }
                all.or(self.exits(otherwise))
            }
            StatementKind::Loop { condition, body, tests_first, .. } => {
                let body = self.exits(body);
                let is_endless = condition.is_none_or(|condition| known(condition) == Some(true));
                let is_tested = tests_first || body.finishes || body.continues;
                Endings { finishes: body.breaks || (is_tested && !is_endless), ..Endings::default() }
            }
            StatementKind::Switch { selector, cases, .. } => {
                let cases = &self.body.cases[cases];
                let all = cases.iter().fold(Endings::default(), |all, case| {
                    Endings { finishes: false, ..all }.or(self.exits(case.body))
                });
                // A switch on an enum is taken to name all that it can be.
                let written = match self.body.exprs[selector].kind {
                    ExprKind::Convert(narrow) if self.span(narrow) == self.span(selector) => narrow,
                    _ => selector,
                };
                let has_default =
                    cases.iter().any(|case| case.value.is_none()) || self.ty(written).enumeration().is_some();
                Endings { finishes: all.finishes || all.breaks || !has_default, breaks: false, ..all }
            }
        }
    }
}

/// The ways, other than `return`, in which control can leave a statement.
#[derive(Clone, Copy, Default)]
struct Endings {
    finishes: bool,
    breaks: bool,
    continues: bool,
}

impl Endings {
    fn or(self, other: Endings) -> Endings {
        Endings {
            finishes: self.finishes | other.finishes,
            breaks: self.breaks | other.breaks,
            continues: self.continues | other.continues,
        }
    }
}
