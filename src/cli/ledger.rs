//! Keeps an output from replacing a file that was read, or another output.

use std::fs;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

/// The files that one command, or one batch, reads and writes.
#[derive(Default)]
pub struct Ledger {
    /// Each input, as it was spelled.
    inputs: FxHashSet<PathBuf>,
    /// The inputs that are not yet in `inputs_by_size`.
    unmeasured: Vec<PathBuf>,
    /// The inputs by their sizes. Resolving a path is slow, so it is done only for those as large as an output's old
    /// file.
    inputs_by_size: FxHashMap<u64, Vec<PathBuf>>,
    /// The first output, as it was spelled, and its line. It moves to `outputs` only if another comes.
    only_output: Option<(PathBuf, Option<u32>)>,
    /// The resolved path of each output, with the line of the batch that writes it.
    outputs: FxHashMap<PathBuf, Option<u32>>,
    /// The resolved path of each output's folder.
    folders: FxHashMap<PathBuf, PathBuf>,
}

impl Ledger {
    pub fn add_inputs(&mut self, paths: &[PathBuf]) {
        for path in paths {
            if !self.inputs.contains(path) {
                self.inputs.insert(path.clone());
                self.unmeasured.push(path.clone());
            }
        }
    }

    /// Records that `path` will be written, for this `line` of a batch. An `Err` says why it may not be.
    pub fn add_output(&mut self, path: &Path, line: Option<u32>) -> Result<(), String> {
        let shown = path.display();
        if self.is_input(path) {
            return Err(format!("`{shown}` is an input, so no output may replace it"));
        }
        if let Some((first, first_line)) = self.only_output.take() {
            let resolved = self.resolve(&first);
            self.outputs.insert(resolved, first_line);
        } else if self.outputs.is_empty() {
            self.only_output = Some((path.into(), line));
            return Ok(());
        }
        let resolved = self.resolve(path);
        match self.outputs.get(&resolved) {
            Some(&Some(other)) if Some(other) != line => Err(format!("line {other} writes `{shown}` too")),
            Some(_) => Err(format!("two outputs are named `{shown}`")),
            None => {
                self.outputs.insert(resolved, line);
                Ok(())
            }
        }
    }

    fn is_input(&mut self, path: &Path) -> bool {
        let Ok(old) = fs::metadata(path) else { return false };
        for input in self.unmeasured.drain(..) {
            if let Ok(metadata) = fs::metadata(&input) {
                self.inputs_by_size.entry(metadata.len()).or_default().push(input);
            }
        }
        let mut alike = self.inputs_by_size.get(&old.len()).into_iter().flatten();
        alike.any(|input| same_file::is_same_file(input, path).unwrap_or(false))
    }

    /// One spelling for all that lead to a file, which need not exist.
    fn resolve(&mut self, path: &Path) -> PathBuf {
        let resolved = match (path.parent(), path.file_name()) {
            (Some(folder), Some(name)) if !path.is_symlink() => {
                let resolve =
                    || fs::canonicalize(Path::new(".").join(folder)).unwrap_or_else(|_| folder.into());
                self.folders.entry(folder.into()).or_insert_with(resolve).join(name)
            }
            _ => fs::canonicalize(path).unwrap_or_else(|_| path.into()),
        };
        let ignores_case = cfg!(any(windows, target_os = "macos"));
        if ignores_case { resolved.to_string_lossy().to_lowercase().into() } else { resolved }
    }
}
