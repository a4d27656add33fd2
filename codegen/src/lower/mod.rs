//! Lowering: the typed program to IR.
//!
//! It starts at each entry point and lowers only the functions and the statics' initialisers that it
//! meets, so what is never reached costs nothing. A local that is written lives in a `variable`, which the
//! passes promote; one that is only initialised is just its value.

mod call;
mod convert;
mod copy_back;
mod debug;
mod entry;
mod expr;
mod intrinsic;
mod lasting;
mod long_vectors;
mod passing;
mod place;
mod precise;
mod queries;
mod queue;
mod resource;
mod statement;
mod statics;
mod types;
mod uniforms;
mod unroll_count;
mod usage;
mod vulkan;

use std::collections::{BTreeMap, VecDeque};
use std::mem;

use config::Options;
use frontend::arena::Arena;
use rustc_hash::FxHashMap;
use sema::interface::{Description, EntryId, ImportId};
use sema::{Body, LocalId, Program};

use self::debug::Described;
use self::lasting::Lasting;
use self::place::Place;
use self::queue::Instance;
use self::statics::Static;
use self::usage::AddressNeeds;
use crate::ir::{self, Builder, Diagnostic, Flags, Label, Module, Span, Type, Value, Values};

/// Lowers all that the entry points reach.
pub fn lower(
    program: &Program,
    mut description: Description,
    options: &Options,
) -> Result<Module, Vec<Diagnostic>> {
    let b = Builder::new(ir::Types::default(), mem::take(&mut description.interface.layouts), "");
    let no_code = Body::default();
    let usage = AddressNeeds::of(program);
    let can_import = description.interface.is_library && options.target.capabilities().has_imports;
    let lasting =
        Lasting::of(program, &usage, &Vec::from_iter(description.exports.values().copied()), can_import);
    let mut lowerer = Lowerer {
        program,
        body: &no_code,
        options,
        description,
        entry: None,
        usage,
        lasting,
        b,
        frame: FunctionState::default(),
        types: FxHashMap::default(),
        blocks: FxHashMap::default(),
        instances: FxHashMap::default(),
        queue: VecDeque::new(),
        imports: FxHashMap::default(),
        inline_instructions: FxHashMap::default(),
        statics: BTreeMap::new(),
        globals: Arena::default(),
        functions: Arena::default(),
        refusals: Vec::new(),
        errors: Vec::new(),
        described: Described::default(),
    };
    lowerer.described.tables.keeps_dead_code = options.keeps_statements();
    let entry_code = lowerer.description.entry_points.ids().map(|id| lowerer.entry_point(id)).collect();
    let export_code = lowerer.description.exports.ids().map(|id| lowerer.export(id)).collect();
    let Lowerer {
        b,
        refusals,
        globals,
        functions,
        errors,
        described: Described { tables: debug, .. },
        description: Description { mut interface, .. },
        ..
    } = lowerer;
    if !errors.is_empty() {
        return Err(errors);
    }
    interface.layouts = b.layouts;
    let mut module =
        Module { types: b.types, interface, globals, functions, entry_code, export_code, refusals, debug };
    module.put_callees_first();
    Ok(module)
}

struct Lowerer<'a> {
    program: &'a Program,
    /// The code of the function or initialiser being lowered.
    body: &'a Body,
    options: &'a Options,
    description: Description,
    /// The entry point being lowered.
    entry: Option<EntryId>,
    usage: AddressNeeds,
    lasting: Lasting,
    /// Builds the function that `frame` describes.
    b: Builder,
    frame: FunctionState,
    types: FxHashMap<sema::Type, Type>,
    /// The struct that each constant buffer holds.
    blocks: FxHashMap<ir::ResourceId, Type>,
    instances: FxHashMap<Instance, ir::FunctionId>,
    /// Those of `instances` that have no code yet, each with its id and its first call.
    queue: VecDeque<(Instance, ir::FunctionId, Span)>,
    imports: FxHashMap<sema::FunctionId, ImportId>,
    /// The number of each function that stands for a SPIR-V instruction.
    inline_instructions: FxHashMap<sema::FunctionId, u32>,
    /// The `static` and `groupshared` variables reached so far.
    statics: BTreeMap<sema::GlobalId, Static>,
    globals: Arena<ir::GlobalId, ir::Global>,
    functions: Arena<ir::FunctionId, ir::Function>,
    /// See [`Module::refusals`].
    refusals: Vec<String>,
    errors: Vec<Diagnostic>,
    described: Described,
}

/// What is known inside the function being lowered.
#[derive(Default)]
struct FunctionState {
    /// How deep the statement being lowered is nested.
    depth: u32,
    locals: FxHashMap<LocalId, Place>,
    /// The copies that this function has made of the values of constant `static`s.
    constants: FxHashMap<sema::GlobalId, Value>,
    /// By local, whether it needs an address.
    written_locals: Vec<bool>,
    /// The value of the last link of a chain of operators.
    previous: Option<Value>,
    this: Option<Value>,
    /// How many of the body's locals are parameters.
    parameter_count: usize,
    has_precise_result: bool,
    break_to: Option<Label>,
    continue_to: Option<Label>,
}

impl<'a> Lowerer<'a> {
    /// Runs `lower`, which is the whole of the function being built, on the expressions and statements of `body`.
    fn in_body(&mut self, body: &'a Body, lower: impl FnOnce(&mut Self)) {
        let outer = mem::replace(&mut self.body, body);
        self.frame.written_locals = usage::written_locals(self.program, body);
        lower(self);
        self.body = outer;
    }

    /// Builds a function in the middle of another. `body` is given its parameters.
    fn function(
        &mut self,
        name: &str,
        parameters: &[Type],
        body: impl FnOnce(&mut Self, &[Value]),
    ) -> ir::Function {
        let outer = self.b.suspend(name);
        self.b.span = outer.span;
        if self.options.describes_variables() {
            self.b.take_notes();
        }
        self.b.flags.set(Flags::PRECISE, self.options.ieee_strict);
        let parameters: Values = parameters.iter().map(|&ty| self.b.parameter(ty)).collect();
        let outer_frame = mem::take(&mut self.frame);
        body(self, &parameters);
        self.frame = outer_frame;
        let mut function = self.b.resume(outer);
        function.entry = self.entry;
        if self.errors.is_empty() {
            self.errors.extend(function.check_size().err());
        }
        function
    }

    fn error(&mut self, span: Span, message: impl Into<String>) {
        self.report(Diagnostic::error(span, message));
    }

    /// Reports a fault. A function that is lowered several times reports it as often, and the pipeline shows it once.
    fn report(&mut self, diagnostic: Diagnostic) {
        self.errors.push(diagnostic);
    }

    fn name(&self, variable: &sema::Variable) -> String {
        self.program.symbols.text(variable.name).into()
    }

    fn variable(&mut self, ty: Type, flags: Flags) -> Value {
        let outer = mem::replace(&mut self.b.flags, flags);
        let variable = self.b.variable(ty);
        self.b.flags = outer;
        variable
    }
}
