//! A small model of an LLVM module: just what shader code needs, and nothing of LLVM itself.
//!
//! Types, constants and metadata are interned in the [`Module`], so equal things have equal handles.
//! Code is added through a [`Builder`]. A function's blocks are laid out in the order in which they were
//! first entered, and that order must put every definition before its uses, except those by phis.

pub mod bitcode;
mod bitstream;
mod builder;
mod code;
mod codes;
mod debug;
mod flow;
mod instruction;
mod interned;
mod layout;
mod module;
mod notes;
mod print;
mod prune;
mod read;
mod scalars;
#[cfg(test)]
mod tests;
mod usage;
mod vectors;
mod waves;

pub use builder::{Builder, Scalars};
pub use code::{Code, SHARED, is_plain};
use codegen::ir::Span;
pub use debug::{DebugLocation, DwarfEncoding, DwarfTag, TypeFields, VariableUpdate};
pub use flow::{Emitter, translate};
pub use instruction::{AtomicOp, Attachment, BinaryOp, CastOp, Instruction, Op, Predicate};
pub use layout::{NATIVE_LAYOUT, PADDED_LAYOUT, data_layout};
pub use module::{
    Block, BlockId, Constant, ConstantId, Dialect, Effect, Function, FunctionId, Global, GlobalId,
    InstructionId, Linkage, Metadata, MetadataId, Module, Type, TypeKind, Value,
};
pub use notes::HeldIn;
pub use print::{Annotation, print};
pub use read::{NodeOutline, Outline, Read, TypeOutline, read};
pub use scalars::{by_kind, scalar_count, scalar_in, scalar_type};
