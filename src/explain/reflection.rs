//! The reflection's JSON as a listing, in which each resource, input and output has the span of its declaration.

use frontend::Span;
use frontend::listing::ListedLine;
use sema::interface::{Direction, Interface};
use serde_json::Value;

const INDENT: &str = "  ";

/// The same text as [`Shader::reflection`](crate::Shader::reflection).
pub(super) fn lines(document: &Value, interface: &Interface) -> Vec<ListedLine> {
    let mut lines = Vec::new();
    let mut lister = JsonLister { interface, lines: &mut lines };
    lister.value(document, Member { depth: 0, key: None, span: Span::NONE, is_last: true });
    lines
}

/// Where a value stands in the document.
#[derive(Clone, Copy)]
struct Member<'a> {
    depth: usize,
    key: Option<&'a str>,
    span: Span,
    is_last: bool,
}

struct JsonLister<'a> {
    interface: &'a Interface,
    lines: &'a mut Vec<ListedLine>,
}

impl JsonLister<'_> {
    fn value(&mut self, value: &Value, at: Member) {
        let indent = INDENT.repeat(at.depth);
        let key = at.key.map_or(String::new(), |key| format!("{}: ", Value::from(key)));
        let comma = if at.is_last { "" } else { "," };
        let ([open, close], members): (_, Vec<(Option<&str>, &Value)>) = match value {
            Value::Array(items) => (['[', ']'], items.iter().map(|item| (None, item)).collect()),
            Value::Object(map) => {
                (['{', '}'], map.iter().map(|(key, it)| (Some(key.as_str()), it)).collect())
            }
            _ => Default::default(),
        };
        if members.is_empty() {
            return self.lines.push(ListedLine::new(format!("{indent}{key}{value}{comma}"), at.span));
        }
        self.lines.push(ListedLine::new(format!("{indent}{key}{open}"), at.span));
        let declarations = at.key.filter(|_| at.depth == 1).map(|key| self.declarations(key));
        for (index, &(key, member)) in members.iter().enumerate() {
            let span = declarations.as_ref().and_then(|spans| spans.get(index)).map_or(at.span, |&span| span);
            self.value(
                member,
                Member { depth: at.depth + 1, key, span, is_last: index + 1 == members.len() },
            );
        }
        self.lines.push(ListedLine::new(format!("{indent}{close}{comma}"), at.span));
    }

    /// The declarations of the items of the document's list `key`.
    fn declarations(&self, key: &str) -> Vec<Span> {
        let varyings = |direction| {
            let all = self.interface.entry_points.values().flat_map(|entry| entry.varyings.values());
            all.filter(|it| it.direction == direction).map(|it| it.span).collect()
        };
        let resources = self.interface.resources.values().filter(|it| !it.vulkan.is_push_constant);
        match key {
            "resources" => resources.map(|it| it.span).collect(),
            "inputs" => varyings(Direction::Input),
            "outputs" => varyings(Direction::Output),
            "patch_constants" => varyings(Direction::PatchConstant),
            _ => Vec::new(),
        }
    }
}
