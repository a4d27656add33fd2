//! The bound on the time and memory that building one function may take.
//!
//! A short source can ask for any amount of code: calls double it, loops multiply it, and one copy of an
//! array becomes many. So the builder counts its work, and whoever drives it stops when that is too much.

use super::{Builder, Diagnostic, Function};

/// The budget of one function, which is about a million instructions. An operand costs 1, and a new instruction or
/// cell [`CREATION`] more.
const MAX_WORK: usize = 1 << 23;
pub(super) const CREATION: usize = 6;

impl Builder {
    /// Whether to go on emitting: this point can be reached, and the budget is not spent.
    pub fn may_continue(&mut self) -> bool {
        if self.work > MAX_WORK {
            self.function.cut_short_at.get_or_insert(self.span);
            self.reachable = false;
        }
        self.reachable
    }

    /// Whether enough of the budget is left for optional work.
    pub fn has_work_to_spare(&self) -> bool {
        self.work < MAX_WORK / 4 * 3
    }
}

impl Function {
    /// Fails if the builder's budget ran out before this function was whole.
    pub fn check_size(&self) -> Result<(), Diagnostic> {
        let message = "the code grows past about a million instructions here";
        self.cut_short_at.map_or(Ok(()), |span| Err(Diagnostic::error(span, message)))
    }
}
