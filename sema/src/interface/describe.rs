//! Finds the entry points that the options ask for, and describes each.

use config::{Options, Profile};
use frontend::arena::Arena;
use frontend::{Diagnostic, Span};
use stdlib::{Stage, Stages};

use super::describer::{Describer, EntryDescriber};
use super::linking::Visible;
use super::mangle::mangle;
use super::{Description, EntryPoint, EntryWiring, Interface};
use crate::{ExprKind, Function, FunctionId, Hint, Program, Statement, StatementKind};

/// Describes the shader or library that `options` asks for. `None` if that was reported as an error.
/// `root_signature_define` is the text of `-rootsig-define`, which takes the attribute's place.
pub fn describe(
    program: &Program,
    options: &Options,
    root_signature_define: Option<(String, Span)>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Description> {
    let reported = diagnostics.len();
    let interface = Interface { is_library: options.profile == Profile::Library, ..Interface::default() };
    let mut describer = Describer { program, options, diagnostics, interface };
    let visible = match options.profile {
        Profile::Stage(stage) => {
            vec![Visible {
                function: describer.named_entry(stage)?,
                name: options.entry.clone(),
                stage: Some(stage),
            }]
        }
        Profile::Library => describer.visible_functions(),
    };
    let (mut entry_points, mut exports) = (Arena::default(), Arena::default());
    for Visible { function, name, stage } in visible {
        match stage {
            Some(stage) => {
                _ = entry_points.push(describer.entry_point(
                    function,
                    name,
                    stage,
                    root_signature_define.clone(),
                ))
            }
            None => match describer.interface.layouts.linked(program, function, name) {
                Ok(linked) => _ = (describer.interface.exports.push(linked), exports.push(function)),
                Err(error) => describer.diagnostics.push(error),
            },
        }
    }
    if describer.interface.is_library && !describer.is_vulkan() {
        describer.subobjects();
        describer.qualified_payloads();
    }
    let (uniforms, blocks) = describer.uniforms();
    let Describer { mut interface, diagnostics, .. } = describer;
    diagnostics.append(&mut interface.layouts.faults);
    let is_sound = !diagnostics[reported..].iter().any(Diagnostic::is_error);
    is_sound.then_some(Description { interface, entry_points, exports, uniforms, blocks })
}

/// Whether `function` has a loop without `[unroll]`, and an index into a parameter that is not a constant.
fn loops_over_parameter(function: &Function) -> bool {
    let Some(body) = &function.body else { return false };
    let is_plain_loop = |statement: &Statement| {
        matches!(statement.kind, StatementKind::Loop { hint: Hint::None | Hint::Loop, .. })
    };
    body.any_statement(body.root, &is_plain_loop) && body.exprs.values().any(|expr| match expr.kind {
        ExprKind::Index(whole, index) => {
            matches!(body.exprs[whole].kind, ExprKind::Local(id) if id.index() < function.parameters.len())
                && !matches!(body.exprs[index].kind, ExprKind::Constant(_))
        }
        _ => false,
    })
}

impl Describer<'_> {
    fn entry_point(
        &mut self,
        function: FunctionId,
        name: String,
        stage: Stage,
        define: Option<(String, Span)>,
    ) -> EntryWiring {
        let header = &self.program.functions[function].result;
        let attribute = self.text(header.attributes, "rootsignature").map(|(text, span)| (text.into(), span));
        let symbol =
            if Stages::RAYS.has(stage) { mangle(self.program, function, &name) } else { name.clone() };
        let entry = EntryPoint {
            symbol,
            root_signature: define.or(attribute).map(|(text, span)| super::RootSignatureSource {
                text,
                span,
                part: Default::default(),
            }),
            ..EntryPoint::new(name, header.span, stage)
        };
        let mut describer = EntryDescriber { shared: self, entry };
        let patch_function = describer.execution(header);
        let program = describer.shared.program;
        describer.entry.patch_symbol = patch_function
            .map(|id| mangle(program, id, program.symbols.text(program.functions[id].result.name)));
        describer.entry.execution.loops_over_vertices =
            stage == Stage::Geometry && loops_over_parameter(&program.functions[function]);
        let wiring = describer.varyings(function, patch_function);
        describer.shared.interface.entry_points.push(describer.entry);
        wiring
    }

    /// The function that `-E` names.
    fn named_entry(&mut self, stage: Stage) -> Option<FunctionId> {
        let (program, name) = (self.program, &self.options.entry);
        let is_outermost = |&function: &FunctionId| program.functions[function].is_at_file_scope();
        let has_outermost = program.functions_named(name).any(|function| is_outermost(&function));
        let mut candidates =
            program.functions_named(name).filter(|function| is_outermost(function) == has_outermost);
        let Some(function) = candidates.next() else {
            let error = Diagnostic::error(Span::NONE, format!("the entry point `{name}` is not defined"));
            self.diagnostics.push(error.help("name the function to compile with -E"));
            return None;
        };
        let header = &program.functions[function].result;
        if let Some(other) = candidates.next() {
            let message = format!("the entry point `{name}` is ambiguous");
            let error = Diagnostic::error(program.functions[other].result.span, message);
            self.diagnostics.push(error.note(header.span, "another function of that name"));
            return None;
        }
        let stage = stage.name();
        match self.text(header.attributes, "shader") {
            Some((declared, span)) if declared != stage => {
                self.error(
                    span,
                    format!("`{name}` is a {declared} shader, but -T asks for a {stage} shader"),
                );
                None
            }
            _ => Some(function),
        }
    }
}
