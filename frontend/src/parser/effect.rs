//! The syntax of Direct3D's old effect files, which is skipped with a warning.

use chumsky::Parser;

use super::input::{Parsed, Steps, Stream, skip_item, token};
use super::{annotation, expression};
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

/// Skips a technique or the declaration of an effect object, and says whether one came next.
pub fn skip_declaration(input: &mut Stream) -> Parsed<bool> {
    let mut distance = 0;
    while !input.ahead(distance).modifier().is_empty() {
        distance += 1;
    }
    let (first, second) = (input.ahead(distance), input.ahead(distance + 1));
    let state = input.state();
    let is_unknown = second.kind == Kind::Name && !state.scopes.is_ever_known(first.symbol, state.symbols);
    let is_object = is_unknown && OBJECT_TYPES.contains(&first.text(state.symbols));
    if !is_object && first.kind != Kind::Technique {
        return Ok(false);
    }
    warn(input, if is_object { "object" } else { "technique" });
    for _ in 0..=distance {
        input.bump();
    }
    if first.kind == Kind::Technique {
        input.eat(Kind::Name);
        skip_annotations(input)?;
        return skip_brackets(input, Kind::OpenBrace, Kind::CloseBrace).map(|()| true);
    }
    loop {
        let ends_in_block = skip_declarator(input)?;
        if !input.eat(Kind::Comma) {
            return if ends_in_block { Ok(true) } else { input.expect(Kind::Semicolon).map(|_| true) };
        }
    }
}

/// Skips the name of an object with all that belongs to it, and says whether that ends in a `}`.
fn skip_declarator(input: &mut Stream) -> Parsed<bool> {
    input.expect(Kind::Name)?;
    while input.kind() == Kind::OpenBracket {
        skip_brackets(input, Kind::OpenBracket, Kind::CloseBracket)?;
    }
    annotation::annotations(input)?;
    skip_annotations(input)?;
    let has_value = input.eat(Kind::Assign);
    let is_compiled =
        input.kind_ahead(1) == Kind::Name && input.ahead(0).text(input.state().symbols) == "compile";
    match (input.kind(), input.kind_ahead(1)) {
        (Kind::OpenBrace, _) => {}
        _ if !has_value => return Ok(false),
        // `asm { .. }` or `sampler_state { .. }`
        (_, Kind::OpenBrace) => _ = input.bump(),
        _ => {
            if is_compiled {
                input.check(token(Kind::Name).repeated().exactly(2))?;
            }
            return expression::single(input).map(|_| false);
        }
    }
    skip_brackets(input, Kind::OpenBrace, Kind::CloseBrace).map(|()| true)
}

/// Skips from `open` to the `close` that matches it.
fn skip_brackets(input: &mut Stream, open: Kind, close: Kind) -> Parsed<()> {
    input.expect(open)?;
    let mut depth = 1;
    while depth > 0 {
        match input.bump().kind {
            Kind::End => return input.expect(close).map(drop),
            kind => depth += i32::from(kind == open) - i32::from(kind == close),
        }
    }
    Ok(())
}

/// Skips `< string name = "x"; >`, if it comes next.
#[inline]
pub fn skip_annotations(input: &mut Stream) -> Parsed<()> {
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
pub fn skip_state(input: &mut Stream) -> Parsed<()> {
    if input.kind() == Kind::Assign && input.kind_ahead(1) == Kind::SamplerState {
        input.bump();
        warn(input, "sampler state");
        input.bump();
    } else if input.kind() == Kind::OpenBrace {
        warn(input, "state block");
    } else {
        return Ok(());
    }
    skip_brackets(input, Kind::OpenBrace, Kind::CloseBrace)
}

#[cold]
fn warn(input: &mut Stream, what: &str) {
    let message = format!("this {what} is ignored: effect syntax is deprecated");
    let warning = Diagnostic::warning(input.ahead(0).span, "effects-syntax", message);
    input.state().reports.push(warning);
}
