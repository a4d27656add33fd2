//! The state that the parts of `describe` share, and their reading of attributes.

use std::ops::{Deref, DerefMut};

use config::Options;
use frontend::arena::List;
use frontend::{Diagnostic, Span};

use super::{EntryPoint, Interface};
use crate::{Attribute, AttributeValue, Program};

/// Describes what all entry points share.
pub(super) struct Describer<'a> {
    pub program: &'a Program,
    pub options: &'a Options,
    pub diagnostics: &'a mut Vec<Diagnostic>,
    pub interface: Interface,
}

/// Describes one entry point. It can do all that a [`Describer`] can.
pub(super) struct EntryDescriber<'a, 'b> {
    pub shared: &'b mut Describer<'a>,
    pub entry: EntryPoint,
}

impl<'a> Deref for EntryDescriber<'a, '_> {
    type Target = Describer<'a>;

    fn deref(&self) -> &Describer<'a> {
        self.shared
    }
}

impl<'a> DerefMut for EntryDescriber<'a, '_> {
    fn deref_mut(&mut self) -> &mut Describer<'a> {
        self.shared
    }
}

impl<'a> Describer<'a> {
    pub fn is_vulkan(&self) -> bool {
        self.options.target.is_vulkan()
    }

    pub fn error(&mut self, span: Span, message: impl Into<String>) {
        self.diagnostics.push(Diagnostic::error(span, message));
    }

    /// The text that an attribute takes.
    pub fn text(&self, attributes: List<Attribute>, name: &str) -> Option<(&'a str, Span)> {
        let attribute = self.program.attribute(attributes, name)?;
        match self.program.attribute_values[attribute.values] {
            [AttributeValue::Text(text), ..] => Some((self.program.symbols.text(text), attribute.span)),
            _ => None,
        }
    }

    /// One of an attribute's integers. One that does not fit 32 bits is reported.
    pub fn integer(&mut self, attributes: List<Attribute>, name: &str, index: usize) -> Option<u32> {
        let attribute = self.program.attribute(attributes, name)?;
        let &AttributeValue::Int(value) = self.program.attribute_values[attribute.values].get(index)? else {
            return None;
        };
        if u32::try_from(value).is_err() {
            self.error(attribute.span, format!("{value} is out of range for `{name}`"));
        }
        Some(value as u32)
    }
}
