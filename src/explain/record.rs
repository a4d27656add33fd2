//! `hlslc explain 'Texture2D<float4>'`: the records that a resource type is synthesised as.

use std::path::Path;

use config::{Environment, Target};
use sema::interface::Resource;
use sema::{Program, Role};
use stdlib::{Family, ResourceKind};

use super::{Line, Run, section, table};
use crate::{Diagnostic, MemoryFiles, Options, Severity, Shader};

/// A query has no handle, so this shows what it is on each target.
const USE_OF_QUERY: &str = "query.TraceRayInline(scene, 0, 255, (RayDesc)1); query.Proceed();";

/// Each built-in resource type, with what it is.
pub fn resource_types() -> String {
    let rows: Vec<_> = stdlib::RESOURCES.iter().map(|kind| (spelling(kind), purpose(kind))).collect();
    table(&rows).join("\n") + "\n"
}

/// A type as HLSL spells it, with usual template arguments. `T` is any struct.
fn spelling(kind: &ResourceKind) -> String {
    let arguments = match kind.family {
        _ if kind.is_typed() => "<float4>",
        Family::Raw | Family::Sampler { .. } | Family::AccelerationStructure | Family::HitObject => "",
        Family::Patch { .. } => "<T, 3>",
        Family::Feedback(_) => "<SAMPLER_FEEDBACK_MIN_MIP>",
        Family::RayQuery => "<0>",
        _ => "<T>",
    };
    format!("{}{arguments}", kind.name)
}

fn purpose(kind: &ResourceKind) -> String {
    let what = match kind.family {
        Family::Texture(shape) => {
            let (count, samples) =
                (shape.coordinates(), if shape.multisampled { ", each with several samples" } else { "" });
            let slice = if shape.arrayed { ", the last an array slice" } else { "" };
            let plural = if count > 1 { "s" } else { "" };
            format!("texels at {count} coordinate{plural}{slice}{samples}")
        }
        Family::Feedback(_) => "a map of what sampling has touched, in Direct3D".into(),
        Family::TypedBuffer => "a row of texels, converted from a format".into(),
        Family::Structured => "an array of any type".into(),
        Family::Append => "an array that grows at a counter".into(),
        Family::Consume => "an array that shrinks at a counter".into(),
        Family::Raw => "bytes".into(),
        Family::Constant => "one struct, packed in rows of 16 bytes".into(),
        Family::Sampler { comparison: false } => "how to filter and wrap".into(),
        Family::Sampler { comparison: true } => "how to compare, filter and wrap".into(),
        Family::Subpass { .. } => "an attachment's value at this pixel, in Vulkan".into(),
        Family::Stream(_) => "a geometry shader's output".into(),
        Family::Patch { .. } => "the control points of a tessellated patch".into(),
        Family::AccelerationStructure => "a scene that rays are traced through".into(),
        Family::RayQuery => "the search along one ray, step by step".into(),
        Family::HitObject => "a hit or a miss whose shader has yet to run, in Direct3D".into(),
    };
    match (kind.rasterizer_ordered, kind.is_writable()) {
        (true, _) => what + "; written in the order of the primitives",
        (false, true) => what + "; writable",
        (false, false) => what,
    }
}

/// The records of the type that HLSL spells `name`, their methods, and the handle on each target.
pub fn resource_type(name: &str, options: &Options) -> Result<String, Vec<Diagnostic>> {
    let name = ResourceKind::named(name.trim()).map_or(name.to_owned(), spelling);
    let kind = ResourceKind::named(name.split('<').next().unwrap_or("").trim());
    let declaration = match kind {
        Some(kind) if !kind.is_bound() => "typedef",
        Some(ResourceKind { family: Family::Subpass { .. }, .. }) => "[[vk::input_attachment_index(0)]]",
        _ => "",
    };
    let is_query = kind.is_some_and(|kind| kind.family == Family::RayQuery);
    let source = match is_query {
        true => {
            format!("RaytracingAccelerationStructure scene; void main() {{\n{name} query; {USE_OF_QUERY}\n}}")
        }
        false => {
            format!("struct T {{ float4 value; }};\n{declaration}\n{name} resource;\nvoid main() {{}}\n")
        }
    };
    let mut options = options.clone().entry("main");
    (options.compiler.profile, options.compiler.vulkan.preserve_bindings) =
        (config::Profile::Stage(stdlib::Stage::Pixel), true);
    if is_query {
        options.compiler.vulkan.environment = options.compiler.vulkan.environment.max(Environment::Vulkan1_2);
    }
    let runs = Run::all(Path::new("<type>"), source.as_bytes(), &options, &MemoryFiles::default());
    let (Some(program), Some(_)) = (runs.iter().find_map(|run| run.stages.program.as_ref()), kind) else {
        let [_, Run { stages, .. }, _] = runs;
        let not_a_resource = format!("`{name}` is not a resource type; `hlslc explain` lists them");
        let errors = Some(stages.output.diagnostics).filter(|errors| errors.iter().any(Diagnostic::is_error));
        return Err(errors.unwrap_or_else(|| vec![Diagnostic::unplaced(Severity::Error, not_a_resource)]));
    };
    let mut text = records(program);
    for run in &runs {
        if is_query {
            text += &section(&format!("Starting a query in {}", run.name), query(run));
        } else if let Some(resource) =
            run.stages.optimised.as_ref().and_then(|module| module.interface.resources.values().next())
        {
            text += &section(&format!("The handle in {}", run.name), handle(run, resource));
        }
    }
    Ok(text)
}

/// The synthesised records as HLSL, the resource's own first.
fn records(program: &Program) -> String {
    let synthesised = program.types.records.values().rev().filter(|record| record.role != Role::Struct);
    synthesised.map(|record| program.record_text(record, sema::Members::All)).collect::<Vec<_>>().join("\n")
}

/// The instructions of the line that holds [`USE_OF_QUERY`].
fn query(run: &Run) -> Vec<String> {
    let lines = run.stages.output.shader.iter().flat_map(Shader::lines).map(|line| Line::new(line, run));
    let own = lines.filter(|line| line.location.as_ref().is_some_and(|at| at.line == 2));
    own.map(|line| line.text.trim().to_owned()).chain(run.failure()).collect()
}

fn handle(run: &Run, resource: &Resource) -> Vec<String> {
    match (run.target, &run.stages.output.shader) {
        (Target::Dxil, _) => vec![backends::dxil::describe_handle(resource.handle)],
        (Target::Amdgpu(_), _) => vec![backends::amdgpu::describe_handle(resource.handle).into()],
        (Target::Spirv, None) => run.failure().into_iter().collect(),
        (Target::Spirv, Some(shader)) => {
            let parts = shader.lines().into_iter().filter(|line| line.declares_handle);
            parts.flat_map(|line| Line::new(line, run).annotated()).collect()
        }
    }
}
