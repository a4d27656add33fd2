//! Synthesises the records of the built-in types, the first time that each is named.
//!
//! ```text
//! Texture2D<T>     { __handle; mips_type mips; }
//! mips_type        { __handle; }
//! mips_slice_type  { __handle; int __level; }
//! ```
//!
//! Their methods stay rows of [`stdlib::METHODS`] until they are called.

use frontend::ast::{Modifiers, Name, TemplateArgument};
use frontend::{Diagnostic, Span};
use stdlib::{Family, Form, Numeric, QueryFlags, ResourceKind, Scalar};

use super::Checker;
use super::entities::{DeclaredType, Entity, FORMATS, FieldAccess, Position, ScopeId};
use super::tables::Completion;
use crate::{ResourceType, Role, Type, TypeKind};

const MAX_CONTROL_POINTS: u32 = 32;

impl Checker<'_> {
    /// The type `kind<arguments>`, whose modifiers are the format of its element.
    pub(super) fn resource_named(
        &mut self,
        kind: &'static ResourceKind,
        arguments: &[TemplateArgument],
        span: Span,
    ) -> Option<DeclaredType> {
        if let Family::Feedback(_) = kind.family {
            return self.feedback_named(kind, arguments, span).map(DeclaredType::from);
        }
        if kind.family == Family::RayQuery {
            return self.query_named(kind, arguments, span).map(DeclaredType::from);
        }
        if kind.family == Family::HitObject && self.options.target.is_vulkan() {
            return self.fail(span, "`dx::HitObject` is not available for SPIR-V");
        }
        let is_counted = kind.shape().is_some_and(|shape| shape.multisampled)
            || matches!(kind.family, Family::Patch { .. });
        let takes_element = !matches!(
            kind.family,
            Family::Raw | Family::Sampler { .. } | Family::AccelerationStructure | Family::HitObject
        );
        let element = match arguments.first() {
            _ if arguments.len() > usize::from(takes_element) + usize::from(is_counted) => {
                return self.fail(span, format!("too many template arguments for `{}`", kind.name));
            }
            Some(&argument) => self.type_argument(argument)?,
            None if kind.is_typed() => Type::of(Scalar::Float, Form::Vector(4)).into(),
            None if takes_element => {
                return self.fail(span, format!("`{0}` needs an element type: `{0}<T>`", kind.name));
            }
            None => DeclaredType::from(Type::VOID),
        };
        let count = match arguments.get(1) {
            Some(&argument) if is_counted => {
                u32::try_from(self.value_argument(argument)?).unwrap_or(u32::MAX)
            }
            _ => 0,
        };
        let resource = ResourceType { kind, element: element.ty, count };
        let ty = match self.tables.resources.get(&resource).copied() {
            Some(known) => known,
            None if takes_element && self.check_element(resource, span).is_none() => return None,
            None => self.synthesise(resource),
        };
        let has_format = kind.is_bound() && element.ty.numeric().is_some();
        Some(DeclaredType {
            ty,
            modifiers: if has_format { element.modifiers & FORMATS } else { Modifiers::empty() },
        })
    }

    fn feedback_named(
        &mut self,
        kind: &'static ResourceKind,
        arguments: &[TemplateArgument],
        span: Span,
    ) -> Option<Type> {
        if self.options.target.is_vulkan() {
            return self.fail(span, "Vulkan has no sampler feedback");
        }
        let count = match *arguments {
            [argument] => self.value_argument(argument)?,
            _ => -1,
        };
        let Ok(count @ 0..=1) = u32::try_from(count) else {
            return self.fail(
                span,
                format!(
                    "`{}` takes `SAMPLER_FEEDBACK_MIN_MIP` or `SAMPLER_FEEDBACK_MIP_REGION_USED`",
                    kind.name
                ),
            );
        };
        Some(self.without_element(kind, count))
    }

    /// The type `RayQuery<flags, query_flags>` with these template arguments.
    fn query_named(
        &mut self,
        kind: &'static ResourceKind,
        arguments: &[TemplateArgument],
        span: Span,
    ) -> Option<Type> {
        let flags: Option<Vec<_>> = arguments.iter().map(|&argument| self.value_argument(argument)).collect();
        let flags: Option<Vec<_>> = flags?.into_iter().map(|flags| u16::try_from(flags).ok()).collect();
        match flags.as_deref() {
            Some(&[ray]) => Some(self.without_element(kind, QueryFlags { ray, query: 0 }.into())),
            Some(&[ray, query]) => Some(self.without_element(kind, QueryFlags { ray, query }.into())),
            _ => self.fail(
                span,
                "`RayQuery` takes a combination of `RAY_FLAG`s, and may take one of `RAYQUERY_FLAG`s",
            ),
        }
    }

    pub(super) fn without_element(&mut self, kind: &'static ResourceKind, count: u32) -> Type {
        let resource = ResourceType { kind, element: Type::VOID, count };
        self.tables.resources.get(&resource).copied().unwrap_or_else(|| self.synthesise(resource))
    }

    /// The type that [`stdlib::Ty::Named`] stands for.
    pub(super) fn builtin_named(&mut self, name: &str) -> Type {
        match (ResourceKind::named(name), stdlib::STRUCTS.iter().find(|row| row.0 == name)) {
            (Some(kind), _) => self.without_element(kind, 0),
            (_, Some(&(name, fields))) => self.predefined_struct(name, fields),
            _ => Type::ERROR,
        }
    }

    /// The struct that a value of type `given` is, or that it holds as a constant buffer, if other shaders can be passed it.
    pub(super) fn passed_struct(&self, given: Type) -> Option<Type> {
        let types = &self.program.types;
        let buffer = types.resource(given).filter(|resource| resource.kind.family == Family::Constant);
        Some(buffer.map_or(given, |buffer| buffer.element))
            .filter(|&ty| crate::interface::is_passable(types, ty))
    }

    fn check_element(&mut self, resource: ResourceType, span: Span) -> Option<()> {
        let ResourceType { kind, element, count } = resource;
        self.require_complete(element, span)?;
        let types = &self.program.types;
        let rule = match (kind.family, element.numeric()) {
            (_, Some(Numeric { form: Form::Matrix(..), .. }) | None) if kind.is_typed() => {
                "a scalar or a vector"
            }
            (_, Some(Numeric { form, .. })) if kind.is_typed() && form.is_long() => "at most four components",
            (_, Some(Numeric { scalar, form }))
                if kind.is_typed() && scalar.bytes() * u32::from(form.count()) > 16 =>
            {
                "at most 16 bytes"
            }
            (Family::Constant, _)
                if types.record(element).is_none_or(|record| record.role != Role::Struct) =>
            {
                "a struct"
            }
            _ if kind.family != Family::Constant && types.holds_resources(element) => {
                "numbers, with no resource among them"
            }
            (Family::Patch { .. }, _) if !(1..=MAX_CONTROL_POINTS).contains(&count) => {
                return self.fail(
                    span,
                    format!("a patch has 1 to {MAX_CONTROL_POINTS} control points: `{}<T, N>`", kind.name),
                );
            }
            _ => return Some(()),
        };
        let message = format!("`{}` cannot hold `{}`", kind.name, self.type_name(element));
        self.report(Diagnostic::error(span, message).help(format!("its element must be {rule}")));
        None
    }

    fn synthesise(&mut self, resource: ResourceType) -> Type {
        let name = self.program.types.resource_name(resource);
        let handle = ("__handle", self.program.types.intern(TypeKind::Handle(resource)));
        let fields = match (resource.kind.family, resource.kind.levels_field()) {
            (Family::RayQuery, _) => vec![("__query", Type::UINT)],
            (Family::HitObject, _) => vec![("__hit", Type::UINT)],
            (Family::Stream(_), _) => vec![("__stream", Type::UINT)],
            (Family::Patch { .. }, _) => {
                vec![(
                    "__points",
                    self.program.types.intern(TypeKind::Array(resource.element, Some(resource.count))),
                )]
            }
            (_, None) => vec![handle],
            (_, Some(field)) => {
                let slice_fields = [handle, ("__level", Type::INT)];
                let slice = self.builtin_record(
                    format!("{name}::{field}_slice_type"),
                    Role::Slice(resource),
                    &slice_fields,
                );
                let levels =
                    self.builtin_record(format!("{name}::{field}_type"), Role::Levels(resource), &[handle]);
                self.tables.slices.insert(levels, slice);
                vec![handle, (field, levels)]
            }
        };
        let ty = self.builtin_record(name, Role::Resource(resource), &fields);
        self.tables.resources.insert(resource, ty);
        ty
    }

    pub(super) fn predefined_struct(&mut self, name: &'static str, fields: &[(&str, Numeric)]) -> Type {
        if let Some(&known) = self.tables.predefined.get(name) {
            return known;
        }
        let fields: Vec<(&str, Type)> =
            fields.iter().map(|&(name, numeric)| (name, numeric.into())).collect();
        let ty = self.builtin_record(name.into(), Role::Struct, &fields);
        self.tables.predefined.insert(name, ty);
        ty
    }

    /// Makes a record of a built-in type. The program cannot name the fields that begin with `__`.
    pub(super) fn builtin_record(&mut self, name: String, role: Role, fields: &[(&str, Type)]) -> Type {
        let (id, owner) = self.new_record(name, role, ScopeId::FILE, Span::NONE);
        for &(text, ty) in fields {
            let symbol = self.program.symbols.intern(text);
            let index = self.add_field(id, self.plain_variable(symbol, ty, Span::NONE));
            if !text.starts_with("__") {
                let field = Entity::Field(FieldAccess { owner, index, ty, bits: None });
                self.names.insert(self.tables.records[id].scope, Name { symbol, span: Span::NONE }, field);
            }
        }
        self.tables.records[id].completion = Completion::Complete(Position::START);
        owner
    }
}
