//! The types and the spelling that a row of [`stdlib`] has for a given resource.

use stdlib::{Form, Function, Scalar, Slot, Ty};

use crate::{ResourceType, Type, Types};

/// The type that `pattern` is, if the receiver alone decides it.
pub(crate) fn fixed_type(pattern: Ty, receiver: Option<ResourceType>) -> Option<Type> {
    let shape = || receiver?.kind.shape();
    let (scalar, width) = match pattern {
        Ty::Void => return Some(Type::VOID),
        Ty::Text => return Some(Type::STRING),
        Ty::Element => return Some(receiver?.element),
        Ty::FloatMatrix(rows, columns) => return Some(Type::of(Scalar::Float, Form::Matrix(rows, columns))),
        Ty::Is(scalar, width) => (scalar, width),
        Ty::Gathered => (receiver?.element.numeric()?.scalar, 4),
        Ty::Coord(scalar) => (scalar, shape()?.coordinates()),
        Ty::CoordAndLevel => (Scalar::Int, shape()?.coordinates() + 1),
        Ty::Axes(scalar) => (scalar, shape()?.axes()),
        _ => return None,
    };
    Some(Type::of(scalar, Form::wide(width)))
}

/// A method's signature as text, such as `float4 Load(int3 coordAndLevel, [int2 offset], [out uint status])`.
pub fn signature(types: &Types, row: &Function, receiver: Option<ResourceType>) -> String {
    let spell = |pattern| match (pattern, fixed_type(pattern, receiver)) {
        (_, Some(ty)) => types.name(ty),
        (Ty::Sampler(Some(true)), _) => "SamplerComparisonState".into(),
        (Ty::Named(name), _) => name.into(),
        (Ty::Query, _) => "RayQuery".into(),
        (Ty::Writable, _) => "RWResource".into(),
        (Ty::Texture, _) => "Texture".into(),
        (Ty::Sampler(_), _) => "SamplerState".into(),
        (Ty::Slice, _) => {
            format!("{}_slice_type", receiver.and_then(|receiver| receiver.kind.levels_field()).unwrap_or(""))
        }
        (Ty::Like(scalar), _) => format!("{}N", scalar.name()),
        (Ty::ScalarsOfT(1), _) => "scalar".into(),
        _ => "T".to_owned(),
    };
    let parameters =
        row.parameters(receiver.map(|receiver| receiver.kind)).map(|(parameter, is_required)| {
            let mode = match parameter.slot {
                Slot::Result => "out ",
                Slot::Pointer | Slot::ReturnedPayload => "inout ",
                _ => "",
            };
            let text = format!("{mode}{} {}", spell(parameter.ty), parameter.name);
            if is_required { text } else { format!("[{text}]") }
        });
    format!("{} {}({})", spell(row.result), row.name, parameters.collect::<Vec<_>>().join(", "))
}
