//! The diagnostics of all targets, each once.

use indexmap::IndexMap;

use super::Run;
use crate::Diagnostic;

/// An error or a warning, and the targets that have it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    /// What was found.
    pub diagnostic: Diagnostic,
    /// The targets' names, as in [`Listing::target`](super::Listing::target).
    pub targets: Vec<String>,
}

pub(super) fn all(runs: &[Run]) -> Vec<Finding> {
    let mut findings = IndexMap::new();
    for run in runs {
        for diagnostic in &run.stages.output.diagnostics {
            // The targets predefine different numbers of macros, so the lines of `-D` differ between them.
            let place =
                diagnostic.location.as_ref().map(|at| (&at.file, &at.bytes, at.line_text(), at.column));
            let new = || Finding { diagnostic: diagnostic.clone(), targets: Vec::new() };
            let targets = &mut findings.entry((&diagnostic.message, place)).or_insert_with(new).targets;
            if !targets.contains(&run.name) {
                targets.push(run.name.clone());
            }
        }
    }
    findings.into_values().collect()
}
