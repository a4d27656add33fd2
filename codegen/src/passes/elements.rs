//! Under `-fspv-flatten-resource-arrays` each element of an array of resources is a binding of its own. An
//! access through a run-time index into such an array becomes branches, with a copy of it for each element.

use stdlib::Op;

use super::{Rewriter, rewrite};
use crate::ir::{Builder, FunctionId, Hint, Module, Opcode, Type, Value, Values};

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

/// The choice among bindings that a handle or pointer comes from: an `extract` with a run-time index, or the
/// `select` that stands for one in a short array.
fn run_time_choice(b: &Builder, value: Value) -> Option<Value> {
    let function = b.function();
    let inst = function.insts.get(value).filter(|inst| leads_to_resource(b, inst.ty))?;
    match (inst.opcode, function.operands(value)) {
        (Opcode::Extract, &[array, index])
            if function.parts(array).is_some() && !function.is_constant(index) =>
        {
            Some(value)
        }
        (Opcode::Op(Op::Select), _) => Some(value),
        (Opcode::Extract | Opcode::Access | Opcode::Op(_), &[whole, ..]) => run_time_choice(b, whole),
        _ => None,
    }
}

/// The handle or pointer `value`, which comes from `choice`, as it is if that is `element`.
fn specialise(b: &mut Builder, value: Value, choice: Value, element: Value) -> Value {
    if value == choice {
        return element;
    }
    let (inst, mut operands) = (b.function()[value], Values::from_slice(b.function().operands(value)));
    operands[0] = specialise(b, operands[0], choice, element);
    b.emit(inst.opcode, inst.ty, &operands)
}

fn emit_for_each_element(b: &mut Builder, opcode: Opcode, ty: Type, operands: &[Value]) -> Value {
    let choice =
        operands.iter().enumerate().find_map(|(slot, &operand)| Some((slot, run_time_choice(b, operand)?)));
    let Some((slot, choice)) = choice else { return b.emit(opcode, ty, operands) };
    let (label, elements) = match *b.function().operands(choice) {
        [condition, if_true, if_false] => {
            (b.open_if(condition, Hint::None), Values::from_slice(&[if_true, if_false]))
        }
        [array, index] => {
            let elements = b.parts(array);
            let cases = (0..elements.len() as u64 - 1).map(|number| vec![number]).collect();
            (b.open_switch(index, cases, Hint::None), elements)
        }
        _ => unreachable!("a choice is a `select` or an `extract`"),
    };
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
