//! What is known about a finished module. The metadata, the container's parts and the listing's header each
//! say it in their own way.

use codegen::ir::interface::{EntryPoint, Interface};
use codegen::ir::{EntryId, ResourceId};
use config::Profile;
use stdlib::ShaderModel;

use super::container::Bytes;
use super::dependencies::Dependencies;
use super::flags::Flags;
use super::resources::Resources;
use super::signature::Signatures;

pub struct Manifest {
    pub profile: Profile,
    pub model: ShaderModel,
    pub interface: Interface,
    /// An [`Entry`] for each of the interface's entry points, in order.
    pub entries: Vec<Entry>,
    pub resources: Resources,
    /// `-auto-binding-space`, which a library records for the linker.
    pub default_space: Option<u32>,
    pub flags: Flags,
    /// The resources on which there are 64-bit atomics.
    pub atomic64: Vec<ResourceId>,
    /// The size of all the `groupshared` variables that the code uses.
    pub shared_bytes: u32,
    /// For each of the interface's subobjects, the root signature that it is, as an `RTS0` part would hold it.
    pub root_signatures: Vec<Option<Bytes>>,
}

/// What DXIL says about an entry point beyond its interface.
pub struct Entry {
    pub id: EntryId,
    /// The name of the entry point's function, and below, of a hull shader's patch constant function.
    pub symbol: String,
    pub patch_symbol: Option<String>,
    pub signatures: Signatures,
    /// Which outputs depend on which inputs. Empty in a library.
    pub dependencies: Dependencies,
    /// The entry point's root signature, as the `RTS0` part holds it.
    pub root_signature: Option<Bytes>,
    /// The size of a ray's or a mesh's payload, or of a callable shader's data.
    pub payload_bytes: u32,
    pub attribute_bytes: u32,
}

impl Manifest {
    pub fn point(&self, entry: &Entry) -> &EntryPoint {
        &self.interface.entry_points[entry.id]
    }

    /// The one entry point of a shader that is no library.
    pub fn main(&self) -> Option<&Entry> {
        self.entries.first().filter(|_| !self.interface.is_library)
    }

    /// The N of the validator 1.N whose formats and rules the module follows.
    pub fn validator(&self) -> u32 {
        super::flags::validator(self.model)
    }
}
