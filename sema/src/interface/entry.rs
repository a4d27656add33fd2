//! Finds the entry point, and describes its interface and how that maps to the typed program.

use frontend::arena::List;
use frontend::{Diagnostic, Span};
use rustc_hash::FxHashMap;

use super::{Interface, ResourceId, SpecializationId, VaryingId};
use crate::{Attribute, AttributeValue, FunctionId, GlobalId, Options, Program, Target};

#[derive(Clone, Debug)]
pub struct Entry {
    pub interface: Interface,
    pub main: Signature,
    pub patch_constants: Option<Signature>,
    /// In a hull shader, `SV_OutputControlPointID`, whether or not a parameter asks for it.
    pub control_point: Option<VaryingId>,
    /// Every global that the application provides.
    pub uniforms: FxHashMap<GlobalId, Uniform>,
    /// The members of each `cbuffer` and `tbuffer`, and of `$Globals`.
    pub blocks: FxHashMap<ResourceId, Vec<GlobalId>>,
}

/// A function that the pipeline calls.
#[derive(Clone, Debug)]
pub struct Signature {
    pub function: FunctionId,
    pub parameters: Vec<Parameter>,
    pub result: Option<Wiring>,
}

#[derive(Clone, Debug)]
pub enum Parameter {
    Plain {
        input: Option<Wiring>,
        output: Option<Wiring>,
    },
    /// A geometry shader's array of vertices, each wired like this.
    Vertices(Wiring),
    /// An `InputPatch` or `OutputPatch`.
    Patch(Wiring),
    Stream {
        number: u32,
        vertex: Wiring,
    },
}

/// The varyings that carry a value. An array leaves no trace here: its elements lie one after
/// another in each of the varyings below it.
#[derive(Clone, Debug)]
pub enum Wiring {
    Varying(VaryingId),
    Fields(Vec<Wiring>),
}

#[derive(Clone, Debug)]
pub enum Uniform {
    Specialization(SpecializationId),
    Bound {
        /// The buffer that holds its numbers, and which member it is, unless it is the whole.
        numbers: Option<(ResourceId, Option<u32>)>,
        handles: Handles,
    },
}

/// Where the handles in a uniform come from.
#[derive(Clone, Debug)]
pub enum Handles {
    None,
    /// It is a resource, or an array of them.
    Resource(ResourceId),
    /// One for each field or element.
    Parts(Vec<Handles>),
}

/// The state that the parts of [`describe`] share.
pub(super) struct Describer<'a> {
    pub program: &'a Program,
    pub options: &'a Options,
    pub diagnostics: &'a mut Vec<Diagnostic>,
    pub interface: Interface,
}

/// Describes the entry point that `options` names. `None` if that was reported as an error.
/// `root_signature_define` is the text of `-rootsig-define`, which takes the attribute's place.
pub fn describe(
    program: &Program,
    options: &Options,
    root_signature_define: Option<(String, Span)>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Entry> {
    let reported = diagnostics.len();
    let mut describer = Describer { program, options, diagnostics, interface: Interface::default() };
    let function = describer.find_entry()?;
    let header = &program.functions[function].result;
    describer.interface.entry_name.clone_from(&options.entry);
    describer.interface.entry_span = header.span;
    describer.interface.root_signature = root_signature_define.or_else(|| {
        let (text, span) = describer.text(header.attributes, "rootsignature")?;
        Some((text.into(), span))
    });
    let patch_function = describer.execution(header);
    let (uniforms, blocks) = describer.uniforms();
    describer.diagnostics.append(&mut describer.interface.layouts.faults);
    let (main, patch_constants, control_point) = describer.varyings(function, patch_function);
    let Describer { interface, diagnostics, .. } = describer;
    let is_sound = !diagnostics[reported..].iter().any(Diagnostic::is_error);
    is_sound.then_some(Entry { interface, main, patch_constants, control_point, uniforms, blocks })
}

impl<'a> Describer<'a> {
    fn find_entry(&mut self) -> Option<FunctionId> {
        let (program, name) = (self.program, &self.options.entry);
        let is_outermost = |&function: &FunctionId| program.functions[function].is_at_file_scope;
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
        let stage = self.options.stage.name();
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

    pub fn is_vulkan(&self) -> bool {
        self.options.target == Target::Spirv
    }

    pub fn error(&mut self, span: Span, message: impl Into<String>) {
        self.diagnostics.push(Diagnostic::error(span, message));
    }

    /// The text that an attribute takes.
    pub fn text(&self, attributes: List<Attribute>, name: &str) -> Option<(&'a str, Span)> {
        let attribute = self.program.attribute(attributes, name)?;
        match self.program.attribute_values[attribute.values] {
            [AttributeValue::Text(text), ..] => Some((self.program.symbols.text(text), attribute.span)),
            _ => None,
        }
    }

    /// One of an attribute's integers. One that does not fit 32 bits is reported.
    pub fn integer(&mut self, attributes: List<Attribute>, name: &str, index: usize) -> Option<u32> {
        let attribute = self.program.attribute(attributes, name)?;
        let &AttributeValue::Int(value) = self.program.attribute_values[attribute.values].get(index)? else {
            return None;
        };
        if u32::try_from(value).is_err() {
            self.error(attribute.span, format!("{value} is out of range for `{name}`"));
        }
        Some(value as u32)
    }
}
