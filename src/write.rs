//! Writes results so that neither a failure nor Ctrl-C leaves a file half written, or a temporary one behind.

use std::fs;
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf, Prefix};
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use signal_hook::consts::{SIGINT, SIGTERM};
use tempfile::TempPath;

#[derive(Clone)]
pub enum Destination {
    Stdout,
    /// A device or a pipe, which is written to and never replaced.
    Stream(PathBuf),
    File(PathBuf),
}

impl Destination {
    /// What a command line means by `path`.
    pub fn named(path: impl AsRef<Path>) -> Self {
        let path = path.as_ref();
        if path == Path::new("-") || path == Path::new("/dev/stdout") {
            Self::Stdout
        } else if is_windows_device(path) || fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
            Self::Stream(path.into())
        } else {
            Self::File(path.into())
        }
    }
}

/// Whether `path` names a device such as `NUL`. Windows itself says so, by making its full path start with `\\.\`.
fn is_windows_device(path: &Path) -> bool {
    let is_device = |full: PathBuf| {
        let first = full.components().next();
        matches!(first, Some(Component::Prefix(prefix)) if matches!(prefix.kind(), Prefix::DeviceNS(_)))
    };
    cfg!(windows) && std::path::absolute(path).is_ok_and(is_device)
}

/// Puts results in their places. The default one leaves the process's signals alone.
#[derive(Default)]
pub struct Publisher {
    /// While this is set, a signal ends the process at once.
    is_idle: Arc<AtomicBool>,
    /// The signal that has come since, or 0.
    signal: Arc<AtomicUsize>,
}

impl Publisher {
    /// A publisher that makes Ctrl-C and `kill` wait until its temporary files are gone. A process may have only one.
    pub fn holding_signals() -> Self {
        let this = Self { is_idle: Arc::new(true.into()), ..Self::default() };
        for signal in [SIGINT, SIGTERM] {
            // Without the handlers, only the tidying is lost.
            _ = signal_hook::flag::register_conditional_default(signal, this.is_idle.clone()).and_then(
                |_| signal_hook::flag::register_usize(signal, this.signal.clone(), signal as usize),
            );
        }
        this
    }

    /// Writes each result to its destination. No file is replaced until all have been written in full.
    pub fn write(&self, results: &[(Destination, Vec<u8>)]) -> Result<(), String> {
        // A stream can block for ever, so it goes before any temporary file is made.
        let mut files = Vec::new();
        for (destination, bytes) in results {
            match destination {
                Destination::Stdout => print(bytes)?,
                Destination::Stream(path) => pour(path, bytes).map_err(|error| failure(path, error))?,
                Destination::File(path) => files.push((path.as_path(), bytes.as_slice())),
            }
        }
        self.is_idle.store(false, SeqCst);
        let result = replace_all(&files);
        self.is_idle.store(true, SeqCst);
        if let signal @ 1.. = self.signal.load(SeqCst) {
            _ = signal_hook::low_level::emulate_default_handler(signal as i32);
        }
        result
    }
}

pub fn print(bytes: &[u8]) -> Result<(), String> {
    let mut stdout = io::stdout();
    let written = stdout.write_all(bytes).and_then(|()| stdout.flush());
    written.map_err(|error| format!("cannot write to standard output: {error}"))
}

/// Writes to a device or a pipe, which cannot be truncated everywhere.
fn pour(path: &Path, bytes: &[u8]) -> io::Result<()> {
    fs::OpenOptions::new().write(true).open(path)?.write_all(bytes)
}

fn failure(path: &Path, error: io::Error) -> String {
    format!("cannot write `{}`: {error}", path.display())
}

fn replace_all(files: &[(&Path, &[u8])]) -> Result<(), String> {
    let staged = files.iter().map(|&(path, bytes)| stage(path, bytes).map_err(|error| failure(path, error)));
    let staged: Vec<_> = staged.collect::<Result<_, _>>()?;
    staged.into_iter().try_for_each(|(file, path)| file.persist(&path).map_err(|it| failure(&path, it.error)))
}

/// Writes a temporary file, and returns it with the path to rename it to.
fn stage(path: &Path, bytes: &[u8]) -> io::Result<(TempPath, PathBuf)> {
    let path = if path.is_symlink() { fs::canonicalize(path)? } else { path.to_owned() };
    let directory = path.parent().unwrap_or(Path::new("."));
    // Made as any new file is, since `tempfile`'s own are private to the user.
    let mut file = tempfile::Builder::new().make_in(directory, |path| fs::File::create_new(path))?;
    file.as_file_mut().write_all(bytes)?;
    Ok((file.into_temp_path(), path))
}
