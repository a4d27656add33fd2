//! The passes, and the fixed order in which they run.

mod expand;
mod rewrite;

pub use expand::expand;
pub use rewrite::{Hook, Rewriter, rewrite};

use crate::ir::{Diagnostic, Module, Options};

/// Turns what lowering made into what a back end takes. `observer` sees the module after each pass.
pub fn run(
    module: &mut Module,
    _options: &Options,
    observer: &mut dyn FnMut(&'static str, &Module),
) -> Result<(), Vec<Diagnostic>> {
    for id in module.entry_points() {
        rewrite(module, id, &mut |_: &mut Rewriter, _| None);
    }
    observer("fold", module);
    Ok(())
}
