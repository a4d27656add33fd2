//! Going to a definition, finding references, the outline, and the text that conditionals leave out.

use std::path::Path;

use frontend::Span;
use serde_json::{Value, json};

use super::cursor::{Cursor, Prefix};
use super::declarations::{self, Declared};
use super::macros::{self, MacroDefinition};
use super::protocol::LineIndex;
use super::references;
use super::survey::Survey;
use super::workspace::Site;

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

/// The start of the file that the cursor's line includes.
pub fn included_file(survey: &Survey, cursor: &Cursor) -> Option<Site> {
    let start = cursor.text[..cursor.byte].rfind('\n').map_or(0, |at| at + 1);
    let line = cursor.text[start..].lines().next()?;
    let operand = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?;
    let is_on_line =
        |site: Site| *site.path == cursor.path && (start..=start + line.len()).contains(&site.bytes.start);
    let entered = survey.files().find(|(_, file)| survey.site(file.included_at).is_some_and(is_on_line));
    // A guard may have spared this line the entering of a file that an earlier one included.
    let name = operand.split(['"', '<', '>']).nth(1).unwrap_or_default().replace('\\', "/");
    let name = name.trim_start_matches(['.', '/']);
    let (path, _) =
        entered.or_else(|| survey.files().find(|(path, _)| !name.is_empty() && path.ends_with(name)))?;
    Some(Site { path: path.clone(), bytes: 0..0 })
}

/// The protocol's tree of what `path` declares.
pub fn outline(survey: &Survey, path: &Path, lines: &LineIndex) -> Value {
    fn symbols(
        declarations: &[Declared],
        site: &dyn Fn(Span) -> Option<Site>,
        lines: &LineIndex,
    ) -> Vec<Value> {
        let symbol = |declared: &Declared| {
            let children = symbols(&declared.members, site, lines);
            let Some((name, whole)) = site(declared.name_span).zip(site(declared.span)) else {
                return children;
            };
            let whole = whole.bytes.start.min(name.bytes.start)..whole.bytes.end.max(name.bytes.end);
            vec![json!({
                "name": declared.name,
                "detail": declared.heading,
                "kind": declared.kind.codes().0,
                "range": lines.range(&whole),
                "selectionRange": lines.range(&name.bytes),
                "children": children,
            })]
        };
        declarations.iter().flat_map(symbol).collect()
    }
    let site = |span| survey.site(span).filter(|site| *site.path == *path);
    symbols(&declarations::all(survey), &site, lines).into()
}

/// The protocol's semantic tokens that make each line which a conditional leaves out a comment.
pub fn inactive_lines(survey: &Survey, path: &Path, lines: &LineIndex) -> Value {
    const COMMENT: usize = 0;
    let (mut data, mut previous) = (Vec::new(), 0);
    for skipped in survey.skipped_in(path) {
        // Its first and last lines are directives.
        let [(first, _), (last, _)] = [skipped.start, skipped.end].map(|byte| lines.position(byte));
        for line in first.max(previous) + 1..last {
            let (_, length) = lines.position(lines.line(line).end);
            if length > 0 {
                data.extend([line - std::mem::replace(&mut previous, line), 0, length, COMMENT, 0]);
            }
        }
    }
    json!({ "data": data })
}
