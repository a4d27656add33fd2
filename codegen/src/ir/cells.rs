//! Cells: variables that exist only while a function is built.
//!
//! Each open construct notes the older cells that are set inside it. The builder restores those for its
//! next region, and merges them into results when it closes, so what comes out is already SSA.

use frontend::define_id;

use super::budget::CREATION;
use super::{Builder, Label, Value};

define_id! { pub Cell }

pub(super) struct CellState {
    pub value: Value,
    /// The first construct that has not yet recorded a change to this cell.
    unnoted_from: Label,
}

impl Builder {
    /// A new cell, which lasts until the current region ends.
    pub fn cell(&mut self, value: Value) -> Cell {
        self.work += CREATION;
        self.cells.push(CellState { value, unnoted_from: self.function.constructs.next_id() });
        Cell::new(self.cells.len() - 1)
    }

    pub fn get(&self, cell: Cell) -> Value {
        self.cells[cell.index()].value
    }

    /// Gives `cell` a new value. Inside a loop, an older cell must be one that [`Builder::open_loop_carrying`] was
    /// given.
    pub fn set(&mut self, cell: Cell, value: Value) {
        let state = &mut self.cells[cell.index()];
        if !self.reachable || state.value == value {
            return;
        }
        for open in self.open.iter_mut().rev().take_while(|open| open.label >= state.unnoted_from) {
            open.changed.push((cell, state.value));
        }
        let before = state.value;
        *state = CellState { value, unnoted_from: self.function.constructs.next_id() };
        if self.takes_notes() {
            self.note_change(cell, before);
        }
    }
}
