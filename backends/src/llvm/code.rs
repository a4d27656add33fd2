//! The IR's scalar form as LLVM's values and plain instructions: arithmetic, conversions and memory.
//!
//! An IR value becomes a list of LLVM values, its scalars in order. So `construct` and `extract` cost
//! nothing, and an operation that takes a vector is handed the scalars that built it. A long vector is one
//! value, of LLVM's vector type.

use std::ops::Range;

use codegen::ir::{self, Flags, Opcode, Space, TypeKind, constant};
use smallvec::smallvec;
use stdlib::{Op, Scalar, Slot};

use super::{
    AtomicOp, BinaryOp, Builder, CastOp, FunctionId, Global, Linkage, Module, Predicate, Scalars, Type,
    Value, by_kind, scalar_count, scalar_in, scalar_type,
};

/// The address space of `groupshared` memory.
pub const SHARED: u32 = 3;

/// The state of translating one function from the IR to LLVM.
pub struct Code<'a> {
    pub b: Builder<'a>,
    pub module: &'a ir::Module,
    pub function: &'a ir::Function,
    /// Where each IR value's scalars lie in `scalars`.
    defined: Vec<Option<Range<u32>>>,
    scalars: Vec<Value>,
}

impl<'a> Code<'a> {
    pub fn new(
        llvm: &'a mut Module,
        id: FunctionId,
        module: &'a ir::Module,
        function: &'a ir::Function,
    ) -> Self {
        let span = module.entry_of(function).map(|entry| entry.span).unwrap_or_default();
        let (b, defined) = (Builder::new(llvm, id, span), vec![None; function.insts.len()]);
        Code { b, module, function, defined, scalars: Vec::new() }
    }

    /// Gives the instructions that are emitted from now on the source location of `value`.
    pub fn start(&mut self, value: ir::Value) {
        let inst = &self.function[value];
        (self.b.span, self.b.scope) = (inst.span, inst.scope);
        self.b.fast = !inst.flags.contains(Flags::PRECISE);
    }

    pub fn scalar_of(&self, value: ir::Value) -> Scalar {
        scalar_in(&self.module.types, self.function[value].ty)
    }

    pub fn scalar_count(&self, ty: ir::Type) -> usize {
        scalar_count(&self.module.types, ty)
    }

    pub fn define(&mut self, value: ir::Value, scalars: &[Value]) {
        let start = self.scalars.len() as u32;
        self.scalars.extend_from_slice(scalars);
        self.defined[value.index()] = Some(start..self.scalars.len() as u32);
    }

    pub(super) fn is_defined(&self, value: ir::Value) -> bool {
        self.defined[value.index()].is_some()
    }

    /// Gives `value` zeros: the result of an access that is out of bounds.
    pub fn define_zero(&mut self, value: ir::Value) {
        let ty = self.function[value].ty;
        let mut zeros = self.undefined(ty);
        zeros.iter_mut().for_each(|scalar| *scalar = self.settled(*scalar));
        self.define(value, &zeros);
    }

    fn undefined(&mut self, ty: ir::Type) -> Scalars {
        if let TypeKind::Struct { members, .. } = self.module.types.kind(ty) {
            return members.iter().flat_map(|&member| self.undefined(member)).collect();
        }
        let leaf = self.leaf_type(ty);
        smallvec![self.b.undef(leaf); self.scalar_count(ty)]
    }

    /// The type of each of the LLVM values that stand for a `ty`: a scalar, or a long vector.
    pub fn leaf_type(&mut self, ty: ir::Type) -> Type {
        let types = &self.module.types;
        let (lane, ty) = (scalar_type(scalar_in(types, ty)), types.element(ty).unwrap_or(ty));
        let width = types.part_count(ty).filter(|_| ty.is_long());
        width.map_or(lane, |width| self.b.intern_type(super::TypeKind::Vector(lane, width)))
    }

    /// The scalars of `value`, of which some may be `undef`.
    pub fn unsettled(&mut self, value: ir::Value) -> Scalars {
        if let Some(range) = self.defined[value.index()].clone() {
            return Scalars::from_slice(&self.scalars[range.start as usize..range.end as usize]);
        }
        let inst = self.function[value];
        let scalars = match inst.opcode {
            Opcode::Constant(bits) => smallvec![self.constant(self.scalar_of(value), bits)],
            Opcode::Aggregate => self.joined(value),
            Opcode::Specialization(id) => {
                let default = self.module.interface.specializations[id].default;
                smallvec![self.constant(self.scalar_of(value), default)]
            }
            Opcode::Global(id) => {
                let name = format!("{}.{}", self.module.globals[id].name, id.index());
                smallvec![self.global(name, value, SHARED, None)]
            }
            Opcode::Table => {
                let name = format!("{}.table.{}", self.b.function_name(self.b.function()), value.index());
                let contents = self.get_all(self.function.operands(value)[0]);
                smallvec![self.global(name, value, self.b.dialect.constant_space(), Some(&contents))]
            }
            _ => self.undefined(inst.ty),
        };
        self.define(value, &scalars);
        scalars
    }

    /// The values of a `construct`, or of a constant that has parts.
    fn joined(&mut self, whole: ir::Value) -> Scalars {
        let parts = self.function.operands(whole).iter();
        if !self.function[whole].ty.is_long() {
            return parts.flat_map(|&part| self.unsettled(part)).collect();
        }
        let components: Scalars = parts.map(|&part| self.get(part)).collect();
        smallvec![self.b.long_vector(&components)]
    }

    /// Replaces `undef` by zero, since few instructions may take `undef`.
    fn settled(&mut self, scalar: Value) -> Value {
        if !self.b.is_undef(scalar) {
            return scalar;
        }
        let ty = self.b.type_of(scalar);
        self.b.scalar(ty, 0)
    }

    pub fn get_all(&mut self, value: ir::Value) -> Scalars {
        self.unsettled(value).into_iter().map(|scalar| self.settled(scalar)).collect()
    }

    pub fn get(&mut self, value: ir::Value) -> Value {
        self.get_all(value)[0]
    }

    /// The scalars of an instruction's operand: none if it is absent.
    pub fn slot(&mut self, value: ir::Value, slot: Slot) -> Scalars {
        self.function.slot(value, slot).map(|operand| self.get_all(operand)).unwrap_or_default()
    }

    /// An index of any integer type, as an `i32`.
    pub fn index(&mut self, value: ir::Value) -> Value {
        let index = self.get(value);
        self.convert(index, self.scalar_of(value), Scalar::Uint)
    }

    pub fn constant(&mut self, scalar: Scalar, bits: u64) -> Value {
        self.b.scalar(scalar_type(scalar), constant::to_memory(scalar, bits))
    }

    /// The constant of the type of `other` that has the `scalar` with these bits in every component.
    pub fn constant_like(&mut self, other: Value, scalar: Scalar, bits: u64) -> Value {
        let ty = self.b.type_of(other);
        self.b.scalar(ty, constant::to_memory(scalar, bits))
    }

    /// `value * factor + addend`, without the steps that change nothing.
    pub fn multiply_add(&mut self, value: Value, factor: u32, addend: Value) -> Value {
        let product = match self.b.as_bits(value) {
            Some(bits) => self.b.i32((bits as u32).wrapping_mul(factor)),
            None if factor == 1 => value,
            None => self.with_constant(BinaryOp::Mul, value, factor.into()),
        };
        match (self.b.as_bits(product), self.b.as_bits(addend)) {
            (Some(left), Some(right)) => self.b.i32((left + right) as u32),
            (Some(0), _) => addend,
            (_, Some(0)) => product,
            _ => self.b.binary(BinaryOp::Add, product, addend),
        }
    }

    pub fn with_constant(&mut self, op: BinaryOp, left: Value, bits: u64) -> Value {
        let ty = self.b.type_of(left);
        let right = self.b.scalar(ty, bits);
        self.b.binary(op, left, right)
    }

    /// The type of the memory behind a pointer: a scalar, a long vector, or an array of either.
    fn memory_type(&mut self, pointer: ir::Value) -> Type {
        let types = &self.module.types;
        let pointee = types.pointer(self.function[pointer].ty).expect("memory has a pointer").pointee;
        let (leaf, length) =
            (self.leaf_type(pointee), types.part_count(pointee).filter(|_| !pointee.is_long()));
        length.map_or(leaf, |length| self.b.array_type(leaf, length))
    }

    fn global(&mut self, name: String, pointer: ir::Value, space: u32, contents: Option<&[Value]>) -> Value {
        let ty = self.memory_type(pointer);
        let (linkage, initializer) = match contents {
            Some(&[scalar]) if self.b.type_of(scalar) == ty => (Linkage::Internal, scalar),
            Some(contents) => (Linkage::Internal, self.b.aggregate(ty, contents)),
            None => (Linkage::External, self.b.undef(ty)),
        };
        let (is_constant, initializer) = (contents.is_some(), Some(initializer));
        self.b.add_global(Global { name, ty, space, linkage, is_constant, initializer })
    }

    /// Whether `value` only names scalars that exist already, and so needs no block to stand in.
    pub fn is_free(&self, value: ir::Value) -> bool {
        let operand = || self.function.operands(value)[0];
        match self.function[value].opcode {
            Opcode::Construct if self.function[value].ty.is_long() => false,
            Opcode::Extract if self.is_one_vector(operand()) => false,
            Opcode::Construct | Opcode::Variable | Opcode::Op(Op::NonUniform) => true,
            Opcode::Extract => self.module.types.handle(self.function[value].ty).is_none(),
            Opcode::Op(Op::Convert | Op::Bitcast) => {
                scalar_type(self.scalar_of(value)) == scalar_type(self.scalar_of(operand()))
            }
            _ => false,
        }
    }

    /// Emits `value` if it means the same on every target. Returns whether it did.
    pub fn plain(&mut self, value: ir::Value) -> bool {
        let operands = self.function.operands(value);
        let space = operands.first().and_then(|&first| self.function.insts.get(first));
        let space = space.and_then(|first| self.module.types.pointer(first.ty)).map(|pointer| pointer.space);
        let in_memory = matches!(space, Some(Space::Private | Space::Table | Space::Shared));
        let scalars = match self.function[value].opcode {
            Opcode::Construct => self.joined(value),
            Opcode::Insert => {
                let (vector, index) = (self.unsettled(operands[0])[0], self.index(operands[1]));
                let (component, ty) = (self.get(operands[2]), self.b.type_of(vector));
                smallvec![self.b.push(super::Op::InsertElement, ty, &[vector, component, index])]
            }
            Opcode::Extract => match self.extract(operands[0], operands[1]) {
                Some(scalars) => scalars,
                None => return false,
            },
            Opcode::Variable => {
                let ty = self.memory_type(value);
                smallvec![self.b.alloca(ty)]
            }
            Opcode::Access if in_memory => self.element(operands[0], operands[1]).into_iter().collect(),
            Opcode::Op(op) if in_memory => {
                self.access_memory(value, op);
                return true;
            }
            Opcode::Op(op) => match self.arithmetic(value, op) {
                Some(result) => smallvec![result],
                None => return false,
            },
            _ => return false,
        };
        self.define(value, &scalars);
        true
    }

    /// Whether `value` is one LLVM vector. A row of eight 16-bit constants is long too, but comes as scalars.
    fn is_one_vector(&self, value: ir::Value) -> bool {
        self.function[value].ty.is_long() && self.function[value].opcode != Opcode::Op(Op::LoadRow)
    }

    /// The scalars of a part of `whole`, or `None` for an element of an array of resources.
    fn extract(&mut self, whole: ir::Value, index: ir::Value) -> Option<Scalars> {
        let (types, ty) = (&self.module.types, self.function[whole].ty);
        if matches!(types.kind(ty), TypeKind::Array(..)) {
            return None;
        }
        let index = self.function.constant(index)?.min(u64::from(types.part_count(ty)?) - 1) as u32;
        if self.is_one_vector(whole) {
            let (vector, index) = (self.unsettled(whole)[0], self.b.i32(index));
            return Some(smallvec![self.b.component(vector, index)]);
        }
        let start = (0..index).map(|earlier| self.scalar_count(types.part(ty, earlier))).sum::<usize>();
        let count = self.scalar_count(types.part(ty, index));
        Some(self.unsettled(whole)[start..start + count].into())
    }

    /// A pointer into an array, or `None` if a constant index is out of bounds, which unrolling can leave in code that never runs.
    fn element(&mut self, array: ir::Value, index: ir::Value) -> Option<Value> {
        let types = &self.module.types;
        let length = types.part_count(types.pointer(self.function[array].ty)?.pointee)?;
        let (array, index, zero) = (self.get(array), self.index(index), self.b.i32(0));
        let is_outside = self.b.as_bits(index).is_some_and(|index| index >= length.into());
        (!is_outside).then(|| self.b.element_pointer(array, &[zero, index]))
    }

    fn access_memory(&mut self, value: ir::Value, op: Op) {
        let Some(&pointer) = self.slot(value, Slot::Pointer).first() else { return self.define_zero(value) };
        let result = match op {
            Op::Load => self.b.load(pointer),
            Op::Store => {
                let stored = self.unsettled(self.function.operands(value)[1])[0];
                if !self.b.is_undef(stored) {
                    self.b.store(pointer, stored);
                }
                return;
            }
            _ => self.atomic(value, op, pointer),
        };
        self.define(value, &[result]);
    }

    /// Emits an atomic on `groupshared` memory. The only one on a float is an exchange, which is done on its bits.
    pub fn atomic(&mut self, value: ir::Value, op: Op, pointer: Value) -> Value {
        let scalar = self.scalar_of(self.function.operands(value)[1]);
        let bits = if scalar.is_float() { Type::I32 } else { scalar_type(scalar) };
        let pointer_type = self.b.pointer_type(bits, SHARED);
        let pointer = self.bitcast(pointer, pointer_type);
        let [expected, operand] = [Slot::Compare, Slot::Value]
            .map(|slot| self.slot(value, slot).first().map(|&operand| self.bitcast(operand, bits)));
        let operand = operand.expect("an atomic operation has a value");
        let op = match (op, scalar.is_signed()) {
            (Op::AtomicAdd, _) => AtomicOp::Add,
            (Op::AtomicAnd, _) => AtomicOp::And,
            (Op::AtomicOr, _) => AtomicOp::Or,
            (Op::AtomicXor, _) => AtomicOp::Xor,
            (Op::AtomicMin, true) => AtomicOp::Min,
            (Op::AtomicMin, false) => AtomicOp::UMin,
            (Op::AtomicMax, true) => AtomicOp::Max,
            (Op::AtomicMax, false) => AtomicOp::UMax,
            _ => AtomicOp::Xchg,
        };
        let old = match expected {
            Some(expected) => self.b.compare_exchange(pointer, expected, operand),
            None => self.b.atomic(op, pointer, operand),
        };
        self.bitcast(old, scalar_type(scalar))
    }

    fn arithmetic(&mut self, value: ir::Value, op: Op) -> Option<Value> {
        let operands = self.function.operands(value);
        let first = *operands.first().filter(|_| op.is_componentwise())?;
        let (from, to, left) = (self.scalar_of(first), self.scalar_of(value), self.get(first));
        if let Some(op) = binary_op(op, from) {
            let right = self.get(operands[1]);
            let divides = matches!(op, BinaryOp::Div | BinaryOp::UDiv | BinaryOp::Rem | BinaryOp::URem);
            // LLVM leaves this undefined, and Direct3D gives all ones.
            if divides && !from.is_float() && self.b.as_bits(right) == Some(0) {
                return Some(self.constant(from, u64::MAX));
            }
            return Some(self.b.binary(op, left, right));
        }
        if let Some(predicate) = predicate(op, from) {
            let right = self.get(operands[1]);
            return Some(self.b.compare(predicate, left, right));
        }
        Some(match op {
            Op::Neg => {
                let zero =
                    self.constant_like(left, from, if from.is_float() { (-0.0f64).to_bits() } else { 0 });
                self.b.binary(BinaryOp::Sub, zero, left)
            }
            Op::Not => self.with_constant(BinaryOp::Xor, left, u64::MAX),
            Op::Select if self.function[value].ty.numeric().is_some() => {
                let (when_true, when_false) = (self.get(operands[1]), self.get(operands[2]));
                self.b.select(left, when_true, when_false)
            }
            Op::Convert => self.convert(left, from, to),
            Op::Bitcast => {
                let ty = self.leaf_type(self.function[value].ty);
                self.bitcast(left, ty)
            }
            Op::NonUniform => left,
            _ => return None,
        })
    }

    pub fn bitcast(&mut self, value: Value, to: Type) -> Value {
        match self.b.as_bits(value) {
            _ if self.b.type_of(value) == to => value,
            Some(bits) => self.b.scalar(to, bits),
            None => self.b.cast(CastOp::Bitcast, value, to),
        }
    }

    /// Converts a scalar or a long vector by its value, not its bits.
    pub fn convert(&mut self, value: Value, from: Scalar, to: Scalar) -> Value {
        if scalar_type(from) == scalar_type(to) {
            return value;
        }
        if let Some(bits) = self.b.as_bits(value).and_then(|bits| constant::from_memory(from, bits)) {
            return self.constant(to, constant::convert(from, to, bits));
        }
        if to == Scalar::Bool {
            if let Some(made) = self.b.as_instruction(value)
                && made.op == super::Op::Cast(CastOp::ZExt)
                && self.b.type_of(made.operands[0]) == Type::I1
            {
                return made.operands[0];
            }
            let zero = self.constant_like(value, from, 0);
            return self.b.compare(
                if from.is_float() { Predicate::FUne } else { Predicate::Ne },
                value,
                zero,
            );
        }
        let narrows = from != Scalar::Bool && to.bits() < from.bits();
        let op = match (from.is_float(), to.is_float()) {
            (true, true) if narrows => CastOp::FpTrunc,
            (true, true) => CastOp::FpExt,
            (true, false) if to.is_signed() => CastOp::FpToSi,
            (true, false) => CastOp::FpToUi,
            (false, true) if from.is_signed() => CastOp::SiToFp,
            (false, true) => CastOp::UiToFp,
            (false, false) if narrows => CastOp::Trunc,
            (false, false) if from.is_signed() => CastOp::SExt,
            (false, false) => CastOp::ZExt,
        };
        let like = self.b.type_of(value);
        let ty = self.b.shaped(scalar_type(to), like);
        self.b.cast(op, value, ty)
    }
}

/// Whether [`Code::plain`] emits `op`, given operands that are numbers.
pub fn is_plain(op: Op) -> bool {
    binary_op(op, Scalar::Int).is_some()
        || predicate(op, Scalar::Int).is_some()
        || matches!(op, Op::Neg | Op::Not | Op::Select | Op::Convert | Op::Bitcast | Op::NonUniform)
}

fn binary_op(op: Op, scalar: Scalar) -> Option<BinaryOp> {
    let has_sign = scalar.is_float() || scalar.is_signed();
    Some(match op {
        Op::Add => BinaryOp::Add,
        Op::Sub => BinaryOp::Sub,
        Op::Mul => BinaryOp::Mul,
        Op::Div if has_sign => BinaryOp::Div,
        Op::Div => BinaryOp::UDiv,
        Op::Rem if has_sign => BinaryOp::Rem,
        Op::Rem => BinaryOp::URem,
        Op::And => BinaryOp::And,
        Op::Or => BinaryOp::Or,
        Op::Xor => BinaryOp::Xor,
        Op::Shl => BinaryOp::Shl,
        Op::Shr if has_sign => BinaryOp::AShr,
        Op::Shr => BinaryOp::LShr,
        _ => return None,
    })
}

fn predicate(op: Op, scalar: Scalar) -> Option<Predicate> {
    use Predicate::*;
    let choices = match op {
        Op::Equal => [FOeq, Eq, Eq],
        Op::NotEqual => [FUne, Ne, Ne],
        Op::Less => [FOlt, Slt, Ult],
        Op::LessEqual => [FOle, Sle, Ule],
        Op::Greater => [FOgt, Sgt, Ugt],
        Op::GreaterEqual => [FOge, Sge, Uge],
        _ => return None,
    };
    Some(by_kind(scalar, choices))
}
