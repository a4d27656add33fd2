//! Each stage of a compilation as text, with the source of each line.

use config::Target;
use frontend::Span;
use sema::interface::{Interface, Resource};

use super::{Run, operands};
use crate::{Location, Shader};

/// What a [`Listing`] shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// The typed program, with its synthesised records.
    Program,
    /// The IR before any pass.
    Lowered,
    /// The IR that the back end gets.
    Optimised,
    /// SPIR-V.
    Spirv,
    /// DXIL.
    Dxil,
    /// LLVM IR for AMDGPU.
    Amdgpu,
    /// The JSON of [`Shader::reflection`].
    Reflection,
}

/// One stage as text.
#[derive(Debug)]
#[non_exhaustive]
pub struct Listing {
    /// Which one it is.
    pub stage: Stage,
    /// Its name for people.
    pub title: String,
    /// Its text.
    pub lines: Vec<Line>,
    /// For a target, the compiled shader.
    pub shader: Option<Shader>,
    /// For a target, why there is none.
    pub failure: Option<String>,
}

/// A line of a [`Listing`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Line {
    /// With its indentation.
    pub text: String,
    /// The source that it came from.
    pub location: Option<Location>,
    /// For a target's access to a resource, each operand's name and value.
    pub operands: Vec<(String, String)>,
    /// The folds that made it what it is.
    pub notes: Vec<String>,
}

/// Takes the shaders out of `runs`.
pub(super) fn all(runs: &mut [Run; 3], chosen: usize) -> Option<Vec<Listing>> {
    let run = &runs[chosen];
    let (program, lowered, optimised) =
        (run.stages.program.as_ref()?, run.stages.lowered.as_ref()?, run.stages.optimised.as_ref()?);
    let json = run.stages.output.shader.as_ref().map(Shader::reflection).unwrap_or_default();
    let plain = |stage, title: &str, lines: Vec<(String, Span)>| {
        let lines = lines.into_iter().map(|(text, span)| line(run, text, span)).collect();
        Listing { stage, title: title.into(), lines, shader: None, failure: None }
    };
    let reflection = plain(Stage::Reflection, "Reflection", reflection(&json, &optimised.interface));
    let before = [
        plain(Stage::Program, "Typed program", sema::dump_lines(program)),
        plain(Stage::Lowered, "IR, as lowered", lowered.lines()),
        plain(Stage::Optimised, "IR, after the passes", optimised.lines()),
    ];
    Some(before.into_iter().chain(runs.iter_mut().map(code)).chain([reflection]).collect())
}

fn line(run: &Run, text: String, span: Span) -> Line {
    Line { text, location: run.locate(span), operands: Vec::new(), notes: Vec::new() }
}

fn code(run: &mut Run) -> Listing {
    let shader = run.stages.output.shader.take();
    let resources = || run.stages.optimised.iter().flat_map(|module| module.interface.resources.values());
    let lines =
        shader.iter().flat_map(Shader::lines).map(|crate::shader::Line { text, mut span, operands }| {
            if span.is_none() {
                span = resources().find(|it| declares(&text, it, run.target)).map_or(span, |it| it.span);
            }
            let operands = operands.into_iter().map(|(role, id)| (role.into(), id)).collect();
            let mut line = Line { operands, ..line(run, text, span) };
            operands::annotate(&mut line, run.target);
            line
        });
    let stage = match run.target {
        Target::Spirv => Stage::Spirv,
        Target::Dxil => Stage::Dxil,
        Target::Amdgpu(_) => Stage::Amdgpu,
    };
    Listing { stage, title: run.name.clone(), lines: lines.collect(), shader, failure: run.failure() }
}

/// Whether a line from outside the code is about `resource`: its variable, or its row in the table of bindings.
fn declares(line: &str, resource: &Resource, target: Target) -> bool {
    let name = resource.name.as_str();
    match target {
        Target::Spirv => line.split(' ').any(|word| word.strip_prefix('%') == Some(name)),
        Target::Dxil => line.strip_prefix("; ").is_some_and(|row| {
            let mut words = row.split_whitespace();
            words.next() == Some(name)
                && matches!(words.next(), Some("texture" | "UAV" | "cbuffer" | "sampler"))
        }),
        Target::Amdgpu(_) => line.starts_with("; %table") && line.rsplit(' ').next() == Some(name),
    }
}

/// Gives the lines of each resource, input and output the span of its declaration.
fn reflection(json: &str, interface: &Interface) -> Vec<(String, Span)> {
    use sema::interface::Direction::{Input, Output, PatchConstant};

    let varyings = |direction| {
        interface
            .entry_points
            .values()
            .flat_map(|entry| entry.varyings.values())
            .filter(move |it| it.direction == direction)
    };
    let resources = interface.resources.values().filter(|it| !it.vulkan.is_push_constant);
    let (mut items, mut span) = (Vec::new().into_iter(), Span::NONE);
    let place = |line: &str| {
        let spans: Option<Vec<Span>> = match line {
            "  \"resources\": [" => Some(resources.clone().map(|it| it.span).collect()),
            "  \"inputs\": [" => Some(varyings(Input).map(|it| it.span).collect()),
            "  \"outputs\": [" => Some(varyings(Output).map(|it| it.span).collect()),
            "  \"patch_constants\": [" => Some(varyings(PatchConstant).map(|it| it.span).collect()),
            _ => None,
        };
        match spans {
            Some(spans) => items = spans.into_iter(),
            None if line == "    {" => span = items.next().unwrap_or_default(),
            None if !line.starts_with("    ") => span = Span::NONE,
            None => {}
        }
        (line.to_owned(), span)
    };
    json.lines().map(place).collect()
}
