//! `hlslc explain shader.hlsl:12`: follows one line from its types down to each target's instructions.

use std::path::Path;

use indexmap::IndexSet;

use super::{Explanation, Line, Stage, one_line, section, table};
use crate::{Diagnostic, Files, Location, Options, Severity};

/// Explains line `line` of `file` when `shader` is compiled. `file` is the shader, or the path of a file that it
/// includes, or the end of that path. The IR that is shown is that for the target which `options` names.
pub fn line(
    shader: &Path,
    file: &Path,
    line: u32,
    options: &Options,
    files: &dyn Files,
) -> Result<String, Vec<Diagnostic>> {
    let fail = |message| vec![Diagnostic::unplaced(Severity::Error, message)];
    let source =
        files.read(shader).map_err(|error| fail(format!("cannot read `{}`: {error}", shader.display())))?;
    let whole = super::shader(shader, source, options, files);
    if whole.listings.is_empty() {
        return Err(whole.diagnostics);
    }
    let missing = || fail(format!("this shader has no line {line} in `{}`", file.display()));
    let is_meant = |path: &Path| path.ends_with(file) || files.canonical(path) == files.canonical(file);
    let (_, source) =
        whole.sources.files().find(|(_, it)| is_meant(Path::new(&*it.name))).ok_or_else(missing)?;
    let written =
        line.checked_sub(1).and_then(|index| source.text.lines().nth(index as usize)).ok_or_else(missing)?;
    let is_here = |at: &Location| at.line == line && *at.file == *source.name;
    Ok(format!("{}:{line}: {}\n{}", file.display(), written.trim(), sections(&whole, &is_here)))
}

fn sections(whole: &Explanation, is_here: &dyn Fn(&Location) -> bool) -> String {
    let mut text = String::new();
    for (heading, lines) in [("Types", types(whole, is_here)), ("Resources", resources(whole, is_here))] {
        if !lines.is_empty() {
            text += &section(heading, lines);
        }
    }
    for listing in whole.listings.iter().filter(|it| !matches!(it.stage, Stage::Program | Stage::Reflection))
    {
        let lines = listing.lines.iter().filter(|line| line.location.as_ref().is_some_and(is_here));
        let mut lines: Vec<String> = lines.flat_map(Line::annotated).chain(listing.failure.clone()).collect();
        if lines.is_empty() && listing.stage == Stage::Lowered {
            return text + "\nThis line makes no code: it is not a statement that the entry point reaches.\n";
        }
        if lines.is_empty() {
            lines.push(
                "Nothing: it was folded away, is not used, or shares an earlier line's instructions.".into(),
            );
        }
        text += &section(&listing.title, lines);
    }
    text
}

fn types(whole: &Explanation, is_here: &dyn Fn(&Location) -> bool) -> Vec<String> {
    let expressions = whole.expressions.iter().filter(|expression| is_here(&expression.location));
    let rows: IndexSet<_> =
        expressions.map(|it| (one_line(whole.sources.text(it.span)), it.ty.clone())).collect();
    let calls = whole.calls.iter().filter(|call| call.location.as_ref().is_some_and(is_here));
    let calls: IndexSet<_> = calls.map(|call| format!("({})", call.message)).collect();
    table(&Vec::from_iter(rows)).into_iter().chain(calls).collect()
}

fn resources(whole: &Explanation, is_here: &dyn Fn(&Location) -> bool) -> Vec<String> {
    let mut lines = Vec::new();
    for binding in whole.bindings.iter().filter(|binding| binding.uses.iter().any(is_here)) {
        let rows = binding.placements.iter().map(|it| (format!("  {}", it.target), it.binding.clone()));
        lines.push(binding.origin.clone());
        lines.extend(table(&rows.collect::<Vec<_>>()));
    }
    lines
}
