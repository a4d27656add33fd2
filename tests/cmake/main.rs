//! Builds `examples/cmake` with Ninja and with Make, in a folder whose name needs escaping.

use std::fs;
use std::path::Path;
use std::process::ExitCode;
use std::time::{Duration, SystemTime};

use anyhow::{Result, ensure};
use hlslc_tests::{Tools, trial_with_tools};
use libtest_mimic::Arguments;
use walkdir::WalkDir;

fn main() -> ExitCode {
    let trials = [("ninja", "Ninja"), ("make", "Unix Makefiles")].map(|(name, generator)| {
        trial_with_tools(format!("{name}_rebuilds_what_a_header_reaches"), |tools| rebuild(&tools, generator))
    });
    libtest_mimic::run(&Arguments::from_args(), trials.into()).exit_code()
}

fn rebuild(tools: &Tools, generator: &str) -> Result<()> {
    let folder = tempfile::Builder::new().prefix("my café ").tempdir()?;
    let example = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/cmake");
    fs::create_dir(folder.path().join("shaders"))?;
    for entry in WalkDir::new(&example).into_iter().flatten().filter(|entry| entry.file_type().is_file()) {
        fs::copy(entry.path(), folder.path().join(entry.path().strip_prefix(&example)?))?;
    }
    let (source, build) = (folder.path().to_string_lossy(), format!("{}/build", folder.path().display()));
    let compiler = concat!("-DHLSLC=", env!("CARGO_BIN_EXE_hlslc"));
    tools.run("cmake", &["-G", generator, "-S", &source, "-B", &build, compiler], &[])?;

    let expect = |expected: &[&str]| {
        let log = String::from_utf8(tools.run("cmake", &["--build", &build], &[])?)?;
        let mut built = vec!["sky", "triangle", "water"];
        built.retain(|name| log.contains(&format!("Compiling {name}.hlsl")));
        ensure!(built == expected, "expected {expected:?} to be built:\n{log}");
        Ok(())
    };
    expect(&["sky", "triangle", "water"])?;
    expect(&[])?;
    // A time in the future is later than the outputs' however coarse the file system's clock is.
    let touch = |name| {
        let file = fs::File::options().append(true).open(folder.path().join("shaders").join(name))?;
        file.set_modified(SystemTime::now() + Duration::from_secs(60))
    };
    touch("fog.hlsli")?;
    expect(&["water"])?;
    touch("palette.hlsli")?;
    expect(&["sky", "water"])
}
