//! Inputs and outputs: variables at locations, and the built-ins behind system values.
//!
//! The IR reaches each varying by its declared type. A built-in has a type of its own, which the
//! varying's [`Stored`] records.

use codegen::ir::interface::{Direction, EntryPoint, KeywordSite, Varying};
use codegen::ir::{Function, Opcode, Type, VaryingId};
use config::{Environment, Options};
use rspirv::spirv::{BuiltIn, Capability, Decoration, StorageClass, Word};
use rustc_hash::{FxHashMap, FxHashSet};
use stdlib::{Form, Op, Scalar, Stage, SystemValue};

use super::Emitter;
use super::builtins::{self, BuiltInType, scalar_count};
use super::memory::Chain;
use super::ordering::Sharing;
use super::types::{Stored, with_scalar};

/// The inputs and outputs that the current entry point has declared.
#[derive(Default)]
pub struct StageVariables {
    variables: FxHashMap<VaryingId, (Word, Stored)>,
    /// The variable of each built-in, with the type of its scalars.
    builtins: FxHashMap<(BuiltIn, StorageClass), (Word, Scalar)>,
    /// The inputs that are each an array of a triangle's three values.
    per_vertex: FxHashSet<VaryingId>,
    /// The variables that have their semantic as a decoration. Several varyings can share a built-in.
    labelled: FxHashSet<Word>,
    /// The variables of inline SPIR-V, by their numbers.
    pub inline: FxHashMap<u64, Chain>,
}

fn storage_class(varying: &Varying, stage: Stage) -> StorageClass {
    match (varying.direction, stage) {
        (Direction::Output, _) | (Direction::PatchConstant, Stage::Hull | Stage::Mesh) => {
            StorageClass::Output
        }
        _ => StorageClass::Input,
    }
}

/// Whether `varying` gets a variable even if the code does not touch it. An input that is per sample makes the
/// whole shader run so.
pub fn is_always_declared(varying: &Varying, stage: Stage, options: &Options) -> bool {
    let runs_per_sample = stage == Stage::Pixel
        && (varying.interpolation.sample || varying.system_value == Some(SystemValue::SampleIndex));
    storage_class(varying, stage) == StorageClass::Output
        || runs_per_sample
        || options.vulkan.preserve_interface
}

/// The inputs that `GetAttributeAtVertex` reads. If there are any, DXC treats all `nointerpolation` inputs alike, and
/// so do we unless one is evaluated, which an array cannot be.
fn per_vertex_inputs(function: &Function, entry: &EntryPoint) -> FxHashSet<VaryingId> {
    let (mut at_vertex, mut evaluated) = (FxHashSet::default(), FxHashSet::default());
    function.walk(function.body(), &mut |value| {
        let inputs = match function[value].opcode {
            Opcode::Op(Op::AttributeAtVertex) => &mut at_vertex,
            Opcode::Op(Op::EvaluateCentroid | Op::EvaluateAtSample | Op::EvaluateSnapped) => &mut evaluated,
            _ => return,
        };
        function.visit_sources(function.operands(value)[0], &mut |source| {
            inputs.extend(function.loaded_varying(source))
        });
    });
    if !at_vertex.is_empty() {
        let is_flat_input = |varying: &Varying| {
            varying.direction == Direction::Input
                && varying.location.is_some()
                && varying.interpolation.flat_keyword.is_some()
        };
        let others =
            entry.varyings.iter().filter(|(id, varying)| is_flat_input(varying) && !evaluated.contains(id));
        at_vertex.extend(others.map(|(id, _)| id));
    }
    at_vertex
}

impl Emitter<'_> {
    /// Declares the varyings that matter even if the code does not touch them.
    pub(super) fn declare_varyings(&mut self) {
        let (function, entry) = (self.function, self.entry());
        if entry.stage == Stage::Pixel {
            self.varyings.per_vertex = per_vertex_inputs(function, entry);
        }
        // DXC keeps all of a geometry shader's inputs once one is read from a vertex that is chosen at run time.
        let is_at_run_time = |value| match (function[value].opcode, function.operands(value)) {
            (Opcode::Access, &[whole, index]) => {
                matches!(function[whole].opcode, Opcode::Varying(_)) && !function.is_constant(index)
            }
            _ => false,
        };
        let keeps_vertices = entry.stage == Stage::Geometry
            && (entry.execution.loops_over_vertices || function.any(is_at_run_time));
        for (id, varying) in entry.varyings.iter() {
            let is_kept = keeps_vertices && varying.vertices.is_some() && varying.location.is_some();
            if is_kept || is_always_declared(varying, entry.stage, self.options) {
                let (variable, _) = self.varying_variable(id);
                self.w.pinned.push(variable);
            }
        }
    }

    fn class(&self, varying: &Varying) -> StorageClass {
        storage_class(varying, self.entry().stage)
    }

    /// The chain that reaches a varying whose pointee in the IR is `ty`.
    pub(super) fn varying(&mut self, id: VaryingId, ty: Type) -> Chain {
        let (variable, stored) = self.varying_variable(id);
        let mut chain = Chain::new(variable, self.class(&self.entry().varyings[id]), ty, stored);
        if self.varyings.per_vertex.contains(&id) {
            chain.indices.push(self.uint(0));
        }
        Self::settle(chain)
    }

    fn varying_variable(&mut self, id: VaryingId) -> (Word, Stored) {
        if let Some(declared) = self.varyings.variables.get(&id) {
            return declared.clone();
        }
        let varying = &self.entry().varyings[id];
        let (variable, stored) = if varying.location.is_some() || varying.is_inline_builtin() {
            self.declared_variable(id)
        } else {
            self.builtin_varying(varying)
        };
        self.require_needs(&varying.needs);
        self.apply_decorations(variable, None, &varying.decorations);
        self.decorate_varying(variable, id);
        self.varyings.variables.insert(id, (variable, stored.clone()));
        (variable, stored)
    }

    /// The variable of a varying that keeps the type that it is declared with.
    fn declared_variable(&mut self, id: VaryingId) -> (Word, Stored) {
        let varying = &self.entry().varyings[id];
        let scalar = if varying.numeric.scalar == Scalar::Bool {
            Scalar::Uint
        } else {
            varying.numeric.scalar.concrete()
        };
        let mut stored = Stored::Plain(Type::of(scalar, varying.numeric.form));
        // A matrix type holds only floats, and cannot start within a location.
        if let Form::Matrix(rows @ 2.., columns @ 2..) = varying.numeric.form
            && (!scalar.is_float() || varying.component != 0)
        {
            stored = self.stored_array(Stored::Plain(Type::vector(scalar, columns)), Some(rows.into()), None);
        }
        for length in [varying.length, varying.vertices].into_iter().flatten() {
            stored = self.stored_array(stored, Some(length), None);
        }
        let mut pointee = self.stored_id(&stored);
        if self.varyings.per_vertex.contains(&id) {
            pointee = self.array_type(pointee, Some(3));
        }
        let class = self.class(varying);
        let variable = self.w.variable(class, pointee, None);
        let prefix = if class == StorageClass::Input { "in" } else { "out" };
        self.w.name(variable, &format!("{prefix}.var.{}", varying.label));
        if let Some(location) = varying.location {
            self.w.decorate(variable, Decoration::Location, location);
        }
        if varying.component != 0 {
            self.w.decorate(variable, Decoration::Component, u32::from(varying.component));
        }
        if let Some(index) = varying.blend_index {
            self.w.decorate(variable, Decoration::Index, index);
        }
        if self.entry().execution.streams.len() > 1 && class == StorageClass::Output {
            self.w.decorate(variable, Decoration::Stream, u32::from(varying.stream));
        }
        if varying.numeric.scalar.is_min_precision() {
            self.w.mark(variable, Decoration::RelaxedPrecision);
        }
        if scalar.bits() == 16 {
            self.w.require(Capability::StorageInputOutput16);
        }
        (variable, stored)
    }

    fn builtin_varying(&mut self, varying: &Varying) -> (Word, Stored) {
        let builtin = builtins::of_varying(varying, self.entry().stage).expect("the rules demand a built-in");
        let (real, first) = match builtins::type_of(builtin) {
            BuiltInType::Distances => self.distances(varying),
            real => (real, 0),
        };
        let is_signed = varying.numeric.scalar.concrete() == Scalar::Int;
        let (variable, scalar) =
            self.builtin_variable(builtin, self.class(varying), real, is_signed, varying.vertices);
        let mut stored = match real {
            BuiltInType::Vector(_, width) => Stored::Plain(Type::vector(scalar, width)),
            _ => Stored::Run { scalar, first: self.uint(first) },
        };
        if let Some(vertices) = varying.vertices {
            stored = match stored {
                Stored::Run { .. } => Stored::Array { id: 0, element: stored.into() },
                _ => self.stored_array(stored, Some(vertices), None),
            };
        }
        (variable, stored)
    }

    /// The array that holds clip or cull distances in the order of their semantic indices, and where `varying` starts.
    fn distances(&self, varying: &Varying) -> (BuiltInType, u32) {
        let is_sibling = |other: &&Varying| {
            let key = |varying: &Varying| (varying.system_value, varying.direction, varying.stream);
            key(other) == key(varying) && other.location.is_none()
        };
        let siblings = || self.entry().varyings.values().filter(is_sibling);
        let first = siblings().filter(|other| other.indices < varying.indices).map(scalar_count).sum();
        (BuiltInType::Array(Scalar::Float, siblings().map(scalar_count).sum()), first)
    }

    /// A built-in's one variable, and the type of its scalars.
    pub(super) fn builtin_variable(
        &mut self,
        builtin: BuiltIn,
        class: StorageClass,
        real: BuiltInType,
        is_signed: bool,
        vertices: Option<u32>,
    ) -> (Word, Scalar) {
        if let Some(&declared) = self.varyings.builtins.get(&(builtin, class)) {
            return declared;
        }
        let (scalar, form, length) = match real {
            BuiltInType::Vector(scalar, width) => (scalar, Form::Vector(width.into()), None),
            BuiltInType::Array(scalar, length) => (scalar, Form::Scalar, Some(length)),
            BuiltInType::Transform => (Scalar::Float, Form::Matrix(4, 3), None),
            BuiltInType::Distances => unreachable!("the caller counts them"),
        };
        let scalar = if scalar == Scalar::Uint && is_signed { Scalar::Int } else { scalar };
        let mut pointee = self.type_id(Type::of(scalar, form));
        for length in [length, vertices].into_iter().flatten() {
            pointee = self.array_type(pointee, Some(length));
        }
        let variable = self.w.variable(class, pointee, None);
        self.w.decorate(variable, Decoration::BuiltIn, builtin);
        if self.stage() == Some(Stage::Pixel) && class == StorageClass::Input && scalar.is_integer() {
            self.w.mark(variable, Decoration::Flat);
        }
        if self.is_volatile(builtin) && !self.w.has_vulkan_model {
            self.w.mark(variable, Decoration::Volatile);
        }
        // The grammar does not say which capability suits which stage.
        let is_early = matches!(self.stage(), Some(Stage::Vertex | Stage::Hull | Stage::Domain));
        match (builtin, is_early, self.options.vulkan.environment >= Environment::Vulkan1_2) {
            (BuiltIn::Layer, true, true) => self.w.require(Capability::ShaderLayer),
            (BuiltIn::ViewportIndex, true, true) => self.w.require(Capability::ShaderViewportIndex),
            (BuiltIn::Layer | BuiltIn::ViewportIndex, true, _) => {
                self.w.require(Capability::ShaderViewportIndexLayerEXT)
            }
            (BuiltIn::ViewportMaskNV, ..) => self.w.require(Capability::ShaderViewportMaskNV),
            _ => {}
        }
        self.varyings.builtins.insert((builtin, class), (variable, scalar));
        (variable, scalar)
    }

    fn decorate_varying(&mut self, variable: Word, id: VaryingId) {
        let varying = &self.entry().varyings[id];
        let is_interpolated = matches!(
            (self.entry().stage, varying.direction),
            (Stage::Pixel, Direction::Input)
                | (Stage::Vertex | Stage::Mesh, Direction::Output)
                | (Stage::Mesh, Direction::PatchConstant)
        );
        let is_per_vertex = self.varyings.per_vertex.contains(&id);
        let is_located = varying.location.is_some() || varying.is_inline_builtin();
        let is_smooth = varying.numeric.scalar.is_float() && varying.numeric.scalar != Scalar::Double;
        // `Flat` means nothing beside `PerVertexKHR`, and DXC takes it from no struct.
        let omits_flat =
            is_per_vertex && varying.interpolation.flat_keyword == Some(KeywordSite::EnclosingStruct);
        let is_flat = (varying.interpolation.flat && !omits_flat) || !is_smooth;
        let is_sampled = is_interpolated && !is_flat && !is_per_vertex;
        let decorations = [
            (
                if self.entry().stage == Stage::Mesh {
                    Decoration::PerPrimitiveEXT
                } else {
                    Decoration::Patch
                },
                varying.direction == Direction::PatchConstant,
            ),
            (Decoration::PerVertexKHR, is_per_vertex),
            (Decoration::Flat, is_interpolated && is_flat && is_located),
            (Decoration::NoPerspective, is_sampled && is_located && varying.interpolation.no_perspective),
            (
                Decoration::Centroid,
                is_sampled && varying.interpolation.centroid && !varying.interpolation.sample,
            ),
            (Decoration::Sample, is_sampled && varying.interpolation.sample),
        ];
        decorations.iter().filter(|row| row.1).for_each(|row| self.w.mark(variable, row.0));
        if self.options.vulkan.reflect && self.varyings.labelled.insert(variable) {
            self.w.require_extension("SPV_GOOGLE_hlsl_functionality1");
            self.w.decorate(variable, Decoration::UserSemantic, varying.label.as_str());
        }
    }

    /// A built-in that no varying need name, as a value of type `ty`.
    pub(super) fn builtin_chain(&mut self, builtin: BuiltIn, class: StorageClass, ty: Type) -> Chain {
        let (variable, scalar) =
            self.builtin_variable(builtin, class, builtins::type_of(builtin), false, None);
        let sharing = if self.is_volatile(builtin) { Sharing::Volatile } else { Sharing::Private };
        Chain { sharing, ..Chain::new(variable, class, ty, Stored::Plain(with_scalar(ty, scalar))) }
    }

    pub(super) fn load_builtin(&mut self, builtin: BuiltIn, ty: Type) -> Word {
        let chain = self.builtin_chain(builtin, StorageClass::Input, ty);
        self.load(&chain)
    }

    fn is_volatile(&self, builtin: BuiltIn) -> bool {
        self.stage().is_some_and(|stage| builtins::is_volatile(builtin, stage, self.options))
    }

    /// Subtracts the draw's first vertex or instance from `id`, if the flags ask for it. Vulkan counts from there,
    /// and Direct3D from zero.
    pub(super) fn subtract_base(&mut self, varying: VaryingId, id: Word, ty: Type) -> Word {
        let (varying, options) = (&self.entry().varyings[varying], &self.options.vulkan);
        let base = match varying.system_value.filter(|_| varying.location.is_none()) {
            Some(SystemValue::VertexId) if options.nonzero_base_vertex => BuiltIn::BaseVertex,
            Some(SystemValue::InstanceId) if options.nonzero_base_instance => BuiltIn::BaseInstance,
            _ => return id,
        };
        let base = self.load_builtin(base, ty);
        self.apply(Op::Sub, ty, &[id, base])
    }
}
