//! Legality: the faults that only show once code is inlined and dead code is gone.
//!
//! A back end is given only a module that has passed every [`Rule`], and so cannot fail. Each file here is one
//! family of rules that all targets share. A back end hands its own rules to [`crate::passes::run`], so that
//! one compilation reports them all.
//!
//! A location draws one error at most, that of the first rule to find fault with it.

mod evaluation;
mod groups;
mod handles;
mod loops;
mod memory;
mod mesh;
mod offsets;
mod operations;
mod outputs;
mod review;
mod spelling;
mod unroll_counts;
mod values;

use config::Options;
pub(crate) use loops::MAX_ITERATIONS;
pub(crate) use offsets::needs_constant_offset;
use review::Finding;
pub use review::Review;
use rustc_hash::FxHashSet;

use crate::ir::{Diagnostic, Module};

/// Looks for faults in one root function.
pub type Check = fn(&mut Review);

/// A check of the program, by what it looks at.
#[derive(Clone, Copy)]
pub enum Rule {
    /// Each root function once its calls are inlined, before any loop is unrolled.
    Inlined(Check),
    /// Each root function while its operations are still those that the user wrote, and so the same for every
    /// target. An error in code that later turns out to be dead is dropped.
    Written(Check),
    /// Each root function as the back end will get it.
    Final(Check),
    /// The whole module as the back end will get it, with its resources bound.
    Module(fn(&Module, &Options, &mut Vec<Diagnostic>)),
}

const SHARED_RULES: &[Rule] = &[
    Rule::Inlined(unroll_counts::check_unroll_counts),
    Rule::Written(operations::check_operations),
    Rule::Written(memory::check_shared_memory),
    Rule::Written(mesh::check_mesh_outputs),
    Rule::Written(mesh::check_payloads),
    Rule::Written(values::check_values),
    Rule::Final(offsets::check_offsets),
    Rule::Final(handles::check_handles),
    Rule::Final(groups::check_barriers),
    Rule::Final(groups::check_quads),
    Rule::Final(evaluation::check_evaluations),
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

    pub fn check_inlined(&mut self, module: &Module) {
        self.review(module, |rule| if let Rule::Inlined(check) = rule { Some(check) } else { None });
    }

    pub fn check_written(&mut self, module: &Module) {
        self.review(module, |rule| if let Rule::Written(check) = rule { Some(check) } else { None });
    }

    pub fn check_final(&mut self, module: &Module) {
        self.drop_errors_in_dead_code(module);
        self.review(module, |rule| if let Rule::Final(check) = rule { Some(check) } else { None });
    }

    /// Runs the rules that `pick` takes on each root.
    fn review(&mut self, module: &Module, pick: fn(Rule) -> Option<Check>) {
        for id in module.roots() {
            let mut review = Review::new(module, id, self.options);
            self.rules().filter_map(pick).for_each(|check| check(&mut review));
            self.findings.append(&mut review.findings);
        }
    }

    /// Keeps an error only if some instruction still has its location.
    fn drop_errors_in_dead_code(&mut self, module: &Module) {
        let errors = self.findings.iter().filter(|finding| finding.diagnostic.is_error());
        let mut live = FxHashSet::default();
        for id in errors.map(|error| error.function).collect::<FxHashSet<_>>() {
            let function = &module.functions[id];
            function.walk(function.body(), &mut |value| _ = live.insert((id, function.location(value))));
        }
        self.findings
            .retain(|found| !found.diagnostic.is_error() || live.contains(&(found.function, found.location)));
    }

    pub fn check_module(&self, module: &Module, diagnostics: &mut Vec<Diagnostic>) {
        for rule in self.rules() {
            if let Rule::Module(check) = rule {
                check(module, self.options, diagnostics);
            }
        }
    }

    /// Takes the findings of the rules for functions, each with the calls that led to it.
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
