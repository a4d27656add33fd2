//! LLVM's types for what shaders and libraries pass to each other, and the signatures of linked functions.
//!
//! They lie in memory as DXC's do, so that the two compilers' shaders can share a pipeline.

use codegen::ir::interface::{Layout, LayoutId, Layouts, Linked, Passed, Purpose};
use config::Options;

use super::symbols::stored_type;
use crate::llvm::{self, Module, Type, TypeKind, scalar_type};

/// How vectors are spelt. The validator allows vector types only in a library, where a mesh's payload need not be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Vectors {
    Native,
    AsArrays,
}

/// A matrix's size, and whether it is stored column by column.
pub struct MatrixShape {
    pub component: LayoutId,
    pub rows: u32,
    pub columns: u32,
    pub is_column_major: bool,
}

impl MatrixShape {
    pub fn of(layouts: &Layouts, matrix: LayoutId) -> Option<MatrixShape> {
        let Layout::Matrix { row, rows, stride } = layouts[matrix] else { return None };
        let Layout::Vector { component, width, stride: step } = layouts[row] else { return None };
        Some(MatrixShape {
            component,
            rows: rows.into(),
            columns: width.into(),
            is_column_major: stride < step,
        })
    }
}

/// The type of memory with this layout. An array of arrays is one long array.
pub fn memory_type(module: &mut Module, layouts: &Layouts, layout: LayoutId, vectors: Vectors) -> Type {
    let vector = |module: &mut Module, component, width| {
        let component = memory_type(module, layouts, component, vectors);
        let kind = if vectors == Vectors::Native { TypeKind::Vector } else { TypeKind::Array };
        module.intern_type(kind(component, width))
    };
    if let Some(MatrixShape { component, rows, columns, .. }) = MatrixShape::of(layouts, layout) {
        let row = vector(module, component, columns);
        let (name, contents) = (scalar_name(module.element_type(row)), module.array_type(row, rows));
        return module.struct_type(&format!("class.matrix.{name}.{rows}.{columns}"), &[contents]);
    }
    match layouts[layout] {
        Layout::Scalar(scalar) => stored_type(scalar),
        Layout::Vector { component, width, .. } => vector(module, component, width.into()),
        Layout::Array { element, length, .. } => {
            let (inner, length) = (memory_type(module, layouts, element, vectors), length.unwrap_or(0));
            match (&layouts[element], &module[inner]) {
                (Layout::Array { .. }, &TypeKind::Array(item, count)) => {
                    module.array_type(item, length * count)
                }
                _ => module.array_type(inner, length),
            }
        }
        Layout::Struct { ref name, ref members, .. } => {
            let fields: Vec<_> =
                members.iter().map(|it| memory_type(module, layouts, it.layout, vectors)).collect();
            module.struct_type(&format!("struct.{name}"), &fields)
        }
        Layout::Matrix { .. } => unreachable!("a matrix has a shape"),
    }
}

/// The constant of a [`memory_type`] whose every scalar is zero.
pub fn zeros(module: &mut Module, ty: Type) -> llvm::Value {
    let members = match module[ty].clone() {
        TypeKind::Array(element, length) | TypeKind::Vector(element, length) => {
            vec![zeros(module, element); length as usize]
        }
        TypeKind::Struct { fields, .. } => fields.iter().map(|&field| zeros(module, field)).collect(),
        _ => return module.scalar(ty, 0),
    };
    module.aggregate(ty, &members)
}

fn scalar_name(ty: Type) -> &'static str {
    match ty {
        Type::F16 => "half",
        Type::F32 => "float",
        Type::F64 => "double",
        Type::I16 => "i16",
        Type::I64 => "i64",
        _ => "int",
    }
}

/// The size of a passed value, as an entry point's metadata states it.
pub fn size(passed: &Passed, layouts: &Layouts, options: &Options) -> u32 {
    /// The least payload size, in bytes, that an amplification shader may state: the validator wants a pointer's.
    const LEAST_FOR_MESHES: u32 = 4;
    let mut module = Module::new("", llvm::data_layout(options.native_16_bit));
    let ty = memory_type(&mut module, layouts, passed.layout, Vectors::Native);
    let size = module.size(ty).try_into().unwrap_or(u32::MAX);
    if passed.purpose == Purpose::MeshPayload { size.max(LEAST_FOR_MESHES) } else { size }
}

/// How a linked function takes one of the pointers that the IR gives it.
#[derive(Clone, Copy)]
pub enum Passing {
    Pointer(Type),
    Value(Type),
    Returned(Type),
}

/// A linked function's parameters, in the order of LLVM's signature, each with its position among the IR's.
///
/// A scalar, vector or matrix that is only `in` goes by value, and such a result is returned. Any other result is
/// written through the first parameter.
pub fn passings(module: &mut Module, layouts: &Layouts, linked: &Linked) -> Vec<(usize, Passing)> {
    let mut all = Vec::new();
    for (index, passed) in linked.parameters.iter().enumerate() {
        let memory = memory_type(module, layouts, passed.layout, Vectors::Native);
        let pointer = Passing::Pointer(module.pointer_type(memory, 0));
        match (passed.purpose, value_type(module, layouts, passed.layout, memory)) {
            (Purpose::Input, Some(ty)) => all.push((index, Passing::Value(ty))),
            (Purpose::Result, Some(ty)) => all.push((index, Passing::Returned(ty))),
            (Purpose::Result, None) => all.insert(0, (index, pointer)),
            _ => all.push((index, pointer)),
        }
    }
    all
}

/// The type that a value of this layout has outside memory, where a `bool` is one bit; `None` if it stays there.
fn value_type(module: &mut Module, layouts: &Layouts, layout: LayoutId, memory: Type) -> Option<Type> {
    match layouts[layout] {
        Layout::Scalar(stdlib::Scalar::Bool) => Some(scalar_type(stdlib::Scalar::Bool)),
        Layout::Vector { component, width, .. } => {
            let component = value_type(module, layouts, component, module.element_type(memory))?;
            Some(module.intern_type(TypeKind::Vector(component, width.into())))
        }
        Layout::Scalar(_) | Layout::Matrix { .. } => Some(memory),
        Layout::Array { .. } | Layout::Struct { .. } => None,
    }
}

/// Declares a function that a library exports or imports.
pub fn declare(module: &mut Module, linked: &Linked, passings: &[(usize, Passing)]) -> llvm::FunctionId {
    let (mut result, mut parameters) = (Type::VOID, Vec::new());
    for &(_, passing) in passings {
        match passing {
            Passing::Pointer(ty) | Passing::Value(ty) => parameters.push(ty),
            Passing::Returned(ty) => result = ty,
        }
    }
    module.declare(&linked.symbol, result, &parameters, llvm::Effect::Writes)
}
