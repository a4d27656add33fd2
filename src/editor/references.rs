//! Which declaration each name in the typed program means.

use frontend::{Span, Symbol};
use sema::{Block, Body, ExprKind, LocalId, NameUse, Program, StatementKind, Variable};

use super::cursor::Cursor;
use super::site::Site;
use super::survey::Survey;

/// Every variable, parameter, field and function that is declared. A function's is its result.
pub fn variables(program: &Program) -> impl Iterator<Item = &Variable> {
    let functions = program.functions.values().flat_map(|it| [&it.result].into_iter().chain(&it.parameters));
    let fields = program.types.records.values().flat_map(|record| &record.fields);
    let locals = program.bodies().flat_map(|body| body.locals.values());
    program.globals.values().map(|global| &global.variable).chain(functions).chain(fields).chain(locals)
}

/// Each use of a name, and each variable's declaration as a use of itself.
fn name_uses(program: &Program) -> impl Iterator<Item = NameUse> {
    let in_body = move |body| {
        let Body { exprs, locals, uses, .. }: &Body = body;
        let of_variables = exprs.values().filter_map(move |expr| {
            let variable = match expr.kind {
                ExprKind::Local(local) => &locals[local],
                ExprKind::Global(global) => &program.globals[global].variable,
                _ => return None,
            };
            Some(NameUse { name: last_word(expr.span, program, variable.name)?, definition: variable.span })
        });
        of_variables.chain(uses.iter().copied())
    };
    let declared =
        variables(program).map(|variable| NameUse { name: variable.span, definition: variable.span });
    program.bodies().flat_map(in_body).chain(program.uses.values().copied()).chain(declared)
}

/// The end of `span` that `name` takes, after any qualifier.
fn last_word(span: Span, program: &Program, name: Symbol) -> Option<Span> {
    Some(Span { start: span.end.checked_sub(program.symbols.text(name).len() as u32)?, ..span })
}

/// The names in the declarations that the word at the cursor means. In a template or a macro it may mean several.
pub fn definitions_at(survey: &Survey, cursor: &Cursor) -> Vec<Span> {
    let Some((_, bytes)) = cursor.word() else { return Vec::new() };
    let is_here = |site: Site| site.bytes == bytes && *site.path == cursor.path;
    let here = name_uses(&survey.program)
        .filter(|found| found.name.end.wrapping_sub(found.name.start) as usize == bytes.len());
    here.filter(|found| survey.spelling(found.name).is_some_and(is_here))
        .map(|found| found.definition)
        .collect()
}

/// Where the names are written that mean one of `definitions`, those included.
pub fn uses_of(survey: &Survey, definitions: &[Site]) -> Vec<Site> {
    let is_wanted =
        |found: &NameUse| survey.spelling(found.definition).is_some_and(|site| definitions.contains(&site));
    name_uses(&survey.program).filter(is_wanted).filter_map(|found| survey.spelling(found.name)).collect()
}

/// The parameters and local variables that can be named at the cursor, the innermost last.
pub fn locals_at<'a>(survey: &'a Survey, cursor: &Cursor) -> Vec<&'a Variable> {
    let Some(body) = survey.body_at(&cursor.path, cursor.byte) else { return Vec::new() };
    let is_before = |span: Span| survey.site(span).is_some_and(|site| site.bytes.end < cursor.byte);
    let start = survey.site(body.root.span).map_or(0, |site| site.bytes.start);
    let is_parameter =
        |local: &&Variable| survey.site(local.span).is_some_and(|site| site.bytes.end <= start);
    let mut visible = Vec::from_iter(body.locals.values().take_while(is_parameter));
    let mut blocks = vec![body.root];
    while let Some(block) = blocks.pop() {
        for statement in &body.statements[block.statements] {
            let (declared, inner) = parts(body, statement.kind);
            visible.extend(declared.map(|local| &body.locals[local]).filter(|local| is_before(local.span)));
            blocks.extend(
                inner.into_iter().filter(|block| survey.touches(block.span, &cursor.path, cursor.byte)),
            );
        }
    }
    visible
}

/// The local that a statement declares, and the blocks in it.
fn parts(body: &Body, statement: StatementKind) -> (Option<LocalId>, Vec<Block>) {
    let blocks = match statement {
        StatementKind::Declare(local, _) => return (Some(local), Vec::new()),
        StatementKind::Block(block) | StatementKind::Loop { body: block, .. } => vec![block],
        StatementKind::If { branches, otherwise } => {
            body.branches[branches].iter().map(|branch| branch.then).chain([otherwise]).collect()
        }
        StatementKind::Switch { cases, .. } => body.cases[cases].iter().map(|case| case.body).collect(),
        _ => Vec::new(),
    };
    (None, blocks)
}
