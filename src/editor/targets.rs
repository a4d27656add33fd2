//! What a name or an access comes to on each target, as Markdown. It is all read off real compilations.

use backends::reflection::{Reflection, ResourceInfo, TypeInfo, describe};
use config::{Profile, Target};
use frontend::ast::Annotation;
use indexmap::IndexSet;
use sema::{ExprKind, Function, Program, Variable};
use stdlib::Stage;

use super::cursor::Cursor;
use super::site::known_path;
use super::survey::{Survey, TranslationUnit};
use crate::{Location, explain};

const TARGETS: [(&str, Target); 2] = [("DXIL", Target::Dxil), ("SPIR-V", Target::Spirv)];

pub struct TargetFacts<'a> {
    pub unit: TranslationUnit<'a>,
}

fn bullets(lines: impl IntoIterator<Item = String>) -> Option<String> {
    Some(Vec::from_iter(lines.into_iter().map(|line| format!("- {line}"))).join("\n"))
        .filter(|text| !text.is_empty())
}

impl TargetFacts<'_> {
    /// The unit's resources on a target, as far as they are known without code. Errors in functions do no harm.
    fn declared(&self, target: Target) -> Option<Reflection> {
        let mut options = self.unit.options.clone();
        (options.compiler.target, options.compiler.profile) = (target, Profile::Library);
        let mut program = Survey::new(TranslationUnit { options: &options, ..self.unit }).program;
        program.functions = Default::default();
        let mut interface =
            sema::interface::describe(&program, &options.compiler, None, &mut Vec::new())?.interface;
        sema::interface::bind(&mut interface, &options.compiler).ok()?;
        Some(describe(&interface))
    }

    /// The offset and size of a member of a `cbuffer` or a struct, for each kind of buffer that holds it.
    pub fn member(&self, owner: &str, name: &str) -> Option<String> {
        let mut lines = IndexSet::new();
        for (title, target) in TARGETS {
            let Some(reflection) = self.declared(target) else { continue };
            for resource in reflection.resources.iter().chain(&reflection.push_constants) {
                let found =
                    resource.contents.as_ref().and_then(|contents| find_member(contents, owner, name));
                let place = match resource {
                    ResourceInfo { is_block: true, name, .. } if name == owner => format!("in `{owner}`"),
                    _ => format!("in `{owner}`, in a {}", resource.kind.name),
                };
                lines.extend(
                    found.map(|(offset, size)| format!("{title}: offset {offset}, size {size}, {place}")),
                );
            }
        }
        bullets(lines)
    }

    /// A resource's register and binding, and why it has them.
    pub fn binding(&self, survey: &Survey, name: &str) -> Option<String> {
        let mut explanations = self.explanations(survey);
        let origin = format!("`{name}` ");
        let used =
            explanations.find_map(|it| it.bindings.into_iter().find(|it| it.origin.starts_with(&origin)));
        if let Some(used) = used {
            return bullets(used.placements.iter().map(|it| format!("{}: {}", it.target, it.binding)));
        }
        bullets(TARGETS.into_iter().filter_map(|(title, target)| {
            let resource =
                self.declared(target)?.resources.into_iter().find(|resource| resource.name == name)?;
            let (set, letter) = (resource.slot.set.unwrap_or(0), resource.kind.class.letter());
            Some(match (target, resource.slot.binding) {
                (Target::Spirv, Some(binding)) => format!("{title}: set {set}, binding {binding}"),
                (_, Some(register)) => format!("{title}: {letter}{register}, space {set}"),
                (_, None) => {
                    format!("{title}: it gets a `{letter}` register only if the compiled code uses it")
                }
            })
        }))
    }

    /// The instructions of the access to a resource that the cursor is in.
    pub fn access(&self, survey: &Survey, cursor: &Cursor) -> Option<String> {
        let body = survey.body_at(&cursor.path, cursor.byte)?;
        let accesses = body.exprs.values().filter(|expr| match expr.kind {
            ExprKind::Intrinsic(_, arguments) => {
                body.arguments[arguments].iter().any(|it| it.slot == stdlib::Slot::Handle)
            }
            kind => matches!(kind, ExprKind::Element { .. }),
        });
        let sites = accesses.filter_map(|expr| survey.site(expr.span));
        let bytes =
            sites.filter(|it| it.touches(&cursor.path, cursor.byte)).min_by_key(|it| it.bytes.len())?.bytes;
        let before = &cursor.text[..bytes.start];
        let line_start = before.rfind('\n').map_or(0, |at| at + 1);
        let start = (before.matches('\n').count() as u32 + 1, (bytes.start - line_start) as u32 + 1);
        let is_here = |at: &Location| match &at.bytes {
            Some(found) => found.start == bytes.start && known_path(self.unit.path) == cursor.path,
            None => (at.line, at.column) == start && known_path(&at.file) == cursor.path,
        };
        self.explanations(survey).find_map(|explanation| {
            let code = explanation.listings.iter().filter(|listing| listing.shader.is_some()).filter_map(
                |listing| {
                    let own = listing
                        .lines
                        .iter()
                        .filter(|it| !it.operands.is_empty() && it.location.as_ref().is_some_and(is_here));
                    let text = IndexSet::<_>::from_iter(own.map(|line| line.annotated().join("\n")));
                    (!text.is_empty())
                        .then(|| format!("{}\n```\n{}\n```", listing.title, Vec::from_iter(text).join("\n")))
                },
            );
            Some(Vec::from_iter(code).join("\n\n")).filter(|text| !text.is_empty())
        })
    }

    /// The unit compiled for all targets. If its options name no entry point, there is one for each likely function.
    fn explanations(&self, survey: &Survey) -> impl Iterator<Item = explain::Explanation> {
        /// The most entry points that are guessed. A file of many would otherwise keep the editor waiting.
        const MOST_GUESSES: usize = 8;
        let program = &survey.program;
        let is_own = |it: &&Function| {
            it.body.is_some()
                && survey.site(it.result.span).is_some_and(|it| *it.path == known_path(self.unit.path))
        };
        let functions = program
            .functions
            .values()
            .filter(is_own)
            .filter(|_| self.unit.options.compiler.profile == Profile::Library);
        let guesses = functions.filter_map(|function| {
            let mut options = self.unit.options.clone().entry(program.symbols.text(function.result.name));
            options.compiler.profile = Profile::Stage(likely_stage(program, function)?);
            Some(options)
        });
        let all = guesses.take(MOST_GUESSES).chain([self.unit.options.clone()]);
        all.map(|options| {
            let TranslationUnit { path, files, .. } = self.unit;
            explain::shader(path, self.unit.text(path).as_bytes(), &options, files)
        })
    }
}

/// The offset and size of the member `name` of the struct `owner`, at any depth of `ty`.
fn find_member(ty: &TypeInfo, owner: &str, name: &str) -> Option<(u32, u32)> {
    match ty {
        TypeInfo::Array { element, .. } => find_member(element, owner, name),
        TypeInfo::Struct(record) => record.members.iter().find_map(|member| {
            let is_it = record.unqualified_name() == owner && member.name == name;
            is_it.then(|| (member.offset, member.ty.size())).or_else(|| find_member(&member.ty, owner, name))
        }),
        _ => None,
    }
}

/// The stage that a function's attributes or semantics suggest.
fn likely_stage(program: &Program, function: &Function) -> Option<Stage> {
    const BY_ATTRIBUTE: [(&str, Stage); 5] = [
        ("patchconstantfunc", Stage::Hull),
        ("domain", Stage::Domain),
        ("maxvertexcount", Stage::Geometry),
        ("outputtopology", Stage::Mesh),
        ("numthreads", Stage::Compute),
    ];
    const BY_OUTPUT: [(&str, Stage); 3] =
        [("sv_target", Stage::Pixel), ("sv_depth", Stage::Pixel), ("sv_position", Stage::Vertex)];
    let is_output = |parameter: &&Variable| parameter.modifiers.contains(frontend::ast::Modifiers::OUT);
    let outputs = || function.parameters.iter().filter(is_output).chain([&function.result]);
    let by_attribute = BY_ATTRIBUTE
        .into_iter()
        .find(|(name, _)| program.attribute(function.result.attributes, name).is_some());
    let by_output =
        || BY_OUTPUT.into_iter().find(|(name, _)| outputs().any(|it| has_semantic(program, it, name)));
    by_attribute.or_else(by_output).map(|(_, stage)| stage)
}

/// Whether the semantic of a variable, or of one of its fields, starts with `start` in lower case.
fn has_semantic(program: &Program, variable: &Variable, start: &str) -> bool {
    let is_it = |annotation: &Annotation| matches!(annotation, Annotation::Semantic(name) if program.symbols.text(name.symbol).to_lowercase().starts_with(start));
    let fields = program.types.record(variable.ty).map_or(&[][..], |record| &record.fields);
    program.annotations[variable.annotations].iter().any(is_it)
        || fields.iter().any(|it| has_semantic(program, it, start))
}
