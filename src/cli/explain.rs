//! `hlslc explain`: its arguments.

use std::path::Path;

use super::help;
use crate::options::arguments::Command;
use crate::{Diagnostic, FileSystem, explain};

/// Runs `hlslc explain`, given the arguments after that word: a type or `FILE:LINE`, and the flags of a compilation.
pub fn run(arguments: &[String]) -> Result<String, Vec<Diagnostic>> {
    let arguments = Vec::from_iter(arguments.iter().map(String::as_str));
    let place = |argument: &str| {
        let (file, line) = argument.rsplit_once(':')?;
        Some((file.to_owned(), line.parse::<u32>().ok()?))
    };
    // A type needs no profile, and may use what the latest shader model has.
    let profile =
        if arguments.iter().any(|argument| place(argument).is_some()) { &[][..] } else { &["-T", "ps_6_9"] };
    let is_file = |path: &str| Path::new(path).is_file() || place(path).is_some();
    let command = Command::parse_for_any_target(&[profile, &arguments].concat(), is_file)
        .map_err(|problem| vec![Diagnostic::error(problem.to_string())])?;
    let (places, others): (Vec<&String>, Vec<&String>) =
        command.inputs.iter().partition(|input| place(input).is_some());
    match (places.first().and_then(|first| place(first)), &others[..]) {
        _ if command.outputs.prints_help => Ok(help::usage()),
        (None, []) => Ok(explain::resource_types()),
        (None, [name]) if !Path::new(name).is_file() => explain::resource_type(name, &command.options),
        (Some((file, line)), [] | [_]) if places.len() == 1 => explain::line(
            Path::new(others.first().copied().unwrap_or(&file)),
            Path::new(&file),
            line,
            &command.options,
            &FileSystem,
        ),
        _ => Err(vec![Diagnostic::error("`hlslc explain` takes one resource type, or one FILE:LINE")]),
    }
}
