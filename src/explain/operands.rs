//! Names the operands of a target's instructions.

use config::Target;

use super::{Line, table};

/// Why DXIL leaves an operand `undef`, by how its name begins.
const UNDEFINED: &[(&str, &str)] = &[
    ("coord", "this resource has no such coordinate"),
    ("offset", "the offset is zero, or the shape has no such axis"),
    ("dd", "the shape has no such axis"),
    ("mipLevel", "this resource has no levels to choose from"),
    ("clamp", "no lowest level was given"),
    ("value", "the mask leaves it out"),
    ("wot", "only a structured buffer has an offset inside its element"),
    ("elementOffset", "only a structured buffer has an offset inside its element"),
    ("gsVertexAxis", "only a geometry or tessellation shader chooses a vertex"),
];

/// The operands of `OpTypeImage`, each with what its values mean.
const IMAGE_TYPE: [(&str, &[&str]); 7] = [
    ("sampled type", &[]),
    ("dimension", &[]),
    ("depth", &["not a depth image", "a depth image", "HLSL does not say whether it is a depth image"]),
    ("arrayed", &["no slices", "the last coordinate is a slice"]),
    ("multisampled", &["one sample in each texel", "several samples in each texel"]),
    ("sampled", &["not known", "read-only: fetched, or sampled", "read and written, with no sampler"]),
    ("format", &[]),
];

/// If `line` accesses a resource, turns its comment into named operands and notes.
pub(super) fn annotate(line: &mut Line, target: Target) {
    let (code, remark) = line.text.split_once("  ; ").unwrap_or((&line.text, ""));
    let (names, notes) = remark.split_once(')').unwrap_or_default();
    let names = names.split_once('(').unwrap_or_default().1.split(',').map(str::trim);
    line.operands = match target {
        Target::Spirv if code.contains("OpImage") => return,
        Target::Dxil if code.contains("%dx.types.Handle") && !code.contains(" = extractvalue") => {
            // The first argument is the operation's number.
            names
                .zip(arguments(code).skip(1))
                .map(|(name, argument)| (name.to_owned(), with_reason(name, argument)))
                .collect()
        }
        Target::Amdgpu(_) => names
            .filter(|name| !matches!(*name, "" | "…"))
            .map(str::to_owned)
            .zip(arguments(code).map(str::to_owned))
            .collect(),
        _ => Vec::new(),
    };
    if !line.operands.is_empty() {
        line.notes = notes.split("; ").skip(1).map(str::to_owned).collect();
        line.text.truncate(code.len());
    }
}

/// The values of a call's arguments, without their types.
fn arguments(call: &str) -> impl Iterator<Item = &str> {
    let list = call.split_once('(').and_then(|(_, rest)| rest.rsplit_once(')')).unwrap_or_default().0;
    let mut depth = 0;
    let is_separator = move |character| {
        depth += i32::from(character == '{') - i32::from(character == '}');
        character == ',' && depth == 0
    };
    list.split(is_separator).map(|argument| {
        &argument[argument.find('{').or(argument.rfind(' ').map(|space| space + 1)).unwrap_or(0)..]
    })
}

fn with_reason(name: &str, argument: &str) -> String {
    match UNDEFINED.iter().find(|(prefix, _)| name.starts_with(prefix)) {
        Some((_, reason)) if argument == "undef" => format!("undef: {reason}"),
        _ => argument.to_owned(),
    }
}

/// A row for each operand, if `line` declares an image type.
pub(super) fn of_image_type(line: &str) -> Vec<String> {
    let operands = line.split_once("OpTypeImage").unwrap_or_default().1.split_whitespace();
    let row = |((name, meanings), operand): ((&str, &[&str]), &str)| {
        let meaning = operand.parse().ok().and_then(|value: usize| meanings.get(value));
        (format!("    {name}"), meaning.map_or(operand.to_owned(), |meaning| format!("{operand}: {meaning}")))
    };
    table(&IMAGE_TYPE.into_iter().zip(operands).map(row).collect::<Vec<_>>())
}
