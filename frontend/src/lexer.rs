//! Text to tokens, one at a time, as the preprocessor asks for them.
//!
//! [`scan`] measures one token and knows nothing of line continuations. They are rare inside a token, so
//! [`Lexer`] looks for one only where a token stops, and then scans a spliced copy.

use std::sync::Arc;

use memchr::memchr3;

use crate::text::{Replay, Text};
use crate::token::{Flags, Kind, Token};
use crate::{Span, Symbol, Symbols};

pub struct Lexer {
    text: Arc<str>,
    replay: Option<Replay>,
    /// The offset of the text's first byte.
    base: u32,
    position: usize,
    /// The spacing seen since the last token.
    flags: Flags,
    /// The `/*` of a comment that ran to the end of the text.
    pub open_comment: Option<Span>,
}

impl Lexer {
    pub fn new(text: Text, base: u32) -> Self {
        Self {
            replay: text.replay(),
            text: text.string,
            base,
            position: 0,
            flags: Flags::STARTS_LINE,
            open_comment: None,
        }
    }

    pub fn position(&self) -> usize {
        self.position
    }

    /// Makes the next token look as if `spacing` came before it.
    pub fn add_spacing(&mut self, spacing: Flags) {
        self.flags |= spacing;
    }

    /// The next token, or [`Kind::End`].
    #[inline(always)]
    pub fn next(&mut self, symbols: &mut Symbols) -> Token {
        if let Some(replay) = &mut self.replay
            && let Some(token) = replay.token_after(self.position, self.base, symbols)
        {
            self.position = (token.span.end - self.base) as usize;
            return Token {
                flags: token.flags | std::mem::replace(&mut self.flags, Flags::empty()),
                ..token
            };
        }
        loop {
            if let Some(token) = self.lex(symbols) {
                return token;
            }
            if !self.next_line() {
                return Token::new(Kind::End, Symbol::EMPTY, self.span(self.position));
            }
        }
    }

    /// The next token of this line. The line's end is left unread.
    #[inline(never)]
    pub fn next_in_line(&mut self, symbols: &mut Symbols) -> Option<Token> {
        self.lex(symbols)
    }

    /// Inlined with all that it calls, since calls would cost as much as the work.
    #[inline(always)]
    fn lex(&mut self, symbols: &mut Symbols) -> Option<Token> {
        loop {
            self.skip_blanks()?;
            let start = self.position;
            let rest = &self.text[start..];
            let (kind, len) = scan(rest);
            self.position = start + len;
            let (kind, symbol) = match rest.as_bytes().get(len) {
                Some(b'\\') => self.rescan_spliced(start, symbols),
                _ if kind.has_text() => (kind, symbols.intern(&rest[..len])),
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
            self.position += memchr3(b'\n', b'/', b'"', rest).unwrap_or(rest.len());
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
        loop {
            self.skip_line();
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
            match CLASSES[usize::from(byte)] {
                Class::Name | Class::Mark => return Some(byte),
                Class::Blank => {
                    (self.position, self.flags) = (self.position + 1, self.flags | Flags::AFTER_SPACE)
                }
                Class::Newline => return None,
                Class::Rare if self.skip_rare_blank() => {}
                Class::Rare => return Some(byte),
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
            Kind::LineComment => memchr::memchr_iter(b'\n', &bytes[start..])
                .map(|newline| start + newline)
                .find(|&newline| !self.is_continued(newline)),
            Kind::BlockComment => memchr::memchr_iter(b'*', &bytes[start..])
                .map(|star| skip_continuations(bytes, start + star + 1))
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

/// The most bytes past a token's end that [`scan`] looks at.
const LOOKAHEAD: usize = 4;

/// The length of the backslash and line end that `bytes` starts with, if it does.
fn continuation(bytes: &[u8]) -> Option<usize> {
    let rest = bytes.strip_prefix(b"\\")?;
    let blanks = rest.iter().position(|byte| !matches!(byte, b' ' | b'\t' | b'\r'))?;
    (rest[blanks] == b'\n').then_some(blanks + 2)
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

/// The kind and length of the token that `text` starts with. Of a comment, only the opener is measured.
#[inline(always)]
pub fn scan(text: &str) -> (Kind, usize) {
    let bytes = text.as_bytes();
    let kind = match bytes {
        [] => Kind::End,
        [b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$', ..] => return (Kind::Name, name_len(text)),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => return (Kind::Number, number_len(bytes)),
        [b'"', ..] => return quoted(Kind::String, bytes),
        [b'\'', ..] => return quoted(Kind::Char, bytes),
        [b'(', ..] => Kind::OpenParen,
        [b')', ..] => Kind::CloseParen,
        [b'[', ..] => Kind::OpenBracket,
        [b']', ..] => Kind::CloseBracket,
        [b'{', ..] => Kind::OpenBrace,
        [b'}', ..] => Kind::CloseBrace,
        [b',', ..] => Kind::Comma,
        [b';', ..] => Kind::Semicolon,
        [b'?', ..] => Kind::Question,
        [b'~', ..] => Kind::Tilde,
        [b':', b':', ..] => Kind::Scope,
        [b':', ..] => Kind::Colon,
        [b'.', b'.', b'.', ..] => Kind::Ellipsis,
        [b'.', ..] => Kind::Dot,
        [b'#', b'#', ..] => Kind::Paste,
        [b'#', ..] => Kind::Hash,
        [b'+', b'+', ..] => Kind::Increment,
        [b'+', b'=', ..] => Kind::PlusAssign,
        [b'+', ..] => Kind::Plus,
        [b'-', b'-', ..] => Kind::Decrement,
        [b'-', b'=', ..] => Kind::MinusAssign,
        [b'-', b'>', ..] => Kind::Arrow,
        [b'-', ..] => Kind::Minus,
        [b'*', b'=', ..] => Kind::StarAssign,
        [b'*', ..] => Kind::Star,
        [b'/', b'/', ..] => Kind::LineComment,
        [b'/', b'*', ..] => Kind::BlockComment,
        [b'/', b'=', ..] => Kind::SlashAssign,
        [b'/', ..] => Kind::Slash,
        [b'%', b'=', ..] => Kind::PercentAssign,
        [b'%', ..] => Kind::Percent,
        [b'&', b'&', ..] => Kind::And,
        [b'&', b'=', ..] => Kind::AmpersandAssign,
        [b'&', ..] => Kind::Ampersand,
        [b'|', b'|', ..] => Kind::Or,
        [b'|', b'=', ..] => Kind::BarAssign,
        [b'|', ..] => Kind::Bar,
        [b'^', b'=', ..] => Kind::CaretAssign,
        [b'^', ..] => Kind::Caret,
        [b'!', b'=', ..] => Kind::NotEqual,
        [b'!', ..] => Kind::Not,
        [b'=', b'=', ..] => Kind::Equal,
        [b'=', ..] => Kind::Assign,
        [b'<', b'<', b'=', ..] => Kind::ShiftLeftAssign,
        [b'<', b'<', ..] => Kind::ShiftLeft,
        [b'<', b'=', ..] => Kind::LessEqual,
        [b'<', ..] => Kind::Less,
        [b'>', b'>', b'=', ..] => Kind::ShiftRightAssign,
        [b'>', b'>', ..] => Kind::ShiftRight,
        [b'>', b'=', ..] => Kind::GreaterEqual,
        [b'>', ..] => Kind::Greater,
        _ => {
            return match unicode_name_len(text) {
                0 => (Kind::Invalid, text.chars().next().map_or(0, char::len_utf8)),
                len => (Kind::Name, len),
            };
        }
    };
    (kind, kind.spelling().len())
}

#[derive(Clone, Copy, PartialEq)]
enum Class {
    /// A letter, a digit, `_` or `$`.
    Name,
    Mark,
    Blank,
    Newline,
    /// A backslash, or part of a character beyond ASCII.
    Rare,
}

const CLASSES: [Class; 256] = {
    let mut table = [Class::Rare; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] = match byte {
            b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'$' => Class::Name,
            b' ' | b'\t' | b'\r' | 0x0b | 0x0c | 0 => Class::Blank,
            b'\n' => Class::Newline,
            b'\\' => Class::Rare,
            _ => Class::Mark,
        };
        byte += 1;
    }
    table
};

#[inline(always)]
fn name_len(text: &str) -> usize {
    match text.bytes().position(|byte| CLASSES[usize::from(byte)] != Class::Name) {
        Some(len) if text.as_bytes()[len].is_ascii() => len,
        _ => unicode_name_len(text),
    }
}

#[cold]
fn unicode_name_len(text: &str) -> usize {
    text.find(|c: char| !(c.is_alphanumeric() || c == '_' || c == '$')).unwrap_or(text.len())
}

/// C's preprocessing number, but it takes in `#INF` and stops before a swizzle: `7.xx`, `1.0.rrr`.
fn number_len(bytes: &[u8]) -> usize {
    let is_hex = matches!(bytes, [b'0', b'x' | b'X', ..]);
    let mut has_point = false;
    let mut len = 0;
    loop {
        len += match bytes[len..] {
            [b'0'..=b'9', ..] => 1,
            [b'.', b'x' | b'r', ..] => return len,
            [b'.', ..] if !has_point => {
                has_point = true;
                1
            }
            [b'#', b'I', b'N', b'F', ..] => 4,
            [b'e' | b'E', b'+' | b'-', ..] if !is_hex => 2,
            [b'p' | b'P', b'+' | b'-', ..] if is_hex => 2,
            [byte, ..] if CLASSES[usize::from(byte)] == Class::Name => 1,
            _ => return len,
        };
    }
}

/// A literal that is not closed is invalid, and runs to the end of its line or to a continuation.
fn quoted(kind: Kind, bytes: &[u8]) -> (Kind, usize) {
    let mut len = 1;
    loop {
        len += memchr3(bytes[0], b'\\', b'\n', &bytes[len..]).unwrap_or(bytes.len() - len);
        len += match bytes[len..] {
            [] | [b'\n', ..] => return (Kind::Invalid, len),
            [b'\\', ..] if continuation(&bytes[len..]).is_some() => return (Kind::Invalid, len),
            [b'\\', _, ..] if continuation(&bytes[len + 1..]).is_none() => 2,
            [quote, ..] if quote == bytes[0] => return (kind, len + 1),
            _ => 1,
        };
    }
}
