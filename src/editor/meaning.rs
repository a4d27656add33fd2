//! Which macro or declaration the word at a cursor stands for.

use frontend::Span;

use super::cursor::{Cursor, Prefix};
use super::declarations::{self, Declared};
use super::macros::{self, MacroDefinition};
use super::references;
use super::site::Site;
use super::survey::Survey;

/// What the word at a cursor stands for.
pub enum Meaning {
    Macro(Vec<MacroDefinition>),
    /// The names in these declarations. There are none for a word that is built in or unknown.
    Declared(Vec<Span>),
}

impl Meaning {
    pub fn at(survey: &Survey, cursor: &Cursor) -> Meaning {
        let word = cursor.word().map_or("", |(word, _)| word);
        let checked = references::definitions_at(survey, cursor);
        if !checked.is_empty() {
            return Meaning::Declared(checked);
        }
        let macros = Vec::from_iter(macros::definitions(survey).into_iter().filter(|it| it.name == word));
        if macros.is_empty() {
            Meaning::Declared(by_name(survey, cursor, word))
        } else {
            Meaning::Macro(macros)
        }
    }

    pub fn sites(&self, survey: &Survey) -> Vec<Site> {
        match self {
            Meaning::Macro(macros) => macros.iter().map(|definition| definition.site.clone()).collect(),
            Meaning::Declared(names) => names.iter().filter_map(|&name| survey.spelling(name)).collect(),
        }
    }
}

/// What a word may mean that the checker has not resolved: a declaration's own name, or one in a statement that has
/// an error or in a template that nothing uses.
fn by_name(survey: &Survey, cursor: &Cursor, word: &str) -> Vec<Span> {
    use declarations::NameKind::{Field, Method};
    let is_member = matches!(cursor.prefix(), Prefix::Object(_));
    let locals = references::locals_at(survey, cursor);
    if let Some(local) = locals.iter().rfind(|it| !is_member && survey.program.symbols.text(it.name) == word)
    {
        return vec![local.span];
    }
    let all = declarations::all(survey);
    let mut named = declarations::flatten(&all);
    named.retain(|declared| declared.name == word);
    let is_here = |declared: &&&Declared| {
        survey.spelling(declared.name_span).is_some_and(|site| site.touches(&cursor.path, cursor.byte))
    };
    match named.iter().find(is_here) {
        Some(itself) => vec![itself.name_span],
        None => named
            .iter()
            .filter(|it| matches!(it.kind, Field | Method) == is_member)
            .map(|it| it.name_span)
            .collect(),
    }
}
