//! Traces two spheres on a floor with the library of shaders in `scene.hlsl`, and saves the picture as a PNG.
//!
//!     cargo run -p render --bin trace -- scene.png

use std::ffi::CStr;
use std::io::Cursor;
use std::{env, slice};

use ash::khr;
use ash::vk::{
    self, AccelerationStructureTypeKHR as Level, BufferUsageFlags, DescriptorType, ShaderStageFlags,
};
use render::{Gpu, Result, save_png};

const LIBRARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/scene.spv"));
const ENTRY_POINTS: [(&CStr, ShaderStageFlags); 5] = [
    (c"camera", ShaderStageFlags::RAYGEN_KHR),
    (c"sky", ShaderStageFlags::MISS_KHR),
    (c"tiles", ShaderStageFlags::CLOSEST_HIT_KHR),
    (c"polish", ShaderStageFlags::CLOSEST_HIT_KHR),
    (c"sphere", ShaderStageFlags::INTERSECTION_KHR),
];
const BINDINGS: [DescriptorType; 2] =
    [DescriptorType::ACCELERATION_STRUCTURE_KHR, DescriptorType::STORAGE_BUFFER];
const BIND_POINT: vk::PipelineBindPoint = vk::PipelineBindPoint::RAY_TRACING_KHR;

/// The picture's width and height.
const SIZE: u32 = 256;
/// One triangle, large enough to pass for a plane.
const FLOOR: [f32; 9] = [-400.0, 0.0, -200.0, 400.0, 0.0, -200.0, 0.0, 0.0, 400.0];
const AROUND_UNIT_SPHERE: [f32; 6] = [-1.0, -1.0, -1.0, 1.0, 1.0, 1.0];
/// The size of a shader group's handle, which Vulkan fixes.
const HANDLE_BYTES: usize = 32;
/// The most that a device may ask for the address of a shader table, of scratch memory or of a structure's input.
const ALIGNMENT: usize = 256;

fn main() -> Result<()> {
    let path = env::args_os().nth(1).ok_or("usage: trace FILE.png")?;
    let extensions = [
        khr::acceleration_structure::NAME,
        khr::deferred_host_operations::NAME,
        khr::ray_tracing_pipeline::NAME,
    ];
    let extensions = extensions.map(CStr::as_ptr);
    let mut addresses = vk::PhysicalDeviceVulkan12Features::default().buffer_device_address(true);
    let mut structures =
        vk::PhysicalDeviceAccelerationStructureFeaturesKHR::default().acceleration_structure(true);
    let mut rays = vk::PhysicalDeviceRayTracingPipelineFeaturesKHR::default().ray_tracing_pipeline(true);
    let wanted = vk::DeviceCreateInfo::default().enabled_extension_names(&extensions);
    let wanted = wanted.push_next(&mut addresses).push_next(&mut structures).push_next(&mut rays);
    let gpu = Gpu::open(vk::API_VERSION_1_2, wanted)?;

    let mut pixels = vec![0; (SIZE * SIZE * 4) as usize];
    let (buffer, mapped) = gpu.buffer(&pixels, BufferUsageFlags::STORAGE_BUFFER)?;
    trace(&gpu, bind(&gpu, scene(&gpu)?, buffer)?)?;
    gpu.run()?;
    unsafe { mapped.copy_to(pixels.as_mut_ptr(), pixels.len()) };
    save_png(path, SIZE, &pixels)
}

fn bytes_of(floats: &[f32]) -> Vec<u8> {
    floats.iter().flat_map(|float| float.to_ne_bytes()).collect()
}

/// The address of a copy of `bytes` on the device.
fn upload(gpu: &Gpu, bytes: &[u8]) -> Result<vk::DeviceAddress> {
    let usage = BufferUsageFlags::SHADER_DEVICE_ADDRESS
        | BufferUsageFlags::STORAGE_BUFFER
        | BufferUsageFlags::SHADER_BINDING_TABLE_KHR
        | BufferUsageFlags::ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_KHR;
    let (buffer, mapped) = gpu.buffer(&vec![0; bytes.len() + ALIGNMENT], usage)?;
    unsafe {
        let start =
            gpu.device.get_buffer_device_address(&vk::BufferDeviceAddressInfo::default().buffer(buffer));
        let aligned = start.next_multiple_of(ALIGNMENT as u64);
        mapped.add((aligned - start) as usize).copy_from(bytes.as_ptr(), bytes.len());
        Ok(aligned)
    }
}

fn scene(gpu: &Gpu) -> Result<vk::AccelerationStructureKHR> {
    use vk::{AccelerationStructureGeometryDataKHR as Data, GeometryTypeKHR as Kind};
    let input = |bytes: &[u8]| {
        upload(gpu, bytes).map(|device_address| vk::DeviceOrHostAddressConstKHR { device_address })
    };
    let triangles = vk::AccelerationStructureGeometryTrianglesDataKHR::default()
        .vertex_format(vk::Format::R32G32B32_SFLOAT)
        .vertex_data(input(&bytes_of(&FLOOR))?)
        .vertex_stride(size_of::<[f32; 3]>() as u64)
        .max_vertex(2)
        .index_type(vk::IndexType::NONE_KHR);
    let aabbs = vk::AccelerationStructureGeometryAabbsDataKHR::default()
        .data(input(&bytes_of(&AROUND_UNIT_SPHERE))?)
        .stride(size_of_val(&AROUND_UNIT_SPHERE) as u64);
    let (_, floor) = build(gpu, Level::BOTTOM_LEVEL, Kind::TRIANGLES, Data { triangles }, 1)?;
    let (_, sphere) = build(gpu, Level::BOTTOM_LEVEL, Kind::AABBS, Data { aabbs }, 1)?;

    // Each instance's model, hit group and place. Its `InstanceID` is its index here.
    let placed = [(floor, 0_u32, [0.0; 3]), (sphere, 1, [-1.1, 1.0, 0.0]), (sphere, 1, [1.1, 1.0, 0.0])];
    let mut records = Vec::new();
    for (id, (model, hit_group, [x, y, z])) in (0_u32..).zip(placed) {
        records.extend(bytes_of(&[1.0, 0.0, 0.0, x, 0.0, 1.0, 0.0, y, 0.0, 0.0, 1.0, z]));
        records.extend([id | 0xFF << 24, hit_group].into_iter().flat_map(u32::to_ne_bytes));
        records.extend(model.to_ne_bytes());
    }
    let instances = vk::AccelerationStructureGeometryInstancesDataKHR::default().data(input(&records)?);
    Ok(build(gpu, Level::TOP_LEVEL, Kind::INSTANCES, Data { instances }, placed.len() as u32)?.0)
}

/// Builds a structure of `count` opaque primitives, and returns it with its address.
fn build(
    gpu: &Gpu,
    level: Level,
    kind: vk::GeometryTypeKHR,
    data: vk::AccelerationStructureGeometryDataKHR,
    count: u32,
) -> Result<(vk::AccelerationStructureKHR, vk::DeviceAddress)> {
    let structures = khr::acceleration_structure::Device::new(&gpu.instance, &gpu.device);
    let geometry = vk::AccelerationStructureGeometryKHR::default().geometry_type(kind).geometry(data);
    let geometries = [geometry.flags(vk::GeometryFlagsKHR::OPAQUE)];
    let build = vk::AccelerationStructureBuildGeometryInfoKHR::default().ty(level).geometries(&geometries);
    let (on_device, mut sizes) = (vk::AccelerationStructureBuildTypeKHR::DEVICE, Default::default());
    unsafe {
        structures.get_acceleration_structure_build_sizes(on_device, &build, &[count], &mut sizes);
        let size = sizes.acceleration_structure_size;
        let usage =
            BufferUsageFlags::ACCELERATION_STRUCTURE_STORAGE_KHR | BufferUsageFlags::SHADER_DEVICE_ADDRESS;
        let (storage, _) = gpu.buffer(&vec![0; size as usize], usage)?;
        let info = vk::AccelerationStructureCreateInfoKHR::default().buffer(storage).size(size).ty(level);
        let structure = structures.create_acceleration_structure(&info, None)?;
        let device_address = upload(gpu, &vec![0; sizes.build_scratch_size as usize])?;
        let build = build
            .dst_acceleration_structure(structure)
            .scratch_data(vk::DeviceOrHostAddressKHR { device_address });
        let range = vk::AccelerationStructureBuildRangeInfoKHR::default().primitive_count(count);
        structures.cmd_build_acceleration_structures(gpu.commands, &[build], &[&[range]]);
        gpu.barrier(&[]);
        let info = vk::AccelerationStructureDeviceAddressInfoKHR::default().acceleration_structure(structure);
        Ok((structure, structures.get_acceleration_structure_device_address(&info)))
    }
}

/// Binds the scene and the buffer of pixels, and returns the layout that a pipeline needs to use them.
fn bind(gpu: &Gpu, scene: vk::AccelerationStructureKHR, buffer: vk::Buffer) -> Result<vk::PipelineLayout> {
    let device = &gpu.device;
    let slot = vk::DescriptorSetLayoutBinding::default()
        .descriptor_count(1)
        .stage_flags(ShaderStageFlags::RAYGEN_KHR);
    let slots = [0, 1].map(|index| slot.binding(index).descriptor_type(BINDINGS[index as usize]));
    let sizes = BINDINGS.map(|ty| vk::DescriptorPoolSize { ty, descriptor_count: 1 });
    unsafe {
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&slots);
        let sets = [device.create_descriptor_set_layout(&info, None)?];
        let layout = device
            .create_pipeline_layout(&vk::PipelineLayoutCreateInfo::default().set_layouts(&sets), None)?;
        let pool = device.create_descriptor_pool(
            &vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes),
            None,
        )?;
        let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&sets);
        let set = device.allocate_descriptor_sets(&info)?[0];

        let write = |index: u32| {
            vk::WriteDescriptorSet::default()
                .dst_set(set)
                .dst_binding(index)
                .descriptor_type(BINDINGS[index as usize])
        };
        let mut scenes = vk::WriteDescriptorSetAccelerationStructureKHR::default()
            .acceleration_structures(slice::from_ref(&scene));
        let pixels = [vk::DescriptorBufferInfo { buffer, offset: 0, range: vk::WHOLE_SIZE }];
        device.update_descriptor_sets(
            &[write(0).descriptor_count(1).push_next(&mut scenes), write(1).buffer_info(&pixels)],
            &[],
        );
        device.cmd_bind_descriptor_sets(gpu.commands, BIND_POINT, layout, 0, &[set], &[]);
        Ok(layout)
    }
}

/// Makes the pipeline and its tables of shaders, and launches a ray for each pixel.
fn trace(gpu: &Gpu, layout: vk::PipelineLayout) -> Result<()> {
    use vk::RayTracingShaderGroupTypeKHR as Kind;
    let rays = khr::ray_tracing_pipeline::Device::new(&gpu.instance, &gpu.device);
    let [camera, sky, tiles, polish, sphere] = [0, 1, 2, 3, 4];
    let unused = vk::SHADER_UNUSED_KHR;
    let group = vk::RayTracingShaderGroupCreateInfoKHR::default()
        .general_shader(unused)
        .closest_hit_shader(unused)
        .any_hit_shader(unused)
        .intersection_shader(unused);
    let groups = [
        group.ty(Kind::GENERAL).general_shader(camera),
        group.ty(Kind::GENERAL).general_shader(sky),
        group.ty(Kind::TRIANGLES_HIT_GROUP).closest_hit_shader(tiles),
        group.ty(Kind::PROCEDURAL_HIT_GROUP).closest_hit_shader(polish).intersection_shader(sphere),
    ];
    let words = ash::util::read_spv(&mut Cursor::new(LIBRARY))?;
    unsafe {
        let module =
            gpu.device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&words), None)?;
        let stages = ENTRY_POINTS.map(|(name, stage)| {
            vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module).name(name)
        });
        let info =
            vk::RayTracingPipelineCreateInfoKHR::default().stages(&stages).groups(&groups).layout(layout);
        let made = rays.create_ray_tracing_pipelines(
            Default::default(),
            Default::default(),
            &[info.max_pipeline_ray_recursion_depth(1)],
            None,
        );
        let pipeline = made.map_err(|(_, error)| error)?[0];
        let table = |first_group, count: usize| -> Result<vk::StridedDeviceAddressRegionKHR> {
            let size = count * HANDLE_BYTES;
            let handles =
                rays.get_ray_tracing_shader_group_handles(pipeline, first_group, count as u32, size)?;
            Ok(vk::StridedDeviceAddressRegionKHR {
                device_address: upload(gpu, &handles)?,
                stride: HANDLE_BYTES as u64,
                size: size as u64,
            })
        };
        gpu.device.cmd_bind_pipeline(gpu.commands, BIND_POINT, pipeline);
        rays.cmd_trace_rays(
            gpu.commands,
            &table(0, 1)?,
            &table(1, 1)?,
            &table(2, 2)?,
            &Default::default(),
            SIZE,
            SIZE,
            1,
        );
    }
    Ok(())
}
