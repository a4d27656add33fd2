//! The functions, variables and types of the source, as a debugger shows them.

use frontend::arena::Arena;
use frontend::define_id;
use rustc_hash::{FxHashMap, FxHashSet};
use stdlib::Scalar;

use crate::ir::{GlobalId, Span, Type};

define_id! { pub SourceFunctionId; pub SourceVariableId; pub SourceTypeId }

/// Empty unless debug information is asked for.
#[derive(Clone, Debug, Default)]
pub struct DebugTables {
    pub functions: Arena<SourceFunctionId, SourceFunction>,
    pub variables: Arena<SourceVariableId, SourceVariable>,
    pub types: Arena<SourceTypeId, SourceType>,
    /// A `static` is shown among the variables of each entry point that uses it.
    pub statics: FxHashMap<GlobalId, SourceVariableId>,
    /// Whether stops and noted values stay in the code though nothing uses them.
    pub keeps_dead_code: bool,
    /// The places of the errors and warnings that such code would cause. It is not kept there.
    pub faults: FxHashSet<Span>,
}

#[derive(Clone, Debug)]
pub struct SourceFunction {
    pub name: String,
    pub span: Span,
    /// `None` for `void`.
    pub result: Option<SourceTypeId>,
    pub parameters: Vec<SourceTypeId>,
}

#[derive(Clone, Debug)]
pub struct SourceVariable {
    pub name: String,
    pub span: Span,
    pub ty: SourceTypeId,
    /// A parameter's position, from 1.
    pub argument: Option<u32>,
}

#[derive(Clone, Debug)]
pub struct SourceType {
    pub name: String,
    pub span: Span,
    pub shape: SourceShape,
    /// The type of its values.
    pub lowered: Type,
    /// The [`size`](crate::ir::Types::size) of `lowered`.
    pub scalars: u32,
    /// Its size with each scalar at a multiple of its own, as in C. A `bool` has 32.
    pub bits: u32,
    pub alignment: u32,
}

#[derive(Clone, Debug)]
pub enum SourceShape {
    Scalar(Scalar),
    Vector(SourceTypeId, u32),
    /// The type of a row, and their number.
    Matrix(SourceTypeId, u32),
    Array(SourceTypeId, u32),
    Struct(Vec<SourceMember>),
    /// A resource or the like, which has no value to show and takes no bits.
    Opaque,
}

#[derive(Clone, Debug)]
pub struct SourceMember {
    pub name: String,
    pub span: Span,
    pub part: SourcePart,
}

/// A component, row, element or member, and where it lies in its whole.
#[derive(Clone, Copy, Debug)]
pub struct SourcePart {
    pub ty: SourceTypeId,
    pub index: u32,
    pub first_scalar: u32,
    pub first_bit: u32,
}

impl DebugTables {
    /// The part of a `ty` that holds its scalar of that number. `None` if it has no parts.
    pub fn part_holding(&self, ty: SourceTypeId, scalar: u32) -> Option<SourcePart> {
        match self.types[ty].shape {
            SourceShape::Vector(ty, _) | SourceShape::Matrix(ty, _) | SourceShape::Array(ty, _) => {
                let SourceType { scalars, bits, .. } = self.types[ty];
                let index = scalar.checked_div(scalars)?;
                Some(SourcePart { ty, index, first_scalar: index * scalars, first_bit: index * bits })
            }
            SourceShape::Struct(ref members) => {
                let count = members.partition_point(|member| member.part.first_scalar <= scalar);
                members[..count].last().map(|member| member.part)
            }
            SourceShape::Scalar(_) | SourceShape::Opaque => None,
        }
    }

    /// The parts that lead from a `ty` down to its scalar of that number. Their offsets count from the start of `ty`.
    pub fn path_to(&self, ty: SourceTypeId, scalar: u32) -> impl Iterator<Item = SourcePart> {
        std::iter::successors(self.part_holding(ty, scalar), move |outer| {
            let inner = self.part_holding(outer.ty, scalar - outer.first_scalar)?;
            let (first_scalar, first_bit) =
                (outer.first_scalar + inner.first_scalar, outer.first_bit + inner.first_bit);
            Some(SourcePart { first_scalar, first_bit, ..inner })
        })
    }

    /// The kind and the first bit of the scalar of that number in a `ty`, unless it lies in something opaque.
    pub fn scalar(&self, ty: SourceTypeId, scalar: u32) -> Option<(Scalar, u32)> {
        let (ty, bit) = self.path_to(ty, scalar).last().map_or((ty, 0), |leaf| (leaf.ty, leaf.first_bit));
        match self.types[ty].shape {
            SourceShape::Scalar(kind) => Some((kind, bit)),
            _ => None,
        }
    }
}
