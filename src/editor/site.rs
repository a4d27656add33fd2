//! Places in files, as an editor has them.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::{Files, MemoryFiles};

/// The one spelling by which a file is known: absolute, and without `.` and `..`.
pub fn known_path(path: impl AsRef<Path>) -> PathBuf {
    let path = path.as_ref();
    MemoryFiles::default().canonical(&std::path::absolute(path).unwrap_or_else(|_| path.into()))
}

/// A stretch of a file's text.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Site {
    pub path: Arc<Path>,
    pub bytes: Range<usize>,
}

impl Site {
    /// Whether a cursor at `byte` of `path` is in it, or at its end.
    pub fn touches(&self, path: &Path, byte: usize) -> bool {
        (self.bytes.start..=self.bytes.end).contains(&byte) && *self.path == *path
    }
}
