//! The files as the editor has them: the text of those that are open, and the disk for the rest.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::protocol::{LineIndex, uri_of};
use crate::editor::site::{Site, known_path};
use crate::files::decode;
use crate::{FileSystem, Files};

#[derive(Default)]
pub struct Workspace {
    /// The documents that the editor has open, by [`known_path`].
    pub open: IndexMap<PathBuf, OpenDocument>,
}

pub struct OpenDocument {
    /// The document's URI, as the client spells it.
    pub uri: String,
    pub text: Arc<str>,
}

impl Workspace {
    /// The text of the file at `path`, which is empty if it cannot be read.
    pub fn text(&self, path: &Path) -> Arc<str> {
        decode(&self.read(path).unwrap_or_default())
    }

    pub fn uri(&self, path: &Path) -> String {
        self.open.get(path).map_or_else(|| uri_of(path), |document| document.uri.clone())
    }

    /// The protocol's locations, sorted and without repeats.
    pub fn locations(&self, mut sites: Vec<Site>) -> Value {
        tiny_sort::stable::sort_by(&mut sites, |a, b| {
            (&a.path, a.bytes.start).cmp(&(&b.path, b.bytes.start))
        });
        sites.dedup();
        let in_one_file = |sites: &[Site]| {
            let (text, uri) = (self.text(&sites[0].path), self.uri(&sites[0].path));
            let lines = LineIndex::new(&text);
            Vec::from_iter(sites.iter().map(|site| json!({ "uri": uri, "range": lines.range(&site.bytes) })))
        };
        sites.chunk_by(|a, b| a.path == b.path).flat_map(in_one_file).collect()
    }
}

impl Files for Workspace {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        match self.open.get(&known_path(path)) {
            Some(document) => Ok(document.text.as_bytes().into()),
            None => FileSystem.read(path),
        }
    }

    fn list(&self, directory: &Path) -> Vec<OsString> {
        FileSystem.list(directory)
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        FileSystem.canonical(path)
    }
}
