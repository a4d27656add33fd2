//! Compiles the shaders when the programs are built, and again when they or anything that they include change.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

use hlslc::{FileSystem, Options};

fn main() -> Result<(), Box<dyn Error>> {
    compile("floor", &["-T", "cs_6_0", "-spirv"])?;
    compile("scene", &["-T", "lib_6_3", "-spirv", "-fspv-target-env=vulkan1.2"])
}

fn compile(name: &str, flags: &[&str]) -> Result<(), Box<dyn Error>> {
    let output = hlslc::compile_file(format!("src/{name}.hlsl"), &Options::from_args(flags)?, &FileSystem);
    for path in &output.dependencies {
        println!("cargo::rerun-if-changed={}", path.display());
    }
    for diagnostic in &output.diagnostics {
        diagnostic.to_string().lines().for_each(|line| println!("cargo::warning={line}"));
    }
    let shader = output.shader.ok_or("the shader has errors")?;
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join(format!("{name}.spv")), shader.bytes())?)
}
