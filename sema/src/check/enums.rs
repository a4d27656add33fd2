//! Enums and their enumerators.

use frontend::ast::{self, DeclId};
use stdlib::Scalar;

use super::Checker;
use super::entities::{Entity, Position, Sort};
use super::records::integer_scalar;
use crate::{Enumeration, Home, NamedConstant, Type, constant};

impl Checker<'_> {
    pub(super) fn declare_enum(&mut self, decl: DeclId, written: ast::Enum) -> Option<()> {
        let scalar =
            written.underlying.map_or(Some(Scalar::Int), |underlying| self.underlying(underlying))?;
        let earlier = match written.name.and_then(|name| self.bound_here(name.symbol, Sort::Type)) {
            Some(Entity::Type(declared)) if declared.ty.enumeration().is_some() => {
                let scope = self.members_of(declared.ty)?;
                let is_defined = || self.names.names_in(&[scope], Position::END).next().is_some();
                Some(declared.ty).filter(|_| written.enumerators.is_none() || !is_defined())
            }
            _ => None,
        };
        let ty = earlier.unwrap_or_else(|| self.new_enum(decl, written, scalar));
        self.tables.defined.insert(decl, ty);
        let (scope, mut next) = (self.members_of(ty)?, 0);
        for &ast::Enumerator { name, value } in &self.ast[written.enumerators.unwrap_or_default()] {
            let given = value.and_then(|value| self.in_scope(scope, |this| this.integer_constant(value)));
            let bits = constant::integer(scalar, given.map_or(next, |given| given as u64));
            if written.is_scoped {
                self.in_scope(scope, |this| this.bind(name, Entity::Constant(ty, bits)));
            } else {
                self.names.insert(scope, name, Entity::Constant(ty, bits));
                self.bind(name, Entity::Constant(ty, bits));
            }
            let constant =
                NamedConstant { name: name.symbol, home: Home::Type(ty), ty, bits, span: name.span };
            self.program.constants.push(constant);
            next = bits.wrapping_add(1);
        }
        Some(())
    }

    fn underlying(&mut self, written: ast::TypeId) -> Option<Scalar> {
        match self.resolve(written).ty {
            Type::ERROR => Some(Scalar::Int),
            Type::BOOL => Some(Scalar::Bool),
            ty => integer_scalar(ty).or_else(|| {
                let message =
                    format!("an enum must be based on an integer scalar, not `{}`", self.type_name(ty));
                self.fail(self.ast[written].span, message)
            }),
        }
    }

    fn new_enum(&mut self, decl: DeclId, written: ast::Enum, scalar: Scalar) -> Type {
        let (home, span) = (self.home(), written.name.map_or(self.ast[decl].span, |name| name.span));
        let name = self.program.qualifier(home)
            + written.name.map_or("<unnamed enum>", |name| self.text(name.symbol));
        let id =
            self.program.types.enums.push(Enumeration { name, home, is_scoped: written.is_scoped, span });
        let (ty, parent) = (Type::of_enum(id, scalar), self.scope_outliving_locals());
        self.tables.enum_scopes.push(self.names.new_scope(parent));
        if let Some(name) = written.name {
            self.bind(name, Entity::Type(ty.into()));
        }
        ty
    }
}
