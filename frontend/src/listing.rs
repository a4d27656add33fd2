//! A line of a listing, as data. Every phase that can show its product gives these, and only the root package
//! turns them into text, so that `explain` and the golden tests need not read any listing's syntax.

use std::fmt;
use std::ops::Range;

use crate::Span;

/// One line of any listing. It displays as it is printed, without the line's end.
#[derive(Clone, Debug, Default)]
pub struct ListedLine {
    /// The line's text, with its indentation and without its remark.
    pub text: String,
    /// The source that an instruction came from, the declaration that any other line is about, or [`Span::NONE`].
    pub span: Span,
    /// A comment that follows the text.
    pub remark: Option<String>,
    /// The operands that are worth naming, such as those of an access to a resource. `explain` shows them and
    /// the notes in place of the remark.
    pub operands: Vec<NamedOperand>,
    /// The folds that made the instruction what it is.
    pub notes: Vec<String>,
    /// Each [`Serial`] in the text, with the bytes of its digits.
    pub serials: Vec<(Range<usize>, Serial)>,
    /// Whether the line belongs to a function, from its heading to its end.
    pub is_code: bool,
    /// Whether values and labels are numbered afresh after this line.
    pub ends_numbering: bool,
    /// Whether the line declares a part of some resource's handle, which `explain TYPE` shows.
    pub declares_handle: bool,
}

/// An operand of a listed instruction, and what it is for.
#[derive(Clone, Debug)]
pub struct NamedOperand {
    pub role: &'static str,
    pub text: String,
    /// What a value such as `2` or `undef` means in this place.
    pub meaning: Option<&'static str>,
}

/// A number that names something only by its place in the listing, so that golden tests must replace it.
///
/// Write one into a line's text with `format!`, where its digits belong. It displays between marks that
/// [`ListedLine::new`] takes out again, so it can pass through any number of nested `format!`s.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Serial {
    pub sequence: Sequence,
    pub number: u32,
    /// Whether this is its definition. One that has none counts as defined where it is first mentioned.
    pub is_definition: bool,
}

/// What a [`Serial`] counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sequence {
    /// Values, and labels too where the two share their numbers.
    Values,
    Labels,
    /// Counted through the whole listing, whatever [`ListedLine::ends_numbering`] says.
    Metadata,
}

/// Stands on both sides of a displayed [`Serial`]. Every listing escapes control characters in the user's text.
const MARK: char = '\u{1}';

/// The letter after the first mark. A definition has it in upper case.
const LETTERS: [(Sequence, char); 3] =
    [(Sequence::Values, 'v'), (Sequence::Labels, 'l'), (Sequence::Metadata, 'm')];

impl Sequence {
    /// A use of what has `number` in this sequence.
    pub fn mention(self, number: u32) -> Serial {
        Serial { sequence: self, number, is_definition: false }
    }

    pub fn definition(self, number: u32) -> Serial {
        Serial { sequence: self, number, is_definition: true }
    }
}

impl Serial {
    /// Undoes `Display`, given the text between the marks.
    fn unmark(marked: &str) -> Option<(Serial, &str)> {
        let (letter, digits) = (marked.chars().next()?, marked.get(1..)?);
        let &(sequence, _) = LETTERS.iter().find(|row| row.1.eq_ignore_ascii_case(&letter))?;
        Some((
            Serial { sequence, number: digits.parse().ok()?, is_definition: letter.is_uppercase() },
            digits,
        ))
    }
}

impl fmt::Display for Serial {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (_, letter) = LETTERS[self.sequence as usize];
        let letter = if self.is_definition { letter.to_ascii_uppercase() } else { letter };
        write!(formatter, "{MARK}{letter}{}{MARK}", self.number)
    }
}

impl ListedLine {
    /// A line about `span`. `formatted` may hold displayed [`Serial`]s.
    pub fn new(formatted: impl AsRef<str>, span: Span) -> Self {
        let mut line = Self { span, ..Self::default() };
        for (index, piece) in formatted.as_ref().split(MARK).enumerate() {
            let start = line.text.len();
            let serial = Serial::unmark(piece).filter(|_| index % 2 == 1);
            line.text += serial.map_or(piece, |(_, digits)| digits);
            line.serials.extend(serial.map(|(serial, _)| (start..line.text.len(), serial)));
        }
        line
    }

    /// A line that is about no place in the source.
    pub fn unplaced(formatted: impl AsRef<str>) -> Self {
        Self::new(formatted, Span::NONE)
    }
}

impl NamedOperand {
    /// An operand with its text in `formatted`, which may hold displayed [`Serial`]s.
    pub fn new(role: &'static str, formatted: &str, meaning: Option<&'static str>) -> Self {
        Self { role, text: ListedLine::unplaced(formatted).text, meaning }
    }
}

impl fmt::Display for ListedLine {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.text)?;
        self.remark.iter().try_for_each(|remark| write!(formatter, "  ; {remark}"))
    }
}

/// The text of a whole listing.
pub fn render(lines: &[ListedLine]) -> String {
    lines.iter().map(|line| format!("{line}\n")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn serials_become_digits_and_ranges() {
        let (result, label) = (Sequence::Values.definition(12), Sequence::Labels.mention(3));
        let line = ListedLine::unplaced(format!("%{result} = jump \"%7\" ^{label}"));
        assert_eq!(line.text, "%12 = jump \"%7\" ^3");
        assert_eq!(line.serials, [(1..3, result), (17..18, label)]);
    }
}
