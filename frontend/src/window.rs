//! Sixteen bytes of text, looked at together. Most names and gaps fit, so measuring one takes no loop, whose
//! end the processor could not predict. `memchr` would first ask what the processor is, which is slow in a virtual machine.

use wide::u8x16;

#[derive(Clone, Copy)]
pub struct Window([u8; Window::LEN]);

impl Window {
    pub const LEN: usize = 16;
    /// Stands for what lies past the end. No UTF-8 text holds it.
    const PADDING: u8 = 0xff;

    /// The start of `bytes`.
    #[inline(always)]
    pub fn new(bytes: &[u8]) -> Self {
        Self(bytes.first_chunk().copied().unwrap_or_else(|| Self::padded(bytes)))
    }

    #[cold]
    fn padded(bytes: &[u8]) -> [u8; Self::LEN] {
        let mut padded = [Self::PADDING; Self::LEN];
        padded[..bytes.len()].copy_from_slice(bytes);
        padded
    }

    /// A bit for each byte that lies in any of the inclusive `ranges`, the first byte's lowest.
    #[inline(always)]
    pub fn matches<const N: usize>(self, ranges: [(u8, u8); N]) -> u32 {
        let within = |&(low, high): &(u8, u8)| {
            let distance = u8x16::new(self.0) - u8x16::splat(low);
            distance.min(u8x16::splat(high - low)).cmp_eq(distance)
        };
        ranges.iter().map(within).fold(u8x16::ZERO, |all, one| all | one).move_mask() as u32
    }

    /// How many bytes at the start lie in `ranges`.
    #[inline(always)]
    pub fn run<const N: usize>(self, ranges: [(u8, u8); N]) -> usize {
        self.matches(ranges).trailing_ones() as usize
    }

    /// The first `len` bytes, as a number that no other text has.
    #[inline(always)]
    pub fn prefix(self, len: usize) -> u128 {
        const TAILS: [u8; 2 * Window::LEN] = {
            let mut tails = [0; 2 * Window::LEN];
            *tails.last_chunk_mut().unwrap() = [Window::PADDING; Window::LEN];
            tails
        };
        u128::from_le_bytes(self.0) | u128::from_le_bytes(Self::new(&TAILS[Self::LEN - len..]).0)
    }
}

/// The index of the first of `bytes` that is one of `wanted`.
#[inline(always)]
pub fn find<const N: usize>(bytes: &[u8], wanted: [u8; N]) -> Option<usize> {
    let first_in = |window: Window| {
        let found = window.matches(wanted.map(|byte| (byte, byte)));
        (found != 0).then(|| found.trailing_zeros() as usize)
    };
    let (whole, rest) = bytes.as_chunks();
    for (index, &window) in whole.iter().enumerate() {
        if let Some(at) = first_in(Window(window)) {
            return Some(index * Window::LEN + at);
        }
    }
    Some(whole.len() * Window::LEN + first_in(Window::new(rest))?)
}

/// The index of each `wanted` in `bytes`, from `start` on.
#[inline(always)]
pub fn find_all(bytes: &[u8], mut start: usize, wanted: u8) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        start += find(&bytes[start..], [wanted])? + 1;
        Some(start - 1)
    })
}
