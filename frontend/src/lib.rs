//! HLSL text to a syntax tree: an internal part of hlslc.
//!
//! This crate also holds what every later phase shares: spans, symbols, diagnostics and arenas.

pub mod arena;
pub mod ast;
mod diagnostic;
mod source;
mod symbol;

pub use diagnostic::{Diagnostic, Note, Severity};
pub use source::{File, FileId, Location, Sources, Span, Step};
pub use symbol::{Symbol, Symbols};
