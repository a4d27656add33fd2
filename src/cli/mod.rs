//! The command line: arguments in; files, text and an exit status out.

mod batch;
mod deliver;
mod explain;
mod formats;
mod golden;
mod heap;
mod help;
mod job;
mod ledger;
mod lsp;
mod response;
mod terminal;

use std::process::ExitCode;

use self::deliver::Courier;
use self::job::Job;
use self::response::Expanded;
use crate::options::arguments::Outputs;
use crate::{Diagnostic, write};

pub fn main() -> ExitCode {
    // On Windows, ariadne's painter readies the console for colour, but paints nothing if there is none. We decide that.
    if cfg!(windows) && !yansi::is_enabled() {
        yansi::enable();
    }
    let has_succeeded =
        arguments().and_then(run).unwrap_or_else(|message| fail(&[Diagnostic::error(message)]));
    if has_succeeded { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// Runs one command line. Returns whether it has succeeded, or a message that has not been shown yet.
fn run(arguments: Expanded) -> Result<bool, String> {
    match &arguments.words[..] {
        [first, rest @ ..] if first == "explain" => match explain::run(rest) {
            Ok(text) => write::print(text.as_bytes()).map(|()| true),
            Err(diagnostics) => Ok(fail(&diagnostics)),
        },
        [first, rest @ ..] if first == "golden" => with_kept_pages(|| golden::run(rest)),
        [first, rest @ ..] if first == "lsp" => with_kept_pages(|| lsp::run(rest)),
        [first, rest @ ..] if first == "--batch" => {
            with_kept_pages(|| batch::run(rest, &arguments.response_files))
        }
        [] => write::print(help::usage().as_bytes()).map(|()| true),
        _ => {
            let job = Job::run(Ok(arguments), None);
            Ok(Courier::new().deliver(job, None))
        }
    }
}

/// Runs a tool that compiles many times.
fn with_kept_pages<T>(tool: impl FnOnce() -> T) -> T {
    heap::keep_freed_pages();
    tool()
}

/// Shows the diagnostics, and returns false.
fn fail(diagnostics: &[Diagnostic]) -> bool {
    terminal::say(&deliver::show(diagnostics, &Outputs::default()));
    false
}

fn arguments() -> Result<Expanded, String> {
    let given = std::env::args_os().skip(1).map(|argument| argument.into_string());
    given
        .collect::<Result<_, _>>()
        .map_err(|bad| format!("`{}` is not valid Unicode", bad.display()))
        .and_then(response::expand)
}
