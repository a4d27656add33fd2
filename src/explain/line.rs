//! `hlslc explain shader.hlsl:12`: follows one line from its types down to each target's instructions.

use std::path::Path;

use codegen::ir::Module;
use frontend::{Sources, Span};
use indexmap::IndexSet;
use sema::{Expr, ExprKind, Program, TypeKind};

use super::{Run, bindings, operands, section, table};
use crate::{Diagnostic, Files, Options, Severity};

/// A line of a file, which may be one that the shader includes.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    file: &'a Path,
    line: u32,
}

impl Place<'_> {
    /// Whether `span` starts here, or comes from a macro that is used here.
    pub fn holds(self, span: Span, sources: &Sources) -> bool {
        sources.locate(span).is_some_and(|at| at.line == self.line && Path::new(at.name).ends_with(self.file))
    }

    fn text(self, sources: &Sources) -> Option<String> {
        let (_, file) = sources.files().find(|(_, file)| Path::new(&*file.name).ends_with(self.file))?;
        Some(file.text.lines().nth(self.line.checked_sub(1)? as usize)?.trim().to_owned())
    }
}

/// Explains line `line` of `file` when `shader` is compiled. `file` is the shader, or the end of the path of
/// a file that it includes. The IR that is shown is that for the target which `options` names.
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
    let (runs, place) = (Run::all(shader, &source, options, files), Place { file, line });
    let chosen = &runs.iter().find(|run| run.target == options.compiler.target).unwrap_or(&runs[0]).stages;
    let (Some(program), Some(lowered), Some(optimised)) =
        (&chosen.program, &chosen.lowered, &chosen.optimised)
    else {
        return Err(chosen.output.diagnostics.clone());
    };
    let sources = &chosen.sources;
    let written = place
        .text(sources)
        .ok_or_else(|| fail(format!("this shader has no line {line} in `{}`", file.display())))?;

    let mut text = format!("{}:{line}: {written}\n", file.display());
    let exprs: Vec<&Expr> = program.exprs.values().filter(|expr| place.holds(expr.span, sources)).collect();
    let before = ir_lines(lowered, place, sources);
    if !exprs.is_empty() {
        text += &section(
            "Types",
            steps(program, &exprs, sources).into_iter().chain(callees(program, &exprs, sources)),
        );
    }
    if before.is_empty() {
        return Ok(text + "\nThis line makes no code: it is not a statement that the entry point reaches.\n");
    }
    let resources = bindings::explain(&runs, options, place);
    if !resources.is_empty() {
        text += &section("Resources", resources);
    }
    text += &section("IR, as lowered", before);
    text += &section("IR, after the passes", or_nothing(ir_lines(optimised, place, sources)));
    for run in &runs {
        let lines = run.stages.output.shader.iter().flat_map(|shader| shader.lines());
        let lines = lines.filter(|line| place.holds(line.span, &run.stages.sources));
        let lines = lines.flat_map(|line| operands::annotate(&line, run.target)).chain(run.failure());
        text += &section(&run.name, or_nothing(lines.collect()));
    }
    Ok(text)
}

fn or_nothing(lines: Vec<String>) -> Vec<String> {
    let nothing = "Nothing: it was folded away, is not used, or shares an earlier line's instructions.";
    if lines.is_empty() { vec![nothing.into()] } else { lines }
}

fn ir_lines(module: &Module, place: Place, sources: &Sources) -> Vec<String> {
    let lines = module.lines().into_iter().filter(|&(_, span)| place.holds(span, sources));
    lines.map(|(text, _)| text.trim().to_owned()).collect()
}

/// Each expression that was written, from the inside out, with its type.
fn steps(program: &Program, exprs: &[&Expr], sources: &Sources) -> Vec<String> {
    let is_shown = |expr: &&&Expr| match expr.kind {
        ExprKind::Constant(_) | ExprKind::Assign { .. } => false,
        // An implicit conversion has the span of its operand.
        ExprKind::Convert(operand) | ExprKind::Swizzle(operand, _)
            if program.exprs[operand].span == expr.span =>
        {
            false
        }
        _ => !matches!(program.types.kind(expr.ty), TypeKind::Handle(_) | TypeKind::Void),
    };
    let row = |expr: &&Expr| {
        (
            sources.text(expr.span).split_whitespace().collect::<Vec<_>>().join(" "),
            program.types.name(expr.ty),
        )
    };
    table(&Vec::from_iter(exprs.iter().filter(is_shown).map(row).collect::<IndexSet<_>>()))
}

/// An inlined function's instructions keep their own lines.
fn callees(program: &Program, exprs: &[&Expr], sources: &Sources) -> IndexSet<String> {
    let note = |expr: &&Expr| {
        let ExprKind::Call { function, .. } = expr.kind else { return None };
        let function = program.functions[function].result;
        let at = sources.locate(function.span)?;
        Some(format!(
            "(What `{}` does belongs to its own lines, from {}:{}.)",
            program.symbols.text(function.name),
            at.name,
            at.line
        ))
    };
    exprs.iter().filter_map(note).collect()
}
