//! Which names are built in. A row in a namespace has its full name, such as `vk::SampledTexture2D`.

use crate::{CONSTANTS, ENUMS, Numeric, RESOURCES, STRUCTS, SUBOBJECTS, VULKAN_TEMPLATES, intrinsics_named};

/// The namespaces that exist without being declared. A program may add to them.
pub static NAMESPACES: &[&str] = &["vk", "dx"];

/// The names of the built-in types that are not numbers.
fn type_names() -> impl Iterator<Item = &'static str> {
    let resources = RESOURCES.iter().map(|kind| kind.name);
    let structs = STRUCTS.iter().map(|row| row.0).chain(SUBOBJECTS.iter().map(|row| row.name));
    resources.chain(structs).chain(ENUMS.iter().copied()).chain(VULKAN_TEMPLATES.iter().map(|row| row.0))
}

/// Whether `name` may name a built-in type or type template: in full, or where its namespace is open.
pub fn is_type_name(name: &str) -> bool {
    let is_named = |full: &str| {
        // Nearly every name differs in its last letter, which is quicker to see.
        full.as_bytes().last() == name.as_bytes().last()
            && full.strip_suffix(name).is_some_and(|rest| rest.is_empty() || rest.ends_with("::"))
    };
    if name.starts_with(|first: char| first.is_ascii_uppercase()) || name.contains(':') {
        return type_names().any(is_named);
    }
    Numeric::parse(name, false).is_some()
        || matches!(name, "void" | "vector" | "matrix" | "string" | "sampler" | "auto" | "integral_constant")
}

/// Whether a row of any table has the name `full`.
pub fn is_builtin(full: &str) -> bool {
    !intrinsics_named(full).is_empty()
        || type_names().chain(CONSTANTS.iter().map(|row| row.0)).any(|name| name == full)
}
