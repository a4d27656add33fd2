//! Runs the example on lavapipe, and checks that each stretch of the floor shows the level that it should.

use std::fs;
use std::io::Cursor;
use std::process::{Command, ExitCode};

use anyhow::{Result, ensure};
use hlslc_tests::{Tools, trial_with_tools};
use libtest_mimic::Arguments;

fn main() -> ExitCode {
    let trial = trial_with_tools("farther_rows_show_smaller_levels".into(), check);
    libtest_mimic::run(&Arguments::from_args(), vec![trial]).exit_code()
}

fn check(tools: Tools) -> Result<()> {
    let file = tempfile::NamedTempFile::new()?;
    let mut command = Command::new(env!("CARGO_BIN_EXE_render"));
    ensure!(command.arg(file.path()).env("LD_LIBRARY_PATH", tools.path("")).status()?.success());
    let mut pixels = vec![0; 256 * 256 * 4];
    png::Decoder::new(Cursor::new(fs::read(&file)?)).read_info()?.next_frame(&mut pixels)?;

    // In the middle of row y a pixel covers 64 × 256 / y² texels, so the level is 14 − 2 log₂ y.
    for (row, expected) in
        [(200, [1, 0, 0]), (90, [1, 1, 0]), (64, [0, 1, 0]), (45, [0, 1, 1]), (16, [0, 0, 1])]
    {
        let pixel = &pixels[(row * 256 + 128) * 4..][..3];
        ensure!(pixel.iter().map(|&channel| channel.min(1)).eq(expected), "row {row} has {pixel:?}");
    }
    Ok(())
}
