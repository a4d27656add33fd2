//! `ID3D12ShaderReflection`.

use std::ffi::CString;

use hlslc::reflection::{ParameterInfo, Reflection, Scalar, Stage};

use super::bindings::{self, BindingTable};
use super::buffers::{BufferView, VariableView};
use super::descriptions::{self, BindingDesc, ParameterDesc, ShaderDesc};
use super::node::{Node, name};
use crate::abi::{HResult, NarrowText, Out, answer};
use crate::ids;
use crate::object::{ComClass, Face, View, view};

pub struct ShaderView {
    description: ShaderDesc,
    _creator: CString,
    bindings: BindingTable,
    inputs: SignatureView,
    outputs: SignatureView,
    patch_constants: SignatureView,
    geometry_input: u32,
    is_per_sample: bool,
    threads: [u32; 3],
    requires: u64,
}

/// A description of each row of each parameter, and the semantics that those point to.
#[derive(Default)]
struct SignatureView {
    rows: Vec<ParameterDesc>,
    semantics: Vec<CString>,
}

/// `D3D_REGISTER_COMPONENT_TYPE` and `D3D_MIN_PRECISION`.
fn component(scalar: Scalar) -> (u32, u32) {
    const UINT: u32 = 1;
    const INT: u32 = 2;
    const FLOAT: u32 = 3;
    match scalar {
        Scalar::Bool | Scalar::Uint => (UINT, 0),
        Scalar::Int => (INT, 0),
        Scalar::Float => (FLOAT, 0),
        Scalar::Min16Float | Scalar::Float16 => (FLOAT, 1),
        Scalar::Min16Int | Scalar::Int16 => (INT, 4),
        Scalar::Min16Uint | Scalar::Uint16 => (UINT, 5),
        _ => (0, 0),
    }
}

impl SignatureView {
    fn inputs(parameters: &[ParameterInfo]) -> Option<Self> {
        Self::new(parameters, |used| used)
    }

    fn outputs(parameters: &[ParameterInfo]) -> Option<Self> {
        Self::new(parameters, |used| !used & 0xF)
    }

    fn new(parameters: &[ParameterInfo], read_write_mask: fn(u8) -> u8) -> Option<Self> {
        let mut view = SignatureView::default();
        for parameter in parameters {
            let (place, (component_type, min_precision)) =
                (parameter.direct3d?, component(parameter.ty.scalar));
            let semantic = match parameter.is_system_value {
                true => name(&parameter.semantic.to_ascii_uppercase()),
                false => name(&parameter.semantic),
            };
            view.rows.extend(parameter.indices.iter().zip(0..).map(|(&index, row)| ParameterDesc {
                semantic: semantic.as_ptr(),
                index,
                register: place.register.unwrap_or(u32::MAX).wrapping_add(row),
                system_value: place.system_value,
                component_type,
                mask: place.mask,
                read_write_mask: read_write_mask(place.used_mask),
                stream: parameter.stream,
                min_precision,
            }));
            view.semantics.push(semantic);
        }
        Some(view)
    }

    fn describe(&self, index: u32, out: Out<ParameterDesc>) -> HResult {
        answer(|| {
            out.set(
                HResult::INVALID_ARGUMENT,
                *self.rows.get(index as usize).ok_or(HResult::INVALID_ARGUMENT)?,
            )
        })
    }
}

impl ShaderView {
    /// The view of a shader. `None` unless `reflection` was read from a shader's container.
    pub fn new(reflection: &Reflection) -> Option<Self> {
        let (container, entry) = (reflection.container.as_ref()?, reflection.entry_points.first()?);
        let (stage, facts) = (entry.stage?, entry.direct3d.as_ref()?);
        let bindings = BindingTable::new(bindings::views(&reflection.resources), &facts.resources);
        let (inputs, outputs) =
            (SignatureView::inputs(&entry.inputs)?, SignatureView::outputs(&entry.outputs)?);
        // DXC gives even a domain shader's the masks of outputs.
        let patch_constants = SignatureView::outputs(&entry.patch_constants)?;
        let (creator, (constant_buffers, bound_resources)) = (name(&container.creator), bindings.counts());
        let description = ShaderDesc {
            version: descriptions::version(stage as u32, container.model.0),
            creator: creator.as_ptr(),
            constant_buffers,
            bound_resources,
            input_parameters: inputs.rows.len() as u32,
            output_parameters: outputs.rows.len() as u32,
            patch_constant_parameters: patch_constants.rows.len() as u32,
            instructions: container.instructions,
            output_topology: facts.output_topology,
            max_vertices: facts.max_vertices,
            input_primitive: facts.input_primitive,
            instances: facts.instances,
            control_points: facts.control_points,
            tessellator_output: facts.tessellator_output,
            partitioning: facts.partitioning,
            domain: facts.domain,
            ..ShaderDesc::default()
        };
        let is_per_sample =
            entry.inputs.iter().any(|input| input.direct3d.is_some_and(|it| it.is_per_sample));
        Some(ShaderView {
            description,
            _creator: creator,
            bindings,
            inputs,
            outputs,
            patch_constants,
            geometry_input: if stage == Stage::Geometry { facts.input_primitive } else { 0 },
            is_per_sample: is_per_sample && stage == Stage::Pixel,
            threads: entry.thread_group_size.unwrap_or_default(),
            requires: facts.requires,
        })
    }
}

impl ComClass for ShaderView {
    const VIEWS: &'static [View] = &[view!(
        [ids::SHADER_REFLECTION],
        [
            get_description,
            get_buffer_by_index,
            get_buffer_by_name,
            get_binding,
            get_input,
            get_output,
            get_patch_constant,
            get_variable_by_name,
            get_binding_by_name,
            count_nothing, // Instructions that are `mov`,
            count_nothing, // `movc`,
            count_nothing, // conversions
            count_nothing, // or bitwise.
            get_geometry_input,
            is_per_sample,
            count_nothing, // Slots for interfaces.
            get_min_feature_level,
            get_thread_group_size,
            get_requirements,
        ]
    )];
}

type This<'a> = &'a Face<ShaderView>;

extern "system" fn get_description(this: This, out: Out<ShaderDesc>) -> HResult {
    answer(|| out.set(HResult::POINTER, this.description))
}

extern "system" fn get_buffer_by_index(this: This<'_>, index: u32) -> &Node<BufferView> {
    this.bindings.buffer(index)
}

extern "system" fn get_buffer_by_name<'a>(this: This<'a>, name: NarrowText) -> &'a Node<BufferView> {
    this.bindings.buffer_named(name)
}

extern "system" fn get_binding(this: This, index: u32, out: Out<BindingDesc>) -> HResult {
    this.bindings.describe(index, out)
}

extern "system" fn get_input(this: This, index: u32, out: Out<ParameterDesc>) -> HResult {
    this.inputs.describe(index, out)
}

extern "system" fn get_output(this: This, index: u32, out: Out<ParameterDesc>) -> HResult {
    this.outputs.describe(index, out)
}

extern "system" fn get_patch_constant(this: This, index: u32, out: Out<ParameterDesc>) -> HResult {
    this.patch_constants.describe(index, out)
}

extern "system" fn get_variable_by_name<'a>(this: This<'a>, name: NarrowText) -> &'a Node<VariableView> {
    this.bindings.variable_named(name)
}

extern "system" fn get_binding_by_name(this: This, name: NarrowText, out: Out<BindingDesc>) -> HResult {
    this.bindings.describe_named(name, out)
}

/// Counts something that only shader model 5 had.
extern "system" fn count_nothing(_: This) -> u32 {
    0
}

extern "system" fn get_geometry_input(this: This) -> u32 {
    this.geometry_input
}

extern "system" fn is_per_sample(this: This) -> u32 {
    this.is_per_sample.into()
}

extern "system" fn get_min_feature_level(_: This, out: Out<u32>) -> HResult {
    const LEVEL_12_0: u32 = 0xC000;
    answer(|| out.set(HResult::POINTER, LEVEL_12_0))
}

/// Returns the number of threads in the group.
extern "system" fn get_thread_group_size(this: This, x: Out<u32>, y: Out<u32>, z: Out<u32>) -> u32 {
    [x, y, z].into_iter().zip(this.threads).for_each(|(out, size)| out.set_if_wanted(size));
    this.threads.into_iter().fold(1, u32::wrapping_mul)
}

extern "system" fn get_requirements(this: This) -> u64 {
    this.requires
}
