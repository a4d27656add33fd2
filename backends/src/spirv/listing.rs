//! The module as text, in the syntax of `spirv-as`.
//!
//! Types, constants and variables get names, as from `spirv-dis`. Other ids are numbered in the order
//! of their definitions, so that the text does not depend on what was emitted and swept away.

use codegen::ir::listing::{ListedLine, NamedOperand, Sequence};
use codegen::ir::{Span, constant};
use rspirv::binary::Disassemble;
use rspirv::dr::{self, Instruction, Operand};
use rspirv::grammar::GLSL_STD_450_INSTRUCTION_TABLE;
use rspirv::spirv::{Decoration, ImageOperands, NonsemanticShaderDebuginfo100Op, Op, Word};
use rustc_hash::FxHashMap;
use stdlib::Scalar;

use super::writer::Provenance;

/// The longest name that an id gets. A type is named after its parts, so names would grow with the depth of nesting.
const MAX_NAME: usize = 200;

const IMAGE_OPERANDS: &[(ImageOperands, &[&str])] = &[
    (ImageOperands::BIAS, &["bias"]),
    (ImageOperands::LOD, &["level"]),
    (ImageOperands::GRAD, &["ddx", "ddy"]),
    (ImageOperands::CONST_OFFSET, &["offset"]),
    (ImageOperands::OFFSET, &["offset"]),
    (ImageOperands::SAMPLE, &["sample"]),
    (ImageOperands::MIN_LOD, &["clamp"]),
];

/// The column at which an instruction's opcode starts, less the space before it.
const RESULT_WIDTH: usize = 14;

/// The operands of `OpTypeImage`, each with what its values mean.
const IMAGE_TYPE: [(&str, &[&str]); 7] = [
    ("sampled type", &[]),
    ("dimension", &[]),
    ("depth", &["not a depth image", "a depth image", "HLSL does not say whether it is a depth image"]),
    ("arrayed", &["no slices", "the last coordinate is a slice"]),
    ("multisampled", &["one sample in each texel", "several samples in each texel"]),
    ("sampled", &["not known", "read-only: fetched, or sampled", "read and written, with no sampler"]),
    ("format", &[]),
];

/// For an access to an image, the roles of the ids that come before any image operands.
fn roles(instruction: &Instruction) -> &'static [&'static str] {
    let name = instruction.class.opname;
    match instruction.class.opcode {
        Op::ImageWrite => &["image", "coordinate", "value"],
        Op::ImageTexelPointer => &["image", "coordinate", "sample"],
        Op::ImageQuerySizeLod => &["image", "level"],
        Op::ImageGather | Op::ImageSparseGather => &["image", "coordinate", "channel"],
        Op::ImageSparseTexelsResident => &["status"],
        _ if name.contains("Dref") => &["image", "coordinate", "compare"],
        _ if name.starts_with("Image") => &["image", "coordinate"],
        _ => &[],
    }
}

/// Whether an instruction is of a kind that says what a resource is.
fn declares_handle(instruction: &Instruction) -> bool {
    use Op::{TypeAccelerationStructureKHR, TypeImage, TypeRuntimeArray, TypeSampler, TypeStruct, Variable};
    let is_block = |operand: &Operand| {
        matches!(operand, Operand::Decoration(Decoration::Block | Decoration::BufferBlock))
    };
    matches!(
        instruction.class.opcode,
        TypeAccelerationStructureKHR | TypeImage | TypeRuntimeArray | TypeSampler | TypeStruct | Variable
    ) || instruction.operands.iter().any(is_block)
}

/// Lists a module. `functions` has the code, if `module` does not. A line that names a variable of `declarations`
/// gets that variable's span.
pub fn lines(
    module: &dr::Module,
    functions: &[(Instruction, Provenance)],
    declarations: &FxHashMap<Word, Span>,
) -> Vec<ListedLine> {
    let (major, minor) = module.header.as_ref().map_or((1, 0), dr::ModuleHeader::version);
    let declaration = |instruction: &Instruction| {
        let subject = instruction.result_id.or_else(|| instruction.operands.first()?.id_ref_any());
        subject.and_then(|id| declarations.get(&id)).copied().unwrap_or_default()
    };
    let code = functions.iter().map(|(instruction, from)| (instruction, from.span));
    let all: Vec<_> = module
        .all_inst_iter()
        .map(|instruction| (instruction, declaration(instruction)))
        .chain(code)
        .collect();
    let names = IdNames::of(module, all.iter().map(|&(instruction, _)| instruction));
    let first_code = module.global_inst_iter().count();
    let lines = all.into_iter().enumerate().map(|(index, (instruction, span))| ListedLine {
        is_code: index >= first_code,
        ..names.line(instruction, span)
    });
    [ListedLine::unplaced(format!("; SPIR-V {major}.{minor}"))].into_iter().chain(lines).collect()
}

/// How the listing spells each id.
#[derive(Default)]
struct IdNames {
    names: FxHashMap<Word, String>,
    /// The serial number of each id that has no other name.
    numbers: FxHashMap<Word, u32>,
    /// How often each name has been asked for.
    taken: FxHashMap<String, u32>,
    scalars: FxHashMap<Word, Scalar>,
}

impl IdNames {
    fn of<'a>(module: &dr::Module, instructions: impl Iterator<Item = &'a Instruction>) -> IdNames {
        let mut names = IdNames::default();
        for instruction in module.debug_names.iter().chain(&module.annotations) {
            match &instruction.operands[..] {
                [Operand::IdRef(id), Operand::LiteralString(name)] => names.give(*id, name),
                [Operand::IdRef(id), Operand::Decoration(Decoration::BuiltIn), builtin] => {
                    names.give(*id, &format!("gl_{builtin}"));
                }
                _ => {}
            }
        }
        for instruction in instructions {
            let Some(id) = instruction.result_id.filter(|id| !names.names.contains_key(id)) else { continue };
            names.scalars.extend(scalar(instruction).map(|scalar| (id, scalar)));
            match names.describe(instruction) {
                Some(name) => names.give(id, &name),
                None => {
                    let number = names.numbers.len() as u32 + 1;
                    names.numbers.insert(id, number);
                    names.names.insert(id, number.to_string());
                }
            }
        }
        names
    }

    /// The name of `id`, with a stand-in for one that a module from a file uses but never defines.
    fn name(&self, id: Word) -> &str {
        self.names.get(&id).map_or("?", String::as_str)
    }

    /// An id as the text of an instruction has it.
    fn mention(&self, id: Word) -> String {
        match self.numbers.get(&id) {
            Some(&number) => format!("%{}", Sequence::Values.mention(number)),
            None => format!("%{}", self.name(id)),
        }
    }

    /// What stands before an instruction's opcode.
    fn result(&self, id: Option<Word>) -> String {
        let Some(id) = id else { return " ".repeat(RESULT_WIDTH) };
        let padding = " ".repeat(RESULT_WIDTH.saturating_sub(self.name(id).len() + "% =".len()));
        match self.numbers.get(&id) {
            Some(&number) => format!("{padding}%{} =", Sequence::Values.definition(number)),
            None => format!("{padding}%{} =", self.name(id)),
        }
    }

    fn give(&mut self, id: Word, name: &str) {
        let mut name = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        name.truncate(MAX_NAME);
        while let Some(count) = self.taken.get_mut(&name) {
            *count += 1;
            name = format!("{name}_{count}");
        }
        self.taken.insert(name.clone(), 0);
        self.names.insert(id, name);
    }

    /// The name of a type or constant.
    fn describe(&self, instruction: &Instruction) -> Option<String> {
        let part = |index: usize| match instruction.operands.get(index) {
            Some(Operand::IdRef(id)) => self.name(*id).into(),
            // Inline SPIR-V may leave operands out.
            None => String::new(),
            _ => self.operand(instruction, index),
        };
        let ty = || instruction.result_type.map_or("", |ty| self.name(ty));
        Some(match instruction.class.opcode {
            Op::ExtInstImport if part(0) == "\"GLSL.std.450\"" => "glsl".into(),
            Op::ExtInstImport if part(0) == "\"NonSemantic.Shader.DebugInfo.100\"" => "debug".into(),
            Op::TypeVoid => "void".into(),
            Op::TypeBool | Op::TypeInt | Op::TypeFloat => scalar(instruction)?.name().into(),
            Op::TypeVector => format!("v{}{}", part(1), part(0)),
            Op::TypeMatrix => format!("mat{}{}", part(1), part(0)),
            Op::TypeArray => format!("_arr_{}_{}", part(0), part(1)),
            Op::TypeRuntimeArray => format!("_runtimearr_{}", part(0)),
            Op::TypePointer => format!("_ptr_{}_{}", part(0), part(1)),
            Op::TypeSampler => "sampler".into(),
            Op::TypeAccelerationStructureKHR => "accelerationStructure".into(),
            Op::TypeRayQueryKHR => "rayQuery".into(),
            Op::TypeImage => {
                format!("image{}{}_{}", part(1), if part(3) == "1" { "Array" } else { "" }, part(0))
            }
            Op::TypeSampledImage => format!("sampled_{}", part(0)),
            Op::ConstantTrue => "true".into(),
            Op::ConstantFalse => "false".into(),
            Op::Undef => format!("undef_{}", ty()),
            Op::Constant => format!("{}_{}", ty(), part(0).replace('-', "n")),
            Op::ConstantComposite if ty().starts_with('v') && instruction.operands.len() <= 4 => {
                let value = |index| {
                    part(index).split_once('_').map_or_else(|| part(index), |(_, value)| value.into())
                };
                let values: Vec<String> = (0..instruction.operands.len()).map(value).collect();
                format!("{}_{}", ty(), values.join("__"))
            }
            _ => return None,
        })
    }

    fn operand(&self, instruction: &Instruction, index: usize) -> String {
        let operand = &instruction.operands[index];
        let is_number = matches!(instruction.class.opcode, Op::Constant | Op::SpecConstant);
        let scalar = instruction.result_type.filter(|_| is_number).and_then(|ty| self.scalars.get(&ty));
        match (operand, scalar) {
            (&Operand::LiteralBit32(bits), Some(&scalar)) => number(scalar, bits.into()),
            (&Operand::LiteralBit64(bits), Some(&scalar)) => number(scalar, bits),
            (&Operand::LiteralExtInstInteger(number), _) if self.operand(instruction, 0) == "%glsl" => {
                GLSL_STD_450_INSTRUCTION_TABLE.lookup_opcode(number).map_or("", |class| class.opname).into()
            }
            (&Operand::LiteralExtInstInteger(number), _) if self.operand(instruction, 0) == "%debug" => {
                NonsemanticShaderDebuginfo100Op::from_u32(number)
                    .map_or(number.to_string(), |op| format!("{op:?}"))
            }
            // `spirv-as` knows no escape but for a quote and a backslash.
            (Operand::LiteralString(text), _) => {
                format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
            }
            _ => operand.id_ref_any().map_or_else(|| operand.disassemble(), |id| self.mention(id)),
        }
    }

    fn line(&self, instruction: &Instruction, span: Span) -> ListedLine {
        let mut text = format!("{} Op{}", self.result(instruction.result_id), instruction.class.opname);
        text.extend(instruction.result_type.map(|ty| format!(" {}", self.mention(ty))));
        let mut roles = roles(instruction).to_vec();
        let mut operands = Vec::new();
        for (index, operand) in instruction.operands.iter().enumerate() {
            let shown = self.operand(instruction, index);
            text.extend([" ", &shown]);
            match operand {
                _ if instruction.class.opcode == Op::TypeImage => {
                    let Some(&(role, meanings)) = IMAGE_TYPE.get(index) else { continue };
                    let meaning = match *operand {
                        Operand::LiteralBit32(value) => meanings.get(value as usize).copied(),
                        _ => None,
                    };
                    operands.push(NamedOperand::new(role, &shown, meaning));
                }
                Operand::ImageOperands(mask) => {
                    roles.extend(
                        IMAGE_OPERANDS.iter().filter(|row| mask.contains(row.0)).flat_map(|row| row.1),
                    );
                }
                Operand::IdRef(_) => {
                    operands
                        .extend(roles.get(operands.len()).map(|role| NamedOperand::new(role, &shown, None)));
                }
                _ => {}
            }
        }
        ListedLine { operands, declares_handle: declares_handle(instruction), ..ListedLine::new(text, span) }
    }
}

/// The scalar type that an instruction declares.
fn scalar(instruction: &Instruction) -> Option<Scalar> {
    let has = |index: usize, number: u32| instruction.operands.get(index) == Some(&number.into());
    let choices = match instruction.class.opcode {
        Op::TypeBool => return Some(Scalar::Bool),
        Op::TypeFloat => [Scalar::Float16, Scalar::Float, Scalar::Double],
        Op::TypeInt if has(1, 1) => [Scalar::Int16, Scalar::Int, Scalar::Int64],
        Op::TypeInt => [Scalar::Uint16, Scalar::Uint, Scalar::Uint64],
        _ => return None,
    };
    choices.into_iter().find(|scalar| has(0, scalar.bits()))
}

fn number(scalar: Scalar, bits: u64) -> String {
    if !scalar.is_float() {
        let value = constant::integer(scalar, bits);
        return if scalar.is_signed() { (value as i64).to_string() } else { value.to_string() };
    }
    match constant::from_memory(scalar, bits).map(f64::from_bits).filter(|value| value.is_finite()) {
        Some(value) if scalar == Scalar::Double => format!("{value:?}").trim_end_matches(".0").into(),
        Some(value) => format!("{:?}", value as f32).trim_end_matches(".0").into(),
        // Infinities and NaNs are written with an exponent that is one too large.
        None => {
            let sign = if bits >> (scalar.bits() - 1) == 1 { "-" } else { "" };
            let (fraction, exponent) = [(10, 16), (23, 128), (52, 1024)][scalar.bits() as usize / 32];
            let digits = format!("{:016x}", bits << (64 - fraction));
            format!(
                "{sign}0x{}p+{exponent}",
                format!("1.{digits}").trim_end_matches('0').trim_end_matches('.')
            )
        }
    }
}
