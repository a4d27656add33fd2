//! What the two examples need of Vulkan, and the saving of their pictures.
//!
//! They take the first device. The objects that they make last until the process ends, which is what makes each
//! `unsafe` call into Vulkan sound.

use std::error::Error;
use std::path::Path;
use std::{fs, slice};

use ash::vk::{self, PipelineStageFlags};

pub type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Saves a square picture with four bytes to a pixel.
pub fn save_png(path: impl AsRef<Path>, size: u32, pixels: &[u8]) -> Result<()> {
    let mut encoder = png::Encoder::new(fs::File::create(path)?, size, size);
    encoder.set_color(png::ColorType::Rgba);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels)?;
    Ok(writer.finish()?)
}

/// A device, and a command buffer that is being recorded.
pub struct Gpu {
    pub instance: ash::Instance,
    pub device: ash::Device,
    memory: vk::PhysicalDeviceMemoryProperties,
    family: u32,
    pub commands: vk::CommandBuffer,
}

impl Gpu {
    /// `wanted` names the extensions and features.
    pub fn open(version: u32, wanted: vk::DeviceCreateInfo) -> Result<Gpu> {
        let application = vk::ApplicationInfo::default().api_version(version);
        unsafe {
            let loader = Box::leak(Box::new(ash::Entry::load()?));
            let instance = loader
                .create_instance(&vk::InstanceCreateInfo::default().application_info(&application), None)?;
            let physical = *instance.enumerate_physical_devices()?.first().ok_or("no Vulkan device")?;
            let families = instance.get_physical_device_queue_family_properties(physical);
            let family =
                families.iter().position(|family| family.queue_flags.contains(vk::QueueFlags::COMPUTE));
            let family = family.ok_or("no compute queue")? as u32;
            let queues =
                [vk::DeviceQueueCreateInfo::default().queue_family_index(family).queue_priorities(&[1.0])];
            let info = wanted.queue_create_infos(&queues);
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
                instance,
            })
        }
    }

    /// Runs all that has been recorded, and waits for it.
    pub fn run(&self) -> Result<()> {
        let Gpu { device, commands, .. } = self;
        self.barrier(&[]);
        unsafe {
            device.end_command_buffer(*commands)?;
            let submission = vk::SubmitInfo::default().command_buffers(slice::from_ref(commands));
            device.queue_submit(device.get_device_queue(self.family, 0), &[submission], vk::Fence::null())?;
            Ok(device.device_wait_idle()?)
        }
    }

    /// A buffer that holds `bytes`, and where it is mapped.
    pub fn buffer(&self, bytes: &[u8], usage: vk::BufferUsageFlags) -> Result<(vk::Buffer, *mut u8)> {
        let (device, size) = (&self.device, bytes.len() as u64);
        let shared = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        unsafe {
            let buffer =
                device.create_buffer(&vk::BufferCreateInfo::default().size(size).usage(usage), None)?;
            let memory = self.allocate(device.get_buffer_memory_requirements(buffer), shared, usage)?;
            device.bind_buffer_memory(buffer, memory, 0)?;
            let mapped = device.map_memory(memory, 0, size, Default::default())?.cast::<u8>();
            mapped.copy_from(bytes.as_ptr(), bytes.len());
            Ok((buffer, mapped))
        }
    }

    pub fn allocate(
        &self,
        needs: vk::MemoryRequirements,
        flags: vk::MemoryPropertyFlags,
        usage: vk::BufferUsageFlags,
    ) -> Result<vk::DeviceMemory> {
        let suits = |&(index, kind): &(u32, &vk::MemoryType)| {
            needs.memory_type_bits >> index & 1 == 1 && kind.property_flags.contains(flags)
        };
        let (index, _) =
            (0..).zip(self.memory.memory_types_as_slice()).find(suits).ok_or("no suitable memory")?;
        let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(index);
        let mut addressable =
            vk::MemoryAllocateFlagsInfo::default().flags(vk::MemoryAllocateFlags::DEVICE_ADDRESS);
        let has_address = usage.contains(vk::BufferUsageFlags::SHADER_DEVICE_ADDRESS);
        let info = if has_address { info.push_next(&mut addressable) } else { info };
        Ok(unsafe { self.device.allocate_memory(&info, None)? })
    }

    /// Orders all that has been recorded before all that follows.
    pub fn barrier(&self, images: &[vk::ImageMemoryBarrier]) {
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
