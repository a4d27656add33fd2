//! The values of flags. An `Err` completes a sentence whose subject is the flag.

use config::{
    Chip, DebugKinds, Descriptor, Environment, Export, Linkage, Profile, RegisterMapping, Shift, VulkanLayout,
};
use stdlib::{Class, ShaderModel, Stage};

use super::arguments::Command;

pub type Read<T = ()> = Result<T, String>;

/// The N of the oldest `lib_6_N` that is supported. Older libraries are only for linking.
const OLDEST_LIBRARY: u8 = 3;
const NEWEST_MODEL: u8 = 9;

pub const VERSIONS: &[(&str, u32)] =
    &[("2016", 2016), ("2017", 2017), ("2018", 2018), ("2021", 2021), ("202x", 2029)];

pub const ENVIRONMENTS: &[(&str, Environment)] = &[
    ("vulkan1.0", Environment::Vulkan1_0),
    ("vulkan1.1", Environment::Vulkan1_1),
    ("vulkan1.1spirv1.4", Environment::Vulkan1_1Spirv1_4),
    ("vulkan1.2", Environment::Vulkan1_2),
    ("vulkan1.3", Environment::Vulkan1_3),
    ("universal1.5", Environment::Universal1_5),
];

const DEBUG_KINDS: &[(&str, DebugKinds)] = &[
    ("file", DebugKinds::NONE),
    ("source", DebugKinds { has_text: true, ..DebugKinds::NONE }),
    ("line", DebugKinds::USUAL),
    ("tool", DebugKinds::NONE),
    ("rich", DebugKinds { has_text: false, ..DebugKinds::USUAL }),
    ("rich-with-source", DebugKinds::USUAL),
    ("vulkan", DebugKinds { has_frames: true, ..DebugKinds::NONE }),
    ("vulkan-with-source", DebugKinds { has_frames: true, ..DebugKinds::USUAL }),
];

/// What `-fspv-extension` takes after `SPV_`.
#[rustfmt::skip]
const EXTENSIONS: &[&str] = &[
    "AMD_shader_early_and_late_fragment_tests", "AMDX_shader_enqueue", "EXT_demote_to_helper_invocation",
    "EXT_descriptor_heap", "EXT_descriptor_indexing", "EXT_fragment_fully_covered", "EXT_fragment_invocation_density",
    "EXT_fragment_shader_interlock", "EXT_mesh_shader", "EXT_shader_image_int64", "EXT_shader_stencil_export",
    "EXT_shader_viewport_index_layer", "GOOGLE_hlsl_functionality1", "GOOGLE_user_type", "KHR_16bit_storage",
    "KHR_compute_shader_derivatives", "KHR_device_group", "KHR_float_controls", "KHR_fragment_shader_barycentric",
    "KHR_fragment_shading_rate", "KHR_maximal_reconvergence", "KHR_multiview", "KHR_non_semantic_info",
    "KHR_physical_storage_buffer", "KHR_post_depth_coverage", "KHR_quad_control", "KHR_ray_query", "KHR_ray_tracing",
    "KHR_shader_clock", "KHR_shader_draw_parameters", "KHR_untyped_pointers", "KHR_vulkan_memory_model",
    "NV_compute_shader_derivatives", "NV_mesh_shader", "NV_ray_tracing", "NV_shader_subgroup_partitioned",
];

pub const CHIPS: &[(&str, Chip)] = &[("gfx1030", Chip::Gfx1030), ("gfx1201", Chip::Gfx1201)];

/// The versions of root signatures, each with whether it is 1.0.
pub const ROOT_SIGNATURE_VERSIONS: &[(&str, bool)] = &[("rootsig_1_1", false), ("rootsig_1_0", true)];

pub fn choice<T: Copy>(text: &str, choices: &[(&str, T)]) -> Read<T> {
    choices.iter().find(|(name, _)| *name == text).map(|&(_, value)| value).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|&(name, _)| name).collect();
        format!("cannot be `{text}`; it takes {}", names.join(", "))
    })
}

/// Adds one kind of `-fspv-debug` to those that are given already.
pub fn debug_kind(options: &mut config::Options, text: &str) -> Read {
    let (kind, kinds) = (choice(text, DEBUG_KINDS)?, options.vulkan.debug.get_or_insert_default());
    kinds.has_text |= kind.has_text;
    kinds.has_lines |= kind.has_lines;
    kinds.has_frames |= kind.has_frames;
    options.debug_info = true;
    Ok(())
}

pub fn number(text: &str) -> Read<u32> {
    text.parse().map_err(|_| format!("takes a number that is not negative, and `{text}` is none"))
}

/// `<binding> <set>`
pub fn descriptor(values: &[&str]) -> Read<Descriptor> {
    Ok(Descriptor { binding: number(values[0])?, set: number(values[1])? })
}

pub fn profile(command: &mut Command, values: &[&str]) -> Read {
    let profile = values[0];
    let (prefix, version) = profile.split_once('_').unwrap_or((profile, ""));
    let stage = Stage::ALL.into_iter().find(|stage| stage.prefix() == prefix);
    let kind = match (prefix, stage) {
        ("lib", _) => Profile::Library,
        (_, Some(stage)) => Profile::Stage(stage),
        ("rootsig", _) => {
            command.options.compiler.root_signature_1_0 = choice(profile, ROOT_SIGNATURE_VERSIONS)?;
            (command.options.is_root_signature_only, command.has_profile) = (true, true);
            return Ok(());
        }
        _ => {
            return Err(format!(
                "cannot be `{profile}`; it takes a profile such as vs_6_0, ps_6_6 or lib_6_8"
            ));
        }
    };
    let minor = match version.strip_prefix("6_").map(str::parse) {
        Some(Ok(minor @ ..=NEWEST_MODEL)) if kind != Profile::Library || minor >= OLDEST_LIBRARY => minor,
        _ if kind == Profile::Library => {
            return Err(format!(
                "cannot be `{profile}`: lib_6_{OLDEST_LIBRARY} to lib_6_{NEWEST_MODEL} are supported, and linking is not"
            ));
        }
        None if matches!(version, "4_0" | "4_1" | "5_0" | "5_1") => {
            command.options.add_caveat(format!("{profile} is compiled as {prefix}_6_0"));
            0
        }
        _ => {
            return Err(format!(
                "cannot be `{profile}`: shader models 6.0 to 6.{NEWEST_MODEL} are supported"
            ));
        }
    };
    (command.options.compiler.profile, command.options.compiler.model) = (kind, ShaderModel(minor));
    (command.options.is_root_signature_only, command.has_profile) = (false, true);
    Ok(())
}

pub const LINKAGES: &[(&str, Linkage)] = &[("internal", Linkage::Internal), ("external", Linkage::External)];

/// `name[,name…][=function][;…]`
pub fn exports(command: &mut Command, values: &[&str]) -> Read {
    for item in values[0].split(';') {
        let (names, function) = item.split_once('=').unwrap_or((item, item));
        if names.is_empty() || function.is_empty() {
            return Err(format!("takes `name[,name…][=function][;…]`, not `{item}`"));
        }
        let export = |name: &str| Export { name: name.into(), function: function.into() };
        command.options.compiler.library.exports.extend(names.split(',').map(export));
    }
    Ok(())
}

pub fn define(command: &mut Command, definition: &str) {
    let (name, value) = definition.split_once('=').unwrap_or((definition, "1"));
    command.options.add_define(name, value);
}

/// What follows `-W`.
pub fn warning(command: &mut Command, text: &str) {
    let unknown = command.options.warning_policy.set(text).err();
    command.options.caveats.extend(unknown.map(|message| ("unknown-warning-option", message)));
}

/// Reads `-I`. A quote in the name is refused: it comes of a backslash that escaped it, and has swallowed other
/// arguments.
pub fn include_directory(command: &mut Command, values: &[&str]) -> Read {
    if values[0].contains('"') {
        return Err(format!("cannot be `{}`; a backslash before a closing quote must be doubled", values[0]));
    }
    command.options.include_directories.push(values[0].replace('\\', "/").into());
    Ok(())
}

pub fn extension(command: &mut Command, values: &[&str]) -> Read {
    let name = values[0];
    if name != "KHR" && !name.strip_prefix("SPV_").is_some_and(|rest| EXTENSIONS.contains(&rest)) {
        return Err("names an unknown SPIR-V extension".into());
    }
    command.options.compiler.vulkan.extensions.push(name.into());
    Ok(())
}

/// One of `names`.
pub fn word(text: &str, names: &[&'static str]) -> Read<&'static str> {
    choice(text, &Vec::from_iter(names.iter().map(|&name| (name, name))))
}

pub fn layout(command: &mut Command, layout: VulkanLayout) -> Read {
    let earlier = std::mem::replace(&mut command.options.compiler.vulkan.layout, layout);
    if [VulkanLayout::Relaxed, layout].contains(&earlier) {
        Ok(())
    } else {
        Err("conflicts with an earlier layout".into())
    }
}

/// `<shift> <space>`
pub fn shift(command: &mut Command, class: Class, values: &[&str]) -> Read {
    let space = (values[1] != "all").then(|| number(values[1])).transpose()?;
    let shifts = &mut command.options.compiler.vulkan.shifts;
    if shifts.iter().any(|other| other.class == class && (other.space.is_none() || space.is_none())) {
        return Err("cannot be repeated when it is for all spaces".into());
    }
    shifts.push(Shift { class, amount: number(values[0])?, space });
    Ok(())
}

/// `<register> <space> <binding> <set>`
pub fn bind_register(command: &mut Command, values: &[&str]) -> Read {
    let (class, digits) = [Class::Cbv, Class::Srv, Class::Sampler, Class::Uav]
        .into_iter()
        .find_map(|class| Some((class, values[0].strip_prefix(class.letter())?)))
        .ok_or_else(|| format!("takes a register such as t0, and `{}` is none", values[0]))?;
    let (space, descriptor) = (number(values[1])?, descriptor(&values[2..])?);
    let mapping = RegisterMapping { class, number: number(digits)?, space, descriptor };
    command.options.compiler.vulkan.bind_registers.push(mapping);
    Ok(())
}

/// A value that we can only honour if it is `ours`. Any other draws a warning.
pub fn only(command: &mut Command, flag: &str, value: &str, ours: &str) {
    if value != ours {
        command.options.add_caveat(format!("{flag} {value} is ignored: it is always {ours}"));
    }
}
