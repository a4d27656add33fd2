//! Writes results so that a failure leaves every old file whole.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

pub enum Destination {
    Stdout,
    File(PathBuf),
}

impl From<&String> for Destination {
    fn from(path: &String) -> Self {
        if path == "-" || path == "/dev/stdout" { Self::Stdout } else { Self::File(path.into()) }
    }
}

/// No file is replaced until all have been written in full beside their places.
pub fn all(results: &[(Destination, Vec<u8>)]) -> Result<(), String> {
    let failure = |path: &Path, error: io::Error| format!("cannot write `{}`: {error}", path.display());
    let mut staged = Vec::new();
    for (destination, bytes) in results {
        match destination {
            Destination::File(path) => {
                staged.extend(stage(path, bytes).map_err(|error| failure(path, error))?)
            }
            Destination::Stdout => {
                let mut stdout = io::stdout();
                let written = stdout.write_all(bytes).and_then(|()| stdout.flush());
                written.map_err(|error| format!("cannot write to standard output: {error}"))?;
            }
        }
    }
    staged
        .into_iter()
        .try_for_each(|(file, path)| file.persist(&path).map_err(|error| failure(&path, error.error)))
}

/// Writes a temporary file, and returns it with the path to rename it to. A device or a pipe cannot be
/// replaced, so it is written to at once.
fn stage(path: &Path, bytes: &[u8]) -> io::Result<Option<(TempPath, PathBuf)>> {
    if fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
        return fs::write(path, bytes).map(|()| None);
    }
    let path = if path.is_symlink() { fs::canonicalize(path)? } else { path.to_owned() };
    let directory = path.parent().unwrap_or(Path::new("."));
    // Made as any new file is, since `tempfile`'s own are private to the user.
    let mut file = tempfile::Builder::new().make_in(directory, |path| fs::File::create_new(path))?;
    file.as_file_mut().write_all(bytes)?;
    Ok(Some((file.into_temp_path(), path)))
}
