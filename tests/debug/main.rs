//! Debug information: what a debugger shows for the shaders in this folder, and that it changes no execution test.
//! `docs/testing.md` describes the comments that give the expected values.

mod debugger;
mod dxil;
mod same_code;
mod spirv;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use debugger::{Number, Snapshot, Trace};
use hlslc_tests::{
    Case, Runner, Shader, Target, Tools, compile, interpret, trial_with_tools, trial_with_validator,
};
use libtest_mimic::{Arguments, Trial};

/// The execution test whose cases the DXIL converter puts in an invalid order once they have stops, ours or DXC's.
/// The interpreter runs it instead, which needs shader model 6.6.
const BEYOND_CONVERTER: &str = "switches";

fn main() -> Result<ExitCode> {
    let mut trials = vec![trial_with_tools(
        "dead_code_adds_no_resource_or_fault".into(),
        dead_code_adds_no_resource_or_fault,
    )];
    for (name, source) in shaders_in("debug")? {
        for target in Target::ALL {
            let source = source.clone();
            let name = format!("shown::{name}::{}", target.name());
            trials.push(trial_with_tools(name, move |tools| check_shown(&tools, &source, target)));
        }
    }
    for (name, source) in shaders_in("execute")? {
        trials.extend(unchanged(&name, Arc::new(Case::parse(&source).context(name.clone())?)));
    }
    Ok(libtest_mimic::run(&Arguments::from_args(), trials).exit_code())
}

fn shaders_in(folder: &str) -> Result<BTreeMap<String, String>> {
    let mut shaders = BTreeMap::new();
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder))? {
        let path = entry?.path();
        if let Some(name) = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".hlsl")) {
            shaders.insert(name.into(), fs::read_to_string(&path)?);
        }
    }
    Ok(shaders)
}

fn debug_flag(target: Target) -> &'static str {
    match target {
        Target::Spirv => "-fspv-debug=vulkan",
        Target::Dxil => "-Zi",
    }
}

fn validate(tools: &Tools, shader: &Shader) -> Result<()> {
    match shader.target() {
        Target::Spirv => tools.validate(shader),
        Target::Dxil => dxil::debug_module(tools, &shader.bytes).map(drop),
    }
}

/// With debug information an execution test has the same code under `-O3`, and gives the same values under `-Od`.
fn unchanged(name: &str, case: Arc<Case>) -> Vec<Trial> {
    let mut trials = Vec::new();
    for &target in case.targets() {
        let is_beyond_converter = target == Target::Dxil && name == BEYOND_CONVERTER;
        let (name, flag) = (format!("{name}::{}", target.name()), debug_flag(target));
        let (optimised, unoptimised, validated) = (case.clone(), case.clone(), case.clone());
        trials.push(trial_with_tools(format!("same_code::{name}"), move |tools| {
            let (plain, described) = (optimised.compile(target, &[])?, optimised.compile(target, &[flag])?);
            plain
                .iter()
                .zip(&described)
                .try_for_each(|(plain, described)| same_code::check(plain, described))?;
            described.iter().try_for_each(|shader| validate(&tools, shader))
        }));
        trials.push(trial_with_tools(format!("same_values::{name}"), move |tools| {
            let model = is_beyond_converter.then_some("-Tcs_6_6");
            let shaders = unoptimised.compile(target, &[&["-Od", flag], model.as_slice()].concat())?;
            shaders.iter().try_for_each(|shader| validate(&tools, shader))?;
            if is_beyond_converter || unoptimised.interpreted == Some(target) {
                return unoptimised.check(&interpret(&tools, &unoptimised, &shaders[0])?);
            }
            unoptimised.check(&Runner::new(tools)?.run(&unoptimised, &shaders)?)
        }));
        trials.extend((target == Target::Dxil).then(|| {
            trial_with_validator(format!("validator::{name}"), move |tools| {
                validated
                    .compile(target, &["-Od", flag])?
                    .iter()
                    .try_for_each(|it| tools.validate_with_dxc(it))
            })
        }));
    }
    trials
}

fn compile_for(target: Target, source: &str, flags: &[&str]) -> Result<Shader> {
    let flags = ["-Tcs_6_0"].iter().chain(flags).chain((target == Target::Spirv).then_some(&"-spirv"));
    compile(source, flags.map(|&flag| flag.into()).collect())
}

fn trace(tools: &Tools, source: &str, target: Target, level: &str) -> Result<Trace> {
    let shader = compile_for(target, source, &[level, debug_flag(target)])?;
    validate(tools, &shader)?;
    match target {
        Target::Spirv => spirv::run(tools, &shader.bytes),
        Target::Dxil => dxil::run(tools, &shader.bytes),
    }
}

fn check_shown(tools: &Tools, source: &str, target: Target) -> Result<()> {
    let (plain, optimised) = (trace(tools, source, target, "-Od")?, trace(tools, source, target, "-O3")?);
    if let Some(stops) = source.lines().find_map(|line| line.strip_prefix("// stops: ")) {
        let expected = stops.split(' ').map(str::parse).collect::<Result<Vec<u32>, _>>()?;
        ensure!(plain.stops == expected, "it stops at {:?}", plain.stops);
    }
    let lines = |trace: &Trace| Vec::from_iter(trace.snapshots.iter().map(|snapshot| snapshot.line));
    ensure!(
        lines(&plain) == lines(&optimised),
        "the stores are at {:?} and {:?}",
        lines(&plain),
        lines(&optimised)
    );
    plain
        .snapshots
        .iter()
        .zip(&optimised.snapshots)
        .try_for_each(|(plain, optimised)| check_not_stale(plain, optimised))?;
    for (line, text) in (1..).zip(source.lines()) {
        let Some((_, visits)) = text.split_once("// => ") else { continue };
        let found =
            Vec::from_iter(plain.snapshots.iter().zip(&optimised.snapshots).filter(|it| it.0.line == line));
        ensure!(found.len() == visits.split(" | ").count(), "line {line} is reached {} times", found.len());
        for (visit, (plain, optimised)) in visits.split(" | ").zip(found) {
            visit.split("; ").try_for_each(|claim| check_claim(claim, plain, optimised))?;
        }
    }
    Ok(())
}

/// Each scalar that has a value both with and without optimisation has the same.
fn check_not_stale(plain: &Snapshot, optimised: &Snapshot) -> Result<()> {
    for (name, shown) in &optimised.variables {
        let right = plain.variables.get(name).with_context(|| format!("`{name}` is only shown under -O3"))?;
        let agrees =
            shown.iter().zip(right).all(|(shown, right)| shown.zip(*right).is_none_or(|(a, b)| a == b));
        ensure!(agrees, "on line {}, `{name}` is {right:?}, but {shown:?} under -O3", plain.line);
    }
    Ok(())
}

/// `claim` is a name, then `=` or `~`, and then the scalars; or a name after `no`.
fn check_claim(claim: &str, plain: &Snapshot, optimised: &Snapshot) -> Result<()> {
    let (words, line) = (Vec::from_iter(claim.split(' ')), plain.line);
    let [name, relation, ref scalars @ ..] = words[..] else { anyhow::bail!("`{claim}` is malformed") };
    if name == "no" {
        ensure!(!plain.variables.contains_key(relation), "on line {line}, `{relation}` is in scope");
        return Ok(());
    }
    let expected: Vec<Number> = scalars.iter().map(|scalar| scalar.parse().ok()).collect();
    for (level, snapshot) in
        [("-Od", plain)].into_iter().chain((relation == "=").then_some(("-O3", optimised)))
    {
        let shown = snapshot.variables.get(name);
        ensure!(shown == Some(&expected), "on line {line} under {level}, not `{claim}` but {shown:?}");
    }
    Ok(())
}

/// Under `-Od` the values of unused variables are computed, but for those that would change what the shader needs.
fn dead_code_adds_no_resource_or_fault(tools: Tools) -> Result<()> {
    let source = "
        Buffer<int> Unused; RWBuffer<int> Out; RWBuffer<int> Other;
        [numthreads(1, 1, 1)] void main(uint3 id : SV_GroupID) {
            int unbound = Unused[0];
            if (unbound > 0) { int inner = 1; }
            RWBuffer<int> chosen = Out;
            if (id.x > 1) chosen = Other;
            int illegal = chosen[0];
            int warned = id.x / 0;
            int kept = id.y * 7;
            Out[0] = 1;
            Other[0] = 1; // => kept ~ 28; unbound ~ _; illegal ~ _
        }";
    for target in Target::ALL {
        let shader = compile_for(target, source, &["-Od", "-WX", debug_flag(target)])?;
        let is_bound = match target {
            Target::Dxil => {
                hlslc::reflection::read(&shader.bytes).map_err(anyhow::Error::msg)?.resources.len() > 2
            }
            Target::Spirv => shader.bytes.windows("Unused".len()).any(|name| name == b"Unused"),
        };
        ensure!(!is_bound, "the unused buffer is bound");
        check_shown(&tools, source, target)?;
    }
    Ok(())
}
