//! Appends instructions to a function. It works out result types, and neither folds nor reuses values.

use std::ops::{Deref, DerefMut};

use codegen::ir::ScopeId;

use super::{
    AtomicOp, Attachment, BinaryOp, Block, BlockId, CastOp, Constant, FunctionId, Instruction, InstructionId,
    MetadataId, Module, Op, Predicate, Span, Type, TypeKind, Value,
};

/// The LLVM values that stand for one value of the IR: its scalars, in order.
pub type Scalars = smallvec::SmallVec<[Value; 4]>;

/// A cursor in one function. It dereferences to the module, for types and constants.
pub struct Builder<'m> {
    module: &'m mut Module,
    function: FunctionId,
    block: BlockId,
    /// The source that each new instruction is given.
    pub span: Span,
    pub scope: ScopeId,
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
        let mut builder =
            Builder { module, function, block: BlockId(0), span, scope: ScopeId::BODY, fast: true };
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

    pub fn function(&self) -> FunctionId {
        self.function
    }

    pub fn current_block(&self) -> BlockId {
        self.block
    }

    pub fn entry_block(&self) -> BlockId {
        self.module[self.function].blocks[0]
    }

    fn create(&mut self, op: Op, ty: Type, operands: &[Value], blocks: Vec<BlockId>) -> InstructionId {
        let is_arithmetic = matches!(op, Op::Binary(_) | Op::Compare(_));
        let fast = self.fast && is_arithmetic && self.lane(self.type_of(operands[0])).is_float();
        let (operands, span) = (smallvec::SmallVec::from_slice(operands), self.span);
        self.module.instructions.push(Instruction {
            op,
            ty,
            operands,
            blocks,
            span,
            scope: self.scope,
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
        let ty = self.module.shaped(Type::I1, self.module.type_of(left));
        self.push(Op::Compare(predicate), ty, &[left, right])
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

    /// Emits `atomicrmw`. Returns the old value.
    pub fn atomic(&mut self, op: AtomicOp, pointer: Value, value: Value) -> Value {
        self.push(Op::Atomic(op), self.type_of(value), &[pointer, value])
    }

    /// Emits `cmpxchg`. Returns the old value.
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

    /// A vector of these scalars, which is a constant if they all are.
    pub fn vector(&mut self, scalars: &[Value]) -> Value {
        let element = self.type_of(scalars[0]);
        let ty = self.intern_type(TypeKind::Vector(element, scalars.len() as u32));
        if scalars.iter().all(|&scalar| self.is_undef(scalar)) {
            return self.undef(ty);
        }
        if scalars.iter().all(|&scalar| self.as_constant(scalar).is_some()) {
            return self.aggregate(ty, scalars);
        }
        if let Some(vector) = self.source_vector(scalars).filter(|&vector| self.type_of(vector) == ty) {
            return vector;
        }
        let mut vector = self.undef(ty);
        for (&scalar, index) in scalars.iter().zip(0..) {
            if !self.is_undef(scalar) {
                let index = self.i32(index);
                vector = self.push(Op::InsertElement, ty, &[vector, scalar, index]);
            }
        }
        vector
    }

    /// The vector whose first components, in order, these scalars were extracted from.
    fn source_vector(&self, scalars: &[Value]) -> Option<Value> {
        let mut sources = scalars.iter().zip(0..).map(|(&scalar, index)| {
            let made = self.as_instruction(scalar).filter(|made| made.op == Op::ExtractElement)?;
            (self.as_bits(made.operands[1]) == Some(index)).then_some(made.operands[0])
        });
        let first = sources.next()??;
        sources.all(|source| source == Some(first)).then_some(first)
    }

    /// The components of a vector; or the value itself, if it is a scalar.
    pub fn components(&mut self, vector: Value) -> Scalars {
        let TypeKind::Vector(_, count) = self[self.type_of(vector)] else {
            return Scalars::from_slice(&[vector]);
        };
        let component = |index| {
            let index = self.i32(index);
            self.component(vector, index)
        };
        (0..count).map(component).collect()
    }

    /// One component of a vector: the scalar that was put there, if that is known.
    pub fn component(&mut self, mut vector: Value, index: Value) -> Value {
        if let Some(number) = self.as_bits(index) {
            while let Some(made) = self.as_instruction(vector).filter(|made| made.op == Op::InsertElement) {
                if made.operands[2] == index {
                    return made.operands[1];
                }
                vector = made.operands[0];
            }
            if let Some(constant) = self.as_constant(vector) {
                let (known, ty) =
                    (constant.operands().get(number as usize).copied(), self.element_type(constant.ty()));
                return known.unwrap_or_else(|| self.undef(ty));
            }
        }
        self.push(Op::ExtractElement, self.element_type(self.type_of(vector)), &[vector, index])
    }

    /// Takes back an instruction of the current block that nothing uses.
    pub fn remove(&mut self, instruction: Value) {
        let instructions = &mut self.module[self.block].instructions;
        if let Some(position) = instructions.iter().rposition(|&id| Value::Instruction(id) == instruction) {
            instructions.remove(position);
        }
    }

    /// Attaches `!kind node` to an instruction.
    pub fn attach(&mut self, instruction: Value, kind: &'static str, node: MetadataId) {
        self.instruction_mut(instruction).attachments.push(Attachment { kind, node });
    }

    /// Attaches `!kind !{i32 1}`, which is how DXIL sets a flag on an instruction.
    pub fn mark(&mut self, instruction: Value, kind: &'static str) {
        let one = self.metadata_i32(1);
        let node = self.metadata_node(&[Some(one)]);
        self.attach(instruction, kind, node);
    }

    fn instruction_mut(&mut self, value: Value) -> &mut Instruction {
        match value {
            Value::Instruction(id) => &mut self.module[id],
            _ => unreachable!("{value:?} is not an instruction"),
        }
    }
}
