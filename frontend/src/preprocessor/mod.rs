//! The C preprocessor: files in, one vector of tokens out.
//!
//! Tokens come from the lexer of the innermost open file, or from `pending`, a stack that holds what macros
//! have expanded to. Directives are obeyed as the lexer reaches them. Nothing here touches a file system.

mod condition;
mod directive;
mod expand;
mod include;
mod macros;
mod pragma;
mod prefix;
mod print;

use std::sync::Arc;

use rustc_hash::FxHashMap;

pub use self::include::{Header, Includes, Request};
use self::macros::Macros;
pub use self::pragma::{WarningLevel, WarningPragmas};
pub use self::prefix::Cut;
use crate::lexer::Lexer;
use crate::token::{Flags, Kind, Token};
use crate::{Diagnostic, FileId, MAX_TOKENS, Sources, Span, Symbol, Symbols, Text, literal};

/// Room for the tokens of an engine's shader. What stays untouched costs nothing, while growing would copy.
const USUAL_TOKENS: usize = 1 << 16;
/// The most bytes of text that files, counted each time they are read, and `#` and `##` may add up to.
pub const MAX_TEXT: usize = 64 << 20;
/// The deepest that includes, macro arguments and the expression of an `#if` may nest.
const MAX_NESTING: usize = 200;

/// What to preprocess.
pub struct Input<'a> {
    pub main: Header,
    /// Read before the main file: the `#define` lines of predefined and command-line macros.
    pub prelude: &'a str,
    pub includes: &'a mut dyn Includes,
    /// A macro to expand, at the end, into [`Preprocessed::string_macro`].
    pub string_macro: Option<&'a str>,
    /// Expands the operands of `##` before pasting them, as FXC did.
    pub expands_pasted_arguments: bool,
}

#[derive(Debug, Default)]
pub struct Preprocessed {
    /// The last is [`Kind::End`]. `>>` is a `ShiftRight` and then a `Greater`, so it can close two templates.
    pub(crate) tokens: Vec<Token>,
    /// The pragmas that a later compiler needs, each with the index of the token after it.
    pragmas: Vec<(usize, String)>,
    /// How many tokens there were as each file ended.
    file_ends: Vec<usize>,
    pub warning_pragmas: WarningPragmas,
    /// The string that [`Input::string_macro`] stands for and its place, if that macro is defined.
    pub string_macro: Option<(String, Span)>,
}

pub fn preprocess(
    input: Input,
    sources: &mut Sources,
    symbols: &mut Symbols,
    diagnostics: &mut Vec<Diagnostic>,
) -> Preprocessed {
    let mut preprocessor = Preprocessor {
        macros: Macros::built_in(symbols),
        sources,
        symbols,
        diagnostics,
        includes: input.includes,
        expands_pasted_arguments: input.expands_pasted_arguments,
        files: Vec::new(),
        guards: FxHashMap::default(),
        pending: Vec::new(),
        nesting: 0,
        expanded_tokens: 0,
        text_bytes: 0,
        counter: 0,
        pack_matrix: Flags::empty(),
        has_stopped: false,
        end: Span::NONE,
        output: Preprocessed { tokens: Vec::with_capacity(USUAL_TOKENS), ..Preprocessed::default() },
    };
    preprocessor.enter(input.main.name, input.main.text, Some(input.main.identity), Span::NONE);
    preprocessor.enter("<command line>".into(), input.prelude.into(), None, Span::NONE);
    preprocessor.run();
    preprocessor.output.string_macro = input.string_macro.and_then(|name| preprocessor.string_macro(name));
    preprocessor.output
}

struct Preprocessor<'a, 'i> {
    sources: &'a mut Sources,
    symbols: &'a mut Symbols,
    diagnostics: &'a mut Vec<Diagnostic>,
    includes: &'i mut dyn Includes,
    expands_pasted_arguments: bool,
    macros: Macros,
    /// The include stack, innermost last.
    files: Vec<OpenFile>,
    /// By file identity, what makes including that file again needless.
    guards: FxHashMap<usize, Guard>,
    /// Tokens to read before any of a file's, the next one last.
    pending: Vec<Token>,
    /// How many token lists are being expanded in isolation.
    nesting: usize,
    expanded_tokens: usize,
    text_bytes: usize,
    /// The next value of `__COUNTER__`.
    counter: u32,
    pack_matrix: Flags,
    /// Set by an error after which more errors would be noise.
    has_stopped: bool,
    /// The end of the file that was left last.
    end: Span,
    output: Preprocessed,
}

struct OpenFile {
    id: FileId,
    identity: Option<usize>,
    lexer: Lexer,
    /// The open `#if`s, innermost last.
    conditionals: Vec<directive::Conditional>,
    /// How many tokens and directives have been read outside any `#if`.
    outer_items: usize,
    /// `X`, if the file's first item was a whole `#ifndef X` .. `#endif`.
    guard: Option<Symbol>,
}

#[derive(Clone, Copy, PartialEq)]
enum Guard {
    Once,
    Macro(Symbol),
}

impl Preprocessor<'_, '_> {
    fn run(&mut self) {
        loop {
            self.copy_plain();
            let mut token = self.next_expanded().as_keyword();
            token.flags |= self.pack_matrix;
            self.output.tokens.push(token);
            match token.kind {
                Kind::End => return,
                Kind::ShiftRight => {
                    self.output.tokens.push(Token::new(Kind::Greater, Symbol::EMPTY, token.span))
                }
                _ if self.output.tokens.len() > MAX_TOKENS => {
                    self.stop(token.span, format!("the source has more than {MAX_TOKENS} tokens"));
                }
                _ => {}
            }
        }
    }

    /// Passes on tokens of the innermost file, up to one that needs more than that.
    #[inline(never)]
    fn copy_plain(&mut self) {
        let Some(file) = self.files.last_mut().filter(|_| self.pending.is_empty()) else { return };
        let (tokens, macros, pack_matrix) = (&mut self.output.tokens, &self.macros, self.pack_matrix);
        let first = tokens.len();
        file.lexer.read_while(
            self.symbols,
            #[inline(always)]
            |token| {
                let is_plain = !matches!(token.kind, Kind::Hash | Kind::ShiftRight)
                    && macros.get(token.symbol).is_none()
                    && tokens.len() < MAX_TOKENS;
                if is_plain {
                    tokens.push(Token { flags: token.flags | pack_matrix, ..token.as_keyword() });
                }
                is_plain
            },
        );
        file.outer_items += if file.conditionals.is_empty() { tokens.len() - first } else { 0 };
    }

    /// The next token of the open files that is not part of a directive or of skipped text.
    fn next_in_files(&mut self) -> Token {
        while let Some(file) = self.files.last_mut() {
            let token = file.lexer.next(self.symbols);
            if token.kind == Kind::End {
                self.leave(token.span);
                continue;
            }
            file.outer_items += usize::from(file.conditionals.is_empty());
            if token.kind != Kind::Hash || !token.flags.contains(Flags::STARTS_LINE) {
                return token;
            }
            self.directive(token.span);
        }
        Token::new(Kind::End, Symbol::EMPTY, self.end)
    }

    fn enter(&mut self, name: Arc<str>, text: Text, identity: Option<usize>, included_at: Span) {
        // Even an empty file costs something, so that a tree of them cannot grow without bound.
        if !self.spend_text(text.string.len().max(1024), included_at) {
            return;
        }
        let Some(id) = self.sources.add_file(name, text.string.clone(), included_at) else {
            return self.stop(included_at, "the source is too large");
        };
        let lexer = Lexer::new(text, self.sources.file(id).start);
        self.files.push(OpenFile {
            id,
            identity,
            lexer,
            conditionals: Vec::new(),
            outer_items: 0,
            guard: None,
        });
    }

    #[cold]
    fn leave(&mut self, end: Span) {
        let Some(file) = self.files.pop() else { return };
        self.end = end;
        self.output.file_ends.push(self.output.tokens.len());
        for &opener in &file.lexer.greedy_comments {
            let message = "this comment ends with a backslash, so the next line is part of it";
            self.report(Diagnostic::warning(opener, "comment", message));
        }
        if let Some(opener) = file.lexer.open_comment {
            self.error(opener, "this comment is never closed");
        }
        if let Some(conditional) = file.conditionals.last() {
            self.error(conditional.span, "this conditional has no `#endif`");
        }
        if let (Some(identity), Some(name), 1) = (file.identity, file.guard, file.outer_items) {
            self.guards.entry(identity).or_insert(Guard::Macro(name));
        }
    }

    fn string_macro(&mut self, name: &str) -> Option<(String, Span)> {
        let symbol = self.symbols.find(name)?;
        let span = self.macros.get(symbol)?.name.span;
        let mut text = String::new();
        for token in self.expand_list(&[Token::new(Kind::Name, symbol, span)]) {
            if token.kind != Kind::String {
                self.error(token.span, format!("the macro `{name}` must expand to a string"));
                return None;
            }
            text += &literal::unquote(self.text(token));
        }
        Some((text, span))
    }

    /// Counts `bytes` against [`MAX_TEXT`], and says whether they fit.
    fn spend_text(&mut self, bytes: usize, span: Span) -> bool {
        self.text_bytes += bytes;
        if self.text_bytes > MAX_TEXT {
            self.stop(span, format!("the source is larger than {} MiB", MAX_TEXT >> 20));
        }
        !self.has_stopped
    }

    fn text(&self, token: Token) -> &str {
        token.text(self.symbols)
    }

    /// The text of `tokens`, with one space wherever they had any between them.
    fn spell(&self, tokens: &[Token]) -> String {
        let mut text = String::new();
        for &token in tokens {
            if token.flags.intersects(Flags::SPACING) && !text.is_empty() {
                text.push(' ');
            }
            text += self.text(token);
            if text.len() > MAX_TEXT {
                break;
            }
        }
        text
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        if !self.has_stopped {
            self.diagnostics.push(diagnostic);
        }
        if self.diagnostics.len() == crate::MAX_DIAGNOSTICS {
            let span = self.diagnostics[crate::MAX_DIAGNOSTICS - 1].span;
            self.stop(span, "too many errors and warnings");
        }
    }

    fn error(&mut self, span: Span, message: impl Into<String>) {
        self.report(Diagnostic::error(span, message));
    }

    /// Reports an error and drops all the input that is left.
    #[cold]
    fn stop(&mut self, span: Span, message: impl Into<String>) {
        if !std::mem::replace(&mut self.has_stopped, true) {
            self.diagnostics.push(Diagnostic::error(span, message));
        }
        self.files.clear();
        self.pending.clear();
    }
}
