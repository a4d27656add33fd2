//! Writes and shows what command lines have come to.

use std::io;

use super::job::Job;
use super::ledger::Ledger;
use super::terminal::{say, suits_colour};
use crate::Diagnostic;
use crate::options::arguments::Outputs;
use crate::write::{Destination, Publisher};

pub struct Courier {
    pub ledger: Ledger,
    publisher: Publisher,
}

impl Courier {
    pub fn new() -> Self {
        Self { ledger: Ledger::default(), publisher: Publisher::holding_signals() }
    }

    /// Shows a job's messages and writes its results. Returns whether it has succeeded. `line` is its line in a
    /// batch.
    pub fn deliver(&mut self, job: Job, line: Option<u32>) -> bool {
        let Job { log, results, mut diagnostics, mut outputs, inputs } = job;
        say(&log);
        self.ledger.add_inputs(&inputs);
        let mut log_file = outputs.diagnostics.as_ref().map(Destination::named);
        let log_claim = self.claim(&log_file, line);
        if log_claim.is_err() {
            (log_file, outputs.diagnostics) = (None, None);
        }
        let written = log_claim
            .and_then(|()| self.claim(results.iter().map(|(destination, _)| destination), line))
            .and_then(|()| self.publisher.write(&results));
        diagnostics.extend(written.err().map(Diagnostic::error));

        let text = show(&diagnostics, &outputs);
        let reported = match log_file {
            Some(destination) => self.publisher.write(&[(destination, text.into())]),
            None => {
                say(&text);
                Ok(())
            }
        };
        let is_reported = reported.map_err(|message| say(&Diagnostic::error(message).to_string())).is_ok();
        is_reported && !diagnostics.iter().any(Diagnostic::is_error)
    }

    fn claim<'a>(
        &mut self,
        destinations: impl IntoIterator<Item = &'a Destination>,
        line: Option<u32>,
    ) -> Result<(), String> {
        let mut has_printed = false;
        destinations.into_iter().try_for_each(|destination| match destination {
            Destination::File(path) => self.ledger.add_output(path, line),
            Destination::Stdout if std::mem::replace(&mut has_printed, true) => {
                Err("two outputs go to standard output".into())
            }
            Destination::Stdout | Destination::Stream(_) => Ok(()),
        })
    }
}

/// The diagnostics in the form that the flags ask for.
pub fn show(diagnostics: &[Diagnostic], outputs: &Outputs) -> String {
    let is_coloured =
        || outputs.is_coloured.unwrap_or(outputs.diagnostics.is_none() && suits_colour(&io::stderr()));
    let show = |diagnostic: &Diagnostic| match outputs.prints_json {
        true => diagnostic.to_json() + "\n",
        false if is_coloured() => diagnostic.to_coloured_string(),
        false => diagnostic.to_string(),
    };
    diagnostics.iter().map(show).collect()
}
