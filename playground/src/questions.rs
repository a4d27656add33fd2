//! Hover and completion, from the code that the language server uses.

use std::path::Path;

use hlslc::editor::{self, Candidate, Question, TranslationUnit};
use hlslc::{MemoryFiles, Options};
use serde_json::{Value, json};

use crate::FILE;
use crate::offsets::Offsets;

/// The language server adds an access's instructions, which the panes show here.
pub fn hover(source: &str, position: usize, options: &Options) -> Value {
    ask(source, position, options, editor::describe_word).into()
}

pub fn complete(source: &str, position: usize, options: &Options) -> Value {
    let item = |Candidate { name, kind, detail, summary }| json!({ "name": name, "kind": format!("{kind:?}"), "detail": detail, "summary": summary });
    ask(source, position, options, editor::completions).into_iter().map(item).collect()
}

fn ask<T>(source: &str, position: usize, options: &Options, answer: fn(&Question) -> T) -> T {
    let (path, files) = (Path::new(FILE), &MemoryFiles::default().with(FILE, source));
    answer(&Question::new(
        TranslationUnit { path, options, files },
        path,
        Offsets::new(source).byte(position),
    ))
}
