//! The parameters through which a shader gets a struct from another: payloads and a hit's attributes.

use frontend::ast::{MatrixOrder, Modifiers};
use stdlib::Stage;

use super::describer::EntryDescriber;
use super::packing::{Packer, Rules};
use super::wiring::{WiredFunction, WiredParameter};
use super::{LayoutId, Layouts, Passed, Purpose};
use crate::{FunctionId, Program, Role, Type, Types, Variable};

/// Whether `ty` is a struct that holds only numbers, as all that shaders pass to each other must be.
pub fn is_passable(types: &Types, ty: Type) -> bool {
    types
        .record(ty)
        .is_some_and(|record| record.role == Role::Struct && !record.holds_resources && !record.holds_queries)
}

impl Layouts {
    /// The layout that [`Passed::layout`] has for a value of type `ty`.
    pub fn passed(&mut self, program: &Program, ty: Type, order: MatrixOrder) -> LayoutId {
        Packer { program, layouts: self, rules: Rules::Tight }.pack(ty, order).layout
    }

    pub(super) fn passed_variable(
        &mut self,
        program: &Program,
        variable: &Variable,
        purpose: Purpose,
    ) -> Passed {
        let (name, layout) =
            (program.symbols.text(variable.name).into(), self.passed(program, variable.ty, variable.order));
        Passed { name, purpose, layout, span: variable.span }
    }
}

/// What the parameters of a ray-tracing stage are for, and how a message says that.
fn ray_parameters(stage: Stage) -> (&'static [Purpose], &'static str) {
    match stage {
        Stage::AnyHit | Stage::ClosestHit => {
            (&[Purpose::RayPayload, Purpose::HitAttributes], "an `inout` payload and the hit's attributes")
        }
        Stage::Miss => (&[Purpose::RayPayload], "one parameter, its `inout` payload"),
        Stage::Callable => (&[Purpose::CallableData], "one parameter, its `inout` data"),
        _ => (&[], "no parameters"),
    }
}

impl EntryDescriber<'_, '_> {
    /// The signature of an entry point in a ray-tracing pipeline, which has no varyings.
    pub(super) fn ray_signature(&mut self, function: FunctionId) -> WiredFunction {
        let (program, shader) = (self.program, self.entry.stage.shader());
        let (header, declared) =
            (&program.functions[function].result, &program.functions[function].parameters);
        let (purposes, wanted) = ray_parameters(self.entry.stage);
        if header.ty != Type::VOID {
            self.error(header.span, format!("{shader} must return `void`"));
        }
        if declared.len() != purposes.len() {
            self.error(header.span, format!("{shader} takes {wanted}"));
        }
        let parameters =
            declared.iter().zip(purposes).map(|(parameter, &purpose)| self.passed(parameter, purpose));
        WiredFunction { function, parameters: parameters.collect(), result: None }
    }

    pub(super) fn passed(&mut self, variable: &Variable, purpose: Purpose) -> WiredParameter {
        let (what, mode, spelling) = match purpose {
            Purpose::HitAttributes => ("a hit's attributes", Modifiers::IN, "in"),
            Purpose::MeshPayload => ("a mesh shader's payload", Modifiers::IN, "in"),
            Purpose::CallableData => ("a callable shader's data", Modifiers::IN | Modifiers::OUT, "inout"),
            _ => ("a ray's payload", Modifiers::IN | Modifiers::OUT, "inout"),
        };
        let (program, index) = (self.program, self.entry.passed.len());
        if variable.modifiers & (Modifiers::IN | Modifiers::OUT) != mode {
            self.error(variable.span, format!("{what} must be an `{spelling}` parameter"));
        } else if !is_passable(&program.types, variable.ty) {
            self.error(variable.span, format!("{what} must be a struct that holds only numbers"));
        } else {
            let passed = self.interface.layouts.passed_variable(program, variable, purpose);
            self.entry.passed.push(passed);
        }
        WiredParameter::Passed(index)
    }
}
