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
mod rules;
mod scope;
mod statement;
mod types;

use chumsky::prelude::{Parser as _, custom};
use rustc_hash::FxHashMap;

use self::rules::InnerRules;
use self::scope::{Scopes, SyntaxScopeId};
use crate::arena::List;
use crate::ast::{
    Ast, Attribute, Decl, DeclId, DeclKind, Expr, ExprId, ExprKind, LiteralId, Stmt, StmtId, StmtKind,
};
use crate::token::Token;
use crate::{Diagnostic, Preprocessed, Span, Symbol, Symbols};

const INNER_RULES: InnerRules = InnerRules {
    expression: expression::any,
    template_value: expression::in_angle_brackets,
    attributes: annotation::attributes,
    structure: record::structure,
    enumeration: record::enumeration,
    block: statement::block,
};

/// Parses a translation unit. It can pause between two declarations, and be copied there. Its fields are what lasts
/// of a [`ParseState`].
#[derive(Clone)]
pub struct Parser {
    ast: Ast,
    scopes: Scopes,
    members: FxHashMap<DeclId, SyntaxScopeId>,
    numbers: FxHashMap<Symbol, LiteralId>,
    reports: Vec<Diagnostic>,
}

impl Parser {
    /// `is_builtin_type` is asked about a name at most once, and about a name in a namespace that the source
    /// does not declare, such as `vk::SubpassInput`, at each use.
    pub fn new(is_builtin_type: fn(&str) -> bool) -> Self {
        let (ast, members, numbers, reports) = Default::default();
        Self { ast, scopes: Scopes::new(is_builtin_type), members, numbers, reports }
    }

    /// Parses all that is left, or returns `None` once the errors are in `diagnostics`.
    pub fn finish(
        self,
        preprocessed: &Preprocessed,
        symbols: &mut Symbols,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Ast> {
        let (mut this, _) = self.read(&preprocessed.tokens, preprocessed.tokens.len(), symbols);
        let is_valid = this.is_valid();
        diagnostics.append(&mut this.reports);
        is_valid.then_some(this.ast)
    }

    /// As [`Self::finish`], but gives a tree that lacks the statements and declarations that have errors.
    pub fn finish_despite_errors(self, preprocessed: &Preprocessed, symbols: &mut Symbols) -> Ast {
        self.read(&preprocessed.tokens, preprocessed.tokens.len(), symbols).0.ast
    }

    /// Parses the tokens of a preprocessor's layer, unless they have an error or end inside a declaration.
    pub fn read_layer(self, layer: &Preprocessed, symbols: &mut Symbols) -> Option<Self> {
        let (this, read) = self.read(&layer.tokens, layer.layer_len(), symbols);
        (read == layer.layer_len() && this.is_valid()).then_some(this)
    }

    /// Lets copies share the tree so far.
    pub fn freeze(&mut self) {
        self.ast.freeze();
    }

    /// The tree of what has been read so far.
    pub fn ast(&self) -> &Ast {
        &self.ast
    }

    fn is_valid(&self) -> bool {
        !self.reports.iter().any(Diagnostic::is_error)
    }

    /// Reads the declarations that start in the first `count` tokens, and says how many tokens those have.
    fn read(self, tokens: &[Token], count: usize, symbols: &mut Symbols) -> (Self, usize) {
        let Self { mut ast, scopes, members, numbers, reports } = self;
        // More than real shaders need, so that nothing is copied to grow.
        ast.exprs.reserve(count / 2);
        ast.segments.reserve(count / 2);
        ast.decls.reserve(count / 8);
        ast.stmts.reserve(count / 8);
        ast.types.reserve(count / 8);
        let rules = &INNER_RULES;
        let mut state = ParseState {
            rules,
            tokens,
            symbols,
            ast,
            scopes,
            members,
            numbers,
            depth: 0,
            deepest: 0,
            reports,
        };
        let unit = custom(|input| declaration::translation_unit(input, count)).lazy();
        let (read, errors) = unit.parse_with_state(tokens, &mut state).into_output_errors();

        let ParseState { ast, scopes, members, numbers, mut reports, symbols, .. } = state;
        reports
            .extend(errors.iter().take(crate::MAX_DIAGNOSTICS).map(|error| error.describe(tokens, symbols)));
        (Self { ast, scopes, members, numbers, reports }, read.unwrap_or(0))
    }
}

/// What the rules share while they run.
pub struct ParseState<'t> {
    rules: &'static InnerRules,
    tokens: &'t [Token],
    symbols: &'t mut Symbols,
    ast: Ast,
    scopes: Scopes,
    /// The scope of each struct's and enum's members.
    members: FxHashMap<DeclId, SyntaxScopeId>,
    /// The value of each number that has been read: most of them recur.
    numbers: FxHashMap<Symbol, LiteralId>,
    /// How many nested rules are running.
    depth: u32,
    /// The depth in the tree of the deepest node that the innermost nested rule has made.
    deepest: u32,
    /// Faults that do not stop the parse, such as a malformed number.
    reports: Vec<Diagnostic>,
}

impl ParseState<'_> {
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
