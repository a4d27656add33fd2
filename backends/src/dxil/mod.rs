//! The DXIL back end: LLVM 3.7 bitcode in a signed container, which Direct3D 12 loads as it is.
//!
//! Users have no validator behind us, so whatever it would refuse is an error of [`RULES`], and writing
//! cannot fail. Signatures and resource lists are laid out first, since the code refers to positions in them.
//! `body` then translates the functions. What describes the code (flags, usage masks, dependencies) is read
//! off the finished LLVM module, as the validator will read it.

mod barrier;
mod body;
mod container;
mod dependencies;
mod flags;
mod legality;
mod listing;
mod manifest;
mod metadata;
mod op;
mod op_row;
mod parts;
mod passed;
mod pipeline_state;
mod resources;
mod root_signature;
mod rows;
mod runtime_data;
mod signature;
mod stage;
mod symbols;

use codegen::ir::interface::{Purpose, SubobjectKind};
use codegen::ir::listing::{ListedLine, render};
use codegen::ir::{self, EntryId};
use config::Options;
pub use legality::RULES;
pub use resources::describe_handle;

use self::body::Unit;
use self::dependencies::Dependencies;
use self::manifest::{Entry, Manifest};
use self::resources::Resources;
use self::root_signature::{RootSignature, Scope};
use self::signature::Signatures;
use crate::llvm::{self, NATIVE_LAYOUT, PADDED_LAYOUT, SHARED};

const TRIPLE: &str = "dxil-ms-dx";

/// A compiled shader or library.
pub struct Shader {
    module: llvm::Module,
    manifest: Manifest,
}

/// Writes a module that has passed [`RULES`].
pub fn emit(source: &ir::Module, options: &Options) -> Shader {
    let interface = &source.interface;
    let mut module = llvm::Module::new(TRIPLE, llvm::data_layout(options.native_16_bit));
    let mut resources = Resources::new(interface);
    let mut entries: Vec<_> = interface.entry_points.ids().map(|id| entry(source, id, options)).collect();

    let unit = Unit { source, options, resources: &resources };
    entries.iter().for_each(|entry| unit.define_entry(&mut module, entry));
    interface.exports.ids().for_each(|export| unit.define_export(&mut module, export));
    module.remove_dead_code();

    if interface.is_library {
        resources.keep(&symbols::used_resources(&module, &resources, module.code()));
    }
    entries.iter_mut().for_each(|entry| read_off_code(entry, &module, source));
    let signatures = entries.iter().map(|entry| (interface.entry_points[entry.id].stage, &entry.signatures));
    let (flags, atomic64) = flags::of_module(&module, interface, options, signatures, &resources);
    let shared = module.used_globals().filter(|global| global.space == SHARED);
    let shared_bytes = shared.map(|global| module.size(global.ty) as u32).sum();
    let root_signatures = (interface.subobjects.iter())
        .map(|subobject| match &subobject.kind {
            SubobjectKind::RootSignature { is_local, text } => {
                Some(root_signature(text, Scope::of(*is_local), options))
            }
            _ => None,
        })
        .collect();
    let (profile, model, interface) = (options.profile, options.model, interface.clone());
    let manifest = Manifest {
        profile,
        model,
        interface,
        entries,
        resources,
        flags,
        atomic64,
        shared_bytes,
        root_signatures,
    };
    metadata::write(&mut module, &manifest, &|module, range| symbols::listed(module, &manifest, range));
    metadata::write_payload_access(&mut module, &manifest.interface);
    Shader { module, manifest }
}

fn root_signature(text: &str, scope: Scope, options: &Options) -> container::Bytes {
    RootSignature::compile(text, options, scope).expect("the rules have checked it").serialize()
}

/// What can be said about an entry point before its code is written.
fn entry(source: &ir::Module, id: EntryId, options: &Options) -> Entry {
    let point = &source.interface.entry_points[id];
    let size = |is_attributes| {
        let mut all = point.passed.iter().chain(&point.dispatched);
        let passed = all.find(|passed| (passed.purpose == Purpose::HitAttributes) == is_attributes);
        passed.map_or(0, |passed| passed::size(passed, &source.interface.layouts, options))
    };
    Entry {
        id,
        symbol: point.symbol.clone(),
        patch_symbol: source.entry_code[id].patch_constants.map(|_| format!("{}.patch", point.name)),
        signatures: Signatures::new(point, options),
        dependencies: Dependencies::default(),
        root_signature: point
            .root_signature
            .as_ref()
            .map(|(text, _)| root_signature(text, Scope::Global, options)),
        payload_bytes: size(false),
        attribute_bytes: size(true),
    }
}

/// Fills in what an entry point's finished code does with its inputs and outputs.
fn read_off_code(entry: &mut Entry, module: &llvm::Module, source: &ir::Module) {
    let symbols = [&entry.symbol].into_iter().chain(&entry.patch_symbol);
    let functions: Vec<_> = symbols.filter_map(|symbol| module.find_function(symbol)).collect();
    entry.signatures.mark_usage(module, &functions);
    if !source.interface.is_library {
        let stage = source.interface.entry_points[entry.id].stage;
        entry.dependencies = Dependencies::new(module, &functions, &entry.signatures, stage);
    }
}

/// A container's parts, and its module as in a listing. An `Err` says why it cannot be read.
pub fn disassemble(bytes: &[u8]) -> Result<String, &'static str> {
    const CUT_SHORT: &str = "the container is cut short";
    let parts = container::parts(bytes).ok_or(CUT_SHORT)?;
    let size = |(name, part): &(&[u8], &[u8])| format!("; {}: {} bytes", name.escape_ascii(), part.len());
    let mut lines: Vec<_> = parts.iter().map(size).map(ListedLine::unplaced).collect();
    for (name, part) in &parts {
        lines.extend(listing::part(name, part).ok_or("one of its parts is damaged")?);
    }
    match parts.iter().find(|(name, _)| name == b"DXIL") {
        Some((_, program)) => {
            let bitcode = container::bitcode(program).ok_or(CUT_SHORT)?;
            lines.extend(listing::code(&llvm::read(bitcode, TRIPLE, &[PADDED_LAYOUT, NATIVE_LAYOUT])?));
        }
        None if parts.iter().any(|(name, _)| name == b"RTS0") => {}
        None => return Err("it has no DXIL part"),
    }
    Ok(render(&lines))
}

impl Shader {
    /// The signed container.
    pub fn bytes(&self) -> Vec<u8> {
        container::assemble(&parts::all(&self.module, &self.manifest))
    }

    pub fn lines(&self) -> Vec<ListedLine> {
        let mut lines = listing::header(&self.manifest);
        for (name, part) in parts::descriptive(&self.module, &self.manifest) {
            lines.extend(listing::part(name, &part.0).unwrap_or_default());
        }
        lines.extend(listing::code(&self.module));
        lines
    }
}
