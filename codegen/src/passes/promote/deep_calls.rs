//! Keeps the stack that inlining needs small, however deep calls go.
//!
//! Inlining recurses once for each level of calls. So every so many levels, from the bottom up, a function has its
//! own calls inlined beforehand, and is a leaf from then on.

use rustc_hash::FxHashMap;

use crate::ir::{Diagnostic, FunctionId, Module, Opcode, Value};
use crate::passes::{Hook, Rewriter, rewrite};

/// The most levels of calls that one walk inlines.
pub(super) const LEVELS_AT_ONCE: u32 = 48;

/// Inlines ahead of time wherever a chain of calls would be too deep for one walk. `callees` lists all that a root
/// calls, each function after those that it calls itself.
pub(super) fn shorten_call_chains(module: &mut Module, callees: &[FunctionId]) -> Result<(), Diagnostic> {
    let mut levels = FxHashMap::default();
    for &id in callees {
        let below = module.functions[id].callees().iter().map(|callee| levels[callee]).max().unwrap_or(0);
        levels.insert(id, if below < LEVELS_AT_ONCE { below + 1 } else { 1 });
        if below >= LEVELS_AT_ONCE {
            rewrite(module, id, &mut Inliner);
            module.functions[id].check_size()?;
        }
    }
    Ok(())
}

/// Inlines calls and leaves memory alone.
struct Inliner;

impl Hook for Inliner {
    fn instruction(&mut self, rewriter: &mut Rewriter, old: Value) {
        let Opcode::Call(callee) = rewriter.old[old].opcode else { return rewriter.copy(self, old) };
        let arguments = rewriter.operands(old);
        let result = rewriter.inline(self, old, callee, &arguments);
        rewriter.set(old, result);
    }
}
