//! `IDxcIncludeHandler`: the paths that a client's handler is asked for, and the handler that reads the disk.

use std::path::{MAIN_SEPARATOR, MAIN_SEPARATOR_STR, Path};

use hlslc::{FileSystem, Files};

use crate::abi::{Fallible, HResult, Out, WideText};
use crate::blob::{self, Blob};
use crate::client::{Com, HandlerMethods, Interface};
use crate::ids;
use crate::object::{ComClass, Face, View, view};

/// Asks `handler` for a file. Without a handler there are no files.
pub fn load(handler: Option<&Interface<HandlerMethods>>, path: &Path) -> Option<Vec<u8>> {
    handler?.load(&spell(&path.to_string_lossy())).map(|blob| blob::text_of(&blob))
}

/// A path as DXC spells it, since handlers look files up by the very string: with the system's separators, none of
/// them doubled but at the start, and after `./` if it is relative. `.` and `..` stay.
fn spell(path: &str) -> String {
    let path = path.replace(['/', '\\'], MAIN_SEPARATOR_STR);
    let names = path.trim_start_matches(MAIN_SEPARATOR);
    let leading = &path[..path.len() - names.len()];
    let names = Vec::from_iter(names.split(MAIN_SEPARATOR).filter(|name| !name.is_empty()));
    let is_anchored = match (leading.len(), &names[..]) {
        (0, [first, _, ..]) => matches!(first.as_bytes(), b"." | [_, b':']),
        (0, _) => false,
        // On Windows, only a network path counts as absolute without a drive.
        (separators, _) => separators > 1 || !cfg!(windows),
    };
    let start = if is_anchored { leading.into() } else { format!(".{MAIN_SEPARATOR}") };
    start + &names.join(MAIN_SEPARATOR_STR)
}

/// A blob of the file at `path`, which is in `code_page` if that is given.
pub fn read_file(path: WideText, code_page: Option<u32>) -> Fallible<Com> {
    let path = path.read().ok_or(HResult::POINTER)?;
    Ok(Blob::owning(FileSystem.read(Path::new(&path))?, code_page))
}

pub struct DiskHandler;

impl ComClass for DiskHandler {
    const VIEWS: &'static [View] = &[view!([ids::INCLUDE_HANDLER], [load_source])];
}

extern "system" fn load_source(_this: &Face<DiskHandler>, path: WideText, out: Out<Option<Com>>) -> HResult {
    out.answer(HResult::POINTER, || read_file(path, None))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_joined_but_not_simplified() {
        let rows = [
            ("a.h", "./a.h"),
            ("./fx/./a.h", "./fx/./a.h"),
            ("../fx//lib\\..\\a.h", "./../fx/lib/../a.h"),
            ("C:/game\\a.h", "C:/game/a.h"),
            ("\\\\server\\a.h", "//server/a.h"),
            ("/game/a.h", if cfg!(windows) { "./game/a.h" } else { "/game/a.h" }),
        ];
        for (path, expected) in rows {
            assert_eq!(spell(path), expected.replace('/', MAIN_SEPARATOR_STR));
        }
    }
}
