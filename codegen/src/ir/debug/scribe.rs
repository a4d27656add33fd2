//! How the builder takes notes: it gives each to the next instruction, and follows the cells that hold variables.

use std::mem::replace;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{DebugNote, ScalarTracer, VariablePart, Whereabouts};
use crate::ir::{Builder, Cell, Value};

/// From this many notes in a function on, arrays and structs are gone. That bounds the memory of large constants.
const MAX_NOTES: usize = 1 << 22;

/// What a builder keeps while it takes notes.
#[derive(Default)]
pub(in crate::ir) struct Scribe {
    /// The first note that has no instruction yet.
    unanchored: usize,
    /// One for each open construct but the body.
    open: Vec<OpenNotes>,
    watches: FxHashMap<Cell, Vec<Watch>>,
    /// The cell of each watch, oldest first.
    watched: Vec<Cell>,
    /// The scalars of watched cells that have been set.
    changes: Vec<(Cell, Range<u32>)>,
}

struct OpenNotes {
    /// The notes that had no instruction when the construct opened.
    before: Range<usize>,
    /// How many cells are older than it.
    older_cells: usize,
    /// Where its own, and those of its current region, start in [`Scribe::changes`].
    first_change: usize,
    first_change_in_region: usize,
}

/// A part of a variable that is the scalars of a cell from `start` on.
#[derive(Clone, Copy)]
struct Watch {
    part: VariablePart,
    start: u32,
}

impl Builder {
    /// Lets the function have notes. No construct but its body may be open.
    pub fn take_notes(&mut self) {
        self.scribe = Some(Box::default());
    }

    pub fn takes_notes(&self) -> bool {
        self.scribe.is_some()
    }

    pub fn note(&mut self, part: VariablePart, whereabouts: Whereabouts) {
        if self.reachable {
            self.function.notes.notes.push(DebugNote { part, whereabouts });
        }
    }

    /// Notes that `part` is the scalars of `value` from `start` on.
    pub fn note_value(&mut self, part: VariablePart, value: Value, start: u32) {
        if !self.reachable
            || self.function.notes.notes.len() > MAX_NOTES && self.ty(value).numeric().is_none()
        {
            return self.note(part, Whereabouts::Gone);
        }
        let mut notes = std::mem::take(&mut self.function.notes.notes);
        let is_good = |value| self.is_visible(value);
        ScalarTracer { function: &self.function, types: &self.types, is_good: &is_good }
            .trace(part, value, start, &mut notes);
        self.function.notes.notes = notes;
    }

    /// Notes, now and at each change, that `part` is the scalars of `cell` from `start` on.
    pub fn watch(&mut self, cell: Cell, start: u32, part: VariablePart) {
        let Some(scribe) = &mut self.scribe else { return };
        scribe.watches.entry(cell).or_default().push(Watch { part, start });
        scribe.watched.push(cell);
        self.note_value(part, self.get(cell), start);
    }

    pub fn watch_count(&self) -> usize {
        self.scribe.as_ref().map_or(0, |scribe| scribe.watched.len())
    }

    /// Ends all watches but the oldest `count`.
    pub fn end_watches(&mut self, count: usize) {
        let Some(scribe) = &mut self.scribe else { return };
        for cell in scribe.watched.drain(count..) {
            scribe.watches.entry(cell).or_default().pop();
        }
    }

    /// Notes the parts in which `cell` differs from what it held `before`.
    pub(in crate::ir) fn note_change(&mut self, cell: Cell, before: Value) {
        if self.scribe.as_ref().is_some_and(|scribe| scribe.watches.contains_key(&cell)) {
            let mut runs = Vec::new();
            self.differences(before, self.get(cell), 0, &mut runs);
            runs.iter().for_each(|run| self.note_cell(cell, run.clone()));
            self.scribe
                .iter_mut()
                .for_each(|it| it.changes.extend(runs.iter().map(|run| (cell, run.clone()))));
        }
    }

    fn differences(&self, old: Value, new: Value, start: u32, runs: &mut Vec<Range<u32>>) {
        let size = |value| self.types.size(self.ty(value));
        match self.function.parts(old).zip(self.function.parts(new)) {
            _ if old == new => {}
            Some((old_parts, new_parts)) if self.ty(new).numeric().is_none() => {
                old_parts.iter().zip(new_parts).fold(start, |start, (&old, &new)| {
                    self.differences(old, new, start, runs);
                    start + size(new)
                });
            }
            _ => runs.push(start..start + size(new)),
        }
    }

    /// Notes `scalars` of `cell` for each variable that they are a part of.
    fn note_cell(&mut self, cell: Cell, scalars: Range<u32>) {
        let watches = self.scribe.as_ref().map_or(Vec::new(), |scribe| scribe.watches[&cell].clone());
        for Watch { part, start } in watches {
            let (from, to) = (scalars.start.max(start), scalars.end.min(start + part.count));
            if from < to {
                self.note_value(part.slice(from - start, to - from), self.get(cell), from);
            }
        }
    }

    /// Notes again the changes from `first` on to the `older_cells`, and keeps just one record of each.
    fn restate(&mut self, first: usize, older_cells: usize) {
        let Some(scribe) = &mut self.scribe else { return };
        let mut changes = scribe.changes.split_off(first);
        changes.retain(|(cell, _)| cell.index() < older_cells);
        tiny_sort::stable::sort_by_key(&mut changes, |(cell, run)| (*cell, run.start, u32::MAX - run.end));
        changes
            .dedup_by(|(cell, run), (earlier_cell, earlier)| cell == earlier_cell && run.end <= earlier.end);
        scribe.changes.extend_from_slice(&changes);
        changes.into_iter().for_each(|(cell, run)| self.note_cell(cell, run));
    }

    /// Gives the notes that wait to the instruction `value`.
    pub(in crate::ir) fn anchor_notes(&mut self, value: Value) {
        let Some(scribe) = &mut self.scribe else { return };
        let end = self.function.notes.notes.len();
        self.function.notes.anchor(value, replace(&mut scribe.unanchored, end)..end);
    }

    /// Makes the notes of the last instruction, `value`, wait for the next.
    pub(in crate::ir) fn unanchor_notes(&mut self, value: Value) {
        if let Some(scribe) = &mut self.scribe
            && let Some(run) = self.function.notes.anchors.remove(&value)
        {
            scribe.unanchored = run.start;
        }
    }

    /// Called when a construct has opened. A `block` may leave no trace, so the notes before it go to its first instruction.
    pub(in crate::ir) fn open_notes(&mut self, is_block: bool) {
        let Some(scribe) = &mut self.scribe else { return };
        let (before, first_change) =
            (scribe.unanchored..self.function.notes.notes.len(), scribe.changes.len());
        scribe.unanchored = if is_block { before.start } else { before.end };
        let older_cells = self.cells.len();
        scribe.open.push(OpenNotes {
            before,
            older_cells,
            first_change,
            first_change_in_region: first_change,
        });
    }

    /// Called when the next region of the innermost construct has started.
    pub(in crate::ir) fn restate_for_next_region(&mut self) {
        let Some(open) = self.scribe.as_ref().and_then(|scribe| scribe.open.last()) else { return };
        self.restate(open.first_change_in_region, open.older_cells);
        if let Some(Scribe { open, changes, .. }) = self.scribe.as_deref_mut() {
            open.last_mut().into_iter().for_each(|open| open.first_change_in_region = changes.len());
        }
    }

    /// Called when the innermost construct has closed, with its instruction if it has become one.
    pub(in crate::ir) fn close_notes(&mut self, construct: Option<Value>) {
        let Some(open) = self.scribe.as_mut().and_then(|scribe| scribe.open.pop()) else { return };
        let Some(construct) = construct else { return };
        if !matches!(self.function[construct].opcode, crate::ir::Opcode::Block(_)) {
            self.function.notes.anchor(construct, open.before);
        }
        self.restate(open.first_change, open.older_cells);
    }

    /// Called when the innermost construct has been abandoned.
    pub(in crate::ir) fn abandon_notes(&mut self) {
        let Some(scribe) = &mut self.scribe else { return };
        let Some(OpenNotes { before, .. }) = scribe.open.pop() else { return };
        self.function.notes.notes.truncate(before.end);
        scribe.unanchored = before.start;
    }
}
