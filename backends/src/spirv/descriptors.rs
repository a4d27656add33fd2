//! Resources as descriptor variables, which are declared when first used.
//!
//! Vulkan has no arrays of arrays of descriptors, so several dimensions become one. A descriptor heap
//! is an unbounded array for each type that is taken from it, all at one binding.

use codegen::ir::interface::{HandleType, Heaps, Resource};
use codegen::ir::{Flags, Opcode, ResourceId, Type, Value};
use config::Descriptor;
use rspirv::dr::Operand;
use rspirv::spirv::{Capability, Decoration, Dim, ImageFormat, Op, StorageClass, Word};
use rustc_hash::FxHashMap;
use stdlib::{Class, Dimension, Family, Scalar, Stages};

use super::memory::Chain;
use super::ordering::Sharing;
use super::types::Stored;
use super::writer::Ids;
use super::{Emitter, formats, names};

/// The variables that have been declared for resources and their counters.
#[derive(Default)]
pub struct Descriptors {
    variables: FxHashMap<HandleVariable, DescriptorVariable>,
    counters: FxHashMap<HandleVariable, Word>,
}

/// The variable that a handle is, or is an element of.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum HandleVariable {
    Binding(ResourceId),
    Heap(HandleType),
}

#[derive(Clone)]
struct DescriptorVariable {
    id: Word,
    class: StorageClass,
    /// The type of one descriptor.
    element: Word,
    /// What a buffer holds.
    block: Stored,
    image: Option<ImageType>,
    sharing: Sharing,
}

/// An `OpTypeImage`, and what its accesses need to know of it.
#[derive(Clone, Copy)]
pub struct ImageType {
    pub id: Word,
    /// The type of the components that accesses to the image read and write.
    pub scalar: Scalar,
    pub format: ImageFormat,
    /// Whether the format is from an attribute, and so need not match the texel type.
    pub is_format_given: bool,
    /// Whether its descriptor has a sampler too.
    pub is_combined: bool,
}

/// The one descriptor that a handle in the IR stands for.
pub struct BoundHandle {
    pub ty: HandleType,
    pub chain: Chain,
    /// The SPIR-V type of `chain`.
    pub element: Word,
    pub image: Option<ImageType>,
    source: HandleVariable,
}

fn non_uniform_capability(ty: HandleType) -> Capability {
    use Capability::*;
    match (ty.kind.family, ty.kind.class) {
        (Family::Texture(_), Class::Uav) => StorageImageArrayNonUniformIndexing,
        (Family::Texture(_) | Family::Sampler { .. }, _) => SampledImageArrayNonUniformIndexing,
        (Family::TypedBuffer, Class::Uav) => StorageTexelBufferArrayNonUniformIndexing,
        (Family::TypedBuffer, _) => UniformTexelBufferArrayNonUniformIndexing,
        (Family::Subpass { .. }, _) => InputAttachmentArrayNonUniformIndexing,
        (Family::AccelerationStructure, _) => ShaderNonUniform,
        (_, Class::Cbv) => UniformBufferArrayNonUniformIndexing,
        _ => StorageBufferArrayNonUniformIndexing,
    }
}

impl<'a> Emitter<'a> {
    pub(super) fn handle(&mut self, handle: Value) -> BoundHandle {
        let ty = self.module.types.handle(self.ty(handle)).expect("the operand is a handle");
        let (source, index) = self.resolve(handle);
        let is_non_uniform = index.is_some() && self.function[handle].flags.contains(Flags::NON_UNIFORM);
        let DescriptorVariable { id, class, element, block, image, sharing } =
            self.descriptor_variable(source);
        if is_non_uniform {
            self.w.require(non_uniform_capability(ty));
        }
        let indices = Ids::from_iter(index);
        let chain = Chain { indices, is_non_uniform, sharing, ..Chain::new(id, class, Type::VOID, block) };
        BoundHandle { ty, chain, element, image, source }
    }

    /// Where a handle or an array of them comes from, and its index as if all dimensions were one.
    fn resolve(&mut self, handle: Value) -> (HandleVariable, Option<Word>) {
        let heap_type = self.module.types.handle(self.ty(handle));
        match (self.function[handle].opcode, self.function.operands(handle), heap_type) {
            (Opcode::Binding(resource), ..) => (HandleVariable::Binding(resource), None),
            (Opcode::Op(stdlib::Op::HeapHandle), &[index], Some(ty)) => {
                (HandleVariable::Heap(ty), Some(self.index(index)))
            }
            (Opcode::Extract, &[array, index], _) => {
                let (source, outer) = self.resolve(array);
                let (inner, length) = (self.index(index), self.part_count(self.ty(array)));
                (source, Some(outer.map_or(inner, |outer| self.scale_and_add(outer, length, inner))))
            }
            _ => unreachable!("the rules demand that a handle comes from a binding or a heap"),
        }
    }

    /// Whether `sampler` is the other half of the combined image sampler `texture`.
    pub(super) fn share_descriptor(&self, texture: Value, sampler: Value) -> bool {
        let combined_place = |handle| match self.function[self.function.root(handle)].opcode {
            Opcode::Binding(id) if self.interface.resources[id].vulkan.is_combined_image_sampler => {
                self.interface.resources[id].place
            }
            _ => None,
        };
        combined_place(sampler).is_some_and(|place| combined_place(texture) == Some(place))
    }

    /// A constant buffer's struct, or another buffer's array, as a value of type `ty`.
    pub(super) fn contents(&mut self, handle: Value, ty: Type) -> Chain {
        let handle = self.handle(handle);
        let chain = if handle.ty.kind.family == Family::Constant {
            handle.chain
        } else {
            self.part(&handle.chain, 0)
        };
        Chain { ty, ..chain }
    }

    pub(super) fn counter(&mut self, handle: Value) -> Chain {
        let BoundHandle { mut chain, source, .. } = self.handle(handle);
        chain.variable = self.counter_variable(source);
        chain.indices.push(self.uint(0));
        chain
    }

    /// Declares a resource whether or not the code uses it, for `-fspv-preserve-bindings`.
    pub(super) fn preserve(&mut self, id: ResourceId) {
        let resource = &self.interface.resources[id];
        let is_sampler = matches!(resource.handle.kind.family, Family::Sampler { .. });
        let is_foreign = resource.vulkan.is_shader_record && !Stages::RAYS.has(self.entry().stage);
        if !(is_foreign || is_sampler && resource.vulkan.is_combined_image_sampler) {
            let variable = self.descriptor_variable(HandleVariable::Binding(id));
            self.w.pinned.push(variable.id);
        }
        if resource.counter_place.is_some() {
            let counter = self.counter_variable(HandleVariable::Binding(id));
            self.w.pinned.push(counter);
        }
    }

    fn resource(&self, source: HandleVariable) -> (HandleType, Option<&'a Resource>) {
        match source {
            HandleVariable::Binding(id) => {
                (self.interface.resources[id].handle, Some(&self.interface.resources[id]))
            }
            HandleVariable::Heap(ty) => (ty, None),
        }
    }

    fn descriptor_variable(&mut self, source: HandleVariable) -> DescriptorVariable {
        if let Some(variable) = self.descriptors.variables.get(&source) {
            return variable.clone();
        }
        let (ty, resource) = self.resource(source);
        let mut variable = self.descriptor_type(ty, resource);
        let is_sampler = ty.kind.class == Class::Sampler;
        let (name, place) = match resource {
            Some(resource) => (resource.name.as_str(), resource.place),
            None if is_sampler => ("SamplerDescriptorHeap", self.interface.heap(Heaps::SAMPLERS)),
            None => ("ResourceDescriptorHeap", self.interface.heap(Heaps::RESOURCES)),
        };
        // A decoration can only name a counter that is declared before its buffer.
        let names_counter =
            self.options.vulkan.reflect && resource.is_some_and(|resource| resource.counter_place.is_some());
        let counter = names_counter.then(|| self.counter_variable(source));
        variable.id = self.bound_variable(name, variable.class, variable.element, resource, place);
        let is_coherent = resource.map_or(self.interface.coherent_types.contains(&ty), |it| it.is_coherent);
        if ty.kind.is_writable() {
            variable.sharing =
                if is_coherent || ty.kind.rasterizer_ordered { Sharing::Coherent } else { Sharing::Ordered };
        }
        if variable.sharing == Sharing::Coherent && !self.w.has_vulkan_model {
            self.w.mark(variable.id, Decoration::Coherent);
        }
        let attachment = resource.and_then(|resource| resource.vulkan.input_attachment);
        if let (Family::Subpass { .. }, Some(index)) = (ty.kind.family, attachment) {
            self.w.decorate(variable.id, Decoration::InputAttachmentIndex, index);
        }
        if self.options.vulkan.reflect
            && let Some(user_type) = names::user_type(ty, resource, &self.interface.layouts)
        {
            self.w.require_extension("SPV_GOOGLE_hlsl_functionality1");
            self.w.require_extension("SPV_GOOGLE_user_type");
            self.w.decorate(variable.id, Decoration::UserTypeGOOGLE, user_type);
        }
        if let Some(counter) = counter {
            self.w.decorate(variable.id, Decoration::CounterBuffer, Operand::IdRef(counter));
            self.w.pinned.extend([variable.id, counter]);
        }
        if let Some(resource) = resource {
            self.require_needs(&resource.vulkan.needs);
            self.apply_decorations(variable.id, None, &resource.vulkan.decorations);
        }
        self.descriptors.variables.insert(source, variable.clone());
        variable
    }

    /// A variable with as many descriptors of type `element` as `resource` has; unbounded for a heap.
    fn bound_variable(
        &mut self,
        name: &str,
        class: StorageClass,
        element: Word,
        resource: Option<&Resource>,
        place: Option<Descriptor>,
    ) -> Word {
        let dimensions = resource.map_or(&[None][..], |resource| &resource.dimensions);
        let length =
            dimensions.iter().try_fold(1u32, |product, &length| Some(product.saturating_mul(length?)));
        if length.is_none() {
            self.w.require(Capability::RuntimeDescriptorArray);
        }
        let pointee = if dimensions.is_empty() { element } else { self.array_type(element, length) };
        let variable = self.w.variable(class, pointee, None);
        self.w.name(variable, name);
        self.w.declarations.extend(resource.map(|resource| (variable, resource.span)));
        if let Some(place) = place {
            self.w.decorate(variable, Decoration::DescriptorSet, place.set);
            self.w.decorate(variable, Decoration::Binding, place.binding);
        }
        variable
    }

    /// The type of one descriptor.
    pub(super) fn handle_type_id(&mut self, ty: HandleType) -> Word {
        self.descriptor_type(ty, None).element
    }

    /// All of a [`DescriptorVariable`] but its id.
    fn descriptor_type(&mut self, ty: HandleType, resource: Option<&Resource>) -> DescriptorVariable {
        let opaque = |element, image| DescriptorVariable {
            id: 0,
            class: StorageClass::UniformConstant,
            element,
            block: Stored::Absent,
            image,
            sharing: Sharing::Private,
        };
        if ty.kind.class == Class::Sampler {
            return opaque(self.w.intern(Op::TypeSampler, None, &[]), None);
        }
        if ty.kind.family == Family::AccelerationStructure {
            return opaque(self.acceleration_structure_type(), None);
        }
        if ty.kind.is_typed() {
            let image = self.image_type(ty, resource);
            return opaque(
                if image.is_combined { self.sampled_image_type(image) } else { image.id },
                Some(image),
            );
        }
        let (class, block) = self.buffer_block(ty, resource);
        DescriptorVariable {
            id: 0,
            class,
            element: self.stored_id(&block),
            block,
            image: None,
            sharing: Sharing::Private,
        }
    }

    fn counter_variable(&mut self, source: HandleVariable) -> Word {
        if let Some(&counter) = self.descriptors.counters.get(&source) {
            return counter;
        }
        let (class, block) = self.counter_block();
        let (_, resource) = self.resource(source);
        let name =
            format!("counter.var.{}", resource.map_or("ResourceDescriptorHeap", |resource| &resource.name));
        let place = resource.map_or(self.interface.heap(Heaps::COUNTERS), |resource| resource.counter_place);
        let counter = self.bound_variable(&name, class, block, resource, place);
        self.descriptors.counters.insert(source, counter);
        counter
    }

    pub(super) fn sampled_image_type(&mut self, image: ImageType) -> Word {
        self.w.intern(Op::TypeSampledImage, None, &[Operand::IdRef(image.id)])
    }

    fn image_type(&mut self, ty: HandleType, resource: Option<&Resource>) -> ImageType {
        let texel = ty.texel.expect("a typed resource has a texel type");
        let scalar = formats::component(texel);
        if scalar.bits() == 64 {
            self.w.require(Capability::Int64ImageEXT);
        }
        let (dim, arrayed, multisampled) = match ty.kind.family {
            Family::Texture(shape) => {
                let dim = match shape.dimension {
                    Dimension::D1 => Dim::Dim1D,
                    Dimension::D2 => Dim::Dim2D,
                    Dimension::D3 => Dim::Dim3D,
                    Dimension::Cube => Dim::DimCube,
                };
                (dim, shape.arrayed, shape.multisampled)
            }
            Family::Subpass { multisampled } => (Dim::DimSubpassData, false, multisampled),
            _ => (Dim::DimBuffer, false, false),
        };
        let is_writable = ty.kind.is_writable();
        let needs = [
            (Capability::Image1D, is_writable && dim == Dim::Dim1D),
            (Capability::ImageBuffer, is_writable && dim == Dim::DimBuffer),
            (Capability::StorageImageMultisample, is_writable && multisampled),
            (Capability::ImageMSArray, is_writable && multisampled && arrayed),
            (Capability::SampledCubeArray, dim == Dim::DimCube && arrayed),
        ];
        needs.iter().filter(|need| need.1).for_each(|need| self.w.require(need.0));

        let format = formats::declared(ty, resource, self.options);
        // Whether it is a depth image is unknown, which is 2. Sampled is 1, or 2 for use without a sampler.
        let sampled = if is_writable || dim == Dim::DimSubpassData { 2 } else { 1 };
        let mut operands = vec![Operand::IdRef(self.type_id(Type::scalar(scalar))), dim.into()];
        operands.extend([2, arrayed.into(), multisampled.into(), sampled].map(Operand::LiteralBit32));
        operands.push(format.into());
        let wants_sampler =
            ty.kind.has_sampler || resource.is_some_and(|resource| resource.vulkan.is_combined_image_sampler);
        let is_combined = wants_sampler && sampled == 1 && dim != Dim::DimBuffer;
        ImageType {
            id: self.w.intern(Op::TypeImage, None, &operands),
            scalar,
            format,
            is_format_given: formats::given(resource).is_some(),
            is_combined,
        }
    }
}
