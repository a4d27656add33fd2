//! A syntax tree to a typed program: an internal part of hlslc.
//!
//! [`Analysis`] resolves names, types, overloads and templates in the whole translation unit.
//! [`interface`] then works out what the entry point shows to the outside.

mod body;
pub mod builtin;
mod check;
pub mod constant;
mod dump;
mod handles;
pub mod interface;
mod program;
mod types;
mod variable;
mod vulkan;

pub use body::*;
pub use check::{Analysis, Declarations, Wanted};
pub use dump::{Members, dump, dump_lines};
pub use handles::*;
pub use program::*;
pub use types::*;
pub use variable::*;
pub use vulkan::*;
