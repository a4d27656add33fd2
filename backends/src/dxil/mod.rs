//! The DXIL back end: LLVM 3.7 bitcode in a signed container, which Direct3D 12 loads as it is.
//!
//! Users have no validator behind us, so whatever it would refuse is an error of [`RULES`], and writing
//! cannot fail. Signatures and resource lists are laid out first, since the code refers to positions in them.
//! `body` then translates the functions. What describes the code (flags, usage masks, dependencies) is read
//! off the finished LLVM module, as the validator will read it.

mod barrier;
mod body;
mod container;
mod debug;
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
pub mod reflect;
mod resources;
mod root_signature;
mod rows;
mod runtime_data;
mod signature;
mod stage;
mod symbols;

use std::sync::OnceLock;

use codegen::ir::interface::{Purpose, SubobjectKind};
use codegen::ir::listing::ListedLine;
use codegen::ir::{self, Diagnostic, EntryId, Span};
use config::Options;
pub use legality::RULES;
pub use resources::describe_handle;

use self::body::ModuleContext;
use self::container::{Bytes, Part};
use self::debug::DebugInfo;
use self::dependencies::Dependencies;
use self::manifest::{Entry, Manifest};
use self::resources::Resources;
use self::root_signature::{RootScope, RootSignature};
use self::signature::Signatures;
use crate::llvm::{self, NATIVE_LAYOUT, PADDED_LAYOUT, SHARED};

const TRIPLE: &str = "dxil-ms-dx";

/// A compiled shader or library.
pub struct Shader {
    module: llvm::Module,
    manifest: Manifest,
    strips_reflection: bool,
    debug: Option<DebugInfo>,
    /// The shader's root signature, even if it is to be stripped from the container.
    root_signature: Option<Bytes>,
    /// The `HASH` and `DXIL` parts, kept because they are costly to write and more than one output holds them.
    code: OnceLock<[Part; 2]>,
    reflection: OnceLock<Part>,
}

/// Writes a module that has passed [`RULES`].
pub fn emit(source: &ir::Module, options: &Options, sources: &ir::Sources) -> Shader {
    let interface = &source.interface;
    let mut module = llvm::Module::new(TRIPLE, llvm::data_layout(options.native_16_bit));
    let mut resources = Resources::new(interface);
    let mut entries: Vec<_> = interface.entry_points.ids().map(|id| entry(source, id, options)).collect();
    let own_root_signature = interface.only_entry().and_then(|_| entries[0].root_signature.clone());
    if options.strips_root_signature {
        entries.iter_mut().for_each(|entry| entry.root_signature = None);
    }

    let unit = ModuleContext { source, options, resources: &resources };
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
                Some(root_signature(text, RootScope::of(*is_local), options))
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
        default_space: options.default_space,
        flags,
        atomic64,
        shared_bytes,
        root_signatures,
    };
    metadata::write(&mut module, &manifest, &|module, range| symbols::listed(module, &manifest, range));
    metadata::write_payload_access(&mut module, &manifest.interface);
    Shader {
        debug: options
            .debug_info
            .then(|| DebugInfo::new(&module, &manifest, source, sources, &options.debug)),
        module,
        manifest,
        strips_reflection: options.strips_reflection,
        root_signature: own_root_signature,
        code: OnceLock::new(),
        reflection: OnceLock::new(),
    }
}

/// A container that holds only the root signature that `text`, which is at `span`, describes.
pub fn emit_root_signature(text: &str, span: Span, options: &Options) -> Result<Vec<u8>, Vec<Diagnostic>> {
    match RootSignature::compile(text, options, RootScope::Global) {
        Ok(signature) => Ok(container::assemble(&[&(b"RTS0", signature.serialize())])),
        Err(faults) => Err(faults.at(span).collect()),
    }
}

fn root_signature(text: &str, scope: RootScope, options: &Options) -> Bytes {
    RootSignature::compile(text, options, scope).expect("the rules have checked it").serialize()
}

/// Starts an entry point's [`Entry`] with the facts that do not depend on its code.
fn entry(source: &ir::Module, id: EntryId, options: &Options) -> Entry {
    let point = &source.interface.entry_points[id];
    let size = |is_attributes| {
        let mut all = point.passed.iter().chain(&point.dispatched);
        let passed = all.find(|passed| (passed.purpose == Purpose::HitAttributes) == is_attributes);
        passed.map_or(0, |passed| passed::size(passed, &source.interface.layouts, options))
    };
    // Each hull shader has a copy of its own, since the code refers to its signatures.
    let mut earlier = source.interface.entry_points.values().take(id.index());
    let shares_patch_function = earlier.any(|other| other.patch_symbol == point.patch_symbol)
        || source.interface.exports.values().any(|it| Some(&it.symbol) == point.patch_symbol.as_ref());
    Entry {
        id,
        symbol: point.symbol.clone(),
        patch_symbol: point.patch_symbol.as_ref().map(|symbol| {
            if shares_patch_function { format!("{symbol}.{}", point.name) } else { symbol.clone() }
        }),
        signatures: Signatures::new(point, options),
        dependencies: Dependencies::default(),
        root_signature: point.root_signature.as_ref().map(|it| {
            Bytes(it.part.get_or_init(|| root_signature(&it.text, RootScope::Global, options).0).clone())
        }),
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

/// Lists a container: its parts, and its module. An `Err` says why it cannot be read.
pub fn list(bytes: &[u8]) -> Result<Vec<ListedLine>, &'static str> {
    let container = reflect::Container::parse(bytes)?;
    let size = |part: &reflect::ContainerPart| {
        format!("; {}: {} bytes", part.name.escape_ascii(), part.contents.len())
    };
    let mut lines: Vec<_> = container.parts().iter().map(size).map(ListedLine::unplaced).collect();
    for part in container.parts() {
        lines.extend(listing::part(&part.name, part.contents).ok_or("one of its parts is damaged")?);
    }
    match container.part(b"DXIL") {
        Some(program) => {
            let module = llvm::read(reflect::bitcode(program)?, TRIPLE, &[PADDED_LAYOUT, NATIVE_LAYOUT])?;
            lines.extend(listing::code(&module));
        }
        None if container.part(b"RTS0").is_some() => {}
        None => return Err("it has no DXIL part"),
    }
    Ok(lines)
}

impl Shader {
    /// The signed container.
    pub fn bytes(&self) -> Vec<u8> {
        let descriptive = parts::descriptive(&self.module, &self.manifest);
        let reflection = (!self.strips_reflection).then(|| self.reflection());
        let embedded = self.debug.as_ref().filter(|debug| debug.is_embedded).map(|debug| &debug.module);
        let name = self.debug.as_ref().map(|debug| debug.name_part(self.hash_part()));
        let [_, code] = self.code();
        let parts = descriptive.iter().chain(embedded).chain(reflection).chain(&name);
        container::assemble(&Vec::from_iter(parts.chain([self.hash_part(), code])))
    }

    fn code(&self) -> &[Part; 2] {
        self.code.get_or_init(|| parts::code(&self.module, &self.manifest))
    }

    fn reflection(&self) -> &Part {
        self.reflection.get_or_init(|| parts::reflection(&self.module, &self.manifest))
    }

    /// The contents of the `HASH` part.
    pub fn hash(&self) -> Vec<u8> {
        let (_, hash) = self.hash_part();
        hash.0.clone()
    }

    fn hash_part(&self) -> &Part {
        let [of_code, _] = self.code();
        self.debug.as_ref().and_then(|debug| debug.hash.as_ref()).unwrap_or(of_code)
    }

    pub fn pdb(&self) -> Option<Vec<u8>> {
        Some(self.debug.as_ref()?.pdb(self.hash_part(), self.reflection()))
    }

    pub fn pdb_name(&self) -> Option<String> {
        Some(self.debug.as_ref()?.name(self.hash_part()))
    }

    /// The `STAT` part and a library's `RDAT` part, each after its name and size.
    pub fn reflection_part(&self) -> Vec<u8> {
        let ((name, contents), mut bytes) = (self.reflection(), Bytes::default());
        bytes.part(name, contents);
        if self.manifest.interface.is_library {
            bytes.part(b"RDAT", &runtime_data::serialize(&self.module, &self.manifest));
        }
        bytes.0
    }

    /// A container that holds only the shader's root signature, if it has one.
    pub fn root_signature(&self) -> Option<Vec<u8>> {
        Some(container::assemble(&[&(b"RTS0", self.root_signature.clone()?)]))
    }

    pub fn lines(&self) -> Vec<ListedLine> {
        let name = self.pdb_name().map(|name| ListedLine::unplaced(format!("; shader debug name: {name}")));
        let mut lines = Vec::from_iter(name.into_iter().chain(listing::header(&self.manifest)));
        for (name, part) in parts::descriptive(&self.module, &self.manifest) {
            lines.extend(listing::part(name, &part.0).unwrap_or_default());
        }
        lines.extend(listing::code(&self.module));
        lines
    }
}
