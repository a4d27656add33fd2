//! Refuses recursion that the entry point can reach: a GPU has no stack, so every call is inlined.

use frontend::Diagnostic;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{Dfs, EdgeRef, Walker};

use super::Checker;
use crate::{AttributeValue, FunctionId};

impl Checker<'_> {
    pub(super) fn refuse_recursion(&mut self, entry: &str) {
        // A cycle needs a call to a function that is not declared before its caller.
        if !self.calls.iter().any(|&(caller, callee, _)| caller.is_some_and(|caller| callee >= caller)) {
            return;
        }
        let program = &self.program;
        let node =
            |function: Option<FunctionId>| NodeIndex::<u32>::new(function.map_or(0, |id| id.index() + 1));
        let mut graph = DiGraph::<(), _>::new();
        for _ in 0..=program.functions.len() {
            graph.add_node(());
        }
        graph.extend_with_edges(
            self.calls
                .iter()
                .map(|&(caller, callee, span)| (node(caller), node(Some(callee)), (callee, span))),
        );
        for entry in program.functions_named(entry) {
            let attribute =
                program.attribute(program.functions[entry].result.attributes, "patchconstantfunc");
            let patch = match attribute.map(|attribute| &program.attribute_values[attribute.values]) {
                Some(&[AttributeValue::Text(name)]) => {
                    program.functions_named(program.symbols.text(name)).collect()
                }
                _ => Vec::new(),
            };
            for root in patch.into_iter().chain([entry]) {
                graph.add_edge(node(None), node(Some(root)), (root, frontend::Span::NONE));
            }
        }
        let mut component = vec![0; graph.node_count()];
        for (index, nodes) in kosaraju_scc(&graph).into_iter().enumerate() {
            nodes.into_iter().for_each(|node| component[node.index()] = index);
        }
        let mut calls = Dfs::new(&graph, node(None)).iter(&graph).flat_map(|caller| graph.edges(caller));
        if let Some(call) =
            calls.find(|call| component[call.source().index()] == component[call.target().index()])
        {
            let (callee, span) = *call.weight();
            let message =
                format!("this call to `{}` is recursive", self.text(program.functions[callee].result.name));
            self.report(Diagnostic::error(span, message).help("shaders cannot recurse; use a loop"));
        }
    }
}
