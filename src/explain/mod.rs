//! Shows how a resource type is made, and what each part of a shader becomes.
//!
//! All that it says comes from real compilations, one for each target. [`shader()`] ties what they make to
//! places in the source, and [`line()`] and the playground pick from that.

mod accesses;
mod bindings;
mod fields;
mod findings;
mod line;
mod listings;
mod mentions;
mod operands;
mod record;
mod shader;

use std::path::Path;

use config::{Chip, Target};
use frontend::Span;

use crate::pipeline::{self, Intermediates};
use crate::{Files, Location, Options};
pub use bindings::{Binding, Placement};
pub use fields::Field;
pub use findings::Finding;
pub use line::line;
pub use listings::{Line, Listing, Stage};
pub use mentions::Mention;
pub use operands::{Access, Axis, Footprint, Operand};
pub use record::{resource_type, resource_types};
pub use shader::{Explanation, Expression, shader};

/// One compilation, with all that it made on the way.
struct Run {
    /// The target's name in headings.
    name: String,
    target: Target,
    stages: Intermediates,
}

impl Run {
    /// Compiles for SPIR-V, DXIL and AMDGPU, in that order.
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
            // No explanation shows a trace or timings, and WebAssembly has no clock.
            (options.prints_passes, options.reports_time) = (false, false);
            Run { name, target, stages: pipeline::compile_in_stages(path, source, &options, files) }
        })
    }

    fn locate(&self, span: Span) -> Option<Location> {
        Location::of(span, &self.stages.sources)
    }

    /// What was written at `span`, on one line.
    fn written(&self, span: Span) -> String {
        one_line(self.stages.sources.text(span))
    }

    /// Why there is no code for this target, if there is none.
    fn failure(&self) -> Option<String> {
        let error = self.stages.output.diagnostics.iter().find(|diagnostic| diagnostic.is_error())?;
        let place = error.location.as_ref().map_or(String::new(), |location| format!("{location}: "));
        Some(format!("It does not compile for this target: {place}{}.", error.message))
    }
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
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
