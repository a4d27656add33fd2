//! Reads a function's body. An operand may be defined later, so operands are numbers until all is read.

use smallvec::SmallVec;

use super::records::{DAMAGED, Read, RecordBlock};
use super::{Reader, at, signed};
use crate::llvm::bitcode::{ATTACHMENT_BLOCK, code};
use crate::llvm::{
    self, AtomicOp, Attachment, BinaryOp, BlockId, CastOp, FunctionId, Instruction, InstructionId, Op,
    Predicate, Span, Type, TypeKind, Value,
};

const UNSUPPORTED: &str = "it has an instruction that is not supported";

const BINARY_OPS: &[BinaryOp] = {
    use BinaryOp::*;
    &[Add, Sub, Mul, UDiv, Div, URem, Rem, Shl, LShr, AShr, And, Or, Xor]
};
#[rustfmt::skip]
const PREDICATES: &[Predicate] = {
    use Predicate::*;
    &[FOeq, FOgt, FOge, FOlt, FOle, FOne, FOrd, FUno, FUeq, FUgt, FUge, FUlt, FUle, FUne,
        Eq, Ne, Ugt, Uge, Ult, Ule, Sgt, Sge, Slt, Sle]
};
const CASTS: &[CastOp] = {
    use CastOp::*;
    &[Trunc, ZExt, SExt, FpToUi, FpToSi, UiToFp, SiToFp, FpTrunc, FpExt, Bitcast]
};
const ATOMICS: &[AtomicOp] = {
    use AtomicOp::*;
    &[Xchg, Add, And, Or, Xor, Max, Min, UMax, UMin]
};

/// A cursor in an instruction's record, with the numbers of the values and blocks read from it so far.
struct Fields<'a> {
    rest: std::slice::Iter<'a, u64>,
    /// The number that the instruction's result would have.
    here: u64,
    values: Vec<u64>,
    blocks: Vec<u64>,
}

impl Fields<'_> {
    fn next(&mut self) -> Read<u64> {
        self.rest.next().copied().ok_or(DAMAGED)
    }

    fn has_more(&self) -> bool {
        self.rest.len() > 0
    }

    /// Reads an operand that the record gives by its distance back from `here`.
    fn value(&mut self) -> Read<u64> {
        let number = u64::from(self.here.wrapping_sub(self.next()?) as u32);
        self.values.push(number);
        Ok(number)
    }

    fn block(&mut self) -> Read<()> {
        self.next().map(|block| self.blocks.push(block))
    }

    fn one_of<T: Copy>(&mut self, choices: &[T], code: fn(T) -> u64) -> Read<T> {
        let field = self.next()?;
        choices.iter().copied().find(|&choice| code(choice) == field).ok_or(UNSUPPORTED)
    }
}

impl Reader {
    pub(super) fn function(&mut self, function: FunctionId, body: &RecordBlock) -> Read<()> {
        let outer_values = self.values.len();
        for ty in self.module.signature(function).1.to_vec() {
            let parameter = self.add(Op::Parameter { name: "", is_uniform: false }, ty);
            self.module[function].parameters.push(Value::Instruction(parameter));
        }
        self.constants(body)?;
        let (mut read, mut blocks, mut block) = (Vec::new(), Vec::new(), llvm::Block::default());
        for record in body.records.iter().filter(|record| record.first() != Some(&code::BLOCK_COUNT)) {
            let here = self.values.len() as u64;
            let mut fields = Fields { rest: record.iter(), here, values: vec![], blocks: vec![] };
            let (op, ty) = self.operation(&mut fields)?;
            let has_flags = matches!(op, Op::Compare(_))
                || matches!(op, Op::Binary(_)) && self.module.lane(ty).is_float();
            let fast = has_flags && fields.next().is_ok_and(|flags| flags & 1 == 1);
            let id = self.add(op, ty);
            self.module[id].fast = fast;
            read.push((id, fields));
            block.instructions.push(id);
            if op.is_terminator() {
                blocks.push(BlockId(self.module.blocks.len() as u32));
                self.module.blocks.push(std::mem::take(&mut block));
            }
        }
        read.iter().try_for_each(|(id, fields)| self.resolve(*id, fields, &blocks))?;
        for record in body.records_in(ATTACHMENT_BLOCK) {
            let [code::ATTACHMENT, index, ref pairs @ ..] = *record else { return Err(DAMAGED) };
            let &(id, _) = read.get(index as usize).ok_or(DAMAGED)?;
            for [kind, node] in pairs.as_chunks().0 {
                let (&kind, node) = (self.kinds.get(kind).ok_or(DAMAGED)?, at(&self.nodes, *node)?);
                self.module[id].attachments.push(Attachment { kind: kind?, node });
            }
        }
        self.module[function].blocks = blocks;
        self.values.truncate(outer_values);
        Ok(())
    }

    /// Adds an instruction that has no operands yet, and numbers its result.
    fn add(&mut self, op: Op, ty: Type) -> InstructionId {
        let (id, operands) = (InstructionId(self.module.instructions.len() as u32), SmallVec::new());
        let instruction = Instruction {
            scope: codegen::ir::ScopeId::BODY,
            op,
            ty,
            operands,
            blocks: vec![],
            span: Span::NONE,
            fast: false,
            attachments: vec![],
        };
        self.module.instructions.push(instruction);
        self.values.extend((ty != Type::VOID).then_some(Value::Instruction(id)));
        id
    }

    fn resolve(&mut self, id: InstructionId, fields: &Fields, blocks: &[BlockId]) -> Read<()> {
        let operands: SmallVec<_> =
            fields.values.iter().map(|&it| at(&self.values, it)).collect::<Read<_>>()?;
        match (self.module[id].op, &operands[..]) {
            (Op::GetElementPtr, &[pointer, ..]) | (Op::Store, &[_, pointer]) => {
                self.pointee(self.module.type_of(pointer))?;
            }
            _ => {}
        }
        self.module[id].operands = operands;
        self.module[id].blocks = fields.blocks.iter().map(|&block| at(blocks, block)).collect::<Read<_>>()?;
        Ok(())
    }

    /// Takes an operand and gives its type, which the record states only if it is defined later.
    fn typed(&self, fields: &mut Fields) -> Read<Type> {
        match at(&self.values, fields.value()?) {
            Ok(value) => Ok(self.module.type_of(value)),
            Err(_) => self.ty(fields.next()?),
        }
    }

    fn pair(&self, fields: &mut Fields) -> Read<Type> {
        let ty = self.typed(fields)?;
        fields.value().and(Ok(ty))
    }

    fn member(&self, ty: Type, index: u64) -> Read<Type> {
        match &self.module[ty] {
            TypeKind::Struct { fields, .. } => at(fields, index),
            TypeKind::Array(element, _) | TypeKind::Vector(element, _) => Ok(*element),
            _ => Err(DAMAGED),
        }
    }

    /// The operation and its result's type.
    fn operation(&mut self, fields: &mut Fields) -> Read<(Op, Type)> {
        Ok(match fields.next()? {
            code::BINARY => {
                let ty = self.pair(fields)?;
                (Op::Binary(fields.one_of(BINARY_OPS, |op| op as u64)?), ty)
            }
            code::COMPARE => {
                let ty = match self.module[self.pair(fields)?] {
                    TypeKind::Vector(_, width) => self.module.intern_type(TypeKind::Vector(Type::I1, width)),
                    _ => Type::I1,
                };
                (Op::Compare(fields.one_of(PREDICATES, |test| test as u64)?), ty)
            }
            code::CAST => {
                self.typed(fields)?;
                let ty = self.ty(fields.next()?)?;
                (Op::Cast(fields.one_of(CASTS, |op| op as u64)?), ty)
            }
            code::SELECT => {
                let ty = self.pair(fields)?;
                self.typed(fields)?;
                fields.values.rotate_right(1);
                (Op::Select, ty)
            }
            code::EXTRACT_VALUE => {
                let (whole, index) = (self.typed(fields)?, fields.next()?);
                (Op::ExtractValue(index as u32), self.member(whole, index)?)
            }
            code::EXTRACT_ELEMENT => {
                let vector = self.typed(fields)?;
                self.typed(fields)?;
                (Op::ExtractElement, self.member(vector, 0)?)
            }
            code::INSERT_ELEMENT => {
                let vector = self.pair(fields)?;
                self.typed(fields)?;
                (Op::InsertElement, vector)
            }
            code::SHUFFLE_VECTOR => {
                let lane = self.member(self.pair(fields)?, 0)?;
                let width = self.module.width(self.typed(fields)?).ok_or(DAMAGED)?;
                (Op::ShuffleVector, self.module.intern_type(TypeKind::Vector(lane, width)))
            }
            code::CALL => self.call(fields)?,
            code::PHI => {
                let ty = self.ty(fields.next()?)?;
                while let Ok(distance) = fields.next() {
                    fields.values.push(fields.here.wrapping_sub(signed(distance)));
                    fields.block()?;
                }
                (Op::Phi, ty)
            }
            code::ALLOCA => (Op::Alloca, self.module.pointer_type(self.ty(fields.next()?)?, 0)),
            code::GET_ELEMENT_PTR => (Op::GetElementPtr, self.address(fields)?),
            code::LOAD => (Op::Load, self.pointee(self.typed(fields)?)?),
            code::STORE => {
                self.typed(fields).and_then(|_| self.typed(fields))?;
                fields.values.reverse();
                (Op::Store, Type::VOID)
            }
            code::ATOMIC => {
                let ty = self.pointee(self.pair(fields)?)?;
                (Op::Atomic(fields.one_of(ATOMICS, |op| op as u64)?), ty)
            }
            code::COMPARE_EXCHANGE => {
                let ty = self.typed(fields).and_then(|_| self.pair(fields))?;
                let TypeKind::Int(_) = self.module[ty] else { return Err(DAMAGED) };
                (Op::CompareExchange, self.module.struct_type("", &[ty, Type::I1]))
            }
            code => (terminator(code, fields)?, Type::VOID),
        })
    }

    fn call(&self, fields: &mut Fields) -> Read<(Op, Type)> {
        // Attributes, the calling convention and the function's type.
        fields.rest.nth(2);
        let Value::Function(callee) = at(&self.values, fields.value()?)? else { return Err(UNSUPPORTED) };
        fields.values.clear();
        while fields.has_more() {
            fields.value()?;
        }
        Ok((Op::Call(callee), self.module.signature(callee).0))
    }

    fn address(&mut self, fields: &mut Fields) -> Read<Type> {
        // `inbounds` and the type pointed to.
        fields.rest.nth(1);
        let TypeKind::Pointer { mut pointee, space } = self.module[self.typed(fields)?] else {
            return Err(DAMAGED);
        };
        self.typed(fields)?;
        while fields.has_more() {
            self.typed(fields)?;
            let index = fields.values.last().and_then(|&it| self.module.as_bits(at(&self.values, it).ok()?));
            pointee = self.member(pointee, index.unwrap_or(0))?;
        }
        Ok(self.module.pointer_type(pointee, space))
    }
}

fn terminator(code: u64, fields: &mut Fields) -> Read<Op> {
    match (code, fields.rest.len()) {
        (code::RETURN, 0) => Ok(Op::Return),
        (code::RETURN, _) => fields.value().and(Ok(Op::Return)),
        (code::UNREACHABLE, _) => Ok(Op::Unreachable),
        (code::BRANCH, 1) => fields.block().and(Ok(Op::Branch)),
        (code::BRANCH, 3) => fields.block().and(fields.block()).and(fields.value()).and(Ok(Op::Branch)),
        (code::SWITCH, _) => {
            fields.next().and(fields.value()).and(fields.block())?;
            while let Ok(case) = fields.next() {
                fields.values.push(case);
                fields.block()?;
            }
            Ok(Op::Switch)
        }
        _ => Err(UNSUPPORTED),
    }
}
