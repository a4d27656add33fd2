//! Finds the parts of a container that anyone may have written, and checks that it is whole.

use md5::{Digest, Md5};

use crate::dxil::container::{DIGEST, signature};
use crate::llvm::Read;

const CUT_SHORT: &str = "the container is cut short";
const HEADER_SIZE: usize = 32;
/// The bytes of a part's header, which is its name and its size.
const PART_HEADER_SIZE: usize = 8;

/// A DXIL container, all of whose parts lie within it.
#[derive(Clone, Debug)]
pub struct Container<'a> {
    bytes: &'a [u8],
    parts: Vec<ContainerPart<'a>>,
}

/// A named stretch of a [`Container`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ContainerPart<'a> {
    /// The part's name, such as `DXIL` or `STAT`.
    pub name: [u8; 4],
    /// Where `contents` starts in the container.
    pub offset: usize,
    /// What follows the part's name and size.
    pub contents: &'a [u8],
}

/// The little-endian word at a byte offset.
pub(super) fn word(bytes: &[u8], offset: usize) -> Read<u32> {
    bytes.get(offset..).and_then(<[u8]>::first_chunk).map(|&word| u32::from_le_bytes(word)).ok_or(CUT_SHORT)
}

/// The `size` bytes at `offset`.
pub(super) fn stretch(bytes: &[u8], offset: usize, size: usize) -> Read<&[u8]> {
    bytes.get(offset..).and_then(|rest| rest.get(..size)).ok_or(CUT_SHORT)
}

/// The part whose header is at `start`.
pub(super) fn part_at(bytes: &[u8], start: usize) -> Read<ContainerPart<'_>> {
    let (name, offset) = (word(bytes, start)?.to_le_bytes(), start + PART_HEADER_SIZE);
    Ok(ContainerPart { name, offset, contents: stretch(bytes, offset, word(bytes, start + 4)? as usize)? })
}

/// The bitcode in a `DXIL`, `STAT` or `ILDB` part.
pub(in crate::dxil) fn bitcode(program: &[u8]) -> Read<&[u8]> {
    let bitcode =
        program.get(8..).filter(|rest| rest.starts_with(b"DXIL")).ok_or("it holds no DXIL program")?;
    stretch(bitcode, word(bitcode, 8)? as usize, word(bitcode, 12)? as usize)
}

impl ContainerPart<'_> {
    pub(super) fn end(&self) -> usize {
        self.offset + self.contents.len()
    }
}

impl<'a> Container<'a> {
    /// The bytes of a container that hold its digest.
    pub const DIGEST: std::ops::Range<usize> = DIGEST;

    /// Reads the container at the start of `bytes`. An `Err` says why there is none.
    pub fn parse(bytes: &'a [u8]) -> Result<Self, &'static str> {
        const MAJOR_VERSION: u16 = 1;
        if !bytes.starts_with(b"DXBC") || word(bytes, DIGEST.end)? as u16 != MAJOR_VERSION {
            return Err("it is not a DXIL container");
        }
        let bytes = stretch(bytes, 0, word(bytes, 24)? as usize)?;
        let offsets = stretch(bytes, HEADER_SIZE, (word(bytes, 28)? as usize).saturating_mul(4))?;
        let (mut parts, mut end) = (Vec::new(), HEADER_SIZE + offsets.len());
        for &offset in offsets.as_chunks().0 {
            if u32::from_le_bytes(offset) as usize != end {
                return Err("the container's parts overlap or have gaps between them");
            }
            let part = part_at(bytes, end)?;
            end = part.end();
            parts.push(part);
        }
        if end == bytes.len() {
            Ok(Container { bytes, parts })
        } else {
            Err("the container outruns its parts")
        }
    }

    /// The parts, in order.
    pub fn parts(&self) -> &[ContainerPart<'a>] {
        &self.parts
    }

    /// The contents of the first part of this name.
    pub fn part(&self, name: &[u8; 4]) -> Option<&'a [u8]> {
        self.parts.iter().find(|part| part.name == *name).map(|part| part.contents)
    }

    /// The digest that signs the container.
    pub fn digest(&self) -> [u8; 16] {
        signature(self.bytes)
    }

    /// Checks that no part is repeated, that the code is the code that the `HASH` part names, and that the digest
    /// is right or has not been filled in. It does not look at what the parts say.
    pub fn check(&self) -> Result<(), &'static str> {
        /// The bytes that fill a digest which is no signature: one that is left open, one that Direct3D is to skip,
        /// and a preview's.
        const PLACEHOLDERS: [u8; 3] = [0, 1, 2];
        let mut names = Vec::from_iter(self.parts.iter().map(|part| part.name));
        tiny_sort::stable::sort(&mut names);
        if names.windows(2).any(|pair| pair[0] == pair[1]) {
            return Err("the container has two parts of one name");
        }
        let code = self.part(b"DXIL").map(bitcode).transpose()?;
        // A first word that is not 0 says that the hash is of the source.
        let hash = self.part(b"HASH").and_then(|part| part.strip_prefix(&[0; 4]));
        if code.zip(hash).is_some_and(|(code, hash)| Md5::digest(code)[..] != *hash) {
            return Err("the container's code does not match its hash");
        }
        let stated = &self.bytes[DIGEST];
        if PLACEHOLDERS.iter().any(|&byte| stated == [byte; 16]) || stated == self.digest() {
            Ok(())
        } else {
            Err("the container does not match its digest")
        }
    }
}
