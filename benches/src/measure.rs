//! The wall time and peak memory of a process.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result};
use wait4::Wait4;

/// Each target, with the flags that choose it.
pub const TARGETS: [(&str, &[&str]); 2] = [("DXIL", &[]), ("SPIR-V", &["-spirv"])];

/// Where compilers write, inside the scratch folder.
pub const OUTPUT: &str = "out/shader";

#[derive(Clone, Copy)]
pub struct Cost {
    pub seconds: f64,
    pub bytes: f64,
}

impl Cost {
    fn least(self, other: Cost) -> Cost {
        Cost { seconds: self.seconds.min(other.seconds), bytes: self.bytes.min(other.bytes) }
    }
}

/// Runs `command`, which writes `output` or files beside it. Returns `None` if it fails.
fn once(command: &[String], output: &Path) -> Result<Option<Cost>> {
    // Replacing a file waits for the disk on some file systems, so every run writes new ones.
    let folder = output.parent().context("the output has no folder")?;
    _ = std::fs::remove_dir_all(folder);
    std::fs::create_dir(folder)?;
    let mut process = quiet(&command[0]);
    process.args(&command[1..]);
    let start = Instant::now();
    let end = process.spawn().with_context(|| format!("cannot run {}", command[0]))?.wait4()?;
    let cost = Cost { seconds: start.elapsed().as_secs_f64(), bytes: end.rusage.maxrss as f64 };
    Ok(end.status.success().then_some(cost))
}

/// For each command the least of several runs, since noise only ever adds, or `None` if it fails. They take
/// turns, so that a slow spell of the machine falls on all of them.
pub fn best(commands: &[Vec<String>], output: &Path, rounds: usize) -> Result<Vec<Option<Cost>>> {
    let mut best = vec![Some(Cost { seconds: f64::INFINITY, bytes: f64::INFINITY }); commands.len()];
    for _ in 0..rounds {
        for (command, best) in commands.iter().zip(&mut best) {
            if let Some(least) = *best {
                *best = once(command, output)?.map(|cost| cost.least(least));
            }
        }
    }
    Ok(best)
}

pub fn is_installed(program: &str) -> bool {
    quiet(program).arg("--version").status().is_ok()
}

pub fn compilation(compiler: &str, flags: &[&str], source: &Path, output: &Path) -> Vec<String> {
    let (source, output) = (source.display().to_string(), output.display().to_string());
    [&[compiler], flags, &[&source, "-Fo", &output]].concat().into_iter().map(String::from).collect()
}

fn quiet(program: &str) -> Command {
    let mut command = Command::new(program);
    command.stdout(Stdio::null()).stderr(Stdio::null());
    command
}
