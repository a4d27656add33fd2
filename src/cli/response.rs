//! Response files, and the quoting that they share with the lines of a batch.

use std::path::{Path, PathBuf};

use crate::files::decode;
use crate::{FileSystem, Files};

/// The most `@files` that one command line may read, which ends one that names itself.
const MAX_RESPONSE_FILES: usize = 100;

/// A command line in which each `@file` has been replaced by the words in that file.
#[derive(Default)]
pub struct Expanded {
    pub words: Vec<String>,
    pub response_files: Vec<PathBuf>,
}

pub fn expand(mut waiting: Vec<String>) -> Result<Expanded, String> {
    waiting.reverse();
    let mut expanded = Expanded::default();
    while let Some(argument) = waiting.pop() {
        let Some(path) = argument.strip_prefix('@') else {
            expanded.words.push(argument);
            continue;
        };
        expanded.response_files.push(path.into());
        if expanded.response_files.len() > MAX_RESPONSE_FILES {
            return Err(format!("more than {MAX_RESPONSE_FILES} response files; does `{path}` name itself?"));
        }
        let bytes =
            FileSystem.read(Path::new(path)).map_err(|error| format!("cannot read `{path}`: {error}"))?;
        let mut all = Vec::new();
        for (number, line) in (1..).zip(decode(&bytes).lines()) {
            all.extend(words(line).map_err(|problem| format!("on line {number} of `{path}`, {problem}"))?);
        }
        waiting.extend(all.into_iter().rev());
    }
    Ok(expanded)
}

/// Splits a line as Windows splits a command line: double quotes group words, and backslashes are themselves unless
/// a quote follows them. Then each pair is one backslash, and one left over makes the quote a plain character.
/// A line that starts with `#` is a comment.
pub fn words(line: &str) -> Result<Vec<String>, &'static str> {
    let mut words = Vec::new();
    if line.trim_start().starts_with('#') {
        return Ok(words);
    }
    let (mut word, mut is_quoted, mut backslashes) = (None::<String>, false, 0_usize);
    for character in line.chars() {
        match character {
            '"' => {
                let word = word.get_or_insert_default();
                word.truncate(word.len() - backslashes.div_ceil(2));
                if backslashes % 2 == 1 { word.push('"') } else { is_quoted = !is_quoted }
            }
            _ if character.is_whitespace() && !is_quoted => words.extend(word.take()),
            _ => word.get_or_insert_default().push(character),
        }
        backslashes = if character == '\\' { backslashes + 1 } else { 0 };
    }
    match is_quoted {
        true if line.contains("\\\"") => {
            Err("a quotation mark is not closed; a backslash before one must be doubled")
        }
        true => Err("a quotation mark is not closed"),
        false => Ok(words.into_iter().chain(word).collect()),
    }
}

#[cfg(test)]
mod tests {
    use super::words;

    #[test]
    fn backslashes_are_special_only_before_a_quote() {
        assert_eq!(words(r#"-I "C:\a b\\" -D FOG"#).unwrap(), ["-I", r"C:\a b\", "-D", "FOG"]);
        assert_eq!(
            words(r#"\\host\x\ -DS=\"a\" "" a\\\"b"#).unwrap(),
            [r"\\host\x\", "-DS=\"a\"", "", r#"a\"b"#]
        );
        assert!(words(r#"-I "C:\inc\" -D FOG"#).unwrap_err().contains("doubled"));
        assert!(words(r#"-E "main -D FOG"#).is_err());
        assert_eq!(words(r#"  # it's "open"#).unwrap(), [""; 0]);
    }
}
