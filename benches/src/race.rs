//! Races hlslc against the other compilers on the path: a process for each shader, and then as one batch.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::measure::{self, Cost};
use crate::shaders;

struct Compiler<'a> {
    name: &'a str,
    program: &'a str,
    /// Turns DXC's arguments into its own, up to the name of the output.
    arguments: fn(&[String]) -> Option<Vec<String>>,
}

/// The compilers to race. The one that cannot take every command line is last.
const RIVALS: [Compiler; 3] = [
    Compiler { name: "dxc", program: "dxc", arguments: |given| Some(with(given, &["-Fo"])) },
    Compiler { name: "dxc -Vd", program: "dxc", arguments: |given| Some(with(given, &["-Vd", "-Fo"])) },
    Compiler {
        name: "glslang",
        program: "glslangValidator",
        arguments: |given| Some(with(&shaders::for_glslang(given)?, &["-o"])),
    },
];

/// One shader that hlslc compiles, and what that costs it and each rival that can.
struct Lap<'a> {
    shader: &'a [String],
    ours: Cost,
    rivals: Vec<Option<Cost>>,
}

pub fn run(hlslc: &str, shaders: &[Vec<String>], rounds: usize, scratch: &Path) -> Result<()> {
    let ours = Compiler { name: "hlslc", program: hlslc, ..RIVALS[0] };
    let rivals = Vec::from_iter(RIVALS.iter().filter(|rival| measure::is_installed(rival.program)));
    let output = scratch.join(measure::OUTPUT);
    let mut laps = Vec::new();
    for shader in shaders {
        let command = |compiler: &Compiler| {
            let arguments = (compiler.arguments)(shader)?;
            Some([vec![compiler.program.into()], arguments, vec![output.display().to_string()]].concat())
        };
        let commands = Vec::from_iter([&ours].into_iter().chain(rivals.iter().copied()).map_while(command));
        let mut costs = measure::best(&commands, &output, rounds)?;
        costs.resize(1 + rivals.len(), None);
        laps.extend(costs.remove(0).map(|ours| Lap { shader, ours, rivals: costs }));
    }
    ensure!(!laps.is_empty(), "hlslc compiles none of the {} shaders", shaders.len());
    let milliseconds = geometric_mean(laps.iter().map(|lap| lap.ours.seconds * 1e3));
    println!("hlslc compiles {} of {} shaders, each in {milliseconds:.2} ms\n", laps.len(), shaders.len());
    println!("| Single runs against | Shaders | Times as fast | Worst shader | Share of its memory |");
    println!("|---|---|---|---|---|");
    for (index, rival) in rivals.iter().enumerate() {
        compare(
            rival.name,
            &Vec::from_iter(laps.iter().filter_map(|lap| Some((lap.ours, lap.rivals[index]?)))),
        );
    }
    let has_dxc = rivals.first().is_some_and(|rival| rival.name == "dxc");
    laps.retain(|lap| !has_dxc || lap.rivals[0].is_some());
    let dxc = has_dxc.then(|| laps.iter().filter_map(|lap| lap.rivals[0]).map(|cost| cost.seconds).sum());
    batch(hlslc, &laps, dxc, scratch)
}

fn compare(rival: &str, pairs: &[(Cost, Cost)]) {
    let speeds = pairs.iter().map(|(ours, theirs)| theirs.seconds / ours.seconds);
    if let Some(worst) = speeds.clone().reduce(f64::min) {
        let memory = geometric_mean(pairs.iter().map(|(ours, theirs)| ours.bytes / theirs.bytes));
        println!("| {rival} | {} | {:.1} | {worst:.1} | {memory:.2} |", pairs.len(), geometric_mean(speeds));
    }
}

/// Times the shaders of `laps` as one batch. `dxc` is the time that DXC's single runs of them take together.
fn batch(hlslc: &str, laps: &[Lap], dxc: Option<f64>, scratch: &Path) -> Result<()> {
    const ROUNDS: usize = 5;
    let output = scratch.join(measure::OUTPUT);
    let line = |(index, lap): (usize, &Lap)| {
        let words = with(lap.shader, &["-Fo", &format!("{}{index}", output.display())]);
        String::from_iter(words.iter().map(|word| format!("\"{}\" ", word.replace('"', "\\\"")))) + "\n"
    };
    let list = scratch.join("list");
    std::fs::write(&list, String::from_iter(laps.iter().enumerate().map(line)))?;
    let command = [hlslc, "--batch", &list.display().to_string()].map(String::from);

    let pinned = [("one core", &["taskset", "-c", "0"][..]), ("two cores", &["taskset", "-c", "0,1"])];
    let settings = if measure::is_installed("taskset") { &pinned[..] } else { &[("all cores", &[][..])] };
    println!("\n| Batch on | ms a shader | Times as fast as dxc's single runs |\n|---|---|---|");
    let commands = Vec::from_iter(settings.iter().map(|row| [with(&[], row.1), command.to_vec()].concat()));
    for ((cores, _), cost) in settings.iter().zip(measure::best(&commands, &output, ROUNDS)?) {
        let seconds = cost.context("the batch failed")?.seconds;
        let speed = dxc.map_or("-".into(), |dxc| format!("{:.1}", dxc / seconds));
        println!("| {cores} | {:.2} | {speed} |", seconds * 1e3 / laps.len() as f64);
    }
    Ok(())
}

fn with(arguments: &[String], more: &[&str]) -> Vec<String> {
    arguments.iter().cloned().chain(more.iter().map(|&word| word.into())).collect()
}

fn geometric_mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    (values.map(f64::ln).sum::<f64>() / count).exp()
}
