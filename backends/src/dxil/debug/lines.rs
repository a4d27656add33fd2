//! Gives each instruction its line, in the function of the source that it was written in.

use codegen::ir::{self, Location, ScopeId, Sources, Span};
use rustc_hash::FxHashMap;

use crate::dxil::manifest::Manifest;
use crate::dxil::metadata::PRODUCER;
use crate::llvm::{DebugLocation, FunctionId, MetadataId, Module};

/// One function of the source, as one copy of it stands in the code.
#[derive(Clone, Copy)]
struct Frame {
    subprogram: MetadataId,
    file: MetadataId,
    inlined_at: Option<MetadataId>,
    /// Whether the code is a generated wrapper's. The entry function that it calls shares its frame.
    is_wrapper: bool,
}

pub fn add(
    module: &mut Module,
    manifest: &Manifest,
    source: &ir::Module,
    sources: &Sources,
    main_file: &str,
) {
    let interface = &source.interface;
    let entries = manifest.entries.iter().flat_map(|entry| {
        let (point, code) = (manifest.point(entry), source.entry_code[entry.id]);
        let patch = entry.patch_symbol.as_ref().zip(code.patch_constants);
        [(&entry.symbol, code.main)].into_iter().chain(patch).map(|(symbol, code)| (symbol, code, point.span))
    });
    let exports = interface.exports.iter().map(|(id, it)| (&it.symbol, source.export_code[id], it.span));
    let mut writer =
        LineWriter { module, source, sources, subprograms: Vec::new(), frames: FxHashMap::default() };
    for (symbol, code, span) in entries.chain(exports) {
        let function = writer.module.find_function(symbol).expect("every root has been defined");
        writer.function(function, &source.functions[code], span);
    }
    let (mut subprograms, file) = (writer.subprograms, module.debug_file(main_file));
    subprograms.sort_by_key(|id| id.index());
    subprograms.dedup();
    module.finish_debug(PRODUCER, file, &subprograms);
}

struct LineWriter<'a> {
    module: &'a mut Module,
    source: &'a ir::Module,
    sources: &'a Sources,
    subprograms: Vec<MetadataId>,
    /// For the scopes of the function at hand.
    frames: FxHashMap<ScopeId, Frame>,
}

impl LineWriter<'_> {
    fn function(&mut self, id: FunctionId, function: &ir::Function, span: Span) {
        // The root is named after the user's function that it stands around, with a suffix.
        let name = function.name.split_once('.').map_or(&*function.name, |(name, _)| name);
        let root = Frame { is_wrapper: function.is_generated, ..self.new_frame(name, span, Some(id)) };
        self.frames = [(ScopeId::BODY, root)].into_iter().collect();
        for instruction in Vec::from_iter(self.module.body(id)) {
            let (span, scope) = (self.module[instruction].span, self.module[instruction].scope);
            let frame = self.frame(function, scope);
            if let Some(location) = self.location(span, frame) {
                self.module.locate(instruction, location);
            }
        }
    }

    fn new_frame(&mut self, name: &str, span: Span, function: Option<FunctionId>) -> Frame {
        let (file, line) = self.sources.locate(span).map_or(("", 0), |place| (place.name, place.line));
        let file = self.module.debug_file(file);
        let subprogram = self.module.subprogram(name, file, line, function);
        self.subprograms.push(subprogram);
        Frame { subprogram, file, inlined_at: None, is_wrapper: false }
    }

    /// The frame that `scope` lies in, after those of the calls that lead to it.
    fn frame(&mut self, root: &ir::Function, scope: ScopeId) -> Frame {
        let (mut unknown, mut outer) = (Vec::new(), scope);
        while !self.frames.contains_key(&outer) {
            let call = root.scopes.inlined_at(outer);
            unknown.push((outer, call));
            outer = call.map_or(ScopeId::BODY, |(_, call)| call.scope);
        }
        let mut frame = self.frames[&outer];
        for (scope, call) in unknown.into_iter().rev() {
            if let Some((callee, call)) = call {
                frame = self.inlined_frame(&self.source.functions[callee], call, frame);
            }
            self.frames.insert(scope, frame);
        }
        frame
    }

    fn inlined_frame(&mut self, callee: &ir::Function, call: Location, caller: Frame) -> Frame {
        let Some(location) = self.location(call.span, caller).filter(|_| !caller.is_wrapper) else {
            return Frame { is_wrapper: caller.is_wrapper && callee.is_generated, ..caller };
        };
        // A function's first instructions have the span of the call that it was lowered for.
        let mut spans = callee.insts.values().map(|inst| inst.span).filter(|span| !span.is_none());
        let start = spans.next().and_then(|first| spans.find(|&span| span != first));
        let inlined_at = Some(self.module.call_site(location));
        Frame { inlined_at, ..self.new_frame(&callee.name, start.unwrap_or(call.span), None) }
    }

    fn location(&mut self, span: Span, frame: Frame) -> Option<DebugLocation> {
        let place = self.sources.locate(span)?;
        let file = self.module.debug_file(place.name);
        let scope = if file == frame.file {
            frame.subprogram
        } else {
            self.module.part_in_file(frame.subprogram, file)
        };
        Some(DebugLocation { line: place.line, column: place.column, scope, inlined_at: frame.inlined_at })
    }
}
