//! Tells whether two compilations start with the same tokens, as they do if they include the same headers.

use std::hash::Hasher;

use rustc_hash::FxHasher;

use super::Preprocessed;
use crate::token::ends_item;
use crate::{Symbol, Symbols};

/// A place where a file ends, and perhaps a declaration.
#[derive(Clone, Copy, Debug)]
pub struct Cut {
    /// How many tokens come before it.
    pub len: usize,
    /// Of their texts and places, whatever their symbols.
    pub hash: u64,
}

impl Preprocessed {
    /// In order.
    pub fn cuts(&self, symbols: &Symbols) -> Vec<Cut> {
        let texts = symbols.hashes();
        let (mut hasher, mut hashed) = (FxHasher::default(), 0);
        let is_between =
            |&&len: &&usize| len > 0 && ends_item(self.tokens[len - 1].kind, self.tokens[len].kind);
        let cut = |&len: &usize| {
            for token in &self.tokens[std::mem::replace(&mut hashed, len)..len] {
                let kind = (token.kind as u32) << 8 | u32::from(token.flags.bits());
                hasher.write_u64(
                    u64::from(texts[token.symbol.index()] ^ kind) << 32 | u64::from(token.span.start),
                );
            }
            Cut { len, hash: hasher.finish() }
        };
        self.file_ends.iter().filter(is_between).map(cut).collect()
    }

    /// Changes the tokens' symbols from those of one table to those of another, and says whether they then start
    /// with `prefix`. One pass does both, since reading the tokens is what costs.
    pub fn translate(&mut self, from: &Symbols, to: &mut Symbols, prefix: &Self) -> bool {
        let symbols: Vec<_> = (0..from.len()).map(|index| to.intern_from(from, Symbol::new(index))).collect();
        let (mut expected, mut is_same) = (prefix.tokens.iter(), true);
        for token in &mut self.tokens {
            token.symbol = symbols[token.symbol.index()];
            is_same &= expected.next().is_none_or(|expected| expected == token);
        }
        is_same && expected.next().is_none()
    }

    /// The tokens before `cut`, to be compared and not parsed.
    #[must_use]
    pub fn before(&self, cut: Cut) -> Self {
        Self { tokens: self.tokens[..cut.len].to_vec(), ..Self::default() }
    }
}
