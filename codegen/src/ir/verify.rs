//! Checks the IR's invariants. A failure is a fault of the compiler's, never of the shader's.
//!
//! - A value is used only where it is visible, and a label only inside its construct.
//! - Control reaches every instruction of a region, and never runs off its end.
//! - Exits, repeats and calls give as many values as are expected, of the right types.
//! - The types of aggregates, pointers, conditions and operators agree with those of their operands.

use stdlib::{Op, Scalar};

use super::{Function, Label, Module, Opcode, Type, Value};

impl Module {
    pub fn verify(&self) -> Result<(), String> {
        self.functions.values().try_for_each(|function| {
            let mut verifier = Verifier {
                module: self,
                function,
                visible: vec![false; function.insts.len()],
                open: Vec::new(),
                exited: vec![false; function.constructs.len()],
            };
            verifier.construct(Function::BODY).map_err(|(value, fault)| {
                let inst = &function[value];
                format!("in `{}`, {:?} at {:?}: {fault}", function.name, inst.opcode, inst.span)
            })
        })
    }
}

type Verdict = Result<(), (Value, &'static str)>;

fn require(holds: bool, value: Value, fault: &'static str) -> Verdict {
    if holds { Ok(()) } else { Err((value, fault)) }
}

struct Verifier<'a> {
    module: &'a Module,
    function: &'a Function,
    visible: Vec<bool>,
    open: Vec<Label>,
    exited: Vec<bool>,
}

impl Verifier<'_> {
    fn show(&mut self, values: &[Value], is_visible: bool) {
        values.iter().for_each(|value| self.visible[value.index()] = is_visible);
    }

    /// Shows or hides an instruction's value, or its results.
    fn show_instruction(&mut self, value: Value, is_visible: bool) {
        match self.function[value].opcode.construct() {
            Some(label) => self.show(&self.function.constructs[label].results, is_visible),
            None => self.show(&[value], is_visible),
        }
    }

    fn construct(&mut self, label: Label) -> Verdict {
        let construct = &self.function.constructs[label];
        self.open.push(label);
        self.show(&construct.parameters, true);
        for region in &construct.regions {
            for (position, &value) in region.iter().enumerate() {
                let goes_on = self.instruction(value)?;
                require(
                    goes_on == (position + 1 < region.len()),
                    value,
                    "a region must end where control does",
                )?;
                self.show_instruction(value, true);
            }
            region.iter().for_each(|&value| self.show_instruction(value, false));
        }
        self.show(&construct.parameters, false);
        self.open.pop();
        Ok(())
    }

    /// Verifies one instruction. Returns whether control can reach the next.
    fn instruction(&mut self, value: Value) -> Result<bool, (Value, &'static str)> {
        let opcode = self.function[value].opcode;
        require(opcode.is_placed(), value, "it belongs in no region")?;
        for &operand in self.function.operands(value).iter().filter(|&&operand| operand != Value::ABSENT) {
            let is_scoped = self.function[operand].opcode.is_scoped();
            require(!is_scoped || self.visible[operand.index()], value, "an operand is not visible")?;
        }
        for noted in self.function.notes.before(value).iter().filter_map(|note| note.value()) {
            let is_scoped = self.function[noted].opcode.is_scoped();
            require(!is_scoped || self.visible[noted.index()], value, "a noted value is not visible")?;
        }
        require(self.types_agree(value), value, "its operands are of the wrong number or types")?;
        match (opcode, opcode.construct()) {
            (Opcode::Exit(label), _) => {
                self.exited[label.index()] = true;
                require(self.open.contains(&label), value, "its construct is not open").map(|()| false)
            }
            (Opcode::Repeat(label), _) => {
                require(self.open.last() == Some(&label), value, "it is not in its loop's own region")
                    .map(|()| false)
            }
            (_, Some(label)) => {
                let construct = &self.function.constructs[label];
                let count = if opcode == Opcode::If(label) { 2 } else { construct.cases.len() + 1 };
                let is_whole =
                    construct.regions.len() == count && !construct.regions.iter().any(Vec::is_empty);
                require(is_whole, value, "a region is missing or empty")?;
                self.construct(label).map(|()| self.exited[label.index()])
            }
            _ => Ok(true),
        }
    }

    fn types_agree(&self, value: Value) -> bool {
        let (function, types) = (self.function, &self.module.types);
        let (ty, operands) = (function[value].ty, function.operands(value));
        let of = |value: Value| function.insts.get(value).map_or(Type::VOID, |inst| inst.ty);
        let pointee = |ty: Type| types.pointer(ty).map(|pointer| pointer.pointee);
        let scalar = |ty: Type| ty.numeric().map(|numeric| numeric.scalar);
        let fit = |owner: &Function, receivers: &[Value]| {
            operands
                .iter()
                .map(|&operand| of(operand))
                .eq(receivers.iter().map(|&receiver| owner[receiver].ty))
        };
        let part = |whole: Type, index: Value| {
            let number = function.constant(index).or(types.members(whole).is_none().then_some(0))?;
            of(index)
                .numeric()
                .filter(|index| index.scalar.is_integer())
                .map(|_| types.part(whole, number as u32))
        };
        match (function[value].opcode, operands) {
            (Opcode::Exit(label), _) => fit(function, &function.constructs[label].results),
            (Opcode::Loop(label) | Opcode::Repeat(label), _) => {
                fit(function, &function.constructs[label].parameters)
            }
            (Opcode::Call(callee), _) => {
                let callee = &self.module.functions[callee];
                fit(callee, &callee.constructs[Function::BODY].parameters)
            }
            (Opcode::If(_), &[condition]) => of(condition) == Type::BOOL,
            (Opcode::Switch(_), &[selector]) => scalar(of(selector)).is_some_and(Scalar::is_integer),
            (Opcode::Block(_) | Opcode::Variable | Opcode::Stop, []) | (Opcode::Zip, [_, ..]) => true,
            (Opcode::Construct, _) => {
                let parts = (0..types.part_count(ty).unwrap_or(0)).map(|index| types.part(ty, index));
                parts.eq(operands.iter().map(|&operand| of(operand)))
            }
            (Opcode::Extract, &[whole, index]) => part(of(whole), index) == Some(ty),
            (Opcode::Insert, &[whole, index, new]) => of(whole) == ty && part(ty, index) == Some(of(new)),
            (Opcode::Access, &[whole, index]) => {
                pointee(of(whole)).is_some_and(|whole| part(whole, index) == pointee(ty))
            }
            (Opcode::Op(Op::Load), &[pointer]) => {
                [Some(ty), Some(types.part(ty, 0))].contains(&pointee(of(pointer)))
            }
            (Opcode::Op(Op::Store), &[pointer, stored]) => pointee(of(pointer)) == Some(of(stored)),
            (Opcode::Op(Op::Select), &[condition, a, b]) => {
                scalar(of(condition)) == Some(Scalar::Bool) && [of(a), of(b)] == [ty; 2]
            }
            (Opcode::Op(op), &[a, b])
                if op.is_commutative() || matches!(op, Op::Sub | Op::Div | Op::Shl | Op::Shr) =>
            {
                of(a) == of(b)
            }
            (Opcode::Op(op), _) => op.slots().is_empty() || op.slots().len() == operands.len(),
            _ => false,
        }
    }
}
