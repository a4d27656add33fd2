//! The harness that validates the compiler's output and runs it. `docs/testing.md` describes the test files.
//!
//! A [`Case`] is a shader with its inputs and expected values. A [`Runner`] compiles it for a [`Target`] and
//! runs it on lavapipe, Mesa's Vulkan driver for CPUs; DXIL gets there through dxil-spirv. All of that needs
//! the [`Tools`] that `scripts/with-tools` provides.

mod case;
mod compiler;
mod gpu;
mod interpreter;
pub mod random;
mod runner;
mod tools;

pub use case::Case;
pub use compiler::{Shader, Target, compile};
pub use interpreter::interpret;
pub use runner::{Outputs, Runner};
pub use tools::{Tools, trial_with_tools, trial_with_validator};
