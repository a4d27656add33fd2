//! Turns the note that a variable lives in memory into notes of the values that promotion gives it.

use super::{Promoter, ResidenceId, ResidenceKind, is_private};
use crate::ir::debug::{VariablePart, Whereabouts};
use crate::ir::{Builder, Cell, Opcode, Scope, Space, Type, Value};
use crate::passes::Rewriter;

/// The most scalars of a parameter that are read again at each statement.
const MAX_POLLED: u32 = 256;

impl Promoter<'_> {
    /// Follows `part`, which lives where the old `pointer` points.
    pub(super) fn watch_pointer(&mut self, rewriter: &mut Rewriter, part: VariablePart, pointer: Value) {
        let residence = match rewriter.old[pointer].opcode {
            Opcode::Global(id) if is_private(rewriter, pointer) => self.statics.get(&id).copied(),
            _ if is_private(rewriter, pointer) => Some(self.residence(rewriter, pointer)),
            // An output cannot be read.
            _ if rewriter.builder.types.space(rewriter.old[pointer].ty) == Some(Space::Output) => None,
            _ => rewriter.debug.keeps_dead_code.then(|| self.in_memory(rewriter.get(pointer))),
        };
        match residence {
            Some(residence) => self.watch(&mut rewriter.builder, part, residence),
            None => rewriter.builder.note(part, Whereabouts::Gone),
        }
    }

    pub(super) fn watch(&mut self, builder: &mut Builder, part: VariablePart, residence: ResidenceId) {
        if let Some((cell, start, _)) = self.place_in_cell(builder, residence) {
            return builder.watch(cell, start, part);
        }
        match self.residences[residence].kind {
            ResidenceKind::Memory(pointer) if builder.function()[pointer].opcode == Opcode::Variable => {
                builder.note(part, Whereabouts::Memory { pointer, strides: Default::default() })
            }
            ResidenceKind::Split(ty, ref parts) => {
                let mut skipped = 0;
                for (index, inner) in (0..).zip(parts.clone()) {
                    let count = builder.types.size(builder.types.part(ty, index));
                    self.watch(builder, part.slice(skipped, count), inner);
                    skipped += count;
                }
            }
            _ => {
                builder.note(part, Whereabouts::Gone);
                if part.count <= MAX_POLLED {
                    self.polled.entry(part.scope).or_default().push((part, residence));
                }
            }
        }
    }

    /// The cell that holds all of `residence`, the scalar at which it starts there, and its type.
    fn place_in_cell(&self, builder: &Builder, residence: ResidenceId) -> Option<(Cell, u32, Type)> {
        match self.residences[residence].kind {
            ResidenceKind::Cell(cell, _) => Some((cell, 0, builder.ty(builder.get(cell)))),
            ResidenceKind::Part(whole, index) => {
                let ((cell, start, ty), index) =
                    (self.place_in_cell(builder, whole)?, builder.function().constant(index)?);
                Some((
                    cell,
                    start + builder.types.scalars_before(ty, index)?,
                    builder.types.part(ty, index as u32),
                ))
            }
            ResidenceKind::Memory(_) | ResidenceKind::Split(..) => None,
        }
    }

    /// At a stop, reads those parameters of the current function that no debugger could find by itself.
    pub(super) fn poll(&self, builder: &mut Builder) {
        let scopes = &builder.function().scopes;
        let outermost =
            scopes.outwards(builder.scope).find(|&scope| !matches!(scopes[scope], Scope::Block { .. }));
        for &(part, residence) in outermost.and_then(|scope| self.polled.get(&scope)).into_iter().flatten() {
            let value = self.read(builder, residence);
            builder.note_value(part, value, 0);
        }
    }
}
