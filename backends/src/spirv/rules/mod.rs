//! What SPIR-V and Vulkan cannot express. The rest of the back end takes these rules for granted.

mod entry_points;
mod inline;
mod operations;
mod resources;
mod written;

use codegen::legality::Rule;
pub use written::check_output;

pub const RULES: &[Rule] = &[
    Rule::Final(entry_points::check_entry_point),
    Rule::Final(resources::check_resources),
    Rule::Final(operations::check_operations),
    Rule::Final(inline::check_inline),
    Rule::Module(entry_points::check_linkage),
];
