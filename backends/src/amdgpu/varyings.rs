//! What the hardware hands to a shader in registers, and what a pixel shader exports.
//!
//! A parameter's position selects its input, so unused ones stay. The two chips differ in where the thread
//! ids arrive and in how attributes are interpolated.

use std::collections::BTreeMap;

use codegen::ir::interface::{Direction, Varying};
use codegen::ir::{self, Opcode, VaryingId};
use config::Chip;
use smallvec::smallvec;
use stdlib::{Scalar, Stage, SystemValue};

use super::Translator;
use crate::llvm::{BinaryOp, BlockId, Code, Scalars, Type, TypeKind, Value, by_kind, scalar_type};

/// Each parameter's name and scalar type, its width, and whether it is in a scalar register.
type Parameters = &'static [(&'static str, Type, u32, bool)];

const COMPUTE_GFX12: Parameters = &[("local.packed", Type::I32, 1, false)];
const COMPUTE_GFX10: Parameters = &[
    ("group.x", Type::I32, 1, true),
    ("group.y", Type::I32, 1, true),
    ("group.z", Type::I32, 1, true),
    ("local.x", Type::I32, 1, false),
    ("local.y", Type::I32, 1, false),
    ("local.z", Type::I32, 1, false),
];
const PIXEL: Parameters = &[
    ("prim.mask", Type::I32, 1, true),
    ("persp.sample", Type::F32, 2, false),
    ("persp.center", Type::F32, 2, false),
    ("persp.centroid", Type::F32, 2, false),
    ("persp.pull", Type::F32, 3, false),
    ("linear.sample", Type::F32, 2, false),
    ("linear.center", Type::F32, 2, false),
    ("linear.centroid", Type::F32, 2, false),
    ("stipple", Type::F32, 1, false),
    ("pos.x", Type::F32, 1, false),
    ("pos.y", Type::F32, 1, false),
    ("pos.z", Type::F32, 1, false),
    ("pos.w", Type::F32, 1, false),
    ("front.face", Type::I32, 1, false),
    ("ancillary", Type::I32, 1, false),
    ("coverage", Type::I32, 1, false),
];

const AXES: [&str; 4] = ["x", "y", "z", "w"];
const DEPTH_TARGET: u32 = 8;

pub struct Hardware {
    parameters: Vec<(&'static str, Value)>,
    /// The channels that were written, by export target.
    exports: BTreeMap<u32, [Option<Value>; 4]>,
    /// The block that wrote `exports`.
    export_block: Option<BlockId>,
}

impl Hardware {
    pub fn declare(code: &mut Code, stage: Stage, chip: Chip) -> Hardware {
        let parameters = match (stage, chip) {
            (Stage::Pixel, _) => PIXEL,
            (_, Chip::Gfx1030) => COMPUTE_GFX10,
            (_, Chip::Gfx1201) => COMPUTE_GFX12,
        };
        let parameters = parameters.iter().map(|&(name, scalar, width, is_uniform)| {
            let ty = if width == 1 { scalar } else { code.b.intern_type(TypeKind::Vector(scalar, width)) };
            (name, code.b.parameter(name, ty, is_uniform))
        });
        Hardware { parameters: parameters.collect(), exports: BTreeMap::new(), export_block: None }
    }

    fn parameter(&self, name: &str) -> Value {
        self.parameters.iter().find(|parameter| parameter.0 == name).expect("the stage has this parameter").1
    }
}

/// How many attributes a varying takes: one for each row of each element.
fn attribute_count(varying: &Varying) -> u32 {
    u32::from(varying.numeric.form.size().0) * varying.length.unwrap_or(1)
}

impl Translator<'_> {
    /// The varying that a pointer leads into, and the row and column there.
    fn component(&self, mut pointer: ir::Value) -> (VaryingId, u32, usize) {
        let (types, function) = (&self.code.module.types, self.code.function);
        let mut position = 0;
        while let &[whole, index] = function.operands(pointer) {
            let index = function.constant(index).expect("the rules refuse a run-time index");
            position += index as usize
                * types.pointer(function[pointer].ty).map_or(0, |part| self.code.scalar_count(part.pointee));
            pointer = whole;
        }
        let Opcode::Varying(id) = function[pointer].opcode else { unreachable!("other memory is lowered") };
        let columns = usize::from(self.entry.varyings[id].numeric.form.size().1);
        (id, (position / columns) as u32, position % columns)
    }

    pub(super) fn load_varying(&mut self, value: ir::Value) -> Scalars {
        let (id, row, column) = self.component(self.code.function.operands(value)[0]);
        let (varyings, scalar) = (&self.entry.varyings, self.code.scalar_of(value));
        let (loaded, from) = match varyings[id].system_value {
            Some(system_value) => self.system_value(system_value, column),
            None => {
                let earlier = varyings
                    .values()
                    .take(id.index())
                    .filter(|it| it.direction == Direction::Input && it.system_value.is_none());
                let attribute = earlier.map(attribute_count).sum::<u32>() + row;
                let (bits, from) = (
                    self.interpolate(&varyings[id], attribute, column as u32),
                    by_kind(scalar, [Scalar::Float, Scalar::Int, Scalar::Uint]),
                );
                (self.code.bitcast(bits, scalar_type(from)), from)
            }
        };
        smallvec![self.code.convert(loaded, from, scalar)]
    }

    fn system_value(&mut self, system_value: SystemValue, axis: usize) -> (Value, Scalar) {
        let threads = self.entry.execution.threads;
        let value = match system_value {
            SystemValue::GroupId => self.group_id(axis),
            SystemValue::GroupThreadId => self.local_id(axis),
            SystemValue::DispatchThreadId => {
                let (group, local) = (self.group_id(axis), self.local_id(axis));
                self.code.multiply_add(group, threads[axis], local)
            }
            SystemValue::GroupIndex => (0..3).rev().fold(self.code.b.i32(0), |outer, axis| {
                let local = self.local_id(axis);
                self.code.multiply_add(outer, threads[axis], local)
            }),
            SystemValue::IsFrontFace => self.hardware.parameter("front.face"),
            SystemValue::Coverage => self.hardware.parameter("coverage"),
            SystemValue::SampleIndex => self.bit_field(self.hardware.parameter("ancillary"), 8, 4),
            SystemValue::Position => {
                // The hardware gives the reciprocal of Direct3D's w.
                let position = self.hardware.parameter(&format!("pos.{}", AXES[axis]));
                return (
                    if axis == 3 { self.like("amdgcn.rcp", &[position]) } else { position },
                    Scalar::Float,
                );
            }
            _ => unreachable!("the rules refuse {system_value:?}"),
        };
        (value, Scalar::Uint)
    }

    fn bit_field(&mut self, word: Value, offset: u64, width: u32) -> Value {
        let shifted = if offset == 0 { word } else { self.code.with_constant(BinaryOp::LShr, word, offset) };
        self.code.with_constant(BinaryOp::And, shifted, (1 << width) - 1)
    }

    fn group_id(&mut self, axis: usize) -> Value {
        match self.chip {
            Chip::Gfx1030 => self.hardware.parameter(&format!("group.{}", AXES[axis])),
            Chip::Gfx1201 => self.intrinsic(&format!("amdgcn.workgroup.id.{}", AXES[axis]), Type::I32, &[]),
        }
    }

    fn local_id(&mut self, axis: usize) -> Value {
        match self.chip {
            _ if self.entry.execution.threads[axis] == 1 => self.code.b.i32(0),
            Chip::Gfx1030 => self.hardware.parameter(&format!("local.{}", AXES[axis])),
            Chip::Gfx1201 => self.bit_field(self.hardware.parameter("local.packed"), 10 * axis as u64, 10),
        }
    }

    fn interpolate(&mut self, varying: &Varying, attribute: u32, channel: u32) -> Value {
        let mode = varying.interpolation;
        let [channel, attribute, first_vertex] =
            [channel, attribute, 2].map(|number| self.code.b.i32(number));
        let mask = self.hardware.parameter("prim.mask");
        let place = [(mode.sample, "sample"), (mode.centroid, "centroid")]
            .into_iter()
            .find_map(|(is_set, name)| is_set.then_some(name));
        let weights =
            format!("{}.{}", if mode.no_perspective { "linear" } else { "persp" }, place.unwrap_or("center"));
        let weights = (!mode.flat && varying.numeric.scalar.is_float())
            .then(|| self.code.b.components(self.hardware.parameter(&weights)));
        let call = |body: &mut Self, name: &str, arguments: &[Value]| {
            body.intrinsic(&format!("amdgcn.{name}"), Type::F32, arguments)
        };
        match (self.chip, weights.as_deref()) {
            (Chip::Gfx1030, Some(&[i, j])) => {
                let first = call(self, "interp.p1", &[i, channel, attribute, mask]);
                call(self, "interp.p2", &[first, j, channel, attribute, mask])
            }
            (Chip::Gfx1030, _) => call(self, "interp.mov", &[first_vertex, channel, attribute, mask]),
            (Chip::Gfx1201, weights) => {
                // The lanes of a quad each get one of the triangle's three parameters.
                let spread = call(self, "lds.param.load", &[channel, attribute, mask]);
                let Some(&[i, j]) = weights else { return self.permute_quad(spread, [0; 4]) };
                let first = call(self, "interp.inreg.p10", &[spread, i, spread]);
                call(self, "interp.inreg.p2", &[spread, j, first])
            }
        }
    }

    /// Records a store to an output, to be exported at the shader's end.
    pub(super) fn store_varying(&mut self, value: ir::Value) -> Scalars {
        let &[pointer, stored] = self.code.function.operands(value) else {
            unreachable!("a store has two operands")
        };
        let (id, row, column) = self.component(pointer);
        let (varying, scalar) = (&self.entry.varyings[id], self.code.scalar_of(stored));
        let (target, channel) = match varying.system_value {
            Some(SystemValue::Depth | SystemValue::DepthLessEqual | SystemValue::DepthGreaterEqual) => {
                (DEPTH_TARGET, 0)
            }
            Some(SystemValue::StencilRef) => (DEPTH_TARGET, 1),
            Some(SystemValue::Coverage) => (DEPTH_TARGET, 2),
            _ => (varying.indices[0] + row, column),
        };
        self.hardware.export_block = Some(self.code.b.current_block());
        let stored = self.code.get(stored);
        let wide =
            self.code.convert(stored, scalar, by_kind(scalar, [Scalar::Float, Scalar::Int, Scalar::Uint]));
        self.hardware.exports.entry(target).or_default()[channel] = Some(self.code.bitcast(wide, Type::F32));
        Scalars::new()
    }

    /// Emits a pixel shader's exports. One must be marked as the last, so a shader with no outputs gets an empty one.
    pub(super) fn export(&mut self) {
        if self.entry.stage != Stage::Pixel {
            return;
        }
        let mut exports = Vec::from_iter(std::mem::take(&mut self.hardware.exports));
        tiny_sort::stable::sort_by_key(&mut exports, |&(target, _)| target != DEPTH_TARGET);
        if exports.is_empty() {
            exports.push((0, [None; 4]));
        }
        let block = self.hardware.export_block.unwrap_or(self.code.b.current_block());
        self.code.b.enter(block);
        for (index, &(target, channels)) in exports.iter().enumerate() {
            let b = &mut self.code.b;
            let mask =
                channels.iter().rev().fold(0, |mask, channel| mask << 1 | u32::from(channel.is_some()));
            let (is_last, unwritten) = (b.i1(index + 1 == exports.len()), b.undef(Type::F32));
            let arguments = [
                &[b.i32(target), b.i32(mask)][..],
                &channels.map(|channel| channel.unwrap_or(unwritten)),
                &[is_last; 2],
            ]
            .concat();
            self.effect("amdgcn.exp", Type::VOID, &arguments);
        }
    }
}
