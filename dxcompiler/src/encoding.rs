//! Code pages, and text in them as UTF-8.

use std::borrow::Cow;

use widestring::{WideChar, WideString};

/// No code page: a byte-order mark decides, and text without one is UTF-8.
pub const UNSTATED: u32 = 0;
pub const UTF8: u32 = 65001;
const UTF16: u32 = 1200;
const UTF16_BIG_ENDIAN: u32 = 1201;
const UTF32: u32 = 12000;
const UTF32_BIG_ENDIAN: u32 = 12001;
/// The code page of `wchar_t`.
pub const WIDE: u32 = if size_of::<WideChar>() == 2 { UTF16 } else { UTF32 };

/// The byte-order mark of each code page. UTF-32's starts with UTF-16's, so it comes first.
const MARKS: [(u32, &[u8]); 5] = [
    (UTF8, b"\xEF\xBB\xBF"),
    (UTF32, b"\xFF\xFE\0\0"),
    (UTF32_BIG_ENDIAN, b"\0\0\xFE\xFF"),
    (UTF16, b"\xFF\xFE"),
    (UTF16_BIG_ENDIAN, b"\xFE\xFF"),
];

/// The code page that `bytes` are in, given the one that was stated, and the length of their byte-order mark.
pub fn detect(bytes: &[u8], stated: u32) -> (u32, usize) {
    let fits = |&&(page, mark): &&(u32, &[u8])| [UNSTATED, page].contains(&stated) && bytes.starts_with(mark);
    MARKS.iter().find(fits).map_or((stated, 0), |&(page, mark)| (page, mark.len()))
}

/// The NUL that ends a string in this code page, if blobs can be strings in it.
pub fn terminator(code_page: u32) -> Option<&'static [u8]> {
    match code_page {
        UTF8 => Some(&[0]),
        WIDE => Some(&[0; size_of::<WideChar>()]),
        _ => None,
    }
}

/// The text without its byte-order mark and final NULs. Bytes in a code page that is not Unicode stay as they are.
pub fn to_utf8(bytes: &[u8], stated: u32) -> Cow<'_, [u8]> {
    let (code_page, mark) = detect(bytes, stated);
    let mut bytes = &bytes[mark..];
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&Vec::from_iter(bytes.as_chunks().0.iter().copied().map(unit)))
    };
    let utf32 = |unit: fn([u8; 4]) -> u32| {
        let units = bytes.as_chunks().0.iter().copied().map(unit);
        units.map(|unit| char::from_u32(unit).unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
    };
    let text: String = match code_page {
        UTF16 => utf16(u16::from_le_bytes),
        UTF16_BIG_ENDIAN => utf16(u16::from_be_bytes),
        UTF32 => utf32(u32::from_le_bytes),
        UTF32_BIG_ENDIAN => utf32(u32::from_be_bytes),
        _ => {
            while let [rest @ .., 0] = bytes {
                bytes = rest;
            }
            return bytes.into();
        }
    };
    text.trim_end_matches('\0').as_bytes().to_vec().into()
}

/// The bytes of `text` in the code page [`WIDE`].
pub fn to_wide(text: &str) -> Vec<u8> {
    WideString::from_str(text).as_slice().iter().flat_map(|unit| unit.to_ne_bytes()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_of_text_gives_the_same_utf8() {
        let rows: [(&[u8], u32); 7] = [
            (b"a\xC3\xA9", UNSTATED),
            (b"\xEF\xBB\xBFa\xC3\xA9\0", UTF8),
            (b"\xFF\xFEa\0\xE9\0", UNSTATED),
            (b"\xFE\xFF\0a\0\xE9\0\0", UNSTATED),
            (b"a\0\xE9\0", UTF16),
            (b"\xFF\xFE\0\0a\0\0\0\xE9\0\0\0", UNSTATED),
            (b"a\0\0\0\xE9\0\0\0\0\0\0\0", UTF32),
        ];
        for (bytes, code_page) in rows {
            assert_eq!(*to_utf8(bytes, code_page), *"aé".as_bytes(), "{bytes:?}");
        }
    }
}
