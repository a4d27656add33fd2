//! What the text around a cursor says by itself. Half-written code has no tree, but it has tokens.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use frontend::{Lexeme, lexemes};

pub struct Cursor {
    pub path: PathBuf,
    pub byte: usize,
    pub text: Arc<str>,
    tokens: Vec<Lexeme>,
}

/// What stands before a name.
pub enum Prefix {
    None,
    /// An expression at these bytes, and a dot.
    Object(Range<usize>),
    /// Such as `a::b::`.
    Qualifier(String),
}

/// A call whose parentheses the cursor is in.
pub struct OpenCall {
    pub prefix: Prefix,
    pub name: String,
    /// How many arguments come before the cursor's.
    pub argument: usize,
}

impl Cursor {
    pub fn new(path: PathBuf, text: Arc<str>, byte: usize) -> Self {
        Cursor { path, byte, tokens: lexemes(text.clone()), text }
    }

    fn spelling(&self, index: usize) -> &str {
        &self.text[self.tokens[index].bytes.clone()]
    }

    /// The index of the word that the cursor touches.
    fn word_index(&self) -> Option<usize> {
        let first = self.tokens.partition_point(|token| token.bytes.end < self.byte);
        let touched = self.tokens[first..].iter().take_while(|token| token.bytes.start <= self.byte);
        touched.zip(first..).find(|(token, _)| token.is_word).map(|(_, index)| index)
    }

    /// The word that the cursor touches, and its bytes.
    pub fn word(&self) -> Option<(&str, Range<usize>)> {
        self.word_index().map(|index| (self.spelling(index), self.tokens[index].bytes.clone()))
    }

    /// How many tokens lie wholly before the cursor.
    fn count_before(&self) -> usize {
        self.tokens.partition_point(|token| token.bytes.end <= self.byte)
    }

    /// What stands before the word that is being written.
    pub fn prefix(&self) -> Prefix {
        self.prefix_of(self.word_index().unwrap_or(self.count_before()))
    }

    fn prefix_of(&self, name: usize) -> Prefix {
        let Some(mark) = name.checked_sub(1) else { return Prefix::None };
        let start = self.start_of_operand(mark);
        match self.spelling(mark) {
            "." if start < mark => {
                Prefix::Object(self.tokens[start].bytes.start..self.tokens[mark - 1].bytes.end)
            }
            "::" => Prefix::Qualifier((start..name).map(|index| self.spelling(index)).collect()),
            _ => Prefix::None,
        }
    }

    /// The first token of the operand that ends before token `end`, such as `a::b.c[1](2)`.
    fn start_of_operand(&self, mut end: usize) -> usize {
        while let Some(last) = end.checked_sub(1) {
            match self.spelling(last) {
                ")" | "]" => {
                    let Some(open) = self.opener_before(last) else { break };
                    let is_condition =
                        open > 0 && matches!(self.spelling(open - 1), "if" | "while" | "for" | "switch");
                    if is_condition {
                        break;
                    }
                    end = open;
                }
                "return" | "else" | "do" | "case" => break,
                _ if !self.tokens[last].is_word => break,
                _ if last > 0 && matches!(self.spelling(last - 1), "." | "::") => end = last - 1,
                _ => return last,
            }
        }
        end
    }

    /// The `(` or `[` that is open at token `end`, within one statement.
    fn opener_before(&self, end: usize) -> Option<usize> {
        let mut depth = 0_usize;
        for index in (0..end).rev() {
            match self.spelling(index) {
                ")" | "]" => depth += 1,
                "(" | "[" if depth == 0 => return Some(index),
                "(" | "[" => depth -= 1,
                ";" | "{" | "}" if depth == 0 => return None,
                _ => {}
            }
        }
        None
    }

    /// The innermost call that is open at the cursor.
    pub fn open_call(&self) -> Option<OpenCall> {
        let end = self.count_before();
        let mut openers = std::iter::successors(self.opener_before(end), |&open| self.opener_before(open));
        let open =
            openers.find(|&open| self.spelling(open) == "(" && open > 0 && self.tokens[open - 1].is_word)?;
        let mut depth = 0;
        let is_separator = |&index: &usize| {
            let mark = self.spelling(index);
            depth += i32::from(matches!(mark, "(" | "[")) - i32::from(matches!(mark, ")" | "]"));
            depth == 0 && mark == ","
        };
        let argument = (open + 1..end).filter(is_separator).count();
        Some(OpenCall { prefix: self.prefix_of(open - 1), name: self.spelling(open - 1).into(), argument })
    }

    /// What would close the braces that are open at the end of the text, without which a function has no tree.
    pub fn closing_braces(&self) -> String {
        let count = |mark| (0..self.tokens.len()).filter(|&index| self.spelling(index) == mark).count();
        "\n;};".repeat(count("{").saturating_sub(count("}")))
    }

    /// The text with `object` as a statement of its own, in place of the one that it is in. The object's bytes
    /// stay where they are.
    pub fn with_only(&self, object: &Range<usize>) -> String {
        let first = self.tokens.partition_point(|token| token.bytes.start < object.start);
        let is_boundary = |&index: &usize| matches!(self.spelling(index), ";" | "{" | "}" | "#");
        let boundary = (0..first).rev().find(is_boundary);
        let start = match boundary {
            Some(hash) if self.spelling(hash) == "#" => {
                let next_line = self.tokens[hash + 1..=first].iter().find(|token| token.starts_line);
                next_line.map_or(object.start, |token| token.bytes.start)
            }
            _ => boundary.map_or(0, |index| self.tokens[index].bytes.end),
        };
        let line_end = self.text[self.byte..].find('\n').map_or(self.text.len(), |length| self.byte + length);
        let rest = (self.count_before()..self.tokens.len()).find(is_boundary);
        let end = rest.map_or(line_end, |index| self.tokens[index].bytes.start.min(line_end));
        let blank = " ".repeat(object.start - start);
        format!("{}{blank}{};{}", &self.text[..start], &self.text[object.clone()], &self.text[end..])
            + &self.closing_braces()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at_bar(text: &str) -> Cursor {
        Cursor::new(PathBuf::new(), text.replace('|', "").into(), text.find('|').unwrap())
    }

    #[test]
    fn an_object_reaches_back_through_its_calls_and_subscripts() {
        let rows = [
            ("x = a.b[i + f(1)].c|;", "a.b[i + f(1)]"),
            ("if (ok) (a + b).|", "(a + b)"),
            ("return N::get(1, 2) /* . */ .|x", "N::get(1, 2)"),
        ];
        for (text, expected) in rows {
            let cursor = at_bar(text);
            let Prefix::Object(bytes) = cursor.prefix() else { panic!("{text}") };
            assert_eq!(&cursor.text[bytes], expected);
        }
    }

    #[test]
    fn a_call_counts_only_its_own_commas() {
        let call = at_bar("f(1, t.Load(g(2, 3), (4 + a[5|").open_call().unwrap();
        assert_eq!((call.name.as_str(), call.argument), ("Load", 1));
        assert!(at_bar("f(1); x|").open_call().is_none());
    }
}
