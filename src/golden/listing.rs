//! The listing of one stage of a compilation: the same text on every host, and in every working folder.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use super::rename::rename_serials;
use crate::pipeline::{Intermediates, compile_in_stages};
use crate::{Diagnostic, Emit, Files, Options};

/// What a listing shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// The typed program.
    Ast,
    /// The IR before any pass.
    Ir,
    /// The IR that the back end gets.
    OptimisedIr,
    /// SPIR-V. It implies `-spirv`.
    Spirv,
    /// DXIL.
    Dxil,
    /// LLVM IR for AMD GPUs. It implies `-amdgpu`.
    Amdgpu,
    /// Errors and warnings. The only stage at which a compilation may fail.
    Diagnostics,
}

/// A row for each [`Stage`], in order: its name, how far it compiles, and the flag that it implies.
const STAGES: [(Stage, &str, Emit, Option<&str>); 7] = [
    (Stage::Ast, "ast", Emit::Ast, None),
    (Stage::Ir, "ir", Emit::Ir, None),
    (Stage::OptimisedIr, "optimised-ir", Emit::OptimisedIr, None),
    (Stage::Spirv, "spirv", Emit::Shader, Some("-spirv")),
    (Stage::Dxil, "dxil", Emit::Shader, None),
    (Stage::Amdgpu, "amdgpu", Emit::Shader, Some("-amdgpu")),
    (Stage::Diagnostics, "diagnostics", Emit::Shader, None),
];

impl Stage {
    /// Its name in a directive.
    pub fn name(self) -> &'static str {
        STAGES[self as usize].1
    }
}

impl FromStr for Stage {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let unknown = || format!("`{name}` is not a stage; there are {}", STAGES.map(|row| row.1).join(", "));
        STAGES.iter().find(|row| row.1 == name).map(|row| row.0).ok_or_else(unknown)
    }
}

/// How much of a listing to keep.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Part {
    /// All of it.
    #[default]
    All,
    /// The functions of IR, SPIR-V, DXIL or AMDGPU, without the declarations and metadata around them.
    Code,
    /// The lines that contain any of these texts.
    LinesWith(Vec<String>),
}

impl Part {
    /// This part of a listing that is at hand only as text, so that its functions must be told by their syntax.
    /// [`Compilation::listing`](super::Compilation::listing) asks the compiler instead.
    pub fn of(&self, listing: &str) -> String {
        let mut is_in_function = false;
        self.select(listing.lines().map(|line| {
            let opens =
                line.starts_with("fn ") || line.starts_with("define ") || line.contains("= OpFunction ");
            let is_code = is_in_function || opens;
            is_in_function = is_code && !["}", "OpFunctionEnd"].contains(&line);
            (line, is_code)
        }))
    }

    /// Joins the lines that belong to this part. Each comes with whether it is in a function.
    fn select<'a>(&self, lines: impl Iterator<Item = (&'a str, bool)>) -> String {
        let kept = lines.filter(|&(line, is_code)| match self {
            Part::All => true,
            Part::Code => is_code,
            Part::LinesWith(texts) => texts.iter().any(|text| line.contains(text)),
        });
        kept.flat_map(|(line, _)| [line, "\n"]).collect()
    }
}

/// Compiles `shader` as far as `stage`, and returns that stage's text, or else the errors.
///
/// The compilation runs as if in the shader's folder, which is therefore where relative `-I` paths start.
pub fn listing(
    shader: impl AsRef<Path>,
    stage: Stage,
    flags: impl IntoIterator<Item = impl AsRef<str>>,
    files: &dyn Files,
) -> Result<String, String> {
    part_of_listing(shader.as_ref(), stage, flags, &Part::All, files)
}

pub(super) fn part_of_listing(
    shader: &Path,
    stage: Stage,
    flags: impl IntoIterator<Item = impl AsRef<str>>,
    part: &Part,
    files: &dyn Files,
) -> Result<String, String> {
    let (_, _, emit, implied) = STAGES[stage as usize];
    let flags = flags.into_iter().map(|flag| flag.as_ref().to_owned()).chain(implied.map(String::from));
    let options = Options::for_any_target(flags).map_err(|error| format!("error: {error}\n"))?.emit(emit);
    if stage == Stage::Dxil && options.compiler.target != config::Target::Dxil {
        return Err("error: these flags ask for another target than DXIL\n".into());
    }

    let source = files
        .read(shader)
        .map_err(|error| format!("error: cannot read `{}`: {error}\n", shader.display()))?;
    let folder = Folder { path: shader.parent().unwrap_or(shader), files };
    let name = Path::new(shader.file_name().unwrap_or_default());
    let Intermediates { lowered, optimised, output, .. } =
        compile_in_stages(name, &source, &options, &folder);
    let has_errors = output.has_errors();
    let diagnostics = output.diagnostics.into_iter().map(with_forward_slashes).map(|found| found.to_string());
    let part_of_text = |text: String| part.select(text.lines().map(|line| (line, false)));
    let lines = match stage {
        Stage::Diagnostics => return Ok(part_of_text(diagnostics.collect())),
        _ if has_errors => return Err(diagnostics.collect()),
        Stage::Ast => return Ok(part_of_text(output.text.unwrap_or_default())),
        Stage::Ir => lowered.map(|module| module.lines()),
        Stage::OptimisedIr => optimised.map(|module| module.lines()),
        Stage::Spirv | Stage::Dxil | Stage::Amdgpu => output.shader.map(|shader| shader.lines()),
    };
    let lines = lines.unwrap_or_default();
    let texts = rename_serials(&lines);
    // SPIR-V's columns depend on how many digits a number has.
    let texts = texts.iter().map(|text| if stage == Stage::Spirv { text.trim_start() } else { text });
    // A string in a listed line may hold line breaks.
    let texts =
        texts.zip(&lines).flat_map(|(text, line)| text.split('\n').map(|piece| (piece, line.is_code)));
    Ok(part.select(texts))
}

fn with_forward_slashes(mut diagnostic: Diagnostic) -> Diagnostic {
    let notes = diagnostic.notes.iter_mut().map(|note| &mut note.location);
    for location in notes.chain([&mut diagnostic.location]).flatten() {
        location.file = location.file.replace('\\', "/");
    }
    diagnostic
}

/// Files as they look from inside a folder.
struct Folder<'a> {
    path: &'a Path,
    files: &'a dyn Files,
}

impl Files for Folder<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.files.read(&self.path.join(path))
    }

    fn list(&self, directory: &Path) -> Vec<OsString> {
        self.files.list(&self.path.join(directory))
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        self.files.canonical(&self.path.join(path))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::MemoryFiles;

    fn code(source: &str, stage: Stage) -> (String, String) {
        let (files, flags) = (MemoryFiles::default().with("a.hlsl", source), ["-T", "ps_6_0"]);
        let code = part_of_listing(Path::new("a.hlsl"), stage, flags, &Part::Code, &files).unwrap();
        (code, listing("a.hlsl", stage, flags, &files).unwrap())
    }

    #[test]
    fn the_code_of_a_text_is_the_code_that_the_compiler_marks() {
        for stage in [Stage::Ir, Stage::OptimisedIr, Stage::Spirv, Stage::Dxil, Stage::Amdgpu] {
            let (code, whole) = code("float main(float x : X) : SV_Target { return sin(x); }", stage);
            assert!(!code.is_empty() && code.len() < whole.len(), "{stage:?}");
            assert_eq!(Part::Code.of(&whole), code);
        }
    }

    #[test]
    fn a_string_that_looks_like_a_function_is_no_code() {
        let (code, whole) = code(r#"void main() { printf("x = OpFunction y"); }"#, Stage::Spirv);
        assert!(whole.contains("OpString") && !code.contains("OpString"));
    }
}
