//! A small model of an LLVM module: just what scalar shader code needs, and nothing of LLVM itself.
//!
//! Types, constants and metadata are interned in the [`Module`], so equal things have equal handles.
//! Code is added through a [`Builder`]. A function's blocks are laid out in the order in which they were
//! first entered, and that order must put every definition before its uses, except those by phis.

pub mod bitcode;
mod bitstream;
mod builder;
mod code;
mod flow;
mod instruction;
mod module;
mod print;
mod prune;
mod read;
#[cfg(test)]
mod tests;
mod usage;

pub use builder::Builder;
pub use code::{Code, Scalars, by_kind, scalar_type};
use codegen::ir::Span;
pub use flow::{Target, translate};
pub use instruction::{AtomicOp, Attachment, BinaryOp, CastOp, Instruction, Op, Predicate};
pub use module::{
    Block, BlockId, Constant, ConstantId, Dialect, Effect, Function, FunctionId, Global, GlobalId,
    InstructionId, Linkage, Metadata, MetadataId, Module, Type, TypeKind, Value,
};
pub use print::{Annotation, print};
pub use read::read;
