//! What rules are made of: steps over the input, a few combinators, the nesting limit and recovery.

use chumsky::input::{Checkpoint, Cursor, InputRef};
use chumsky::inspector::Inspector;
use chumsky::prelude::*;

use super::ParseState;
use super::error::{Expected, SyntaxError};
use super::scope::SyntaxScopeId;
use crate::Span;
use crate::ast::{MAX_DEPTH, Name};
use crate::token::{Kind, Token, ends_item};

pub type Extra<'t> = extra::Full<SyntaxError, ParseState<'t>, ()>;
pub type Stream<'t, 'p> = InputRef<'t, 'p, &'t [Token], Extra<'t>>;
pub type Parsed<T> = Result<T, SyntaxError>;

/// The state is never rewound: only a rule in error gives up what it has read.
impl<'t> Inspector<'t, &'t [Token]> for ParseState<'t> {
    type Checkpoint = ();

    fn on_token(&mut self, _: &Token) {}
    fn on_save<'p>(&self, _: &Cursor<'t, 'p, &'t [Token]>) {}
    fn on_rewind<'p>(&mut self, _: &Checkpoint<'t, 'p, &'t [Token], ()>) {}
}

/// A parser of our tokens.
pub trait Rule<'t, T>: Parser<'t, &'t [Token], T, Extra<'t>> + Copy {}
impl<'t, T, P: Parser<'t, &'t [Token], T, Extra<'t>> + Copy> Rule<'t, T> for P {}

/// Steps for rules that look at the next token. None of them moves past [`Kind::End`].
pub trait Steps: Sized {
    /// The index of the next token.
    fn position(&self) -> usize;
    fn ahead(&mut self, distance: usize) -> Token;
    fn kind_ahead(&mut self, distance: usize) -> Kind;
    fn bump(&mut self) -> Token;
    /// From the token at `start` to the one read last.
    fn since(&mut self, start: usize) -> Span;
    fn fail<T>(&mut self, expected: Expected) -> Parsed<T>;

    #[inline]
    fn kind(&mut self) -> Kind {
        self.kind_ahead(0)
    }

    #[inline]
    fn eat(&mut self, kind: Kind) -> bool {
        let is_next = self.kind() == kind;
        if is_next {
            self.bump();
        }
        is_next
    }

    #[inline(always)]
    fn expect(&mut self, kind: Kind) -> Parsed<Token> {
        if self.kind() == kind { Ok(self.bump()) } else { self.fail(Expected::Token(kind)) }
    }

    /// If the next token is `kind`, reads it and then `rule`.
    #[inline]
    fn after<T>(&mut self, kind: Kind, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<Option<T>> {
        self.eat(kind).then(|| rule(self)).transpose()
    }
}

impl Steps for Stream<'_, '_> {
    #[inline]
    fn position(&self) -> usize {
        *self.cursor().inner()
    }

    #[inline]
    fn ahead(&mut self, distance: usize) -> Token {
        let index = self.position() + distance;
        self.state().token(index)
    }

    #[inline]
    fn kind_ahead(&mut self, distance: usize) -> Kind {
        let index = self.position() + distance;
        self.state().kind(index)
    }

    #[inline]
    fn bump(&mut self) -> Token {
        let token = self.ahead(0);
        if token.kind != Kind::End {
            self.skip();
        }
        token
    }

    #[inline]
    fn since(&mut self, start: usize) -> Span {
        let last = self.position().saturating_sub(1).max(start);
        let state = self.state();
        Span { start: state.token(start).span.start, end: state.token(last).span.end }
    }

    /// Fails at the next token. The error passes through chumsky, which weighs it against those of the alternatives
    /// that it has tried.
    #[cold]
    fn fail<T>(&mut self, expected: Expected) -> Parsed<T> {
        let error = SyntaxError { at: self.position() as u32, expected };
        Err(self.parse(custom(|_| Err::<(), _>(error))).err().unwrap_or(error))
    }
}

pub fn token<'t>(kind: Kind) -> impl Rule<'t, Token> {
    custom(move |input: &mut Stream<'t, '_>| input.expect(kind))
}

pub fn name(input: &mut Stream) -> Parsed<Name> {
    input.expect(Kind::Name).map(name_of)
}

pub fn name_of(token: Token) -> Name {
    Name { symbol: token.symbol, span: token.span }
}

/// The next token if it is a name, and else an empty name.
pub fn optional_name(input: &mut Stream) -> Name {
    match input.ahead(0) {
        Token { kind: Kind::Name, .. } => name_of(input.bump()),
        next => Name { symbol: crate::Symbol::EMPTY, span: next.span },
    }
}

/// `kind rule`, or nothing. Unlike `or_not`, it does not backtrack once it has seen `kind`.
pub fn optional<'t, T>(kind: Kind, rule: impl Rule<'t, T>) -> impl Rule<'t, Option<T>> {
    custom(move |input: &mut Stream<'t, '_>| input.after(kind, |input| input.parse(rule)))
}

pub fn parenthesised<'t, T>(rule: impl Rule<'t, T>) -> impl Rule<'t, T> {
    rule.delimited_by(token(Kind::OpenParen), token(Kind::CloseParen))
}

/// `a, b, c`, or nothing.
pub fn commas<'t, T>(item: impl Rule<'t, T>) -> impl Rule<'t, Vec<T>> {
    item.separated_by(token(Kind::Comma)).collect()
}

/// `{ a, b, c }`, perhaps with a comma at the end.
pub fn braced_commas<'t, T>(item: impl Rule<'t, T>) -> impl Rule<'t, Vec<T>> {
    let items = item.separated_by(token(Kind::Comma)).allow_trailing().collect();
    items.delimited_by(token(Kind::OpenBrace), token(Kind::CloseBrace))
}

/// `<a, b, c>`. Half of a `>>` closes it too.
pub fn angled_commas<'t, T>(item: impl Rule<'t, T>) -> impl Rule<'t, Vec<T>> {
    commas(item).delimited_by(token(Kind::Less), token(Kind::ShiftRight).or(token(Kind::Greater)))
}

/// Runs `rule` one level deeper in the tree. Every cycle of rules passes through here.
#[inline]
pub fn nested<'t, 'p, T>(
    input: &mut Stream<'t, 'p>,
    rule: impl FnOnce(&mut Stream<'t, 'p>) -> Parsed<T>,
) -> Parsed<T> {
    let state = input.state();
    let (depth, deepest) = (state.depth, state.deepest);
    (state.depth, state.deepest) = (depth + 1, depth);
    let result = deepen(input).and_then(|()| rule(input));
    let state = input.state();
    (state.depth, state.deepest) = (depth, state.deepest.max(deepest));
    result
}

/// Accounts for a node put above all that the innermost nested rule has made, as `+ c` is in `a + b + c`.
#[inline]
pub fn deepen(input: &mut Stream) -> Parsed<()> {
    input.state().deepest += 1;
    if input.state().deepest > MAX_DEPTH { input.fail(Expected::LessNesting) } else { Ok(()) }
}

/// Runs `rule` with `scope` as the innermost scope.
pub fn within<'t, 'p, T>(
    input: &mut Stream<'t, 'p>,
    scope: SyntaxScopeId,
    rule: impl FnOnce(&mut Stream<'t, 'p>) -> T,
) -> T {
    let outer = std::mem::replace(&mut input.state().scopes.current, scope);
    let result = rule(input);
    input.state().scopes.current = outer;
    result
}

/// Runs `rule` in a new scope.
pub fn scoped<'t, 'p, T>(input: &mut Stream<'t, 'p>, rule: impl FnOnce(&mut Stream<'t, 'p>) -> T) -> T {
    let outer = input.state().scopes.enter_block();
    let result = rule(input);
    input.state().scopes.leave_block(outer);
    result
}

/// Items up to a `}` or the end of the file, that start before `end`. One in error is reported and skipped.
pub fn items<'t, T>(
    input: &mut Stream<'t, '_>,
    end: usize,
    item: impl Rule<'t, T>,
    mut keep: impl FnMut(T),
) -> Parsed<()> {
    let skip = custom(|input| skip_item(input).or(Ok(())));
    let item = item.map(Some).recover_with(via_parser(skip.map(|()| None)));
    while input.position() < end && !matches!(input.kind(), Kind::CloseBrace | Kind::End) {
        input.parse(item)?.map(&mut keep);
    }
    Ok(())
}

/// Skips a statement or declaration: through its `;` or its last `}`. It fails, having moved on, if that is missing.
pub fn skip_item(input: &mut Stream) -> Parsed<()> {
    let mut depth = 0;
    let mut inner_semicolons = 0;
    loop {
        match input.kind() {
            Kind::End | Kind::CloseBrace if depth == 0 => {
                return input.fail(Expected::Token(Kind::Semicolon));
            }
            Kind::End => return input.fail(Expected::Token(Kind::CloseBrace)),
            _ => {}
        }
        let kind = input.bump().kind;
        match kind {
            Kind::OpenBrace => (depth, inner_semicolons) = (depth + 1, 0),
            Kind::CloseBrace => depth -= 1,
            Kind::For if depth == 0 => inner_semicolons = 2,
            Kind::Semicolon if inner_semicolons > 0 => {
                inner_semicolons -= 1;
                continue;
            }
            _ => {}
        }
        if depth == 0 && ends_item(kind, input.kind()) {
            return Ok(());
        }
    }
}
