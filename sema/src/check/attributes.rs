//! Checks attributes against [`stdlib::ATTRIBUTES`] and evaluates their values.

use frontend::arena::List;
use frontend::ast::{self, Literal};
use smallvec::SmallVec;
use stdlib::{AttributeKind, AttributeRow, Scalar};

use super::Checker;
use crate::{Attribute, AttributeValue, Hint, Type};

impl Checker<'_> {
    pub(super) fn attributes(&mut self, written: List<ast::Attribute>) -> List<Attribute> {
        if written.is_empty() {
            return List::EMPTY;
        }
        let checked: SmallVec<[Attribute; 4]> =
            self.ast[written].iter().filter_map(|written| self.attribute(written)).collect();
        self.program.attributes.add(checked)
    }

    fn attribute(&mut self, written: &ast::Attribute) -> Option<Attribute> {
        let span = written.span;
        let mut full =
            written.namespace.map_or(String::new(), |namespace| format!("{}::", self.text(namespace.symbol)));
        full.push_str(self.text(written.name.symbol));
        full.make_ascii_lowercase();
        let row = stdlib::ATTRIBUTES.iter().find(|row| row.name == full);
        if full.starts_with("vk::") && !self.options.target.is_vulkan() {
            // Shaders for both APIs are full of these, so a warning would tell nobody anything.
            return None;
        }
        let Some(&AttributeRow { name, values: kinds, required: least }) = row else {
            if stdlib::UNSUPPORTED_ATTRIBUTES.iter().any(|prefix| full.starts_with(prefix)) {
                return self.fail(span, format!("the `{full}` attribute is not supported yet"));
            }
            self.warn(span, "unknown-attributes", format!("unknown attribute `{full}` is ignored"));
            return None;
        };
        if !(least..=kinds.len()).contains(&written.arguments.len()) {
            let count =
                if least == kinds.len() { least.to_string() } else { format!("{least} to {}", kinds.len()) };
            return self.fail(span, format!("the number of arguments of `{name}` must be {count}"));
        }
        let values = self.ast[written.arguments].iter().zip(kinds);
        let values: Option<SmallVec<[_; 3]>> =
            values.map(|(&value, &kind)| self.attribute_value(value, kind)).collect();
        Some(Attribute { name, values: self.program.attribute_values.add(values?), span })
    }

    fn attribute_value(&mut self, written: ast::ExprId, kind: AttributeKind) -> Option<AttributeValue> {
        let span = self.ast[written].span;
        let literal = match self.ast[written].kind {
            ast::ExprKind::Literal(literal) => Some(self.ast[literal]),
            _ => None,
        };
        match (kind, literal) {
            (AttributeKind::Text, Some(Literal::String(text))) => Some(AttributeValue::Text(text)),
            (AttributeKind::Text, _) => self.fail(span, "this must be a string"),
            (AttributeKind::Float, _) => {
                let value = self.scalar_constant(written, Type::scalar(Scalar::Double))?;
                Some(AttributeValue::Float(f64::from_bits(value)))
            }
            _ => match self.integer_constant(written)? {
                value if u32::try_from(value).is_ok() => Some(AttributeValue::Int(value)),
                _ => self.fail(span, "this must be neither negative nor wider than 32 bits"),
            },
        }
    }

    /// What a statement's attributes ask for.
    pub(super) fn hint(&mut self, written: List<ast::Attribute>) -> Hint {
        let attributes = self.attributes(written);
        let hint = |attribute: &Attribute| match (
            attribute.name,
            &self.program.attribute_values[attribute.values],
        ) {
            ("unroll", &[AttributeValue::Int(count @ 1..)]) => Some(Hint::Unroll(Some(count as u32))),
            ("unroll", _) => Some(Hint::Unroll(None)),
            ("loop" | "fastopt", _) => Some(Hint::Loop),
            ("branch" | "forcecase" | "call", _) => Some(Hint::Branch),
            ("flatten", _) => Some(Hint::Flatten),
            _ => None,
        };
        self.program.attributes[attributes].iter().find_map(hint).unwrap_or_default()
    }
}
