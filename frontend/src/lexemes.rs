//! A text's tokens as they are written, with no preprocessing: what an editor's cursor moves among.

use std::ops::Range;
use std::sync::Arc;

use crate::Symbols;
use crate::lexer::Lexer;
use crate::token::{Flags, Kind, Token, WORDS};

/// A token of a text.
#[derive(Clone, Debug)]
pub struct Lexeme {
    pub bytes: Range<usize>,
    /// Whether it is a name or a keyword.
    pub is_word: bool,
    /// Whether it is the first of its line. A backslash joins two lines into one.
    pub starts_line: bool,
}

/// Every token of `text`, those of directives included.
pub fn lexemes(text: Arc<str>) -> Vec<Lexeme> {
    let (mut lexer, mut symbols) = (Lexer::new(text, 0), Symbols::default());
    let tokens =
        std::iter::repeat_with(|| lexer.next(&mut symbols)).take_while(|token| token.kind != Kind::End);
    let lexeme = |token: Token| Lexeme {
        bytes: token.span.start as usize..token.span.end as usize,
        is_word: token.kind == Kind::Name,
        starts_line: token.flags.contains(Flags::STARTS_LINE),
    };
    tokens.map(lexeme).collect()
}

/// The words of the grammar that a program may use.
pub fn keywords() -> impl Iterator<Item = &'static str> {
    let is_plain = |word: &&str| !word.is_empty() && !word.starts_with('_') && !word.contains('[');
    WORDS.iter().filter(|row| row.1 != Kind::Reserved).map(|row| row.0).filter(is_plain)
}
