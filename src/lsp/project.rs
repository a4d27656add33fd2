//! Which flags each file is compiled with: those of its line in the project's list, or else a guess.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;

use super::workspace::Workspace;
use crate::editor::site::known_path;
use crate::options::arguments::Command;
use crate::{Emit, Options};

/// The list that is looked for in the editor's folder, if none is named.
const USUAL_LIST: &str = "hlslc-batch.txt";

/// Reads one line of a list. It gives `None` for an empty line or a comment.
pub type LineReader = fn(&str) -> Result<Option<Command>, String>;

pub struct Project {
    list: PathBuf,
    is_list_named: bool,
    read_line: LineReader,
    /// For each file that the list compiles, the options of its first line.
    pub listed: IndexMap<PathBuf, Options>,
}

impl Project {
    pub fn new(list: Option<PathBuf>, read_line: LineReader) -> Self {
        let is_list_named = list.is_some();
        Project { list: list.unwrap_or(USUAL_LIST.into()), is_list_named, read_line, listed: IndexMap::new() }
    }

    pub fn list(&self) -> PathBuf {
        known_path(&self.list)
    }

    /// Reads the list again, and says what is wrong with it.
    pub fn load(&mut self) -> Vec<String> {
        let (list, mut faults) = (self.list(), Vec::new());
        if self.is_list_named && !list.is_file() {
            faults.push(format!("cannot read `{}`", list.display()));
        }
        self.listed.clear();
        for (number, line) in (1..).zip(Workspace::default().text(&list).lines()) {
            match (self.read_line)(line) {
                Ok(Some(Command { inputs, options, .. })) if options.emit == Emit::Shader => {
                    inputs.first().map(|input| self.listed.entry(known_path(input)).or_insert(options));
                }
                Ok(_) => {}
                Err(fault) => faults.push(format!("on line {number} of `{}`: {fault}", list.display())),
            }
        }
        faults
    }

    /// The options for the file at `path`. One that is not listed is compiled as a library, which needs no entry
    /// point.
    pub fn options(&self, path: &Path, workspace: &Workspace) -> Options {
        self.listed.get(path).cloned().unwrap_or_else(|| {
            let text = workspace.text(path);
            let clues =
                [("16_t", "-enable-16bit-types"), ("vk::", "-spirv"), ("vk::", "-fspv-target-env=vulkan1.3")];
            let flags = clues.into_iter().filter(|(clue, _)| text.contains(clue)).map(|(_, flag)| flag);
            Options::from_args(["-T", "lib_6_8"].into_iter().chain(flags)).expect("these flags go together")
        })
    }
}
