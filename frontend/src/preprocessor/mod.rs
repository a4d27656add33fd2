//! The C preprocessor: files in, one vector of tokens out.
//!
//! Tokens come from the lexer of the innermost open file, or from `pending`, a stack that holds what macros
//! have expanded to. Directives are obeyed as the lexer reaches them. Nothing here touches a file system.

mod condition;
mod directive;
mod expand;
mod include;
mod layer;
mod macros;
mod pragma;
mod print;

use std::sync::Arc;

use rustc_hash::FxHashMap;

pub use self::include::{Header, Includes, Request};
pub use self::layer::{Layer, LayerStart, LayerStore};
use self::layer::{LayerStack, Recording};
use self::macros::{Macro, Macros};
pub use self::pragma::{WarningLevel, WarningPragmas};
use crate::lexer::Lexer;
use crate::token::{Flags, Kind, Token};
use crate::{Diagnostic, FileId, MAX_TOKENS, Sources, Span, Symbol, Symbols, literal};

/// The most bytes of text for whose tokens room is made in advance: that of an engine's main header.
const USUAL_TEXT: usize = 128 << 10;
/// The most bytes of text that files, counted each time they are read, and `#` and `##` may add up to.
pub const MAX_TEXT: usize = 64 << 20;
/// The most tokens that macros and directives may handle, counting each again whenever it is copied or scanned.
const MAX_MACRO_WORK: usize = 64_000_000;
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
    /// The tokens, of which the last is [`Kind::End`]. `>>` is a `ShiftRight` and then a `Greater`, so it can close
    /// two templates.
    pub(crate) tokens: Vec<Token>,
    /// The pragmas that a later compiler needs, each with the index of the token after it.
    pragmas: Vec<(usize, String)>,
    pub warning_pragmas: WarningPragmas,
    /// The string that [`Input::string_macro`] stands for and its place, if that macro is defined.
    pub string_macro: Option<(String, Span)>,
    /// What conditionals have left out, each stretch with the directives at its ends. Layers keep none.
    pub skipped: Vec<Span>,
}

pub fn preprocess(
    input: Input,
    sources: &mut Sources,
    symbols: &mut Symbols,
    diagnostics: &mut Vec<Diagnostic>,
) -> Preprocessed {
    preprocess_in_layers(input, None, sources, symbols, diagnostics)
}

/// As [`preprocess`], but the tokens of the first headers go to `store`, or are in it already, and only the rest
/// are returned. `symbols` must be fresh. `diagnostics` may come in another order.
pub fn preprocess_in_layers(
    input: Input,
    store: Option<&mut dyn LayerStore>,
    sources: &mut Sources,
    symbols: &mut Symbols,
    diagnostics: &mut Vec<Diagnostic>,
) -> Preprocessed {
    let mut preprocessor = Preprocessor {
        macros: Macros::built_in(symbols),
        stack: store.map(|store| LayerStack::new(store, symbols)),
        recording: None,
        sources,
        symbols,
        diagnostics,
        includes: input.includes,
        expands_pasted_arguments: input.expands_pasted_arguments,
        files: Vec::new(),
        guards: FxHashMap::default(),
        pending: Vec::new(),
        nesting: 0,
        layered_tokens: 0,
        expanded_tokens: 0,
        text_bytes: 0,
        counter: 0,
        pack_matrix: Flags::empty(),
        has_stopped: false,
        end: Span::NONE,
        output: Preprocessed::default(),
    };
    preprocessor.enter_header(input.main, Span::NONE);
    preprocessor.enter("<command line>".into(), input.prelude.into(), None, Span::NONE);
    preprocessor.run();
    preprocessor.output.tokens.shrink_to_fit();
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
    /// The layers so far, unless no more can follow.
    stack: Option<LayerStack<'a>>,
    recording: Option<Box<Recording>>,
    /// The include stack, innermost last.
    files: Vec<OpenFile>,
    /// The include guard of each file that has one, by the file's identity.
    guards: FxHashMap<usize, Guard>,
    /// Tokens to read before any of a file's, the next one last.
    pending: Vec<Token>,
    /// How many token lists are being expanded in isolation.
    nesting: usize,
    /// How many tokens the layers have, which are not in `output`.
    layered_tokens: usize,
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
    /// The file that is being read. `None` for the prelude.
    header: Option<Header>,
    lexer: Lexer,
    /// The open `#if`s, innermost last.
    conditionals: Vec<directive::Conditional>,
    /// How many tokens and directives have been read outside any `#if`.
    outer_items: usize,
    /// `X`, if the file's first item was a whole `#ifndef X` .. `#endif`.
    guard: Option<Arc<str>>,
    /// How many directives have been read while layers could start.
    directives: usize,
}

/// What makes including a file again needless.
#[derive(Clone, PartialEq)]
enum Guard {
    Once,
    /// An include guard: the macro of this name is defined. The name is no symbol, since those are renumbered when a
    /// layer is reused.
    Macro(Arc<str>),
}

impl Preprocessor<'_, '_> {
    fn run(&mut self) {
        loop {
            if self.stack.is_none() || self.recording.is_some() {
                self.copy_plain();
            }
            if self.stack.is_some() {
                self.advance_between_tokens();
            }
            let Some(token) = self.next_or_expand() else { continue };
            let mut token = token.as_keyword();
            token.flags |= self.pack_matrix;
            self.output.tokens.push(token);
            match token.kind {
                Kind::End => return,
                Kind::ShiftRight => {
                    self.output.tokens.push(Token::new(Kind::Greater, Symbol::EMPTY, token.span))
                }
                _ if self.layered_tokens + self.output.tokens.len() > MAX_TOKENS => {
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
        let (first, room) = (tokens.len(), MAX_TOKENS - self.layered_tokens);
        file.lexer.read_while(
            self.symbols,
            #[inline(always)]
            |token| {
                let is_plain = !matches!(token.kind, Kind::Hash | Kind::ShiftRight)
                    && macros.get(token.symbol).is_none()
                    && tokens.len() < room;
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

    fn enter_header(&mut self, header: Header, included_at: Span) {
        self.enter(header.name.clone(), header.text.clone(), Some(header), included_at);
    }

    fn enter(&mut self, name: Arc<str>, text: Arc<str>, header: Option<Header>, included_at: Span) {
        // Even an empty file costs something, so that a tree of them cannot grow without bound.
        if !self.spend_text(text.len().max(1024), included_at) {
            return;
        }
        let Some(id) = self.sources.add_file(name, text.clone(), included_at) else {
            return self.stop(included_at, "the source is too large");
        };
        self.make_room_for_tokens();
        let lexer = Lexer::new(text, self.sources.file(id).start);
        self.files.push(OpenFile {
            id,
            header,
            lexer,
            conditionals: Vec::new(),
            outer_items: 0,
            guard: None,
            directives: 0,
        });
        if let Some(recording) = &mut self.recording {
            recording.note_entry(self.files.len());
        }
    }

    /// Grows the output in few steps, each of which copies it. Real sources have a token for every 4 to 10 bytes.
    fn make_room_for_tokens(&mut self) {
        let bytes = self.text_bytes.min(USUAL_TEXT);
        if self.output.tokens.capacity() < bytes / 8 {
            self.output.tokens.reserve_exact(bytes / 2);
        }
    }

    #[cold]
    fn leave(&mut self, end: Span) {
        self.report_greedy_comments();
        let Some(file) = self.files.pop() else { return };
        self.end = end;
        if let Some(opener) = file.lexer.open_comment {
            self.error(opener, "this comment is never closed");
        }
        if let Some(conditional) = file.conditionals.last() {
            self.error(conditional.span, "this conditional has no `#endif`");
        }
        if let (Some(header), Some(name), 1) = (file.header, file.guard, file.outer_items) {
            self.guards.entry(header.identity).or_insert(Guard::Macro(name));
        }
    }

    fn report_greedy_comments(&mut self) {
        let openers = self.files.last_mut().map(|file| std::mem::take(&mut file.lexer.greedy_comments));
        for opener in openers.unwrap_or_default() {
            let message = "this comment ends with a backslash, so the next line is part of it";
            self.report(Diagnostic::warning(opener, "comment", message));
        }
    }

    /// The macro `name`. Whatever depends on one asks here, so that a layer in the making knows of it.
    #[inline(always)]
    fn test_macro(&mut self, name: Symbol) -> Option<&Arc<Macro>> {
        if let Some(recording) = &mut self.recording {
            recording.note_test(name);
        }
        self.macros.get(name)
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
        self.stop_layering();
        self.files.clear();
        self.pending.clear();
    }
}
