//! Draws a floor with a mip-mapped texture whose levels differ in colour, and saves it as a PNG.
//!
//!     cargo run -p render -- floor.png
//!
//! It takes the first Vulkan device. The objects that it makes last until the process ends, which is what
//! makes each `unsafe` call into Vulkan sound.

use std::error::Error;
use std::io::Cursor;
use std::{env, fs, slice};

use ash::vk::{self, DescriptorType, ImageLayout, PipelineStageFlags};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const SHADER: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/floor.spv"));
/// Of the picture, as in the shader.
const SIZE: u32 = 256;
/// One for each level, from the largest.
const COLOURS: [[u8; 3]; 5] = [[255, 0, 0], [255, 255, 0], [0, 255, 0], [0, 255, 255], [0, 0, 255]];
const TEXTURE_SIZE: u32 = 64;
const BINDINGS: [DescriptorType; 3] =
    [DescriptorType::SAMPLED_IMAGE, DescriptorType::SAMPLER, DescriptorType::STORAGE_BUFFER];

fn main() -> Result<()> {
    let path = env::args_os().nth(1).ok_or("usage: render FILE.png")?;
    let loader = unsafe { ash::Entry::load()? };
    let pixels = Gpu::open(&loader)?.draw()?;
    let mut encoder = png::Encoder::new(fs::File::create(path)?, SIZE, SIZE);
    encoder.set_color(png::ColorType::Rgba);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels)?;
    Ok(writer.finish()?)
}

/// The texels of one level: eight by eight squares, bright and dark.
fn checkerboard(size: u32, colour: [u8; 3]) -> Vec<u8> {
    let texel = |index: u32| {
        let [r, g, b] =
            colour.map(|channel| channel >> ((index % size * 8 / size + index / size * 8 / size) % 2));
        [r, g, b, 255]
    };
    (0..size * size).flat_map(texel).collect()
}

struct Gpu {
    device: ash::Device,
    memory: vk::PhysicalDeviceMemoryProperties,
    family: u32,
    commands: vk::CommandBuffer,
}

impl Gpu {
    fn open(loader: &ash::Entry) -> Result<Gpu> {
        unsafe {
            let instance = loader.create_instance(&Default::default(), None)?;
            let physical = *instance.enumerate_physical_devices()?.first().ok_or("no Vulkan device")?;
            let families = instance.get_physical_device_queue_family_properties(physical);
            let family =
                families.iter().position(|family| family.queue_flags.contains(vk::QueueFlags::COMPUTE));
            let family = family.ok_or("no compute queue")? as u32;
            let queues =
                [vk::DeviceQueueCreateInfo::default().queue_family_index(family).queue_priorities(&[1.0])];
            let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues);
            let device = instance.create_device(physical, &info, None)?;
            let info = vk::CommandPoolCreateInfo::default().queue_family_index(family);
            let pool = device.create_command_pool(&info, None)?;
            let info = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            let commands = device.allocate_command_buffers(&info)?[0];
            device.begin_command_buffer(commands, &Default::default())?;
            Ok(Gpu {
                device,
                memory: instance.get_physical_device_memory_properties(physical),
                family,
                commands,
            })
        }
    }

    fn draw(&self) -> Result<Vec<u8>> {
        let Gpu { device, commands, .. } = self;
        let mut pixels = vec![0; (SIZE * SIZE * 4) as usize];
        let (buffer, mapped) = self.buffer(&pixels, vk::BufferUsageFlags::STORAGE_BUFFER)?;
        let (set, layout) = self.bind_pipeline()?;
        unsafe {
            let sampler =
                device.create_sampler(&vk::SamplerCreateInfo::default().max_lod(vk::LOD_CLAMP_NONE), None)?;
            let image = [vk::DescriptorImageInfo {
                sampler,
                image_view: self.texture()?,
                image_layout: ImageLayout::GENERAL,
            }];
            let buffer = [vk::DescriptorBufferInfo { buffer, offset: 0, range: vk::WHOLE_SIZE }];
            for (binding, kind) in (0..).zip(BINDINGS) {
                let write =
                    vk::WriteDescriptorSet::default().dst_set(set).dst_binding(binding).descriptor_type(kind);
                device.update_descriptor_sets(&[write.image_info(&image).buffer_info(&buffer)], &[]);
            }
            device.cmd_bind_descriptor_sets(
                *commands,
                vk::PipelineBindPoint::COMPUTE,
                layout,
                0,
                &[set],
                &[],
            );
            self.barrier(&[]);
            device.cmd_dispatch(*commands, SIZE / 8, SIZE / 8, 1);
            self.barrier(&[]);
            device.end_command_buffer(*commands)?;
            let submission = vk::SubmitInfo::default().command_buffers(slice::from_ref(commands));
            device.queue_submit(device.get_device_queue(self.family, 0), &[submission], vk::Fence::null())?;
            device.device_wait_idle()?;
            mapped.copy_to(pixels.as_mut_ptr(), pixels.len());
        }
        Ok(pixels)
    }

    /// Returns an empty descriptor set for the pipeline, and the pipeline's layout.
    fn bind_pipeline(&self) -> Result<(vk::DescriptorSet, vk::PipelineLayout)> {
        let (device, stage) = (&self.device, vk::ShaderStageFlags::COMPUTE);
        let slot = vk::DescriptorSetLayoutBinding::default().descriptor_count(1).stage_flags(stage);
        let slots: Vec<_> =
            (0..).zip(BINDINGS).map(|(index, kind)| slot.binding(index).descriptor_type(kind)).collect();
        let sizes = BINDINGS.map(|ty| vk::DescriptorPoolSize { ty, descriptor_count: 1 });
        let words = ash::util::read_spv(&mut Cursor::new(SHADER))?;
        unsafe {
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&slots);
            let sets = [device.create_descriptor_set_layout(&info, None)?];
            let layout = device
                .create_pipeline_layout(&vk::PipelineLayoutCreateInfo::default().set_layouts(&sets), None)?;
            let module =
                device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&words), None)?;
            let stage =
                vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module).name(c"main");
            let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(layout);
            let pipelines = device.create_compute_pipelines(vk::PipelineCache::null(), &[info], None);
            device.cmd_bind_pipeline(
                self.commands,
                vk::PipelineBindPoint::COMPUTE,
                pipelines.map_err(|it| it.1)?[0],
            );
            let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
            let pool = device.create_descriptor_pool(&info, None)?;
            let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&sets);
            Ok((device.allocate_descriptor_sets(&info)?[0], layout))
        }
    }

    fn texture(&self) -> Result<vk::ImageView> {
        let (device, format, colour) =
            (&self.device, vk::Format::R8G8B8A8_UNORM, vk::ImageAspectFlags::COLOR);
        let square = |size| vk::Extent3D { width: size, height: size, depth: 1 };
        let levels = COLOURS.len() as u32;
        let all = vk::ImageSubresourceRange::default().aspect_mask(colour).level_count(levels).layer_count(1);
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(format)
            .extent(square(TEXTURE_SIZE))
            .mip_levels(levels)
            .array_layers(1)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(vk::ImageUsageFlags::SAMPLED | vk::ImageUsageFlags::TRANSFER_DST);
        unsafe {
            let image = device.create_image(&info, None)?;
            let memory = self.allocate(device.get_image_memory_requirements(image), Default::default())?;
            device.bind_image_memory(image, memory, 0)?;
            let change = vk::ImageMemoryBarrier::default().image(image).subresource_range(all);
            self.barrier(&[change
                .new_layout(ImageLayout::GENERAL)
                .dst_access_mask(vk::AccessFlags::MEMORY_WRITE)]);
            for (level, tint) in (0..).zip(COLOURS) {
                let size = TEXTURE_SIZE >> level;
                let (texels, _) =
                    self.buffer(&checkerboard(size, tint), vk::BufferUsageFlags::TRANSFER_SRC)?;
                let layers =
                    vk::ImageSubresourceLayers::default().aspect_mask(colour).mip_level(level).layer_count(1);
                let copy =
                    vk::BufferImageCopy::default().image_subresource(layers).image_extent(square(size));
                device.cmd_copy_buffer_to_image(self.commands, texels, image, ImageLayout::GENERAL, &[copy]);
            }
            let info = vk::ImageViewCreateInfo::default().image(image).view_type(vk::ImageViewType::TYPE_2D);
            Ok(device.create_image_view(&info.format(format).subresource_range(all), None)?)
        }
    }

    /// A buffer that holds `bytes`, and where it is mapped.
    fn buffer(&self, bytes: &[u8], usage: vk::BufferUsageFlags) -> Result<(vk::Buffer, *mut u8)> {
        let (device, size) = (&self.device, bytes.len() as u64);
        let shared = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        unsafe {
            let buffer =
                device.create_buffer(&vk::BufferCreateInfo::default().size(size).usage(usage), None)?;
            let memory = self.allocate(device.get_buffer_memory_requirements(buffer), shared)?;
            device.bind_buffer_memory(buffer, memory, 0)?;
            let mapped = device.map_memory(memory, 0, size, Default::default())?.cast::<u8>();
            mapped.copy_from(bytes.as_ptr(), bytes.len());
            Ok((buffer, mapped))
        }
    }

    fn allocate(
        &self,
        needs: vk::MemoryRequirements,
        flags: vk::MemoryPropertyFlags,
    ) -> Result<vk::DeviceMemory> {
        let suits = |&(index, kind): &(u32, &vk::MemoryType)| {
            needs.memory_type_bits >> index & 1 == 1 && kind.property_flags.contains(flags)
        };
        let (index, _) =
            (0..).zip(self.memory.memory_types_as_slice()).find(suits).ok_or("no suitable memory")?;
        let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(index);
        Ok(unsafe { self.device.allocate_memory(&info, None)? })
    }

    /// Orders all that has been recorded before all that follows.
    fn barrier(&self, images: &[vk::ImageMemoryBarrier]) {
        let access = vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE;
        let memory = [vk::MemoryBarrier::default().src_access_mask(access).dst_access_mask(access)];
        let (before, after) =
            (PipelineStageFlags::ALL_COMMANDS, PipelineStageFlags::ALL_COMMANDS | PipelineStageFlags::HOST);
        unsafe {
            self.device.cmd_pipeline_barrier(
                self.commands,
                before,
                after,
                Default::default(),
                &memory,
                &[],
                images,
            )
        }
    }
}
