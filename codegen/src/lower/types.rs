//! The IR's type for each type of the typed program.

use sema::TypeKind;
use stdlib::Scalar;

use super::Lowerer;
use crate::ir::{self, Type};

impl Lowerer<'_> {
    pub(super) fn scalar(&self, scalar: Scalar) -> Scalar {
        match (scalar, self.options.target.capabilities().has_minimum_precision) {
            (Scalar::Min16Float, true) => Scalar::Float16,
            (Scalar::Min16Int, true) => Scalar::Int16,
            (Scalar::Min16Uint, true) => Scalar::Uint16,
            _ => scalar.concrete(),
        }
    }

    /// Whether `ty` has minimum precision that its IR type does not show.
    pub(super) fn is_relaxed(&self, ty: sema::Type) -> bool {
        !self.options.target.capabilities().has_minimum_precision
            && ty.numeric().is_some_and(|numeric| numeric.scalar.is_min_precision())
    }

    pub(super) fn ty(&mut self, ty: sema::Type) -> Type {
        if let Some(numeric) = ty.numeric() {
            let scalar = self.scalar(numeric.scalar);
            self.b.types.has_wide_numbers |= scalar.bits() == u64::BITS;
            return match numeric.form {
                form if form.is_long() && !self.options.target.capabilities().has_long_vectors => {
                    self.b.types.array(Type::scalar(scalar), form.length())
                }
                form => Type::of(scalar, form),
            };
        }
        if let Some(&known) = self.types.get(&ty) {
            return known;
        }
        if let Some(lowered) = self.vulkan_type(ty) {
            self.types.insert(ty, lowered);
            return lowered;
        }
        let program = self.program;
        let kind = match program.types.kind(ty) {
            TypeKind::Array(element, length) => ir::TypeKind::Array(self.ty(element), length),
            TypeKind::Record(id) => {
                let record = &program.types.records[id];
                record.fields.iter().for_each(|field| self.note_coherence(field));
                let members = record.fields.iter().map(|field| self.ty(field.ty)).collect();
                ir::TypeKind::Struct { name: record.name.as_str().into(), members }
            }
            TypeKind::Handle(resource) => {
                ir::TypeKind::Handle(self.handle_type(resource, Default::default()))
            }
            _ => return Type::VOID,
        };
        let lowered = self.b.types.intern(kind);
        if let TypeKind::Record(id) = program.types.kind(ty) {
            self.note_fields(&program.types.records[id].fields, lowered);
        }
        self.types.insert(ty, lowered);
        lowered
    }
}
