//! The overloads of the function whose arguments are being written.

use serde_json::{Value, json};

use crate::editor::{Candidate, NameKind, Question, completion};

/// The protocol's signature help, or null outside a call.
pub fn help(question: &Question) -> Value {
    let Some(call) = question.cursor.open_call() else { return Value::Null };
    let mut overloads = completion::candidates(question, &call.prefix);
    overloads.retain(|it| it.name == call.name && matches!(it.kind, NameKind::Function | NameKind::Method));
    overloads.dedup_by(|a, b| a.detail == b.detail);
    if overloads.is_empty() {
        return Value::Null;
    }
    let signature = |Candidate { detail, summary, .. }: &Candidate| {
        let parameters = parameters(detail, &call.name).into_iter().map(|label| json!({ "label": label }));
        json!({ "label": detail, "documentation": summary, "parameters": parameters.collect::<Value>() })
    };
    let has_room = |overload: &Candidate| parameters(&overload.detail, &call.name).len() > call.argument;
    json!({
        "signatures": overloads.iter().map(signature).collect::<Value>(),
        "activeSignature": overloads.iter().position(has_room).unwrap_or(0),
        "activeParameter": call.argument,
    })
}

/// Where each parameter starts and ends in the signature of `name`, in units of UTF-16.
fn parameters(signature: &str, name: &str) -> Vec<[usize; 2]> {
    let open = signature.find(name).and_then(|at| Some(at + signature[at..].find('(')?));
    let Some((open, close)) = open.zip(signature.rfind(')')).filter(|(open, close)| open + 1 < *close) else {
        return Vec::new();
    };
    let mut depth = 0;
    let is_separator = |mark: char| {
        depth += i32::from(matches!(mark, '(' | '<' | '{')) - i32::from(matches!(mark, ')' | '>' | '}'));
        mark == ',' && depth == 0
    };
    let units = |text: &str| text.encode_utf16().count();
    let mut start = units(&signature[..=open]);
    let place = |parameter: &str| {
        let end = start + units(parameter);
        start = end + 1;
        [end - units(parameter.trim_start()), end]
    };
    signature[open + 1..close].split(is_separator).map(place).collect()
}
