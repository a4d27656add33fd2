//! Benchmarks of whole processes. `docs/performance.md` is the manual.

mod edit;
mod growth;
mod measure;
mod race;
mod shaders;

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

const USAGE: &str = "\
usage: hlslc-bench race [--sample N] [--rounds N] FOLDER|LIST [FLAG...]
       hlslc-bench edit FILE FLAG...
       hlslc-bench growth
       hlslc-bench start";

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    let scratch = tempfile::tempdir()?;
    match arguments[..] {
        ["race", ref rest @ ..] => race(rest, scratch.path()),
        ["edit", source, ref flags @ ..] => {
            edit::run(&beside_this("hlslc")?, Path::new(source), flags, scratch.path())
        }
        ["growth"] => growth::run(&beside_this("hlslc")?, scratch.path()),
        ["start"] => start(scratch.path()),
        _ => bail!(USAGE),
    }
}

fn race(mut arguments: &[&str], scratch: &Path) -> Result<()> {
    let (mut sample, mut rounds) = (usize::MAX, 3);
    while let [option @ ("--sample" | "--rounds"), count, rest @ ..] = arguments {
        let setting = if *option == "--sample" { &mut sample } else { &mut rounds };
        *setting = count.parse().context(USAGE)?;
        arguments = rest;
    }
    let (source, flags) = arguments.split_first().context(USAGE)?;
    let all = shaders::find(Path::new(source), flags)?;
    let count = sample.min(all.len());
    let spread = Vec::from_iter((0..count).map(|index| all[index * all.len() / count].clone()));
    race::run(&beside_this("hlslc")?, &spread, rounds, scratch)
}

/// The smallest shader beside a program that does nothing.
fn start(scratch: &Path) -> Result<()> {
    const ROUNDS: usize = 200;
    let (source, output) = (scratch.join("smallest.hlsl"), scratch.join(measure::OUTPUT));
    std::fs::write(&source, "float4 main() : SV_Target { return 1; }")?;
    let (empty, hlslc) = (vec![beside_this("empty")?], beside_this("hlslc")?);
    for (target, flags) in measure::TARGETS {
        let command = measure::compilation(&hlslc, &[&["-T", "ps_6_0"], flags].concat(), &source, &output);
        let [Some(empty), Some(ours)] = measure::best(&[empty.clone(), command], &output, ROUNDS)?[..] else {
            bail!("a program failed");
        };
        println!("{target:8}{:.3} ms, {:.2} times as long", ours.seconds * 1e3, ours.seconds / empty.seconds);
    }
    Ok(())
}

/// A program from the same build as this one.
fn beside_this(name: &str) -> Result<String> {
    let path = std::env::current_exe()?.with_file_name(name).with_extension(std::env::consts::EXE_EXTENSION);
    ensure!(path.is_file(), "there is no {}; build it with -p hlslc -p hlslc-bench", path.display());
    Ok(path.display().to_string())
}
