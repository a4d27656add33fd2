//! The checker: builds the typed program from the syntax tree.
//!
//! It takes the declarations in order. Each body is checked on its own against them, with the [`Viewpoint`]
//! that it has in the source, into a [`Body`] of its own. A body changes no declaration. It may
//! only add to them what it asks for and what any other body would find the same: instances of templates,
//! the records of built-in types, and its local structs and statics.
//!
//! A template's body is checked last, and only if something calls it. A mistake is reported once, and leaves
//! an [`ExprKind::Mistake`] or a [`Type::ERROR`], about which nothing more is said.

mod analysis;
mod attributes;
mod bit_fields;
mod calls;
mod conversions;
mod declarations;
mod deduction;
mod definitions;
mod entities;
mod enums;
mod evaluate;
mod exits;
mod expressions;
mod formats;
mod functions;
mod generics;
mod initializers;
mod instances;
mod intrinsics;
mod literals;
mod members;
mod misuse;
mod names;
mod namespaces;
mod nodes;
mod operators;
mod overloads;
mod patterns;
mod places;
mod records;
mod recursion;
mod resources;
mod scopes;
mod spellings;
mod statements;
mod subobjects;
mod switches;
mod tables;
mod templates;
#[cfg(test)]
pub(crate) mod tests;
mod types;
mod variables;
mod vulkan;

use std::cell::Cell;
use std::mem;

use config::Dialect;
use frontend::arena::List;
use frontend::ast::Ast;
use frontend::{Diagnostic, Span, Symbol};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use stdlib::Scalar;

pub use self::analysis::{Analysis, Declarations, Wanted};
use self::entities::{Position, ScopeId, Viewpoint};
use self::names::BuiltinNames;
use self::scopes::{Depth, LocalNames, NameTable};
use self::tables::CheckerTables;
use crate::{Body, Expr, ExprId, ExprKind, FunctionId, GlobalId, LocalId, Program, Statement, Type};

type Exprs = SmallVec<[ExprId; 8]>;

struct Checker<'a> {
    ast: &'a Ast,
    options: Dialect,
    program: &'a mut Program,
    names: &'a mut NameTable,
    tables: &'a mut CheckerTables,
    context: Context,
    /// The body being built. Outside any, it takes the expressions of array lengths and their like.
    body: Body,
    draft: Draft,
    locals: &'a mut LocalNames,
    builtins: &'a mut BuiltinNames,
    workbench: &'a mut Workbench,
    diagnostics: Vec<Diagnostic>,
    /// Errors in an instance's definition, which stand even if what asked for the instance was tentative.
    lasting_diagnostics: Vec<Diagnostic>,
    suggestions_left: &'a Cell<usize>,
    /// How many expressions, types and lists of declarations are open, across instantiations.
    nesting: u32,
}

/// The bodies that are not being built. Each new one takes the place, and the memory, of the first spare one.
#[derive(Default)]
struct Workbench {
    /// Those that the current body has interrupted, and then emptied ones.
    bodies: Vec<(Body, Draft)>,
    interrupted: usize,
}

/// What is known of the body being built, and is not kept with it.
#[derive(Default)]
struct Draft {
    /// The statements of the blocks that are open, the innermost last.
    statements: Vec<Statement>,
    /// The initialisers that constant expressions may look through.
    const_locals: FxHashMap<LocalId, ExprId>,
    /// The functions whose default arguments are being checked.
    open_defaults: Vec<FunctionId>,
}

/// The checker's place in the program: its scope, and what it is in the middle of.
#[derive(Clone, Copy)]
struct Context {
    scope: ScopeId,
    /// The last place whose declarations are visible.
    position: Position,
    /// Where the use stands that templates are being instantiated for. It decides which of their
    /// specialisations, and which overloads in their arguments' namespaces, they see.
    point_of_use: Position,
    /// The local names up to here belong to a function that was interrupted, and are hidden.
    first_local: Depth,
    /// The local names after this one belong to the innermost block.
    block_start: Depth,
    function: Option<FunctionId>,
    /// The struct whose members are being declared.
    open_struct: Option<Type>,
    /// The `cbuffer` or `tbuffer` whose members are being declared.
    open_buffer: Option<GlobalId>,
    /// How many instantiations led here.
    instantiation_depth: u32,
    /// Whether a name has been looked up that depends on a template's parameter.
    has_named_dependent: bool,
    /// Whether an error here only rules a candidate out.
    is_tentative: bool,
    /// Whether the checker is in the operand of `sizeof` or `decltype`.
    is_unevaluated: bool,
    /// Whether the checker is under a condition that is known to be false.
    is_dead: bool,
    may_break: bool,
    may_continue: bool,
}

impl Default for Context {
    /// At file scope, after every declaration so far.
    fn default() -> Context {
        Context {
            scope: ScopeId::FILE,
            position: Position::END,
            point_of_use: Position::END,
            first_local: Depth::default(),
            block_start: Depth::default(),
            function: None,
            open_struct: None,
            open_buffer: None,
            instantiation_depth: 0,
            has_named_dependent: false,
            is_tentative: false,
            is_unevaluated: false,
            is_dead: false,
            may_break: false,
            may_continue: false,
        }
    }
}

impl Checker<'_> {
    /// Runs `action` at `viewpoint`, outside any function or struct.
    fn at<R>(&mut self, viewpoint: Viewpoint, action: impl FnOnce(&mut Self) -> R) -> R {
        let (outer, first_local) = (self.context, self.locals.depth());
        self.context = Context {
            scope: viewpoint.scope,
            position: viewpoint.position,
            point_of_use: outer.point_of_use,
            first_local,
            block_start: first_local,
            instantiation_depth: outer.instantiation_depth,
            is_tentative: outer.is_tentative,
            ..Context::default()
        };
        let result = action(self);
        self.locals.truncate(first_local);
        self.context = outer;
        result
    }

    /// As [`Checker::at`], in another scope at the current position.
    fn in_scope<R>(&mut self, scope: ScopeId, action: impl FnOnce(&mut Self) -> R) -> R {
        self.at(Viewpoint { scope, position: self.context.position }, action)
    }

    /// Runs `action` on an empty body, which is then dropped: `action` must copy what it wants to keep.
    fn apart<R>(&mut self, action: impl FnOnce(&mut Self) -> R) -> R {
        self.suspend_body();
        let result = action(self);
        self.resume_body();
        result
    }

    fn suspend_body(&mut self) {
        if self.workbench.bodies.len() == self.workbench.interrupted {
            self.workbench.bodies.push(Default::default());
        }
        self.swap_body();
        self.workbench.interrupted += 1;
    }

    fn resume_body(&mut self) {
        if self.context.instantiation_depth > 0 {
            self.tables.instances.growth += self.body.exprs.len();
        }
        self.body.clear();
        self.draft.statements.clear();
        self.draft.const_locals = FxHashMap::default();
        self.workbench.interrupted -= 1;
        self.swap_body();
    }

    fn swap_body(&mut self) {
        let (body, draft) = &mut self.workbench.bodies[self.workbench.interrupted];
        mem::swap(&mut self.body, body);
        mem::swap(&mut self.draft, draft);
    }

    #[inline(always)]
    fn add(&mut self, kind: ExprKind, ty: Type, span: Span) -> ExprId {
        self.body.exprs.push(Expr { kind, ty, span })
    }

    fn constant(&mut self, scalar: Scalar, value: u64, span: Span) -> ExprId {
        self.add(ExprKind::Constant(value), Type::scalar(scalar), span)
    }

    fn ty(&self, expr: ExprId) -> Type {
        self.body.exprs[expr].ty
    }

    fn span(&self, expr: ExprId) -> Span {
        self.body.exprs[expr].span
    }

    fn text(&self, symbol: Symbol) -> &str {
        self.program.symbols.text(symbol)
    }

    fn type_name(&self, ty: Type) -> String {
        self.program.types.name(ty)
    }

    /// The result of a step that has failed for a reason that was reported.
    #[cold]
    fn mistake(&mut self) -> ExprId {
        self.add(ExprKind::Mistake(List::EMPTY), Type::ERROR, Span::NONE)
    }

    fn is_mistake(&self, expr: ExprId) -> bool {
        self.ty(expr) == Type::ERROR
    }

    fn any_mistake(&self, exprs: &[ExprId]) -> bool {
        exprs.iter().any(|&expr| self.is_mistake(expr))
    }

    /// Reports an error, and returns an expression to stand for what is wrong.
    #[cold]
    fn report(&mut self, diagnostic: Diagnostic) -> ExprId {
        let span = diagnostic.span;
        self.diagnostics.push(diagnostic);
        self.add(ExprKind::Mistake(List::EMPTY), Type::ERROR, span)
    }

    #[cold]
    fn error(&mut self, span: Span, message: impl Into<String>) -> ExprId {
        self.report(Diagnostic::error(span, message))
    }

    #[cold]
    fn warn(&mut self, span: Span, name: &'static str, message: impl Into<String>) {
        self.diagnostics.push(Diagnostic::warning(span, name, message));
    }

    /// Reports an error, for a caller that returns an `Option`.
    #[cold]
    fn fail<T>(&mut self, span: Span, message: impl Into<String>) -> Option<T> {
        self.diagnostics.push(Diagnostic::error(span, message));
        None
    }
}
