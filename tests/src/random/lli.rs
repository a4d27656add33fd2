//! Runs a random program's DXIL with LLVM's `lli`, which needs no structured control flow and so no converter.

use anyhow::{Context, Result};

use super::generator::GROUPS;
use super::program::{Program, REGISTERS};
use crate::{Case, Outputs, Shader, Tools};

/// A paragraph that has `$T` and `$type` in it stands for an overload of each type. With `$I` or `$F` in place of
/// `$T`, it stands for one of each integer or each float.
const OPERATIONS: &str = include_str!("dx_ops.ll");
/// Each overload's suffix, and its type.
const OVERLOADS: [(&str, &str); 6] =
    [("i16", "i16"), ("i32", "i32"), ("i64", "i64"), ("f16", "half"), ("f32", "float"), ("f64", "double")];
/// A load always reads four values and a status, even from the end of a buffer.
const SLACK: usize = 64;

fn operations() -> String {
    let mut module = String::new();
    for paragraph in OPERATIONS.split_inclusive("\n\n") {
        let marks = [("$T", &OVERLOADS[..]), ("$I", &OVERLOADS[..3]), ("$F", &OVERLOADS[3..])];
        match marks.into_iter().find(|(mark, _)| paragraph.contains(mark)) {
            Some((mark, overloads)) => module.extend(
                overloads.iter().map(|(suffix, ty)| paragraph.replace(mark, suffix).replace("$type", ty)),
            ),
            None => module += paragraph,
        }
    }
    module
}

pub fn run(tools: &Tools, program: &Program, case: &Case, shader: &Shader) -> Result<Outputs> {
    let mut module = operations();
    let replaced = ["source_filename", "target ", "declare ", "%dx.types."];
    for line in tools.read_back_dxil(&shader.bytes)?.split_inclusive('\n') {
        if !replaced.iter().any(|start| line.starts_with(start)) {
            module += &line.replace("@main", "@shader").replace("16.8", "16");
        }
    }

    let (mut buffers, mut written) = (vec!["ptr null".to_owned(); REGISTERS], Vec::new());
    for resource in case.resources.iter().filter(|resource| resource.texture.is_none()) {
        let (name, contents) = (&resource.name, resource.contents(0)?);
        let bytes: String = contents.iter().chain(&[0; SLACK]).map(|byte| format!("\\{byte:02X}")).collect();
        module += &format!("@{name} = global [{} x i8] c\"{bytes}\", align 8\n", contents.len() + SLACK);
        buffers[resource.register.context("every resource has a register")? as usize] =
            format!("ptr @{name}");
        written.extend((resource.class == 'u').then_some((name, contents.len())));
    }
    let strides = program.strides.map(|stride| format!("i32 {stride}"));
    module += &format!("@buffers = constant [{REGISTERS} x ptr] [{}]\n", buffers.join(", "));
    module += &format!("@strides = constant [{REGISTERS} x i32] [{}]\n", strides.join(", "));

    module += "define i32 @main() {\n";
    module.extend((0..GROUPS).map(|group| format!("store i32 {group}, ptr @group\ncall void @shader()\n")));
    module.extend(
        written.iter().map(|(name, size)| format!("call i64 @write(i32 1, ptr @{name}, i64 {size})\n")),
    );
    module += "ret i32 0\n}\n";

    let mut bytes = tools.run("lli", &["-O0"], module.as_bytes())?.into_iter();
    Ok(written.into_iter().map(|(name, size)| (name.clone(), bytes.by_ref().take(size).collect())).collect())
}
