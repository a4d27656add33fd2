//! Fields, swizzles and subscripts.

use frontend::ast::{self, Name, Path};
use frontend::{Diagnostic, Span, Symbol};
use stdlib::{Class, Family, Form, Numeric, Op, ResourceKind, Scalar};

use super::Checker;
use super::entities::{Entity, FieldAccess, Sort};
use crate::{ExprId, ExprKind, Type, TypeKind};

/// The components that `.xyz`, `.rgb`, `._m00_m11` or `._11_22` names, and their number.
fn parse_swizzle(text: &str, form: Form) -> Option<([u8; 4], u8)> {
    let (mut lanes, mut count) = ([0; 4], 0);
    let mut push = |lane: u8| {
        *lanes.get_mut(usize::from(count))? = lane;
        count += 1;
        Some(())
    };
    match form {
        Form::Matrix(rows, columns) => {
            let (separator, first) = if text.starts_with("_m") { ("_m", b'0') } else { ("_", b'1') };
            for cell in text.strip_prefix(separator)?.split(separator) {
                let &[row, column] = cell.as_bytes() else { return None };
                let (row, column) = (row.wrapping_sub(first), column.wrapping_sub(first));
                push((row < rows && column < columns).then(|| row * columns + column)?)?;
            }
        }
        _ => {
            let letters = if text.starts_with(['x', 'y', 'z', 'w']) { b"xyzw" } else { b"rgba" };
            for letter in text.bytes() {
                push(letters[..form.count().into()].iter().position(|&known| known == letter)? as u8)?;
            }
        }
    }
    Some((lanes, count))
}

impl Checker<'_> {
    pub(super) fn member(&mut self, base: ast::ExprId, member: Path, span: Span) -> Option<ExprId> {
        let (base, name) = (self.whole(base), self.ast.last(member).name);
        if let Some(numeric) = self.ty(base).numeric() {
            return Some(self.swizzle(base, numeric, name, span));
        }
        let base = self.unwrap_buffer(base);
        if let Some(entity) = self.find_member(base, member)? {
            return Some(self.entity_value(entity, Some(base), span));
        }
        let length =
            match (self.program.types.kind(self.ty(base)), self.program.types.resource(self.ty(base))) {
                (TypeKind::Array(_, length), _) => length,
                (_, Some(resource)) if matches!(resource.kind.family, Family::Patch { .. }) => {
                    Some(resource.count)
                }
                _ => None,
            };
        Some(match length.filter(|_| self.text(name.symbol) == "Length") {
            Some(length) => self.constant(Scalar::Uint, length.into(), span),
            None => self.report(self.no_such_member(base, name)),
        })
    }

    /// As [`Checker::find_path`], in the struct that `object` is.
    pub(super) fn find_member(&mut self, object: ExprId, member: Path) -> Option<Option<Entity>> {
        if self.is_mistake(object) {
            return None;
        }
        let scope = self.qualifier(member)?.or_else(|| self.facts(self.ty(object)).map(|facts| facts.scope));
        Some(scope.and_then(|scope| self.find_in(scope, self.ast.last(member).name, Sort::Value)))
    }

    fn swizzle(&mut self, base: ExprId, numeric: Numeric, name: Name, span: Span) -> ExprId {
        if numeric.form.is_long() {
            let error =
                Diagnostic::error(name.span, format!("`{numeric}` has no `{}`", self.text(name.symbol)));
            return self.report(error.help("a vector of more than four components has only `[]`"));
        }
        let Some((mut lanes, count)) = parse_swizzle(self.text(name.symbol), numeric.form) else {
            let help = match numeric.form {
                Form::Matrix(rows, columns) => format!(
                    "name up to four of `_m00` to `_m{}{}`, or of `_11` to `_{rows}{columns}`",
                    rows - 1,
                    columns - 1
                ),
                form => format!(
                    "name up to four of `{}`, or of `{}`",
                    &"xyzw"[..form.count().into()],
                    &"rgba"[..form.count().into()]
                ),
            };
            return self.report(
                Diagnostic::error(name.span, format!("`{numeric}` has no `{}`", self.text(name.symbol)))
                    .help(help),
            );
        };
        let ty = Type::of(numeric.scalar, Form::wide(count));
        match self.body.exprs[base].kind {
            ExprKind::Constant(_) => self.cast(base, ty),
            ExprKind::Swizzle(inner, first) => {
                lanes = lanes.map(|lane| first[usize::from(lane)]);
                self.add(ExprKind::Swizzle(inner, lanes), ty, span)
            }
            _ => self.add(ExprKind::Swizzle(base, lanes), ty, span),
        }
    }

    /// The fields without names, bases and anonymous structs, that lead from `from` to `to`, the last first.
    fn part_path(&self, from: Type, to: Type) -> Option<Vec<(u32, Type)>> {
        if from == to {
            return Some(Vec::new());
        }
        let mut parts = (0..)
            .zip(&self.program.types.record(from)?.fields)
            .filter(|(_, part)| part.name == Symbol::EMPTY);
        parts.find_map(|(index, part)| {
            let mut path = self.part_path(part.ty, to)?;
            path.push((index, part.ty));
            Some(path)
        })
    }

    /// `object` as the struct `owner`, which is its type, a base of that, or an anonymous struct in either.
    pub(super) fn as_owner(&mut self, object: ExprId, owner: Type) -> ExprId {
        if let Some(path) = self.part_path(self.ty(object), owner) {
            let span = self.span(object);
            return path
                .into_iter()
                .rfold(object, |part, (index, ty)| self.add(ExprKind::Field(part, index), ty, span));
        }
        match self.ty(object) {
            Type::ERROR => object,
            ty => self.error(
                self.span(object),
                format!("this is a member of `{}`, not of `{}`", self.type_name(owner), self.type_name(ty)),
            ),
        }
    }

    pub(super) fn field(&mut self, object: ExprId, field: FieldAccess, span: Span) -> ExprId {
        let object = self.as_owner(object, field.owner);
        let Some(record) = self.program.types.record(self.ty(object)) else { return self.mistake() };
        let storage =
            self.add(ExprKind::Field(object, field.index), record.fields[field.index as usize].ty, span);
        field.bits.map_or(storage, |(offset, width)| {
            self.add(ExprKind::BitField { storage, offset, width }, field.ty, span)
        })
    }

    /// Checks `base[index]`, which `is_taken_apart` if a member or another subscript follows it. DXC checks an array's
    /// bounds only at the end of a chain such as `a[i].b[j][k]`.
    pub(super) fn index(
        &mut self,
        base: ast::ExprId,
        index: ast::ExprId,
        is_taken_apart: bool,
        span: Span,
    ) -> ExprId {
        if let Some(heap) = self.heap_named(base) {
            let index = self.expression(index);
            let (index, ty) = (self.coerce(index, Type::UINT), self.predefined_struct(heap, &[]));
            return self.operation(Op::HeapHandle, ty, &[index], span);
        }
        let (base, index) = (self.whole(base), self.expression(index));
        let (element, length) = match self.program.types.kind(self.ty(base)) {
            _ if self.is_mistake(base) || self.is_mistake(index) => return self.mistake(),
            TypeKind::Array(element, length) => (element, length),
            TypeKind::Numeric(Numeric { scalar, form: Form::Vector(width) }) => {
                (Type::scalar(scalar), Some(width.into()))
            }
            TypeKind::Numeric(Numeric { scalar, form: Form::Matrix(rows, columns) }) => {
                (Type::of(scalar, Form::Vector(columns.into())), Some(rows.into()))
            }
            _ => {
                return self
                    .overloaded("[]", base, &[index], span)
                    .unwrap_or_else(|| self.report(self.no_subscript(base)));
            }
        };
        let mut index = match self.ty(index).numeric() {
            Some(Numeric { scalar, form }) if form.count() == 1 => {
                self.cast(index, if scalar.is_signed() { Type::INT } else { Type::UINT })
            }
            _ => {
                return self.error(
                    self.span(index),
                    format!("an index must be a scalar, not `{}`", self.type_name(self.ty(index))),
                );
            }
        };
        if let ExprKind::Constant(value) = self.body.exprs[index].kind
            && value >= length.unwrap_or(u32::MAX).into()
        {
            let message =
                format!("index {} is out of bounds for `{}`", value as i64, self.type_name(self.ty(base)));
            let is_array = self.ty(base).numeric().is_none();
            let is_unchecked = is_taken_apart && !self.program.types.holds_resources(element);
            if self.is_unreachable() {
                // Macros and templates leave such indices in code that never runs.
                index = self.constant(Scalar::Uint, 0, span);
            } else if is_array && (is_unchecked || self.options.version <= 2016 || self.is_open_ended(base)) {
                self.warn(self.span(index), "array-bounds", message);
            } else {
                return self.error(self.span(index), message);
            }
        }
        self.add(ExprKind::Index(base, index), element, span)
    }

    /// Whether `array` has one element and ends its struct: C's idiom for a tail of any length.
    fn is_open_ended(&self, array: ExprId) -> bool {
        let ExprKind::Field(whole, index) = self.body.exprs[array].kind else { return false };
        let types = &self.program.types;
        matches!(types.kind(self.ty(array)), TypeKind::Array(_, Some(1)))
            && types.record(self.ty(whole)).is_some_and(|record| record.fields.len() == index as usize + 1)
    }

    fn heap_named(&mut self, written: ast::ExprId) -> Option<&'static str> {
        let ast::ExprKind::Path(path) = self.ast[written].kind else { return None };
        let symbol = self.ast.last(path).name.symbol;
        let &(heap, _) = stdlib::HEAPS.iter().find(|row| row.0 == self.text(symbol))?;
        self.find(self.ast.last(path).name, Sort::Value).is_none().then_some(heap)
    }

    /// Whether this is the type of `ResourceDescriptorHeap[i]` or its like, which waits to be converted.
    pub(super) fn is_heap_element(&self, ty: Type) -> bool {
        !self.tables.predefined.is_empty()
            && stdlib::HEAPS.iter().any(|row| self.tables.predefined.get(row.0) == Some(&ty))
    }

    /// Whether an element of a heap can be a resource of this kind. In Vulkan, its type alone picks the heap.
    pub(super) fn heap_holds(&self, element: Type, kind: &ResourceKind) -> bool {
        let is_sampler = kind.class == Class::Sampler;
        kind.is_bound()
            && stdlib::HEAPS.iter().any(|row| {
                (row.1 == is_sampler || (row.1 && self.options.target.is_vulkan()))
                    && self.tables.predefined.get(row.0) == Some(&element)
            })
    }
}
