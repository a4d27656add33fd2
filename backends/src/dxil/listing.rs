//! The comments at the head of a listing: required features, signatures and bindings, in DXC's layout.

use codegen::ir::interface::Direction;
use stdlib::Class;

use super::Description;
use super::resources::{self, Kind, Range};
use super::signature::{self, Entry};

const SIGNATURE_HEADINGS: [&str; 2] = [
    "Name                 Index   Mask Register SysValue  Format   Used",
    "-------------------- ----- ------ -------- -------- ------- ------",
];
const BINDING_HEADINGS: [&str; 2] = [
    "Name                                 Type  Format         Dim      ID      HLSL Bind  Count",
    "------------------------------ ---------- ------- ----------- ------- -------------- ------",
];

pub fn header(shader: &Description) -> Vec<String> {
    let mut lines = Vec::new();
    let mut section = |title: &str, headings: &[&str], rows: Vec<String>| {
        if !rows.is_empty() {
            lines.extend([title, ""].iter().chain(headings).map(|line| line.to_string()).chain(rows));
            lines.push(String::new());
        }
    };
    let features = shader.flags.features().map(|(_, name)| format!("      {name}"));
    section("Note: shader requires additional functionality:", &[], features.collect());
    for (direction, name) in [
        (Direction::PatchConstant, "Patch Constant"),
        (Direction::Input, "Input"),
        (Direction::Output, "Output"),
    ] {
        let entries = shader.signatures[direction].entries();
        let has_streams = entries.iter().any(|entry| entry.element.stream > 0);
        let rows = entries.into_iter().map(|entry| signature_row(shader, entry, has_streams));
        section(&format!("{name} signature:"), &SIGNATURE_HEADINGS, rows.collect());
    }
    section(
        "Resource Bindings:",
        &BINDING_HEADINGS,
        shader.resources.all().map(|it| binding_row(shader, it)).collect(),
    );
    lines.iter().map(|line| format!("; {line}").trim_end().into()).collect()
}

fn lanes(mask: u8) -> String {
    "xyzw"
        .chars()
        .enumerate()
        .map(|(lane, letter)| if mask >> lane & 1 != 0 { letter } else { ' ' })
        .collect()
}

fn signature_row(shader: &Description, entry: Entry, has_streams: bool) -> String {
    let (element, (mask, used)) = (entry.element, entry.masks());
    let name =
        if has_streams { format!("m{}:{}", element.stream, element.name) } else { element.name.clone() };
    let (mask, register, used) = match entry.register() {
        Some(register) => (lanes(mask), register.to_string(), lanes(used)),
        None => ("N/A".into(), "special".into(), if used == 0 { "NO" } else { "YES" }.into()),
    };
    let (_, system_value) = entry.system_value(shader.entry.execution.domain);
    let (_, format) = signature::component_code(element.scalar);
    format!("{name:<20} {:>5} {mask:>6} {register:>8} {system_value:>8} {format:>7} {used:>6}", entry.index())
}

fn binding_row(shader: &Description, range: &Range) -> String {
    const TEXTURES: [&str; 10] =
        ["1d", "2d", "2dMS", "3d", "cube", "1darray", "2darray", "2darrayMS", "cubearray", "buf"];
    let (resource, registers) = (&shader.interface.resources[range.resource], range.registers);
    let (class, prefix) =
        [("texture", "T"), ("UAV", "U"), ("cbuffer", "CB"), ("sampler", "S")][registers.class as usize];
    let access = match registers.class {
        Class::Uav if resource.has_counter => "r/w+cnt",
        Class::Uav => "r/w",
        _ => "r/o",
    };
    let (format, dimension) = match (Kind::of(resource.handle), resources::texel_type(resource.handle)) {
        (Kind::Feedback2D, _) => ("NA", "fbtex2d"),
        (Kind::Feedback2DArray, _) => ("NA", "fbtex2darray"),
        (Kind::RawBuffer, _) => ("byte", access),
        (Kind::StructuredBuffer, _) => ("struct", access),
        (kind, Some((_, format))) => (format, *TEXTURES.get(kind as usize - 1).unwrap_or(&"tbuffer")),
        (_, None) => ("NA", "NA"),
    };
    let space = if registers.space == 0 { String::new() } else { format!(",space{}", registers.space) };
    let (id, bind) =
        (format!("{prefix}{}", range.id), format!("{}{}{space}", prefix.to_lowercase(), registers.first));
    let count = registers.count().map_or("unbounded".into(), |count| count.to_string());
    format!("{:<30} {class:>10} {format:>7} {dimension:>11} {id:>7} {bind:>14} {count:>6}", resource.name)
}
