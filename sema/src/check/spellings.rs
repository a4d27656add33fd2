//! The scalar types that differ from another only in their [`Spelling`], such as `min10float`.
//!
//! Arithmetic works in the plain type. Its result is then given back the widest spelling of its operands, unless one
//! of them is plain.

use stdlib::{Form, Numeric, Op, Scalar};

use super::Checker;
use crate::{ExprId, ExprKind, Spelling, Type};

impl Checker<'_> {
    /// The type that `text` names, which is a spelling of `numeric`.
    pub(super) fn spelt_type(&self, text: &str, numeric: Numeric) -> Type {
        let is_its_own = |name: &str| text.starts_with(name) && name != numeric.scalar.name();
        Type::spelt(numeric, Spelling::ALL.iter().find(|row| is_its_own(row.1)).map(|row| row.0))
    }

    /// Gives the result of an operator, an intrinsic or a selection the spelling of what it is made from.
    #[inline(always)]
    pub(super) fn keep_spelling(&mut self, value: ExprId) {
        if self.tables.has_spellings
            && let Some(numeric) = self.ty(value).numeric()
            && (numeric.scalar.is_min_precision() || numeric.scalar.bits() == 16)
            && let Some(spelling) = self.common_spelling(value, numeric.scalar)
        {
            self.body.exprs[value].ty = Type::spelt(numeric, Some(spelling));
        }
    }

    #[cold]
    fn common_spelling(&self, value: ExprId, scalar: Scalar) -> Option<Spelling> {
        use ExprKind::{Conditional, Convert, Index, Operation, Swizzle};
        if !matches!(
            self.body.exprs[value].kind,
            Operation(..) | Swizzle(..) | Index(..) | Conditional { .. }
        ) {
            return None;
        }
        // An implicit conversion has the span of its operand. A literal has no spelling to offer.
        let counted = if matches!(self.body.exprs[value].kind, Operation(Op::Shl | Op::Shr, _)) {
            1
        } else {
            usize::MAX
        };
        let written = self.body.operands(value).into_iter().take(counted).filter_map(|operand| {
            match self.body.exprs[operand].kind {
                _ if self.is_like_literal(operand) => None,
                Convert(inner) if self.span(inner) == self.span(operand) => Some(self.ty(inner)),
                _ => Some(self.ty(operand)),
            }
        });
        let is_alike = |ty: &Type| ty.numeric().is_some_and(|it| it.scalar.unsigned() == scalar.unsigned());
        let widest =
            written.filter(is_alike).map(Type::spelling).reduce(|a, b| a.zip(b).map(|(a, b)| a.max(b)));
        widest.flatten().filter(|widest| (*widest == Spelling::Min16Uint) == (scalar == Scalar::Uint16))
    }

    /// Whether `value` is what a literal, or a choice between literals, is converted to.
    fn is_like_literal(&self, value: ExprId) -> bool {
        match self.body.exprs[value].kind {
            ExprKind::Constant(_) => self.ty(value).spelling().is_none(),
            ExprKind::Convert(inner) => self.is_like_literal(inner),
            ExprKind::Conditional { then, otherwise, .. } => {
                self.is_like_literal(then) && self.is_like_literal(otherwise)
            }
            _ => false,
        }
    }
}

/// The type of the scalars of `ty`, which is numeric, in another form.
pub fn reformed(ty: Type, form: Form) -> Type {
    ty.numeric().map_or(Type::ERROR, |numeric| Type::spelt(Numeric { form, ..numeric }, ty.spelling()))
}
