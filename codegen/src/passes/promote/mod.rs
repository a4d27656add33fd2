//! Inlines every call and turns private memory into values, in one forward walk.
//!
//! A variable becomes one of the builder's cells, which holds its whole value: copying a struct costs
//! nothing, and storing to a member rebuilds the `construct`. An array whose elements are stored to has a
//! cell for each. If it is also indexed at run time it stays in memory, as a variable of its own, until
//! unrolling makes its indices constant and this pass runs again.
//!
//! Doing both jobs at once means that a constant argument decides the callee's branches before their
//! dead arms are read, and that the loads and stores of inlined code are never made.

mod deep_calls;
mod survey;
mod watch;

use frontend::arena::Arena;
use frontend::define_id;
use rustc_hash::FxHashMap;
use stdlib::Op;
use survey::{Indexing, Root, Survey, WrittenPart};

use super::{Hook, Rewriter, rewrite};
use crate::ir::debug::{VariablePart, Whereabouts};
use crate::ir::{
    Builder, Cell, Diagnostic, Flags, Function, FunctionId, GlobalId, Label, Module, Opcode, ScopeId, Space,
    Type, Types, Value, Values,
};

pub fn promote(module: &mut Module, id: FunctionId) -> Result<(), Diagnostic> {
    let mut survey = Survey::new(module, id)?;
    if survey.extent(id).calls > deep_calls::LEVELS_AT_ONCE {
        deep_calls::shorten_call_chains(module, &survey.callees)?;
        survey = Survey::new(module, id)?;
    }
    let (function, types) = (&module.functions[id], &module.types);
    let is_promotable = |value: Value| {
        function[value].opcode == Opcode::Variable
            && keeping(&survey, types, Root::Local(id, value), pointee(types, function[value].ty))
                != Keeping::Memory
    };
    if !survey.callees.is_empty() || !survey.statics.is_empty() || function.any(is_promotable) {
        let pointers = vec![Vec::new(); module.functions.len()];
        let (residences, statics, polled) = Default::default();
        rewrite(
            module,
            id,
            &mut Promoter { survey: &survey, function: id, residences, pointers, statics, polled },
        );
    }
    Ok(())
}

fn pointee(types: &Types, pointer: Type) -> Type {
    types.pointer(pointer).map_or(Type::VOID, |pointer| pointer.pointee)
}

/// The most members of a struct that is rebuilt at each store to one of them.
const MAX_MEMBERS: usize = 64;

/// How a variable, or a part of one, is kept.
#[derive(PartialEq, Eq)]
enum Keeping {
    /// Whole, in one cell.
    Cell,
    /// Each member or element of the variable is kept in a way of its own.
    Split,
    Memory,
}

/// How to keep the variable `root`, or a part of it, of type `ty`.
fn keeping(survey: &Survey, types: &Types, root: Root, ty: Type) -> Keeping {
    if survey.is_crowded(root) && !types.holds_handles(ty) {
        return Keeping::Memory;
    }
    if let Some(members) = types.members(ty) {
        let is_wide = members.len() > MAX_MEMBERS && survey.indexing(root, ty).contains(Indexing::STORED);
        let is_whole =
            !is_wide && members.iter().all(|&member| keeping(survey, types, root, member) == Keeping::Cell);
        return if is_whole { Keeping::Cell } else { Keeping::Split };
    }
    if ty.is_long() && survey.indexing(root, ty).contains(Indexing::STORED_AT_RUN_TIME) {
        return Keeping::Memory;
    }
    let indexing = if types.element(ty).is_some() { survey.indexing(root, ty) } else { Indexing::empty() };
    let needs_memory = indexing.contains(Indexing::STORED_AT_RUN_TIME)
        || indexing.contains(Indexing::UPDATED | Indexing::LOADED_AT_RUN_TIME);
    match needs_memory {
        _ if !indexing.contains(Indexing::STORED) => Keeping::Cell,
        true if !types.holds_handles(ty) => Keeping::Memory,
        _ => Keeping::Split,
    }
}

define_id! { ResidenceId }

/// What a private pointer stands for.
struct Residence {
    kind: ResidenceKind,
    is_precise: bool,
}

enum ResidenceKind {
    /// In memory, behind this pointer of the new function.
    Memory(Value),
    Cell(Cell, Root),
    /// A residence for each part.
    Split(Type, Vec<ResidenceId>),
    /// The part, at an index, of the value that is in another residence.
    Part(ResidenceId, Value),
}

struct Promoter<'a> {
    survey: &'a Survey,
    /// The function being read.
    function: FunctionId,
    residences: Arena<ResidenceId, Residence>,
    /// For each function and each of its private pointers, the residence in the copy being made.
    pointers: Vec<Vec<Option<ResidenceId>>>,
    /// The residences of [`Survey::statics`], which are made before the first instruction.
    statics: FxHashMap<GlobalId, ResidenceId>,
    /// By scope, the parameters that are read again at each stop.
    polled: FxHashMap<ScopeId, Vec<(VariablePart, ResidenceId)>>,
}

impl Hook for Promoter<'_> {
    fn note(&mut self, rewriter: &mut Rewriter, part: VariablePart, old: &Whereabouts) {
        match *old {
            Whereabouts::Memory { pointer, .. } => self.watch_pointer(rewriter, part, pointer),
            _ => rewriter.copy_note(part, old),
        }
    }

    fn instruction(&mut self, rewriter: &mut Rewriter, old: Value) {
        if self.statics.len() < self.survey.statics.len() {
            self.declare_statics(rewriter);
        }
        let inst = &rewriter.old[old];
        let new = match (inst.opcode, rewriter.old.operands(old)) {
            (Opcode::Variable, _) => {
                let ty = pointee(&rewriter.builder.types, inst.ty);
                let residence = self.allocate(&mut rewriter.builder, Root::Local(self.function, old), ty);
                return self.bind(self.function, old, residence);
            }
            (Opcode::Access, &[whole, index]) if is_private(rewriter, whole) => {
                let (whole, index) = (self.residence(rewriter, whole), rewriter.get(index));
                let residence = self.access(&mut rewriter.builder, whole, index);
                return self.bind(self.function, old, residence);
            }
            (Opcode::Op(Op::Load), &[pointer]) if is_private(rewriter, pointer) => {
                let residence = self.residence(rewriter, pointer);
                self.read(&mut rewriter.builder, residence)
            }
            (Opcode::Op(Op::Store), &[pointer, value]) => {
                let residence = is_private(rewriter, pointer).then(|| self.residence(rewriter, pointer));
                let value = rewriter.get(value);
                if residence.is_some_and(|residence| self.residences[residence].is_precise)
                    || inst.flags.contains(Flags::PRECISE)
                {
                    rewriter.builder.mark_precise(value);
                }
                return match residence {
                    Some(residence) => self.write(&mut rewriter.builder, residence, value),
                    None => rewriter.copy(self, old),
                };
            }
            (Opcode::Op(Op::Inline), _) => return self.copy_with_pointers(rewriter, old),
            (Opcode::Stop, _) => {
                self.poll(&mut rewriter.builder);
                return rewriter.copy(self, old);
            }
            (Opcode::Call(callee), _) => self.inline(rewriter, old, callee),
            (Opcode::Loop(label), first) => return self.copy_loop(rewriter, label, first),
            _ => return rewriter.copy(self, old),
        };
        if inst.flags.contains(Flags::PRECISE) {
            rewriter.builder.mark_precise(new);
        }
        rewriter.set(old, new);
    }
}

fn is_private(rewriter: &Rewriter, old: Value) -> bool {
    rewriter.builder.types.space(rewriter.old[old].ty) == Some(Space::Private)
}

impl Promoter<'_> {
    /// The residence of the private pointer `old`. A parameter of the root stays a pointer.
    fn residence(&mut self, rewriter: &mut Rewriter, old: Value) -> ResidenceId {
        match (rewriter.old[old].opcode, self.pointers[self.function.index()].get(old.index())) {
            (Opcode::Global(id), _) => self.statics[&id],
            (_, Some(&Some(residence))) => residence,
            _ => self.in_memory(rewriter.get(old)),
        }
    }

    fn in_memory(&mut self, pointer: Value) -> ResidenceId {
        self.residences.push(Residence { kind: ResidenceKind::Memory(pointer), is_precise: false })
    }

    /// Copies an instruction that takes private pointers. What cannot stay in memory is lent in a temporary.
    fn copy_with_pointers(&mut self, rewriter: &mut Rewriter, old: Value) {
        let mut lent = Vec::new();
        for &operand in rewriter.old.operands(old) {
            if is_private(rewriter, operand) {
                let (residence, builder) = (self.residence(rewriter, operand), &mut rewriter.builder);
                let pointer = if let ResidenceKind::Memory(pointer) = self.residences[residence].kind {
                    pointer
                } else {
                    let value = self.read(builder, residence);
                    let temporary = builder.variable(builder.ty(value));
                    builder.store(temporary, value);
                    lent.push((residence, temporary));
                    temporary
                };
                rewriter.set(operand, pointer);
            }
        }
        rewriter.copy(self, old);
        for (residence, temporary) in lent {
            let value = rewriter.builder.load(temporary);
            self.write(&mut rewriter.builder, residence, value);
        }
    }

    fn bind(&mut self, function: FunctionId, old: Value, residence: ResidenceId) {
        let pointers = &mut self.pointers[function.index()];
        pointers.resize(pointers.len().max(old.index() + 1), None);
        pointers[old.index()] = Some(residence);
    }

    fn declare_statics(&mut self, rewriter: &mut Rewriter) {
        let builder = &mut rewriter.builder;
        let outer = (builder.span, std::mem::take(&mut builder.flags));
        for &id in &self.survey.statics {
            builder.span = rewriter.globals[id].span;
            let ty = pointee(&builder.types, rewriter.globals[id].ty);
            let residence = self.allocate(builder, Root::Global(id), ty);
            self.statics.insert(id, residence);
            if let Some(&variable) = rewriter.debug.statics.get(&id) {
                let part =
                    VariablePart { variable, scope: ScopeId::BODY, start: 0, count: builder.types.size(ty) };
                self.watch(builder, part, residence);
            }
        }
        (builder.span, builder.flags) = outer;
    }

    fn allocate(&mut self, builder: &mut Builder, root: Root, ty: Type) -> ResidenceId {
        let kind = match keeping(self.survey, &builder.types, root, ty) {
            Keeping::Memory => ResidenceKind::Memory(builder.variable(ty)),
            Keeping::Cell => {
                let value = builder.undefined(ty);
                ResidenceKind::Cell(builder.cell(value), root)
            }
            Keeping::Split => {
                let indices = 0..builder.types.part_count(ty).unwrap_or(0);
                let parts = indices.map(|index| self.allocate(builder, root, builder.types.part(ty, index)));
                ResidenceKind::Split(ty, parts.collect())
            }
        };
        self.residences.push(Residence { kind, is_precise: builder.flags.contains(Flags::PRECISE) })
    }

    /// The residence that a part of `whole` has to itself.
    fn own_residence(&self, whole: ResidenceId, number: u64) -> Option<ResidenceId> {
        match &self.residences[whole].kind {
            ResidenceKind::Split(_, parts) => parts.get(number as usize).copied(),
            _ => None,
        }
    }

    fn access(&mut self, builder: &mut Builder, whole: ResidenceId, index: Value) -> ResidenceId {
        builder
            .function()
            .constant(index)
            .and_then(|number| self.own_residence(whole, number))
            .unwrap_or_else(|| {
                let kind = match self.residences[whole].kind {
                    ResidenceKind::Memory(pointer) => ResidenceKind::Memory(builder.access(pointer, index)),
                    _ => ResidenceKind::Part(whole, index),
                };
                self.residences.push(Residence { kind, is_precise: self.residences[whole].is_precise })
            })
    }

    fn read(&self, builder: &mut Builder, residence: ResidenceId) -> Value {
        match self.residences[residence].kind {
            ResidenceKind::Memory(pointer) => builder.load(pointer),
            ResidenceKind::Cell(cell, _) => builder.get(cell),
            ResidenceKind::Split(ty, ref parts) => {
                let parts: Values = parts.iter().map(|&part| self.read(builder, part)).collect();
                builder.construct(ty, &parts)
            }
            ResidenceKind::Part(whole, index) => {
                let whole = self.read(builder, whole);
                builder.extract(whole, index)
            }
        }
    }

    fn write(&self, builder: &mut Builder, residence: ResidenceId, value: Value) {
        match self.residences[residence].kind {
            ResidenceKind::Memory(_) if builder.function()[value].opcode == Opcode::Undefined => {}
            ResidenceKind::Memory(pointer) => builder.store(pointer, value),
            ResidenceKind::Cell(cell, root) => {
                let value = self.take_apart(builder, root, value);
                builder.set(cell, value);
            }
            ResidenceKind::Split(_, ref parts) => {
                for (&part, value) in parts.iter().zip(builder.parts(value)) {
                    self.write(builder, part, value);
                }
            }
            ResidenceKind::Part(whole, index) => {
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

    /// Inlines `call`. A private pointer among its arguments is passed by its residence, and has no value of its own.
    fn inline(&mut self, rewriter: &mut Rewriter, call: Value, callee: FunctionId) -> Value {
        let parameters = &rewriter.functions[callee].constructs[Function::BODY].parameters;
        let mut arguments = Values::new();
        for (&argument, &parameter) in rewriter.old.operands(call).iter().zip(parameters) {
            if is_private(rewriter, argument) {
                let residence = self.residence(rewriter, argument);
                self.bind(callee, parameter, residence);
                arguments.push(Value::ABSENT);
            } else {
                arguments.push(rewriter.get(argument));
            }
        }
        let caller = std::mem::replace(&mut self.function, callee);
        let watches = rewriter.builder.watch_count();
        let result = rewriter.inline(self, call, callee, &arguments);
        rewriter.builder.end_watches(watches);
        self.function = caller;
        result
    }

    fn copy_loop(&mut self, rewriter: &mut Rewriter, label: Label, first: &[Value]) {
        let mut cells = Vec::new();
        for WrittenPart { root, indices } in self.survey.written(self.function, label) {
            let mut residence = match *root {
                Root::Local(_, variable) => self.residence(rewriter, variable),
                Root::Global(id) => self.statics[&id],
            };
            for &index in indices {
                let Some(part) = self.own_residence(residence, index.into()) else { break };
                residence = part;
            }
            self.collect_cells(residence, &mut cells);
        }
        tiny_sort::stable::sort(&mut cells);
        cells.dedup();
        let first = rewriter.pack(self, first);
        let new = rewriter.builder.open_loop_carrying(&first, cells, rewriter.old.constructs[label].hint);
        rewriter.fill(self, label, new);
    }

    fn collect_cells(&self, residence: ResidenceId, cells: &mut Vec<Cell>) {
        match self.residences[residence].kind {
            ResidenceKind::Memory(_) => {}
            ResidenceKind::Cell(cell, _) => cells.push(cell),
            ResidenceKind::Split(_, ref parts) => {
                parts.iter().for_each(|&part| self.collect_cells(part, cells))
            }
            ResidenceKind::Part(whole, _) => self.collect_cells(whole, cells),
        }
    }
}
