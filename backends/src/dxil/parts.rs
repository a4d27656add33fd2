//! Which parts a container has, and in which order.

use codegen::ir::interface::Direction;
use stdlib::Stage;

use super::container::{self, Bytes, Part};
use super::manifest::{Entry, Manifest};
use super::{pipeline_state, reflect, runtime_data};
use crate::llvm::{self, Module};

/// The `HASH` and `DXIL` parts, which end a container.
pub fn code(module: &Module, manifest: &Manifest) -> [Part; 2] {
    let bitcode = llvm::bitcode::write(module);
    [container::hash_part(&bitcode, false), (b"DXIL", program(manifest, &bitcode))]
}

/// The `STAT` part, which holds the reflection and comes just before the `HASH` part.
pub fn reflection(module: &Module, manifest: &Manifest) -> Part {
    (b"STAT", program(manifest, &reflect::statistics(module, manifest)))
}

pub fn program(manifest: &Manifest, bitcode: &[u8]) -> Bytes {
    container::program(manifest.profile.number(), manifest.model.0.into(), bitcode)
}

/// The parts that tell Direct3D about the code, so that it need not read the bitcode.
pub fn descriptive(module: &Module, manifest: &Manifest) -> Vec<Part> {
    let mut parts: Vec<Part> = vec![(b"SFI0", Bytes(manifest.flags.feature_bits().to_le_bytes().into()))];
    match manifest.main() {
        Some(entry) => parts.extend(of_entry(manifest, entry)),
        None => parts.push((b"RDAT", runtime_data::serialize(module, manifest))),
    }
    parts
}

fn of_entry(manifest: &Manifest, entry: &Entry) -> Vec<Part> {
    let point = manifest.point(entry);
    let signature =
        |direction, is_read| entry.signatures[direction].serialize(is_read, point.execution.domain);
    let mut parts: Vec<Part> =
        vec![(b"ISG1", signature(Direction::Input, true)), (b"OSG1", signature(Direction::Output, false))];
    if !entry.signatures[Direction::PatchConstant].elements.is_empty() {
        parts.push((b"PSG1", signature(Direction::PatchConstant, point.stage == Stage::Domain)));
    }
    parts.push((b"PSV0", pipeline_state::serialize(manifest, entry)));
    parts.extend(entry.root_signature.clone().map(|part| (b"RTS0", part)));
    parts
}
