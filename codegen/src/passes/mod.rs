//! The passes, and the fixed order in which they run.
//!
//! Each works on one entry point. Most copy it through the builder, which folds and numbers values, so
//! no pass exists for those and none is repeated until nothing changes.

mod bounds;
mod cost;
mod discards;
mod elements;
mod endings;
mod expand;
mod flatten;
mod formats;
mod funnel;
mod handles;
mod invariants;
mod lanes;
mod mesh;
mod narrow;
mod nest;
mod non_uniform;
mod notes;
mod precise;
mod promote;
mod prune;
mod rewrite;
mod scalar;
mod spill;
#[cfg(test)]
mod tests;
mod unroll;
mod uses;

use config::{Options, Profile};
use rewrite::{Hook, Rewriter, rewrite};
use stdlib::Stage;

use crate::ir::{Diagnostic, Foldings, FunctionId, Module, interface};
use crate::legality::{Legality, Rule};

struct Pass {
    name: &'static str,
    applies: fn(&Options) -> bool,
    run: PassBody,
}

enum PassBody {
    Sure(fn(&mut Module, FunctionId, &Options)),
    Fallible(fn(&mut Module, FunctionId) -> Result<(), Diagnostic>),
}

impl Pass {
    const fn new(name: &'static str, run: fn(&mut Module, FunctionId, &Options)) -> Pass {
        Pass { name, applies: |_| true, run: PassBody::Sure(run) }
    }

    const fn fallible(
        name: &'static str,
        run: fn(&mut Module, FunctionId) -> Result<(), Diagnostic>,
    ) -> Pass {
        Pass { name, applies: |_| true, run: PassBody::Fallible(run) }
    }

    const fn when(self, applies: fn(&Options) -> bool) -> Pass {
        Pass { applies, ..self }
    }
}

fn optimising(options: &Options) -> bool {
    options.optimise
}

const PRUNE: Pass =
    Pass::new("prune", |module, id, _| prune::prune(&mut module.functions[id], &module.types, &module.debug));
const PROMOTE: Pass = Pass::fallible("promote", promote::promote);

/// The passes that make one function, in SSA form, of a root and all that it calls.
const INLINING_PASSES: &[Pass] = &[
    Pass::fallible("inline", promote::promote),
    Pass::new("endings", |module, id, _| endings::exit_after_endings(module, id)),
    Pass::new("mesh", mesh::wire_mesh_outputs),
    Pass::new("precise", precise::propagate_precise),
    PRUNE,
];

/// The passes that simplify the inlined function, but keep the operations that the user wrote.
const SHARED_PASSES: &[Pass] = &[
    Pass::new("discards", |module, id, _| discards::defer_discards(module, id))
        .when(discards::ends_discarded_pixels),
    Pass::new("unroll", unroll::unroll),
    PROMOTE,
    PRUNE,
    Pass::new("unroll", unroll::unroll_remaining),
    Pass::new("handles", |module, id, _| handles::resolve_handles(module, id)),
    Pass::new("elements", |module, id, _| elements::switch_on_flattened_arrays(module, id))
        .when(|options| options.target.is_vulkan() && options.vulkan.flatten_resource_arrays),
    Pass::new("formats", |module, id, _| formats::restore_formats(module, id)),
    Pass::new("narrow", |module, id, _| narrow::narrow_loads(module, id)),
    Pass::new("spill", |module, id, _| spill::spill_arrays(module, id)),
    Pass::new("nest", |module, id, _| nest::nest_early_exits(module, id)).when(optimising),
];

/// The passes that bring the user's operations down to those that the target has.
const TARGET_PASSES: &[Pass] = &[
    Pass::new("expand", expand::expand),
    Pass::new("scalar", |module, id, _| scalar::scalarize(module, id))
        .when(|options| !options.target.capabilities().has_composites),
    Pass::new("lanes", |module, id, _| lanes::drop_unread_lanes(&mut module.functions[id], &module.types))
        .when(|options| options.optimise && options.target.capabilities().has_composites),
    PRUNE,
    Pass::new("flatten", flatten::flatten_branches).when(optimising),
    PRUNE.when(optimising),
    Pass::new("funnel", |module, id, _| funnel::funnel_exits(module, id))
        .when(|options| !options.target.capabilities().has_merge_points),
    Pass::new("counts", |module, id, _| mesh::store_after_counts(&mut module.functions[id], &module.types))
        .when(|options| matches!(options.profile, Profile::Stage(Stage::Mesh) | Profile::Library)),
    Pass::new("nonuniform", |module, id, _| non_uniform::flag_non_uniform(&mut module.functions[id])),
    Pass::new("notes", |module, id, _| notes::tidy_notes(&mut module.functions[id], &module.debug))
        .when(Options::describes_variables),
];

/// A callback that is given the name of each pass, and the module after it.
pub type Observer<'a> = &'a mut dyn FnMut(&'static str, &Module);

/// Turns what lowering made into what a back end takes, and checks it against the shared rules and the back
/// end's `rules`. The module is fit for the back end unless there is an error among the diagnostics.
pub fn run(module: &mut Module, options: &Options, rules: &[Rule], observer: Observer) -> Vec<Diagnostic> {
    let Some(mut lowered) = module.debug.keeps_dead_code.then(|| module.clone()) else {
        return run_once(module, options, rules, observer);
    };
    // Dead code may hold anything. So it is kept for a debugger everywhere, or else where it has no fault, or else nowhere.
    let found = run_once(module, options, rules, observer);
    if found.is_empty() {
        return found;
    }
    lowered.debug.faults = found.iter().map(|fault| fault.span).collect();
    module.clone_from(&lowered);
    let found = run_once(module, options, rules, observer);
    if !found.iter().any(|fault| fault.severity == frontend::Severity::Error) {
        return found;
    }
    lowered.debug.keeps_dead_code = false;
    *module = lowered;
    run_once(module, options, rules, observer)
}

fn run_once(module: &mut Module, options: &Options, rules: &[Rule], observer: Observer) -> Vec<Diagnostic> {
    debug_assert_eq!(module.verify(), Ok(()), "after lowering");
    let mut legality = Legality::new(options, rules);
    if let Err(error) = transform(module, options, &mut legality, observer) {
        return vec![error];
    }
    module.roots().into_iter().for_each(|id| uses::mark_used_resources(module, id));
    let bound = interface::bind(&mut module.interface, options);
    legality.check_final(module);
    let mut diagnostics = legality.take_diagnostics(module);
    match bound {
        Ok(()) => legality.check_module(module, &mut diagnostics),
        Err(errors) => diagnostics.extend(errors),
    }
    diagnostics
}

fn transform(
    module: &mut Module,
    options: &Options,
    legality: &mut Legality,
    observer: Observer,
) -> Result<(), Diagnostic> {
    apply_all(INLINING_PASSES, module, options, observer)?;
    legality.check_inlined(module);
    apply_all(SHARED_PASSES, module, options, observer)?;
    legality.check_written(module);
    module.roots().into_iter().for_each(|id| module.functions[id].foldings |= Foldings::FAULTS);
    apply_all(TARGET_PASSES, module, options, observer)
}

fn apply_all(
    passes: &[Pass],
    module: &mut Module,
    options: &Options,
    observer: Observer,
) -> Result<(), Diagnostic> {
    for pass in passes.iter().filter(|pass| (pass.applies)(options)) {
        apply(pass, module, options)?;
        observer(pass.name, module);
    }
    Ok(())
}

fn apply(pass: &Pass, module: &mut Module, options: &Options) -> Result<(), Diagnostic> {
    for id in module.roots() {
        match pass.run {
            PassBody::Sure(run) => run(module, id, options),
            PassBody::Fallible(run) => run(module, id)?,
        }
        module.functions[id].check_size()?;
    }
    debug_assert_eq!(module.verify(), Ok(()), "after {}", pass.name);
    Ok(())
}
