//! Converts the DXIL container on standard input to SPIR-V on standard output, so that lavapipe can run it.
//!
//! Every resource lands in descriptor set 0. Register N gets the five bindings from 5 N on, for `t`, `u`,
//! `b`, `s` and the counter of `u`, in that order.
//!
//! `--entry NAME` picks a shader of a library. `--link-by-semantic` is for a mesh shader and the pixel shader after
//! it, whose registers need not agree: `VERTEXn` gets location n, and `PRIMITIVEn` location 8 + n.

use std::error::Error;
use std::io::{self, Read, Write};
use std::time::Duration;
use std::{env, process, thread};

use dxil_spirv::binding::{
    Bindless, CbvVulkanBinding, D3dBinding, D3dShaderStageIo, ResourceKind, SrvVulkanBinding,
    UavVulkanBinding, VulkanBinding, VulkanDescriptorType, VulkanShaderStageIo, VulkanShaderStageIoFlags,
};
use dxil_spirv::options::ConverterOption;
use dxil_spirv::{Converter, ParsedBlob};

const LAVAPIPE: [ConverterOption; 6] = [
    ConverterOption::ScalarBlockLayout { supported: true, supports_per_component_robustness: true },
    ConverterOption::ShaderDemoteToHelper { supported: true },
    ConverterOption::ShaderRayTracingPrimitiveCulling { supported: true },
    ConverterOption::SsboAlignment { alignment: 1 },
    ConverterOption::SubgroupProperties { minimum_size: 8, maximum_size: 8 },
    ConverterOption::TypedUavReadWithoutFormat { supported: true },
];

/// How long the converter may take. Some tangled control flow keeps it busy for ever; all else takes well under a
/// second.
const PATIENCE: Duration = Duration::from_secs(20);

fn main() -> Result<(), Box<dyn Error>> {
    thread::spawn(|| {
        thread::sleep(PATIENCE);
        eprintln!("the converter does not finish");
        process::abort();
    });
    let mut container = Vec::new();
    io::stdin().read_to_end(&mut container)?;
    let parsed = ParsedBlob::parse(&container)?;
    let mut converter = Converter::new(&parsed)?;
    for option in &LAVAPIPE {
        converter.add_option(option)?;
    }
    converter.set_srv_remapper(|srv| {
        let buffer_binding = place(srv, 0);
        Some(SrvVulkanBinding { buffer_binding, offset_binding: buffer_binding })
    });
    converter.set_uav_remapper(|uav| {
        let buffer_binding = place(&uav.binding, 1);
        let counter_binding = place(&uav.binding, 4);
        Some(UavVulkanBinding { buffer_binding, counter_binding, offset_binding: buffer_binding })
    });
    converter.set_cbv_remapper(|cbv| Some(CbvVulkanBinding::Uniform(place(cbv, 2))));
    converter.set_sampler_remapper(|sampler| Some(place(sampler, 3)));
    match &Vec::from_iter(env::args().skip(1))[..] {
        [] => {}
        [flag, name] if flag == "--entry" => converter.set_entry_point(name)?,
        [flag] if flag == "--link-by-semantic" => {
            converter.set_stage_input_remapper(link);
            converter.set_stage_output_remapper(link);
        }
        _ => return Err("usage: dxil-to-spirv [--entry NAME | --link-by-semantic]".into()),
    }
    converter.run()?;
    let bytes: Vec<u8> = converter.compiled_spirv()?.iter().flat_map(|word| word.to_le_bytes()).collect();
    Ok(io::stdout().write_all(&bytes)?)
}

fn place(resource: &D3dBinding, class: u32) -> VulkanBinding {
    VulkanBinding {
        set: 0,
        binding: 5 * resource.register_index + class,
        root_constant_index: 0,
        bindless: Bindless { heap_root_offset: 0, use_heap: false },
        descriptor_type: match resource.kind {
            ResourceKind::RawBuffer | ResourceKind::StructuredBuffer => VulkanDescriptorType::Ssbo,
            _ => VulkanDescriptorType::Identity,
        },
    }
}

fn link(varying: &D3dShaderStageIo) -> Option<VulkanShaderStageIo> {
    let (first, flags) = match varying.semantic.as_str() {
        "PRIMITIVE" => (8, VulkanShaderStageIoFlags::PerPrimitive),
        _ => (0, VulkanShaderStageIoFlags::None),
    };
    Some(VulkanShaderStageIo { location: first + varying.semantic_index, component: 0, flags })
}
