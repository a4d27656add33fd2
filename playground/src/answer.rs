//! An explanation as JSON, with its places counted as JavaScript counts a string.

use hlslc::explain::{Access, Binding, Explanation, Line, Listing, Operand, Placement, Stage};
use hlslc::{Diagnostic, Location, Note};
use serde_json::{Value, json};

pub fn of(explanation: &Explanation, source: &str) -> Value {
    let Explanation { diagnostics, listings, expressions, calls, bindings, accesses, .. } = explanation;
    let writer = JsonWriter::new(source);
    object([
        ("diagnostics", list(diagnostics, |it| writer.diagnostic(it))),
        ("listings", list(listings, |it| writer.listing(it))),
        (
            "expressions",
            list(expressions, |it| json!({ "range": writer.range(&it.location), "type": it.ty })),
        ),
        ("calls", list(calls, |it| writer.note(it))),
        ("bindings", list(bindings, |it| writer.binding(it))),
        ("accesses", list(accesses, |it| writer.access(it))),
    ])
}

fn list<T>(items: &[T], write: impl Fn(&T) -> Value) -> Value {
    items.iter().map(write).collect()
}

/// Unlike `json!`, this does not copy its values.
fn object<const N: usize>(members: [(&str, Value); N]) -> Value {
    Value::from_iter(members)
}

struct JsonWriter {
    /// For each byte that the compiler reads, and for the end, how many UTF-16 units come before it.
    offsets: Vec<usize>,
}

impl JsonWriter {
    fn new(source: &str) -> Self {
        let text = source.strip_prefix('\u{feff}').unwrap_or(source);
        let (mut offsets, mut units) = (Vec::new(), usize::from(text.len() < source.len()));
        for character in text.chars().chain(['\0']) {
            offsets.extend(std::iter::repeat_n(units, character.len_utf8()));
            units += character.len_utf16();
        }
        Self { offsets }
    }

    fn range<'a>(&self, location: impl Into<Option<&'a Location>>) -> Value {
        let bytes = location.into().and_then(|location| location.bytes.as_ref());
        json!(bytes.map(|bytes| [self.offsets[bytes.start], self.offsets[bytes.end]]))
    }

    fn note(&self, note: &Note) -> Value {
        json!({ "range": self.range(&note.location), "message": note.message })
    }

    fn diagnostic(&self, diagnostic: &Diagnostic) -> Value {
        json!({
            "range": self.range(&diagnostic.location),
            "severity": if diagnostic.is_error() { "error" } else { "warning" },
            "message": diagnostic.message,
            "notes": list(&diagnostic.notes, |it| self.note(it)),
            "help": diagnostic.help,
        })
    }

    fn listing(&self, listing: &Listing) -> Value {
        let line = |Line { text, location, operands, notes, .. }: &Line| {
            Value::from([json!(text), self.range(location), json!(operands), json!(notes)])
        };
        let shader = listing.shader.as_ref().filter(|_| listing.stage != Stage::Amdgpu);
        object([
            ("stage", format!("{:?}", listing.stage).into()),
            ("title", json!(listing.title)),
            ("lines", list(&listing.lines, line)),
            ("bytes", shader.map(|shader| shader.bytes()).into()),
            ("failure", json!(listing.failure)),
        ])
    }

    fn binding(&self, binding: &Binding) -> Value {
        let placement = |Placement { target, binding, fields, .. }: &Placement| {
            let fields = list(fields, |it| json!([it.name, it.bytes.start, it.bytes.end]));
            json!({ "target": target, "binding": binding, "fields": fields })
        };
        json!({
            "range": self.range(&binding.location),
            "origin": binding.origin,
            "uses": list(&binding.uses, |it| self.range(it)),
            "placements": list(&binding.placements, placement),
        })
    }

    fn access(&self, access: &Access) -> Value {
        let operand = |Operand { axis, text, location, value, .. }: &Operand| {
            let axis = format!("{axis:?}").to_lowercase();
            json!({ "range": self.range(location), "axis": axis, "text": text, "value": value })
        };
        json!({
            "range": self.range(&access.location),
            "kind": access.kind,
            "operation": access.operation,
            "isNormalised": access.is_normalised,
            "operands": list(&access.operands, operand),
        })
    }
}
