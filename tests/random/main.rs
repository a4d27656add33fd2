//! Validates and runs a fixed batch of random programs, on both targets, with and without optimisation.

use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use hlslc_tests::random::{Checker, Program, Step, Threads, Variant};
use hlslc_tests::{Case, Target, Tools, trial_with_tools, trial_with_validator};
use libtest_mimic::{Arguments, Trial};

const PROGRAMS: u64 = 60;

fn main() -> ExitCode {
    let mut trials = Vec::new();
    for variant in Variant::all() {
        for (threads, name) in [(Threads::One, "random"), (Threads::Wave, "random::waves")] {
            trials.push(trial_with_tools(format!("{name}::{variant}"), move |tools| {
                gives_right_values(tools, threads, variant)
            }));
        }
        if variant.target == Target::Dxil {
            let name = format!("random::{variant}::validator");
            trials.push(trial_with_validator(name, move |tools| passes_validator(&tools, variant)));
        }
    }
    trials.push(trial_with_tools("random::lli".into(), lli_tells_right_from_wrong));
    trials.push(Trial::test("random::shrink", || Ok(shrinking_keeps_only_what_matters()?)));
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn each_program(threads: Threads, count: u64, mut test: impl FnMut(&Program) -> Result<()>) -> Result<()> {
    (0..count).try_for_each(|seed| test(&Program::new(threads, seed)).with_context(|| format!("seed {seed}")))
}

fn gives_right_values(tools: Tools, threads: Threads, variant: Variant) -> Result<()> {
    let (mut checker, mut unjudged) = (Checker::new(tools)?, 0);
    each_program(threads, PROGRAMS, |program| match checker.check(program, variant, Tools::validate) {
        Err(fault) if !matches!(fault.step, Step::Convert | Step::Unjudged) => Err(fault.error),
        outcome => {
            unjudged += u64::from(outcome.is_err_and(|fault| fault.step == Step::Unjudged));
            Ok(())
        }
    })?;
    ensure!(unjudged <= PROGRAMS / 4, "{unjudged} programs could not be run");
    Ok(())
}

fn passes_validator(tools: &Tools, variant: Variant) -> Result<()> {
    each_program(Threads::One, PROGRAMS, |program| {
        tools.validate_with_dxc(&Case::parse(&program.source)?.compile(variant.target, &[variant.level])?[0])
    })
}

/// `lli` has the last word on DXIL but is seldom asked, so it needs a test of its own.
fn lli_tells_right_from_wrong(tools: Tools) -> Result<()> {
    let checker = Checker::new(tools)?;
    each_program(Threads::One, 10, |program| {
        let case = Case::parse(&program.source)?;
        let check = |source: &str| -> Result<_> {
            let shaders = Case::parse(source)?.compile(Target::Dxil, &[])?;
            Ok(checker.check_under_lli(program, &case, &shaders[0]))
        };
        check(&program.source)??;
        let wrong = check(&program.source.replace("= hash;", "= hash + 1;"))?;
        ensure!(
            wrong.is_err_and(|error| error.to_string().starts_with("wrong values")),
            "a wrong hash passed"
        );
        Ok(())
    })
}

fn shrinking_keeps_only_what_matters() -> Result<()> {
    let switches = |program: &Program| program.source.matches("switch").count();
    let program = (0..)
        .map(|seed| Program::new(Threads::One, seed))
        .find(|program| switches(program) > 2)
        .context("no switches")?;
    ensure!(switches(&program.shrink(|smaller| switches(smaller) > 0)) == 1, "one switch is enough");
    Ok(())
}
