//! Builds a job's acceleration structures, and launches its rays.

use std::slice;

use anyhow::Result;
use ash::Device;
use ash::vk::{
    self, AccelerationStructureTypeKHR as Level, GeometryTypeKHR, PipelineBindPoint, ShaderStageFlags,
};

use super::resources::Descriptor;
use super::{Binding, Job, StageCode};
use crate::case::pipeline::{SceneGeometry, SceneInstance};

/// The size of a shader group's handle, which Vulkan fixes. It suits every alignment of lavapipe's too.
const HANDLE_BYTES: usize = 32;
const MAX_RECURSION: u32 = 4;

/// A geometry, and how many primitives it has.
type Counted = (vk::AccelerationStructureGeometryKHR<'static>, u32);

impl Job<'_> {
    pub(super) fn scene(&mut self, instances: &[SceneInstance]) -> Result<Descriptor> {
        let mut records = Vec::new();
        for instance in instances {
            let geometries =
                instance.geometries.iter().map(|it| self.geometry(it)).collect::<Result<Vec<_>>>()?;
            let model = self.build(Level::BOTTOM_LEVEL, &geometries)?;
            let info = vk::AccelerationStructureDeviceAddressInfoKHR::default().acceleration_structure(model);
            records.extend(instance.transform.iter().flat_map(|float| float.to_le_bytes()));
            records.extend((instance.id | u32::from(instance.mask) << 24).to_le_bytes());
            records.extend(instance.hit_group.to_le_bytes());
            records.extend(
                unsafe { self.gpu.structures.get_acceleration_structure_device_address(&info) }.to_le_bytes(),
            );
        }
        let data = vk::DeviceOrHostAddressConstKHR { device_address: self.address_of(&records)? };
        let instances_data = vk::AccelerationStructureGeometryInstancesDataKHR::default().data(data);
        let geometry = vk::AccelerationStructureGeometryKHR::default()
            .geometry_type(GeometryTypeKHR::INSTANCES)
            .geometry(vk::AccelerationStructureGeometryDataKHR { instances: instances_data });
        Ok(Descriptor::Scene(self.build(Level::TOP_LEVEL, &[(geometry, instances.len() as u32)])?))
    }

    fn geometry(&mut self, geometry: &SceneGeometry) -> Result<Counted> {
        let bytes = Vec::from_iter(geometry.coordinates.iter().flat_map(|float| float.to_le_bytes()));
        let data = vk::DeviceOrHostAddressConstKHR { device_address: self.address_of(&bytes)? };
        let count = (geometry.coordinates.len() / geometry.floats_per_primitive()) as u32;
        let (kind, data) = if geometry.is_boxes {
            let stride = size_of::<vk::AabbPositionsKHR>() as u64;
            let aabbs = vk::AccelerationStructureGeometryAabbsDataKHR::default().data(data).stride(stride);
            (GeometryTypeKHR::AABBS, vk::AccelerationStructureGeometryDataKHR { aabbs })
        } else {
            let triangles = vk::AccelerationStructureGeometryTrianglesDataKHR::default()
                .vertex_format(vk::Format::R32G32B32_SFLOAT)
                .vertex_data(data)
                .vertex_stride(size_of::<[f32; 3]>() as u64)
                .max_vertex(3 * count - 1)
                .index_type(vk::IndexType::NONE_KHR);
            (GeometryTypeKHR::TRIANGLES, vk::AccelerationStructureGeometryDataKHR { triangles })
        };
        // Tests count the calls of any-hit shaders.
        let once = vk::GeometryFlagsKHR::NO_DUPLICATE_ANY_HIT_INVOCATION;
        let flags = if geometry.is_opaque { vk::GeometryFlagsKHR::OPAQUE } else { once };
        Ok((
            vk::AccelerationStructureGeometryKHR::default().geometry_type(kind).geometry(data).flags(flags),
            count,
        ))
    }

    fn build(&mut self, level: Level, parts: &[Counted]) -> Result<vk::AccelerationStructureKHR> {
        let structures = &self.gpu.structures;
        let (geometries, counts): (Vec<_>, Vec<_>) = parts.iter().copied().unzip();
        let build =
            vk::AccelerationStructureBuildGeometryInfoKHR::default().ty(level).geometries(&geometries);
        let (on_device, mut sizes) = (vk::AccelerationStructureBuildTypeKHR::DEVICE, Default::default());
        unsafe { structures.get_acceleration_structure_build_sizes(on_device, &build, &counts, &mut sizes) };

        let size = sizes.acceleration_structure_size;
        let storage = self.buffer(&vec![0; size as usize])?;
        let info =
            vk::AccelerationStructureCreateInfoKHR::default().buffer(storage.handle).size(size).ty(level);
        let structure = unsafe { structures.create_acceleration_structure(&info, None)? };
        self.destructors
            .push(Box::new(move || unsafe { structures.destroy_acceleration_structure(structure, None) }));

        let scratch = self.address_of(&vec![0; sizes.build_scratch_size.max(1) as usize])?;
        let build = build
            .dst_acceleration_structure(structure)
            .scratch_data(vk::DeviceOrHostAddressKHR { device_address: scratch });
        let range =
            |&count: &u32| vk::AccelerationStructureBuildRangeInfoKHR::default().primitive_count(count);
        let ranges = Vec::from_iter(counts.iter().map(range));
        unsafe { structures.cmd_build_acceleration_structures(self.commands, &[build], &[&ranges]) };
        self.barrier(&[]);
        Ok(structure)
    }

    /// The address of a new buffer that holds `contents`.
    fn address_of(&mut self, contents: &[u8]) -> Result<vk::DeviceAddress> {
        let info = vk::BufferDeviceAddressInfo::default().buffer(self.buffer(contents)?.handle);
        Ok(unsafe { self.device.get_buffer_device_address(&info) })
    }

    /// Runs the ray generation shader among `shaders`. The miss and the callable shaders fill their tables in
    /// order. Each hit group is a list of indices into `shaders`.
    pub fn trace(
        &mut self,
        shaders: &[StageCode],
        hit_groups: &[Vec<usize>],
        bindings: &[Binding],
        [x, y, z]: [u32; 3],
    ) -> Result<()> {
        let general = |stage| {
            let members = (0..shaders.len()).filter(|&index| shaders[index].stage == stage);
            Vec::from_iter(members.map(|index| group(shaders, &[index])))
        };
        let tables = [
            general(ShaderStageFlags::RAYGEN_KHR),
            general(ShaderStageFlags::MISS_KHR),
            hit_groups.iter().map(|members| group(shaders, members)).collect(),
            general(ShaderStageFlags::CALLABLE_KHR),
        ];
        let (stages, groups, rays) = (self.stages(shaders)?, tables.concat(), &self.gpu.rays);
        let info = vk::RayTracingPipelineCreateInfoKHR::default()
            .stages(&stages)
            .groups(&groups)
            .max_pipeline_ray_recursion_depth(MAX_RECURSION)
            .layout(self.bind(PipelineBindPoint::RAY_TRACING_KHR, bindings)?);
        let (at_once, no_cache) = Default::default();
        let made =
            unsafe { rays.create_ray_tracing_pipelines(at_once, no_cache, slice::from_ref(&info), None) };
        let pipeline = self.own(made.map_err(|(_, error)| error)?[0], Device::destroy_pipeline);

        let (mut regions, mut first) = ([vk::StridedDeviceAddressRegionKHR::default(); 4], 0);
        for (region, table) in regions.iter_mut().zip(&tables).filter(|(_, table)| !table.is_empty()) {
            let (count, size) = (table.len() as u32, table.len() * HANDLE_BYTES);
            let handles = unsafe { rays.get_ray_tracing_shader_group_handles(pipeline, first, count, size)? };
            *region = region
                .device_address(self.address_of(&handles)?)
                .stride(HANDLE_BYTES as u64)
                .size(size as u64);
            first += count;
        }
        let [generation, misses, hits, callables] = &regions;
        unsafe {
            self.device.cmd_bind_pipeline(self.commands, PipelineBindPoint::RAY_TRACING_KHR, pipeline);
            rays.cmd_trace_rays(self.commands, generation, misses, hits, callables, x, y, z);
        }
        self.barrier(&[]);
        Ok(())
    }
}

/// The group of the `members` of `shaders`, whose stages decide its type.
fn group(shaders: &[StageCode], members: &[usize]) -> vk::RayTracingShaderGroupCreateInfoKHR<'static> {
    use vk::RayTracingShaderGroupTypeKHR as Type;
    let of = |stages: ShaderStageFlags| {
        let member = members.iter().find(|&&index| stages.contains(shaders[index].stage));
        member.map_or(vk::SHADER_UNUSED_KHR, |&index| index as u32)
    };
    let general =
        of(ShaderStageFlags::RAYGEN_KHR | ShaderStageFlags::MISS_KHR | ShaderStageFlags::CALLABLE_KHR);
    let intersection = of(ShaderStageFlags::INTERSECTION_KHR);
    let ty = match (general, intersection) {
        (vk::SHADER_UNUSED_KHR, vk::SHADER_UNUSED_KHR) => Type::TRIANGLES_HIT_GROUP,
        (vk::SHADER_UNUSED_KHR, _) => Type::PROCEDURAL_HIT_GROUP,
        _ => Type::GENERAL,
    };
    vk::RayTracingShaderGroupCreateInfoKHR::default()
        .ty(ty)
        .general_shader(general)
        .closest_hit_shader(of(ShaderStageFlags::CLOSEST_HIT_KHR))
        .any_hit_shader(of(ShaderStageFlags::ANY_HIT_KHR))
        .intersection_shader(intersection)
}
