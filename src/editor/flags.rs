//! The flags, for an editor that lists them.

use crate::options::flags::{FLAGS, Flag};

/// How each flag under a heading of `--help` is written, and what it does.
pub fn flags_under(heading: &str) -> Vec<(String, &'static str)> {
    let row = |Flag { names, values, help, .. }: &Flag| {
        let gap = if values.is_empty() || names[0].ends_with('=') { "" } else { " " };
        (format!("-{}{gap}{values}", names[0]), *help)
    };
    FLAGS.iter().filter(|(title, _)| *title == heading).flat_map(|(_, flags)| *flags).map(row).collect()
}
