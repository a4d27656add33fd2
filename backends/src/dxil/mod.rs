//! The DXIL back end: LLVM 3.7 bitcode in a signed container, which Direct3D 12 loads as it is.
//!
//! Signatures and resource lists are laid out first, since the code refers to positions in them. `body`
//! then translates the functions. What describes the code (flags, usage masks, dependencies) is read off
//! the finished LLVM module, as the validator will read it. Users have no validator behind us, so whatever
//! it would refuse is an error here.

mod body;
mod container;
mod dependencies;
mod flags;
mod listing;
mod metadata;
mod op;
mod pipeline_state;
mod resources;
mod root_signature;
mod signature;
mod stage;

use codegen::ir::interface::Direction;
use codegen::ir::listing::{ListedLine, render};
use codegen::ir::{self, Diagnostic, EntryId, EntryPoint, Interface, ResourceId};
use config::Options;
use stdlib::{ShaderModel, Stage};

use crate::llvm;
use container::{Bytes, Part};
use dependencies::Dependencies;
use flags::Flags;
pub use resources::describe_handle;
use resources::{Kind, Resources};
use root_signature::{RootSignature, Version};
use signature::Signatures;

const TRIPLE: &str = "dxil-ms-dx";
/// Without native 16-bit types, every scalar in memory takes at least 32 bits.
const PADDED_LAYOUT: &str = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64";
const NATIVE_LAYOUT: &str = "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64";

/// A compiled shader.
pub struct Shader {
    module: llvm::Module,
    description: Description,
    root_signature: Option<Bytes>,
}

/// What the metadata, the container's parts and the listing's header each say in their own way.
struct Description {
    entry: EntryPoint,
    model: ShaderModel,
    interface: Interface,
    signatures: Signatures,
    resources: Resources,
    flags: Flags,
    /// The resources on which there are 64-bit atomics.
    atomic64: Vec<ResourceId>,
    dependencies: Dependencies,
}

pub fn emit(source: &ir::Module, options: &Options) -> Result<Shader, Vec<Diagnostic>> {
    compile(source, crate::only_entry(source)?.0, options).map_err(|error| vec![error])
}

fn compile(source: &ir::Module, id: EntryId, options: &Options) -> Result<Shader, Diagnostic> {
    let (interface, entry) = (&source.interface, &source.interface.entry_points[id]);
    let stage = entry.stage;
    let mut signatures = Signatures::new(entry, options)?;
    let resources = Resources::new(interface, stage)?;
    let root_signature = compile_root_signature(interface, entry, &resources, options)?;

    let mut module =
        llvm::Module::new(TRIPLE, if options.native_16_bit { NATIVE_LAYOUT } else { PADDED_LAYOUT });
    let functions = body::translate(&mut module, source, id, options, &signatures, &resources)?;
    module.remove_dead_code();
    module[functions.entry].attributes = stage::function_attributes(entry, options)?;

    stage::check_shared_memory(&module, entry, options)?;
    signatures.mark_usage(&module, stage)?;
    let (flags, atomic64) = flags::collect(&module, interface, entry, options, &signatures, &resources);
    let dependencies = Dependencies::new(&module, &signatures, stage, flags.contains(Flags::VIEW_ID));
    let (model, interface) = (options.model, interface.clone());
    let description = Description {
        entry: entry.clone(),
        model,
        interface,
        signatures,
        resources,
        flags,
        atomic64,
        dependencies,
    };
    metadata::write(&mut module, &description, &functions);
    Ok(Shader { module, description, root_signature })
}

/// Gives the `RTS0` part if the shader has a root signature, which must reach all its resources.
fn compile_root_signature(
    interface: &Interface,
    entry: &EntryPoint,
    resources: &Resources,
    options: &Options,
) -> Result<Option<Bytes>, Diagnostic> {
    let Some((text, span)) = &entry.root_signature else { return Ok(None) };
    let version = if options.root_signature_1_0 { Version::V1_0 } else { Version::V1_1 };
    let signature = RootSignature::compile(text, version)
        .map_err(|fault| Diagnostic::error(*span, format!("in the root signature, {fault}")))?;
    for range in resources.all() {
        let resource = &interface.resources[range.resource];
        let is_address = matches!(
            Kind::of(resource.handle),
            Kind::CBuffer | Kind::RawBuffer | Kind::StructuredBuffer | Kind::AccelerationStructure
        );
        let needs_table = !is_address || resource.has_counter;
        signature.check_covers(stage::visibility(entry.stage), range.registers, needs_table).map_err(
            |fault| {
                let resources::Registers { class, space, first, .. } = range.registers;
                let binding = format!("`{}` ({}{first}, space{space})", resource.name, class.letter());
                Diagnostic::error(
                    resource.span,
                    format!("the root signature does not bind {binding}: {fault}"),
                )
                .note(*span, "the root signature is here")
            },
        )?;
    }
    Ok(Some(signature.serialize()))
}

/// A container's parts, and its module as in a listing. An `Err` says why it cannot be read.
pub fn disassemble(bytes: &[u8]) -> Result<String, &'static str> {
    const CUT_SHORT: &str = "the container is cut short";
    let parts = container::parts(bytes).ok_or(CUT_SHORT)?;
    let (_, program) = parts.iter().find(|(name, _)| name == b"DXIL").ok_or("it has no DXIL part")?;
    let bitcode = container::bitcode(program).ok_or(CUT_SHORT)?;
    let module = llvm::read(bitcode, TRIPLE, &[PADDED_LAYOUT, NATIVE_LAYOUT])?;
    let size = |(name, part): &(&[u8], &[u8])| format!("; {}: {} bytes", name.escape_ascii(), part.len());
    let sizes = parts.iter().map(size).map(ListedLine::unplaced);
    Ok(render(&sizes.chain(listing::code(&module)).collect::<Vec<_>>()))
}

impl Shader {
    /// The signed container.
    pub fn bytes(&self) -> Vec<u8> {
        let shader = &self.description;
        let signature = |direction, is_read| {
            shader.signatures[direction].serialize(is_read, shader.entry.execution.domain)
        };
        let features: u64 = shader.flags.features().map(|(bit, _)| 1 << bit).sum();
        let bitcode = llvm::bitcode::write(&self.module);

        let mut parts: Vec<Part> = vec![
            (b"SFI0", Bytes(features.to_le_bytes().into())),
            (b"ISG1", signature(Direction::Input, true)),
            (b"OSG1", signature(Direction::Output, false)),
        ];
        if !shader.signatures[Direction::PatchConstant].elements.is_empty() {
            parts.push((b"PSG1", signature(Direction::PatchConstant, shader.entry.stage == Stage::Domain)));
        }
        parts.push((b"PSV0", pipeline_state::serialize(shader)));
        parts.extend(self.root_signature.clone().map(|part| (b"RTS0", part)));
        parts.push(container::hash_part(&bitcode));
        parts.push(container::program_part(shader.entry.stage as u32, shader.model.0.into(), &bitcode));
        container::assemble(&parts)
    }

    pub fn lines(&self) -> Vec<ListedLine> {
        [listing::header(&self.description), listing::code(&self.module)].concat()
    }
}
