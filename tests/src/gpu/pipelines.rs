//! Records a job's dispatches and draws, each with a pipeline and a descriptor set of its own.

use std::ffi::CString;
use std::io::Cursor;
use std::slice;

use anyhow::Result;
use ash::Device;
use ash::vk::{self, PipelineBindPoint, ShaderStageFlags};

use super::resources::Descriptor;
use super::{HostBuffer, Job};
use crate::case::pipeline::Draw;

/// A binding of descriptor set 0.
pub struct Binding {
    pub number: u32,
    pub kind: vk::DescriptorType,
    pub elements: Vec<Descriptor>,
}

/// An entry point of a SPIR-V module.
pub struct StageCode {
    pub stage: ShaderStageFlags,
    pub module: Vec<u8>,
    pub entry: CString,
}

impl Job<'_> {
    pub fn dispatch(&mut self, module: &[u8], bindings: &[Binding], [x, y, z]: [u32; 3]) -> Result<()> {
        let stage = self.stage(ShaderStageFlags::COMPUTE, module)?.name(c"main");
        let layout = self.bind(PipelineBindPoint::COMPUTE, bindings)?;
        let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(layout);
        unsafe {
            let made = self.device.create_compute_pipelines(vk::PipelineCache::null(), &[info], None);
            let pipeline = self.own(made.map_err(|(_, error)| error)?[0], Device::destroy_pipeline);
            self.device.cmd_bind_pipeline(self.commands, PipelineBindPoint::COMPUTE, pipeline);
            self.device.cmd_dispatch(self.commands, x, y, z);
        }
        self.barrier(&[]);
        Ok(())
    }

    /// Draws to a new image of the given `size`, and returns the buffer that will hold its pixels. A pipeline with a
    /// mesh shader is given `groups`, and any other `draw`.
    pub fn draw(
        &mut self,
        shaders: &[StageCode],
        bindings: &[Binding],
        (draw, [x, y, z]): (Draw, [u32; 3]),
        size: [u32; 3],
    ) -> Result<HostBuffer> {
        let stages = self.stages(shaders)?;
        let area = vk::Rect2D::from(vk::Extent2D { width: size[0], height: size[1] });
        let layout = self.bind(PipelineBindPoint::GRAPHICS, bindings)?;
        let pipeline = self.graphics_pipeline(&stages, layout, area, draw)?;

        let (view, pixels) = self.render_target(size)?;
        let colour =
            [vk::RenderingAttachmentInfo::default().image_view(view).image_layout(vk::ImageLayout::GENERAL)];
        let rendering =
            vk::RenderingInfo::default().render_area(area).layer_count(1).color_attachments(&colour);
        unsafe {
            self.device.cmd_begin_rendering(self.commands, &rendering);
            self.device.cmd_bind_pipeline(self.commands, PipelineBindPoint::GRAPHICS, pipeline);
            if shaders.iter().any(|shader| shader.stage == ShaderStageFlags::MESH_EXT) {
                self.gpu.meshes.cmd_draw_mesh_tasks(self.commands, x, y, z);
            } else {
                self.device.cmd_draw(self.commands, draw.vertices, 1, 0, 0);
            }
            self.device.cmd_end_rendering(self.commands);
        }
        self.barrier(&[]);
        Ok(pixels)
    }

    pub(super) fn stages<'s>(
        &mut self,
        shaders: &'s [StageCode],
    ) -> Result<Vec<vk::PipelineShaderStageCreateInfo<'s>>> {
        shaders
            .iter()
            .map(|shader| Ok(self.stage(shader.stage, &shader.module)?.name(&shader.entry)))
            .collect()
    }

    fn stage(
        &mut self,
        stage: ShaderStageFlags,
        module: &[u8],
    ) -> Result<vk::PipelineShaderStageCreateInfo<'static>> {
        let words = ash::util::read_spv(&mut Cursor::new(module))?;
        let module = unsafe {
            self.device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&words), None)?
        };
        let module = self.own(module, Device::destroy_shader_module);
        Ok(vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module))
    }

    fn graphics_pipeline(
        &mut self,
        stages: &[vk::PipelineShaderStageCreateInfo],
        layout: vk::PipelineLayout,
        area: vk::Rect2D,
        draw: Draw,
    ) -> Result<vk::Pipeline> {
        // A negative height makes y point up in clip space, as in Direct3D.
        let (width, height) = (area.extent.width as f32, area.extent.height as f32);
        let viewport = [vk::Viewport::default().y(height).width(width).height(-height).max_depth(1.0)];
        let viewport = vk::PipelineViewportStateCreateInfo::default()
            .viewports(&viewport)
            .scissors(slice::from_ref(&area));
        let no_vertex_buffers = vk::PipelineVertexInputStateCreateInfo::default();
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(draw.topology);
        let patches =
            vk::PipelineTessellationStateCreateInfo::default().patch_control_points(draw.patch_size);
        let rasterization = vk::PipelineRasterizationStateCreateInfo::default()
            .front_face(vk::FrontFace::CLOCKWISE)
            .line_width(1.0);
        let one_sample = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let overwrite =
            [vk::PipelineColorBlendAttachmentState::default()
                .color_write_mask(vk::ColorComponentFlags::RGBA)];
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&overwrite);
        let mut formats = vk::PipelineRenderingCreateInfo::default()
            .color_attachment_formats(&[vk::Format::R32G32B32A32_SFLOAT]);
        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(stages)
            .layout(layout)
            .vertex_input_state(&no_vertex_buffers)
            .input_assembly_state(&assembly)
            .tessellation_state(&patches)
            .viewport_state(&viewport)
            .rasterization_state(&rasterization)
            .multisample_state(&one_sample)
            .color_blend_state(&blend)
            .push_next(&mut formats);
        let made = unsafe { self.device.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None) };
        Ok(self.own(made.map_err(|(_, error)| error)?[0], Device::destroy_pipeline))
    }

    /// Binds a descriptor set that holds `bindings`, and returns the layout that pipelines need to use it.
    pub(super) fn bind(
        &mut self,
        point: PipelineBindPoint,
        bindings: &[Binding],
    ) -> Result<vk::PipelineLayout> {
        let (set_layout, set) = self.descriptor_set(bindings)?;
        for binding in bindings {
            for (index, element) in (0..).zip(&binding.elements) {
                let write = vk::WriteDescriptorSet::default().dst_set(set).dst_binding(binding.number);
                let write = write.dst_array_element(index).descriptor_type(binding.kind);
                let mut scenes = vk::WriteDescriptorSetAccelerationStructureKHR::default();
                let write = match element {
                    Descriptor::Scene(scene) => {
                        scenes = scenes.acceleration_structures(slice::from_ref(scene));
                        write.descriptor_count(1).push_next(&mut scenes)
                    }
                    Descriptor::Buffer(buffer) => write.buffer_info(slice::from_ref(buffer)),
                    Descriptor::TexelBuffer(view) => write.texel_buffer_view(slice::from_ref(view)),
                    Descriptor::Image(image) => write.image_info(slice::from_ref(image)),
                };
                unsafe { self.device.update_descriptor_sets(&[write], &[]) };
            }
        }
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(slice::from_ref(&set_layout));
        let layout = self.own(
            unsafe { self.device.create_pipeline_layout(&info, None)? },
            Device::destroy_pipeline_layout,
        );
        unsafe { self.device.cmd_bind_descriptor_sets(self.commands, point, layout, 0, &[set], &[]) };
        Ok(layout)
    }

    fn descriptor_set(
        &mut self,
        bindings: &[Binding],
    ) -> Result<(vk::DescriptorSetLayout, vk::DescriptorSet)> {
        let describe = |binding: &Binding| {
            let count = binding.elements.len() as u32;
            let slot = vk::DescriptorSetLayoutBinding::default()
                .binding(binding.number)
                .descriptor_type(binding.kind);
            let size = vk::DescriptorPoolSize { ty: binding.kind, descriptor_count: count };
            (slot.descriptor_count(count).stage_flags(ShaderStageFlags::ALL), size)
        };
        let (slots, sizes): (Vec<_>, Vec<_>) = bindings.iter().map(describe).unzip();
        unsafe {
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&slots);
            let layout = self.own(
                self.device.create_descriptor_set_layout(&info, None)?,
                Device::destroy_descriptor_set_layout,
            );
            let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
            let pool =
                self.own(self.device.create_descriptor_pool(&info, None)?, Device::destroy_descriptor_pool);
            let info = vk::DescriptorSetAllocateInfo::default()
                .descriptor_pool(pool)
                .set_layouts(slice::from_ref(&layout));
            Ok((layout, self.device.allocate_descriptor_sets(&info)?[0]))
        }
    }
}
