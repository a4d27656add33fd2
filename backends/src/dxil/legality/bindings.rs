//! The rules for resources, and for the root signatures that must bind them.

use codegen::ir::interface::{Interface, Resource, SubobjectKind};
use codegen::ir::{Diagnostic, EntryPoint, Module, Span};
use config::{Options, Profile};
use stdlib::Stage;

use super::{ADVANCED_TEXTURES, REORDERING};
use crate::dxil::resources::{Kind, Registers, Resources, contents_size};
use crate::dxil::root_signature::{RootScope, RootSignature};
use crate::dxil::stage;

/// The most bytes in an element of a structured buffer.
const ELEMENT_BYTES: u32 = 2048;

pub fn check_resources(module: &Module, options: &Options, errors: &mut Vec<Diagnostic>) {
    let interface = &module.interface;
    for resource in interface.resources.values().filter(|resource| resource.is_used) {
        if let Some(fault) = fault(resource, interface, options) {
            errors.push(Diagnostic::error(resource.span, format!("`{}` {fault}", resource.name)));
        }
    }
}

fn fault(resource: &Resource, interface: &Interface, options: &Options) -> Option<String> {
    let kind = resource.handle.kind;
    Some(
        if kind.rasterizer_ordered
            && matches!(options.profile, Profile::Stage(stage) if stage != Stage::Pixel)
        {
            "is rasterizer-ordered, so for pixel shaders only".into()
        } else if kind.is_writable()
            && kind.shape().is_some_and(|it| it.multisampled)
            && options.model < ADVANCED_TEXTURES
        {
            format!("is multisampled and writable, which needs shader model {ADVANCED_TEXTURES}")
        } else if resource.is_reorder_coherent && options.model < REORDERING {
            format!("is `reordercoherent`, which needs shader model {REORDERING}")
        } else if resource.has_counter && resource.is_coherent {
            "cannot both have a counter and be `globallycoherent`".into()
        } else if kind.is_structured() && contents_size(resource.handle, &interface.layouts) > ELEMENT_BYTES {
            format!("has elements larger than {ELEMENT_BYTES} bytes")
        } else {
            return None;
        },
    )
}

pub fn check_root_signatures(module: &Module, options: &Options, errors: &mut Vec<Diagnostic>) {
    let interface = &module.interface;
    for subobject in &interface.subobjects {
        if let SubobjectKind::RootSignature { is_local, text } = &subobject.kind
            && let Err(faults) = RootSignature::compile(text, options, RootScope::of(*is_local))
        {
            errors.extend(faults.at(subobject.span));
        }
    }
    for entry in interface.entry_points.values() {
        let Some(written) = &entry.root_signature else { continue };
        match RootSignature::compile(&written.text, options, RootScope::Global) {
            Ok(signature) => {
                written.part.get_or_init(|| signature.serialize().0);
                // A library's resources may be for other entry points, or be bound only when it is linked.
                if !interface.is_library {
                    check_coverage(&signature, written.span, interface, entry, errors);
                }
            }
            Err(faults) => errors.extend(faults.at(written.span)),
        }
    }
}

fn check_coverage(
    signature: &RootSignature,
    span: Span,
    interface: &Interface,
    entry: &EntryPoint,
    errors: &mut Vec<Diagnostic>,
) {
    for range in Resources::new(interface).all() {
        let resource = &interface.resources[range.resource];
        let is_address = matches!(
            Kind::of(resource.handle),
            Kind::CBuffer | Kind::RawBuffer | Kind::StructuredBuffer | Kind::AccelerationStructure
        );
        let needs_table = !is_address || resource.has_counter;
        if let Err(fault) =
            signature.check_covers(stage::visibility(entry.stage), range.registers, needs_table)
        {
            let Registers { class, space, first, .. } = range.registers;
            let binding = format!("`{}` ({}{first}, space{space})", resource.name, class.letter());
            let message = format!("the root signature does not bind {binding}: {fault}");
            errors.push(Diagnostic::error(resource.span, message).note(span, "the root signature is here"));
        }
    }
}
