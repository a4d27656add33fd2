//! The debug module: a copy of the code that also holds the sources, the flags, the line and call stack of each
//! instruction, and the values of variables. The code that runs has none of these.

mod lines;
mod pdb;
mod variables;

use codegen::ir::{self, Sources};
use config::DebugOptions;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::container::{self, Bytes, Part};
use super::manifest::Manifest;
use super::parts;
use crate::llvm::{self, MetadataId, Module};

pub struct DebugInfo {
    /// The `ILDB` part.
    pub module: Part,
    pub is_embedded: bool,
    /// The `HASH` part, if the shader's hash is that of the debug module (`-Zss`).
    pub hash: Option<Part>,
    given_name: Option<String>,
}

impl DebugInfo {
    pub fn new(
        code: &Module,
        manifest: &Manifest,
        source: &ir::Module,
        sources: &Sources,
        options: &DebugOptions,
    ) -> DebugInfo {
        let mut module = code.clone();
        // A file that was entered twice is listed once, and the main file comes first.
        let mut files = IndexMap::<_, _, FxBuildHasher>::default();
        files.extend(
            sources
                .files()
                .filter(|(_, file)| !file.name.starts_with('<'))
                .map(|(_, file)| (&*file.name, &*file.text)),
        );
        let main = files.first().map_or("", |(name, _)| name);
        lines::add(&mut module, manifest, source, sources, main);
        let contents = files.iter().map(|(name, text)| strings(&mut module, &[name, text])).collect();
        let named = [
            ("dx.source.contents", contents),
            ("dx.source.defines", vec![strings(&mut module, &options.defines)]),
            ("dx.source.mainFileName", vec![strings(&mut module, &[main])]),
            ("dx.source.args", vec![strings(&mut module, &options.arguments)]),
        ];
        module.named_metadata.extend(named);
        let bitcode = llvm::bitcode::write(&module);
        DebugInfo {
            module: (b"ILDB", parts::program(manifest, &bitcode)),
            is_embedded: options.is_embedded,
            hash: options.hashes_sources.then(|| container::hash_part(&bitcode, true)),
            given_name: options.pdb_name.clone(),
        }
    }

    /// The name by which tools look for the PDB of the shader whose `HASH` part is `hash`.
    pub fn name(&self, hash: &Part) -> String {
        let digits = || digest(hash).iter().map(|byte| format!("{byte:02x}")).collect::<String>();
        self.given_name.clone().unwrap_or_else(|| digits() + ".pdb")
    }

    /// The `ILDN` part: no flags, the name's length, and the name.
    pub fn name_part(&self, hash: &Part) -> Part {
        let name = self.name(hash);
        let mut part = Bytes::from_words(&[(name.len() as u32) << u16::BITS]);
        part.string(&name);
        part.pad_to_word();
        (b"ILDN", part)
    }

    pub fn pdb(&self, hash: &Part, reflection: &Part) -> Vec<u8> {
        pdb::write(
            digest(hash),
            &container::assemble(&[&self.module, reflection, &self.name_part(hash), hash]),
        )
    }
}

/// The 16 bytes of the hash in a `HASH` part, which follow its flags.
fn digest((_, hash): &Part) -> &[u8] {
    &hash.0[size_of::<u32>()..]
}

fn strings(module: &mut Module, texts: &[impl AsRef<str>]) -> MetadataId {
    let strings: Vec<_> = texts.iter().map(|text| Some(module.metadata_string(text.as_ref()))).collect();
    module.metadata_node(&strings)
}
