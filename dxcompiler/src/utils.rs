//! `IDxcUtils`, and `IDxcLibrary`, which has most of the same methods in other places.

use std::ffi::c_void;

use hlslc::reflection::{Container, Pdb};

use crate::abi::{ClientBuffer, Define, Guid, HResult, Items, Out, WideText, answer};
use crate::arguments::{ArgumentList, SplitArguments};
use crate::blob::{self, Blob, Keeper};
use crate::client::{AllocatorMethods, BlobMethods, ClientBlock, Com, Interface};
use crate::includes::{DiskHandler, read_file};
use crate::object::{self, ComClass, Face, View, view};
use crate::{ids, reflection};

pub struct Utils;

type This<'a> = &'a Face<Utils>;
type AnyBlob<'a> = Option<&'a Interface<BlobMethods>>;
type OutObject<'a> = Out<'a, Option<Com>>;

impl ComClass for Utils {
    const VIEWS: &'static [View] = &[
        view!(
            [ids::UTILS],
            [
                create_blob_from_blob,
                create_blob_from_pinned,
                move_to_blob,
                create_blob,
                load_file,
                create_stream,
                create_include_handler,
                get_blob_as_utf8,
                get_blob_as_wide,
                get_container_part,
                create_reflection,
                build_arguments,
                get_pdb_contents,
            ]
        ),
        view!(
            [ids::LIBRARY],
            [
                set_allocator,
                create_blob_from_blob,
                load_file,
                create_blob_from_pinned,
                create_blob,
                move_to_blob,
                create_include_handler,
                create_stream,
                get_blob_as_utf8,
                get_blob_as_wide,
            ]
        ),
    ];
}

/// `CreateBlobFromBlob`. An offset and a length of 0 ask for the whole blob.
extern "system" fn create_blob_from_blob(
    _: This,
    whole: AnyBlob,
    offset: u32,
    length: u32,
    out: OutObject,
) -> HResult {
    out.answer(HResult::POINTER, || {
        match (whole.ok_or(HResult::POINTER)?, offset as usize, length as usize) {
            (whole, 0, 0) => whole.query(&ids::BLOB),
            (whole, offset, length) => Blob::slice(whole, offset..offset.saturating_add(length)),
        }
    })
}

extern "system" fn create_blob_from_pinned(
    _: This,
    start: Items<u8>,
    size: u32,
    code_page: u32,
    out: OutObject,
) -> HResult {
    let bytes = start.counted(size as usize).unwrap_or_default();
    let pin = || Ok(Blob::over(start.address(), bytes, Some(code_page), Keeper::Client));
    out.answer(HResult::INVALID_ARGUMENT, pin)
}

extern "system" fn move_to_blob(
    _: This,
    start: Items<u8>,
    allocator: Option<&Interface<AllocatorMethods>>,
    size: u32,
    code_page: u32,
    out: OutObject,
) -> HResult {
    out.answer(HResult::INVALID_ARGUMENT, || {
        let (bytes, allocator) = (start.counted(size as usize)?, allocator.ok_or(HResult::INVALID_ARGUMENT)?);
        let block = ClientBlock { start: start.address(), allocator: allocator.keep() };
        Ok(Blob::over(start.address(), bytes, Some(code_page), Keeper::Allocator(block)))
    })
}

extern "system" fn create_blob(
    _: This,
    start: Items<u8>,
    size: u32,
    code_page: u32,
    out: OutObject,
) -> HResult {
    let copy = || Ok(Blob::terminated(start.counted(size as usize).unwrap_or_default().into(), code_page));
    out.answer(HResult::INVALID_ARGUMENT, copy)
}

extern "system" fn load_file(_: This, path: WideText, code_page: Option<&u32>, out: OutObject) -> HResult {
    out.answer(HResult::POINTER, || read_file(path, code_page.copied()))
}

extern "system" fn create_include_handler(_: This, out: OutObject) -> HResult {
    out.answer(HResult::POINTER, || Ok(object::create(DiskHandler)))
}

extern "system" fn get_blob_as_utf8(_: This, blob: AnyBlob, out: OutObject) -> HResult {
    out.answer(HResult::POINTER, || {
        let blob = blob.ok_or(HResult::POINTER)?;
        Ok(blob.query(&ids::BLOB_UTF8).unwrap_or_else(|_| Blob::utf8(blob::text_of(blob))))
    })
}

extern "system" fn get_blob_as_wide(_: This, blob: AnyBlob, out: OutObject) -> HResult {
    out.answer(HResult::POINTER, || {
        let blob = blob.ok_or(HResult::POINTER)?;
        let convert = |_| Blob::wide(&String::from_utf8_lossy(&blob::text_of(blob)));
        Ok(blob.query(&ids::BLOB_WIDE).unwrap_or_else(convert))
    })
}

/// Gives a pointer into the client's own container.
extern "system" fn get_container_part(
    _: This,
    container: Option<&ClientBuffer>,
    name: u32,
    start: Out<*const u8>,
    size: Out<u32>,
) -> HResult {
    answer(|| {
        let container = container.filter(|_| start.is_wanted() && size.is_wanted());
        let container = Container::parse(container.ok_or(HResult::INVALID_ARGUMENT)?.bytes());
        let part = container.map_err(|_| HResult::INVALID_CONTAINER)?.part(&name.to_le_bytes());
        let part = part.ok_or(HResult::MISSING_PART)?;
        start.set_if_wanted(part.as_ptr());
        size.set_if_wanted(part.len() as u32);
        Ok(())
    })
}

extern "system" fn create_reflection(
    _: This,
    data: Option<&ClientBuffer>,
    id: Option<&Guid>,
    out: OutObject,
) -> HResult {
    out.answer(HResult::INVALID_ARGUMENT, || {
        let (data, id) = data.zip(id).ok_or(HResult::INVALID_ARGUMENT)?;
        let pdb = Pdb::parse(data.bytes());
        reflection::create(pdb.as_ref().map_or(data.bytes(), |pdb| &pdb.container))?.query(id)
    })
}

extern "system" fn build_arguments<'a>(
    _: This,
    name: WideText<'a>,
    entry: WideText,
    profile: WideText,
    flags: Items<'a, WideText<'a>>,
    flag_count: u32,
    defines: Items<'a, Define<'a>>,
    define_count: u32,
    out: OutObject,
) -> HResult {
    out.answer(HResult::POINTER, || {
        let (flags, defines, list) = ((flags, flag_count), (defines, define_count), ArgumentList::default());
        list.extend(
            SplitArguments { name, entry: entry.read(), profile: profile.read(), flags, defines }.join()?,
        );
        Ok(object::create(list))
    })
}

/// `CreateReadOnlyStreamFromBlob`, which fails: this library has no `IStream`.
extern "system" fn create_stream(_: This, _blob: AnyBlob, out: OutObject) -> HResult {
    out.answer(HResult::POINTER, || Err(HResult::NOT_IMPLEMENTED))
}

extern "system" fn get_pdb_contents(_: This, pdb: AnyBlob, hash: OutObject, container: OutObject) -> HResult {
    let mut digest = None;
    let status = container.answer(HResult::POINTER, || {
        let pdb = Pdb::parse(pdb.ok_or(HResult::POINTER)?.bytes()).map_err(|_| HResult::FAIL)?;
        digest = Some(pdb.hash);
        Ok(Blob::owning(pdb.container, None))
    });
    hash.set_if_wanted(digest.map(|digest| Blob::owning(digest.into(), None)));
    status
}

/// `SetMalloc`, which DXC does not implement either.
extern "system" fn set_allocator(_: This, _allocator: *const c_void) -> HResult {
    HResult::NOT_IMPLEMENTED
}
