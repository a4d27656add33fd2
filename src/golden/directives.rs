//! Reads the comments in which a shader names its golden compilations.

use std::path::Path;

use super::listing::{Part, Stage, part_of_listing};
use crate::Files;

/// One listing in a golden file.
#[derive(Debug, PartialEq)]
#[non_exhaustive]
pub struct Compilation {
    /// The stage of the compilation that the listing shows.
    pub stage: Stage,
    /// Its flags, ending with a row of the matrix.
    pub flags: Vec<String>,
    /// How much of the listing is stored.
    pub part: Part,
}

impl Compilation {
    /// The line that heads its listing.
    pub fn title(&self) -> String {
        self.flags.iter().fold(self.stage.name().into(), |title, flag| title + " " + flag)
    }

    /// Compiles `shader`, and returns what its golden file should hold for this compilation, or else the errors.
    pub fn listing(&self, shader: impl AsRef<Path>, files: &dyn Files) -> Result<String, String> {
        part_of_listing(shader.as_ref(), self.stage, &self.flags, &self.part, files)
    }
}

/// The directives read so far.
#[derive(Default)]
struct Directives {
    compilations: Vec<Compilation>,
    /// Each row of the matrix, as `-D` flags.
    rows: Vec<Vec<String>>,
    part: Part,
}

/// Every compilation that `source` names, once for each row of its matrix. An error comes with its line.
pub fn compilations(source: &str) -> Result<Vec<Compilation>, (usize, String)> {
    let mut directives = Directives::default();
    for (number, line) in (1..).zip(source.lines()) {
        if let Some((name, text)) = directive(line).map_err(|message| (number, message))? {
            directives.read(name, text).map_err(|message| (number, message))?;
        }
    }
    if directives.rows.is_empty() {
        return Ok(directives.compilations);
    }
    let with_row = |row: &[String], plain: &Compilation| Compilation {
        stage: plain.stage,
        flags: [&plain.flags, row].concat(),
        part: plain.part.clone(),
    };
    let rows = directives.rows.iter();
    Ok(rows.flat_map(|row| directives.compilations.iter().map(move |plain| with_row(row, plain))).collect())
}

/// The name and the text of the directive on `line`. One that is written where none may stand is an error, since
/// its test would never run.
fn directive(line: &str) -> Result<Option<(&str, &str)>, String> {
    let opener = line.find("//").into_iter().chain(line.find("/*")).min();
    let (code, comment) = line.split_at(opener.unwrap_or(line.len()));
    let words = comment.trim_start_matches(['/', '*', '!']).split_once(':');
    match words.map(|(name, text)| (name.trim(), text)) {
        Some((name, _)) if name != "golden" && !name.starts_with("golden-") => Ok(None),
        Some((name, _)) if name.contains(' ') => Ok(None),
        Some((name, _)) if !code.trim().is_empty() || !comment.starts_with("//") => {
            Err(format!("`{name}:` must be in a `//` comment on a line of its own"))
        }
        found => Ok(found),
    }
}

impl Directives {
    fn read(&mut self, name: &str, text: &str) -> Result<(), String> {
        let words = shlex::split(text).ok_or("a quotation mark is not closed")?;
        match (name, words.as_slice()) {
            (_, []) => return Err(format!("`{name}:` needs something after it")),
            ("golden", _) => self.add_compilations(&words)?,
            ("golden-defines", _) => self.rows.extend(rows(&words)),
            ("golden-show", [word]) if word == "all" => self.part = Part::All,
            ("golden-show", [word]) if word == "code" => self.part = Part::Code,
            ("golden-show", _) => return Err("`golden-show:` takes `all` or `code`".into()),
            ("golden-lines", _) => self.part = Part::LinesWith(words),
            _ => {
                let known = "`golden`, `golden-defines`, `golden-show` and `golden-lines`";
                return Err(format!("`{name}` is not a directive; there are {known}"));
            }
        }
        Ok(())
    }

    fn add_compilations(&mut self, words: &[String]) -> Result<(), String> {
        // The first word is taken for a stage whatever it is, so that leaving the stage out is an error.
        let stage_count = 1 + words[1..].iter().take_while(|word| !word.starts_with(['-', '/'])).count();
        let (stages, flags) = words.split_at(stage_count);
        for stage in stages {
            self.compilations.push(Compilation {
                stage: stage.parse()?,
                flags: flags.into(),
                part: self.part.clone(),
            });
        }
        Ok(())
    }
}

/// Multiplies out definitions such as `A=1|2 B=x`.
fn rows(definitions: &[String]) -> Vec<Vec<String>> {
    definitions.iter().fold(vec![Vec::new()], |rows, definition| {
        let choices: Vec<String> = match definition.split_once('=') {
            Some((name, values)) => values.split('|').map(|value| format!("-D{name}={value}")).collect(),
            None => vec![format!("-D{definition}")],
        };
        rows.iter()
            .flat_map(|row| choices.iter().map(|choice| row.iter().chain([choice]).cloned().collect()))
            .collect()
    })
}

#[cfg(test)]
mod tests {
    use insta::assert_snapshot;

    use super::*;

    fn check(source: &str) -> String {
        match compilations(source) {
            Ok(found) => found.iter().map(|one| format!("{}: {:?}\n", one.title(), one.part)).collect(),
            Err((line, message)) => format!("{line}: {message}"),
        }
    }

    #[test]
    fn stages_rows_and_choices_multiply() {
        let source = "// The golden: ratio
            // golden: spirv dxil -T ps_6_0
            // golden-show: code
            /// golden : ir -T vs_6_0
            // golden-defines: A=1|2 FAST
            // golden-defines: 'A=float2(1, 2)'";
        assert_snapshot!(check(source), @r"
        spirv -T ps_6_0 -DA=1 -DFAST: All
        dxil -T ps_6_0 -DA=1 -DFAST: All
        ir -T vs_6_0 -DA=1 -DFAST: Code
        spirv -T ps_6_0 -DA=2 -DFAST: All
        dxil -T ps_6_0 -DA=2 -DFAST: All
        ir -T vs_6_0 -DA=2 -DFAST: Code
        spirv -T ps_6_0 -DA=float2(1, 2): All
        dxil -T ps_6_0 -DA=float2(1, 2): All
        ir -T vs_6_0 -DA=float2(1, 2): Code
        ");
    }

    #[test]
    fn mistakes_are_located() {
        assert_snapshot!(check("\n// golden: -T ps_6_0"), @"2: `-T` is not a stage; there are ast, ir, optimised-ir, spirv, dxil, amdgpu, diagnostics");
        assert_snapshot!(check("// golden-define: A"), @"1: `golden-define` is not a directive; there are `golden`, `golden-defines`, `golden-show` and `golden-lines`");
        assert_snapshot!(check("int x; // golden: ir"), @"1: `golden:` must be in a `//` comment on a line of its own");
        assert_snapshot!(check("/* golden: ir */"), @"1: `golden:` must be in a `//` comment on a line of its own");
        assert_snapshot!(check("// golden:"), @"1: `golden:` needs something after it");
        assert_snapshot!(check("// golden-lines: 'open"), @"1: a quotation mark is not closed");
    }
}
