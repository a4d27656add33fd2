//! Turns an included file into text, and spares later compilations some of that work.

use std::io::ErrorKind::{IsADirectory, NotADirectory, NotFound};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use rustc_hash::FxHashMap;

use crate::Files;
use crate::files::decode;
use crate::layers::lock;

/// A file's text, `None` if there is no such file, or why it cannot be read.
pub type Lookup = Result<Option<Arc<str>>, String>;

/// How a compilation comes by the text of the files that it includes.
pub trait TextSource: Sync {
    fn text(&self, files: &dyn Files, path: &Path) -> Lookup;
}

fn read(files: &dyn Files, path: &Path) -> Result<Option<Vec<u8>>, String> {
    match files.read(path) {
        Ok(bytes) => Ok(Some(bytes)),
        Err(error) if matches!(error.kind(), NotFound | NotADirectory | IsADirectory) => Ok(None),
        Err(error) => Err(format!("cannot read `{}`: {error}", path.display())),
    }
}

/// Reads a file each time that it is asked for.
pub struct ReadAfresh;

impl TextSource for ReadAfresh {
    fn text(&self, files: &dyn Files, path: &Path) -> Lookup {
        Ok(read(files, path)?.as_deref().map(decode))
    }
}

/// Reads each path once, and so sees no later change. Two that want one file wait for one reading.
#[derive(Default)]
pub struct ReadOnce(Mutex<FxHashMap<PathBuf, Arc<OnceLock<Lookup>>>>);

impl TextSource for ReadOnce {
    fn text(&self, files: &dyn Files, path: &Path) -> Lookup {
        let slot = lock(&self.0).entry(path.into()).or_default().clone();
        slot.get_or_init(|| ReadAfresh.text(files, path)).clone()
    }
}

/// Reads a path each time, but decodes it only if its bytes have changed. Layers then know the text by its address.
pub struct DecodeOnce {
    budget: usize,
    /// The last reading of each path, and how many bytes have been kept since the table was empty.
    known: Mutex<(FxHashMap<PathBuf, Arc<Reading>>, usize)>,
}

struct Reading {
    bytes: Vec<u8>,
    text: Arc<str>,
}

impl DecodeOnce {
    pub fn new(budget: usize) -> Self {
        Self { budget, known: Mutex::default() }
    }

    pub fn size(&self) -> usize {
        lock(&self.known).1
    }
}

impl TextSource for DecodeOnce {
    fn text(&self, files: &dyn Files, path: &Path) -> Lookup {
        let Some(bytes) = read(files, path)? else { return Ok(None) };
        let last = lock(&self.known).0.get(path).cloned();
        if let Some(last) = last.filter(|last| last.bytes == bytes) {
            return Ok(Some(last.text.clone()));
        }
        let text = decode(&bytes);
        let cost = size_of::<Reading>() + path.as_os_str().len() + bytes.len() + text.len();
        let (readings, size) = &mut *lock(&self.known);
        if *size + cost > self.budget {
            (*readings, *size) = Default::default();
        }
        if cost <= self.budget {
            readings.insert(path.into(), Arc::new(Reading { bytes, text: text.clone() }));
            *size += cost;
        }
        Ok(Some(text))
    }
}
