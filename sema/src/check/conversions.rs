//! Which types convert to which, and what that costs an overload.

use frontend::{Diagnostic, Span};
use smallvec::SmallVec;
use stdlib::{Family, Form, Numeric, Op, Scalar};

use super::Checker;
use super::records::UNNAMED;
use crate::{Expr, ExprId, ExprKind, Spelling, Type, TypeKind, constant};

/// The scalar type that an operator works in, for operands of these two.
pub fn combine(a: Scalar, b: Scalar) -> Scalar {
    let (low, high) = (a.min(b), a.max(b));
    match (low, high) {
        _ if a == b => a,
        (Scalar::LiteralInt, Scalar::LiteralFloat) => high,
        (_, Scalar::LiteralFloat) | (Scalar::Min16Float, Scalar::Half) => Scalar::Float,
        (Scalar::Bool, Scalar::LiteralInt) => Scalar::Int,
        (_, Scalar::Half) if low.is_integer() && !low.is_literal() => Scalar::Float,
        // Unlike in C, an unsigned operand makes even a wider one unsigned.
        _ if low.is_integer() && !low.is_signed() => high.unsigned(),
        _ => high,
    }
}

/// Whether one form converts to another by repeating a scalar, dropping components or regrouping them.
pub fn reshapes(from: Form, to: Form) -> bool {
    let is_line = |form: Form| form.size().0 == 1 || form.size().1 == 1;
    match (from, to) {
        _ if from == to || from.length() == 1 || to.length() == 1 => true,
        (Form::Matrix(rows, columns), Form::Matrix(to_rows, to_columns)) => {
            to_rows <= rows && to_columns <= columns
        }
        _ => from.length() == to.length() || (is_line(from) && is_line(to) && to.length() < from.length()),
    }
}

/// The form that an operator works in, for operands of these two: the larger if the other is a scalar, and otherwise the smaller.
pub fn common_form(a: Form, b: Form) -> Option<Form> {
    if a == b {
        return Some(a);
    }
    let (large, small) = if a.length() >= b.length() { (a, b) } else { (b, a) };
    [(small, large), (large, small)].into_iter().find(|&(from, to)| reshapes(from, to)).map(|(_, to)| to)
}

/// What makes one overload worse than another, the mildest first, in DXC's order. Each counts in
/// a field of its own, so that no number of milder ones outweighs a graver one.
#[derive(Clone, Copy)]
enum Cost {
    /// A literal that does not become `int` or `float`, or a step to a base. This cost is ours: it settles ties.
    Literal,
    Splat,
    Promotion,
    SignLost,
    SignChanged,
    Narrowing,
    Conversion,
    Truncation,
}

impl Cost {
    const fn when(self, condition: bool) -> u64 {
        (condition as u64) << (self as u32 * 8)
    }
}

/// A scalar as overloads see it. Minimum precision is in the scalar, even under `-enable-16bit-types`, and the spelling
/// is one that no scalar stands for.
type Ranked = (Scalar, Option<Spelling>);

fn ranked(scalar: Scalar, spelling: Option<Spelling>) -> Ranked {
    match spelling {
        Some(Spelling::Min10Float) => (Scalar::Min16Float, spelling),
        Some(Spelling::Min12Int) => (Scalar::Min16Int, spelling),
        Some(Spelling::Min16Float) => (Scalar::Min16Float, None),
        Some(Spelling::Min16Int) => (Scalar::Min16Int, None),
        Some(Spelling::Min16Uint) => (Scalar::Min16Uint, None),
        _ => (scalar, spelling),
    }
}

/// Whether widening `narrow` to `wide`, where both are floats or both integers, is only a promotion.
fn promotes((narrow, spelling): Ranked, wide: Scalar) -> bool {
    match narrow {
        Scalar::Min16Int => matches!(wide, Scalar::Min16Int | Scalar::Int | Scalar::Int64),
        Scalar::Min16Uint => matches!(wide, Scalar::Uint | Scalar::Uint64),
        _ => narrow.is_float() || spelling.is_none(),
    }
}

/// The cost of the way from `from` up to the type where the two meet, and of that from there down to `to`.
fn scalar_cost(from: Ranked, to: Ranked) -> u64 {
    let both = match combine(from.0, to.0) {
        _ if from == to => return 0,
        // `min10float` and `min12int` prevail over all that their scalars do.
        both if both.is_min_precision() && both == from.0 && both != to.0 => from,
        both if both.is_min_precision() && both != from.0 => to,
        both => (both, None),
    };
    let step = |end @ (narrow, spelling): Ranked, sign: Cost, other: Cost| {
        let (wide, is_up) = (both.0, matches!(other, Cost::Conversion));
        let is_alike = wide.is_float() == narrow.is_float() && narrow != Scalar::Bool;
        match narrow {
            _ if both == end => 0,
            _ if !is_alike || (narrow.is_literal() && wide.is_min_precision()) => other.when(true),
            Scalar::LiteralInt | Scalar::LiteralFloat => Cost::Literal.when(wide != narrow.concrete()),
            _ if wide.unsigned() == narrow.unsigned() && !wide.is_min_precision() && spelling.is_none() => {
                sign.when(true)
            }
            _ if is_up && promotes(end, wide) => Cost::Promotion.when(true),
            _ => other.when(true),
        }
    };
    step(to, Cost::SignLost, Cost::Narrowing) + step(from, Cost::SignChanged, Cost::Conversion)
}

/// As [`scalar_cost`], from an enum that is held as `from`. Under DXC that is one conversion to any number, and two to
/// `bool`. What `from` itself would cost only settles the ties, which DXC finds ambiguous.
fn enumerator_cost(from: Ranked, to: Ranked) -> u64 {
    let gravest = scalar_cost(from, to).checked_ilog2().unwrap_or(0) / 8;
    Cost::Conversion.when(true)
        + Cost::Narrowing.when(to.0 == Scalar::Bool)
        + Cost::Literal.when(true) * u64::from(gravest)
}

impl Checker<'_> {
    /// What an implicit conversion costs, if there is one.
    pub(super) fn cost(&self, from: Type, to: Type) -> Option<u64> {
        match (from.numeric(), to.numeric()) {
            _ if from == to => Some(0),
            (Some(old), Some(new)) => {
                self.enum_cost(from, to).filter(|_| reshapes(old.form, new.form)).map(|enum_cost| {
                    let (had, has) = (old.form.length(), new.form.length());
                    let regrouping = Cost::Literal.when(had == has && old.form != new.form);
                    let cost = if from.enumeration().is_some() { enumerator_cost } else { scalar_cost };
                    cost(ranked(old.scalar, from.spelling()), ranked(new.scalar, to.spelling()))
                        + enum_cost
                        + Cost::Splat.when(had < has)
                        + Cost::Truncation.when(has < had)
                        + regrouping
                })
            }
            (None, None) => self.converts_implicitly(from, to).then(|| {
                let distance = self.base_path(from, to).map_or(0, |path| path.len().min(255) as u64);
                Cost::Splat.when(true)
                    + Cost::Truncation.when(self.leaf_count(to) < self.leaf_count(from))
                    + Cost::Literal.when(true) * distance
            }),
            _ => None,
        }
    }

    /// What converting between two numeric types that differ costs beyond their scalars, for the enums among them.
    ///
    /// DXC wants a cast to an enum, and from an `enum class`. We do without one between integers, unless that
    /// could take a call from another overload or change what a template makes of a type.
    fn enum_cost(&self, from: Type, to: Type) -> Option<u64> {
        /// The cost of a conversion that is to lose to every other: more truncations than a call has arguments.
        const LAST_RESORT: u64 = 16 * Cost::Truncation.when(true);
        let is_scoped = from.enumeration().is_some_and(|id| self.program.types.enums[id].is_scoped);
        if !is_scoped && to.enumeration().is_none() {
            return Some(0);
        }
        let is_float = |ty: Type| ty.numeric().is_some_and(|numeric| numeric.scalar.is_float());
        (!self.context.is_tentative && !is_float(from)).then_some(LAST_RESORT)
    }

    /// Whether an array or a record converts to another without a cast.
    fn converts_implicitly(&self, from: Type, to: Type) -> bool {
        let types = &self.program.types;
        let has_unnamed =
            || [from, to].iter().any(|&ty| types.record(ty).is_some_and(|record| record.name == UNNAMED));
        match (types.kind(from), types.kind(to)) {
            _ if self.contents_type(from) == Some(to) || self.base_path(from, to).is_some() => true,
            _ if self.is_heap_element(from) => {
                types.resource(to).is_some_and(|resource| self.heap_holds(from, resource.kind))
            }
            (TypeKind::Array(from, _), TypeKind::Array(to, None))
            | (TypeKind::Array(from, None), TypeKind::Array(to, _)) => from == to,
            (TypeKind::Record(_), _) | (_, TypeKind::Record(_))
                if self.options.version >= 2021 && !has_unnamed() =>
            {
                false
            }
            (TypeKind::Array(..) | TypeKind::Record(_), TypeKind::Array(..) | TypeKind::Record(_)) => {
                self.leaf_count(from) == self.leaf_count(to) && self.leaves_agree(from, to, |a, b| a == b)
            }
            _ => false,
        }
    }

    pub(super) fn converts_explicitly(&self, from: Type, to: Type) -> bool {
        let (had, has) = (self.leaf_count(from), self.leaf_count(to));
        let is_value = |ty| {
            !matches!(
                self.program.types.kind(ty),
                TypeKind::Void | TypeKind::String | TypeKind::Array(_, None)
            )
        };
        match (from.numeric(), to.numeric()) {
            _ if self.cost(from, to).is_some() => true,
            (Some(old), Some(new)) => reshapes(old.form, new.form),
            _ if !is_value(from) || !is_value(to) => false,
            (Some(_), None) if had == 1 => !self.program.types.holds_resources(to),
            _ => {
                had >= has
                    && self.leaves_agree(from, to, |a, b| {
                        a == b || (a.numeric().is_some() && b.numeric().is_some())
                    })
            }
        }
    }

    /// Whether each scalar or handle of `to` and the one of `from` in its place satisfy `agree`.
    pub(super) fn leaves_agree(&self, from: Type, to: Type, agree: impl Fn(Type, Type) -> bool) -> bool {
        /// The most scalars that are compared. Beyond its first elements, an array only repeats itself.
        const COMPARED: u64 = 4096;
        (0..self.leaf_count(to).min(COMPARED))
            .all(|position| agree(self.leaf(from, position), self.leaf(to, position)))
    }

    /// The `T` of a `ConstantBuffer<T>` or `TextureBuffer<T>`.
    pub(super) fn contents_type(&self, ty: Type) -> Option<Type> {
        self.program
            .types
            .resource(ty)
            .filter(|resource| resource.kind.family == Family::Constant)
            .map(|resource| resource.element)
    }

    /// A constant buffer's struct; any other value stays as it is.
    pub(super) fn unwrap_buffer(&mut self, value: ExprId) -> ExprId {
        self.contents_type(self.ty(value))
            .map_or(value, |ty| self.add(ExprKind::Contents(value), ty, self.span(value)))
    }

    /// The structs that `ty` derives from directly.
    pub(super) fn bases(&self, ty: Type) -> SmallVec<[Type; 2]> {
        let record = self.program.types.record(ty);
        record
            .into_iter()
            .flat_map(|record| &record.fields[..record.bases as usize])
            .map(|base| base.ty)
            .collect()
    }

    /// The fields that lead from a struct to one of its bases, or to itself, the last first.
    pub(super) fn base_path(&self, from: Type, to: Type) -> Option<Vec<(u32, Type)>> {
        if from == to {
            return Some(Vec::new());
        }
        let record = self.program.types.record(from)?;
        (0..record.bases).zip(&record.fields).find_map(|(index, base)| {
            let mut path = self.base_path(base.ty, to)?;
            path.push((index, base.ty));
            Some(path)
        })
    }

    /// Converts implicitly, or reports why not.
    #[inline]
    pub(super) fn coerce(&mut self, value: ExprId, to: Type) -> ExprId {
        if self.ty(value) == to { value } else { self.coerce_to_other(value, to) }
    }

    fn coerce_to_other(&mut self, value: ExprId, to: Type) -> ExprId {
        let from = self.ty(value);
        if from == Type::ERROR || to == Type::ERROR {
            return if from == Type::ERROR { value } else { self.mistake_around(value) };
        }
        self.define_lazily(to, self.span(value));
        match (from.numeric(), to.numeric()) {
            (Some(old), Some(new))
                if reshapes(old.form, new.form)
                    && (to.enumeration().is_none() || self.enum_cost(from, to).is_some()) =>
            {
                if new.form.length() < old.form.length() {
                    self.warn_of_truncation(self.span(value), from, to);
                }
            }
            (None, None) if self.converts_implicitly(from, to) => {}
            _ => return self.refuse_conversion(value, to),
        }
        self.cast(value, to)
    }

    #[cold]
    pub(super) fn warn_of_truncation(&mut self, span: Span, from: Type, to: Type) {
        let message =
            format!("implicit truncation of `{}` to `{}`", self.type_name(from), self.type_name(to));
        self.warn(span, "conversion", message);
    }

    #[cold]
    fn refuse_conversion(&mut self, value: ExprId, to: Type) -> ExprId {
        let mut diagnostic = self.cannot_convert(value, to);
        if diagnostic.help.is_none() && self.converts_explicitly(self.ty(value), to) {
            diagnostic = diagnostic.help(format!("a cast would: `({})`", self.type_name(to)));
        }
        self.diagnostics.push(diagnostic);
        self.mistake_around(value)
    }

    #[cold]
    fn mistake_around(&mut self, value: ExprId) -> ExprId {
        let parts = self.body.expr_lists.add([value]);
        self.add(ExprKind::Mistake(parts), Type::ERROR, self.span(value))
    }

    #[cold]
    pub(super) fn cannot_convert(&self, value: ExprId, to: Type) -> Diagnostic {
        self.unfinished_access(value).unwrap_or_else(|| {
            Diagnostic::error(
                self.span(value),
                format!("cannot convert `{}` to `{}`", self.type_name(self.ty(value)), self.type_name(to)),
            )
        })
    }

    /// Converts, where that is known to be allowed. The result is a place if a part of a place will do.
    #[inline]
    pub(super) fn cast(&mut self, value: ExprId, to: Type) -> ExprId {
        if self.ty(value) == to || self.is_mistake(value) { value } else { self.cast_to_other(value, to) }
    }

    fn cast_to_other(&mut self, mut value: ExprId, to: Type) -> ExprId {
        let Expr { ref kind, ty: from, span } = self.body.exprs[value];
        let stored = self.program.types.as_stored(from);
        match (from.numeric(), to.numeric(), kind) {
            (Some(old), Some(new), _)
                if stored != from && (new.scalar.is_float() || new.scalar.bits() > old.scalar.bits()) =>
            {
                let unsigned = self.cast(value, stored);
                return self.cast(unsigned, to);
            }
            // Folding would lose a spelling that the result of arithmetic is to keep.
            (Some(old), Some(Numeric { scalar, form }), &ExprKind::Constant(bits))
                if old.scalar != scalar || from.spelling().is_none() =>
            {
                let bits = constant::convert(old.scalar, scalar, bits);
                if form == Form::Scalar {
                    return self.add(ExprKind::Constant(bits), to, span);
                }
                value = self.constant(scalar, bits, span);
            }
            (Some(old), Some(new), _) if old.scalar.is_literal() && old.scalar != new.scalar => {
                let settled = self.settle(value, new.scalar);
                return self.cast(settled, to);
            }
            (Some(Numeric { scalar, form: Form::Vector(width) }), Some(new), _)
                if scalar == new.scalar
                    && new.form.length() < width.into()
                    && width <= Form::WIDEST_SHORT
                    && !matches!(new.form, Form::Matrix(..)) =>
            {
                return self.add(ExprKind::Swizzle(value, [0, 1, 2, 3]), to, span);
            }
            (Some(_), Some(_), _) => {}
            (Some(_), None, _) => value = self.make_concrete_in(value, to),
            (None, ..) if self.contents_type(from).is_some() && self.contents_type(to).is_none() => {
                let contents = self.unwrap_buffer(value);
                return self.cast(contents, to);
            }
            (None, ..) if self.is_heap_element(from) => {
                let kind = match *kind {
                    ExprKind::Operation(Op::HeapHandle, _) => *kind,
                    ExprKind::Comma(first, last) => ExprKind::Comma(first, self.cast(last, to)),
                    _ => {
                        return self
                            .error(span, "convert a heap's element to its resource type where it is taken");
                    }
                };
                return self.add(kind, to, span);
            }
            (None, ..) if matches!(self.program.types.kind(to), TypeKind::Array(_, None)) => {}
            (None, ..) => {
                if let Some(path) = self.base_path(from, to) {
                    return path
                        .into_iter()
                        .rev()
                        .fold(value, |part, (index, ty)| self.add(ExprKind::Field(part, index), ty, span));
                }
            }
        }
        self.add(ExprKind::Convert(value), to, span)
    }
}

#[cfg(test)]
mod tests {
    use stdlib::Scalar::*;

    use super::*;

    #[test]
    fn scalars_meet_as_in_dxc() {
        let rows = [
            (Int, Uint, Uint),
            (Uint, Int64, Uint64),
            (LiteralFloat, Int, Float),
            (LiteralFloat, Min16Float, Min16Float),
            (Int64, Half, Float),
            (Bool, LiteralInt, Int),
            (Min16Uint, Int, Uint),
        ];
        for (a, b, both) in rows {
            assert_eq!((combine(a, b), combine(b, a)), (both, both));
        }
    }
}
