//! A shader's interface as JSON. Every key is present for every target, and is null where it does not apply.

use config::Descriptor;
use sema::interface::{
    Direction, Heaps, Interface, Layout, LayoutId, Layouts, Resource, Specialization, Varying,
};
use serde_json::{Value, json};
use stdlib::{Scalar, Stages};

/// Changes when a key goes or changes its meaning, and not when one is added.
const VERSION: u32 = 1;

pub fn document(interface: &Interface) -> Value {
    let (layouts, entry) = (&interface.layouts, interface.only_entry().map(|(_, entry)| entry));
    let resources = |are_push_constants| {
        let chosen = move |resource: &&Resource| resource.vulkan.is_push_constant == are_push_constants;
        interface.resources.values().filter(chosen).map(|each| resource(each, layouts))
    };
    let varyings = |direction| {
        entry
            .iter()
            .flat_map(|entry| entry.varyings.values())
            .filter(|each| each.direction == direction)
            .map(varying)
            .collect::<Value>()
    };
    let heap =
        |heap, index: usize| interface.uses_heaps.contains(heap).then(|| place(interface.heaps[index]));
    json!({
        "version": VERSION,
        "entry": entry.map(|entry| &entry.name),
        "stage": entry.map_or("library", |entry| entry.stage.name()),
        "thread_group_size": entry.filter(|entry| Stages::GROUPS.has(entry.stage)).map(|entry| entry.execution.threads),
        "resources": resources(false).collect::<Value>(),
        "push_constants": resources(true).next(),
        "specialization_constants": interface.specializations.values().map(specialization).collect::<Value>(),
        "heaps": {
            "resources": heap(Heaps::RESOURCES, 0),
            "samplers": heap(Heaps::SAMPLERS, 1),
            "counters": heap(Heaps::COUNTERS, 2),
        },
        "inputs": varyings(Direction::Input),
        "outputs": varyings(Direction::Output),
        "patch_constants": varyings(Direction::PatchConstant),
    })
}

fn place(descriptor: Option<Descriptor>) -> Value {
    json!({ "set": descriptor.map(|place| place.set), "binding": descriptor.map(|place| place.binding) })
}

fn resource(resource: &Resource, layouts: &Layouts) -> Value {
    let handle = resource.handle;
    json!({
        "name": resource.name,
        "kind": handle.kind.name,
        "class": handle.kind.class.letter(),
        "used": resource.is_used,
        "set": resource.place.map(|place| place.set).or(resource.register.1),
        "binding": resource.place.map(|place| place.binding).or(resource.register.0),
        "count": resource.count(),
        "counter": resource.has_counter.then(|| place(resource.counter_place)),
        "input_attachment": resource.vulkan.input_attachment,
        "texel": handle.texel.map(|texel| texel.to_string()),
        "layout": handle.contents.map(|contents| layout(contents, layouts)),
    })
}

fn layout(id: LayoutId, layouts: &Layouts) -> Value {
    match layouts[id] {
        Layout::Scalar(scalar) => json!({ "kind": "scalar", "scalar": scalar.name() }),
        Layout::Vector { width, stride, .. } => {
            json!({ "kind": "vector", "scalar": scalar(id, layouts), "width": width, "stride": stride })
        }
        Layout::Matrix { row, rows, stride } => {
            let row = layout(row, layouts);
            json!({
                "kind": "matrix",
                "scalar": row["scalar"],
                "rows": rows,
                "columns": row["width"],
                "row_stride": stride,
                "column_stride": row["stride"],
            })
        }
        Layout::Array { element, length, stride } => {
            json!({ "kind": "array", "length": length, "stride": stride, "element": layout(element, layouts) })
        }
        Layout::Struct { ref name, ref members, size } => {
            let members = members.iter().map(|member| {
                json!({ "name": member.name, "offset": member.offset, "layout": layout(member.layout, layouts) })
            });
            json!({ "kind": "struct", "name": name, "size": size, "members": members.collect::<Value>() })
        }
    }
}

fn scalar(id: LayoutId, layouts: &Layouts) -> Option<&'static str> {
    match &layouts[id] {
        Layout::Scalar(scalar) => Some(scalar.name()),
        other => scalar(other.repeated()?.0, layouts),
    }
}

fn varying(varying: &Varying) -> Value {
    json!({
        "semantic": varying.semantic,
        "indices": varying.indices,
        "system_value": varying.system_value.is_some(),
        "type": varying.numeric.to_string(),
        "length": varying.length,
        "vertices": varying.vertices,
        "stream": varying.stream,
        "location": varying.location,
    })
}

fn specialization(constant: &Specialization) -> Value {
    let Specialization { scalar, default: bits, .. } = *constant;
    let default = match scalar {
        Scalar::Bool => json!(bits != 0),
        _ if scalar.is_float() => json!(f64::from_bits(bits)),
        _ if scalar.is_signed() => json!(bits as i64),
        _ => json!(bits),
    };
    json!({ "name": constant.name, "id": constant.id, "type": scalar.name(), "default": default })
}
