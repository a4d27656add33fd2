//! Inline SPIR-V: the instructions, types, variables, decorations and modes that a shader gives by number.
//!
//! They are written as they are given, so what they make of the module is the shader's business. A number that
//! the grammar knows becomes its enumerant, and brings the capability that it needs.

use codegen::ir::interface::{
    DecorationOperands, InlineClass, InlineDecoration, InlinePassing, InlineSpirv, Purity, SpirvNeeds,
};
use codegen::ir::{ForeignOperand, Type, Value};
use rspirv::dr::Operand;
use rspirv::spirv::{BuiltIn, Capability, Decoration, ExecutionMode, Op, StorageClass, Word};
use stdlib::{Scalar, Stage};

use super::memory::Chain;
use super::types::{literal, numeric};
use super::writer::references;
use super::{Emitter, HEADER_WORDS};

/// The SPIR-V 1.N from which a decoration can take strings and ids without an extension.
const RICH_DECORATIONS_ARE_CORE: u8 = 4;

/// The operand for `number`: its enumerant if the grammar has one.
fn enumerant<T: Into<Operand>>(number: u32, known: fn(u32) -> Option<T>) -> Operand {
    known(number).map_or(Operand::LiteralBit32(number), T::into)
}

/// The opcode `number`. One that the grammar lacks is held as an `OpNop` that has it as a last operand.
fn known_or_raw(number: u32, operands: &mut Vec<Operand>) -> Op {
    Op::from_u32(number).unwrap_or_else(|| {
        operands.push(number.into());
        Op::Nop
    })
}

/// The words of a module, with the opcodes that [`known_or_raw`] has put last in their places.
pub fn restore_opcodes(module: &[Word]) -> impl Iterator<Item = Word> {
    let (header, mut rest) = module.split_at(HEADER_WORDS);
    let instructions = std::iter::from_fn(move || rest.split_off(..(*rest.first()? >> u16::BITS) as usize));
    header.iter().copied().chain(instructions.flat_map(|words| {
        let (first, operands) = match *words {
            [first, ref operands @ .., opcode] if first as u16 == Op::Nop as u16 => {
                (first - (1 << u16::BITS) + u32::from(opcode as u16), operands)
            }
            _ => (words[0], &words[1..]),
        };
        std::iter::once(first).chain(operands.iter().copied())
    }))
}

/// Whether inline SPIR-V asks for the capability of Vulkan's memory model, which only that model allows.
pub fn needs_memory_model(inline: &InlineSpirv) -> bool {
    let mut needs = inline.instructions.iter().map(|it| &it.needs).chain([&inline.needs]);
    needs.any(|needs| needs.capabilities.contains(&(Capability::VulkanMemoryModel as u32)))
}

pub fn is_among(opcode: u32, runs: &[(Op, Op)]) -> bool {
    runs.iter().any(|&(first, last)| (first as u32..=last as u32).contains(&opcode))
}

/// Whether an instruction stands among the declarations, and not in a function.
fn is_declaration(opcode: u32) -> bool {
    is_among(opcode, &[(Op::ConstantTrue, Op::SpecConstantOp)])
}

/// Whether an instruction ends its block, and has no successor.
fn is_terminator(op: Op) -> bool {
    matches!(
        op,
        Op::Kill
            | Op::Unreachable
            | Op::TerminateInvocation
            | Op::IgnoreIntersectionKHR
            | Op::TerminateRayKHR
            | Op::EmitMeshTasksEXT
    )
}

impl Emitter<'_> {
    pub(super) fn require_needs(&mut self, needs: &SpirvNeeds) {
        for &number in &needs.capabilities {
            match Capability::from_u32(number) {
                Some(capability) => self.w.require(capability),
                None => _ = self.w.unknown_capabilities.insert(number),
            }
        }
        self.w.given_extensions.extend(needs.extensions.iter().cloned());
    }

    /// Emits an instruction of inline SPIR-V. Returns the id of its result, or 0 if there is none.
    pub(super) fn inline_instruction(&mut self, ty: Type, operands: &[Value]) -> Word {
        let number = self.function.constant(operands[0]).expect("an instruction's number is a constant");
        let inline = &self.interface.inline.instructions[number as usize];
        self.require_needs(&inline.needs);
        let given = operands[1..].iter().zip(&inline.parameters);
        let mut operands: Vec<Operand> =
            given.map(|(&operand, &passing)| self.inline_operand(operand, passing, inline.opcode)).collect();
        let op = match &inline.set {
            Some(set) => {
                operands.splice(
                    0..0,
                    [Operand::IdRef(self.w.import(set)), Operand::LiteralExtInstInteger(inline.opcode)],
                );
                Op::ExtInst
            }
            None => known_or_raw(inline.opcode, &mut operands),
        };
        if ty == Type::VOID && op != Op::ExtInst {
            if is_terminator(op) {
                self.end_without_successor(op, operands)
            } else {
                self.w.effect(op, operands)
            }
            return 0;
        }
        let ty = self.type_id(ty);
        let id = if op != Op::ExtInst && is_declaration(inline.opcode) {
            self.w.declare(op, Some(ty), operands)
        } else {
            self.w.value(op, ty, operands)
        };
        self.w.pinned.extend((inline.purity() == Purity::Impure).then_some(id));
        self.apply_decorations(id, None, &inline.decorations);
        id
    }

    fn inline_operand(&mut self, operand: Value, passing: InlinePassing, opcode: u32) -> Operand {
        let (types, ty) = (&self.module.types, self.ty(operand));
        Operand::IdRef(if passing == InlinePassing::Literal {
            return literal(
                numeric(ty).scalar,
                self.function.constant(operand).expect("the rules demand a constant"),
            );
        } else if types.handle(ty).is_some() {
            let handle = self.handle(operand);
            if passing == InlinePassing::Reference {
                self.pointer(&handle.chain, handle.element)
            } else {
                self.load_descriptor(&handle)
            }
        } else if types.pointer(ty).is_some() {
            let chain = self.chain(operand);
            let pointee = self.stored_id(&chain.stored);
            self.pointer(&chain, pointee)
        } else if opcode == Op::CooperativeMatrixLengthKHR as u32 {
            // It takes a type, which HLSL can pass only as a value of that type.
            self.type_id(ty)
        } else {
            self.id(operand)
        })
    }

    pub(super) fn foreign_type(&mut self, opcode: u32, given: &[ForeignOperand]) -> Word {
        let operand = |operand: &ForeignOperand| match *operand {
            ForeignOperand::Type(ty) => Operand::IdRef(self.type_id(ty)),
            ForeignOperand::Constant(ty, bits) => Operand::IdRef(self.constant(ty, bits)),
            ForeignOperand::Literal(_, class) if opcode == Op::TypePointer as u32 => {
                enumerant(class as u32, StorageClass::from_u32)
            }
            ForeignOperand::Literal(ty, bits) => literal(numeric(ty).scalar, bits),
        };
        let mut operands = given.iter().map(operand).collect();
        let op = known_or_raw(opcode, &mut operands);
        self.w.intern(op, None, &operands)
    }

    /// Decorates `id`, or one of its members.
    pub(super) fn apply_decorations(
        &mut self,
        id: Word,
        member: Option<u32>,
        decorations: &[InlineDecoration],
    ) {
        for InlineDecoration { number, operands } in decorations {
            let (ops, rest): (_, Vec<Operand>) = match operands {
                DecorationOperands::Literals(literals) if *number == InlineDecoration::BUILT_IN => (
                    [Op::Decorate, Op::MemberDecorate],
                    literals.iter().map(|&it| enumerant(it, BuiltIn::from_u32)).collect(),
                ),
                DecorationOperands::Literals(literals) => {
                    ([Op::Decorate, Op::MemberDecorate], literals.iter().map(|&it| it.into()).collect())
                }
                DecorationOperands::Strings(strings) => (
                    [Op::DecorateString, Op::MemberDecorateString],
                    strings.iter().map(|it| it.as_str().into()).collect(),
                ),
                DecorationOperands::Constants(numbers) => {
                    let ids: Vec<Word> = numbers.iter().map(|&number| self.uint(number)).collect();
                    self.w.pinned.extend(&ids);
                    ([Op::DecorateId, Op::MemberDecorateIdEXT], references(&ids))
                }
            };
            if ops[0] != Op::Decorate && self.w.version < RICH_DECORATIONS_ARE_CORE {
                self.w.given_extensions.insert("SPV_GOOGLE_hlsl_functionality1".into());
            }
            let head = [
                Some(Operand::IdRef(id)),
                member.map(Operand::LiteralBit32),
                Some(enumerant(*number, Decoration::from_u32)),
            ];
            self.w.annotate(
                ops[usize::from(member.is_some())],
                head.into_iter().flatten().chain(rest).collect(),
            );
        }
    }

    /// The chain for an `inline.variable`.
    pub(super) fn inline_variable(&mut self, pointer: Value) -> Chain {
        let number = self
            .function
            .constant(self.function.operands(pointer)[0])
            .expect("a variable's number is a constant");
        if let Some(known) = self.varyings.inline.get(&number) {
            return known.clone();
        }
        let (variable, ty) = (&self.interface.inline.variables[number as usize], self.pointee(pointer));
        let chain = match variable.class {
            InlineClass::BuiltInInput(builtin) => self.inline_builtin(builtin, StorageClass::Input, ty),
            InlineClass::BuiltInOutput(builtin) => self.inline_builtin(builtin, StorageClass::Output, ty),
            InlineClass::Storage(class) => {
                let chain = self.plain_variable(
                    StorageClass::from_u32(class).expect("the rules demand a known class"),
                    ty,
                );
                self.w.name(chain.variable, &variable.name);
                chain
            }
        };
        if let Some(descriptor) = variable.descriptor {
            self.w.decorate(chain.variable, Decoration::DescriptorSet, descriptor.set);
            self.w.decorate(chain.variable, Decoration::Binding, descriptor.binding);
        }
        self.apply_decorations(chain.variable, None, &variable.decorations);
        self.varyings.inline.insert(number, chain.clone());
        chain
    }

    /// The variable of a built-in that inline SPIR-V names. An entry point has only one, even if a semantic names
    /// that built-in too.
    fn inline_builtin(&mut self, number: u32, class: StorageClass, ty: Type) -> Chain {
        let builtin = BuiltIn::from_u32(number);
        if let Some(builtin) = builtin.filter(|&builtin| super::builtins::has_type(builtin, ty)) {
            return self.builtin_chain(builtin, class, ty);
        }
        let chain = self.plain_variable(class, ty);
        self.w.decorate(chain.variable, Decoration::BuiltIn, enumerant(number, BuiltIn::from_u32));
        let is_whole = self.innermost_scalar(ty).is_some_and(Scalar::is_integer);
        if is_whole && class == StorageClass::Input && self.stage() == Some(Stage::Pixel) {
            self.w.mark(chain.variable, Decoration::Flat);
        }
        chain
    }

    pub(super) fn innermost_scalar(&self, ty: Type) -> Option<Scalar> {
        ty.numeric()
            .map(|numeric| numeric.scalar)
            .or_else(|| self.innermost_scalar(self.module.types.element(ty)?))
    }

    /// Adds the mode that `vk::ext_execution_mode`, or its form for ids, asks for.
    pub(super) fn inline_mode(&mut self, op: stdlib::Op, operands: &[Value]) {
        let constant =
            |&operand: &Value| self.function.constant(operand).expect("the rules demand constants") as u32;
        let mode = enumerant(constant(&operands[0]), ExecutionMode::from_u32);
        if op == stdlib::Op::ExecutionMode {
            let literals = operands[1..].iter().map(|operand| constant(operand).into()).collect();
            self.w.given_mode(Op::ExecutionMode, mode, literals);
        } else {
            let ids = self.ids(&operands[1..]);
            self.w.pinned.extend(&ids);
            self.w.given_mode(Op::ExecutionModeId, mode, references(&ids));
        }
    }

    pub(super) fn read_clock(&mut self, ty: Type, scope: Value) -> Word {
        let (ty, scope) = (self.type_id(ty), self.id(scope));
        self.w.value(Op::ReadClockKHR, ty, vec![Operand::IdScope(scope)])
    }
}
