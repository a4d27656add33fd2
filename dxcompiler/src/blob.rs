//! `IDxcBlob` and the interfaces that extend it: bytes, which may be text in a known code page.

use std::ops::Range;

use crate::abi::{Bool, Fallible, Guid, HResult, Out, answer};
use crate::client::{BlobMethods, ClientBlock, Com, Interface};
use crate::encoding::{self, UNSTATED, UTF8, WIDE};
use crate::ids;
use crate::object::{self, ComClass, Face, View, view};

pub struct Blob {
    /// The blob's bytes. Clients may write to them: Microsoft's validator puts its signature there.
    memory: *mut [u8],
    code_page: Option<u32>,
    /// Whether it is UTF-8 or wide text that is empty or ends in a NUL.
    is_string: bool,
    _keeper: Keeper,
}

/// What keeps a blob's memory alive.
#[expect(dead_code, reason = "the fields are there to be dropped")]
pub enum Keeper {
    Client,
    Heap(Vec<u8>),
    Whole(Com<BlobMethods>),
    Allocator(ClientBlock),
}

/// What an empty blob points to, which is an empty string of either width.
static NUL: u32 = 0;

impl Blob {
    /// A blob of `bytes`, which lie at `start` and which `keeper` keeps there. Text loses its byte-order mark.
    pub fn over(start: *mut u8, bytes: &[u8], code_page: Option<u32>, keeper: Keeper) -> Com {
        let mark =
            code_page.filter(|&page| page != UNSTATED).map_or(0, |page| encoding::detect(bytes, page).1);
        let (terminator, text) = (code_page.and_then(encoding::terminator), &bytes[mark..]);
        let memory = match text.is_empty() || Some(text) == terminator {
            true => std::ptr::slice_from_raw_parts_mut((&raw const NUL).cast_mut().cast(), 0),
            false => std::ptr::slice_from_raw_parts_mut(start.wrapping_add(mark), text.len()),
        };
        let is_string = terminator.is_some_and(|nul| memory.is_empty() || is_terminated(text, nul));
        object::create(Blob { memory, code_page, is_string, _keeper: keeper })
    }

    pub fn owning(mut bytes: Vec<u8>, code_page: Option<u32>) -> Com {
        let (start, size) = (bytes.as_mut_ptr(), bytes.len());
        // SAFETY: moving a vector leaves its elements where they are.
        Blob::over(start, unsafe { std::slice::from_raw_parts(start, size) }, code_page, Keeper::Heap(bytes))
    }

    /// As [`Blob::owning`], and a string if the code page allows that.
    pub fn terminated(mut bytes: Vec<u8>, code_page: u32) -> Com {
        bytes.extend(
            encoding::terminator(code_page).filter(|nul| !is_terminated(&bytes, nul)).unwrap_or_default(),
        );
        Blob::owning(bytes, Some(code_page))
    }

    pub fn utf8(text: impl Into<Vec<u8>>) -> Com {
        Blob::terminated(text.into(), UTF8)
    }

    pub fn wide(text: &str) -> Com {
        Blob::terminated(encoding::to_wide(text), WIDE)
    }

    /// A blob that shares some of another's memory.
    pub fn slice(whole: &Interface<BlobMethods>, range: Range<usize>) -> Fallible<Com> {
        let start = whole.memory().cast::<u8>().wrapping_add(range.start);
        let bytes = whole.bytes().get(range).ok_or(HResult::INVALID_ARGUMENT)?;
        Ok(Blob::over(start, bytes, None, Keeper::Whole(whole.keep())))
    }
}

fn is_terminated(text: &[u8], nul: &[u8]) -> bool {
    text.len().is_multiple_of(nul.len()) && text.ends_with(nul)
}

/// Any blob's text as UTF-8.
pub fn text_of(blob: &Interface<BlobMethods>) -> Vec<u8> {
    encoding::to_utf8(blob.bytes(), blob.code_page().unwrap_or(UNSTATED)).into_owned()
}

impl ComClass for Blob {
    const VIEWS: &'static [View] = &[view!(
        [ids::BLOB, ids::BLOB_ENCODING, ids::BLOB_UTF8, ids::BLOB_WIDE],
        [get_pointer, get_size, get_encoding, get_pointer, get_string_length]
    )];

    fn offers(&self, id: &Guid) -> bool {
        match *id {
            ids::BLOB_UTF8 => self.is_string && self.code_page == Some(UTF8),
            ids::BLOB_WIDE => self.is_string && self.code_page == Some(WIDE),
            _ => true,
        }
    }
}

extern "system" fn get_pointer(this: &Face<Blob>) -> *mut u8 {
    this.memory.cast()
}

extern "system" fn get_size(this: &Face<Blob>) -> usize {
    this.memory.len()
}

extern "system" fn get_encoding(this: &Face<Blob>, is_known: Out<Bool>, code_page: Out<u32>) -> HResult {
    answer(|| {
        is_known.set(HResult::POINTER, this.code_page.is_some().into())?;
        code_page.set(HResult::POINTER, this.code_page.unwrap_or(UNSTATED))
    })
}

/// The length of the text in characters, without the NUL.
extern "system" fn get_string_length(this: &Face<Blob>) -> usize {
    let character = this.code_page.and_then(encoding::terminator).map_or(1, <[u8]>::len);
    (this.memory.len() / character).saturating_sub(1)
}
