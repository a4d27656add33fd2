//! Text to tokens, as the preprocessor asks for them.
//!
//! Line continuations are rare inside a token, so [`Lexer`] looks for one only where a token stops, and then
//! scans a spliced copy.

mod scan;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use self::scan::scan;
use self::scan::{LOOKAHEAD, continuation, scan_simple};
use crate::token::{Flags, Kind, Token};
use crate::window::{Window, find, find_all};
use crate::{Span, Symbol, Symbols};

pub struct Lexer {
    text: Arc<str>,
    /// The offset of the text's first byte.
    base: u32,
    position: usize,
    /// The spacing seen since the last token.
    flags: Flags,
    /// The `/*` of a comment that ran to the end of the text.
    pub open_comment: Option<Span>,
    /// The `//` of each comment that a backslash has made swallow a line that is not a comment.
    pub greedy_comments: Vec<Span>,
}

impl Lexer {
    pub fn new(text: Arc<str>, base: u32) -> Self {
        Self {
            text,
            base,
            position: 0,
            flags: Flags::STARTS_LINE,
            open_comment: None,
            greedy_comments: Vec::new(),
        }
    }

    pub fn position(&self) -> usize {
        self.position
    }

    /// Gives the text's first byte another offset for the tokens to come, and returns the old one.
    pub fn rebase(&mut self, base: u32) -> u32 {
        std::mem::replace(&mut self.base, base)
    }

    /// Makes the next token look as if `spacing` came before it.
    pub fn add_spacing(&mut self, spacing: Flags) {
        self.flags |= spacing;
    }

    /// Offers `take` the tokens that come next, until it refuses one, which stays unread. It may stop sooner,
    /// as at a comment. This is the loop that most tokens pass through.
    #[inline(always)]
    pub fn read_while(&mut self, symbols: &mut Symbols, mut take: impl FnMut(Token) -> bool) {
        let (text, base, mut position) = (&*self.text, self.base, self.position);
        if !self.flags.is_empty() {
            return;
        }
        while let Some(bytes) = text.as_bytes()[position..].first_chunk::<{ 2 * Window::LEN + 1 }>() {
            let window = Window::new(bytes);
            let gap = window.run([(b' ', b' '), (b'\t', b'\r')]);
            let mut flags = Flags::empty();
            flags.set(Flags::AFTER_SPACE, gap > 0);
            flags.set(Flags::STARTS_LINE, window.matches([(b'\n', b'\n')]) & ((1 << gap) - 1) != 0);
            let (start, Some(bytes)) = (position + gap, bytes[gap..].first_chunk()) else { break };
            let simple = scan_simple(bytes).and_then(|(kind, len)| match kind {
                Kind::Name | Kind::Number => Some((kind, symbols.find_short(Window::new(bytes), len)?, len)),
                _ => Some((kind, Symbol::EMPTY, len)),
            });
            let Some((kind, symbol, len)) = simple.or_else(|| whole_token(text, start, symbols)) else {
                break;
            };
            let span = Span { start: base + start as u32, end: base + (start + len) as u32 };
            if !take(Token { kind, flags, symbol, span }) {
                break;
            }
            position = start + len;
        }
        self.position = position;
    }

    /// The next token, or [`Kind::End`].
    pub fn next(&mut self, symbols: &mut Symbols) -> Token {
        loop {
            if let Some(token) = self.next_in_line(symbols) {
                return token;
            }
            if !self.next_line() {
                return Token::new(Kind::End, Symbol::EMPTY, self.span(self.position));
            }
        }
    }

    /// The next token of this line. The line's end is left unread.
    pub fn next_in_line(&mut self, symbols: &mut Symbols) -> Option<Token> {
        loop {
            self.skip_blanks()?;
            let start = self.position;
            let rest = &self.text[start..];
            let (kind, len) = scan(rest);
            self.position = start + len;
            let (kind, symbol) = match rest.as_bytes().get(len) {
                // A closed string cannot go on after a continuation.
                Some(b'\\') if kind != Kind::String => self.rescan_spliced(start, symbols),
                _ if kind.has_text() => (kind, symbols.intern_prefix(rest, len)),
                _ => (kind, Symbol::EMPTY),
            };
            if matches!(kind, Kind::LineComment | Kind::BlockComment) {
                self.skip_comment(kind);
            } else {
                let flags = std::mem::replace(&mut self.flags, Flags::empty());
                return Some(Token { kind, flags, symbol, span: self.span(start) });
            }
        }
    }

    /// Reads `<name>`, which is not made of tokens, as a string.
    pub fn angled_name(&mut self, symbols: &mut Symbols) -> Option<Token> {
        self.skip_blanks().filter(|&first| first == b'<')?;
        let start = self.position;
        let line = self.text[start..].lines().next()?;
        let name = &line[..=line.find('>')?];
        self.position += name.len();
        Some(Token::new(Kind::String, symbols.intern(name), self.span(start)))
    }

    /// Skips the rest of this line without making tokens, and returns it.
    pub fn skip_line(&mut self) -> &str {
        let start = self.position;
        loop {
            let rest = &self.text.as_bytes()[self.position..];
            self.position += find(rest, [b'\n', b'/', b'"']).unwrap_or(rest.len());
            match self.text.as_bytes()[self.position..] {
                [b'\n', ..] if self.is_continued(self.position) => self.position += 1,
                [] | [b'\n', ..] => return &self.text[start..self.position],
                _ => {
                    let (kind, len) = scan(&self.text[self.position..]);
                    self.position += len;
                    self.skip_comment(kind);
                }
            }
        }
    }

    /// Skips to the next line that starts with `#`, and reads the `#`. Returns false at the end of the text.
    pub fn skip_to_directive(&mut self, symbols: &mut Symbols) -> bool {
        let counted = self.greedy_comments.len();
        loop {
            self.skip_line();
            self.greedy_comments.truncate(counted);
            if !self.next_line() {
                return false;
            }
            // A comment may stand before the `#`.
            if matches!(self.skip_blanks(), Some(b'#' | b'/'))
                && self.next_in_line(symbols).is_some_and(|token| token.kind == Kind::Hash)
            {
                return true;
            }
        }
    }

    fn span(&self, start: usize) -> Span {
        Span { start: self.base + start as u32, end: self.base + self.position as u32 }
    }

    /// Steps over the end of a line. Returns false at the end of the text.
    fn next_line(&mut self) -> bool {
        let has_more = self.position < self.text.len();
        self.position += usize::from(has_more);
        self.flags = Flags::SPACING;
        has_more
    }

    /// Returns the first byte that is not blank, or `None` at the end of the line.
    #[inline(always)]
    fn skip_blanks(&mut self) -> Option<u8> {
        loop {
            let byte = *self.text.as_bytes().get(self.position)?;
            match byte {
                b'\n' => return None,
                b' ' | b'\t'..=b'\r' | 0 => {
                    (self.position, self.flags) = (self.position + 1, self.flags | Flags::AFTER_SPACE)
                }
                b'\\' | 0x80.. if self.skip_rare_blank() => {}
                _ => return Some(byte),
            }
        }
    }

    /// Steps over a continuation or a blank beyond ASCII, and says whether there was one.
    #[cold]
    fn skip_rare_blank(&mut self) -> bool {
        let rest = &self.text[self.position..];
        let blank = rest.chars().next().filter(|&blank| blank.is_whitespace() || blank == '\u{feff}');
        if blank.is_some() {
            self.flags |= Flags::AFTER_SPACE;
        }
        let len = blank.map(char::len_utf8).or_else(|| continuation(rest.as_bytes()));
        self.position += len.unwrap_or(0);
        len.is_some()
    }

    /// Whether a backslash cancels the newline at `newline`.
    fn is_continued(&self, newline: usize) -> bool {
        self.text.as_bytes()[..newline].iter().rfind(|byte| !matches!(byte, b' ' | b'\t' | b'\r'))
            == Some(&b'\\')
    }

    /// If `opener`, which was just read, starts a comment, skips the rest of that comment.
    #[inline(never)]
    fn skip_comment(&mut self, opener: Kind) {
        let bytes = self.text.as_bytes();
        let start = self.position;
        let end = match opener {
            Kind::LineComment => {
                let mut is_greedy = false;
                let end = find_all(bytes, start, b'\n').find(|&newline| {
                    let is_continued = self.is_continued(newline);
                    is_greedy |= is_continued && holds_code(&self.text[newline + 1..]);
                    !is_continued
                });
                if is_greedy {
                    self.greedy_comments.push(self.span(start - 2));
                }
                end
            }
            Kind::BlockComment => find_all(bytes, start, b'*')
                .map(|star| skip_continuations(bytes, star + 1))
                .find(|&after| bytes.get(after) == Some(&b'/'))
                .map(|slash| slash + 1),
            _ => return,
        };
        if end.is_none() && opener == Kind::BlockComment {
            self.open_comment = Some(self.span(start - 2));
        }
        self.position = end.unwrap_or(bytes.len());
        self.flags |= Flags::AFTER_SPACE;
    }

    /// Scans the token at `start` again, on a copy with no continuations that doubles until the token fits.
    #[cold]
    fn rescan_spliced(&mut self, start: usize, symbols: &mut Symbols) -> (Kind, Symbol) {
        let mut spliced = String::new();
        let mut ends = Vec::new(); // For each byte of the copy, where its character ends in the text.
        let mut position = start;
        loop {
            let wanted = spliced.len() * 2 + 8;
            while spliced.len() < wanted {
                position = skip_continuations(self.text.as_bytes(), position);
                let Some(character) = self.text[position..].chars().next() else { break };
                position += character.len_utf8();
                spliced.push(character);
                ends.resize(spliced.len(), position);
            }
            let (kind, len) = scan(&spliced);
            if len + LOOKAHEAD < spliced.len() || position == self.text.len() {
                self.position = ends[len - 1];
                return (kind, intern(kind, &spliced[..len], symbols));
            }
        }
    }
}

/// The kind, symbol and length of the token at `start`, unless a blank, comment or continuation is involved.
#[cold]
#[inline(never)]
fn whole_token(text: &str, start: usize, symbols: &mut Symbols) -> Option<(Kind, Symbol, usize)> {
    let rest = &text[start..];
    match scan(rest) {
        (Kind::Invalid | Kind::LineComment | Kind::BlockComment, _) => None,
        (_, len) if rest.as_bytes().get(len) == Some(&b'\\') => None,
        (kind, len) if kind.has_text() => Some((kind, symbols.intern_prefix(rest, len), len)),
        (kind, len) => Some((kind, Symbol::EMPTY, len)),
    }
}

/// Whether the first line of `text` has more than blanks, a `//` comment or a continuation.
#[cold]
fn holds_code(text: &str) -> bool {
    let line = text.lines().next().unwrap_or_default().trim();
    !(line.is_empty() || line == "\\" || line.starts_with("//"))
}

fn skip_continuations(bytes: &[u8], mut position: usize) -> usize {
    while let Some(len) = continuation(&bytes[position..]) {
        position += len;
    }
    position
}

/// The symbol that a token of this kind and text carries.
pub fn intern(kind: Kind, text: &str, symbols: &mut Symbols) -> Symbol {
    if kind.has_text() { symbols.intern(text) } else { Symbol::EMPTY }
}
