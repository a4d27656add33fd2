//! What the word at a cursor is, and what it comes to on each target.

use frontend::Span;
use indexmap::IndexSet;
use sema::{Program, Storage, Type, Variable};

use super::completion;
use super::cursor::Cursor;
use super::meaning::Meaning;
use super::question::Question;
use super::survey::Survey;
use super::targets::TargetFacts;
use super::{declarations, references};

/// The hover's text in Markdown: [`describe_word`], and the instructions of the access that the cursor is in.
pub fn hover(question: &Question) -> String {
    let access = TargetFacts { unit: question.unit }.access(&question.survey, &question.cursor);
    let word = Some(describe_word(question)).filter(|text| !text.is_empty());
    Vec::from_iter(word.into_iter().chain(access)).join("\n\n")
}

/// What the word at the cursor is and where each target puts it, in Markdown. It is empty if there is nothing to say.
pub fn describe_word(question: &Question) -> String {
    let (Question { cursor, survey, .. }, targets) = (question, &TargetFacts { unit: question.unit });
    let (mut headings, mut paragraphs) = (IndexSet::new(), Vec::new());
    match Meaning::at(survey, cursor) {
        Meaning::Macro(macros) => headings.extend(macros.into_iter().map(|definition| definition.text)),
        Meaning::Declared(names) if !names.is_empty() => {
            headings.extend(headings_of(survey, &names));
            paragraphs.extend(placement(survey, names[0], targets));
        }
        Meaning::Declared(_) => {
            let word = cursor.word().map(|(word, _)| word);
            let candidates = word.map(|_| completion::candidates(question, &cursor.prefix()));
            let built_in = candidates
                .into_iter()
                .flatten()
                .filter(|it| Some(it.name.as_str()) == word && it.detail.contains('('));
            for overload in built_in {
                headings.insert(overload.detail);
                paragraphs.extend(
                    (paragraphs.is_empty() && !overload.summary.is_empty()).then(|| overload.summary.into()),
                );
            }
            if headings.is_empty() {
                headings.extend(expression_at(survey, cursor));
            }
        }
    }
    let code =
        (!headings.is_empty()).then(|| format!("```hlsl\n{}\n```", Vec::from_iter(headings).join("\n")));
    Vec::from_iter(code.into_iter().chain(paragraphs)).join("\n\n")
}

fn declaration(program: &Program, ty: Type, name: &str) -> String {
    format!("{} {name}{}", program.types.name(program.types.innermost(ty)), program.types.dimensions(ty))
}

/// A variable with its checked type, a constant with its value, and anything else as it is written.
fn headings_of(survey: &Survey, names: &[Span]) -> Vec<String> {
    let (program, all) = (&survey.program, declarations::all(survey));
    let all = declarations::flatten(&all);
    let heading = |&name: &Span| {
        let written = all.iter().find(|declared| declared.name_span == name);
        let is_typed = written.is_none_or(|it| {
            matches!(it.kind, declarations::NameKind::Variable | declarations::NameKind::Field)
        });
        let variable = references::variables(program).find(|variable| is_typed && variable.span == name);
        let constant = program.constants.values().find(|constant| constant.span == name);
        match (variable, constant) {
            (_, Some(constant)) => {
                let value = match constant.ty.numeric().map(|numeric| numeric.scalar) {
                    Some(stdlib::Scalar::Bool) => (constant.bits != 0).to_string(),
                    Some(stdlib::Scalar::Double) => format!("{:?}", f64::from_bits(constant.bits)),
                    Some(scalar) if scalar.is_float() => {
                        format!("{:?}", f64::from_bits(constant.bits) as f32)
                    }
                    Some(scalar) if scalar.is_signed() => constant.bits.cast_signed().to_string(),
                    _ => constant.bits.to_string(),
                };
                Some(format!(
                    "{} = {value}",
                    declaration(program, constant.ty, program.symbols.text(constant.name))
                ))
            }
            (Some(&Variable { ty, name, .. }), _) if ty != Type::ERROR => {
                Some(declaration(program, ty, program.symbols.text(name)))
            }
            _ => written.map(|declared| declared.heading.clone()),
        }
    };
    names.iter().filter_map(heading).collect()
}

/// Where the resource, the constant or the field that is declared at `name` lies on each target.
fn placement(survey: &Survey, name: Span, targets: &TargetFacts) -> Option<String> {
    let program = &survey.program;
    if let Some(global) = program.globals.values().find(|global| global.variable.span == name) {
        let own_name = program.symbols.text(global.variable.name);
        return match global.storage {
            Storage::Uniform { buffer } if !program.types.holds_resources(global.variable.ty) => {
                let block = buffer
                    .map_or("$Globals", |buffer| program.symbols.text(program.globals[buffer].variable.name));
                targets.member(block, own_name)
            }
            Storage::Uniform { .. } | Storage::Buffer { .. } => targets.binding(survey, own_name),
            _ => None,
        };
    }
    program.types.records.values().find_map(|record| {
        let field = record.fields.iter().find(|field| field.span == name)?;
        targets.member(&record.name, program.symbols.text(field.name))
    })
}

/// The type of the smallest expression that the cursor is in.
fn expression_at(survey: &Survey, cursor: &Cursor) -> Option<String> {
    let body = survey.body_at(&cursor.path, cursor.byte)?;
    let written = body.exprs.values().filter(|expr| !completion::is_implicit(body, expr));
    let around = written.filter_map(|expr| {
        Some((survey.site(expr.span).filter(|it| it.touches(&cursor.path, cursor.byte))?, expr.ty))
    });
    let (_, ty) = around.filter(|&(_, ty)| ty != Type::ERROR).min_by_key(|(site, _)| site.bytes.len())?;
    Some(survey.program.types.name(ty))
}
