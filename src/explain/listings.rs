//! Each stage of a compilation as text, with the source of each line.

use config::Target;
use frontend::listing::{ListedLine, NamedOperand};

use super::{Run, table};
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
    /// The stage of the compilation that is listed.
    pub stage: Stage,
    /// The listing's title.
    pub title: String,
    /// The name of the target that it was made for: `SPIR-V`, `DXIL` or `AMDGPU (gfx1201)`.
    pub target: String,
    /// The listing's lines.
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

/// Every listing, with the IR of the `chosen` run. The shaders move from `runs` into them.
pub(super) fn all(runs: &mut [Run; 3], chosen: usize) -> Option<Vec<Listing>> {
    let run = &runs[chosen];
    let (program, lowered, optimised) =
        (run.stages.program.as_ref()?, run.stages.lowered.as_ref()?, run.stages.optimised.as_ref()?);
    let listing = |stage, title: &str, lines: Vec<ListedLine>| {
        let lines = lines.into_iter().map(|line| Line::new(line, run)).collect();
        Listing { stage, title: title.into(), target: run.name.clone(), lines, shader: None, failure: None }
    };
    let json =
        run.stages.output.shader.as_ref().map_or(Vec::new(), |it| crate::reflection::lines(&it.reflect()));
    let reflection = listing(Stage::Reflection, "Reflection", json);
    let before = [
        listing(Stage::Program, "Typed program", sema::dump_lines(program)),
        listing(Stage::Lowered, "IR, as lowered", lowered.lines()),
        listing(Stage::Optimised, "IR, after the passes", optimised.lines()),
    ];
    Some(before.into_iter().chain(runs.iter_mut().map(code)).chain([reflection]).collect())
}

impl Line {
    pub(super) fn new(line: ListedLine, run: &Run) -> Self {
        let text = if line.operands.is_empty() { line.to_string() } else { line.text };
        let row = |NamedOperand { role, text, meaning }| match meaning {
            Some(meaning) => (role.into(), format!("{text}: {meaning}")),
            None => (role.into(), text),
        };
        let operands = line.operands.into_iter().map(row).collect();
        Line { text, location: run.locate(line.span), operands, notes: line.notes }
    }

    /// The line, and under it its operands and notes.
    pub(crate) fn annotated(&self) -> Vec<String> {
        let rows = table(&self.operands).into_iter().chain(self.notes.iter().cloned());
        [self.text.trim().to_owned()].into_iter().chain(rows.map(|row| format!("    {row}"))).collect()
    }
}

fn code(run: &mut Run) -> Listing {
    let shader = run.stages.output.shader.take();
    let lines = shader.iter().flat_map(Shader::lines).map(|line| Line::new(line, run)).collect();
    let stage = match run.target {
        Target::Spirv => Stage::Spirv,
        Target::Dxil => Stage::Dxil,
        Target::Amdgpu(_) => Stage::Amdgpu,
    };
    Listing {
        stage,
        title: run.name.clone(),
        target: run.name.clone(),
        lines,
        shader,
        failure: run.failure(),
    }
}
