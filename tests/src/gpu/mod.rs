//! A lavapipe device, and jobs that run on it.
//!
//! Every `unsafe` block here calls Vulkan, and is sound for the same reason: a job owns each object that it
//! makes and destroys them together after the device has gone idle. Simplicity beats speed: images stay in the
//! general layout, every step ends with a full barrier, and lavapipe's one memory type suits everything.

mod pipelines;
mod rays;
mod resources;

use std::ffi::CStr;

use anyhow::{Context, Result};
use ash::{ext, khr, vk};

use crate::Tools;
pub use pipelines::{Binding, StageCode};
pub use resources::HostBuffer;

const EXTENSIONS: [&CStr; 5] = [
    ext::mesh_shader::NAME,
    khr::acceleration_structure::NAME,
    khr::deferred_host_operations::NAME,
    khr::ray_query::NAME,
    khr::ray_tracing_pipeline::NAME,
];

pub struct Gpu {
    device: ash::Device,
    meshes: ext::mesh_shader::Device,
    structures: khr::acceleration_structure::Device,
    rays: khr::ray_tracing_pipeline::Device,
    instance: ash::Instance,
    _loader: ash::Entry,
}

impl Gpu {
    /// Opens the device with every feature that it has of Vulkan 1.3, mesh shading and ray tracing.
    pub fn new(tools: &Tools) -> Result<Self> {
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
        let mut features_1_1 = vk::PhysicalDeviceVulkan11Features::default();
        let mut features_1_2 = vk::PhysicalDeviceVulkan12Features::default();
        let mut features_1_3 = vk::PhysicalDeviceVulkan13Features::default();
        let mut meshes = vk::PhysicalDeviceMeshShaderFeaturesEXT::default();
        let mut structures = vk::PhysicalDeviceAccelerationStructureFeaturesKHR::default();
        let mut queries = vk::PhysicalDeviceRayQueryFeaturesKHR::default();
        let mut rays = vk::PhysicalDeviceRayTracingPipelineFeaturesKHR::default();
        let mut features = vk::PhysicalDeviceFeatures2::default()
            .push_next(&mut features_1_1)
            .push_next(&mut features_1_2)
            .push_next(&mut features_1_3)
            .push_next(&mut meshes)
            .push_next(&mut structures)
            .push_next(&mut queries)
            .push_next(&mut rays);
        let extensions = EXTENSIONS.map(CStr::as_ptr);
        let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
        unsafe {
            let loader = ash::Entry::load_from(tools.path("libvulkan.so.1")).context("no Vulkan loader")?;
            let info = vk::InstanceCreateInfo::default().application_info(&application);
            let instance = loader.create_instance(&info, None).context("cannot start lavapipe")?;
            let physical = *instance.enumerate_physical_devices()?.first().context("no Vulkan device")?;
            instance.get_physical_device_features2(physical, &mut features);
            let info = vk::DeviceCreateInfo::default()
                .queue_create_infos(&queues)
                .enabled_extension_names(&extensions);
            let device = instance.create_device(physical, &info.push_next(&mut features), None);
            let device = device.context("the tests need the lavapipe of Mesa 24.1 or later")?;
            Ok(Self {
                meshes: ext::mesh_shader::Device::new(&instance, &device),
                structures: khr::acceleration_structure::Device::new(&instance, &device),
                rays: khr::ray_tracing_pipeline::Device::new(&instance, &device),
                device,
                instance,
                _loader: loader,
            })
        }
    }
}

impl Drop for Gpu {
    fn drop(&mut self) {
        unsafe {
            self.device.destroy_device(None);
            self.instance.destroy_instance(None);
        }
    }
}

/// The method of a device that destroys an object of type `T`.
type Destroy<T> = unsafe fn(&ash::Device, T, Option<&vk::AllocationCallbacks>);

/// One command buffer, and the objects that it uses.
pub struct Job<'a> {
    gpu: &'a Gpu,
    device: &'a ash::Device,
    tools: &'a Tools,
    commands: vk::CommandBuffer,
    /// The images to copy back to their buffers at the end.
    downloads: Vec<resources::Image>,
    destructors: Vec<Box<dyn FnOnce() + 'a>>,
}

impl<'a> Job<'a> {
    pub fn new(gpu: &'a Gpu, tools: &'a Tools) -> Result<Self> {
        let device = &gpu.device;
        let mut job =
            Self { gpu, device, tools, commands: Default::default(), downloads: vec![], destructors: vec![] };
        unsafe {
            let pool = job.own(
                device.create_command_pool(&Default::default(), None)?,
                ash::Device::destroy_command_pool,
            );
            let info = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            job.commands = device.allocate_command_buffers(&info)?[0];
            device.begin_command_buffer(job.commands, &Default::default())?;
        }
        Ok(job)
    }

    /// Runs all that was recorded, and waits for it.
    pub fn run(&mut self) -> Result<()> {
        self.downloads.iter().for_each(|image| self.download(image));
        self.barrier(&[]);
        unsafe {
            self.device.end_command_buffer(self.commands)?;
            let queue = self.device.get_device_queue(0, 0);
            let commands = [self.commands];
            let submission = vk::SubmitInfo::default().command_buffers(&commands);
            self.device.queue_submit(queue, &[submission], vk::Fence::null())?;
            Ok(self.device.queue_wait_idle(queue)?)
        }
    }

    fn own<T: Copy + 'a>(&mut self, object: T, destroy: Destroy<T>) -> T {
        let device = self.device;
        self.destructors.push(Box::new(move || unsafe { destroy(device, object, None) }));
        object
    }

    /// Orders everything recorded so far before everything that follows.
    fn barrier(&self, images: &[vk::ImageMemoryBarrier]) {
        let access = vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE;
        let memory = [vk::MemoryBarrier::default().src_access_mask(access).dst_access_mask(access)];
        let before = vk::PipelineStageFlags::ALL_COMMANDS;
        let after = before | vk::PipelineStageFlags::HOST;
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

impl Drop for Job<'_> {
    fn drop(&mut self) {
        self.destructors.drain(..).rev().for_each(|destroy| destroy());
    }
}
