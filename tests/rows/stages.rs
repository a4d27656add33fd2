//! Every row, on every target and in every stage, gives valid output or an error with a place.
//!
//! One shader holds many calls, each on a line of its own. The lines that draw errors are left out until it
//! compiles. When something else goes wrong, halving the calls finds the one to blame.

use std::collections::BTreeSet;
use std::{env, panic, ptr};

use anyhow::{Context, Result, anyhow, bail, ensure};
use hlslc::{MemoryFiles, Options};
use hlslc_tests::{Shader, Tools, trial_with_tools};
use libtest_mimic::Trial;
use stdlib::Stage;

use crate::calls::{self, Call, PRELUDE};

const NEWEST: &str = "6_9 -enable-16bit-types";

/// Each target's name, and its flags with the newest and the oldest shader model.
const TARGETS: [(&str, &str, &str); 3] = [
    ("dxil", "", ""),
    ("spirv", "-spirv -fspv-target-env=vulkan1.3", "-spirv"),
    ("amdgpu", "-amdgpu", "-amdgpu"),
];

/// An entry point, with `$` where the calls go.
fn entry_point(stage: Stage) -> String {
    let text = match stage {
        Stage::Pixel => {
            "float4 main(float3 a : A, nointerpolation float3 b : B) : SV_Target { smooth = a; flat = b; $ return 1; }"
        }
        Stage::Vertex => "float4 main() : SV_Position { $ return 1; }",
        Stage::Geometry => {
            "[maxvertexcount(3)] void main(point Vertex v[1], inout PointStream<Vertex> stream) { $ stream.Append(v[0]); }"
        }
        Stage::Hull => {
            "void factors(InputPatch<Vertex, 2> patch, out float edges[2] : SV_TessFactor) { $ edges[0] = edges[1] = 1; } \
            [domain(\"isoline\")] [partitioning(\"integer\")] [outputtopology(\"point\")] [outputcontrolpoints(2)] \
            [patchconstantfunc(\"factors\")] Vertex main(InputPatch<Vertex, 2> patch) { return patch[0]; }"
        }
        Stage::Domain => {
            "[domain(\"isoline\")] Vertex main(OutputPatch<Vertex, 2> patch, float edges[2] : SV_TessFactor) { $ return patch[0]; }"
        }
        Stage::Compute => "[numthreads(8, 1, 1)] void main() { $ }",
        Stage::Mesh => {
            "[numthreads(8, 1, 1)] [outputtopology(\"line\")] void main(out vertices Vertex v[2], out indices uint2 i[1]) { \
            SetMeshOutputCounts(2, 1); v[0] = In.Load<Vertex>(0); i[0] = 1; $ }"
        }
        Stage::Amplification => {
            "groupshared Data data; [numthreads(8, 1, 1)] void main() { $ DispatchMesh(1, 1, 1, data); }"
        }
        Stage::RayGeneration | Stage::Intersection => "void main() { $ }",
        Stage::AnyHit | Stage::ClosestHit => "void main(inout Data payload, Data attributes) { $ }",
        Stage::Miss | Stage::Callable => "void main(inout Data payload) { $ }",
    };
    if stage.prefix() == "lib" { format!("[shader(\"{}\")] {text}", stage.name()) } else { text.into() }
}

pub fn trials() -> Vec<Trial> {
    let mut trials = vec![Trial::test("stages::every_row_is_called", || Ok(every_row_is_called()?))];
    for (target, newest, oldest) in TARGETS {
        let mut add =
            |name: String, stage: Stage, flags: String, batches: fn(Vec<Call>) -> Vec<Vec<Call>>| {
                trials.push(trial_with_tools(format!("stages::{target}::{name}"), move |tools| {
                    let setting = Setting::new(stage, &flags);
                    let faults =
                        batches(calls::all()).into_iter().flat_map(|batch| setting.faults(&tools, batch));
                    let faults: Vec<String> = faults.collect();
                    ensure!(faults.is_empty(), "{}", faults.join("\n"));
                    Ok(())
                }));
            };
        for stage in Stage::ALL {
            add(stage.name().into(), stage, format!("{NEWEST} {newest}"), |calls| {
                vec![first_of_each_row(calls)]
            });
        }
        add("types".into(), Stage::Pixel, format!("{NEWEST} {newest}"), |calls| {
            calls.chunks(500).map(Vec::from).collect()
        });
        add("oldest".into(), Stage::Pixel, format!("6_0 {oldest}"), |calls| {
            calls.chunks(500).map(Vec::from).collect()
        });
        if target != "amdgpu" {
            // Beside others, a call may find a capability or a flag declared that it would not declare itself.
            add("alone".into(), Stage::Pixel, format!("{NEWEST} {newest}"), |calls| {
                let typical: Vec<_> = calls.into_iter().filter(|call| call.is_typical).collect();
                typical.chunk_by(|a, b| a.row.action == b.row.action).map(Vec::from).collect()
            });
        }
    }
    trials
}

fn first_of_each_row(mut calls: Vec<Call>) -> Vec<Call> {
    calls.dedup_by(|a, b| ptr::eq(a.row, b.row));
    calls
}

/// Checks that each row has a call that the checker takes. A call that it refuses tests nothing.
fn every_row_is_called() -> Result<()> {
    let typical: Vec<_> = calls::all().into_iter().filter(|call| call.is_typical).collect();
    let mut uncalled = typical;
    let settings = [
        (Stage::Pixel, ""),
        (Stage::Pixel, "-spirv"),
        (Stage::Geometry, ""),
        (Stage::Hull, ""),
        (Stage::RayGeneration, ""),
    ];
    for (stage, target) in settings {
        let (taken, _) =
            Setting::new(stage, &format!("{NEWEST} {target} -fcgl")).compile(uncalled.clone())?;
        uncalled.retain(|call| !taken.iter().any(|other| ptr::eq(call.row, other.row)));
    }
    let statements: Vec<_> = first_of_each_row(uncalled).into_iter().map(|call| call.statement).collect();
    ensure!(statements.is_empty(), "the checker refuses:\n{}", statements.join("\n"));
    Ok(())
}

/// A stage, with the flags to compile it.
struct Setting {
    stage: Stage,
    flags: Vec<String>,
}

impl Setting {
    /// `flags` starts with the shader model.
    fn new(stage: Stage, flags: &str) -> Setting {
        let flags = format!("-w -ferror-limit=0 -T {}_{flags}", stage.prefix());
        Setting { stage, flags: flags.split_whitespace().map(String::from).collect() }
    }

    fn has(&self, flag: &str) -> bool {
        self.flags.iter().any(|given| given == flag)
    }

    /// After the prelude, a line of declarations for each call; then, after one more line, a statement for each.
    fn source(&self, calls: &[Call]) -> String {
        let declarations: String = calls.iter().map(|call| format!("{}\n", call.declarations)).collect();
        let statements: String = calls.iter().map(|call| format!("{}\n", call.statement)).collect();
        format!(
            "{PRELUDE}\n{declarations}{}\n",
            entry_point(self.stage).replace('$', &format!("\n{statements}"))
        )
    }

    /// Leaves out the calls that draw errors. Returns the others, and their code unless the stage is refused.
    fn compile(&self, mut calls: Vec<Call>) -> Result<(Vec<Call>, Option<Vec<u8>>)> {
        loop {
            let (source, options) = (self.source(&calls), Options::from_args(&self.flags)?);
            let output = panic::catch_unwind(|| {
                hlslc::compile("rows.hlsl", source, &options, &MemoryFiles::default())
            })
            .map_err(|_| anyhow!("the compiler panicked"))?;
            if !output.has_errors() || calls.is_empty() {
                return Ok((calls, output.shader.map(|shader| shader.bytes())));
            }
            let mut refused = BTreeSet::new();
            for error in &output.diagnostics {
                let line =
                    error.location.as_ref().with_context(|| format!("no place: {}", error.message))?.line;
                refused.extend((line as usize).checked_sub(2).map(|line| line % (calls.len() + 1)));
            }
            match calls.len() {
                1 => calls.clear(),
                count if refused.range(..count).next().is_none() => bail!("the errors are not at the calls"),
                _ => {
                    calls = calls
                        .into_iter()
                        .enumerate()
                        .filter(|(at, _)| !refused.contains(at))
                        .map(|it| it.1)
                        .collect()
                }
            }
        }
    }

    fn validate(&self, tools: &Tools, bytes: Vec<u8>) -> Result<()> {
        let shader = Shader { flags: self.flags.clone(), bytes };
        if self.has("-amdgpu") {
            tools.run("llc", &["-mcpu=gfx1201"], &shader.bytes).map(drop)
        } else if !self.has("-spirv") && env::var_os("DXIL_LIBRARY").is_some() {
            tools.validate_with_dxc(&shader)
        } else {
            tools.validate(&shader)
        }
    }

    /// Describes each call that gives invalid output, a panic or an error without a place.
    fn faults(&self, tools: &Tools, calls: Vec<Call>) -> Vec<String> {
        if matches!(self.compile(Vec::new()), Ok((_, None))) {
            return if self.has("-amdgpu") { Vec::new() } else { vec!["the stage is refused".into()] };
        }
        let outcome = self.compile(calls.clone());
        let Err(error) =
            outcome.and_then(|(_, code)| code.map_or(Ok(()), |bytes| self.validate(tools, bytes)))
        else {
            return Vec::new();
        };
        if calls.len() <= 1 {
            let call: String =
                calls.iter().flat_map(|call| [&*call.declarations, &*call.statement]).collect();
            return vec![format!("{call}\n    {error:#}")];
        }
        let (first, second) = calls.split_at(calls.len() / 2);
        let faults = [self.faults(tools, first.into()), self.faults(tools, second.into())].concat();
        if faults.is_empty() && !error.to_string().contains("not at the calls") {
            return vec![format!(
                "{} calls together, from {}\n    {error:#}",
                calls.len(),
                calls[0].statement
            )];
        }
        faults
    }
}
