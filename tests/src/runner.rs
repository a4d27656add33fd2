//! Takes a case from source to results: compiles it, binds its resources as each target numbers them, runs it.

use std::collections::{BTreeMap, HashSet};
use std::ffi::CString;

use anyhow::Result;
use ash::vk::{DescriptorType, ShaderStageFlags};

use crate::case::RENDER_TARGET;
use crate::case::resource::Resource;
use crate::gpu::{Binding, Gpu, HostBuffer, Job, StageCode};
use crate::{Case, Shader, Target, Tools, compile};

/// One triangle that covers the viewport, with coordinates that run from 0 to 1 across it.
const FULL_SCREEN_TRIANGLE: &str = "
void main(uint id : SV_VertexID, out float2 uv : TEXCOORD0, out float4 position : SV_Position) {
    uv = float2((id << 1) & 2, id & 2);
    position = float4(uv.x * 2 - 1, 1 - uv.y * 2, 0, 1);
}";

/// The order in which `dxil-to-spirv` gives each register's classes a binding; `c` is a counter.
const DXIL_CLASSES: [char; 5] = ['t', 'u', 'b', 's', 'c'];

/// The bytes of each writable resource after a run, by name. An array's elements follow each other.
pub type Outputs = BTreeMap<String, Vec<u8>>;

/// Runs any number of cases on one device. Give each thread its own.
pub struct Runner {
    tools: Tools,
    gpu: Gpu,
}

impl Case {
    /// Compiles the shader, and then those that come before a pixel shader, with `extra_flags` such as `-Od`.
    pub fn compile(&self, target: Target, extra_flags: &[&str]) -> Result<Vec<Shader>> {
        let stage = |source, profile: &str, entry: &str| {
            let flags = ["-T", profile, "-E", entry].into_iter().chain(self.flags(target));
            compile(source, flags.chain(extra_flags.iter().copied()).map(String::from).collect())
        };
        let mut shaders = vec![stage(&self.source, &self.profile, "main")?];
        if self.is_pixel_shader() {
            let profile = |prefix| self.profile.replacen("ps", prefix, 1);
            for entry in &self.entries {
                shaders.push(stage(&self.source, &profile(entry.prefix), &entry.name)?);
            }
            if self.entries.is_empty() {
                shaders.push(stage(FULL_SCREEN_TRIANGLE, &profile("vs"), "main")?);
            }
        }
        Ok(shaders)
    }
}

impl Runner {
    pub fn new(tools: Tools) -> Result<Self> {
        Ok(Self { gpu: Gpu::new(&tools)?, tools })
    }

    /// Compiles, validates and runs a case, and checks its expected values.
    pub fn test(&mut self, case: &Case, target: Target, extra_flags: &[&str]) -> Result<()> {
        let shaders = case.compile(target, extra_flags)?;
        shaders.iter().try_for_each(|shader| self.tools.validate(shader))?;
        case.check(&self.run(case, &shaders)?)
    }

    /// Runs what [`Case::compile`] made. Invalid SPIR-V can crash the driver, and this process with it.
    pub fn run(&mut self, case: &Case, shaders: &[Shader]) -> Result<Outputs> {
        let target = shaders[0].target();
        let stages = self.stages(case, shaders)?;
        let mut job = Job::new(&self.gpu, &self.tools)?;
        let (bindings, mut results) = bind(&mut job, &case.resources, target)?;
        if case.is_pixel_shader() {
            let colours = job.draw(&stages, &bindings, (case.draw, case.grid), case.pixels)?;
            results.push((RENDER_TARGET.into(), colours));
        } else if case.is_library() {
            job.trace(&stages, &case.hit_groups, &bindings, case.grid)?;
        } else {
            job.dispatch(&stages[0].module, &bindings, case.grid)?;
        }
        job.run()?;

        let mut outputs = Outputs::new();
        for (name, buffer) in results {
            outputs.entry(name).or_default().extend(job.read(buffer)?);
        }
        Ok(outputs)
    }

    /// Each entry point of the case's pipeline as SPIR-V. Those of a library are in the order of the source.
    fn stages(&self, case: &Case, shaders: &[Shader]) -> Result<Vec<StageCode>> {
        let named = case.entries.iter().map(|entry| (entry.stage, entry.name.as_str()));
        let entries: Vec<_> = match (case.is_library(), case.is_pixel_shader(), case.entries.is_empty()) {
            (true, ..) => named.collect(),
            (_, true, true) => vec![(ShaderStageFlags::FRAGMENT, "main"), (ShaderStageFlags::VERTEX, "main")],
            (_, true, false) => [(ShaderStageFlags::FRAGMENT, "main")].into_iter().chain(named).collect(),
            (_, false, _) => vec![(ShaderStageFlags::COMPUTE, "main")],
        };
        let has_mesh = entries.iter().any(|entry| entry.0 == ShaderStageFlags::MESH_EXT);
        let code = |(&(stage, name), shader): (&(_, &str), &Shader)| {
            let arguments = match () {
                _ if case.is_library() => &["--entry", name][..],
                _ if has_mesh => &["--link-by-semantic"],
                _ => &[],
            };
            let (module, name) = match shader.target() {
                Target::Spirv => (shader.bytes.clone(), name),
                Target::Dxil => (self.convert(shader, arguments)?, "main"),
            };
            Ok(StageCode { stage, module, entry: CString::new(name)? })
        };
        entries.iter().zip(shaders.iter().cycle()).map(code).collect()
    }

    fn convert(&self, shader: &Shader, arguments: &[&str]) -> Result<Vec<u8>> {
        let module = self.tools.run("dxil-to-spirv", arguments, &shader.bytes)?;
        // The converter checks little, and sometimes fails to rebuild structured control flow.
        self.tools.run("spirv-val", &["--target-env", "vulkan1.3", "--scalar-block-layout", "-"], &module)?;
        Ok(module)
    }
}

/// The buffers that hold a job's results once it has run, with their names.
type Results = Vec<(String, HostBuffer)>;

fn bind(job: &mut Job, resources: &[Resource], target: Target) -> Result<(Vec<Binding>, Results)> {
    let (mut bindings, mut results) = (Vec::new(), Vec::new());
    for (resource, register) in resources.iter().zip(registers(resources, target)) {
        let number = |class, vulkan_binding| match target {
            Target::Spirv => vulkan_binding,
            Target::Dxil => {
                5 * register + DXIL_CLASSES.iter().take_while(|&&other| other != class).count() as u32
            }
        };
        let mut elements = Vec::new();
        for index in 0..resource.count {
            let (descriptor, buffer) = job.create(resource, &resource.contents(index)?)?;
            elements.push(descriptor);
            results.extend((resource.class == 'u').then(|| (resource.name.clone(), buffer)));
        }
        bindings.push(Binding {
            number: number(resource.class, register),
            kind: resource.descriptor,
            elements,
        });

        if let Some(counter) = resource.counter {
            let buffer = job.buffer(&counter.start.to_le_bytes())?;
            let (number, kind) = (number('c', counter.vulkan_binding), DescriptorType::STORAGE_BUFFER);
            bindings.push(Binding { number, kind, elements: vec![buffer.descriptor()] });
            results.push((format!("{}.counter", resource.name), buffer));
        }
    }
    Ok((bindings, results))
}

/// Each resource's register or Vulkan binding: the one it names, or else the lowest that is free.
fn registers(resources: &[Resource], target: Target) -> Vec<u32> {
    // Vulkan has one series of numbers, in which an array takes one. Direct3D has a series for each class.
    let slots = |resource: &Resource, first: u32| {
        let (class, count) = if target == Target::Dxil { (resource.class, resource.count) } else { ('v', 1) };
        (first..first + count).map(move |number| (class, number))
    };
    let explicit =
        resources.iter().filter_map(|resource| Some(slots(resource, resource.register?))).flatten();
    let counters = resources.iter().filter_map(|resource| Some(('v', resource.counter?.vulkan_binding)));
    let mut taken: HashSet<_> = explicit.chain(counters).collect();
    let assign = |resource: &Resource| {
        let is_taken = |&first: &u32| slots(resource, first).any(|slot| taken.contains(&slot));
        let register = resource.register.unwrap_or_else(|| (0..).take_while(is_taken).count() as u32);
        taken.extend(slots(resource, register));
        register
    };
    resources.iter().map(assign).collect()
}
