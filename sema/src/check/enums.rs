//! Enums. A value of one has the underlying integer type, and which enum it is of is kept beside that.

use frontend::Diagnostic;
use frontend::arena::Arena;
use frontend::ast::{self, DeclId, Name};
use rustc_hash::FxHashMap;
use stdlib::Scalar;

use super::Checker;
use super::names::{Entity, ScopeId};
use super::records::integer_scalar;
use super::types::Declared;
use crate::{EnumId, ExprId, ExprKind, Type, constant};

#[derive(Clone, Default)]
pub struct Enums {
    /// Where each one's enumerators are.
    scopes: Arena<EnumId, ScopeId>,
    marked: FxHashMap<ExprId, Option<EnumId>>,
}

impl Enums {
    pub fn scope(&self, id: EnumId) -> ScopeId {
        self.scopes[id]
    }
}

impl Checker<'_> {
    pub(super) fn declare_enum(&mut self, decl: DeclId, written: ast::Enum) {
        let mut scalar = Scalar::Int;
        if let Some(underlying) = written.underlying {
            let ty = self.resolve(underlying).ty;
            match integer_scalar(ty) {
                Some(given) => scalar = given,
                None if ty == Type::ERROR => {}
                None => {
                    let message =
                        format!("an enum must be based on an integer scalar, not `{}`", self.type_name(ty));
                    self.report(Diagnostic::error(self.ast[underlying].span, message));
                    return;
                }
            }
        }
        let parent = self.scope_outliving_locals();
        let (ty, scope) = (Type::scalar(scalar), self.names.new_scope(parent));
        let enumeration = Some(self.enums.scopes.push(scope));
        let declared = Declared { enumeration, ..ty.into() };
        self.templates.defined.insert(decl, declared);
        if let Some(name) = written.name {
            self.bind(name, Entity::Type(declared));
        }
        let mut next = 0;
        for &ast::Enumerator { name, value } in &self.ast[written.enumerators.unwrap_or_default()] {
            let given = value.and_then(|value| self.in_scope(scope, |this| this.integer_constant(value)));
            next = constant::integer(scalar, given.map_or(next, |given| given as u64));
            self.declare_enumerator(scope, name, Entity::Constant(ty, next, enumeration), written.is_scoped);
            next = next.wrapping_add(1);
        }
    }

    fn declare_enumerator(&mut self, scope: ScopeId, name: Name, entity: Entity, is_scoped: bool) {
        if is_scoped {
            return self.in_scope(scope, |this| this.bind(name, entity));
        }
        self.names.insert(scope, name, entity);
        self.bind(name, entity);
    }

    /// The enum that a value is of.
    pub(super) fn enum_of(&self, value: ExprId) -> Option<EnumId> {
        let program = &self.program;
        match program.exprs[value].kind {
            _ if self.enums.scopes.is_empty() => None,
            _ if self.enums.marked.contains_key(&value) => self.enums.marked[&value],
            ExprKind::Local(local) => program.locals[local].enumeration,
            ExprKind::Global(global) => program.globals[global].variable.enumeration,
            ExprKind::Call { function, .. } => program.functions[function].result.enumeration,
            ExprKind::Field(base, index) => {
                program.types.record(self.ty(base))?.fields[index as usize].enumeration
            }
            ExprKind::Index(part, _)
            | ExprKind::BitField { storage: part, .. }
            | ExprKind::Conditional { then: part, .. } => self.enum_of(part),
            _ => None,
        }
    }

    /// Notes that a constant or a cast is of this enum, or of none.
    pub(super) fn mark_enum(&mut self, value: ExprId, enumeration: Option<EnumId>) -> ExprId {
        if enumeration != self.enum_of(value) {
            self.enums.marked.insert(value, enumeration);
        }
        value
    }
}
