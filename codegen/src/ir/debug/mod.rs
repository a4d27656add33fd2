//! What a debugger is told of variables: notes that stand between the instructions.
//!
//! A [`DebugNote`] says where some scalars of a variable are from that point on. It is no instruction and no use of
//! the value that it names, so no pass decides anything by it, and the code is the same with notes and without. When
//! a value is removed, its notes name what it was made of, or say that it is gone.
//!
//! Wherever control merges or an `else` starts, notes say again all that the construct has changed. So a pass or a back
//! end may drop the notes of a region that it drops, and a reader may follow them in the order of execution or of
//! the text.
//!
//! Under `-Od` each statement starts with an [`Opcode::Stop`], and `prune` keeps those and the noted values.

mod frames;
mod scribe;
mod tables;

use std::ops::Range;

pub use frames::{SourceFrame, SourceFrames, SourceScopeWriter};
use rustc_hash::FxHashMap;
pub(super) use scribe::Scribe;
pub use tables::{
    DebugTables, SourceFunction, SourceFunctionId, SourceMember, SourcePart, SourceShape, SourceType,
    SourceTypeId, SourceVariable, SourceVariableId,
};

use super::{Function, Opcode, ScopeId, Types, Value};

/// A run of the scalars of one inlined copy of a variable, counted as [`Types::size`] counts them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct VariablePart {
    pub variable: SourceVariableId,
    /// The scope that declares it.
    pub scope: ScopeId,
    pub start: u32,
    pub count: u32,
}

impl VariablePart {
    /// The `count` scalars that follow its first `skipped`.
    pub fn slice(self, skipped: u32, count: u32) -> VariablePart {
        VariablePart { start: self.start + skipped, count, ..self }
    }

    pub fn scalars(self) -> Range<u32> {
        self.start..self.start + self.count
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Whereabouts {
    /// Not yet assigned, or optimised away.
    Gone,
    /// One scalar, encoded as in [`Opcode::Constant`].
    Constant(u64),
    /// The scalars of `value` from `start` on.
    Value { value: Value, start: u32 },
    /// For the rest of its life, in the [`Opcode::Variable`] `pointer`. In the scalar form that is a column: the part
    /// is its first scalar, and `strides`, outermost first, lead to the others.
    Memory { pointer: Value, strides: Box<[Stride]> },
}

/// One dimension of a column: how many elements it has, and how many scalars of the variable lie from one to the next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stride {
    pub count: u32,
    pub scalars: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct DebugNote {
    pub part: VariablePart,
    pub whereabouts: Whereabouts,
}

impl DebugNote {
    /// The value or the pointer that it names.
    pub fn value(&self) -> Option<Value> {
        match self.whereabouts {
            Whereabouts::Value { value, .. } | Whereabouts::Memory { pointer: value, .. } => Some(value),
            Whereabouts::Gone | Whereabouts::Constant(_) => None,
        }
    }
}

/// The notes of one function.
#[derive(Clone, Debug, Default)]
pub struct DebugNotes {
    notes: Vec<DebugNote>,
    /// Those of `notes` that stand before each instruction.
    anchors: FxHashMap<Value, Range<usize>>,
}

impl DebugNotes {
    pub fn is_empty(&self) -> bool {
        self.notes.is_empty()
    }

    /// The notes that take effect, in order, just before the instruction `value`.
    pub fn before(&self, value: Value) -> &[DebugNote] {
        if self.is_empty() {
            &[]
        } else {
            self.anchors.get(&value).map_or(&[], |run| &self.notes[run.clone()])
        }
    }

    fn anchor(&mut self, value: Value, run: Range<usize>) {
        if !run.is_empty() {
            self.anchors.insert(value, run);
        }
    }

    /// Makes each note of a value name what `replacement` gives for it.
    pub(crate) fn replace_values(&mut self, replacement: impl Fn(Value) -> Value) {
        for note in &mut self.notes {
            if let Whereabouts::Value { value, .. } = &mut note.whereabouts {
                *value = replacement(*value);
            }
        }
    }
}

impl Function {
    /// Visits the notes in the order of the code.
    pub fn walk_notes(&self, mut visit: impl FnMut(&DebugNote)) {
        if !self.notes.is_empty() {
            self.walk(self.body(), &mut |value| self.notes.before(value).iter().for_each(&mut visit));
        }
    }

    /// The notes that `revise` appends for those before each instruction. The notes of one that does not stay pass to the
    /// next that does, and those inside it are dropped.
    pub(crate) fn revised_notes(
        &self,
        stays: &dyn Fn(Value) -> bool,
        revise: &mut dyn FnMut(&[DebugNote], &mut Vec<DebugNote>),
    ) -> DebugNotes {
        let (mut revised, mut regions) = (DebugNotes::default(), vec![self.body()]);
        while let Some(region) = regions.pop() {
            let mut start = revised.notes.len();
            for &value in region {
                revise(self.notes.before(value), &mut revised.notes);
                if stays(value) {
                    let end = revised.notes.len();
                    revised.anchor(value, std::mem::replace(&mut start, end)..end);
                    let inner = self[value].opcode.construct().map(|label| &self.constructs[label].regions);
                    regions.extend(inner.into_iter().flatten().map(Vec::as_slice));
                }
            }
        }
        revised
    }
}

/// Finds scalars in the values that are still good, through those that only move them.
pub(crate) struct ScalarTracer<'a> {
    pub function: &'a Function,
    pub types: &'a Types,
    pub is_good: &'a dyn Fn(Value) -> bool,
}

impl ScalarTracer<'_> {
    /// Appends what is left of `notes`.
    pub fn salvage(&self, notes: &[DebugNote], found: &mut Vec<DebugNote>) {
        for note in notes {
            match note.whereabouts {
                Whereabouts::Value { value, start } => self.trace(note.part, value, start, found),
                Whereabouts::Memory { pointer, .. } if !(self.is_good)(pointer) => {
                    found.push(DebugNote { part: note.part, whereabouts: Whereabouts::Gone })
                }
                _ => found.push(note.clone()),
            }
        }
    }

    /// Appends notes for `part`, which is the scalars of `value` from `start` on. They name no constant value, and no
    /// `construct` but a whole vector or matrix.
    pub fn trace(&self, part: VariablePart, value: Value, start: u32, found: &mut Vec<DebugNote>) {
        let (function, types) = (self.function, self.types);
        let (ty, operands) = (function[value].ty, function.operands(value));
        let is_whole_numeric = ty.numeric().is_some() && part.count == types.size(ty);
        let whereabouts = match function[value].opcode {
            Opcode::Constant(bits) => Whereabouts::Constant(bits),
            Opcode::Undefined => Whereabouts::Gone,
            Opcode::Construct if is_whole_numeric && (self.is_good)(value) => {
                Whereabouts::Value { value, start }
            }
            Opcode::Construct | Opcode::Aggregate => {
                let runs = operands.iter().map(|&inner| (inner, 0, types.size(function[inner].ty)));
                return self.trace_runs(part, start, runs, found);
            }
            Opcode::Zip if types.members(types.part(ty, 0)).is_some() => {
                let element = |index: u32| {
                    operands.iter().map(move |&array| {
                        let size = types.size(types.part(function[array].ty, 0));
                        (array, index * size, size)
                    })
                };
                return self.trace_runs(
                    part,
                    start,
                    (0..types.part_count(ty).unwrap_or(0)).flat_map(element),
                    found,
                );
            }
            Opcode::Zip => Whereabouts::Gone,
            _ if (self.is_good)(value) && !types.holds_handles(ty) => Whereabouts::Value { value, start },
            Opcode::Extract => {
                let (whole, index) = (operands[0], function.constant(operands[1]));
                match index.and_then(|index| types.scalars_before(function[whole].ty, index)) {
                    Some(skipped) => return self.trace(part, whole, skipped + start, found),
                    None => Whereabouts::Gone,
                }
            }
            _ => Whereabouts::Gone,
        };
        found.push(DebugNote { part, whereabouts });
    }

    /// As [`Self::trace`], for a value that consists of `runs`: each a value, its first scalar, and a count.
    fn trace_runs(
        &self,
        part: VariablePart,
        start: u32,
        runs: impl Iterator<Item = (Value, u32, u32)>,
        found: &mut Vec<DebugNote>,
    ) {
        let (mut at, end) = (0u32, start + part.count);
        for (value, first, count) in runs {
            let (from, to) = (at.max(start), at.saturating_add(count).min(end));
            if from < to {
                self.trace(part.slice(from - start, to - from), value, first + from - at, found);
            }
            at = at.saturating_add(count);
            if at >= end {
                break;
            }
        }
    }
}

impl Types {
    /// How many scalars of a `ty` come before its part `index`, if it has that part.
    pub fn scalars_before(&self, ty: super::Type, index: u64) -> Option<u32> {
        let index = u32::try_from(index).ok().filter(|&index| Some(index) < self.part_count(ty))?;
        match self.members(ty) {
            Some(members) => members[..index as usize]
                .iter()
                .try_fold(0u32, |sum, &member| sum.checked_add(self.size(member))),
            None => self.size(self.part(ty, 0)).checked_mul(index),
        }
    }
}
