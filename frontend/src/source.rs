//! Source text, and the way from a span back to it.
//!
//! All spans share one space of 32-bit offsets. Each inclusion of a file takes a region of it, and so
//! does each expansion of a macro: the region mirrors the macro's body and remembers the use. Tokens
//! of a macro's arguments keep the offsets they were written at.
//!
//! A file's region lies where its length says, if that place is free. The spans in a header then do not depend on
//! what includes it, which lets compilations share it.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use memchr::arch::all::memchr::One;

use crate::arena::Arena;
use crate::define_id;

/// A stretch of source. Its two ends may lie in different regions; [`Sources`] sorts that out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// No place in the source. No region starts at offset 0.
    pub const NONE: Self = Self { start: 0, end: 0 };

    pub fn is_none(self) -> bool {
        self == Self::NONE
    }

    /// From the start of this span to the end of `last`.
    #[must_use]
    pub fn to(self, last: Self) -> Self {
        match (self.is_none(), last.is_none()) {
            (true, _) => last,
            (_, true) => self,
            _ => Self { start: self.start, end: last.end },
        }
    }
}

define_id! {
    /// One inclusion of a file.
    pub FileId
}

#[derive(Debug)]
pub struct File {
    pub name: Arc<str>,
    pub text: Arc<str>,
    /// The `#include` that brought it in, or [`Span::NONE`].
    pub included_at: Span,
    /// The offset of its first byte.
    pub start: u32,
    renumberings: Vec<Renumbering>,
    newlines: OnceLock<Vec<usize>>,
}

/// A `#line` directive: the line after the one that holds byte `at` is `line` of `name`.
#[derive(Debug)]
struct Renumbering {
    at: usize,
    line: u32,
    name: Arc<str>,
}

impl File {
    /// The zero-based line of a byte, and the byte at which that line starts.
    fn line_of(&self, byte: usize) -> (u32, usize) {
        let newlines = self.newlines.get_or_init(|| One::new(b'\n').iter(self.text.as_bytes()).collect());
        let line = newlines.partition_point(|&newline| newline < byte);
        (line as u32, line.checked_sub(1).map_or(0, |previous| newlines[previous] + 1))
    }
}

/// A place in a file, as a person would name it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location<'a> {
    pub file: FileId,
    /// Bytes of the file's text.
    pub bytes: Range<usize>,
    /// The file's name, after any `#line`.
    pub name: &'a str,
    /// Counted from 1, after any `#line`.
    pub line: u32,
    /// Counted in bytes from 1.
    pub column: u32,
}

/// One macro on the way from what the user wrote to a token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    /// The name in its `#define`.
    pub name: Span,
    /// The part of the macro's body that the token came from.
    pub in_body: Span,
}

#[derive(Clone, Copy, Debug)]
enum Origin {
    File(FileId),
    Macro { name: Span, body: u32, used_at: Span },
}

#[derive(Clone, Copy, Debug)]
struct Region {
    start: u32,
    /// A region owns the offset just past its last byte too, so that the end of a span names its region.
    end: u32,
    origin: Origin,
}

/// Regions before this offset are placed by their length. The others follow it in turn.
const MIDDLE: u32 = 1 << 31;

/// Every file and macro expansion of one compilation.
#[derive(Debug, Default)]
pub struct Sources {
    files: Arena<FileId, File>,
    /// Those before [`MIDDLE`] and those after it, each sorted.
    regions: [Vec<Region>; 2],
}

impl Sources {
    /// Returns `None` when the offsets are used up.
    pub fn add_file(&mut self, name: Arc<str>, text: Arc<str>, included_at: Span) -> Option<FileId> {
        let (len, origin) = (text.len().try_into().ok()?, Origin::File(self.files.next_id()));
        let start = self.place_region(len, origin).or_else(|| self.append_region(len, origin))?;
        let (renumberings, newlines) = Default::default();
        Some(self.files.push(File { name, text, included_at, start, renumberings, newlines }))
    }

    /// Makes a region that mirrors a macro's `body`, and returns its first offset.
    pub fn add_expansion(&mut self, name: Span, body: Span, used_at: Span) -> Option<u32> {
        self.append_region(body.end - body.start, Origin::Macro { name, body: body.start, used_at })
    }

    fn place_region(&mut self, len: u32, origin: Origin) -> Option<u32> {
        // The golden ratio spreads similar lengths far apart.
        let start = len.wrapping_mul(0x9e37_79b9) / 2 + 1;
        let end = start.checked_add(len).filter(|&end| end < MIDDLE)?;
        let regions = &mut self.regions[0];
        let index = regions.partition_point(|region| region.end < start);
        if regions.get(index).is_some_and(|next| next.start <= end) {
            return None;
        }
        regions.insert(index, Region { start, end, origin });
        Some(start)
    }

    fn append_region(&mut self, len: u32, origin: Origin) -> Option<u32> {
        let start = self.regions[1].last().map_or(Some(MIDDLE), |last| last.end.checked_add(1))?;
        self.regions[1].push(Region { start, end: start.checked_add(len)?, origin });
        Some(start)
    }

    /// Records a `#line` directive that ends at byte `at` of `file`.
    pub fn renumber(&mut self, file: FileId, at: usize, line: u32, name: Option<Arc<str>>) {
        let file = &mut self.files[file];
        let name =
            name.unwrap_or_else(|| file.renumberings.last().map_or(&file.name, |last| &last.name).clone());
        file.renumberings.push(Renumbering { at, line, name });
    }

    pub fn file(&self, id: FileId) -> &File {
        &self.files[id]
    }

    /// The files in the order they were entered.
    pub fn files(&self) -> impl Iterator<Item = (FileId, &File)> {
        self.files.iter()
    }

    /// Where the user wrote `span`: for text that came out of a macro, the outermost use of a macro.
    pub fn locate(&self, span: Span) -> Option<Location<'_>> {
        let (id, start) = self.written_at(span.start, |used_at| used_at.start)?;
        let end = self.written_at(span.end, |used_at| used_at.end).filter(|&(file, _)| file == id);
        let bytes = start..end.map_or(start, |(_, end)| end.max(start));
        let file = &self.files[id];
        let (line, line_start) = file.line_of(start);
        let renumberings = file.renumberings.partition_point(|renumbering| renumbering.at < start);
        let (name, line) = match file.renumberings[..renumberings].last() {
            Some(last) => (&last.name, last.line.saturating_add(line - file.line_of(last.at).0 - 1)),
            None => (&file.name, line + 1),
        };
        Some(Location { file: id, bytes, name, line, column: (start - line_start) as u32 + 1 })
    }

    /// What the user wrote at `span`.
    pub fn text(&self, span: Span) -> &str {
        self.locate(span).map_or("", |location| &self.files[location.file].text[location.bytes])
    }

    /// A key that sorts spans in the order the preprocessor read them: the byte in each open file.
    pub fn order(&self, span: Span) -> Vec<usize> {
        let place = |span: Span| self.written_at(span.start, |used_at| used_at.start);
        let places = std::iter::successors(place(span), |&(file, _)| place(self.files[file].included_at));
        let mut bytes: Vec<_> = places.map(|(_, byte)| byte).collect();
        bytes.reverse();
        bytes
    }

    /// The macros that `span` starts in, innermost first.
    pub fn expansions(&self, mut span: Span) -> impl Iterator<Item = Step> {
        std::iter::from_fn(move || {
            let region = self.region(span.start)?;
            let Origin::Macro { name, body, used_at } = region.origin else { return None };
            let ends_here = self.region(span.end).is_some_and(|other| other.start == region.start);
            let end = if ends_here { span.end } else { span.start };
            let in_body = Span { start: span.start - region.start + body, end: end - region.start + body };
            span = used_at;
            Some(Step { name, in_body })
        })
    }

    fn written_at(&self, mut offset: u32, side: fn(Span) -> u32) -> Option<(FileId, usize)> {
        loop {
            let region = self.region(offset)?;
            match region.origin {
                Origin::File(file) => return Some((file, (offset - region.start) as usize)),
                Origin::Macro { used_at, .. } => offset = side(used_at),
            }
        }
    }

    fn region(&self, offset: u32) -> Option<Region> {
        let regions = &self.regions[usize::from(offset >= MIDDLE)];
        regions[..regions.partition_point(|region| region.start <= offset)].last().copied()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Some of these lengths come twice, and some ask for places that overlap.
    #[test]
    fn files_that_want_one_place_stay_apart() {
        let mut sources = Sources::default();
        let lens = [0, 0, 1, 7, 7, 100_000, 146_368, 53_632];
        let files = Vec::from_iter(
            lens.map(|len| sources.add_file("".into(), " ".repeat(len).into(), Span::NONE).unwrap()),
        );
        assert_eq!(sources.regions[1].len(), 4);
        for id in files {
            let (start, len) = (sources.file(id).start, sources.file(id).text.len());
            let location = sources.locate(Span { start, end: start + len as u32 }).unwrap();
            assert_eq!((location.file, location.bytes), (id, 0..len));
        }
    }
}
