//! HLSL text to a syntax tree: an internal part of hlslc.
//!
//! This crate also holds what every later phase shares: spans, symbols, diagnostics and arenas.

pub mod arena;
pub mod ast;
mod diagnostic;
pub mod freezable;
mod lexemes;
mod lexer;
pub mod listing;
mod literal;
mod operator;
mod parser;
pub mod preprocessor;
mod source;
mod symbol;
mod token;
mod window;

pub use diagnostic::{Diagnostic, Note, Severity};
pub use lexemes::{Lexeme, keywords, lexemes};
pub use parser::{Parser, Unit};
pub use preprocessor::{Preprocessed, preprocess, preprocess_in_layers};
pub use source::{File, FileId, Location, Sources, Span, Step, unify_line_ends};
pub use symbol::{Symbol, Symbols};

/// The most tokens that files may yield, and the most that macros may.
const MAX_TOKENS: usize = 4_000_000;
/// The most diagnostics that the preprocessor or the parser collects.
const MAX_DIAGNOSTICS: usize = 10_000;
