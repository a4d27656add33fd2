//! A shader's PDB: a multi-stream file whose sixth stream is a container, laid out as DXC lays it out.

use crate::dxil::container::Bytes;
use crate::dxil::reflect::PDB_MAGIC;

const BLOCK: u32 = 512;
/// The first block is the header, and two maps of free blocks follow it.
const FREE_MAP_BLOCK: u32 = 1;
/// Where the list of the directory's blocks starts. The directory follows it, and then the streams.
const DIRECTORY_LIST_BLOCK: u32 = 3;

/// Writes the PDB that holds `container`. `digest` is the shader's hash.
pub fn write(digest: &[u8], container: &[u8]) -> Vec<u8> {
    let identity = identity(digest);
    // The empty ones are the old directory, and the types, modules and ids of a native program.
    let streams = [&[], &identity.0[..], &[], &[], &[], container];
    let sizes = streams.map(|stream| stream.len() as u32);
    let stream_blocks: u32 = sizes.iter().map(|size| size.div_ceil(BLOCK)).sum();
    let directory_size = 4 * (1 + sizes.len() as u32 + stream_blocks);
    let directory_blocks = directory_size.div_ceil(BLOCK);
    let directory_at = DIRECTORY_LIST_BLOCK + (4 * directory_blocks).div_ceil(BLOCK);
    let streams_at = directory_at + directory_blocks;
    let end = streams_at + stream_blocks;

    let mut header = Bytes(PDB_MAGIC.into());
    header.words(&[BLOCK, FREE_MAP_BLOCK, end, directory_size, 0, DIRECTORY_LIST_BLOCK]);
    header.0.resize((DIRECTORY_LIST_BLOCK * BLOCK) as usize, 0);
    let list = Bytes::from_words(&Vec::from_iter(directory_at..streams_at));
    let directory = [sizes.len() as u32].into_iter().chain(sizes).chain(streams_at..end);
    let directory = Bytes::from_words(&Vec::from_iter(directory));

    let mut file = header.0;
    for piece in [&list.0[..], &directory.0].into_iter().chain(streams) {
        file.extend_from_slice(piece);
        file.resize(file.len().next_multiple_of(BLOCK as usize), 0);
    }
    file
}

/// The stream by which tools match the file with its shader.
fn identity(digest: &[u8]) -> Bytes {
    const VERSION_7: u32 = 20_000_404;
    const AGE: u32 = 1;
    /// A hash table of named streams that has room for one, and holds none.
    const NO_NAMED_STREAMS: [u32; 7] = [0, 0, 1, 0, 0, 0, 0];
    let mut stream = Bytes::from_words(&[VERSION_7, 0, AGE]);
    stream.bytes(digest);
    stream.words(&NO_NAMED_STREAMS);
    stream
}
