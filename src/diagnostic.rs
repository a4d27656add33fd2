//! Errors and warnings as a user sees them: placed in files, with the way through macros and includes.

use std::fmt;
use std::ops::Range;

use ariadne::{Color, Config, Fmt, IndexType, Label, Report, ReportKind, Source};
use frontend::{Sources, Span};
use serde_json::{Value, json};

/// The most macros and the most includes that a diagnostic leads through.
const MAX_STEPS: usize = 6;
/// A longer line is not worth drawing.
const MAX_LINE: usize = 500;

/// Whether a diagnostic stops the compilation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Severity {
    /// It does not.
    Warning,
    /// It does. Under `-WX` a warning is one too.
    Error,
}

/// An error or a warning. It displays as the command line shows it, without colour.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Whether it is an error.
    pub severity: Severity,
    /// A warning's name, as in `-Wno-NAME`.
    pub name: Option<&'static str>,
    /// What is wrong.
    pub message: String,
    /// Where the user wrote it: inside a macro, that is where the macro is used.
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
    /// What the place has to do with it.
    pub message: String,
    /// The place.
    pub location: Option<Location>,
}

/// A stretch of one line of source.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// The file's path, or the name that `#line` gave it.
    pub file: String,
    /// Counted from 1.
    pub line: u32,
    /// Counted in bytes from 1.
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
        let text = (text.len() <= MAX_LINE).then(|| text.into());
        let bytes = (file.index() == 0).then_some(bytes);
        Some(Self { file: name.into(), line, column, end_column, bytes, text })
    }

    /// The line to draw and the bytes of it to mark, which are never none.
    fn marked_text(&self) -> Option<(String, Range<usize>)> {
        // Control characters would reach the terminal. The spaces give the end of the line something to mark.
        let line = self.text.as_ref()?.replace(|c: char| c.is_ascii_control() && c != '\t', " ") + "  ";
        let start = self.column as usize - 1;
        let end = (self.end_column as usize - 1).max(start + line.get(start..)?.chars().next()?.len_utf8());
        Some((line, start..end))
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
    /// One that has no place in the source.
    pub(crate) fn unplaced(severity: Severity, message: impl Into<String>) -> Self {
        Self { severity, name: None, message: message.into(), location: None, notes: Vec::new(), help: None }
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
            notes.push(Note { message: "included from here".into(), location });
        }
        notes.extend(found.notes.into_iter().map(|found| note(found.message, found.span)));
        let name = match found.severity {
            frontend::Severity::Warning(name) => Some(name),
            frontend::Severity::Error => None,
        };
        let location = Location::of(found.span, sources);
        Self { severity, name, message: found.message, location, notes, help: found.help }
    }

    /// Whether it stops the compilation.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// The text that it displays as, with a terminal's colours.
    pub fn to_coloured_string(&self) -> String {
        self.draw(Painter { is_coloured: true })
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

    fn draw(&self, painter: Painter) -> String {
        let message = self.name.map_or(self.message.clone(), |name| format!("{} [-W{name}]", self.message));
        let mut text = painter.draw(self.style(), &message, self.location.as_ref(), self.help.as_deref());
        for note in &self.notes {
            text += &painter.draw(("note", Color::Cyan), &note.message, note.location.as_ref(), None);
        }
        text
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.draw(Painter { is_coloured: false }))
    }
}

#[derive(Clone, Copy)]
struct Painter {
    is_coloured: bool,
}

impl Painter {
    /// A line that starts `file:line:column: kind:`, and under it the marked source.
    fn draw(
        self,
        (kind, colour): (&str, Color),
        message: &str,
        at: Option<&Location>,
        help: Option<&str>,
    ) -> String {
        let place = at.map_or("hlslc".into(), Location::to_string);
        let kind = format!("{kind}:").fg(self.is_coloured.then_some(colour));
        let excerpt = at.and_then(|location| self.excerpt(location, colour)).unwrap_or_default();
        let help = help.map_or(String::new(), |help| format!("  help: {help}\n"));
        format!("{place}: {kind} {message}\n{excerpt}{help}")
    }

    fn excerpt(self, location: &Location, colour: Color) -> Option<String> {
        let (text, marked) = location.marked_text()?;
        let config = Config::new().with_color(self.is_coloured).with_index_type(IndexType::Byte);
        let report = Report::build(ReportKind::Error, marked.clone())
            .with_config(config)
            .with_label(Label::new(marked).with_color(colour).with_message(""));
        let mut drawn = Vec::new();
        report.finish().write(Source::from(text), &mut drawn).ok()?;
        // ariadne sees just the one line, since indexing a whole header would take longer than compiling
        // it. So of its frame we keep that line and the underline, and number them ourselves.
        let drawn = String::from_utf8(drawn).ok()?;
        let mut rows = drawn.lines().skip(3).filter_map(|row| Some(row.split_once('│')?.1.trim_end()));
        let (source, underline) = (rows.next()?, rows.next()?.replace('┬', "─"));
        let number = location.line.to_string();
        Some(format!(" {number} │{source}\n {:1$} │{underline}\n", "", number.len()))
    }
}
