//! Textures and typed buffers: loads, stores, samples, gathers and queries.

use codegen::ir::{self};
use config::Chip;
use smallvec::smallvec;
use stdlib::{Op, Scalar, Shape, Slot};

use super::Translator;
use super::fold::{Address, dimension};
use crate::llvm::{Annotation, BinaryOp, Instruction, Scalars, Type, Value, scalar_type};

/// The scalar in which the hardware hands over a texel of `scalar`.
fn in_register(scalar: Scalar) -> Scalar {
    crate::llvm::by_kind(scalar, [Scalar::Float, Scalar::Int, Scalar::Uint])
}

impl Translator<'_> {
    fn shape(&self, value: ir::Value) -> Shape {
        self.resource(value).kind.shape().expect("the resource is a texture")
    }

    /// The address of the texel that `value` loads or stores. The hardware has no offsets for loads, so they are
    /// added here.
    pub(super) fn texel_address(&mut self, value: ir::Value) -> Address {
        let mut coordinates = self.code.slot(value, Slot::Coord);
        for (coordinate, offset) in coordinates.iter_mut().zip(self.code.slot(value, Slot::Offset)) {
            *coordinate = self.code.multiply_add(*coordinate, 1, offset);
        }
        let [sample, level] =
            [Slot::Sample, Slot::Level].map(|slot| self.code.slot(value, slot).first().copied());
        let shape = self.shape(value);
        Address {
            shape,
            coordinates,
            sample: sample.or(shape.multisampled.then(|| self.code.b.i32(0))),
            level,
        }
    }

    /// The operands that end a call on a texel.
    pub(super) fn image_operands(&mut self, value: ir::Value, address: &Address) -> Vec<Value> {
        let (image, zero) = (self.descriptor(value, Slot::Handle, 0), self.code.b.i32(0));
        address.parts().chain([image, zero, zero]).collect()
    }

    /// Emits a load or a store of one texel.
    pub(super) fn texel(&mut self, value: ir::Value, op: Op) -> Scalars {
        let stored = self.code.function.slot(value, Slot::Value);
        let (texel, verb) = stored.map_or((value, "load"), |stored| (stored, "store"));
        let (scalar, count) =
            (self.code.scalar_of(texel), self.code.scalar_count(self.code.function[texel].ty));
        let mut arguments = Vec::from_iter(stored.map(|stored| self.texel_data(stored)));
        let (name, remark) = if self.resource(value).kind.shape().is_some() {
            let mut address = self.texel_address(value);
            let folds = if self.options.optimise { address.fold(&self.code.b) } else { Vec::new() };
            address.narrow(&mut self.code.b);
            arguments.push(self.code.b.i32((1 << count) - 1));
            arguments.extend(self.image_operands(value, &address));
            let name = format!(
                "amdgcn.image.{verb}{}.{}",
                if address.level.is_some() { ".mip" } else { "" },
                address.dimension()
            );
            let extra = [address.sample.map(|_| "sample"), address.level.map(|_| "level")];
            let names = ["channels"]
                .into_iter()
                .chain(axes(address.shape))
                .chain(extra.into_iter().flatten())
                .chain(["image"]);
            (name, remark(stored.map(|_| "data").into_iter().chain(names), &folds))
        } else {
            arguments.extend(self.element_address(value));
            (
                format!("amdgcn.struct.buffer.{verb}.format"),
                remark(stored.map(|_| "data").into_iter().chain(["buffer", "index"]), &[]),
            )
        };
        let ty = self.vector_type(Type::F32, count);
        let call = if op == Op::StoreTexel {
            self.effect(&name, Type::VOID, &arguments)
        } else {
            self.intrinsic(&name, ty, &arguments)
        };
        self.note(call, remark);
        if op == Op::StoreTexel { Scalars::new() } else { self.channels(call, scalar) }
    }

    fn note(&mut self, call: Value, remark: Remark) {
        let key = self.code.b.as_instruction(call).map(|call| (call.op, call.span));
        self.remarks.extend(key.map(|key| (key, remark)));
    }

    /// The operand that stores `texel`. The image intrinsics take every texel as the bits of floats.
    fn texel_data(&mut self, texel: ir::Value) -> Value {
        let scalar = self.code.scalar_of(texel);
        let (wide, parts) = (in_register(scalar), self.code.get_all(texel));
        let widen = |part| {
            let part = self.code.convert(part, scalar, wide);
            self.code.bitcast(part, Type::F32)
        };
        let parts: Scalars = parts.into_iter().map(widen).collect();
        self.join(&parts)
    }

    fn channels(&mut self, texel: Value, scalar: Scalar) -> Scalars {
        let (wide, parts) = (in_register(scalar), self.code.b.components(texel));
        let narrow = |part| {
            let part = self.code.bitcast(part, scalar_type(wide));
            self.code.convert(part, wide, scalar)
        };
        parts.into_iter().map(narrow).collect()
    }

    /// Emits a sample, a gather, or a query of the level of detail.
    pub(super) fn sample(&mut self, value: ir::Value, op: Op) -> Scalars {
        let first = self.sample_at(value, op, Slot::Offset);
        match op {
            Op::Lod => smallvec![first[0]],
            Op::LodUnclamped => smallvec![first[1]],
            // With an offset for each texel it takes four gathers, of which each gives one.
            Op::Gather if self.code.function.slot(value, Slot::Offset1).is_some() => {
                let rest = [Slot::Offset1, Slot::Offset2, Slot::Offset3].into_iter().zip(1..);
                [first[0]]
                    .into_iter()
                    .chain(rest.map(|(slot, index)| self.sample_at(value, op, slot)[index]))
                    .collect()
            }
            _ => first,
        }
    }

    fn sample_at(&mut self, value: ir::Value, op: Op, offset: Slot) -> Scalars {
        let (shape, function) = (self.shape(value), self.code.function);
        let [bias, compare, mut level, clamp] =
            [Slot::Bias, Slot::Compare, Slot::Level, Slot::Clamp].map(|slot| self.code.slot(value, slot));
        let (coordinates, gradients) = self.location(value, shape);
        let offset = self.packed_offset(value, offset);
        let is_level_zero = self.options.optimise
            && level.first().is_some_and(|&level| self.code.b.as_bits(level) == Some(0));
        if is_level_zero {
            level.clear();
        }
        let count = self.code.scalar_count(function[value].ty);
        let (verb, channels, count) = match op {
            Op::Gather => (
                "gather4",
                1 << function.slot(value, Slot::Channel).and_then(|it| function.constant(it)).unwrap_or(0),
                4,
            ),
            Op::Lod | Op::LodUnclamped => ("getlod", 3, 2),
            _ => ("sample", (1 << count) - 1, count),
        };
        let is_lz = is_level_zero || op == Op::Gather;
        let suffixes = [(&compare, ".c"), (&bias, ".b"), (&level, ".l"), (&gradients, ".d")]
            .into_iter()
            .map(|(operand, suffix)| (!operand.is_empty(), suffix));
        let suffixes =
            suffixes.chain([(is_lz, ".lz"), (!clamp.is_empty(), ".cl"), (!offset.is_empty(), ".o")]);
        let suffixes: String =
            suffixes.filter_map(|(is_present, suffix)| is_present.then_some(suffix)).collect();
        // The level of detail does not depend on the slice.
        let shape = Shape { arrayed: shape.arrayed && verb != "getlod", ..shape };
        let coordinates = Scalars::from_slice(&coordinates[..usize::from(shape.coordinates().min(3))]);
        let operands = [
            ("channels", smallvec![self.code.b.i32(channels)]),
            ("offsets", offset),
            ("bias", bias),
            ("compare", compare),
            ("gradients", gradients),
            ("location", coordinates),
            ("level", level),
            ("clamp", clamp),
            ("image", smallvec![self.descriptor(value, Slot::Handle, 0)]),
            ("sampler", smallvec![self.descriptor(value, Slot::Sampler, 0)]),
        ];
        let tail = [self.code.b.i1(false), self.code.b.i32(0), self.code.b.i32(0)];
        let arguments: Vec<Value> =
            operands.iter().flat_map(|(_, values)| values.iter().copied()).chain(tail).collect();
        let ty = self.vector_type(Type::F32, count);
        let call =
            self.intrinsic(&format!("amdgcn.image.{verb}{suffixes}.{}", dimension(shape)), ty, &arguments);
        let folds =
            Vec::from_iter(is_level_zero.then(|| "the level is 0, so the lz form is used".to_owned()));
        self.note(
            call,
            remark(operands.iter().flat_map(|(name, values)| values.iter().map(|_| *name)), &folds),
        );
        self.channels(call, self.code.scalar_of(value))
    }

    /// The coordinates and gradients as the hardware takes them.
    fn location(&mut self, value: ir::Value, shape: Shape) -> (Scalars, Scalars) {
        let [mut coordinates, ddx, ddy] =
            [Slot::Coord, Slot::Ddx, Slot::Ddy].map(|slot| self.code.slot(value, slot));
        if let Some(slice) = coordinates.get_mut(usize::from(shape.axes())) {
            *slice = self.like("roundeven", &[*slice]);
        }
        if shape.is_cube() {
            self.on_face(&coordinates, [&ddx, &ddy])
        } else {
            (coordinates, ddx.into_iter().chain(ddy).collect())
        }
    }

    /// Packs a texel offset into one operand: six bits for each axis, a byte apart. Empty if the offset is absent or
    /// zero.
    fn packed_offset(&mut self, value: ir::Value, slot: Slot) -> Scalars {
        let mut packed = self.code.b.i32(0);
        for (offset, factor) in self.code.slot(value, slot).into_iter().zip([1, 1 << 8, 1 << 16]) {
            let bits = match self.code.b.as_bits(offset) {
                Some(bits) => self.code.b.i32(bits as u32 & 63),
                None => self.code.with_constant(BinaryOp::And, offset, 63),
            };
            packed = self.code.multiply_add(bits, factor, packed);
        }
        Some(packed).into_iter().filter(|&packed| self.code.b.as_bits(packed) != Some(0)).collect()
    }

    pub(super) fn query(&mut self, value: ir::Value, op: Op) -> Scalars {
        let Some(shape) = self.resource(value).kind.shape() else { return self.buffer_size(value) };
        let (image, zero) = (self.descriptor(value, Slot::Handle, 0), self.code.b.i32(0));
        if op == Op::Samples {
            // A multisampled descriptor keeps their logarithm where another keeps its last level.
            let (shift, mask) = if self.chip == Chip::Gfx1030 { (16, 15) } else { (15, 31) };
            let word = self.code.b.components(image)[3];
            let field = self.code.with_constant(BinaryOp::LShr, word, shift);
            let (one, logarithm) = (self.code.b.i32(1), self.code.with_constant(BinaryOp::And, field, mask));
            return smallvec![self.code.b.binary(BinaryOp::Shl, one, logarithm)];
        }
        let level = self.code.slot(value, Slot::Level).first().copied().unwrap_or(zero);
        let (all, ty) = (self.code.b.i32(15), self.vector_type(Type::F32, 4));
        let answer = self.intrinsic(
            &format!("amdgcn.image.getresinfo.{}", dimension(shape)),
            ty,
            &[all, level, image, zero, zero],
        );
        let mut answer = self.channels(answer, Scalar::Uint);
        if op == Op::Levels {
            return smallvec![answer[3]];
        }
        if shape.is_cube() {
            answer[2] = self.code.with_constant(BinaryOp::UDiv, answer[2], 6);
        }
        answer.truncate(shape.extents().into());
        answer
    }
}

fn axes(shape: Shape) -> impl Iterator<Item = &'static str> {
    ["x", "y", "z"].into_iter().take(shape.axes().into()).chain(shape.arrayed.then_some("slice"))
}

/// What the listing says about a call.
pub struct Remark {
    /// The role of each of the call's operands, except the flags at its end.
    roles: Vec<&'static str>,
    /// A note on each fold that simplified the call.
    notes: Vec<String>,
}

fn remark(roles: impl Iterator<Item = &'static str>, folds: &[String]) -> Remark {
    Remark { roles: roles.collect(), notes: folds.iter().map(|fold| format!("folded: {fold}")).collect() }
}

impl Remark {
    pub fn annotation(&self, call: &Instruction) -> Annotation {
        let roles = format!("({}, …)", self.roles.join(", "));
        Annotation {
            remark: self.notes.iter().fold(roles, |text, note| format!("{text}; {note}")),
            operands: self
                .roles
                .iter()
                .zip(&call.operands)
                .map(|(&role, &value)| (role, value, None))
                .collect(),
            notes: self.notes.clone(),
        }
    }
}
