//! Makes every handle come straight from its binding or from a heap, since no target can choose between
//! handles. A choice among the elements of one array, by `select`, a result or a loop parameter, becomes
//! a choice of index. Lanes may choose differently, so that index is marked as non-uniform.

use rustc_hash::FxHashMap;
use stdlib::Op;

use super::{Hook, Rewriter, rewrite};
use crate::ir::{Diagnostic, Function, FunctionId, Module, Opcode, Span, Type, Types, Value, Values};

pub fn resolve_handles(module: &mut Module, id: FunctionId) -> Result<(), Diagnostic> {
    let function = &module.functions[id];
    let flows = flows(function, &module.types);
    if flows.is_empty() {
        return Ok(());
    }
    let mut resolver = Resolver { sources: sources(function, &flows)?, indices: FxHashMap::default() };
    rewrite(module, id, &mut resolver);
    Ok(())
}

/// A handle, or an array of them, that is one of several.
struct Flow {
    from: Value,
    to: Value,
    span: Span,
}

fn flows(function: &Function, types: &Types) -> Vec<Flow> {
    let mut flows = Vec::new();
    function.walk(function.body(), &mut |value| {
        let (operands, span) = (function.operands(value), function[value].span);
        let (given, receivers) = match function[value].opcode {
            Opcode::Op(Op::Select) => (&operands[1..], &[value, value][..]),
            Opcode::Exit(label) => (operands, &function.constructs[label].results[..]),
            Opcode::Loop(label) | Opcode::Repeat(label) => {
                (operands, &function.constructs[label].parameters[..])
            }
            _ => return,
        };
        let pairs = given.iter().zip(receivers).filter(|(_, to)| types.holds_handles(function[**to].ty));
        flows.extend(pairs.map(|(&from, &to)| Flow { from, to, span }));
    });
    flows
}

/// Where a handle comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Source {
    /// A binding, and how many indices lead from it.
    Binding(Value, usize),
    Heap,
}

fn source(function: &Function, sources: &FxHashMap<Value, Source>, handle: Value) -> Option<Source> {
    match function[handle].opcode {
        Opcode::Binding(_) => Some(Source::Binding(handle, 0)),
        Opcode::Op(Op::HeapHandle) => Some(Source::Heap),
        Opcode::Extract => match source(function, sources, function.operands(handle)[0])? {
            Source::Binding(binding, depth) => Some(Source::Binding(binding, depth + 1)),
            Source::Heap => None,
        },
        _ => sources.get(&handle).copied(),
    }
}

/// The one source of each choice. Each round carries them over one more back edge.
fn sources(function: &Function, flows: &[Flow]) -> Result<FxHashMap<Value, Source>, Diagnostic> {
    let mut sources = FxHashMap::default();
    let is_built =
        |flow: &Flow| function.parts(flow.from).is_some() || function[flow.from].opcode == Opcode::Zip;
    loop {
        let known = sources.len();
        for flow in flows {
            let from = source(function, &sources, flow.from);
            if is_built(flow) || from.is_some_and(|from| *sources.entry(flow.to).or_insert(from) != from) {
                return Err(Diagnostic::error(
                    flow.span,
                    "the resource used here depends on a run-time choice",
                )
                .help("put the resources in one array and choose the index, or use each in its own branch"));
            }
        }
        if sources.len() == known {
            return Ok(sources);
        }
    }
}

struct Resolver {
    sources: FxHashMap<Value, Source>,
    /// For each new handle that was a choice, its indices before they were marked.
    indices: FxHashMap<Value, Values>,
}

impl Resolver {
    fn depth(source: Source) -> usize {
        if let Source::Binding(_, depth) = source { depth } else { 1 }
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
        match self.sources.get(&receiver) {
            Some(&source) => self.indices(rewriter, new, Self::depth(source), values),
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
            (Opcode::Op(Op::Select), &[condition, if_true, if_false]) if self.sources.contains_key(&old) => {
                let (condition, mut a, mut b) = (rewriter.get(condition), Values::new(), Values::new());
                self.pack_as(rewriter, if_true, old, &mut a);
                self.pack_as(rewriter, if_false, old, &mut b);
                let chosen: Values =
                    a.iter().zip(b).map(|(&a, b)| rewriter.builder.select(condition, a, b)).collect();
                rewriter.unpack(self, &[old], &chosen);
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
        let Some(&source) = self.sources.get(&old) else {
            let new = values.next().filter(|_| !rewriter.builder.types.holds_handles(ty));
            let new = new.unwrap_or_else(|| rewriter.builder.undefined(ty));
            return rewriter.set(old, new);
        };
        let indices: Values = values.take(Self::depth(source)).collect();
        let marked: Values =
            indices.iter().map(|&index| rewriter.builder.op(Op::NonUniform, Type::UINT, &[index])).collect();
        let handle = match source {
            Source::Heap => rewriter.builder.op(Op::HeapHandle, ty, &marked),
            Source::Binding(binding, _) => marked
                .iter()
                .fold(rewriter.get(binding), |array, &index| rewriter.builder.extract(array, index)),
        };
        self.indices.insert(handle, indices);
        rewriter.set(old, handle);
    }
}
