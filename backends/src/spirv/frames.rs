//! `NonSemantic.Shader.DebugInfo.100`: the source files, and the line and call stack of each instruction.
//!
//! It is added to finished functions, so the code is the same with it and without.

use codegen::ir::{Function, FunctionId, Location, ScopeId, Sources, Span, Type};
use rspirv::dr::Operand;
use rspirv::spirv::{NonsemanticShaderDebuginfo100Op as Info, Op, SourceLanguage, Word};
use rustc_hash::FxHashMap;

use super::writer::{Provenance, references};
use super::{Emitter, debug};

const SET: &str = "NonSemantic.Shader.DebugInfo.100";

/// The versions of the debug information and of DWARF that a compilation unit names.
const VERSIONS: [u32; 2] = [1, 4];

/// `FlagIsPublic`
const PUBLIC: u32 = 3;

/// One function of the source, as one copy of it stands in the code.
#[derive(Clone, Copy, PartialEq)]
struct CallFrame {
    function: Word,
    inlined_at: Option<Word>,
    /// Whether the code is a generated wrapper's. The entry function that it calls shares its frame.
    is_wrapper: bool,
}

/// A `DebugSource`, with a line and a column in it.
#[derive(Clone, Copy, PartialEq)]
struct SourcePoint {
    source: Word,
    line: u32,
    column: u32,
}

struct FrameWriter<'a, 'm> {
    emitter: &'a mut Emitter<'m>,
    sources: &'a Sources,
    /// The `DebugSource` of each file, by its name.
    files: FxHashMap<&'a str, Word>,
    /// The offsets of the line breaks in each file whose text is in the module.
    line_breaks: FxHashMap<&'a str, Vec<usize>>,
    unit: Word,
    /// The one type of all functions. It names no parameters.
    signature: Word,
    functions: FxHashMap<FunctionId, Word>,
    frames: FxHashMap<(FunctionId, ScopeId), CallFrame>,
}

/// `main` lies in the file that is the compilation unit.
pub(super) fn add(emitter: &mut Emitter, main: Span, sources: &Sources) {
    let (files, line_breaks, functions, frames) = Default::default();
    let mut writer =
        FrameWriter { emitter, sources, files, line_breaks, unit: 0, signature: 0, functions, frames };
    let Some(main) = writer.point(main) else { return };
    if writer.emitter.options.vulkan.debug_kinds().has_text {
        debug::files(sources).for_each(|(name, text)| _ = writer.source(name, Some(text)));
    }
    let [version, dwarf, language, flags] =
        writer.numbers([VERSIONS[0], VERSIONS[1], SourceLanguage::HLSL as u32, PUBLIC]);
    writer.unit = writer.declare(Info::DebugCompilationUnit, &[version, dwarf, main.source, language]);
    let void = writer.emitter.type_id(Type::VOID);
    writer.signature = writer.declare(Info::DebugTypeFunction, &[flags, void]);
    writer.annotate_code();
}

impl<'a> FrameWriter<'a, '_> {
    fn numbers<const N: usize>(&mut self, numbers: [u32; N]) -> [Word; N] {
        numbers.map(|number| self.emitter.uint(number))
    }

    /// The result type and the operands of an `OpExtInst`. All that they name is kept.
    fn operands(&mut self, op: Info, ids: &[Word]) -> (Word, Vec<Operand>) {
        let (void, set) = (self.emitter.type_id(Type::VOID), self.emitter.w.import(SET));
        [void, set].iter().chain(ids).for_each(|&id| self.emitter.w.keep(id));
        (
            void,
            [vec![Operand::IdRef(set), Operand::LiteralExtInstInteger(op as u32)], references(ids)].concat(),
        )
    }

    fn declare(&mut self, op: Info, ids: &[Word]) -> Word {
        let (void, operands) = self.operands(op, ids);
        let id = self.emitter.w.declare(Op::ExtInst, Some(void), operands);
        self.emitter.w.keep(id);
        id
    }

    /// Appends an instruction to the functions.
    fn append(&mut self, op: Info, ids: &[Word], provenance: Provenance) {
        let ((void, operands), w) = (self.operands(op, ids), &mut self.emitter.w);
        let id = w.fresh();
        let instruction = w.instruction(Op::ExtInst, Some(void), Some(id), operands);
        w.functions.push((instruction, provenance));
    }

    fn source(&mut self, name: &'a str, text: Option<&str>) -> Word {
        if let Some(&known) = self.files.get(name) {
            return known;
        }
        let pieces = text.map(debug::pieces).unwrap_or_default();
        let strings: Vec<Word> = [name]
            .into_iter()
            .chain(pieces.iter().map(String::as_str))
            .map(|it| self.emitter.w.string(it))
            .collect();
        let (head, rest) = strings.split_at(strings.len().min(2));
        let source = self.declare(Info::DebugSource, head);
        rest.iter().for_each(|&piece| _ = self.declare(Info::DebugSourceContinued, &[piece]));
        self.files.insert(name, source);
        source
    }

    /// Where the module has the text, a point is in that, whatever `#line` says.
    fn point(&mut self, span: Span) -> Option<SourcePoint> {
        let place = self.sources.locate(span)?;
        if !self.emitter.options.vulkan.debug_kinds().has_text {
            return Some(SourcePoint {
                source: self.source(place.name, None),
                line: place.line,
                column: place.column,
            });
        }
        let file = self.sources.file(place.file);
        let breaks = self
            .line_breaks
            .entry(&file.name)
            .or_insert_with(|| file.text.match_indices('\n').map(|it| it.0).collect());
        let before = breaks.partition_point(|&at| at < place.bytes.start);
        let start = before.checked_sub(1).map_or(0, |last| breaks[last] + 1);
        let (line, column) = (before as u32 + 1, (place.bytes.start - start) as u32 + 1);
        Some(SourcePoint { source: self.source(&file.name, Some(&file.text)), line, column })
    }

    /// The `DebugFunction` of `id`, which starts at `start`.
    fn function(&mut self, id: FunctionId, start: SourcePoint) -> Word {
        if let Some(&known) = self.functions.get(&id) {
            return known;
        }
        // A root is named after the user's function that it stands around, with a suffix.
        let name = &self.emitter.module.functions[id].name;
        let name = self.emitter.w.string(name.split_once('.').map_or(name, |(name, _)| name));
        let [line, column, flags] = self.numbers([start.line, start.column, PUBLIC]);
        let ids = [name, self.signature, start.source, line, column, self.unit, name, flags, line];
        let function = self.declare(Info::DebugFunction, &ids);
        self.functions.insert(id, function);
        function
    }

    /// The frame that a scope of `root` lies in. The root starts at `point`, if this is the first of its scopes.
    fn frame(&mut self, root: FunctionId, scope: ScopeId, point: SourcePoint) -> CallFrame {
        let code = &self.emitter.module.functions[root];
        let first = CallFrame {
            function: self.function(root, point),
            inlined_at: None,
            is_wrapper: code.is_generated,
        };
        self.frames.entry((root, ScopeId::BODY)).or_insert(first);
        let (mut unknown, mut outer) = (Vec::new(), scope);
        while !self.frames.contains_key(&(root, outer)) {
            let call = code.scopes.inlined_at(outer);
            unknown.push((outer, call));
            outer = call.map_or(ScopeId::BODY, |(_, call)| call.scope);
        }
        let mut frame = self.frames[&(root, outer)];
        for (scope, call) in unknown.into_iter().rev() {
            if let Some((callee, call)) = call {
                frame = self.inlined_frame(callee, call, frame);
            }
            self.frames.insert((root, scope), frame);
        }
        frame
    }

    fn inlined_frame(&mut self, callee: FunctionId, call: Location, caller: CallFrame) -> CallFrame {
        let code = &self.emitter.module.functions[callee];
        let Some(site) = self.point(call.span).filter(|_| !caller.is_wrapper) else {
            return CallFrame { is_wrapper: caller.is_wrapper && code.is_generated, ..caller };
        };
        let start = first_own_span(code).and_then(|span| self.point(span)).unwrap_or(site);
        let function = self.function(callee, start);
        let ids: Vec<Word> =
            [self.emitter.uint(site.line), caller.function].into_iter().chain(caller.inlined_at).collect();
        CallFrame { function, inlined_at: Some(self.declare(Info::DebugInlinedAt, &ids)), is_wrapper: false }
    }

    fn annotate_code(&mut self) {
        // A scope and a line last to the end of their block. A function is defined in its first block.
        let (mut last_frame, mut last_point, mut undefined) = (None, None, None);
        let mut previous = Op::Nop;
        for (instruction, provenance) in std::mem::take(&mut self.emitter.w.functions) {
            let op = instruction.class.opcode;
            let point = self.point(provenance.span);
            let place = point
                .zip(provenance.scope)
                .map(|(point, (root, scope))| (point, self.frame(root, scope, point)));
            match (op, place) {
                (Op::Function, _) => undefined = instruction.result_id,
                (Op::Label, _) => (last_frame, last_point) = (None, None),
                (Op::Variable, _) => {}
                (_, Some((point, frame))) if debug::has_room(previous, op) => {
                    if let Some((id, (root, _))) = undefined.take().zip(provenance.scope) {
                        self.append(Info::DebugFunctionDefinition, &[self.functions[&root], id], provenance);
                    }
                    let ids: Vec<Word> = [frame.function].into_iter().chain(frame.inlined_at).collect();
                    if last_frame.as_ref() != Some(&ids) {
                        self.append(Info::DebugScope, &ids, provenance);
                        last_frame = Some(ids);
                    }
                    if last_point.replace(point) != Some(point) {
                        let [line, column] = self.numbers([point.line, point.column]);
                        self.append(Info::DebugLine, &[point.source, line, line, column, column], provenance);
                    }
                }
                _ => {}
            }
            self.emitter.w.functions.push((instruction, provenance));
            previous = op;
        }
    }
}

/// A function's first instructions have the span of the call that it was lowered for. This is the next.
fn first_own_span(function: &Function) -> Option<Span> {
    let mut spans = function.insts.values().map(|inst| inst.span).filter(|span| !span.is_none());
    spans.next().and_then(|first| spans.find(|&span| span != first))
}
