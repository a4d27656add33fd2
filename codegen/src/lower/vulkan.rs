//! Buffer pointers and inline SPIR-V.
//!
//! A buffer pointer is its 64-bit address, until `Get()` makes a pointer of it. What inline SPIR-V says goes into
//! the interface, and the IR names it by its number there.

use config::Descriptor;
use frontend::arena::List;
use frontend::ast::Modifiers;
use sema::interface::{InlineClass, InlineInstruction, InlinePassing, InlineVariable, Purity, SpirvNeeds};
use sema::{
    Argument, Attribute, Body, ExprId, ExprKind, FunctionId, Global, Program, SpirvType, Variable, VulkanType,
};
use stdlib::{Op, Scalar};

use super::Lowerer;
use super::place::Place;
use crate::ir::{Diagnostic, ForeignOperand, Pointer, Space, Type, TypeKind, Value, Values};

/// SPIR-V's `OpBitcast`, the one instruction that may take a buffer pointer, as the address that it is.
const BITCAST: u32 = 124;

/// A call of a function that is marked `vk::ext_type_def`.
struct TypeDefinition<'a> {
    opcode: u32,
    function: &'a sema::Function,
    /// The code that `arguments` are in.
    body: &'a Body,
    arguments: &'a [Argument],
}

impl TypeDefinition<'_> {
    /// The first call, in code that can run, that defines the type with `number`.
    fn find(program: &Program, number: u32) -> Option<TypeDefinition<'_>> {
        let mut bodies = program.reached.iter().filter_map(|&id| program.functions[id].body.as_deref());
        bodies.find_map(|body| {
            body.exprs.values().find_map(|expr| {
                let ExprKind::Call { function, arguments, .. } = expr.kind else { return None };
                let function = &program.functions[function];
                let mut given =
                    program.integers(program.attribute(function.result.attributes, "vk::ext_type_def")?);
                let (defined, opcode) = (given.next()?, given.next()?);
                (defined == number).then(|| TypeDefinition {
                    opcode,
                    function,
                    body,
                    arguments: &body.arguments[arguments],
                })
            })
        })
    }
}

impl Lowerer<'_> {
    /// The IR's type for `ty`, if that is an instance of one of the `vk` namespace's templates.
    pub(super) fn vulkan_type(&mut self, ty: sema::Type) -> Option<Type> {
        let program = self.program;
        match program.types.vulkan.get(&ty)? {
            VulkanType::BufferPointer { .. } => Some(Type::scalar(Scalar::Uint64)),
            VulkanType::Spirv(spirv) => Some(self.foreign_type(ty, spirv)),
            &VulkanType::Numbered(number) => Some(self.numbered_type(number, &mut Vec::new())),
            VulkanType::Constant { .. } => None,
        }
    }

    fn foreign_type(&mut self, ty: sema::Type, spirv: &SpirvType) -> Type {
        let program = self.program;
        spirv.attributes.iter().for_each(|&attributes| self.note_needs(attributes));
        let operand = |&operand: &sema::Type| match program.types.vulkan.get(&operand) {
            Some(&VulkanType::Constant { ty, bits, is_literal: true }) => {
                ForeignOperand::Literal(self.ty(ty), bits)
            }
            Some(&VulkanType::Constant { ty, bits, .. }) => ForeignOperand::Constant(self.ty(ty), bits),
            _ => {
                let lowered = self.ty(operand);
                let is_resource = program.types.resource(operand).is_some();
                ForeignOperand::Type(if is_resource { self.b.types.part(lowered, 0) } else { lowered })
            }
        };
        let operands = spirv.operands.iter().map(operand).collect();
        let foreign = self.b.types.intern(TypeKind::Foreign { opcode: spirv.opcode, operands });
        if spirv.room.is_some() {
            let layout = self.b.layouts.addressed(program, self.options, ty);
            self.b.types.foreign_layouts.insert(layout, foreign);
        }
        foreign
    }

    /// The `vk::ext_type` with `number`. `open` has the numbers of the types that it is an operand of.
    fn numbered_type(&mut self, number: u32, open: &mut Vec<u32>) -> Type {
        let program = self.program;
        let definition = TypeDefinition::find(program, number).filter(|_| !open.contains(&number));
        let Some(TypeDefinition { opcode, function, body, arguments }) = definition else {
            let message =
                format!("no call of a `vk::ext_type_def` function defines `vk::ext_type<{number}>`");
            self.error(self.b.span, message);
            return Type::UINT;
        };
        self.note_needs(function.result.attributes);
        open.push(number);
        let operand = |(parameter, argument): (&Variable, &Argument)| {
            let is_literal = program.attribute(parameter.attributes, "vk::ext_literal").is_some();
            let given = &body.exprs[argument.value];
            match (program.types.vulkan.get(&argument.ty), given.kind) {
                (Some(&VulkanType::Numbered(inner)), _) => {
                    ForeignOperand::Type(self.numbered_type(inner, open))
                }
                (_, ExprKind::Constant(bits)) if is_literal => {
                    ForeignOperand::Literal(self.ty(given.ty), bits)
                }
                (_, ExprKind::Constant(bits)) => ForeignOperand::Constant(self.ty(given.ty), bits),
                _ => {
                    self.error(
                        given.span,
                        "an operand of a type must be a constant scalar or a `vk::ext_type`",
                    );
                    ForeignOperand::Type(Type::UINT)
                }
            }
        };
        let operands = function.parameters.iter().zip(arguments).map(operand).collect();
        open.pop();
        self.b.types.intern(TypeKind::Foreign { opcode, operands })
    }

    /// Refuses a use of the uniform `id` if it is of a SPIR-V type that has no size, and so no place in a buffer.
    pub(super) fn refuse_opaque_uniform(&mut self, id: sema::GlobalId) {
        let (types, variable) = (&self.program.types, &self.program.globals[id].variable);
        if let Some(VulkanType::Numbered(_) | VulkanType::Spirv(SpirvType { room: None, .. })) =
            types.vulkan.get(&types.innermost(variable.ty))
        {
            let error =
                Diagnostic::error(variable.span, "a constant buffer cannot hold an opaque SPIR-V type");
            self.report(
                error.help("for a descriptor, write [[vk::ext_storage_class(0)]] and [[vk::binding(N)]]"),
            );
        }
    }

    /// Keeps what inline SPIR-V says of the fields of a struct, which has become `lowered`.
    pub(super) fn note_fields(&mut self, fields: &[Variable], lowered: Type) {
        for (index, field) in (0..).zip(fields).filter(|(_, field)| !field.attributes.is_empty()) {
            self.note_needs(field.attributes);
            for decoration in self.program.inline_decorations(field.attributes) {
                let known = self.b.types.member_decorations.entry(lowered).or_default();
                known.insert((index, decoration));
            }
        }
    }

    /// Notes the capabilities and extensions among `attributes`.
    pub(super) fn note_needs(&mut self, attributes: List<Attribute>) {
        self.description.interface.inline.needs.add(self.program, attributes);
    }

    /// Does what the attributes of the function being lowered ask of the module and of the entry point.
    pub(super) fn apply_function_attributes(&mut self, attributes: List<Attribute>) {
        let program = self.program;
        self.note_needs(attributes);
        for attribute in program.attributes[attributes].iter().filter(|it| it.name == "vk::spvexecutionmode")
        {
            let mode: Values = program.integers(attribute).map(|mode| self.b.uint(mode)).collect();
            self.b.op(Op::ExecutionMode, Type::VOID, &mode);
        }
    }

    /// What `pointer.Get()` names. `None` unless `pointer` is a buffer pointer.
    pub(super) fn dereference(&mut self, pointer: ExprId) -> Option<Place> {
        let (pointee, alignment) = self.program.types.buffer_pointer(self.body.exprs[pointer].ty)?;
        let layout = Some(self.b.layouts.addressed(self.program, self.options, pointee));
        let (address, pointee) = (self.expr(pointer), self.ty(pointee));
        let ty = self.b.types.intern(TypeKind::Pointer(Pointer { space: Space::Storage, pointee, layout }));
        let alignment = self.b.uint(alignment.unwrap_or(1));
        Some(Place::Memory(self.b.op(Op::Dereference, ty, &[address, alignment])))
    }

    /// The place of a global, if its attributes say where it lies.
    pub(super) fn inline_variable(&mut self, global: &Global) -> Option<Place> {
        let (program, variable) = (self.program, &global.variable);
        self.note_needs(variable.attributes);
        let class = program.inline_class(variable.attributes)?;
        if global.initializer.is_some() {
            self.error(variable.span, "a variable of inline SPIR-V cannot have an initialiser");
        }
        let (name, known) = (self.name(variable), &mut self.description.interface.inline.variables);
        let number =
            known.iter().position(|it| it.span == variable.span && it.class == class).unwrap_or_else(|| {
                let descriptor = program.attribute(variable.attributes, "vk::binding").and_then(|binding| {
                    let mut numbers = program.integers(binding);
                    Some(Descriptor { binding: numbers.next()?, set: numbers.next().unwrap_or(0) })
                });
                let decorations = program.inline_decorations(variable.attributes);
                known.push(InlineVariable { name, class, decorations, descriptor, span: variable.span });
                known.len() - 1
            });
        let space = match class {
            InlineClass::BuiltInInput(_) => Space::Input,
            InlineClass::BuiltInOutput(_) => Space::Output,
            InlineClass::Storage(_) => Space::Passed,
        };
        let (pointee, number) = (self.ty(variable.ty), self.b.uint(number as u32));
        let ty = self.b.types.pointer_to(space, pointee);
        Some(Place::Memory(self.b.op(Op::InlineVariable, ty, &[number])))
    }

    /// A call of `id`, if that function stands for one SPIR-V instruction or defines a type.
    pub(super) fn inline_call(&mut self, id: FunctionId, arguments: &[Argument]) -> Option<Value> {
        let (program, function) = (self.program, &self.program.functions[id]);
        let (attributes, span) = (function.result.attributes, self.b.span);
        if program.attribute(attributes, "vk::ext_type_def").is_some() {
            self.note_needs(attributes);
            let ty = self.ty(function.result.ty);
            return Some(self.b.undefined(ty));
        }
        let attribute = program.attribute(attributes, "vk::ext_instruction")?;
        let opcode = program.integers(attribute).next()?;
        let passing = |parameter: &Variable| match program.attribute(parameter.attributes, "vk::ext_literal")
        {
            Some(_) => InlinePassing::Literal,
            None if program.is_reference(parameter) || parameter.modifiers.contains(Modifiers::OUT) => {
                InlinePassing::Reference
            }
            None => InlinePassing::Value,
        };
        let instruction = InlineInstruction {
            opcode,
            set: program.texts(attribute).next().filter(|set| !set.is_empty()),
            parameters: function.parameters.iter().map(passing).collect(),
            needs: SpirvNeeds::of(program, attributes),
            decorations: program.inline_decorations(attributes),
        };

        let mut operands = Values::new();
        for (argument, &passing) in arguments.iter().zip(&instruction.parameters) {
            operands.push(self.inline_operand(argument, passing));
        }
        let passed = function.parameters.iter().chain([&function.result]);
        if opcode != BITCAST && passed.clone().any(|it| program.types.buffer_pointer(it.ty).is_some()) {
            self.error(
                span,
                "of inline instructions only `OpBitcast` can take or give a `vk::BufferPointer`",
            );
        }
        if program.types.holds_resources(function.result.ty) {
            self.error(span, "an inline instruction cannot give a resource");
        }
        let is_arithmetic = instruction.purity() == Purity::Movable
            && !instruction.parameters.contains(&InlinePassing::Reference)
            && passed.clone().all(|it| it.ty.numeric().is_some());
        let instructions = &mut self.description.interface.inline.instructions;
        let number = *self.inline_instructions.entry(id).or_insert_with(|| {
            instructions.push(instruction);
            instructions.len() as u32 - 1
        });
        operands.insert(0, self.b.uint(number));
        let ty = self.ty(function.result.ty);
        Some(self.b.op(if is_arithmetic { Op::InlineArithmetic } else { Op::Inline }, ty, &operands))
    }

    /// An operand of an inline SPIR-V instruction. A resource is passed as its handle, and a ray query as its number.
    fn inline_operand(&mut self, argument: &Argument, passing: InlinePassing) -> Value {
        let types = &self.program.types;
        if types.resource(argument.ty).is_some() {
            let record = self.place(argument.value);
            return self.load_nth(record, 0);
        }
        if types.holds_resources(argument.ty) || argument.ty == sema::Type::STRING {
            self.error(
                self.b.span,
                format!("an inline instruction cannot take `{}`", types.name(argument.ty)),
            );
        }
        if passing != InlinePassing::Reference {
            return self.expr(argument.value);
        }
        match self.place(argument.value) {
            Place::Memory(pointer) => pointer,
            place => self.atomic_pointer(&place).unwrap_or_else(|| {
                if !matches!(place, Place::Value(_)) {
                    self.error(self.b.span, "this has no address, so it cannot be passed as a reference");
                }
                let value = self.load(&place);
                let copy = self.b.variable(self.b.ty(value));
                self.b.store(copy, value);
                copy
            }),
        }
    }
}
