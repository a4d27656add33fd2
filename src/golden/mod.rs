//! Golden tests: a shader names its compilations in comments, and a file beside it holds their listings.
//!
//! `docs/golden.md` is the manual. [`listing`] makes one listing, for users of a snapshot library:
//!
//! ```
//! use hlslc::MemoryFiles;
//! use hlslc::golden::{Stage, listing};
//!
//! let files = MemoryFiles::default().with("wave.hlsl", "float main(float x : X) : SV_Target { return sin(x); }");
//! let text = listing("wave.hlsl", Stage::Spirv, ["-T", "ps_6_0"], &files)?;
//! assert!(text.contains("OpExtInst %float %glsl Sin"));
//! # Ok::<(), String>(())
//! ```

mod directives;
mod listing;
mod rename;
#[cfg(feature = "cli")]
mod runner;

pub use directives::{Compilation, compilations};
pub use listing::{Part, Stage, listing};
#[cfg(feature = "cli")]
pub(crate) use runner::check_all_with;
#[cfg(feature = "cli")]
pub use runner::{Mode, Outcome, check, check_all, find_shaders};
