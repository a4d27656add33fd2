//! LLVM's bitstream: nested blocks of records. No record is abbreviated, which every reader accepts.

/// The width of the code that starts each entry: the least that holds the four standard ones.
const ENTRY_BITS: u32 = 2;
const END_BLOCK: u32 = 0;
const ENTER_BLOCK: u32 = 1;
const RECORD: u32 = 3;

#[derive(Default)]
pub struct Bitstream {
    words: Vec<[u8; 4]>,
    /// The bits that do not fill a word yet, and their number.
    pending: u64,
    pending_bits: u32,
    /// For each open block, the word that will hold its length.
    open_blocks: Vec<usize>,
}

impl Bitstream {
    #[inline(always)]
    pub fn fixed(&mut self, value: u32, bits: u32) {
        self.pending |= u64::from(value) << self.pending_bits;
        self.pending_bits += bits;
        if self.pending_bits >= 32 {
            self.words.push((self.pending as u32).to_le_bytes());
            self.pending >>= 32;
            self.pending_bits -= 32;
        }
    }

    /// Writes chunks of `bits` bits, whose top bit says that another follows.
    fn variable(&mut self, mut value: u64, bits: u32) {
        let more = 1 << (bits - 1);
        while value >= more {
            self.fixed((value & (more - 1) | more) as u32, bits);
            value >>= bits - 1;
        }
        self.fixed(value as u32, bits);
    }

    fn align(&mut self) {
        self.fixed(0, (32 - self.pending_bits) % 32);
    }

    pub fn enter_block(&mut self, id: u64) {
        self.fixed(ENTER_BLOCK, ENTRY_BITS);
        self.variable(id, 8);
        self.variable(ENTRY_BITS.into(), 4);
        self.align();
        self.open_blocks.push(self.words.len());
        self.words.push([0; 4]);
    }

    pub fn end_block(&mut self) {
        self.fixed(END_BLOCK, ENTRY_BITS);
        self.align();
        let length_at = self.open_blocks.pop().expect("a block is open");
        self.words[length_at] = ((self.words.len() - length_at - 1) as u32).to_le_bytes();
    }

    pub fn record(&mut self, code: u64, operands: &[u64]) {
        self.text_record(code, operands, "");
    }

    /// A record whose last operands are the bytes of `text`.
    pub fn text_record(&mut self, code: u64, operands: &[u64], text: &str) {
        self.fixed(RECORD, ENTRY_BITS);
        self.operand(code);
        self.operand((operands.len() + text.len()) as u64);
        operands.iter().for_each(|&operand| self.operand(operand));
        text.bytes().for_each(|byte| self.operand(byte.into()));
    }

    /// Writes chunks of six bits. Most operands take one or two, and a branch between those would be mispredicted.
    #[inline(always)]
    fn operand(&mut self, value: u64) {
        if value >= 1 << 10 {
            return self.variable(value, 6);
        }
        let (low, high) = (value as u32 & 31, value as u32 >> 5);
        let has_more = u32::from(high != 0);
        self.fixed(low | has_more << 5 | high << 6, 6 + 6 * has_more);
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.words.into_flattened()
    }
}
