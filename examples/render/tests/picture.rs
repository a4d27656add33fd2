//! Runs the examples on lavapipe, and checks pixels whose colours follow from their scenes.

use std::fs;
use std::io::Cursor;
use std::process::{Command, ExitCode};

use anyhow::{Result, ensure};
use hlslc_tests::{Tools, trial_with_tools};
use libtest_mimic::Arguments;

fn main() -> ExitCode {
    let trials = vec![
        trial_with_tools("farther_rows_show_smaller_levels".into(), check_floor),
        trial_with_tools("spheres_cast_shadows_and_mirror_the_sky".into(), check_scene),
    ];
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn picture(program: &str, tools: &Tools) -> Result<Vec<u8>> {
    let file = tempfile::NamedTempFile::new()?;
    ensure!(
        Command::new(program).arg(file.path()).env("LD_LIBRARY_PATH", tools.path("")).status()?.success()
    );
    let mut pixels = vec![0; 256 * 256 * 4];
    png::Decoder::new(Cursor::new(fs::read(&file)?)).read_info()?.next_frame(&mut pixels)?;
    Ok(pixels)
}

fn check_scene(tools: Tools) -> Result<()> {
    let pixels = picture(env!("CARGO_BIN_EXE_trace"), &tools)?;
    // The eye is at (0, 1, -3), and a point (x, y, z) shows at 128 + 128 (x, 1 − y) / (z + 3).
    let rows = [
        ("the sky", (20, 20), [102, 153, 255]),
        ("a light tile at (0.25, 0, -1.75)", (153, 230), [255, 255, 255]),
        ("a dark tile at (-0.25, 0, -1.75)", (102, 230), [128, 128, 128]),
        ("a light tile in the red sphere's shadow, at (-0.6, 0, -0.6)", (96, 181), [51, 51, 51]),
        ("the unlit side of the red sphere, at (-1.1, 0.8, -1)", (58, 141), [51, 0, 0]),
        ("the sky in the mirror, at (1.1, 1.5, -0.87)", (194, 98), [82, 122, 204]),
    ];
    for (what, (x, y), expected) in rows {
        let pixel = &pixels[(y * 256 + x) * 4..][..3];
        ensure!(pixel.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 1), "{what} has {pixel:?}");
    }
    Ok(())
}

fn check_floor(tools: Tools) -> Result<()> {
    let pixels = picture(env!("CARGO_BIN_EXE_render"), &tools)?;
    // In the middle of row y a pixel covers 64 × 256 / y² texels, so the level is 14 − 2 log₂ y.
    for (row, expected) in
        [(200, [1, 0, 0]), (90, [1, 1, 0]), (64, [0, 1, 0]), (45, [0, 1, 1]), (16, [0, 0, 1])]
    {
        let pixel = &pixels[(row * 256 + 128) * 4..][..3];
        ensure!(pixel.iter().map(|&channel| channel.min(1)).eq(expected), "row {row} has {pixel:?}");
    }
    Ok(())
}
