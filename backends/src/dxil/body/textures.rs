//! Texels: what samples, gathers, loads and stores need beyond their rows, and the size queries.

use codegen::ir;
use stdlib::{Class, Op, Scalar, Slot};

use super::Body;
use super::call::Arguments;
use crate::dxil::op::DxOp;
use crate::dxil::rows::{ArgumentSource, COORD, HANDLE, SAMPLER, TEXEL};
use crate::llvm::{BinaryOp, Scalars, Type, Value, scalar_type};

/// The field of a load's result that tells whether all it read was mapped.
const STATUS: u32 = 4;
const STATUS_AFTER_VECTOR: u32 = 1;

impl Body<'_> {
    /// Whether `op` moves a `scalar` only as 32-bit words.
    pub(super) fn needs_words(&self, op: DxOp, scalar: Scalar) -> bool {
        let is_raw = matches!(op, DxOp::RawBufferLoad | DxOp::RawBufferStore);
        !op.definition().overloads.contains(&scalar_type(scalar))
            || is_raw && scalar.bits() == 64 && self.options.model.0 < 3
    }

    /// How many scalars a load gives, and whether its status follows them.
    pub(super) fn loaded(&self, value: ir::Value) -> (usize, bool) {
        let ty = self.code.function[value].ty;
        let has_status = ty.numeric().is_none();
        (self.code.scalar_count(ty) - usize::from(has_status), has_status)
    }

    /// Calls the load `op` for `count` scalars. Returns the scalars and the call.
    pub(super) fn fetch(
        &mut self,
        op: DxOp,
        scalar: Scalar,
        count: usize,
        arguments: &[Value],
    ) -> (Scalars, Value) {
        let is_wide = scalar == Scalar::Bool || scalar.bits() == 64;
        if !is_wide || !self.needs_words(op, scalar) {
            let call = self.call(op, scalar_type(scalar), arguments);
            return (self.fields(call, count), call);
        }
        let (call, word_count) = (self.call(op, Type::I32, arguments), count * scalar.bytes() as usize / 4);
        let words: Scalars = (0..word_count as u32).map(|it| self.code.b.extract_value(call, it)).collect();
        (self.decode(scalar, &words), call)
    }

    /// The status of a load. DXIL lets one feed nothing but `checkAccessFullyMapped`, so the program gets that
    /// check's answer in its place.
    pub(super) fn status(&mut self, call: Value) -> Value {
        let is_vector = self.code.b.width(self.code.b.member_type(self.code.b.type_of(call), 0)).is_some();
        let status = self.code.b.extract_value(call, if is_vector { STATUS_AFTER_VECTOR } else { STATUS });
        let is_mapped = self.call(DxOp::CheckAccessFullyMapped, Type::I32, &[status]);
        self.code.convert(is_mapped, Scalar::Bool, Scalar::Uint)
    }

    pub(super) fn fully_mapped(&mut self, value: ir::Value) {
        let status = self.code.index(self.code.function.operands(value)[0]);
        let is_mapped = self.code.convert(status, Scalar::Uint, Scalar::Bool);
        self.code.define(value, &[is_mapped]);
    }

    pub(super) fn define_texel(&mut self, value: ir::Value, op: DxOp, arguments: &[Value]) {
        let (count, has_status) = self.loaded(value);
        let mut arguments = Arguments::from(arguments);
        let is_read_only = self.resource(value).is_some_and(|handle| handle.kind.class == Class::Srv);
        if op == DxOp::TextureLoad && is_read_only && self.code.b.is_undef(arguments[1]) {
            arguments[1] = self.code.b.i32(0);
        }
        let (mut scalars, call) = self.fetch(op, self.code.scalar_of(value), count, &arguments);
        if has_status {
            scalars.push(self.status(call));
        }
        self.code.define(value, &scalars);
    }

    /// Emits a gather. With four offsets that is four calls, of which each gives one texel of the result.
    pub(super) fn gather(&mut self, value: ir::Value) {
        let function = self.code.function;
        let compare =
            function.slot(value, Slot::Compare).map(|_| self.padded(value, Slot::Compare, Scalar::Float, 1));
        let op = if compare.is_some() { DxOp::TextureGatherCmp } else { DxOp::TextureGather };
        let channel = function.slot(value, Slot::Channel).and_then(|channel| function.constant(channel));
        let with_offset = |body: &mut Self, slot| {
            let mut arguments =
                body.arguments(value, &[HANDLE, SAMPLER, COORD, ArgumentSource::Ints(slot, 2)]);
            arguments.push(body.code.b.i32(channel.unwrap_or(0) as u32));
            arguments.extend(compare.clone().unwrap_or_default());
            arguments
        };
        if function.slot(value, Slot::Offset1).is_none() {
            let arguments = with_offset(self, Slot::Offset);
            return self.define_texel(value, op, &arguments);
        }
        let (mut scalars, mut statuses) = (Scalars::new(), Scalars::new());
        for (index, slot) in
            [Slot::Offset, Slot::Offset1, Slot::Offset2, Slot::Offset3].into_iter().enumerate()
        {
            let arguments = with_offset(self, slot);
            let (texels, call) = self.fetch(op, self.code.scalar_of(value), 4, &arguments);
            scalars.push(texels[index]);
            statuses.extend(self.loaded(value).1.then(|| self.status(call)));
        }
        scalars.extend(statuses.into_iter().reduce(|all, next| self.code.b.binary(BinaryOp::And, all, next)));
        self.code.define(value, &scalars);
    }

    /// The three offsets of a load or sample: all `undef` if there is none, or it is zero.
    pub(super) fn offsets(&mut self, value: ir::Value) -> Scalars {
        let mut offsets = self.padded(value, Slot::Offset, Scalar::Int, 3);
        let b = &mut self.code.b;
        if offsets.iter().all(|&offset| b.is_undef(offset) || b.as_bits(offset) == Some(0)) {
            offsets.fill(b.undef(Type::I32));
        }
        offsets
    }

    pub(super) fn bias(&mut self, value: ir::Value) -> Value {
        let bias = self.padded(value, Slot::Bias, Scalar::Float, 1)[0];
        let b = &mut self.code.b;
        b.as_bits(bias).map_or(bias, |bits| b.f32(f32::from_bits(bits as u32).clamp(-16.0, 15.99)))
    }

    /// The scalars that a store writes, as words if `op` needs that, and their type.
    pub(super) fn stored(&mut self, value: ir::Value, op: DxOp) -> (Scalars, Type) {
        let operand = self.code.function.slot(value, Slot::Value).expect("a store has a value");
        let (scalar, scalars) = (self.code.scalar_of(operand), self.code.get_all(operand));
        if !self.needs_words(op, scalar) {
            return (scalars, scalar_type(scalar));
        }
        (scalars.into_iter().flat_map(|part| self.encode(scalar, part)).collect(), Type::I32)
    }

    /// Emits a store to a texel. It always writes four values, so the first scalar fills those that the texel lacks.
    pub(super) fn store_texel(&mut self, value: ir::Value) {
        let resource = self.resource(value).expect("a store has a resource");
        let (op, place) = match resource.kind.shape() {
            None => (DxOp::BufferStore, ArgumentSource::Ints(Slot::Coord, 2)),
            Some(shape) if shape.multisampled => (DxOp::TextureStoreSample, TEXEL),
            Some(_) => (DxOp::TextureStore, TEXEL),
        };
        let (mut arguments, (scalars, overload)) =
            (self.arguments(value, &[HANDLE, place]), self.stored(value, op));
        let first =
            &scalars[..if resource.texel.is_some_and(|texel| texel.scalar.bits() == 64) { 2 } else { 1 }];
        arguments.extend(scalars.iter().chain(first.iter().cycle()).take(4).copied());
        arguments.push(self.code.b.i8(0b1111));
        if op == DxOp::TextureStoreSample {
            arguments.extend(self.padded(value, Slot::Sample, Scalar::Int, 1));
        }
        self.call(op, overload, &arguments);
    }

    /// Emits a query of size, levels or samples. One `getDimensions` gives the extents and, in its last field, the
    /// number of levels or samples.
    pub(super) fn dimensions(&mut self, value: ir::Value, op: Op) {
        let shape = self.resource(value).and_then(|handle| handle.kind.shape());
        let mut arguments = self.arguments(value, &[HANDLE, ArgumentSource::Ints(Slot::Level, 1)]);
        if shape.is_none_or(|shape| shape.multisampled) {
            arguments[1] = self.code.b.undef(Type::I32);
        } else if self.code.b.is_undef(arguments[1]) {
            arguments[1] = self.code.b.i32(0);
        }
        let key = (self.code.b.current_block(), arguments[0], arguments[1]);
        let call = self.made.dimensions.get(&key).copied();
        let call = call.unwrap_or_else(|| self.call(DxOp::GetDimensions, Type::VOID, &arguments));
        self.made.dimensions.insert(key, call);
        let scalars = match op {
            Op::Size => self.fields(call, self.loaded(value).0),
            _ => [self.code.b.extract_value(call, 3)][..].into(),
        };
        self.code.define(value, &scalars);
    }
}
