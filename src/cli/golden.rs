//! `hlslc golden`: runs the golden tests under some paths, and reports on them.

use std::collections::{BTreeMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};

use ariadne::{Color, Fmt};

use super::terminal::{say, suits_colour};
use crate::golden::{Mode, Outcome, check_all_with, find_shaders};
use crate::write::{Publisher, print};
use crate::{FileSystem, Files};

const USAGE: &str = "\
Compares the listings that shaders name in comments with the .golden files beside them.

Usage: hlslc golden [--update] [--color | --no-color] PATH...

PATH is a shader, or a folder to search. --update writes, rewrites and removes golden files to match.

Comments in a shader:
  // golden: STAGE... FLAG...      Lists each stage under these flags, such as: spirv dxil -T ps_6_0
                                   Stages: ast, ir, optimised-ir, spirv, dxil, amdgpu, diagnostics
  // golden-defines: A=1|2 B=x     Repeats every compilation with these -D values, once for each choice
  // golden-show: code             The compilations below keep only their functions; `all` undoes it
  // golden-lines: TEXT...         The compilations below keep only the lines with one of these texts
";

/// Runs the command on the arguments after `golden`. Returns whether every test passed.
pub fn run(arguments: &[String]) -> Result<bool, String> {
    let (mut mode, mut is_coloured, mut shaders) = (Mode::Compare, suits_colour(&io::stdout()), Vec::new());
    for argument in arguments {
        match argument.as_str() {
            "--help" | "-h" => return print(USAGE.as_bytes()).map(|()| true),
            "--update" => mode = Mode::Update,
            "--color" | "--no-color" => is_coloured = argument == "--color",
            flag if flag.starts_with('-') => {
                return Err(format!("unknown flag `{flag}`; see hlslc golden --help"));
            }
            path => {
                let found = find_shaders(Path::new(path)).map_err(|error| error.to_string())?;
                if found.is_empty() && Path::new(path).is_file() {
                    say(&format!("{path} has no `// golden:` comment, and is not a test\n"));
                }
                shaders.extend(found);
            }
        }
    }
    if shaders.is_empty() {
        return Err("found no shader with a `// golden:` comment; see hlslc golden --help".into());
    }
    tiny_sort::stable::sort(&mut shaders);
    let mut seen = HashSet::new();
    shaders.retain(|shader| seen.insert(FileSystem.canonical(shader)));

    let mut outcomes = BTreeMap::new();
    check_all_with(&Publisher::holding_signals(), &shaders, mode, |shader, outcome| {
        let progress = format!("[{}/{}]", outcomes.len() + 1, shaders.len());
        say(&format!("{progress} {:9} {}\n", describe(&outcome, mode), shader.display()));
        outcomes.insert(shader.to_owned(), outcome);
    });
    let details: String = outcomes.iter().map(|(shader, outcome)| details(shader, outcome, mode)).collect();
    let details = if is_coloured { colour(&details) } else { details };
    print((details + &summary(&outcomes, mode)).as_bytes())?;
    Ok(outcomes.values().all(|outcome| outcome.passes(mode)))
}

fn describe(outcome: &Outcome, mode: Mode) -> &'static str {
    let [found, done] = match outcome {
        Outcome::Same => ["same", "same"],
        Outcome::Different(_) => ["different", "rewritten"],
        Outcome::Missing => ["missing", "written"],
        Outcome::Stale => ["stale", "removed"],
        Outcome::Failed(_) => ["failed", "failed"],
    };
    if mode == Mode::Update { done } else { found }
}

fn details(shader: &Path, outcome: &Outcome, mode: Mode) -> String {
    let shader = shader.display();
    match (outcome, mode) {
        (Outcome::Different(diff), _) => format!("\n--- {shader}.golden\n+++ {shader}\n{diff}"),
        (Outcome::Failed(reason), _) => format!("\n{}\n", reason.trim_end()),
        (Outcome::Missing, Mode::Compare) => format!("\n{shader}.golden is missing\n"),
        (Outcome::Stale, Mode::Compare) => format!("\n{shader}.golden is stale: no shader asks for it\n"),
        _ => String::new(),
    }
}

fn colour(details: &str) -> String {
    let paint = |line: &str| match line.chars().next() {
        Some('+') => line.fg(Color::Green).to_string(),
        Some('-') => line.fg(Color::Red).to_string(),
        Some('@') => line.fg(Color::Cyan).to_string(),
        _ => line.into(),
    };
    details.lines().map(|line| paint(line) + "\n").collect()
}

fn summary(outcomes: &BTreeMap<PathBuf, Outcome>, mode: Mode) -> String {
    let mut counts = BTreeMap::<_, usize>::new();
    outcomes.values().for_each(|outcome| *counts.entry(describe(outcome, mode)).or_default() += 1);
    let counts: Vec<_> = counts.iter().map(|(word, count)| format!("{count} {word}")).collect();
    let can_update = outcomes.values().any(|outcome| outcome.passes(Mode::Update) && !outcome.passes(mode));
    format!("\n{}{}\n", counts.join(", "), if can_update { "; --update accepts the changes" } else { "" })
}
