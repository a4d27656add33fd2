//! Where the code came from: `OpSource`, and under `-Zi` the file and line of each instruction.

use codegen::ir::{Sources, Span};
use config::Options;
use rspirv::dr::Operand;
use rspirv::spirv::{Op, SourceLanguage};
use rustc_hash::FxHashMap;

use super::writer::Writer;

/// The file of `main` is named as the module's source.
pub fn describe_source(w: &mut Writer, main: Span, options: &Options, sources: &Sources) {
    let version = Operand::LiteralBit32(600 + 10 * u32::from(options.model.0));
    let mut operands = vec![SourceLanguage::HLSL.into(), version];
    if options.debug_info {
        let mut files = FxHashMap::default();
        let mut file_id = |w: &mut Writer, name| {
            *files.entry(name).or_insert_with(|| {
                let id = w.fresh();
                let string = w.instruction(Op::String, None, Some(id), vec![Operand::from(name)]);
                w.module.debug_string_source.push(string);
                id
            })
        };
        operands.extend(sources.locate(main).map(|main| Operand::IdRef(file_id(w, main.name))));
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
                let file = Operand::IdRef(file_id(w, place.name));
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
