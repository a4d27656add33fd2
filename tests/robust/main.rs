//! Bad input: sources at and past the stated limits, and damaged copies of our own shaders and their output.

mod limits;
mod mutation;

use std::process::ExitCode;

use anyhow::Result;
use libtest_mimic::Arguments;

fn main() -> Result<ExitCode> {
    let trials = limits::trials().chain(mutation::trials()?).collect();
    Ok(libtest_mimic::run(&Arguments::from_args(), trials).exit_code())
}
