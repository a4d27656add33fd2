//! Compiles the shader when the program is built, and again when it or anything that it includes changes.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

use hlslc::{FileSystem, Options};

fn main() -> Result<(), Box<dyn Error>> {
    let options = Options::from_args(["-T", "cs_6_0", "-spirv"])?;
    let output = hlslc::compile_file("src/floor.hlsl", &options, &FileSystem);
    for path in &output.dependencies {
        println!("cargo::rerun-if-changed={}", path.display());
    }
    for diagnostic in &output.diagnostics {
        diagnostic.to_string().lines().for_each(|line| println!("cargo::warning={line}"));
    }
    let shader = output.shader.ok_or("the shader has errors")?;
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("floor.spv"), shader.bytes())?)
}
