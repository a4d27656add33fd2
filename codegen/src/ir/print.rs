//! The IR as text, which `parse` reads back.
//!
//! ```text
//! resource @albedo: handle<Texture2D<float4>>
//!
//! fn fetch(%0: int2, %1: bool) {
//!   %2: int = if ^1 %1 {
//!     exit ^1 2
//!   } else {
//!     exit ^1 0
//!   }
//!   %3: float4 = resource.load.level handle: @albedo, coord: %0, level: %2
//!   return %3
//! }
//! ```
//!
//! Values and labels are numbered in the order in which they appear, and only what is used is declared.

use std::fmt;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use stdlib::{Scalar, Slot};

use super::interface::Direction;
use super::listing::{self, ListedLine, Sequence};
use super::{Flags, Function, Hint, Label, Module, Opcode, Space, Span, Type, TypeKind, Value, constant};

pub(super) const SPACES: [(Space, &str); Space::COUNT] = [
    (Space::Private, "private"),
    (Space::Table, "table"),
    (Space::Shared, "groupshared"),
    (Space::Input, "input"),
    (Space::Output, "output"),
    (Space::ReadOnly, "readonly"),
    (Space::Passed, "passed"),
    (Space::Received, "received"),
    (Space::Storage, "storage"),
];

pub(super) const FLAGS: [(Flags, &str); 3] =
    [(Flags::PRECISE, "precise"), (Flags::RELAXED, "relaxed"), (Flags::NON_UNIFORM, "divergent")];

pub(super) const HINTS: [(Hint, &str); 4] = [
    (Hint::Branch, "branch"),
    (Hint::Flatten, "flatten"),
    (Hint::Loop, "loop"),
    (Hint::Unroll(None), "unroll"),
];

pub(super) const OPCODES: [(Opcode, &str); 7] = [
    (Opcode::Stop, "stop"),
    (Opcode::Variable, "variable"),
    (Opcode::Access, "access"),
    (Opcode::Construct, "construct"),
    (Opcode::Extract, "extract"),
    (Opcode::Insert, "insert"),
    (Opcode::Zip, "zip"),
];

fn name_in<T: PartialEq>(table: &[(T, &'static str)], key: T) -> Option<&'static str> {
    table.iter().find(|row| row.0 == key).map(|row| row.1)
}

pub(super) fn slot_name(slot: Slot) -> String {
    format!("{slot:?}").to_lowercase()
}

impl fmt::Display for Module {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&listing::render(&self.lines()))
    }
}

impl Module {
    /// The entry points and the functions that they call, after the declarations that those use.
    pub fn lines(&self) -> Vec<ListedLine> {
        let mut is_called = vec![false; self.functions.len()];
        self.roots().into_iter().for_each(|id| is_called[id.index()] = true);
        for (id, function) in self.functions.iter().rev() {
            function.walk(function.body(), &mut |value| {
                if let Opcode::Call(callee) = function[value].opcode {
                    is_called[callee.index()] |= is_called[id.index()];
                }
            });
        }
        let Some(first) = self.functions.values().next() else { return Vec::new() };
        let mut printer = TextPrinter::new(self, first);
        for (id, function) in self.functions.iter().filter(|(id, _)| is_called[id.index()]) {
            if function.entry != printer.function.entry {
                printer.names.retain(|named, _| !matches!(named, Opcode::Varying(_)));
            }
            let name = printer.unique(Opcode::Call(id), &function.name);
            printer.function(function, &name);
        }
        let skipped = usize::from(printer.declarations.is_empty());
        printer.declarations.into_iter().chain(printer.lines.into_iter().skip(skipped)).collect()
    }
}

struct TextPrinter<'a> {
    module: &'a Module,
    function: &'a Function,
    declarations: Vec<ListedLine>,
    lines: Vec<ListedLine>,
    /// The name of each function and of each thing outside them.
    names: FxHashMap<Opcode, String>,
    /// How many things have asked for each name.
    claims: FxHashMap<String, u32>,
    structs: FxHashMap<Type, String>,
    values: IndexSet<Value>,
    labels: IndexSet<Label>,
}

impl<'a> TextPrinter<'a> {
    fn new(module: &'a Module, function: &'a Function) -> Self {
        TextPrinter {
            module,
            function,
            declarations: Vec::new(),
            lines: Vec::new(),
            names: FxHashMap::default(),
            claims: FxHashMap::default(),
            structs: FxHashMap::default(),
            values: IndexSet::new(),
            labels: IndexSet::new(),
        }
    }

    fn claim(&mut self, name: &str) -> String {
        let count = self.claims.entry(name.into()).or_default();
        *count += 1;
        if *count == 1 { name.into() } else { format!("{name}.{count}") }
    }

    fn unique(&mut self, key: Opcode, name: &str) -> String {
        let name = self.claim(name);
        self.names.insert(key, name.clone());
        name
    }

    fn function(&mut self, function: &'a Function, name: &str) {
        self.function = function;
        self.values.clear();
        self.labels = [Function::BODY].into();
        let parameters = self.list(&function.constructs[Function::BODY].parameters, Self::definition);
        self.line(0, String::new(), Span::NONE);
        let heading = self.lines.len();
        self.line(0, format!("fn {name}({parameters}) {{"), Span::NONE);
        function.body().iter().for_each(|&value| self.instruction(value, 1));
        self.lines.push(ListedLine { ends_numbering: true, ..ListedLine::unplaced("}") });
        self.lines[heading..].iter_mut().for_each(|line| line.is_code = true);
    }

    fn line(&mut self, depth: usize, text: String, span: Span) {
        self.lines.push(ListedLine::new("  ".repeat(depth) + &text, span));
    }

    fn list<T: Copy>(&mut self, items: &[T], show: fn(&mut Self, T) -> String) -> String {
        items.iter().map(|&item| show(self, item)).collect::<Vec<_>>().join(", ")
    }

    fn definition(&mut self, value: Value) -> String {
        format!("{}: {}", self.value(value), self.ty(self.function[value].ty))
    }

    fn label(&mut self, label: Label) -> String {
        format!("^{}", Sequence::Labels.mention(self.labels.insert_full(label).0 as u32))
    }

    fn instruction(&mut self, value: Value, depth: usize) {
        let inst = &self.function[value];
        let own = [value];
        let defined = match inst.opcode.construct() {
            Some(label) => &self.function.constructs[label].results[..],
            None => &own[..usize::from(inst.ty != Type::VOID)],
        };
        let mut words =
            vec![self.list(defined, Self::definition), if defined.is_empty() { "" } else { "=" }.into()];
        words.extend(
            FLAGS
                .iter()
                .filter(|row| inst.flags.contains(row.0) && inst.ty != Type::VOID)
                .map(|row| row.1.into()),
        );
        words.push(self.mnemonic(inst.opcode));
        words.push(self.operands(value));
        if let Some(label) = inst.opcode.construct() {
            words.push(match self.function.constructs[label].hint {
                Hint::Unroll(Some(count)) => format!("[unroll({count})]"),
                hint => name_in(&HINTS, hint).map(|name| format!("[{name}]")).unwrap_or_default(),
            });
            words.push("{".into());
        }
        words.retain(|word| !word.is_empty());
        self.line(depth, words.join(" "), inst.span);
        if let Some(label) = inst.opcode.construct() {
            self.regions(value, label, depth);
        }
    }

    fn regions(&mut self, inst: Value, label: Label, depth: usize) {
        let construct = &self.function.constructs[label];
        let is_switch = self.function[inst].opcode == Opcode::Switch(label);
        for (index, region) in construct.regions.iter().enumerate() {
            match construct.cases.get(index) {
                Some(case) => {
                    let numbers = self.list(case, |_, bits| (bits as i64).to_string());
                    self.line(depth, format!("case {numbers}:"), Span::NONE);
                }
                None if is_switch => self.line(depth, "default:".into(), Span::NONE),
                None if index > 0 => self.line(depth, "} else {".into(), Span::NONE),
                None => {}
            }
            region.iter().for_each(|&value| self.instruction(value, depth + 1));
        }
        self.line(depth, "}".into(), Span::NONE);
    }

    fn mnemonic(&mut self, opcode: Opcode) -> String {
        match opcode {
            Opcode::Op(op) => op.name().into(),
            Opcode::Call(_) => format!("call {}", self.names[&opcode]),
            Opcode::Exit(Function::BODY) => "return".into(),
            Opcode::Block(label) => format!("block {}", self.label(label)),
            Opcode::If(label) => format!("if {}", self.label(label)),
            Opcode::Switch(label) => format!("switch {}", self.label(label)),
            Opcode::Loop(label) => format!("loop {}", self.label(label)),
            Opcode::Exit(label) => format!("exit {}", self.label(label)),
            Opcode::Repeat(label) => format!("repeat {}", self.label(label)),
            _ => name_in(&OPCODES, opcode).unwrap_or("?").into(),
        }
    }

    fn operands(&mut self, value: Value) -> String {
        let operands = self.function.operands(value);
        match self.function[value].opcode {
            Opcode::Loop(label) => {
                let parameters = self.function.constructs[label].parameters.iter().copied();
                let pairs: Vec<_> = parameters.zip(operands.iter().copied()).collect();
                let show = |this: &mut Self, (parameter, first)| {
                    format!("{} = {}", this.definition(parameter), this.value(first))
                };
                format!("({})", self.list(&pairs, show))
            }
            Opcode::Op(op) if op.slots().first() == Some(&Slot::Handle) => {
                let pairs = op.slots().iter().copied().zip(operands.iter().copied());
                let pairs: Vec<_> = pairs.filter(|pair| pair.1 != Value::ABSENT).collect();
                self.list(&pairs, |this, (slot, value)| format!("{}: {}", slot_name(slot), this.value(value)))
            }
            _ => self.list(operands, Self::value),
        }
    }

    fn value(&mut self, value: Value) -> String {
        let Some(&inst) = self.function.insts.get(value) else { return "absent".into() };
        let (module, interface) = (self.module, &self.module.interface);
        let pointer = module.types.pointer(inst.ty);
        let space = pointer.and_then(|pointer| name_in(&SPACES, pointer.space)).unwrap_or("");
        let held = pointer.map_or(inst.ty, |pointer| pointer.pointee);
        let (kind, name, span) = match inst.opcode {
            Opcode::Constant(bits) => return scalar_text(inst.ty, bits),
            Opcode::Undefined => return format!("undefined<{}>", self.ty(inst.ty)),
            Opcode::Aggregate => {
                return format!(
                    "{}({})",
                    self.ty(inst.ty),
                    self.list(self.function.operands(value), Self::value)
                );
            }
            Opcode::Table => {
                return format!("table({})", self.list(self.function.operands(value), Self::value));
            }
            Opcode::Global(id) => (space, module.globals[id].name.clone(), module.globals[id].span),
            Opcode::Binding(id) => {
                ("resource", interface.resources[id].name.clone(), interface.resources[id].span)
            }
            Opcode::Specialization(id) => {
                ("specialization", interface.specializations[id].name.clone(), Span::NONE)
            }
            Opcode::Varying(id) => {
                let varying = module.varying(self.function, id);
                let index = varying
                    .indices
                    .first()
                    .filter(|&&index| index > 0)
                    .map(u32::to_string)
                    .unwrap_or_default();
                let prefix = if varying.direction == Direction::Input { "in" } else { "out" };
                (space, format!("{prefix}.{}{index}", varying.semantic), varying.span)
            }
            _ => return format!("%{}", Sequence::Values.mention(self.values.insert_full(value).0 as u32)),
        };
        if !self.names.contains_key(&inst.opcode) {
            let text = format!("{kind} @{}: {}", self.unique(inst.opcode, &name), self.ty(held));
            self.declarations.push(ListedLine::new(text, span));
        }
        format!("@{}", self.names[&inst.opcode])
    }

    fn ty(&mut self, ty: Type) -> String {
        match self.module.types.kind(ty) {
            TypeKind::Void => "void".into(),
            TypeKind::Numeric(numeric) => numeric.to_string(),
            TypeKind::Array(..) => {
                let (mut inner, mut lengths) = (ty, String::new());
                while let TypeKind::Array(element, length) = self.module.types.kind(inner) {
                    lengths += &format!("[{}]", length.map(|length| length.to_string()).unwrap_or_default());
                    inner = element;
                }
                self.ty(inner) + &lengths
            }
            TypeKind::Struct { name, members } if name.is_empty() => {
                format!("({})", self.list(&members, Self::ty))
            }
            TypeKind::Struct { name, members } => {
                if !self.structs.contains_key(&ty) {
                    let (members, name) = (self.list(&members, Self::ty), self.claim(&name));
                    self.declarations.push(ListedLine::unplaced(format!("struct {name} {{ {members} }}")));
                    self.structs.insert(ty, name);
                }
                self.structs[&ty].clone()
            }
            TypeKind::Foreign { opcode, .. } => format!("foreign<{opcode}>"),
            TypeKind::Handle(handle) => match handle.texel {
                Some(texel) => format!("handle<{}<{texel}>>", handle.kind.name),
                None => format!("handle<{}>", handle.kind.name),
            },
            TypeKind::Pointer(pointer) => match name_in(&SPACES[1..], pointer.space) {
                Some(space) => format!("{space} {}*", self.ty(pointer.pointee)),
                None => format!("{}*", self.ty(pointer.pointee)),
            },
        }
    }
}

fn scalar_text(ty: Type, bits: u64) -> String {
    let scalar = ty.numeric().map_or(Scalar::Uint, |numeric| numeric.scalar);
    let text = constant::text(scalar, bits);
    match scalar {
        Scalar::Bool | Scalar::Int | Scalar::Float => text,
        Scalar::Uint => text + "u",
        _ => format!("{}({text})", scalar.name()),
    }
}
