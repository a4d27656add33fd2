//! Runs one thread of a compute shader's DXIL with LLVM's `lli`. It is for long vectors, which the converter lacks.
//!
//! Each call of a `dx.op` function becomes a call of a definition that is made from the paragraph of `interpreter.ll`
//! with its number. A wave has one lane.

use std::collections::BTreeMap;

use anyhow::{Context, Result};

use crate::{Case, Outputs, Shader, Tools};

const OPERATIONS: &str = include_str!("interpreter.ll");
const REGISTERS: usize = 8;
/// A load of scalars always reads four values and a status, even from the end of a buffer.
const SLACK: usize = 64;

/// What the shader's writable buffers hold after it has run. Each buffer needs a `register`.
pub fn interpret(tools: &Tools, case: &Case, shader: &Shader) -> Result<Outputs> {
    let mut module = with_operations(&tools.read_back_dxil(&shader.bytes)?)?;
    let (mut buffers, mut written) = (vec!["ptr null".to_owned(); REGISTERS], Vec::new());
    for resource in &case.resources {
        let (name, contents) = (&resource.name, resource.contents(0)?);
        let bytes: String = contents.iter().chain(&[0; SLACK]).map(|byte| format!("\\{byte:02X}")).collect();
        module += &format!("@{name} = global [{} x i8] c\"{bytes}\"\n", contents.len() + SLACK);
        buffers[resource.register.context("a buffer has no register")? as usize] = format!("ptr @{name}");
        written.extend((resource.class == 'u').then_some((name, contents.len())));
    }
    module += &format!("@buffers = constant [{REGISTERS} x ptr] [{}]\n", buffers.join(", "));
    module += "define i32 @main() {\ncall void @shader()\n";
    module.extend(
        written.iter().map(|(name, size)| format!("call i64 @write(i32 1, ptr @{name}, i64 {size})\n")),
    );
    module += "ret i32 0\n}\n";
    let mut bytes = tools.run("lli", &["-O0"], module.as_bytes())?.into_iter();
    Ok(written.into_iter().map(|(name, size)| (name.clone(), bytes.by_ref().take(size).collect())).collect())
}

/// `listing` with a definition of each operation that it calls.
fn with_operations(listing: &str) -> Result<String> {
    const REPLACED: [&str; 4] = ["source_filename", "target ", "declare ", "%dx.types.Handle "];
    let (prelude, _) = OPERATIONS.split_once("\n\n").context("the operations have no prelude")?;
    let (mut module, mut definitions) = (format!("{prelude}\n"), BTreeMap::new());
    for line in listing.lines().filter(|line| !REPLACED.iter().any(|start| line.starts_with(start))) {
        let call = line.split_once("@dx.op.").and_then(|(_, call)| call.split_once("(i32 "));
        let Some((function, arguments)) = call else {
            module += &(line.replace("@main", "@shader") + "\n");
            continue;
        };
        let number: String = arguments.chars().take_while(char::is_ascii_digit).collect();
        let name = format!("@op{number}.{function}");
        module += &(line.replace(&format!("@dx.op.{function}"), &name) + "\n");
        definitions.insert(name.clone(), definition(listing, function, &number, &name)?);
    }
    module.extend(definitions.into_values());
    Ok(module)
}

/// The operation `number` as the function `name`, with the types that `listing` declares `dx.op.function` with.
fn definition(listing: &str, function: &str, number: &str, name: &str) -> Result<String> {
    let callee = format!(" @dx.op.{function}(");
    let declared = listing.lines().find_map(|line| line.strip_prefix("declare ")?.split_once(&callee));
    let (result, parameters) = declared.with_context(|| format!("{function} is not declared"))?;
    let types: Vec<&str> = parameters.split(')').next().unwrap_or_default().split(", ").collect();
    let is_its = |paragraph: &&str| {
        paragraph.lines().next().is_some_and(|head| head.split(' ').any(|it| it == number))
    };
    let body = OPERATIONS.split("\n\n").skip(1).find(is_its);
    let mut body = body.with_context(|| format!("the interpreter lacks operation {number}"))?.to_owned();

    let contents = listing.lines().find_map(|line| line.strip_prefix(&format!("{result} = type {{ ")));
    let first_field = contents.and_then(|fields| fields.split(", ").next()).unwrap_or(result);
    body = body.replace("$R", result).replace("$F", first_field).replace("$B", &result.replace("i32", "i1"));
    for (index, ty) in types.iter().enumerate() {
        body =
            body.replace(&format!("$T{index}"), ty).replace(&format!("${index}"), &format!("{ty} %a{index}"));
    }
    let parameters: Vec<String> =
        types.iter().zip(0..).map(|(ty, index)| format!("{ty} %a{index}")).collect();
    let end = if result == "void" { "ret void".into() } else { format!("ret {result} %r") };
    Ok(format!("define {result} {name}({}) {{\n{body}\n{end}\n}}\n", parameters.join(", ")))
}
