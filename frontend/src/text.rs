//! A file's text, and its tokens if they were made ahead of time for many compilations to share.
//!
//! What the lexer reads after a token depends only on where that token ends. So wherever a compilation stands
//! at the end of a shared token, it may take the next one. Elsewhere, as after skipped text, it lexes.

use std::sync::Arc;

use crate::token::Token;
use crate::{Span, Symbol, Symbols};

#[derive(Clone, Debug)]
pub struct Text {
    pub string: Arc<str>,
    lexed: Option<Arc<Lexed>>,
}

/// Spans count from the text's start, and symbols are those of a table of its own.
#[derive(Debug)]
struct Lexed {
    tokens: Vec<Token>,
    symbols: Symbols,
}

impl<S: Into<Arc<str>>> From<S> for Text {
    fn from(string: S) -> Self {
        Self { string: string.into(), lexed: None }
    }
}

impl Text {
    pub(crate) fn with_tokens(self, tokens: Vec<Token>, symbols: Symbols) -> Self {
        Self { lexed: Some(Arc::new(Lexed { tokens, symbols })), ..self }
    }

    pub(crate) fn replay(&self) -> Option<Replay> {
        let lexed = self.lexed.clone()?;
        Some(Replay { symbols: vec![None; lexed.symbols.len()], previous: 0, lexed })
    }
}

/// One compilation's way through shared tokens.
pub(crate) struct Replay {
    lexed: Arc<Lexed>,
    /// No token before this one can end where the lexer stands.
    previous: usize,
    /// The compilation's symbol for each of the text's. They are interned when first met, as by the lexer.
    symbols: Vec<Option<Symbol>>,
}

impl Replay {
    /// As the lexer's `read_while`, if a token ends at `position`. Returns the position after those taken.
    #[inline(always)]
    pub fn read_while(
        &mut self,
        mut position: usize,
        base: u32,
        symbols: &mut Symbols,
        mut take: impl FnMut(Token) -> bool,
    ) -> usize {
        let Lexed { tokens, symbols: own } = &*self.lexed;
        let passed = tokens[self.previous..].iter().take_while(|token| (token.span.end as usize) < position);
        self.previous += passed.count();
        let mut rest = tokens[self.previous..].iter();
        if rest.next().is_none_or(|previous| previous.span.end as usize != position) {
            return position;
        }
        let mut taken = 0;
        for &token in rest {
            let symbol = *self.symbols[token.symbol.index()]
                .get_or_insert_with(|| symbols.intern_from(own, token.symbol));
            let span = Span { start: base + token.span.start, end: base + token.span.end };
            if !take(Token { symbol, span, ..token }) {
                break;
            }
            (position, taken) = (token.span.end as usize, taken + 1);
        }
        self.previous += taken;
        position
    }
}
