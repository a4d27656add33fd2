//! The JSON as a listing, in which the lines of each resource, input and output have the span of its declaration.

use backends::reflection::Reflection;
use frontend::Span;
use frontend::listing::ListedLine;
use serde_json::Value;

use super::json::{Document, document};

const INDENT: &str = "  ";

/// The same text as [`to_json`](super::to_json).
pub fn lines(reflection: &Reflection) -> Vec<ListedLine> {
    let (document, mut lines) = (document(reflection), Vec::new());
    let root = JsonPosition { pointer: String::new(), depth: 0, key: None, span: Span::NONE, is_last: true };
    list(&document, &document.root, root, &mut lines);
    lines
}

/// Where a value stands in the document.
struct JsonPosition<'a> {
    pointer: String,
    depth: usize,
    key: Option<&'a str>,
    span: Span,
    is_last: bool,
}

fn list(document: &Document, value: &Value, at: JsonPosition, lines: &mut Vec<ListedLine>) {
    let indent = INDENT.repeat(at.depth);
    let key = at.key.map_or(String::new(), |key| format!("{}: ", Value::from(key)));
    let comma = if at.is_last { "" } else { "," };
    let ([open, close], members): (_, Vec<(Option<&str>, &Value)>) = match value {
        Value::Array(items) => (['[', ']'], items.iter().map(|item| (None, item)).collect()),
        Value::Object(map) => (['{', '}'], map.iter().map(|(key, it)| (Some(key.as_str()), it)).collect()),
        _ => Default::default(),
    };
    if members.is_empty() {
        return lines.push(ListedLine::new(format!("{indent}{key}{value}{comma}"), at.span));
    }
    lines.push(ListedLine::new(format!("{indent}{key}{open}"), at.span));
    for (index, &(key, member)) in members.iter().enumerate() {
        let pointer = format!("{}/{}", at.pointer, key.map_or(index.to_string(), String::from));
        let span = document.spans.get(&pointer).copied().unwrap_or(at.span);
        let position =
            JsonPosition { pointer, depth: at.depth + 1, key, span, is_last: index + 1 == members.len() };
        list(document, member, position, lines);
    }
    lines.push(ListedLine::new(format!("{indent}{close}{comma}"), at.span));
}
