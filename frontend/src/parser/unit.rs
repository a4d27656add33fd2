//! A translation unit whose functions' bodies are parsed on demand, each in the memory that the last one left.

use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::input::Stream;
use super::scope::SyntaxScopeId;
use super::{ParseState, Parser, statement};
use crate::ast::{Ast, AstSizes, DeclId, DeclKind, DeferredId, Name, StmtId, StmtKind};
use crate::token::{Kind, Token};
use crate::{Diagnostic, Span, Symbol, Symbols};

/// A function's body that has been skipped, with the parser's state at its `{`.
#[derive(Clone, Copy)]
pub struct DeferredBody {
    statement: StmtId,
    /// The last name in the declarator of its function.
    function: Name,
    /// The index of the body's first token, and below, of the one after its last.
    start: usize,
    end: usize,
    scope: SyntaxScopeId,
    /// The number of the first declaration that it must not see.
    horizon: u32,
    depth: u32,
    /// Whether the body has been parsed, and so its syntax errors reported.
    was_parsed: bool,
    /// False if [`Unit::find_unreachable`] has ruled the function out.
    may_be_reached: bool,
}

pub struct Unit {
    parser: Parser,
    tokens: Vec<Token>,
    /// The body that was expanded last, if its tree is to be dropped, and the sizes of the stores without it.
    expanded: Option<(DeferredId, AstSizes)>,
}

impl Unit {
    pub(super) fn new(mut parser: Parser, tokens: Vec<Token>) -> Unit {
        let end = parser.scopes.number();
        parser.scopes.hidden = end..end;
        Unit { parser, tokens, expanded: None }
    }

    pub fn ast(&self) -> &Ast {
        &self.parser.ast
    }

    pub fn into_ast(self) -> Ast {
        *self.parser.ast
    }

    /// Rules out the functions whose names occur only in bodies that are ruled out themselves, starting from `entry`
    /// and from all tokens outside bodies. Overloads count as one function, and operators are never ruled out.
    pub fn find_unreachable(&mut self, entry: Symbol, symbols: &Symbols) {
        let bodies = &mut self.parser.deferred;
        let mut is_named = vec![false; symbols.len()];
        is_named[entry.index()] = true;
        // Each stretch between two bodies, with the place where it declares the second one's function.
        let starts = [0].into_iter().chain(bodies.values().map(|body| body.end));
        let ends = bodies.values().map(|body| (body.start, body.function.span));
        for (start, (end, declared)) in starts.zip(ends.chain([(self.tokens.len(), Span::NONE)])) {
            for token in self.tokens[start..end].iter().filter(|token| token.span != declared) {
                is_named[token.symbol.index()] = true;
                // An attribute names a function in a string.
                if token.kind == Kind::String
                    && let Some(name) = symbols.find(symbols.text(token.symbol).trim_matches('"'))
                {
                    is_named[name.index()] = true;
                }
            }
        }

        let mut waiting = FxHashMap::<Symbol, SmallVec<[DeferredId; 2]>>::default();
        let mut reached = Vec::new();
        for (id, body) in bodies.iter_mut() {
            let name = body.function.symbol;
            body.may_be_reached = false;
            match is_named[name.index()] || symbols.text(name).starts_with("operator") {
                true => reached.push(id),
                false => waiting.entry(name).or_default().push(id),
            }
        }
        while let Some(id) = reached.pop() {
            bodies[id].may_be_reached = true;
            for token in &self.tokens[bodies[id].start..bodies[id].end] {
                if !std::mem::replace(&mut is_named[token.symbol.index()], true) {
                    reached.extend(waiting.remove(&token.symbol).unwrap_or_default());
                }
            }
        }
    }

    /// Whether the function with this body, which has not been expanded, may run.
    pub fn may_reach(&self, body: StmtId) -> bool {
        !matches!(self.parser.ast[body].kind, StmtKind::Deferred(id) if !self.parser.deferred[id].may_be_reached)
    }

    /// Makes `body` a block, until another is expanded. Returns false if it has a syntax error.
    pub fn expand(&mut self, body: StmtId, symbols: &mut Symbols) -> bool {
        let StmtKind::Deferred(id) = self.parser.ast[body].kind else { return true };
        self.collapse();
        let parser = &mut self.parser;
        let DeferredBody { start, end, scope, horizon, depth, was_parsed, .. } = parser.deferred[id];
        let (sizes, first_decl, first_report) =
            (parser.ast.sizes(), parser.ast.decls.len(), parser.reports.len());
        (parser.scopes.current, parser.scopes.hidden.start, parser.deferred[id].was_parsed) =
            (scope, horizon, true);
        // A parse goes through all that it is given, so for now the input ends with the body.
        let following = std::mem::replace(&mut self.tokens[end].kind, Kind::End);
        let block = parser.run(&self.tokens[start..=end], symbols, |input: &mut Stream| {
            (input.state().depth, input.state().deepest) = (depth, depth);
            statement::block(input)
        });
        self.tokens[end].kind = following;
        let block = block.filter(|_| !parser.reports[first_report..].iter().any(Diagnostic::is_error));
        if was_parsed {
            parser.reports.truncate(first_report);
        }
        if let Some(block) = block {
            parser.ast.stmts[body].kind = parser.ast[block].kind;
        }
        // The checker goes on referring to a local struct, enum or prototype.
        let mut decls = (first_decl..parser.ast.decls.len()).map(|index| parser.ast[DeclId::new(index)].kind);
        let lasts =
            decls.any(|kind| matches!(kind, DeclKind::Struct(_) | DeclKind::Enum(_) | DeclKind::Function(_)));
        self.expanded = (!lasts).then_some((id, sizes));
        block.is_some()
    }

    /// Drops the tree of the body that was expanded last.
    fn collapse(&mut self) {
        if let Some((last, sizes)) = self.expanded.take() {
            self.parser.ast.stmts[self.parser.deferred[last].statement].kind = StmtKind::Deferred(last);
            self.parser.ast.truncate(sizes);
        }
    }

    /// Parses the bodies that nothing has asked for, and takes all that the parser has to report.
    pub fn syntax_diagnostics(&mut self, symbols: &mut Symbols) -> Vec<Diagnostic> {
        self.parse_the_rest(symbols);
        std::mem::take(&mut self.parser.reports)
    }

    fn parse_the_rest(&mut self, symbols: &mut Symbols) {
        for id in self.parser.deferred.ids() {
            if let DeferredBody { statement, was_parsed: false, .. } = self.parser.deferred[id] {
                self.expand(statement, symbols);
            }
        }
    }

    /// The parser, frozen and ready for the next tokens, unless a body has a syntax error. The tokens so far are
    /// dropped, so none of their bodies can be expanded again.
    pub fn end_layer(mut self, symbols: &mut Symbols) -> Option<Parser> {
        const GONE: DeferredId = DeferredId::new(u32::MAX as usize);
        self.parse_the_rest(symbols);
        self.collapse();
        let mut parser = self.parser;
        for body in std::mem::take(&mut parser.deferred).values() {
            if let StmtKind::Deferred(id) = &mut parser.ast.stmts[body.statement].kind {
                *id = GONE;
            }
        }
        (parser.scopes.current, parser.scopes.hidden) = (SyntaxScopeId::FILE, 0..0);
        parser.freeze();
        parser.is_valid().then_some(parser)
    }
}

impl ParseState<'_> {
    pub fn defer(&mut self, function: Name, Range { start, end }: Range<usize>, span: Span) -> StmtId {
        let statement = self.stmt(StmtKind::Deferred(self.deferred.next_id()), span);
        let (scope, horizon) = (self.scopes.current, self.scopes.number());
        self.deferred.push(DeferredBody {
            statement,
            function,
            start,
            end,
            scope,
            horizon,
            depth: self.depth,
            was_parsed: false,
            may_be_reached: true,
        });
        statement
    }
}
