//! The table of macros, and `#define`.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Preprocessor;
use crate::token::{Flags, Kind, Token};
use crate::{Diagnostic, Span, Symbol, Symbols};

/// The operator of a variadic macro whose tokens count only if there are variable arguments.
pub const OPTIONAL: &str = "__VA_OPT__";

pub struct Macro {
    pub name: Token,
    /// How many parameters a function-like macro has, `...` included.
    pub parameters: Option<usize>,
    pub is_variadic: bool,
    /// The replacement tokens, in which each use of a parameter is a [`Kind::Parameter`].
    pub body: Vec<Token>,
    pub built_in: Option<BuiltIn>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum BuiltIn {
    File,
    Line,
    Counter,
    Pragma,
    HasInclude,
    /// Asks about a feature of the language.
    HasFeature,
    /// Asks about one of Clang's attributes or built-in functions, none of which we have.
    HasExtension,
}

const BUILT_INS: &[(&str, BuiltIn, Option<usize>)] = &[
    ("__FILE__", BuiltIn::File, None),
    ("__LINE__", BuiltIn::Line, None),
    ("__COUNTER__", BuiltIn::Counter, None),
    ("_Pragma", BuiltIn::Pragma, Some(1)),
    ("__has_include", BuiltIn::HasInclude, Some(1)),
    ("__has_attribute", BuiltIn::HasExtension, Some(1)),
    ("__has_builtin", BuiltIn::HasExtension, Some(1)),
    ("__has_cpp_attribute", BuiltIn::HasExtension, Some(1)),
    ("__has_extension", BuiltIn::HasFeature, Some(1)),
    ("__has_feature", BuiltIn::HasFeature, Some(1)),
];

/// The macros that are defined, and those being expanded, both indexed by symbol.
#[derive(Default)]
pub struct Macros {
    definitions: Vec<Option<Arc<Macro>>>,
    is_expanding: Vec<bool>,
}

impl Macros {
    pub fn built_in(symbols: &mut Symbols) -> Self {
        let mut macros = Self::default();
        for &(name, built_in, parameters) in BUILT_INS {
            let name = Token::new(Kind::Name, symbols.intern(name), Span::NONE);
            macros.define(Macro {
                name,
                parameters,
                is_variadic: false,
                body: Vec::new(),
                built_in: Some(built_in),
            });
        }
        macros
    }

    #[inline]
    pub fn get(&self, name: Symbol) -> Option<&Arc<Macro>> {
        self.definitions.get(name.index())?.as_ref()
    }

    pub fn set(&mut self, name: Symbol, definition: Option<Arc<Macro>>) {
        *entry(&mut self.definitions, name) = definition;
    }

    pub fn take(&mut self, name: Symbol) -> Option<Arc<Macro>> {
        self.definitions.get_mut(name.index())?.take()
    }

    pub fn is_expanding(&self, name: Symbol) -> bool {
        self.is_expanding.get(name.index()) == Some(&true)
    }

    pub fn set_expanding(&mut self, name: Symbol, is_expanding: bool) {
        *entry(&mut self.is_expanding, name) = is_expanding;
    }

    fn define(&mut self, definition: Macro) {
        self.set(definition.name.symbol, Some(Arc::new(definition)));
    }
}

fn entry<T: Default>(table: &mut Vec<T>, name: Symbol) -> &mut T {
    if name.index() >= table.len() {
        table.resize_with(name.index() + 1, T::default);
    }
    &mut table[name.index()]
}

impl Macro {
    pub fn body_span(&self) -> Span {
        self.body.first().zip(self.body.last()).map_or(Span::NONE, |(first, last)| first.span.to(last.span))
    }

    /// The symbols in its body.
    pub fn symbols(&self) -> impl Iterator<Item = Symbol> {
        self.body.iter().filter(|token| token.kind != Kind::Parameter).map(|token| token.symbol)
    }

    /// The same macro with other numbers for its symbols.
    pub fn renumbered(&self, mut renumber: impl FnMut(Symbol) -> Symbol) -> Self {
        let mut token = |&token: &Token| match token.kind {
            Kind::Parameter => token,
            _ => Token { symbol: renumber(token.symbol), ..token },
        };
        Self { name: token(&self.name), body: self.body.iter().map(token).collect(), ..*self }
    }

    /// Whether `other`, whose symbols `translate` leads to, expands to the same tokens at the same distances.
    pub fn is_spelled_as(&self, other: &Self, translate: impl Fn(Symbol) -> Option<Symbol>) -> bool {
        let (start, other_start) = (self.body_span().start, other.body_span().start);
        let shape = |token: &Token, start| {
            (token.kind, token.flags, token.span.start - start, token.span.end - start)
        };
        let is_alike = |(own, other): (&Token, &Token)| {
            let symbol = if own.kind == Kind::Parameter { Some(own.symbol) } else { translate(own.symbol) };
            symbol == Some(other.symbol) && shape(own, start) == shape(other, other_start)
        };
        (self.parameters, self.is_variadic, self.built_in, self.body.len())
            == (other.parameters, other.is_variadic, other.built_in, other.body.len())
            && self.body.iter().zip(&other.body).all(is_alike)
    }

    /// Whether defining `other` in its place changes nothing.
    fn is_same_as(&self, other: &Self) -> bool {
        let meaning = |token: &Token| (token.kind, token.symbol);
        (self.parameters, self.is_variadic, self.built_in)
            == (other.parameters, other.is_variadic, other.built_in)
            && self.body.iter().map(meaning).eq(other.body.iter().map(meaning))
    }
}

impl Preprocessor<'_, '_> {
    pub(super) fn define(&mut self, directive: Span) {
        let line = self.read_line();
        let definition = match definition(&line, directive, self.symbols) {
            Ok(definition) => definition,
            Err(error) => return self.report(error),
        };
        let name = definition.name;
        if let Some(old) = self.test_macro(name.symbol).filter(|old| !old.is_same_as(&definition)).cloned() {
            let message = format!("the macro `{}` is redefined", self.text(name));
            let warning = Diagnostic::warning(name.span, "macro-redefined", message);
            self.report(warning.note(old.name.span, "the previous definition is here"));
        }
        self.note_change(name.symbol);
        self.macros.define(definition);
    }
}

fn definition(mut line: &[Token], directive: Span, symbols: &mut Symbols) -> Result<Macro, Diagnostic> {
    let is_name = |token: &&Token| token.kind == Kind::Name && token.text(symbols) != "defined";
    let Some(&name) = line.split_off_first().filter(is_name) else {
        return Err(Diagnostic::error(directive, "expected the name of a macro after `#define`"));
    };
    let mut definition =
        Macro { name, parameters: None, is_variadic: false, body: Vec::new(), built_in: None };
    let mut positions = FxHashMap::default();
    if let [open @ Token { kind: Kind::OpenParen, .. }, rest @ ..] = line
        && !open.flags.contains(Flags::AFTER_SPACE)
    {
        let Some(close) = rest.iter().position(|token| token.kind == Kind::CloseParen) else {
            return Err(Diagnostic::error(open.span, "the macro's parameters have no closing `)`"));
        };
        (positions, definition.is_variadic) = parameters(&rest[..close], open.span, symbols)?;
        definition.parameters = Some(positions.len());
        line = &rest[close + 1..];
    }
    let mark_parameter = |&token: &Token| match positions.get(&token.symbol) {
        Some(&position) => Token { kind: Kind::Parameter, symbol: Symbol::new(position), ..token },
        None => token,
    };
    definition.body = line.iter().map(mark_parameter).collect();
    check_operators(&definition, symbols)?;
    Ok(definition)
}

/// The position of each parameter, and whether the last is variadic.
fn parameters(
    tokens: &[Token],
    open: Span,
    symbols: &mut Symbols,
) -> Result<(FxHashMap<Symbol, usize>, bool), Diagnostic> {
    let mut positions = FxHashMap::default();
    let mut is_variadic = false;
    for parameter in tokens.split(|token| token.kind == Kind::Comma).filter(|_| !tokens.is_empty()) {
        let span = parameter.first().map_or(open, |first| first.span);
        let name = match parameter {
            _ if is_variadic => {
                return Err(Diagnostic::error(span, "`...` must be the macro's last parameter"));
            }
            [Token { kind: Kind::Ellipsis, .. }] => symbols.intern("__VA_ARGS__"),
            [name] | [name, Token { kind: Kind::Ellipsis, .. }] if name.kind == Kind::Name => name.symbol,
            _ => return Err(Diagnostic::error(span, "expected the name of a macro parameter")),
        };
        is_variadic = parameter.iter().any(|token| token.kind == Kind::Ellipsis);
        if positions.insert(name, positions.len()).is_some() {
            return Err(Diagnostic::error(span, "the macro already has a parameter of this name"));
        }
    }
    Ok((positions, is_variadic))
}

/// Checks that each `#` and `##` has its operands.
fn check_operators(definition: &Macro, symbols: &Symbols) -> Result<(), Diagnostic> {
    for (index, token) in definition.body.iter().enumerate() {
        let next = definition.body.get(index + 1).map(|next| next.kind);
        let is_optional = |next: &Token| next.kind == Kind::Name && next.text(symbols) == OPTIONAL;
        let message = match token.kind {
            Kind::Hash
                if definition.is_variadic && definition.body.get(index + 1).is_some_and(is_optional) =>
            {
                continue;
            }
            Kind::Paste if index == 0 || next.is_none() => "`##` cannot be at either end of a macro",
            Kind::Hash if definition.parameters.is_some() && next != Some(Kind::Parameter) => {
                "`#` must be followed by a parameter of the macro"
            }
            _ => continue,
        };
        return Err(Diagnostic::error(token.span, message));
    }
    Ok(())
}
