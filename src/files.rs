//! Where source files come from, and how their bytes become text.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use frontend::preprocessor::MAX_TEXT;

/// A tree of files. The compiler works out which paths an `#include` may mean, and asks for each in turn.
pub trait Files {
    /// A file's contents. [`io::ErrorKind::NotFound`] sends the search on to the next path.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// The names in a directory. They let an include that differs only in letter case be found.
    fn list(&self, _directory: &Path) -> Vec<OsString> {
        Vec::new()
    }

    /// The one spelling of a file's path, by which `#pragma once` knows it again.
    fn canonical(&self, path: &Path) -> PathBuf {
        normalise(path)
    }
}

/// The operating system's files.
#[derive(Clone, Copy, Debug, Default)]
pub struct FileSystem;

impl Files for FileSystem {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let file = fs::File::open(path)?;
        let size = file.metadata()?.len();
        read_source(file, size)
    }

    fn list(&self, directory: &Path) -> Vec<OsString> {
        let entries = fs::read_dir(Path::new(".").join(directory)).into_iter().flatten();
        entries.flatten().map(|entry| entry.file_name()).collect()
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        fs::canonicalize(path).unwrap_or_else(|_| normalise(path))
    }
}

/// Reads about `size` bytes, and gives up on a stream that is too long to compile.
pub(crate) fn read_source(stream: impl Read, size: u64) -> io::Result<Vec<u8>> {
    let limit = MAX_TEXT as u64 + 1;
    let mut bytes = Vec::with_capacity(size.min(limit) as usize + 1);
    if stream.take(limit).read_to_end(&mut bytes)? > MAX_TEXT {
        return Err(io::Error::other(format!("it is larger than {} MiB", MAX_TEXT >> 20)));
    }
    Ok(bytes)
}

/// Files held in memory.
#[derive(Clone, Debug, Default)]
pub struct MemoryFiles {
    files: BTreeMap<PathBuf, Vec<u8>>,
}

impl MemoryFiles {
    /// Adds a file, or replaces it.
    #[must_use]
    pub fn with(mut self, path: impl AsRef<Path>, contents: impl Into<Vec<u8>>) -> Self {
        self.files.insert(normalise(path.as_ref()), contents.into());
        self
    }
}

impl Files for MemoryFiles {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.files.get(&normalise(path)).cloned().ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    fn list(&self, directory: &Path) -> Vec<OsString> {
        let directory = normalise(directory);
        let inside = self.files.keys().filter_map(|path| path.strip_prefix(&directory).ok()?.iter().next());
        let mut names: Vec<_> = inside.map(OsString::from).collect();
        names.dedup();
        names
    }
}

/// Resolves `.` and `..` without asking the file system.
fn normalise(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if normal.file_name().is_some() => _ = normal.pop(),
            _ => normal.push(component),
        }
    }
    normal
}

/// UTF-16 after its byte-order mark, and else UTF-8. Bytes of a legacy encoding become U+FFFD, which is
/// harmless in a comment and an error in code.
pub(crate) fn decode(bytes: &[u8]) -> Arc<str> {
    frontend::unify_line_ends(&encoding_rs::UTF_8.decode(bytes).0)
}
