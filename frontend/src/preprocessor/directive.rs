//! Reads a directive's line and obeys it. Conditionals, which skip text, are all here.

use std::sync::Arc;

use super::Preprocessor;
use crate::token::{Kind, Token};
use crate::{Diagnostic, Span, Symbol, literal};

/// An open `#if`.
pub struct Conditional {
    pub span: Span,
    /// Whether one of its groups has been chosen.
    is_settled: bool,
    has_else: bool,
    /// `X` of `#ifndef X`, until an `#else` or `#elif` shows that it is no include guard.
    guard: Option<Arc<str>>,
}

impl Preprocessor<'_, '_> {
    /// Obeys the directive whose `#` was just read, and leaves the lexer at the end of a line.
    #[cold]
    pub(super) fn directive(&mut self, hash: Span) {
        let Some(name) = self.next_in_line() else { return };
        let span = hash.to(name.span);
        match self.text(name) {
            "define" => self.define(span),
            "undef" => {
                if let Some(name) = self.macro_name(span) {
                    self.note_change(name);
                    self.macros.set(name, None);
                }
            }
            "include" => self.include(span),
            "if" => self.open_if(span),
            "ifdef" => {
                let is_defined = self.macro_name(span).is_some_and(|name| self.test_macro(name).is_some());
                self.open_conditional(span, is_defined, None);
            }
            "ifndef" => {
                let name = self.macro_name(span);
                let is_undefined = name.is_none_or(|name| self.test_macro(name).is_none());
                self.open_conditional(span, is_undefined, name);
            }
            "elif" | "else" | "endif" => {
                if !self.next_group(name) {
                    self.skip_groups(span);
                }
            }
            "pragma" => {
                let line = self.read_line();
                self.pragma(&line, span);
            }
            "line" => self.renumber(None, span),
            "error" => {
                let message = self.skip_line().trim().to_owned();
                self.error(span, if message.is_empty() { "#error".into() } else { message });
            }
            "warning" => {
                let message = self.skip_line().trim().to_owned();
                self.report(Diagnostic::warning(span, "#warnings", message));
            }
            _ if name.kind == Kind::Number => self.renumber(Some(name), span),
            unknown => {
                self.error(span, format!("`#{unknown}` is not a preprocessing directive"));
                self.skip_line();
            }
        }
    }

    fn next_in_line(&mut self) -> Option<Token> {
        self.files.last_mut()?.lexer.next_in_line(self.symbols)
    }

    pub(super) fn read_line(&mut self) -> Vec<Token> {
        let line: Vec<_> = std::iter::from_fn(|| self.next_in_line()).take(super::MAX_TOKENS).collect();
        self.spend_tokens(line.len(), line.first().map_or(Span::NONE, |first| first.span));
        line
    }

    fn skip_line(&mut self) -> &str {
        self.files.last_mut().map_or("", |file| file.lexer.skip_line())
    }

    /// Reads a line that should hold just the name of a macro.
    fn macro_name(&mut self, directive: Span) -> Option<Symbol> {
        let name = self.next_in_line().filter(|token| token.kind == Kind::Name);
        if name.is_none() {
            self.error(directive, "expected the name of a macro after this directive");
        }
        self.skip_line();
        name.map(|name| name.symbol)
    }

    /// `#line 7 "name"`, or `# 7 "name"` when the number has been read already.
    fn renumber(&mut self, number: Option<Token>, span: Span) {
        let line: Vec<_> = number.into_iter().chain(self.read_line()).collect();
        let tokens = self.expand_list(&line);
        let Some(number) = tokens.first().and_then(|&token| self.text(token).parse().ok()) else {
            return self.error(span, "expected a line number after `#line`");
        };
        let name = tokens.get(1).filter(|name| name.kind == Kind::String);
        let name = name.map(|&name| Arc::from(literal::unquote(self.text(name))));
        if let Some(file) = self.files.last() {
            if let Some(recording) = &mut self.recording {
                recording.note_line_directive(file.id, file.lexer.position(), number, name.clone());
            }
            self.sources.renumber(file.id, file.lexer.position(), number, name);
        }
    }

    fn open_if(&mut self, span: Span) {
        let line = self.read_line();
        let guard = match line[..] {
            [not, defined, name] | [not, defined, Token { kind: Kind::OpenParen, .. }, name, _] => {
                (not.kind == Kind::Not && self.text(defined) == "defined").then_some(name.symbol)
            }
            _ => None,
        };
        let holds = self.evaluate(&line, span);
        self.open_conditional(span, holds, guard);
    }

    fn open_conditional(&mut self, span: Span, holds: bool, guard: Option<Symbol>) {
        let Some(file) = self.files.last_mut() else { return };
        let guard = guard.filter(|_| file.outer_items == 1).map(|name| self.symbols.text(name).into());
        file.conditionals.push(Conditional { span, is_settled: holds, has_else: false, guard });
        if !holds {
            self.skip_groups(span);
        }
    }

    /// Obeys `#elif`, `#else` or `#endif`, and says whether the text after it counts.
    fn next_group(&mut self, directive: Token) -> bool {
        let line = self.read_line();
        let name = directive.text(self.symbols);
        let Some(file) = self.files.last_mut() else { return true };
        let Some(mut conditional) = file.conditionals.pop() else {
            self.error(directive.span, format!("`#{name}` without `#if`"));
            return true;
        };
        if name == "endif" {
            file.guard = conditional.guard;
            return true;
        }
        let is_else = name == "else";
        if conditional.has_else {
            self.error(directive.span, format!("`#{name}` after `#else`"));
        }
        let holds = !conditional.is_settled && (is_else || self.evaluate(&line, directive.span));
        conditional.is_settled |= holds;
        conditional.has_else |= is_else;
        conditional.guard = None;
        if let Some(file) = self.files.last_mut() {
            file.conditionals.push(conditional);
        }
        holds
    }

    /// Skips text up to the group of the innermost conditional that counts, or to its `#endif`.
    fn skip_groups(&mut self, opening: Span) {
        let (mut depth, mut counts) = (0, false);
        while !counts && self.files.last_mut().is_some_and(|file| file.lexer.skip_to_directive(self.symbols))
        {
            let Some(name) = self.next_in_line() else { continue };
            match self.text(name) {
                "if" | "ifdef" | "ifndef" => depth += 1,
                "endif" if depth > 0 => depth -= 1,
                "elif" | "else" | "endif" if depth == 0 => counts = self.next_group(name),
                _ => {}
            }
            if counts {
                self.output.skipped.push(opening.to(name.span));
            }
        }
    }
}
