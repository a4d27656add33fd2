//! Interned text. Symbols are numbered densely, so a table about them is a vector.

use std::hash::Hasher;

use rustc_hash::FxHasher;

use crate::token::WORDS;

crate::define_id! {
    /// A name or a literal's text. Equal texts have equal symbols.
    pub Symbol
}

impl Symbol {
    /// The symbol of the empty text.
    pub const EMPTY: Self = Self::new(0);
}

/// An open-addressed hash table over one buffer of text, so that interning allocates nothing.
#[derive(Clone, Debug)]
pub struct Symbols {
    buffer: String,
    /// Symbol `n` is `buffer[bounds[n]..bounds[n + 1]]`.
    bounds: Vec<u32>,
    /// A power of two of them, at most half in use. `Symbol::EMPTY` marks a free one.
    slots: Vec<Symbol>,
}

impl Default for Symbols {
    fn default() -> Self {
        let buffer = String::with_capacity(4096);
        let mut symbols = Self { buffer, bounds: vec![0, 0], slots: vec![Symbol::EMPTY; 1024] };
        // A keyword's symbol is its row in the table.
        for (word, ..) in WORDS {
            symbols.intern(word);
        }
        symbols
    }
}

impl Symbols {
    #[inline]
    pub fn intern(&mut self, text: &str) -> Symbol {
        self.probe(text).unwrap_or_else(|slot| self.insert(slot, text))
    }

    pub fn find(&self, text: &str) -> Option<Symbol> {
        self.probe(text).ok()
    }

    #[inline]
    pub fn text(&self, symbol: Symbol) -> &str {
        &self.buffer[self.range(symbol)]
    }

    /// One more than the highest index of a symbol.
    pub fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    fn range(&self, symbol: Symbol) -> std::ops::Range<usize> {
        self.bounds[symbol.index()] as usize..self.bounds[symbol.index() + 1] as usize
    }

    /// The symbol of `text`, or the free slot where it belongs.
    #[inline(always)]
    fn probe(&self, text: &str) -> Result<Symbol, usize> {
        let mut hasher = FxHasher::default();
        hasher.write(text.as_bytes());
        let mut slot = hasher.finish() as usize;
        loop {
            slot &= self.slots.len() - 1;
            match self.slots[slot] {
                Symbol::EMPTY if text.is_empty() => return Ok(Symbol::EMPTY),
                Symbol::EMPTY => return Err(slot),
                symbol if self.buffer.as_bytes()[self.range(symbol)] == *text.as_bytes() => {
                    return Ok(symbol);
                }
                _ => slot += 1,
            }
        }
    }

    #[cold]
    fn insert(&mut self, slot: usize, text: &str) -> Symbol {
        let symbol = Symbol::new(self.len());
        self.buffer.push_str(text);
        self.bounds.push(self.buffer.len() as u32);
        self.slots[slot] = symbol;
        if self.len() * 2 > self.slots.len() {
            self.grow();
        }
        symbol
    }

    fn grow(&mut self) {
        self.slots = vec![Symbol::EMPTY; self.slots.len() * 4];
        for symbol in (1..self.len()).map(Symbol::new) {
            if let Err(slot) = self.probe(self.text(symbol)) {
                self.slots[slot] = symbol;
            }
        }
    }
}
