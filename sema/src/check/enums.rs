//! Enums and their enumerators.

use frontend::ast::{self, DeclId, Name};
use stdlib::Scalar;

use super::Checker;
use super::conversions::combine;
use super::entities::{Entity, Position, ScopeId, Sort};
use super::records::integer_scalar;
use crate::{Enumeration, ExprId, Home, NamedConstant, Type, constant};

/// An enumerator's number, which may be any `int64_t` or `uint64_t`.
type Number = i128;

/// The scalar of an enum that names no base: as in C++, the first of these that holds all its numbers.
fn holding_scalar(numbers: impl Iterator<Item = Number> + Clone) -> Scalar {
    let holds = |&scalar: &Scalar| numbers.clone().all(|number| number_of(scalar, number as u64) == number);
    [Scalar::Int, Scalar::Uint, Scalar::Int64].into_iter().find(holds).unwrap_or(Scalar::Uint64)
}

/// The number that `bits` wrap to in the type `scalar`.
fn number_of(scalar: Scalar, bits: u64) -> Number {
    let bits = constant::integer(scalar, bits);
    if scalar.is_signed() { (bits as i64).into() } else { bits.into() }
}

/// The scalar that an operand of the numeric type `own` brings to an operation with an `other`. As under DXC, an
/// enum has neither a sign nor a width beside another type. Unlike there, one of 64 bits keeps them.
pub fn scalar_beside(own: Type, other: Type) -> Scalar {
    let [scalar, other_scalar] = [own, other].map(|ty| ty.numeric().map_or(Scalar::Int, |it| it.scalar));
    match other_scalar {
        _ if own == other || own.enumeration().is_none() || scalar.bits() == 64 => scalar,
        _ if other.enumeration().is_some() || other_scalar == Scalar::Bool => Scalar::Int,
        _ => other_scalar.concrete(),
    }
}

/// The scalar in which operands of two numeric types meet.
pub fn common_scalar(a: Type, b: Type) -> Scalar {
    combine(scalar_beside(a, b), scalar_beside(b, a))
}

impl Checker<'_> {
    /// Gives the result of arithmetic on the enum `ty` alone that type, so that it too yields to another. An enum that
    /// is unsigned only by its values cannot hold a negative result.
    pub(super) fn keep_enum(&mut self, result: ExprId, ty: Type) -> ExprId {
        let holds = ty.enumeration().is_some_and(|id| !self.program.types.enums[id].is_unsigned);
        if holds && self.ty(result).numeric() == ty.numeric() { self.cast(result, ty) } else { result }
    }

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
        let (id, scope) = (ty.enumeration()?, self.members_of(ty)?);
        let has_base = written.underlying.is_some() || written.is_scoped;
        let enumerators = self.enumerators(written, scope, has_base.then_some(ty));
        let numbers = enumerators.iter().map(|&(_, number)| number);
        self.program.types.enums[id].is_unsigned = !has_base && numbers.clone().all(|number| number >= 0);
        let scalar = if has_base { ty.numeric()?.scalar } else { holding_scalar(numbers) };
        let declared = Type::of_enum(id, scalar);
        if declared != ty {
            self.tables.defined.insert(decl, declared);
            written.name.into_iter().for_each(|name| self.rebind(name, Entity::Type(declared.into())));
        }
        for (name, number) in enumerators {
            let bits = constant::integer(scalar, number as u64);
            if !has_base {
                self.names.insert(scope, name, Entity::Constant(declared, bits));
                self.rebind(name, Entity::Constant(declared, bits));
            }
            let (symbol, home) = (name.symbol, Home::Type(declared));
            self.program.constants.push(NamedConstant {
                name: symbol,
                home,
                ty: declared,
                bits,
                span: name.span,
            });
        }
        Some(())
    }

    /// Declares the enumerators of the enum whose members are in `scope`, and gives their numbers. They have the type
    /// `based`, or if the enum names no base, that of their initialisers until the list ends.
    fn enumerators(
        &mut self,
        written: ast::Enum,
        scope: ScopeId,
        based: Option<Type>,
    ) -> Vec<(Name, Number)> {
        let (mut enumerators, mut scalar, mut next) = (Vec::new(), Scalar::Int, 0);
        for &ast::Enumerator { name, value } in &self.ast[written.enumerators.unwrap_or_default()] {
            let given = self.in_scope(scope, |this| {
                let value = this.expression(value?);
                let bits = this.require_integer(value)? as u64;
                Some((integer_scalar(this.ty(value)).unwrap_or(Scalar::Int), bits))
            });
            if let Some((own, bits)) = given {
                (scalar, next) = (own, number_of(own, bits));
            } else if number_of(scalar, next as u64) != next {
                scalar = holding_scalar([next].into_iter());
            }
            let ty = based.unwrap_or(Type::scalar(scalar));
            let entity = Entity::Constant(
                ty,
                constant::integer(ty.numeric().map_or(scalar, |it| it.scalar), next as u64),
            );
            if written.is_scoped {
                self.in_scope(scope, |this| this.bind(name, entity));
            } else {
                self.names.insert(scope, name, entity);
                self.bind(name, entity);
            }
            enumerators.push((name, next));
            next += 1;
        }
        enumerators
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
