//! What to compile for, and how. All of it can be said in DXC's flags.

pub(crate) mod arguments;
mod conflicts;
pub(crate) mod flags;
mod parser;
mod values;
mod warnings;

use std::fmt::{self, Write};
use std::path::PathBuf;

use config::{Profile, Target};
use frontend::preprocessor::WarningLevel;
use stdlib::{ShaderModel, Stage};

use self::arguments::{Command, Outputs};
use self::warnings::WarningPolicy;
use crate::{Diagnostic, Severity};

/// The macros that DXC 1.9.2607 defines for every shader, so that headers take the path they take there.
const DXC_MACROS: &str = "\
#define __hlsl_dx_compiler 1
#define __DXC_VERSION_MAJOR 1
#define __DXC_VERSION_MINOR 9
#define __DXC_VERSION_RELEASE 2607
#define __DXC_VERSION_COMMITS 0
#define __SHADER_STAGE_PIXEL 0
#define __SHADER_STAGE_VERTEX 1
#define __SHADER_STAGE_GEOMETRY 2
#define __SHADER_STAGE_HULL 3
#define __SHADER_STAGE_DOMAIN 4
#define __SHADER_STAGE_COMPUTE 5
#define __SHADER_STAGE_LIBRARY 6
#define __SHADER_STAGE_MESH 13
#define __SHADER_STAGE_AMPLIFICATION 14
";

/// How far a compilation goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Emit {
    /// The source after preprocessing: `-P`.
    Preprocessed,
    /// The typed program: `-ast-dump`.
    Ast,
    /// The IR before any pass: `-fcgl`.
    Ir,
    /// The IR that the back end gets.
    OptimisedIr,
    /// Code for the target.
    Shader,
}

/// Flags that make no sense.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UsageError(pub(crate) String);

impl fmt::Display for UsageError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for UsageError {}

/// The settings of a compilation.
#[derive(Clone, Debug)]
pub struct Options {
    pub(crate) compiler: config::Options,
    pub(crate) emit: Emit,
    /// The `#define` and `#include` lines that flags stand for.
    directives: String,
    pub(crate) include_directories: Vec<PathBuf>,
    pub(crate) expands_pasted_arguments: bool,
    pub(crate) root_signature_macro: Option<String>,
    /// Whether the root signature's macro is all that is compiled, as under `-T rootsig_1_1`.
    pub(crate) is_root_signature_only: bool,
    pub(crate) prints_passes: bool,
    pub(crate) reports_time: bool,
    pub(crate) error_limit: usize,
    warning_policy: WarningPolicy,
    /// The warnings about the flags themselves, each with its name.
    caveats: Vec<(&'static str, String)>,
}

impl Options {
    /// Reads DXC's flags, such as `["-T", "ps_6_0", "-E", "main", "-spirv"]`. `-T` is required. An input
    /// file and the flags that name output files are errors, since the caller does all reading and writing.
    pub fn from_args(arguments: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self, UsageError> {
        Self::read(arguments, |arguments| Command::parse(arguments, |_| false))
    }

    /// As [`Self::from_args`], for flags that serve several targets.
    pub(crate) fn for_any_target(
        arguments: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Self, UsageError> {
        Self::read(arguments, |arguments| Command::parse_for_any_target(arguments, |_| false))
    }

    fn read(
        arguments: impl IntoIterator<Item = impl AsRef<str>>,
        parse: fn(&[&str]) -> Result<Command, UsageError>,
    ) -> Result<Self, UsageError> {
        let arguments: Vec<_> = arguments.into_iter().collect();
        let command = parse(&Vec::from_iter(arguments.iter().map(AsRef::as_ref)))?;
        if let Some(input) = command.inputs.first() {
            return Err(UsageError(format!("`{input}` is not a flag")));
        }
        if command.outputs != Outputs::default() {
            return Err(UsageError("flags that name output files are for the command line only".into()));
        }
        Ok(command.options)
    }

    /// Sets the entry point, as `-E` does.
    #[must_use]
    pub fn entry(mut self, name: &str) -> Self {
        self.compiler.entry = name.into();
        self
    }

    /// Defines a macro, as `-D` does.
    #[must_use]
    pub fn define(mut self, name: &str, value: &str) -> Self {
        self.add_define(name, value);
        self
    }

    /// Adds a directory to search for includes, as `-I` does.
    #[must_use]
    pub fn include_directory(mut self, directory: impl Into<PathBuf>) -> Self {
        self.include_directories.push(directory.into());
        self
    }

    /// Sets how far the compilation goes.
    #[must_use]
    pub fn emit(self, emit: Emit) -> Self {
        Self { emit, ..self }
    }

    /// What flags start from. The stage and model stand only until `-T` is read.
    fn initial() -> Self {
        Self {
            compiler: config::Options::new(Target::Dxil, Profile::Stage(Stage::Pixel), ShaderModel(0)),
            emit: Emit::Shader,
            directives: String::new(),
            include_directories: Vec::new(),
            expands_pasted_arguments: false,
            root_signature_macro: None,
            is_root_signature_only: false,
            prints_passes: false,
            reports_time: false,
            error_limit: 20,
            warning_policy: WarningPolicy::default(),
            caveats: Vec::new(),
        }
    }

    fn add_define(&mut self, name: &str, value: &str) {
        // The comment keeps a backslash at the value's end from joining the next line.
        self.directives += &format!("#define {name} {} //\n", value.replace('\n', " "));
    }

    /// The directives to read before the source.
    pub(crate) fn prelude(&self) -> String {
        let options = &self.compiler;
        let is_spirv = options.target == Target::Spirv;
        let macros = [
            ("__HLSL_VERSION", Some(options.version)),
            ("__HLSL_ENABLE_16_BIT", options.native_16_bit.then_some(1)),
            ("__SHADER_TARGET_STAGE", Some(options.profile.number())),
            ("__SHADER_TARGET_MAJOR", Some(6)),
            ("__SHADER_TARGET_MINOR", Some(options.model.0.into())),
            ("__spirv__", is_spirv.then_some(1)),
            ("__SPIRV_MAJOR_VERSION__", is_spirv.then_some(1)),
            ("__SPIRV_MINOR_VERSION__", is_spirv.then_some(options.vulkan.environment.spirv_minor().into())),
        ];
        let mut prelude = String::from(DXC_MACROS);
        for (name, value) in macros {
            if let Some(value) = value {
                _ = writeln!(prelude, "#define {name} {value}");
            }
        }
        prelude + &self.directives
    }

    /// What becomes of the warning `name`, given what pragmas say of it.
    pub(crate) fn warning_level(&self, name: &str, by_pragma: Option<WarningLevel>) -> WarningLevel {
        self.warning_policy.level(name, by_pragma)
    }

    /// Records that a flag has less effect here than in DXC.
    fn add_caveat(&mut self, message: String) {
        self.caveats.push(("unused-command-line-argument", message));
    }

    /// The warnings about the flags themselves. `-WX` leaves them be: it is about the shader.
    pub(crate) fn warnings(&self) -> Vec<Diagnostic> {
        let shown =
            self.caveats.iter().filter(|(name, _)| self.warning_level(name, None) != WarningLevel::Ignored);
        shown
            .map(|(name, message)| Diagnostic {
                name: Some(name),
                ..Diagnostic::unplaced(Severity::Warning, message)
            })
            .collect()
    }
}
