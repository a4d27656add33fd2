//! [`Review`], through which a rule reads one function and reports its faults.

use std::cell::OnceCell;
use std::rc::Rc;

use config::{Capabilities, Options};
use stdlib::{Op, ShaderModel, Stage};

use super::spelling;
use crate::ir::{
    Diagnostic, EntryPoint, Function, FunctionId, Location, Module, Opcode, ScopeId, Span, Value,
};

/// One root function under review.
pub struct Review<'a> {
    pub module: &'a Module,
    pub id: FunctionId,
    pub function: &'a Function,
    /// The function's entry point. `None` for a function that a library exports, which may run in any stage.
    pub entry: Option<&'a EntryPoint>,
    pub options: &'a Options,
    instructions: OnceCell<Rc<[Value]>>,
    operations: OnceCell<Rc<[(Value, Op)]>>,
    pub(super) findings: Vec<Finding>,
}

/// A diagnostic that is yet to get its span and its call stack.
pub(super) struct Finding {
    pub function: FunctionId,
    pub location: Location,
    pub diagnostic: Diagnostic,
}

impl<'a> Review<'a> {
    pub(super) fn new(module: &'a Module, id: FunctionId, options: &'a Options) -> Self {
        let function = &module.functions[id];
        let (entry, (instructions, operations, findings)) = (module.entry_of(function), Default::default());
        Review { module, id, function, entry, options, instructions, operations, findings }
    }

    pub fn stage(&self) -> Option<Stage> {
        self.entry.map(|entry| entry.stage)
    }

    pub fn capabilities(&self) -> &'static Capabilities {
        self.options.target.capabilities()
    }

    /// Every instruction of the body, in order.
    pub fn instructions(&self) -> impl Iterator<Item = Value> + use<> {
        each(self.instructions.get_or_init(|| listed(self.function, Some)))
    }

    /// The instructions that are an [`Opcode::Op`], in order.
    pub fn operations(&self) -> impl Iterator<Item = (Value, Op)> + use<> {
        let with_op = |value| match self.function[value].opcode {
            Opcode::Op(op) => Some((value, op)),
            _ => None,
        };
        each(self.operations.get_or_init(|| listed(self.function, with_op)))
    }

    /// The intrinsic or method that the operation `value` was most likely written as, such as `SampleCmp`.
    pub fn name(&self, value: Value) -> &'static str {
        spelling::name(self.function, value)
    }

    /// Reports an error at the instruction `value`. The result is for adding help or notes.
    pub fn refuse(&mut self, value: Value, message: impl Into<String>) -> &mut Diagnostic {
        self.add(self.function.location(value), Diagnostic::error(Span::NONE, message))
    }

    /// Reports the warning `-Wname` at the instruction `value`.
    pub fn warn(&mut self, value: Value, name: &'static str, message: impl Into<String>) -> &mut Diagnostic {
        self.add(self.function.location(value), Diagnostic::warning(Span::NONE, name, message))
    }

    /// Reports a fault of a declaration, at the diagnostic's own span. Only for a [`super::Rule::Final`].
    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.add(Location { span: diagnostic.span, scope: ScopeId::BODY }, diagnostic);
    }

    /// Refuses `value` if the target enforces shader models and this one is below `model`.
    pub fn require_model(&mut self, value: Value, model: ShaderModel, what: impl std::fmt::Display) {
        if self.lacks_model(model) {
            self.refuse(value, format!("{what} needs shader model {model}"));
        }
    }

    /// Whether the target enforces shader models and this one is below `model`.
    pub fn lacks_model(&self, model: ShaderModel) -> bool {
        self.options.model < model && self.capabilities().enforces_shader_model
    }

    fn add(&mut self, location: Location, diagnostic: Diagnostic) -> &mut Diagnostic {
        let index = self.findings.len();
        self.findings.push(Finding { function: self.id, location, diagnostic });
        &mut self.findings[index].diagnostic
    }
}

/// Maps and filters the instructions of `function`, in order.
fn listed<T>(function: &Function, pick: impl Fn(Value) -> Option<T>) -> Rc<[T]> {
    let mut list = Vec::with_capacity(function.insts.len());
    function.walk(function.body(), &mut |value| list.extend(pick(value)));
    list.into()
}

/// Goes through `list` without borrowing it, so that a rule can report on its way.
fn each<T: Copy>(list: &Rc<[T]>) -> impl Iterator<Item = T> + use<T> {
    let list = list.clone();
    (0..list.len()).map(move |index| list[index])
}
