//! The syntax of Direct3D's old effect files, which is skipped with a warning, and the subobjects
//! of ray-tracing libraries, which are skipped without.

use super::input::{Input, Parsed, Steps, skip_item};
use crate::Diagnostic;
use crate::token::Kind;

const OBJECT_TYPES: &[&str] = &[
    "BlendState",
    "ComputeShader",
    "DepthStencilState",
    "DepthStencilView",
    "DomainShader",
    "GeometryShader",
    "HullShader",
    "PixelShader",
    "RasterizerState",
    "RenderTargetView",
    "Texture",
    "VertexShader",
    "pixelfragment",
    "pixelshader",
    "texture",
    "vertexfragment",
    "vertexshader",
];

const SUBOBJECT_TYPES: &[&str] = &[
    "GlobalRootSignature",
    "LocalRootSignature",
    "ProceduralPrimitiveHitGroup",
    "RaytracingPipelineConfig",
    "RaytracingPipelineConfig1",
    "RaytracingShaderConfig",
    "StateObjectConfig",
    "SubobjectToExportsAssociation",
    "TriangleHitGroup",
];

/// Skips a technique or the declaration of an effect object or subobject, and says whether one came next.
pub fn skip_declaration(input: &mut Input) -> Parsed<bool> {
    let mut distance = 0;
    while !input.ahead(distance).modifier().is_empty() {
        distance += 1;
    }
    let (first, second) = (input.ahead(distance), input.ahead(distance + 1));
    let state = input.state();
    let is_unknown = second.kind == Kind::Name && !state.scopes.is_ever_known(first.symbol, state.symbols);
    let is_subobject = is_unknown && SUBOBJECT_TYPES.contains(&first.text(state.symbols));
    let is_object = is_unknown && OBJECT_TYPES.contains(&first.text(state.symbols));
    if !is_object && !is_subobject && first.kind != Kind::Technique {
        return Ok(false);
    }
    if !is_subobject {
        warn(input, if is_object { "object" } else { "technique" });
    }
    while !matches!(
        input.kind(),
        Kind::Less | Kind::OpenBrace | Kind::CloseBrace | Kind::Semicolon | Kind::End
    ) {
        input.bump();
    }
    skip_annotations(input)?;
    skip_item(input).map(|()| true)
}

/// Skips `< string name = "x"; >`, if it comes next.
#[inline]
pub fn skip_annotations(input: &mut Input) -> Parsed<()> {
    if input.kind() == Kind::Less {
        warn(input, "annotation");
        input.bump();
        while !matches!(input.kind(), Kind::Greater | Kind::CloseBrace | Kind::End) {
            _ = skip_item(input);
        }
        input.expect(Kind::Greater)?;
    }
    Ok(())
}

/// Skips `= sampler_state { .. }` or `{ .. }` after a variable, if either comes next.
#[inline]
pub fn skip_state(input: &mut Input) -> Parsed<()> {
    if input.kind() == Kind::Assign && input.kind_ahead(1) == Kind::SamplerState {
        input.bump();
        warn(input, "sampler state");
        input.bump();
    } else if input.kind() == Kind::OpenBrace {
        warn(input, "state block");
    } else {
        return Ok(());
    }
    input.expect(Kind::OpenBrace)?;
    while !matches!(input.kind(), Kind::CloseBrace | Kind::End) {
        _ = skip_item(input);
    }
    input.expect(Kind::CloseBrace).map(drop)
}

#[cold]
fn warn(input: &mut Input, what: &str) {
    let message = format!("this {what} is ignored: effect syntax is deprecated");
    let warning = Diagnostic::warning(input.ahead(0).span, "effects-syntax", message);
    input.state().reports.push(warning);
}
