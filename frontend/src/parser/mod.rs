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
mod unit;

use chumsky::prelude::{Parser as _, custom};

use self::input::{Parsed, Stream};
use self::rules::InnerRules;
use self::scope::{SyntaxScopeId, SyntaxScopes};
use self::unit::DeferredBody;
pub use self::unit::Unit;
use crate::arena::{Arena, List};
use crate::ast::{
    Ast, Attribute, Decl, DeclId, DeclKind, DeferredId, Expr, ExprId, ExprKind, LiteralId, Stmt, StmtId,
    StmtKind,
};
use crate::freezable::FreezableMap;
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
    ast: Box<Ast>,
    scopes: SyntaxScopes,
    members: FreezableMap<DeclId, SyntaxScopeId>,
    numbers: FreezableMap<Symbol, LiteralId>,
    deferred: Arena<DeferredId, DeferredBody>,
    reports: Vec<Diagnostic>,
}

impl Parser {
    /// `is_builtin_type` is asked about a name at most once, and about a name in a namespace that the source
    /// does not declare, such as `vk::SubpassInput`, at each use.
    pub fn new(is_builtin_type: fn(&str) -> bool) -> Self {
        let (ast, members, numbers, deferred, reports) = Default::default();
        Self { ast, scopes: SyntaxScopes::new(is_builtin_type), members, numbers, deferred, reports }
    }

    /// Parses all that is left, or returns `None` once the errors are in `diagnostics`.
    pub fn finish(
        mut self,
        preprocessed: &Preprocessed,
        symbols: &mut Symbols,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Ast> {
        self.read(&preprocessed.tokens, preprocessed.tokens.len(), Bodies::Parsed, symbols);
        let is_valid = self.is_valid();
        diagnostics.append(&mut self.reports);
        is_valid.then_some(*self.ast)
    }

    /// As [`Parser::finish`], but leaves the bodies of functions as tokens, for the unit to parse when it is asked.
    pub fn skim(
        mut self,
        preprocessed: Preprocessed,
        symbols: &mut Symbols,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Unit> {
        self.read(&preprocessed.tokens, preprocessed.tokens.len(), Bodies::Deferred, symbols);
        let (is_valid, mut unit) = (self.is_valid(), Unit::new(self, preprocessed.tokens));
        if !is_valid {
            diagnostics.append(&mut unit.syntax_diagnostics(symbols));
        }
        is_valid.then_some(unit)
    }

    /// As [`Parser::finish`], but gives a tree that lacks the statements and declarations that have errors.
    pub fn finish_despite_errors(mut self, preprocessed: &Preprocessed, symbols: &mut Symbols) -> Unit {
        self.read(&preprocessed.tokens, preprocessed.tokens.len(), Bodies::Parsed, symbols);
        Unit::new(self, Vec::new())
    }

    /// As [`Parser::skim`], for the tokens of a preprocessor's layer, unless they have an error or end inside a
    /// declaration. [`Unit::end_layer`] gives the parser back.
    pub fn skim_layer(mut self, layer: Preprocessed, symbols: &mut Symbols) -> Option<Unit> {
        let read = self.read(&layer.tokens, layer.layer_len(), Bodies::Deferred, symbols);
        (read == layer.layer_len() && self.is_valid()).then(|| Unit::new(self, layer.tokens))
    }

    /// Lets copies share the tree and the names so far.
    fn freeze(&mut self) {
        self.ast.freeze();
        self.scopes.freeze();
        self.members.freeze();
        self.numbers.freeze();
    }

    fn is_valid(&self) -> bool {
        !self.reports.iter().any(Diagnostic::is_error)
    }

    /// Reads the declarations that start in the first `count` tokens, and says how many tokens those have.
    fn read(&mut self, tokens: &[Token], count: usize, bodies: Bodies, symbols: &mut Symbols) -> usize {
        // About what real shaders need for their declarations and one body at a time.
        self.ast.exprs.reserve(count / 8);
        self.ast.segments.reserve(count / 8);
        self.ast.decls.reserve(count / 16);
        self.ast.types.reserve(count / 16);
        let unit = |input: &mut Stream| {
            input.state().may_defer = bodies == Bodies::Deferred;
            declaration::translation_unit(input, count)
        };
        self.run(tokens, symbols, unit).unwrap_or(0)
    }

    /// Runs `rule` from the first of `tokens`, and reports its errors.
    fn run<T>(
        &mut self,
        tokens: &[Token],
        symbols: &mut Symbols,
        rule: impl Fn(&mut Stream) -> Parsed<T>,
    ) -> Option<T> {
        let Self { ast, scopes, members, numbers, deferred, reports } = self;
        let (rules, depth, deepest, may_defer) = (&INNER_RULES, 0, 0, false);
        let mut state = ParseState {
            rules,
            tokens,
            symbols,
            ast,
            scopes,
            members,
            numbers,
            deferred,
            may_defer,
            depth,
            deepest,
            reports,
        };
        let (output, errors) =
            custom(|input| rule(input)).lazy().parse_with_state(tokens, &mut state).into_output_errors();
        let room = crate::MAX_DIAGNOSTICS.saturating_sub(state.reports.len()).max(1);
        state.reports.extend(errors.iter().take(room).map(|error| error.describe(tokens, state.symbols)));
        output
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Bodies {
    Parsed,
    Deferred,
}

/// What the rules share while they run.
pub struct ParseState<'t> {
    rules: &'static InnerRules,
    tokens: &'t [Token],
    symbols: &'t mut Symbols,
    ast: &'t mut Ast,
    scopes: &'t mut SyntaxScopes,
    /// The scope of each struct's and enum's members.
    members: &'t mut FreezableMap<DeclId, SyntaxScopeId>,
    /// The value of each number that has been read: most of them recur.
    numbers: &'t mut FreezableMap<Symbol, LiteralId>,
    deferred: &'t mut Arena<DeferredId, DeferredBody>,
    /// Whether the body of a function that comes now may stay tokens.
    may_defer: bool,
    /// How many nested rules are running.
    depth: u32,
    /// The depth in the tree of the deepest node that the innermost nested rule has made.
    deepest: u32,
    /// Faults that do not stop the parse, such as a malformed number.
    reports: &'t mut Vec<Diagnostic>,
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
