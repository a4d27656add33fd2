//! A file's text, and its tokens if they were made ahead of time for many compilations to share.
//!
//! What the lexer reads after a token depends only on where that token ends. So wherever a compilation stands
//! at the end of a shared token, it may take the next one. Elsewhere, as after skipped text, it lexes.

use std::sync::Arc;

use crate::lexer::Lexer;
use crate::token::{Kind, Token};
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
    /// The same text with its tokens, which its clones share.
    #[must_use]
    pub fn lexed(self) -> Self {
        let (mut lexer, mut symbols) = (Lexer::new(self.clone(), 0), Symbols::default());
        let tokens = std::iter::repeat_with(|| lexer.next(&mut symbols));
        let tokens = tokens.take_while(|token| token.kind != Kind::End).take(crate::MAX_TOKENS).collect();
        Self { lexed: Some(Arc::new(Lexed { tokens, symbols })), ..self }
    }

    pub(crate) fn replay(&self) -> Option<Replay> {
        let lexed = self.lexed.clone()?;
        Some(Replay { symbols: vec![Symbol::EMPTY; lexed.symbols.len()], previous: 0, lexed })
    }
}

/// One compilation's way through shared tokens.
pub(crate) struct Replay {
    lexed: Arc<Lexed>,
    /// No token before this one can end where the lexer stands.
    previous: usize,
    /// The compilation's symbol for each of the text's. They are interned when first met, as by the lexer.
    symbols: Vec<Symbol>,
}

impl Replay {
    /// The token after the one that ends at `position`, if one does.
    #[inline(always)]
    pub fn token_after(&mut self, position: usize, base: u32, symbols: &mut Symbols) -> Option<Token> {
        let Lexed { tokens, symbols: own } = &*self.lexed;
        while (tokens.get(self.previous)?.span.end as usize) < position {
            self.previous += 1;
        }
        let &[previous, token] = tokens[self.previous..].first_chunk()?;
        if previous.span.end as usize != position {
            return None;
        }
        self.previous += 1;
        let symbol = &mut self.symbols[token.symbol.index()];
        if *symbol == Symbol::EMPTY && token.symbol != Symbol::EMPTY {
            *symbol = symbols.intern(own.text(token.symbol));
        }
        let span = Span { start: base + token.span.start, end: base + token.span.end };
        Some(Token { symbol: *symbol, span, ..token })
    }
}
