//! Inline SPIR-V: what the `vk::ext_…` attributes say. Every number in here is SPIR-V's own, and beyond an
//! instruction's [`Purity`] only that back end gives it a meaning.

use frontend::Span;
use frontend::arena::List;

use crate::{Attribute, AttributeValue, Program};

/// The parts of inline SPIR-V that the code reaches. Lowering fills them in.
#[derive(Clone, Debug, Default)]
pub struct InlineSpirv {
    /// The capabilities and extensions that the reached functions, variables and types ask for.
    pub needs: SpirvNeeds,
    pub instructions: Vec<InlineInstruction>,
    pub variables: Vec<InlineVariable>,
}

/// `vk::ext_capability` and `vk::ext_extension`
#[derive(Clone, Debug, Default)]
pub struct SpirvNeeds {
    pub capabilities: Vec<u32>,
    pub extensions: Vec<String>,
}

/// A function that is marked `vk::ext_instruction`.
#[derive(Clone, Debug)]
pub struct InlineInstruction {
    pub opcode: u32,
    /// The extended instruction set that `opcode` counts in.
    pub set: Option<String>,
    pub parameters: Vec<InlinePassing>,
    pub needs: SpirvNeeds,
    /// The decorations of the instruction's result.
    pub decorations: Vec<InlineDecoration>,
}

/// What may be done with an inline instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purity {
    /// It may have an effect, so it stays as it is written.
    Impure,
    /// It only gives a value, so it can go if nothing uses that.
    Droppable,
    /// It is also safe on any numbers, so it can be merged with its equal and leave a branch.
    Movable,
}

impl InlineInstruction {
    pub fn purity(&self) -> Purity {
        match (self.set.as_deref(), self.opcode) {
            // `OpUndef`, the access chains, a vector's component by a run-time index, and `OpCopyLogical`.
            (None, 1 | 65 | 66 | 77 | 78 | 400) => Purity::Droppable,
            // Division and remainder of integers.
            (None, 134 | 135 | 137..=139) => Purity::Droppable,
            // `OpVectorShuffle` to `OpTranspose`, and the rest of `OpConvertFToU` to `OpBitCount`.
            (None, 79..=84 | 109..=205) => Purity::Movable,
            // `Modf` and `Frexp` store through a pointer.
            (Some("GLSL.std.450"), 35 | 51) => Purity::Impure,
            (Some("GLSL.std.450"), _) => Purity::Movable,
            _ => Purity::Impure,
        }
    }
}

/// How an instruction takes one operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InlinePassing {
    Value,
    /// `vk::ext_reference`
    Reference,
    /// `vk::ext_literal`
    Literal,
}

/// A global that is marked `vk::ext_builtin_input`, `vk::ext_builtin_output` or `vk::ext_storage_class`.
#[derive(Clone, Debug)]
pub struct InlineVariable {
    pub name: String,
    pub class: InlineClass,
    pub decorations: Vec<InlineDecoration>,
    /// The set and the binding of its `vk::binding`.
    pub descriptor: Option<config::Descriptor>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InlineClass {
    BuiltInInput(u32),
    BuiltInOutput(u32),
    Storage(u32),
}

/// `vk::ext_decorate`, or its form for ids or for strings.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct InlineDecoration {
    pub number: u32,
    pub operands: DecorationOperands,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum DecorationOperands {
    Literals(Vec<u32>),
    /// The ids of these `uint` constants.
    Constants(Vec<u32>),
    Strings(Vec<String>),
}

impl InlineDecoration {
    // The decorations that layouts and locations must know of.
    pub const BUILT_IN: u32 = 11;
    pub const LOCATION: u32 = 30;
    pub const COMPONENT: u32 = 31;
    pub const OFFSET: u32 = 35;

    /// Takes the decoration `number` out of `decorations`, and gives its one literal.
    pub fn take(decorations: &mut Vec<InlineDecoration>, number: u32) -> Option<u32> {
        let position = decorations.iter().position(|decoration| decoration.number == number)?;
        match decorations.remove(position).operands {
            DecorationOperands::Literals(literals) => literals.first().copied(),
            _ => None,
        }
    }
}

impl SpirvNeeds {
    pub fn of(program: &Program, attributes: List<Attribute>) -> SpirvNeeds {
        let mut needs = SpirvNeeds::default();
        needs.add(program, attributes);
        needs
    }

    pub fn add(&mut self, program: &Program, attributes: List<Attribute>) {
        for attribute in &program.attributes[attributes] {
            match attribute.name {
                "vk::ext_capability" => add_new(&mut self.capabilities, program.integers(attribute)),
                "vk::ext_extension" => add_new(&mut self.extensions, program.texts(attribute)),
                _ => {}
            }
        }
    }
}

fn add_new<T: PartialEq>(known: &mut Vec<T>, items: impl Iterator<Item = T>) {
    for item in items {
        if !known.contains(&item) {
            known.push(item);
        }
    }
}

impl Program {
    /// Those of an attribute's values that are integers.
    pub fn integers(&self, attribute: &Attribute) -> impl Iterator<Item = u32> + use<'_> {
        let values = self.attribute_values[attribute.values].iter();
        values.filter_map(
            |value| if let AttributeValue::Int(value) = *value { Some(value as u32) } else { None },
        )
    }

    /// Those of an attribute's values that are strings.
    pub fn texts(&self, attribute: &Attribute) -> impl Iterator<Item = String> + use<'_> {
        self.attribute_values[attribute.values].iter().filter_map(|value| match *value {
            AttributeValue::Text(text) => Some(self.symbols.text(text).into()),
            _ => None,
        })
    }

    pub fn inline_decorations(&self, attributes: List<Attribute>) -> Vec<InlineDecoration> {
        let decoration = |attribute: &Attribute| {
            let mut integers = self.integers(attribute);
            let number = integers.next()?;
            let operands = match attribute.name {
                "vk::ext_decorate" => DecorationOperands::Literals(integers.collect()),
                "vk::ext_decorate_id" => DecorationOperands::Constants(integers.collect()),
                "vk::ext_decorate_string" => DecorationOperands::Strings(self.texts(attribute).collect()),
                _ => return None,
            };
            Some(InlineDecoration { number, operands })
        };
        self.attributes[attributes].iter().filter_map(decoration).collect()
    }

    /// Where a variable with these attributes lies, if they say so.
    pub fn inline_class(&self, attributes: List<Attribute>) -> Option<InlineClass> {
        self.attributes[attributes].iter().find_map(|attribute| {
            let class = match attribute.name {
                "vk::ext_builtin_input" => InlineClass::BuiltInInput,
                "vk::ext_builtin_output" => InlineClass::BuiltInOutput,
                "vk::ext_storage_class" => InlineClass::Storage,
                _ => return None,
            };
            self.integers(attribute).next().map(class)
        })
    }

    /// Whether `parameter` is marked to be passed as a pointer to the argument itself.
    pub fn is_reference(&self, parameter: &crate::Variable) -> bool {
        self.attribute(parameter.attributes, "vk::ext_reference").is_some()
    }
}
