//! Resources as descriptor variables, which are declared when first used.
//!
//! Vulkan has no arrays of arrays of descriptors, so several dimensions become one. A descriptor heap
//! is an unbounded array for each type that is taken from it, all at one binding.

use codegen::ir::interface::{HandleType, Layout, Member, Resource};
use codegen::ir::{Opcode, ResourceId, Type, Value};
use config::Descriptor;
use rspirv::dr::Operand;
use rspirv::spirv::{Capability, Decoration, Dim, ImageFormat, Op, StorageClass, Word};
use rustc_hash::FxHashMap;
use stdlib::{Class, Dimension, Family, Numeric, Scalar};

use super::memory::Place;
use super::types::Stored;
use super::writer::{Ids, references};
use super::{Emitter, Fallible};

#[derive(Default)]
pub struct Declared {
    variables: FxHashMap<Source, Variable>,
    counters: FxHashMap<Source, Word>,
    /// The block type of each kind of buffer, and of push constants.
    blocks: FxHashMap<(HandleType, bool), Stored>,
    counter_block: Option<Word>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Source {
    Binding(ResourceId),
    Heap(HandleType),
}

#[derive(Clone)]
struct Variable {
    id: Word,
    class: StorageClass,
    /// The type of one descriptor.
    element: Word,
    /// What a buffer holds.
    block: Stored,
    image: Option<Image>,
}

/// An image's type.
#[derive(Clone, Copy)]
pub struct Image {
    pub id: Word,
    /// The type of the components that it reads and writes.
    pub scalar: Scalar,
    pub format: ImageFormat,
    /// Whether the format is from an attribute, and so need not match the texel type.
    pub is_format_given: bool,
    /// Whether its descriptor has a sampler too.
    pub is_combined: bool,
}

/// One descriptor.
pub struct Handle {
    pub ty: HandleType,
    pub place: Place,
    /// The SPIR-V type of `place`.
    pub element: Word,
    pub image: Option<Image>,
    source: Source,
}

/// `vk::image_format`'s names, in the order of SPIR-V's numbers.
const FORMATS: &str = "unknown rgba32f rgba16f r32f rgba8 rgba8snorm rg32f rg16f r11g11b10f r16f rgba16 rgb10a2 \
    rg16 rg8 r16 r8 rgba16snorm rg16snorm rg8snorm r16snorm r8snorm rgba32i rgba16i rgba8i r32i rg32i rg16i rg8i \
    r16i r8i rgba32ui rgba16ui rgba8ui r32ui rgb10a2ui rg32ui rg16ui rg8ui r16ui r8ui r64ui r64i";

/// The format that a storage image or a texel buffer is taken to have.
fn inferred_format(texel: Numeric) -> ImageFormat {
    use ImageFormat::*;
    let [one, two, four] = match texel.scalar {
        Scalar::Float => [R32f, Rg32f, Rgba32f],
        Scalar::Int => [R32i, Rg32i, Rgba32i],
        Scalar::Uint => [R32ui, Rg32ui, Rgba32ui],
        Scalar::Half | Scalar::Min16Float => [R16f, Rg16f, Rgba16f],
        Scalar::Min16Int => [R16i, Rg16i, Rgba16i],
        Scalar::Min16Uint => [R16ui, Rg16ui, Rgba16ui],
        Scalar::Int64 => [R64i, Unknown, Unknown],
        Scalar::Uint64 => [R64ui, Unknown, Unknown],
        _ => return Unknown,
    };
    match texel.form.count() {
        1 => one,
        2 => two,
        4 => four,
        _ => Unknown,
    }
}

fn non_uniform_capability(ty: HandleType) -> Capability {
    use Capability::*;
    match (ty.kind.family, ty.kind.class) {
        (Family::Texture(_), Class::Uav) => StorageImageArrayNonUniformIndexing,
        (Family::Texture(_) | Family::Sampler { .. }, _) => SampledImageArrayNonUniformIndexing,
        (Family::TypedBuffer, Class::Uav) => StorageTexelBufferArrayNonUniformIndexing,
        (Family::TypedBuffer, _) => UniformTexelBufferArrayNonUniformIndexing,
        (Family::Subpass { .. }, _) => InputAttachmentArrayNonUniformIndexing,
        (_, Class::Cbv) => UniformBufferArrayNonUniformIndexing,
        _ => StorageBufferArrayNonUniformIndexing,
    }
}

impl<'a> Emitter<'a> {
    pub(super) fn handle(&mut self, handle: Value) -> Fallible<Handle> {
        let ty = self.module.types.handle(self.ty(handle)).expect("the operand is a handle");
        let (source, index, is_non_uniform) = self.resolve(handle)?;
        let Variable { id, class, element, block, image } = self.descriptor_variable(source)?;
        if is_non_uniform {
            self.w.require(non_uniform_capability(ty));
        }
        let indices = Ids::from_iter(index);
        let place = Place { variable: id, class, indices, ty: Type::VOID, stored: block, is_non_uniform };
        Ok(Handle { ty, place, element, image, source })
    }

    /// Where a handle or an array of them comes from, its flat index, and whether that may differ between lanes.
    fn resolve(&mut self, handle: Value) -> Fallible<(Source, Option<Word>, bool)> {
        match (self.function[handle].opcode, self.function.operands(handle)) {
            (Opcode::Binding(resource), _) => Ok((Source::Binding(resource), None, false)),
            (Opcode::Op(stdlib::Op::HeapHandle), &[index]) => {
                let ty = self.module.types.handle(self.ty(handle)).ok_or_else(|| self.unresolved())?;
                Ok((Source::Heap(ty), Some(self.index(index)), self.non_uniform.contains(&index)))
            }
            (Opcode::Extract, &[array, index]) => {
                let (source, outer, is_non_uniform) = self.resolve(array)?;
                let (inner, length) = (self.index(index), self.part_count(self.ty(array)));
                let flat = outer.map_or(inner, |outer| self.scale_and_add(outer, length, inner));
                Ok((source, Some(flat), is_non_uniform || self.non_uniform.contains(&index)))
            }
            _ => Err(self.unresolved()),
        }
    }

    /// A constant buffer's struct, or another buffer's array, as a value of type `ty`.
    pub(super) fn contents(&mut self, handle: Value, ty: Type) -> Fallible<Place> {
        let handle = self.handle(handle)?;
        let place = if handle.ty.kind.family == Family::Constant {
            handle.place
        } else {
            self.part(&handle.place, 0)
        };
        Ok(Place { ty, ..place })
    }

    pub(super) fn counter(&mut self, handle: Value) -> Fallible<Place> {
        let Handle { mut place, source, .. } = self.handle(handle)?;
        place.variable = self.counter_variable(source);
        place.indices.push(self.uint(0));
        Ok(place)
    }

    /// Declares a resource that the code may not use.
    pub(super) fn preserve(&mut self, id: ResourceId) -> Fallible<()> {
        let resource = &self.interface.resources[id];
        let is_sampler = matches!(resource.handle.kind.family, Family::Sampler { .. });
        if !(is_sampler && resource.vulkan.is_combined_image_sampler) {
            let variable = self.descriptor_variable(Source::Binding(id))?;
            self.w.pinned.push(variable.id);
        }
        if resource.counter_place.is_some() {
            let counter = self.counter_variable(Source::Binding(id));
            self.w.pinned.push(counter);
        }
        Ok(())
    }

    fn resource(&self, source: Source) -> (HandleType, Option<&'a Resource>) {
        match source {
            Source::Binding(id) => (self.interface.resources[id].handle, Some(&self.interface.resources[id])),
            Source::Heap(ty) => (ty, None),
        }
    }

    fn descriptor_variable(&mut self, source: Source) -> Fallible<Variable> {
        if let Some(variable) = self.descriptors.variables.get(&source) {
            return Ok(variable.clone());
        }
        let (ty, resource) = self.resource(source);
        let mut variable = self.descriptor_type(ty, resource)?;
        let is_sampler = ty.kind.class == Class::Sampler;
        let (name, place) = match resource {
            Some(resource) => (resource.name.as_str(), resource.place),
            None if is_sampler => ("SamplerDescriptorHeap", self.interface.heaps[1]),
            None => ("ResourceDescriptorHeap", self.interface.heaps[0]),
        };
        let place = place.filter(|_| variable.class != StorageClass::PushConstant);
        // A decoration can only name a counter that is declared before its buffer.
        let names_counter =
            self.options.vulkan.reflect && resource.is_some_and(|resource| resource.counter_place.is_some());
        let counter = names_counter.then(|| self.counter_variable(source));
        variable.id = self.bound_variable(name, variable.class, variable.element, resource, place);
        let is_coherent = resource.map_or(self.interface.coherent_types.contains(&ty), |it| it.is_coherent);
        if is_coherent || ty.kind.rasterizer_ordered {
            self.w.mark(variable.id, Decoration::Coherent);
        }
        if let Family::Subpass { .. } = ty.kind.family {
            let index = resource.and_then(|resource| resource.vulkan.input_attachment);
            let index =
                index.ok_or_else(|| self.error("a subpass input needs [[vk::input_attachment_index]]"))?;
            self.w.decorate(variable.id, Decoration::InputAttachmentIndex, index);
        }
        if self.options.vulkan.reflect && !is_sampler {
            self.w.extensions.extend(["SPV_GOOGLE_hlsl_functionality1", "SPV_GOOGLE_user_type"]);
            self.w.decorate(variable.id, Decoration::UserTypeGOOGLE, self.user_type(ty));
        }
        if let Some(counter) = counter {
            self.w.decorate(variable.id, Decoration::CounterBuffer, Operand::IdRef(counter));
            self.w.pinned.extend([variable.id, counter]);
        }
        self.descriptors.variables.insert(source, variable.clone());
        Ok(variable)
    }

    /// Such as `texture2d:<float4>`.
    fn user_type(&self, ty: HandleType) -> String {
        let element =
            ty.contents.map(|contents| &self.interface.layouts[contents]).and_then(Layout::repeated);
        let argument = match (ty.texel, element.map(|(element, _)| &self.interface.layouts[element])) {
            (Some(texel), _) => format!(":<{texel}>"),
            (_, Some(Layout::Struct { name, .. })) => format!(":<{name}>"),
            _ => String::new(),
        };
        let name = if ty.kind.class == Class::Cbv { "cbuffer" } else { ty.kind.name };
        name.to_ascii_lowercase() + &argument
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

    /// All of a [`Variable`] but its id.
    fn descriptor_type(&mut self, ty: HandleType, resource: Option<&Resource>) -> Fallible<Variable> {
        let opaque = |element, image| Variable {
            id: 0,
            class: StorageClass::UniformConstant,
            element,
            block: Stored::Absent,
            image,
        };
        if ty.kind.class == Class::Sampler {
            return Ok(opaque(self.w.intern(Op::TypeSampler, None, &[]), None));
        }
        if ty.kind.is_typed() {
            let image = self.image_type(ty, resource)?;
            return Ok(opaque(
                if image.is_combined { self.sampled_image_type(image) } else { image.id },
                Some(image),
            ));
        }
        let is_push_constant = resource.is_some_and(|resource| resource.vulkan.is_push_constant);
        let (class, decoration, narrow) = match ty.kind.class {
            _ if is_push_constant => {
                (StorageClass::PushConstant, Decoration::Block, Capability::StoragePushConstant16)
            }
            Class::Cbv => {
                (StorageClass::Uniform, Decoration::Block, Capability::UniformAndStorageBuffer16BitAccess)
            }
            _ => (self.storage_buffer().0, self.storage_buffer().1, Capability::StorageBuffer16BitAccess),
        };
        let block = match self.descriptors.blocks.get(&(ty, is_push_constant)) {
            Some(block) => block.clone(),
            None => {
                let block = self.block_type(ty, decoration)?;
                if ty.contents.is_some_and(|contents| self.has_16_bits(contents)) {
                    self.w.require(narrow);
                }
                self.descriptors.blocks.insert((ty, is_push_constant), block.clone());
                block
            }
        };
        Ok(Variable { id: 0, class, element: self.stored_id(&block), block, image: None })
    }

    fn storage_buffer(&self) -> (StorageClass, Decoration) {
        match self.w.version {
            ..4 => (StorageClass::Uniform, Decoration::BufferBlock),
            _ => (StorageClass::StorageBuffer, Decoration::Block),
        }
    }

    fn block_type(&mut self, ty: HandleType, decoration: Decoration) -> Fallible<Stored> {
        let block =
            match (ty.kind.family, ty.contents.map(|layout| (layout, &self.interface.layouts[layout]))) {
                (Family::Raw, _) => {
                    let words = self.stored_array(Stored::Plain(Type::UINT), None, Some(4));
                    self.single_member_struct(&format!("type.{}", ty.kind.name), words)
                }
                (Family::Constant, Some((_, Layout::Struct { name, members, .. }))) => {
                    match self.laid_out_struct(&format!("type.{name}"), members, false) {
                        // A block cannot be empty. Nothing reads this one.
                        Stored::Absent => {
                            self.single_member_struct(&format!("type.{name}"), Stored::Plain(Type::UINT))
                        }
                        block => block,
                    }
                }
                (_, Some((layout, _))) if ty.kind.is_structured() => {
                    let array = Member { name: String::new(), offset: 0, layout };
                    self.laid_out_struct(&format!("type.{}", ty.kind.name), &[array], false)
                }
                _ => Stored::Absent,
            };
        let Stored::Struct { id, ref members } = block else {
            return Err(self.error(format!("this {} cannot be expressed in SPIR-V", ty.kind.name)));
        };
        self.w.mark(id, decoration);
        if ty.kind.class == Class::Srv {
            for (index, _) in members.iter().filter(|(_, member)| !matches!(member, Stored::Absent)) {
                self.w.decorate_member(id, *index, Decoration::NonWritable, None);
            }
        }
        Ok(block)
    }

    fn single_member_struct(&mut self, name: &str, member: Stored) -> Stored {
        let member_type = self.stored_id(&member);
        let id = self.w.declare(Op::TypeStruct, None, references(&[member_type]));
        self.w.name(id, name);
        self.w.decorate_member(id, 0, Decoration::Offset, Some(0));
        Stored::Struct { id, members: [(0, member)].into() }
    }

    fn counter_variable(&mut self, source: Source) -> Word {
        if let Some(&counter) = self.descriptors.counters.get(&source) {
            return counter;
        }
        let (class, decoration) = self.storage_buffer();
        let block = self.descriptors.counter_block.unwrap_or_else(|| {
            let block = self.single_member_struct("type.ACSBuffer.counter", Stored::Plain(Type::INT));
            self.stored_id(&block)
        });
        self.descriptors.counter_block = Some(block);
        self.w.mark(block, decoration);
        let (_, resource) = self.resource(source);
        let name =
            format!("counter.var.{}", resource.map_or("ResourceDescriptorHeap", |resource| &resource.name));
        let place = resource.map_or(self.interface.heaps[2], |resource| resource.counter_place);
        let counter = self.bound_variable(&name, class, block, resource, place);
        self.descriptors.counters.insert(source, counter);
        counter
    }

    pub(super) fn sampled_image_type(&mut self, image: Image) -> Word {
        self.w.intern(Op::TypeSampledImage, None, &[Operand::IdRef(image.id)])
    }

    fn image_type(&mut self, ty: HandleType, resource: Option<&Resource>) -> Fallible<Image> {
        let texel = ty.texel.expect("a typed resource has a texel type");
        // Vulkan has no 16-bit sampled types: those texels are converted.
        let scalar = match texel.scalar {
            Scalar::Double => {
                return Err(self.error("a texture or typed buffer cannot hold doubles in SPIR-V"));
            }
            Scalar::Int64 | Scalar::Uint64 => {
                self.w.require(Capability::Int64ImageEXT);
                texel.scalar
            }
            scalar if scalar.is_float() => Scalar::Float,
            scalar if scalar.is_signed() => Scalar::Int,
            _ => Scalar::Uint,
        };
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

        let given = resource.and_then(|resource| resource.vulkan.image_format.as_deref());
        let format = match given {
            Some(name) => self.named_format(name, scalar)?,
            None if self.options.vulkan.unknown_image_format => ImageFormat::Unknown,
            None if is_writable || dim == Dim::DimBuffer => inferred_format(texel),
            None => ImageFormat::Unknown,
        };
        // Whether it is a depth image is unknown, which is 2. Sampled is 1, or 2 for use without a sampler.
        let sampled = if is_writable || dim == Dim::DimSubpassData { 2 } else { 1 };
        let mut operands = vec![Operand::IdRef(self.type_id(Type::scalar(scalar))), dim.into()];
        operands.extend([2, arrayed.into(), multisampled.into(), sampled].map(Operand::LiteralBit32));
        operands.push(format.into());
        let wants_sampler = resource.is_some_and(|resource| resource.vulkan.is_combined_image_sampler);
        let is_combined = wants_sampler && sampled == 1 && dim != Dim::DimBuffer;
        Ok(Image {
            id: self.w.intern(Op::TypeImage, None, &operands),
            scalar,
            format,
            is_format_given: given.is_some(),
            is_combined,
        })
    }

    /// The format of a `vk::image_format`, which must suit texels of type `scalar`.
    fn named_format(&self, name: &str, scalar: Scalar) -> Fallible<ImageFormat> {
        let number = FORMATS.split(' ').position(|format| format == name);
        let format = number.and_then(|number| ImageFormat::from_u32(number as u32));
        let format = format.ok_or_else(|| self.error(format!("unknown image format '{name}'")))?;
        let holds = match name {
            "unknown" => scalar,
            "r64ui" => Scalar::Uint64,
            "r64i" => Scalar::Int64,
            _ if name.ends_with("ui") => Scalar::Uint,
            _ if name.ends_with('i') => Scalar::Int,
            _ => Scalar::Float,
        };
        if holds != scalar {
            return Err(
                self.error(format!("image format '{name}' does not hold texels of type {}", scalar.name()))
            );
        }
        Ok(format)
    }
}
