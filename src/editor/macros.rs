//! Macros, read off the text: a macro's name means that macro wherever it stands.

use std::path::Path;
use std::sync::Arc;

use frontend::{Lexeme, lexemes};
use indexmap::IndexMap;

use super::site::Site;
use super::survey::Survey;

pub struct MacroDefinition {
    pub name: String,
    /// Where the macro's name stands in its `#define`.
    pub site: Site,
    /// The whole `#define`.
    pub text: String,
}

/// The text and the tokens of each file, once.
fn tokens(survey: &Survey) -> impl Iterator<Item = (&Arc<Path>, &str, Vec<Lexeme>)> {
    let files = IndexMap::<_, _>::from_iter(survey.files());
    files.into_iter().map(|(path, file)| (path, &*file.text, lexemes(file.text.clone())))
}

/// Every `#define` that no conditional leaves out.
pub fn definitions(survey: &Survey) -> Vec<MacroDefinition> {
    let mut found = Vec::new();
    for (path, text, tokens) in tokens(survey) {
        let skipped = survey.skipped_in(path);
        for line in tokens.chunk_by(|_, next| !next.starts_line) {
            let ([hash, directive, name, ..], Some(last)) = (line, line.last()) else { continue };
            let spell = |token: &Lexeme| &text[token.bytes.clone()];
            if [hash, directive].map(spell) == ["#", "define"]
                && !skipped.iter().any(|it| it.contains(&hash.bytes.start))
            {
                let site = Site { path: path.clone(), bytes: name.bytes.clone() };
                let text = text[hash.bytes.start..last.bytes.end].into();
                found.push(MacroDefinition { name: spell(name).into(), site, text });
            }
        }
    }
    found
}

/// Each place where `name` is written, in code or in a directive.
pub fn mentions(survey: &Survey, name: &str) -> Vec<Site> {
    let in_file = |(path, text, tokens): (&Arc<Path>, &str, Vec<Lexeme>)| {
        let named = tokens.into_iter().filter(|token| text[token.bytes.clone()] == *name);
        Vec::from_iter(named.map(|token| Site { path: path.clone(), bytes: token.bytes }))
    };
    tokens(survey).flat_map(in_file).collect()
}
