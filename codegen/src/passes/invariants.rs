//! Replaces, in place, each loop parameter that never changes by its value, and each loop that never repeats by a
//! block.
//!
//! The search is optimistic. It takes every parameter and result to be what the ways in seen so far give it, and goes
//! round until nothing changes. So it also sees through a flag that nested loops only ever set to its first value.

use crate::ir::{Function, Label, Opcode, Value, Values};

/// The most rounds of the search, which takes about as many as loops nest. A function that needs more is left as it
/// is.
const MAX_ROUNDS: usize = 64;

pub(super) fn replace_invariant_parameters(function: &mut Function) {
    let mut loops = Vec::new();
    function.walk(function.body(), &mut |value| {
        if let Opcode::Loop(label) = function[value].opcode {
            loops.push((value, label));
        }
    });
    if loops.is_empty() {
        return;
    }
    let replacements = replacements(function, &loops);
    for (value, label) in loops {
        if function.repeat_of(label).is_none() {
            function.insts[value].opcode = Opcode::Block(label);
            function.insts[value].operands = function[value].operands.slice(0..0);
        }
    }
    if replacements.iter().all(Option::is_none) {
        return;
    }
    function.notes.replace_values(|value| {
        std::iter::successors(Some(value), |value| replacements[value.index()]).last().unwrap_or(value)
    });
    for value in function.insts.ids() {
        for operand in &mut function.operands[function.insts[value].operands] {
            while let Some(&Some(replacement)) = replacements.get(operand.index()) {
                *operand = replacement;
            }
        }
    }
}

/// For each loop parameter that never changes, an older value that equals it and is in scope wherever it is.
fn replacements(function: &Function, loops: &[(Value, Label)]) -> Vec<Option<Value>> {
    let equals = equals(function, loops);
    let mut replacements = vec![None; function.insts.len()];
    for &(inst, label) in loops {
        for (&parameter, &first) in function.constructs[label].parameters.iter().zip(function.operands(inst))
        {
            replacements[parameter.index()] =
                match equals.as_ref().and_then(|equals| equals[parameter.index()]) {
                    Some(equal) if !function[equal].opcode.is_scoped() => Some(equal),
                    Some(equal) if equal != parameter => Some(first),
                    _ => function.repeat_of(label).is_none().then_some(first),
                };
        }
    }
    replacements
}

/// For each value, the oldest that it always equals, which may be itself. Only what merges in `loops` is looked into.
fn equals(function: &Function, loops: &[(Value, Label)]) -> Option<Vec<Option<Value>>> {
    let (mut merges, mut exits) = (Vec::new(), vec![Values::new(); function.constructs.len()]);
    let mut is_covered = vec![false; function.constructs.len()];
    for &(inst, label) in loops {
        if !is_covered[label.index()] {
            let first = merges.len();
            collect_merges(function, &[inst], &mut exits, &mut merges);
            merges[first..].iter().for_each(|merge: &Merge| is_covered[merge.label.index()] = true);
        }
    }
    merges.retain(|merge| !merge.receivers.is_empty());
    let mut equals: Vec<_> = function.insts.ids().map(Some).collect();
    merges.iter().flat_map(|merge| merge.receivers).for_each(|receiver| equals[receiver.index()] = None);
    for _ in 0..MAX_ROUNDS {
        let mut has_changed = false;
        for Merge { receivers, givers, .. } in &merges {
            for (index, &receiver) in receivers.iter().enumerate() {
                let given =
                    givers.iter().filter_map(|&giver| equals[function.operands(giver)[index].index()]);
                let equal = Some(common_value(function, receiver, given));
                has_changed |= std::mem::replace(&mut equals[receiver.index()], equal) != equal;
            }
        }
        if !has_changed {
            return Some(equals);
        }
    }
    None
}

/// The one value that is `given` to `receiver`, or else `receiver`. An undefined value can be any constant.
fn common_value(function: &Function, receiver: Value, given: impl Iterator<Item = Value>) -> Value {
    let (mut common, mut undefined) = (None, None);
    for value in given.filter(|&value| value != receiver) {
        if function[value].opcode == Opcode::Undefined {
            undefined = Some(value);
        } else if *common.get_or_insert(value) != value {
            return receiver;
        }
    }
    match common {
        Some(value) if undefined.is_some() && function[value].opcode.is_scoped() => receiver,
        _ => common.or(undefined).unwrap_or(receiver),
    }
}

/// A loop's parameters or a construct's results, with the instructions whose operands they take.
struct Merge<'a> {
    label: Label,
    receivers: &'a [Value],
    givers: Values,
}

/// Lists the merges of `region` in the order of execution. `exits` gathers those of each open construct.
fn collect_merges<'a>(
    function: &'a Function,
    region: &[Value],
    exits: &mut [Values],
    merges: &mut Vec<Merge<'a>>,
) {
    for &value in region {
        let opcode = function[value].opcode;
        if let Opcode::Exit(label) = opcode {
            exits[label.index()].push(value);
        }
        let Some(label) = opcode.construct() else { continue };
        let construct = &function.constructs[label];
        if opcode == Opcode::Loop(label) {
            let givers = [value].into_iter().chain(function.repeat_of(label)).collect();
            merges.push(Merge { label, receivers: &construct.parameters, givers });
        }
        construct.regions.iter().for_each(|inner| collect_merges(function, inner, exits, merges));
        merges.push(Merge {
            label,
            receivers: &construct.results,
            givers: std::mem::take(&mut exits[label.index()]),
        });
    }
}
