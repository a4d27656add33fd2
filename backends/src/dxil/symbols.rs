//! The symbols that stand for resources. In a library each is an external global, which the code loads.
//! Elsewhere it is an undefined pointer in the metadata, of which only the type matters.

use codegen::ir::ResourceId;
use codegen::ir::interface::{HandleType, Interface};
use rustc_hash::FxHashSet;
use stdlib::{Scalar, ShaderModel};

use super::manifest::Manifest;
use super::op::{DxOp, handle_type};
use super::resources::{self, Range, Resources};
use crate::llvm::{Constant, Global, InstructionId, Linkage, Module, Op, Type, TypeKind, Value};

/// The type of a scalar in memory, where minimum precision has 16 bits and a `bool` 32.
pub fn stored_type(scalar: Scalar) -> Type {
    match (scalar.is_float(), if scalar.is_min_precision() { 16 } else { scalar.bits() }) {
        (true, 16) => Type::F16,
        (true, 32) => Type::F32,
        (true, _) => Type::F64,
        (false, 16) => Type::I16,
        (false, 64) => Type::I64,
        (false, _) => Type::I32,
    }
}

/// A struct whose first field is a resource's texel, or has the size of its contents.
pub fn resource_type(module: &mut Module, interface: &Interface, range: &Range) -> Type {
    let handle @ HandleType { kind, texel, .. } = interface.resources[range.resource].handle;
    let size = resources::contents_size(handle, &interface.layouts);
    let (name, field) = match texel {
        Some(texel) => {
            let (component, width) = (stored_type(texel.scalar), texel.form.count().into());
            let vector = module.intern_type(TypeKind::Vector(component, width));
            (format!("class.{}<{texel}>", kind.name), if width == 1 { component } else { vector })
        }
        None if size > 0 => {
            (format!("class.{}.{size}", kind.name), module.array_type(Type::I32, size.div_ceil(4)))
        }
        None => (format!("struct.{}", kind.name), Type::I32),
    };
    module.struct_type(&name, &[field])
}

/// `element`, inside an array if the resource is one.
pub fn whole_type(module: &mut Module, interface: &Interface, range: &Range, element: Type) -> Type {
    match interface.resources[range.resource].dimensions[..] {
        [] => element,
        _ => module.array_type(element, range.count.unwrap_or(0)),
    }
}

/// The address of a resource's global in a library. Since handles are annotated, it holds plain handles.
pub fn global(module: &mut Module, interface: &Interface, range: &Range, model: ShaderModel) -> Value {
    let is_annotated = model >= DxOp::AnnotateHandle.definition().model;
    let element = if is_annotated { handle_type(module) } else { resource_type(module, interface, range) };
    let (name, ty) = (range.symbol.clone(), whole_type(module, interface, range, element));
    module.add_global(Global {
        name,
        ty,
        space: 0,
        linkage: Linkage::External,
        is_constant: true,
        initializer: None,
    })
}

/// The name and the symbol that the `DXIL` part's metadata lists a resource with.
pub fn listed(module: &mut Module, manifest: &Manifest, range: &Range) -> (String, Value) {
    let interface = &manifest.interface;
    let element = resource_type(module, interface, range);
    let whole = whole_type(module, interface, range, element);
    let pointer = module.pointer_type(whole, 0);
    if !interface.is_library {
        return (String::new(), module.undef(pointer));
    }
    let mut symbol = global(module, interface, range, manifest.model);
    if module.type_of(symbol) != pointer {
        symbol = module.constant(Constant::Bitcast(pointer, symbol));
    }
    (interface.resources[range.resource].name.clone(), symbol)
}

/// The resources whose globals these instructions of a library load.
pub fn used_resources(
    module: &Module,
    resources: &Resources,
    code: impl Iterator<Item = InstructionId>,
) -> FxHashSet<ResourceId> {
    let loads = code.map(|id| &module[id]).filter(|instruction| instruction.op == Op::Load);
    let resource = |mut pointer| {
        let address = module.as_instruction(pointer).map(|address| &address.operands[..]);
        if let Some(&[array, ..]) = address.or_else(|| module.as_constant(pointer).map(Constant::operands)) {
            pointer = array;
        }
        resources.behind(module, pointer).map(|range| range.resource)
    };
    loads.filter_map(|load| resource(load.operands[0])).collect()
}
