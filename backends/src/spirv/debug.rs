//! What only a debugger reads: `OpSource`, under `-Zi` the file and line of each instruction, and `printf`.

use codegen::ir::{Sources, Span, Type, Value};
use config::Options;
use rspirv::dr::Operand;
use rspirv::spirv::{NonsemanticDebugprintfOp, Op, SourceLanguage};

use super::Emitter;
use super::writer::Writer;

/// The file of `main` is named as the module's source.
pub fn describe_source(w: &mut Writer, main: Span, options: &Options, sources: &Sources) {
    let version = Operand::LiteralBit32(600 + 10 * u32::from(options.model.0));
    let mut operands = vec![SourceLanguage::HLSL.into(), version];
    if options.debug_info {
        operands.extend(sources.locate(main).map(|main| Operand::IdRef(w.string(main.name))));
        let mut last_line = None;
        let mut previous = Op::Nop;
        for (instruction, span) in std::mem::take(&mut w.functions) {
            let op = instruction.class.opcode;
            // Nothing may come between a merge instruction and its branch.
            let has_room = op != Op::Phi && !matches!(previous, Op::SelectionMerge | Op::LoopMerge);
            if op == Op::Label {
                last_line = None;
            } else if let Some(place) = sources.locate(span).filter(|_| has_room)
                && last_line.replace((place.name, place.line)) != Some((place.name, place.line))
            {
                let file = Operand::IdRef(w.string(place.name));
                let line =
                    w.instruction(Op::Line, None, None, vec![file, place.line.into(), place.column.into()]);
                w.functions.push((line, span));
            }
            w.functions.push((instruction, span));
            previous = op;
        }
    }
    let source = w.instruction(Op::Source, None, None, operands);
    w.module.debug_string_source.push(source);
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
