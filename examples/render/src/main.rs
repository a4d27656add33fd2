//! Draws a floor with a mip-mapped texture whose levels differ in colour, and saves it as a PNG.
//!
//!     cargo run -p render -- floor.png

use std::env;
use std::io::Cursor;

use ash::vk::{self, DescriptorType, ImageLayout};
use render::{Gpu, Result, save_png};

const SHADER: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/floor.spv"));
/// The picture's width and height, as in the shader.
const SIZE: u32 = 256;
/// The colour of each of the texture's levels, from the largest.
const COLOURS: [[u8; 3]; 5] = [[255, 0, 0], [255, 255, 0], [0, 255, 0], [0, 255, 255], [0, 0, 255]];
const TEXTURE_SIZE: u32 = 64;
const BINDINGS: [DescriptorType; 3] =
    [DescriptorType::SAMPLED_IMAGE, DescriptorType::SAMPLER, DescriptorType::STORAGE_BUFFER];

fn main() -> Result<()> {
    let path = env::args_os().nth(1).ok_or("usage: render FILE.png")?;
    let gpu = Gpu::open(vk::API_VERSION_1_0, Default::default())?;
    save_png(path, SIZE, &draw(&gpu)?)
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

fn draw(gpu: &Gpu) -> Result<Vec<u8>> {
    let Gpu { device, commands, .. } = gpu;
    let mut pixels = vec![0; (SIZE * SIZE * 4) as usize];
    let (buffer, mapped) = gpu.buffer(&pixels, vk::BufferUsageFlags::STORAGE_BUFFER)?;
    let (set, layout) = bind_pipeline(gpu)?;
    unsafe {
        let sampler =
            device.create_sampler(&vk::SamplerCreateInfo::default().max_lod(vk::LOD_CLAMP_NONE), None)?;
        let image = [vk::DescriptorImageInfo {
            sampler,
            image_view: texture(gpu)?,
            image_layout: ImageLayout::GENERAL,
        }];
        let buffer = [vk::DescriptorBufferInfo { buffer, offset: 0, range: vk::WHOLE_SIZE }];
        for (binding, kind) in (0..).zip(BINDINGS) {
            let write =
                vk::WriteDescriptorSet::default().dst_set(set).dst_binding(binding).descriptor_type(kind);
            device.update_descriptor_sets(&[write.image_info(&image).buffer_info(&buffer)], &[]);
        }
        device.cmd_bind_descriptor_sets(*commands, vk::PipelineBindPoint::COMPUTE, layout, 0, &[set], &[]);
        gpu.barrier(&[]);
        device.cmd_dispatch(*commands, SIZE / 8, SIZE / 8, 1);
        gpu.run()?;
        mapped.copy_to(pixels.as_mut_ptr(), pixels.len());
    }
    Ok(pixels)
}

/// Returns an empty descriptor set for the pipeline, and the pipeline's layout.
fn bind_pipeline(gpu: &Gpu) -> Result<(vk::DescriptorSet, vk::PipelineLayout)> {
    let (device, stage) = (&gpu.device, vk::ShaderStageFlags::COMPUTE);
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
        let stage = vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module).name(c"main");
        let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(layout);
        let pipelines = device.create_compute_pipelines(vk::PipelineCache::null(), &[info], None);
        device.cmd_bind_pipeline(
            gpu.commands,
            vk::PipelineBindPoint::COMPUTE,
            pipelines.map_err(|it| it.1)?[0],
        );
        let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
        let pool = device.create_descriptor_pool(&info, None)?;
        let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&sets);
        Ok((device.allocate_descriptor_sets(&info)?[0], layout))
    }
}

fn texture(gpu: &Gpu) -> Result<vk::ImageView> {
    let (device, format, colour) = (&gpu.device, vk::Format::R8G8B8A8_UNORM, vk::ImageAspectFlags::COLOR);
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
        let memory = gpu.allocate(
            device.get_image_memory_requirements(image),
            Default::default(),
            Default::default(),
        )?;
        device.bind_image_memory(image, memory, 0)?;
        let change = vk::ImageMemoryBarrier::default().image(image).subresource_range(all);
        gpu.barrier(&[change
            .new_layout(ImageLayout::GENERAL)
            .dst_access_mask(vk::AccessFlags::MEMORY_WRITE)]);
        for (level, tint) in (0..).zip(COLOURS) {
            let size = TEXTURE_SIZE >> level;
            let (texels, _) = gpu.buffer(&checkerboard(size, tint), vk::BufferUsageFlags::TRANSFER_SRC)?;
            let layers =
                vk::ImageSubresourceLayers::default().aspect_mask(colour).mip_level(level).layer_count(1);
            let copy = vk::BufferImageCopy::default().image_subresource(layers).image_extent(square(size));
            device.cmd_copy_buffer_to_image(gpu.commands, texels, image, ImageLayout::GENERAL, &[copy]);
        }
        let info = vk::ImageViewCreateInfo::default().image(image).view_type(vk::ImageViewType::TYPE_2D);
        Ok(device.create_image_view(&info.format(format).subresource_range(all), None)?)
    }
}
