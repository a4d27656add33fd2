//! Which functions a library shows to the outside, and under which names.

use config::Linkage;
use frontend::ast::Modifiers;
use frontend::{Diagnostic, Span};
use stdlib::Stage;

use super::describer::Describer;
use super::mangle::mangle;
use super::{Layouts, Linked, Purpose};
use crate::{FunctionId, Program, Type};

/// The attributes that make an entry point of a function without `[shader]` in a DXIL library, as they do under DXC.
/// The first that it has decides.
const IMPLIED_STAGES: &[(&str, Stage)] = &[
    ("maxvertexcount", Stage::Geometry),
    ("patchconstantfunc", Stage::Hull),
    ("domain", Stage::Domain),
    ("clipplanes", Stage::Vertex),
    ("earlydepthstencil", Stage::Pixel),
];

/// A function that is visible from outside.
pub(super) struct Visible {
    pub function: FunctionId,
    pub name: String,
    /// The function's stage. `None` for an exported function.
    pub stage: Option<Stage>,
}

impl Describer<'_> {
    /// A library's entry points and exported functions, in the order of declaration.
    pub(super) fn visible_functions(&mut self) -> Vec<Visible> {
        let (program, library) = (self.program, &self.options.library);
        let mut visible = Vec::new();
        for (id, function) in program.functions.iter().filter(|(_, function)| function.body.is_some()) {
            let (own, stage) = (program.symbols.text(function.result.name), self.marked_stage(id));
            let names: Vec<&str> = if !library.exports.is_empty() {
                let named =
                    library.exports.iter().filter(|export| export.function == own && function.this.is_none());
                named.map(|export| export.name.as_str()).collect()
            } else {
                (stage.is_some() || self.is_exported(id)).then_some(own).into_iter().collect()
            };
            let names = names.into_iter().filter(|_| stage.is_some() || !library.exports_only_shaders);
            visible.extend(names.map(|name| Visible { function: id, name: name.into(), stage }));
        }
        for export in &library.exports {
            if program.functions_named(&export.function).next().is_none() {
                self.error(Span::NONE, format!("-exports names `{}`, which is not defined", export.function));
            }
        }
        visible
    }

    /// The stage that the attributes of `function` give it.
    fn marked_stage(&mut self, function: FunctionId) -> Option<Stage> {
        let attributes = self.program.functions[function].result.attributes;
        let Some((name, span)) = self.text(attributes, "shader") else {
            let implied =
                IMPLIED_STAGES.iter().find(|row| self.program.attribute(attributes, row.0).is_some());
            return implied.filter(|_| !self.is_vulkan()).map(|row| row.1);
        };
        let stage = Stage::ALL.into_iter().find(|stage| stage.name() == name);
        match (stage, name) {
            (None, "node") => self.error(span, "work graphs are not supported"),
            (None, _) => self.error(span, format!("`{name}` is not a stage")),
            _ => {}
        }
        stage
    }

    fn is_exported(&self, id: FunctionId) -> bool {
        let function = &self.program.functions[id];
        let modifiers = function.result.modifiers;
        let is_plain =
            function.is_at_file_scope() && !modifiers.intersects(Modifiers::STATIC | Modifiers::INLINE);
        modifiers.contains(Modifiers::EXPORT)
            || (is_plain && self.options.library.default_linkage == Linkage::External)
    }
}

impl Layouts {
    /// Describes a function that a library exports or imports as `name`.
    pub fn linked(&mut self, program: &Program, id: FunctionId, name: String) -> Result<Linked, Diagnostic> {
        let function = &program.functions[id];
        let result = (function.result.ty != Type::VOID).then_some((&function.result, Purpose::Result));
        let parameters = function.parameters.iter().map(|parameter| {
            let is_written = parameter.modifiers.contains(Modifiers::OUT);
            (parameter, if is_written { Purpose::Reference } else { Purpose::Input })
        });
        let refuse = |span, what| {
            Diagnostic::error(
                span,
                format!("a function that a library exports or imports cannot take {what}"),
            )
        };
        if function.this.is_some() {
            return Err(refuse(function.result.span, "`this`"));
        }
        let parameters = parameters.chain(result).map(|(variable, purpose)| {
            match program.types.holds_resources(variable.ty) {
                true => Err(refuse(variable.span, "or give a resource")),
                false => Ok(self.passed_variable(program, variable, purpose)),
            }
        });
        let parameters = parameters.collect::<Result<_, _>>()?;
        Ok(Linked { symbol: mangle(program, id, &name), name, parameters, span: function.result.span })
    }
}
