//! The small text formats that build systems exchange with a compiler.

use std::fmt::Write;
use std::path::Path;
use std::time::Duration;

/// The words of a response file. Double quotes group them, `\"` is a quote, and any other backslash is
/// itself, as in a Windows path. A line that starts with `#` is a comment.
pub fn words(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    for line in text.lines().filter(|line| !line.trim_start().starts_with('#')) {
        let (mut word, mut is_quoted) = (None::<String>, false);
        let mut characters = line.chars().peekable();
        while let Some(character) = characters.next() {
            match character {
                '\\' if characters.next_if_eq(&'"').is_some() => word.get_or_insert_default().push('"'),
                '"' => (word, is_quoted) = (word.or(Some(String::new())), !is_quoted),
                _ if character.is_whitespace() && !is_quoted => words.extend(word.take()),
                _ => word.get_or_insert_default().push(character),
            }
        }
        words.extend(word);
    }
    words
}

/// A C array. Whatever cannot be in an identifier becomes `_`.
pub fn header(name: &str, bytes: &[u8]) -> String {
    let name = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    let prefix = if name.starts_with(|c: char| !c.is_numeric()) { "" } else { "_" };
    let mut text = format!("const unsigned char {prefix}{name}[] = {{");
    for (index, byte) in bytes.iter().enumerate() {
        _ = write!(text, "{}{byte:#04x},", if index % 12 == 0 { "\n  " } else { " " });
    }
    text + "\n};\n"
}

/// A rule that both Make and Ninja read.
pub fn make_rule<'a>(target: &Path, sources: impl Iterator<Item = &'a Path>) -> String {
    let escape = |path: &Path| {
        let path = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        // The colon of a drive is known for what it is.
        let (drive, rest) =
            path.split_at(if cfg!(windows) { path.find(":/").map_or(0, |at| at + 1) } else { 0 });
        let special = ['#', ' ', ':'];
        let rest =
            special.iter().fold(rest.replace("\\ ", "\\\\ "), |rest, c| rest.replace(*c, &format!("\\{c}")));
        [drive, &rest].concat().replace('$', "$$")
    };
    sources.fold(escape(target) + ":", |rule, source| rule + " \\\n  " + &escape(source)) + "\n"
}

/// The table of `-ftime-report`; nothing if no phase was timed.
pub fn timings(phases: &[(&str, Duration)]) -> String {
    let total = phases.iter().map(|&(_, time)| time).reduce(|sum, time| sum + time);
    let rows = phases.iter().copied().chain(total.map(|total| ("total", total)));
    rows.map(|(phase, time)| format!("{:>10.3} ms  {phase}\n", time.as_secs_f64() * 1000.0)).collect()
}
