//! Shows how a resource type is made, and what a line of a shader becomes.
//!
//! All that it says comes from real compilations, one for each target, picked out by source span.

mod bindings;
mod line;
mod operands;
mod record;

use std::path::Path;

use sema::{Chip, Target};

use crate::pipeline::{self, Stages};
use crate::{Files, Options};
pub use line::line;
pub use record::{resource_type, resource_types};

/// One compilation, with all that it made on the way.
struct Run {
    /// As headings name the target.
    name: String,
    target: Target,
    stages: Stages,
}

impl Run {
    /// One for each target, in a fixed order.
    fn all(path: &Path, source: &[u8], options: &Options, files: &dyn Files) -> [Run; 3] {
        let chip = match options.compiler.target {
            Target::Amdgpu(chip) => chip,
            _ => Chip::Gfx1201,
        };
        let targets = [
            ("SPIR-V".into(), Target::Spirv),
            ("DXIL".into(), Target::Dxil),
            (format!("AMDGPU ({})", chip.name()), Target::Amdgpu(chip)),
        ];
        targets.map(|(name, target)| {
            let mut options = options.clone().emit(crate::Emit::Shader);
            options.compiler.target = target;
            Run { name, target, stages: pipeline::compile_in_stages(path, source, &options, files) }
        })
    }

    /// Why there is no code for this target, if there is none.
    fn failure(&self) -> Option<String> {
        let error = self.stages.output.diagnostics.iter().find(|diagnostic| diagnostic.is_error())?;
        Some(format!("It does not compile for this target: {}.", error.message))
    }
}

/// A heading, and lines indented under it.
fn section(heading: &str, lines: impl IntoIterator<Item = String>) -> String {
    lines.into_iter().fold(format!("\n{heading}\n"), |text, line| format!("{text}    {line}\n"))
}

/// Rows whose second columns line up.
fn table(rows: &[(String, String)]) -> Vec<String> {
    let width = rows.iter().map(|(first, _)| first.chars().count()).max().unwrap_or(0);
    rows.iter().map(|(first, second)| format!("{first:width$}  {second}")).collect()
}
