//! Under `-fspv-flatten-resource-arrays` each element of an array of resources is a binding of its own. An
//! access through a run-time index into such an array becomes branches, with a copy of it for each element.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use stdlib::Op;

use super::{Rewriter, rewrite};
use crate::ir::{Builder, Function, FunctionId, Hint, Label, Module, Opcode, Type, Value, Values};

pub fn switch_on_flattened_arrays(module: &mut Module, id: FunctionId) {
    rewrite(module, id, &mut |r: &mut Rewriter, old: Value| {
        let inst = r.old[old];
        let is_access = matches!(inst.opcode, Opcode::Op(_)) && !leads_to_resource(&r.builder, inst.ty);
        is_access.then(|| {
            let operands = r.operands(old);
            emit_for_each_element(&mut r.builder, inst.opcode, inst.ty, &operands)
        })
    });
}

fn leads_to_resource(b: &Builder, ty: Type) -> bool {
    b.types.pointer(ty).is_some() || b.types.holds_handles(ty)
}

/// The `select` among bindings that a handle or pointer comes from. A run-time index has become a chain of them.
fn run_time_choice(b: &Builder, value: Value) -> Option<Value> {
    let function = b.function();
    let inst = function.insts.get(value).filter(|inst| leads_to_resource(b, inst.ty))?;
    match (inst.opcode, function.operands(value)) {
        (Opcode::Op(Op::Select), _) => Some(value),
        (Opcode::Extract | Opcode::Access | Opcode::Op(_), &[whole, ..]) => run_time_choice(b, whole),
        _ => None,
    }
}

/// Makes the handle or pointer `value` again, with `element` in place of the `choice` that it comes from.
fn specialise(b: &mut Builder, value: Value, choice: Value, element: Value) -> Value {
    if value == choice {
        return element;
    }
    let (inst, mut operands) = (b.function()[value], Values::from_slice(b.function().operands(value)));
    operands[0] = specialise(b, operands[0], choice, element);
    b.emit(inst.opcode, inst.ty, &operands)
}

/// The index that the condition of `select` tests, the constant that it wants, and the two values.
fn index_test(function: &Function, select: Value) -> Option<(Value, u64, [Value; 2])> {
    let operands =
        |value: Value, op| (function[value].opcode == Opcode::Op(op)).then(|| function.operands(value));
    let &[condition, if_true, if_false] = operands(select, Op::Select)? else { return None };
    let &[index, number] = operands(condition, Op::Equal)? else { return None };
    let is_integer = function[index].ty.numeric()?.scalar.is_integer();
    Some((index, function.constant(number).filter(|_| is_integer)?, [if_true, if_false]))
}

/// Opens a construct with a region for each value that `select` may give, and gives those. A chain that tests one
/// index is one `switch`, since SPIR-V limits how deep branches nest.
fn open_branches(b: &mut Builder, select: Value) -> (Label, Values) {
    let function = b.function();
    let Some((index, ..)) = index_test(function, select) else {
        let operands = Values::from_slice(function.operands(select));
        return (b.open_if(operands[0], Hint::None), Values::from_slice(&operands[1..]));
    };
    let (mut numbers, mut elements, mut rest) =
        (IndexSet::<_, FxBuildHasher>::default(), Values::new(), select);
    while let Some((_, number, [if_true, if_false])) =
        index_test(function, rest).filter(|test| test.0 == index)
    {
        elements.extend(numbers.insert(number).then_some(if_true));
        rest = if_false;
    }
    elements.push(rest);
    (b.open_switch(index, numbers.into_iter().map(|number| vec![number]).collect(), Hint::None), elements)
}

fn emit_for_each_element(b: &mut Builder, opcode: Opcode, ty: Type, operands: &[Value]) -> Value {
    let choice =
        operands.iter().enumerate().find_map(|(slot, &operand)| Some((slot, run_time_choice(b, operand)?)));
    let Some((slot, choice)) = choice else { return b.emit(opcode, ty, operands) };
    let (label, elements) = open_branches(b, choice);
    for (number, &element) in elements.iter().enumerate() {
        if number > 0 {
            b.next_region();
        }
        let mut operands = Values::from_slice(operands);
        operands[slot] = specialise(b, operands[slot], choice, element);
        let result = emit_for_each_element(b, opcode, ty, &operands);
        b.exit(label, (ty != Type::VOID).then_some(result).as_slice());
    }
    b.close(label).first().copied().unwrap_or(Value::ABSENT)
}
