//! Reflection as JSON. Every key is present for every target, and is null where it does not apply.

use backends::reflection::{
    ConstantInfo, EntryInfo, ParameterInfo, Reflection, ResourceInfo, SlotInfo, TypeInfo,
};
use frontend::Span;
use rustc_hash::FxHashMap;
use serde_json::{Value, json};
use stdlib::{MatrixOrder, Scalar};

/// Changes when a key goes or changes its meaning, and not when one is added.
const VERSION: u32 = 1;

pub struct Document {
    pub root: Value,
    /// The declaration of each resource, input and output, by the JSON pointer to its object.
    pub spans: FxHashMap<String, Span>,
}

pub fn document(reflection: &Reflection) -> Document {
    let mut spans = FxHashMap::default();
    let mut root = match &reflection.entry_points[..] {
        [only] if !reflection.is_library => entry(only, "", &mut spans),
        _ => {
            let mut none = entry(&EntryInfo::default(), "", &mut spans);
            (none["entry"], none["stage"]) = (Value::Null, "library".into());
            none
        }
    };
    let listed = reflection.entry_points.iter().enumerate();
    let listed = listed.map(|(index, each)| entry(each, &format!("/entry_points/{index}"), &mut spans));
    root["entry_points"] = reflection.is_library.then(|| listed.collect::<Value>()).into();
    root["version"] = VERSION.into();
    root["resources"] = reflection.resources.iter().map(resource).collect();
    root["push_constants"] = reflection.push_constants.as_ref().map(resource).into();
    root["specialization_constants"] = reflection.specialization_constants.iter().map(constant).collect();
    root["heaps"] = json!({
        "resources": reflection.resource_heap.map(slot),
        "samplers": reflection.sampler_heap.map(slot),
        "counters": reflection.counter_heap.map(slot),
    });
    let resources = reflection.resources.iter().enumerate();
    spans.extend(resources.map(|(index, each)| (format!("/resources/{index}"), each.span)));
    spans.extend(reflection.push_constants.as_ref().map(|each| ("/push_constants".into(), each.span)));
    Document { root, spans }
}

/// An entry point as JSON. `pointer` is where the object will stand in the document.
fn entry(entry: &EntryInfo, pointer: &str, spans: &mut FxHashMap<String, Span>) -> Value {
    let mut object = json!({
        "entry": entry.name,
        "stage": entry.stage.map(|stage| stage.name()),
        "thread_group_size": entry.thread_group_size,
    });
    for (key, signature) in
        [("inputs", &entry.inputs), ("outputs", &entry.outputs), ("patch_constants", &entry.patch_constants)]
    {
        object[key] = signature.iter().map(parameter).collect();
        spans.extend(
            signature.iter().enumerate().map(|(index, it)| (format!("{pointer}/{key}/{index}"), it.span)),
        );
    }
    object
}

fn slot(slot: SlotInfo) -> Value {
    json!({ "set": slot.set, "binding": slot.binding })
}

fn resource(resource: &ResourceInfo) -> Value {
    json!({
        "name": resource.name,
        "kind": resource.kind.name,
        "class": resource.kind.class.letter(),
        "used": resource.is_used,
        "set": resource.slot.set,
        "binding": resource.slot.binding,
        "count": resource.count(),
        "counter": resource.counter.map(slot),
        "input_attachment": resource.input_attachment,
        "texel": resource.texel.map(|texel| texel.to_string()),
        "layout": resource.contents.as_ref().map(layout),
    })
}

fn layout(ty: &TypeInfo) -> Value {
    match *ty {
        TypeInfo::Scalar(scalar) => vector(scalar, 1, 0),
        TypeInfo::Vector { scalar, width } => vector(scalar, width, scalar.bytes()),
        TypeInfo::Matrix { scalar, rows, columns, order, stride } => {
            let (row_stride, column_stride) = match order {
                MatrixOrder::RowMajor => (stride, scalar.bytes()),
                MatrixOrder::ColumnMajor => (scalar.bytes(), stride),
            };
            match (rows, columns) {
                (1, _) => vector(scalar, columns, column_stride),
                (_, 1) => vector(scalar, rows, row_stride),
                _ => json!({
                    "kind": "matrix",
                    "scalar": scalar.name(),
                    "rows": rows,
                    "columns": columns,
                    "row_stride": row_stride,
                    "column_stride": column_stride,
                }),
            }
        }
        TypeInfo::Array { ref element, length, stride } => {
            json!({ "kind": "array", "length": length, "stride": stride, "element": layout(element) })
        }
        TypeInfo::Struct(ref record) => {
            let members = record.members.iter();
            let members =
                members.map(|it| json!({ "name": it.name, "offset": it.offset, "layout": layout(&it.ty) }));
            json!({ "kind": "struct", "name": record.unqualified_name(), "size": record.size, "members": members.collect::<Value>() })
        }
    }
}

/// A vector, or a scalar if `width` is 1.
fn vector(scalar: Scalar, width: u8, stride: u32) -> Value {
    match width {
        1 => json!({ "kind": "scalar", "scalar": scalar.name() }),
        _ => json!({ "kind": "vector", "scalar": scalar.name(), "width": width, "stride": stride }),
    }
}

fn parameter(parameter: &ParameterInfo) -> Value {
    json!({
        "semantic": parameter.semantic,
        "indices": parameter.indices,
        "system_value": parameter.is_system_value,
        "type": parameter.ty.to_string(),
        "length": parameter.length,
        "vertices": parameter.vertices,
        "stream": parameter.stream,
        "location": parameter.location,
    })
}

fn constant(constant: &ConstantInfo) -> Value {
    let ConstantInfo { scalar, default: bits, .. } = *constant;
    let default = match scalar {
        Scalar::Bool => json!(bits != 0),
        _ if scalar.is_float() => json!(f64::from_bits(bits)),
        _ if scalar.is_signed() => json!(bits as i64),
        _ => json!(bits),
    };
    json!({ "name": constant.name, "id": constant.id, "type": scalar.name(), "default": default })
}
