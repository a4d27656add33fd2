//! Which names are built in. A row in a namespace has its full name, such as `vk::SampledTexture2D`.

use crate::{CONSTANTS, ENUMS, Numeric, RESOURCES, STRUCTS, SUBOBJECTS, VULKAN_TEMPLATES, intrinsics_named};

/// The namespaces that exist without being declared. A program may add to them.
pub static NAMESPACES: &[&str] = &["vk", "dx"];

/// Copies the name of each row of the tables into one array, while compiling.
macro_rules! names_of {
    ($($table:ident $(.$field:tt)?),*) => {{
        let (mut names, mut count) = ([""; 0 $(+ $table.len())*], 0);
        $(
            let start = count;
            while count - start < $table.len() {
                names[count] = $table[count - start]$(.$field)?;
                count += 1;
            }
        )*
        names
    }};
}

/// The names of the built-in types that are not numbers.
const TYPE_NAMES: &[&str] = &names_of!(RESOURCES.name, STRUCTS.0, SUBOBJECTS.name, ENUMS, VULKAN_TEMPLATES.0);

/// A number for the first and the last letter of `name`, which is not empty.
const fn ends(name: &[u8]) -> usize {
    name[0].wrapping_mul(5).wrapping_add(name[name.len() - 1]) as usize
}

/// For each number that [`ends`] gives, a bit for the length of each such name in [`TYPE_NAMES`], without its
/// namespace. That rules out nearly all names of a program at once.
static TYPE_LENGTHS: [u64; 256] = {
    let (mut lengths, mut index) = ([0; 256], 0);
    while index < TYPE_NAMES.len() {
        let ([_, _, b':', b':', name @ ..] | name) = TYPE_NAMES[index].as_bytes();
        lengths[ends(name)] |= 1 << name.len();
        index += 1;
    }
    lengths
};

/// Whether `name` may name a built-in type or type template: in full, or where its namespace is open.
pub fn is_type_name(name: &str) -> bool {
    let is_named =
        |full: &&str| full.strip_suffix(name).is_some_and(|rest| rest.is_empty() || rest.ends_with("::"));
    let may_be_row = match name.as_bytes() {
        [] => false,
        [_, _, b':', ..] => true,
        name => name.len() < 64 && TYPE_LENGTHS[ends(name)] >> name.len() & 1 == 1,
    };
    may_be_row && TYPE_NAMES.iter().any(is_named)
        || name.starts_with(|first: char| first.is_ascii_lowercase())
            && (Numeric::parse(name, false).is_some()
                || matches!(name, "void" | "vector" | "matrix" | "string" | "sampler" | "auto"))
}

/// Whether a row of any table has the name `full`.
pub fn is_builtin(full: &str) -> bool {
    !intrinsics_named(full).is_empty()
        || TYPE_NAMES.contains(&full)
        || CONSTANTS.iter().any(|row| row.0 == full)
}

#[test]
fn every_type_is_known_in_full_and_without_its_namespace() {
    for full in TYPE_NAMES {
        assert!(is_type_name(full) && full.rsplit("::").next().is_some_and(is_type_name), "{full}");
    }
    assert!(!is_type_name("Texture4D") && !is_type_name("my::Texture2D") && !is_type_name(""));
}
