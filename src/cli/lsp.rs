//! `hlslc lsp [LIST]`.

use std::path::{Path, PathBuf};

use super::batch::without_program;
use super::response;
use crate::options::arguments::Command;

/// Runs the language server, given the arguments after `lsp`. Returns whether the client ended the session in order.
pub fn run(arguments: &[String]) -> Result<bool, String> {
    // Some clients add this flag, whatever the server.
    let lists = Vec::from_iter(arguments.iter().filter(|&argument| argument != "--stdio"));
    let list = match lists[..] {
        [] => None,
        [list] if !list.starts_with('-') => Some(PathBuf::from(list)),
        _ => return Err("lsp takes at most a list of command lines, as --batch does".into()),
    };
    crate::lsp::serve(list, read_line).map_err(|error| format!("cannot talk to the editor: {error}"))
}

fn read_line(line: &str) -> Result<Option<Command>, String> {
    let words = response::words(line)?;
    if words.is_empty() {
        return Ok(None);
    }
    let words = response::expand(without_program(&words))?.words;
    let words = Vec::from_iter(words.iter().map(String::as_str));
    Command::parse(&words, |path| Path::new(path).is_file()).map(Some).map_err(|error| error.0)
}
