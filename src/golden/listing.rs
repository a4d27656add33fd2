//! The listing of one stage of a compilation: the same text on every host, and in every working folder.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use super::rename::rename_serials;
use crate::pipeline::{Stages, compile_in_stages};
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

/// In the order of [`Stage`]: its name, how far it compiles, and the flag that it implies.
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
    /// This part of `listing`.
    pub fn of(&self, listing: &str) -> String {
        let mut is_in_function = false;
        let keep = |line: &&str| match self {
            Part::All => true,
            Part::LinesWith(texts) => texts.iter().any(|text| line.contains(text)),
            Part::Code => {
                let opens =
                    line.starts_with("fn ") || line.starts_with("define ") || line.contains("= OpFunction ");
                let is_code = is_in_function || opens;
                is_in_function = is_code && !["}", "OpFunctionEnd"].contains(line);
                is_code
            }
        };
        listing.lines().filter(keep).flat_map(|line| [line, "\n"]).collect()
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
    let (_, _, emit, implied) = STAGES[stage as usize];
    let flags = flags.into_iter().map(|flag| flag.as_ref().to_owned()).chain(implied.map(String::from));
    let options = Options::for_any_target(flags).map_err(|error| format!("error: {error}\n"))?.emit(emit);
    if stage == Stage::Dxil && options.compiler.target != config::Target::Dxil {
        return Err("error: these flags ask for another target than DXIL\n".into());
    }

    let shader = shader.as_ref();
    let source = files
        .read(shader)
        .map_err(|error| format!("error: cannot read `{}`: {error}\n", shader.display()))?;
    let folder = Folder { path: shader.parent().unwrap_or(shader), files };
    let name = Path::new(shader.file_name().unwrap_or_default());
    let Stages { lowered, optimised, output, .. } = compile_in_stages(name, &source, &options, &folder);
    let has_errors = output.has_errors();
    let diagnostics = output.diagnostics.into_iter().map(with_forward_slashes).map(|found| found.to_string());
    let lines = match stage {
        Stage::Diagnostics => return Ok(diagnostics.collect()),
        _ if has_errors => return Err(diagnostics.collect()),
        Stage::Ast => return Ok(output.text.unwrap_or_default()),
        Stage::Ir => lowered.map(|module| module.lines()),
        Stage::OptimisedIr => optimised.map(|module| module.lines()),
        Stage::Spirv | Stage::Dxil | Stage::Amdgpu => output.shader.map(|shader| shader.lines()),
    };
    let lines = rename_serials(&lines.unwrap_or_default());
    // SPIR-V's columns depend on how many digits a number has.
    let lines = lines.iter().map(|line| if stage == Stage::Spirv { line.trim_start() } else { line });
    Ok(lines.flat_map(|line| [line, "\n"]).collect())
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
