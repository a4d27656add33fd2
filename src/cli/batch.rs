//! `hlslc --batch LIST`: lines are compiled on all processors, and written and reported in their order.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use super::deliver::{Courier, show};
use super::job::{Job, read};
use super::response;
use super::terminal::say;
use crate::files::decode;
use crate::options::arguments::Outputs;
use crate::shader::is_compiled;
use crate::write::Destination;
use crate::{Batch, Diagnostic, FileSystem, parallel};

/// Runs a batch, given the arguments after `--batch`. Returns whether every command succeeded.
pub fn run(arguments: &[String], response_files: &[PathBuf]) -> Result<bool, String> {
    let [list] = arguments else {
        return Err("--batch takes one list of command lines, and no other flag".into());
    };
    let text = decode(&read(list).map_err(|error| format!("cannot read `{list}`: {error}"))?);
    let lines = (1..).zip(text.lines().map(response::words));
    let commands: Vec<_> = lines.filter(|(_, words)| !words.as_ref().is_ok_and(Vec::is_empty)).collect();

    let batch = Batch::new(&FileSystem);
    let compile = |(_, words): &(u32, Result<Vec<String>, &str>)| {
        let words = words.as_deref().map(without_program).map_err(|problem| problem.to_string());
        Job::run(words.and_then(response::expand), Some(&batch))
    };
    let mut tally = Tally::new(list, commands.len());
    tally.courier.ledger.add_inputs(&[response_files, &[list.into()]].concat());
    // A job that may replace a later line's source waits until all lines have been read, and so do those after it.
    let mut held = Vec::new();
    parallel::in_order(&commands, compile, |&(line, _), job| {
        tally.courier.ledger.add_inputs(&job.inputs);
        tally.compiled += 1;
        if held.is_empty() && !may_replace_source(&job) {
            tally.deliver(job, line);
        } else {
            held.push((job, line));
        }
        tally.show_progress();
    });
    held.into_iter().for_each(|(job, line)| tally.deliver(job, line));
    tally.erase_progress();
    Ok(tally.failed == 0)
}

/// `words` without the compiler's name, with which a line that was copied from a build log starts.
pub fn without_program(words: &[String]) -> Vec<String> {
    let name = words[0].rsplit(['/', '\\']).next().unwrap_or_default();
    words[usize::from(matches!(name, "hlslc" | "hlslc.exe" | "dxc" | "dxc.exe"))..].to_vec()
}

/// Whether `job` writes over a file that is not a compiled shader.
fn may_replace_source(job: &Job) -> bool {
    let holds_other = |path: &Path| {
        let mut magic = [0; 4];
        File::open(path).is_ok_and(|mut file| file.read_exact(&mut magic).is_err() || !is_compiled(&magic))
    };
    let log_file = job.outputs.diagnostics.as_ref().map(Destination::named);
    let mut destinations = job.results.iter().map(|(destination, _)| destination).chain(&log_file);
    destinations.any(|destination| matches!(destination, Destination::File(path) if holds_other(path)))
}

/// Delivers a batch's jobs, and counts them on the last line of a terminal.
struct Tally<'a> {
    courier: Courier,
    list: &'a str,
    shows_progress: bool,
    total: usize,
    compiled: usize,
    failed: usize,
}

impl<'a> Tally<'a> {
    fn new(list: &'a str, total: usize) -> Self {
        let shows_progress = io::stderr().is_terminal();
        Self { courier: Courier::new(), list, shows_progress, total, compiled: 0, failed: 0 }
    }

    fn deliver(&mut self, job: Job, line: u32) {
        self.erase_progress();
        let Outputs { prints_json, is_coloured, .. } = job.outputs;
        if !self.courier.deliver(job, Some(line)) {
            // The permutations of one file differ in nothing that a diagnostic shows.
            let error = Diagnostic::error(format!("the command on line {line} of `{}` failed", self.list));
            say(&show(&[error], &Outputs { prints_json, is_coloured, ..Outputs::default() }));
            self.failed += 1;
        }
    }

    fn show_progress(&self) {
        if self.shows_progress {
            say(&format!("\r[{}/{}] {} failed", self.compiled, self.total, self.failed));
        }
    }

    fn erase_progress(&self) {
        if self.shows_progress {
            say("\r\x1b[K");
        }
    }
}
