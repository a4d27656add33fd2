//! The protocol's ways to name a file, a place in one and a kind of name. Its lines and columns count from 0, and
//! its columns are units of UTF-16.

use std::ops::Range;
use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::{Value, json};

use crate::editor::declarations::NameKind;
use crate::editor::site::known_path;

/// The path of a document. One that is no file, such as `untitled:1`, gets its URI as its name.
pub fn path_of(uri: &str) -> PathBuf {
    let Some(encoded) = uri.strip_prefix("file://") else { return known_path(uri) };
    let path = percent_decode_str(encoded).decode_utf8_lossy();
    known_path(match path.as_bytes() {
        [b'/', _, b':', ..] if cfg!(windows) => path[1..].to_owned(),
        [b'/', ..] => path.into_owned(),
        _ => format!("//{path}"),
    })
}

pub fn uri_of(path: &Path) -> String {
    const ESCAPED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'/').remove(b':').remove(b'.').remove(b'-').remove(b'_').remove(b'~');
    let path = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    let start = match path.as_bytes() {
        [b'/', b'/', ..] => "file:",
        [b'/', ..] => "file://",
        _ => "file:///",
    };
    format!("{start}{}", utf8_percent_encode(&path, ESCAPED))
}

/// The protocol's `SymbolKind` and `CompletionItemKind`.
pub fn kind_codes(kind: NameKind) -> (u32, u32) {
    match kind {
        NameKind::Namespace => (3, 9),
        NameKind::Struct | NameKind::Buffer => (23, 22),
        NameKind::Enum => (10, 13),
        NameKind::Enumerator => (22, 20),
        NameKind::Alias => (26, 25),
        NameKind::Variable => (13, 6),
        NameKind::Field => (8, 5),
        NameKind::Function => (12, 3),
        NameKind::Method => (6, 2),
        NameKind::Macro => (14, 21),
        NameKind::Keyword => (20, 14),
    }
}

/// Converts between a text's bytes and the protocol's positions.
pub struct LineIndex<'a> {
    text: &'a str,
    starts: Vec<usize>,
}

impl<'a> LineIndex<'a> {
    pub fn new(text: &'a str) -> Self {
        LineIndex {
            text,
            starts: [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect(),
        }
    }

    /// The bytes of a line, without its end. A line past the last is empty, at the end of the text.
    pub fn line(&self, line: usize) -> Range<usize> {
        let start = self.starts.get(line).copied().unwrap_or(self.text.len());
        start..start + self.text[start..].lines().next().unwrap_or_default().len()
    }

    /// The byte at one of the protocol's positions. A position past the end of its line is that end.
    pub fn offset(&self, position: &Value) -> Option<usize> {
        let (line, column) =
            (self.line(position["line"].as_u64()? as usize), position["character"].as_u64()?);
        let mut units = 0;
        let past = self.text[line.clone()].char_indices().find(|(_, character)| {
            units += character.len_utf16() as u64;
            units > column
        });
        Some(past.map_or(line.end, |(byte, _)| line.start + byte))
    }

    /// The line and the column of a byte.
    pub fn position(&self, byte: usize) -> (usize, usize) {
        let line = self.starts.partition_point(|&start| start <= byte) - 1;
        let start = self.starts[line];
        let before = self.text[start..].char_indices().take_while(|(at, _)| start + at < byte);
        (line, before.map(|(_, character)| character.len_utf16()).sum())
    }

    pub fn range(&self, bytes: &Range<usize>) -> Value {
        let [start, end] = [bytes.start, bytes.end].map(|byte| self.position(byte));
        json!({ "start": { "line": start.0, "character": start.1 }, "end": { "line": end.0, "character": end.1 } })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_units_of_utf16() {
        let lines = LineIndex::new("a\r\né📐x\n");
        let offset =
            |line: u32, character: u32| lines.offset(&json!({ "line": line, "character": character }));
        assert_eq!([offset(1, 1), offset(1, 3), offset(0, 9), offset(7, 0)], [5, 9, 1, 11].map(Some));
        assert_eq!([9, 11, 99].map(|byte| lines.position(byte)), [(1, 3), (2, 0), (2, 0)]);
    }

    #[test]
    fn a_path_survives_its_uri() {
        let path = known_path("a b/größe#1/../50%.hlsl");
        assert!(uri_of(&path).ends_with("/a%20b/50%25.hlsl"));
        assert_eq!(path_of(&uri_of(&path)), path);
    }
}
