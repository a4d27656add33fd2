//! The `PSV0` part, version 3: what Direct3D checks when it builds a pipeline, without reading the bitcode.

use codegen::ir::interface::{Direction, EntryPoint};
use stdlib::{Class, Stage, SystemValue};

use super::container::Bytes;
use super::flags::Flags;
use super::manifest::{Entry, Manifest};
use super::resources::{Kind, Range};
use super::signature::{self, DIRECTIONS, Element};
use super::stage::Codes;

const RESOURCE_SIZE: u32 = 24;
const ELEMENT_SIZE: u32 = 16;

pub fn serialize(shader: &Manifest, entry: &Entry) -> Bytes {
    let mut elements = Elements::default();
    elements.strings.string("");
    DIRECTIONS
        .iter()
        .flat_map(|&direction| &entry.signatures[direction].elements)
        .for_each(|it| elements.add(it));
    let mut info = runtime_info(shader, entry);
    info.words(&[elements.strings.string(&shader.point(entry).name)]);
    elements.strings.pad_to_word();

    let mut part = Bytes::from_words(&[info.size()]);
    part.bytes(&info.0);
    let resources: Vec<_> = shader.resources.all().map(|range| resource(shader, range)).collect();
    part.words(&[resources.len() as u32]);
    if !resources.is_empty() {
        part.words(&[RESOURCE_SIZE]);
        part.words(resources.as_flattened());
    }
    part.words(&[elements.strings.size()]);
    part.bytes(&elements.strings.0);
    part.words(&[elements.indices.len() as u32]);
    part.words(&elements.indices);
    if elements.records.size() > 0 {
        part.words(&[ELEMENT_SIZE]);
        part.bytes(&elements.records.0);
    }

    entry.dependencies.tables.iter().for_each(|table| part.words(&table.of_view));
    for table in &entry.dependencies.tables {
        table.of_inputs.iter().for_each(|mask| part.words(mask));
        // Here inputs come in whole registers.
        let spare_inputs = table.of_inputs.len().next_multiple_of(4) - table.of_inputs.len();
        part.words(&vec![0; spare_inputs * table.outputs.div_ceil(32) as usize]);
    }
    part
}

/// The part's header, except its last field, which is the entry point's name.
fn runtime_info(shader: &Manifest, entry: &Entry) -> Bytes {
    let EntryPoint { stage, ref execution, .. } = *shader.point(entry);
    let [inputs, outputs, constants] = DIRECTIONS.map(|direction| &entry.signatures[direction]);
    let mut info = Bytes::from_words(&stage_info(shader, entry));
    info.words(&execution.wave_size.map_or([0, u32::MAX], |[least, most, _]| [least, most.max(least)]));
    info.bytes(&[stage as u8, shader.flags.contains(Flags::VIEW_ID).into()]);
    info.bytes(&match stage {
        Stage::Geometry => (execution.max_vertices as u16).to_le_bytes(),
        _ => [constants.register_count(0) as u8, Codes::of(execution).mesh_topology as u8],
    });
    info.bytes(&[inputs, outputs, constants].map(|signature| signature.elements.len() as u8));
    info.bytes(&[inputs.register_count(0) as u8]);
    info.bytes(&[0, 1, 2, 3].map(|stream| outputs.register_count(stream) as u8));
    info.words(&execution.threads);
    info
}

/// The first four words of the header, which each stage fills in its own way.
fn stage_info(shader: &Manifest, entry: &Entry) -> [u32; 4] {
    let EntryPoint { stage, ref execution, .. } = *shader.point(entry);
    let codes = Codes::of(execution);
    let (inputs, outputs) = (&entry.signatures[Direction::Input], &entry.signatures[Direction::Output]);
    let writes_position = outputs.has(SystemValue::Position).into();
    let points = codes.input_points;
    match stage {
        Stage::Vertex => [writes_position, 0, 0, 0],
        Stage::Hull => [points, execution.output_control_points, codes.domain, codes.tessellator_output],
        Stage::Domain => [points, writes_position, codes.domain, 0],
        Stage::Geometry => [codes.input_primitive, codes.topology, codes.stream_mask, writes_position],
        Stage::Pixel => {
            let writes_depth = outputs.elements.iter().any(Element::is_depth);
            [u32::from_le_bytes([writes_depth.into(), inputs.is_per_sample().into(), 0, 0]), 0, 0, 0]
        }
        Stage::Mesh => [
            shader.shared_bytes,
            0,
            entry.payload_bytes,
            execution.max_vertices | execution.max_primitives << 16,
        ],
        Stage::Amplification => [entry.payload_bytes, 0, 0, 0],
        _ => [0; 4],
    }
}

fn resource(shader: &Manifest, range: &Range) -> [u32; 6] {
    let (resource, registers) = (&shader.interface.resources[range.resource], range.registers);
    let kind = Kind::of(resource.handle);
    // Views are numbered typed, raw, structured, and structured with a counter.
    let view = match kind {
        Kind::RawBuffer | Kind::AccelerationStructure => 1,
        Kind::StructuredBuffer => 2 + u32::from(resource.has_counter),
        _ => 0,
    };
    let access = match registers.class {
        Class::Sampler => 1,
        Class::Cbv => 2,
        Class::Srv => 3 + view,
        Class::Uav => 6 + view,
    };
    let has_atomic64 = shader.atomic64.contains(&range.resource);
    [access, registers.space, registers.first, registers.last, kind as u32, has_atomic64.into()]
}

/// The records of signature elements, and the two tables that they point into.
#[derive(Default)]
struct Elements {
    records: Bytes,
    strings: Bytes,
    indices: Vec<u32>,
}

impl Elements {
    fn add(&mut self, element: &Element) {
        const HAS_PLACE: u32 = 0x40;
        let name = if element.system_value.is_some() { 0 } else { self.strings.string(&element.name) };
        let known = self.indices.windows(element.indices.len()).position(|window| window == element.indices);
        let indices = known.unwrap_or(self.indices.len());
        if known.is_none() {
            self.indices.extend(&element.indices);
        }
        let (row, column) = element.place.map_or((0, 0), |place| (place.row, place.column << 4 | HAS_PLACE));
        self.records.words(&[name, indices as u32]);
        self.records.bytes(&[
            element.rows() as u8,
            row as u8,
            (element.columns | column) as u8,
            element.semantic_kind(),
            signature::component_code(element.scalar).0,
            element.interpolation as u8,
            element.indexed | (element.stream as u8) << 4,
            0,
        ]);
    }
}
