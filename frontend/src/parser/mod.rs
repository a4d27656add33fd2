//! Tokens to a syntax tree, with chumsky.
//!
//! Each grammar rule is a function of the input, which `custom` turns into a parser. Rules therefore refer
//! to each other by name, and there is no parser to build at start-up. The next token picks the branch, and
//! combinators spell out the sequences. Where C++'s grammar depends on what a name means, `lookahead`
//! decides before anything is consumed, so a rule that fails has found a real error.

mod annotation;
mod declaration;
mod effect;
mod error;
mod expression;
mod input;
mod lookahead;
mod record;
mod scope;
mod statement;
mod types;

use chumsky::prelude::*;
use rustc_hash::FxHashMap;

use self::scope::{ScopeId, Scopes};
use crate::arena::{Arena, List, Pool};
use crate::ast::{
    Ast, Attribute, Decl, DeclId, DeclKind, Expr, ExprId, ExprKind, LiteralId, Stmt, StmtId, StmtKind,
};
use crate::token::Token;
use crate::{Diagnostic, Preprocessed, Span, Symbol, Symbols};

/// Parses a translation unit, or returns `None` once its errors are in `diagnostics`.
///
/// `is_builtin_type` is asked about a name at most once, and about a name in a namespace that the source
/// does not declare, such as `vk::SubpassInput`, at each use.
pub fn parse(
    preprocessed: &Preprocessed,
    symbols: &mut Symbols,
    is_builtin_type: fn(&str) -> bool,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Ast> {
    let tokens = &preprocessed.tokens[..];
    // More than real shaders need, so that nothing is copied to grow.
    let ast = Ast {
        exprs: Arena::with_capacity(tokens.len() / 2),
        segments: Pool::with_capacity(tokens.len() / 2),
        decls: Arena::with_capacity(tokens.len() / 8),
        stmts: Arena::with_capacity(tokens.len() / 8),
        types: Arena::with_capacity(tokens.len() / 8),
        ..Ast::default()
    };
    let scopes = Scopes::new(is_builtin_type);
    let mut state = State {
        tokens,
        symbols,
        ast,
        scopes,
        members: FxHashMap::default(),
        numbers: FxHashMap::default(),
        depth: 0,
        deepest: 0,
        reports: Vec::new(),
    };
    let unit = custom(declaration::translation_unit).then_ignore(any());
    let (root, errors) = unit.parse_with_state(tokens, &mut state).into_output_errors();

    let State { mut ast, mut reports, symbols, .. } = state;
    reports.extend(errors.iter().take(crate::MAX_DIAGNOSTICS).map(|error| error.describe(tokens, symbols)));
    let is_valid = !reports.iter().any(Diagnostic::is_error);
    diagnostics.append(&mut reports);
    ast.root = root.filter(|_| is_valid)?;
    Some(ast)
}

pub struct State<'t> {
    tokens: &'t [Token],
    symbols: &'t mut Symbols,
    ast: Ast,
    scopes: Scopes,
    /// The scope of each struct's and enum's members.
    members: FxHashMap<DeclId, ScopeId>,
    /// The value of each number that has been read: most of them recur.
    numbers: FxHashMap<Symbol, LiteralId>,
    /// How many nested rules are running.
    depth: u32,
    /// The depth in the tree of the deepest node that the innermost nested rule has made.
    deepest: u32,
    /// Faults that do not stop the parse, such as a malformed number.
    reports: Vec<Diagnostic>,
}

impl State<'_> {
    fn error(&mut self, span: Span, message: impl Into<String>) {
        self.reports.push(Diagnostic::error(span, message));
    }

    #[inline(always)]
    fn expr(&mut self, kind: ExprKind, span: Span) -> ExprId {
        self.ast.exprs.push(Expr { kind, span })
    }

    fn stmt(&mut self, kind: StmtKind, span: Span) -> StmtId {
        self.ast.stmts.push(Stmt { kind, attributes: List::EMPTY, span })
    }

    fn decl(&mut self, kind: DeclKind, attributes: List<Attribute>, span: Span) -> DeclId {
        self.ast.decls.push(Decl { kind, attributes, span })
    }
}
