//! A syntax tree to a typed program: an internal part of hlslc.
//!
//! [`Analysis`] resolves names, types, overloads and templates in the whole translation unit.
//! [`interface`] then works out what the entry point shows to the outside.

pub mod builtin;
mod check;
pub mod constant;
mod dump;
pub mod interface;
mod program;
mod types;

pub use check::Analysis;
pub use dump::{Members, dump, dump_lines};
pub use program::*;
pub use types::*;
