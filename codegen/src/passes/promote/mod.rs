//! Inlines every call and turns private memory into values, in one forward walk.
//!
//! A variable becomes one of the builder's cells, which holds its whole value: copying a struct costs
//! nothing, and storing to a member rebuilds the `construct`. An array whose elements are stored to has a
//! cell for each. If it is also indexed at run time it stays in memory, as a variable of its own, until
//! unrolling makes its indices constant and this pass runs again.
//!
//! Doing both jobs at once means that a constant argument decides the callee's branches before their
//! dead arms are read, and that the loads and stores of inlined code are never made.

mod survey;

use stdlib::Op;
use survey::{Indexing, Root, Survey};

use super::{Hook, Rewriter, rewrite};
use crate::ir::{
    Builder, Cell, Diagnostic, Flags, FunctionId, Label, Module, Opcode, Space, Type, Types, Value, Values,
};

pub fn promote(module: &mut Module, id: FunctionId) -> Result<(), Diagnostic> {
    let survey = Survey::new(module, id)?;
    let function = &module.functions[id];
    let stays = |value: Value| {
        let pointee = module.types.pointer(function[value].ty).map_or(Type::VOID, |pointer| pointer.pointee);
        storage(&survey, &module.types, Root::Local(value), pointee) == Storage::Memory
    };
    let has_work = |value: Value| {
        let is_static = |&operand: &Value| {
            function.insts.get(operand).is_some_and(|inst| {
                matches!(inst.opcode, Opcode::Global(_))
                    && module.types.space(inst.ty) == Some(Space::Private)
            })
        };
        function[value].opcode == Opcode::Variable && !stays(value)
            || function.operands(value).iter().any(is_static)
    };
    if survey.has_calls() || function.any(has_work) {
        let mut promoter =
            Promoter { survey: &survey, function: id, places: Vec::new(), globals: Vec::new() };
        rewrite(module, id, &mut promoter);
    }
    Ok(())
}

/// The most members of a struct that is rebuilt at each store to one of them.
const MAX_MEMBERS: usize = 64;

#[derive(PartialEq, Eq)]
enum Storage {
    Cell,
    /// Each part has its own.
    Split,
    Memory,
}

/// How to keep the variable `root`, or a part of it, of type `ty`.
fn storage(survey: &Survey, types: &Types, root: Root, ty: Type) -> Storage {
    if let Some(members) = types.members(ty) {
        let is_wide = members.len() > MAX_MEMBERS && survey.indexing(root, ty).contains(Indexing::STORED);
        let is_whole =
            !is_wide && members.iter().all(|&member| storage(survey, types, root, member) == Storage::Cell);
        return if is_whole { Storage::Cell } else { Storage::Split };
    }
    let indexing = if types.element(ty).is_some() { survey.indexing(root, ty) } else { Indexing::empty() };
    let needs_memory = indexing.contains(Indexing::STORED_AT_RUN_TIME)
        || indexing.contains(Indexing::UPDATED | Indexing::LOADED_AT_RUN_TIME);
    match needs_memory {
        _ if !indexing.contains(Indexing::STORED) => Storage::Cell,
        true if !types.holds_handles(ty) => Storage::Memory,
        _ => Storage::Split,
    }
}

/// What a private pointer stands for, unless it still points to memory.
struct Place {
    kind: PlaceKind,
    is_precise: bool,
}

enum PlaceKind {
    Cell(Cell, Root),
    /// A pointer for each part.
    Split(Type, Vec<Value>),
    /// A pointer and an index: a part of the value that is there.
    Part(Value, Value),
}

/// A pointer to a place is a [`Value`] numbered from here, beyond any instruction, so that it can be an
/// argument of an inlined call like any other.
const FIRST_PLACE: usize = 1 << 31;

struct Promoter<'a> {
    survey: &'a Survey,
    /// The function being read.
    function: FunctionId,
    places: Vec<Place>,
    /// A pointer for each global. They are made before the first instruction.
    globals: Vec<Value>,
}

impl Hook for Promoter<'_> {
    fn instruction(&mut self, rewriter: &mut Rewriter, old: Value) {
        if self.globals.len() < rewriter.globals.len() {
            self.declare_globals(rewriter);
        }
        let inst = &rewriter.old[old];
        let new = match (inst.opcode, rewriter.old.operands(old)) {
            (Opcode::Variable, _) => self.declare(&mut rewriter.builder, Root::Local(old), inst.ty),
            (Opcode::Access, &[whole, index]) => {
                let (whole, index) = (self.get(rewriter, whole), rewriter.get(index));
                self.access(&mut rewriter.builder, whole, index)
            }
            (Opcode::Op(Op::Load), &[pointer]) if self.is_private(rewriter, pointer) => {
                let pointer = self.get(rewriter, pointer);
                self.read(&mut rewriter.builder, pointer)
            }
            (Opcode::Op(Op::Store), &[pointer, value]) => {
                let (pointer, value) = (self.get(rewriter, pointer), rewriter.get(value));
                let is_precise = self.place(pointer).is_some_and(|place| place.is_precise);
                if is_precise || inst.flags.contains(Flags::PRECISE) {
                    rewriter.builder.mark_precise(value);
                }
                return self.write(&mut rewriter.builder, pointer, value);
            }
            (Opcode::Call(callee), arguments) => self.inline(rewriter, callee, inst.ty, arguments),
            (Opcode::Loop(label), first) => return self.copy_loop(rewriter, label, first),
            _ => return rewriter.copy(self, old),
        };
        if inst.flags.contains(Flags::PRECISE) && self.place(new).is_none() {
            rewriter.builder.mark_precise(new);
        }
        rewriter.set(old, new);
    }
}

impl Promoter<'_> {
    fn is_private(&self, rewriter: &Rewriter, old: Value) -> bool {
        rewriter.builder.types.space(rewriter.old[old].ty) == Some(Space::Private)
    }

    fn get(&self, rewriter: &mut Rewriter, old: Value) -> Value {
        match rewriter.old[old].opcode {
            Opcode::Global(id) => self.globals[id.index()],
            _ => rewriter.get(old),
        }
    }

    fn place(&self, pointer: Value) -> Option<&Place> {
        self.places.get(pointer.index().checked_sub(FIRST_PLACE)?)
    }

    fn add_place(&mut self, kind: PlaceKind, is_precise: bool) -> Value {
        self.places.push(Place { kind, is_precise });
        Value::new(FIRST_PLACE + self.places.len() - 1)
    }

    fn declare_globals(&mut self, rewriter: &mut Rewriter) {
        let builder = &mut rewriter.builder;
        let outer = (builder.span, std::mem::take(&mut builder.flags));
        let pointers = rewriter.globals.iter().map(|(id, global)| {
            builder.span = global.span;
            match builder.types.space(global.ty) {
                Some(Space::Private) => self.declare(builder, Root::Global(id), global.ty),
                _ => builder.emit(Opcode::Global(id), global.ty, &[]),
            }
        });
        self.globals = pointers.collect();
        (builder.span, builder.flags) = outer;
    }

    fn declare(&mut self, builder: &mut Builder, root: Root, pointer: Type) -> Value {
        let pointee = builder.types.pointer(pointer).map_or(Type::VOID, |pointer| pointer.pointee);
        self.allocate(builder, root, pointee)
    }

    fn allocate(&mut self, builder: &mut Builder, root: Root, ty: Type) -> Value {
        let kind = match storage(self.survey, &builder.types, root, ty) {
            Storage::Memory => return builder.variable(ty),
            Storage::Cell => {
                let value = builder.undefined(ty);
                PlaceKind::Cell(builder.cell(value), root)
            }
            Storage::Split => {
                let indices = 0..builder.types.part_count(ty).unwrap_or(0);
                let parts = indices.map(|index| self.allocate(builder, root, builder.types.part(ty, index)));
                PlaceKind::Split(ty, parts.collect())
            }
        };
        self.add_place(kind, builder.flags.contains(Flags::PRECISE))
    }

    fn access(&mut self, builder: &mut Builder, whole: Value, index: Value) -> Value {
        let Some(place) = self.place(whole) else { return builder.access(whole, index) };
        if let (PlaceKind::Split(_, parts), Some(number)) = (&place.kind, builder.function().constant(index))
            && let Some(&part) = parts.get(number as usize)
        {
            return part;
        }
        self.add_place(PlaceKind::Part(whole, index), place.is_precise)
    }

    fn read(&self, builder: &mut Builder, pointer: Value) -> Value {
        match self.place(pointer).map(|place| &place.kind) {
            None => builder.load(pointer),
            Some(&PlaceKind::Cell(cell, _)) => builder.get(cell),
            Some(PlaceKind::Split(ty, parts)) => {
                let parts: Values = parts.iter().map(|&part| self.read(builder, part)).collect();
                builder.construct(*ty, &parts)
            }
            Some(&PlaceKind::Part(whole, index)) => {
                let whole = self.read(builder, whole);
                builder.extract(whole, index)
            }
        }
    }

    fn write(&self, builder: &mut Builder, pointer: Value, value: Value) {
        match self.place(pointer).map(|place| &place.kind) {
            None if builder.function()[value].opcode == Opcode::Undefined
                && builder.types.space(builder.ty(pointer)) == Some(Space::Private) => {}
            None => builder.store(pointer, value),
            Some(&PlaceKind::Cell(cell, root)) => {
                let value = self.take_apart(builder, root, value);
                builder.set(cell, value);
            }
            Some(PlaceKind::Split(_, parts)) => {
                for (&part, value) in parts.iter().zip(builder.parts(value)) {
                    self.write(builder, part, value);
                }
            }
            Some(&PlaceKind::Part(whole, index)) => {
                // The other parts do not become precise with this one.
                let flags = std::mem::take(&mut builder.flags);
                let before = self.read(builder, whole);
                let after = builder.insert(before, index, value);
                self.write(builder, whole, after);
                builder.flags = flags;
            }
        }
    }

    /// Takes a struct apart now if a member will be stored to. If that waited for a store in a branch, the
    /// other members would seem to have changed too.
    fn take_apart(&self, builder: &mut Builder, root: Root, value: Value) -> Value {
        let ty = builder.ty(value);
        if builder.types.members(ty).is_none() || !self.survey.indexing(root, ty).contains(Indexing::STORED) {
            return value;
        }
        let members = builder.parts(value);
        let members: Values = members.iter().map(|&member| self.take_apart(builder, root, member)).collect();
        match builder.function().parts(value) {
            Some(parts) if *parts == *members => value,
            _ => builder.construct(ty, &members),
        }
    }

    fn inline(
        &mut self,
        rewriter: &mut Rewriter,
        callee: FunctionId,
        ty: Type,
        arguments: &[Value],
    ) -> Value {
        let arguments: Values = arguments.iter().map(|&argument| self.get(rewriter, argument)).collect();
        let caller = std::mem::replace(&mut self.function, callee);
        let results = rewriter.inline(self, callee, &arguments);
        self.function = caller;
        results.first().copied().unwrap_or_else(|| rewriter.builder.undefined(ty))
    }

    fn copy_loop(&mut self, rewriter: &mut Rewriter, label: Label, first: &[Value]) {
        let mut cells = Vec::new();
        for &root in self.survey.written(self.function, label) {
            let pointer = match root {
                Root::Local(variable) => rewriter.get(variable),
                Root::Global(id) => self.globals[id.index()],
            };
            self.collect_cells(pointer, &mut cells);
        }
        cells.sort_unstable();
        cells.dedup();
        let first = rewriter.pack(self, first);
        let new = rewriter.builder.open_loop_carrying(&first, cells, rewriter.old.constructs[label].hint);
        rewriter.fill(self, label, new);
    }

    fn collect_cells(&self, pointer: Value, cells: &mut Vec<Cell>) {
        match self.place(pointer).map(|place| &place.kind) {
            None => {}
            Some(&PlaceKind::Cell(cell, _)) => cells.push(cell),
            Some(PlaceKind::Split(_, parts)) => {
                parts.iter().for_each(|&part| self.collect_cells(part, cells))
            }
            Some(&PlaceKind::Part(whole, _)) => self.collect_cells(whole, cells),
        }
    }
}
