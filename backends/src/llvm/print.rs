//! Prints a module as text, in its dialect.
//!
//! Values and blocks get consecutive numbers within their function, as in LLVM. Attribute groups have
//! fixed numbers and declarations are sorted, so an edit to the shader disturbs neither.

use std::fmt::{self, Display, Formatter};

use codegen::ir::listing::{ListedLine, NamedOperand, Sequence};

use super::usage::Usage;
use super::{
    BinaryOp, BlockId, Constant, Dialect, Effect, FunctionId, Global, Instruction, InstructionId, Linkage,
    Metadata, MetadataId, Module, Op, Predicate, Type, TypeKind, Value,
};

/// The attributes of each effect, at the effect's discriminant.
const ATTRIBUTES: [(Effect, &str); 5] = [
    (Effect::ReadNone, "nounwind readnone"),
    (Effect::ReadOnly, "nounwind readonly"),
    (Effect::Writes, "nounwind"),
    (Effect::NoDuplicate, "noduplicate nounwind"),
    (Effect::NoReturn, "noreturn nounwind"),
];

/// What a back end has to say about an instruction. The fields end up in those of its [`ListedLine`].
pub struct Annotation {
    pub remark: String,
    /// The role of each operand that is worth naming, its value, and what that value means there.
    pub operands: Vec<(&'static str, Value, Option<&'static str>)>,
    pub notes: Vec<String>,
}

/// The lines of the module's text.
pub fn print(module: &Module, annotate: impl Fn(&Instruction) -> Option<Annotation>) -> Vec<ListedLine> {
    let printer = Printer::new(module);
    let mut usage = Usage::of(module);
    usage.functions.retain(|&id| module.dialect == Dialect::Dxil || !module[id].blocks.is_empty());
    let target = [("datalayout", module.data_layout), ("triple", module.triple)].into_iter();
    let target = target
        .filter(|(_, text)| !text.is_empty())
        .map(|(key, text)| format!("target {key} = \"{text}\""))
        .collect();
    let mut structs: Vec<_> = usage.types.iter().filter_map(|&ty| printer.struct_definition(ty)).collect();
    tiny_sort::stable::sort(&mut structs);
    let globals = usage.globals.iter().map(|&id| printer.global(&module[id])).collect();
    let declared = usage.functions.iter().filter(|&&id| module[id].blocks.is_empty());
    let attributes = ATTRIBUTES
        .iter()
        .filter(|(effect, _)| usage.functions.iter().any(|&id| module[id].effect == *effect))
        .map(|(effect, text)| format!("attributes #{} = {{ {text} }}", *effect as u32));

    let unplaced = |lines: Vec<String>| lines.iter().map(ListedLine::unplaced).collect::<Vec<_>>();
    let mut sections = Vec::from([target, structs, globals].map(unplaced));
    sections.extend(module.definitions().map(|function| printer.definition(function, &annotate)));
    sections.push(unplaced(declared.map(|&id| format!("declare {}", printer.prototype(id))).collect()));
    sections.extend([attributes.collect(), printer.named_metadata(), printer.nodes()].map(unplaced));
    sections.retain(|section| !section.is_empty());
    sections.join(&ListedLine::default())
}

struct Printer<'m> {
    module: &'m Module,
    /// The printed numbers, by handle.
    results: Vec<u32>,
    labels: Vec<u32>,
    node_numbers: Vec<Option<usize>>,
    /// The metadata nodes in printed order.
    nodes: Vec<MetadataId>,
}

/// A name after `%` or `@`, quoted if it must be.
struct Name<'a>(&'a str);

impl Display for Name<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let is_plain = self.0.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte));
        if is_plain { f.write_str(self.0) } else { Quoted(self.0).fmt(f) }
    }
}

struct Quoted<'a>(&'a str);

impl Display for Quoted<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str("\"")?;
        self.0.bytes().try_for_each(|byte| match byte {
            b' '..=b'~' if byte != b'"' && byte != b'\\' => write!(f, "{}", char::from(byte)),
            _ => write!(f, "\\{byte:02X}"),
        })?;
        f.write_str("\"")
    }
}

fn list(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}

/// An operation's name, which is its variant's in lower case.
fn mnemonic(op: impl fmt::Debug) -> String {
    format!("{op:?}").to_lowercase()
}

/// A float as LLVM prints it: decimal if six places keep the value, else the bits of the double.
fn float(value: f64) -> String {
    let decimal = format!("{value:.6e}");
    match decimal.split_once('e').and_then(|(digits, exponent)| Some((digits, exponent.parse::<i32>().ok()?)))
    {
        Some((digits, exponent)) if decimal.parse() == Ok(value) => format!("{digits}e{exponent:+03}"),
        _ => format!("0x{:016X}", value.to_bits()),
    }
}

impl<'m> Printer<'m> {
    fn new(module: &'m Module) -> Self {
        let mut printer = Printer {
            module,
            results: vec![0; module.instructions.len()],
            labels: vec![0; module.blocks.len()],
            node_numbers: vec![None; module.metadata.len()],
            nodes: Vec::new(),
        };
        for function in module.definitions() {
            let mut next = 0;
            for id in module.parameters(function) {
                printer.results[id.index()] = next;
                next += u32::from(matches!(module[id].op, Op::Parameter { name: "", .. }));
            }
            for &block in &module[function].blocks {
                printer.labels[block.index()] = next;
                next += 1;
                for &id in &module[block].instructions {
                    printer.results[id.index()] = next;
                    next += u32::from(module[id].ty != Type::VOID);
                }
            }
        }
        let named = module.named_metadata.iter().flat_map(|(_, nodes)| nodes.iter().copied());
        let attached = module.code().flat_map(|id| &module[id].attachments).map(|attachment| attachment.node);
        named.chain(attached).for_each(|node| printer.number_node(node));
        printer
    }

    fn number_node(&mut self, id: MetadataId) {
        if let Metadata::Node(operands) | Metadata::Distinct(_, operands) = &self.module[id]
            && self.node_numbers[id.index()].is_none()
        {
            self.node_numbers[id.index()] = Some(self.nodes.len());
            self.nodes.push(id);
            operands.iter().flatten().for_each(|&operand| self.number_node(operand));
        }
    }

    fn ty(&self, ty: Type) -> String {
        match &self.module[ty] {
            TypeKind::Void => "void".into(),
            TypeKind::Metadata => "metadata".into(),
            TypeKind::Int(bits) => format!("i{bits}"),
            TypeKind::Float(16) => "half".into(),
            TypeKind::Float(32) => "float".into(),
            TypeKind::Float(_) => "double".into(),
            TypeKind::Pointer { space, .. } if self.module.dialect == Dialect::Amdgpu => {
                format!("ptr addrspace({space})")
            }
            TypeKind::Pointer { pointee, space: 0 } => format!("{}*", self.ty(*pointee)),
            TypeKind::Pointer { pointee, space } => format!("{} addrspace({space})*", self.ty(*pointee)),
            TypeKind::Array(element, length) => format!("[{length} x {}]", self.ty(*element)),
            TypeKind::Vector(element, length) => format!("<{length} x {}>", self.ty(*element)),
            TypeKind::Struct { name, fields } if name.is_empty() => format!("{{ {} }}", self.types(fields)),
            TypeKind::Struct { name, .. } => format!("%{}", Name(name)),
            TypeKind::Function { result, parameters } => {
                format!("{} ({})", self.ty(*result), self.types(parameters))
            }
        }
    }

    fn types(&self, types: &[Type]) -> String {
        list(types.iter().map(|&ty| self.ty(ty)))
    }

    fn pointee(&self, pointer: Value) -> Type {
        self.module.element_type(self.module.type_of(pointer))
    }

    fn value(&self, value: Value) -> String {
        match value {
            Value::Constant(id) => self.constant(&self.module[id]),
            Value::Global(id) => format!("@{}", Name(&self.module[id].name)),
            Value::Function(id) => format!("@{}", Name(self.module.function_name(id))),
            Value::Instruction(id) => match self.module[id].op {
                Op::Parameter { name, .. } if !name.is_empty() => format!("%{name}"),
                _ => format!("%{}", Sequence::Values.mention(self.results[id.index()])),
            },
        }
    }

    fn typed(&self, values: &[Value]) -> String {
        list(
            values
                .iter()
                .map(|&value| format!("{} {}", self.ty(self.module.type_of(value)), self.value(value))),
        )
    }

    fn label(&self, block: BlockId) -> String {
        format!("%{}", Sequence::Values.mention(self.labels[block.index()]))
    }

    fn constant(&self, constant: &Constant) -> String {
        match *constant {
            Constant::Undef(_) => "undef".into(),
            Constant::Scalar(Type::I1, bits) => (bits != 0).to_string(),
            Constant::Scalar(Type::F16, bits) => format!("0xH{bits:04X}"),
            Constant::Scalar(Type::F32, bits) => float(f32::from_bits(bits as u32).into()),
            Constant::Scalar(Type::F64, bits) => float(f64::from_bits(bits)),
            Constant::Scalar(ty, bits) => self.module.sign_extend(ty, bits).to_string(),
            Constant::Aggregate(..) if self.module.is_zero(constant) => "zeroinitializer".into(),
            Constant::Aggregate(ty, ref members) => match self.module[ty] {
                TypeKind::Array(..) => format!("[{}]", self.typed(members)),
                TypeKind::Vector(..) => format!("<{}>", self.typed(members)),
                _ => format!("{{ {} }}", self.typed(members)),
            },
            Constant::Bitcast(ty, operand) => {
                format!("bitcast ({} to {})", self.typed(&[operand]), self.ty(ty))
            }
            Constant::Address(_, ref operands) => {
                format!(
                    "getelementptr inbounds ({}, {})",
                    self.ty(self.pointee(operands[0])),
                    self.typed(operands)
                )
            }
        }
    }

    fn struct_definition(&self, ty: Type) -> Option<String> {
        let TypeKind::Struct { name, fields } = &self.module[ty] else { return None };
        (!name.is_empty()).then(|| format!("{} = type {{ {} }}", self.ty(ty), self.types(fields)))
    }

    fn global(&self, global: &Global) -> String {
        let linkage = match (global.linkage, global.initializer) {
            (Linkage::Internal, _) => "internal ",
            (Linkage::External, None) => "external ",
            (Linkage::External, Some(_)) => "",
        };
        let space = if global.space == 0 { String::new() } else { format!("addrspace({}) ", global.space) };
        let keyword = if global.is_constant { "constant" } else { "global" };
        let contents = global.initializer.map_or_else(|| self.ty(global.ty), |value| self.typed(&[value]));
        let alignment = self.module.alignment(global.ty);
        format!("@{} = {linkage}{space}{keyword} {contents}, align {alignment}", Name(&global.name))
    }

    fn prototype(&self, function: FunctionId) -> String {
        let (result, parameters) = self.module.signature(function);
        let (name, attributes) = (self.value(Value::Function(function)), self.module[function].effect as u32);
        let parameters = match &self.module[function].parameters[..] {
            [] => self.types(parameters),
            values => list(values.iter().map(|&value| self.parameter(value))),
        };
        let convention = self.module[function].convention;
        let mut text = format!("{convention} {} {name}({parameters}) #{attributes}", self.ty(result))
            .trim_start()
            .to_owned();
        for (key, value) in &self.module[function].attributes {
            text += &format!(" {}={}", Quoted(key), Quoted(value));
        }
        text
    }

    fn parameter(&self, parameter: Value) -> String {
        let made = self.module.as_instruction(parameter).map(|made| made.op);
        let register =
            if matches!(made, Some(Op::Parameter { is_uniform: true, .. })) { "inreg " } else { "" };
        format!("{} {register}{}", self.ty(self.module.type_of(parameter)), self.value(parameter))
    }

    fn definition(
        &self,
        function: FunctionId,
        annotate: impl Fn(&Instruction) -> Option<Annotation>,
    ) -> Vec<ListedLine> {
        let mut lines = vec![ListedLine::unplaced(format!("define {} {{", self.prototype(function)))];
        for (index, &block) in self.module[function].blocks.iter().enumerate() {
            if index > 0 {
                lines.push(ListedLine::default());
            }
            let label = Sequence::Values.definition(self.labels[block.index()]);
            lines.push(ListedLine::unplaced(format!("; <label>:%{label}")));
            let instructions = self.module[block].instructions.iter();
            lines.extend(instructions.map(|&id| self.line(id, annotate(&self.module[id]))));
        }
        lines.push(ListedLine { ends_numbering: true, ..ListedLine::unplaced("}") });
        lines.iter_mut().for_each(|line| line.is_code = true);
        lines
    }

    fn line(&self, id: InstructionId, annotation: Option<Annotation>) -> ListedLine {
        let line = ListedLine::new(format!("  {}", self.statement(id)), self.module[id].span);
        let Some(Annotation { remark, operands, notes }) = annotation else { return line };
        let named = |(role, value, meaning)| NamedOperand::new(role, &self.value(value), meaning);
        ListedLine {
            remark: Some(remark),
            operands: operands.into_iter().map(named).collect(),
            notes,
            ..line
        }
    }

    fn statement(&self, id: InstructionId) -> String {
        let instruction = &self.module[id];
        let mut text = self.operation(instruction);
        if instruction.ty != Type::VOID {
            text = format!("%{} = {text}", Sequence::Values.definition(self.results[id.index()]));
        }
        for attachment in &instruction.attachments {
            text += &format!(", !{} {}", attachment.kind, self.metadata(Some(attachment.node)));
        }
        text
    }

    fn operation(&self, instruction: &Instruction) -> String {
        let Instruction { op, ty, ref operands, ref blocks, fast, .. } = *instruction;
        let module = self.module;
        let (result, all) = (self.ty(ty), self.typed(operands));
        let fast = if fast { " fast" } else { "" };
        let pair = || format!("{}, {}", self.typed(&operands[..1]), self.value(operands[1]));
        let target = |index: usize| format!("label {}", self.label(blocks[index]));
        match op {
            Op::Binary(op) if module.lane(ty).is_float() => format!("f{}{fast} {}", mnemonic(op), pair()),
            Op::Binary(op @ (BinaryOp::Div | BinaryOp::Rem)) => format!("s{} {}", mnemonic(op), pair()),
            Op::Binary(op) => format!("{} {}", mnemonic(op), pair()),
            Op::Compare(test) if test as u32 >= Predicate::Eq as u32 => {
                format!("icmp {} {}", mnemonic(test), pair())
            }
            Op::Compare(test) => format!("fcmp{fast} {} {}", &mnemonic(test)[1..], pair()),
            Op::Cast(op) => format!("{} {all} to {result}", mnemonic(op)),
            Op::Select => format!("select {all}"),
            Op::ExtractValue(index) => format!("extractvalue {all}, {index}"),
            Op::Call(callee) => format!("call {result} {}({all})", self.value(Value::Function(callee))),
            Op::Phi => {
                let edge = |(&value, &from)| format!("[ {}, {} ]", self.value(value), self.label(from));
                format!("phi {result} {}", list(operands.iter().zip(blocks).map(edge)))
            }
            Op::Alloca => format!(
                "alloca {}, align {}{}",
                self.ty(module.element_type(ty)),
                module.alignment(module.element_type(ty)),
                match module.dialect.private_space() {
                    0 => String::new(),
                    space => format!(", addrspace({space})"),
                }
            ),
            Op::GetElementPtr => {
                format!("getelementptr inbounds {}, {all}", self.ty(self.pointee(operands[0])))
            }
            Op::Load => format!("load {result}, {all}, align {}", module.alignment(ty)),
            Op::Store => format!("store {all}, align {}", module.alignment(self.pointee(operands[1]))),
            Op::Atomic(op) => format!("atomicrmw {} {all} seq_cst", mnemonic(op)),
            Op::CompareExchange => format!("cmpxchg {all} seq_cst seq_cst"),
            Op::Branch if operands.is_empty() => format!("br {}", target(0)),
            Op::Branch => format!("br {all}, {}, {}", target(0), target(1)),
            Op::Switch => {
                let case = |index| format!("{}, {}", self.typed(&operands[index..=index]), target(index));
                let cases: Vec<_> = (0..operands.len()).map(case).collect();
                format!("switch {} [ {} ]", cases[0], cases[1..].join("  "))
            }
            Op::Return if operands.is_empty() => "ret void".into(),
            Op::Return => format!("ret {all}"),
            Op::Unreachable => "unreachable".into(),
            Op::Parameter { .. } => unreachable!("a parameter is in no block"),
            Op::InsertElement | Op::ExtractElement | Op::ShuffleVector => format!("{} {all}", mnemonic(op)),
            Op::Fence { scope, order } => format!("fence syncscope({}) {order}", Quoted(scope)),
        }
    }

    fn metadata(&self, operand: Option<MetadataId>) -> String {
        let Some(id) = operand else { return "null".into() };
        match &self.module[id] {
            Metadata::String(text) => format!("!{}", Quoted(text)),
            &Metadata::Value(value) => self.typed(&[value]),
            _ => {
                let number = self.node_numbers[id.index()].expect("every reachable node is numbered");
                format!("!{}", Sequence::Metadata.mention(number as u32))
            }
        }
    }

    fn tuple(&self, operands: impl Iterator<Item = Option<MetadataId>>) -> String {
        format!("!{{{}}}", list(operands.map(|operand| self.metadata(operand))))
    }

    fn named_metadata(&self) -> Vec<String> {
        let line = |(name, nodes): &(_, Vec<_>)| {
            format!("!{name} = {}", self.tuple(nodes.iter().copied().map(Some)))
        };
        self.module.named_metadata.iter().map(line).collect()
    }

    fn nodes(&self) -> Vec<String> {
        let contents = |id| match &self.module[id] {
            Metadata::Node(operands) => self.tuple(operands.iter().copied()),
            Metadata::Distinct(_, rest) => {
                format!("distinct {}", self.tuple([Some(id)].iter().chain(rest).copied()))
            }
            other => unreachable!("{other:?} is not a node"),
        };
        let line = |(number, &id)| format!("!{} = {}", Sequence::Metadata.definition(number), contents(id));
        (0..).zip(&self.nodes).map(line).collect()
    }
}
