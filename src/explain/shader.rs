//! A whole shader, explained as data.

use std::path::Path;

use frontend::{Sources, Span};
use sema::{Body, Expr, ExprKind, Program, TypeKind};

use super::{Access, Binding, Finding, Listing, Run, accesses, bindings, findings, listings};
use crate::{Diagnostic, Files, Location, Note, Options};

/// What a shader becomes, with each part tied to its place in the source.
///
/// All but the targets' code and the bindings is for the target that the options name. If that target refuses
/// the shader, only the diagnostics are, and the rest is for the first target that takes it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Explanation {
    /// Errors and warnings.
    pub diagnostics: Vec<Diagnostic>,
    /// The errors and warnings of every target.
    pub findings: Vec<Finding>,
    /// One for each [`Stage`](super::Stage), in order. There are none if no target got through the passes.
    pub listings: Vec<Listing>,
    /// The expressions that were written, from the inside out.
    pub expressions: Vec<Expression>,
    /// For each call, where the callee's instructions are to be found.
    pub calls: Vec<Note>,
    /// The resources that are used.
    pub bindings: Vec<Binding>,
    /// The resources that are not.
    pub unused_bindings: Vec<Binding>,
    /// For each global that is in no buffer, why not.
    pub unbound_globals: Vec<Note>,
    /// The reads and writes of texels that are left after the passes.
    pub accesses: Vec<Access>,
    /// Those that are written but not left: each was merged with an equal one, is unused, or never runs.
    pub removed_accesses: Vec<Access>,
    pub(super) sources: Sources,
}

/// An expression and its type.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Expression {
    /// Where it is.
    pub location: Location,
    /// As HLSL spells it.
    pub ty: String,
    pub(super) span: Span,
}

/// Compiles `source` for each target, as [`compile`](crate::compile) does for one.
pub fn shader(
    path: impl AsRef<Path>,
    source: impl AsRef<[u8]>,
    options: &Options,
    files: &dyn Files,
) -> Explanation {
    let mut runs = Run::all(path.as_ref(), source.as_ref(), options, files);
    let named = runs.iter().position(|run| run.target == options.compiler.target).unwrap_or(0);
    let has_code = |&index: &usize| runs[index].stages.output.shader.is_some();
    let chosen = [named].into_iter().chain(0..runs.len()).find(has_code).unwrap_or(named);
    let run = &runs[chosen];
    let exprs = || {
        run.stages.program.iter().flat_map(|program| {
            program.bodies().flat_map(move |body| body.exprs.values().map(move |expr| (program, body, expr)))
        })
    };
    let (bindings, unused_bindings) = bindings::all(&runs, options);
    let (accesses, removed_accesses) = accesses::all(run);
    Explanation {
        findings: findings::all(&runs),
        diagnostics: runs[named].stages.output.diagnostics.clone(),
        expressions: exprs()
            .filter_map(|(program, body, expr)| expression(run, program, body, expr))
            .collect(),
        calls: exprs().filter_map(|(program, _, expr)| call(run, program, expr)).collect(),
        bindings,
        unused_bindings,
        unbound_globals: bindings::unbound_globals(run),
        accesses,
        removed_accesses,
        listings: listings::all(&mut runs, chosen).unwrap_or_default(),
        sources: std::mem::take(&mut runs[chosen].stages.sources),
    }
}

fn expression(
    run: &Run,
    program: &Program,
    body: &Body,
    &Expr { kind, ty, span }: &Expr,
) -> Option<Expression> {
    match kind {
        ExprKind::Constant(_) | ExprKind::Assign { .. } => None,
        // An implicit conversion has the span of its operand.
        ExprKind::Convert(operand) | ExprKind::Swizzle(operand, _) if body.exprs[operand].span == span => {
            None
        }
        // So has the hidden field of a built-in object.
        ExprKind::Field(object, _)
            if program.types.resource(body.exprs[object].ty).is_some() && body.exprs[object].span == span =>
        {
            None
        }
        _ if matches!(program.types.kind(ty), TypeKind::Handle(_) | TypeKind::Void) => None,
        _ => Some(Expression { location: run.locate(span)?, ty: program.types.name(ty), span }),
    }
}

/// An inlined function's instructions keep their own lines.
fn call(run: &Run, program: &Program, expr: &Expr) -> Option<Note> {
    let ExprKind::Call { function, .. } = expr.kind else { return None };
    let function = program.functions[function].result;
    let (name, at) = (program.symbols.text(function.name), run.locate(function.span)?);
    let message = format!("What `{name}` does belongs to its own lines, from {}:{}.", at.file, at.line);
    Some(Note { message, location: run.locate(expr.span) })
}
