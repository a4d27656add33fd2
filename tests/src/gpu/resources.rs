//! Makes a job's buffers, images and samplers, fills them, and reads them back.

use std::slice;

use anyhow::Result;
use ash::Device;
use ash::vk::{self, BufferUsageFlags, DescriptorType, Format, ImageUsageFlags, ImageViewType};

use super::{Binding, Job};
use crate::case::resource::{Resource, SAMPLES, Sampler, Texel, Texture};
use crate::case::values::Class;

/// What one element of a binding refers to.
#[derive(Clone, Copy)]
pub enum Descriptor {
    Buffer(vk::DescriptorBufferInfo),
    TexelBuffer(vk::BufferView),
    Image(vk::DescriptorImageInfo),
    Scene(vk::AccelerationStructureKHR),
}

#[derive(Clone, Copy)]
pub struct HostBuffer {
    pub(super) handle: vk::Buffer,
    memory: vk::DeviceMemory,
    size: usize,
}

impl HostBuffer {
    pub fn descriptor(self) -> Descriptor {
        Descriptor::Buffer(vk::DescriptorBufferInfo::default().buffer(self.handle).range(vk::WHOLE_SIZE))
    }
}

/// An image, and the buffer through which its texels come and go.
#[derive(Clone, Copy)]
pub struct Image {
    handle: vk::Image,
    texture: Texture,
    texel: Texel,
    buffer: HostBuffer,
}

impl Image {
    fn range(&self) -> vk::ImageSubresourceRange {
        vk::ImageSubresourceRange::default()
            .aspect_mask(vk::ImageAspectFlags::COLOR)
            .level_count(vk::REMAINING_MIP_LEVELS)
            .layer_count(vk::REMAINING_ARRAY_LAYERS)
    }

    /// Where each level lies in the buffer.
    fn regions(&self) -> Vec<vk::BufferImageCopy> {
        let mut end = 0;
        let region = |level| {
            let start = end;
            end += 4 * self.texel.channels * self.texture.level_size(level).iter().product::<u32>();
            let (extent, layers) = extent_and_layers(self.texture, level);
            let layers = vk::ImageSubresourceLayers::default().mip_level(level).layer_count(layers);
            vk::BufferImageCopy::default()
                .buffer_offset(start.into())
                .image_subresource(layers.aspect_mask(vk::ImageAspectFlags::COLOR))
                .image_extent(extent)
        };
        (0..self.texture.levels).map(region).collect()
    }
}

impl Job<'_> {
    /// Makes one element of a resource. Returns it with the buffer that holds its contents, after the run too.
    pub fn create(&mut self, resource: &Resource, contents: &[u8]) -> Result<(Descriptor, HostBuffer)> {
        let buffer = self.buffer(contents)?;
        let descriptor = match (resource.texture, resource.descriptor) {
            (Some(texture), _) => {
                let image = self.image(texture, resource.texel, buffer)?;
                self.downloads.extend((resource.class == 'u').then_some(image));
                image_descriptor(self.view(image, texture.view, resource.texel)?)
            }
            (_, DescriptorType::ACCELERATION_STRUCTURE_KHR) => self.scene(&resource.instances)?,
            (_, DescriptorType::SAMPLER) => self.sampler(resource.sampler)?,
            (_, DescriptorType::UNIFORM_BUFFER | DescriptorType::STORAGE_BUFFER) => buffer.descriptor(),
            _ => self.texel_buffer(buffer, resource.texel)?,
        };
        Ok((descriptor, buffer))
    }

    /// Makes an image of `float4`s to draw to, in which a pixel that is never written stays at -1.
    pub(super) fn render_target(
        &mut self,
        [width, height, _]: [u32; 3],
    ) -> Result<(vk::ImageView, HostBuffer)> {
        let texture = Texture {
            view: ImageViewType::TYPE_2D,
            size: [width, height, 1],
            levels: 1,
            multisampled: false,
        };
        let texel = Texel { class: Class::Float, channels: 4 };
        let buffer = self.buffer(&(-1f32).to_le_bytes().repeat((4 * width * height) as usize))?;
        let image = self.image(texture, texel, buffer)?;
        self.downloads.push(image);
        Ok((self.view(image, texture.view, texel)?, buffer))
    }

    pub fn buffer(&mut self, contents: &[u8]) -> Result<HostBuffer> {
        let usage = BufferUsageFlags::TRANSFER_SRC
            | BufferUsageFlags::TRANSFER_DST
            | BufferUsageFlags::UNIFORM_BUFFER
            | BufferUsageFlags::STORAGE_BUFFER
            | BufferUsageFlags::UNIFORM_TEXEL_BUFFER
            | BufferUsageFlags::STORAGE_TEXEL_BUFFER
            | BufferUsageFlags::SHADER_DEVICE_ADDRESS
            | BufferUsageFlags::SHADER_BINDING_TABLE_KHR
            | BufferUsageFlags::ACCELERATION_STRUCTURE_STORAGE_KHR
            | BufferUsageFlags::ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_KHR;
        let info = vk::BufferCreateInfo::default().size(contents.len() as u64).usage(usage);
        unsafe {
            let handle = self.own(self.device.create_buffer(&info, None)?, Device::destroy_buffer);
            let memory = self.allocate(self.device.get_buffer_memory_requirements(handle))?;
            self.device.bind_buffer_memory(handle, memory, 0)?;
            let start = self.device.map_memory(memory, 0, vk::WHOLE_SIZE, Default::default())?;
            start.cast::<u8>().copy_from(contents.as_ptr(), contents.len());
            self.device.unmap_memory(memory);
            Ok(HostBuffer { handle, memory, size: contents.len() })
        }
    }

    pub fn read(&self, buffer: HostBuffer) -> Result<Vec<u8>> {
        unsafe {
            let start = self.device.map_memory(buffer.memory, 0, vk::WHOLE_SIZE, Default::default())?;
            let contents = slice::from_raw_parts(start.cast(), buffer.size).to_vec();
            self.device.unmap_memory(buffer.memory);
            Ok(contents)
        }
    }

    pub(super) fn download(&self, image: &Image) {
        let (layout, buffer) = (vk::ImageLayout::GENERAL, image.buffer.handle);
        unsafe {
            self.device.cmd_copy_image_to_buffer(
                self.commands,
                image.handle,
                layout,
                buffer,
                &image.regions(),
            )
        }
    }

    fn allocate(&mut self, needs: vk::MemoryRequirements) -> Result<vk::DeviceMemory> {
        let mut addressable =
            vk::MemoryAllocateFlagsInfo::default().flags(vk::MemoryAllocateFlags::DEVICE_ADDRESS);
        let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size).push_next(&mut addressable);
        Ok(self.own(unsafe { self.device.allocate_memory(&info, None)? }, Device::free_memory))
    }

    fn texel_buffer(&mut self, buffer: HostBuffer, texel: Texel) -> Result<Descriptor> {
        let info = vk::BufferViewCreateInfo::default()
            .buffer(buffer.handle)
            .format(format(texel))
            .range(vk::WHOLE_SIZE);
        let view = unsafe { self.device.create_buffer_view(&info, None)? };
        Ok(Descriptor::TexelBuffer(self.own(view, Device::destroy_buffer_view)))
    }

    fn sampler(&mut self, Sampler { filter, address, compares }: Sampler) -> Result<Descriptor> {
        let info = vk::SamplerCreateInfo {
            mag_filter: filter,
            min_filter: filter,
            mipmap_mode: vk::SamplerMipmapMode::from_raw(filter.as_raw()),
            address_mode_u: address,
            address_mode_v: address,
            address_mode_w: address,
            compare_enable: compares.into(),
            compare_op: vk::CompareOp::LESS,
            max_lod: vk::LOD_CLAMP_NONE,
            ..Default::default()
        };
        let sampler = self.own(unsafe { self.device.create_sampler(&info, None)? }, Device::destroy_sampler);
        Ok(Descriptor::Image(vk::DescriptorImageInfo::default().sampler(sampler)))
    }

    fn image(&mut self, texture: Texture, texel: Texel, buffer: HostBuffer) -> Result<Image> {
        let info = image_info(texture).format(format(texel));
        let handle = self.own(unsafe { self.device.create_image(&info, None)? }, Device::destroy_image);
        let memory = self.allocate(unsafe { self.device.get_image_memory_requirements(handle) })?;
        unsafe { self.device.bind_image_memory(handle, memory, 0)? };

        let (image, layout) = (Image { handle, texture, texel, buffer }, vk::ImageLayout::GENERAL);
        self.barrier(&[vk::ImageMemoryBarrier::default()
            .image(handle)
            .new_layout(layout)
            .subresource_range(image.range())]);
        if texture.multisampled {
            self.fill_samples(image)?;
        } else {
            unsafe {
                self.device.cmd_copy_buffer_to_image(
                    self.commands,
                    buffer.handle,
                    handle,
                    layout,
                    &image.regions(),
                )
            };
            self.barrier(&[]);
        }
        Ok(image)
    }

    /// Fills each sample of a multisampled image with a shader, since Vulkan cannot copy to one.
    fn fill_samples(&mut self, image: Image) -> Result<()> {
        let bits = Texel { class: Class::Unsigned, ..image.texel };
        let source = self.texel_buffer(image.buffer, bits)?;
        let destination = image_descriptor(self.view(image, ImageViewType::TYPE_2D_ARRAY, bits)?);
        let bindings = [
            Binding { number: 0, kind: DescriptorType::UNIFORM_TEXEL_BUFFER, elements: vec![source] },
            Binding { number: 1, kind: DescriptorType::STORAGE_IMAGE, elements: vec![destination] },
        ];
        let arguments = ["--target-env", "vulkan1.0", "-o", "-", "-"];
        let module = self.tools.run("spirv-as", &arguments, include_bytes!("fill_samples.spvasm"))?;
        let [width, height, layers] = image.texture.size;
        self.dispatch(&module, &bindings, [width, height, layers * SAMPLES])
    }

    fn view(&mut self, image: Image, shape: ImageViewType, texel: Texel) -> Result<vk::ImageView> {
        let info =
            vk::ImageViewCreateInfo::default().image(image.handle).view_type(shape).format(format(texel));
        let view = unsafe { self.device.create_image_view(&info.subresource_range(image.range()), None)? };
        Ok(self.own(view, Device::destroy_image_view))
    }
}

fn image_descriptor(view: vk::ImageView) -> Descriptor {
    Descriptor::Image(
        vk::DescriptorImageInfo::default().image_view(view).image_layout(vk::ImageLayout::GENERAL),
    )
}

fn image_info(texture: Texture) -> vk::ImageCreateInfo<'static> {
    let (image_type, flags) = match texture.view {
        ImageViewType::TYPE_1D | ImageViewType::TYPE_1D_ARRAY => (vk::ImageType::TYPE_1D, Default::default()),
        ImageViewType::TYPE_3D => (vk::ImageType::TYPE_3D, Default::default()),
        ImageViewType::CUBE | ImageViewType::CUBE_ARRAY => {
            (vk::ImageType::TYPE_2D, vk::ImageCreateFlags::CUBE_COMPATIBLE)
        }
        _ => (vk::ImageType::TYPE_2D, vk::ImageCreateFlags::MUTABLE_FORMAT),
    };
    let (extent, array_layers) = extent_and_layers(texture, 0);
    vk::ImageCreateInfo {
        flags,
        image_type,
        extent,
        array_layers,
        mip_levels: texture.levels,
        samples: vk::SampleCountFlags::from_raw(if texture.multisampled { SAMPLES } else { 1 }),
        usage: ImageUsageFlags::TRANSFER_SRC
            | ImageUsageFlags::TRANSFER_DST
            | ImageUsageFlags::SAMPLED
            | ImageUsageFlags::STORAGE
            | ImageUsageFlags::COLOR_ATTACHMENT,
        ..Default::default()
    }
}

fn extent_and_layers(texture: Texture, level: u32) -> (vk::Extent3D, u32) {
    let [width, height, third] = texture.level_size(level);
    let (depth, layers) = if texture.view == ImageViewType::TYPE_3D { (third, 1) } else { (1, third) };
    (vk::Extent3D { width, height, depth }, layers)
}

fn format(texel: Texel) -> Format {
    let by_width = match texel.class {
        Class::Signed => [Format::R32_SINT, Format::R32G32_SINT, Format::R32G32B32A32_SINT],
        Class::Unsigned => [Format::R32_UINT, Format::R32G32_UINT, Format::R32G32B32A32_UINT],
        Class::Float => [Format::R32_SFLOAT, Format::R32G32_SFLOAT, Format::R32G32B32A32_SFLOAT],
    };
    by_width[texel.channels.ilog2() as usize]
}
