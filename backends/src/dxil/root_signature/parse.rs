//! Parses a root signature's text into clauses, led by the tables of `grammar`.

use super::Clause;
use super::grammar::{self, ClauseKind, ClauseRole, Field, Syntax, Version};

pub fn parse(text: &str, version: Version) -> Result<Vec<Clause<'_>>, String> {
    let mut parser = ClauseParser { rest: text, next_len: 0, version };
    parser.advance();
    let mut clauses = Vec::new();
    while !parser.rest.is_empty() {
        let form = parser.form(grammar::TOP_LEVEL);
        clauses
            .push(parser.clause(form.ok_or_else(|| parser.unexpected("a root parameter or `RootFlags`"))?)?);
        if !parser.rest.is_empty() {
            parser.expect(",")?;
        }
    }
    Ok(clauses)
}

struct ClauseParser<'a> {
    /// The text not yet read, which never starts with a space.
    rest: &'a str,
    /// The length of the token that it starts with.
    next_len: usize,
    version: Version,
}

fn strip_prefix<'a>(word: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = word.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}

fn look_up(names: &[(&str, u32)], word: &str) -> Option<u32> {
    names.iter().find(|(name, _)| name.eq_ignore_ascii_case(word)).map(|&(_, value)| value)
}

impl<'a> ClauseParser<'a> {
    /// The next token: a word, a number or one other character.
    fn peek(&self) -> &'a str {
        &self.rest[..self.next_len]
    }

    fn advance(&mut self) {
        self.rest = self.rest[self.next_len..].trim_start();
        let is_word = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'+' | b'-');
        let length = self.rest.bytes().position(|byte| !is_word(byte)).unwrap_or(self.rest.len());
        self.next_len = length.max(self.rest.chars().next().map_or(0, char::len_utf8));
    }

    fn eat(&mut self, token: &str) -> bool {
        let found = self.peek().eq_ignore_ascii_case(token);
        if found {
            self.advance();
        }
        found
    }

    fn expect(&mut self, token: &str) -> Result<(), String> {
        if self.eat(token) { Ok(()) } else { Err(self.unexpected(&format!("`{token}`"))) }
    }

    fn unexpected(&self, expected: &str) -> String {
        match self.peek() {
            "" => format!("expected {expected}, but the text ends"),
            found => format!("expected {expected}, found `{found}`"),
        }
    }

    fn form(&self, forms: &'static [ClauseKind]) -> Option<&'static ClauseKind> {
        forms.iter().find(|form| form.name.eq_ignore_ascii_case(self.peek()))
    }

    fn clause(&mut self, form: &'static ClauseKind) -> Result<Clause<'a>, String> {
        let start = self.rest;
        self.advance();
        self.expect("(")?;
        let (mut given, mut ranges) = (vec![None; form.fields.len()], Vec::new());
        loop {
            match self.form(grammar::IN_TABLE) {
                Some(range) if form.role == ClauseRole::Table => ranges.push(self.clause(range)?),
                _ => {
                    let index = self.key(form)?;
                    let field = &form.fields[index];
                    if given[index].replace(self.value(form, field)?).is_some() {
                        return Err(format!("`{}` has more than one {}", form.name, field.key));
                    }
                }
            }
            if !self.eat(",") {
                break;
            }
        }
        self.expect(")")?;

        let text = start[..start.len() - self.rest.len()].trim_end();
        let complete = |(value, field): (Option<u32>, &Field)| {
            value.or(field.default).ok_or_else(|| format!("`{text}` lacks its {}", field.key))
        };
        let values = given.into_iter().zip(form.fields).map(complete).collect::<Result<_, _>>()?;
        Ok(Clause { text, form, values, ranges })
    }

    /// Reads `key =`, if the next argument has a key, and gives the field's position.
    fn key(&mut self, form: &ClauseKind) -> Result<usize, String> {
        let word = self.peek();
        let find = |key: &str| form.fields.iter().position(|field| field.key.eq_ignore_ascii_case(key));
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
            self.expect("=")?;
        }
        Ok(index)
    }

    fn value(&mut self, form: &ClauseKind, field: &Field) -> Result<u32, String> {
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
            if !(matches!(field.syntax, Syntax::Flags(_)) && self.eat("|")) {
                return Ok(value);
            }
        }
    }

    /// The value of the next token.
    fn word(&self, form: &ClauseKind, syntax: Syntax) -> Option<u32> {
        let word = self.peek();
        match syntax {
            Syntax::Register => word.strip_prefix(form.role.class()?.letter())?.parse().ok(),
            Syntax::NumberOr(name) if name.eq_ignore_ascii_case(word) => Some(u32::MAX),
            Syntax::Number | Syntax::NumberOr(_) => word.parse().ok(),
            Syntax::Float => {
                let number: f32 = word.strip_suffix(['f', 'F']).unwrap_or(word).parse().ok()?;
                number.is_finite().then_some(number.to_bits())
            }
            Syntax::Choice(prefix, first, names) => {
                let word = strip_prefix(word, prefix)?;
                Some(first + names.iter().position(|name| name.eq_ignore_ascii_case(word))? as u32)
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
