//! The checker's front door, and the order in which it takes bodies.
//!
//! Each body is checked right after its declaration, since what first asks for an instance of a template decides
//! what that instance sees. The functions of templates come last. So the order is the same whichever headers
//! are shared.
//!
//! Most of an engine's functions are never reached by the shader at hand. Their bodies are parsed and checked in the
//! memory that the one before has left, and are not kept.

use std::cell::Cell;

use config::Dialect;
use frontend::ast::Ast;
use frontend::{Diagnostic, Symbols, Unit};

use super::entities::ScopeId;
use super::names::{BuiltinNames, MAX_SUGGESTIONS};
use super::recursion::{Reached, refuse_recursion};
use super::scopes::{LocalNames, NameTable};
use super::tables::CheckerTables;
use super::{Checker, Workbench};
use crate::{AttributeValue, FunctionId, Program};

/// What a caller needs of the typed program.
#[derive(Clone, Copy)]
pub struct Wanted<'a> {
    /// The name of the entry point. `None` for a library, any of whose functions may be called.
    pub entry: Option<&'a str>,
    /// Whether the functions that cannot run keep their bodies too.
    pub every_body: bool,
}

/// The declarations of a translation unit, against which any of its bodies can be checked.
#[derive(Clone)]
pub struct Declarations {
    options: Dialect,
    program: Program,
    names: NameTable,
    tables: CheckerTables,
}

impl Declarations {
    /// The program as far as it is declared. No function has its body yet.
    pub fn program(&self) -> &Program {
        &self.program
    }

    /// Checks one function and the templates that it calls, as often as is wanted. The program that comes
    /// back has their bodies, and whatever types and instances those needed.
    pub fn check_function(
        &self,
        unit: &mut Unit,
        function: FunctionId,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Program {
        let mut own = self.clone();
        let mut session = Session::new(&mut own, diagnostics);
        session.check(unit, function, true);
        session.check_instances(unit);
        session.run(unit.ast(), |checker| checker.report_exhaustion());
        own.program
    }

    /// Makes room for so many more declarations, since growing would copy.
    fn reserve(&mut self, count: usize) {
        let Declarations { program, names, tables, .. } = self;
        names.reserve(program.symbols.len());
        program.functions.reserve(count);
        program.globals.reserve(count);
        program.types.records.reserve(count);
        tables.functions.reserve(count);
        tables.records.reserve(count);
    }

    /// The functions outside any struct that are defined under `name`.
    fn defined_as(&self, name: &str) -> Vec<FunctionId> {
        let symbol = self.program.symbols.find(name);
        let named = self
            .program
            .functions
            .iter()
            .filter(|(_, it)| Some(it.result.name) == symbol && it.this.is_none());
        named
            .filter(|&(id, it)| it.body.is_some() || self.tables.functions[id].is_pending)
            .map(|(id, _)| id)
            .collect()
    }

    /// The functions that may be the entry point `name`, and their patch constant functions.
    fn roots(&self, name: &str) -> Vec<FunctionId> {
        let (program, mut roots) = (&self.program, self.defined_as(name));
        for entry in roots.clone() {
            let attribute =
                program.attribute(program.functions[entry].result.attributes, "patchconstantfunc");
            if let Some(&[AttributeValue::Text(name)]) =
                attribute.map(|it| &program.attribute_values[it.values])
            {
                roots.extend(self.defined_as(program.symbols.text(name)));
            }
        }
        roots
    }
}

/// Checks one thing after another, and holds what each checker passes on to the next.
struct Session<'a> {
    declarations: &'a mut Declarations,
    diagnostics: &'a mut Vec<Diagnostic>,
    locals: LocalNames,
    builtins: BuiltinNames,
    workbench: Workbench,
    suggestions_left: Cell<usize>,
}

impl<'a> Session<'a> {
    fn new(declarations: &'a mut Declarations, diagnostics: &'a mut Vec<Diagnostic>) -> Self {
        let symbols = declarations.program.symbols.len();
        Session {
            declarations,
            diagnostics,
            locals: LocalNames::new(symbols),
            builtins: BuiltinNames::new(symbols),
            workbench: Workbench::default(),
            suggestions_left: Cell::new(MAX_SUGGESTIONS),
        }
    }

    /// Gives `action` a checker at file scope, after all that has been declared so far.
    fn run(&mut self, ast: &Ast, action: impl FnOnce(&mut Checker)) {
        let mut checker = Checker {
            ast,
            options: self.declarations.options,
            program: &mut self.declarations.program,
            names: &mut self.declarations.names,
            tables: &mut self.declarations.tables,
            context: Default::default(),
            body: Default::default(),
            draft: Default::default(),
            locals: &mut self.locals,
            builtins: &mut self.builtins,
            workbench: &mut self.workbench,
            diagnostics: Vec::new(),
            lasting_diagnostics: Vec::new(),
            suggestions_left: &self.suggestions_left,
            nesting: 0,
        };
        action(&mut checker);
        checker.program.uses.extend(checker.body.uses);
        self.diagnostics.extend(checker.diagnostics.into_iter().chain(checker.lasting_diagnostics));
    }

    /// Parses the body of `function`, if it is still tokens. Returns false if that has a syntax error.
    fn expand(&mut self, unit: &mut Unit, function: FunctionId) -> bool {
        let Declarations { program, tables, .. } = self.declarations;
        tables.functions[function].body.is_none_or(|body| unit.expand(body, &mut program.symbols))
    }

    /// Checks `function`, unless it is part of a template or has its body already.
    fn check(&mut self, unit: &mut Unit, function: FunctionId, is_kept: bool) {
        if self.declarations.tables.functions[function].is_pending && self.expand(unit, function) {
            self.declarations.tables.functions[function].is_pending = !is_kept;
            self.run(unit.ast(), |checker| checker.check_function(function, is_kept));
        }
    }

    /// Checks and keeps the functions of templates that have been called.
    fn check_instances(&mut self, unit: &mut Unit) {
        while let Some(call) = self.declarations.tables.instances.called.pop() {
            if self.expand(unit, call.function) {
                self.run(unit.ast(), |checker| checker.check_instance(call));
            }
        }
    }

    /// Checks the declarations from the `first` on, each with its bodies. Those that `unit` has ruled out are not kept.
    fn read(&mut self, unit: &mut Unit, first: usize) {
        let mut rest =
            Vec::from_iter(unit.ast().root[first..].iter().rev().map(|&decl| (decl, ScopeId::FILE)));
        self.declarations.reserve(rest.len());
        while !rest.is_empty() {
            self.run(unit.ast(), |checker| checker.declare_up_to_bodies(&mut rest));
            while let Some(function) = self.declarations.tables.unchecked.pop_front() {
                let body = self.declarations.tables.functions[function].body;
                self.check(unit, function, body.is_none_or(|body| unit.may_reach(body)));
            }
        }
    }

    /// The functions that can run: `roots`, and all that those and the initialisers of globals call.
    fn reach(&mut self, unit: &mut Unit, roots: Vec<FunctionId>) -> Reached {
        let initializers =
            self.declarations.program.globals.values().filter_map(|global| global.initializer.as_ref());
        let called = initializers.filter(|it| it.turn.is_some()).flat_map(|it| it.body.calls());
        let mut reached = Reached::from_iter(roots.into_iter().chain(called.map(|call| call.0)));
        let mut next = 0;
        while let Some(&function) = reached.get_index(next) {
            // It has its body unless its name was spelt in a way that the tokens do not show.
            self.check(unit, function, true);
            let body = &self.declarations.program.functions[function].body;
            reached.extend(body.iter().flat_map(|body| body.calls()).map(|call| call.0));
            next += 1;
        }
        reached
    }

    /// Checks the functions of templates, and returns the functions that can run.
    fn finish(&mut self, unit: &mut Unit, entry: Option<&str>) -> Reached {
        self.check_instances(unit);
        let all = self.declarations.program.functions.ids();
        let roots = entry.map_or_else(|| all.collect(), |entry| self.declarations.roots(entry));
        // Without an entry point, its error will want to name the functions that there are.
        if roots.is_empty() {
            self.declarations.program.functions.ids().for_each(|function| self.check(unit, function, true));
        }
        let reached = self.reach(unit, roots);
        self.run(unit.ast(), |checker| checker.report_exhaustion());
        reached
    }
}

/// Checks a translation unit. It can pause between two declarations, and be copied there.
#[derive(Clone)]
pub struct Analysis {
    declarations: Box<Declarations>,
    /// How many of the declarations at file scope have been read.
    declared: usize,
    diagnostics: Vec<Diagnostic>,
}

impl Analysis {
    pub fn new(symbols: Symbols, options: Dialect) -> Self {
        let program = Program::new(symbols);
        let declarations =
            Declarations { options, program, names: NameTable::default(), tables: CheckerTables::default() };
        Self { declarations: declarations.into(), declared: 0, diagnostics: Vec::new() }
    }

    pub fn symbols(&mut self) -> &mut Symbols {
        &mut self.declarations.program.symbols
    }

    /// Whether the declarations that have been read so far have an error.
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// Checks the declarations that `unit` has gained, and checks and keeps their bodies. Copies of the result share
    /// all of that.
    #[must_use]
    pub fn read_layer(mut self, unit: &mut Unit) -> Self {
        let first = std::mem::replace(&mut self.declared, unit.ast().root.len());
        Session::new(&mut self.declarations, &mut self.diagnostics).read(unit, first);
        self.declarations.program.freeze();
        self.declarations.names.freeze();
        self.declarations.tables.freeze();
        self
    }

    /// Checks the declarations that are left, and none of their bodies.
    pub fn into_declarations(mut self, ast: &Ast, diagnostics: &mut Vec<Diagnostic>) -> Declarations {
        diagnostics.append(&mut self.diagnostics);
        Session::new(&mut self.declarations, diagnostics)
            .run(ast, |checker| checker.declare_all(&ast.root[self.declared..]));
        *self.declarations
    }

    /// Checks all that is left. The program is usable only if no error was added to `diagnostics`, which are in
    /// no particular order. If the syntax has errors, nothing else is reported.
    pub fn finish(self, unit: &mut Unit, wanted: Wanted, diagnostics: &mut Vec<Diagnostic>) -> Program {
        let Analysis { mut declarations, declared, diagnostics: mut found } = self;
        let symbols = &declarations.program.symbols;
        // Shared headers may call any function, through a prototype or from a template, and their tokens are gone.
        if let Some(entry) = wanted.entry.and_then(|entry| symbols.find(entry))
            && !wanted.every_body
            && declared == 0
        {
            unit.find_unreachable(entry, symbols);
        }
        let mut session = Session::new(&mut declarations, &mut found);
        session.read(unit, declared);
        let reached = session.finish(unit, wanted.entry);
        let mut program = declarations.program;
        found.extend(refuse_recursion(&program, &reached));
        program.reached = reached.into_iter().collect();
        let syntax = unit.syntax_diagnostics(&mut program.symbols);
        if syntax.iter().any(Diagnostic::is_error) {
            found.clear();
        }
        diagnostics.extend(syntax.into_iter().chain(found));
        program
    }
}
