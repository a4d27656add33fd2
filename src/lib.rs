//! An HLSL compiler for Vulkan and Direct3D 12 that takes DXC's shaders and flags.
//!
//! ```
//! use hlslc::{MemoryFiles, Options};
//!
//! let files = MemoryFiles::default().with("colour.hlsli", "static const float4 RED = float4(1, 0, 0, 1);");
//! let source = "#include \"colour.hlsli\"\nfloat4 main() : SV_Target { return RED; }";
//! let options = Options::from_args(["-T", "ps_6_0", "-spirv"])?;
//!
//! let output = hlslc::compile("red.hlsl", source, &options, &files);
//! for diagnostic in &output.diagnostics {
//!     eprint!("{diagnostic}");
//! }
//! let spirv = output.shader.ok_or("the shader has errors")?.bytes();
//! assert_eq!(spirv[..4], 0x0723_0203_u32.to_le_bytes());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A compilation prints nothing, keeps no global state and reads only through [`Files`], so any number of
//! them can run at once. A [`HeaderCache`] lets them share the work on their headers, and a [`Batch`] runs many
//! that do.

#![warn(missing_docs)]

mod batch;
mod cache;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod depfile;
mod diagnostic;
#[doc(hidden)]
pub mod editor;
pub mod explain;
mod files;
pub mod golden;
mod includes;
mod layers;
#[cfg(feature = "cli")]
mod lsp;
mod options;
mod parallel;
mod pipeline;
pub mod reflection;
mod shader;
mod texts;
#[cfg(feature = "cli")]
mod write;

pub use batch::Batch;
pub use cache::HeaderCache;
#[doc(hidden)]
pub use depfile::make_rule;
pub use diagnostic::{Diagnostic, Location, Note, Severity};
pub use files::{FileSystem, Files, MemoryFiles};
#[doc(hidden)]
pub use options::arguments::{Command, Outputs};
pub use options::{Emit, Options, UsageError};
pub use pipeline::{Output, compile, compile_file};
pub use shader::{Shader, disassemble};
