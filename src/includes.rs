//! The search for an included file.
//!
//! As in DXC, `"name"` is looked for beside each open file, innermost first, and then in the `-I`
//! directories; for `<name>` those come first. If that fails, the search is repeated ignoring letter case.
//! Last come the headers that are built in.

use std::ffi::{OsStr, OsString};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use frontend::preprocessor::{Header, Includes, Request};
use rustc_hash::FxHashMap;

use crate::Files;
use crate::texts::TextSource;

/// What the paths of built-in headers start with. They are no files, and so no dependencies.
const BUILT_IN: &str = "<built-in>/";

const BUILT_IN_HEADERS: [(&str, &str); 3] = [
    ("vk/spirv.h", include_str!("headers/vk/spirv.h")),
    ("vk/opcode_selector.h", include_str!("headers/vk/opcode_selector.h")),
    ("vk/khr/cooperative_matrix.h", include_str!("headers/vk/khr/cooperative_matrix.h")),
];

pub struct Search<'a> {
    files: &'a dyn Files,
    texts: &'a dyn TextSource,
    directories: &'a [PathBuf],
    /// Every path that has been tried.
    tried: FxHashMap<PathBuf, Option<Header>>,
    /// The distinct files, by identity.
    loaded: Vec<Header>,
    /// The entries of each directory that has been listed, by their names in lower case.
    listed: FxHashMap<PathBuf, FxHashMap<String, Vec<OsString>>>,
}

impl<'a> Search<'a> {
    pub fn new(files: &'a dyn Files, texts: &'a dyn TextSource, directories: &'a [PathBuf]) -> Self {
        Self {
            files,
            texts,
            directories,
            tried: FxHashMap::default(),
            loaded: Vec::new(),
            listed: FxHashMap::default(),
        }
    }

    /// The files that were read, in order.
    pub fn paths(&self) -> Vec<PathBuf> {
        let names = self.loaded.iter().map(|header| &*header.name);
        names.filter(|name| !name.starts_with(BUILT_IN)).map(PathBuf::from).collect()
    }

    /// Gives a file its identity. Resolving a path is slow, so it is done only for a text seen before.
    pub fn add(&mut self, path: &Path, text: Arc<str>) -> Header {
        let is_same = |other: &&Header| {
            other.text == text && self.files.canonical(Path::new(&*other.name)) == self.files.canonical(path)
        };
        let identity = self.loaded.iter().find(is_same).map_or(self.loaded.len(), |same| same.identity);
        let header =
            Header { name: Arc::from(path.to_string_lossy()), text, identity, differs_in_case: false };
        if identity == self.loaded.len() {
            self.loaded.push(header.clone());
        }
        header
    }

    fn open(&mut self, path: PathBuf) -> Result<Option<Header>, String> {
        if let Some(known) = self.tried.get(&path) {
            return Ok(known.clone());
        }
        let text = self.texts.text(self.files, &path)?;
        let header = text.map(|text| self.add(&path, text));
        self.tried.insert(path, header.clone());
        Ok(header)
    }

    fn open_built_in(&mut self, name: &Path) -> Option<Header> {
        let &(name, text) = BUILT_IN_HEADERS.iter().find(|row| Path::new(row.0) == name)?;
        Some(self.add(Path::new(&[BUILT_IN, name].concat()), text.into()))
    }

    fn open_ignoring_case(&mut self, directory: &Path, name: &Path) -> Result<Option<Header>, String> {
        let mut paths = vec![directory.to_owned()];
        for component in name.components() {
            paths =
                paths.iter().flat_map(|path| self.spellings(path, component)).take(MAX_SPELLINGS).collect();
        }
        let mut found: Vec<Header> = Vec::new();
        for path in paths {
            found.extend(self.open(path)?);
        }
        found.dedup_by_key(|header| header.identity);
        match &found[..] {
            [first, second, ..] => {
                Err(format!("`{}` could be `{}` or `{}`", name.display(), first.name, second.name))
            }
            _ => Ok(found.pop().map(|header| Header { differs_in_case: true, ..header })),
        }
    }

    /// The entries of `directory` that are `component` but for letter case.
    fn spellings(&mut self, directory: &Path, component: Component) -> Vec<PathBuf> {
        let Component::Normal(wanted) = component else { return vec![directory.join(component)] };
        let lower = |name: &OsStr| name.to_string_lossy().to_lowercase();
        let entries = self.listed.entry(directory.into()).or_insert_with(|| {
            let (mut names, mut entries) = (self.files.list(directory), FxHashMap::<_, Vec<_>>::default());
            tiny_sort::stable::sort(&mut names);
            names.into_iter().for_each(|name| entries.entry(lower(&name)).or_default().push(name));
            entries
        });
        entries.get(&lower(wanted)).into_iter().flatten().map(|name| directory.join(name)).collect()
    }
}

/// Bounds the search through directories whose names differ only in letter case.
const MAX_SPELLINGS: usize = 16;

impl Includes for Search<'_> {
    fn find(&mut self, request: Request) -> Result<Option<Header>, String> {
        let name = PathBuf::from(request.name.replace('\\', "/"));
        if request.includers.first().is_some_and(|includer| includer.starts_with(BUILT_IN)) {
            return Ok(self.open_built_in(&name));
        }
        let beside = request.includers.iter().filter_map(|includer| Path::new(includer).parent());
        let given = self.directories.iter().map(PathBuf::as_path);
        let mut directories: Vec<_> =
            if request.is_angled { given.chain(beside).collect() } else { beside.chain(given).collect() };
        directories.dedup();
        let exact = directories.iter().find_map(|directory| self.open(directory.join(&name)).transpose());
        exact
            .or_else(|| {
                directories.iter().find_map(|directory| self.open_ignoring_case(directory, &name).transpose())
            })
            .or_else(|| self.open_built_in(&name).map(Ok))
            .transpose()
    }
}
