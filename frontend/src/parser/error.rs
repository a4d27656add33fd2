//! The parser's error: a token's index and what should have been there. Words come only when it is shown.

use chumsky::label::LabelError;
use chumsky::span::SimpleSpan;
use chumsky::util::MaybeRef;

use crate::ast::MAX_DEPTH;
use crate::token::{Kind, Token};
use crate::{Diagnostic, Span, Symbols};

#[derive(Clone, Copy, Debug)]
pub struct SyntaxError {
    pub at: u32,
    pub expected: Expected,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Expected {
    Token(Kind),
    Expression,
    Type,
    Operator,
    Declaration,
    LessNesting,
}

impl<'t> chumsky::error::Error<'t, &'t [Token]> for SyntaxError {
    /// Picks the error that got further, or the later of two that got as far.
    fn merge(self, other: Self) -> Self {
        if self.at > other.at || self.expected == Expected::LessNesting { self } else { other }
    }
}

/// Only chumsky's own check for the end of the input comes this way.
impl<'t, Label> LabelError<'t, &'t [Token], Label> for SyntaxError {
    fn expected_found<Labels>(_: Labels, _: Option<MaybeRef<'t, Token>>, span: SimpleSpan) -> Self {
        Self { at: span.start as u32, expected: Expected::Declaration }
    }
}

impl SyntaxError {
    pub fn describe(self, tokens: &[Token], symbols: &Symbols) -> Diagnostic {
        let at = (self.at as usize).min(tokens.len() - 1);
        let found = tokens[at];
        let text = found.text(symbols);
        let expected = match self.expected {
            Expected::LessNesting => {
                return Diagnostic::error(
                    found.span,
                    format!("this nests more than {MAX_DEPTH} levels deep"),
                );
            }
            Expected::Token(Kind::Name) => "a name".into(),
            Expected::Token(Kind::Number) => "a number".into(),
            Expected::Token(Kind::String) => "a string".into(),
            Expected::Token(kind) => format!("`{}`", kind.spelling()),
            Expected::Expression => "an expression".into(),
            Expected::Type => "a type".into(),
            Expected::Operator => "an operator".into(),
            Expected::Declaration => "a declaration".into(),
        };
        let message = match found.kind {
            Kind::Reserved => format!("`{text}` is a reserved word that HLSL does not use"),
            Kind::Invalid if text.starts_with(['"', '\'']) => "this quote is never closed".into(),
            Kind::Invalid => format!("unexpected character `{}`", text.escape_debug()),
            Kind::Arrow => "HLSL has no pointers: use `.` in place of `->`".into(),
            Kind::Star | Kind::Ampersand if self.expected != Expected::Token(Kind::Semicolon) => {
                format!("expected {expected}, found `{text}`: HLSL has no pointers or references")
            }
            // The next token may be lines away from where the semicolon belongs.
            _ if self.expected == Expected::Token(Kind::Semicolon) && at > 0 => {
                let end = tokens[at - 1].span.end;
                let message = format!("expected `;` after `{}`", tokens[at - 1].text(symbols));
                return Diagnostic::error(Span { start: end, end }, message);
            }
            Kind::End => format!("expected {expected}, found the end of the file"),
            _ => format!("expected {expected}, found `{text}`"),
        };
        Diagnostic::error(found.span, message)
    }
}
