//! A shader's listing: required features, signatures and bindings in DXC's layout, the parts that the module
//! does not repeat, and then the annotated code.

use codegen::ir::interface::{Direction, Domain};
use codegen::ir::listing::ListedLine;
use stdlib::{Class, Stage};

use super::manifest::{Entry, Manifest};
use super::op::DxOp;
use super::resources::{self, Kind, Range};
use super::signature::{self, ElementRow};
use super::{root_signature, runtime_data};
use crate::llvm::{self, Annotation, Constant, Instruction, Module, TypeKind, Value};

const SIGNATURE_HEADINGS: [&str; 2] = [
    "Name                 Index   Mask Register SysValue  Format   Used",
    "-------------------- ----- ------ -------- -------- ------- ------",
];
const BINDING_HEADINGS: [&str; 2] = [
    "Name                                 Type  Format         Dim      ID      HLSL Bind  Count",
    "------------------------------ ---------- ------- ----------- ------- -------------- ------",
];

/// Why an operand is left `undef`, by how its name begins.
const UNDEFINED: &[(&str, &str)] = &[
    ("coord", "this resource has no such coordinate"),
    ("offset", "the offset is zero, or the shape has no such axis"),
    ("dd", "the shape has no such axis"),
    ("mipLevel", "this resource has no levels to choose from"),
    ("clamp", "no lowest level was given"),
    ("value", "the mask leaves it out"),
    ("wot", "only a structured buffer has an offset inside its element"),
    ("elementOffset", "only a structured buffer has an offset inside its element"),
];

/// Lists the module, with each call of a DXIL operation named.
pub fn code(module: &Module) -> Vec<ListedLine> {
    llvm::print(module, |instruction| annotation(module, instruction))
}

/// The remark for a call of a DXIL operation. Its operands are named only if it makes or takes a handle.
fn annotation(module: &Module, call: &Instruction) -> Option<Annotation> {
    let op = DxOp::of(module, call)?;
    let is_handle = |ty| matches!(&module[ty], TypeKind::Struct { name, .. } if &**name == "dx.types.Handle");
    let has_handle = is_handle(call.ty) || call.operands.iter().any(|&it| is_handle(module.type_of(it)));
    let named = |(role, &value): (&'static str, &Value)| {
        let is_undefined = matches!(value, Value::Constant(id) if matches!(module[id], Constant::Undef(_)));
        let reason = UNDEFINED.iter().find(|(prefix, _)| is_undefined && role.starts_with(prefix));
        (role, value, reason.map(|row| row.1))
    };
    // The first operand is the operation's number.
    let operands = op.parameters().split(',').zip(&call.operands[1..]).filter(|_| has_handle).map(named);
    let remark = format!("{op:?}({})", op.parameters());
    Some(Annotation { remark, operands: operands.collect(), notes: Vec::new() })
}

/// The comments that open a listing.
pub fn header(shader: &Manifest) -> Vec<ListedLine> {
    let features = shader.flags.features().map(|(_, name)| ListedLine::unplaced(format!("      {name}")));
    let mut lines = section("Note: shader requires additional functionality:", &[], features.collect());
    shader.entries.iter().for_each(|entry| lines.extend(signatures(shader, entry)));
    let bindings = shader.resources.all().map(|range| binding_row(shader, range));
    lines.extend(section("Resource Bindings:", &BINDING_HEADINGS, bindings.collect()));
    lines
}

/// Lists what a part holds that neither the header nor the module shows. `None` if the part is damaged.
pub fn part(name: &[u8], contents: &[u8]) -> Option<Vec<ListedLine>> {
    let sections = match name {
        b"RTS0" => {
            let (version, clauses) = root_signature::describe(contents)?;
            vec![(format!("Root signature, version {version}:"), clauses)]
        }
        b"RDAT" => runtime_data::describe(contents)?,
        _ => Vec::new(),
    };
    let lines = |(title, rows): (String, Vec<_>)| {
        section(&title, &[], rows.iter().map(ListedLine::unplaced).collect())
    };
    Some(sections.into_iter().flat_map(lines).collect())
}

/// Lays out a table as comment lines: a title, headings and rows. Empty if there are no rows.
fn section(title: &str, headings: &[&str], rows: Vec<ListedLine>) -> Vec<ListedLine> {
    if rows.is_empty() {
        return rows;
    }
    let lines = [title, ""].into_iter().chain(headings.iter().copied()).map(ListedLine::unplaced);
    let lines = lines.chain(rows).chain([ListedLine::default()]);
    lines.map(|line| ListedLine::new(format!("; {line}").trim_end(), line.span)).collect()
}

fn signatures(shader: &Manifest, entry: &Entry) -> Vec<ListedLine> {
    let point = shader.point(entry);
    let owner = if shader.interface.is_library { format!(" of {}", point.name) } else { String::new() };
    let third = if point.stage == Stage::Mesh { "Primitive" } else { "Patch Constant" };
    let signature = |(direction, name)| {
        let rows = entry.signatures[direction].entries();
        let has_streams = rows.iter().any(|row| row.element.stream > 0);
        let rows = rows.into_iter().map(|row| signature_row(row, point.execution.domain, has_streams));
        section(&format!("{name} signature{owner}:"), &SIGNATURE_HEADINGS, rows.collect())
    };
    let names =
        [(Direction::PatchConstant, third), (Direction::Input, "Input"), (Direction::Output, "Output")];
    names.into_iter().flat_map(signature).collect()
}

fn lanes(mask: u8) -> String {
    "xyzw"
        .chars()
        .enumerate()
        .map(|(lane, letter)| if mask >> lane & 1 != 0 { letter } else { ' ' })
        .collect()
}

fn signature_row(entry: ElementRow, domain: Option<Domain>, has_streams: bool) -> ListedLine {
    let (element, (mask, used)) = (entry.element, entry.masks());
    let name =
        if has_streams { format!("m{}:{}", element.stream, element.name) } else { element.name.clone() };
    let (mask, register, used) = match entry.register() {
        Some(register) => (lanes(mask), register.to_string(), lanes(used)),
        None => ("N/A".into(), "special".into(), if used == 0 { "NO" } else { "YES" }.into()),
    };
    let (_, system_value) = entry.system_value(domain);
    let (_, format) = signature::component_code(element.scalar);
    let index = entry.index();
    let text =
        format!("{name:<20} {index:>5} {mask:>6} {register:>8} {system_value:>8} {format:>7} {used:>6}");
    ListedLine::new(text, element.span)
}

fn binding_row(shader: &Manifest, range: &Range) -> ListedLine {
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
        (Kind::AccelerationStructure, _) => ("i32", "ras"),
        (Kind::RawBuffer, _) => ("byte", access),
        (Kind::StructuredBuffer, _) => ("struct", access),
        (kind, Some((_, format))) => (format, *TEXTURES.get(kind as usize - 1).unwrap_or(&"tbuffer")),
        (_, None) => ("NA", "NA"),
    };
    let space = if matches!(registers.space, 0 | u32::MAX) {
        String::new()
    } else {
        format!(",space{}", registers.space)
    };
    let first = if registers.first == u32::MAX { "?".into() } else { registers.first.to_string() };
    let (id, bind) = (format!("{prefix}{}", range.id), format!("{}{first}{space}", prefix.to_lowercase()));
    let count = range.count.map_or("unbounded".into(), |count| count.to_string());
    let name = &resource.name;
    let text = format!("{name:<30} {class:>10} {format:>7} {dimension:>11} {id:>7} {bind:>14} {count:>6}");
    ListedLine::new(text, resource.span)
}
