//! The names that can be written at a cursor. The client picks among them by what has been typed.

use std::ops::Range;

use rustc_hash::FxHashSet;
use sema::{Program, Type, builtin};
use stdlib::{Family, Form, Scalar};

use super::cursor::{Cursor, Prefix};
use super::declarations::{self, Declared, NameKind};
use super::question::Question;
use super::survey::Survey;
use super::{macros, references};

/// A name, or one overload of it.
pub struct Candidate {
    pub name: String,
    pub kind: NameKind,
    /// Its type or its signature.
    pub detail: String,
    pub summary: &'static str,
}

impl Candidate {
    fn new(name: impl Into<String>, kind: NameKind, detail: impl Into<String>) -> Self {
        Candidate { name: name.into(), kind, detail: detail.into(), summary: "" }
    }

    fn declared(declared: &Declared) -> Self {
        Candidate::new(&declared.name, declared.kind, &declared.heading)
    }
}

/// What may be written at the cursor, with only the first overload of each name.
pub fn completions(question: &Question) -> Vec<Candidate> {
    let mut seen = FxHashSet::default();
    let mut found = candidates(question, &question.cursor.prefix());
    found.retain(|Candidate { name, .. }| {
        let is_hidden = name.is_empty() || name.starts_with("__") || name.starts_with("operator");
        !is_hidden && seen.insert(name.clone())
    });
    found
}

/// What may follow `prefix` at the cursor.
pub fn candidates(Question { unit, cursor, survey }: &Question, prefix: &Prefix) -> Vec<Candidate> {
    match prefix {
        Prefix::Object(object) => {
            let of = |survey: &Survey| Some(members(survey, type_of(survey, cursor, object)?));
            // A statement that is half written is not in the tree.
            let alone = || Survey::with_text(*unit, &cursor.path, &cursor.with_only(object));
            of(survey).or_else(|| of(&alone())).unwrap_or_default()
        }
        Prefix::Qualifier(qualifier) => in_scope(survey, cursor, qualifier.trim_start_matches("::")),
        Prefix::None => {
            let locals = references::locals_at(survey, cursor).into_iter().rev();
            let program = &survey.program;
            let locals = locals.map(|it| {
                Candidate::new(program.symbols.text(it.name), NameKind::Variable, program.types.name(it.ty))
            });
            let macros = macros::definitions(survey)
                .into_iter()
                .map(|it| Candidate::new(it.name, NameKind::Macro, it.text));
            locals.chain(in_scope(survey, cursor, "")).chain(macros).chain(words()).collect()
        }
    }
}

/// The type of the expression that is written at `bytes`, perhaps in parentheses.
fn type_of(survey: &Survey, cursor: &Cursor, bytes: &Range<usize>) -> Option<Type> {
    let is_padding = |text: &str| text.chars().all(|mark| matches!(mark, '(' | ')') || mark.is_whitespace());
    let fills = |found: Range<usize>| {
        let around = [cursor.text.get(bytes.start..found.start), cursor.text.get(found.end..bytes.end)];
        around.into_iter().all(|text| text.is_some_and(is_padding))
    };
    let body = survey.body_at(&cursor.path, bytes.start)?;
    let is_it = |expr: &&sema::Expr| {
        survey.site(expr.span).is_some_and(|site| *site.path == cursor.path && fills(site.bytes))
    };
    // A member of a base comes after the steps that lead to it, which share its span.
    let written = body.exprs.values().filter(is_it).filter(|expr| !is_implicit(body, expr));
    written.map(|expr| expr.ty).rfind(|&ty| ty != Type::ERROR)
}

/// Whether the checker has put `expr` around an operand that is written in the same place.
pub fn is_implicit(body: &sema::Body, expr: &sema::Expr) -> bool {
    use sema::ExprKind::{Contents, Convert, Field, Swizzle};
    match expr.kind {
        Convert(inner) | Contents(inner) | Field(inner, _) | Swizzle(inner, _) => {
            body.exprs[inner].span == expr.span
        }
        _ => false,
    }
}

fn members(survey: &Survey, ty: Type) -> Vec<Candidate> {
    let program = &survey.program;
    if let Some(numeric) = ty.numeric() {
        return swizzles(numeric.scalar, numeric.form);
    }
    let Some(record) = program.types.record(ty) else { return Vec::new() };
    if let Some(buffer) =
        program.types.resource(ty).filter(|resource| resource.kind.family == Family::Constant)
    {
        return members(survey, buffer.element);
    }
    let field =
        |name, ty| Candidate::new(program.symbols.text(name), NameKind::Field, program.types.name(ty));
    let mut found = Vec::from_iter(record.bit_fields.iter().map(|it| field(it.name, it.ty)));
    for variable in &record.fields {
        // A base or an anonymous struct lends its members.
        match program.symbols.text(variable.name) {
            "" if program.types.record(variable.ty).is_some() => found.extend(members(survey, variable.ty)),
            _ => found.push(field(variable.name, variable.ty)),
        }
    }
    if let Some((resource, receivers)) = record.receiver() {
        let rows = stdlib::METHODS.iter().filter(|row| row.receivers.intersects(receivers));
        found.extend(rows.map(|row| built_in(program, row, row.name, Some(resource))));
    }
    let (all, place) = (declarations::all(survey), survey.spelling(record.span));
    let is_it = |declared: &&Declared| {
        declared.kind == NameKind::Struct && survey.spelling(declared.name_span) == place
    };
    let written =
        declarations::flatten(&all).into_iter().filter(is_it).flat_map(|declared| &declared.members);
    found.extend(written.filter(|member| member.kind == NameKind::Method).map(Candidate::declared));
    found
}

fn built_in(
    program: &Program,
    row: &stdlib::Function,
    name: &str,
    receiver: Option<sema::ResourceType>,
) -> Candidate {
    let kind = if receiver.is_some() { NameKind::Method } else { NameKind::Function };
    Candidate {
        summary: row.summary,
        ..Candidate::new(name, kind, builtin::signature(&program.types, row, receiver))
    }
}

/// A matrix's components, or a vector's components and the runs of them that start at the first.
fn swizzles(scalar: Scalar, form: Form) -> Vec<Candidate> {
    let swizzle = |name: &str, width: usize| {
        Candidate::new(
            name,
            NameKind::Field,
            stdlib::Numeric::new(scalar, Form::wide(width as u8)).to_string(),
        )
    };
    if let Form::Matrix(rows, columns) = form {
        let cells = (0..rows).flat_map(|row| (0..columns).map(move |column| format!("_m{row}{column}")));
        return cells.map(|name| swizzle(&name, 1)).collect();
    }
    let width = usize::from(form.count()).min(4);
    let of = |letters: &'static str| {
        let single = (0..width).map(move |at| &letters[at..=at]);
        single.chain((2..=width).map(move |length| &letters[..length]))
    };
    of("xyzw").chain(of("rgba")).map(|name| swizzle(name, name.len())).collect()
}

/// What is declared or built in, and can be named at the cursor after `written`, which is empty or ends in `::`.
fn in_scope(survey: &Survey, cursor: &Cursor, written: &str) -> Vec<Candidate> {
    let all = declarations::all(survey);
    let all = declarations::flatten(&all);
    let open = declarations::open_qualifiers(&all, |span| survey.touches(span, &cursor.path, cursor.byte));
    let is_reached = |qualifier: &str| {
        qualifier.strip_suffix(written).is_some_and(|rest| open.iter().any(|it| it == rest))
    };
    let declared = all.into_iter().filter(|it| it.kind != NameKind::Buffer && is_reached(&it.qualifier));

    let short = |full: &'static str| full.strip_prefix(written).filter(|name| !name.contains(':'));
    let intrinsics = stdlib::INTRINSICS
        .iter()
        .filter_map(|row| Some(built_in(&survey.program, row, short(row.name)?, None)));
    let types = stdlib::RESOURCES.iter().map(|kind| kind.name).chain(stdlib::STRUCTS.iter().map(|row| row.0));
    let named = (types.map(|name| (name, NameKind::Struct)))
        .chain(stdlib::CONSTANTS.iter().map(|row| (row.0, NameKind::Enumerator)))
        .chain(stdlib::HEAPS.iter().map(|row| (row.0, NameKind::Variable)))
        .chain(stdlib::NAMESPACES.iter().map(|&name| (name, NameKind::Namespace)));
    let named = named.filter_map(|(full, kind)| Some(Candidate::new(short(full)?, kind, "")));
    declared.map(Candidate::declared).chain(intrinsics).chain(named).collect()
}

/// The keywords, and the commonest types of numbers.
fn words() -> impl Iterator<Item = Candidate> {
    let scalars = ["bool", "int", "uint", "half", "float", "double"].into_iter();
    let numbers = scalars.flat_map(|scalar| {
        ["", "2", "3", "4", "2x2", "3x3", "3x4", "4x3", "4x4"].map(|form| format!("{scalar}{form}"))
    });
    numbers
        .chain(frontend::keywords().map(String::from))
        .map(|word| Candidate::new(word, NameKind::Keyword, ""))
}
