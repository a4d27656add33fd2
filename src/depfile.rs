//! The dependencies of an output, in the syntax that both Make and Ninja read.

use std::path::Path;

/// The rule of `-M`.
pub fn make_rule<'a>(target: &Path, sources: impl Iterator<Item = &'a Path>) -> String {
    sources.fold(escape(target) + ":", |rule, source| rule + " \\\n  " + &escape(source)) + "\n"
}

fn escape(path: &Path) -> String {
    let path = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    // Make and Ninja know the colon of a drive for what it is.
    let (drive, rest) = path.split_at(if cfg!(windows) { path.find(":/").map_or(0, |at| at + 1) } else { 0 });
    let special = ['#', ' ', ':'];
    let rest =
        special.iter().fold(rest.replace("\\ ", "\\\\ "), |rest, c| rest.replace(*c, &format!("\\{c}")));
    [drive, &rest].concat().replace('$', "$$")
}
