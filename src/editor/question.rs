//! A cursor, together with all that is known of the code around it.

use std::path::Path;

use super::cursor::Cursor;
use super::site::known_path;
use super::survey::{Survey, TranslationUnit};

/// A place in a file that an editor asks about.
pub struct Question<'a> {
    /// The unit through which the cursor's file is seen.
    pub(crate) unit: TranslationUnit<'a>,
    pub(crate) cursor: Cursor,
    pub(crate) survey: Survey,
}

impl<'a> Question<'a> {
    /// Asks about `byte` of the file at `path`, which is the unit's own or one that it includes.
    pub fn new(unit: TranslationUnit<'a>, path: &Path, byte: usize) -> Self {
        let cursor = Cursor::new(known_path(path), unit.text(path), byte);
        let survey = match cursor.closing_braces().as_str() {
            "" => Survey::new(unit),
            braces => Survey::with_text(unit, &cursor.path, &format!("{}{braces}", cursor.text)),
        };
        Question { unit, cursor, survey }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::editor::completions;
    use crate::{MemoryFiles, Options};

    #[test]
    fn names_complete_in_a_function_that_is_not_closed_yet() {
        for (end, expected) in [("1 + lo", "local"), ("t.", "Load"), ("if (true) { local.", "xy")] {
            let source = format!("Texture2D t; void f() {{ float2 local; {end}");
            let (path, options) = (Path::new("a.hlsl"), &Options::from_args(["-T", "ps_6_0"]).unwrap());
            let unit = TranslationUnit { path, options, files: &MemoryFiles::default().with(path, &*source) };
            let found = completions(&Question::new(unit, path, source.len()));
            assert!(found.iter().any(|it| it.name == expected), "{source}");
        }
    }
}
