//! The IR, lowering into it and its passes: an internal part of hlslc.

pub mod ir;
pub mod legality;
mod lower;
pub mod passes;

pub use lower::lower;
