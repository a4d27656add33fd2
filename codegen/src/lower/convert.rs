//! Conversions, constructors and initialiser lists, which all pour scalars from one shape into another.

use stdlib::{Form, Op};

use super::Lowerer;
use super::place::component_count;
use crate::ir::{Type, TypeKind, Value, Values, constant};

impl Lowerer<'_> {
    /// Converts `value` by the rules of [`sema::ExprKind::Convert`].
    pub(super) fn convert(&mut self, value: Value, from: sema::Type, to: sema::Type) -> Value {
        let ty = self.ty(to);
        match (from.numeric().map(|numeric| numeric.form), to.numeric().map(|numeric| numeric.form)) {
            (Some(Form::Matrix(height, width)), Some(Form::Matrix(rows, columns)))
                if rows <= height && columns < width =>
            {
                let lanes = (0..rows).flat_map(|row| (0..columns).map(move |column| row * width + column));
                let corner = self.components(value, lanes);
                self.compose(&corner, ty)
            }
            // An array without a length keeps the one that it was given, and has any that is asked of it.
            (None, None)
                if [ty, self.ty(from)]
                    .iter()
                    .any(|&ty| matches!(self.b.types.kind(ty), TypeKind::Array(_, None))) =>
            {
                value
            }
            _ => self.reshape(value, ty),
        }
    }

    /// A scalar fills all of `ty`; anything else gives its leading scalars and handles.
    pub(super) fn reshape(&mut self, value: Value, ty: Type) -> Value {
        match self.b.ty(value).numeric() {
            _ if self.b.ty(value) == ty => value,
            Some(numeric) if numeric.form == Form::Scalar => self.fill(value, ty),
            _ => self.compose(&[value], ty),
        }
    }

    /// A `ty` with `scalar` in each of its scalars. Its handles are undefined.
    fn fill(&mut self, scalar: Value, ty: Type) -> Value {
        if ty.numeric().is_some_and(|numeric| numeric.form == Form::Scalar) {
            return self.b.convert(ty, scalar);
        }
        let Some(count) = self.b.types.part_count(ty) else { return self.b.undefined(ty) };
        let mut parts = Values::new();
        for index in 0..count {
            let part_type = self.b.types.part(ty, index);
            let previous = parts.last().copied().filter(|&part| self.b.ty(part) == part_type);
            parts.push(previous.unwrap_or_else(|| self.fill(scalar, part_type)));
        }
        self.b.construct(ty, &parts)
    }

    /// A `ty` made of the leading scalars and handles of `sources`.
    pub(super) fn compose(&mut self, sources: &[Value], ty: Type) -> Value {
        self.take(&mut sources.iter().rev().copied().collect(), ty)
    }

    /// Takes a `ty` from the end of `stack`. A source is split only where it does not line up with a
    /// part of the result.
    fn take(&mut self, stack: &mut Values, ty: Type) -> Value {
        let count = self.b.types.part_count(ty);
        while let Some(&source) = stack.last() {
            let source_type = self.b.ty(source);
            if lines_up(source_type, ty) {
                stack.pop();
                return if source_type == ty { source } else { self.b.convert(ty, source) };
            }
            match self.b.types.part_count(source_type) {
                Some(parts) if count.is_none() || self.begins_with(source_type, ty) => {
                    stack.pop();
                    stack.extend((0..parts).rev().map(|index| self.b.extract_at(source, index)));
                }
                _ => break,
            }
        }
        let Some(count) = count else {
            // A number stands where a handle is wanted, or the other way round.
            stack.pop();
            return self.b.undefined(ty);
        };
        let parts: Values = (0..count).map(|index| self.take(stack, self.b.types.part(ty, index))).collect();
        self.b.construct(ty, &parts)
    }

    fn begins_with(&self, whole: Type, ty: Type) -> bool {
        let first = self.b.types.part(whole, 0);
        first != Type::VOID && (lines_up(first, ty) || self.begins_with(first, ty))
    }

    /// The first `count` components of a scalar or vector.
    pub(super) fn leading(&mut self, value: Value, count: u8) -> Value {
        let ty = self.b.ty(value);
        let numeric = ty.numeric().filter(|_| count < component_count(ty));
        numeric.map_or(value, |numeric| self.compose(&[value], Type::vector(numeric.scalar, count)))
    }

    /// `value op integer`, on integers of any form.
    pub(super) fn with_constant(&mut self, op: Op, value: Value, integer: u64) -> Value {
        let ty = self.b.ty(value);
        let bits = ty.numeric().map_or(integer, |numeric| constant::integer(numeric.scalar, integer));
        let operand = self.b.constant(ty, bits);
        self.b.op(op, ty, &[value, operand])
    }
}

/// Whether one `convert`, or none, turns the one type into the other.
fn lines_up(from: Type, to: Type) -> bool {
    from == to || from.numeric().zip(to.numeric()).is_some_and(|(from, to)| from.form == to.form)
}
