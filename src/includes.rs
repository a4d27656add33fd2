//! The search for an included file.
//!
//! As in DXC, `"name"` is looked for beside each open file, innermost first, and then in the `-I`
//! directories; for `<name>` those come first. If that fails, the search is repeated ignoring letter case.

use std::ffi::{OsStr, OsString};
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use frontend::Text;
use frontend::preprocessor::{Header, Includes, Request};
use rustc_hash::FxHashMap;

use crate::Files;
use crate::files::decode;

/// A file's text, `None` if there is no such file, or why it cannot be read.
type Lookup = Result<Option<Text>, String>;

/// What the compilations of a batch have found at each path. Two that want one file wait for one reading.
#[derive(Default)]
pub struct HeaderCache(Mutex<FxHashMap<PathBuf, Arc<OnceLock<Lookup>>>>);

impl HeaderCache {
    fn read(&self, files: &dyn Files, path: &Path) -> Lookup {
        let slot =
            self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(path.into()).or_default().clone();
        slot.get_or_init(|| Ok(read(files, path)?.map(Text::lexed))).clone()
    }
}

fn read(files: &dyn Files, path: &Path) -> Lookup {
    use ErrorKind::{IsADirectory, NotADirectory, NotFound};
    match files.read(path) {
        Ok(bytes) => Ok(Some(decode(&bytes).into())),
        Err(error) if matches!(error.kind(), NotFound | NotADirectory | IsADirectory) => Ok(None),
        Err(error) => Err(format!("cannot read `{}`: {error}", path.display())),
    }
}

pub struct Search<'a> {
    files: &'a dyn Files,
    cache: Option<&'a HeaderCache>,
    directories: &'a [PathBuf],
    /// Every path that has been tried.
    tried: FxHashMap<PathBuf, Option<Header>>,
    /// The distinct files, by identity.
    loaded: Vec<Header>,
    /// The entries of each directory that has been listed, by their names in lower case.
    listed: FxHashMap<PathBuf, FxHashMap<String, Vec<OsString>>>,
}

impl<'a> Search<'a> {
    pub fn new(files: &'a dyn Files, cache: Option<&'a HeaderCache>, directories: &'a [PathBuf]) -> Self {
        Self {
            files,
            cache,
            directories,
            tried: FxHashMap::default(),
            loaded: Vec::new(),
            listed: FxHashMap::default(),
        }
    }

    /// The files that were read, in order.
    pub fn paths(&self) -> Vec<PathBuf> {
        self.loaded.iter().map(|header| PathBuf::from(&*header.name)).collect()
    }

    /// Gives a file its identity. Resolving a path is slow, so it is done only for a text seen before.
    pub fn add(&mut self, path: &Path, text: Text) -> Header {
        let is_same = |other: &&Header| {
            other.text.string == text.string
                && self.files.canonical(Path::new(&*other.name)) == self.files.canonical(path)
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
        let text =
            self.cache.map_or_else(|| read(self.files, &path), |cache| cache.read(self.files, &path))?;
        let header = text.map(|text| self.add(&path, text));
        self.tried.insert(path, header.clone());
        Ok(header)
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
            names.sort();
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
            .transpose()
    }
}
