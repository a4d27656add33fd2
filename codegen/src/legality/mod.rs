//! Legality: the faults that only show once code is inlined and dead code is gone.
//!
//! A back end is given only a module that has passed every [`Rule`], and so cannot fail. Each file here is one
//! family of rules that all targets share. A back end hands its own rules to [`crate::passes::run`], so that
//! one compilation reports them all.
//!
//! A location draws one error at most, that of the first rule to find fault with it.

mod handles;
mod loops;
mod memory;
mod mesh;
mod offsets;
mod operations;
mod outputs;
mod review;
mod spelling;

use config::Options;
pub(crate) use loops::MAX_ITERATIONS;
pub(crate) use offsets::needs_constant_offset;
use review::Finding;
pub use review::Review;
use rustc_hash::FxHashSet;

use crate::ir::{Diagnostic, Module};

/// A check of the program, by what it looks at.
#[derive(Clone, Copy)]
pub enum Rule {
    /// Each root function while its operations are still those that the user wrote, and so the same for every
    /// target. What it finds in code that later turns out to be dead is dropped.
    Written(fn(&mut Review)),
    /// Each root function as the back end will get it.
    Final(fn(&mut Review)),
    /// The whole module as the back end will get it, with its resources bound.
    Module(fn(&Module, &Options, &mut Vec<Diagnostic>)),
}

const SHARED_RULES: &[Rule] = &[
    Rule::Written(operations::check_operations),
    Rule::Written(memory::check_shared_memory),
    Rule::Written(mesh::check_mesh_outputs),
    Rule::Final(offsets::check_offsets),
    Rule::Final(handles::check_handles),
    Rule::Final(loops::check_loops),
    Rule::Final(outputs::check_render_targets),
];

/// The rules of one compilation, and what they have found so far.
pub(crate) struct Legality<'a> {
    options: &'a Options,
    target_rules: &'a [Rule],
    findings: Vec<Finding>,
}

impl<'a> Legality<'a> {
    pub fn new(options: &'a Options, target_rules: &'a [Rule]) -> Self {
        Legality { options, target_rules, findings: Vec::new() }
    }

    fn rules(&self) -> impl Iterator<Item = Rule> + use<'a> {
        SHARED_RULES.iter().chain(self.target_rules).copied()
    }

    /// Runs each [`Rule::Written`].
    pub fn check_written(&mut self, module: &Module) {
        for id in module.roots() {
            let mut review = Review::new(module, id, self.options);
            for rule in self.rules() {
                if let Rule::Written(check) = rule {
                    check(&mut review);
                }
            }
            self.findings.append(&mut review.findings);
        }
    }

    /// Runs each [`Rule::Final`].
    pub fn check_final(&mut self, module: &Module) {
        for id in module.roots() {
            let mut review = Review::new(module, id, self.options);
            if !self.findings.is_empty() {
                let locations = review.instructions().map(|value| review.function.location(value));
                let live: FxHashSet<_> = locations.collect();
                self.findings.retain(|finding| finding.function != id || live.contains(&finding.location));
            }
            for rule in self.rules() {
                if let Rule::Final(check) = rule {
                    check(&mut review);
                }
            }
            self.findings.append(&mut review.findings);
        }
    }

    /// Runs each [`Rule::Module`].
    pub fn check_module(&self, module: &Module, diagnostics: &mut Vec<Diagnostic>) {
        for rule in self.rules() {
            if let Rule::Module(check) = rule {
                check(module, self.options, diagnostics);
            }
        }
    }

    /// What the rules for functions have found, each with the calls that led to it.
    pub fn take_diagnostics(&mut self, module: &Module) -> Vec<Diagnostic> {
        let mut reported = FxHashSet::default();
        let findings = self.findings.drain(..).filter(|Finding { location, diagnostic, .. }| {
            reported.insert((location.span, diagnostic.is_error())) || location.span.is_none()
        });
        findings
            .map(|found| module.locate(&module.functions[found.function], found.location, found.diagnostic))
            .collect()
    }
}
