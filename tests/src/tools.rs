//! The programs that judge the compiler's output, and tests that are ignored without them.

use std::env;
use std::io::{Seek, Write};
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use libtest_mimic::Trial;

use crate::{Shader, Target};

/// DXIL's data layout, but for the alignment of `i8`, which today's LLVM refuses.
const READABLE_DATA_LAYOUT: &str =
    "e-m:e-p:32:32-i1:32-i8:8-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64";

/// The folder of tools that `scripts/with-tools` installs.
#[derive(Clone)]
pub struct Tools {
    folder: PathBuf,
}

/// A test that needs the tools. Outside `scripts/with-tools` it is ignored; inside, a missing tool fails it.
pub fn trial_with_tools(name: String, test: impl FnOnce(Tools) -> Result<()> + Send + 'static) -> Trial {
    Trial::test(name, || Tools::find().and_then(test).map_err(|error| format!("{error:#}").into()))
        .with_ignored_flag(Tools::find().is_err())
}

/// A test that also needs DXC's validator, and is ignored unless one is configured.
pub fn trial_with_validator(name: String, test: impl FnOnce(Tools) -> Result<()> + Send + 'static) -> Trial {
    let configured = Tools::find().is_ok() && env::var_os("DXIL_LIBRARY").is_some();
    trial_with_tools(name, test).with_ignored_flag(!configured)
}

impl Tools {
    pub fn find() -> Result<Self> {
        let folder =
            env::var_os("HLSLC_TEST_TOOLS").context("this must be run through scripts/with-tools")?;
        Ok(Self { folder: folder.into() })
    }

    /// Where the tool or library `name` is.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    /// Runs the tool `name` with `input` as its standard input, and returns its standard output.
    pub fn run(&self, name: &str, arguments: &[&str], input: &[u8]) -> Result<Vec<u8>> {
        run(Command::new(self.path(name)).args(arguments), input)
    }

    /// Checks SPIR-V with `spirv-val`, and DXIL with LLVM's reader and verifier.
    pub fn validate(&self, shader: &Shader) -> Result<()> {
        match shader.target() {
            Target::Spirv => self.validate_spirv(shader),
            Target::Dxil => self.read_back_dxil(&shader.bytes).map(drop),
        }
    }

    /// Checks a DXIL container, and its hash, with DXC's validator.
    pub fn validate_with_dxc(&self, shader: &Shader) -> Result<()> {
        self.run("dxil-validate", &[], &shader.bytes).map(drop)
    }

    /// The module in a DXIL container, as LLVM prints it.
    pub fn read_back_dxil(&self, container: &[u8]) -> Result<String> {
        let bitcode = bitcode(container).context("the container has no whole DXIL part")?;
        let listing = self.run("opt", &["-S", "--data-layout", READABLE_DATA_LAYOUT], bitcode)?;
        Ok(String::from_utf8(listing)?)
    }

    fn validate_spirv(&self, shader: &Shader) -> Result<()> {
        let environment = shader.flags.iter().rev().find_map(|flag| flag.strip_prefix("-fspv-target-env="));
        let environment =
            environment.unwrap_or("vulkan1.0").replace("spirv", "spv").replace("universal", "spv");
        let packed = shader.has_flag("-fvk-use-dx-layout") || shader.has_flag("-fvk-use-scalar-layout");
        let layout = if packed { "--scalar-block-layout" } else { "--relax-block-layout" };
        self.run("spirv-val", &["--target-env", &environment, layout, "-"], &shader.bytes).map(drop)
    }
}

fn bitcode(container: &[u8]) -> Option<&[u8]> {
    let word = |at: usize| Some(u32::from_le_bytes(*container.get(at..)?.first_chunk()?) as usize);
    let mut parts = (0..word(28)?).map_while(|index| word(32 + 4 * index));
    let header = parts.find(|&at| container.get(at..at + 4) == Some(b"DXIL"))? + 16;
    container.get(header + word(header + 8)?..)?.get(..word(header + 12)?)
}

/// Runs a program to its end. The input goes through a file, so that neither side can block on a pipe.
pub(crate) fn run(command: &mut Command, input: &[u8]) -> Result<Vec<u8>> {
    let mut file = tempfile::tempfile()?;
    file.write_all(input)?;
    file.rewind()?;
    let output = command.stdin(file).output().with_context(|| format!("cannot start {command:?}"))?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{command:?} ended with {}\n{complaint}", output.status);
    Ok(output.stdout)
}
