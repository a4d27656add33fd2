//! `hlslc explain shader.hlsl:12`: follows one line from its types down to each target's instructions.

use std::path::Path;

use frontend::{Sources, Span};
use indexmap::IndexSet;

use super::{Explanation, Line, Stage, one_line, section, table};
use crate::{Diagnostic, Files, Location, Options};

/// Explains line `line` of `file` when `shader` is compiled. `file` is the shader, or the path of a file that it
/// includes, or the end of that path, or a name that `#line` gives. The IR that is shown is that for the target which `options` names.
pub fn line(
    shader: &Path,
    file: &Path,
    line: u32,
    options: &Options,
    files: &dyn Files,
) -> Result<String, Vec<Diagnostic>> {
    let fail = |message: String| vec![Diagnostic::error(message)];
    let source =
        files.read(shader).map_err(|error| fail(format!("cannot read `{}`: {error}", shader.display())))?;
    let whole = super::shader(shader, source, options, files);
    if whole.listings.is_empty() {
        return Err(whole.diagnostics);
    }
    let missing = || fail(format!("this shader has no line {line} in `{}`", file.display()));
    let (name, number, written) = find_line(&whole.sources, file, line, files).ok_or_else(missing)?;
    let is_here = |at: &Location| at.line == number && at.file == name;
    Ok(format!("{}:{line}: {}\n{}", file.display(), written.trim(), sections(&whole, &is_here)))
}

/// The file's name and the line's number as diagnostics give them, and the line's text. `file` and `line` are read
/// in that way too, or failing that as an editor would count.
fn find_line<'a>(
    sources: &'a Sources,
    file: &Path,
    line: u32,
    files: &dyn Files,
) -> Option<(&'a str, u32, &'a str)> {
    let wanted = files.canonical(file);
    let is_meant = |name: &str| {
        let path = name.replace('\\', "/");
        Path::new(&path).ends_with(file) || files.canonical(Path::new(name)) == wanted
    };
    let lines = || {
        sources.files().flat_map(|(_, source)| {
            let mut start = source.start;
            (1..).zip(source.text.split_inclusive('\n')).filter_map(move |(counted, text)| {
                let at = sources.locate(Span { start, end: start })?;
                start += text.len() as u32;
                Some(((&*source.name, counted), (at.name, at.line, text)))
            })
        })
    };
    // A `#line` has the number that it is about to replace, and so may share it with a later line.
    let is_code = |text: &str| !text.trim_start().starts_with('#');
    let renumbered =
        lines().find(|&(_, (name, number, text))| number == line && is_code(text) && is_meant(name));
    renumbered
        .or_else(|| lines().find(|&((name, counted), _)| counted == line && is_meant(name)))
        .map(|found| found.1)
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
