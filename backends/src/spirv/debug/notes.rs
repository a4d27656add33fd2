//! The IR's stops and its notes on variables, while a function is emitted.
//!
//! A note leaves an `OpNop` that names no id, so it keeps nothing alive. [`super::frames`] replaces it once the
//! function is finished, and it is known which ids are left.

use codegen::ir::debug::{DebugNote, SourceTypeId, VariablePart, Whereabouts};
use codegen::ir::{Type, Value};
use rspirv::spirv::{Op, Word};

use crate::spirv::Emitter;
use crate::spirv::writer::Ids;

/// A variable, or one of its members, elements, rows or components, and what holds it.
pub struct NotedObject {
    pub part: VariablePart,
    /// The indices that lead to it.
    pub path: Ids,
    pub ty: SourceTypeId,
    pub holder: Holder,
}

#[derive(Clone, Copy)]
pub enum Holder {
    Nothing,
    Constant(u64),
    Value(Word),
    Variable(Word),
}

impl Emitter<'_> {
    pub(in crate::spirv) fn stop(&mut self) -> Word {
        let zero = self.uint(0);
        let id = self.op(Op::CopyObject, Type::UINT, &[zero]);
        self.w.pinned.push(id);
        id
    }

    /// Emits the notes that stand before the instruction `value`.
    pub(in crate::spirv) fn notes_before(&mut self, value: Value) {
        for DebugNote { part, whereabouts } in self.function.notes.before(value) {
            match *whereabouts {
                Whereabouts::Gone => self.note_gone(*part),
                Whereabouts::Constant(bits) => _ = self.note_object(*part, None, Holder::Constant(bits)),
                Whereabouts::Value { value, start } => {
                    let is_usable = !self.is_opaque(self.ty(value)) && self.module.debug.keeps_dead_code;
                    let id = if is_usable { self.id(value) } else { self.ids[value.index()] };
                    self.note_scalars(*part, id, self.ty(value), start)
                }
                Whereabouts::Memory { pointer, .. } => {
                    let variable = Holder::Variable(self.ids[pointer.index()]);
                    _ = self.note_object(*part, Some(self.pointee(pointer)), variable)
                }
            }
        }
    }

    /// Notes that `part` is the scalars from `start` on of `id`, which is a `ty`. It may be 0 for none.
    fn note_scalars(&mut self, part: VariablePart, id: Word, ty: Type, start: u32) {
        let types = &self.module.types;
        if id != 0 && part.count == types.size(ty) && self.note_object(part, Some(ty), Holder::Value(id)) {
            return;
        }
        let Some(count) = types.part_count(ty).filter(|_| id != 0) else { return self.note_gone(part) };
        let (mut at, end) = (0, start + part.count);
        for index in 0..count {
            let inner = types.part(ty, index);
            let (from, to) = (at.max(start), end.min(at + types.size(inner)));
            if from < to {
                let id = match self.module.debug.keeps_dead_code {
                    true => self.extract(id, ty, index),
                    false => self.known_part(id, index).unwrap_or(0),
                };
                self.note_scalars(part.slice(from - start, to - from), id, inner, from - at);
            }
            at += types.size(inner);
        }
    }

    /// Notes that the scalars of `part` are gone, each vector at once.
    fn note_gone(&mut self, part: VariablePart) {
        let tables = &self.module.debug;
        let (whole, mut skipped) = (tables.variables[part.variable].ty, 0);
        while skipped < part.count {
            let first = part.start + skipped;
            let objects = [(whole, 0)]
                .into_iter()
                .chain(tables.path_to(whole, first).map(|it| (it.ty, it.first_scalar)));
            let largest = objects.map(|(ty, start)| (&tables.types[ty], start)).find(|&(ty, start)| {
                start == first
                    && ty.scalars <= part.count - skipped
                    && ty.lowered.numeric().is_some()
                    && ty.bits > 0
            });
            let count = largest.map_or(1, |(ty, _)| ty.scalars);
            if let Some((ty, _)) = largest {
                self.note_object(part.slice(skipped, count), Some(ty.lowered), Holder::Nothing);
            }
            skipped += count;
        }
    }

    /// Notes the object that `part` is, if it is one of the type `lowered`, or else a scalar. Returns whether it is.
    fn note_object(&mut self, part: VariablePart, lowered: Option<Type>, holder: Holder) -> bool {
        let tables = &self.module.debug;
        let (mut ty, mut first, mut path) = (tables.variables[part.variable].ty, 0, Ids::new());
        let mut steps = tables.path_to(ty, part.start);
        let fits = |ty: SourceTypeId| {
            let ty = &tables.types[ty];
            ty.bits > 0
                && lowered.map_or(ty.lowered.numeric().is_some() && ty.scalars == 1, |it| it == ty.lowered)
        };
        while first != part.start || !fits(ty) {
            let Some(step) = steps.next() else { return false };
            path.push(step.index);
            (ty, first) = (step.ty, step.first_scalar);
        }
        if let (Holder::Value(id) | Holder::Variable(id), true) = (holder, tables.keeps_dead_code) {
            self.w.pinned.push(id);
        }
        self.w.effect(Op::Nop, vec![(self.noted.len() as u32).into()]);
        self.noted.push(NotedObject { part, path, ty, holder });
        true
    }
}
