//! `NonSemantic.Shader.DebugInfo.100`: the source files, and the line, scope and call stack of each instruction.
//!
//! It is added to finished functions, so the code is the same with it and without.

use codegen::ir::debug::{
    SourceFrame, SourceFrames, SourceFunctionId, SourceScopeWriter, SourceTypeId, SourceVariableId,
};
use codegen::ir::{FunctionId, Sources, Span, Type};
use rspirv::dr::Operand;
use rspirv::spirv::{NonsemanticShaderDebuginfo100Op as Info, Op, SourceLanguage, Word};
use rustc_hash::FxHashMap;

use crate::spirv::Emitter;
use crate::spirv::writer::{Provenance, references};

const SET: &str = "NonSemantic.Shader.DebugInfo.100";

const COMPILER: &str = concat!("hlslc ", env!("CARGO_PKG_VERSION"));

/// The versions of the debug information and of DWARF that a compilation unit names.
const VERSIONS: [u32; 2] = [1, 4];

/// `FlagIsPublic`
pub(super) const PUBLIC: u32 = 3;

/// A `DebugSource`, with a line and a column in it.
#[derive(Clone, Copy, Default, PartialEq)]
struct SourcePoint {
    source: Word,
    line: u32,
    column: u32,
}

pub(super) struct InfoWriter<'a, 'm> {
    pub emitter: &'a mut Emitter<'m>,
    sources: &'a Sources,
    /// The `DebugSource` of each file, by its name.
    files: FxHashMap<&'a str, Word>,
    /// The offsets of the line breaks in each file whose text is in the module.
    line_breaks: FxHashMap<&'a str, Vec<usize>>,
    /// The `DebugSource` of the compilation unit.
    main_file: Word,
    pub unit: Word,
    functions: FxHashMap<SourceFunctionId, Word>,
    /// By parent and span.
    blocks: FxHashMap<(Word, Span), Word>,
    pub types: FxHashMap<SourceTypeId, Word>,
    /// By the scope that declares it too: a `static` is shown in each entry point.
    pub variables: FxHashMap<(SourceVariableId, Word), Word>,
    /// The one `DebugExpression`, which does nothing.
    pub expression: Option<Word>,
}

/// `main` lies in the file that is the compilation unit.
pub(in crate::spirv) fn add(emitter: &mut Emitter, main: Span, sources: &Sources) {
    let (files, line_breaks, main_file, unit, functions, blocks, types, variables, expression) =
        Default::default();
    let mut writer = InfoWriter {
        emitter,
        sources,
        files,
        line_breaks,
        main_file,
        unit,
        functions,
        blocks,
        types,
        variables,
        expression,
    };
    let Some(main) = writer.point(main) else { return };
    if writer.emitter.options.vulkan.debug_kinds().has_text {
        super::files(sources).for_each(|(name, text)| _ = writer.source(name, Some(text)));
    }
    let [version, dwarf, language] = writer.numbers([VERSIONS[0], VERSIONS[1], SourceLanguage::HLSL as u32]);
    writer.main_file = main.source;
    writer.unit = writer.declare(Info::DebugCompilationUnit, &[version, dwarf, main.source, language]);
    writer.annotate_code();
    writer.entry_points();
}

impl<'a> InfoWriter<'a, '_> {
    pub(super) fn numbers<const N: usize>(&mut self, numbers: [u32; N]) -> [Word; N] {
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

    pub(super) fn declare(&mut self, op: Info, ids: &[Word]) -> Word {
        let (void, operands) = self.operands(op, ids);
        let id = self.emitter.w.declare(Op::ExtInst, Some(void), operands);
        self.emitter.w.keep(id);
        id
    }

    /// Appends an instruction to the functions.
    pub(super) fn append(&mut self, op: Info, ids: &[Word], provenance: Provenance) {
        let ((void, operands), w) = (self.operands(op, ids), &mut self.emitter.w);
        let id = w.fresh();
        let instruction = w.instruction(Op::ExtInst, Some(void), Some(id), operands);
        w.functions.push((instruction, provenance));
    }

    fn source(&mut self, name: &'a str, text: Option<&str>) -> Word {
        if let Some(&known) = self.files.get(name) {
            return known;
        }
        let pieces = text.map(super::pieces).unwrap_or_default();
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

    /// The source, line and column of a declaration.
    pub(super) fn place(&mut self, span: Span) -> [Word; 3] {
        let point =
            self.point(span).unwrap_or(SourcePoint { source: self.main_file, ..SourcePoint::default() });
        [point.source, self.emitter.uint(point.line), self.emitter.uint(point.column)]
    }

    /// The `DebugFunction` of the user's function that `root` stands around.
    fn outermost(&mut self, root: FunctionId) -> Word {
        self.function(self.emitter.module.functions[root].source.expect("lowering has described it"))
    }

    /// Names the compiler and its flags, with which a debugger compiles edited sources.
    fn entry_points(&mut self) {
        let (module, options) = (self.emitter.module, self.emitter.options);
        for code in module.entry_code.values() {
            let function = self.outermost(code.main);
            let [compiler, flags] =
                [COMPILER, &options.debug.arguments.join(" ")].map(|it| self.emitter.w.string(it));
            self.declare(Info::DebugEntryPoint, &[function, self.unit, compiler, flags]);
        }
    }

    fn annotate_code(&mut self) {
        let (module, noted) = (self.emitter.module, std::mem::take(&mut self.emitter.noted));
        let mut roots: FxHashMap<_, _> = (module.roots().into_iter())
            .map(|id| (id, SourceFrames::new(module, &module.functions[id], self.outermost(id))))
            .collect();
        // A scope and a line last to the end of their block. A function is defined in its first block.
        let (mut last_frame, mut last_point, mut undefined) = (None, None, None);
        let (mut previous, mut call_of_point) = (Op::Nop, None);
        for (instruction, provenance) in std::mem::take(&mut self.emitter.w.functions) {
            let op = instruction.class.opcode;
            let note = match (op, &instruction.operands[..]) {
                (Op::Nop, &[Operand::LiteralBit32(number)]) => Some(&noted[number as usize]),
                _ => None,
            };
            // RenderDoc would give a note that starts a block the last line of the block before.
            let point = self.point(provenance.span).filter(|_| note.is_none() || last_point.is_none());
            match (op, provenance.scope) {
                (Op::Function, _) => undefined = instruction.result_id,
                (Op::Label, _) => (last_frame, last_point) = (None, None),
                (Op::Variable, _) => {}
                (_, Some((root, scope)))
                    if (note.is_some() || point.is_some()) && super::has_room(previous, op) =>
                {
                    if let Some(id) = undefined.take() {
                        let function = self.outermost(root);
                        self.append(Info::DebugFunctionDefinition, &[function, id], provenance);
                    }
                    // The call that a variable's function was inlined at tells its copies apart.
                    let frames = roots.get_mut(&root).expect("only roots are emitted");
                    let frame = frames.get(self, note.map_or(scope, |note| note.part.scope));
                    if last_frame.replace(frame) != Some(frame) {
                        let ids: Vec<Word> = [frame.scope].into_iter().chain(frame.inlined_at).collect();
                        self.append(Info::DebugScope, &ids, provenance);
                    }
                    if point.is_some() {
                        call_of_point = frames.get(self, scope).inlined_at;
                    }
                    // A note on a caller's variable has no line. With the callee's, stepping over the call would end there.
                    if call_of_point != frame.inlined_at {
                        if last_point.take().is_some() || point.is_some() {
                            self.append(Info::DebugNoLine, &[], provenance);
                        }
                    } else if let Some(point) = point.filter(|&it| last_point.replace(it) != Some(it)) {
                        let [line, column] = self.numbers([point.line, point.column]);
                        self.append(Info::DebugLine, &[point.source, line, line, column, column], provenance);
                    }
                    if let Some(note) = note {
                        self.append_note(note, frame.scope, provenance);
                        continue;
                    }
                }
                _ => {}
            }
            self.emitter.w.functions.push((instruction, provenance));
            previous = op;
        }
    }
}

impl SourceScopeWriter for InfoWriter<'_, '_> {
    type Node = Word;

    fn function(&mut self, id: SourceFunctionId) -> Word {
        if let Some(&known) = self.functions.get(&id) {
            return known;
        }
        let function = &self.emitter.module.debug.functions[id];
        let (flags, void) = (self.emitter.uint(PUBLIC), self.emitter.type_id(Type::VOID));
        let mut types = vec![flags, function.result.map_or(void, |ty| self.ty(ty))];
        types.extend(function.parameters.iter().map(|&ty| self.ty(ty)));
        let (name, ty) =
            (self.emitter.w.string(&function.name), self.declare(Info::DebugTypeFunction, &types));
        let [source, line, column] = self.place(function.span);
        let node = self
            .declare(Info::DebugFunction, &[name, ty, source, line, column, self.unit, name, flags, line]);
        *self.functions.entry(id).or_insert(node)
    }

    fn block(&mut self, parent: Word, span: Span) -> Word {
        if let Some(&known) = self.blocks.get(&(parent, span)) {
            return known;
        }
        let [source, line, column] = self.place(span);
        let node = self.declare(Info::DebugLexicalBlock, &[source, line, column, parent]);
        *self.blocks.entry((parent, span)).or_insert(node)
    }

    fn call(&mut self, caller: SourceFrame<Word>, span: Span) -> Word {
        let [_, line, _] = self.place(span);
        let ids: Vec<Word> = [line, caller.scope].into_iter().chain(caller.inlined_at).collect();
        self.declare(Info::DebugInlinedAt, &ids)
    }
}
