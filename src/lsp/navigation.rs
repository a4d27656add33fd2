//! The file that a line includes, the outline, and the text that conditionals leave out.

use std::path::Path;

use frontend::Span;
use serde_json::{Value, json};

use super::protocol::{LineIndex, kind_codes};
use crate::editor::cursor::Cursor;
use crate::editor::declarations::{self, Declared};
use crate::editor::site::Site;
use crate::editor::survey::Survey;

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
                "kind": kind_codes(declared.kind).0,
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
