//! Gives each instruction its line, in the function and the block of the source that it was written in.

use codegen::ir::debug::{SourceFrame, SourceFrames, SourceFunctionId, SourceScopeWriter, SourceTypeId};
use codegen::ir::{self, Sources, Span};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::dxil::manifest::Manifest;
use crate::dxil::metadata::PRODUCER;
use crate::llvm::{DebugLocation, FunctionId, MetadataId, Module};

/// A subprogram, a block or a call, with the file that it lies in.
#[derive(Clone, Copy)]
pub(super) struct FiledNode {
    pub node: MetadataId,
    file: MetadataId,
}

pub fn add(
    module: &mut Module,
    manifest: &Manifest,
    source: &ir::Module,
    sources: &Sources,
    main_file: &str,
) {
    let entries = manifest.entries.iter().flat_map(|entry| {
        let code = source.entry_code[entry.id];
        [(&entry.symbol, code.main)].into_iter().chain(entry.patch_symbol.as_ref().zip(code.patch_constants))
    });
    let exports = source.interface.exports.iter().map(|(id, it)| (&it.symbol, source.export_code[id]));
    let (main_file, (subprograms, types)) = (module.debug_file(main_file), Default::default());
    let mut writer = MetadataWriter { module, source, sources, main_file, subprograms, types };
    for (symbol, code) in entries.chain(exports) {
        let function = writer.module.find_function(symbol).expect("every root has been defined");
        writer.root(function, &source.functions[code]);
    }
    let subprograms = Vec::from_iter(writer.subprograms);
    module.finish_debug(PRODUCER, main_file, &subprograms);
}

pub(super) struct MetadataWriter<'a> {
    pub module: &'a mut Module,
    pub source: &'a ir::Module,
    sources: &'a Sources,
    main_file: MetadataId,
    subprograms: IndexSet<MetadataId, FxBuildHasher>,
    pub types: FxHashMap<SourceTypeId, MetadataId>,
}

impl MetadataWriter<'_> {
    fn root(&mut self, id: FunctionId, function: &ir::Function) {
        let outermost = self.subprogram(function.source.expect("lowering has described it"), Some(id));
        let mut frames = SourceFrames::new(self.source, function, outermost);
        for instruction in Vec::from_iter(self.module.body(id)) {
            let (span, scope) = (self.module[instruction].span, self.module[instruction].scope);
            if !span.is_none() {
                let frame = frames.get(self, scope);
                let location = self.location(span, frame);
                self.module.locate(instruction, location);
            }
        }
        self.variables(id, &mut frames);
    }

    fn subprogram(&mut self, id: SourceFunctionId, code: Option<FunctionId>) -> FiledNode {
        let function = &self.source.debug.functions[id];
        let types = [function.result].into_iter().chain(function.parameters.iter().copied().map(Some));
        let types: Vec<_> = types.map(|ty| ty.map(|ty| self.ty(ty))).collect();
        let (place @ (file, _), _) = self.place(function.span);
        let node = self.module.subprogram(&function.name, place, &types, code);
        self.subprograms.insert(node);
        FiledNode { node, file }
    }

    /// The file and the line of `span`, and its column.
    pub(super) fn place(&mut self, span: Span) -> ((MetadataId, u32), u32) {
        match self.sources.locate(span) {
            Some(place) => ((self.module.debug_file(place.name), place.line), place.column),
            None => ((self.main_file, 0), 0),
        }
    }

    pub(super) fn location(&mut self, span: Span, frame: SourceFrame<FiledNode>) -> DebugLocation {
        let (((file, line), column), FiledNode { node, file: own_file }) = (self.place(span), frame.scope);
        let scope = if file == own_file { node } else { self.module.part_in_file(node, file) };
        DebugLocation { line, column, scope, inlined_at: frame.inlined_at.map(|call| call.node) }
    }
}

impl SourceScopeWriter for MetadataWriter<'_> {
    type Node = FiledNode;

    fn function(&mut self, id: SourceFunctionId) -> FiledNode {
        self.subprogram(id, None)
    }

    fn block(&mut self, parent: FiledNode, span: Span) -> FiledNode {
        let (place @ (file, _), column) = self.place(span);
        FiledNode { node: self.module.lexical_block(parent.node, place, column), file }
    }

    fn call(&mut self, caller: SourceFrame<FiledNode>, span: Span) -> FiledNode {
        let location = self.location(span, caller);
        FiledNode { node: self.module.call_site(location), ..caller.scope }
    }
}
