//! Source text, and the way from a span back to it.
//!
//! All spans share one space of 32-bit offsets. Each inclusion of a file takes a region of it, and so
//! does each expansion of a macro: the region mirrors the macro's body and remembers the use. Tokens
//! of a macro's arguments keep the offsets they were written at.
//!
//! The lower half of the space is for the headers that compilations share, whose spans are then the same in each of
//! them. The upper half is a compilation's own.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use crate::arena::Arena;
use crate::define_id;
use crate::window::find_all;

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
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Renumbering {
    at: usize,
    line: u32,
    name: Arc<str>,
}

impl File {
    fn new(name: Arc<str>, text: Arc<str>, included_at: Span, start: u32) -> Self {
        Self { name, text, included_at, start, renumberings: Vec::new(), newlines: OnceLock::new() }
    }

    /// The zero-based line of a byte, and the byte at which that line starts.
    fn line_of(&self, byte: usize) -> (u32, usize) {
        let newlines = self.newlines.get_or_init(|| find_all(self.text.as_bytes(), 0, b'\n').collect());
        let line = newlines.partition_point(|&newline| newline < byte);
        (line as u32, line.checked_sub(1).map_or(0, |previous| newlines[previous] + 1))
    }
}

/// `text` with an LF for each CR that no LF follows, which ended a line on classic Mac OS. A CRLF stays, even if some
/// tool has doubled its CR.
pub fn unify_line_ends(text: &str) -> Arc<str> {
    let is_lone = |at: usize| !matches!(text.as_bytes().get(at + 1), Some(b'\n' | b'\r'));
    if !find_all(text.as_bytes(), 0, b'\r').any(is_lone) {
        return text.into();
    }
    let unify = |line: &str| {
        let content = if line.ends_with('\n') { line.trim_end_matches(['\r', '\n']) } else { line };
        content.replace('\r', "\n") + &line[content.len()..]
    };
    text.split_inclusive('\n').map(unify).collect::<String>().into()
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
enum RegionOrigin {
    File(FileId),
    Macro { name: Span, body: u32, used_at: Span },
}

#[derive(Clone, Copy, Debug)]
struct OffsetRegion {
    start: u32,
    /// The offset just past the region's last byte. The region owns that too, so that the end of a span names its
    /// region.
    end: u32,
    origin: RegionOrigin,
}

/// Where the upper half of the offsets starts.
const MIDDLE: u32 = 1 << 31;

/// Every file and macro expansion of one compilation.
#[derive(Debug, Default)]
pub struct Sources {
    files: Arena<FileId, File>,
    /// The regions before [`MIDDLE`] and those after it, each sorted.
    regions: [Vec<OffsetRegion>; 2],
    /// Whether new regions go before [`MIDDLE`].
    is_sharing: bool,
}

/// Where a stretch of shared regions starts. Its files are numbered in the order they are entered, from its host as 0.
#[derive(Clone, Copy)]
pub(crate) struct SharingMark {
    /// The file in which sharing starts.
    pub host: FileId,
    /// The offset that the host's first byte has from there on.
    pub host_start: u32,
    first_file: usize,
    first_region: usize,
}

impl SharingMark {
    pub fn number_of(self, file: FileId) -> usize {
        (file.index() + 1).saturating_sub(self.first_file)
    }

    pub fn file_numbered(self, number: usize) -> FileId {
        if number == 0 { self.host } else { FileId::new(self.first_file + number - 1) }
    }
}

/// A stretch of shared regions, which another compilation can add after the same earlier ones.
pub(crate) struct SharedRegions {
    mark: SharingMark,
    regions: Vec<OffsetRegion>,
    /// For each file but the host, its `#include` and the offset of its first byte.
    files: Vec<(Span, u32)>,
}

impl SharedRegions {
    pub fn size(&self) -> usize {
        size_of_val(&self.regions[..]) + size_of_val(&self.files[..])
    }
}

/// Where this compilation has defined a macro that shared regions know by another compilation's spans.
#[derive(Clone, Copy)]
pub(crate) struct MovedMacro {
    pub name: Span,
    pub body: u32,
}

impl Sources {
    /// Adds one inclusion of a file. Returns `None` when the offsets are used up.
    pub fn add_file(&mut self, name: Arc<str>, text: Arc<str>, included_at: Span) -> Option<FileId> {
        let start =
            self.append_region(text.len().try_into().ok()?, RegionOrigin::File(self.files.next_id()))?;
        Some(self.files.push(File::new(name, text, included_at, start)))
    }

    /// Makes a region that mirrors a macro's `body`, and returns its first offset.
    pub fn add_expansion(&mut self, name: Span, body: Span, used_at: Span) -> Option<u32> {
        self.append_region(body.end - body.start, RegionOrigin::Macro { name, body: body.start, used_at })
    }

    fn append_region(&mut self, len: u32, origin: RegionOrigin) -> Option<u32> {
        let (half, first, limit) = if self.is_sharing { (0, 1, MIDDLE) } else { (1, MIDDLE, u32::MAX) };
        let start = self.regions[half].last().map_or(first, |last| last.end + 1);
        let end = start.checked_add(len).filter(|&end| end < limit)?;
        self.regions[half].push(OffsetRegion { start, end, origin });
        Some(start)
    }

    /// Puts the regions to come in the lower half, starting with a second one for `host`.
    pub(crate) fn start_sharing(&mut self, host: FileId) -> Option<SharingMark> {
        let (first_file, first_region) = (self.files.len(), self.regions[0].len());
        self.is_sharing = true;
        let host_start = self.append_region(self.files[host].text.len() as u32, RegionOrigin::File(host))?;
        Some(SharingMark { host, host_start, first_file, first_region })
    }

    pub(crate) fn stop_sharing(&mut self) {
        self.is_sharing = false;
    }

    /// Stops sharing, and returns a copy of the regions since `mark`.
    pub(crate) fn finish_sharing(&mut self, mark: SharingMark) -> SharedRegions {
        self.stop_sharing();
        let files = self.files.values().skip(mark.first_file).map(|file| (file.included_at, file.start));
        SharedRegions { mark, regions: self.regions[0][mark.first_region..].into(), files: files.collect() }
    }

    /// Adds what another compilation shared, given the name and text of each of its files after `host`, and the
    /// macros that it took from outside, by their names' old spans.
    pub(crate) fn add_shared(
        &mut self,
        shared: &SharedRegions,
        host: FileId,
        files: impl Iterator<Item = (Arc<str>, Arc<str>)>,
        moved: &FxHashMap<Span, MovedMacro>,
    ) -> SharingMark {
        let mark = SharingMark { host, first_file: self.files.len(), ..shared.mark };
        for ((name, text), &(included_at, start)) in files.zip(&shared.files) {
            self.files.push(File::new(name, text, included_at, start));
        }
        let adopt = |origin| match origin {
            RegionOrigin::File(file) => RegionOrigin::File(mark.file_numbered(shared.mark.number_of(file))),
            RegionOrigin::Macro { name, used_at, .. } if name.start >= MIDDLE => moved
                .get(&name)
                .map_or(origin, |&MovedMacro { name, body }| RegionOrigin::Macro { name, body, used_at }),
            RegionOrigin::Macro { .. } => origin,
        };
        self.regions[0]
            .extend(shared.regions.iter().map(|&it| OffsetRegion { origin: adopt(it.origin), ..it }));
        mark
    }

    pub(crate) fn last_renumbering(&self, file: FileId) -> Option<Renumbering> {
        self.files[file].renumberings.last().cloned()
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
            let RegionOrigin::Macro { name, body, used_at } = region.origin else { return None };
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
                RegionOrigin::File(file) => return Some((file, (offset - region.start) as usize)),
                RegionOrigin::Macro { used_at, .. } => offset = side(used_at),
            }
        }
    }

    fn region(&self, offset: u32) -> Option<OffsetRegion> {
        let regions = &self.regions[usize::from(offset >= MIDDLE)];
        regions[..regions.partition_point(|region| region.start <= offset)].last().copied()
    }
}
