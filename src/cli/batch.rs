//! `hlslc --batch LIST`: lines are compiled on all processors, and written and reported in their order.

use std::io::{self, IsTerminal};

use super::{Compiled, error, expand_response_files, finish, formats, read, say};
use crate::files::decode;
use crate::options::arguments::Outputs;
use crate::{Batch, FileSystem, parallel};

/// `arguments` are those after `--batch`. Returns whether every command succeeded.
pub fn run(arguments: &[String]) -> Result<bool, String> {
    let [list] = arguments else {
        return Err("--batch takes one list of command lines, and no other flag".into());
    };
    let text = decode(&read(list).map_err(|error| format!("cannot read `{list}`: {error}"))?);
    let commands: Vec<_> =
        (1..).zip(text.lines().map(formats::words)).filter(|(_, words)| !words.is_empty()).collect();

    let batch = Batch::new(&FileSystem);
    let compile = |(_, words): &(u32, Vec<String>)| {
        Compiled::from_arguments(expand_response_files(without_program(words).to_vec()), Some(&batch))
    };
    let progress = Progress { is_shown: io::stderr().is_terminal(), total: commands.len() };
    let (mut done, mut failed) = (0, 0);
    progress.show(done, failed);
    parallel::in_order(&commands, compile, |(line, _), compiled| {
        progress.erase();
        let Outputs { prints_json, is_coloured, .. } = compiled.outputs;
        if !compiled.deliver() {
            // The permutations of one file differ in nothing that a diagnostic shows.
            let message = format!("the command on line {line} of `{list}` failed");
            finish(&[error(message)], &Outputs { prints_json, is_coloured, ..Outputs::default() });
            failed += 1;
        }
        done += 1;
        progress.show(done, failed);
    });
    progress.erase();
    Ok(failed == 0)
}

/// A line that was copied from a build log starts with the compiler's name.
fn without_program(words: &[String]) -> &[String] {
    let name = words[0].rsplit(['/', '\\']).next().unwrap_or_default();
    &words[usize::from(matches!(name, "hlslc" | "hlslc.exe" | "dxc" | "dxc.exe"))..]
}

/// A count on the last line of a terminal.
struct Progress {
    is_shown: bool,
    total: usize,
}

impl Progress {
    fn show(&self, done: usize, failed: usize) {
        if self.is_shown {
            say(&format!("[{done}/{}] {failed} failed", self.total));
        }
    }

    fn erase(&self) {
        if self.is_shown {
            say("\r\x1b[K");
        }
    }
}
