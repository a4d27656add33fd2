//! An explanation as JSON, with its places counted as JavaScript counts a string.

use hlslc::explain::{
    Access, Binding, Explanation, Field, Finding, Line, Listing, Operand, Placement, Stage,
};
use hlslc::{Location, Note};
use serde_json::{Value, json};

use crate::offsets::Offsets;
use crate::settings::{InputBox, Settings};

/// The most lines of a listing that the page is given. It would freeze while it took in many more.
const MAX_LINES: usize = 20_000;

pub fn to_json(explanation: &Explanation, source: &str, settings: &Settings) -> Value {
    let writer = JsonWriter { offsets: Offsets::new(source), settings };
    let Explanation { findings, listings, expressions, calls, unbound_globals, .. } = explanation;
    let bindings = explanation.bindings.iter().chain(&explanation.unused_bindings);
    let kept = explanation.accesses.iter().map(|it| writer.access(it, false));
    let removed = explanation.removed_accesses.iter().map(|it| writer.access(it, true));
    object([
        ("findings", list(findings, |it| writer.finding(it))),
        ("listings", list(listings, |it| writer.listing(it))),
        (
            "expressions",
            list(expressions, |it| json!({ "range": writer.range(&it.location), "type": it.ty })),
        ),
        ("remarks", calls.iter().chain(unbound_globals).map(|it| writer.note(it)).collect()),
        ("bindings", bindings.map(|it| writer.binding(it)).collect()),
        ("accesses", kept.chain(removed).collect()),
    ])
}

fn list<T>(items: &[T], write: impl Fn(&T) -> Value) -> Value {
    items.iter().map(write).collect()
}

/// Unlike `json!`, this does not copy its values.
fn object<const N: usize>(members: [(&str, Value); N]) -> Value {
    Value::from_iter(members)
}

struct JsonWriter<'a> {
    offsets: Offsets,
    settings: &'a Settings,
}

impl JsonWriter<'_> {
    fn range<'a>(&self, location: impl Into<Option<&'a Location>>) -> Value {
        let bytes = location.into().and_then(|location| location.bytes.as_ref());
        json!(bytes.map(|bytes| [bytes.start, bytes.end].map(|byte| self.offsets.units(byte))))
    }

    fn note(&self, note: &Note) -> Value {
        let input = note.location.as_ref().and_then(|location| self.settings.box_at(location));
        json!({ "range": self.range(&note.location), "box": input.map(InputBox::name), "message": note.message })
    }

    fn finding(&self, Finding { diagnostic, targets, .. }: &Finding) -> Value {
        json!({
            "range": self.range(&diagnostic.location),
            "box": self.settings.box_of(diagnostic).map(InputBox::name),
            "targets": targets,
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
        let (lines, rest) = listing.lines.split_at(listing.lines.len().min(MAX_LINES));
        let shader = listing.shader.as_ref().filter(|_| listing.stage != Stage::Amdgpu);
        object([
            ("stage", format!("{:?}", listing.stage).into()),
            ("target", json!(listing.target)),
            ("lines", list(lines, line)),
            ("linesLeftOut", rest.len().into()),
            ("bytes", shader.map(|shader| shader.bytes()).into()),
            ("failure", json!(listing.failure)),
        ])
    }

    fn binding(&self, binding: &Binding) -> Value {
        let field = |Field { name, detail, bytes, .. }: &Field| json!([name, detail, bytes.start, bytes.end]);
        let placement = |Placement { target, binding, fields, omitted, .. }: &Placement| {
            let (fields, omitted) = (list(fields, field), list(omitted, field));
            object([
                ("target", json!(target)),
                ("binding", json!(binding)),
                ("fields", fields),
                ("omitted", omitted),
            ])
        };
        object([
            ("range", self.range(&binding.location)),
            ("origin", json!(binding.origin)),
            ("uses", list(&binding.uses, |it| self.range(it))),
            (
                "mentions",
                list(
                    &binding.mentions,
                    |it| json!({ "range": self.range(&it.location), "member": it.member }),
                ),
            ),
            ("placements", list(&binding.placements, placement)),
        ])
    }

    fn access(&self, access: &Access, is_removed: bool) -> Value {
        let operand = |Operand { axis, text, location, value, .. }: &Operand| {
            let axis = format!("{axis:?}").to_lowercase();
            json!({ "range": self.range(location), "axis": axis, "text": text, "value": value })
        };
        json!({
            "range": self.range(&access.location),
            "kind": access.kind,
            "operation": access.operation,
            "isNormalised": access.is_normalised,
            "isRemoved": is_removed,
            "footprint": format!("{:?}", access.footprint),
            "operands": list(&access.operands, operand),
        })
    }
}
