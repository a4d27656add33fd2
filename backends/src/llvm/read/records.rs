//! Reads LLVM's bitstream into a tree of blocks and records, expanding abbreviations. The input may be anything.

use rustc_hash::FxHashMap;

/// A result whose `Err` says why a file cannot be read.
pub type Read<T> = Result<T, &'static str>;
pub const DAMAGED: &str = "its bitcode is damaged";

/// The block that defines abbreviations for other blocks.
const INFO_BLOCK: u64 = 0;
const MAX_DEPTH: u32 = 4;
const MAX_FIELDS: u64 = 32;

#[derive(Default)]
pub struct RecordBlock {
    pub id: u64,
    /// The block's records, each of which starts with its code.
    pub records: Vec<Vec<u64>>,
    pub blocks: Vec<RecordBlock>,
}

impl RecordBlock {
    pub fn inner(&self, id: u64) -> impl Iterator<Item = &RecordBlock> {
        self.blocks.iter().filter(move |block| block.id == id)
    }

    /// The records of the inner blocks of one kind.
    pub fn records_in(&self, id: u64) -> impl Iterator<Item = &[u64]> {
        self.inner(id).flat_map(|block| &block.records).map(Vec::as_slice)
    }
}

/// The first block of a bitcode file, which is its module. Blocks of the kinds in `skipped` are left empty.
pub fn parse(bytes: &[u8], skipped: &[u64]) -> Read<RecordBlock> {
    let bytes = bytes.strip_prefix(b"BC\xC0\xDE").ok_or(DAMAGED)?;
    BitReader { bytes, position: 2, skipped, shared: FxHashMap::default() }.block(0)
}

/// How an abbreviation encodes one operand.
#[derive(Clone, Copy)]
enum Encoding {
    Literal(u64),
    Fixed(u64),
    Variable(u64),
    Letter,
    /// An array, whose elements are encoded by the abbreviation's next field.
    Array,
}

struct BitReader<'a> {
    bytes: &'a [u8],
    /// How many bits have been read.
    position: usize,
    skipped: &'a [u64],
    /// The abbreviations that each kind of block starts with.
    shared: FxHashMap<u64, Vec<Vec<Encoding>>>,
}

impl BitReader<'_> {
    /// Reads a field of at most 32 bits.
    fn fixed(&mut self, bits: u64) -> Read<u64> {
        let end = self.position + bits as usize;
        let bytes = self.bytes.get(self.position / 8..end.div_ceil(8)).ok_or(DAMAGED)?;
        let window = bytes.iter().rev().fold(0, |window, &byte| window << 8 | u64::from(byte));
        let value = window >> (self.position % 8) & ((1 << bits) - 1);
        self.position = end;
        Ok(value)
    }

    /// Reads a number in chunks of `bits` bits, whose top bit says that another follows.
    fn variable(&mut self, bits: u64) -> Read<u64> {
        let (mut value, more) = (0, 1 << (bits - 1));
        for shift in (0..64).step_by(bits as usize - 1) {
            let chunk = self.fixed(bits)?;
            value |= (chunk & (more - 1)) << shift;
            if chunk & more == 0 {
                return Ok(value);
            }
        }
        Err(DAMAGED)
    }

    /// Reads a field's width, which must be at least `least` bits so that every field uses up some input.
    fn width(&mut self, bits: u64, least: u64) -> Read<u64> {
        Some(self.variable(bits)?).filter(|width| (least..=32).contains(width)).ok_or(DAMAGED)
    }

    fn block(&mut self, depth: u32) -> Read<RecordBlock> {
        let mut block = RecordBlock { id: self.variable(8)?, ..RecordBlock::default() };
        let width = self.width(4, 2)?;
        self.position = self.position.next_multiple_of(32);
        let words = self.fixed(32)? as usize;
        if self.skipped.contains(&block.id) {
            let end = words.checked_mul(32).and_then(|bits| bits.checked_add(self.position));
            self.position = end.filter(|end| end / 8 <= self.bytes.len()).ok_or(DAMAGED)?;
            return Ok(block);
        }
        let mut abbreviations = self.shared.get(&block.id).cloned().unwrap_or_default();
        loop {
            match self.fixed(width)? {
                0 => break,
                1 if depth < MAX_DEPTH => block.blocks.push(self.block(depth + 1)?),
                1 => return Err(DAMAGED),
                2 if block.id == INFO_BLOCK => {
                    let &owner = block.records.last().and_then(|record| record.get(1)).ok_or(DAMAGED)?;
                    let abbreviation = self.abbreviation()?;
                    self.shared.entry(owner).or_default().push(abbreviation);
                }
                2 => abbreviations.push(self.abbreviation()?),
                3 => {
                    let mut record = vec![self.variable(6)?];
                    self.array(Encoding::Variable(6), &mut record)?;
                    block.records.push(record);
                }
                id => block.records.push(self.record(abbreviations.get(id as usize - 4).ok_or(DAMAGED)?)?),
            }
        }
        self.position = self.position.next_multiple_of(32);
        Ok(block)
    }

    fn abbreviation(&mut self) -> Read<Vec<Encoding>> {
        let count = Some(self.variable(5)?).filter(|&count| count <= MAX_FIELDS).ok_or(DAMAGED)?;
        let field = |_| match self.fixed(1)? {
            1 => self.variable(8).map(Encoding::Literal),
            _ => match self.fixed(3)? {
                1 => self.width(5, 0).map(Encoding::Fixed),
                2 => self.width(5, 2).map(Encoding::Variable),
                3 => Ok(Encoding::Array),
                4 => Ok(Encoding::Letter),
                _ => Err(DAMAGED),
            },
        };
        (0..count).map(field).collect()
    }

    fn record(&mut self, abbreviation: &[Encoding]) -> Read<Vec<u64>> {
        let (mut record, mut fields) = (Vec::new(), abbreviation.iter().copied());
        while let Some(field) = fields.next() {
            match field {
                Encoding::Array => self.array(fields.next().ok_or(DAMAGED)?, &mut record)?,
                _ => record.push(self.field(field)?),
            }
        }
        Ok(record)
    }

    fn array(&mut self, element: Encoding, record: &mut Vec<u64>) -> Read<()> {
        if let Encoding::Literal(_) | Encoding::Fixed(0) = element {
            return Err(DAMAGED);
        }
        (0..self.variable(6)?).try_for_each(|_| self.field(element).map(|value| record.push(value)))
    }

    fn field(&mut self, field: Encoding) -> Read<u64> {
        const LETTERS: &[u8; 64] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";
        match field {
            Encoding::Literal(value) => Ok(value),
            Encoding::Fixed(bits) => self.fixed(bits),
            Encoding::Variable(bits) => self.variable(bits),
            Encoding::Letter => Ok(LETTERS[self.fixed(6)? as usize].into()),
            Encoding::Array => Err(DAMAGED),
        }
    }
}
