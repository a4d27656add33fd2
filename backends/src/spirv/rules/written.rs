//! The two rules that need the written module, because only that shows what is left after the sweep.

use codegen::ir::{Diagnostic, Span};
use config::Options;
use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::Op;

use crate::spirv::SpirvModule;
use crate::spirv::writer::with_spans;

/// SPIR-V's limit on a struct's members and on a switch's cases.
const MAX_PARTS: usize = 16383;
/// The most words of operands in one instruction. Its length is a 16-bit count, which takes in its opcode, type and
/// result.
const MAX_OPERAND_WORDS: usize = u16::MAX as usize - 3;

/// An error for each instruction that is too long, and for each extension that `-fspv-extension` leaves out.
pub fn check_output(output: &SpirvModule, options: &Options) -> Vec<Diagnostic> {
    let error = |span: Span, message| {
        Diagnostic::error(if span.is_none() { output.whole_shader } else { span }, message)
    };
    let too_long = with_spans(&output.globals, &output.functions).filter(|(it, _)| is_too_long(it));
    let too_long = too_long.map(|(instruction, span)| {
        error(span, format!("this needs an Op{} that is longer than SPIR-V allows", instruction.class.opname))
    });
    let excluded = output.extensions.iter().filter(|(name, _)| !options.vulkan.allows_extension(name));
    let excluded = excluded.map(|(name, &span)| {
        error(span, format!("this needs the SPIR-V extension {name}"))
            .help(format!("allow it with -fspv-extension={name}"))
    });
    too_long.chain(excluded).collect()
}

fn is_too_long(instruction: &Instruction) -> bool {
    let words = |operand: &Operand| match operand {
        Operand::LiteralString(text) => text.len() / 4 + 1,
        Operand::LiteralBit64(_) => 2,
        _ => 1,
    };
    let limit = match instruction.class.opcode {
        Op::TypeStruct => MAX_PARTS,
        Op::Switch => 2 * MAX_PARTS,
        // The source's text is cut to fit.
        Op::Source | Op::SourceContinued => return false,
        _ => MAX_OPERAND_WORDS,
    };
    instruction.operands.iter().map(words).sum::<usize>() > limit
}
