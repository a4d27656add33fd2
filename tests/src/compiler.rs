//! The compiler under test: our library, or the program that `$HLSLC_TEST_COMPILER` names.
//!
//! Running the tests with DXC is how one checks the tests themselves.

use std::ffi::OsStr;
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};
use hlslc::{MemoryFiles, Options};

use crate::tools::run;

/// An output format that can be run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Spirv,
    Dxil,
}

impl Target {
    pub const ALL: [Self; 2] = [Self::Spirv, Self::Dxil];

    pub fn name(self) -> &'static str {
        match self {
            Self::Spirv => "spirv",
            Self::Dxil => "dxil",
        }
    }
}

/// A SPIR-V module or a DXIL container, with the flags that made it.
pub struct Shader {
    pub flags: Vec<String>,
    pub bytes: Vec<u8>,
}

impl Shader {
    pub fn target(&self) -> Target {
        if self.has_flag("-spirv") { Target::Spirv } else { Target::Dxil }
    }

    pub(crate) fn has_flag(&self, flag: &str) -> bool {
        self.flags.iter().any(|given| given == flag)
    }
}

/// Compiles `source` with DXC's command-line `flags`.
pub fn compile(source: &str, flags: Vec<String>) -> Result<Shader> {
    let bytes = match env::var_os("HLSLC_TEST_COMPILER") {
        Some(program) => compile_with_program(&program, source, &flags)?,
        None => compile_with_library(source, &flags)?,
    };
    Ok(Shader { flags, bytes })
}

fn compile_with_library(source: &str, flags: &[String]) -> Result<Vec<u8>> {
    let output = hlslc::compile("test.hlsl", source, &Options::from_args(flags)?, &MemoryFiles::default());
    let errors = || output.diagnostics.iter().map(ToString::to_string).collect::<String>();
    Ok(output.shader.as_ref().with_context(errors)?.bytes())
}

fn compile_with_program(program: &OsStr, source: &str, flags: &[String]) -> Result<Vec<u8>> {
    let folder = tempfile::tempdir()?;
    let (input, output) = (folder.path().join("test.hlsl"), folder.path().join("test.out"));
    fs::write(&input, source)?;
    let mut command = Command::new(program);
    // Cargo puts its build folder on these paths, where `dxc` would find our `libdxcompiler` before its own.
    command.env_remove("LD_LIBRARY_PATH").env_remove("DYLD_FALLBACK_LIBRARY_PATH");
    run(command.args(flags).arg(input).arg("-Fo").arg(&output), &[])?;
    Ok(fs::read(output)?)
}
