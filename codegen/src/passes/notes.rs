//! What the passes do for a debugger alone: keeping dead code under `-Od`, and dropping the notes that say nothing.

use rustc_hash::{FxHashMap, FxHashSet};
use stdlib::Op;

use crate::ir::debug::{DebugNote, DebugTables, SourceVariableId, Whereabouts};
use crate::ir::{Function, Opcode, ScopeId, Types, Value};

/// Makes the stops and the noted values `live`. Those stay dead that need a resource which the shader does not use,
/// since the application may not have bound it, or that would cause an error or a warning.
pub fn keep_for_debugger(function: &Function, types: &Types, debug: &DebugTables, live: &mut [bool]) {
    let mut wanted = Vec::new();
    function.walk(function.body(), &mut |value| {
        wanted.extend((function[value].opcode == Opcode::Stop).then_some(value))
    });
    function.walk_notes(|note| {
        let parts = note.value().and_then(|value| function.parts(value)).unwrap_or_default();
        wanted.extend(parts.iter().copied().chain(note.value()));
    });
    function.revive(live, wanted, |value: Value| match function[value].opcode {
        Opcode::Binding(_) | Opcode::Op(Op::HeapHandle) => true,
        Opcode::Undefined => types.holds_handles(function[value].ty),
        opcode => {
            opcode.is_placed() && opcode != Opcode::Stop && debug.faults.contains(&function[value].span)
        }
    });
}

/// Drops the notes of scopes that have no code left, those that the next overwrites, and those that a scalar is gone
/// which never has a value. A variable that never has any keeps one note, by which a debugger knows its name.
pub fn tidy_notes(function: &mut Function, debug: &DebugTables) {
    let mut has_code = FxHashSet::default();
    function.walk(function.body(), &mut |value| {
        _ = function.scopes.outwards(function[value].scope).all(|scope| has_code.insert(scope));
    });
    let mut is_ever_known = FxHashMap::<(SourceVariableId, ScopeId), Vec<bool>>::default();
    function.walk_notes(|DebugNote { part, whereabouts }| {
        if *whereabouts != Whereabouts::Gone && has_code.contains(&part.scope) {
            let size = debug.types[debug.variables[part.variable].ty].scalars as usize;
            let scalars =
                is_ever_known.entry((part.variable, part.scope)).or_insert_with(|| vec![false; size]);
            scalars[part.start as usize..][..part.count as usize].fill(true);
        }
    });
    let mut named = FxHashSet::default();
    function.notes = function.revised_notes(&|_| true, &mut |notes, kept| {
        let last: FxHashMap<_, _> = notes.iter().map(|note| note.part).zip(0..).collect();
        for (position, note @ DebugNote { part, whereabouts }) in (0..).zip(notes) {
            if last[part] != position || !has_code.contains(&part.scope) {
                continue;
            }
            let gone = |skipped, count| DebugNote {
                part: part.slice(skipped, count),
                whereabouts: Whereabouts::Gone,
            };
            match is_ever_known.get(&(part.variable, part.scope)) {
                _ if *whereabouts != Whereabouts::Gone => kept.push(note.clone()),
                Some(scalars) => {
                    let mut skipped = 0;
                    for run in scalars[part.start as usize..][..part.count as usize].chunk_by(|a, b| a == b) {
                        kept.extend(run[0].then(|| gone(skipped, run.len() as u32)));
                        skipped += run.len() as u32;
                    }
                }
                None => {
                    let ty = debug.variables[part.variable].ty;
                    let first =
                        (0..part.count).find(|skipped| debug.scalar(ty, part.start + skipped).is_some());
                    kept.extend(
                        first.filter(|_| named.insert((part.variable, part.scope))).map(|it| gone(it, 1)),
                    );
                }
            }
        }
    });
}
