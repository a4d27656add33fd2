//! Reads a shader's PDB, ours or DXC's: a file of streams, each of which is a list of blocks.

use super::container::{Container, stretch, word};
use crate::llvm::Read;

pub(in crate::dxil) const MAGIC: &[u8; 32] = b"Microsoft C/C++ MSF 7.00\r\n\x1aDS\0\0\0";
const IDENTITY_STREAM: usize = 1;
const CONTAINER_STREAM: usize = 5;
/// The identity stream has a version, a time and an age before the hash.
const HASH_OFFSET: usize = 12;

/// What a shader's PDB holds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Pdb {
    /// The digest in the `HASH` part of its shader.
    pub hash: [u8; 16],
    /// A [`Container`] with the debug module and the reflection.
    pub container: Vec<u8>,
}

impl Pdb {
    /// An `Err` says why `bytes` are no such file.
    pub fn parse(bytes: &[u8]) -> Result<Pdb, &'static str> {
        let header = bytes.strip_prefix(MAGIC).ok_or("it is not a PDB")?;
        let field = |index: usize| word(header, 4 * index).map(|number| number as usize);
        let (block_size, directory_size, directory_list) = (field(0)?, field(3)?, field(5)?);
        if !block_size.is_power_of_two() {
            return Err("the PDB's blocks have an impossible size");
        }
        let file = BlockFile { bytes, block_size };
        let directory = file.stream(bytes, directory_list.saturating_mul(block_size), directory_size)?;
        let identity = file.listed_stream(&directory, IDENTITY_STREAM)?;
        let container = file.listed_stream(&directory, CONTAINER_STREAM)?;
        Container::parse(&container)?;
        let hash = identity.get(HASH_OFFSET..).and_then(<[u8]>::first_chunk).ok_or("the PDB has no hash")?;
        Ok(Pdb { hash: *hash, container })
    }
}

struct BlockFile<'a> {
    bytes: &'a [u8],
    block_size: usize,
}

impl BlockFile<'_> {
    /// The `size` bytes in the blocks whose numbers start at `offset` in `list`.
    fn stream(&self, list: &[u8], offset: usize, size: usize) -> Read<Vec<u8>> {
        if size > self.bytes.len() {
            return Err("a stream is longer than the PDB");
        }
        let mut stream = Vec::with_capacity(size);
        for &number in stretch(list, offset, size.div_ceil(self.block_size).saturating_mul(4))?.as_chunks().0
        {
            let start = (u32::from_le_bytes(number) as usize).saturating_mul(self.block_size);
            stream.extend_from_slice(stretch(self.bytes, start, self.block_size.min(size - stream.len()))?);
        }
        Ok(stream)
    }

    /// The directory has the number of streams, their sizes, and then their lists of blocks.
    fn listed_stream(&self, directory: &[u8], index: usize) -> Read<Vec<u8>> {
        let size = |stream: usize| word(directory, 4 * (1 + stream)).map(|size| size as usize);
        let count = word(directory, 0)? as usize;
        if index >= count {
            return Err("the PDB holds no shader");
        }
        let mut words = count.saturating_add(1);
        for earlier in 0..index {
            words = words.saturating_add(size(earlier)?.div_ceil(self.block_size));
        }
        self.stream(directory, words.saturating_mul(4), size(index)?)
    }
}
