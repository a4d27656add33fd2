//! Finds golden tests, compares their listings with the stored ones, and updates those.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fmt, fs, io};

use similar::{DiffTag, TextDiff};
use walkdir::WalkDir;

use super::{Stage, compilations};
use crate::files::decode;
use crate::write::{Destination, Publisher};
use crate::{FileSystem, Files, parallel};

/// A golden file starts with this and its format's version. Every release must read all earlier versions.
const SIGNATURE: &str = "hlslc golden, format ";
const FORMAT: u32 = 1;
/// Starts the line above each listing.
const HEADING: &str = "==== ";
/// The files in a folder that are searched for directives.
const SHADER_EXTENSIONS: &[&str] = &[
    "hlsl", "fx", "vert", "frag", "comp", "geom", "tesc", "tese", "mesh", "task", "rgen", "rint", "rahit",
    "rchit", "rmiss", "rcall",
];

/// What to do about a golden file that is wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Reports a wrong golden file, and changes nothing.
    Compare,
    /// Writes a missing golden file, replaces a different one in one step, and removes a stale one.
    Update,
}

/// How a golden file stood to its shader, before any update.
#[derive(Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The golden file holds the shader's listings.
    Same,
    /// The golden file holds other listings. The text is a diff from those to the new ones.
    Different(String),
    /// The shader has no golden file.
    Missing,
    /// The shader is gone, or names no compilation any more.
    Stale,
    /// There is nothing to compare or to write, for the reason given.
    Failed(String),
}

impl Outcome {
    /// Whether the golden file is right after a run in `mode`.
    pub fn passes(&self, mode: Mode) -> bool {
        match self {
            Outcome::Same => true,
            Outcome::Different(_) | Outcome::Missing | Outcome::Stale => mode == Mode::Update,
            Outcome::Failed(_) => false,
        }
    }
}

/// The shaders at or under `root` that name compilations or have a golden file, even if they are gone. Links are
/// followed. Inside a folder, only a shader's extension or a golden file makes a file worth reading.
pub fn find_shaders(root: &Path) -> io::Result<Vec<PathBuf>> {
    let mut shaders = BTreeSet::new();
    for entry in WalkDir::new(root).follow_links(true) {
        let path = match entry {
            Ok(entry) => entry.into_path(),
            // The folder that the link leads back to is being searched already.
            Err(error) if error.loop_ancestor().is_some() => continue,
            // A link that leads nowhere is a shader that is gone.
            Err(error) => {
                match error.path().filter(|&path| path != root && path.is_symlink() && !path.exists()) {
                    Some(path) => path.into(),
                    None => return Err(error.into()),
                }
            }
        };
        let is_golden = has_extension(&path, &["golden"]);
        let is_candidate = is_golden || path == root || has_extension(&path, SHADER_EXTENSIONS);
        let shader = if is_golden { path.with_extension("") } else { path };
        if is_candidate && !shader.is_dir() && is_golden_test(&shader) {
            shaders.insert(shader);
        }
    }
    Ok(shaders.into_iter().collect())
}

/// Checks `shaders` on all processors, and calls `report` on this thread, in their order, as they finish.
pub fn check_all(shaders: &[PathBuf], mode: Mode, report: impl FnMut(&Path, Outcome)) {
    check_all_with(&Publisher::default(), shaders, mode, report);
}

pub(crate) fn check_all_with(
    publisher: &Publisher,
    shaders: &[PathBuf],
    mode: Mode,
    mut report: impl FnMut(&Path, Outcome),
) {
    let finish = |shader: &PathBuf, compared| report(shader, settle(publisher, shader, mode, compared));
    parallel::in_order(shaders, |shader| compare(shader), finish);
}

/// Compares the listings that `shader` names with its golden file.
pub fn check(shader: &Path, mode: Mode) -> Outcome {
    settle(&Publisher::default(), shader, mode, compare(shader))
}

/// How a golden file stands, and the listings that it should hold. An `Err` is the reason for [`Outcome::Failed`].
type Compared = Result<(Outcome, Option<String>), String>;

fn compare(shader: &Path) -> Compared {
    let (stored, current) = (stored_listings(&golden_path(shader))?, current_listings(shader)?);
    let outcome = match (stored, &current) {
        (stored, _) if stored == current => Outcome::Same,
        (Some(stored), Some(current)) => Outcome::Different(diff(&stored, current)),
        (Some(_), None) => Outcome::Stale,
        (None, _) => Outcome::Missing,
    };
    Ok((outcome, current))
}

/// Updates the golden file if it is wrong and `mode` says so.
fn settle(publisher: &Publisher, shader: &Path, mode: Mode, compared: Compared) -> Outcome {
    let golden = golden_path(shader);
    let settled = compared.and_then(|(outcome, listings)| {
        match listings {
            _ if mode == Mode::Compare || outcome == Outcome::Same => {}
            Some(listings) => {
                let text = format!("{SIGNATURE}{FORMAT}\n{listings}");
                publisher.write(&[(Destination::File(golden), text.into())])?;
            }
            None => fs::remove_file(&golden).map_err(|error| failure(&golden, error))?,
        }
        Ok(outcome)
    });
    settled.unwrap_or_else(Outcome::Failed)
}

/// What a golden file holds below its first line. A file that we cannot read is an error, and so is never replaced.
fn stored_listings(golden: &Path) -> Result<Option<String>, String> {
    let Some(text) = read(golden).map_err(|error| failure(golden, error))? else { return Ok(None) };
    let (first_line, listings) = text.split_once('\n').unwrap_or((&text, ""));
    match first_line.strip_prefix(SIGNATURE).and_then(|version| version.parse().ok()) {
        Some(FORMAT) => Ok(Some(listings.into())),
        Some(version) => Err(failure(golden, format!("format {version} needs a later release of hlslc"))),
        None => Err(failure(golden, "this is not one of hlslc's golden files; remove it to get a new one")),
    }
}

fn current_listings(shader: &Path) -> Result<Option<String>, String> {
    let source = read(shader).map_err(|error| failure(shader, error))?.unwrap_or_default();
    let located = |(line, message)| format!("{}:{line}:1: error: {message}", shader.display());
    let mut listings = String::new();
    for compilation in compilations(&source).map_err(located)? {
        let title = compilation.title();
        let failed = |reason| failure(shader, format!("{title}: {reason}"));
        let text = compilation.listing(shader, &FileSystem);
        let text = text.map_err(|errors| failed(format!("it does not compile\n{errors}")))?;
        // Such a golden would pass whatever the compiler did. No diagnostics at all is a result, though.
        if text.is_empty() && compilation.stage != Stage::Diagnostics {
            return Err(failed("`golden-lines` or `golden-show` leaves nothing of the listing".into()));
        }
        listings += &format!("\n{HEADING}{title}\n{text}");
    }
    Ok(Some(listings).filter(|listings| !listings.is_empty()))
}

/// A unified diff in which each hunk is headed by the compilation that it belongs to.
fn diff(stored: &str, current: &str) -> String {
    let lines: Vec<&str> = current.lines().collect();
    let mut text = String::new();
    for hunk in TextDiff::from_lines(stored, current).unified_diff().iter_hunks() {
        let first_change = hunk.ops().iter().find(|op| op.tag() != DiffTag::Equal);
        let above = &lines[..first_change.map_or(0, |op| op.new_range().start)];
        text +=
            &format!("@@ {}\n", above.iter().rev().find_map(|line| line.strip_prefix(HEADING)).unwrap_or(""));
        text.extend(hunk.iter_changes().map(|change| format!("{}{change}", change.tag())));
    }
    text
}

/// Whether `shader` has directives or a golden file. One that cannot be read counts, so that checking it reports why.
fn is_golden_test(shader: &Path) -> bool {
    let holds =
        |path: &Path, test: fn(String) -> bool| read(path).map_or(true, |text| text.is_some_and(test));
    holds(shader, |source| compilations(&source) != Ok(Vec::new()))
        || holds(&golden_path(shader), |text| text.starts_with(SIGNATURE))
}

fn golden_path(shader: &Path) -> PathBuf {
    let mut path = shader.as_os_str().to_owned();
    path.push(".golden");
    path.into()
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension()
        .is_some_and(|found| extensions.iter().any(|extension| found.eq_ignore_ascii_case(extension)))
}

/// A file's text with Unix line endings, or `None` if there is no such file.
fn read(path: &Path) -> io::Result<Option<String>> {
    match FileSystem.read(path) {
        Ok(bytes) => Ok(Some(decode(&bytes).replace("\r\n", "\n"))),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error),
    }
}

fn failure(path: &Path, reason: impl fmt::Display) -> String {
    format!("{}: error: {reason}", path.display())
}
