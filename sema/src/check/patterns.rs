//! The shape of a type or value that names a template's parameters, as deduction and ordering see it.

use frontend::ast::Modifiers;
use stdlib::ResourceKind;

use super::entities::TemplateId;

#[derive(Clone, Debug, PartialEq)]
pub enum Pattern {
    /// The template's parameter at this index.
    Parameter(usize),
    /// Something that names no parameter.
    Fixed,
    /// Something that may name parameters, but does not reveal them: `typename T::type`, `N + 1`.
    Opaque,
    /// `const T` or `volatile T`.
    Qualified(Modifiers, Box<Pattern>),
    /// An element and a length. Without the length, it is `T[]`.
    Array(Box<Pattern>, Option<Box<Pattern>>),
    Instance(Head, Vec<Pattern>),
}

/// What stands before the angle brackets of a [`Pattern::Instance`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Head {
    Vector,
    Matrix,
    Resource(&'static ResourceKind),
    Vulkan(stdlib::VulkanTemplate),
    Struct(TemplateId),
    /// The template template parameter at this index.
    Parameter(usize),
}

impl Pattern {
    /// Whether matching this pattern would give a value to a parameter that `is_open` holds for.
    pub fn reveals(&self, is_open: &impl Fn(usize) -> bool) -> bool {
        match self {
            Pattern::Parameter(index) => is_open(*index),
            Pattern::Fixed | Pattern::Opaque => false,
            Pattern::Qualified(_, inner) => inner.reveals(is_open),
            Pattern::Array(element, length) => {
                element.reveals(is_open) || length.iter().any(|it| it.reveals(is_open))
            }
            Pattern::Instance(Head::Parameter(index), _) if is_open(*index) => true,
            Pattern::Instance(_, arguments) => arguments.iter().any(|argument| argument.reveals(is_open)),
        }
    }

    /// Whether this matches all that `other` does. `taken` has what each parameter has stood for so far.
    ///
    /// Both are known to match one list of arguments, so their fixed parts agree wherever they meet.
    fn covers<'a>(&self, other: &'a Pattern, taken: &mut Vec<(usize, &'a Pattern)>) -> bool {
        match (self, other) {
            (Pattern::Parameter(index), _) => {
                let is_consistent = taken.iter().all(|&(known, earlier)| known != *index || earlier == other);
                taken.push((*index, other));
                is_consistent
            }
            (Pattern::Opaque, _) | (_, Pattern::Fixed) => true,
            (Pattern::Qualified(wanted, inner), Pattern::Qualified(given, other)) => {
                given.contains(*wanted) && inner.covers(other, taken)
            }
            (Pattern::Array(element, length), Pattern::Array(other, other_length)) => {
                element.covers(other, taken)
                    && length.iter().zip(other_length).all(|(a, b)| a.covers(b, taken))
            }
            (Pattern::Instance(head, arguments), Pattern::Instance(other_head, others)) => {
                (head == other_head || matches!(head, Head::Parameter(_)))
                    && arguments.iter().zip(others).all(|(argument, other)| argument.covers(other, taken))
            }
            _ => false,
        }
    }
}

/// C++'s partial ordering, of two lists of patterns that both match some arguments.
pub fn is_more_specialized(a: &[Pattern], b: &[Pattern]) -> bool {
    let covers = |general: &[Pattern], special: &[Pattern]| {
        let mut taken = Vec::new();
        general.iter().zip(special).all(|(general, special)| general.covers(special, &mut taken))
    };
    covers(b, a) && !covers(a, b)
}
