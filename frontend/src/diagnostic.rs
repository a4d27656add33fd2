//! What every phase reports. Only the root package decides how a diagnostic looks.

use crate::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    /// Carries the warning's name, as in `-Wno-NAME`.
    Warning(&'static str),
}

/// A second place that explains a diagnostic.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    pub span: Span,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    /// Where the fault is. [`Span::NONE`] for one that has no place in the source, such as a missing entry point.
    pub span: Span,
    pub message: String,
    pub notes: Vec<Note>,
    /// What would work instead.
    pub help: Option<String>,
}

impl Diagnostic {
    pub fn error(span: Span, message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, span, message: message.into(), notes: Vec::new(), help: None }
    }

    /// A warning that `-Wno-NAME` silences.
    pub fn warning(span: Span, name: &'static str, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning(name), ..Self::error(span, message) }
    }

    #[must_use]
    pub fn note(mut self, span: Span, message: impl Into<String>) -> Self {
        self.notes.push(Note { span, message: message.into() });
        self
    }

    #[must_use]
    pub fn help(self, message: impl Into<String>) -> Self {
        Self { help: Some(message.into()), ..self }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}
