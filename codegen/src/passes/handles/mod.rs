//! Makes every handle come straight from its binding or from a heap, since no target can choose between
//! handles. A choice among the elements of one array, by `select`, a result or a loop parameter, becomes
//! a choice of index. Lanes may choose differently, so that index is marked as non-uniform.
//!
//! A choice among different resources is left as it is, unless the branches around its uses decide it. The rules
//! of legality refuse what still uses one.

mod decided;

use rustc_hash::FxHashMap;
use stdlib::Op;

use super::prune::prune;
use super::{Hook, Rewriter, rewrite};
use crate::ir::{Function, FunctionId, Module, Opcode, Type, Types, Value, Values};

pub fn resolve_handles(module: &mut Module, id: FunctionId) {
    // `WithFormat` would hide a choice from the branches that decide it, so it is resolved first.
    if !module.interface.heap_formats.is_empty() {
        let sources = sources(&module.functions[id], &module.types);
        rewrite(module, id, &mut Resolver { sources, indices: FxHashMap::default() });
    }
    let mut found = sources(&module.functions[id], &module.types);
    if found.values().any(|&source| source == HandleSource::Several) {
        decided::settle_decided_choices(module, id);
        prune(&mut module.functions[id], &module.types, &module.debug);
        found = sources(&module.functions[id], &module.types);
    }
    if !found.is_empty() {
        rewrite(module, id, &mut Resolver { sources: found, indices: FxHashMap::default() });
    }
}

/// Pairs each choice of a handle, or of an array of them, with each value that it may take.
fn alternatives(function: &Function, types: &Types) -> Vec<(Value, Value)> {
    let mut alternatives = Vec::new();
    function.walk(function.body(), &mut |value| {
        let operands = function.operands(value);
        let (given, choices) = match function[value].opcode {
            Opcode::Op(Op::Select) => (&operands[1..], &[value, value][..]),
            Opcode::Exit(label) => (operands, &function.constructs[label].results[..]),
            Opcode::Loop(label) | Opcode::Repeat(label) => {
                (operands, &function.constructs[label].parameters[..])
            }
            _ => return,
        };
        let pairs = choices.iter().copied().zip(given.iter().copied());
        alternatives.extend(pairs.filter(|&(choice, _)| types.holds_handles(function[choice].ty)));
    });
    alternatives
}

/// Where a handle comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
enum HandleSource {
    /// A binding, and how many indices lead from it.
    Binding(Value, usize),
    /// A heap, and the constant that gives the format if there is one.
    Heap(Option<Value>),
    /// More than one of the above, or an array that was put together.
    Several,
}

fn source(
    function: &Function,
    sources: &FxHashMap<Value, HandleSource>,
    handle: Value,
) -> Option<HandleSource> {
    match function[handle].opcode {
        Opcode::Binding(_) => Some(HandleSource::Binding(handle, 0)),
        Opcode::Op(Op::HeapHandle) => {
            Some(HandleSource::Heap(function.operands(handle).iter().rev().nth(1).copied()))
        }
        Opcode::Op(Op::WithFormat) => match source(function, sources, function.operands(handle)[1])? {
            HandleSource::Heap(None) => Some(HandleSource::Heap(Some(function.operands(handle)[0]))),
            source => Some(source),
        },
        Opcode::Extract => match source(function, sources, function.operands(handle)[0])? {
            HandleSource::Binding(binding, depth) => Some(HandleSource::Binding(binding, depth + 1)),
            HandleSource::Heap(_) | HandleSource::Several => Some(HandleSource::Several),
        },
        Opcode::Construct | Opcode::Aggregate | Opcode::Zip => Some(HandleSource::Several),
        _ => sources.get(&handle).copied(),
    }
}

/// The source of each choice that has been given a handle. Each round carries them over one more back edge.
fn sources(function: &Function, types: &Types) -> FxHashMap<Value, HandleSource> {
    let alternatives = alternatives(function, types);
    let mut sources = FxHashMap::default();
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for &(choice, given) in &alternatives {
            let Some(source) = source(function, &sources, given) else { continue };
            let is_same = sources.get(&choice).is_none_or(|&known| known == source);
            let merged = if is_same { source } else { HandleSource::Several };
            has_changed |= sources.insert(choice, merged) != Some(merged);
        }
    }
    sources
}

struct Resolver {
    sources: FxHashMap<Value, HandleSource>,
    /// For each new handle that was a choice, its indices before they were marked.
    indices: FxHashMap<Value, Values>,
}

impl Resolver {
    /// The source of `choice`, if it becomes a choice of indices.
    fn single_source(&self, choice: Value) -> Option<HandleSource> {
        self.sources.get(&choice).copied().filter(|&source| source != HandleSource::Several)
    }

    fn depth(source: HandleSource) -> usize {
        if let HandleSource::Binding(_, depth) = source { depth } else { 1 }
    }

    /// Appends the indices of the new value `handle`.
    fn indices(&self, rewriter: &mut Rewriter, handle: Value, depth: usize, indices: &mut Values) {
        let builder = &mut rewriter.builder;
        match (self.indices.get(&handle), builder.function().operands(handle)) {
            (Some(known), _) => indices.extend_from_slice(known),
            (_, &[index]) => indices.push(builder.convert(Type::UINT, index)),
            (_, &[array, index]) => {
                let index = builder.convert(Type::UINT, index);
                self.indices(rewriter, array, depth - 1, indices);
                indices.push(index);
            }
            _ => indices.extend((0..depth).map(|_| builder.undefined(Type::UINT))),
        }
    }

    fn pack_as(&self, rewriter: &mut Rewriter, old: Value, receiver: Value, values: &mut Values) {
        let new = rewriter.get(old);
        match self.single_source(receiver) {
            Some(source) => self.indices(rewriter, new, Self::depth(source), values),
            None => values.push(new),
        }
    }

    fn pack_for(&self, rewriter: &mut Rewriter, user: Value, receivers: &[Value]) -> Values {
        let mut values = Values::new();
        for (&old, &receiver) in rewriter.old.operands(user).iter().zip(receivers) {
            self.pack_as(rewriter, old, receiver, &mut values);
        }
        values
    }
}

impl Hook for Resolver {
    fn instruction(&mut self, rewriter: &mut Rewriter, old: Value) {
        let constructs = &rewriter.old.constructs;
        match (rewriter.old[old].opcode, rewriter.old.operands(old)) {
            (Opcode::Op(Op::Select), &[condition, if_true, if_false])
                if self.single_source(old).is_some() =>
            {
                let (condition, mut a, mut b) = (rewriter.get(condition), Values::new(), Values::new());
                self.pack_as(rewriter, if_true, old, &mut a);
                self.pack_as(rewriter, if_false, old, &mut b);
                let chosen: Values =
                    a.iter().zip(b).map(|(&a, b)| rewriter.builder.select(condition, a, b)).collect();
                rewriter.unpack(self, &[old], &chosen);
            }
            (Opcode::Op(Op::WithFormat), &[format, handle]) => {
                let (format, handle) = (rewriter.get(format), rewriter.get(handle));
                let b = &mut rewriter.builder;
                let plain = b.matches(handle, Opcode::Op(Op::HeapHandle));
                let new =
                    plain.map_or(handle, |[index]| b.op(Op::HeapHandle, b.ty(handle), &[format, index]));
                rewriter.set(old, new);
            }
            (Opcode::Exit(label), _) => {
                let values = self.pack_for(rewriter, old, &constructs[label].results);
                rewriter.builder.exit(rewriter.label(label), &values);
            }
            (Opcode::Repeat(label), _) => {
                let values = self.pack_for(rewriter, old, &constructs[label].parameters);
                rewriter.builder.repeat(rewriter.label(label), &values);
            }
            (Opcode::Loop(label), _) => {
                let first = self.pack_for(rewriter, old, &constructs[label].parameters);
                let new = rewriter.builder.open_loop(&first, constructs[label].hint);
                rewriter.fill(self, label, new);
            }
            _ => rewriter.copy(self, old),
        }
    }

    fn unpack(&mut self, rewriter: &mut Rewriter, old: Value, values: &mut dyn Iterator<Item = Value>) {
        let ty = rewriter.old[old].ty;
        let Some(source) = self.single_source(old) else {
            let is_unassigned = rewriter.builder.types.holds_handles(ty) && !self.sources.contains_key(&old);
            let new = values.next().filter(|_| !is_unassigned);
            let new = new.unwrap_or_else(|| rewriter.builder.undefined(ty));
            return rewriter.set(old, new);
        };
        let indices: Values = values.take(Self::depth(source)).collect();
        let marked: Values =
            indices.iter().map(|&index| rewriter.builder.op(Op::NonUniform, Type::UINT, &[index])).collect();
        let handle = match source {
            HandleSource::Binding(binding, _) => marked
                .iter()
                .fold(rewriter.get(binding), |array, &index| rewriter.builder.extract(array, index)),
            HandleSource::Heap(Some(format)) => {
                let format = rewriter.get(format);
                rewriter.builder.op(Op::HeapHandle, ty, &[format, marked[0]])
            }
            _ => rewriter.builder.op(Op::HeapHandle, ty, &marked),
        };
        self.indices.insert(handle, indices);
        rewriter.set(old, handle);
    }
}
