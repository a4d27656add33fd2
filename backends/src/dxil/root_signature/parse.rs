//! Parses a root signature's text into clauses, led by the tables of `grammar`.

use super::Clause;
use super::grammar::{self, ClauseField, ClauseKind, ClauseRole, Syntax, Version};

pub fn parse(text: &str, version: Version) -> Result<Vec<Clause<'_>>, String> {
    let mut parser = ClauseParser { rest: text, next_len: 0, version };
    parser.advance();
    let mut clauses = Vec::new();
    while !parser.rest.is_empty() {
        let form = parser.form(grammar::TOP_LEVEL);
        clauses
            .push(parser.clause(form.ok_or_else(|| parser.unexpected("a root parameter or `RootFlags`"))?)?);
        if !parser.rest.is_empty() {
            parser.expect(',')?;
        }
    }
    Ok(clauses)
}

struct ClauseParser<'a> {
    /// The text not yet read, which never starts with a space.
    rest: &'a str,
    /// The length of the token that `rest` starts with.
    next_len: usize,
    version: Version,
}

/// Letter case does not matter, but nearly everyone writes the usual one, which is quicker to compare.
#[inline]
fn is_same_word(a: &str, b: &str) -> bool {
    a.len() == b.len() && (a == b || a.eq_ignore_ascii_case(b))
}

/// The bytes that words and numbers are made of.
static IS_IN_WORD: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0u8);
    while byte.is_ascii() {
        table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'+' | b'-');
        byte += 1;
    }
    table
};

fn strip_prefix<'a>(word: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = word.split_at_checked(prefix.len())?;
    is_same_word(start, prefix).then_some(rest)
}

fn look_up(names: &[(&str, u32)], word: &str) -> Option<u32> {
    names.iter().find(|(name, _)| is_same_word(name, word)).map(|&(_, value)| value)
}

impl<'a> ClauseParser<'a> {
    /// The next token: a word, a number or one other character.
    fn peek(&self) -> &'a str {
        &self.rest[..self.next_len]
    }

    fn advance(&mut self) {
        self.rest = self.rest[self.next_len..].trim_ascii_start();
        let length = self.rest.bytes().position(|byte| !IS_IN_WORD[usize::from(byte)]);
        self.next_len = match length.unwrap_or(self.rest.len()) {
            0 => self.rest.chars().next().map_or(0, char::len_utf8),
            length => length,
        };
    }

    fn eat(&mut self, mark: char) -> bool {
        let found = self.rest.starts_with(mark);
        if found {
            self.advance();
        }
        found
    }

    fn expect(&mut self, mark: char) -> Result<(), String> {
        if self.eat(mark) { Ok(()) } else { Err(self.unexpected(&format!("`{mark}`"))) }
    }

    fn unexpected(&self, expected: &str) -> String {
        match self.peek() {
            "" => format!("expected {expected}, but the text ends"),
            found => format!("expected {expected}, found `{found}`"),
        }
    }

    fn form(&self, forms: &'static [ClauseKind]) -> Option<&'static ClauseKind> {
        forms.iter().find(|form| is_same_word(form.name, self.peek()))
    }

    fn clause(&mut self, form: &'static ClauseKind) -> Result<Clause<'a>, String> {
        let start = self.rest;
        self.advance();
        self.expect('(')?;
        let (mut given, mut ranges) = (vec![None; form.fields.len()], Vec::new());
        loop {
            match (form.role == ClauseRole::Table).then(|| self.form(grammar::IN_TABLE)).flatten() {
                Some(range) => ranges.push(self.clause(range)?),
                None => {
                    let index = self.key(form)?;
                    let field = &form.fields[index];
                    if given[index].replace(self.value(form, field)?).is_some() {
                        return Err(format!("`{}` has more than one {}", form.name, field.key));
                    }
                }
            }
            if !self.eat(',') {
                break;
            }
        }
        self.expect(')')?;

        let text = start[..start.len() - self.rest.len()].trim_end();
        let complete = |(value, field): (Option<u32>, &ClauseField)| {
            value.or(field.default).ok_or_else(|| format!("`{text}` lacks its {}", field.key))
        };
        let values = given.into_iter().zip(form.fields).map(complete).collect::<Result<_, _>>()?;
        Ok(Clause { text, form, values, ranges })
    }

    /// Reads `key =`, if the next argument has a key, and gives the field's position.
    fn key(&mut self, form: &ClauseKind) -> Result<usize, String> {
        let word = self.peek();
        let find = |key: &str| form.fields.iter().position(|field| is_same_word(field.key, key));
        let is_register = word.as_bytes().get(1).is_some_and(u8::is_ascii_digit);
        if form.role == ClauseRole::Flags {
            return Ok(0);
        }
        let index = find(if is_register { grammar::REGISTER.key } else { word })
            .ok_or_else(|| self.unexpected(&format!("an argument of `{}`", form.name)))?;
        if form.fields[index].key == grammar::FLAGS.key && self.version == Version::V1_0 {
            return Err("`flags` needs root signature version 1.1".into());
        }
        if !is_register {
            self.advance();
            self.expect('=')?;
        }
        Ok(index)
    }

    fn value(&mut self, form: &ClauseKind, field: &ClauseField) -> Result<u32, String> {
        let mut value = 0;
        loop {
            value |=
                self.word(form, field.syntax).ok_or_else(|| match (field.syntax, form.role.class()) {
                    (Syntax::Register, Some(class)) => {
                        self.unexpected(&format!("a `{}` register", class.letter()))
                    }
                    _ => self.unexpected(&format!("a value for `{}`", field.key)),
                })?;
            self.advance();
            if !(matches!(field.syntax, Syntax::Flags(_)) && self.eat('|')) {
                return Ok(value);
            }
        }
    }

    /// The value of the next token.
    fn word(&self, form: &ClauseKind, syntax: Syntax) -> Option<u32> {
        let word = self.peek();
        match syntax {
            Syntax::Register => word.strip_prefix(form.role.class()?.letter())?.parse().ok(),
            Syntax::NumberOr(name) if is_same_word(name, word) => Some(u32::MAX),
            Syntax::Number | Syntax::NumberOr(_) => word.parse().ok(),
            Syntax::Float => {
                let number: f32 = word.strip_suffix(['f', 'F']).unwrap_or(word).parse().ok()?;
                number.is_finite().then_some(number.to_bits())
            }
            Syntax::Choice(prefix, first, names) => {
                let word = strip_prefix(word, prefix)?;
                Some(first + names.iter().position(|name| is_same_word(name, word))? as u32)
            }
            Syntax::Flags(_) if word == "0" => Some(0),
            Syntax::Flags(names) => look_up(names, word),
            Syntax::Filter => {
                let word = strip_prefix(word, "FILTER_")?;
                grammar::REDUCTIONS.iter().find_map(|&(prefix, bits)| {
                    Some(bits | look_up(grammar::FILTERS, strip_prefix(word, prefix)?)?)
                })
            }
        }
    }
}
