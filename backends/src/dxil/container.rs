//! The `DXBC` container: a header with a digest, then named parts. Direct3D loads it only if the digest is right.

use std::ops::Range;

use md5::block_api::compress;
use md5::{Digest, Md5};

/// Little-endian bytes under construction.
#[derive(Clone, Default)]
pub struct Bytes(pub Vec<u8>);

impl Bytes {
    pub fn from_words(words: &[u32]) -> Bytes {
        let mut bytes = Bytes::default();
        bytes.words(words);
        bytes
    }

    pub fn words(&mut self, words: &[u32]) {
        self.0.reserve(size_of_val(words));
        words.iter().for_each(|word| self.bytes(&word.to_le_bytes()));
    }

    pub fn bytes(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    /// Appends a C string, and gives its offset.
    pub fn string(&mut self, text: &str) -> u32 {
        let offset = self.size();
        self.0.extend(text.bytes().chain([0]));
        offset
    }

    /// Appends a part: its name, its size and its contents.
    pub fn part(&mut self, name: &[u8; 4], contents: &Bytes) {
        self.words(&[u32::from_le_bytes(*name), contents.size()]);
        self.bytes(&contents.0);
    }

    pub fn pad_to_word(&mut self) {
        self.0.resize(self.0.len().next_multiple_of(4), 0);
    }

    pub fn size(&self) -> u32 {
        self.0.len() as u32
    }
}

/// A reader of little-endian words, which ends where its bytes do.
#[derive(Clone)]
pub struct Words<'a>(&'a [u8]);

impl<'a> Words<'a> {
    pub fn at(bytes: &'a [u8], offset: u32) -> Option<Words<'a>> {
        bytes.get(offset as usize..).map(Words)
    }

    pub fn array<const N: usize>(&mut self) -> Option<[u32; N]> {
        let mut words = [0; N];
        words.iter_mut().try_for_each(|word| self.next().map(|next| *word = next))?;
        Some(words)
    }
}

impl Iterator for Words<'_> {
    type Item = u32;

    fn next(&mut self) -> Option<u32> {
        let (word, rest) = self.0.split_first_chunk()?;
        self.0 = rest;
        Some(u32::from_le_bytes(*word))
    }
}

/// A part's name and contents.
pub type Part = (&'static [u8; 4], Bytes);

/// Where a container holds its digest, which covers all the bytes after it.
pub const DIGEST: Range<usize> = 4..20;

/// Joins the parts, each a whole number of words, and signs the result.
pub fn assemble(parts: &[&Part]) -> Vec<u8> {
    const VERSION_1_0: u32 = 1;
    let (mut offsets, mut size) = (Vec::new(), 32 + 4 * parts.len() as u32);
    for (_, contents) in parts {
        offsets.push(size);
        size += 8 + contents.size();
    }
    let mut container = Bytes(Vec::with_capacity(size as usize));
    container.words(&[u32::from_le_bytes(*b"DXBC"), 0, 0, 0, 0, VERSION_1_0, size, parts.len() as u32]);
    container.words(&offsets);
    parts.iter().for_each(|(name, contents)| container.part(name, contents));
    let digest = signature(&container.0);
    container.0[DIGEST].copy_from_slice(&digest);
    container.0
}

/// Computes the digest that signs `container`, for its [`DIGEST`] bytes.
pub fn signature(container: &[u8]) -> [u8; 16] {
    let words = digest(&container[DIGEST.end..]).map(u32::to_le_bytes);
    std::array::from_fn(|index| words.as_flattened()[index])
}

/// The `HASH` part, by which tools and caches name the shader.
pub fn hash_part(bitcode: &[u8], includes_sources: bool) -> Part {
    let mut part = Bytes::from_words(&[includes_sources.into()]);
    part.bytes(&Md5::digest(bitcode));
    (b"HASH", part)
}

/// Packs a kind of shader and shader model 6.`minor` into the version word of a program's header.
pub fn program_version(shader_kind: u32, minor: u32) -> u32 {
    shader_kind << 16 | 6 << 4 | minor
}

/// The contents of the `DXIL`, `ILDB` or `STAT` part, for shader model 6.`minor`.
pub fn program(shader_kind: u32, minor: u32, bitcode: &[u8]) -> Bytes {
    const BITCODE_OFFSET: u32 = 16;
    let size = bitcode.len() as u32;
    let mut part = Bytes::from_words(&[program_version(shader_kind, minor), 6 + size / 4]);
    part.words(&[u32::from_le_bytes(*b"DXIL"), 1 << 8 | minor, BITCODE_OFFSET, size]);
    part.bytes(bitcode);
    part
}

/// Hashes `bytes` as Direct3D does: MD5's rounds, but the last block holds the length in its first and last words.
fn digest(bytes: &[u8]) -> [u32; 4] {
    let mut state = [0x6745_2301, 0xEFCD_AB89, 0x98BA_DCFE, 0x1032_5476];
    let (blocks, tail) = bytes.as_chunks::<64>();
    compress(&mut state, blocks);

    let length = bytes.len() as u32;
    let mut padded = [[0; 64]; 2];
    let (first_block, tail_at) = if tail.len() < 56 { (1, 4) } else { (0, 0) };
    padded[first_block][tail_at..][..tail.len()].copy_from_slice(tail);
    padded[first_block][tail_at + tail.len()] = 0x80;
    padded[1][..4].copy_from_slice(&(length << 3).to_le_bytes());
    padded[1][60..].copy_from_slice(&(length << 1 | 1).to_le_bytes());
    compress(&mut state, &padded[first_block..]);
    state
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The expected digests are those of Microsoft's implementation, for each way in which a tail can fall.
    #[test]
    fn digests_match_the_validators() {
        let bytes: Vec<u8> = (0..124).collect();
        for (length, expected) in [
            (52, [0x05FA28B4, 0x2D17E09E, 0x3201A45B, 0xB5075B2E]),
            (56, [0x96CCF900, 0x81ECF24F, 0x3F4A9D95, 0x3FE62C09]),
            (64, [0x6CB02EF4, 0x78C821A9, 0xB8E335E4, 0x132BF9D4]),
            (124, [0x5E4B55C3, 0xE8759D0E, 0x01DA97F8, 0x79C3614C]),
        ] {
            assert_eq!(digest(&bytes[..length]), expected, "{length} bytes");
        }
    }
}
