//! The questions that C++'s grammar cannot answer from one token: declaration or expression, cast or
//! parentheses, template arguments or less-than. Each takes a token's index and consumes nothing.

use super::ParseState;
use super::scope::{Qualifier, WordKind};
use crate::ast::Path;
use crate::token::{Kind, Token};

/// The most tokens to search for the `>` that closes a `<`.
const MAX_ANGLED_TOKENS: usize = 1024;

/// Decides whether the `<` after the name at an index opens template arguments.
type ArgumentTest<'t> = fn(&mut ParseState<'t>, WordKind, usize) -> bool;

impl<'t> ParseState<'t> {
    /// The token at `index`, or [`Kind::End`] past the last.
    #[inline]
    pub fn token(&self, index: usize) -> Token {
        self.tokens.get(index).copied().unwrap_or_else(|| self.tokens[self.tokens.len() - 1])
    }

    #[inline]
    pub fn kind(&self, index: usize) -> Kind {
        self.tokens.get(index).map_or(Kind::End, |token| token.kind)
    }

    pub fn resolve(&mut self, path: Path) -> WordKind {
        self.scopes.resolve(path, &self.ast[path.segments], self.symbols)
    }

    /// Whether the token at `index` is a modifier. A word such as `sample` is one when more of a type or a declarator
    /// follows it.
    #[inline]
    pub fn is_modifier(&self, index: usize) -> bool {
        let token = self.token(index);
        token.kind == Kind::Modifier
            || (!token.modifier().is_empty()
                && matches!(
                    self.kind(index + 1),
                    Kind::Name | Kind::Modifier | Kind::Struct | Kind::Typename
                ))
    }

    fn starts_with_type_keyword(&self, index: usize) -> bool {
        use Kind::{Class, Decltype, Enum, Interface, Struct, Typename};
        self.is_modifier(index)
            || matches!(self.kind(index), Struct | Class | Interface | Enum | Typename | Decltype)
    }

    pub fn starts_declaration(&mut self, index: usize) -> bool {
        use Kind::{Cbuffer, Namespace, StaticAssert, Tbuffer, Template, Typedef, Using};
        self.starts_with_type_keyword(index)
            || matches!(self.kind(index), Typedef | Using | StaticAssert | Template | Namespace | Cbuffer | Tbuffer)
            // Two names in a row can be nothing else, even if the first is no type that we know.
            || self.skip_path(index, Self::takes_arguments).is_some_and(|(meaning, end)| match self.kind(end) {
                Kind::Name | Kind::Modifier => true,
                Kind::OpenParen => false,
                _ => matches!(meaning, WordKind::Type(_)),
            })
    }

    /// Whether a type starts here, and not an expression such as `float(x)`.
    pub fn starts_type(&mut self, index: usize) -> bool {
        self.starts_with_type_keyword(index) || self.starts_named_type(index, Self::takes_arguments)
    }

    fn starts_named_type(&mut self, index: usize, test: ArgumentTest<'t>) -> bool {
        matches!(self.skip_path(index, test), Some((WordKind::Type(_), end)) if self.kind(end) != Kind::OpenParen)
    }

    /// Whether the `(` at `open` starts a cast. `(a) b` does, even if `a` is no type that we know.
    pub fn starts_cast(&mut self, open: usize) -> bool {
        self.starts_type(open + 1)
            || self.skip_path(open + 1, Self::takes_arguments).is_some_and(|(_, end)| {
                self.kind(end) == Kind::CloseParen && matches!(self.kind(end + 1), Kind::Name | Kind::Number)
            })
    }

    /// Whether template arguments follow the name at `index` in an expression.
    ///
    /// Built-in templates and members are not known here, so for a name that looks like a value the
    /// arguments decide: a comparison never goes on with a type, and `a < b > (c)` is never meant as one.
    #[inline]
    pub fn takes_arguments(&mut self, meaning: WordKind, index: usize) -> bool {
        self.kind(index + 1) == Kind::Less
            && (meaning != WordKind::Value
                || self.starts_with_type_keyword(index + 2)
                || (self.kind(index + 3) == Kind::Greater && self.kind(index + 4) == Kind::OpenParen)
                || self.starts_named_type(index + 2, |state, meaning, index| {
                    meaning != WordKind::Value && state.kind(index + 1) == Kind::Less
                }))
    }

    /// The meaning to assume for the name at `index`, which follows a `.`.
    pub fn guess_member(&mut self, index: usize) -> WordKind {
        let is_template = self.kind(index + 1) == Kind::Less
            && self.scopes.is_ever_template(self.token(index).symbol, self.symbols)
            && self.skip_angled(index + 1).is_some_and(|end| self.kind(end) == Kind::OpenParen);
        if is_template { WordKind::Template } else { WordKind::Value }
    }

    /// Whether an `if` whose condition declares nothing stands at `index`, after any attributes.
    pub fn continues_if_chain(&mut self, mut index: usize) -> bool {
        let mut brackets = 0;
        while brackets > 0 || self.kind(index) == Kind::OpenBracket {
            match self.kind(index) {
                Kind::OpenBracket => brackets += 1,
                Kind::CloseBracket => brackets -= 1,
                Kind::Semicolon | Kind::End => return false,
                _ => {}
            }
            index += 1;
        }
        self.kind(index) == Kind::If && !self.starts_declaration(index + 2)
    }

    /// The meaning of the path at `index`, and the index after it.
    #[inline]
    fn skip_path(
        &mut self,
        mut index: usize,
        takes_arguments: ArgumentTest<'t>,
    ) -> Option<(WordKind, usize)> {
        let mut qualifier = Qualifier::None;
        if self.kind(index) == Kind::Scope {
            (qualifier, index) = (Qualifier::GLOBAL, index + 1);
        }
        loop {
            let name = Some(self.token(index)).filter(|name| name.kind == Kind::Name)?.symbol;
            let meaning = self.scopes.look_up(qualifier, name, self.symbols);
            index =
                if takes_arguments(self, meaning, index) { self.skip_angled(index + 1)? } else { index + 1 };
            if self.kind(index) != Kind::Scope {
                return Some((meaning, index));
            }
            (qualifier, index) = (Qualifier::of(name, meaning), index + 1);
        }
    }

    /// The index after the `>` that matches the `<` at `open`.
    fn skip_angled(&self, open: usize) -> Option<usize> {
        let (mut angles, mut brackets) = (0, 0u32);
        for index in open..open + MAX_ANGLED_TOKENS {
            match self.kind(index) {
                Kind::OpenParen | Kind::OpenBracket => brackets += 1,
                Kind::CloseParen | Kind::CloseBracket => brackets = brackets.checked_sub(1)?,
                Kind::Semicolon | Kind::OpenBrace | Kind::CloseBrace | Kind::End => return None,
                Kind::Less if brackets == 0 && self.kind(index - 1) == Kind::Name => angles += 1,
                Kind::Greater | Kind::ShiftRight if brackets == 0 => angles -= 1,
                _ => {}
            }
            if angles == 0 {
                return Some(index + 1);
            }
        }
        None
    }
}
