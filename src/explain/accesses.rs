//! Which operand of a texture access selects along which axis.
//!
//! The operands' values come from the optimised IR, and their spellings from the typed program.

use codegen::ir::{Function, Module, Opcode, Span, Value, constant};
use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use sema::{Body, Expr, ExprId, ExprKind, Program};
use stdlib::{Dimension, Family, Form, Op, Scalar, Slot};

use super::Run;
use crate::Location;

/// A read, write or sample of a texture.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Access {
    /// Where it is.
    pub location: Location,
    /// The texture's type: `Texture2DArray`.
    pub kind: &'static str,
    /// As the IR spells it: `resource.load.level`.
    pub operation: &'static str,
    /// Whether x, y and z run from 0 to 1, as a sampler's do. Otherwise they count texels.
    pub is_normalised: bool,
    /// One for each axis that the texture has.
    pub operands: Vec<Operand>,
}

/// A direction in which a texture extends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Axis {
    /// Along a row.
    X,
    /// From row to row.
    Y,
    /// Into a volume.
    Z,
    /// A cube's faces, in the order +x, -x, +y, -y, +z, -z. One direction selects this, x and y.
    Face,
    /// The slices of an array.
    Slice,
    /// The mip levels.
    Level,
    /// The samples in a multisampled texel.
    Sample,
}

/// What selects along one axis.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Operand {
    /// The axis.
    pub axis: Axis,
    /// As the shader spells it, such as `pixel.x`, or else where it comes from.
    pub text: String,
    /// Where it is written, if it is.
    pub location: Option<Location>,
    /// The place along the axis, after any offset, if that is known when compiling.
    pub value: Option<f64>,
}

/// An access in the typed program: its end, its body, and the expression in each of its slots.
type WrittenAccess<'a> = (u32, &'a Body, Vec<(Slot, ExprId)>);

pub(super) fn all(run: &Run) -> Vec<Access> {
    let (Some(program), Some(module)) = (&run.stages.program, &run.stages.optimised) else {
        return Vec::new();
    };
    let (written, no_code) = (written_accesses(program), Body::default());
    let mut accesses = IndexMap::<_, Access>::new();
    for function in module.roots().into_iter().map(|id| &module.functions[id]) {
        function.walk(function.body(), &mut |value| {
            let span = function[value].span;
            // A store has the span of its assignment, which starts where the texel is named.
            let candidates =
                written.get(&span.start).into_iter().flatten().filter(|(end, ..)| *end <= span.end);
            let (body, slots) = candidates
                .max_by_key(|(end, ..)| end)
                .map_or((&no_code, &[][..]), |(_, body, slots)| (body, slots));
            let Some(access) = AccessSite { run, body, function, value, slots }.access(module) else {
                return;
            };
            // The copies that unrolling and inlining make share only the values that they agree on.
            let first =
                accesses.entry((span, access.kind, access.operation)).or_insert_with(|| access.clone());
            for (operand, other) in first.operands.iter_mut().zip(access.operands) {
                operand.value = operand.value.filter(|&value| other.value == Some(value));
            }
        });
    }
    accesses.into_values().collect()
}

/// The accesses of the typed program, by the offset at which each starts.
fn written_accesses(program: &Program) -> FxHashMap<u32, Vec<WrittenAccess<'_>>> {
    let mut found = FxHashMap::<_, Vec<_>>::default();
    for body in program.bodies() {
        for expr in body.exprs.values() {
            if let Some(slots) = slots(body, expr) {
                found.entry(expr.span.start).or_default().push((expr.span.end, body, slots));
            }
        }
    }
    found
}

fn slots(body: &Body, expr: &Expr) -> Option<Vec<(Slot, ExprId)>> {
    match expr.kind {
        ExprKind::Element { resource, index } => {
            // `mips[level]` and `sample[index]` put a record together from the handle and that number.
            let layer = match body.exprs[resource].kind {
                ExprKind::Compose(fields) => body.expr_lists[fields].last().copied(),
                _ => None,
            };
            let layers = layer.into_iter().flat_map(|layer| [(Slot::Level, layer), (Slot::Sample, layer)]);
            Some(layers.chain([(Slot::Coord, index)]).collect())
        }
        ExprKind::Intrinsic(op, arguments) if op.slots().contains(&Slot::Coord) => {
            // What a method implies, such as the level of `SampleCmpLevelZero`, has the call's own span.
            let arguments = body.arguments[arguments].iter().map(|it| (it.slot, it.value));
            Some(arguments.filter(|&(_, value)| body.exprs[value].span != expr.span).collect())
        }
        ExprKind::Intrinsic(_, arguments) => {
            let place = body.arguments[arguments].iter().find(|it| it.slot == Slot::Pointer)?;
            slots(body, &body.exprs[place.value])
        }
        _ => None,
    }
}

struct AccessSite<'a> {
    run: &'a Run,
    body: &'a Body,
    function: &'a Function,
    value: Value,
    slots: &'a [(Slot, ExprId)],
}

impl AccessSite<'_> {
    fn access(&self, module: &Module) -> Option<Access> {
        let Self { function, value, .. } = *self;
        let Opcode::Op(op) = function[value].opcode else { return None };
        let kind = module.types.handle(function[function.slot(value, Slot::Handle)?].ty)?.kind;
        let Family::Texture(shape) = kind.family else { return None };
        if function.slot(value, Slot::Coord).is_none() || matches!(op, Op::Lod | Op::LodUnclamped) {
            return None;
        }
        let is_normalised = op.slots().contains(&Slot::Sampler);
        let mut operands: Vec<_> = match shape.dimension {
            Dimension::Cube => self.cube_operands().into(),
            _ => (0..shape.axes()).map(|lane| self.coordinate(lane, is_normalised)).collect(),
        };
        operands.extend(shape.arrayed.then(|| self.operand(Axis::Slice, Slot::Coord, shape.axes())));
        let level =
            |text: &str, value| Operand { axis: Axis::Level, text: text.into(), location: None, value };
        operands.extend(match op {
            _ if shape.multisampled => Some(self.operand(Axis::Sample, Slot::Sample, 0)),
            _ if kind.is_writable() => None,
            Op::Sample => Some(level("from the neighbouring pixels", None)),
            Op::SampleGrad => Some(level("from the gradients", None)),
            Op::Gather | Op::GatherRaw => Some(level("implied", Some(0.0))),
            _ => Some(self.operand(Axis::Level, Slot::Level, 0)),
        });
        let location = self.run.locate(function[value].span)?;
        Some(Access { location, kind: kind.name, operation: op.name(), is_normalised, operands })
    }

    fn coordinate(&self, lane: u8, is_normalised: bool) -> Operand {
        let axis = [Axis::X, Axis::Y, Axis::Z][usize::from(lane)];
        let (mut operand, offset) =
            (self.operand(axis, Slot::Coord, lane), self.operand(axis, Slot::Offset, lane));
        if self.function.slot(self.value, Slot::Offset).is_some() && offset.value != Some(0.0) {
            operand.text += &format!(", offset by {}", offset.text);
            // An offset counts texels, and the texture's size is not known.
            operand.value = operand.value.zip(offset.value).filter(|_| !is_normalised).map(|(a, b)| a + b);
        }
        operand
    }

    /// The longest component of the direction picks the face, and the other two the place on it.
    fn place_on_cube(&self) -> Option<[f64; 3]> {
        let [x, y, z] = [0, 1, 2].map(|lane| self.constant(Slot::Coord, lane));
        let (x, y, z) = (x?, y?, z?);
        let faces = [(x, -z, -y), (-x, z, -y), (y, x, z), (-y, x, -z), (z, x, -y), (-z, -x, -y)];
        let (face, (major, s, t)) = faces.into_iter().enumerate().max_by(|a, b| a.1.0.total_cmp(&b.1.0))?;
        (major > 0.0).then(|| [face as f64, (s / major + 1.0) / 2.0, (t / major + 1.0) / 2.0])
    }

    fn cube_operands(&self) -> [Operand; 3] {
        let place = self.place_on_cube();
        let span = self.written(Slot::Coord).map_or(Span::NONE, |coord| self.body.exprs[coord].span);
        [(Axis::Face, 0), (Axis::X, 1), (Axis::Y, 2)].map(|(axis, index)| Operand {
            axis,
            text: self.run.written(span),
            location: self.run.locate(span),
            value: place.map(|place| place[index]),
        })
    }

    fn operand(&self, axis: Axis, slot: Slot, lane: u8) -> Operand {
        // `Load` takes the level after the coordinates.
        let packed = self.written(Slot::CoordAndLevel).and_then(|both| match slot {
            Slot::Coord => Some((both, lane)),
            Slot::Level => Some((both, self.width(both) - 1)),
            _ => None,
        });
        let value = self.constant(slot, lane);
        let (text, span) = match self.written(slot).map(|expr| (expr, lane)).or(packed) {
            Some((expr, lane)) => self.component(expr, lane),
            None if value == Some(0.0) => ("implied".into(), Span::NONE),
            None => ("given elsewhere".into(), Span::NONE),
        };
        Operand { axis, text, location: self.run.locate(span), value }
    }

    fn constant(&self, slot: Slot, lane: u8) -> Option<f64> {
        let whole = self.function.slot(self.value, slot)?;
        let part = self.function.parts(whole).map_or(Some(&whole), |parts| parts.get(usize::from(lane)))?;
        let scalar = self.function[*part].ty.numeric()?.scalar;
        let number =
            f64::from_bits(constant::convert(scalar, Scalar::Double, self.function.constant(*part)?));
        number.is_finite().then_some(number)
    }

    fn written(&self, slot: Slot) -> Option<ExprId> {
        self.slots.iter().find(|filled| filled.0 == slot).map(|filled| filled.1)
    }

    fn width(&self, expr: ExprId) -> u8 {
        self.body.exprs[expr].ty.numeric().map_or(1, |numeric| numeric.form.count())
    }

    /// The spelling of one component of `expr`, and the part of the source that gives it.
    fn component(&self, id: ExprId, mut lane: u8) -> (String, Span) {
        let expr = self.body.exprs[id];
        let is_vector = |id: ExprId| {
            self.body.exprs[id].ty.numeric().is_some_and(|numeric| matches!(numeric.form, Form::Vector(_)))
        };
        match expr.kind {
            ExprKind::Convert(operand) => return self.component(operand, lane),
            _ if self.width(id) == 1 => return (self.run.written(expr.span), expr.span),
            ExprKind::Swizzle(base, lanes) if is_vector(base) => {
                return self.component(base, lanes[usize::from(lane)]);
            }
            ExprKind::Compose(parts) => {
                for &part in &self.body.expr_lists[parts] {
                    match lane.checked_sub(self.width(part)) {
                        Some(rest) => lane = rest,
                        None => return self.component(part, lane),
                    }
                }
            }
            _ => {}
        }
        let (text, letter) = (self.run.written(expr.span), ['x', 'y', 'z', 'w'][usize::from(lane % 4)]);
        let is_name = matches!(expr.kind, ExprKind::Local(_) | ExprKind::Global(_) | ExprKind::Field(..));
        (if is_name { format!("{text}.{letter}") } else { format!("({text}).{letter}") }, expr.span)
    }
}
