//! Reading, writing, sampling and measuring images.

use codegen::ir::{Type, Value};
use config::Environment;
use rspirv::dr::Operand;
use rspirv::spirv::{Capability, Decoration, ImageFormat, ImageOperands, Op as S, StorageClass, Word};
use smallvec::SmallVec;
use stdlib::{Family, Op, Scalar, Slot};

use super::Emitter;
use super::descriptors::{BoundHandle, ImageType};
use super::memory::Chain;
use super::ordering::Transfer;
use super::types::{Stored, with_scalar};
use super::writer::{Ids, references};

const FLOAT2: Type = Type::vector(Scalar::Float, 2);

/// Each instruction beside its form that also gives a residency status.
const SPARSE: [(S, S); 8] = [
    (S::ImageFetch, S::ImageSparseFetch),
    (S::ImageRead, S::ImageSparseRead),
    (S::ImageGather, S::ImageSparseGather),
    (S::ImageDrefGather, S::ImageSparseDrefGather),
    (S::ImageSampleImplicitLod, S::ImageSparseSampleImplicitLod),
    (S::ImageSampleExplicitLod, S::ImageSparseSampleExplicitLod),
    (S::ImageSampleDrefImplicitLod, S::ImageSparseSampleDrefImplicitLod),
    (S::ImageSampleDrefExplicitLod, S::ImageSparseSampleDrefExplicitLod),
];

/// The standard sample positions, in sixteenths of a pixel. Those of a pattern of N samples start at index N.
#[rustfmt::skip]
const SAMPLE_POSITIONS: [[i8; 2]; 32] = [
    [0, 0],
    [0, 0],
    [4, 4], [-4, -4],
    [-2, -6], [6, -2], [-6, 2], [2, 6],
    [1, -3], [-1, 3], [5, 1], [-3, -5], [-5, 5], [-7, -1], [3, 7], [7, -7],
    [1, 1], [-1, -3], [-3, 2], [4, -1], [-5, -2], [2, 5], [5, 3], [3, -5],
    [-2, 6], [0, -7], [-4, -6], [-6, 4], [-8, 0], [7, -4], [6, 7], [-7, -8],
];

/// An instruction's optional image operands, which must be added in the order of their bits.
#[derive(Clone)]
struct Extras {
    mask: ImageOperands,
    ids: Ids,
}

impl Extras {
    fn new() -> Extras {
        Extras { mask: ImageOperands::NONE, ids: Ids::new() }
    }

    fn add(&mut self, bit: ImageOperands, id: Option<Word>) {
        if let Some(id) = id {
            self.mask |= bit;
            self.ids.push(id);
        }
    }

    fn after(&self, ids: &[Word]) -> Vec<Operand> {
        let mut operands = references(ids);
        operands.extend((!self.mask.is_empty()).then_some(Operand::ImageOperands(self.mask)));
        operands.extend(self.ids.iter().copied().map(Operand::IdRef));
        operands
    }
}

fn image_of(handle: &BoundHandle) -> ImageType {
    handle.image.expect("the resource is typed")
}

impl Emitter<'_> {
    pub(super) fn handle_operand(&mut self, access: Value) -> BoundHandle {
        self.handle(self.operand(access, Slot::Handle))
    }

    pub(super) fn load_descriptor(&mut self, handle: &BoundHandle) -> Word {
        let pointer = self.pointer(&handle.chain, handle.element);
        let id = self.w.shared(S::Load, handle.element, &[pointer], &[]);
        self.mark_non_uniform(id, handle)
    }

    fn mark_non_uniform(&mut self, id: Word, handle: &BoundHandle) -> Word {
        if handle.chain.is_non_uniform {
            self.w.mark(id, Decoration::NonUniform);
        }
        id
    }

    fn load_image(&mut self, handle: &BoundHandle) -> Word {
        let (image, id) = (image_of(handle), self.load_descriptor(handle));
        if !image.is_combined {
            return id;
        }
        let id = self.w.shared(S::Image, image.id, &[id], &[]);
        self.mark_non_uniform(id, handle)
    }

    /// Combines a texture with its sampler. An `OpSampledImage` must be in the block of its use, so it is never
    /// shared.
    fn load_sampled_image(&mut self, access: Value, texture: &BoundHandle) -> Word {
        if texture.ty.kind.has_sampler {
            return self.load_descriptor(texture);
        }
        let (image, sampler) = (image_of(texture), self.operand(access, Slot::Sampler));
        if image.is_combined && self.share_descriptor(self.operand(access, Slot::Handle), sampler) {
            return self.load_descriptor(texture);
        }
        let (id, sampler) = (self.load_image(texture), self.handle(sampler));
        let (ty, sampler_id) = (self.sampled_image_type(image), self.load_descriptor(&sampler));
        let id = self.w.op(S::SampledImage, ty, &[id, sampler_id], &[]);
        self.mark_non_uniform(id, texture);
        self.mark_non_uniform(id, &sampler)
    }

    fn is_zero(&self, value: Value) -> bool {
        match self.function.parts(value) {
            Some(parts) => parts.iter().all(|&part| self.is_zero(part)),
            None => self.function.constant(value) == Some(0),
        }
    }

    /// Adds the offset operand. Gives the offset back if it is one that Vulkan allows only in gathers.
    fn add_offset(&mut self, access: Value, extras: &mut Extras) -> Option<Value> {
        let offset = self.function.slot(access, Slot::Offset).filter(|&offset| !self.is_zero(offset))?;
        let id = self.id(offset);
        if self.w.is_constant(id) {
            extras.add(ImageOperands::CONST_OFFSET, Some(id));
        } else if self.options.vulkan.environment == Environment::Universal1_5 {
            extras.add(ImageOperands::OFFSET, Some(id));
        } else {
            return Some(offset);
        }
        None
    }

    /// Adds the operands that say how a texel is read or written: its ordering and its sign.
    fn add_access(&mut self, handle: &BoundHandle, transfer: Transfer, extras: &mut Extras) {
        let (ordering, scope) = self.texel_operands(handle.chain.sharing, transfer);
        extras.mask |= ordering;
        extras.ids.extend(scope);
        extras
            .mask
            .set(ImageOperands::SIGN_EXTEND, image_of(handle).scalar.is_signed() && self.w.version >= 4);
    }

    /// Emits the image instruction `op`, whose result has the type `natural`, and converts that to the type of
    /// `access`: a texel, or a texel and a status.
    fn read(&mut self, access: Value, op: S, natural: Type, operands: Vec<Operand>) -> Word {
        let ty = self.ty(access);
        let (texel, status) = self.read_natural(op, natural, operands, ty.numeric().is_none());
        self.texel_result(ty, texel, natural, status)
    }

    fn read_natural(
        &mut self,
        op: S,
        natural: Type,
        operands: Vec<Operand>,
        has_status: bool,
    ) -> (Word, Option<Word>) {
        let texel_type = self.type_id(natural);
        let Some(&(_, sparse)) = SPARSE.iter().find(|row| has_status && row.0 == op) else {
            return (self.w.value(op, texel_type, operands), None);
        };
        let uint = self.type_id(Type::UINT);
        let pair_type = self.w.intern(S::TypeStruct, None, &references(&[uint, texel_type]));
        let pair = self.w.value(sparse, pair_type, operands);
        (self.member(pair, 1, texel_type), Some(self.member(pair, 0, uint)))
    }

    fn texel_result(&mut self, ty: Type, texel: Word, natural: Type, status: Option<Word>) -> Word {
        let Some(status) = status else { return self.fit(texel, natural, ty) };
        let texel = self.fit(texel, natural, self.part_type(ty, 0));
        self.construct(ty, &[texel, status])
    }

    pub(super) fn load_texel(&mut self, op: Op, load: Value) -> Word {
        let handle = self.handle_operand(load);
        let (image, id) = (image_of(&handle), self.load_image(&handle));
        let mut extras = Extras::new();
        let level = self.slot(load, Slot::Level).or_else(|| (op == Op::LoadLevel).then(|| self.uint(0)));
        extras.add(ImageOperands::LOD, level);
        let moved_by = self.add_offset(load, &mut extras);
        extras.add(ImageOperands::SAMPLE, self.sample_index(load, &handle));
        self.add_access(&handle, Transfer::Load, &mut extras);
        let coordinate = match (self.function.slot(load, Slot::Coord), moved_by) {
            (Some(coordinate), Some(offset)) => {
                let (ty, ids) = (self.ty(coordinate), self.ids(&[coordinate, offset]));
                let offset = self.fit(ids[1], self.ty(offset), ty);
                self.apply(Op::Add, ty, &[ids[0], offset])
            }
            (Some(coordinate), None) => self.id(coordinate),
            (None, _) => self.zero(Type::vector(Scalar::Int, 2)),
        };
        let is_storage = handle.ty.kind.is_writable();
        if is_storage && image.format == ImageFormat::Unknown {
            self.w.require(Capability::StorageImageReadWithoutFormat);
        }
        let instruction = if is_storage || op == Op::LoadSubpass { S::ImageRead } else { S::ImageFetch };
        self.read(load, instruction, Type::vector(image.scalar, 4), extras.after(&[id, coordinate]))
    }

    /// The sample that `access` names. A multisampled texture must be given one.
    fn sample_index(&mut self, access: Value, handle: &BoundHandle) -> Option<Word> {
        let is_multisampled = handle.ty.kind.shape().is_some_and(|shape| shape.multisampled);
        self.slot(access, Slot::Sample).or_else(|| is_multisampled.then(|| self.uint(0)))
    }

    pub(super) fn store_texel(&mut self, store: Value) {
        let handle = self.handle_operand(store);
        let (image, id) = (image_of(&handle), self.load_image(&handle));
        let (coordinate, value) =
            (self.id(self.operand(store, Slot::Coord)), self.operand(store, Slot::Value));
        let mut texel = self.id_as(value, image.scalar);
        if image.format == ImageFormat::Unknown {
            self.w.require(Capability::StorageImageWriteWithoutFormat);
        } else if image.is_format_given {
            // A texel needs as many components as its format has.
            texel = self.resize(texel, with_scalar(self.ty(value), image.scalar), 4);
        }
        let mut extras = Extras::new();
        extras.add(ImageOperands::SAMPLE, self.sample_index(store, &handle));
        self.add_access(&handle, Transfer::Store, &mut extras);
        self.w.effect(S::ImageWrite, extras.after(&[id, coordinate, texel]));
    }

    /// The texel that a `resource.texel.pointer` points to.
    pub(super) fn texel_chain(&mut self, pointer: Value) -> Chain {
        let handle = self.handle_operand(pointer);
        let image = image_of(&handle);
        let ty = Type::scalar(image.scalar);
        let (descriptor, pointee) = (self.pointer(&handle.chain, handle.element), self.type_id(ty));
        let coordinate = self.id(self.operand(pointer, Slot::Coord));
        let sample = self.slot(pointer, Slot::Sample).unwrap_or_else(|| self.uint(0));
        let pointer_type = self.w.pointer(StorageClass::Image, pointee);
        let id = self.w.op(S::ImageTexelPointer, pointer_type, &[descriptor, coordinate, sample], &[]);
        Chain::new(self.mark_non_uniform(id, &handle), StorageClass::Image, ty, Stored::Plain(ty))
    }

    /// An operand of `access`, converted to the 32-bit floats that Vulkan wants there.
    fn float_slot(&mut self, access: Value, slot: Slot) -> Option<Word> {
        self.function.slot(access, slot).map(|operand| self.id_as(operand, Scalar::Float))
    }

    /// The sampled image, the coordinate and, if there is one, the value to compare with.
    fn sampling_operands(&mut self, access: Value, handle: &BoundHandle) -> Ids {
        let rest = [Slot::Coord, Slot::Compare].map(|slot| self.float_slot(access, slot));
        let sampled_image = self.load_sampled_image(access, handle);
        [sampled_image].into_iter().chain(rest.into_iter().flatten()).collect()
    }

    pub(super) fn sample(&mut self, op: Op, sample: Value) -> Word {
        if op == Op::Sample {
            self.require_quads();
        }
        let handle = self.handle_operand(sample);
        let mut extras = Extras::new();
        extras.add(ImageOperands::BIAS, self.float_slot(sample, Slot::Bias));
        let level = self.float_slot(sample, Slot::Level);
        extras.add(
            ImageOperands::LOD,
            level.or_else(|| (op == Op::SampleLevel).then(|| self.zero(Type::FLOAT))),
        );
        extras.add(ImageOperands::GRAD, self.float_slot(sample, Slot::Ddx));
        extras.add(ImageOperands::GRAD, self.float_slot(sample, Slot::Ddy));
        self.add_offset(sample, &mut extras);
        extras.add(ImageOperands::MIN_LOD, self.float_slot(sample, Slot::Clamp));
        let ids = self.sampling_operands(sample, &handle);
        let (instruction, components) = match (op, self.function.slot(sample, Slot::Compare)) {
            (Op::Sample, None) => (S::ImageSampleImplicitLod, 4),
            (Op::Sample, Some(_)) => (S::ImageSampleDrefImplicitLod, 1),
            (_, None) => (S::ImageSampleExplicitLod, 4),
            (_, Some(_)) => (S::ImageSampleDrefExplicitLod, 1),
        };
        self.read(sample, instruction, Type::vector(image_of(&handle).scalar, components), extras.after(&ids))
    }

    pub(super) fn gather(&mut self, gather: Value) -> Word {
        let handle = self.handle_operand(gather);
        let natural = Type::vector(image_of(&handle).scalar, 4);
        let channel =
            self.function.slot(gather, Slot::Channel).and_then(|channel| self.function.constant(channel));
        let mut ids = self.sampling_operands(gather, &handle);
        let op = if self.function.slot(gather, Slot::Compare).is_some() {
            S::ImageDrefGather
        } else {
            ids.push(self.constant(Type::INT, channel.unwrap_or(0)));
            S::ImageGather
        };
        let slots = [Slot::Offset, Slot::Offset1, Slot::Offset2, Slot::Offset3];
        let offsets: SmallVec<[Value; 4]> =
            slots.iter().filter_map(|&slot| self.function.slot(gather, slot)).collect();
        let operands = |this: &mut Self, offset: Option<Value>| {
            let id = offset.filter(|&offset| !this.is_zero(offset)).map(|offset| this.id(offset));
            let is_constant = id.is_some_and(|id| this.w.is_constant(id));
            let mut extras = Extras::new();
            extras.add(if is_constant { ImageOperands::CONST_OFFSET } else { ImageOperands::OFFSET }, id);
            extras.after(&ids)
        };
        if offsets.iter().all(|&offset| offset == offsets[0]) {
            let operands = operands(self, offsets.first().copied());
            return self.read(gather, op, natural, operands);
        }
        // Direct3D takes component i from the footprint at offset i. `ConstOffsets` would take the
        // same corner of all four.
        let ty = self.ty(gather);
        let mut status = None;
        let texel = self.build(natural, |this, index| {
            let operands = operands(this, Some(offsets[index as usize]));
            let (texels, next) = this.read_natural(op, natural, operands, ty.numeric().is_none());
            status = next.map(|next| status.map_or(next, |first| this.worse_status(first, next)));
            this.extract(texels, natural, index)
        });
        self.texel_result(ty, texel, natural, status)
    }

    /// Combines two residency statuses into one that says resident only if both do.
    fn worse_status(&mut self, first: Word, second: Word) -> Word {
        let is_resident = self.op(S::ImageSparseTexelsResident, Type::BOOL, &[first]);
        self.op(S::Select, Type::UINT, &[is_resident, second, first])
    }

    pub(super) fn query(&mut self, op: Op, query: Value) -> Word {
        let (handle, ty) = (self.handle_operand(query), self.ty(query));
        let kind = handle.ty.kind;
        if !kind.is_typed() {
            let block = self.pointer(&handle.chain, handle.element);
            let (uint, zero) = (self.type_id(Type::UINT), self.uint(0));
            let length = self.w.op(S::ArrayLength, uint, &[block], &[0]);
            return self.scale_and_add(length, if kind.family == Family::Raw { 4 } else { 1 }, zero);
        }
        if matches!(op, Op::Lod | Op::LodUnclamped) {
            self.require_quads();
            let ids = self.sampling_operands(query, &handle);
            let levels = self.op(S::ImageQueryLod, FLOAT2, &ids);
            return self.extract(levels, FLOAT2, (op == Op::LodUnclamped).into());
        }
        let image = self.load_image(&handle);
        let has_levels = !kind.is_writable() && kind.shape().is_some_and(|shape| !shape.multisampled);
        match op {
            Op::Size if has_levels => {
                let level = self.slot(query, Slot::Level).unwrap_or_else(|| self.uint(0));
                self.op(S::ImageQuerySizeLod, ty, &[image, level])
            }
            Op::Size => self.op(S::ImageQuerySize, ty, &[image]),
            Op::Levels => self.op(S::ImageQueryLevels, ty, &[image]),
            Op::Samples => self.op(S::ImageQuerySamples, ty, &[image]),
            _ => {
                let count = self.op(S::ImageQuerySamples, Type::UINT, &[image]);
                let index = self.id_as(self.operand(query, Slot::Sample), Scalar::Uint);
                self.sample_position(count, index)
            }
        }
    }

    /// Emits `GetSamplePosition`. Vulkan has no query for it, so this assumes the standard pattern. A sample that is
    /// not there is at zero.
    fn sample_position(&mut self, count: Word, index: Word) -> Word {
        let position = |position: &[i8; 2]| {
            let components = position.map(|sixteenths| self.float(Type::FLOAT, f64::from(sixteenths) / 16.0));
            self.construct(FLOAT2, &components)
        };
        let positions: Vec<Word> = SAMPLE_POSITIONS.iter().map(position).collect();
        let stored = self.stored_array(Stored::Plain(FLOAT2), Some(positions.len() as u32), None);
        let array = self.stored_id(&stored);
        let initial = self.w.constant_composite(array, &positions);
        let table = self.w.variable(StorageClass::Private, array, Some(initial));

        let (zero, end) = (self.uint(0), self.uint(positions.len() as u32));
        let mut entry = self.apply(Op::Add, Type::UINT, &[count, index]);
        for [value, limit] in [[index, count], [count, end]] {
            let is_within = self.op(S::ULessThan, Type::BOOL, &[value, limit]);
            entry = self.op(S::Select, Type::UINT, &[is_within, entry, zero]);
        }
        let mut chain = Chain::new(table, StorageClass::Private, FLOAT2, Stored::Plain(FLOAT2));
        chain.indices.push(entry);
        self.load(&chain)
    }
}
