//! `#include` and `__has_include`, and the trait that finds their files.

use std::sync::Arc;

use super::{Guard, MAX_NESTING, Preprocessor};
use crate::token::{Kind, Token};
use crate::{Diagnostic, Span};

/// A file that has been found.
#[derive(Clone, Debug)]
pub struct Header {
    /// The path that diagnostics show.
    pub name: Arc<str>,
    pub text: Arc<str>,
    /// The same number for one file, however its path was spelled.
    pub identity: usize,
    /// Whether it was found only by ignoring letter case.
    pub differs_in_case: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Request<'a> {
    /// The header's name, as written between the quotes or angle brackets.
    pub name: &'a str,
    pub is_angled: bool,
    /// The names of the open files, innermost first.
    pub includers: &'a [&'a str],
}

pub trait Includes {
    /// Searches for a header. `Ok(None)` if there is no such file, and a message if there is one that cannot be used.
    fn find(&mut self, request: Request) -> Result<Option<Header>, String>;
}

impl Preprocessor<'_, '_> {
    pub(super) fn include(&mut self, directive: Span) {
        let angled = self.files.last_mut().and_then(|file| file.lexer.angled_name(self.symbols));
        let line = self.read_line();
        let tokens = angled.map_or_else(|| self.expand_list(&line), |name| vec![name]);
        let span = tokens.iter().fold(Span::NONE, |span, token| span.to(token.span));
        let Some(spelling) = self.header_name(&tokens) else {
            return self.error(directive.to(span), "expected \"FILE\" or <FILE> after `#include`");
        };
        let header = match self.find_header(&spelling) {
            Ok(Some(header)) => header,
            Ok(None) => return self.stop(span, format!("`{}` file not found", unbracket(&spelling))),
            Err(message) => return self.stop(span, message),
        };
        if header.differs_in_case {
            let message = format!("this path differs in letter case from the file's: `{}`", header.name);
            self.report(Diagnostic::warning(span, "nonportable-include-path", message));
        }
        if self.is_guarded(header.identity) {
            return;
        }
        if self.files.len() > MAX_NESTING {
            return self.stop(span, format!("includes nest more than {MAX_NESTING} deep"));
        }
        self.enter_header(header, span);
    }

    fn is_guarded(&mut self, identity: usize) -> bool {
        match self.guards.get(&identity) {
            None => false,
            Some(Guard::Once) => true,
            Some(Guard::Macro(name)) => {
                let name = self.symbols.intern(name);
                self.test_macro(name).is_some()
            }
        }
    }

    /// The value of `__has_include`, given the tokens between its parentheses.
    pub(super) fn has_include(&mut self, tokens: &[Token], span: Span) -> bool {
        let spelling = self.header_name(tokens).or_else(|| {
            let expanded = self.expand_list(tokens);
            self.header_name(&expanded)
        });
        if spelling.is_none() {
            self.error(span, "expected \"FILE\" or <FILE> in `__has_include`");
        }
        spelling.is_some_and(|spelling| !matches!(self.find_header(&spelling), Ok(None)))
    }

    /// The name that `tokens` spell, with its quotes or angle brackets.
    fn header_name(&self, tokens: &[Token]) -> Option<String> {
        match tokens {
            [name, ..] if name.kind == Kind::String => Some(self.text(*name).into()),
            [open, .., close] if open.kind == Kind::Less && close.kind == Kind::Greater => {
                Some(self.spell(tokens))
            }
            _ => None,
        }
    }

    fn find_header(&mut self, spelling: &str) -> Result<Option<Header>, String> {
        let names: Vec<_> =
            self.files.iter().rev().map(|file| self.sources.file(file.id).name.clone()).collect();
        let found = self.search(spelling, &Vec::from_iter(names.iter().map(|name| &**name)));
        match (&found, &mut self.recording, self.files.last()) {
            (_, None, _) => {}
            (Ok(found), Some(recording), Some(includer)) => {
                let with_guard =
                    |header: &Header| (header.clone(), self.guards.get(&header.identity).cloned());
                recording.note_search(spelling, includer.id, found.as_ref().map(with_guard));
            }
            _ => self.stop_layering(),
        }
        found
    }

    /// Searches for the header that `spelling` names. `includers` are the names of the open files, innermost first.
    pub(super) fn search(&mut self, spelling: &str, includers: &[&str]) -> Result<Option<Header>, String> {
        self.includes.find(Request {
            name: unbracket(spelling),
            is_angled: spelling.starts_with('<'),
            includers,
        })
    }
}

fn unbracket(spelling: &str) -> &str {
    spelling.get(1..spelling.len() - 1).unwrap_or_default()
}
