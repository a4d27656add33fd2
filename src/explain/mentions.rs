//! Where the source names a resource or one of its members, whether or not any code comes of it.

use frontend::Span;
use rustc_hash::FxHashMap;
use sema::interface::{Layout, Layouts, Origin, Resource};
use sema::{Body, ExprId, ExprKind, Global, GlobalId, Program, Record, Role, Storage, Type, TypeKind};
use stdlib::Family;

use crate::Location;

/// A place that names a resource or a part of its contents: an expression, or a member's declaration.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Mention {
    /// Where it is.
    pub location: Location,
    /// The part, as [`Field::name`](super::Field::name) spells it, with `[]` for any element: `lights[].colour`.
    /// It is empty for the whole resource.
    pub member: String,
}

impl Mention {
    /// The constant subscripts in [`Self::member`].
    pub(super) fn indices(&self) -> impl Iterator<Item = u32> {
        self.member.split(['[', ']']).filter_map(|step| step.parse().ok())
    }
}

/// A mention's span and member.
type Named = (Span, String);

/// Finds the mentions of a program's resources.
pub(super) struct MentionIndex<'a> {
    program: &'a Program,
    /// The expressions that name each global or a part of it.
    expressions: FxHashMap<GlobalId, Vec<Named>>,
}

impl<'a> MentionIndex<'a> {
    pub fn new(program: &'a Program) -> Self {
        let mut expressions = FxHashMap::<_, Vec<_>>::default();
        for body in program.bodies() {
            for (id, expr) in body.exprs.iter() {
                if let Some((global, member)) = named_by(program, body, id) {
                    expressions.entry(global).or_default().push((expr.span, member));
                }
            }
        }
        MentionIndex { program, expressions }
    }

    pub fn of(&self, resource: &Resource, layouts: &Layouts) -> Vec<Named> {
        let mut found = Vec::new();
        for (id, Global { variable, .. }) in globals_in(self.program, resource, layouts) {
            let expressions = self.expressions.get(&id).into_iter().flatten().cloned();
            let name = self.program.symbols.text(variable.name);
            if resource.is_block {
                found.push((variable.span, name.into()));
                self.declarations(variable.ty, name, &mut found);
                found.extend(expressions.map(|(span, member)| (span, join(name, &member))));
            } else {
                self.contents(self.program.types.innermost(variable.ty), &mut found);
                found.extend(expressions);
            }
        }
        found
    }

    /// Adds the declarations of what a buffer of type `ty` holds. Push constants are a plain struct.
    fn contents(&self, ty: Type, found: &mut Vec<Named>) {
        match self.program.types.resource(ty) {
            Some(buffer) if buffer.kind.family == Family::Constant => {
                self.declarations(buffer.element, "", found)
            }
            Some(buffer) => self.declarations(buffer.element, "[]", found),
            None => self.declarations(ty, "", found),
        }
    }

    /// Adds the declarations of the structs and fields in the member `path`, which has type `ty`.
    fn declarations(&self, ty: Type, path: &str, found: &mut Vec<Named>) {
        let types = &self.program.types;
        if let TypeKind::Array(element, _) = types.kind(ty) {
            return self.declarations(element, &format!("{path}[]"), found);
        }
        let Some(record) = types.record(ty).filter(|record| record.role == Role::Struct) else { return };
        found.push((record.span, path.into()));
        for (index, field) in (0..).zip(&record.fields) {
            let path = join(path, field_name(self.program, record, index));
            self.declarations(field.ty, &path, found);
            found.push((field.span, path));
        }
    }
}

/// The members of a `cbuffer`, a `tbuffer` or `$Globals`, or else the one variable that holds the resource.
pub(super) fn globals_in<'a>(
    program: &'a Program,
    resource: &'a Resource,
    layouts: &'a Layouts,
) -> impl Iterator<Item = (GlobalId, &'a Global)> {
    let is_laid_out = move |global: &Global| match resource.handle.contents.map(|id| &layouts[id]) {
        Some(Layout::Struct { members, .. }) => {
            members.iter().any(|member| member.name == program.symbols.text(global.variable.name))
        }
        _ => false,
    };
    program.globals.iter().filter(move |(_, global)| match global.storage {
        Storage::Uniform { .. } if !resource.is_block => global.variable.span == resource.span,
        _ if program.types.is_only_resources(global.variable.ty) => false,
        Storage::Uniform { buffer: Some(owner) } => program.globals[owner].variable.span == resource.span,
        Storage::Uniform { buffer: None } => resource.origin == Origin::Globals && is_laid_out(global),
        _ => false,
    })
}

/// The global that an expression names, and the way from that to the part that it means.
fn named_by(program: &Program, body: &Body, id: ExprId) -> Option<(GlobalId, String)> {
    let type_of = |id: ExprId| body.exprs[id].ty;
    let (whole, step) = match body.exprs[id].kind {
        ExprKind::Global(global) => return Some((global, String::new())),
        ExprKind::Contents(whole) => (whole, String::new()),
        ExprKind::Element { resource, .. } => (resource, "[]".into()),
        ExprKind::Field(whole, index) => {
            (whole, field_name(program, program.types.record(type_of(whole))?, index).into())
        }
        ExprKind::Index(whole, index)
            if matches!(program.types.kind(type_of(whole)), TypeKind::Array(..)) =>
        {
            match body.exprs[index].kind {
                ExprKind::Constant(bits) => (whole, format!("[{}]", bits as u32)),
                _ => (whole, "[]".into()),
            }
        }
        _ => return None,
    };
    let (global, path) = named_by(program, body, whole)?;
    // The way to a resource is no part of the way into its contents.
    Some((
        global,
        if program.types.is_only_resources(type_of(id)) { String::new() } else { join(&path, &step) },
    ))
}

/// A field that holds bit-fields goes by the name of the first. A base has no name.
fn field_name<'a>(program: &'a Program, record: &Record, index: u32) -> &'a str {
    let bit_field = record.bit_fields.iter().find(|bit_field| bit_field.field == index);
    program.symbols.text(bit_field.map_or(record.fields[index as usize].name, |bit_field| bit_field.name))
}

/// `path` and then `rest`, which starts with a member's name or a subscript. Either may be empty.
pub(super) fn join(path: &str, rest: &str) -> String {
    let dot = if path.is_empty() || rest.is_empty() || rest.starts_with('[') { "" } else { "." };
    format!("{path}{dot}{rest}")
}
