//! Appends instructions to a function. It works out result types, and neither folds nor reuses values.

use std::ops::{Deref, DerefMut};

use super::{
    AtomicOp, Attachment, BinaryOp, Block, BlockId, CastOp, Constant, FunctionId, Instruction, InstructionId,
    MetadataId, Module, Op, Predicate, Span, Type, TypeKind, Value,
};

/// A cursor in one function. It dereferences to the module, for types and constants.
pub struct Builder<'m> {
    module: &'m mut Module,
    function: FunctionId,
    block: BlockId,
    /// Given to each new instruction.
    pub span: Span,
    /// Whether new floating-point arithmetic and comparisons are `fast`. True at first.
    pub fast: bool,
}

impl Deref for Builder<'_> {
    type Target = Module;
    fn deref(&self) -> &Module {
        self.module
    }
}

impl DerefMut for Builder<'_> {
    fn deref_mut(&mut self) -> &mut Module {
        self.module
    }
}

impl<'m> Builder<'m> {
    /// Starts the body of a declared function, in its entry block.
    pub fn new(module: &'m mut Module, function: FunctionId, span: Span) -> Self {
        let mut builder = Builder { module, function, block: BlockId(0), span, fast: true };
        let entry = builder.new_block();
        builder.enter(entry);
        builder
    }

    /// A block that can be branched to at once, but joins the function only when it is entered.
    pub fn new_block(&mut self) -> BlockId {
        self.module.blocks.push(Block::default());
        BlockId(self.module.blocks.len() as u32 - 1)
    }

    /// Continues at the end of `block`, or before its terminator if it has one.
    pub fn enter(&mut self, block: BlockId) {
        if !std::mem::replace(&mut self.module[block].is_placed, true) {
            self.module[self.function].blocks.push(block);
        }
        self.block = block;
    }

    pub fn current_block(&self) -> BlockId {
        self.block
    }

    pub fn entry_block(&self) -> BlockId {
        self.module[self.function].blocks[0]
    }

    fn create(&mut self, op: Op, ty: Type, operands: &[Value], blocks: Vec<BlockId>) -> InstructionId {
        let is_arithmetic = matches!(op, Op::Binary(_) | Op::Compare(_));
        let fast = self.fast && is_arithmetic && self.type_of(operands[0]).is_float();
        let (operands, span) = (operands.into(), self.span);
        self.module.instructions.push(Instruction {
            op,
            ty,
            operands,
            blocks,
            span,
            fast,
            attachments: Vec::new(),
        });
        InstructionId(self.module.instructions.len() as u32 - 1)
    }

    fn append(&mut self, op: Op, ty: Type, operands: &[Value], blocks: Vec<BlockId>) -> Value {
        let id = self.create(op, ty, operands, blocks);
        let terminators = usize::from(self.terminator(self.block).is_some());
        debug_assert!(terminators == 0 || !op.is_terminator(), "a block has one terminator");
        let instructions = &mut self.module[self.block].instructions;
        instructions.insert(instructions.len() - terminators, id);
        Value::Instruction(id)
    }

    /// Adds any instruction that names no block.
    pub fn push(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        self.append(op, ty, operands, Vec::new())
    }

    pub fn binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        debug_assert_eq!(self.type_of(left), self.type_of(right), "operands of {op:?}");
        self.push(Op::Binary(op), self.type_of(left), &[left, right])
    }

    pub fn compare(&mut self, predicate: Predicate, left: Value, right: Value) -> Value {
        debug_assert_eq!(self.type_of(left), self.type_of(right), "operands of {predicate:?}");
        self.push(Op::Compare(predicate), Type::I1, &[left, right])
    }

    pub fn cast(&mut self, op: CastOp, value: Value, to: Type) -> Value {
        self.push(Op::Cast(op), to, &[value])
    }

    pub fn select(&mut self, condition: Value, when_true: Value, when_false: Value) -> Value {
        debug_assert_eq!(self.type_of(when_true), self.type_of(when_false), "arms of a select");
        self.push(Op::Select, self.type_of(when_true), &[condition, when_true, when_false])
    }

    pub fn extract_value(&mut self, aggregate: Value, index: u32) -> Value {
        let ty = self.member_type(self.type_of(aggregate), index);
        self.push(Op::ExtractValue(index), ty, &[aggregate])
    }

    pub fn call(&mut self, callee: FunctionId, arguments: &[Value]) -> Value {
        let (result, parameters) = self.signature(callee);
        debug_assert!(
            arguments.iter().map(|&argument| self.type_of(argument)).eq(parameters.iter().copied()),
            "arguments of {}",
            self.function_name(callee)
        );
        self.push(Op::Call(callee), result, arguments)
    }

    /// A phi with no operands yet. It must come before the block's other instructions.
    pub fn phi(&mut self, ty: Type) -> Value {
        self.push(Op::Phi, ty, &[])
    }

    /// Gives a phi its value for one edge. Two edges from the same block need two calls.
    pub fn add_incoming(&mut self, phi: Value, value: Value, from: BlockId) {
        debug_assert_eq!(self.type_of(phi), self.type_of(value), "operand of a phi");
        let phi = self.instruction_mut(phi);
        phi.operands.push(value);
        phi.blocks.push(from);
    }

    /// The function's next parameter.
    pub fn parameter(&mut self, name: &'static str, ty: Type, is_uniform: bool) -> Value {
        let parameter =
            Value::Instruction(self.create(Op::Parameter { name, is_uniform }, ty, &[], Vec::new()));
        self.module[self.function].parameters.push(parameter);
        parameter
    }

    /// A variable of the function, placed at the start of its entry block.
    pub fn alloca(&mut self, ty: Type) -> Value {
        let pointer = self.module.pointer_type(ty, self.dialect.private_space());
        let count = self.i32(1);
        let id = self.create(Op::Alloca, pointer, &[count], Vec::new());
        let entry = self.entry_block();
        self.module[entry].instructions.insert(0, id);
        Value::Instruction(id)
    }

    /// `getelementptr inbounds`, whose first index steps over whole pointees. A constant if all operands are.
    pub fn element_pointer(&mut self, base: Value, indices: &[Value]) -> Value {
        let TypeKind::Pointer { pointee, space } = self[self.type_of(base)] else {
            unreachable!("the base of an address is a pointer")
        };
        let step = |ty, &index: &Value| self.member_type(ty, self.as_bits(index).unwrap_or(0) as u32);
        let element = indices[1..].iter().fold(pointee, step);
        let ty = self.pointer_type(element, space);
        let operands = [&[base], indices].concat();
        if operands.iter().any(|operand| matches!(operand, Value::Instruction(_))) {
            return self.push(Op::GetElementPtr, ty, &operands);
        }
        self.constant(Constant::Address(ty, operands.into()))
    }

    pub fn load(&mut self, pointer: Value) -> Value {
        self.push(Op::Load, self.element_type(self.type_of(pointer)), &[pointer])
    }

    pub fn store(&mut self, pointer: Value, value: Value) -> Value {
        debug_assert_eq!(self.element_type(self.type_of(pointer)), self.type_of(value), "stored value");
        self.push(Op::Store, Type::VOID, &[value, pointer])
    }

    /// Gives the old value.
    pub fn atomic(&mut self, op: AtomicOp, pointer: Value, value: Value) -> Value {
        self.push(Op::Atomic(op), self.type_of(value), &[pointer, value])
    }

    /// Gives the old value.
    pub fn compare_exchange(&mut self, pointer: Value, expected: Value, value: Value) -> Value {
        let pair = self.module.struct_type("", &[self.module.type_of(value), Type::I1]);
        let result = self.push(Op::CompareExchange, pair, &[pointer, expected, value]);
        self.extract_value(result, 0)
    }

    pub fn jump(&mut self, target: BlockId) -> Value {
        self.append(Op::Branch, Type::VOID, &[], vec![target])
    }

    pub fn branch(&mut self, condition: Value, when_true: BlockId, when_false: BlockId) -> Value {
        self.append(Op::Branch, Type::VOID, &[condition], vec![when_true, when_false])
    }

    pub fn switch(&mut self, selector: Value, default: BlockId, cases: &[(Value, BlockId)]) -> Value {
        let (operands, blocks): (Vec<_>, _) = [(selector, default)].iter().chain(cases).copied().unzip();
        self.append(Op::Switch, Type::VOID, &operands, blocks)
    }

    pub fn return_void(&mut self) -> Value {
        self.push(Op::Return, Type::VOID, &[])
    }

    /// Attaches `!kind node` to an instruction.
    pub fn attach(&mut self, instruction: Value, kind: &'static str, node: MetadataId) {
        self.instruction_mut(instruction).attachments.push(Attachment { kind, node });
    }

    fn instruction_mut(&mut self, value: Value) -> &mut Instruction {
        match value {
            Value::Instruction(id) => &mut self.module[id],
            _ => unreachable!("{value:?} is not an instruction"),
        }
    }
}
