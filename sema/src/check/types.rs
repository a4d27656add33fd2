//! Type expressions to types.

use frontend::Span;
use frontend::ast::{self, BaseType, DeclKind, MatrixOrder, Modifiers, Path, Segment, TemplateArgument};
use stdlib::{Form, Numeric, Scalar, ShaderModel};

use super::Checker;
use super::entities::{DeclaredType, Entity, FORMATS, ORDERS, Sort};
use super::names::Builtin;
use super::spellings::reformed;
use super::tables::Completion;
use crate::{Record, Type, TypeKind, Variable};

/// The first shader model with vectors of more than four components.
const LONG_VECTORS: ShaderModel = ShaderModel(9);

/// The most scalars that one type may hold.
pub const MAX_SCALARS: u64 = 1 << 26;

/// The modifiers that a `typedef` or a template argument passes on.
const STICKY: Modifiers = Modifiers::CONST
    .union(Modifiers::VOLATILE)
    .union(Modifiers::REFERENCE)
    .union(FORMATS)
    .union(Modifiers::GLOBALLYCOHERENT)
    .union(Modifiers::REORDERCOHERENT)
    .union(Modifiers::PRECISE);

impl Checker<'_> {
    pub(super) fn resolve(&mut self, id: ast::TypeId) -> DeclaredType {
        self.nesting += 1;
        let declared = self.try_resolve(id);
        self.nesting -= 1;
        declared.unwrap_or(Type::ERROR.into())
    }

    fn try_resolve(&mut self, id: ast::TypeId) -> Option<DeclaredType> {
        let ast = self.ast;
        let written = &ast[id];
        let mut declared = match written.base {
            BaseType::Named(path) => {
                let entity = self.find_path(path, Sort::Type)?;
                self.type_named(path, entity)?
            }
            BaseType::Defined(decl) => match ast[decl].kind {
                // The first mention of a struct declares it.
                DeclKind::Struct(mention @ ast::Struct { name: Some(path), members: None, .. }) => {
                    if self.find_path(path, Sort::Type)?.is_none() {
                        self.declare_struct(decl, mention);
                    }
                    let entity = self.find_path(path, Sort::Type)?;
                    self.type_named(path, entity)?
                }
                _ => (*self.tables.defined.get(&decl)?).into(),
            },
            BaseType::Of(value) => self.type_of(value),
        };
        if declared.ty == Type::ERROR {
            return None;
        }
        declared.modifiers &= STICKY;
        if !written.modifiers.is_empty() {
            self.apply_modifiers(&mut declared, written)?;
        }
        if let (Some(order), false) = (written.pack_matrix, declared.modifiers.intersects(ORDERS)) {
            declared.modifiers |= match order {
                _ if !self.is_matrices(declared.ty) => Modifiers::empty(),
                MatrixOrder::RowMajor => Modifiers::ROW_MAJOR,
                MatrixOrder::ColumnMajor => Modifiers::COLUMN_MAJOR,
            };
        }
        if !written.dimensions.is_empty()
            && declared.modifiers.contains(Modifiers::REFERENCE)
            && self.context.is_tentative
        {
            return self.fail(written.span, "an array cannot hold references");
        }
        for &dimension in ast[written.dimensions].iter().rev() {
            let length = match dimension {
                Some(length) => Some(self.array_length(length)?),
                None => None,
            };
            declared.ty = self.array_of(declared.ty, length, written.span)?;
        }
        Some(declared)
    }

    fn is_matrices(&self, ty: Type) -> bool {
        matches!(self.program.types.innermost(ty).numeric(), Some(Numeric { form: Form::Matrix(..), .. }))
    }

    fn apply_modifiers(&mut self, declared: &mut DeclaredType, written: &ast::Type) -> Option<()> {
        let modifiers = written.modifiers;
        if modifiers.intersects(ORDERS) {
            if modifiers.contains(ORDERS) || !self.is_matrices(declared.ty) {
                return self.fail(
                    written.span,
                    "one of `row_major` and `column_major` may be given, and only for a matrix",
                );
            }
            declared.modifiers -= ORDERS;
        }
        if modifiers.contains(Modifiers::UNSIGNED) {
            let Some(Numeric { scalar, form }) =
                declared.ty.numeric().filter(|numeric| numeric.scalar.is_integer())
            else {
                return self
                    .fail(written.span, format!("`{}` cannot be `unsigned`", self.type_name(declared.ty)));
            };
            declared.ty = Type::of(scalar.unsigned(), form);
        }
        let is_for_element = modifiers.intersects(FORMATS) && self.program.types.holds_resources(declared.ty);
        declared.modifiers |= if is_for_element { modifiers - FORMATS } else { modifiers };
        Some(())
    }

    /// The type of a field. As under DXC, a matrix that depends on a template's parameter takes its order from neither
    /// the argument nor `#pragma pack_matrix`.
    pub(super) fn resolve_field(&mut self, written: ast::TypeId) -> DeclaredType {
        let had_named_dependent = std::mem::take(&mut self.context.has_named_dependent);
        let mut declared = self.resolve(written);
        if self.context.has_named_dependent && self.is_matrices(declared.ty) {
            declared.modifiers -= ORDERS - self.ast[written].modifiers;
        }
        self.context.has_named_dependent |= had_named_dependent;
        declared
    }

    pub(super) fn order(&self, declared: DeclaredType) -> MatrixOrder {
        match declared.modifiers & ORDERS {
            Modifiers::ROW_MAJOR => MatrixOrder::RowMajor,
            Modifiers::COLUMN_MAJOR => MatrixOrder::ColumnMajor,
            _ => self.options.matrix_order,
        }
    }

    fn array_length(&mut self, length: ast::ExprId) -> Option<u32> {
        match u32::try_from(self.integer_constant(length)?) {
            Ok(length) if length > 0 => Some(length),
            _ => self.fail(self.ast[length].span, "an array's length must be positive and fit 32 bits"),
        }
    }

    pub(super) fn array_of(&mut self, element: Type, length: Option<u32>, span: Span) -> Option<Type> {
        self.require_complete(element, span)?;
        if self.depth(element) >= ast::MAX_DEPTH {
            return self.fail(span, format!("types may nest at most {} deep", ast::MAX_DEPTH));
        }
        let is_bound = self.program.types.resource(self.program.types.innermost(element)).is_some();
        if !is_bound && self.leaf_count(element) * u64::from(length.unwrap_or(1)) > MAX_SCALARS {
            return self.fail(span, format!("an array may hold at most {MAX_SCALARS} scalars"));
        }
        Some(self.program.types.intern(TypeKind::Array(element, length)))
    }

    /// Reports a type that has no size.
    pub(super) fn require_complete(&mut self, ty: Type, span: Span) -> Option<()> {
        self.define_lazily(ty, span);
        let is_defined = |id| matches!(self.tables.records[id].completion, Completion::Complete(at) if at <= self.context.point_of_use);
        match self.program.types.kind(ty) {
            TypeKind::Error => None,
            TypeKind::Void => self.fail(span, "`void` is not the type of a value"),
            TypeKind::Array(_, None) => self.fail(span, "this array needs a length"),
            TypeKind::Record(_) if self.tables.instances.exhausted_at.is_some() => None,
            TypeKind::Record(id) if !is_defined(id) => {
                self.fail(span, format!("`{}` is not defined yet", self.type_name(ty)))
            }
            _ => Some(()),
        }
    }

    /// The type that `path` names, given what its last segment was found to be.
    pub(super) fn type_named(&mut self, path: Path, entity: Option<Entity>) -> Option<DeclaredType> {
        let segment = self.ast.last(path);
        let span = segment.name.span;
        match (entity, segment.arguments) {
            (Some(Entity::Type(declared)), None) => Some(declared),
            (Some(entity @ (Entity::Template(_) | Entity::Type(_))), _) => match self.as_template(entity) {
                Some(template) => self.instantiate_type(template, segment),
                None => self.fail(span, format!("`{}` is not a template", self.text(segment.name.symbol))),
            },
            (None, _) if path.segments.len() == 1 => self.builtin_type(segment),
            (None, _) => {
                let qualifier = self.qualifier(path)?;
                match self.qualified_builtin(qualifier, segment.name) {
                    Some(name) => self.builtin_type(Segment { name, ..segment }),
                    None => self.fail(span, format!("`{}` is not a type", self.text(segment.name.symbol))),
                }
            }
            _ => self.fail(span, format!("`{}` is not a type", self.text(segment.name.symbol))),
        }
    }

    fn builtin_type(&mut self, segment: Segment) -> Option<DeclaredType> {
        let (name, arguments) = (segment.name, &self.ast[segment.arguments.unwrap_or_default()]);
        let ty = match self.builtin(name.symbol) {
            Builtin::Resource(kind) => return self.resource_named(kind, arguments, name.span),
            Builtin::Numeric(ty)
                if !self.options.native_16_bit && ty.numeric().is_some_and(|it| it.scalar.bits() == 16) =>
            {
                return self.fail(name.span, format!("`{}` needs `-enable-16bit-types`", self.type_name(ty)));
            }
            Builtin::Numeric(ty) => ty,
            _ => match self.text(name.symbol) {
                "void" => Type::VOID,
                "string" => Type::STRING,
                "vector" => return self.numeric_template(arguments, 1, name.span),
                "matrix" => return self.numeric_template(arguments, 2, name.span),
                text if text.starts_with("vk::") => {
                    return self.vulkan_type(name, arguments).map(DeclaredType::from);
                }
                text if stdlib::ENUMS.contains(&text) => Type::UINT,
                text => match stdlib::STRUCTS.iter().find(|row| row.0 == text) {
                    Some(&(name, fields)) => self.predefined_struct(name, fields),
                    None if stdlib::SUBOBJECTS.iter().any(|row| row.name == text) => {
                        return self.fail(
                            name.span,
                            "a subobject is only declared, with a list of values in braces",
                        );
                    }
                    None => {
                        if let Some(full) = self.qualified_builtin(None, name) {
                            return self.builtin_type(Segment { name: full, ..segment });
                        }
                        self.undeclared(name, Sort::Type);
                        return None;
                    }
                },
            },
        };
        if segment.arguments.is_some() {
            return self.fail(name.span, format!("`{}` is not a template", self.text(name.symbol)));
        }
        Some(ty.into())
    }

    /// `vector<T, N>` or `matrix<T, R, C>`, which have so many `sizes`.
    fn numeric_template(
        &mut self,
        arguments: &[TemplateArgument],
        sizes: usize,
        span: Span,
    ) -> Option<DeclaredType> {
        if arguments.len() > 1 + sizes {
            return self.fail(span, "too many template arguments");
        }
        let element = match arguments.first() {
            Some(&argument) => self.type_argument(argument)?,
            None => Type::scalar(Scalar::Float).into(),
        };
        if !matches!(element.ty.numeric(), Some(Numeric { form: Form::Scalar, .. })) {
            return self.fail(span, format!("`{}` is not a scalar type", self.type_name(element.ty)));
        }
        let has_long = sizes == 1 && self.options.model >= LONG_VECTORS;
        let widest = if has_long { Form::WIDEST_LONG } else { Form::WIDEST_SHORT };
        let mut size = [Form::WIDEST_SHORT; 2];
        for (size, &argument) in size.iter_mut().zip(arguments.iter().skip(1)) {
            let value = self.value_argument(argument)?;
            let Some(width) = u16::try_from(value).ok().filter(|width| (1..=widest).contains(width)) else {
                let what = if sizes == 1 { "vector" } else { "matrix" };
                let until = if sizes == 1 && !has_long {
                    format!(" before shader model {LONG_VECTORS}")
                } else {
                    "".into()
                };
                return self.fail(span, format!("a {what} is 1 to {widest} wide{until}, not {value}"));
            };
            *size = width;
        }
        let form =
            if sizes == 1 { Form::Vector(size[0]) } else { Form::Matrix(size[0] as u8, size[1] as u8) };
        Some(DeclaredType { ty: reformed(element.ty, form), ..element })
    }

    pub(super) fn type_argument(&mut self, argument: TemplateArgument) -> Option<DeclaredType> {
        match argument {
            TemplateArgument::Type(ty) => self
                .try_resolve(ty)
                .map(|declared| DeclaredType { modifiers: declared.modifiers & STICKY, ..declared }),
            TemplateArgument::Value(value) => match self.ast[value].kind {
                ast::ExprKind::Path(path) => {
                    let entity = self.find_path(path, Sort::Type)?;
                    self.type_named(path, entity)
                }
                _ => self.fail(self.ast[value].span, "this template argument must be a type"),
            },
        }
    }

    pub(super) fn value_argument(&mut self, argument: TemplateArgument) -> Option<i64> {
        match argument {
            TemplateArgument::Value(value) => self.integer_constant(value),
            TemplateArgument::Type(ty) => {
                self.fail(self.ast[ty].span, "this template argument must be a value")
            }
        }
    }

    /// The number of scalars and handles in a type.
    pub(super) fn leaf_count(&self, ty: Type) -> u64 {
        match self.program.types.kind(ty) {
            TypeKind::Numeric(numeric) => numeric.form.length().into(),
            TypeKind::Array(element, length) => {
                self.leaf_count(element).saturating_mul(length.unwrap_or(0).into())
            }
            TypeKind::Record(id) => self.tables.records[id].leaves,
            TypeKind::Handle(_) | TypeKind::String => 1,
            TypeKind::Error | TypeKind::Void => 0,
        }
    }

    /// The type of a scalar or handle, by its position among them.
    pub(super) fn leaf(&self, ty: Type, position: u64) -> Type {
        match self.program.types.kind(ty) {
            TypeKind::Numeric(numeric) => Type::scalar(numeric.scalar),
            TypeKind::Array(element, _) => self.leaf(element, position % self.leaf_count(element).max(1)),
            TypeKind::Record(id) if !self.program.types.records[id].fields.is_empty() => {
                let field = self.field_with_leaf(&self.program.types.records[id], position);
                field.map_or(Type::ERROR, |(field, within)| self.leaf(field.ty, within))
            }
            _ => ty,
        }
    }

    /// The field of `record` that holds the scalar or handle at `position`, and its position within that field.
    pub(super) fn field_with_leaf<'r>(
        &self,
        record: &'r Record,
        mut position: u64,
    ) -> Option<(&'r Variable, u64)> {
        for field in &record.fields {
            match position.checked_sub(self.leaf_count(field.ty)) {
                Some(rest) => position = rest,
                None => return Some((field, position)),
            }
        }
        None
    }

    /// How deeply arrays and structs nest in a type.
    pub(super) fn depth(&self, ty: Type) -> u32 {
        match self.program.types.kind(ty) {
            TypeKind::Array(element, _) => self.depth(element) + 1,
            TypeKind::Record(id) => self.tables.records[id].depth,
            _ => 0,
        }
    }
}
