//! The values of flags. An `Err` completes a sentence whose subject is the flag.

use config::{Chip, Descriptor, Environment, Export, Linkage, Profile, RegisterMapping, Shift, VulkanLayout};
use frontend::preprocessor::WarningLevel;
use stdlib::{Class, ShaderModel, Stage};

use super::arguments::Command;

pub type Read<T = ()> = Result<T, String>;

/// Older libraries are only for linking.
const OLDEST_LIBRARY: u8 = 3;
const NEWEST_MODEL: u8 = 8;

pub const VERSIONS: &[(&str, u32)] =
    &[("2016", 2016), ("2017", 2017), ("2018", 2018), ("2021", 2021), ("202x", 2028)];

pub const ENVIRONMENTS: &[(&str, Environment)] = &[
    ("vulkan1.0", Environment::Vulkan1_0),
    ("vulkan1.1", Environment::Vulkan1_1),
    ("vulkan1.1spirv1.4", Environment::Vulkan1_1Spirv1_4),
    ("vulkan1.2", Environment::Vulkan1_2),
    ("vulkan1.3", Environment::Vulkan1_3),
    ("universal1.5", Environment::Universal1_5),
];

pub const CHIPS: &[(&str, Chip)] = &[("gfx1030", Chip::Gfx1030), ("gfx1201", Chip::Gfx1201)];

pub fn choice<T: Copy>(text: &str, choices: &[(&str, T)]) -> Read<T> {
    choices.iter().find(|(name, _)| *name == text).map(|&(_, value)| value).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|&(name, _)| name).collect();
        format!("cannot be `{text}`; it takes {}", names.join(", "))
    })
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
            return Err(format!("cannot be `{profile}`: a root signature is compiled only into a shader"));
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
            command.options.caveats.push(format!("{profile} is compiled as {prefix}_6_0"));
            0
        }
        _ => {
            return Err(format!(
                "cannot be `{profile}`: shader models 6.0 to 6.{NEWEST_MODEL} are supported"
            ));
        }
    };
    (command.options.compiler.profile, command.options.compiler.model) = (kind, ShaderModel(minor));
    command.has_profile = true;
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
    let levels = [
        ("no-error=", Some(WarningLevel::Warning)),
        ("error=", Some(WarningLevel::Error)),
        ("no-", Some(WarningLevel::Ignored)),
        ("", None),
    ];
    let named =
        levels.into_iter().find_map(|(prefix, level)| Some((text.strip_prefix(prefix)?.into(), level)));
    command.options.named_levels.extend(named);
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
    command.options.compiler.vulkan.shifts.push(Shift { class, amount: number(values[0])?, space });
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
        command.options.caveats.push(format!("{flag} {value} is ignored: it is always {ours}"));
    }
}
