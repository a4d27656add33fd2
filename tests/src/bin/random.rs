//! Runs many random programs, or shows or shrinks one. `docs/testing.md` has the details.

use std::env;
use std::ops::Range;
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use hlslc_tests::random::{Checker, Fault, Program, Step, Threads, Variant};
use hlslc_tests::{Shader, Target, Tools};

const USAGE: &str =
    "usage: random [--waves] run|validate|sample FIRST COUNT, or random [--waves] show|shrink SEED";

fn main() -> Result<ExitCode> {
    let arguments: Vec<_> = env::args().skip(1).collect();
    let arguments: Vec<_> = arguments.iter().map(String::as_str).collect();
    let (threads, arguments) = match &arguments[..] {
        ["--waves", rest @ ..] => (Threads::Wave, rest),
        all => (Threads::One, all),
    };
    let seeds = |first: &str, count: &str| -> Result<_> {
        let first: u64 = first.parse()?;
        Ok(first..first + count.parse::<u64>()?)
    };
    match *arguments {
        ["run", first, count] => return run(threads, seeds(first, count)?, all_variants, |_, _| Ok(())),
        ["validate", first, count] => return run(threads, seeds(first, count)?, all_variants, validate),
        ["sample", first, count] => return run(threads, seeds(first, count)?, one_variant, validate),
        ["show", seed] => print!("{}", Program::new(threads, seed.parse()?).source),
        ["shrink", seed] => shrink(Program::new(threads, seed.parse()?))?,
        _ => bail!(USAGE),
    }
    Ok(ExitCode::SUCCESS)
}

fn all_variants(_seed: u64) -> Vec<Variant> {
    Variant::all().collect()
}

/// The seeds take the variants in turn.
fn one_variant(seed: u64) -> Vec<Variant> {
    Variant::all().skip(seed as usize % Variant::all().count()).take(1).collect()
}

fn validate(tools: &Tools, shader: &Shader) -> Result<()> {
    if shader.target() == Target::Dxil && env::var_os("DXIL_LIBRARY").is_some() {
        tools.validate_with_dxc(shader)
    } else {
        tools.validate(shader)
    }
}

fn run(
    threads: Threads,
    seeds: Range<u64>,
    variants: fn(u64) -> Vec<Variant>,
    validate: fn(&Tools, &Shader) -> Result<()>,
) -> Result<ExitCode> {
    let mut checker = Checker::new(Tools::find()?)?;
    let (mut failed, mut settled, mut unjudged) = (0, 0, 0);
    for seed in seeds.clone() {
        let program = Program::new(threads, seed);
        for variant in variants(seed) {
            if let Err(Fault { step, error }) = checker.check(&program, variant, validate) {
                *match step {
                    Step::Convert => &mut settled,
                    Step::Unjudged => &mut unjudged,
                    _ => &mut failed,
                } += 1;
                let summary: Vec<_> = error.to_string().lines().take(2).map(String::from).collect();
                println!("seed {seed} {variant} {step:?}: {}", summary.join(" "));
            }
        }
    }
    println!(
        "seeds {seeds:?}: {failed} runs failed, {settled} were settled by lli, {unjudged} could not be run"
    );
    Ok(if failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn shrink(program: Program) -> Result<()> {
    let mut checker = Checker::new(Tools::find()?)?;
    let mut fault = |program: &Program, variant| checker.check(program, variant, validate).err();
    let (variant, first) = Variant::all()
        .find_map(|variant| Some((variant, fault(&program, variant)?)))
        .context("the program does not fail")?;
    // Leaving out a declaration makes compile errors of its own, so there the message has to match too.
    let kind = |Fault { step, error }: &Fault| {
        let message = error.to_string();
        let message = message.lines().find_map(|line| Some(line.split_once("error: ")?.1.to_owned()));
        (*step, message.filter(|_| *step == Step::Compile))
    };
    let program =
        program.shrink(|smaller| fault(smaller, variant).is_some_and(|fault| kind(&fault) == kind(&first)));
    print!("{}", program.source);
    eprintln!("{variant}: {:#}", fault(&program, variant).unwrap_or(first).error);
    Ok(())
}
