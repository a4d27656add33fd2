//! `ID3D12ShaderReflectionConstantBuffer` and `ID3D12ShaderReflectionVariable`.
//!
//! A structured buffer counts as a constant buffer here, with one variable that is its element.

use std::ffi::{CStr, CString};
use std::sync::{Arc, Weak};

use hlslc::reflection::{Class, Family, ResourceInfo, TypeInfo};

use super::descriptions::{BufferDesc, VariableDesc};
use super::node::{Node, name};
use super::types::{NO_TYPE, TypeView};
use crate::abi::{HResult, NarrowText, Out};
use crate::object::{Method, methods};

/// `D3D_CBUFFER_TYPE`.
const CBUFFER: u32 = 0;
const TBUFFER: u32 = 1;
const STRUCTURED: u32 = 3;

pub struct BufferView {
    pub name: CString,
    kind: u32,
    size: u32,
    variables: Vec<Node<VariableView>>,
}

pub struct VariableView {
    name: CString,
    offset: u32,
    size: u32,
    is_used: bool,
    ty: Node<TypeView>,
    buffer: Weak<Node<BufferView>>,
}

const BUFFER_METHODS: &[Method] = methods![describe_buffer, get_variable_by_index, get_variable_by_name];
const VARIABLE_METHODS: &[Method] = methods![describe_variable, get_type, get_buffer, get_interface_slot];

pub static NO_BUFFER: Node<BufferView> = Node::new(BUFFER_METHODS, None);
pub static NO_VARIABLE: Node<VariableView> = Node::new(VARIABLE_METHODS, None);

/// The view of a resource's contents, if it is a constant or a structured buffer.
pub fn buffer(resource: &ResourceInfo) -> Option<Arc<Node<BufferView>>> {
    const ROW: u32 = 16;
    let padded = resource.size.checked_next_multiple_of(ROW).unwrap_or(u32::MAX);
    let (kind, size, suffix) = match (resource.kind.family, resource.kind.class) {
        (Family::Constant, Class::Cbv) => (CBUFFER, padded, String::new()),
        (Family::Constant, _) => (TBUFFER, padded, String::new()),
        _ if resource.kind.is_structured() => {
            (STRUCTURED, resource.size, "[0]".repeat(resource.dimensions.len()))
        }
        _ => return None,
    };
    Some(Arc::new_cyclic(|itself| {
        let (name, variables) = (name(&format!("{}{suffix}", resource.name)), variables(resource, itself));
        Node::new(BUFFER_METHODS, Some(BufferView { name, kind, size, variables }))
    }))
}

fn variables(resource: &ResourceInfo, buffer: &Weak<Node<BufferView>>) -> Vec<Node<VariableView>> {
    let variable = |own_name: &str, offset, is_used, ty: TypeView| {
        let (name, size, buffer) = (name(own_name), ty.size, buffer.clone());
        Node::new(
            VARIABLE_METHODS,
            Some(VariableView { name, offset, size, is_used, ty: ty.into_node(), buffer }),
        )
    };
    match &resource.contents {
        contents if resource.kind.is_structured() => {
            let mut element = match contents {
                Some(TypeInfo::Array { element, .. }) => TypeView::new(element),
                _ => TypeView::default(),
            };
            element.size = resource.size;
            vec![variable("$Element", 0, true, element)]
        }
        Some(TypeInfo::Struct(block)) if resource.is_block => {
            let members = block.members.iter();
            members
                .map(|it| variable(&it.name, it.offset, it.is_used != Some(false), TypeView::new(&it.ty)))
                .collect()
        }
        // Like FXC, DXC gives the struct of an array of constant buffers one element.
        Some(ty) if !resource.dimensions.is_empty() => {
            vec![variable(&resource.name, 0, true, TypeView::new(ty).repeated(1))]
        }
        Some(ty) => vec![variable(&resource.name, 0, true, TypeView::new(ty))],
        None => Vec::new(),
    }
}

impl Node<BufferView> {
    fn variables(&self) -> &[Node<VariableView>] {
        self.state.as_ref().map_or(&[], |buffer| &buffer.variables)
    }

    pub fn variable_named(&self, name: Option<&CStr>) -> Option<&Node<VariableView>> {
        self.variables()
            .iter()
            .find(|variable| variable.state.as_ref().is_some_and(|it| Some(&*it.name) == name))
    }
}

extern "system" fn describe_buffer(this: &Node<BufferView>, out: Out<BufferDesc>) -> HResult {
    this.describe(out, |&BufferView { ref name, kind, size, ref variables }| BufferDesc {
        name: name.as_ptr(),
        kind,
        variables: variables.len() as u32,
        size,
        flags: 0,
    })
}

extern "system" fn get_variable_by_index(this: &Node<BufferView>, index: u32) -> &Node<VariableView> {
    this.variables().get(index as usize).unwrap_or(&NO_VARIABLE)
}

extern "system" fn get_variable_by_name<'a>(
    this: &'a Node<BufferView>,
    name: NarrowText,
) -> &'a Node<VariableView> {
    this.variable_named(name.get()).unwrap_or(&NO_VARIABLE)
}

extern "system" fn describe_variable(this: &Node<VariableView>, out: Out<VariableDesc>) -> HResult {
    const USED: u32 = 2;
    this.describe(out, |variable| VariableDesc {
        name: variable.name.as_ptr(),
        offset: variable.offset,
        size: variable.size,
        flags: if variable.is_used { USED } else { 0 },
        default: std::ptr::null(),
        first_texture: u32::MAX,
        textures: 0,
        first_sampler: u32::MAX,
        samplers: 0,
    })
}

extern "system" fn get_type(this: &Node<VariableView>) -> &Node<TypeView> {
    this.state.as_ref().map_or(&NO_TYPE, |variable| &variable.ty)
}

extern "system" fn get_buffer(this: &Node<VariableView>) -> *const Node<BufferView> {
    this.state.as_ref().map_or(&raw const NO_BUFFER, |variable| variable.buffer.as_ptr())
}

/// `GetInterfaceSlot`, which finds none: DXIL has no interfaces.
extern "system" fn get_interface_slot(_: &Node<VariableView>, _index: u32) -> u32 {
    u32::MAX
}
