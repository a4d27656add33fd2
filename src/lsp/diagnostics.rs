//! Keeps the diagnostics of every file current.
//!
//! A *unit* is a file that is compiled: one that the project lists, or an open one that no other unit includes.
//! A file's diagnostics are those that any unit has found in it.

use std::ops::Range;
use std::path::{Path, PathBuf};

use indexmap::{IndexMap, IndexSet};
use serde_json::{Value, json};

use super::project::Project;
use super::protocol::LineIndex;
use super::workspace::Workspace;
use crate::editor::site::known_path;
use crate::{Diagnostic, HeaderCache, Location};

#[derive(Default)]
pub struct Units {
    cache: HeaderCache,
    compiled: IndexMap<PathBuf, CompiledUnit>,
    /// The files to look at again, the most urgent first.
    stale: IndexSet<PathBuf>,
}

#[derive(Default)]
struct CompiledUnit {
    /// The unit itself, and all that it includes.
    files: IndexSet<PathBuf>,
    /// The protocol's diagnostics, each with its file.
    found: Vec<(PathBuf, Value)>,
}

impl Units {
    /// The units that are or include `path`.
    pub fn including<'a>(&'a self, path: &'a Path) -> impl Iterator<Item = &'a Path> {
        self.compiled
            .iter()
            .filter(move |(_, unit)| unit.files.contains(path))
            .map(|(unit, _)| unit.as_path())
    }

    /// The unit through which `path` is seen: itself if it is listed or included by none, and else best an open one.
    pub fn host(&self, path: &Path, project: &Project, workspace: &Workspace) -> PathBuf {
        let hosts = self.including(path).filter(|&unit| unit != path && !project.listed.contains_key(path));
        hosts.min_by_key(|&unit| !workspace.open.contains_key(unit)).unwrap_or(path).into()
    }

    pub fn has_stale(&self) -> bool {
        !self.stale.is_empty()
    }

    /// Has these files looked at again, after those that are waiting.
    pub fn queue(&mut self, paths: impl IntoIterator<Item = PathBuf>) {
        self.stale.extend(paths);
    }

    /// Has every unit compiled again.
    pub fn queue_all(&mut self) {
        self.stale.extend(self.compiled.keys().cloned());
    }

    /// Notes an edit of `path`. It goes first, with its host and the open files that include it.
    pub fn edited(&mut self, path: &Path, project: &Project, workspace: &Workspace) {
        let open = self.including(path).filter(|&unit| workspace.open.contains_key(unit)).map(PathBuf::from);
        let urgent = [self.host(path, project, workspace), path.into()].into_iter().chain(open);
        self.stale =
            IndexSet::<_>::from_iter(urgent).into_iter().chain(std::mem::take(&mut self.stale)).collect();
    }

    /// Looks at the most urgent file. Gives the parameters that publish each file whose diagnostics may differ now.
    pub fn refresh_one(&mut self, project: &Project, workspace: &Workspace) -> Vec<Value> {
        let Some(path) = self.stale.shift_remove_index(0) else { return Vec::new() };
        let is_wanted = workspace.open.contains_key(&path) || project.listed.contains_key(&path);
        let old = if is_wanted && self.host(&path, project, workspace) == path {
            let unit = self.compile(&path, project, workspace);
            self.compiled.insert(path.clone(), unit)
        } else {
            self.compiled.shift_remove(&path)
        };
        let (none, new) = (CompiledUnit::default(), self.compiled.get(&path));
        let (old, new) = (old.as_ref().unwrap_or(&none), new.unwrap_or(&none));
        // An open header that has gained or lost an includer may cease to be a unit, or become one.
        let moved = old.files.symmetric_difference(&new.files);
        self.stale.extend(moved.filter(|&file| *file != path && workspace.open.contains_key(file)).cloned());

        let open = old.files.iter().chain(&new.files).filter(|&file| workspace.open.contains_key(file));
        let changed =
            IndexSet::<_>::from_iter(open.chain(old.found.iter().chain(&new.found).map(|(file, _)| file)));
        let publish = |file: &PathBuf| {
            let all = self.compiled.values().flat_map(|unit| &unit.found);
            let own =
                IndexSet::<_>::from_iter(all.filter(|(other, _)| other == file).map(|(_, found)| found));
            json!({ "uri": workspace.uri(file), "diagnostics": own.into_iter().cloned().collect::<Value>() })
        };
        changed.into_iter().map(publish).collect()
    }

    fn compile(&self, path: &Path, project: &Project, workspace: &Workspace) -> CompiledUnit {
        let output = self.cache.compile_file(path, &project.options(path, workspace), workspace);
        let files = [path.into()].into_iter().chain(output.dependencies.iter().map(known_path)).collect();
        let placer = DiagnosticPlacer { unit: path, workspace };
        // What has no place is about the flags, and those of a file that is not listed are only a guess.
        let is_listed = project.listed.contains_key(path);
        let found = output.diagnostics.iter().filter(|found| is_listed || found.location.is_some());
        CompiledUnit { files, found: found.flat_map(|found| placer.convert(found)).collect() }
    }
}

struct DiagnosticPlacer<'a> {
    unit: &'a Path,
    workspace: &'a Workspace,
}

impl DiagnosticPlacer<'_> {
    /// The file and the protocol's range. What has no place stands at the start of the unit.
    fn place(&self, location: Option<&Location>) -> (PathBuf, Value) {
        let path = match location {
            Some(Location { bytes: None, file, .. }) if !file.starts_with('<') => known_path(file),
            _ => self.unit.into(),
        };
        let text = self.workspace.text(&path);
        let lines = LineIndex::new(&text);
        let bytes: Range<usize> = match location {
            Some(Location { bytes: Some(bytes), .. }) => bytes.clone(),
            Some(at) if path != self.unit => {
                let before = lines.line(at.line.saturating_sub(1) as usize).start;
                before + at.column as usize - 1..before + at.end_column as usize - 1
            }
            _ => 0..0,
        };
        (path, lines.range(&bytes))
    }

    /// A diagnostic as the protocol has it, with its file. An error in an included file also shows at the unit's
    /// `#include`.
    fn convert(&self, found: &Diagnostic) -> Vec<(PathBuf, Value)> {
        const ERROR: u32 = 1;
        const WARNING: u32 = 2;
        let related = |location: Option<&Location>, message: &str| {
            let (path, range) = self.place(location);
            json!({ "location": { "uri": self.workspace.uri(&path), "range": range }, "message": message })
        };
        let diagnostic = |location: Option<&Location>, message: String, related: Vec<Value>| {
            let (path, range) = self.place(location);
            let severity = if found.is_error() { ERROR } else { WARNING };
            let mut object =
                json!({ "range": range, "severity": severity, "source": "hlslc", "message": message });
            object["relatedInformation"] = related.into();
            found.name.iter().for_each(|&name| object["code"] = name.into());
            (path, object)
        };
        let (includes, notes): (Vec<_>, Vec<_>) = found.notes.iter().partition(|note| note.is_inclusion());
        let help = found.help.as_ref().map_or(String::new(), |help| format!("\nhelp: {help}"));
        let notes = notes.iter().map(|note| related(note.location.as_ref(), &note.message)).collect();
        let mut converted =
            vec![diagnostic(found.location.as_ref(), format!("{}{help}", found.message), notes)];
        if let Some(include) = includes.last().filter(|_| found.is_error()) {
            let (message, origin) =
                (format!("in an included file: {}", found.message), found.location.as_ref());
            converted.push(diagnostic(
                include.location.as_ref(),
                message,
                vec![related(origin, "the error is here")],
            ));
        }
        converted
    }
}
