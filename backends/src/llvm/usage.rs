//! Finds what a module's code and metadata really use. Nothing else is written or printed: DXIL's
//! validator refuses an unused declaration or global.

use super::{
    Constant, ConstantId, FunctionId, Global, GlobalId, Metadata, Module, Op, Type, TypeKind, Value,
};

/// The used items, each list in the order in which it is written: parts come before their wholes.
pub struct Usage {
    pub types: Vec<Type>,
    pub globals: Vec<GlobalId>,
    /// Definitions, then declarations by name.
    pub functions: Vec<FunctionId>,
    pub constants: Vec<ConstantId>,
}

impl Usage {
    pub fn of(module: &Module) -> Usage {
        let mut marks = Marks {
            module,
            types: vec![false; module.types.len()],
            globals: vec![false; module.globals.len()],
            functions: vec![false; module.functions.len()],
            constants: vec![false; module.constants.len()],
        };
        module.definitions().for_each(|function| marks.value(Value::Function(function)));
        for instruction in module.code().map(|id| &module[id]) {
            marks.ty(instruction.ty);
            instruction.operands.iter().for_each(|&operand| marks.value(operand));
            if let Op::Call(callee) = instruction.op {
                marks.value(Value::Function(callee));
            }
        }
        for call in module.debug_calls.values().flatten() {
            call.offset
                .into_iter()
                .chain([Value::Function(call.callee)])
                .for_each(|value| marks.value(value));
        }
        for metadata in &module.metadata {
            if let Metadata::Value(value) = metadata {
                marks.value(*value);
            }
        }

        let mut functions = marked(&marks.functions, FunctionId);
        tiny_sort::stable::sort_by_key(&mut functions, |&id| {
            module[id].blocks.is_empty().then(|| module.function_name(id))
        });
        let mut constants = marked(&marks.constants, ConstantId);
        // Bitcode restates the type whenever it changes, so those that refer to no other are grouped by it.
        tiny_sort::stable::sort_by_key(&mut constants, |&id| {
            if module[id].operands().is_empty() { module[id].ty().0 } else { u32::MAX }
        });
        Usage {
            types: marked(&marks.types, Type),
            globals: marked(&marks.globals, GlobalId),
            functions,
            constants,
        }
    }
}

fn marked<T>(marks: &[bool], handle: fn(u32) -> T) -> Vec<T> {
    (0..).zip(marks).filter(|&(_, &is_used)| is_used).map(|(index, _)| handle(index)).collect()
}

struct Marks<'m> {
    module: &'m Module,
    types: Vec<bool>,
    globals: Vec<bool>,
    functions: Vec<bool>,
    constants: Vec<bool>,
}

impl Marks<'_> {
    fn ty(&mut self, ty: Type) {
        if std::mem::replace(&mut self.types[ty.index()], true) {
            return;
        }
        match &self.module[ty] {
            TypeKind::Void | TypeKind::Metadata | TypeKind::Int(_) | TypeKind::Float(_) => {}
            TypeKind::Pointer { .. } | TypeKind::Array(..) | TypeKind::Vector(..) => {
                self.ty(self.module.element_type(ty));
            }
            TypeKind::Struct { fields, .. } => fields.iter().for_each(|&field| self.ty(field)),
            TypeKind::Function { result, parameters } => {
                parameters.iter().chain([result]).for_each(|&part| self.ty(part));
            }
        }
    }

    fn value(&mut self, value: Value) {
        let mark = match value {
            Value::Constant(id) => &mut self.constants[id.index()],
            Value::Global(id) => &mut self.globals[id.index()],
            Value::Function(id) => &mut self.functions[id.index()],
            Value::Instruction(_) => return,
        };
        if std::mem::replace(mark, true) {
            return;
        }
        let module = self.module;
        self.ty(module.type_of(value));
        let parts = match value {
            Value::Constant(id) if !module.is_data(&module[id]) => module[id].operands(),
            Value::Global(id) => module[id].initializer.as_slice(),
            _ => &[],
        };
        parts.iter().for_each(|&part| self.value(part));
    }
}

impl Module {
    pub fn used_globals(&self) -> impl Iterator<Item = &Global> {
        let used = if self.globals.is_empty() { Vec::new() } else { Usage::of(self).globals };
        used.into_iter().map(|id| &self[id])
    }

    /// Whether a constant is an array of plain bytes or 32- or 64-bit numbers, which bitcode stores in place.
    pub(super) fn is_data(&self, constant: &Constant) -> bool {
        let Constant::Aggregate(ty, members) = constant else { return false };
        matches!(self[*ty], TypeKind::Array(Type::I8 | Type::I32 | Type::I64 | Type::F32 | Type::F64, _))
            && members.iter().all(|&member| self.as_bits(member).is_some())
    }

    /// Whether every bit of a constant is zero.
    pub(super) fn is_zero(&self, constant: &Constant) -> bool {
        match constant {
            Constant::Scalar(_, bits) => *bits == 0,
            Constant::Aggregate(_, members) => members
                .iter()
                .all(|&member| self.as_constant(member).is_some_and(|member| self.is_zero(member))),
            Constant::Undef(_) | Constant::Address(..) | Constant::Bitcast(..) => false,
        }
    }

    /// An integer constant's bits as a signed number.
    pub(super) fn sign_extend(&self, ty: Type, bits: u64) -> i64 {
        let TypeKind::Int(width) = self[ty] else { unreachable!("{:?} is not an integer", self[ty]) };
        (bits as i64) << (64 - width) >> (64 - width)
    }
}
