//! Reads the page's Flags and Defines, and says which of the two boxes a mistake is in.

use hlslc::{Command, Diagnostic, Emit, Location, Options, Outputs};
use serde_json::{Value, json};

/// The headings of `--help` whose flags change what the page shows.
const HEADINGS: [&str; 5] = ["Target and language", "Vulkan", "Direct3D", "Libraries", "Diagnostics"];
/// The name of the text that `-D` stands for.
const PRELUDE: &str = "<command line>";

#[derive(Clone, Copy)]
pub enum InputBox {
    Flags,
    Defines,
}

impl InputBox {
    pub fn name(self) -> &'static str {
        match self {
            InputBox::Flags => "flags",
            InputBox::Defines => "defines",
        }
    }

    fn mistake(self, message: impl Into<String>) -> Mistake {
        Mistake { place: self, message: message.into() }
    }

    fn words(self, text: &str) -> Result<Vec<String>, Mistake> {
        // A shell would take the rest of the line for a comment.
        if text.split_whitespace().any(|word| word.starts_with('#')) && !text.contains(['"', '\'']) {
            return Err(self.mistake("`#` has no meaning here: a macro is written `NAME=value` in Defines"));
        }
        shlex::split(text).ok_or_else(|| self.mistake("a quote is not closed, or a backslash ends the text"))
    }
}

pub struct Mistake {
    pub place: InputBox,
    pub message: String,
}

pub struct Settings {
    pub options: Options,
    flags: Vec<String>,
    defines: Vec<String>,
}

/// What hover and completion go by while a box has a mistake.
impl Default for Settings {
    fn default() -> Self {
        let options = Options::from_args(["-T", "lib_6_8"]).expect("this is a profile");
        Settings { options, flags: Vec::new(), defines: Vec::new() }
    }
}

impl Settings {
    pub fn read(flags: &str, defines: &str) -> Result<Self, Mistake> {
        let (flags, defines) = (InputBox::Flags.words(flags)?, InputBox::Defines.words(defines)?);
        // The flags are read alone first, so that one which lacks its value does not take a define for it.
        check_flags(&flags).map_err(|message| InputBox::Flags.mistake(message))?;
        defines
            .iter()
            .try_for_each(|define| check_define(define))
            .map_err(|message| InputBox::Defines.mistake(message))?;
        let arguments =
            flags.iter().map(String::as_str).chain(defines.iter().flat_map(|define| ["-D", define]));
        let options =
            Options::from_args(arguments).map_err(|error| InputBox::Flags.mistake(error.to_string()))?;
        Ok(Settings { options, flags, defines })
    }

    /// The box whose text is at `location`, if that is in the `#define` of a macro which one of them gives.
    pub fn box_at(&self, location: &Location) -> Option<InputBox> {
        let line = location.line_text().filter(|_| location.file == PRELUDE)?;
        let name = macro_name(line.strip_prefix("#define ")?);
        if self.defines.iter().any(|define| macro_name(define) == name) {
            return Some(InputBox::Defines);
        }
        let gives_it = |flag: &String| macro_name(flag.strip_prefix("-D").unwrap_or(flag)) == name;
        self.flags.iter().any(gives_it).then_some(InputBox::Flags)
    }

    /// The box that a diagnostic is about. One with no place is about a flag if it or its help names one that is given.
    pub fn box_of(&self, diagnostic: &Diagnostic) -> Option<InputBox> {
        let text = format!("{} {}", diagnostic.message, diagnostic.help.as_deref().unwrap_or(""));
        let is_given =
            |word: &str| word.starts_with('-') && self.flags.iter().any(|flag| flag.starts_with(word));
        match &diagnostic.location {
            Some(location) => self.box_at(location),
            None => text.split([' ', '`', ',', ':', ';']).any(is_given).then_some(InputBox::Flags),
        }
    }
}

fn check_flags(flags: &[String]) -> Result<(), String> {
    let parsed = Command::parse(&Vec::from_iter(flags.iter().map(String::as_str)), |_| false);
    let command = parsed.map_err(|error| error.to_string().replace("; see --help", ""))?;
    match command.inputs.first() {
        Some(word) if word.contains('=') => Err(format!("`{word}` is not a flag: a macro goes in Defines")),
        Some(word) => {
            Err(format!("`{word}` is not a flag: flags start with `-`, and there is no file to name"))
        }
        None if command.outputs.prints_help => Err("the `?` beside this box lists the flags".into()),
        None if command.outputs != Outputs::default() || command.emit() != Emit::Shader => {
            Err("no flag chooses the output here: the panes show every stage, and their buttons download"
                .into())
        }
        None => Ok(()),
    }
}

fn check_define(define: &str) -> Result<(), String> {
    let (name, value) = (macro_name(define), define.split_once('=').map_or("", |(_, value)| value));
    let is_name = name.starts_with(|first: char| !first.is_ascii_digit());
    let starts_another = |rest: &str| {
        let name = macro_name(rest);
        rest[name.len()..].starts_with('=') && !rest[name.len()..].starts_with("==")
    };
    // A value in quotes may be any code.
    let has_separator = !value.contains([' ', '(', '{'])
        && (value.ends_with(',') || value.split([',', ';']).skip(1).any(starts_another));
    match define[name.len()..].chars().next() {
        Some('-') if name.is_empty() && define.len() > 1 => {
            Err(format!("`{define}` is a flag: here a macro is written `NAME=value`, with no `-D`"))
        }
        next if has_separator || matches!(next, Some(',' | ';')) => {
            Err(format!("`{define}` has a separator: put only spaces between macros"))
        }
        None | Some('=' | '(') if is_name => Ok(()),
        _ => Err(format!(
            "`{define}` does not start with a macro's name: write `NAME=value` with no spaces, or `NAME=\"a + b\"`"
        )),
    }
}

/// The letters, digits and underscores that `text` starts with.
fn macro_name(text: &str) -> &str {
    text.split(|mark: char| !mark.is_ascii_alphanumeric() && mark != '_').next().unwrap_or("")
}

/// The flags for the page's help, under their headings.
pub fn flags() -> Value {
    let section = |heading| {
        let mut flags = hlslc::editor::flags_under(heading);
        flags.retain(|(spelling, _)| !spelling.contains("<file>"));
        json!([heading, flags])
    };
    HEADINGS.into_iter().map(section).collect()
}
