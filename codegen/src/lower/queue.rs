//! The functions that have been called but are yet to be lowered.
//!
//! A callee gets its id at the call and its code after the caller is finished, so lowering needs no stack for the
//! depth of calls. The module's functions are put in order at the end.

use smallvec::SmallVec;

use super::Lowerer;
use crate::ir::{self, Diagnostic, Function, Type};

/// A function with the types of its parameters, `this` first.
pub(super) type Instance = (sema::FunctionId, SmallVec<[Type; 8]>);

impl Lowerer<'_> {
    /// The id that the code of `instance` has or will have.
    pub(super) fn request(&mut self, instance: Instance) -> ir::FunctionId {
        if let Some(&id) = self.instances.get(&instance) {
            return id;
        }
        let source = &self.program.functions[instance.0];
        if source.body.is_none() && !self.can_import() {
            let message = format!("`{}` is called but never defined", self.name(&source.result));
            self.report(
                Diagnostic::error(self.b.span, message).note(source.result.span, "it is declared here"),
            );
        }
        let id = self.functions.push(Function::default());
        self.instances.insert(instance.clone(), id);
        self.queue.push_back((instance, id, self.b.span));
        id
    }

    /// Lowers the functions that have been requested, and those that they request.
    pub(super) fn lower_requested(&mut self) {
        while let Some(((source_id, parameters), id, call)) = self.queue.pop_front() {
            let source = &self.program.functions[source_id];
            self.b.span = call;
            self.functions[id] =
                self.function(&self.name(&source.result), &parameters, |this, values| match &source.body {
                    Some(body) => this.in_body(body, |this| this.function_body(source, values)),
                    None if this.can_import() => this.import(source_id, values),
                    None => this.return_undefined(source),
                });
            self.functions[id].source = self.describe_function(source_id, &parameters);
        }
    }

    fn can_import(&self) -> bool {
        self.description.interface.is_library && self.options.target.capabilities().has_imports
    }
}
