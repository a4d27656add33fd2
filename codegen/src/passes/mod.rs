//! The passes, and the fixed order in which they run.
//!
//! Each works on one entry point. Most copy it through the builder, which folds and numbers values, so
//! no pass exists for those and none is repeated until nothing changes.

mod bounds;
mod check;
mod cost;
mod dependencies;
mod expand;
mod flatten;
mod handles;
mod lanes;
mod narrow;
mod nest;
mod outputs;
mod precise;
mod promote;
mod prune;
mod rewrite;
mod scalar;
mod spill;
#[cfg(test)]
mod tests;
mod unroll;

use config::{Options, Target};
pub use outputs::unwritten_outputs;
use rewrite::{Hook, Rewriter, rewrite};

use crate::ir::{Diagnostic, FunctionId, Module, interface};

struct Pass {
    name: &'static str,
    applies: fn(&Options) -> bool,
    run: Run,
}

enum Run {
    Sure(fn(&mut Module, FunctionId, &Options)),
    Fallible(fn(&mut Module, FunctionId) -> Result<(), Diagnostic>),
}

impl Pass {
    const fn new(name: &'static str, run: fn(&mut Module, FunctionId, &Options)) -> Pass {
        Pass { name, applies: |_| true, run: Run::Sure(run) }
    }

    const fn fallible(
        name: &'static str,
        run: fn(&mut Module, FunctionId) -> Result<(), Diagnostic>,
    ) -> Pass {
        Pass { name, applies: |_| true, run: Run::Fallible(run) }
    }

    const fn when(self, applies: fn(&Options) -> bool) -> Pass {
        Pass { applies, ..self }
    }
}

fn optimising(options: &Options) -> bool {
    options.optimise
}

const PRUNE: Pass =
    Pass::new("prune", |module, id, _| prune::prune(&mut module.functions[id], &module.types));
const PROMOTE: Pass = Pass::fallible("promote", promote::promote);

const PASSES: &[Pass] = &[
    Pass::fallible("inline", promote::promote),
    Pass::new("precise", precise::propagate_precise),
    PRUNE,
    Pass::new("unroll", unroll::unroll),
    PROMOTE,
    PRUNE,
    Pass::new("unroll", unroll::unroll_remaining),
    Pass::fallible("handles", handles::resolve_handles),
    Pass::new("narrow", |module, id, _| narrow::narrow_loads(module, id)),
    Pass::new("spill", |module, id, _| spill::spill_arrays(module, id)),
    Pass::new("nest", |module, id, _| nest::nest_early_exits(module, id)).when(optimising),
    Pass::new("expand", |module, id, options| expand::expand(module, id, options.target)),
    Pass::new("scalar", |module, id, _| scalar::scalarize(module, id))
        .when(|options| options.target != Target::Spirv),
    Pass::new("lanes", |module, id, _| lanes::drop_unread_lanes(&mut module.functions[id]))
        .when(|options| options.optimise && options.target == Target::Spirv),
    PRUNE,
    Pass::new("flatten", |module, id, _| flatten::flatten_branches(module, id)).when(optimising),
    PRUNE.when(optimising),
];

/// Turns what lowering made into what a back end takes. `observer` sees the module after each pass.
pub fn run(
    module: &mut Module,
    options: &Options,
    observer: &mut dyn FnMut(&'static str, &Module),
) -> Result<(), Vec<Diagnostic>> {
    debug_assert_eq!(module.verify(), Ok(()), "after lowering");
    for pass in PASSES.iter().filter(|pass| (pass.applies)(options)) {
        apply(pass, module, options).map_err(|error| vec![error])?;
        observer(pass.name, module);
    }
    let mut errors = Vec::new();
    for id in module.roots() {
        check::check(module, id, options, &mut errors);
        check::mark_used_resources(module, id);
    }
    if errors.is_empty() { interface::bind(&mut module.interface, options) } else { Err(errors) }
}

fn apply(pass: &Pass, module: &mut Module, options: &Options) -> Result<(), Diagnostic> {
    for id in module.roots() {
        match pass.run {
            Run::Sure(run) => run(module, id, options),
            Run::Fallible(run) => run(module, id)?,
        }
        module.functions[id].check_size()?;
    }
    debug_assert_eq!(module.verify(), Ok(()), "after {}", pass.name);
    Ok(())
}
