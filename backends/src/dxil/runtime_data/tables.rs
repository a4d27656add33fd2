//! The tables of an `RDAT` part. Records refer to strings, lists and bytes by their offsets.

use rustc_hash::FxHashMap;

use crate::dxil::container::{Bytes, Words};

/// Stands for an empty list or a missing record.
pub const NO_REFERENCE: u32 = u32::MAX;
const VERSION: u32 = 0x10;

/// The tables, with the numbers that the part has for them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum TableKind {
    Strings = 1,
    Lists = 2,
    Resources = 3,
    Functions = 4,
    Bytes = 5,
    Subobjects = 6,
}

/// The order in which the tables are written.
const ORDER: [TableKind; 6] = {
    use TableKind::*;
    [Strings, Resources, Functions, Lists, Bytes, Subobjects]
};

/// The tables under construction. Equal strings, lists and bytes are stored once.
pub struct Tables {
    contents: FxHashMap<TableKind, Bytes>,
    offsets: FxHashMap<(TableKind, Vec<u8>), u32>,
}

impl Default for Tables {
    fn default() -> Tables {
        let mut tables = Tables { contents: FxHashMap::default(), offsets: FxHashMap::default() };
        tables.string("");
        tables
    }
}

impl Tables {
    /// The offset of `bytes` in a table, where they are appended if they are new.
    pub fn intern(&mut self, kind: TableKind, bytes: Vec<u8>) -> u32 {
        let table = self.contents.entry(kind).or_default();
        *self.offsets.entry((kind, bytes)).or_insert_with_key(|(_, bytes)| {
            table.bytes(bytes);
            table.size() - bytes.len() as u32
        })
    }

    pub fn string(&mut self, text: &str) -> u32 {
        self.intern(TableKind::Strings, text.bytes().chain([0]).collect())
    }

    /// Stores a list as its length and its items. Returns its offset in words.
    pub fn list(&mut self, items: &[u32]) -> u32 {
        self.intern(TableKind::Lists, Bytes::from_words(&[&[items.len() as u32], items].concat()).0) / 4
    }

    /// Appends a record to a table that starts with the number of its records and their size.
    pub fn add(&mut self, kind: TableKind, record: &[u32]) {
        const HEADER_SIZE: u32 = 8;
        let stride = size_of_val(record) as u32;
        let table = self.contents.entry(kind).or_insert_with(|| Bytes::from_words(&[0, stride]));
        table.words(record);
        let count = (table.size() - HEADER_SIZE) / stride;
        table.0[..4].copy_from_slice(&count.to_le_bytes());
    }

    pub fn serialize(mut self) -> Bytes {
        let mut part = Bytes::from_words(&[VERSION, self.contents.len() as u32]);
        let (start, mut body) = (part.size() + 4 * self.contents.len() as u32, Bytes::default());
        for kind in ORDER {
            let Some(mut table) = self.contents.remove(&kind) else { continue };
            table.pad_to_word();
            part.words(&[start + body.size()]);
            body.words(&[kind as u32, table.size()]);
            body.bytes(&table.0);
        }
        part.bytes(&body.0);
        part
    }
}

/// The tables of a finished part. Each method gives `None` where the part is damaged.
#[derive(Clone, Copy)]
pub struct StoredTables<'a>(pub &'a [u8]);

impl<'a> StoredTables<'a> {
    /// The bytes of one table, which are empty if the part lacks it.
    pub fn table(self, kind: TableKind) -> Option<&'a [u8]> {
        let mut header = Words::at(self.0, 0)?;
        let [_, count] = header.array()?;
        for _ in 0..count {
            let offset = header.next()?;
            let [number, size] = Words::at(self.0, offset)?.array()?;
            if number == kind as u32 {
                return self.0[offset as usize + 8..].get(..size as usize);
            }
        }
        Some(&[])
    }

    /// The first `N` words of each record of a table.
    pub fn records<const N: usize>(self, kind: TableKind) -> Option<Vec<[u32; N]>> {
        let table = self.table(kind)?;
        let Some([count, stride]) = Words::at(table, 0)?.array() else { return Some(Vec::new()) };
        let records = table[8..].chunks(Some(stride as usize).filter(|&stride| stride > 0)?);
        records.take(count as usize).map(|record| Words::at(record, 0)?.array()).collect()
    }

    /// A string without its control characters, such as the one that starts a mangled name.
    pub fn text(self, offset: u32) -> Option<String> {
        let bytes =
            self.table(TableKind::Strings)?.get(offset as usize..)?.split(|&byte| byte == 0).next()?;
        Some(String::from_utf8_lossy(bytes).replace(char::is_control, ""))
    }

    pub fn list(self, offset: u32) -> Option<Vec<u32>> {
        if offset == NO_REFERENCE {
            return Some(Vec::new());
        }
        let mut words = Words::at(self.table(TableKind::Lists)?, offset.checked_mul(4)?)?;
        (0..words.next()?).map(|_| words.next()).collect()
    }
}
