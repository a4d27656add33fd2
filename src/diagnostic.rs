//! Errors and warnings as a user sees them: placed in files, with the way through macros and includes.

use std::fmt;
use std::ops::Range;

use ariadne::{Color, Config, IndexType, Label, LabelAttach, Report, ReportKind, Source};
use frontend::{Sources, Span};
use serde_json::{Value, json};

/// The most macros and the most includes that a diagnostic leads through.
const MAX_STEPS: usize = 6;
/// The longest source line, in bytes, that is drawn under a message.
const MAX_LINE: usize = 500;
/// The last line number that is drawn under a message. ariadne takes time for each line before the one that it draws.
const MAX_LINE_NUMBER: u32 = 100_000;

/// Whether a diagnostic stops the compilation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Severity {
    /// Something doubtful, which does not stop the compilation.
    Warning,
    /// A fault that stops the compilation. Under `-WX` a warning is one too.
    Error,
}

/// An error or a warning. It displays as the command line shows it, without colour.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Whether this is an error or a warning.
    pub severity: Severity,
    /// A warning's name, as in `-Wno-NAME`.
    pub name: Option<&'static str>,
    /// What is wrong.
    pub message: String,
    /// Where the user wrote what is wrong. Inside a macro, that is where the macro is used.
    pub location: Option<Location>,
    /// Other places that explain it, such as the macros and includes that lead there.
    pub notes: Vec<Note>,
    /// What would work instead.
    pub help: Option<String>,
}

/// A remark on a [`Diagnostic`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Note {
    /// How the place bears on the diagnostic, such as "it was defined here".
    pub message: String,
    /// The place that the note is about.
    pub location: Option<Location>,
}

const INCLUDED: &str = "included from here";

#[cfg(feature = "cli")]
impl Note {
    /// Whether its place is an `#include` that led to the diagnostic's file.
    pub(crate) fn is_inclusion(&self) -> bool {
        self.message == INCLUDED
    }
}

/// A stretch of one line of source.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// The file's path, or the name that `#line` gave it.
    pub file: String,
    /// The line, counted from 1.
    pub line: u32,
    /// The column of the stretch's start, counted in bytes from 1.
    pub column: u32,
    /// The column just past the stretch.
    pub end_column: u32,
    /// If it is in the compiled source itself, its bytes there: all of them, however many lines they take,
    /// and whatever `#line` says. They count in UTF-8, from after any byte-order mark.
    pub bytes: Option<Range<usize>>,
    /// The line, if it is to be drawn.
    text: Option<String>,
}

impl Location {
    pub(crate) fn of(span: Span, sources: &Sources) -> Option<Self> {
        let frontend::Location { file, bytes, name, line, column } = sources.locate(span)?;
        let line_start = bytes.start + 1 - column as usize;
        let text = sources.file(file).text[line_start..].lines().next().unwrap_or_default();
        let end_column = ((bytes.end - line_start).min(text.len()) as u32 + 1).max(column);
        let text = (text.len() <= MAX_LINE && line <= MAX_LINE_NUMBER).then(|| text.into());
        let bytes = (file.index() == 0).then_some(bytes);
        Some(Self { file: name.into(), line, column, end_column, bytes, text })
    }

    /// The whole line that the stretch starts in, unless it is too long to show.
    pub fn line_text(&self) -> Option<&str> {
        self.text.as_deref()
    }

    /// The line to draw, after as many empty ones as give it its number, and the bytes to mark, which are never none.
    /// Handing ariadne a whole header to index would take longer than compiling it.
    fn marked_text(&self) -> Option<(String, Range<usize>)> {
        // Control characters would reach the terminal, and ariadne starts a new line at some others. The spaces
        // give the end of the line something to mark.
        let is_hidden = |c: char| (c.is_control() && c != '\t') || matches!(c, '\u{2028}' | '\u{2029}');
        let shown = |c: char| if is_hidden(c) { " ".repeat(c.len_utf8()) } else { c.into() };
        let line = self.text.as_ref()?.chars().map(shown).collect::<String>() + "  ";
        let start = self.column as usize - 1;
        let end = (self.end_column as usize - 1).max(start + line.get(start..)?.chars().next()?.len_utf8());
        let before = self.line.saturating_sub(1) as usize;
        Some(("\n".repeat(before) + &line, before + start..before + end))
    }

    fn to_json(&self) -> Value {
        json!({ "file": self.file, "line": self.line, "column": self.column, "end_column": self.end_column })
    }
}

impl fmt::Display for Location {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}:{}:{}", self.file, self.line, self.column)
    }
}

impl Diagnostic {
    /// A diagnostic that has no place in the source.
    pub(crate) fn unplaced(severity: Severity, message: impl Into<String>) -> Self {
        Self { severity, name: None, message: message.into(), location: None, notes: Vec::new(), help: None }
    }

    pub(crate) fn error(message: impl Into<String>) -> Self {
        Self::unplaced(Severity::Error, message)
    }

    pub(crate) fn placed(found: frontend::Diagnostic, severity: Severity, sources: &Sources) -> Self {
        let note = |message, span| Note { message, location: Location::of(span, sources) };
        let mut notes: Vec<_> = sources
            .expansions(found.span)
            .take(MAX_STEPS)
            .map(|step| note(format!("in the macro `{}`", sources.text(step.name)), step.in_body))
            .collect();
        notes.reverse();
        let includer =
            |span| Some(sources.file(sources.locate(span)?.file).included_at).filter(|at| !at.is_none());
        for span in std::iter::successors(includer(found.span), |&span| includer(span)).take(MAX_STEPS) {
            let location = Location::of(span, sources).map(|location| Location { text: None, ..location });
            notes.push(Note { message: INCLUDED.into(), location });
        }
        notes.extend(found.notes.into_iter().map(|found| note(found.message, found.span)));
        let name = match found.severity {
            frontend::Severity::Warning(name) => Some(name),
            frontend::Severity::Error => None,
        };
        let location = Location::of(found.span, sources);
        Self { severity, name, message: found.message, location, notes, help: found.help }
    }

    /// Whether this is an error, and so stops the compilation.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// The diagnostic as it displays, with a terminal's colours.
    pub fn to_coloured_string(&self) -> String {
        let message = self.name.map_or(self.message.clone(), |name| format!("{} [-W{name}]", self.message));
        let mut text = draw(self.style(), &message, self.location.as_ref());
        text.extend(self.help.iter().map(|help| format!("  help: {help}\n")));
        text.extend(
            self.notes.iter().map(|note| draw(("note", Color::Cyan), &note.message, note.location.as_ref())),
        );
        text
    }

    /// One line of JSON, as `--diagnostics-format json` prints it.
    pub fn to_json(&self) -> String {
        let place = |location: &Option<Location>| location.as_ref().map(Location::to_json);
        let note = |note: &Note| json!({ "message": note.message, "location": place(&note.location) });
        let object = json!({
            "severity": self.style().0,
            "name": self.name,
            "message": self.message,
            "location": place(&self.location),
            "notes": self.notes.iter().map(note).collect::<Value>(),
            "help": self.help,
        });
        object.to_string()
    }

    fn style(&self) -> (&'static str, Color) {
        if self.is_error() { ("error", Color::Red) } else { ("warning", Color::Yellow) }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&strip_ansi_escapes::strip_str(self.to_coloured_string()))
    }
}

/// A line that starts `file:line:column: kind:`, and under it the marked source, in colour.
fn draw((kind, colour): (&str, Color), message: &str, at: Option<&Location>) -> String {
    let file = at.map_or("", |at| at.file.as_str());
    let (text, marked) = at.and_then(Location::marked_text).unzip();
    let label =
        marked.clone().map(|marked| Label::new((file, marked)).with_color(colour).with_message("here"));
    let config = Config::new()
        .with_compact(true)
        .with_index_type(IndexType::Byte)
        .with_label_attach(LabelAttach::Start);
    let report = Report::build(ReportKind::Custom(kind, colour), (file, marked.unwrap_or_default()))
        .with_config(config)
        .with_message(message)
        .with_labels(label);
    let source = Source::from(text.unwrap_or_default());
    let mut drawn = format!("{}: ", at.map_or("hlslc".into(), Location::to_string)).into_bytes();
    _ = report.finish().write((file, source), &mut drawn);
    String::from_utf8_lossy(&drawn).into()
}
