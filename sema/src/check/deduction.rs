//! Deduces template arguments, by laying the [`Pattern`] of what was written over what is given.

use frontend::arena::List;
use frontend::ast::{self, BaseType, DeclKind, Modifiers, Path, TemplateArgument};
use frontend::{Span, Symbol};
use stdlib::{Family, Form, QueryFlags};

use super::Checker;
use super::entities::{Actual, Actuals, DeclaredType, Deduced, Entity, Generic, Sort, TemplateId};
use super::names::Builtin;
use super::patterns::{Head, Pattern, is_more_specialized};
use super::spellings::reformed;
use super::tables::SpecializedDecl;
use crate::{Type, TypeKind};

/// How many alias templates, one inside the other, a pattern looks through.
const MAX_ALIASES: u32 = 6;

const QUALIFIERS: Modifiers = Modifiers::CONST.union(Modifiers::VOLATILE);

/// What the names of template parameters stand for in a pattern.
struct Substitution {
    parameters: Vec<(Symbol, Pattern)>,
    /// How many aliases have been entered.
    aliases: u32,
}

impl Substitution {
    fn get(&self, symbol: Symbol) -> Option<&Pattern> {
        self.parameters.iter().find(|parameter| parameter.0 == symbol).map(|parameter| &parameter.1)
    }
}

impl Checker<'_> {
    /// The patterns of types and values that were written in `generic`.
    pub(super) fn patterns(&mut self, generic: Generic, written: &[TemplateArgument]) -> Vec<Pattern> {
        let symbols = self.ast[generic.parameters].iter().map(|parameter| parameter.name.symbol);
        let names =
            Substitution { parameters: symbols.zip((0..).map(Pattern::Parameter)).collect(), aliases: 0 };
        self.at(generic.viewpoint, |this| {
            written.iter().map(|&written| this.pattern(written, &names)).collect()
        })
    }

    fn pattern(&mut self, written: TemplateArgument, names: &Substitution) -> Pattern {
        let ast = self.ast;
        let ty = match written {
            TemplateArgument::Type(ty) => ast[ty],
            TemplateArgument::Value(value) => {
                return match ast[value].kind {
                    ast::ExprKind::Path(path) => self.path_pattern(path, names),
                    ast::ExprKind::Literal(_) => Pattern::Fixed,
                    _ => Pattern::Opaque,
                };
            }
        };
        let mut pattern = match ty.base {
            BaseType::Named(path) => self.path_pattern(path, names),
            BaseType::Defined(_) => Pattern::Fixed,
            BaseType::Of(_) => Pattern::Opaque,
        };
        for dimension in ast[ty.dimensions].iter().rev() {
            let length =
                dimension.map(|length| Box::new(self.pattern(TemplateArgument::Value(length), names)));
            pattern = Pattern::Array(Box::new(pattern), length);
        }
        match ty.modifiers & QUALIFIERS {
            qualifiers if qualifiers.is_empty() || pattern == Pattern::Fixed => pattern,
            qualifiers => Pattern::Qualified(qualifiers, Box::new(pattern)),
        }
    }

    fn path_pattern(&mut self, path: Path, names: &Substitution) -> Pattern {
        let ast = self.ast;
        let (last, first) = (ast.last(path), ast[path.segments][0]);
        let parameter = names.get(first.name.symbol).filter(|_| !path.is_global);
        if let Some(qualifier) = path.qualifier()
            && (parameter.is_some()
                || ast[qualifier.segments].iter().any(|segment| segment.arguments.is_some()))
        {
            return Pattern::Opaque;
        }
        let Some(written) = last.arguments else { return parameter.cloned().unwrap_or(Pattern::Fixed) };
        let arguments: Vec<Pattern> =
            ast[written].iter().map(|&written| self.pattern(written, names)).collect();
        let head = match parameter {
            Some(&Pattern::Parameter(index)) => Some(Head::Parameter(index)),
            Some(_) => None,
            None if arguments.iter().all(|argument| *argument == Pattern::Fixed) => return Pattern::Fixed,
            None => self.head(path),
        };
        match head {
            Some(Head::Struct(template)) => self.template_pattern(template, arguments, names.aliases),
            Some(head) => Pattern::Instance(head, arguments),
            None => Pattern::Opaque,
        }
    }

    fn head(&mut self, path: Path) -> Option<Head> {
        let (name, qualifier) = (self.ast.last(path).name, self.tentatively(|this| this.qualifier(path))?);
        if let Some(entity) = self.tentatively(|this| Some(this.find_name(qualifier, name, Sort::Type)))? {
            return self.as_template(entity).map(Head::Struct);
        }
        let symbol = self.qualified_builtin(qualifier, name).unwrap_or(name).symbol;
        match (self.builtin(symbol), self.text(symbol)) {
            (Builtin::Resource(kind), _) => Some(Head::Resource(kind)),
            (_, "vector") => Some(Head::Vector),
            (_, "matrix") => Some(Head::Matrix),
            (_, name) => stdlib::VulkanTemplate::named(name).map(Head::Vulkan),
        }
    }

    /// The pattern of an instance of `template`. An alias has that of the type that it stands for.
    fn template_pattern(&mut self, template: TemplateId, arguments: Vec<Pattern>, aliases: u32) -> Pattern {
        let generic = self.tables.templates[template].primary;
        match self.ast[generic.decl].kind {
            DeclKind::Alias { .. } if aliases == MAX_ALIASES => Pattern::Opaque,
            DeclKind::Alias { ty, .. } => {
                let symbols = self.ast[generic.parameters].iter().map(|parameter| parameter.name.symbol);
                let arguments = arguments.into_iter().chain(std::iter::repeat(Pattern::Opaque));
                let names =
                    Substitution { parameters: symbols.zip(arguments).collect(), aliases: aliases + 1 };
                self.at(generic.viewpoint, |this| this.pattern(TemplateArgument::Type(ty), &names))
            }
            _ => Pattern::Instance(Head::Struct(template), arguments),
        }
    }

    pub(super) fn specialization(
        &mut self,
        generic: Generic,
        arguments: List<TemplateArgument>,
    ) -> SpecializedDecl {
        SpecializedDecl { generic, arguments, patterns: self.patterns(generic, &self.ast[arguments]).into() }
    }

    /// The candidates that match `actuals`, each with its own arguments. None is more specialised than the first.
    pub(super) fn matching(
        &mut self,
        template: TemplateId,
        candidates: Vec<SpecializedDecl>,
        actuals: &[Actual],
    ) -> Vec<(SpecializedDecl, Actuals)> {
        let mut matches: Vec<(SpecializedDecl, Actuals)> = Vec::new();
        for candidate in candidates {
            let Some(own) = self.match_one(template, &candidate, actuals) else { continue };
            let is_best = matches
                .first()
                .is_some_and(|best| is_more_specialized(&candidate.patterns, &best.0.patterns));
            matches.insert(if is_best { 0 } else { matches.len() }, (candidate, own));
        }
        matches
    }

    fn match_one(
        &mut self,
        template: TemplateId,
        candidate: &SpecializedDecl,
        actuals: &[Actual],
    ) -> Option<Actuals> {
        let mut deduced = Deduced::from_elem(None, candidate.generic.parameters.len());
        self.deduce_all(&candidate.patterns, actuals, &mut deduced)?;
        let own = deduced.into_iter().collect::<Option<Actuals>>()?;
        // Deduction only proposes: what was written must give the arguments back.
        let again = self.tentatively(|this| {
            let viewpoint = this.bind_parameters(candidate.generic, &own);
            this.at(viewpoint, |this| this.actuals(template, candidate.arguments, Span::NONE))
        })?;
        (again[..] == *actuals).then_some(own)
    }

    fn deduce_all(&mut self, patterns: &[Pattern], actuals: &[Actual], deduced: &mut Deduced) -> Option<()> {
        patterns.iter().zip(actuals).try_for_each(|(pattern, &actual)| self.deduce(pattern, actual, deduced))
    }

    /// Deduces from a function's argument, which may be of a struct that derives from the pattern.
    pub(super) fn deduce_from_argument(
        &mut self,
        pattern: &Pattern,
        ty: Type,
        deduced: &mut Deduced,
    ) -> Option<()> {
        let mut attempt = deduced.clone();
        if self.deduce(pattern, Actual::Type(ty.into()), &mut attempt).is_some() {
            *deduced = attempt;
            return Some(());
        }
        let bases = self.bases(ty);
        let mut bases = bases.into_iter().filter(|_| matches!(pattern, Pattern::Instance(..)));
        bases.find_map(|base| self.deduce_from_argument(pattern, base, deduced))
    }

    /// Fills the open parameters that `pattern` reveals with the parts of `actual` that stand in their places.
    /// `None` if the two have different shapes.
    fn deduce(&mut self, pattern: &Pattern, actual: Actual, deduced: &mut Deduced) -> Option<()> {
        match (pattern, actual) {
            (Pattern::Fixed | Pattern::Opaque, _) => {}
            (&Pattern::Parameter(index), _) => _ = deduced[index].get_or_insert(actual),
            (Pattern::Qualified(wanted, inner), Actual::Type(DeclaredType { ty, modifiers })) => {
                let rest = modifiers.contains(*wanted).then_some(modifiers - *wanted)?;
                self.deduce(inner, Actual::Type(DeclaredType { ty, modifiers: rest }), deduced)?;
            }
            (Pattern::Array(element, length), Actual::Type(declared)) => {
                let TypeKind::Array(ty, given) = self.program.types.kind(declared.ty) else { return None };
                if let (Some(length), Some(given)) = (length, given) {
                    self.deduce(length, Actual::Value(given.into()), deduced)?;
                }
                self.deduce(element, Actual::Type(DeclaredType { ty, ..declared }), deduced)?;
            }
            (Pattern::Instance(head, arguments), Actual::Type(declared)) => {
                let (given, actuals) = self.as_instance(declared.ty)?;
                match (*head, given) {
                    (Head::Parameter(index), Head::Struct(template)) => {
                        deduced[index].get_or_insert(Actual::Template(template));
                    }
                    _ if *head == given => {}
                    _ => return None,
                }
                self.deduce_all(arguments, &actuals, deduced)?;
            }
            _ => return None,
        }
        Some(())
    }

    /// The template that `ty` is an instance of, built in or not, and the arguments.
    pub(super) fn as_instance(&self, ty: Type) -> Option<(Head, Actuals)> {
        if let Some(numeric) = ty.numeric() {
            let scalar = Actual::Type(reformed(ty, Form::Scalar).into());
            return match numeric.form {
                Form::Scalar => None,
                Form::Vector(width) => Some((Head::Vector, [scalar, Actual::Value(width.into())][..].into())),
                Form::Matrix(rows, columns) => Some((
                    Head::Matrix,
                    [scalar, Actual::Value(rows.into()), Actual::Value(columns.into())].into(),
                )),
            };
        }
        if let Some((template, actuals)) = self.tables.vulkan_arguments.get(&ty) {
            return Some((Head::Vulkan(*template), actuals.clone()));
        }
        let Some(resource) = self.program.types.resource(ty) else {
            return self
                .facts(ty)?
                .instance
                .clone()
                .map(|(template, actuals)| (Head::Struct(template), actuals));
        };
        let element = Actual::Type(resource.element.into());
        let count = Actual::Value(resource.count.into());
        let actuals: &[Actual] = match resource.kind.family {
            Family::RayQuery => {
                let QueryFlags { ray, query } = resource.count.into();
                &[Actual::Value(ray.into()), Actual::Value(query.into())]
            }
            Family::Feedback(_) => &[count],
            _ => &[element, count],
        };
        Some((Head::Resource(resource.kind), actuals.into()))
    }

    /// The struct or alias template that a name stands for. Inside an instance, its own name does too.
    pub(super) fn as_template(&self, entity: Entity) -> Option<TemplateId> {
        match entity {
            Entity::Template(template) => Some(template),
            Entity::Type(declared) => Some(self.facts(declared.ty)?.instance.as_ref()?.0),
            _ => None,
        }
    }
}
