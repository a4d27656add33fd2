//! Checks attributes against [`stdlib::ATTRIBUTES`] and evaluates their values.

use frontend::arena::List;
use frontend::{Span, Symbol, ast};
use smallvec::SmallVec;
use stdlib::{AttributeKind, AttributeRow, Form, Scalar};

use super::Checker;
use crate::{Attribute, AttributeValue, ExprId, ExprKind, GlobalId, Hint, Storage, Type};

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
        let Some(row) = row else {
            // Inline SPIR-V would mean something else without it.
            if full.starts_with("vk::ext_") {
                return self.fail(span, format!("`{full}` is not an attribute of inline SPIR-V"));
            }
            self.warn(span, "unknown-attributes", format!("unknown attribute `{full}` is ignored"));
            return None;
        };
        self.attribute_of(row, written.arguments, span)
    }

    /// Checks and evaluates the values of an attribute or a subobject.
    pub(super) fn attribute_of(
        &mut self,
        row: &AttributeRow,
        values: List<ast::ExprId>,
        span: Span,
    ) -> Option<Attribute> {
        let AttributeRow { name, values: kinds, required: least } = *row;
        if !(least..=kinds.len()).contains(&values.len()) {
            let count =
                if least == kinds.len() { least.to_string() } else { format!("{least} to {}", kinds.len()) };
            return self.fail(span, format!("the number of arguments of `{name}` must be {count}"));
        }
        if name == "unroll" && self.ast[values].iter().any(|&count| !self.is_unroll_count(count)) {
            self.warn(
                span,
                "ignored-attributes",
                "this attribute is ignored: it takes a whole number that is not negative",
            );
            return None;
        }
        let values = self.ast[values].iter().zip(kinds).enumerate();
        let values: Option<SmallVec<[_; 3]>> =
            values.map(|(index, (&value, &kind))| self.attribute_value(value, kind, index)).collect();
        Some(Attribute { name, values: self.program.attribute_values.add(values?), span })
    }

    /// Whether `written` can be the count of an `[unroll]`. A float or a negated number cannot, and DXC lets those
    /// pass with a warning.
    fn is_unroll_count(&self, written: ast::ExprId) -> bool {
        match self.ast[written].kind {
            ast::ExprKind::Literal(literal) => !matches!(self.ast[literal], ast::Literal::Float { .. }),
            ast::ExprKind::Unary(ast::UnaryOp::Negate, inner) => {
                !matches!(self.ast[inner].kind, ast::ExprKind::Literal(_))
            }
            _ => true,
        }
    }

    fn attribute_value(
        &mut self,
        written: ast::ExprId,
        kind: AttributeKind,
        index: usize,
    ) -> Option<AttributeValue> {
        let span = self.ast[written].span;
        match kind {
            AttributeKind::Plane => Some(AttributeValue::Plane(self.clip_plane(written, index))),
            AttributeKind::Text => {
                let value = self.expression(written);
                self.constant_text(value).map(AttributeValue::Text)
            }
            AttributeKind::Float => {
                let value = self.scalar_constant(written, Type::scalar(Scalar::Double))?;
                Some(AttributeValue::Float(f64::from_bits(value)))
            }
            AttributeKind::Integer => match self.integer_constant(written)? {
                value if u32::try_from(value).is_ok() => Some(AttributeValue::Int(value)),
                _ => self.fail(span, "this must be neither negative nor wider than 32 bits"),
            },
        }
    }

    fn clip_plane(&mut self, written: ast::ExprId, index: usize) -> GlobalId {
        let (symbol, span) =
            (self.program.symbols.intern(&format!("SV_ClipDistance{index}")), self.ast[written].span);
        let mut variable = self.plain_variable(symbol, Type::of(Scalar::Float, Form::Vector(4)), span);
        variable.annotations =
            self.program.annotations.add([ast::Annotation::Semantic(ast::Name { symbol, span })]);
        let plane = self.add_global(variable, Storage::Static);
        self.initialise_global(plane, written, self.viewpoint(self.context.scope));
        plane
    }

    /// The text of a string literal, or of a `string` variable that has one as its value.
    pub(super) fn constant_text(&mut self, value: ExprId) -> Option<Symbol> {
        let mut kind = self.body.exprs[value].kind;
        loop {
            let initializer = match kind {
                ExprKind::String(text) => return Some(text),
                ExprKind::Global(id) => self.program.globals[id].initializer.as_deref(),
                _ => None,
            };
            match initializer {
                // A variable that names itself has no value.
                Some(it) if !matches!((kind, it.body.exprs[it.value].kind), (ExprKind::Global(a), ExprKind::Global(b)) if a <= b) =>
                {
                    kind = it.body.exprs[it.value].kind;
                }
                _ if self.is_mistake(value) => return None,
                _ => return self.fail(self.span(value), "this must be a string"),
            }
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
