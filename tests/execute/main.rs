//! Runs every shader in this folder on both targets, with and without optimisation, and checks its values.

use std::fs;
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, Result};
use hlslc_tests::{Case, Runner, Target, interpret, trial_with_tools, trial_with_validator};
use libtest_mimic::{Arguments, Trial};

fn main() -> Result<ExitCode> {
    let mut trials = Vec::new();
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("execute"))? {
        let path = entry?.path();
        if let Some(name) = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".hlsl")) {
            let case =
                Case::parse(&fs::read_to_string(&path)?).with_context(|| path.display().to_string())?;
            trials.extend(trials_of(name, Arc::new(case)));
        }
    }
    trials.sort_by(|a, b| a.name().cmp(b.name()));
    Ok(libtest_mimic::run(&Arguments::from_args(), trials).exit_code())
}

fn trials_of(name: &str, case: Arc<Case>) -> Vec<Trial> {
    let mut trials = Vec::new();
    for &target in case.targets() {
        for level in ["-Od", "-O3"] {
            let name = format!("{name}::{}{level}", target.name());
            if target == Target::Dxil {
                let case = case.clone();
                trials.push(trial_with_validator(format!("{name}::validator"), move |tools| {
                    case.compile(target, &[level])?
                        .iter()
                        .try_for_each(|shader| tools.validate_with_dxc(shader))
                }));
            }
            let case = case.clone();
            trials.push(trial_with_tools(name, move |tools| {
                if case.interpreted == Some(target) {
                    let shaders = case.compile(target, &[level])?;
                    tools.validate(&shaders[0])?;
                    return case.check(&interpret(&tools, &case, &shaders[0])?);
                }
                Runner::new(tools)?.test(&case, target, &[level])
            }));
        }
    }
    trials
}
