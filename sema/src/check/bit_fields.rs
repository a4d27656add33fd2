//! Initialiser lists for types with bit-fields, where each bit-field takes a value of its own.

use frontend::{Span, Symbol};
use stdlib::{Form, Op, Scalar};

use super::entities::{FieldAccess, ScopeId};
use super::records::UNNAMED;
use super::{Checker, Exprs};
use crate::{ExprId, ExprKind, Role, Type, TypeKind, constant};

/// The most scalars that are taken out of a list's values one by one.
const MAX_SPREAD: u64 = 1 << 16;

/// Whether a list has values for the bit-fields without names. C++ skips them, and DXC wants one and ignores it.
#[derive(Clone, Copy, PartialEq)]
pub enum Gaps {
    Skipped,
    Filled,
}

impl Checker<'_> {
    pub(super) fn has_bit_fields(&self, ty: Type) -> bool {
        self.facts(self.program.types.innermost(ty)).is_some_and(|facts| !facts.listed_fields.is_empty())
    }

    /// How many of the scalars that initialise a `ty` are supplied by `value`.
    pub(super) fn count_towards(&self, ty: Type, value: ExprId) -> u64 {
        if self.has_bit_fields(ty) {
            self.initialised_count(self.ty(value), Gaps::Skipped)
        } else {
            self.leaf_count(self.ty(value))
        }
    }

    /// As [`Checker::leaf_count`], but each bit-field counts.
    pub(super) fn initialised_count(&self, ty: Type, gaps: Gaps) -> u64 {
        match self.program.types.kind(ty) {
            _ if !self.has_bit_fields(ty) => self.leaf_count(ty),
            TypeKind::Array(element, length) => {
                self.initialised_count(element, gaps) * u64::from(length.unwrap_or(0))
            }
            _ => {
                let fields = self.facts(ty).into_iter().flat_map(|facts| &facts.listed_fields);
                fields
                    .map(|field| {
                        field.map_or((gaps == Gaps::Filled).into(), |it| self.initialised_count(it.ty, gaps))
                    })
                    .sum()
            }
        }
    }

    /// A `ty` made of `values`, which have as many scalars as it takes.
    pub(super) fn pack_list(&mut self, ty: Type, values: &[ExprId], gaps: Gaps, span: Span) -> ExprId {
        let first = self.body.exprs.len();
        if let Some(value) = self.pack(ty, &mut &values[..], gaps, span) {
            return value;
        }
        self.body.exprs.truncate(first);
        if self.initialised_count(ty, gaps) > MAX_SPREAD {
            return self.error(
                span,
                format!("a list whose values span bit-fields may have at most {MAX_SPREAD} scalars"),
            );
        }
        // The values are evaluated once, into a struct, and its scalars are then named one by one.
        let (id, all) = self.new_record(UNNAMED.into(), Role::Struct, ScopeId::FILE, span);
        values.iter().for_each(|&value| {
            _ = self.add_field(id, self.plain_variable(Symbol::EMPTY, self.ty(value), span))
        });
        let (evaluated, mut scalars) = (self.add_composition(all, values.into(), span), Exprs::new());
        let previous = self.add(ExprKind::Previous, all, span);
        self.spread(previous, &mut scalars);
        let packed = self.pack(ty, &mut &scalars[..], gaps, span);
        let packed =
            packed.unwrap_or_else(|| self.error(span, "these values do not line up with the fields"));
        let links = self.body.expr_lists.add([evaluated, packed]);
        self.add(ExprKind::Chain(links), self.ty(packed), span)
    }

    /// Adds each scalar, bit-field and resource of `value` to `scalars`.
    fn spread(&mut self, value: ExprId, scalars: &mut Exprs) {
        let (ty, span) = (self.ty(value), self.span(value));
        let (element, length) = match self.program.types.kind(ty) {
            TypeKind::Array(element, length) => (element, length.unwrap_or(0)),
            TypeKind::Numeric(numeric) => match numeric.form {
                Form::Scalar => return scalars.push(value),
                Form::Vector(width) => (Type::scalar(numeric.scalar), width.into()),
                Form::Matrix(rows, columns) => {
                    (Type::of(numeric.scalar, Form::Vector(columns.into())), rows.into())
                }
            },
            TypeKind::Record(id) if self.program.types.records[id].role == Role::Struct => {
                let plain = (0..).zip(&self.program.types.records[id].fields);
                let fields: Vec<FieldAccess> = match self.has_bit_fields(ty) {
                    true => self.tables.records[id].listed_fields.iter().flatten().copied().collect(),
                    false => plain
                        .map(|(index, field)| FieldAccess { owner: ty, index, ty: field.ty, bits: None })
                        .collect(),
                };
                for field in fields {
                    let part = self.field(value, field, span);
                    self.spread(part, scalars);
                }
                return;
            }
            _ => return scalars.push(value),
        };
        for index in 0..length {
            let index = self.constant(Scalar::Uint, index.into(), span);
            let part = self.add(ExprKind::Index(value, index), element, span);
            self.spread(part, scalars);
        }
    }

    /// Builds a `ty` from the first of `values`, by shifting each bit-field into its place. `None` if a value
    /// does not end where a field does.
    fn pack(&mut self, ty: Type, values: &mut &[ExprId], gaps: Gaps, span: Span) -> Option<ExprId> {
        let parts = match self.program.types.kind(ty) {
            _ if values.first().is_some_and(|&value| self.ty(value) == ty) => {
                return values.split_off_first().copied();
            }
            _ if !self.has_bit_fields(ty) => {
                let (mut parts, mut missing) = (Exprs::new(), self.leaf_count(ty));
                while missing > 0 {
                    let value =
                        *values.split_off_first().filter(|&&value| !self.has_bit_fields(self.ty(value)))?;
                    missing = missing.checked_sub(self.leaf_count(self.ty(value)))?;
                    parts.push(value);
                }
                parts
            }
            TypeKind::Array(element, length) => (0..length.unwrap_or(0))
                .map(|_| self.pack(element, values, gaps, span))
                .collect::<Option<_>>()?,
            TypeKind::Record(id) => {
                let zero = self.constant(Scalar::Uint, 0, span);
                let mut parts = Exprs::from_elem(zero, self.program.types.records[id].fields.len());
                for field in self.tables.records[id].listed_fields.clone() {
                    let Some(field) = field else {
                        if gaps == Gaps::Filled {
                            self.pack(Type::UINT, values, gaps, span)?;
                        }
                        continue;
                    };
                    let (index, value) = (field.index as usize, self.pack(field.ty, values, gaps, span)?);
                    let storage = self.program.types.records[id].fields[index].ty;
                    parts[index] =
                        field.bits.map_or(value, |bits| self.insert_bits(parts[index], value, storage, bits));
                }
                parts
            }
            _ => Exprs::new(),
        };
        Some(self.add_composition(ty, parts, span))
    }

    fn insert_bits(&mut self, word: ExprId, value: ExprId, ty: Type, (offset, width): (u8, u8)) -> ExprId {
        let (span, Some(numeric)) = (self.span(value), ty.numeric()) else { return self.mistake() };
        let [mask, offset] = [u64::MAX >> (64 - width), offset.into()]
            .map(|bits| self.constant(numeric.scalar, constant::integer(numeric.scalar, bits), span));
        let (word, value) = (self.cast(word, ty), self.cast(value, ty));
        let value = self.operation(Op::And, ty, &[value, mask], span);
        let value = self.operation(Op::Shl, ty, &[value, offset], span);
        self.operation(Op::Or, ty, &[word, value], span)
    }
}
