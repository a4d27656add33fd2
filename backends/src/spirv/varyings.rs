//! Inputs and outputs: variables at locations, and the built-ins behind system values.
//!
//! The IR reaches each varying by its declared type. A built-in has a type of its own, which the
//! varying's [`Stored`] records.

use codegen::ir::interface::{Direction, Varying};
use codegen::ir::{Opcode, Type, Value, VaryingId};
use config::Environment;
use rspirv::spirv::{BuiltIn, Capability, Decoration, GlslStd450Op as Glsl, StorageClass, Word};
use rustc_hash::{FxHashMap, FxHashSet};
use stdlib::{Form, Op, Scalar, Stage, SystemValue};

use super::memory::Place;
use super::types::{Stored, with_scalar};
use super::writer::Ids;
use super::{Emitter, Fallible};

#[derive(Default)]
pub struct Declared {
    variables: FxHashMap<VaryingId, (Word, Stored)>,
    /// With the type of each one's scalars.
    builtins: FxHashMap<(BuiltIn, StorageClass), (Word, Scalar)>,
    /// The inputs that `GetAttributeAtVertex` reads. Each is an array of a triangle's three values.
    per_vertex: FxHashSet<VaryingId>,
}

/// The type of a built-in. `Uint` stands for either sign.
#[derive(Clone, Copy)]
enum Real {
    Vector(Scalar, u8),
    Array(Scalar, u32),
    /// An array that gathers all the varyings of its kind.
    Distances,
}

const INTEGER: Real = Real::Vector(Scalar::Uint, 1);

fn real_type(builtin: BuiltIn) -> Real {
    use BuiltIn::*;
    match builtin {
        Position | FragCoord => Real::Vector(Scalar::Float, 4),
        TessCoord | BaryCoordKHR | BaryCoordNoPerspKHR => Real::Vector(Scalar::Float, 3),
        FragDepth | PointSize => Real::Vector(Scalar::Float, 1),
        GlobalInvocationId | WorkgroupId | LocalInvocationId => Real::Vector(Scalar::Uint, 3),
        FrontFacing | FullyCoveredEXT | HelperInvocation => Real::Vector(Scalar::Bool, 1),
        TessLevelOuter => Real::Array(Scalar::Float, 4),
        TessLevelInner => Real::Array(Scalar::Float, 2),
        SampleMask | ViewportMaskNV => Real::Array(Scalar::Uint, 1),
        ClipDistance | CullDistance => Real::Distances,
        _ => INTEGER,
    }
}

/// The built-in behind a varying that has no location.
fn builtin(varying: &Varying, stage: Stage) -> Option<BuiltIn> {
    use SystemValue as Sv;
    if let Some(name) = &varying.builtin {
        return name.parse().ok();
    }
    Some(match varying.system_value? {
        Sv::VertexId => BuiltIn::VertexIndex,
        Sv::InstanceId => BuiltIn::InstanceIndex,
        Sv::Position if stage == Stage::Pixel => BuiltIn::FragCoord,
        Sv::Position => BuiltIn::Position,
        Sv::RenderTargetArrayIndex => BuiltIn::Layer,
        Sv::ViewportArrayIndex => BuiltIn::ViewportIndex,
        Sv::ClipDistance => BuiltIn::ClipDistance,
        Sv::CullDistance => BuiltIn::CullDistance,
        Sv::OutputControlPointId | Sv::GsInstanceId => BuiltIn::InvocationId,
        Sv::DomainLocation => BuiltIn::TessCoord,
        Sv::PrimitiveId => BuiltIn::PrimitiveId,
        Sv::SampleIndex => BuiltIn::SampleId,
        Sv::IsFrontFace => BuiltIn::FrontFacing,
        Sv::Coverage => BuiltIn::SampleMask,
        Sv::InnerCoverage => BuiltIn::FullyCoveredEXT,
        Sv::Depth | Sv::DepthLessEqual | Sv::DepthGreaterEqual => BuiltIn::FragDepth,
        Sv::StencilRef => BuiltIn::FragStencilRefEXT,
        Sv::DispatchThreadId => BuiltIn::GlobalInvocationId,
        Sv::GroupId => BuiltIn::WorkgroupId,
        Sv::GroupIndex => BuiltIn::LocalInvocationIndex,
        Sv::GroupThreadId => BuiltIn::LocalInvocationId,
        Sv::TessFactor => BuiltIn::TessLevelOuter,
        Sv::InsideTessFactor => BuiltIn::TessLevelInner,
        Sv::ViewId => BuiltIn::ViewIndex,
        Sv::Barycentrics if varying.interpolation.no_perspective => BuiltIn::BaryCoordNoPerspKHR,
        Sv::Barycentrics => BuiltIn::BaryCoordKHR,
        Sv::ShadingRate if stage == Stage::Pixel => BuiltIn::ShadingRateKHR,
        Sv::ShadingRate => BuiltIn::PrimitiveShadingRateKHR,
        Sv::StartVertexLocation => BuiltIn::BaseVertex,
        Sv::StartInstanceLocation => BuiltIn::BaseInstance,
        Sv::Target => return None,
    })
}

fn scalar_count(varying: &Varying) -> u32 {
    u32::from(varying.numeric.form.count()) * varying.length.unwrap_or(1)
}

impl Emitter<'_> {
    /// Declares the varyings that matter even if the code does not touch them.
    pub(super) fn declare_varyings(&mut self) {
        let function = self.function;
        if self.entry.stage == Stage::Pixel {
            function.walk(function.body(), &mut |value| {
                if function[value].opcode == Opcode::Op(Op::AttributeAtVertex) {
                    self.find_per_vertex(function.operands(value)[0]);
                }
            });
        }
        for (id, varying) in self.entry.varyings.iter() {
            let runs_per_sample = self.entry.stage == Stage::Pixel
                && (varying.interpolation.sample || varying.system_value == Some(SystemValue::SampleIndex));
            if self.class(varying) == StorageClass::Output
                || runs_per_sample
                || self.options.vulkan.preserve_interface
            {
                match self.varying_variable(id) {
                    Ok((variable, _)) => self.w.pinned.push(variable),
                    Err(error) => self.report(error),
                }
            }
        }
    }

    fn find_per_vertex(&mut self, value: Value) {
        let operands = self.function.operands(value);
        match self.function[value].opcode {
            Opcode::Varying(id) if self.entry.varyings[id].location.is_some() => {
                self.varyings.per_vertex.insert(id);
            }
            Opcode::Construct => operands.iter().for_each(|&part| self.find_per_vertex(part)),
            Opcode::Extract | Opcode::Access | Opcode::Op(Op::Load | Op::Convert) => {
                self.find_per_vertex(operands[0])
            }
            _ => {}
        }
    }

    fn class(&self, varying: &Varying) -> StorageClass {
        match (varying.direction, self.entry.stage) {
            (Direction::Output, _) | (Direction::PatchConstant, Stage::Hull) => StorageClass::Output,
            _ => StorageClass::Input,
        }
    }

    /// The place of a varying whose pointee in the IR is `ty`.
    pub(super) fn varying(&mut self, id: VaryingId, ty: Type) -> Fallible<Place> {
        let (variable, stored) = self.varying_variable(id)?;
        let mut place = Place::new(variable, self.class(&self.entry.varyings[id]), ty, stored);
        if self.varyings.per_vertex.contains(&id) {
            place.indices.push(self.uint(0));
        }
        Ok(Self::settle(place))
    }

    fn varying_variable(&mut self, id: VaryingId) -> Fallible<(Word, Stored)> {
        if let Some(declared) = self.varyings.variables.get(&id) {
            return Ok(declared.clone());
        }
        let varying = &self.entry.varyings[id];
        let (variable, stored) = match varying.location {
            Some(location) => self.located_variable(id, location),
            None => self.builtin_varying(varying)?,
        };
        self.decorate_varying(variable, id);
        self.varyings.variables.insert(id, (variable, stored.clone()));
        Ok((variable, stored))
    }

    fn located_variable(&mut self, id: VaryingId, location: u32) -> (Word, Stored) {
        let varying = &self.entry.varyings[id];
        let scalar = if varying.numeric.scalar == Scalar::Bool {
            Scalar::Uint
        } else {
            varying.numeric.scalar.concrete()
        };
        let mut stored = Stored::Plain(Type::of(scalar, varying.numeric.form));
        if let Form::Matrix(rows @ 2.., columns @ 2..) = varying.numeric.form
            && !scalar.is_float()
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
        self.w.name(variable, &format!("{prefix}.var.{}", semantic(varying)));
        self.w.decorate(variable, Decoration::Location, location);
        if let Some(index) = varying.blend_index {
            self.w.decorate(variable, Decoration::Index, index);
        }
        if self.entry.execution.streams.len() > 1 && class == StorageClass::Output {
            self.w.decorate(variable, Decoration::Stream, u32::from(varying.stream));
        }
        if self.options.vulkan.reflect {
            self.w.extensions.insert("SPV_GOOGLE_hlsl_functionality1");
            self.w.decorate(variable, Decoration::UserSemantic, semantic(varying));
        }
        if varying.numeric.scalar.is_min_precision() {
            self.w.mark(variable, Decoration::RelaxedPrecision);
        }
        if scalar.bits() == 16 {
            self.w.require(Capability::StorageInputOutput16);
        }
        (variable, stored)
    }

    fn builtin_varying(&mut self, varying: &Varying) -> Fallible<(Word, Stored)> {
        let refuse =
            |why| super::Diagnostic::error(varying.span, format!("'{}' {why} in SPIR-V", varying.semantic));
        let builtin = builtin(varying, self.entry.stage).ok_or_else(|| refuse("has no built-in"))?;
        let is_matrix = Type::of(Scalar::Float, varying.numeric.form)
            .numeric()
            .is_some_and(|of| matches!(of.form, Form::Matrix(..)));
        let (real, first) = match real_type(builtin) {
            Real::Distances => self.distances(varying),
            Real::Array(_, length) if scalar_count(varying) > length => {
                return Err(refuse("cannot be this large"));
            }
            Real::Vector(..) if is_matrix || varying.length.is_some() => {
                return Err(refuse("cannot have this type"));
            }
            real => (real, 0),
        };
        let is_signed = varying.numeric.scalar.concrete() == Scalar::Int;
        let (variable, scalar) =
            self.builtin_variable(builtin, self.class(varying), real, is_signed, varying.vertices);
        let mut stored = match real {
            Real::Vector(_, width) => Stored::Plain(Type::vector(scalar, width)),
            _ => Stored::Run { scalar, first: self.uint(first) },
        };
        if let Some(vertices) = varying.vertices {
            stored = match stored {
                Stored::Run { .. } => Stored::Array { id: 0, element: stored.into() },
                _ => self.stored_array(stored, Some(vertices), None),
            };
        }
        Ok((variable, stored))
    }

    /// The array that holds clip or cull distances in the order of their semantic indices, and where `varying` starts.
    fn distances(&self, varying: &Varying) -> (Real, u32) {
        let is_sibling = |other: &&Varying| {
            let key = |varying: &Varying| (varying.system_value, varying.direction, varying.stream);
            key(other) == key(varying) && other.location.is_none()
        };
        let siblings = || self.entry.varyings.values().filter(is_sibling);
        let first = siblings().filter(|other| other.indices < varying.indices).map(scalar_count).sum();
        (Real::Array(Scalar::Float, siblings().map(scalar_count).sum()), first)
    }

    /// A built-in's one variable, and the type of its scalars.
    fn builtin_variable(
        &mut self,
        builtin: BuiltIn,
        class: StorageClass,
        real: Real,
        is_signed: bool,
        vertices: Option<u32>,
    ) -> (Word, Scalar) {
        if let Some(&declared) = self.varyings.builtins.get(&(builtin, class)) {
            return declared;
        }
        let (scalar, width, length) = match real {
            Real::Vector(scalar, width) => (scalar, width, None),
            Real::Array(scalar, length) => (scalar, 1, Some(length)),
            Real::Distances => unreachable!("the caller counts them"),
        };
        let scalar = if scalar == Scalar::Uint && is_signed { Scalar::Int } else { scalar };
        let mut pointee = self.type_id(Type::vector(scalar, width));
        for length in [length, vertices].into_iter().flatten() {
            pointee = self.array_type(pointee, Some(length));
        }
        let variable = self.w.variable(class, pointee, None);
        self.w.decorate(variable, Decoration::BuiltIn, builtin);
        if self.entry.stage == Stage::Pixel && class == StorageClass::Input && scalar.is_integer() {
            self.w.mark(variable, Decoration::Flat);
        }
        if builtin == BuiltIn::HelperInvocation && self.w.version >= 6 {
            self.w.mark(variable, Decoration::Volatile);
        }
        // The grammar does not say which capability suits which stage.
        let is_early = !matches!(self.entry.stage, Stage::Geometry | Stage::Pixel);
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
        let varying = &self.entry.varyings[id];
        let is_interpolated = matches!(
            (self.entry.stage, varying.direction),
            (Stage::Pixel, Direction::Input) | (Stage::Vertex, Direction::Output)
        );
        let is_per_vertex = self.varyings.per_vertex.contains(&id);
        let is_located = varying.location.is_some();
        let is_smooth = varying.numeric.scalar.is_float() && varying.numeric.scalar != Scalar::Double;
        let is_flat = varying.interpolation.flat || !is_smooth;
        let is_sampled = is_interpolated && !is_flat && !is_per_vertex;
        let decorations = [
            (Decoration::Patch, varying.direction == Direction::PatchConstant),
            (Decoration::PerVertexKHR, is_per_vertex),
            (Decoration::Flat, is_interpolated && is_flat && is_located && !is_per_vertex),
            (Decoration::NoPerspective, is_sampled && is_located && varying.interpolation.no_perspective),
            (
                Decoration::Centroid,
                is_sampled && varying.interpolation.centroid && !varying.interpolation.sample,
            ),
            (Decoration::Sample, is_sampled && varying.interpolation.sample),
            (Decoration::Invariant, varying.is_precise && self.class(varying) == StorageClass::Output),
        ];
        decorations.iter().filter(|row| row.1).for_each(|row| self.w.mark(variable, row.0));
    }

    /// Reads an integer built-in that no varying need name.
    pub(super) fn load_builtin(&mut self, builtin: BuiltIn, ty: Type) -> Word {
        let (variable, scalar) = self.builtin_variable(builtin, StorageClass::Input, INTEGER, false, None);
        self.load(&Place::new(variable, StorageClass::Input, ty, Stored::Plain(Type::scalar(scalar))))
    }

    /// Vulkan counts vertices and instances from the draw's first, and Direct3D from zero.
    pub(super) fn subtract_base(&mut self, varying: VaryingId, id: Word, ty: Type) -> Word {
        let (varying, options) = (&self.entry.varyings[varying], &self.options.vulkan);
        let base = match varying.system_value.filter(|_| varying.location.is_none()) {
            Some(SystemValue::VertexId) if options.nonzero_base_vertex => BuiltIn::BaseVertex,
            Some(SystemValue::InstanceId) if options.nonzero_base_instance => BuiltIn::BaseInstance,
            _ => return id,
        };
        let base = self.load_builtin(base, ty);
        self.apply(Op::Sub, ty, &[id, base])
    }

    /// Computes `value` again, with each input in it read as `op` says.
    pub(super) fn evaluate(&mut self, op: Op, value: Value, argument: Option<Value>) -> Fallible<Word> {
        let (ty, operands) = (self.ty(value), self.function.operands(value));
        match self.function[value].opcode {
            Opcode::Constant(_) | Opcode::Aggregate => Ok(self.id(value)),
            Opcode::Construct => {
                let parts: Fallible<Ids> =
                    operands.iter().map(|&part| self.evaluate(op, part, argument)).collect();
                Ok(self.construct(ty, &parts?))
            }
            Opcode::Extract => {
                let whole = self.evaluate(op, operands[0], argument)?;
                Ok(self.extract_at(whole, self.ty(operands[0]), operands[1]))
            }
            Opcode::Op(Op::Convert) => {
                let id = self.evaluate(op, operands[0], argument)?;
                Ok(self.convert(id, self.ty(operands[0]), ty))
            }
            Opcode::Op(Op::Load) if self.is_located_input(operands[0]) => {
                let mut place = self.place(operands[0])?;
                if let (Op::AttributeAtVertex, Some(vertex)) = (op, argument) {
                    place.indices[0] = self.index(vertex);
                    return Ok(self.load(&place));
                }
                self.interpolate(op, &place, argument)
            }
            _ => Err(self.error("this must be an input of the pixel shader that is not a system value")),
        }
    }

    fn is_located_input(&self, pointer: Value) -> bool {
        match self.function[pointer].opcode {
            Opcode::Access => self.is_located_input(self.function.operands(pointer)[0]),
            Opcode::Varying(id) => {
                let varying = &self.entry.varyings[id];
                varying.location.is_some() && varying.direction == Direction::Input
            }
            _ => false,
        }
    }

    fn interpolate(&mut self, op: Op, place: &Place, argument: Option<Value>) -> Fallible<Word> {
        let Some(numeric) = place.ty.numeric().filter(|numeric| !matches!(numeric.form, Form::Matrix(..)))
        else {
            let parts = (0..self.part_count(place.ty)).map(|index| {
                let part = self.part(place, index);
                self.interpolate(op, &part, argument)
            });
            let parts: Fallible<Ids> = parts.collect();
            return Ok(self.construct(place.ty, &parts?));
        };
        match numeric.scalar {
            Scalar::Float => self.w.require(Capability::InterpolationFunction),
            Scalar::Float16 => return Err(self.error("SPIR-V can evaluate only 32-bit attributes")),
            // It is flat, and so the same everywhere.
            _ => return Ok(self.load(place)),
        }
        let ty = self.type_id(place.ty);
        let pointer = self.pointer(place, ty);
        Ok(match (op, argument) {
            (Op::EvaluateSnapped, Some(offset)) => {
                // The offset is in sixteenths of a pixel, of which the low four bits count.
                let int2 = with_scalar(self.ty(offset), Scalar::Int);
                let (offset, float2) = (self.id_as(offset, Scalar::Int), with_scalar(int2, Scalar::Float));
                let high_bits = self.apply_constant(Op::Shl, int2, offset, 28);
                let (offset, scale) =
                    (self.convert(high_bits, int2, float2), self.float(float2, 0.5f64.powi(32)));
                let offset = self.apply(Op::Mul, float2, &[offset, scale]);
                self.w.glsl(Glsl::InterpolateAtOffset, ty, &[pointer, offset])
            }
            (_, Some(sample)) => {
                let sample = self.index(sample);
                self.w.glsl(Glsl::InterpolateAtSample, ty, &[pointer, sample])
            }
            (_, None) => self.w.glsl(Glsl::InterpolateAtCentroid, ty, &[pointer]),
        })
    }
}

/// With its index, unless that is zero.
fn semantic(varying: &Varying) -> String {
    match varying.indices.first() {
        Some(index @ 1..) => format!("{}{index}", varying.semantic),
        _ => varying.semantic.clone(),
    }
}
