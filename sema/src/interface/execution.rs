//! The entry point's attributes, and the limits on them.

use std::ops::RangeInclusive;

use frontend::Diagnostic;
use stdlib::{ShaderModel, Stage, Stages, Topology};

use super::describer::EntryDescriber;
use super::{Domain, Partitioning, TessellatorOutput};
use crate::{AttributeValue, FunctionId, Variable};

pub(super) const CONTROL_POINTS: RangeInclusive<u32> = 1..=32;
/// The most threads in a group: in all, and along Z.
const COMPUTE_THREADS: (u64, u32) = (1024, 64);
/// The most threads in a group of Direct3D's mesh and amplification shaders: in all, and along Z.
const MESH_THREADS: (u64, u32) = (128, 128);

const TESSELLATION: Stages = Stages::HULL.union(Stages::DOMAIN);

/// An attribute, the stages that may have it, and those that must.
const ATTRIBUTES: &[(&str, Stages, Stages)] = &[
    ("numthreads", Stages::GROUPS, Stages::GROUPS),
    ("wavesize", Stages::COMPUTE, Stages::empty()),
    ("clipplanes", Stages::VERTEX, Stages::empty()),
    ("earlydepthstencil", Stages::PIXEL, Stages::empty()),
    ("maxvertexcount", Stages::GEOMETRY, Stages::GEOMETRY),
    ("instance", Stages::GEOMETRY, Stages::empty()),
    ("domain", TESSELLATION, TESSELLATION),
    ("partitioning", Stages::all(), Stages::HULL),
    ("outputtopology", Stages::all(), Stages::HULL.union(Stages::MESH)),
    ("outputcontrolpoints", Stages::all(), Stages::HULL),
    ("patchconstantfunc", Stages::HULL, Stages::HULL),
];

const VULKAN_MODES: &[&str] = &[
    "vk::post_depth_coverage",
    "vk::early_and_late_tests",
    "vk::depth_unchanged",
    "vk::stencil_ref_unchanged_front",
    "vk::stencil_ref_greater_equal_front",
    "vk::stencil_ref_less_equal_front",
    "vk::stencil_ref_unchanged_back",
    "vk::stencil_ref_greater_equal_back",
    "vk::stencil_ref_less_equal_back",
];

const DOMAINS: &[(&str, Domain)] =
    &[("isoline", Domain::Isoline), ("tri", Domain::Triangle), ("quad", Domain::Quad)];

const PARTITIONINGS: &[(&str, Partitioning)] = &[
    ("integer", Partitioning::Integer),
    ("pow2", Partitioning::Pow2),
    ("fractional_odd", Partitioning::FractionalOdd),
    ("fractional_even", Partitioning::FractionalEven),
];

const TOPOLOGIES: &[(&str, TessellatorOutput)] = &[
    ("point", TessellatorOutput::Point),
    ("line", TessellatorOutput::Line),
    ("triangle_cw", TessellatorOutput::Clockwise),
    ("triangle_ccw", TessellatorOutput::Counterclockwise),
];

const MESH_TOPOLOGIES: &[(&str, Topology)] =
    &[("line", Topology::Lines), ("triangle", Topology::Triangles), ("point", Topology::Points)];

impl EntryDescriber<'_, '_> {
    /// Reads the attributes of the entry point, `header`. Gives a hull shader's patch constant function.
    pub(super) fn execution(&mut self, header: &Variable) -> Option<FunctionId> {
        self.check_presence(header);
        let program = self.program;
        let has = |name| program.attribute(header.attributes, name).is_some();
        self.entry.execution.wave_ops_include_helper_lanes = has("waveopsincludehelperlanes");
        match self.entry.stage {
            Stage::Pixel => {
                let modes = VULKAN_MODES.iter().copied().filter(|&mode| has(mode));
                self.entry.execution.vulkan_modes = modes.collect();
                self.entry.execution.early_depth_stencil = has("earlydepthstencil");
            }
            Stage::Compute => {
                self.threads(header);
                self.wave_size(header);
            }
            Stage::Amplification => self.threads(header),
            Stage::Mesh => {
                self.threads(header);
                self.entry.execution.mesh_topology = self.choice(header, "outputtopology", MESH_TOPOLOGIES);
                if self.entry.execution.mesh_topology == Some(Topology::Points) && !self.is_vulkan() {
                    let message = "Direct3D has no meshes of points, and will not run this shader";
                    self.shared.diagnostics.push(Diagnostic::warning(
                        header.span,
                        "undefined-topology",
                        message,
                    ));
                    self.entry.execution.mesh_topology = None;
                }
            }
            Stage::Geometry => {
                self.entry.execution.max_vertices = self.within(header, "maxvertexcount", 0..=1024);
                let most = if self.is_vulkan() { u32::MAX } else { 32 };
                self.entry.execution.instances = self.within(header, "instance", 1..=most);
            }
            Stage::Domain => self.entry.execution.domain = self.choice(header, "domain", DOMAINS),
            Stage::Hull => {
                self.tessellator(header);
                return self.patch_function(header);
            }
            _ => {}
        }
        None
    }

    fn check_presence(&mut self, header: &Variable) {
        let stage = self.entry.stage;
        if self.options.model < stage.model() && self.options.target.capabilities().enforces_shader_model {
            self.error(header.span, format!("{} needs shader model {}", stage.shader(), stage.model()));
        }
        for &(name, allowed, required) in ATTRIBUTES {
            match self.program.attribute(header.attributes, name) {
                // For Vulkan, DXC ignores the attributes of other stages.
                Some(attribute) if !allowed.has(stage) && !self.is_vulkan() => {
                    self.error(attribute.span, format!("`{name}` does not apply to {}", stage.shader()));
                }
                // Vulkan lets the domain shader alone say what the domain is and how to partition it.
                None if self.is_vulkan()
                    && stage == Stage::Hull
                    && matches!(name, "domain" | "partitioning") => {}
                None if required.has(stage) => {
                    self.error(header.span, format!("{} needs the attribute `{name}`", stage.shader()));
                }
                _ => {}
            }
        }
    }

    /// Reports a fault in the values of an attribute that is there.
    fn reject(&mut self, header: &Variable, name: &str, message: impl Into<String>) {
        if let Some(attribute) = self.program.attribute(header.attributes, name) {
            self.error(attribute.span, message);
        }
    }

    /// An attribute's one integer, or the least that is allowed if it is absent.
    fn within(&mut self, header: &Variable, name: &str, range: RangeInclusive<u32>) -> u32 {
        let (least, most) = range.into_inner();
        let value = self.integer(header.attributes, name, 0).unwrap_or(least);
        if !(least..=most).contains(&value) {
            self.reject(header, name, format!("`{name}` must be from {least} to {most}, not {value}"));
        }
        value.clamp(least, most)
    }

    fn choice<T: Copy>(&mut self, header: &Variable, name: &str, choices: &[(&str, T)]) -> Option<T> {
        let (text, span) = self.text(header.attributes, name)?;
        let found = choices.iter().find(|choice| choice.0.eq_ignore_ascii_case(text));
        if found.is_none() {
            let names: Vec<_> = choices.iter().map(|choice| choice.0).collect();
            self.error(span, format!("`{name}` must be one of {}, not `{text}`", names.join(", ")));
        }
        Some(found?.1)
    }

    fn threads(&mut self, header: &Variable) {
        let threads = [0, 1, 2].map(|axis| self.integer(header.attributes, "numthreads", axis).unwrap_or(1));
        self.entry.execution.threads = threads;
        let total = threads.iter().fold(1, |total, &count| u64::from(count).saturating_mul(total));
        let is_mesh = self.entry.stage != Stage::Compute && !self.is_vulkan();
        let (in_all, along_z) = if is_mesh { MESH_THREADS } else { COMPUTE_THREADS };
        if total == 0 {
            self.reject(header, "numthreads", "a thread group needs at least one thread along each axis");
        } else if total > in_all || threads[2] > along_z {
            let [x, y, z] = threads;
            let limit = format!("at most {in_all} threads, and {along_z} along Z");
            self.reject(header, "numthreads", format!("a thread group of {x}x{y}x{z} is too large: {limit}"));
        }
    }

    fn wave_size(&mut self, header: &Variable) {
        let [least, most, preferred] =
            [0, 1, 2].map(|index| self.integer(header.attributes, "wavesize", index));
        let Some(least) = least else { return };
        let is_size = |size: u32| size.is_power_of_two() && (4..=128).contains(&size);
        let model = ShaderModel(if most.is_some() { 8 } else { 6 });
        let range = least..=most.unwrap_or(least);
        if self.options.model < model {
            self.reject(header, "wavesize", format!("this `WaveSize` needs shader model {model}"));
        } else if ![Some(least), most, preferred].into_iter().flatten().all(is_size) {
            self.reject(header, "wavesize", "a wave size must be a power of two from 4 to 128");
        } else if !range.contains(&preferred.unwrap_or(least)) {
            self.reject(
                header,
                "wavesize",
                "`WaveSize` takes the least size, the most, and one between them",
            );
        }
        // A range of one size is just that size.
        let rest = |size: Option<u32>| size.filter(|_| most != Some(least)).unwrap_or(0);
        self.entry.execution.wave_size = Some([least, rest(most), rest(preferred)]);
    }

    fn tessellator(&mut self, header: &Variable) {
        let domain = self.choice(header, "domain", DOMAINS);
        let output = self.choice(header, "outputtopology", TOPOLOGIES);
        if let (Some(domain), Some(output), false) = (domain, output, self.is_vulkan())
            && output != TessellatorOutput::Point
            && (domain == Domain::Isoline) != (output == TessellatorOutput::Line)
        {
            let message = "an isoline gives lines or points, and the other domains triangles or points";
            self.reject(header, "outputtopology", message);
        }
        let factor = self.program.attribute(header.attributes, "maxtessfactor").and_then(|attribute| {
            match self.program.attribute_values[attribute.values] {
                [AttributeValue::Float(factor)] => Some(factor as f32),
                [AttributeValue::Int(factor)] => Some(factor as f32),
                _ => None,
            }
        });
        if factor.is_some_and(|factor| !(1.0..=64.0).contains(&factor)) && !self.is_vulkan() {
            self.reject(header, "maxtessfactor", "`maxtessfactor` must be from 1 to 64");
        }
        let points = self.within(header, "outputcontrolpoints", CONTROL_POINTS);
        let partitioning = self.choice(header, "partitioning", PARTITIONINGS);
        let execution = &mut self.entry.execution;
        (execution.domain, execution.partitioning) = (domain, partitioning);
        (execution.tessellator_output, execution.max_tess_factor) = (output, factor);
        execution.output_control_points = points;
    }

    fn patch_function(&mut self, header: &Variable) -> Option<FunctionId> {
        let (name, span) = self.text(header.attributes, "patchconstantfunc")?;
        let function = self.program.functions_named(name).last();
        if function.is_none() {
            self.error(span, format!("the patch constant function `{name}` is not defined"));
        }
        function
    }
}
