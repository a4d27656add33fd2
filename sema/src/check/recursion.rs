//! Refuses recursion that an entry point can reach: a GPU has no stack.

use frontend::{Diagnostic, Span};
use indexmap::IndexSet;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use rustc_hash::FxBuildHasher;

use crate::{AttributeValue, FunctionId, Program};

/// The functions that run without being called: entry points, and their patch constant functions.
fn roots(program: &Program, entry: Option<&str>) -> Vec<FunctionId> {
    let Some(entry) = entry else { return program.functions.ids().collect() };
    let mut roots: Vec<FunctionId> = program.functions_named(entry).collect();
    for entry in roots.clone() {
        let attribute = program.attribute(program.functions[entry].result.attributes, "patchconstantfunc");
        if let Some(&[AttributeValue::Text(name)]) =
            attribute.map(|attribute| &program.attribute_values[attribute.values])
        {
            roots.extend(program.functions_named(program.symbols.text(name)));
        }
    }
    roots
}

pub fn refuse_recursion(program: &Program, entry: Option<&str>) -> Option<Diagnostic> {
    let mut reached: IndexSet<FunctionId, FxBuildHasher> = roots(program, entry).into_iter().collect();
    for initializer in program.globals.values().filter_map(|global| global.initializer.as_ref()) {
        reached.extend(initializer.body.calls().map(|(callee, _)| callee));
    }
    // Each call is an edge between two indices into `reached`.
    let (mut calls, mut caller) = (Vec::<(u32, u32, Span)>::new(), 0);
    while let Some(&function) = reached.get_index(caller) {
        for (callee, span) in program.functions[function].body.iter().flat_map(|body| body.calls()) {
            calls.push((caller as u32, reached.insert_full(callee).0 as u32, span));
        }
        caller += 1;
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
