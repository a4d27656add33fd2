//! The scalars in the IR's types, and LLVM's types for them.

use codegen::ir::{self, TypeKind, Types};
use stdlib::Scalar;

use super::Type;

pub fn scalar_type(scalar: Scalar) -> Type {
    match (scalar.is_float(), scalar.bits()) {
        _ if scalar == Scalar::Bool => Type::I1,
        (true, 16) => Type::F16,
        (true, 64) => Type::F64,
        (true, _) => Type::F32,
        (false, 16) => Type::I16,
        (false, 64) => Type::I64,
        (false, _) => Type::I32,
    }
}

/// The first scalar type in `ty`, which for a pointer or a tuple is the one that it is about.
pub fn scalar_in(types: &Types, ty: ir::Type) -> Scalar {
    if let Some(numeric) = ty.numeric() {
        return numeric.scalar;
    }
    match types.kind(ty) {
        TypeKind::Pointer(pointer) => scalar_in(types, pointer.pointee),
        TypeKind::Array(..) | TypeKind::Struct { .. } => scalar_in(types, types.part(ty, 0)),
        _ => Scalar::Uint,
    }
}

/// How many LLVM values stand for one value of `ty`. A long vector is one.
pub fn scalar_count(types: &Types, ty: ir::Type) -> usize {
    match types.kind(ty) {
        TypeKind::Void => 0,
        TypeKind::Numeric(numeric) if !numeric.form.is_long() => numeric.form.count().into(),
        TypeKind::Array(element, length) => scalar_count(types, element) * length.unwrap_or(0) as usize,
        TypeKind::Struct { members, .. } => members.iter().map(|&member| scalar_count(types, member)).sum(),
        _ => 1,
    }
}

/// Picks among the choices for a float, a signed and an unsigned integer.
pub fn by_kind<T>(scalar: Scalar, [float, signed, unsigned]: [T; 3]) -> T {
    match (scalar.is_float(), scalar.is_signed()) {
        (true, _) => float,
        (false, true) => signed,
        (false, false) => unsigned,
    }
}
