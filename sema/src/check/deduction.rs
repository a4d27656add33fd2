//! Deduces template arguments, by laying the syntax of a parameter's type over an argument's type.

use frontend::Span;
use frontend::arena::List;
use frontend::ast::{self, BaseType, DeclId, DeclKind, Modifiers, TemplateArgument};

use super::Checker;
use super::names::Builtin;
use super::templates::{Argument, Arguments, Deduced, Generic, TemplateId};
use super::types::Declared;
use crate::{Type, TypeKind};

impl Checker<'_> {
    /// The index of the parameter that `pattern` is, with nothing around it.
    fn parameter_named(&self, generic: Generic, pattern: TemplateArgument) -> Option<usize> {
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

    /// The candidates whose patterns match `arguments`, each with its own arguments, the least open first.
    pub(super) fn matching(
        &mut self,
        template: TemplateId,
        candidates: &[(Generic, List<TemplateArgument>)],
        arguments: &[Argument],
    ) -> Vec<(Generic, Arguments)> {
        let (primary, mut matches) = (self.templates.all[template].primary, Vec::new());
        for &(generic, patterns) in candidates {
            let mut deduced = Deduced::from_elem(None, generic.parameters.len());
            self.deduce_all(generic, &self.ast[patterns], arguments, &mut deduced);
            let Some(own) = deduced.into_iter().collect::<Option<Arguments>>() else { continue };
            // Deduction only proposes: the patterns must give the arguments back.
            let scope = self.bind_parameters(generic, &own);
            let again = self.quietly(|this| {
                let explicit =
                    this.in_scope(scope, |this| this.explicit_arguments(primary, patterns, Span::NONE))?;
                this.complete(template, explicit, Span::NONE)
            });
            let is_bare = |&&pattern: &&TemplateArgument| self.parameter_named(generic, pattern).is_some();
            let openness = (self.ast[patterns].iter().filter(is_bare).count(), own.len());
            if again.as_deref() == Some(arguments) {
                matches.push((openness, (generic, own)));
            }
        }
        matches.sort_by_key(|&(openness, _)| openness);
        matches.into_iter().map(|(_, found)| found).collect()
    }

    /// How many of a function template's parameters are a bare template parameter, which match anything.
    pub(super) fn openness(&self, template: TemplateId) -> usize {
        let generic = self.templates.all[template].primary;
        let is_bare = |&&decl: &&DeclId| match self.ast[decl].kind {
            DeclKind::Variable(parameter) => {
                self.parameter_named(generic, TemplateArgument::Type(parameter.ty)).is_some()
            }
            _ => false,
        };
        self.function_of(generic)
            .map_or(0, |function| self.ast[function.parameters].iter().filter(is_bare).count())
    }

    fn deduce_all(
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
        let (TemplateArgument::Type(pattern), Argument::Type(Declared { mut ty, enumeration, .. })) =
            (pattern, actual)
        else {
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
        if let Some(index) = self.parameter_at(generic, pattern.base) {
            deduced[index].get_or_insert(Argument::Type(Declared { enumeration, ..ty.into() }));
            return Some(());
        }
        let BaseType::Named(path) = pattern.base else { return None };
        let ast::Segment { name, arguments } = self.ast.last(path);
        let actual: Arguments = match (ty.numeric(), self.program.types.resource(ty)) {
            (Some(numeric), _) => {
                let (scalar, (rows, columns)) =
                    (Argument::Type(Type::scalar(numeric.scalar).into()), numeric.form.size());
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
                    Argument::Type(Declared {
                        modifiers: norm.unwrap_or_default(),
                        ..resource.element.into()
                    }),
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
