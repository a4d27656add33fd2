//! Reads the table of functions in a library's `RDAT` part.

use super::container::{part_at, stretch, word};
use crate::dxil::runtime_data::{NO_REFERENCE, TableKind};
use crate::llvm::{Outline, Read};

const MALFORMED: &str = "its RDAT part is malformed";

/// A function that a library exports.
pub struct ReadExport {
    /// The function's mangled name.
    pub symbol: String,
    pub name: String,
    /// The resources that the function uses, as positions in the table of resources.
    pub resources: Vec<usize>,
    pub stage: u32,
    pub features: u64,
}

/// Reads the table of functions. What is read counts against `outline`'s budget, since many records can name one long
/// list.
pub fn exports(data: &[u8], outline: &Outline) -> Read<Vec<ReadExport>> {
    let offsets = stretch(data, 8, (word(data, 4)? as usize).saturating_mul(4))?.as_chunks().0;
    let parts = offsets.iter().map(|&offset| part_at(data, u32::from_le_bytes(offset) as usize));
    let parts = parts.collect::<Read<Vec<_>>>()?;
    let part = |kind: TableKind| {
        parts.iter().find(|part| part.name == (kind as u32).to_le_bytes()).map(|part| part.contents)
    };
    let Some(table) = part(TableKind::Functions) else { return Ok(Vec::new()) };
    let (strings, lists) =
        (part(TableKind::Strings).unwrap_or_default(), part(TableKind::Lists).unwrap_or_default());

    let string = |offset: u32| {
        let rest = strings.get(offset as usize..).ok_or(MALFORMED)?;
        let text = std::ffi::CStr::from_bytes_until_nul(rest).map_err(|_| MALFORMED)?;
        outline.spend(text.count_bytes()).map(|()| text.to_string_lossy().into_owned())
    };
    let list = |start: u32| {
        if start == NO_REFERENCE {
            return Ok(Vec::new());
        }
        let start = (start as usize).saturating_mul(4);
        let length = (word(lists, start)? as usize).saturating_mul(4);
        let items = stretch(lists, start + 4, length)?.as_chunks().0;
        outline.spend(length).map(|()| items.iter().map(|&item| u32::from_le_bytes(item) as usize).collect())
    };
    let export = |record: &[u8]| {
        let field = |index: usize| word(record, 4 * index);
        Ok(ReadExport {
            symbol: string(field(0)?)?,
            name: string(field(1)?)?,
            resources: list(field(2)?)?,
            stage: field(4)?,
            features: u64::from(field(7)?) | u64::from(field(8)?) << 32,
        })
    };
    let (count, stride) = (word(table, 0)? as usize, word(table, 4)? as usize);
    if stride == 0 {
        return Err(MALFORMED);
    }
    stretch(table, 8, count.saturating_mul(stride))?.chunks(stride).map(export).collect()
}
