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
        Question { unit, cursor, survey: Survey::new(unit) }
    }
}
