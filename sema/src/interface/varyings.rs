//! Takes the entry point's parameters and result apart into varyings.
//!
//! Structs are walked depth first. The outermost semantic on the way wins, and its index counts on
//! through all the rows below it. Arrays on the way multiply into one, at the leaf.

use frontend::ast::{Annotation, MatrixOrder, Modifiers};
use frontend::{Diagnostic, Span};
use stdlib::{Family, Form, Numeric, Ports, Scalar, Stage, SystemValue, Topology};

use super::describer::EntryDescriber;
use super::execution::CONTROL_POINTS;
use super::wiring::{EntryWiring, WiredFunction, WiredParameter, Wiring};
use super::{Direction, Interpolation, KeywordSite, Primitive, Varying, VaryingId};
use crate::{FunctionId, ResourceType, Role, Type, TypeKind, Variable};

/// The most rows in all signatures together. No pipeline comes near it; it bounds the walk.
const MOST_ROWS: u32 = 4096;

const PRIMITIVES: &[(Modifiers, Primitive, u32)] = &[
    (Modifiers::POINT, Primitive::Point, 1),
    (Modifiers::LINE, Primitive::Line, 2),
    (Modifiers::TRIANGLE, Primitive::Triangle, 3),
    (Modifiers::LINEADJ, Primitive::LineAdjacency, 4),
    (Modifiers::TRIANGLEADJ, Primitive::TriangleAdjacency, 6),
];

/// What Direct3D 9's semantics stand for under `-Gec`.
const LEGACY: &[(&str, Ports, SystemValue)] = &[
    ("COLOR", Ports::PIXEL_OUT, SystemValue::Target),
    ("DEPTH", Ports::PIXEL_OUT, SystemValue::Depth),
    ("POSITION", Ports::VERTEX_OUT, SystemValue::Position),
    ("VPOS", Ports::PIXEL_IN, SystemValue::Position),
];

const INTERPOLATED: Modifiers =
    Modifiers::LINEAR.union(Modifiers::NOPERSPECTIVE).union(Modifiers::CENTROID).union(Modifiers::SAMPLE);

/// What the checks and the locations need to know about a varying besides the interface.
pub(super) struct Source<'a> {
    pub port: Ports,
    /// The semantic as it was written, index included.
    pub written: &'a str,
    /// The field, parameter or function.
    pub variable: &'a Variable,
}

/// What all the varyings of one parameter share.
#[derive(Clone, Copy)]
pub(super) struct Site {
    pub port: Ports,
    pub vertices: Option<u32>,
    pub stream: u8,
}

/// The semantic, modifiers and array length that a field takes from the variables that hold it.
#[derive(Clone, Copy, Default)]
struct Inherited<'a> {
    semantic: Option<(&'a str, Span)>,
    /// The interpolation of the innermost that has one, and `precise`.
    modifiers: Modifiers,
    length: Option<u32>,
}

/// Walks the parameters of one entry point.
pub(super) struct Walker<'a, 'b, 'c> {
    pub describer: &'c mut EntryDescriber<'a, 'b>,
    /// A [`Source`] for each varying.
    sources: Vec<Source<'a>>,
    /// Whether the patch constant function is being walked, whose inputs the entry function may have too.
    is_second: bool,
    rows: u32,
    /// Which of `vertices`, `primitives`, `indices` and `payload` have been met.
    pub mesh_modifiers: Modifiers,
}

/// Splits a semantic into its name and its index: `TEXCOORD3` is `TEXCOORD` and 3.
fn split_semantic(written: &str) -> (&str, u32) {
    let name = written.trim_end_matches(|letter: char| letter.is_ascii_digit());
    (name, written[name.len()..].parse().unwrap_or(0))
}

impl Varying {
    /// The Direct3D rows that one element takes, and the components in each.
    pub fn shape(&self) -> (u8, u8) {
        match self.numeric.form {
            Form::Matrix(rows, columns) if !self.is_row_major => (columns, rows),
            form => form.size(),
        }
    }
}

impl EntryDescriber<'_, '_> {
    /// Lists the varyings of the entry function and of a hull shader's patch constant function.
    pub(super) fn varyings(&mut self, main: FunctionId, patch_function: Option<FunctionId>) -> EntryWiring {
        let (input, output) = match self.entry.stage {
            Stage::Vertex => (Ports::VERTEX_IN, Ports::VERTEX_OUT),
            Stage::Hull => (Ports::HULL_IN, Ports::HULL_POINT_OUT),
            Stage::Domain => (Ports::DOMAIN_IN, Ports::DOMAIN_OUT),
            Stage::Geometry => (Ports::GEOMETRY_IN, Ports::empty()),
            Stage::Pixel => (Ports::PIXEL_IN, Ports::PIXEL_OUT),
            Stage::Compute => (Ports::COMPUTE_IN, Ports::empty()),
            Stage::Mesh => (Ports::MESH_IN, Ports::empty()),
            Stage::Amplification => (Ports::AMPLIFICATION_IN, Ports::empty()),
            _ => {
                return EntryWiring {
                    main: self.ray_signature(main),
                    patch_constants: None,
                    control_point: None,
                    clip_planes: Vec::new(),
                };
            }
        };
        let reported = self.shared.diagnostics.len();
        let mut walker = Walker {
            describer: self,
            sources: Vec::new(),
            is_second: false,
            rows: 0,
            mesh_modifiers: Modifiers::empty(),
        };
        let main = walker.signature(main, input, output);
        walker.require_mesh_outputs();
        let clip_planes = walker.clip_planes(main.function, output);
        let control_point = (input == Ports::HULL_IN).then(|| walker.control_point(main.function));
        walker.is_second = true;
        let patch_constants =
            patch_function.map(|function| walker.signature(function, Ports::PATCH_IN, Ports::PATCH_OUT));
        let sources = walker.sources;
        // A varying that was refused would make the rest seem incomplete.
        if !self.shared.diagnostics[reported..].iter().any(Diagnostic::is_error) {
            self.check_signatures(&sources);
            self.assign_locations(&sources);
        }
        EntryWiring { main, patch_constants, control_point, clip_planes }
    }
}

impl<'a> Walker<'a, '_, '_> {
    fn signature(&mut self, function: FunctionId, input: Ports, output: Ports) -> WiredFunction {
        let program = self.describer.program;
        let (header, declared) =
            (&program.functions[function].result, &program.functions[function].parameters);
        let result = (header.ty != Type::VOID).then(|| self.output(header, output));
        let parameters = declared.iter().map(|parameter| self.parameter(parameter, input, output));
        WiredFunction { function, parameters: parameters.collect(), result }
    }

    fn parameter(&mut self, variable: &'a Variable, input: Ports, output: Ports) -> WiredParameter {
        if let Some(parameter) = self.mesh_parameter(variable) {
            return parameter;
        }
        let resource = self.describer.program.types.resource(variable.ty);
        match resource.map(|resource| (resource, resource.kind.family)) {
            Some((stream, Family::Stream(topology))) => {
                return self.stream(variable, stream.element, topology);
            }
            Some((patch, Family::Patch { output })) => return self.patch(variable, patch, output, input),
            _ => {}
        }
        let primitive = PRIMITIVES.iter().find(|row| variable.modifiers.contains(row.0));
        if let (Some(&(_, primitive, count)), Ports::GEOMETRY_IN) = (primitive, input) {
            return self.vertices(variable, primitive, count);
        }
        let site = Site { port: input, vertices: None, stream: 0 };
        WiredParameter::Plain {
            input: variable.modifiers.contains(Modifiers::IN).then(|| self.root(variable, variable.ty, site)),
            output: variable.modifiers.contains(Modifiers::OUT).then(|| self.output(variable, output)),
        }
    }

    fn output(&mut self, variable: &'a Variable, port: Ports) -> Wiring {
        if port.is_empty() {
            let stage = self.describer.entry.stage.shader();
            return self
                .refuse(variable.span, format!("{stage} has no result and no plain `out` parameters"));
        }
        let points = self.describer.entry.execution.output_control_points;
        let vertices = (port == Ports::HULL_POINT_OUT).then_some(points);
        self.root(variable, variable.ty, Site { port, vertices, stream: 0 })
    }

    fn refuse(&mut self, span: Span, message: impl Into<String>) -> Wiring {
        self.describer.error(span, message);
        Wiring::Fields(Vec::new())
    }

    fn stream(&mut self, variable: &'a Variable, vertex: Type, topology: Topology) -> WiredParameter {
        let streams = &mut self.describer.entry.execution.streams;
        let number = streams.len();
        streams.push(topology);
        let are_points = streams.iter().all(|&topology| topology == Topology::Points);
        let vertex = if self.describer.entry.stage != Stage::Geometry {
            self.refuse(variable.span, "only a geometry shader can take a stream")
        } else if !variable.modifiers.contains(Modifiers::IN | Modifiers::OUT) {
            self.refuse(variable.span, "a stream must be an `inout` parameter")
        } else if number > 3 || (number > 0 && !are_points) {
            self.refuse(variable.span, "a geometry shader can have one stream, or up to four of points")
        } else {
            self.root(
                variable,
                vertex,
                Site { port: Ports::GEOMETRY_OUT, vertices: None, stream: number as u8 },
            )
        };
        WiredParameter::Stream { number: number as u32, vertex }
    }

    fn patch(
        &mut self,
        variable: &'a Variable,
        patch: ResourceType,
        is_output: bool,
        input: Ports,
    ) -> WiredParameter {
        let (span, name, is_vulkan) = (variable.span, patch.kind.name, self.describer.is_vulkan());
        let execution = &mut self.describer.entry.execution;
        let (port, points) = match (input, is_output) {
            (Ports::HULL_IN | Ports::PATCH_IN, false) => {
                (Ports::HULL_POINT_IN, &mut execution.input_control_points)
            }
            (Ports::PATCH_IN, true) => (Ports::HULL_POINT_OUT, &mut execution.output_control_points),
            (Ports::DOMAIN_IN, true) => (Ports::DOMAIN_POINT_IN, &mut execution.input_control_points),
            (Ports::GEOMETRY_IN, false) if !is_vulkan && execution.input_primitive.is_none() => {
                execution.input_primitive = Some(Primitive::Patch);
                (Ports::GEOMETRY_VERTEX_IN, &mut execution.input_control_points)
            }
            _ => {
                return WiredParameter::Patch(
                    self.refuse(span, format!("this function cannot take an {name}")),
                );
            }
        };
        let expected = std::mem::replace(points, patch.count);
        WiredParameter::Patch(if !CONTROL_POINTS.contains(&patch.count) {
            self.refuse(span, format!("a patch has from 1 to {} control points", CONTROL_POINTS.end()))
        } else if expected != 0 && expected != patch.count {
            self.refuse(span, format!("this {name} must have {expected} control points, not {}", patch.count))
        } else if variable.modifiers.contains(Modifiers::OUT) {
            self.refuse(span, format!("an {name} must be an `in` parameter"))
        } else {
            self.root(variable, patch.element, Site { port, vertices: Some(patch.count), stream: 0 })
        })
    }

    fn vertices(&mut self, variable: &'a Variable, primitive: Primitive, count: u32) -> WiredParameter {
        let earlier = self.describer.entry.execution.input_primitive.replace(primitive);
        WiredParameter::Vertices(match self.describer.program.types.kind(variable.ty) {
            _ if earlier.is_some_and(|earlier| earlier != primitive) => {
                self.refuse(variable.span, "all of a geometry shader's inputs must name the same primitive")
            }
            _ if variable.modifiers.contains(Modifiers::OUT) => {
                self.refuse(variable.span, "a primitive's vertices must be an `in` parameter")
            }
            TypeKind::Array(vertex, length) if length == Some(count) => self.root(
                variable,
                vertex,
                Site { port: Ports::GEOMETRY_VERTEX_IN, vertices: length, stream: 0 },
            ),
            _ => self.refuse(variable.span, format!("this primitive needs an array of length {count}")),
        })
    }

    fn control_point(&mut self, main: FunctionId) -> VaryingId {
        let value = SystemValue::OutputControlPointId;
        let declared = self.describer.entry.varyings.iter().find(|(_, it)| it.system_value == Some(value));
        declared.map(|(id, _)| id).unwrap_or_else(|| {
            let variable = &self.describer.program.functions[main].result;
            let site = Site { port: Ports::HULL_IN, vertices: None, stream: 0 };
            let inherited =
                Inherited { semantic: Some((value.name(), variable.span)), ..Inherited::default() };
            let varying = self.varying(variable, Numeric::new(Scalar::Uint, Form::Scalar), site, inherited);
            self.sources.push(Source { port: site.port, written: value.name(), variable });
            self.describer.entry.varyings.push(Varying {
                indices: vec![0],
                builtin: None,
                decorations: Vec::new(),
                ..varying
            })
        })
    }

    pub(super) fn root(&mut self, variable: &'a Variable, ty: Type, site: Site) -> Wiring {
        self.variable(variable, ty, site, Inherited::default())
    }

    /// Walks a parameter, result or field, which is of type `ty` for each vertex.
    fn variable(&mut self, variable: &'a Variable, ty: Type, site: Site, outer: Inherited<'a>) -> Wiring {
        let program = self.describer.program;
        let own =
            program.annotations[variable.annotations].iter().rev().find_map(|annotation| match *annotation {
                Annotation::Semantic(name) => Some((program.symbols.text(name.symbol), name.span)),
                _ => None,
            });
        if let (Some((winner, _)), Some((loser, span))) = (outer.semantic, own) {
            let message = format!("the semantic `{loser}` is overridden by the enclosing `{winner}`");
            self.describer.shared.diagnostics.push(Diagnostic::warning(span, "semantic-overridden", message));
        }
        let has_mode = variable.modifiers.intersects(INTERPOLATED | Modifiers::NOINTERPOLATION);
        let kept = if has_mode { outer.modifiers & Modifiers::PRECISE } else { outer.modifiers };
        let inherited =
            Inherited { semantic: outer.semantic.or(own), modifiers: kept | variable.modifiers, ..outer };
        let known = self.sources.len();
        let wiring = self.parts(variable, ty, site, inherited);
        if let (None, Some((written, _))) = (outer.semantic, own) {
            let mut next = split_semantic(written).1;
            for _ in 0..outer.length.unwrap_or(1).min(MOST_ROWS) {
                self.number(ty, &wiring, &mut next);
            }
            if Ports::GROUP_IN.contains(site.port) || (self.is_second && site.port != Ports::PATCH_OUT) {
                return self.share(wiring, known);
            }
        }
        wiring
    }

    fn parts(&mut self, variable: &'a Variable, ty: Type, site: Site, inherited: Inherited<'a>) -> Wiring {
        let types = &self.describer.program.types;
        let count = inherited.length.unwrap_or(1);
        self.rows = self.rows.saturating_add(count);
        match types.kind(ty) {
            _ if self.rows > MOST_ROWS => {
                let is_first = self.rows - count <= MOST_ROWS && self.rows != u32::MAX;
                self.rows = u32::MAX;
                if is_first {
                    self.describer.error(variable.span, "the shader has too many inputs and outputs");
                }
                Wiring::Fields(Vec::new())
            }
            TypeKind::Numeric(numeric) if !numeric.form.is_long() => {
                self.leaf(variable, numeric, site, inherited)
            }
            TypeKind::Array(element, Some(length)) => {
                let length = Some(count.saturating_mul(length).min(MOST_ROWS + 1));
                self.parts(variable, element, site, Inherited { length, ..inherited })
            }
            TypeKind::Record(id)
                if types.records[id].role == Role::Struct && !types.vulkan.contains_key(&ty) =>
            {
                let fields = types.records[id].fields.iter();
                Wiring::Fields(fields.map(|field| self.variable(field, field.ty, site, inherited)).collect())
            }
            _ => self
                .refuse(variable.span, format!("`{}` cannot be a shader's input or output", types.name(ty))),
        }
    }

    fn leaf(
        &mut self,
        variable: &'a Variable,
        numeric: Numeric,
        site: Site,
        inherited: Inherited<'a>,
    ) -> Wiring {
        let Some((written, _)) = inherited.semantic else {
            let name = self.describer.program.symbols.text(variable.name);
            let message = format!("`{name}` needs a semantic, as every input and output of a shader does");
            return self.refuse(variable.span, message);
        };
        let varying = self.varying(variable, numeric, site, inherited);
        let interpolating = if self.describer.is_vulkan() { Ports::PIXEL_IN } else { Ports::VERTICES };
        if !numeric.scalar.is_float()
            && inherited.modifiers.intersects(INTERPOLATED)
            && interpolating.contains(site.port)
        {
            self.describer
                .error(variable.span, "an integer cannot be interpolated: only `nointerpolation` applies");
        }
        self.sources.push(Source { port: site.port, written, variable });
        Wiring::Varying(self.describer.entry.varyings.push(varying))
    }

    /// A varying, but for its indices and its location.
    fn varying(
        &mut self,
        variable: &Variable,
        numeric: Numeric,
        site: Site,
        inherited: Inherited,
    ) -> Varying {
        let (written, span) = inherited.semantic.unwrap_or_default();
        let (semantic, modifiers) = (split_semantic(written).0, inherited.modifiers);
        let has_legacy = self.describer.options.legacy_semantics && !self.describer.is_vulkan();
        let legacy = LEGACY
            .iter()
            .find(|row| has_legacy && row.1 == site.port && row.0.eq_ignore_ascii_case(semantic));
        let semantic = legacy.map_or(semantic, |row| row.2.name());
        let attributes = variable.attributes;
        let builtin = self.describer.text(attributes, "vk::builtin").map(|(name, _)| name.to_owned());
        let system_value =
            SystemValue::named(semantic).filter(|value| value.rules().ports.contains(site.port));
        let is_for_patch = system_value.is_none_or(|value| value.rules().ports == Ports::PATCH_CONSTANTS);
        let outputs = Ports::VERTEX_OUT
            | Ports::HULL_POINT_OUT
            | Ports::DOMAIN_OUT
            | Ports::GEOMETRY_OUT
            | Ports::PIXEL_OUT
            | Ports::MESH_VERTEX_OUT;
        let direction = match site.port {
            port if outputs.contains(port) => Direction::Output,
            Ports::MESH_PRIMITIVE_OUT => Direction::PatchConstant,
            port if Ports::PATCH_CONSTANTS.contains(port) && is_for_patch && builtin.is_none() => {
                Direction::PatchConstant
            }
            _ => Direction::Input,
        };
        let is_whole = !numeric.scalar.is_float() || numeric.scalar == Scalar::Double;
        Varying {
            semantic: semantic.into(),
            indices: Vec::new(),
            system_value: system_value.filter(|_| builtin.is_none()),
            direction,
            numeric,
            is_row_major: variable.order == MatrixOrder::RowMajor,
            length: inherited.length,
            vertices: site.vertices,
            interpolation: Interpolation {
                flat: is_whole
                    || site.port == Ports::MESH_PRIMITIVE_OUT
                    || modifiers.contains(Modifiers::NOINTERPOLATION),
                flat_keyword: [
                    (variable.modifiers, KeywordSite::Itself),
                    (modifiers, KeywordSite::EnclosingStruct),
                ]
                .into_iter()
                .find_map(|(written, site)| written.contains(Modifiers::NOINTERPOLATION).then_some(site)),
                no_perspective: modifiers.contains(Modifiers::NOPERSPECTIVE),
                centroid: modifiers.contains(Modifiers::CENTROID),
                sample: modifiers.contains(Modifiers::SAMPLE),
            },
            is_precise: modifiers.contains(Modifiers::PRECISE)
                || self
                    .describer
                    .options
                    .precise_outputs
                    .iter()
                    .any(|name| name.eq_ignore_ascii_case(written)),
            stream: site.stream,
            location: None,
            component: 0,
            label: String::new(),
            blend_index: self.describer.integer(attributes, "vk::index", 0),
            builtin,
            decorations: self.describer.program.inline_decorations(attributes),
            needs: super::SpirvNeeds::of(self.describer.program, attributes),
            span,
        }
    }

    /// Hands out semantic indices from `next` on, a row at a time, in the order of memory.
    fn number(&mut self, ty: Type, wiring: &Wiring, next: &mut u32) {
        let types = &self.describer.program.types;
        match (types.kind(ty), wiring) {
            _ if self.rows > MOST_ROWS => {}
            (TypeKind::Array(element, length), _) => {
                (0..length.unwrap_or(0)).for_each(|_| self.number(element, wiring, next));
            }
            (TypeKind::Record(id), Wiring::Fields(fields)) => {
                for (field, wiring) in types.records[id].fields.iter().zip(fields) {
                    self.number(field.ty, wiring, next);
                }
            }
            (_, &Wiring::Varying(id)) => {
                let is_vulkan = self.describer.is_vulkan();
                let varying = &mut self.describer.entry.varyings[id];
                // Vulkan has no rows, so there a user's varying takes one index in all.
                let is_single = is_vulkan && varying.system_value.is_none();
                let count = if is_single { varying.indices.is_empty().into() } else { varying.shape().0 };
                for _ in 0..count {
                    varying.indices.push(*next);
                    *next = next.saturating_add(1);
                }
            }
            _ => {}
        }
    }

    /// Replaces the varyings from `known` on with earlier ones of the same semantics, for inputs
    /// that may be asked for twice.
    fn share(&mut self, mut wiring: Wiring, known: usize) -> Wiring {
        let mut fresh =
            self.describer.entry.varyings.split_off(known).into_iter().zip(self.sources.split_off(known));
        self.rewire(&mut wiring, &mut fresh);
        wiring
    }

    fn rewire(&mut self, wiring: &mut Wiring, fresh: &mut impl Iterator<Item = (Varying, Source<'a>)>) {
        match wiring {
            Wiring::Fields(parts) => parts.iter_mut().for_each(|part| self.rewire(part, fresh)),
            Wiring::Varying(id) => {
                let Some((wanted, source)) = fresh.next() else { return };
                let varyings = &mut self.describer.entry.varyings;
                let key = |it: &Varying| {
                    (it.direction, it.vertices, it.length, it.numeric.form, it.indices.first().copied())
                };
                let is_same = |it: &Varying| {
                    key(it) == key(&wanted)
                        && it.semantic.eq_ignore_ascii_case(&wanted.semantic)
                        && (it.numeric == wanted.numeric || it.vertices.is_none())
                };
                if let Some((shared, _)) = varyings.iter().find(|(_, it)| is_same(it)) {
                    *id = shared;
                } else if wanted.vertices.is_some() {
                    let message =
                        format!("the hull shader's control points have no `{}` of this type", source.written);
                    *wiring = self.refuse(wanted.span, message);
                } else {
                    self.sources.push(source);
                    *id = varyings.push(wanted);
                }
            }
        }
    }
}
