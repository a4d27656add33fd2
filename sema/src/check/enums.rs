//! Enums and their enumerators.

use std::ops::RangeInclusive;

use frontend::ast::{self, DeclId, Name};
use stdlib::Scalar;

use super::Checker;
use super::entities::{Entity, Position, Sort};
use super::records::integer_scalar;
use crate::{Enumeration, Home, NamedConstant, Type, constant};

/// The numbers that 32 bits can hold, with a sign or without.
const WORD: RangeInclusive<i64> = i32::MIN as i64..=u32::MAX as i64;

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
        let has_base = written.underlying.is_some() || written.is_scoped;
        let (id, scope, mut next) = (ty.enumeration()?, self.members_of(ty)?, 0);
        let (first, mut declared) = (self.program.constants.len(), ty);
        self.program.types.enums[id].is_unsigned = !has_base;
        let enumerators = &self.ast[written.enumerators.unwrap_or_default()];
        for &ast::Enumerator { name, value } in enumerators {
            let given = value.and_then(|value| self.in_scope(scope, |this| this.integer_constant(value)));
            let number = given.unwrap_or(next);
            self.program.types.enums[id].is_unsigned &= number >= 0;
            if !has_base && !WORD.contains(&number) {
                declared = Type::of_enum(id, Scalar::Int64);
            }
            let bits = constant::integer(integer_scalar(declared).unwrap_or(scalar), number as u64);
            if written.is_scoped {
                self.in_scope(scope, |this| this.bind(name, Entity::Constant(declared, bits)));
            } else {
                self.names.insert(scope, name, Entity::Constant(declared, bits));
                self.bind(name, Entity::Constant(declared, bits));
            }
            let (symbol, home) = (name.symbol, Home::Type(declared));
            let constant = NamedConstant { name: symbol, home, ty: declared, bits, span: name.span };
            self.program.constants.push(constant);
            next = number.wrapping_add(1);
        }
        if declared != ty {
            self.widen_enum(decl, written, first, [ty, declared]);
        }
        Some(())
    }

    /// Gives an enum that turned out to need 64 bits the type `wide`, and so too those of its enumerators that were
    /// declared as `narrow`. They are among the program's constants from `first` on.
    fn widen_enum(&mut self, decl: DeclId, written: ast::Enum, first: usize, [narrow, wide]: [Type; 2]) {
        let Some(scope) = self.members_of(wide) else { return };
        self.tables.defined.insert(decl, wide);
        written.name.into_iter().for_each(|name| self.rebind(name, Entity::Type(wide.into())));
        let scalar = integer_scalar(self.program.types.as_stored(narrow)).unwrap_or(Scalar::Int);
        for index in first..self.program.constants.len() {
            let constant = &mut self.program.constants[index];
            if constant.ty == narrow {
                let bits = constant::convert(scalar, Scalar::Int64, constant::integer(scalar, constant.bits));
                *constant = NamedConstant { home: Home::Type(wide), ty: wide, bits, ..*constant };
                let name = Name { symbol: constant.name, span: constant.span };
                self.names.insert(scope, name, Entity::Constant(wide, bits));
                self.rebind(name, Entity::Constant(wide, bits));
            }
        }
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
        let enumeration = Enumeration { name, home, is_scoped: written.is_scoped, is_unsigned: false, span };
        let id = self.program.types.enums.push(enumeration);
        let (ty, parent) = (Type::of_enum(id, scalar), self.scope_outliving_locals());
        self.tables.enum_scopes.push(self.names.new_scope(parent));
        if let Some(name) = written.name {
            self.bind(name, Entity::Type(ty.into()));
        }
        ty
    }
}
