//! Refuses recursion that an entry point can reach: a GPU has no stack.

use frontend::{Diagnostic, Span};
use indexmap::IndexSet;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use rustc_hash::FxBuildHasher;

use crate::{FunctionId, Program};

pub type Reached = IndexSet<FunctionId, FxBuildHasher>;

/// The error for a cycle of calls among `reached`, if there is one. `reached` holds every function that one of its
/// own calls.
pub fn refuse_recursion(program: &Program, reached: &Reached) -> Option<Diagnostic> {
    // Each call is an edge between two indices into `reached`.
    let mut calls = Vec::<(u32, u32, Span)>::new();
    for (caller, &function) in (0..).zip(reached) {
        for (callee, span) in program.functions[function].body.iter().flat_map(|body| body.calls()) {
            calls.push((caller, reached.get_index_of(&callee)? as u32, span));
        }
    }
    // A cycle needs a call to a function that is not declared before its caller.
    if calls.iter().all(|&(caller, callee, _)| reached[callee as usize] < reached[caller as usize]) {
        return None;
    }
    let mut component = vec![0; reached.len()];
    for (index, nodes) in
        kosaraju_scc(&DiGraph::<(), Span>::from_edges(calls.iter().copied())).iter().enumerate()
    {
        nodes.iter().for_each(|node| component[node.index()] = index);
    }
    let &(_, callee, span) = calls
        .iter()
        .rfind(|&&(caller, callee, _)| component[caller as usize] == component[callee as usize])?;
    let name = program.symbols.text(program.functions[reached[callee as usize]].result.name);
    let message = format!("this call to `{name}` is recursive");
    Some(Diagnostic::error(span, message).help("shaders cannot recurse; use a loop"))
}
