//! Deduces template arguments, by laying the syntax of a parameter's type over an argument's type.

use frontend::ast::{self, BaseType, Modifiers, TemplateArgument};

use super::Checker;
use super::names::Builtin;
use super::templates::{Argument, Arguments, Deduced, Generic};
use crate::{Type, TypeKind};

impl Checker<'_> {
    /// The index of the parameter that `pattern` is, with nothing around it.
    pub(super) fn parameter_named(&self, generic: Generic, pattern: TemplateArgument) -> Option<usize> {
        let ast = self.ast;
        match pattern {
            TemplateArgument::Type(ty) if ast[ty].dimensions.is_empty() => {
                self.parameter_at(generic, ast[ty].base)
            }
            TemplateArgument::Value(value) => match ast[value].kind {
                ast::ExprKind::Path(path) => self.parameter_at(generic, BaseType::Named(path)),
                _ => None,
            },
            TemplateArgument::Type(_) => None,
        }
    }

    fn parameter_at(&self, generic: Generic, base: BaseType) -> Option<usize> {
        let BaseType::Named(path) = base else { return None };
        let symbol = self.ast.simple_name(path)?.symbol;
        self.ast[generic.parameters].iter().position(|parameter| parameter.name.symbol == symbol)
    }

    pub(super) fn deduce_all(
        &mut self,
        generic: Generic,
        patterns: &[TemplateArgument],
        actual: &[Argument],
        deduced: &mut Deduced,
    ) {
        for (&pattern, &actual) in patterns.iter().zip(actual) {
            self.deduce(generic, pattern, actual, deduced);
        }
    }

    /// Fills the parameters that `pattern` names with the parts of `actual` that stand in their places.
    pub(super) fn deduce(
        &mut self,
        generic: Generic,
        pattern: TemplateArgument,
        actual: Argument,
        deduced: &mut Deduced,
    ) -> Option<()> {
        if let Some(index) = self.parameter_named(generic, pattern) {
            deduced[index].get_or_insert(actual);
            return Some(());
        }
        let (TemplateArgument::Type(pattern), Argument::Type(mut ty, _)) = (pattern, actual) else {
            return None;
        };
        let pattern = &self.ast[pattern];
        for &dimension in &self.ast[pattern.dimensions] {
            let TypeKind::Array(element, length) = self.program.types.kind(ty) else { return None };
            if let (Some(dimension), Some(length)) = (dimension, length) {
                self.deduce(
                    generic,
                    TemplateArgument::Value(dimension),
                    Argument::Value(length.into()),
                    deduced,
                );
            }
            ty = element;
        }
        let plain = |ty| Argument::Type(ty, Modifiers::empty());
        if let Some(index) = self.parameter_at(generic, pattern.base) {
            deduced[index].get_or_insert(plain(ty));
            return Some(());
        }
        let BaseType::Named(path) = pattern.base else { return None };
        let ast::Segment { name, arguments } = self.ast.last(path);
        let actual: Arguments = match (ty.numeric(), self.program.types.resource(ty)) {
            (Some(numeric), _) => {
                let (scalar, (rows, columns)) = (plain(Type::scalar(numeric.scalar)), numeric.form.size());
                let [rows, columns] = [rows, columns].map(|size| Argument::Value(size.into()));
                match (self.text(name.symbol), numeric.form) {
                    ("vector", stdlib::Form::Vector(_)) => [scalar, columns][..].into(),
                    ("matrix", stdlib::Form::Matrix(..)) => [scalar, rows, columns].into(),
                    _ => return None,
                }
            }
            (_, Some(resource)) if matches!(self.builtin(name.symbol), Builtin::Resource(_)) => {
                let norm = resource.norm.map(|norm| {
                    if norm == crate::Norm::Signed { Modifiers::SNORM } else { Modifiers::UNORM }
                });
                [
                    Argument::Type(resource.element, norm.unwrap_or_default()),
                    Argument::Value(resource.count.into()),
                ][..]
                    .into()
            }
            _ => self.facts(ty)?.instance.as_ref()?.1.clone(),
        };
        self.deduce_all(generic, &self.ast[arguments?], &actual, deduced);
        Some(())
    }
}
