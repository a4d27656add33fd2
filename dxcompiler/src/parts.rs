//! `IDxcContainerReflection`, which lists the parts of a container.

use std::sync::{Mutex, PoisonError};

use hlslc::reflection::{Container, ContainerPart, Pdb};

use crate::abi::{Fallible, Guid, HResult, Out, answer};
use crate::blob::Blob;
use crate::client::{BlobMethods, Com, Interface};
use crate::object::{ComClass, Face, View, view};
use crate::{ids, reflection};

/// Holds the container that was loaded last.
#[derive(Default)]
pub struct PartReader(Mutex<Option<Com<BlobMethods>>>);

impl PartReader {
    fn blob(&self) -> Fallible<Com<BlobMethods>> {
        let loaded = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        loaded.as_ref().map(|blob| blob.keep()).ok_or(HResult::INVALID_STATE)
    }
}

fn parse(blob: &Interface<BlobMethods>) -> Fallible<Container<'_>> {
    Container::parse(blob.bytes()).map_err(|_| HResult::INVALID_ARGUMENT)
}

fn part(blob: &Interface<BlobMethods>, index: u32) -> Fallible<ContainerPart<'_>> {
    parse(blob)?.parts().get(index as usize).copied().ok_or(HResult::BOUNDS)
}

impl ComClass for PartReader {
    const VIEWS: &'static [View] = &[view!(
        [ids::CONTAINER_REFLECTION],
        [load, get_count, get_kind, get_contents, find_kind, get_reflection]
    )];
}

type This<'a> = &'a Face<PartReader>;

/// A PDB stands for its container. Null lets go of the container.
extern "system" fn load(this: This, blob: Option<&Interface<BlobMethods>>) -> HResult {
    answer(|| {
        let unwrapped = blob.and_then(|blob| Pdb::parse(blob.bytes()).ok());
        let unwrapped =
            unwrapped.map(|pdb| Blob::owning(pdb.container, None).cast::<BlobMethods>()).transpose()?;
        let blob = unwrapped.as_deref().or(blob);
        blob.map(parse).transpose()?;
        *this.0.lock().unwrap_or_else(PoisonError::into_inner) = blob.map(Interface::keep);
        Ok(())
    })
}

extern "system" fn get_count(this: This, count: Out<u32>) -> HResult {
    answer(|| count.set(HResult::POINTER, parse(&*this.blob()?)?.parts().len() as u32))
}

extern "system" fn get_kind(this: This, index: u32, kind: Out<u32>) -> HResult {
    answer(|| kind.set(HResult::POINTER, u32::from_le_bytes(part(&*this.blob()?, index)?.name)))
}

extern "system" fn get_contents(this: This, index: u32, out: Out<Option<Com>>) -> HResult {
    out.answer(HResult::POINTER, || {
        let blob = this.blob()?;
        let part = part(&blob, index)?;
        Blob::slice(&blob, part.offset..part.offset + part.contents.len())
    })
}

extern "system" fn find_kind(this: This, kind: u32, index: Out<u32>) -> HResult {
    answer(|| {
        let found = parse(&*this.blob()?)?.parts().iter().position(|part| part.name == kind.to_le_bytes());
        index.set(HResult::POINTER, found.unwrap_or(0) as u32)?;
        found.map(|_| ()).ok_or(HResult::NOT_FOUND)
    })
}

/// `GetPartReflection`. Each part that holds a module stands for the whole container.
extern "system" fn get_reflection(
    this: This,
    index: u32,
    id: Option<&Guid>,
    out: Out<Option<Com>>,
) -> HResult {
    out.answer(HResult::POINTER, || {
        let blob = this.blob()?;
        match &part(&blob, index)?.name {
            b"DXIL" | b"STAT" | b"ILDB" => {
                reflection::create(blob.bytes())?.query(id.ok_or(HResult::POINTER)?)
            }
            _ => Err(HResult::NOT_IMPLEMENTED),
        }
    })
}
