//! Measures one token, and knows nothing of line continuations.

use crate::token::{Kind, MARKS};
use crate::window::{Window, find};

/// The most bytes past a token's end that [`scan`] looks at.
pub const LOOKAHEAD: usize = 4;

/// The length of the backslash and line end that `bytes` starts with, if it does.
pub fn continuation(bytes: &[u8]) -> Option<usize> {
    let rest = bytes.strip_prefix(b"\\")?;
    let blanks = rest.iter().position(|byte| !matches!(byte, b' ' | b'\t' | b'\r'))?;
    (rest[blanks] == b'\n').then_some(blanks + 2)
}

/// The kind and length of the token that `text` starts with. Of a comment, only the opener is measured.
#[inline]
pub fn scan(text: &str) -> (Kind, usize) {
    let bytes = text.as_bytes();
    let Some(&first) = bytes.first() else { return (Kind::End, 0) };
    let ByteClass { kind, followers, .. } = ROWS[usize::from(first)];
    match (kind, bytes) {
        (Kind::Name, _) => (Kind::Name, name_len(text)),
        (Kind::Number, _) | (Kind::Dot, [_, b'0'..=b'9', ..]) => (Kind::Number, number_len(bytes)),
        (Kind::String | Kind::Char, _) => quoted(kind, bytes),
        (Kind::Invalid, _) => match unicode_name_len(text) {
            0 => (Kind::Invalid, text.chars().next().map_or(0, char::len_utf8)),
            len => (Kind::Name, len),
        },
        (_, &[_, next, ..]) if followers & ROWS[usize::from(next)].bit != 0 => longest_mark(kind, bytes),
        _ => (kind, 1),
    }
}

/// As [`scan`], for the commonest tokens: a short word or one mark, which no continuation follows.
#[inline(always)]
pub fn scan_simple(bytes: &[u8; Window::LEN + 1]) -> Option<(Kind, usize)> {
    let ByteClass { kind, followers, .. } = ROWS[usize::from(bytes[0])];
    let len = if matches!(kind, Kind::Name | Kind::Number) { Window::new(bytes).run(WORD) } else { 1 };
    (followers & ROWS[usize::from(bytes[len])].bit == 0).then_some((kind, len))
}

fn longest_mark(first: Kind, bytes: &[u8]) -> (Kind, usize) {
    let mut longest = (first, 1);
    let related = MARKS[first as usize - MARKS[0].1 as usize + 1..].iter();
    for &(spelling, kind) in related.take_while(|mark| mark.0.as_bytes()[0] == bytes[0]) {
        let is_next = match (spelling.as_bytes(), bytes) {
            ([_, second], [_, next, ..]) => second == next,
            ([_, second, third], [_, next, last, ..]) => (second, third) == (next, last),
            _ => false,
        };
        if is_next {
            longest = (kind, spelling.len());
        }
    }
    longest
}

/// What a byte is at the start of a token.
#[derive(Clone, Copy)]
struct ByteClass {
    kind: Kind,
    /// What stands for this byte in the `followers` of others.
    bit: u16,
    /// The bytes with which the word or mark that it starts may go on.
    followers: u16,
}

static ROWS: [ByteClass; 256] = {
    // A backslash and what lies beyond ASCII may follow anything.
    let [other, rare, digit, letter] = [1, 2, 4, 8];
    let mut rows = [ByteClass { kind: Kind::Invalid, bit: other, followers: u16::MAX }; 256];
    let (mut index, mut last_bit) = (0, letter);
    while index < MARKS.len() {
        let (spelling, kind) = (MARKS[index].0.as_bytes(), MARKS[index].1);
        let first = spelling[0] as usize;
        if let [_, second, ..] = *spelling {
            if rows[second as usize].bit == other {
                last_bit *= 2;
                rows[second as usize].bit = last_bit;
            }
            rows[first].followers |= rows[second as usize].bit;
        } else {
            (rows[first].kind, rows[first].followers) =
                (kind, if matches!(kind, Kind::Dot) { rare | digit } else { rare });
        }
        index += 1;
    }
    let in_name = rare | digit | letter;
    let in_number = in_name
        | rows[b'.' as usize].bit
        | rows[b'#' as usize].bit
        | rows[b'+' as usize].bit
        | rows[b'-' as usize].bit;
    index = 0;
    while index < rows.len() {
        let row = &mut rows[index];
        match index as u8 {
            b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$' => {
                *row = ByteClass { kind: Kind::Name, bit: letter, followers: in_name }
            }
            b'0'..=b'9' => *row = ByteClass { kind: Kind::Number, bit: digit, followers: in_number },
            b'"' => row.kind = Kind::String,
            b'\'' => row.kind = Kind::Char,
            b'\\' | 0x80.. => row.bit = rare,
            _ => {}
        }
        index += 1;
    }
    rows
};

const WORD: [(u8, u8); 5] = [(b'a', b'z'), (b'A', b'Z'), (b'0', b'9'), (b'_', b'_'), (b'$', b'$')];

#[inline(always)]
fn word_len(bytes: &[u8]) -> usize {
    let mut len = 0;
    loop {
        let run = Window::new(&bytes[len..]).run(WORD);
        len += run;
        if run < Window::LEN {
            return len;
        }
    }
}

#[inline(always)]
fn name_len(text: &str) -> usize {
    let len = word_len(text.as_bytes());
    if text.as_bytes().get(len).is_none_or(u8::is_ascii) { len } else { unicode_name_len(text) }
}

#[cold]
fn unicode_name_len(text: &str) -> usize {
    text.find(|c: char| !(c.is_alphanumeric() || c == '_' || c == '$')).unwrap_or(text.len())
}

/// C's preprocessing number, but it takes in `#INF` and stops before a swizzle: `7.xx`, `1.0.rrr`.
fn number_len(bytes: &[u8]) -> usize {
    let exponent = if matches!(bytes, [b'0', b'x' | b'X', ..]) { b'p' } else { b'e' };
    let mut has_point = false;
    let mut len = 0;
    loop {
        len += word_len(&bytes[len..]);
        len += match bytes[len..] {
            [b'.', b'x' | b'r', ..] => return len,
            [b'.', ..] if !has_point => {
                has_point = true;
                1
            }
            [b'#', b'I', b'N', b'F', ..] => 4,
            [b'+' | b'-', ..] if bytes[len - 1].to_ascii_lowercase() == exponent => 1,
            _ => return len,
        };
    }
}

/// Scans a string or character literal. One that is not closed is invalid, and runs to the end of its line or to a
/// continuation.
fn quoted(kind: Kind, bytes: &[u8]) -> (Kind, usize) {
    let mut len = 1;
    loop {
        len += find(&bytes[len..], [bytes[0], b'\\', b'\n']).unwrap_or(bytes.len() - len);
        len += match bytes[len..] {
            [] | [b'\n', ..] => return (Kind::Invalid, len),
            [b'\\', ..] if continuation(&bytes[len..]).is_some() => return (Kind::Invalid, len),
            [b'\\', _, ..] if continuation(&bytes[len + 1..]).is_none() => 2,
            [quote, ..] if quote == bytes[0] => return (kind, len + 1),
            _ => 1,
        };
    }
}
