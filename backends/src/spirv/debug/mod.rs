//! What only a debugger reads: `OpSource`, under `-Zi` the sources and the line of each instruction, and `printf`.

pub(super) mod frames;
pub(super) mod notes;
mod variables;

use codegen::ir::{Sources, Span, Type, Value};
use config::Options;
use rspirv::dr::Operand;
use rspirv::spirv::{NonsemanticDebugprintfOp, Op, SourceLanguage};
use rustc_hash::FxHashSet;

use super::Emitter;
use super::writer::Writer;

/// The most bytes of text in one instruction, with room for its other operands.
const MAX_TEXT: usize = 260_000;

/// The name and the text of each source file. One that was entered twice comes once.
pub fn files(sources: &Sources) -> impl Iterator<Item = (&str, &str)> {
    let mut seen = FxHashSet::default();
    let files = sources.files().map(|(_, file)| (&*file.name, &*file.text));
    files.filter(move |&(name, _)| !name.starts_with('<') && seen.insert(name))
}

/// `text` in pieces that each fit an instruction. A zero would end a string, so it becomes a space.
pub fn pieces(mut text: &str) -> Vec<String> {
    let mut pieces = Vec::new();
    while !text.is_empty() {
        let end = (0..=MAX_TEXT.min(text.len())).rfind(|&end| text.is_char_boundary(end)).unwrap_or(0);
        let (piece, rest) = text.split_at(end);
        pieces.push(piece.replace('\0', " "));
        text = rest;
    }
    pieces
}

/// Whether an instruction may be put before `next`. Nothing may come between a merge instruction and its branch.
pub fn has_room(previous: Op, next: Op) -> bool {
    next != Op::Phi && !matches!(previous, Op::SelectionMerge | Op::LoopMerge)
}

/// Writes `OpSource`, first for the file of `main`, and the lines that `-Zi` asks for.
pub fn describe_source(w: &mut Writer, main: Span, options: &Options, sources: &Sources) {
    let kinds = options.vulkan.debug_kinds();
    let is_wanted = options.debug_info && !kinds.has_frames;
    let main = sources.locate(main).filter(|_| is_wanted).map(|main| sources.file(main.file));
    add_source(w, options, main.map(|file| (&*file.name, if kinds.has_text { &*file.text } else { "" })));
    if let Some(main) = main.filter(|_| kinds.has_text) {
        files(sources)
            .filter(|file| *file.0 != *main.name)
            .for_each(|file| add_source(w, options, Some(file)));
    }
    if is_wanted && kinds.has_lines {
        add_lines(w, sources);
    }
}

/// `file` is a name and a text.
fn add_source(w: &mut Writer, options: &Options, file: Option<(&str, &str)>) {
    let version = Operand::LiteralBit32(600 + 10 * u32::from(options.model.0));
    let mut pieces = pieces(file.map_or("", |file| file.1)).into_iter().map(Operand::LiteralString);
    let mut operands = vec![SourceLanguage::HLSL.into(), version];
    operands.extend(file.map(|file| Operand::IdRef(w.string(file.0))).into_iter().chain(pieces.next()));
    for (op, operands) in
        [(Op::Source, operands)].into_iter().chain(pieces.map(|it| (Op::SourceContinued, vec![it])))
    {
        let instruction = w.instruction(op, None, None, operands);
        w.module.debug_string_source.push(instruction);
    }
}

fn add_lines(w: &mut Writer, sources: &Sources) {
    let (mut last_line, mut previous) = (None, Op::Nop);
    for (instruction, provenance) in std::mem::take(&mut w.functions) {
        let op = instruction.class.opcode;
        if op == Op::Label {
            last_line = None;
        } else if let Some(place) = sources.locate(provenance.span).filter(|_| has_room(previous, op))
            && last_line.replace((place.name, place.line)) != Some((place.name, place.line))
        {
            let file = Operand::IdRef(w.string(place.name));
            let line =
                w.instruction(Op::Line, None, None, vec![file, place.line.into(), place.column.into()]);
            w.functions.push((line, provenance));
        }
        w.functions.push((instruction, provenance));
        previous = op;
    }
}

impl Emitter<'_> {
    /// The first operand is the number of a format.
    pub(super) fn printf(&mut self, operands: &[Value]) {
        let format = self.function.constant(operands[0]).expect("a format's number is a constant");
        let mut ids = self.ids(&operands[1..]);
        ids.insert(0, self.w.string(&self.interface.formats[format as usize]));
        let void = self.type_id(Type::VOID);
        let id = self.w.extended(
            "NonSemantic.DebugPrintf",
            NonsemanticDebugprintfOp::DebugPrintf as u32,
            void,
            &ids,
        );
        self.w.pinned.push(id);
    }
}
