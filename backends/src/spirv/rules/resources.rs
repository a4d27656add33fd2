//! Rules for the resources that get a descriptor.

use codegen::ir::interface::{HandleType, Resource};
use codegen::ir::{Diagnostic, Opcode};
use codegen::legality::Review;
use stdlib::{Family, Op, Scalar, Slot, Stages};

use crate::spirv::formats;

pub(super) fn check_resources(review: &mut Review) {
    let (module, vulkan) = (review.module, &review.options.vulkan);
    let is_declared = |resource: &&Resource| resource.is_used || vulkan.preserves_bindings();
    for resource in module.interface.resources.values().filter(is_declared) {
        if let Some(message) = fault(resource.handle, Some(resource)) {
            review.report(Diagnostic::error(resource.span, message));
        }
    }
    let has_records = review.stage().is_none_or(|stage| Stages::RAYS.has(stage));
    for value in review.instructions() {
        let inst = review.function[value];
        if !has_records
            && let Some(handle) = review.function.slot(value, Slot::Handle)
            && let Opcode::Binding(id) = review.function[handle].opcode
            && module.interface.resources[id].vulkan.is_shader_record
        {
            review.refuse(value, "only the shaders of a ray-tracing pipeline have a shader record");
        }
        if inst.opcode == Opcode::Op(Op::HeapHandle)
            && let Some(message) = module.types.handle(inst.ty).and_then(|ty| fault(ty, None))
        {
            review.refuse(value, message);
        }
    }
}

/// Why a descriptor of type `ty` cannot be declared. `resource` is `None` for one from the heap.
fn fault(ty: HandleType, resource: Option<&Resource>) -> Option<String> {
    // DXC asks only a single subpass input for its index.
    let has_attachment =
        resource.is_some_and(|it| it.vulkan.input_attachment.is_some() || !it.dimensions.is_empty());
    match ty.kind.family {
        Family::Feedback(_) => {
            return Some(format!("SPIR-V has no `{}`", ty.kind.name));
        }
        Family::Subpass { .. } if !has_attachment => {
            return Some("a subpass input needs [[vk::input_attachment_index]]".into());
        }
        _ => {}
    }
    let texel = ty.texel?;
    if texel.scalar == Scalar::Double {
        return Some("a texture or typed buffer cannot hold doubles in SPIR-V".into());
    }
    let (name, scalar) = (formats::given(resource)?, formats::component(texel));
    if formats::named(name).is_none() {
        return Some(format!("`{name}` is not an image format"));
    }
    (!formats::holds(name, scalar))
        .then(|| format!("the image format `{name}` does not hold texels of type `{}`", scalar.name()))
}
