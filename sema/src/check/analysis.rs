//! The checker's front door.

use std::cell::Cell;

use config::Dialect;
use frontend::ast::Ast;
use frontend::{Diagnostic, Symbols};

use super::Checker;
use super::names::MAX_SUGGESTIONS;
use super::recursion::refuse_recursion;
use super::scopes::NameTable;
use super::tables::Tables;
use crate::{FunctionId, Program};

/// The declarations of a translation unit, against which any of its bodies can be checked.
#[derive(Clone)]
pub struct Declarations {
    options: Dialect,
    program: Program,
    names: NameTable,
    tables: Tables,
}

impl Declarations {
    /// What is declared. No function has its body yet.
    pub fn program(&self) -> &Program {
        &self.program
    }

    /// Checks one function and the templates that it calls, as often as is wanted. The program that comes
    /// back has their bodies, and whatever types and instances those needed.
    pub fn check_function(
        &self,
        ast: &Ast,
        function: FunctionId,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Program {
        let mut own = self.clone();
        own.tables.unchecked = [function].into();
        own.run(ast, diagnostics, |checker| checker.check_instances());
        own.program
    }

    /// Gives `action` a checker at the end of the file.
    fn run(&mut self, ast: &Ast, diagnostics: &mut Vec<Diagnostic>, action: impl FnOnce(&mut Checker)) {
        let mut checker = Checker {
            ast,
            options: self.options,
            program: &mut self.program,
            names: &mut self.names,
            tables: &mut self.tables,
            context: Default::default(),
            body: Default::default(),
            draft: Default::default(),
            locals: Default::default(),
            builtins: Default::default(),
            suspended: Vec::new(),
            spare_bodies: Vec::new(),
            diagnostics: Vec::new(),
            lasting_diagnostics: Vec::new(),
            suggestions_left: Cell::new(MAX_SUGGESTIONS),
            nesting: 0,
        };
        action(&mut checker);
        checker.program.uses.append(&mut checker.body.uses);
        diagnostics.extend(checker.diagnostics.into_iter().chain(checker.lasting_diagnostics));
    }
}

/// Checks a translation unit. It can pause between two declarations, and be copied there.
#[derive(Clone)]
pub struct Analysis {
    declarations: Declarations,
    /// How many of the declarations at file scope have been read.
    declared: usize,
    diagnostics: Vec<Diagnostic>,
}

impl Analysis {
    pub fn new(symbols: Symbols, options: Dialect) -> Self {
        let program = Program { symbols, ..Program::default() };
        let declarations =
            Declarations { options, program, names: NameTable::default(), tables: Tables::default() };
        Self { declarations, declared: 0, diagnostics: Vec::new() }
    }

    pub fn symbols(&mut self) -> &mut Symbols {
        &mut self.declarations.program.symbols
    }

    /// Whether what has been read so far is wrong.
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    fn declare(&mut self, ast: &Ast) {
        let new = &ast.root[std::mem::replace(&mut self.declared, ast.root.len())..];
        self.declarations.names.reserve(self.declarations.program.symbols.len());
        self.declarations.run(ast, &mut self.diagnostics, |checker| checker.declare_all(new));
    }

    /// Checks the declarations that `ast` has gained, and their bodies.
    #[must_use]
    pub fn read(mut self, ast: &Ast) -> Self {
        self.declare(ast);
        self.declarations.run(ast, &mut self.diagnostics, |checker| checker.check_bodies());
        self
    }

    /// Checks the declarations that are left, and none of their bodies.
    pub fn into_declarations(mut self, ast: &Ast, diagnostics: &mut Vec<Diagnostic>) -> Declarations {
        self.declare(ast);
        diagnostics.append(&mut self.diagnostics);
        self.declarations
    }

    /// Checks all that is left. `entry` is `None` for a library, any of whose functions may be called.
    ///
    /// The program is usable only if no error was added to `diagnostics`, which are in no particular order.
    pub fn finish(self, ast: &Ast, entry: Option<&str>, diagnostics: &mut Vec<Diagnostic>) -> Program {
        let mut declarations = self.into_declarations(ast, diagnostics);
        declarations.run(ast, diagnostics, |checker| checker.check_instances());
        diagnostics.extend(refuse_recursion(&declarations.program, entry));
        declarations.program
    }
}
