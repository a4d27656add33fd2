//! The checker: one walk over the syntax tree that builds the typed program.
//!
//! Declarations are taken in order, so a name is visible from where it is declared. Two things wait:
//! a method's body until its struct is complete, and a template's body until the end, and then only
//! if something calls it. A mistake is reported once and leaves [`POISON`] or [`Type::ERROR`], about
//! which nothing more is said.

mod attributes;
mod calls;
mod conversions;
mod declarations;
mod deduction;
mod definitions;
mod enums;
mod evaluate;
mod expressions;
mod functions;
mod generics;
mod initializers;
mod intrinsics;
mod members;
mod misuse;
mod names;
mod operators;
mod places;
mod records;
mod recursion;
mod resources;
mod statements;
mod templates;
#[cfg(test)]
pub(crate) mod tests;
mod types;

use config::Dialect;
use frontend::arena::Arena;
use frontend::ast::Ast;
use frontend::{Diagnostic, Span, Symbol, Symbols};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use stdlib::Scalar;

use self::enums::Enums;
use self::functions::{Callee, OverloadsId, Signature};
use self::names::{Names, ScopeId};
use self::records::RecordFacts;
use self::templates::Templates;
use crate::{
    Expr, ExprId, ExprKind, FunctionId, GlobalId, LocalId, Program, RecordId, ResourceType, Statement, Type,
};

/// The expression that stands for any that has been reported.
const POISON: ExprId = ExprId::new(0);

type Exprs = SmallVec<[ExprId; 8]>;

/// Checks a translation unit. It can pause between two declarations, and be copied there.
#[derive(Clone)]
pub struct Analysis {
    /// How many of the declarations at file scope have been read.
    declared: usize,
    state: State<()>,
}

impl Analysis {
    pub fn new(symbols: Symbols, options: Dialect) -> Self {
        let mut program = Program { symbols, ..Program::default() };
        program.exprs.push(Expr { kind: ExprKind::Poison, ty: Type::ERROR, span: Span::NONE });
        let state = State {
            ast: (),
            options,
            diagnostics: Vec::new(),
            names: Names::new(),
            program,
            context: Context::default(),
            records: Arena::default(),
            enums: Enums::default(),
            resources: FxHashMap::default(),
            predefined: FxHashMap::default(),
            signatures: Arena::default(),
            overloads: Arena::default(),
            templates: Templates::default(),
            const_locals: FxHashMap::default(),
            methods_to_check: Vec::new(),
            calls: Vec::new(),
            statements: Vec::new(),
            nesting: 0,
        };
        Self { declared: 0, state }
    }

    pub fn symbols(&mut self) -> &mut Symbols {
        &mut self.state.program.symbols
    }

    /// Checks the declarations that `ast` has gained.
    #[must_use]
    pub fn read(self, ast: &Ast) -> Self {
        let mut checker = self.state.over(ast);
        let Checker { program, names, .. } = &mut checker;
        program.exprs.reserve((ast.exprs.len() * 5 / 4).saturating_sub(program.exprs.len()));
        program.locals.reserve(ast.decls.len().saturating_sub(program.locals.len()));
        program.statements.reserve(ast.stmts.len());
        names.reserve(program.symbols.len());
        checker.declare_all(&ast.root[self.declared..]);
        Self { declared: ast.root.len(), state: checker.over(()) }
    }

    /// Checks all that is left. The program is usable only if no error was added to `diagnostics`.
    pub fn finish(self, ast: &Ast, entry: &str, diagnostics: &mut Vec<Diagnostic>) -> Program {
        let mut checker = self.read(ast).state.over(ast);
        checker.check_instances();
        checker.refuse_recursion(entry);
        diagnostics.append(&mut checker.diagnostics);
        checker.program
    }
}

type Checker<'a> = State<&'a Ast>;

/// Without its tree, it borrows nothing.
#[derive(Clone)]
struct State<Tree> {
    ast: Tree,
    options: Dialect,
    diagnostics: Vec<Diagnostic>,
    program: Program,
    names: Names,
    context: Context,
    /// Beside `program.types.records`.
    records: Arena<RecordId, RecordFacts>,
    enums: Enums,
    /// The record of each resource type that has been named.
    resources: FxHashMap<ResourceType, Type>,
    /// The other built-in records that have been named.
    predefined: FxHashMap<&'static str, Type>,
    /// Beside `program.functions`.
    signatures: Arena<FunctionId, Signature>,
    overloads: Arena<OverloadsId, SmallVec<[Callee; 2]>>,
    templates: Templates,
    /// The initialisers that constant expressions may look through.
    const_locals: FxHashMap<LocalId, ExprId>,
    methods_to_check: Vec<FunctionId>,
    /// Caller, callee and place. A global's initialiser has no caller.
    calls: Vec<(Option<FunctionId>, FunctionId, Span)>,
    /// Those of the blocks that are open, the innermost last.
    statements: Vec<Statement>,
    /// How many expressions, types and lists of declarations are open, across instantiations.
    nesting: u32,
}

impl<Old> State<Old> {
    #[rustfmt::skip]
    fn over<New>(self, ast: New) -> State<New> {
        let State {
            ast: _, options, diagnostics, program, names, context, records, enums, resources, predefined,
            signatures, overloads, templates, const_locals, methods_to_check, calls, statements, nesting,
        } = self;
        State {
            ast, options, diagnostics, program, names, context, records, enums, resources, predefined,
            signatures, overloads, templates, const_locals, methods_to_check, calls, statements, nesting,
        }
    }
}

/// Where the checker is.
#[derive(Clone, Copy, Default)]
struct Context {
    scope: ScopeId,
    /// The local names below this one belong to a function that was interrupted, and are hidden.
    first_local: u32,
    /// The first local name of the innermost block.
    block_start: u32,
    function: Option<FunctionId>,
    /// The struct whose members are being declared.
    open_struct: Option<Type>,
    /// The `cbuffer` or `tbuffer` whose members are.
    open_buffer: Option<GlobalId>,
    /// How many instantiations led here.
    instantiation_depth: u32,
    /// Under a condition that is known to be false.
    is_dead: bool,
    may_break: bool,
    may_continue: bool,
}

impl Checker<'_> {
    /// Runs `action` in `scope`, outside any function or struct.
    fn in_scope<R>(&mut self, scope: ScopeId, action: impl FnOnce(&mut Self) -> R) -> R {
        let first_local = self.names.local_count();
        let instantiation_depth = self.context.instantiation_depth;
        let inner = Context {
            scope,
            first_local,
            block_start: first_local,
            instantiation_depth,
            ..Context::default()
        };
        let outer = std::mem::replace(&mut self.context, inner);
        let result = action(self);
        self.names.drop_locals(first_local);
        self.context = outer;
        result
    }

    #[inline(always)]
    fn add(&mut self, kind: ExprKind, ty: Type, span: Span) -> ExprId {
        self.program.exprs.push(Expr { kind, ty, span })
    }

    fn constant(&mut self, scalar: Scalar, value: u64, span: Span) -> ExprId {
        self.add(ExprKind::Constant(value), Type::scalar(scalar), span)
    }

    fn ty(&self, expr: ExprId) -> Type {
        self.program.exprs[expr].ty
    }

    fn span(&self, expr: ExprId) -> Span {
        self.program.exprs[expr].span
    }

    fn text(&self, symbol: Symbol) -> &str {
        self.program.symbols.text(symbol)
    }

    fn type_name(&self, ty: Type) -> String {
        self.program.types.name(ty)
    }

    #[cold]
    fn report(&mut self, diagnostic: Diagnostic) -> ExprId {
        self.diagnostics.push(diagnostic);
        POISON
    }

    #[cold]
    fn error(&mut self, span: Span, message: impl Into<String>) -> ExprId {
        self.report(Diagnostic::error(span, message))
    }

    #[cold]
    fn warn(&mut self, span: Span, name: &'static str, message: impl Into<String>) {
        self.report(Diagnostic::warning(span, name, message));
    }

    /// Reports an error, for a caller that returns an `Option`.
    #[cold]
    fn fail<T>(&mut self, span: Span, message: impl Into<String>) -> Option<T> {
        self.error(span, message);
        None
    }
}
