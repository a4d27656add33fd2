//! Building and taking apart vectors, matrices, arrays and structs.
//!
//! The IR moves one part at a time. Remembering where each extracted part came from turns its
//! `construct`s into shuffles and its chains into single instructions, and leaves the parts unused.

use codegen::ir::{Opcode, Type, Value};
use rspirv::spirv::{Op, StorageClass, Word};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use stdlib::{Form, Numeric};

use super::Emitter;
use super::types::{numeric, width};
use super::writer::{Ids, references};

/// What is known of how the emitted composites and their parts relate.
#[derive(Default)]
pub struct KnownParts {
    /// The parts that a composite was built from.
    parts: FxHashMap<Word, Ids>,
    origins: FxHashMap<Word, Extraction>,
}

/// Where a part was extracted from.
#[derive(Clone, Copy)]
struct Extraction {
    whole: Word,
    index: u32,
    /// The number of components in `whole`, or 0 if it is no vector.
    width: u32,
}

fn is_vector(ty: Type) -> bool {
    matches!(ty.numeric(), Some(Numeric { form: Form::Vector(_), .. }))
}

impl Emitter<'_> {
    /// Part `index` of `whole`, which has the type `ty`.
    pub(super) fn extract(&mut self, whole: Word, ty: Type, index: u32) -> Word {
        let part = self.type_id(self.part_type(ty, index));
        let width = if is_vector(ty) { width(ty).into() } else { 0 };
        self.extract_from(Extraction { whole, index, width }, part)
    }

    /// Part `index`, of the type `part`, of something that is not a vector.
    pub(super) fn member(&mut self, whole: Word, index: u32, part: Word) -> Word {
        self.extract_from(Extraction { whole, index, width: 0 }, part)
    }

    /// Part `index` of `whole`, if that was built from its parts.
    pub(super) fn known_part(&self, whole: Word, index: u32) -> Option<Word> {
        self.composites.parts.get(&whole)?.get(index as usize).copied()
    }

    fn extract_from(&mut self, origin: Extraction, part: Word) -> Word {
        if let Some(parts) = self.composites.parts.get(&origin.whole) {
            return parts[origin.index as usize];
        }
        let mut path = Ids::from_slice(&[origin.index]);
        let mut root = origin.whole;
        while let Some(outer) = self.composites.origins.get(&root) {
            path.insert(0, outer.index);
            root = outer.whole;
        }
        let id = self.w.shared(Op::CompositeExtract, part, &[root], &path);
        self.composites.origins.insert(id, origin);
        id
    }

    /// The components of a vector, or a scalar alone.
    pub(super) fn components(&mut self, id: Word, ty: Type) -> Ids {
        match width(ty) {
            1 => Ids::from_slice(&[id]),
            width => (0..width.into()).map(|index| self.extract(id, ty, index)).collect(),
        }
    }

    /// A value of type `ty` from its parts. A scalar is its own only part.
    pub(super) fn construct(&mut self, ty: Type, parts: &[Word]) -> Word {
        if is_vector(ty) {
            self.vector(ty, parts)
        } else if ty.numeric().is_some() && parts.len() == 1 {
            parts[0]
        } else {
            let ty = self.type_id(ty);
            self.composite(ty, parts)
        }
    }

    pub(super) fn composite(&mut self, ty: Word, parts: &[Word]) -> Word {
        let id = if parts.iter().all(|&part| self.w.is_constant(part)) {
            self.w.constant_composite(ty, parts)
        } else {
            self.w.shared(Op::CompositeConstruct, ty, parts, &[])
        };
        self.composites.parts.insert(id, parts.into());
        id
    }

    pub(super) fn splat(&mut self, ty: Type, scalar: Word) -> Word {
        self.construct(ty, &[scalar; 4][..width(ty).into()])
    }

    /// The first `count` components of a scalar or vector, with zeros for those that it lacks.
    pub(super) fn resize(&mut self, id: Word, ty: Type, count: u8) -> Word {
        if width(ty) == count {
            return id;
        }
        let scalar = numeric(ty).scalar;
        let mut components = self.components(id, ty);
        components.resize(count.into(), self.zero(Type::scalar(scalar)));
        self.construct(Type::vector(scalar, count), &components)
    }

    fn lane(&self, component: Word) -> Option<Extraction> {
        self.composites.origins.get(&component).copied().filter(|origin| origin.width > 0)
    }

    /// Builds a vector in as few instructions as it can, counting the extractions that it keeps alive.
    fn vector(&mut self, ty: Type, components: &[Word]) -> Word {
        let type_id = self.type_id(ty);
        let runs: SmallVec<[&[Word]; 4]> = components
            .chunk_by(|&a, &b| self.lane(a).zip(self.lane(b)).is_some_and(|(a, b)| a.whole == b.whole))
            .collect();
        let id = if runs.iter().all(|run| self.lane(run[0]).is_none()) {
            return self.composite(type_id, components);
        } else if let Some(whole) = self.whole_vector(components) {
            return whole;
        } else if runs.iter().all(|run| self.lane(run[0]).is_none() || self.whole_vector(run).is_some()) {
            self.join_runs(ty, &runs)
        } else {
            let single = self.shuffle(ty, components).or_else(|| self.replacement(ty, components));
            single.unwrap_or_else(|| self.join_runs(ty, &runs))
        };
        self.composites.parts.entry(id).or_insert_with(|| components.into());
        id
    }

    /// An existing vector that has exactly these components, in this order.
    fn whole_vector(&self, components: &[Word]) -> Option<Word> {
        let first = self.lane(components[0]).filter(|first| first.width as usize == components.len())?;
        let is_in_place = |(index, &component)| self.is_lane(component, first.whole, index);
        (0..).zip(components).all(is_in_place).then_some(first.whole)
    }

    fn is_lane(&self, component: Word, whole: Word, index: u32) -> bool {
        self.lane(component).is_some_and(|lane| lane.whole == whole && lane.index == index)
    }

    fn join_runs(&mut self, ty: Type, runs: &[&[Word]]) -> Word {
        let scalar = numeric(ty).scalar;
        let pieces: Ids =
            runs.iter().map(|run| self.construct(Type::vector(scalar, run.len() as u8), run)).collect();
        let ty = self.type_id(ty);
        self.w.shared(Op::CompositeConstruct, ty, &pieces, &[])
    }

    /// Builds the vector with one shuffle, if its components come from two vectors at most. The constants count as
    /// one.
    fn shuffle(&mut self, ty: Type, components: &[Word]) -> Option<Word> {
        let type_id = self.type_id(ty);
        let mut sources: SmallVec<[Extraction; 2]> = SmallVec::new();
        let mut selectors = Ids::new();
        for (index, &component) in (0..).zip(components) {
            let lane = match self.lane(component) {
                Some(lane) => lane,
                None if self.w.is_constant(component) => {
                    let first = *components.iter().find(|&&other| self.w.is_constant(other))?;
                    let padded: Ids = components
                        .iter()
                        .map(|&other| if self.w.is_constant(other) { other } else { first })
                        .collect();
                    Extraction {
                        whole: self.w.constant_composite(type_id, &padded),
                        index,
                        width: width(ty).into(),
                    }
                }
                None => return None,
            };
            if sources.iter().all(|source| source.whole != lane.whole) {
                sources.push(lane);
            }
            selectors.push(if lane.whole == sources[0].whole {
                lane.index
            } else {
                sources[0].width + lane.index
            });
        }
        let vectors = [sources[0].whole, sources[sources.len() - 1].whole];
        (sources.len() <= 2).then(|| self.w.shared(Op::VectorShuffle, type_id, &vectors, &selectors))
    }

    /// Builds the vector with one insertion, if all its components but one are those of another vector.
    fn replacement(&mut self, ty: Type, components: &[Word]) -> Option<Word> {
        let is_candidate = |lane: &Extraction| lane.width as usize == components.len();
        let candidates = components.iter().filter_map(|&component| self.lane(component)).filter(is_candidate);
        let (base, (index, &part)) = candidates.into_iter().find_map(|base| {
            let mut others =
                (0..).zip(components).filter(|&(index, &id)| !self.is_lane(id, base.whole, index));
            others.next().filter(|_| others.next().is_none()).map(|other| (base.whole, other))
        })?;
        let ty = self.type_id(ty);
        Some(self.w.shared(Op::CompositeInsert, ty, &[part, base], &[index]))
    }

    /// A constant index, as a number that fits any check against a count.
    fn constant_index(&self, index: Value) -> Option<u32> {
        self.function.constant(index).map(|bits| u32::try_from(bits).unwrap_or(u32::MAX))
    }

    /// The part of `id`, of type `ty`, at an index that need not be constant.
    pub(super) fn extract_at(&mut self, id: Word, ty: Type, index: Value) -> Word {
        let part = self.part_type(ty, 0);
        match self.constant_index(index) {
            Some(index) if index < self.part_count(ty) => self.extract(id, ty, index),
            Some(_) => self.undefined(part),
            None if is_vector(ty) => {
                let index = self.id(index);
                self.op(Op::VectorExtractDynamic, part, &[id, index])
            }
            None => {
                let (_, pointer) = self.spill(id, ty, index);
                self.op(Op::Load, part, &[pointer])
            }
        }
    }

    pub(super) fn insert_value(&mut self, whole: Value, index: Value, part: Value) -> Word {
        let (id, ty, part_id) = (self.id(whole), self.ty(whole), self.id(part));
        match self.constant_index(index) {
            Some(index) if index >= self.part_count(ty) => id,
            Some(index) if is_vector(ty) => self.insert_component(id, ty, index, part_id),
            Some(index) => {
                let (path, part) = self.insertion_path(whole, index, part);
                let (ty, part) = (self.type_id(ty), self.id(part));
                self.w.op(Op::CompositeInsert, ty, &[part, id], &path)
            }
            None if is_vector(ty) => {
                let index = self.id(index);
                self.op(Op::VectorInsertDynamic, ty, &[id, part_id, index])
            }
            None => {
                let (variable, pointer) = self.spill(id, ty, index);
                self.w.effect(Op::Store, references(&[pointer, part_id]));
                self.op(Op::Load, ty, &[variable])
            }
        }
    }

    /// Replaces one component of a vector. Several insertions in a row end as one shuffle or construction, where
    /// there is one.
    fn insert_component(&mut self, vector: Word, ty: Type, index: u32, component: Word) -> Word {
        let mut components = self.components(vector, ty);
        components[index as usize] = component;
        let id = if components.iter().all(|&component| self.lane(component).is_none()) {
            self.vector(ty, &components)
        } else {
            let type_id = self.type_id(ty);
            let shuffle = self.shuffle(ty, &components);
            shuffle.unwrap_or_else(|| {
                self.w.shared(Op::CompositeInsert, type_id, &[component, vector], &[index])
            })
        };
        self.composites.parts.entry(id).or_insert(components);
        id
    }

    /// Sees `insert(a, i, insert(extract(a, i), j, x))` as the insertion of `x` at `i, j`.
    fn insertion_path(&self, mut whole: Value, index: u32, mut part: Value) -> (Ids, Value) {
        let mut path = Ids::from_slice(&[index]);
        while let (Opcode::Insert, &[inner, index, inner_part]) =
            (self.function[part].opcode, self.function.operands(part))
            && let (Opcode::Extract, &[outer, outer_index]) =
                (self.function[inner].opcode, self.function.operands(inner))
            && outer == whole
            && self.constant_index(outer_index) == path.last().copied()
            && let Some(index) =
                self.constant_index(index).filter(|&index| index < self.part_count(self.ty(inner)))
        {
            path.push(index);
            (whole, part) = (inner, inner_part);
        }
        (path, part)
    }

    /// Copies `id` into a variable, since only memory can be indexed at run time. Returns the variable and a pointer
    /// to its part.
    fn spill(&mut self, id: Word, ty: Type, index: Value) -> (Word, Word) {
        let (type_id, part) = (self.type_id(ty), self.type_id(self.part_type(ty, 0)));
        let variable = self.w.variable(StorageClass::Function, type_id, None);
        self.w.effect(Op::Store, references(&[variable, id]));
        let (pointer, index) = (self.w.pointer(StorageClass::Function, part), self.id(index));
        (variable, self.w.op(Op::AccessChain, pointer, &[variable, index], &[]))
    }
}
