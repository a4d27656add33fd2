//! Standard error, and whether to use colour.

use std::io::{self, IsTerminal, Write};

/// Writes to standard error. If that fails, there is nowhere to say so.
pub fn say(text: &str) {
    _ = io::stderr().write_all(text.as_bytes());
}

pub fn suits_colour(stream: &impl IsTerminal) -> bool {
    stream.is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}
