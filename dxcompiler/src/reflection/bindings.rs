//! A module's resources as Direct3D describes them, and the look-ups that shaders and functions share.

use std::ffi::CString;
use std::sync::Arc;

use hlslc::reflection::{Class, Dimension, Family, Norm, ResourceInfo, Scalar, Shape};

use super::buffers::{self, BufferView, NO_BUFFER, NO_VARIABLE, VariableView};
use super::descriptions::BindingDesc;
use super::node::{Node, name};
use crate::abi::{HResult, NarrowText, Out, answer};

pub struct BindingView {
    name: CString,
    description: BindingDesc,
    class: Class,
    buffer: Option<Arc<Node<BufferView>>>,
}

/// The views of `resources`, which are grouped by class.
pub fn views(resources: &[ResourceInfo]) -> Arc<[BindingView]> {
    let classes = resources.chunk_by(|a, b| a.kind.class == b.kind.class);
    let view = |(resource, id): (&ResourceInfo, u32)| {
        let name = name(&resource.name);
        let description = describe(resource, &name, id);
        BindingView { name, description, class: resource.kind.class, buffer: buffers::buffer(resource) }
    };
    classes.flat_map(|class| class.iter().zip(0..)).map(view).collect()
}

/// The resources that a shader or a function uses. Look-ups by name see all of the module's.
pub struct BindingTable {
    all: Arc<[BindingView]>,
    /// Positions in `all`.
    used: Vec<usize>,
    /// The positions of the used resources that have a buffer.
    buffers: Vec<usize>,
}

impl BindingTable {
    pub fn new(all: Arc<[BindingView]>, used: &[usize]) -> Self {
        let mut buffers = Vec::from_iter(used.iter().copied().filter(|&index| all[index].buffer.is_some()));
        buffers.sort_by_key(|&index| [Class::Cbv, Class::Uav].map(|class| all[index].class != class));
        BindingTable { all, used: used.into(), buffers }
    }

    /// The numbers of buffers and of bindings.
    pub fn counts(&self) -> (u32, u32) {
        (self.buffers.len() as u32, self.used.len() as u32)
    }

    pub fn buffer(&self, index: u32) -> &Node<BufferView> {
        self.buffers
            .get(index as usize)
            .and_then(|&index| self.all[index].buffer.as_deref())
            .unwrap_or(&NO_BUFFER)
    }

    fn all_buffers(&self) -> impl Iterator<Item = &Node<BufferView>> {
        self.all.iter().filter_map(|binding| binding.buffer.as_deref())
    }

    pub fn buffer_named(&self, name: NarrowText) -> &Node<BufferView> {
        let has_name = |buffer: &&Node<BufferView>| {
            buffer.state.as_ref().is_some_and(|it| Some(&*it.name) == name.get())
        };
        self.all_buffers().find(has_name).unwrap_or(&NO_BUFFER)
    }

    pub fn variable_named(&self, name: NarrowText) -> &Node<VariableView> {
        self.all_buffers().find_map(|buffer| buffer.variable_named(name.get())).unwrap_or(&NO_VARIABLE)
    }

    pub fn describe(&self, index: u32, out: Out<BindingDesc>) -> HResult {
        answer(|| {
            let &index = self.used.get(index as usize).ok_or(HResult::INVALID_ARGUMENT)?;
            out.set(HResult::INVALID_ARGUMENT, self.all[index].description)
        })
    }

    pub fn describe_named(&self, name: NarrowText, out: Out<BindingDesc>) -> HResult {
        answer(|| {
            let name = name.get().ok_or(HResult::INVALID_ARGUMENT)?;
            let binding = self.all.iter().find(|binding| *binding.name == *name).ok_or(HResult::NOT_FOUND)?;
            out.set(HResult::INVALID_ARGUMENT, binding.description)
        })
    }
}

fn describe(resource: &ResourceInfo, name: &CString, id: u32) -> BindingDesc {
    // FXC gave an unbounded array of constant buffers another count than any other, and DXC follows it.
    let unbounded = if resource.kind.class == Class::Cbv { u32::MAX } else { 0 };
    BindingDesc {
        name: name.as_ptr(),
        kind: input_type(resource),
        first_register: resource.slot.binding.unwrap_or(u32::MAX),
        count: resource.count().unwrap_or(unbounded),
        flags: flags(resource),
        return_type: return_type(resource),
        dimension: dimension(resource.kind.family),
        samples: samples(resource),
        space: resource.slot.set.unwrap_or(0),
        id,
    }
}

/// `D3D_SHADER_INPUT_TYPE`. As in DXC, append and consume buffers are structured buffers with a counter.
fn input_type(resource: &ResourceInfo) -> u32 {
    let (kind, is_writable) = (resource.kind, resource.kind.is_writable());
    match kind.family {
        Family::Constant if kind.class == Class::Cbv => 0,
        Family::Constant => 1,
        Family::Sampler { .. } => 3,
        Family::Raw if is_writable => 8,
        Family::Raw => 7,
        Family::AccelerationStructure => 12,
        Family::Feedback(_) => 13,
        _ if kind.is_structured() && resource.counter.is_some() => 11,
        _ if kind.is_structured() && is_writable => 6,
        _ if kind.is_structured() => 5,
        _ if is_writable => 4,
        _ => 2,
    }
}

/// `D3D_SHADER_INPUT_FLAGS`.
fn flags(resource: &ResourceInfo) -> u32 {
    const USER_PACKED: u32 = 1;
    const COMPARISON_SAMPLER: u32 = 2;
    /// Two bits hold the number of a texel's components, less one.
    const COMPONENTS_SHIFT: u32 = 2;
    match resource.kind.family {
        Family::Constant => USER_PACKED,
        Family::Sampler { comparison: true } => COMPARISON_SAMPLER,
        _ => resource.texel.map_or(0, |texel| u32::from(texel.form.count() - 1) << COMPONENTS_SHIFT),
    }
}

/// `D3D_RESOURCE_RETURN_TYPE`.
fn return_type(resource: &ResourceInfo) -> u32 {
    const MIXED: u32 = 6;
    match (resource.texel.map(|texel| texel.scalar), resource.norm) {
        _ if matches!(resource.kind.family, Family::Constant | Family::Sampler { .. }) => 0,
        _ if resource.kind.family == Family::AccelerationStructure => 3,
        (_, Some(Norm::Unsigned)) => 1,
        (_, Some(Norm::Signed)) => 2,
        (None | Some(Scalar::Bool), _) => MIXED,
        (Some(Scalar::Double), _) => 7,
        (Some(scalar), _) if scalar.is_float() => 5,
        (Some(scalar), _) if scalar.is_signed() => 3,
        _ => 4,
    }
}

/// `D3D_SRV_DIMENSION`, in which an array follows the shape of its elements.
fn dimension(family: Family) -> u32 {
    match family {
        Family::Texture(Shape { dimension, arrayed, multisampled })
        | Family::Feedback(Shape { dimension, arrayed, multisampled }) => {
            let single = match dimension {
                Dimension::D1 => 2,
                Dimension::D2 if multisampled => 6,
                Dimension::D2 => 4,
                Dimension::D3 => 8,
                Dimension::Cube => 9,
            };
            single + u32::from(arrayed)
        }
        Family::TypedBuffer | Family::Raw | Family::Structured | Family::Append | Family::Consume => 1,
        _ => 0,
    }
}

/// `NumSamples`, which is a structured buffer's stride, and all ones for a texture that is not multisampled.
fn samples(resource: &ResourceInfo) -> u32 {
    match resource.kind.family {
        _ if resource.kind.is_structured() => resource.size,
        Family::Texture(Shape { multisampled: true, .. }) => resource.samples,
        Family::Constant | Family::Sampler { .. } | Family::Raw => 0,
        _ => u32::MAX,
    }
}
