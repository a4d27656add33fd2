//! Tests that are made from the rows of `stdlib`, and so cover a new row without being touched.

mod calls;
mod folding;
mod stages;

use std::process::ExitCode;

use libtest_mimic::Arguments;

fn main() -> ExitCode {
    let trials = stages::trials().into_iter().chain(folding::trials()).collect();
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}
