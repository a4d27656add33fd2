//! Which operand of a texture access selects along which axis.
//!
//! The operands' values come from the optimised IR, and their spellings from the typed program. An access that the
//! passes have removed has only the typed program.

use codegen::ir::{Function, Span, Value, constant};
use sema::{Body, Expr, ExprId, ExprKind};
use stdlib::{Dimension, Family, Form, Op, ResourceKind, Scalar, Slot};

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
    /// As the IR spells it: `resource.load.level`. A subscript that made no code is `operator[]`.
    pub operation: &'static str,
    /// Whether x, y and z run from 0 to 1, as a sampler's do. Otherwise they count texels.
    pub is_normalised: bool,
    /// How many texels it names.
    pub footprint: Footprint,
    /// One for each axis that the texture has.
    pub operands: Vec<Operand>,
}

/// The texels that an access names, before any filtering.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Footprint {
    /// One texel, or one location to filter at.
    Point,
    /// The two by two around a location: a gather.
    Square,
    /// Four, each at an offset of its own from a location.
    Scattered,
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

/// What is known of one access.
pub(super) struct AccessSite<'a> {
    pub run: &'a Run,
    pub body: &'a Body,
    pub slots: &'a [(Slot, ExprId)],
    pub instruction: Option<(&'a Function, Value)>,
}

impl AccessSite<'_> {
    pub fn access(&self, kind: &'static ResourceKind, op: Option<Op>, span: Span) -> Option<Access> {
        let Family::Texture(shape) = kind.family else { return None };
        if matches!(op, Some(Op::Lod | Op::LodUnclamped)) {
            return None;
        }
        let is_normalised = op.is_some_and(|op| op.slots().contains(&Slot::Sampler));
        let footprint = match op {
            Some(Op::Gather) if self.has(Slot::Offset1) => Footprint::Scattered,
            Some(Op::Gather | Op::GatherRaw) => Footprint::Square,
            _ => Footprint::Point,
        };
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
            Some(Op::Sample) => Some(level("from the neighbouring pixels", None)),
            Some(Op::SampleGrad) => Some(level("from the gradients", None)),
            _ if footprint != Footprint::Point => Some(level("implied", Some(0.0))),
            _ => Some(self.operand(Axis::Level, Slot::Level, 0)),
        });
        let (location, operation) = (self.run.locate(span)?, op.map_or("operator[]", Op::name));
        Some(Access { location, kind: kind.name, operation, is_normalised, footprint, operands })
    }

    fn coordinate(&self, lane: u8, is_normalised: bool) -> Operand {
        let axis = [Axis::X, Axis::Y, Axis::Z][usize::from(lane)];
        let (mut operand, offset) =
            (self.operand(axis, Slot::Coord, lane), self.operand(axis, Slot::Offset, lane));
        if self.has(Slot::Offset) && offset.value != Some(0.0) {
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
        let value = self.constant(slot, lane);
        let (text, span) = match self.written_lane(slot, lane) {
            Some((expr, lane)) => self.spelling(expr, lane),
            None if value == Some(0.0) => ("implied".into(), Span::NONE),
            None => ("given elsewhere".into(), Span::NONE),
        };
        Operand { axis, text, location: self.run.locate(span), value }
    }

    fn has(&self, slot: Slot) -> bool {
        self.instruction
            .map_or(self.written(slot).is_some(), |(function, value)| function.slot(value, slot).is_some())
    }

    fn constant(&self, slot: Slot, lane: u8) -> Option<f64> {
        let (scalar, bits) = match (self.instruction, self.written_lane(slot, lane)) {
            (Some((function, value)), _) => {
                let whole = function.slot(value, slot)?;
                let part =
                    *function.parts(whole).map_or(Some(&whole), |parts| parts.get(usize::from(lane)))?;
                (function[part].ty.numeric()?.scalar, function.constant(part)?)
            }
            (None, Some((whole, lane))) => {
                let part = self.body.exprs[self.component(whole, lane).0];
                let ExprKind::Constant(bits) = part.kind else { return None };
                let scalar = self.body.exprs[whole].ty.numeric()?.scalar;
                (scalar, constant::convert(part.ty.numeric()?.scalar, scalar, bits))
            }
            (None, None) => return Some(0.0),
        };
        let number = f64::from_bits(constant::convert(scalar, Scalar::Double, bits));
        number.is_finite().then_some(number)
    }

    /// The expression that holds a lane of `slot`, and which of its lanes that is.
    fn written_lane(&self, slot: Slot, lane: u8) -> Option<(ExprId, u8)> {
        // `Load` takes the level after the coordinates.
        let packed = self.written(Slot::CoordAndLevel).and_then(|both| match slot {
            Slot::Coord => Some((both, lane)),
            Slot::Level => Some((both, self.width(both) - 1)),
            _ => None,
        });
        self.written(slot).map(|expr| (expr, lane)).or(packed)
    }

    fn written(&self, slot: Slot) -> Option<ExprId> {
        self.slots.iter().find(|filled| filled.0 == slot).map(|filled| filled.1)
    }

    fn width(&self, expr: ExprId) -> u8 {
        self.body.exprs[expr].ty.numeric().map_or(1, |numeric| numeric.form.count())
    }

    /// The innermost expression that gives a lane of `id`, and which of its own lanes that is.
    fn component(&self, id: ExprId, mut lane: u8) -> (ExprId, u8) {
        let is_vector = |id: ExprId| {
            self.body.exprs[id].ty.numeric().is_some_and(|numeric| matches!(numeric.form, Form::Vector(_)))
        };
        match self.body.exprs[id].kind {
            ExprKind::Convert(operand) => return self.component(operand, lane),
            _ if self.width(id) == 1 => {}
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
        (id, lane)
    }

    /// The spelling of one lane of `whole`, and the part of the source that gives it.
    fn spelling(&self, whole: ExprId, lane: u8) -> (String, Span) {
        let (id, lane) = self.component(whole, lane);
        let Expr { kind, span, .. } = self.body.exprs[id];
        let (text, letter) = (self.run.written(span), ['x', 'y', 'z', 'w'][usize::from(lane % 4)]);
        let text = match kind {
            _ if self.width(id) == 1 => text,
            ExprKind::Local(_) | ExprKind::Global(_) | ExprKind::Field(..) => format!("{text}.{letter}"),
            _ => format!("({text}).{letter}"),
        };
        (text, span)
    }
}
