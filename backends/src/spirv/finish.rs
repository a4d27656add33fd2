//! From emitted functions to a whole module.

use codegen::ir::{Diagnostic, Sources, Span};
use config::Options;
use rspirv::dr::{self, Operand};
use rspirv::spirv::{AddressingModel, MemoryModel, Op, StorageClass};

use super::writer::Writer;
use super::{Output, debug, features};

/// SPIR-V's limit on a struct's members and on a switch's cases.
const MAX_PARTS: usize = 16383;

/// An `Err` is one of the two faults that only the written module shows: an instruction that is too long, or
/// an extension that `-fspv-extension` leaves out.
pub fn finish(
    mut w: Writer,
    whole_shader: Span,
    options: &Options,
    sources: &Sources,
) -> Result<Output, Diagnostic> {
    w.sweep_declarations();
    let model = if w.has_vulkan_model { MemoryModel::Vulkan } else { MemoryModel::GLSL450 };
    let physical = Operand::StorageClass(StorageClass::PhysicalStorageBuffer);
    let has_addresses = w.module.types_global_values.iter().any(|it| it.operands.first() == Some(&physical));
    let addressing =
        if has_addresses { AddressingModel::PhysicalStorageBuffer64 } else { AddressingModel::Logical };
    let operands = vec![addressing.into(), model.into()];
    w.module.memory_model = Some(w.instruction(Op::MemoryModel, None, None, operands));
    check_lengths(&w, whole_shader)?;
    features::declare_capabilities(&mut w);
    features::declare_extensions(&mut w, options).map_err(|extension| {
        Diagnostic::error(whole_shader, format!("this shader needs the SPIR-V extension {extension}"))
            .help(format!("allow it with -fspv-extension={extension}"))
    })?;
    debug::describe_source(&mut w, whole_shader, options, sources);

    let mut header = dr::ModuleHeader::new(w.bound());
    header.set_version(1, w.version);
    w.module.header = Some(header);
    Ok(Output { globals: w.module, functions: w.functions, declarations: w.declarations })
}

/// An instruction's length is a 16-bit count of words, and a type, a constant or a switch is one instruction.
fn check_lengths(w: &Writer, entry: Span) -> Result<(), Diagnostic> {
    let globals = w.module.global_inst_iter().map(|instruction| (instruction, Span::NONE));
    for (instruction, span) in
        globals.chain(w.functions.iter().map(|(instruction, from)| (instruction, from.span)))
    {
        let words = |operand: &Operand| match operand {
            Operand::LiteralString(text) => text.len() / 4 + 1,
            Operand::LiteralBit64(_) => 2,
            _ => 1,
        };
        let limit = match instruction.class.opcode {
            Op::TypeStruct => MAX_PARTS,
            Op::Switch => 2 * MAX_PARTS,
            _ => usize::from(u16::MAX) - 3,
        };
        if instruction.operands.iter().map(words).sum::<usize>() > limit {
            let message =
                format!("this needs an Op{} that is longer than SPIR-V allows", instruction.class.opname);
            return Err(Diagnostic::error(if span.is_none() { entry } else { span }, message));
        }
    }
    Ok(())
}
