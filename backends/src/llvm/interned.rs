//! Makes and inspects a module's constants and metadata, which are interned.

use super::{Constant, ConstantId, Instruction, Metadata, MetadataId, Module, Type, TypeKind, Value};

impl Module {
    pub fn constant(&mut self, constant: Constant) -> Value {
        Value::Constant(ConstantId(self.constants.insert_full(constant).0 as u32))
    }

    /// The integer or float of type `ty` with the low bits of `bits`, or the vector with that in every component.
    pub fn scalar(&mut self, ty: Type, bits: u64) -> Value {
        if let TypeKind::Vector(lane, width) = self[ty] {
            let component = self.scalar(lane, bits);
            return self.aggregate(ty, &vec![component; width as usize]);
        }
        let (TypeKind::Int(width) | TypeKind::Float(width)) = self[ty] else {
            unreachable!("{:?} is not a scalar", self[ty])
        };
        self.constant(Constant::Scalar(ty, bits & (u64::MAX >> (64 - width))))
    }

    pub fn i1(&mut self, value: bool) -> Value {
        self.scalar(Type::I1, value.into())
    }

    pub fn i8(&mut self, value: u8) -> Value {
        self.scalar(Type::I8, value.into())
    }

    pub fn i32(&mut self, value: u32) -> Value {
        self.scalar(Type::I32, value.into())
    }

    pub fn f32(&mut self, value: f32) -> Value {
        self.scalar(Type::F32, value.to_bits().into())
    }

    pub fn undef(&mut self, ty: Type) -> Value {
        self.constant(Constant::Undef(ty))
    }

    /// A constant array, vector or struct.
    pub fn aggregate(&mut self, ty: Type, members: &[Value]) -> Value {
        self.constant(Constant::Aggregate(ty, members.into()))
    }

    pub fn as_constant(&self, value: Value) -> Option<&Constant> {
        match value {
            Value::Constant(id) => Some(&self[id]),
            _ => None,
        }
    }

    /// The zero-extended bits of a scalar constant.
    pub fn as_bits(&self, value: Value) -> Option<u64> {
        match self.as_constant(value)? {
            Constant::Scalar(_, bits) => Some(*bits),
            _ => None,
        }
    }

    pub fn is_undef(&self, value: Value) -> bool {
        matches!(self.as_constant(value), Some(Constant::Undef(_)))
    }

    pub fn as_instruction(&self, value: Value) -> Option<&Instruction> {
        match value {
            Value::Instruction(id) => Some(&self[id]),
            _ => None,
        }
    }

    pub(super) fn intern_metadata(&mut self, metadata: Metadata) -> MetadataId {
        MetadataId(self.metadata.insert_full(metadata).0 as u32)
    }

    pub fn metadata_string(&mut self, text: &str) -> MetadataId {
        self.intern_metadata(Metadata::String(text.into()))
    }

    pub fn metadata_value(&mut self, value: Value) -> MetadataId {
        self.intern_metadata(Metadata::Value(value))
    }

    pub fn metadata_i32(&mut self, value: u32) -> MetadataId {
        if let Some(&Some(known)) = self.tags.get(value as usize) {
            return known;
        }
        let constant = self.i32(value);
        let id = self.metadata_value(constant);
        if let Some(known) = self.tags.get_mut(value as usize) {
            *known = Some(id);
        }
        id
    }

    pub fn metadata_node(&mut self, operands: &[Option<MetadataId>]) -> MetadataId {
        self.intern_metadata(Metadata::Node(operands.into()))
    }

    /// A new node whose first operand is itself, followed by `operands`.
    pub fn distinct_node(&mut self, operands: &[Option<MetadataId>]) -> MetadataId {
        let itself = MetadataId(self.metadata.len() as u32);
        self.intern_metadata(Metadata::Distinct(itself, operands.into()))
    }
}
