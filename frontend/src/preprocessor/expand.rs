//! Macro expansion.
//!
//! An expansion is pushed on the `pending` stack above an [`Kind::EndOfMacro`] marker, and rescanned from
//! there. Until the marker is popped, that macro's name is marked [`Flags::FINAL`] wherever it is read. An
//! argument is expanded the same way, above a [`Kind::End`] that keeps it from what follows.

use std::ops::Range;

use smallvec::SmallVec;

use super::macros::{BuiltIn, Macro, OPTIONAL};
use super::{MAX_MACRO_WORK, MAX_NESTING, MAX_TOKENS, Preprocessor};
use crate::lexer::{self, Lexer};
use crate::token::{Flags, Kind, Token};
use crate::{Diagnostic, Span, Symbol, literal};

/// A use of a macro.
struct Invocation {
    /// The source from the macro's name to the closing parenthesis.
    span: Span,
    tokens: Vec<Token>,
    /// Each argument's part of `tokens`.
    arguments: SmallVec<[Range<usize>; 4]>,
}

/// Each argument with its macros expanded, once that has been needed.
type Expanded = SmallVec<[Option<Vec<Token>>; 4]>;

#[derive(Default)]
struct Substituted {
    tokens: Vec<Token>,
    /// Whether its last operand gave no token, so that a `##` after it has nothing to paste to.
    ends_empty: bool,
}

impl Invocation {
    fn argument(&self, position: usize) -> &[Token] {
        &self.tokens[self.arguments[position].clone()]
    }
}

impl Preprocessor<'_, '_> {
    /// The next token that is not a macro to expand.
    #[inline(always)]
    pub(super) fn next_expanded(&mut self) -> Token {
        loop {
            if let Some(token) = self.next_or_expand() {
                return token;
            }
        }
    }

    /// The next token, unless it is a macro, whose expansion then comes next.
    #[inline(always)]
    pub(super) fn next_or_expand(&mut self) -> Option<Token> {
        let token = self.next_unexpanded();
        let may_expand = self.test_macro(token.symbol).is_some() && !token.flags.contains(Flags::FINAL);
        (!(may_expand && self.expand(token))).then_some(token)
    }

    /// Pops the markers of the expansions that have been read to their ends.
    pub(super) fn end_finished_expansions(&mut self) {
        while let Some(marker) = self.pending.pop_if(|token| token.kind == Kind::EndOfMacro) {
            self.macros.set_expanding(marker.symbol, false);
        }
    }

    fn next_unexpanded(&mut self) -> Token {
        while let Some(mut token) = self.pending.pop() {
            if token.kind == Kind::EndOfMacro {
                self.macros.set_expanding(token.symbol, false);
                continue;
            }
            if self.macros.is_expanding(token.symbol) {
                token.flags |= Flags::FINAL;
            }
            return token;
        }
        self.next_in_files()
    }

    /// Reads the next token, unexpanded, if it is of this kind.
    pub(super) fn next_if(&mut self, kind: Kind) -> Option<Token> {
        let token = self.next_unexpanded();
        if token.kind != kind {
            self.pending.push(token);
        }
        (token.kind == kind).then_some(token)
    }

    pub(super) fn expand_list(&mut self, tokens: &[Token]) -> Vec<Token> {
        self.in_isolation(tokens, Self::next_expanded)
    }

    /// What `next` yields when `tokens` are all the input there is.
    pub(super) fn in_isolation(&mut self, tokens: &[Token], next: fn(&mut Self) -> Token) -> Vec<Token> {
        let Some(first) = tokens.first() else { return Vec::new() };
        if self.nesting == MAX_NESTING {
            self.stop(first.span, format!("macro arguments nest more than {MAX_NESTING} deep"));
        }
        if !self.spend_tokens(tokens.len(), first.span) {
            return Vec::new();
        }
        self.pending.push(Token::new(Kind::End, Symbol::EMPTY, first.span));
        self.pending.extend(tokens.iter().rev());
        self.nesting += 1;
        let output = std::iter::repeat_with(|| next(self)).take_while(|token| token.kind != Kind::End);
        let output: Vec<_> = output.take(MAX_TOKENS + 1).collect();
        self.check_length(output.len(), first.span);
        self.nesting -= 1;
        output
    }

    /// Counts `tokens` against [`MAX_MACRO_WORK`], and says whether they fit.
    pub(super) fn spend_tokens(&mut self, tokens: usize, span: Span) -> bool {
        self.expanded_tokens += tokens;
        if self.expanded_tokens > MAX_MACRO_WORK {
            self.stop(span, format!("macros and directives handle more than {MAX_MACRO_WORK} tokens"));
        }
        !self.has_stopped
    }

    /// Stops if one list has more than [`MAX_TOKENS`] tokens.
    fn check_length(&mut self, tokens: usize, span: Span) {
        if tokens > MAX_TOKENS {
            self.stop(span, format!("a macro expands to more than {MAX_TOKENS} tokens"));
        }
    }

    /// Puts the expansion of the macro `name` next in line. Returns false if `name` needs arguments and has none.
    #[inline(never)]
    fn expand(&mut self, name: Token) -> bool {
        let Some(definition) = self.macros.get(name.symbol).cloned() else { return false };
        let mut call = Invocation { span: name.span, tokens: Vec::new(), arguments: SmallVec::new() };
        if let Some(count) = definition.parameters {
            if self.next_if(Kind::OpenParen).is_none() {
                return false;
            }
            if let Err(message) = self.read_arguments(&mut call, count, definition.is_variadic) {
                let error =
                    Diagnostic::error(call.span, format!("the macro `{}` {message}", self.text(name)));
                self.report(error.note(definition.name.span, "it is defined here"));
                return true;
            }
        }
        let mut tokens = match definition.built_in {
            Some(built_in) => Vec::from_iter(self.expand_built_in(built_in, &call)),
            None => self.substitute(&definition, &call),
        };
        match tokens.first_mut() {
            Some(first) => set_spacing(first, name),
            None => self.pass_spacing_on(name),
        }
        if self.spend_tokens(1, name.span) {
            self.macros.set_expanding(name.symbol, true);
            self.pending.push(Token { kind: Kind::EndOfMacro, ..name });
            self.pending.extend(tokens.iter().rev());
        }
        true
    }

    /// Gives the next token the spacing of a macro that expanded to nothing.
    fn pass_spacing_on(&mut self, name: Token) {
        let spacing = name.flags & Flags::SPACING;
        if let Some(next) = self.pending.last_mut() {
            next.flags |= spacing;
        } else if let Some(file) = self.files.last_mut() {
            file.lexer.add_spacing(spacing);
        }
    }

    /// Reads up to the closing parenthesis. An `Err` says what is wrong with the macro's use.
    fn read_arguments(
        &mut self,
        call: &mut Invocation,
        count: usize,
        is_variadic: bool,
    ) -> Result<(), String> {
        let mut depth = 0;
        let mut start = 0;
        loop {
            let token = self.next_unexpanded();
            match token.kind {
                Kind::End => {
                    self.pending.push(token);
                    return Err("has no `)` to end its arguments".into());
                }
                Kind::CloseParen if depth == 0 => {
                    call.span = call.span.to(token.span);
                    break;
                }
                Kind::Comma if depth == 0 && !(is_variadic && call.arguments.len() + 1 == count) => {
                    call.arguments.push(start..call.tokens.len());
                    start = call.tokens.len() + 1;
                }
                Kind::OpenParen => depth += 1,
                Kind::CloseParen => depth -= 1,
                _ => {}
            }
            call.tokens.push(Token { flags: token.flags - Flags::STARTS_LINE, ..token });
            self.spend_tokens(1, call.span);
        }
        if count > 0 || !call.tokens.is_empty() {
            call.arguments.push(start..call.tokens.len());
        }
        if is_variadic && call.arguments.len() + 1 == count {
            call.arguments.push(0..0);
        }
        match call.arguments.len() {
            given if given == count => Ok(()),
            given => Err(format!("takes {count} argument{}, not {given}", if count == 1 { "" } else { "s" })),
        }
    }

    /// The macro's body with its parameters replaced and its `#`, `##` and `__VA_OPT__` applied.
    fn substitute(&mut self, definition: &Macro, call: &Invocation) -> Vec<Token> {
        let body = self.relocated_body(definition, call.span);
        let mut expanded: Expanded = smallvec::smallvec![None; call.arguments.len()];
        self.substitute_in(body, definition, call, &mut expanded).tokens
    }

    /// What the `__VA_OPT__` `name` stands for. `body` is what follows it, from its `(`.
    fn optional_tokens(
        &mut self,
        name: Token,
        body: &mut dyn Iterator<Item = Token>,
        (definition, call): (&Macro, &Invocation),
        expanded: &mut Expanded,
    ) -> Substituted {
        let inner =
            parenthesised(body).filter(|inner| !inner.iter().any(|&it| self.is_optional(definition, it)));
        let Some(inner) = inner else {
            self.error(name.span, "`__VA_OPT__` takes its tokens in parentheses, and does not nest");
            return Substituted::default();
        };
        let rest = expanded.len() - 1;
        if expanded[rest].get_or_insert_with(|| self.expand_list(call.argument(rest))).is_empty() {
            return Substituted::default();
        }
        self.substitute_in(inner.into_iter(), definition, call, expanded)
    }

    fn is_optional(&self, definition: &Macro, token: Token) -> bool {
        definition.is_variadic && token.kind == Kind::Name && self.text(token) == OPTIONAL
    }

    /// Substitutes in `body`, which is all or a part of the macro's.
    fn substitute_in(
        &mut self,
        body: impl Iterator<Item = Token>,
        definition: &Macro,
        call: &Invocation,
        expanded: &mut Expanded,
    ) -> Substituted {
        let (mut output, mut body) = (Vec::with_capacity(body.size_hint().0), body.peekable());
        // Where the left operand of a `##` would start, and the `##` that was just read.
        let (mut left, mut paste) = (0, None);
        while let Some(token) = body.next() {
            let (start, mut ends_empty) = (output.len(), false);
            match token.kind {
                Kind::Name if self.is_optional(definition, token) => {
                    let inner = self.optional_tokens(token, &mut body, (definition, call), expanded);
                    ends_empty = inner.ends_empty;
                    output.extend(inner.tokens);
                }
                Kind::Paste => {
                    paste = Some(token.span);
                    continue;
                }
                Kind::Hash if definition.parameters.is_some() => {
                    let optional;
                    let operand = match body.next() {
                        Some(parameter) if parameter.kind == Kind::Parameter => {
                            call.argument(parameter.symbol.index())
                        }
                        Some(name) => {
                            optional = self.optional_tokens(name, &mut body, (definition, call), expanded);
                            &optional.tokens[..]
                        }
                        None => &[],
                    };
                    let text = literal::quote(&self.spell(operand));
                    output.push(self.made_token(Kind::String, &text, token.span));
                }
                Kind::Parameter => {
                    let position = token.symbol.index();
                    let argument = call.argument(position);
                    let is_pasted =
                        paste.is_some() || body.peek().is_some_and(|next| next.kind == Kind::Paste);
                    output.extend_from_slice(match is_pasted && !self.expands_pasted_arguments {
                        true => argument,
                        false => expanded[position].get_or_insert_with(|| self.expand_list(argument)),
                    });
                }
                _ => output.push(token),
            }
            self.check_length(output.len(), call.span);
            if !self.spend_tokens((output.len() - start).max(1), call.span) {
                break;
            }
            if let Some(first) = output.get_mut(start) {
                set_spacing(first, token);
            }
            let is_rest = definition.is_variadic
                && token.kind == Kind::Parameter
                && token.symbol.index() + 1 == expanded.len();
            match paste.take() {
                None => left = start,
                Some(_) if left == start => {}
                // In `, ## __VA_ARGS__` nothing is pasted, and the comma goes if there are no arguments.
                Some(_) if is_rest && output[start - 1].kind == Kind::Comma => {
                    output.truncate(output.len() - usize::from(output.len() == start));
                }
                Some(span) => self.paste(&mut output, start, span),
            }
            if ends_empty {
                left = output.len();
            }
        }
        Substituted { ends_empty: left == output.len(), tokens: output }
    }

    /// The body's tokens, with spans in a new region that leads back to `used_at`.
    fn relocated_body<'m>(
        &mut self,
        definition: &'m Macro,
        used_at: Span,
    ) -> impl Iterator<Item = Token> + use<'m> {
        let body = definition.body_span();
        let region = self.sources.add_expansion(definition.name.span, body, used_at);
        if region.is_none() {
            self.stop(used_at, "macros expand to too much text");
        }
        let shift = region.map_or(0, |start| start.wrapping_sub(body.start));
        definition.body.iter().map(move |&token| Token {
            span: Span {
                start: token.span.start.wrapping_add(shift),
                end: token.span.end.wrapping_add(shift),
            },
            ..token
        })
    }

    /// Joins the token at `right`, if there is one, to the token before it.
    fn paste(&mut self, tokens: &mut Vec<Token>, right: usize, span: Span) {
        let Some(&[first, second]) = tokens.get(right - 1..=right) else { return };
        let text = [self.text(first), self.text(second)].concat();
        let (kind, len) = lexer::scan(&text);
        if len < text.len() || matches!(kind, Kind::LineComment | Kind::BlockComment) {
            return self.error(span, format!("pasting forms `{text}`, which is not one token"));
        }
        tokens.remove(right);
        tokens[right - 1] = self.made_token(kind, &text, span);
        set_spacing(&mut tokens[right - 1], first);
    }

    fn made_token(&mut self, kind: Kind, text: &str, span: Span) -> Token {
        self.spend_text(text.len(), span);
        Token::new(kind, lexer::intern(kind, text, self.symbols), span)
    }

    fn expand_built_in(&mut self, built_in: BuiltIn, call: &Invocation) -> Option<Token> {
        let number = match built_in {
            BuiltIn::File => {
                self.recording.iter_mut().for_each(|recording| recording.shows_paths = true);
                let name = literal::quote(self.sources.locate(call.span)?.name);
                return Some(self.made_token(Kind::String, &name, call.span));
            }
            BuiltIn::Pragma => {
                self.pragma_operator(call);
                return None;
            }
            BuiltIn::Line => self.sources.locate(call.span)?.line,
            BuiltIn::Counter => {
                self.counter += 1;
                self.counter - 1
            }
            BuiltIn::HasInclude => self.has_include(&call.tokens, call.span).into(),
            BuiltIn::HasFeature => self.has_feature(&call.tokens).into(),
            BuiltIn::HasExtension => 0,
        };
        Some(self.made_token(Kind::Number, &number.to_string(), call.span))
    }

    fn has_feature(&mut self, name: &[Token]) -> bool {
        let spirv = self.symbols.intern("__spirv__");
        self.spell(name) == "hlsl_vk_buffer_pointer" && self.test_macro(spirv).is_some()
    }

    fn pragma_operator(&mut self, call: &Invocation) {
        let [string @ Token { kind: Kind::String, .. }] = self.expand_list(&call.tokens)[..] else {
            return self.error(call.span, "`_Pragma` takes one string");
        };
        let text = literal::unquote(self.text(string)).into_owned();
        if self.spend_text(text.len(), call.span) {
            let mut lexer = Lexer::new(text.into(), 0);
            let tokens = std::iter::from_fn(|| lexer.next_in_line(self.symbols));
            let line: Vec<_> = tokens.map(|token| Token { span: call.span, ..token }).collect();
            self.pragma(&line, call.span);
        }
    }
}

/// Takes a `(`, and the tokens up to its `)`. Gives those between the two.
fn parenthesised(tokens: &mut dyn Iterator<Item = Token>) -> Option<Vec<Token>> {
    tokens.next().filter(|first| first.kind == Kind::OpenParen)?;
    let (mut inside, mut depth) = (Vec::new(), 0);
    loop {
        let token = tokens.next()?;
        match token.kind {
            Kind::CloseParen if depth == 0 => return Some(inside),
            Kind::CloseParen => depth -= 1,
            Kind::OpenParen => depth += 1,
            _ => {}
        }
        inside.push(token);
    }
}

/// Gives `token` the spacing of the token whose place it takes.
fn set_spacing(token: &mut Token, replaced: Token) {
    token.flags = (token.flags - Flags::SPACING) | (replaced.flags & Flags::SPACING);
}
