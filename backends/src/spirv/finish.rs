//! Completes a module whose functions are emitted: its memory model, capabilities, extensions and header.

use codegen::ir::{Sources, Span};
use config::Options;
use rspirv::dr::{self, Operand};
use rspirv::spirv::{AddressingModel, MemoryModel, Op, StorageClass};

use super::writer::Writer;
use super::{SpirvModule, debug, features};

pub fn finish(mut w: Writer, whole_shader: Span, options: &Options, sources: &Sources) -> SpirvModule {
    w.sweep_declarations();
    let model = if w.has_vulkan_model { MemoryModel::Vulkan } else { MemoryModel::GLSL450 };
    let physical = Operand::StorageClass(StorageClass::PhysicalStorageBuffer);
    let has_addresses = w.module.types_global_values.iter().any(|it| it.operands.first() == Some(&physical));
    let addressing =
        if has_addresses { AddressingModel::PhysicalStorageBuffer64 } else { AddressingModel::Logical };
    let operands = vec![addressing.into(), model.into()];
    w.module.memory_model = Some(w.instruction(Op::MemoryModel, None, None, operands));
    features::declare_capabilities(&mut w);
    let extensions = features::declare_extensions(&mut w);
    debug::describe_source(&mut w, whole_shader, options, sources);

    let mut header = dr::ModuleHeader::new(w.bound());
    header.set_version(1, w.version);
    w.module.header = Some(header);
    SpirvModule {
        globals: w.module,
        functions: w.functions,
        declarations: w.declarations,
        extensions,
        whole_shader,
    }
}
