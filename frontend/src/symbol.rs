//! Interned text. Symbols are numbered densely, so a table about them is a vector.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::token::WORDS;
use crate::window::Window;

crate::define_id! {
    /// A name or a literal's text. Equal texts have equal symbols.
    pub Symbol
}

impl Symbol {
    /// The symbol of the empty text.
    pub const EMPTY: Self = Self::new(0);
    // These are the next rows of `WORDS`.
    pub const AUTO: Self = Self::new(1);
    pub const VOID: Self = Self::new(2);
    pub const SUBSCRIPT: Self = Self::new(3);
}

/// Room for the keywords and a small shader's names.
const USUAL_SYMBOLS: usize = 256;

/// An open-addressed hash table over one buffer of text, so that interning allocates nothing.
#[derive(Clone, Debug)]
pub struct Symbols {
    buffer: String,
    /// Symbol `n` is `buffer[bounds[n]..bounds[n + 1]]`.
    bounds: Vec<u32>,
    keys: Vec<Key>,
    /// The hash table: a power of two of slots, at most half in use. `Symbol::EMPTY` marks a free one.
    slots: Vec<Symbol>,
}

/// A short text itself, so that finding it compares one number. Of a longer text, its hash.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Key(u128);

impl Key {
    /// Bytes that no text holds.
    const LONG: u128 = 0xfefe << 64;

    fn is_short(self) -> bool {
        self.0 >> 64 != Self::LONG >> 64
    }

    /// The key of the first `len` bytes of `text`.
    #[inline(always)]
    fn new(text: &str, len: usize) -> Self {
        Self(match len {
            ..=Window::LEN => Window::new(text.as_bytes()).prefix(len),
            _ => Self::LONG | u128::from(FxBuildHasher.hash_one(&text[..len])),
        })
    }

    /// Hashes the key by folding the halves of a product together, which depend on every bit of its factors.
    #[inline(always)]
    fn hash(self) -> usize {
        let (low, high) =
            (self.0 as u64 ^ 0x243f_6a88_85a3_08d3, (self.0 >> 64) as u64 ^ 0x9319_8a2e_0370_73c4);
        let product = u128::from(low) * u128::from(high);
        (product ^ product >> 64) as usize
    }
}

impl Default for Symbols {
    fn default() -> Self {
        let mut symbols = Self {
            buffer: String::with_capacity(USUAL_SYMBOLS * 8),
            bounds: Vec::with_capacity(USUAL_SYMBOLS),
            keys: Vec::with_capacity(USUAL_SYMBOLS),
            slots: vec![Symbol::EMPTY; USUAL_SYMBOLS * 4],
        };
        symbols.bounds.extend([0, 0]);
        symbols.keys.push(Key::new("", 0));
        // A keyword's symbol is its row in the table.
        for (word, ..) in WORDS {
            symbols.intern(word);
        }
        symbols
    }
}

impl Symbols {
    pub fn intern(&mut self, text: &str) -> Symbol {
        self.intern_prefix(text, text.len())
    }

    /// Interns the first `len` bytes of `text`. That is quickest if more follow.
    #[inline(always)]
    pub(crate) fn intern_prefix(&mut self, text: &str, len: usize) -> Symbol {
        let key = Key::new(text, len);
        self.probe(key, |known| known == &text[..len])
            .unwrap_or_else(|slot| self.insert(slot, key, &text[..len]))
    }

    /// The symbol of the first `len` bytes of `window`, if they have one.
    #[inline(always)]
    pub(crate) fn find_short(&self, window: Window, len: usize) -> Option<Symbol> {
        self.probe(Key(window.prefix(len)), |_| true).ok()
    }

    /// A table with only the empty text, not even the keywords, that takes next to no time to make.
    pub fn blank() -> Self {
        Self {
            buffer: String::new(),
            bounds: vec![0, 0],
            keys: vec![Key::new("", 0)],
            slots: vec![Symbol::EMPTY; 4],
        }
    }

    /// The symbols from index `first` on, in a table of their own, in which they count from 1.
    pub(crate) fn tail(&self, first: usize) -> Self {
        let mut tail = Self::blank();
        tail.append(self, first);
        tail
    }

    /// Drops the symbols from index `first` on, and gives their numbers to those of `tail`, which must all be new.
    pub(crate) fn replace_tail(&mut self, first: usize, tail: &Self) {
        // No probe for an older symbol passes the slot of a newer one, so that can simply be freed.
        for index in (first..self.len()).rev() {
            let slot = self.slot_holding(self.keys[index], Symbol::new(index));
            self.slots[slot] = Symbol::EMPTY;
        }
        self.buffer.truncate(self.bounds[first] as usize);
        self.bounds.truncate(first + 1);
        self.keys.truncate(first);
        self.append(tail, 1);
    }

    /// The number that `symbol` would have after [`Self::replace_tail`], unless it would be gone.
    pub(crate) fn find_in_tail(&self, symbol: Symbol, first: usize, tail: &Self) -> Option<Symbol> {
        if symbol.index() < first {
            return Some(symbol);
        }
        let found = tail.probe(self.keys[symbol.index()], |known| known == self.text(symbol)).ok()?;
        Some(Symbol::new(first + found.index() - 1))
    }

    /// Interns the text that `symbol` had while `tail` stood at index `first` of this table.
    pub(crate) fn intern_from_tail(&mut self, symbol: Symbol, first: usize, tail: &Self) -> Symbol {
        symbol
            .index()
            .checked_sub(first)
            .map_or(symbol, |index| self.intern(tail.text(Symbol::new(index + 1))))
    }

    /// About how many bytes it holds.
    pub(crate) fn size(&self) -> usize {
        self.buffer.len()
            + size_of_val(&self.bounds[..])
            + size_of_val(&self.keys[..])
            + size_of_val(&self.slots[..])
    }

    pub fn find(&self, text: &str) -> Option<Symbol> {
        self.probe(Key::new(text, text.len()), |known| known == text).ok()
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

    /// The symbol with this key, or the free slot where it belongs. A long text must pass `is_same` too.
    #[inline(always)]
    fn probe(&self, key: Key, is_same: impl Fn(&str) -> bool) -> Result<Symbol, usize> {
        let mut slot = key.hash();
        loop {
            slot &= self.slots.len() - 1;
            let symbol = self.slots[slot];
            if self.keys[symbol.index()] == key && (key.is_short() || is_same(self.text(symbol))) {
                return Ok(symbol);
            }
            if symbol == Symbol::EMPTY {
                return Err(slot);
            }
            slot += 1;
        }
    }

    #[cold]
    fn insert(&mut self, slot: usize, key: Key, text: &str) -> Symbol {
        let symbol = Symbol::new(self.len());
        self.buffer.push_str(text);
        self.bounds.push(self.buffer.len() as u32);
        self.keys.push(key);
        self.slots[slot] = symbol;
        if self.len() * 2 > self.slots.len() {
            self.grow();
        }
        symbol
    }

    /// Adds the symbols of `other` from index `first` on, which must all be new.
    fn append(&mut self, other: &Self, first: usize) {
        let (first_new, start, end) = (self.len(), other.bounds[first], self.buffer.len() as u32);
        self.buffer.push_str(&other.buffer[start as usize..]);
        self.bounds.extend(other.bounds[first + 1..].iter().map(|bound| bound - start + end));
        self.keys.extend_from_slice(&other.keys[first..]);
        if self.len() * 2 > self.slots.len() { self.grow() } else { self.place_from(first_new) }
    }

    fn grow(&mut self) {
        self.slots = vec![Symbol::EMPTY; (self.slots.len() * 4).max((self.len() * 2).next_power_of_two())];
        self.place_from(1);
    }

    /// Gives a slot to each symbol from index `first` on, in order.
    fn place_from(&mut self, first: usize) {
        for index in first..self.len() {
            let slot = self.slot_holding(self.keys[index], Symbol::EMPTY);
            self.slots[slot] = Symbol::new(index);
        }
    }

    /// The first slot that a probe for `key` meets which holds `symbol`.
    fn slot_holding(&self, key: Key, symbol: Symbol) -> usize {
        let mask = self.slots.len() - 1;
        let mut slot = key.hash() & mask;
        while self.slots[slot] != symbol {
            slot = (slot + 1) & mask;
        }
        slot
    }
}
