//! Preprocessed tokens back to text, for `-P`. Compiling that text gives the same program at the same lines.

use super::Preprocessed;
use crate::token::{Flags, Kind};
use crate::{Location, Sources, Symbols, lexer, literal};

/// The most blank lines that stand in for a `#line` directive.
const MAX_BLANK_LINES: u32 = 8;

impl Preprocessed {
    pub fn print(&self, sources: &Sources, symbols: &Symbols) -> String {
        let mut printer = TokenPrinter::default();
        let mut pragmas = self.pragmas.iter().peekable();
        for (index, token) in self.tokens.iter().enumerate() {
            while let Some((_, pragma)) = pragmas.next_if(|&&(before, _)| before <= index) {
                printer.directive(&format!("#pragma {pragma}"));
            }
            let is_second_half = index > 0 && self.tokens[index - 1].kind == Kind::ShiftRight;
            if token.kind == Kind::End || is_second_half {
                continue;
            }
            if printer.previous.is_empty() || token.flags.contains(Flags::STARTS_LINE) {
                printer.start_line(sources.locate(token.span));
            }
            printer.token(token.text(symbols), token.flags);
        }
        printer.end_line();
        printer.text
    }
}

#[derive(Default)]
struct TokenPrinter<'a> {
    text: String,
    /// The file and line that a reader of `text` would believe it is at.
    name: &'a str,
    line: u32,
    /// The last token on this line.
    previous: &'a str,
}

impl<'a> TokenPrinter<'a> {
    fn start_line(&mut self, location: Option<Location<'a>>) {
        let Some(Location { name, line, column, .. }) = location else { return };
        self.end_line();
        match line.checked_sub(self.line) {
            Some(blanks @ ..=MAX_BLANK_LINES) if name == self.name => {
                self.text += &"\n".repeat(blanks as usize)
            }
            _ => self.directive(&format!("#line {line} {}", literal::quote(name))),
        }
        (self.name, self.line) = (name, line);
        self.text += &" ".repeat((column as usize - 1).min(80));
    }

    fn token(&mut self, text: &'a str, flags: Flags) {
        let would_join = || lexer::scan(&[self.previous, text].concat()).1 > self.previous.len();
        if !self.previous.is_empty() && (flags.intersects(Flags::SPACING) || would_join()) {
            self.text.push(' ');
        }
        self.text += text;
        self.previous = text;
    }

    fn directive(&mut self, text: &str) {
        self.end_line();
        self.text += text;
        self.new_line();
    }

    fn end_line(&mut self) {
        if !self.previous.is_empty() {
            self.new_line();
        }
    }

    fn new_line(&mut self) {
        self.text.push('\n');
        self.line = self.line.saturating_add(1);
        self.previous = "";
    }
}
