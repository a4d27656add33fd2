//! Checks the varyings against what the pipeline allows: each alone, and then each signature.
//!
//! Vulkan has no use for semantics beyond naming built-ins, so DXC asks less of them there.

use config::Options;
use frontend::Diagnostic;
use rustc_hash::FxHashMap;
use stdlib::{Components, Form, Ports, Scalar, ShaderModel, Stage, SystemValue};

use super::describer::EntryDescriber;
use super::varyings::Source;
use super::{Direction, Domain, Varying};

const LONGEST_SEMANTIC: usize = 64;
const MOST_DISTANCES: u32 = 8;
const MOST_GEOMETRY_SCALARS: u32 = 1024;

const PORT_NAMES: [&str; 20] = [
    "a vertex shader's input",
    "a vertex shader's output",
    "a hull shader's input",
    "an input control point",
    "an output control point",
    "a patch constant function's input",
    "a patch constant",
    "a domain shader's input",
    "an input control point",
    "a domain shader's output",
    "a geometry shader's input",
    "a geometry shader's input vertex",
    "a geometry shader's output",
    "a pixel shader's input",
    "a pixel shader's output",
    "a compute shader's input",
    "a mesh shader's input",
    "a mesh shader's vertex",
    "a mesh shader's primitive",
    "an amplification shader's input",
];

const ANY_INPUT: Ports = Ports::VERTEX_IN
    .union(Ports::HULL_IN)
    .union(Ports::PATCH_IN)
    .union(Ports::DOMAIN_IN)
    .union(Ports::GEOMETRY_IN)
    .union(Ports::PIXEL_IN)
    .union(Ports::GROUP_IN);

/// What `vk::builtin` may name, where, and as which scalars.
const BUILTINS: &[(&str, Ports, &[Scalar])] = &[
    ("PointSize", Ports::VERTICES.union(Ports::MESH_VERTEX_OUT), &[Scalar::Float, Scalar::Half]),
    ("HelperInvocation", Ports::PIXEL_IN, &[Scalar::Bool]),
    ("BaseVertex", Ports::VERTEX_IN, &[Scalar::Uint, Scalar::Int]),
    ("BaseInstance", Ports::VERTEX_IN, &[Scalar::Uint, Scalar::Int]),
    (
        "DrawIndex",
        Ports::VERTEX_IN.union(Ports::MESH_IN).union(Ports::AMPLIFICATION_IN),
        &[Scalar::Uint, Scalar::Int],
    ),
    ("ViewportMaskNV", Ports::MESH_PRIMITIVE_OUT, &[Scalar::Uint, Scalar::Int]),
    ("DeviceIndex", ANY_INPUT, &[Scalar::Uint, Scalar::Int]),
];

/// Groups of system values, of which a signature may have only one each.
const EXCLUSIVE: &[&[SystemValue]] = &[
    &[SystemValue::Depth, SystemValue::DepthLessEqual, SystemValue::DepthGreaterEqual],
    &[SystemValue::Coverage, SystemValue::InnerCoverage],
];

impl Varying {
    fn scalars(&self) -> u32 {
        u32::from(self.numeric.form.count()) * self.length.unwrap_or(1)
    }

    /// The semantic with its index, as Vulkan sorts and compares it.
    pub(super) fn label(&self, source: &Source) -> String {
        match self.indices[..] {
            [] | [0, ..] => source.written.into(),
            [index, ..] => format!("{}{index}", self.semantic),
        }
    }
}

fn port_name(port: Ports) -> &'static str {
    PORT_NAMES[port.bits().trailing_zeros() as usize]
}

/// What is wrong with one varying, if anything.
fn fault(varying: &Varying, port: Ports, options: &Options) -> Option<String> {
    let (semantic, is_direct3d) = (&varying.semantic, !options.target.is_vulkan());
    if let Some(builtin) = &varying.builtin {
        return builtin_fault(builtin, varying, port);
    }
    let rules = SystemValue::named(semantic).map(SystemValue::rules);
    let is_reserved = semantic.get(..3).is_some_and(|prefix| prefix.eq_ignore_ascii_case("SV_"));
    let ports = rules.map_or(Ports::USER, |rules| rules.ports | rules.plain_ports);
    let model = rules.map_or(ShaderModel(0), |rules| rules.model);
    if is_reserved && rules.is_none() {
        Some(format!("`{semantic}` is not a system value that is supported"))
    } else if !ports.contains(port) {
        let hint =
            if port == Ports::PIXEL_OUT && rules.is_none() { ": use SV_Target or SV_Depth" } else { "" };
        Some(format!("`{semantic}` cannot be the semantic of {}{hint}", port_name(port)))
    } else if options.model < model {
        Some(format!("`{semantic}` needs shader model {model}"))
    } else if is_direct3d && semantic.len() > LONGEST_SEMANTIC {
        Some(format!("a semantic has at most {LONGEST_SEMANTIC} letters"))
    } else if is_direct3d && varying.numeric.scalar.bits() == 64 {
        Some(format!("Direct3D cannot pass `{}` between stages", varying.numeric))
    } else {
        system_value_fault(varying.system_value?, varying, port, is_direct3d)
    }
}

fn builtin_fault(builtin: &str, varying: &Varying, port: Ports) -> Option<String> {
    let Some(&(_, ports, scalars)) = BUILTINS.iter().find(|row| row.0 == builtin) else {
        return Some(format!("`{builtin}` is not a built-in that is supported"));
    };
    // This one is an array in SPIR-V, and may be declared as one.
    let is_stray_array = varying.length.is_some() && builtin != "ViewportMaskNV";
    if !ports.contains(port) {
        Some(format!("the built-in `{builtin}` cannot be {}", port_name(port)))
    } else if varying.scalars() != 1 || is_stray_array || !scalars.contains(&varying.numeric.scalar) {
        Some(format!("the built-in `{builtin}` must be of type `{}`", scalars[0].name()))
    } else {
        None
    }
}

fn system_value_fault(
    value: SystemValue,
    varying: &Varying,
    port: Ports,
    is_direct3d: bool,
) -> Option<String> {
    let (rules, scalar, mode) = (value.rules(), varying.numeric.scalar, varying.interpolation);
    let (name, (least, most)) = (rules.name, rules.widths.clone().into_inner());
    // Only the validator minds the sign, and it sees only what is in a signature.
    let is_listed = !(Ports::HULL_IN | Ports::PATCH_IN | Ports::DOMAIN_IN).contains(port)
        && (value, port) != (SystemValue::Coverage, Ports::PIXEL_IN);
    let (is_allowed, wanted) = match rules.components {
        Components::Float => (scalar.is_float(), "float"),
        Components::Unsigned => {
            (!(scalar.is_float() || is_direct3d && is_listed && scalar.is_signed()), "uint")
        }
        Components::Integer => (!scalar.is_float(), "uint"),
        Components::Any => (true, "float"),
    };
    let is_vector = !matches!(varying.numeric.form, Form::Matrix(2.., 2..));
    let width = if is_direct3d { varying.shape().1 } else { varying.numeric.form.count() };
    let is_array = varying.length.is_some_and(|length| length > 1 || !is_direct3d);
    if !is_allowed
        || scalar.bits() > 32
        || !is_vector
        || !rules.widths.contains(&width)
        || (is_array && rules.rows == 1)
    {
        let wanted = match (least, most) {
            (1, 1) => format!("`{wanted}`"),
            _ if least == most => format!("`{wanted}{most}`"),
            _ => format!("up to `{wanted}{most}`"),
        };
        let brackets = varying.length.map(|length| format!("[{length}]")).unwrap_or_default();
        Some(format!("{name} takes {wanted}, not `{}{brackets}`", varying.numeric))
    } else if is_direct3d && varying.indices.iter().any(|&index| index >= rules.rows) {
        Some(format!("the highest index of {name} is {}", rules.rows - 1))
    } else if mode.flat
        && (value == SystemValue::Barycentrics || (value == SystemValue::Position && is_direct3d))
    {
        Some(format!("{name} cannot be `nointerpolation`"))
    } else {
        None
    }
}

impl EntryDescriber<'_, '_> {
    pub(super) fn check_signatures(&mut self, sources: &[Source]) {
        let options = self.options;
        let faults = self.entry.varyings.values().zip(sources).filter_map(|(varying, source)| {
            Some(Diagnostic::error(varying.span, fault(varying, source.port, options)?))
        });
        let reported = self.shared.diagnostics.len();
        self.shared.diagnostics.extend(faults);
        if self.shared.diagnostics.len() > reported {
            return;
        }
        self.check_duplicates(sources);
        match self.entry.stage {
            Stage::Geometry => self.check_geometry(),
            Stage::Hull | Stage::Domain => self.check_tessellation(),
            _ => {}
        }
        if !self.is_vulkan() {
            self.check_distances();
        }
    }

    fn check_duplicates(&mut self, sources: &[Source]) {
        let mut seen = FxHashMap::default();
        for (varying, source) in self.entry.varyings.values().zip(sources) {
            let group =
                varying.system_value.and_then(|value| EXCLUSIVE.iter().find(|group| group.contains(&value)));
            let upper = varying.semantic.to_ascii_uppercase();
            let names = match (group, varying.system_value) {
                (Some(group), _) if !self.is_vulkan() || group[0] == SystemValue::Depth => {
                    vec![group[0].name().into()]
                }
                (_, None) if self.is_vulkan() => vec![varying.label(source)],
                (_, Some(SystemValue::ClipDistance | SystemValue::CullDistance)) if self.is_vulkan() => {
                    vec![format!("{upper}{}", varying.indices[0])]
                }
                // Dual-source blending has two outputs for one target.
                _ if varying.blend_index.is_some() => Vec::new(),
                (_, Some(SystemValue::Barycentrics)) => {
                    vec![
                        format!("{upper}{}", varying.indices[0]),
                        format!("{upper} {}", varying.interpolation.no_perspective),
                    ]
                }
                (_, Some(value)) if value.rules().rows == 1 => vec![upper],
                _ => varying.indices.iter().map(|index| format!("{upper}{index}")).collect(),
            };
            let earlier = names
                .into_iter()
                .find_map(|name| seen.insert((varying.direction, varying.stream, name), varying));
            if let Some(earlier) = earlier {
                let message = format!(
                    "the semantic `{}` clashes with an earlier `{}`",
                    varying.label(source),
                    earlier.semantic
                );
                self.shared
                    .diagnostics
                    .push(Diagnostic::error(varying.span, message).note(earlier.span, "the earlier one"));
            }
        }
    }

    fn check_distances(&mut self) {
        let mut totals = FxHashMap::<(Direction, u8), u32>::default();
        let is_distance = |it: &&Varying| {
            matches!(it.system_value, Some(SystemValue::ClipDistance | SystemValue::CullDistance))
        };
        for varying in self.entry.varyings.values().filter(is_distance) {
            let total = totals.entry((varying.direction, varying.stream)).or_default();
            *total += varying.scalars();
            if *total > MOST_DISTANCES {
                let message =
                    format!("there can be at most {MOST_DISTANCES} clip and cull distances together");
                return self.shared.diagnostics.push(Diagnostic::error(varying.span, message));
            }
        }
    }

    fn check_geometry(&mut self) {
        let (execution, span) = (&self.entry.execution, self.entry.span);
        let outputs = self.entry.varyings.values().filter(|varying| varying.direction == Direction::Output);
        let scalars = outputs.map(Varying::scalars).sum::<u32>() * execution.max_vertices;
        let no_primitive = "a geometry shader needs an input that names its primitive, such as `triangle`";
        if execution.input_primitive.is_none() && !self.is_vulkan() {
            self.shared.diagnostics.push(Diagnostic::warning(span, "undefined-topology", no_primitive));
        }
        if execution.input_primitive.is_none() && self.is_vulkan() {
            self.error(span, no_primitive);
        } else if execution.streams.is_empty() {
            self.error(span, "a geometry shader needs a stream, such as `inout TriangleStream<T>`");
        } else if scalars > MOST_GEOMETRY_SCALARS && !self.is_vulkan() {
            let limit = MOST_GEOMETRY_SCALARS;
            self.error(
                span,
                format!("the shader may emit {scalars} scalars in all, but the limit is {limit}"),
            );
        }
    }

    fn check_tessellation(&mut self) {
        let counts = match self.entry.execution.domain {
            _ if self.is_vulkan() => return self.check_factors_fit(),
            Some(Domain::Isoline) => [2, 0],
            Some(Domain::Triangle) => [3, 1],
            Some(Domain::Quad) => [4, 2],
            None => return,
        };
        let find = |value| self.entry.varyings.values().filter(move |it| it.system_value == Some(value));
        for (value, count) in [SystemValue::TessFactor, SystemValue::InsideTessFactor].into_iter().zip(counts)
        {
            let is_missing = self.entry.stage == Stage::Hull && count > 0 && find(value).next().is_none();
            let wrong = find(value).find(|it| it.scalars() != count).map(|it| it.span);
            if let Some(span) = wrong.or(is_missing.then_some(self.entry.span)) {
                let message =
                    format!("this domain needs {count} of {} among its patch constants", value.name());
                self.shared.diagnostics.push(Diagnostic::error(span, message));
            }
        }
    }

    /// Checks that the tessellation factors fit Vulkan's built-ins, which have the same size in every domain.
    fn check_factors_fit(&mut self) {
        for varying in self.entry.varyings.values().filter(|it| it.direction == Direction::PatchConstant) {
            if let Some(rules) =
                varying.system_value.map(SystemValue::rules).filter(|rules| varying.scalars() > rules.rows)
            {
                let message = format!("{} has at most {} elements", rules.name, rules.rows);
                self.shared.diagnostics.push(Diagnostic::error(varying.span, message));
            }
        }
    }
}
