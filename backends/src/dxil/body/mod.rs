//! Translates the IR's functions into LLVM instructions and `dx.op` calls.

use codegen::ir::{self, Diagnostic, Options};

use super::resources::Resources;
use super::signature::Signatures;
use crate::llvm::{FunctionId, Module};

/// The functions that were defined. The entry, which has the interface's `entry_name`, is declared first.
pub struct Functions {
    pub entry: FunctionId,
    pub patch_constants: Option<FunctionId>,
}

pub fn translate(
    _module: &mut Module,
    source: &ir::Module,
    _options: &Options,
    _signatures: &Signatures,
    _resources: &Resources,
) -> Result<Functions, Diagnostic> {
    Err(Diagnostic::error(source.interface.entry_span, "function bodies cannot be translated to DXIL yet"))
}
